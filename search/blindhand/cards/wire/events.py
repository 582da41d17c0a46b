"""What a step did, in words that are derived from its acts and hold no other seat's secret."""

import itertools
import json
import re
from collections.abc import Sequence
from typing import Any

from blindhand.cards.deck import Card
from blindhand.cards.layout import Kind
from blindhand.cards.ruleset import Member
from blindhand.cards.runtime.table import Happening
from blindhand.cards.runtime.world import Act
from blindhand.cards.steps import Step
from blindhand.cards.wire.description import zone_touched
from blindhand.cards.wire.notation import capital, listing
from blindhand.cards.wire.snapshot import value_of
from blindhand.games.parts.advice import counted, event
from blindhand.games.seat_names import SeatNames
from blindhand.v1 import game_pb2

_IRREGULAR = {
    "beat": "beat", "bet": "bet", "bid": "bid", "build": "built", "buy": "bought",
    "choose": "chose", "cut": "cut", "deal": "dealt", "dig": "dug", "draw": "drew", "give": "gave",
    "go": "went", "hide": "hid", "hit": "hit", "hold": "held", "keep": "kept", "lay": "laid",
    "lead": "led", "leave": "left", "make": "made", "pay": "paid", "put": "put", "run": "ran",
    "say": "said", "sell": "sold", "send": "sent", "set": "set", "shed": "shed", "spend": "spent",
    "split": "split", "stand": "stood", "steal": "stole", "stick": "stuck", "take": "took",
    "tell": "told", "throw": "threw", "win": "won",
}  # fmt: skip


def past_tense(label: str) -> str:
    """Turns "Take the upcard" into "took the upcard"."""
    verb, space, rest = label.partition(" ")
    verb = verb.lower()
    stem = re.sub(r"^([^aeiou]*[aeiou]([bdgmnpt]))$", r"\1\2", verb)  # as in "swapped"
    stem = re.sub(r"e$", "", re.sub(r"(?<=[^aeiou])y$", "i", stem))
    return _IRREGULAR.get(verb, f"{stem}ed") + space + rest


def events_of(step: Step, seats: SeatNames) -> list[game_pb2.Event]:
    return _Narrator(step, seats).events()


