"""The rules of the asking games, and the state that they work on."""
