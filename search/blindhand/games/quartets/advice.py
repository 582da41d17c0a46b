"""Reasons and odds for the asks of Quartets."""

from collections.abc import Iterator

from blindhand.games.advice import Brief, counted, fact
from blindhand.games.asking.adviser import AskingAdviser, Odds, Stakes, Tally, Unseen, unplaced
from blindhand.games.asking.opponent_model import Option, Question
from blindhand.games.asking.reading import Reading
from blindhand.games.asking.state import State
from blindhand.games.quartets.deck import CARDS_A_SET
from blindhand.games.quartets.deduction import Deductions, Proof, cards_in, cards_of
from blindhand.v1 import bot_pb2

# See asking/opponent_model.py. Fitted by
# `python -m blindhand.bench.hints habits quartetnary --games 180 --others-share 0.12`.
HABIT_WEIGHTS = (
    (0.37, -0.68, -0.83, -0.93, -0.43, 0.01),
    (-0.02, -0.35, 0.33, -0.11, 0.14, -0.09),
    (0.83, 0.2, -0.85, -0.57, 0.13, 0.02),
    (-0.84, 0.11, 1.05, 0.58, -0.64, 0.19),
    (-0.33, 0.28, 0.58, 0.28, 0.0, 0.02),
    (0.36, -0.24, -0.34, -0.11, 0.19, 0.04),
    (-0.28, 0.12, 0.09, 0.12, -0.03, 0.02),
    (0.12, -0.24, -0.14, -0.21, 0.3, 0.06),
    (0.36, 0.06, -0.34, 0.01, -0.08, -0.04),
    (2.1, 0.95, -1.31, -0.07, 2.06, -0.14),
    (-0.43, -0.76, -0.06, -0.07, 0.26, 0.01),
)


