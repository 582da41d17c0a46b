"""A game as the steps that were played, and the entry that each makes in a seat's history."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from blindhand.cards.ruleset import Setup
from blindhand.cards.runtime.table import Happening, Table
from blindhand.cards.runtime.world import TURN, VERB_SHIFT, Act

_BY_CHANCE = Act.DEALT, Act.SHUFFLED, Act.ROLLED


class Entry(NamedTuple):
    """An Entry is what one seat saw of the deal or of a move. belief/history.pxd has its fields."""

    seat: int = 0
    action: int = 0
    verbs: int = 0
    is_secret: bool = False
    named: int = 0
    sights: tuple[tuple[int, int, int], ...] = ()
    counts: tuple[tuple[int, int], ...] = ()
    is_complete: bool = False


@dataclass(eq=False)
class Step:
    """A Step is the deal or one move, with every secret."""

    setup: Setup
    before: Table
    after: Table
    action: int | None
    happened: Sequence[Happening]
    blind: int
    """These seats could not have foreseen what it did, even knowing the move."""

    _entries: dict[int, Entry] = field(default_factory=dict)

    @property
    def seat(self) -> int:
        return self.before.number(TURN)

    @property
    def outcomes(self) -> list[Happening]:
        return [each for each in self.happened if each.act in _BY_CHANCE]

    def is_secret_from(self, observer: int) -> bool:
        is_secret = self.action is not None and self.setup.layout.verb_of(self.action).secret
        return is_secret and observer != self.seat

    def unnamed(self, observer: int) -> list[Happening]:
        """Lists what happened to cards other than those which the observer heard named."""
        if self.action is None or self.is_secret_from(observer):
            return [each for each in self.happened if each.act != Act.ROLLED]
        named, rest = list(self.setup.rules.notation.named(self.action)), []
        for each in self.happened:
            if each.act == Act.ROLLED:
                continue
            card, source = self.setup.layout.deck[each.card], self.setup.piles[each.source]
            is_chosen = each.act != Act.DEALT and (
                source.seen_by >> self.seat & 1 or source.shows_top
            )
            if is_chosen and each.seen_by >> observer & 1 and card in named:
                named.remove(card)
            else:
                rest.append(each)
        return rest

    def changes(self, observer: int) -> list[tuple[int, int]]:
        """Lists the numbers that the observer saw change, and then the sizes of piles."""
        numbers, pairs = (
            self.setup.numbers,
            zip(self.before.counts(), self.after.counts(), strict=True),
        )
        return [
            (slot, now)
            for slot, (was, now) in enumerate(pairs)
            if was != now
            and slot != TURN
            and (slot >= len(numbers) or numbers[slot].seen_by >> observer & 1)
        ]

    def entry(self, observer: int) -> Entry:
        """The number of players stands for a spectator."""
        if observer not in self._entries:
            self._entries[observer] = self._new_entry(observer)
        return self._entries[observer]

    def _new_entry(self, observer: int) -> Entry:
        """Where the seat could not foresee the step, what did not happen is news as well."""
        setup, is_secret = self.setup, self.is_secret_from(observer)
        is_complete = is_secret or bool(self.blind >> observer & 1)
        sights = [
            (each.target, each.target, setup.layout.deck[each.card]._kind)
            for each in self.unnamed(observer)
            if (each.seen_by if is_complete else each.news) >> observer & 1
        ]
        sights.sort(key=lambda it: (it[0], 0 if setup.piles[it[0]].is_ordered else it[2]))
        counts = tuple(self.changes(observer)) if is_complete else ()
        if self.action is None:
            return Entry(sights=tuple(sights), counts=counts, is_complete=is_complete)
        verb = setup.layout.verb_of(self.action).code
        action, named = verb, 0
        if not is_secret:  # as it is written, so that it does not tell which copies it took
            notation = setup.rules.notation
            action = notation.canonical(self.action)
            named = notation.named(action)._bits
        verbs = 1 << (verb >> VERB_SHIFT)
        return Entry(self.seat, action, verbs, is_secret, named, tuple(sights), counts, is_complete)


def take_step(
    setup: Setup, table: Table, action: int | None, seed: int, outcomes: memoryview | None = None
) -> Step:
    """Chance brings `outcomes` where it can, and otherwise follows the seed."""
    after, happened, blind = table.after(action, seed, outcomes)
    return Step(setup, table, after, action, happened, blind)
