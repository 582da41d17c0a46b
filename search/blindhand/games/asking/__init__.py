"""Quartets and Go Fish are both games of asking for cards, and share this package."""
