"""A seat's history as JSON data: the deal, and then each move, with what it brought to light."""

import functools
import re
from collections.abc import Mapping, Sequence
from typing import Any

from blindhand.cards.belief.attempts import Flaw
from blindhand.cards.deck import LARGEST_NUMBER, MAX_CARDS, Cards
from blindhand.cards.layout import Family, Kind
from blindhand.cards.ruleset import Setup
from blindhand.cards.runtime.table import Table
from blindhand.cards.runtime.world import EXACT, NONE, VERB_SHIFT
from blindhand.cards.steps import Entry
from blindhand.cards.wire.snapshot import value_of
from blindhand.core.errors import InvalidArgumentError, quote, within
from blindhand.core.names import fold, suggest
from blindhand.custom.json_data import brief, read_value, step_to
from blindhand.games.state_fields import check_seat
from blindhand.v1.custom_pb2 import HistoryEntry

_FIELDS = ("seat", "move", "seen", "counts")
_MOST_KNOWN, _LONGEST_KNOWN = 600, 300  # entries for one seat, and characters in one
_PLACE = re.compile(r"(\w+)(?:\[(.+)\])?")
_ARGUMENTS = (1 << VERB_SHIFT) - 1 | -1 << 32  # the bits of an action but for its verb


def write_entry(setup: Setup, observer: int, entry: Entry, is_deal: bool) -> dict[str, Any]:
    data: dict[str, Any] = {}
    if not is_deal:
        secret = setup.layout.verb_of(entry.action).word
        move = secret if entry.is_secret else setup.rules.notation.write(entry.action)
        data = {"seat": entry.seat, "move": move}
    for pile, last, card in entry.sights:
        member = setup.piles[pile]
        name = member.family.declared.name if member.key == observer or last > pile else member.name
        data.setdefault("seen", {}).setdefault(name, []).append(setup.layout.deck[card].id)
    if entry.is_complete:
        members = [*setup.numbers, *setup.piles]
        data["counts"] = {
            members[slot].name: value_of(setup, members[slot].family, value)
            for slot, value in entry.counts
        }
    return data


def read_entries(setup: Setup, observer: int, history: Any) -> list[Entry]:
    """Checks each entry's form. Whether they can have happened is for the rules to say.

    An entry is JSON data or a HistoryEntry.
    """
    if not isinstance(history, list) or not history:
        raise InvalidArgumentError("history", "must be a list whose first entry is the deal")
    if len(history) > setup.rules.game.move_cap + 1:
        raise InvalidArgumentError("history", f"has more than {setup.rules.game.move_cap:,} moves")
    return _reader(setup, observer).entries(history)


