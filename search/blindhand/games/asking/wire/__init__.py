"""This package turns the asking games' messages into checked states, and back."""
