"""What a run is and what it finds. A results file holds one Plan, Goal or Deal a line."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

RESULTS_VERSION = 3
HERO = 0  # its role; the bots of the field have the roles from 1 up

Fault = Literal["illegal", "crash", "timeout"]
Count = Annotated[int, Meta(ge=0)]
Aim = Literal["contest", "success", "score"]
"""Sides play to beat each other, or all seats play together: for a win, or just for a score."""


class Sweep(Struct, frozen=True):
    """A Sweep gives each pairing its own value of one of the game's options."""

    option: str
    values: list[str]
    options: list[dict[str, Any]]
    """For each value, these take the place of the plan's."""


class Plan(Struct, frozen=True, kw_only=True, tag="plan"):
    """All that decides how a deal is played."""

    version: int = RESULTS_VERSION
    engine_version: str
    game: str
    players: Annotated[int, Meta(ge=1)]
    seed: str
    options: dict[str, Any]
    """More fields of the NewGameRequest, as JSON."""

    components: dict[str, Any] | None
    """The deck or component set that was loaded, as JSON."""

    move_cap: int
    bots: list[str]
    pairings: Annotated[list[Annotated[tuple[Count, ...], Meta(min_length=1)]], Meta(min_length=1)]
    """A hero and its field, by role, as indexes of `bots`. A mixed table's field is several.

    In self-play one bot has both roles, and the hero is the side that moves first. Seats that all
    play together have no field.
    """

    ladder: str | None
    """In a ladder, the option that the heroes differ in."""

    labels: list[str] = []
    """One for each bot, empty where it has none; or no labels at all."""

    teams: list[list[Count]] | None = None
    """The seats that play together, in a game that has teams."""

    sources: dict[str, str] = {}
    """Digests of the user's own code, by the game's id or the bot's text. Old files have none."""

    aim: Aim = "contest"
    sweep: Sweep | None = None

    @property
    def is_self_play(self) -> bool:
        """One bot has every seat, so each deal is played once."""
        return len(set(self.pairings[0])) == 1

    @property
    def asks_about_the_game(self) -> bool:
        return self.is_self_play or self.sweep is not None

    @property
    def table(self) -> str:
        return f"{self.players} player{'s' * (self.players > 1)}"

    @property
    def sides(self) -> list[list[int]]:
        """What one bot takes in a game: a team, or a lone seat."""
        return self.teams or [[seat] for seat in range(self.players)]

    @property
    def fair_share(self) -> float:
        return 1 / len(self.sides)

    def name(self, bot: int) -> str:
        return (self.labels and self.labels[bot]) or self.bots[bot]

    def title(self, pairing: int) -> str:
        """Says what sets a pairing apart from the others."""
        if self.sweep:
            return f"{self.sweep.option}={self.sweep.values[pairing]}"
        hero, *field = map(self.name, self.pairings[pairing])
        return hero if self.is_self_play else f"{hero} against {' + '.join(field)}"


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
    depth: Count = 0
    """The decisions that those playouts made in a tree, in all."""


class Outcome(Struct, kw_only=True, omit_defaults=True):
    """One game."""

    seating: list[Count] = []
    """The role of the bot in each seat."""

    scores: list[int | float]
    winners: list[Count]
    length: Count
    clocks: list[Clock]
    capped: bool = False
    forfeit: Forfeit | None = None
    moves: list[str] | None = None
    choices: dict[Count, Count] = {}
    """This counts the turns by their number of legal moves."""

    kinds: dict[str, tuple[Annotated[int, Meta(ge=1)], Count]] = {}
    """Of the turns with a choice, so many offered each kind of move, and so many chose it."""

    def share(self, seat: int) -> float:
        return 1 / len(self.winners) if seat in self.winners else 0

    def seats_of(self, role: int) -> list[int]:
        return [seat for seat, each in enumerate(self.seating) if each == role]

    def forfeited_by(self) -> int | None:
        """A role."""
        return self.seating[self.forfeit.seat] if self.forfeit else None


class Deal(Struct, kw_only=True, tag="deal"):
    """One pairing played this shuffle. Outside self-play, the hero had side `i` in `games[i]`."""

    pairing: Count
    number: Count
    first_seat: Count
    games: list[Outcome]
    start: dict[str, Any] | None = None
    """The referee's GameState, as JSON."""

    dealt: list[list[str]] = []
    """Each seat began a card game with these cards."""

    def __post_init__(self) -> None:
        for heros, game in enumerate(self.games):  # version 1 had no other seating
            game.seating = game.seating or [int(seat != heros) for seat in range(len(self.games))]

    def share(self, role: int = HERO) -> float:
        """That of all the seats of one role."""
        wins = sum(game.share(seat) for game in self.games for seat in game.seats_of(role))
        return wins / len(self.games)

    def forget_moves(self) -> None:
        self.start = None
        for game in self.games:
            game.moves = None
