"""What a hint says of a card game beyond its ranked moves: who holds what, and why."""