class QuartetsAdviser(AskingAdviser):
    def __init__(
        self, view: State, seat: int, reading: Reading, tally: Tally, brief: Brief
    ) -> None:
        self._state, self._sets, self._seat = view, view.setup.sets, seat
        self._known = known = Deductions(view, seat, reading.numbered())
        self.opponents = known.opponents
        self._stakes_by_set: dict[int, Stakes] = {}
        self._clues_by_kind: dict[tuple[int, int], list[bot_pb2.Fact]] = {}
        # Nothing tells apart the unseen cards of a set that nobody has asked for.
        unseen = {
            card: Unseen(1, (card // CARDS_A_SET, known.mentioned & 1 << card))
            for card in cards_in(known.unseen)
        }
        super().__init__(view.setup, unseen, tally, brief)

    def questions(self) -> Iterator[Question]:
        places = [*range(len(self._state.hands)), None]
        for first, chances in self._sampled(by_play=True).items():
            options = [Option(*each) for each in zip(chances, places, strict=True) if each[0]]
            for card in self._alike[first] if len(options) > 1 else ():
                yield Question(self._names.ids[card], card // CARDS_A_SET, options)

    def _possible_zones(self, card: int) -> list[int]:
        return self._known.places(card)

    def _with_proofs(self, card: int, chances: list[float]) -> list[float]:
        return _shares(chances)

    def _corrected(self, odds: Odds) -> Odds:
        for seat in range(len(self._state.hands)):
            factor = self.opponents.reading(seat, HABIT_WEIGHTS)
            for card, chances in odds.items():
                if 0 < chances[seat] < 1:
                    chances[seat] *= factor(card // CARDS_A_SET, chances[seat])
        return {card: _shares(chances) for card, chances in odds.items()}

    def _stakes(self, target: int, card: int) -> Stakes:
        card_set = card // CARDS_A_SET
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
            text = f"Seat {seat} took {name} at event {event}."
            return fact("took_card", text, seat=seat, card=card_id, event=event)
        if proof == Proof.ASKED:
            set_name = self._sets.names[card // CARDS_A_SET]
            text = f"Seat {seat} asked for {set_name} at event {event}, and of that set it can "
            text += f"only have held {name}."
            return fact("only_card", text, seat=seat, card=card_id, event=event)
        text = f"The deck is empty, and only seat {seat} can hold {name}."
        return fact("only_holder", text, seat=seat, card=card_id)

    def _why_lacking(self, seat: int, card: int) -> bot_pb2.Fact | None:
        if card in self._known.holders:
            return self._holder(card)
        return self._lacked(seat, card) if self._known.draws_since(seat, card) == 0 else None

    def _lacked(self, seat: int, card: int) -> bot_pb2.Fact:
        event, draws = self._known.lacks[seat, card].event, self._known.draws_since(seat, card) or 0
        text = f"Seat {seat} lacked {self._names.names[card]} at event {event}, and has drawn "
        text += f"{counted(draws, 'card')} since."
        card_id = self._names.ids[card]
        return fact("lacked_card", text, seat=seat, card=card_id, event=event, draws=draws)

    def _clues(self, seat: int, card: int) -> list[bot_pb2.Fact]:
        kind = seat, self._first_alike[card]
        if kind not in self._clues_by_kind:
            self._clues_by_kind[kind] = self._find_clues(seat, card)
        return self._clues_by_kind[kind]

    def _find_clues(self, seat: int, card: int) -> list[bot_pb2.Fact]:
        known, card_set, clues = self._known, card // CARDS_A_SET, []
        for rival in range(len(known.unplaced)):
            cards = known.claimed_cards(rival, card_set)
            if card in cards and known.holders.keys().isdisjoint(cards):
                clues.append(self._claimed(rival, card_set, len(cards)))
        if (seat, card) in known.lacks:
            clues.append(self._lacked(seat, card))
        total = sum(known.unplaced) + self._state.deck_size
        return clues or [unplaced(seat, known.unplaced[seat], total)]

    def _claimed(self, seat: int, card_set: int, cards: int) -> bot_pb2.Fact:
        event, set_id = self._known.claims[seat, card_set].event, self._sets.ids[card_set]
        text = f"Seat {seat} asked for {self._sets.names[card_set]} at event {event}, so it holds "
        text += f"at least one of {cards} cards, this among them."
        return fact("asked_for_set", text, seat=seat, set=set_id, event=event, cards=cards)

    def _gain(self, card_set: int) -> bot_pb2.Fact:
        name, set_id = self._sets.names[card_set], self._sets.ids[card_set]
        missing = list(cards_in(cards_of(card_set) & ~self._known.hand))
        if len(missing) == 1:
            return fact("completes_set", f"The card completes {name}.", set=set_id)
        if all(card in self._known.holders for card in missing):
            text = f"You know who holds all {len(missing)} cards that you need for {name}."
            return fact("set_in_reach", text, set=set_id, missing=len(missing))
        held = CARDS_A_SET - len(missing) + 1
        text = f"The card would give you {held} of the 4 of {name}."
        return fact("builds_set", text, set=set_id, held=held)

    def _giveaway(self, card_set: int) -> Iterator[bot_pb2.Fact]:
        name, set_id = self._sets.names[card_set], self._sets.ids[card_set]
        if (event := self._known.shown_at(self._seat, card_set)) is not None:
            text = f"Event {event} has already shown that you hold some of {name}."
            yield fact("set_already_shown", text, set=set_id, event=event)
            return
        yield fact("shows_set", f"Asking shows everyone that you hold some of {name}.", set=set_id)
        for rival in range(len(self._state.hands)):
            if (event := self._known.shown_at(rival, card_set)) is not None:
                text = (
                    f"Seat {rival} holds some too, as event {event} shows, and may ask for yours."
                )
                yield fact("rival_collects", text, seat=rival, set=set_id, event=event)


def _shares(weights: list[float]) -> list[float]:
    total = sum(weights)
    return [weight / total for weight in weights]
