"""What a run is and what it finds. A results file holds one Plan, Goal or Deal a line."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

RESULTS_VERSION = 1

Fault = Literal["illegal", "crash", "timeout"]
Count = Annotated[int, Meta(ge=0)]


class Plan(Struct, frozen=True, kw_only=True, tag="plan"):
    """All that decides how a deal is played."""

    version: int = RESULTS_VERSION
    engine_version: str
    game: str
    players: Annotated[int, Meta(ge=2)]
    seed: str
    options: dict[str, Any]
    """More fields of the NewGameRequest, as JSON."""

    components: dict[str, Any] | None
    """The deck or component set that was loaded, as JSON."""

    move_cap: int
    bots: list[str]
    pairings: Annotated[list[tuple[Count, Count]], Meta(min_length=1)]
    """A hero and a field, as indexes of `bots`."""

    ladder: str | None
    """In a ladder, the option that the heroes differ in."""


class Goal(Struct, frozen=True, kw_only=True, tag="goal"):
    """When a pairing has played enough. A resumed run may set another. Shares are fractions."""

    deals: Count
    within: float | None = None
    sprt: tuple[float, float] | None = None


class Forfeit(Struct, frozen=True):
    seat: Count
    fault: Fault
    detail: str


class Clock(Struct):
    """What one seat spent on the moves of one game in which it had a choice."""

    moves: Count = 0
    ms: float = 0
    longest_ms: float = 0
    playouts: Count = 0


class Outcome(Struct, kw_only=True, omit_defaults=True):
    """One game."""

    scores: list[int]
    winners: Annotated[list[Count], Meta(min_length=1)]
    length: Count
    clocks: list[Clock]
    capped: bool = False
    forfeit: Forfeit | None = None
    moves: list[str] | None = None

    def share(self, seat: int) -> float:
        return (seat in self.winners) / len(self.winners)


class Deal(Struct, kw_only=True, tag="deal"):
    """One shuffle, as one pairing played it. The hero sat in seat `i` in `games[i]`."""

    pairing: Count
    number: Count
    first_seat: Count
    games: list[Outcome]
    start: dict[str, Any] | None = None
    """The referee's GameState, as JSON."""

    def share(self) -> float:
        """The hero's."""
        return sum(game.share(seat) for seat, game in enumerate(self.games)) / len(self.games)

    def forget_moves(self) -> None:
        self.start = None
        for game in self.games:
            game.moves = None
