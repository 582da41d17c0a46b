"""How `blindhand play` shows each game: one module a game, which reads only wire messages."""
