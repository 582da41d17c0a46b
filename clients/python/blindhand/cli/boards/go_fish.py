"""Go Fish in the terminal."""

from collections.abc import Iterator

from blindhand.cli.boards import asking
from blindhand.cli.boards.board import YOU, Board, name_of
from blindhand.v1 import game_pb2, go_fish_pb2

_RANKS = ["A", *map(str, range(2, 11)), "J", "Q", "K"]
_WORDS = "Aces Twos Threes Fours Fives Sixes Sevens Eights Nines Tens Jacks Queens Kings"
_PLURALS = dict(zip(_RANKS, _WORDS.split(), strict=True))


class GoFishBoard(Board):
    def table(self, view: game_pb2.GameState) -> Iterator[str]:
        yield from asking.seats(view.go_fish, _PLURALS.__getitem__)
        yield f"Your hand: {' '.join(view.go_fish.players[YOU].hand)}"

    def topic(self, view: game_pb2.GameState, move: game_pb2.Move) -> str:
        return _PLURALS[move.go_fish.rank]

    def news(
        self, before: game_pb2.GameState, seat: int, move: game_pb2.Move, after: game_pb2.GameState
    ) -> Iterator[str]:
        seen = len(before.go_fish.log)
        yield from asking.numbered(seen, map(_tell, after.go_fish.log[seen:]))
        yield from asking.gains(before.go_fish, after.go_fish, str)


def _tell(event: go_fish_pb2.GoFishEvent) -> str:
    if event.HasField("draw"):
        drew = "fished that very rank" if event.draw.caught else "drew a card"
        return f"{name_of(event.draw.seat)} {drew}."
    if event.HasField("lay"):
        return f"{name_of(event.lay.seat)} laid the {_PLURALS[event.lay.rank]}."
    ask = event.ask
    answer = f"got {ask.received}" if ask.received else "go fish"
    return asking.asked(ask.seat, ask.target, _PLURALS[ask.rank], answer)