class _Reader:
    def __init__(self, setup: Setup, observer: int) -> None:
        self._setup, self._observer = setup, observer
        self._layout, self._notation = setup.layout, setup.rules.notation
        self._place = functools.lru_cache(maxsize=256)(self._find_place)
        self._known: dict[str | bytes, Entry] = {}
        """These moves were read before, since each call in a game repeats those of the last."""

    def entries(self, history: Sequence[Any]) -> list[Entry]:
        key_of: Any = HistoryEntry.SerializeToString if type(history[0]) is HistoryEntry else repr
        keys = list(map(key_of, history))
        entries: list[Any] = [None, *map(self._known.get, keys[1:])]
        for index in [index for index, entry in enumerate(entries) if entry is None]:
            with within(f"history[{index}]"):
                entries[index] = self._entry(history[index], is_deal=index == 0)
            if len(self._known) >= _MOST_KNOWN:
                self._known.clear()
            if index and len(keys[index]) <= _LONGEST_KNOWN:
                self._known[keys[index]] = entries[index]
        return entries

    def _entry(self, data: Any, *, is_deal: bool) -> Entry:
        if isinstance(data, HistoryEntry):
            data = {
                field.name: read_value(value, field.name) if field.message_type else value
                for field, value in data.ListFields()
            }
        if not isinstance(data, dict):
            raise InvalidArgumentError("", f"expected an object, not {brief(data)}")
        for name in data.keys() - _FIELDS:
            raise InvalidArgumentError("", f"unknown field {quote(name)}{suggest(name, _FIELDS)}")
        if is_deal and ("seat" in data or "move" in data):
            raise InvalidArgumentError("", "the first entry is the deal, which has no seat or move")
        entry = Entry() if is_deal else self._move(data.get("seat"), data.get("move"))
        if "seen" not in data and "counts" not in data:
            return entry
        sights: list[tuple[int, int, int]] = []
        counts: list[tuple[int, int]] = []
        for field in ("seen", "counts"):
            if not isinstance(given := data.get(field, {}), dict):
                raise InvalidArgumentError(field, f"expected an object, not {brief(given)}")
            for name, value in given.items():
                try:
                    family, places = self._place(name)
                    if family.kind == Kind.CARDS and field == "seen":
                        sights += [(places[0], places[-1], card) for card in self._cards(value)]
                    else:
                        counts += self._counts(family, places, value)
                except InvalidArgumentError:
                    with within(step_to(field, name)):
                        raise
        sights.sort(key=lambda sight: sight[1] - sight[0])  # those whose pile is sure come first
        return entry._replace(
            sights=tuple(sights), counts=tuple(counts), is_complete="counts" in data
        )

    def _move(self, seat: Any, text: Any) -> Entry:
        if type(seat) is not int:
            raise InvalidArgumentError("seat", "is required: the seat that moved")
        check_seat(seat, self._setup.players, "seat")
        text = str(text) if type(text) is int else text
        if not isinstance(text, str) or not text.strip():
            raise InvalidArgumentError("move", "is required: the move's notation")
        actions, verb_of = self._notation.read(text), self._layout.verb_of
        secrets = [it for it in self._layout.verbs if it.secret]
        if seat != self._observer:
            if verb := next((it for it in secrets if fold(it.word) == fold(text)), None):
                return Entry(seat, verb.code, 1 << (verb.code >> VERB_SHIFT), is_secret=True)
            if actions and all(verb_of(it).secret for it in actions):
                cause = f"is another seat's secret, so give only {verb_of(actions[0]).word!r}"
                raise InvalidArgumentError("move", cause)
            actions = tuple(it for it in actions if not verb_of(it).secret)
        if not actions:
            if any(fold(it.word) == fold(text) for it in secrets):
                raise InvalidArgumentError(
                    "move", "is this seat's own, so it must be given in full"
                )
            raise InvalidArgumentError("move", f"{quote(text)} is no move; {self._notation.forms}")
        alike = [it for it in actions if not (it ^ actions[0]) & _ARGUMENTS]
        verbs = sum(1 << (verb_of(it).code >> VERB_SHIFT) for it in alike)
        return Entry(seat, actions[0], verbs, False, self._notation.named(actions[0])._bits)

    def _find_place(self, name: str) -> tuple[Family, Sequence[int]]:
        """Reads "hand[2]", or "hand" for any seat's."""
        found, families = _PLACE.fullmatch(name), self._layout.families
        if not found or found[1] not in families or found[1] in self._layout.options:
            hint = suggest(name, families) or f"; the zones are {', '.join(self._layout.zones)}"
            raise InvalidArgumentError("", f"is no zone or number of {self._setup.rules.id}{hint}")
        family = families[found[1]]
        members = {fold(str(key)): it for key, it in family.members(self._setup.players).items()}
        if found[2] is None:
            return family, list(members.values())
        if fold(found[2]) not in members or not family.keys:
            raise InvalidArgumentError("", f"{found[1]} has no place for {quote(found[2])}")
        return family, [members[fold(found[2])]]

    def _cards(self, texts: Any) -> list[int]:
        texts = [texts] if isinstance(texts, str | int) else texts
        if not isinstance(texts, list) or len(texts) > 4 * MAX_CARDS:
            raise InvalidArgumentError("", f"expected a list of cards, not {brief(texts)}")
        return [self._notation.find_card(text)._kind for text in texts]

    def _counts(self, family: Family, places: Sequence[int], given: Any) -> list[tuple[int, int]]:
        members = self._setup.numbers
        if isinstance(given, dict) and family.keys:
            return [
                it
                for key in given
                for it in self._counts(*self._place(f"{family.declared.name}[{key}]"), given[key])
            ]
        if len(places) > 1 and not isinstance(given, list) and family.declared.each_seat:
            places = places[self._observer : self._observer + 1]
        values = given if isinstance(given, list) else [given]
        if len(values) != len(places):
            raise InvalidArgumentError("", f"expected {len(places)} values, not {brief(given)}")
        if family.kind == Kind.CARDS:
            return [
                (len(members) + at, self._packed(family, it))
                for at, it in zip(places, values, strict=True)
            ]
        counts = []
        for slot, value in zip(places, values, strict=True):
            if members[slot].seen_by >> self._observer & 1:
                counts.append((slot, self._packed(family, value)))
            elif value is not None:
                raise InvalidArgumentError("", f"this seat cannot see {members[slot].name}")
        return counts

    def _packed(self, family: Family, value: Any) -> int:
        kind = Kind.INT if family.kind == Kind.CARDS else family.kind
        if kind == Kind.CARD and value is not None:
            value = self._notation.find_card(value)
        try:
            return self._layout.pack(kind, value)
        except (TypeError, OverflowError) as error:
            cause = str(error) if isinstance(error, TypeError) else f"is beyond {LARGEST_NUMBER:,}"
            raise InvalidArgumentError("", cause[:200]) from None


