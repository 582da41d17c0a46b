"""A game's rules, ready for Numba. A Program refers to nothing of the author's."""

import hashlib
from dataclasses import dataclass, field
from typing import Any, NamedTuple

ENTRY_POINT = "blindhand_rules"


@dataclass(frozen=True)
class Constant:
    """A Constant is a list that never changes."""

    kind: str
    """Its items are each an "int", a "float", a "word", a "card", "cards" or a "list"."""

    items: tuple[Any, ...]


class Place(NamedTuple):
    """A Place is a line of the author's."""

    file: str
    line: int
    text: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"


class RulesError(Exception):
    """The rules cannot be compiled. Its arguments are the Place and what to write instead."""


@dataclass
class Program:
    kinds: tuple[int, ...]
    """This gives each card's first copy."""

    cards_by_word: tuple[int, ...]
    """These cards have each word of the vocabulary, whose first words are the cards' ids."""

    lines: list[str] = field(default_factory=list)
    """This is Python, in which `entry` is the one entry point."""

    constants: dict[str, Constant] = field(default_factory=dict)

    places: list[Place] = field(default_factory=list)
    """Each line came from here."""

    loops: list[Place] = field(default_factory=list)

    meaning: list[Any] = field(default_factory=list)
    """These are the author's declarations, code and constants, without the words for people."""

    @property
    def rules_digest(self) -> str:
        """Weights are stored with this, so it must not change with the way rules are compiled."""
        return hashlib.sha256(repr(sorted(set(map(repr, self.meaning)))).encode()).hexdigest()[:16]

    @property
    def digest(self) -> str:
        """Compiled rules are kept under this, which ignores comments and places in a file."""
        parts = self.kinds, self.cards_by_word, self.lines, self.constants
        return hashlib.sha256(repr(parts).encode()).hexdigest()
