"""Reasons and odds for the asks of Quartets."""

import functools
from collections.abc import Hashable, Iterator

from blindhand.games import asks
from blindhand.games.advice import Brief, counted, fact, whereabouts
from blindhand.games.habits import HabitReader, Option, Question
from blindhand.games.quartets.belief import QuartetsBelief
from blindhand.games.quartets.deduction import Deductions, Holding, Proof
from blindhand.games.quartets.log import EVENT_SIZE, events_in
from blindhand.games.quartets.model import QuartetsModel
from blindhand.games.quartets.position import QuartetsPosition
from blindhand.games.quartets.state import CARDS_A_SET, cards_in, cards_of, split_move
from blindhand.v1 import bot_pb2

# See games/habits.py. Fitted by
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


class QuartetsAdviser(HabitReader):
    def __init__(self, view: QuartetsPosition, belief: QuartetsBelief, brief: Brief) -> None:
        self._state = view.state
        self._cards, self._sets = view.setup.deck.cards, view.setup.deck.sets
        self._belief = belief
        self._seat = belief.model.seat
        self._brief = brief
        tail = view.state.log[belief.start * EVENT_SIZE :]
        events = enumerate(events_in(tail), brief.logged - len(tail) // EVENT_SIZE)
        self._known = Deductions(view.state, self._seat, events)
        self.habits = self._known.habits
        self._stakes: dict[int, list[bot_pb2.Fact]] = {}
        self._guesses: dict[Hashable, list[bot_pb2.Fact]] = {}

        # Nothing tells apart the unseen cards of a set that nobody has asked for, so the first of
        # them stands for all.
        self._first_alike: dict[int, int] = {}
        self._alike: dict[int, list[int]] = {}
        for card in cards_in(self._known.unseen):
            alike = cards_of(card // CARDS_A_SET) & self._known.unseen & ~self._known.mentioned
            first = (alike & -alike).bit_length() - 1 if alike >> card & 1 else card
            self._first_alike[card] = first
            self._alike.setdefault(first, []).append(card)
        self._places = {card: self._known.places(card) for card in self._alike}

    def belief(self) -> list[bot_pb2.CardBelief]:
        by_rules = self._chances(self._belief.model_by_rules)
        odds = {
            card: (whereabouts(by_rules[card]), whereabouts(self._by_play[card]))
            for card in by_rules
        }
        return [
            bot_pb2.CardBelief(
                card=self._cards.ids[card],
                name=self._cards.names[card],
                copies=1,
                by_rules=odds[first][0],
                by_play=odds[first][1],
            )
            for card, first in self._first_alike.items()
        ]

    def success_chance(self, move: int) -> float:
        target, card = split_move(move)
        return self._by_play[self._first_alike[card]][target]

    def likeness(self, move: int) -> Hashable:
        target, card = split_move(move)
        return target, self._first_alike[card]

    def facts(self, move: int) -> list[bot_pb2.Fact]:
        target, card = split_move(move)
        card_set, first = card // CARDS_A_SET, self._first_alike[card]
        if card_set not in self._stakes:
            self._stakes[card_set] = [self._gain(card_set), *self._giveaway(card_set)]
        gain, *giveaway = self._stakes[card_set]
        if target not in self._places[first]:
            return [asks.sure_miss(), self._why_lacking(target, card), *giveaway]
        if holding := self._known.holders.get(card):
            if gain.code == "completes_set":  # nothing is left to give away
                giveaway = []
            return [asks.sure_hit(), self._why_held(card, holding), gain, *giveaway]
        if (target, first) not in self._guesses:
            self._guesses[target, first] = [*self._clues(target, card), gain, *giveaway]
        return self._guesses[target, first]

    def questions(self) -> Iterator[Question]:
        places = [*range(len(self._state.hands)), None]
        for first, chances in self._chances(self._belief.model).items():
            options = [Option(*each) for each in zip(chances, places, strict=True) if each[0]]
            for card in self._alike[first] if len(options) > 1 else ():
                yield Question(self._cards.ids[card], card // CARDS_A_SET, options)

    @functools.cached_property
    def _by_play(self) -> dict[int, list[float]]:
        by_card = self._chances(self._belief.model)
        for seat in range(len(self._state.hands)):
            factor = self.habits.reading(seat, HABIT_WEIGHTS)
            for card, chances in by_card.items():
                if 0 < chances[seat] < 1:
                    chances[seat] *= factor(card // CARDS_A_SET, chances[seat])
        return {card: _shares(chances) for card, chances in by_card.items()}

    def _chances(self, model: QuartetsModel) -> dict[int, list[float]]:
        """For the first of each kind of card, the chance of each hand and then of the deck."""
        seed, samples, _ = self._brief
        by_card, chances = model.whereabouts(samples, seed), {}
        for card, alike in self._alike.items():
            shares = asks.pooled(by_card, alike)
            weights = [0.0] * len(shares)
            for place in self._places[card]:
                weights[place] = asks.unproven(shares[place], samples)
            chances[card] = _shares(weights)
        return chances

    def _why_held(self, card: int, holding: Holding) -> bot_pb2.Fact:
        seat, proof, event = holding
        name, card_id = self._cards.names[card], self._cards.ids[card]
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

    def _why_lacking(self, seat: int, card: int) -> bot_pb2.Fact:
        if holding := self._known.holders.get(card):
            return self._why_held(card, holding)
        if self._known.draws_since(seat, card) == 0:
            return self._lacked(seat, card)
        return asks.hand_known(seat)

    def _lacked(self, seat: int, card: int) -> bot_pb2.Fact:
        event, draws = self._known.lacks[seat, card].event, self._known.draws_since(seat, card) or 0
        text = f"Seat {seat} lacked {self._cards.names[card]} at event {event}, and has drawn "
        text += f"{counted(draws, 'card')} since."
        card_id = self._cards.ids[card]
        return fact("lacked_card", text, seat=seat, card=card_id, event=event, draws=draws)

    def _clues(self, seat: int, card: int) -> list[bot_pb2.Fact]:
        known, card_set, clues = self._known, card // CARDS_A_SET, []
        for rival in range(len(known.unplaced)):
            cards = known.claimed_cards(rival, card_set)
            if card in cards and known.holders.keys().isdisjoint(cards):
                clues.append(self._claimed(rival, card_set, len(cards)))
        if (seat, card) in known.lacks:
            clues.append(self._lacked(seat, card))
        total = sum(known.unplaced) + self._state.deck_size
        return clues or [asks.unplaced(seat, known.unplaced[seat], total)]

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
