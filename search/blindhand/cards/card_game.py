"""What the author of a card game writes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from blindhand.cards.deck import Deck
from blindhand.cards.declarations import Declared, Number, Seat


class CardGame(ABC):
    """A CardGame is a game's rules, as methods over declared zones and numbers.

    Those are all that it remembers, and what each seat knows follows from who sees them.
    """

    id: str
    """Requests and commands call the game this, such as "oh-hell"."""

    player_counts: Collection[int]
    """These are the table sizes that it takes, from 1 to 8, such as range(3, 8)."""

    cards: Deck

    name: str = ""
    """People call it this. By default it is made from `id`. The docstring gives the rules."""

    usual_players: int = 0
    """A request that does not say gets this many seats. By default it gets the fewest."""

    teams: Sequence[Sequence[int]] = ()
    """These seats always score alike, such as [[0, 2], [1, 3]]."""

    for_points: bool = False
    """If true, the bot plays for the best score, as in one hand of many, and not to come first."""

    match_to: int = 0
    """If not 0, the table adds up hands until a total is this far from 0."""

    tally: str = "scores"
    """A table shows "penalties" with the sign reversed, and for "gains" only what is above 0."""

    captions: Mapping[str, str] = {}
    """By a card's id, these are a few words that a table prints on it."""

    move_cap: int = 2000
    """A game or a playout that lasts this many moves is stopped."""

    turn = Number(of=Seat, shown=False)
    """This seat is to move. It starts as seat 0, or as a request's `start_seat`."""

    out = Number(of=bool, each_seat=True)
    """`pass_turn` and `left_of` skip the seats that have dropped out."""

    players: int
    _table: Any

    @abstractmethod
    def start(self) -> None:
        """Deals, and does all else that comes before the first move."""

    @abstractmethod
    def moves(self) -> None:
        """Calls `offer` for all that the seat to move may do, reading only what that seat sees."""

    @abstractmethod
    def score(self, seat: int) -> float:
        """Gives a seat's score, at the end or so far. Higher is better."""

    def wins(self, seat: int) -> bool:
        """Says whether a seat has won a finished game, if the highest score does not settle it."""
        raise NotImplementedError

    def offer(self, verb: Callable[..., None], *arguments: Any) -> None:
        """Makes a move legal. An argument that is a collection offers each of its members."""
        self._table.offer(verb, arguments)

    def roll(self, sides: int = 6) -> int:
        """Rolls a die. It is seen only by those who see the Number that it is put in."""
        return int(self._table.roll(sides))

    def end(self) -> None:
        """Ends the game, once this move has been carried out."""
        self.turn = None

    @property
    def seats(self) -> range:
        return range(self.players)

    @property
    def seats_in(self) -> list[int]:
        """These are the seats that have not dropped out."""
        return [seat for seat in range(self.players) if not self.out[seat]]

    def left_of(self, seat: int) -> int:
        """Gives the next seat that has not dropped out."""
        for _ in range(self.players):
            seat = 0 if seat == self.players - 1 else seat + 1
            if not self.out[seat]:
                break
        return seat

    def pass_turn(self) -> None:
        self.turn = self.left_of(self.turn)

    def __setattr__(self, name: str, value: Any) -> None:
        if not isinstance(getattr(type(self), name, None), Declared):
            raise AttributeError(
                f"self.{name} is not declared; add `{name} = Number()` to the class"
            )
        super().__setattr__(name, value)
