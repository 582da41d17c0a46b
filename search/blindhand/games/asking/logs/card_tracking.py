"""Follows each card that was seen through a log that may be wrong, and gives it one path.

A card that turns up where the log does not put it is taken to have moved unseen. One that has gone
nobody knows where is forgotten: the events that moved it then move a card with no name.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from blindhand.games.asking.logs.faults import Fault
from blindhand.games.asking.logs.log import GAP, Event, ask_event, draw_event, lay_event
from blindhand.games.asking.rules.events import Kind, Waiver
from blindhand.games.asking.rules.state import State

_LAID = -1  # as a card's holder
_ABOUT_THE_FACE = Waiver.LACKS_FACE | Waiver.NO_MORE
_SAYS_NOTHING = Waiver.HOLDS_SET | _ABOUT_THE_FACE
_INFERRED_HIT = Waiver.INFERRED | _SAYS_NOTHING
_DOUBTS_WEIGHED = 8
UNSEEN_GAIN = draw_event(0)._replace(waived=Waiver.INFERRED | Waiver.DRAWN_FACE)


@dataclass(eq=False, slots=True)
class _Step:
    index: int
    event: Event
    named: int = 0  # how many of the cards that it moves are followed
    inferred_before: tuple["_Step", ...] = ()


@dataclass(eq=False, slots=True)
class _Card:
    face: int
    holder: int
    path: list[_Step] = field(default_factory=list)
    doubts: list[_Step] = field(default_factory=list)  # asks since, by which its holder lacks it


class CardTracker:
    def __init__(
        self, state: State, events: Sequence[tuple[int, Event]], losses: Sequence[int] = ()
    ) -> None:
        """`events` end the state's log. `losses` are how many cards each seat lost outside it."""
        self.faults: list[Fault] = []
        self._setup, self._players = state.setup, len(state.hands)
        self._losses = list(losses or [0] * self._players)  # less those that have been found
        self._has_bluffs = False
        self._cards: list[list[_Card]] = [[] for _ in range(len(state.setup.faces))]
        self._unnamed = [state.setup.copies] * len(state.setup.faces)
        self._last_gap, self._last_unheard_loss = -1, [-1] * self._players
        self._askers: dict[int, set[int]] = {}  # by set
        self._face_forgotten_at: dict[int, int] = {}
        self._set_forgotten_at: dict[tuple[int, int], int] = {}  # by seat and set

        end = events[-1][0] + 1 if events else 0
        self._end = _Step(end, GAP)
        self._steps = self._with_listed_lays(state, [_Step(*each) for each in events])
        for previous, step in zip([self._end, *self._steps], self._steps, strict=False):
            self._follow(previous.event, step)
        for seat, hand in enumerate(state.hands):
            if hand:
                self._meet_hand(seat, hand)
        for card in sorted(self._held(), key=lambda card: -len(card.doubts)):
            if self._is_gone(card) and not state.hands[card.holder]:
                self._forget(card, card.doubts[0].index)

    def held_by(self, seat: int) -> int:
        return len(self._held(seat))

    def net_gains(self) -> list[int]:
        """Counts the cards that each hand gains over the events, and then the deck."""
        gains = [0] * (self._players + 1)
        for step in self._in_order():
            step.event.shift(gains)
        return gains

    def fit(self, sizes: Sequence[int]) -> None:
        """Forgets the cards for which a hand has no room."""
        for seat, size in enumerate(sizes):
            held = self._held(seat)
            for card in sorted(held, key=self._security)[: max(0, len(held) - size)]:
                self._forget(card, self._end.index)

    def forget_one(self, seats: Collection[int], card_set: int) -> bool:
        """Forgets one card of a set that these seats hold. Returns whether there was one."""
        cards = [card for card in self._held() if card.holder in seats]
        cards = [card for card in cards if self._setup.set_of(card.face) == card_set]
        if cards:
            self._forget(min(cards, key=self._security), self._end.index)
        return bool(cards)

    def events(self) -> Iterator[tuple[int, Event]]:
        """Yields the log as it is taken to have been, with its gaps and each event's index."""
        for step in self._in_order():
            index, event = min(step.index, self._end.index - 1), step.event
            if event.is_ask:
                yield from ((index, each) for each in self._retold(step))
            elif event.kind == Kind.CATCH and not step.named:
                yield index, event._replace(kind=Kind.DRAW, waived=Waiver.DRAWN_FACE)
            else:
                yield index, event

    def _retold(self, step: _Step) -> Iterator[Event]:
        _, seat, target, face, cards, waived = step.event
        if step.index < self._face_forgotten_at.get(face, 0) or step.named < cards:
            waived |= _ABOUT_THE_FACE
        if step.index < self._set_forgotten_at.get((seat, self._setup.set_of(face)), 0):
            waived |= Waiver.HOLDS_SET
        if cards and not step.named:
            waived |= Waiver.INFERRED  # it stands as a miss, which it was not
        if not (waived & Waiver.UNHEARD and waived & Waiver.HOLDS_SET):
            yield ask_event(seat, target, face, step.named)._replace(waived=waived)
        yield from [UNSEEN_GAIN._replace(seat=seat)] * (cards - step.named)

    def _in_order(self) -> Iterator[_Step]:
        for step in self._steps:
            yield from step.inferred_before
            yield step
        yield from self._end.inferred_before

    def _with_listed_lays(self, state: State, steps: list[_Step]) -> list[_Step]:
        """The state says which sets are laid, whatever the log does."""
        setup = self._setup
        unlogged = Counter((seat, each) for seat, laid in enumerate(state.laid) for each in laid)
        unlaid_hits: Counter[tuple[int, int]] = Counter()
        kept = []
        for step in reversed(steps):
            kind, seat, _, subject, _, waived = step.event
            if kind == Kind.LAY:
                if not unlogged[seat, subject]:
                    self.faults.append(Fault("unlisted_lay", step.index, seat, card_set=subject))
                    continue
                unlogged[seat, subject] -= 1
                unlaid_hits[seat, subject] -= 1
            elif step.event.is_ask and not waived & Waiver.HOLDS_SET:
                self._askers.setdefault(setup.set_of(subject), set()).add(seat)
                unlaid_hits[seat, setup.set_of(subject)] += kind == Kind.HIT
            kept.append(step)
        kept.reverse()

        is_laid_whole = setup.book_size == setup.set_size
        for seat, card_set in unlogged.elements():
            if card_set in self._askers if is_laid_whole else unlaid_hits[seat, card_set] > 0:
                unlaid_hits[seat, card_set] -= 1
                lay = lay_event(seat, card_set, setup.book_size)._replace(waived=Waiver.INFERRED)
                kept.append(_Step(self._end.index, lay))
                self.faults.append(Fault("missing_lay", None, seat, card_set=card_set))
            else:  # before the log began
                for face in (faces := setup.faces_of(card_set)):
                    self._unnamed[face] -= setup.book_size // len(faces)
        return kept

    def _follow(self, previous: Event, step: _Step) -> None:
        event = step.event
        if event.kind == Kind.GAP:
            self._last_gap = step.index
        elif event.waived & Waiver.UNHEARD:
            if event.cards:
                self._last_unheard_loss[event.target] = step.index
        elif event.is_ask:
            self._follow_ask(step)
        elif event.kind == Kind.LAY:
            for face in (faces := self._setup.faces_of(event.subject)):
                for card in self._find(event.seat, face, event.cards // len(faces), step):
                    card.holder = _LAID
        elif previous.kind == Kind.MISS and previous.seat == event.seat:
            if previous.waived & Waiver.UNHEARD:
                step.event = event._replace(waived=Waiver.DRAWN_FACE)
            elif event.kind == Kind.CATCH and self._unnamed[previous.subject]:
                self._move(self._name(previous.subject, event.seat), step)
            elif event.kind == Kind.CATCH:
                self.faults.append(
                    Fault("wrong_draw", step.index, event.seat, face=previous.subject)
                )

    def _follow_ask(self, step: _Step) -> None:
        _, seat, target, face, cards, _ = step.event
        rules = self._setup.rules
        for card in self._find(target, face, cards, step) if cards else ():
            self._move(card, step)
        if step.named < cards:
            self.faults.append(Fault("already_laid", step.index, seat, face=face))
        for card in self._cards[face]:
            is_denied = card.holder == target and not (cards and rules.give_one)
            if is_denied or (card.holder == seat and not (cards or rules.ask_held_cards)):
                card.doubts.append(step)

    def _meet_hand(self, seat: int, hand: bytes) -> None:
        for face, cards in enumerate(self._cards):
            if cards or face in hand:
                kept = self._find(seat, face, hand.count(face), self._end)
                for card in [card for card in cards if card.holder == seat and card not in kept]:
                    self._forget(card, card.doubts[0].index if card.doubts else self._end.index)

    def _find(self, seat: int, face: int, count: int, step: _Step) -> list[_Card]:
        """Picks the `count` cards that a seat is seen to have, or as many as are not laid."""
        found = [card for card in self._cards[face] if card.holder == seat][:count]
        self._has_bluffs |= any(any(self._bluffs(card)) for card in found)
        while len(found) < count:
            others = [card for card in self._cards[face] if card.holder not in (seat, _LAID)]
            likeliest = min(others, key=self._security, default=None)
            is_short = self._unnamed[face] < count - len(found)
            if likeliest and (is_short or self._is_gone(likeliest)):
                group = [card for card in others if card.holder == likeliest.holder]
                found += self._move_unseen(group[: count - len(found)], seat, step)
            elif self._unnamed[face]:
                found.append(self._name(face, seat))
            else:
                break
        return found

    def _name(self, face: int, holder: int) -> _Card:
        self._unnamed[face] -= 1
        self._cards[face].append(_Card(face, holder))
        return self._cards[face][-1]

    def _move(self, card: _Card, step: _Step) -> None:
        step.named += 1
        card.holder, card.doubts = step.event.seat, []
        card.path.append(step)

    def _move_unseen(self, cards: list[_Card], seat: int, seen: _Step) -> list[_Card]:
        """Moves the cards at a time before their holder was first found without them."""
        face, holder = cards[0].face, cards[0].holder
        first_doubts = [card.doubts[0] if card.doubts else seen for card in cards]
        by = max(first_doubts, key=lambda step: step.index)
        hit = ask_event(seat, holder, face, len(cards))._replace(waived=_INFERRED_HIT)
        step = _Step(seen.index, hit)
        by.inferred_before += (step,)
        self._losses[holder] -= len(cards)
        for card in cards:
            self._move(card, step)
        event = seen.index if seen.index < self._end.index else None
        self.faults.append(Fault("card_moved", event, seat, holder, face))
        return cards

    def _held(self, seat: int | None = None) -> list[_Card]:
        held = (card for cards in self._cards for card in cards if card.holder != _LAID)
        return [card for card in held if card.path and seat in (None, card.holder)]

    def _bluffs(self, card: _Card) -> Iterator[bool]:
        """Says, for each of the latest doubts, whether it is only that its holder asked for it."""
        return (step.event.seat == card.holder for step in card.doubts[-_DOUBTS_WEIGHED:])

    def _is_gone(self, card: _Card) -> bool:
        """One denial weighs less than having seen the card taken, unless something bears it out."""
        if not card.doubts or (self._has_bluffs and all(self._bluffs(card))):
            return False
        unwatched = max(self._last_gap, self._last_unheard_loss[card.holder])
        denials = [
            step
            for step in card.doubts[-_DOUBTS_WEIGHED:]
            if step.event.kind == Kind.MISS and step.event.target == card.holder
        ]
        return len(denials) > 1 or self._losses[card.holder] > 0 or unwatched > card.path[-1].index

    def _security(self, card: _Card) -> tuple[bool, bool, bool, int]:
        """Returns a key that is least for the card that is likeliest to have left its holder."""
        rivals = self._askers.get(self._setup.set_of(card.face), set()) - {card.holder}
        seen_at = card.path[-1].index if card.path else self._end.index
        return not self._is_gone(card), not card.doubts, not rivals, seen_at

    def _forget(self, card: _Card, gone_by: int) -> None:
        face, card_set = card.face, self._setup.set_of(card.face)
        self._cards[face].remove(card)
        self._unnamed[face] += 1
        self._losses[card.holder] -= 1
        self._face_forgotten_at[face] = max(gone_by, self._face_forgotten_at.get(face, 0))
        for step in card.path:
            step.named -= 1
            for key in (step.event.seat, card_set), (step.event.target, card_set):
                self._set_forgotten_at[key] = max(gone_by, self._set_forgotten_at.get(key, 0))
        taken_at = min(card.path[-1].index, self._end.index - 1)
        self.faults.append(Fault("card_lost", taken_at, card.holder, face=face))
