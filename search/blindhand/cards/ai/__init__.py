"""What any card game learns by self-play: a policy, a value, and where the unseen cards are."""
