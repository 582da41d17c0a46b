"""What a careful player can prove from the log, and the event behind each proof.

The sampler knows more, but cannot say why. Whatever is found here is certain.
"""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from blindhand.games.asking.events import Kind
from blindhand.games.asking.log import Event
from blindhand.games.asking.opponent_model import OpponentModel
from blindhand.games.asking.state import State
from blindhand.games.quartets.deck import CARDS_A_SET


class Proof(Enum):
    TAKEN = auto()  # the holder was seen to take it
    ASKED = auto()  # no other card can be what let the holder ask for its set
    ELIMINATED = auto()  # it can be nowhere else


class Holding(NamedTuple):
    seat: int
    proof: Proof
    event: int | None = None


class Lack(NamedTuple):
    """A seat asked for a card, or was asked for it in vain."""

    event: int
    draws_before: int


class Claim(NamedTuple):
    """A seat's ask showed that it holds one of these cards, and it has not given one up."""

    event: int
    cards: int


class Deductions:
    def __init__(self, view: State, seat: int, events: Iterable[tuple[int, Event]]) -> None:
        """`events` is a tail of the log, each with the index to cite it by."""
        self._view = view
        self._rivals = [other for other in range(len(view.hands)) if other != seat]
        self._draws = [0] * len(view.hands)
        self.holders: dict[int, Holding] = {}
        self.lacks: dict[tuple[int, int], Lack] = {}  # by seat and card
        self.claims: dict[tuple[int, int], Claim] = {}  # by seat and set
        self.mentioned = 0  # the cards that have been asked for
        self.hand = sum(1 << card for card in view.hands[seat] or b"")
        sets_held = {card // CARDS_A_SET for card in cards_in(self.hand)}
        self.opponents = OpponentModel(len(view.hands), sets_held)
        for index, event in events:
            self._note(index, event)

        laid = sum(map(cards_of, b"".join(view.laid)))
        self.unseen = (1 << view.setup.cards) - 1 & ~self.hand & ~laid
        self.unplaced = list(view.hand_sizes)
        """How many of each rival's cards are not among `holders`."""

        self.unplaced[seat] = 0
        for card in cards_in(self.unseen):
            if card in self.holders:
                self.unplaced[self.holders[card].seat] -= 1
        while self._place_by_claims() or self._place_by_elimination():
            pass

    def draws_since(self, seat: int, card: int) -> int | None:
        """How many cards a seat has drawn since it was last seen to lack this one, if ever."""
        lack = self.lacks.get((seat, card))
        return None if lack is None else self._draws[seat] - lack.draws_before

    def places(self, card: int) -> list[int]:
        """Where an unseen card is not ruled out. The deck comes after the last seat."""
        if card in self.holders:
            return [self.holders[card].seat]
        seats = [s for s in self._rivals if self.unplaced[s] and self.draws_since(s, card) != 0]
        return [*seats, len(self.unplaced)] if self._view.deck_size else seats

    def claimed_cards(self, seat: int, card_set: int) -> list[int]:
        """The cards of which a rival's ask shows that it holds one; none without such an ask."""
        claim = self.claims.get((seat, card_set))
        if claim is None:
            return []
        return [card for card in cards_in(claim.cards & self.unseen) if seat in self.places(card)]

    def shown_at(self, seat: int, card_set: int) -> int | None:
        """An event from which the whole table knows that a seat now holds a card of the set."""
        for card in _members(card_set):
            holding = self.holders.get(card)
            if holding and holding.seat == seat and holding.proof == Proof.TAKEN:
                return holding.event
        claim = self.claims.get((seat, card_set))
        return claim.event if claim else None

    def _note(self, index: int, event: Event) -> None:
        kind, seat, target, card, *_ = event
        if kind == Kind.DRAW:
            self._draws[seat] += 1
        elif kind == Kind.LAY:  # what is proven of a laid set is never looked up
            self.opponents.note_loss(seat, event.subject)
        else:
            holder, card_set = self.holders.get(card), card // CARDS_A_SET
            is_sure = holder is not None and holder.seat == target
            is_futile = holder is not None or self.draws_since(target, card) == 0
            self.opponents.note_ask(seat, card_set, is_sure=is_sure, is_futile=is_futile)
            self._note_ask(index, seat, target, card, kind == Kind.HIT)
            if kind == Kind.HIT and self.shown_at(target, card_set) is None:
                self.opponents.note_loss(target, card_set)

    def _note_ask(self, index: int, seat: int, target: int, card: int, hit: bool) -> None:
        card_set = card // CARDS_A_SET
        self.mentioned |= 1 << card
        self._note_lack(index, seat, card)
        if self.shown_at(seat, card_set) is None:
            cards = [each for each in _members(card_set) if each not in self.holders]
            possible = sum(1 << each for each in cards if self.draws_since(seat, each) != 0)
            self.claims[seat, card_set] = Claim(index, possible)
        if not hit:
            self._note_lack(index, target, card)
            return
        if (claim := self.claims.get((target, card_set))) and claim.cards >> card & 1:
            del self.claims[target, card_set]
        for other in range(len(self._draws)):
            self._narrow_claim(other, card)
        self.holders[card] = Holding(seat, Proof.TAKEN, index)

    def _note_lack(self, index: int, seat: int, card: int) -> None:
        self.lacks[seat, card] = Lack(index, self._draws[seat])
        self._narrow_claim(seat, card)

    def _narrow_claim(self, seat: int, card: int) -> None:
        key = seat, card // CARDS_A_SET
        if claim := self.claims.get(key):
            self.claims[key] = Claim(claim.event, claim.cards & ~(1 << card))

    def _place_by_claims(self) -> bool:
        for (seat, card_set), claim in self.claims.items():
            cards = self.claimed_cards(seat, card_set)
            if len(cards) == 1 and cards[0] not in self.holders:
                self._place(cards[0], Holding(seat, Proof.ASKED, claim.event))
                return True
        return False

    def _place_by_elimination(self) -> bool:
        if self._view.deck_size:
            return False
        placed = len(self.holders)
        for card in cards_in(self.unseen):
            if card not in self.holders and len(places := self.places(card)) == 1:
                self._place(card, Holding(places[0], Proof.ELIMINATED))
        return len(self.holders) > placed

    def _place(self, card: int, holding: Holding) -> None:
        self.holders[card] = holding
        self.unplaced[holding.seat] -= 1


def cards_of(card_set: int) -> int:
    return sum(1 << card for card in _members(card_set))


def cards_in(cards: int) -> Iterator[int]:
    while cards:
        yield (cards & -cards).bit_length() - 1
        cards &= cards - 1


def _members(card_set: int) -> range:
    return range(CARDS_A_SET * card_set, CARDS_A_SET * (card_set + 1))