_reader = functools.lru_cache(maxsize=64)(_Reader)


def unfit_entry(
    setup: Setup, observer: int, entries: Sequence[Entry], index: int, flaw: int, detail: Any
) -> InvalidArgumentError:
    """Words why no world fits an entry, though some fit those before it."""
    entry, field = entries[index], f"history[{index}]"
    members, earlier = [*setup.numbers, *setup.piles], "after the entries before it"
    if flaw == Flaw.WRONG_TURN:
        whose = "the game is over" if detail == NONE else f"seat {detail} is to move"
        if index + 1 == len(entries):
            return InvalidArgumentError("turn", f"does not fit the history, after which {whose}")
        cause = f"seat {entries[index + 1].seat} cannot move {earlier}: {whose}"
        return InvalidArgumentError(f"history[{index + 1}]", cause)
    if flaw == Flaw.ILLEGAL:
        move = write_entry(setup, -1, entry, is_deal=False)["move"]
        cause = f"seat {entry.seat} cannot play {quote(move)} {earlier}"
        return InvalidArgumentError(field, cause + _why_illegal(setup, observer, entry, detail))
    causes: Mapping[int, Any] = {
        Flaw.UNLISTED_CARD: lambda: _too_few_listed(setup, entry, detail, is_deal=index == 0),
        Flaw.ABSENT_CARD: lambda: (
            f"cannot have brought {setup.layout.deck[detail].id} to light there: "
            "`seen` lists a wrong card, or too many"
        ),
        Flaw.WRONG_COUNT: lambda: f"cannot have left {members[detail].name} as it says",
        Flaw.UNLISTED_COUNT: lambda: (
            f"leaves {members[detail].name} to chance, so `seen` must give it"
        ),
    }
    return InvalidArgumentError(field, causes[flaw]())


def _too_few_listed(setup: Setup, entry: Entry, pile: int, *, is_deal: bool) -> str:
    name = setup.piles[pile].name
    if not (listed := sum(first <= pile <= last for first, last, _ in entry.sights)):
        return f"brings a card to light in {name}, which `seen` must list"
    cause = f"brings cards to light in {name} besides the {listed} that `seen` lists"
    return cause + "; give them all, as they were dealt" * is_deal


def _why_illegal(setup: Setup, observer: int, entry: Entry, before: Table) -> str:
    """Names the two commonest slips in another seat's move, by what the observer could see."""
    if entry.seat == observer or entry.is_secret:
        return ""
    deck, verbs = setup.layout.deck, [*map(setup.layout.verb_of, (before.actions() or {}).values())]
    if verbs and all(verb.secret for verb in verbs):
        return f": its move is secret, so give only {verbs[0].word!r}"
    for number, pile in enumerate(setup.piles):
        if pile.seen_by >> observer & 1 and pile.key != entry.seat:
            elsewhere = deck - Cards(deck[it & ~EXACT] for it in before.listed(number))
            for card in setup.rules.notation.named(entry.action):
                if card not in elsewhere:
                    return f", with {card.id} in {pile.name}"
    return ""
