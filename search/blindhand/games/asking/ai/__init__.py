"""The bot of both asking games: its networks, their features, and their self-play."""
