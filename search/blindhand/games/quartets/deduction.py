"""What a careful player can prove from the log, and the event behind each proof.

The sampler knows more, but cannot say why. Whatever is found here is certain.
"""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from blindhand.games.asking.hints.log_notes import LogNotes
from blindhand.games.asking.logs.log import Event
from blindhand.games.asking.logs.reading import Reading
from blindhand.games.asking.rules.events import Kind, Waiver


class Proof(Enum):
    TAKEN = auto()  # the holder was seen to take it
    CAUGHT = auto()  # the holder drew the card that it had asked for, and showed it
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


class Deductions(LogNotes):
    _notes = ("holders", "lacks", "claims", "mentioned", "_draws", "_asked")

    def __init__(self, reading: Reading, seat: int) -> None:
        view = reading.state
        self._view, self._setup = view, view.setup
        self._rivals = [other for other in range(len(view.hands)) if other != seat]
        self._draws = [0] * len(view.hands)
        self.holders: dict[int, Holding] = {}
        self.lacks: dict[tuple[int, int], Lack] = {}  # by seat and card
        self.claims: dict[tuple[int, int], Claim] = {}  # by seat and set
        self.mentioned = 0  # the cards that have been asked for
        self.hand = sum(1 << card for card in view.hands[seat] or b"")
        self._asked = 0
        self._laid = laid = sum(map(self.cards_of, b"".join(view.laid)))
        self._note_all(reading)

        self.unseen = (1 << view.setup.cards) - 1 & ~self.hand & ~laid
        self.unplaced = list(view.hand_sizes)
        """How many of each rival's cards are not among `holders`."""

        self.unplaced[seat] = 0
        for card in cards_in(self.unseen):
            if card in self.holders:
                self.unplaced[self.holders[card].seat] -= 1
        while self._place_by_claims() or self._place_by_elimination():
            pass

    def cards_of(self, card_set: int) -> int:
        return sum(1 << card for card in self._setup.faces_of(card_set))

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
        for card in self._setup.faces_of(card_set):
            holding = self.holders.get(card)
            if holding and holding.seat == seat and holding.proof in (Proof.TAKEN, Proof.CAUGHT):
                return holding.event
        claim = self.claims.get((seat, card_set))
        return claim.event if claim else None

    def _note(self, index: int, event: Event) -> None:
        """What is proven of a laid set is never looked up, so it needs no note."""
        if event.is_ask:
            self._asked = event.subject
            if not self._laid >> event.subject & 1:
                self._note_ask(index, event)
        elif event.kind == Kind.CATCH and not event.waived & Waiver.DRAWN_FACE:
            self._show(self._asked, Holding(event.seat, Proof.CAUGHT, index))
        elif event.kind != Kind.LAY:
            self._draws[event.seat] += 1

    def _note_ask(self, index: int, event: Event) -> None:
        kind, seat, target, card, _, waived = event
        rules, card_set = self._setup.rules, self._setup.set_of(card)
        self.mentioned |= 1 << card
        if not (rules.ask_held_cards or waived & Waiver.LACKS_FACE):
            self._note_lack(index, seat, card)
        holds_set = not (rules.ask_any_set or waived & Waiver.HOLDS_SET)
        if holds_set and self.shown_at(seat, card_set) is None:
            cards = [each for each in self._setup.faces_of(card_set) if each not in self.holders]
            possible = sum(1 << each for each in cards if self.draws_since(seat, each) != 0)
            self.claims[seat, card_set] = Claim(index, possible)
        if kind == Kind.HIT:
            if (claim := self.claims.get((target, card_set))) and claim.cards >> card & 1:
                del self.claims[target, card_set]
            self._show(card, Holding(seat, Proof.TAKEN, index))
        elif not waived & Waiver.NO_MORE:
            self._note_lack(index, target, card)

    def _show(self, card: int, holding: Holding) -> None:
        for seat in range(len(self._draws)):
            self._narrow_claim(seat, card)
        self.holders[card] = holding

    def _note_lack(self, index: int, seat: int, card: int) -> None:
        self.lacks[seat, card] = Lack(index, self._draws[seat])
        self._narrow_claim(seat, card)

    def _narrow_claim(self, seat: int, card: int) -> None:
        key = seat, self._setup.set_of(card)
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


def cards_in(cards: int) -> Iterator[int]:
    while cards:
        yield (cards & -cards).bit_length() - 1
        cards &= cards - 1
