"""One folder a game. game.py is what each must offer; registry.py lists them."""
