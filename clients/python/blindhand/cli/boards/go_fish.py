"""Go Fish in the terminal."""

from collections.abc import Iterator

from blindhand.cli.boards import asking
from blindhand.cli.boards.board import YOU, Board
from blindhand.v1 import game_pb2

_RANKS = ["A", *map(str, range(2, 11)), "J", "Q", "K"]
_WORDS = "Aces Twos Threes Fours Fives Sixes Sevens Eights Nines Tens Jacks Queens Kings"
_PLURALS = dict(zip(_RANKS, _WORDS.split(), strict=True))


def _plural(rank: str) -> str:
    return _PLURALS.get(rank, rank)


class GoFishBoard(Board):
    def table(self, view: game_pb2.GameState) -> Iterator[str]:
        yield from asking.seats(view.go_fish, _plural)
        yield f"Your hand: {' '.join(view.go_fish.players[YOU].hand)}"

    def topic(self, view: game_pb2.GameState, move: game_pb2.Move) -> str:
        return _plural(move.go_fish.rank)
