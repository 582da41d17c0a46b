"""States and moves to and from their messages."""
