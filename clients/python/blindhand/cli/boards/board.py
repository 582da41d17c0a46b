"""What a game's board offers. Its defaults can show any game, plainly."""

from collections.abc import Iterator, Sequence

import yaml

from blindhand.core.messages import to_tree
from blindhand.v1 import game_pb2, referee_pb2

YOU = 0


def name_of(seat: int) -> str:
    return "You" if seat == YOU else f"Seat {seat}"


class Board:
    """Lines are plain text. The caller keeps users' names from steering the terminal."""

    def __init__(self, known: Sequence[referee_pb2.NamedComponents]) -> None:
        self.known = known

    def choose(self, request: referee_pb2.NewGameRequest, name: str) -> None:
        """Has a new game use the deck or component set of this name."""

    def components(self, name: str) -> referee_pb2.NamedComponents:
        return next(each for each in self.known if name in ("", each.name))

    def inventory(self) -> Iterator[str]:
        """Lists the first known deck or set as it was read, so that a misreading shows."""
        yield from ()

    def table(self, view: game_pb2.GameState) -> Iterator[str]:
        """What the player sees before deciding."""
        (tree,) = to_tree(view).values()
        shown = tree["view"] if view.HasField("custom") else tree
        yield from yaml.safe_dump(shown, default_flow_style=None, allow_unicode=True).splitlines()

    def score_sheet(self, view: game_pb2.GameState) -> Iterator[tuple[str, Sequence[int]]]:
        """The parts of the final score, each for every seat, if it has parts."""
        yield from ()

    def points(self, score: float, *, is_expected: bool = False) -> float:
        """A score as players write it down, which may not be as the referee counts."""
        return score

    def topic(self, view: game_pb2.GameState, move: game_pb2.Move) -> str:
        """The move's entry in the menu. Moves that share an entry get a second menu."""
        return move.label
