"""The structs of world.pxd as plain Python, on their way between the wire and a State."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from blindhand.games.books_of_time.components.component_tables import GAP
from blindhand.games.books_of_time.rules.world import OFFER_SIZE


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
    offer: list[int] = field(default_factory=lambda: [GAP] * OFFER_SIZE)
    deck: list[int] = field(default_factory=list)
    """Top first."""
    discards: list[int] = field(default_factory=list)
    action_taken: bool = False
    chronicle_used: bool = False
    steps: list[StepSnapshot] = field(default_factory=list)

    knows_deck: bool = False
    knows_chronicle: bool = False
    random_state: int | None = None

    def unseen(self, pages: Iterable[int]) -> list[int]:
        """Those that are in the deck, or during set-up in a hidden hand."""
        seen = {*self.offer, *self.discards}
        for player in self.players:
            seen.update(player.board, player.hand, *(book.leaves for book in player.books))
        return [page for page in pages if page not in seen]
