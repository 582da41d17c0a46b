"""The structs of world.pxd as plain Python, on their way between the wire and a Table."""

from dataclasses import dataclass, field

from blindhand.games.books_of_time import terms


@dataclass(slots=True)
class BookSnapshot:
    leaves: list[int]
    stack: int
    turned: int = 0
    track: int = 0
    tiles_gone: int = 0


@dataclass(slots=True)
class PlayerSnapshot:
    goods: list[int]
    """Pens, paper, files and points."""
    books: list[BookSnapshot]
    board: list[int] = field(default_factory=list)
    hand: list[int] = field(default_factory=list)
    chosen: list[int] = field(default_factory=list)
    """Places in the hand."""


@dataclass(slots=True)
class StepSnapshot:
    kind: int
    effect: int = 0
    remaining: int = 0
    book: int = 0
    pages: list[int] = field(default_factory=list)


@dataclass(slots=True)
class Snapshot:
    players: list[PlayerSnapshot]
    phase: int
    mover: int
    start_seat: int
    plays_last_spread: bool
    rotates_start: bool
    round: int = 0
    """Chronicle leaves turned."""
    chronicle: list[int] = field(default_factory=list)
    offer: list[int] = field(default_factory=lambda: [terms.GAP] * terms.OFFER_SIZE)
    deck: list[int] = field(default_factory=list)
    """Top first."""
    discards: list[int] = field(default_factory=list)
    action_taken: bool = False
    chronicle_used: bool = False
    steps: list[StepSnapshot] = field(default_factory=list)

    knows_deck: bool = False
    knows_chronicle: bool = False
    random_state: int | None = None
