"""What a card game declares: its zones, numbers, options and moves."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Literal, TypeAlias, TypeVar, overload

Function = TypeVar("Function", bound=Callable[..., None])


class Audience(Enum):
    """An Audience says who sees a zone's cards or a number. Everyone can count a zone's cards."""

    ALL = "all"
    OWNER = "owner"
    OTHERS = "others"
    NOBODY = "nobody"
    TOP_ONLY = "top_only"


ALL, OWNER, OTHERS, NOBODY, TOP_ONLY = Audience


class _Seat(int):
    """A move's argument or a Number that is marked so is shown as a player's name."""


_Seat.__name__ = "Seat"
Seat: TypeAlias = int
globals()["Seat"] = _Seat  # to a type checker, any int is a seat


@dataclass(eq=False, kw_only=True)
class Declared:
    """On a game under way, a declaration reads as what the table holds for it."""

    name: str = field(default="", init=False)
    label: str = ""
    """This is what people call it. By default it is made from the name."""

    def __set_name__(self, game: type, name: str) -> None:
        self.name, self.label = name, self.label or name.strip("_").replace("_", " ")

    def __get__(self, game: Any, owner: type | None = None) -> Any:
        table = getattr(game, "_table", None)
        return self if table is None else table.read(self)

    def __set__(self, game: Any, value: Any) -> None:
        game._table.write(self, value)


@dataclass(eq=False, kw_only=True)
class Zone(Declared):
    """A Zone is a place for cards. All the cards start, shuffled, in a game's first zone."""

    seen_by: Audience = ALL
    each_seat: bool = False
    each: Collection[str] = ()
    """With an attribute's words, such as `cards.colour`, there is one zone for each."""

    ordered: bool = False
    """An ordered zone is a stack or a row. Any other deals its cards at random."""

    look: Literal["", "spread", "stack", "centre"] = ""
    """A table lays it out so. By default a "trick" lies in the centre, a shared zone that is hidden
    or ordered is a stack, and any other is spread. The networks take an open stack of each
    seat's to be out of play, as tricks won are."""

    by: str = ""
    """A table spreads it in one column for each value of this attribute, such as "colour"."""


@dataclass(eq=False, kw_only=True)
class Number(Declared):
    """A Number starts at 0. With `of`, it holds something else, and starts as None or False."""

    of: Any = int
    """This is `bool`, `Seat`, `Card` or some words, such as `cards.suit`."""

    seen_by: Audience = ALL
    each_seat: bool = False
    each: Collection[str] = ()
    shown: bool = True
    """If false it is only the rules' bookkeeping, which the table and the events leave out."""


@dataclass(eq=False)
class Option(Declared):
    """An Option is a house rule: a word, a whole number, or true or false."""

    default: str | int
    help: str
    """This is one sentence, for errors and for the lobby."""

    choices: Collection[Any] = ()
    """These are the words or the range that it may be. True or false needs none."""


@dataclass(frozen=True)
class Verb:
    label: str
    secret: bool
    bare: bool
    at: Zone | None


@overload
def move(method: Function, /) -> Function: ...


@overload
def move(
    label: str = "", /, *, secret: bool = False, bare: bool = False, at: Zone | None = None
) -> Callable[[Function], Function]: ...


def move(
    label: Any = "", /, *, secret: bool = False, bare: bool = False, at: Zone | None = None
) -> Any:
    """Marks a method as a kind of move. Its name is the verb, and it carries the move out.

    Each parameter is annotated as Card, Cards, Seat, int or str. `label` words the move for
    people, as in "Ask {target} for {rank}". Other seats learn only the verb of a `secret` move.
    The notation of a `bare` move leaves the verb out. At a table, touching the zone `at` makes it.
    """
    if callable(label):
        return move()(label)

    def mark(method: Any) -> Any:
        method.verb = Verb(label, secret, bare, at)
        return method

    return mark
