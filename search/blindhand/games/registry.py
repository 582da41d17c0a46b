"""The games on offer."""

from blindhand.games.books_of_time.game import BooksOfTime
from blindhand.games.game import Game
from blindhand.games.go_fish.game import GoFish
from blindhand.games.quartets.game import Quartets

GAMES: tuple[type[Game], ...] = (Quartets, BooksOfTime, GoFish)
