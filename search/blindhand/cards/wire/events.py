"""What a step did, in words that are derived from its acts and hold no other seat's secret."""

import itertools
import json
import re
from collections.abc import Sequence
from typing import Any

from blindhand.cards.layout import Kind
from blindhand.cards.ruleset import Member
from blindhand.cards.runtime.table import Happening
from blindhand.cards.runtime.world import Act
from blindhand.cards.steps import Step
from blindhand.cards.wire.notation import listing
from blindhand.cards.wire.snapshot import value_of
from blindhand.games.parts.advice import event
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
        step, piles = self._step, self._setup.piles

        def act_of(each: Happening) -> object:
            """Cards gathered from every seat's pile, as a trick is, make one event."""
            return (
                each.act == Act.SHUFFLED,
                each.source == each.target,
                piles[each.source].family,
                each.target,
                each.seen_by,
            )

        happened = self._worth_telling(step.unnamed(self._observer))
        events = [] if step.action is None else [self._move(step.action)]
        events += [self._act(list(run)) for _, run in itertools.groupby(happened, act_of)]
        numbers = self._setup.numbers
        changes = [
            (numbers[slot], it) for slot, it in step.changes(self._observer) if slot < len(numbers)
        ]
        return events + [self._number(*it) for it in changes if self._is_news(*it)]

    def _worth_telling(self, happened: Sequence[Happening]) -> list[Happening]:
        """Leaves out the first shuffle, and a card that the move's own words account for."""
        step, piles = self._step, self._setup.piles
        told = [each for each in happened if each.act != Act.SHUFFLED or step.action is not None]
        told = [
            it
            for it in told
            if not (piles[it.target].shows_top and it.source == it.target and not it.news)
        ]
        if step.action is None:
            return told
        kinds = [parameter.kind for parameter in self._setup.layout.verb_of(step.action).parameters]
        if Kind.CARD not in kinds or not told or told[0] is not step.happened[0]:
            return told
        is_own = told[0].act == Act.NAMED and piles[told[0].source].key == step.seat
        return told[1:] if is_own and not told[0].seen_by >> self._observer & 1 else told

    def _move(self, action: int) -> game_pb2.Event:
        step, notation = self._step, self._setup.rules.notation
        is_secret, verb = step.is_secret_from(self._observer), self._setup.layout.verb_of(action)
        label = notation.label(action, self._seats, is_secret=is_secret)
        text = f"{self._seats.title(step.seat)} {past_tense(label)}."
        return event(
            "move",
            text,
            step.seat,
            verb=verb.word,
            move=verb.word if is_secret else notation.write(action),
        )

    def _act(self, run: Sequence[Happening]) -> game_pb2.Event:
        seats, deck = self._seats, self._setup.layout.deck
        source, target = self._setup.piles[run[0].source], self._setup.piles[run[0].target]
        is_gathered = len({each.source for each in run}) > 1
        if run[0].act == Act.SHUFFLED:
            return event(
                "shuffled", f"{_capital(self._place(source))} was shuffled.", zone=source.name
            )
        cards = [deck[each.card] for each in run if each.seen_by >> self._observer & 1]
        cards = cards if target.is_ordered or is_gathered else sorted(cards)
        what = (
            listing([it.name for it in cards])
            if cards
            else "a card"
            if len(run) == 1
            else f"{len(run)} cards"
        )
        details: dict[str, Any] = {
            "count": len(run),
            "cards": json.dumps([card.id for card in cards], ensure_ascii=False),
        }
        origin = f"the {source.family.declared.label}" if is_gathered else self._place(source)
        if source is target:
            watchers = [
                it
                for it in range(self._setup.players)
                if (run[0].seen_by & ~source.seen_by) >> it & 1
            ]
            who = (
                "Everyone"
                if run[0].seen_by == self._setup.everyone
                else _capital(listing([*map(seats.name, watchers)] or ["nobody else"]))
            )
            return event(
                "cards_shown", f"{who} saw {what} in {origin}.", zone=source.name, **details
            )
        details |= {
            "source": source.family.declared.name if is_gathered else source.name,
            "target": target.name,
        }
        if not isinstance(target.key, int) or (target.key == source.key and not is_gathered):
            text = (
                f"{what if cards else _capital(what)} went from {origin} to {self._place(target)}."
            )
            return event("cards_moved", _capital(text), **details)
        if run[0].act == Act.DEALT and self._step.action is None:
            deed = f"{'were' if target.key == seats.you else 'was'} dealt {what}"
        else:
            verb = "drew" if source.key is None and not source.seen_by else "took"
            deed = f"{verb} {what} from {origin}"
        return event("cards_moved", f"{seats.title(target.key)} {deed}.", target.key, **details)

    def _is_news(self, member: Member, value: int) -> bool:
        """A number that only repeats the move's argument, as a bid does, is not told again."""
        step = self._step
        if not member.family.declared.shown:
            return False
        if (
            step.action is None
            or member.key not in (None, step.seat)
            or step.is_secret_from(self._observer)
        ):
            return True
        given = self._setup.layout.arguments(step.action)
        kinds = [it.kind for it in self._setup.layout.verb_of(step.action).parameters]
        now = self._setup.layout.unpack(member.family.kind, value)
        return (member.family.kind, now) not in zip(kinds, given, strict=True)

    def _number(self, member: Member, number: int) -> game_pb2.Event:
        kind, value = member.family.kind, self._setup.layout.unpack(member.family.kind, number)
        seat = member.key if isinstance(member.key, int) else None
        if kind == Kind.BOOL and seat is not None:
            verb = "were" if seat == self._seats.you else "was"
            state = f"{'now' if value else 'no longer'} {member.family.declared.label}"
            text = f"{self._seats.title(seat)} {verb} {state}."
        else:
            word = (
                self._seats.name(value)
                if kind == Kind.SEAT and value is not None
                else getattr(value, "name", value)
            )
            word = (
                "none"
                if value is None
                else {True: "yes", False: "no"}[value]
                if kind == Kind.BOOL
                else word
            )
            text = f"{_capital(self._place(member).removeprefix('the '))}: {word}."
        shown = json.dumps(value_of(self._setup, member.family, number), ensure_ascii=False)
        return event("number_changed", text, seat, number=member.name, value=shown)

    def _place(self, member: Member) -> str:
        label, key = member.family.declared.label, member.key
        if isinstance(key, int):
            return (
                f"your {label}" if key == self._seats.you else f"{self._seats.name(key)}'s {label}"
            )
        return f"the {label}" if key is None else f"the {key} {label}"


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
