"""Matches in custom games, by points: two sides in alternate seats, and then the other way."""
