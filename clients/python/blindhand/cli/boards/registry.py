"""Each game's board, by the game's id. A game that has none gets the plain Board."""

from blindhand.cli.boards.board import Board
from blindhand.cli.boards.books_of_time import BooksOfTimeBoard
from blindhand.cli.boards.go_fish import GoFishBoard
from blindhand.cli.boards.quartets import QuartetsBoard

BOARDS: dict[str, type[Board]] = {
    "quartetnary": QuartetsBoard,
    "books-of-time": BooksOfTimeBoard,
    "go-fish": GoFishBoard,
}
