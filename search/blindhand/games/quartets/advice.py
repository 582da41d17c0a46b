"""Reasons and odds for the asks of Quartets."""

from collections.abc import Iterator

from blindhand.games.asking.hints.adviser import AskingAdviser, HeldChances, Stakes, Tally, Unseen
from blindhand.games.asking.logs.reading import Reading
from blindhand.games.parts.advice import AdviceOptions, counted, fact
from blindhand.games.quartets.deduction import Deductions, Proof, cards_in
from blindhand.v1 import bot_pb2


class QuartetsAdviser(AskingAdviser):
    def __init__(
        self,
        reading: Reading,
        seat: int,
        tally: Tally,
        modelled: HeldChances,
        options: AdviceOptions,
    ) -> None:
        view, self._set_of = reading.state, reading.state.setup.set_of
        self._state, self._sets, self._seat = view, view.setup.sets, seat
        self._known = known = Deductions(reading, seat)
        self._stakes_by_set: dict[int, Stakes] = {}
        self._clues_by_kind: dict[tuple[int, int], list[bot_pb2.Fact]] = {}
        # Nothing tells apart the unseen cards of a set that nobody has asked for.
        unseen = {
            card: Unseen(1, (self._set_of(card), known.mentioned & 1 << card))
            for card in cards_in(known.unseen)
        }
        super().__init__(view.setup, unseen, tally, modelled, options)

    def _possible_zones(self, card: int) -> list[int]:
        return self._known.places(card)

    def _with_proofs(self, card: int, chances: list[float]) -> list[float]:
        return _shares(chances)

    def _consistent(self, card: int, chances: list[float]) -> list[float]:
        """The deck, if the card may be there, has what the hands leave."""
        if chances[-1]:
            chances[-1] = max(1 - sum(chances[:-1]), chances[-1] / 8)
        return _shares(chances)

    def _stakes(self, target: int, card: int) -> Stakes:
        card_set = self._set_of(card)
        if card_set not in self._stakes_by_set:
            gain, giveaway = self._gain(card_set), list(self._giveaway(card_set))
            self._stakes_by_set[card_set] = Stakes(gain, giveaway, gain.code == "completes_set")
        return self._stakes_by_set[card_set]

    def _why_held(self, seat: int, card: int) -> bot_pb2.Fact | None:
        holding = self._known.holders.get(card)
        return self._holder(card) if holding and holding.seat == seat else None

    def _holder(self, card: int) -> bot_pb2.Fact:
        seat, proof, event = self._known.holders[card]
        name, card_id = self._names.names[card], self._names.ids[card]
        if proof == Proof.TAKEN:
            text = f"{self._title(seat)} took {name} at event {event}."
            return fact("took_card", text, seat=seat, card=card_id, event=event)
        if proof == Proof.CAUGHT:
            text = f"{self._title(seat)} drew {name} and showed it at event {event}."
            return fact("caught_card", text, seat=seat, card=card_id, event=event)
        if proof == Proof.ASKED:
            set_name = self._sets.names[self._set_of(card)]
            text = (
                f"{self._title(seat)} asked for {set_name} at event {event}, and of that set can "
            )
            text += f"only have held {name}."
            return fact("only_card", text, seat=seat, card=card_id, event=event)
        text = f"The deck is empty, and only {self._name(seat)} can hold {name}."
        return fact("only_holder", text, seat=seat, card=card_id)

    def _why_lacking(self, seat: int, card: int) -> bot_pb2.Fact | None:
        if self._known.hand >> card & 1:
            text = f"You hold {self._names.names[card]} yourself, so this is a bluff."
            return fact("own_card", text, card=self._names.ids[card])
        if card in self._known.holders:
            return self._holder(card)
        return self._lacked(seat, card) if self._known.draws_since(seat, card) == 0 else None

    def _lacked(self, seat: int, card: int) -> bot_pb2.Fact:
        event, draws = self._known.lacks[seat, card].event, self._known.draws_since(seat, card) or 0
        text = (
            f"{self._title(seat)} lacked {self._names.names[card]} at event {event}, and has drawn "
        )
        text += f"{counted(draws, 'card')} since."
        card_id = self._names.ids[card]
        return fact("lacked_card", text, seat=seat, card=card_id, event=event, draws=draws)

    def _clues(self, seat: int, card: int) -> list[bot_pb2.Fact]:
        kind = seat, self._first_alike[card]
        if kind not in self._clues_by_kind:
            self._clues_by_kind[kind] = self._find_clues(seat, card)
        return self._clues_by_kind[kind]

    def _find_clues(self, seat: int, card: int) -> list[bot_pb2.Fact]:
        known, card_set, clues = self._known, self._set_of(card), []
        for rival in range(len(known.unplaced)):
            cards = known.claimed_cards(rival, card_set)
            if card in cards and known.holders.keys().isdisjoint(cards):
                clues.append(self._claimed(rival, card_set, len(cards)))
        if (seat, card) in known.lacks:
            clues.append(self._lacked(seat, card))
        total = sum(known.unplaced) + self._state.deck_size
        return clues or [self._unplaced(seat, known.unplaced[seat], total)]

    def _claimed(self, seat: int, card_set: int, cards: int) -> bot_pb2.Fact:
        event, set_id = self._known.claims[seat, card_set].event, self._sets.ids[card_set]
        text = f"{self._title(seat)} asked for {self._sets.names[card_set]} at event {event}, "
        text += f"and so holds at least one of {cards} cards, this among them."
        return fact("asked_for_set", text, seat=seat, set=set_id, event=event, cards=cards)

    def _gain(self, card_set: int) -> bot_pb2.Fact:
        name, set_id = self._sets.names[card_set], self._sets.ids[card_set]
        missing = list(cards_in(self._known.cards_of(card_set) & ~self._known.hand))
        if len(missing) == 1:
            return fact("completes_set", f"The card completes {name}.", set=set_id)
        if all(card in self._known.holders for card in missing):
            text = f"You know who holds all {len(missing)} cards that you need for {name}."
            return fact("set_in_reach", text, set=set_id, missing=len(missing))
        held = self._setup.set_size - len(missing) + 1
        text = f"The card would give you {held} of the {self._setup.set_size} of {name}."
        return fact("builds_set", text, set=set_id, held=held)

    def _giveaway(self, card_set: int) -> Iterator[bot_pb2.Fact]:
        name, set_id = self._sets.names[card_set], self._sets.ids[card_set]
        if self._setup.rules.ask_any_set:
            return
        if (event := self._known.shown_at(self._seat, card_set)) is not None:
            text = f"Event {event} has already shown that you hold some of {name}."
            yield fact("set_already_shown", text, set=set_id, event=event)
            return
        yield fact("shows_set", f"Asking shows everyone that you hold some of {name}.", set=set_id)
        for rival in range(len(self._state.hands)):
            if (event := self._known.shown_at(rival, card_set)) is not None:
                text = f"{self._title(rival)} holds some too, as event {event} shows, and may ask "
                text += "for yours."
                yield fact("rival_collects", text, seat=rival, set=set_id, event=event)


def _shares(weights: list[float]) -> list[float]:
    total = sum(weights)
    return [weight / total for weight in weights]