class _Narrator:
    def __init__(self, step: Step, seats: SeatNames) -> None:
        self._step, self._setup, self._seats = step, step.setup, seats
        self._observer = step.setup.players if seats.you is None else seats.you

    def events(self) -> list[game_pb2.Event]:
        step, numbers = self._step, self._setup.numbers
        happened = self._worth_telling(step.unnamed(self._observer))
        runs = [list(run) for _, run in itertools.groupby(happened, self._act_of)]
        events = []
        if step.action is not None:
            drawn = runs.pop(0) if runs and self._is_the_moves_own(step.action, runs[0]) else []
            events.append(self._move(step.action, drawn))
        changes = [
            (numbers[slot], it) for slot, it in step.changes(self._observer) if slot < len(numbers)
        ]
        for size, alike in itertools.groupby(runs, self._dealt_unseen):
            hands = list(alike)
            events += [self._deal(hands)] if size and len(hands) > 1 else map(self._act, hands)
        return events + [self._number(*it) for it in changes if self._is_news(*it)]

    def _act_of(self, each: Happening) -> object:
        """Cards gathered from every seat's pile, as a trick is, make one event."""
        source, is_shuffle = self._setup.piles[each.source], each.act == Act.SHUFFLED
        return is_shuffle, each.source == each.target, source.family, each.target, each.seen_by

    def _dealt_unseen(self, run: Sequence[Happening]) -> int:
        """Counts cards that went from the deck to a rival, if that is all that happened."""
        source, target = self._ends(run)
        is_dealt = source is self._setup.piles[0] and isinstance(target.key, int)
        return len(run) * (is_dealt and not self._seen(run))

    def _deal(self, hands: Sequence[Sequence[Happening]]) -> game_pb2.Event:
        seats = [self._ends(run)[1].key for run in hands]
        names = listing([self._seats.title(seats[0]), *map(self._seats.name, seats[1:])])
        text = f"{names} were dealt {counted(len(hands[0]), 'card')} each."
        return event("cards_dealt", text, count=len(hands[0]), to=json.dumps(seats))

    def _worth_telling(self, happened: Sequence[Happening]) -> list[Happening]:
        """Leaves out the first shuffle, and a card that the move's own words account for."""
        step, piles = self._step, self._setup.piles
        told = [each for each in happened if each.act != Act.SHUFFLED or step.action is not None]
        told = self._with_tops_merged(told)
        if step.action is None:
            return told
        kinds = [parameter.kind for parameter in self._setup.layout.verb_of(step.action).parameters]
        if Kind.CARD not in kinds or not told or told[0] is not step.happened[0]:
            return told
        is_own = told[0].act == Act.NAMED and piles[told[0].source].key == step.seat
        return told[1:] if is_own and not told[0].seen_by >> self._observer & 1 else told

    def _with_tops_merged(self, happened: Sequence[Happening]) -> list[Happening]:
        """A card that is put on top of a pile, and is then seen there, is told once."""
        step, merged = self._step, list[Happening]()
        for each in happened:
            if each.source != each.target or not self._setup.piles[each.target].shows_top:
                merged.append(each)
            elif merged and (merged[-1].card, merged[-1].target) == (each.card, each.target):
                merged[-1] = merged[-1]._replace(seen_by=each.seen_by)
            elif each.news and each.card not in [
                it.card for it in step.happened if it.act == Act.NAMED
            ]:
                merged.append(each)
        return merged

    def _is_the_moves_own(self, action: int, run: Sequence[Happening]) -> bool:
        """A move that is made at a zone, such as a draw, says itself what it takes from there."""
        layout, (source, target) = self._setup.layout, self._ends(run)
        is_taken = target.key == self._step.seat and not self._step.is_secret_from(self._observer)
        return is_taken and source.family.declared is zone_touched(layout, layout.verb_of(action))

    def _move(self, action: int, drawn: Sequence[Happening]) -> game_pb2.Event:
        step, notation = self._step, self._setup.rules.notation
        is_secret, verb = step.is_secret_from(self._observer), self._setup.layout.verb_of(action)
        deed = past_tense(notation.label(action, self._seats, is_secret=is_secret))
        details = self._details(drawn) if drawn else {}
        if cards := self._seen(drawn):
            deed += f": {listing([card.name for card in cards])}"
        move = verb.word if is_secret else notation.write(action)
        text = f"{self._seats.title(step.seat)} {deed}."
        return event("move", text, step.seat, verb=verb.word, move=move, **details)

    def _act(self, run: Sequence[Happening]) -> game_pb2.Event:
        source, target = self._ends(run)
        if run[0].act == Act.SHUFFLED:
            text = f"{self._subject(source)} was shuffled."
            return event("shuffled", text, zone=source.name)
        cards = self._seen(run)
        unseen = "a card" if len(run) == 1 else f"{len(run)} cards"
        what, details = listing([it.name for it in cards]) if cards else unseen, self._details(run)
        if source is target:
            return event("cards_shown", self._shown(run[0], what), **details)
        if "seats" in details:
            what = f"the {source.family.declared.label}"
        if isinstance(target.key, int) and (target.key != source.key or "seats" in details):
            deed = f"took {what}" if "seats" in details else self._received(run, what)
            text = f"{self._seats.title(target.key)} {deed}."
            return event("cards_moved", text, target.key, **details)
        if cards and source is self._setup.piles[0] and not isinstance(target.key, int):
            text = f"{capital(what)} {'was' if len(run) == 1 else 'were'} turned up."
            return event("cards_moved", text, **details)
        is_plain = "seats" in details or source is self._setup.piles[0]
        is_own = source.key == target.key and isinstance(source.key, int)
        origin = "" if is_plain or is_own else f" from {self._place(source)}"
        text = f"{capital(what)} went{origin} to {self._place(target)}."
        return event("cards_moved", text, **details)

    def _received(self, run: Sequence[Happening], what: str) -> str:
        """Words how some cards came to a seat from a pile that is not its own."""
        source, target = self._ends(run)
        if isinstance(source.key, int):
            return f"got {what} from {self._seats.name(source.key)}"
        if source is not self._setup.piles[0]:
            return f"took {what} from {self._place(source)}"
        if self._step.action is None or len(run) > 1:
            return f"{self._was(target.key)} dealt {what}"
        return f"drew {what}"

    def _shown(self, first: Happening, what: str) -> str:
        pile, seats = self._setup.piles[first.source], self._seats
        news = first.seen_by & ~pile.seen_by
        watchers = [seats.name(it) for it in range(self._setup.players) if news >> it & 1]
        is_public = first.seen_by == self._setup.everyone
        who = "everyone" if is_public else listing(watchers or ["nobody else"])
        if isinstance(pile.key, int) and pile.seen_by >> pile.key & 1:
            return f"{seats.title(pile.key)} showed {what}{'' if is_public else f' to {who}'}."
        return f"{capital(who)} saw {what} in {self._place(pile)}."

    def _ends(self, run: Sequence[Happening]) -> tuple[Member, Member]:
        return self._setup.piles[run[0].source], self._setup.piles[run[0].target]

    def _seen(self, run: Sequence[Happening]) -> list[Card]:
        """The order of a pile that has none could tell how its cards were dealt."""
        deck, piles = self._setup.layout.deck, self._setup.piles
        seen = [each for each in run if each.seen_by >> self._observer & 1]
        if seen and not piles[seen[0].target].is_ordered:
            seen.sort(key=lambda each: (each.source, deck[each.card]))
        return [deck[each.card] for each in seen]

    def _details(self, run: Sequence[Happening]) -> dict[str, Any]:
        (source, target), piles = self._ends(run), self._setup.piles
        ids = [card.id for card in self._seen(run)]
        details: dict[str, Any] = {"count": len(run), "cards": json.dumps(ids, ensure_ascii=False)}
        if source is target:
            return details | {"zone": source.name}
        details |= {"source": source.name, "target": target.name}
        if source.family.declared.each_seat and len({each.source for each in run}) > 1:
            in_order = run if target.is_ordered else sorted(run, key=lambda each: each.source)
            details["source"] = source.family.declared.name
            details["seats"] = json.dumps([piles[each.source].key for each in in_order])
        return details

    def _is_news(self, member: Member, value: int) -> bool:
        """A number that only repeats the move's argument, as a bid does, is not told again."""
        step, layout = self._step, self._setup.layout
        if not member.family.declared.shown:
            return False
        is_movers = step.action is not None and member.key in (None, step.seat)
        if step.action is None or not is_movers or step.is_secret_from(self._observer):
            return True
        kinds = [it.kind for it in layout.verb_of(step.action).parameters]
        now = member.family.kind, layout.unpack(member.family.kind, value)
        return now not in zip(kinds, layout.arguments(step.action), strict=True)

    def _number(self, member: Member, number: int) -> game_pb2.Event:
        kind, value = member.family.kind, self._setup.layout.unpack(member.family.kind, number)
        seat = member.key if isinstance(member.key, int) else None
        title = self._subject(member, article="")
        if kind == Kind.BOOL and seat is not None:
            state = f"{'' if value else 'no longer '}{member.family.declared.label}"
            text = f"{self._seats.title(seat)} {self._was(seat)} {state}."
        elif kind == Kind.BOOL:
            text = f"{title}." if value else f"{title}: no."
        elif value is None:
            text = f"{title}: none."
        else:
            word = self._seats.name(value) if kind == Kind.SEAT else getattr(value, "name", value)
            text = f"{title}: {word}."
        shown = json.dumps(value_of(self._setup, member.family, number), ensure_ascii=False)
        return event("number_changed", text, seat, number=member.name, value=shown)

    def _was(self, seat: int) -> str:
        return "were" if seat == self._seats.you else "was"

    def _subject(self, member: Member, article: str = "the ") -> str:
        """Words a place for the start of a sentence. A player's name stays as it was typed."""
        if isinstance(member.key, int) and member.key != self._seats.you:
            return f"{self._seats.title(member.key)}'s {member.family.declared.label}"
        return capital(re.sub("^the ", article, self._place(member)))

    def _place(self, member: Member) -> str:
        label, key = member.family.declared.label, member.key
        if not isinstance(key, int):
            return f"the {label}" if key is None else f"the {key} {label}"
        return f"your {label}" if key == self._seats.you else f"{self._seats.name(key)}'s {label}"
