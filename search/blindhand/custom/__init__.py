"""A game of your own, in plain Python. See docs/guides/any-game.md."""

from blindhand.custom.custom_game import CustomGame
from blindhand.custom.dealing import deal_unseen
from blindhand.custom.json_data import read_data

__all__ = ["CustomGame", "deal_unseen", "read_data"]
