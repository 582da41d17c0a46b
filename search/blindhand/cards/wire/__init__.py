"""A card game as requests and answers have it: states, views, histories, moves and events."""
