"""Each game's board, by the game's id. Card games share one, and any other gets the plain Board."""

from blindhand.cli.boards.board import Board
from blindhand.cli.boards.books_of_time import BooksOfTimeBoard
from blindhand.cli.boards.cards import CardBoard
from blindhand.cli.boards.go_fish import GoFishBoard
from blindhand.cli.boards.quartets import QuartetsBoard
from blindhand.v1 import referee_pb2

BOARDS: dict[str, type[Board]] = {
    "quartetnary": QuartetsBoard,
    "books-of-time": BooksOfTimeBoard,
    "go-fish": GoFishBoard,
}


def board_for(info: referee_pb2.GameInfo) -> Board:
    if info.custom.HasField("card_table"):
        return CardBoard(info.custom.card_table)
    return BOARDS.get(info.id, Board)(info.components)
