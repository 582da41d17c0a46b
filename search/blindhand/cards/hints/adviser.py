"""One seat's adviser, made from its belief's samplers and so from its view alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from blindhand.cards.belief.sampler import CardSampler, Walk
from blindhand.cards.hints.outlook import Outlook
from blindhand.cards.hints.reasons import Reasons
from blindhand.cards.ruleset import Setup
from blindhand.cards.runtime.table import Table
from blindhand.cards.runtime.world import EXACT
from blindhand.games.parts.advice import AdviceOptions, Adviser, Contrast, fact
from blindhand.search.limits import StopFlag
from blindhand.search.model import Model
from blindhand.search.sampler import Sampler
from blindhand.v1 import bot_pb2

_SAMPLES_A_ROUND = 4  # a round of playouts costs far more than a world
_ROUNDS_BETWEEN_LOOKS = 8  # at the clock
_SHARE_OF_THE_RULES = 0.1  # in the odds by play, so that those rule out only what the rules do


@dataclass(frozen=True)
class CardAdviser(Adviser):
    setup: Setup
    witness: Table
    by_rules: CardSampler
    by_play: Sampler
    whole_games: Callable[[], Model]
    """This gives a model whose playouts run to the end."""

    options: AdviceOptions

    def belief(self) -> list[bot_pb2.CardBelief]:
        """`hands` is the first hidden zone that each seat has, and `deck` the first of all."""
        setup, deck, (seed, samples, *_) = self.setup, self.setup.layout.deck, self.options
        hidden = [
            number
            for number, pile in enumerate(setup.piles)
            if not pile.seen_by >> self.by_rules.seat & 1 and self.witness.size(number)
        ]
        unseen = [deck[card & ~EXACT] for number in hidden for card in self.witness.listed(number)]
        by_play = by_rules = Walk(self.by_rules, seed % 2**64).holdings(samples) / samples
        if self.by_play is not self.by_rules and not self.options.is_late():
            by_play = Walk(self.by_rules, seed % 2**64, self.by_play).holdings(samples) / samples
            by_play += _SHARE_OF_THE_RULES * (by_rules - by_play)

        def whereabouts(chances: Sequence[float]) -> bot_pb2.Whereabouts:
            odds = {number: chances[number] for number in hidden}
            return bot_pb2.Whereabouts(
                hands=[odds.pop(number, 0) for number in setup.hands] or [0] * setup.players,
                deck=odds.pop(0, 0),
                others={setup.piles[number].name: chance for number, chance in odds.items()},
            )

        return [
            bot_pb2.CardBelief(
                card=card.id,
                name=card.name,
                copies=unseen.count(card),
                by_rules=whereabouts(by_rules[:, card._kind].tolist()),
                by_play=whereabouts(by_play[:, card._kind].tolist()),
            )
            for card in sorted(set(unseen))
        ]

    def contrasts(self, pairs: Sequence[Contrast]) -> list[list[bot_pb2.Fact]]:
        options, seat = self.options, self.by_rules.seat
        moves = list(dict.fromkeys(move for pair in pairs for move in pair[:2]))
        playouts = options.samples // _SAMPLES_A_ROUND * len(moves)
        outlook = Outlook(self.whole_games(), moves, options.seed % 2**64, playouts)
        while outlook.playouts < playouts and not options.is_late():
            more = outlook.playouts + _ROUNDS_BETWEEN_LOOKS * len(moves)
            outlook.run(more, float("inf"), False, StopFlag())
        reasons = Reasons(
            self.setup, seat, options.seats, self.witness.counts(), outlook, len(moves)
        )
        actions, notation, told = self.witness.actions() or {}, self.setup.rules.notation, []
        for move, other, is_better, points in pairs:
            label = notation.label(actions[other], options.seats)
            label = label[0].lower() + label[1:]
            facts = reasons.facts(moves.index(move), moves.index(other), label, is_better=is_better)
            told.append(facts or [_verdict(label, is_better, points)])
        return told


def _verdict(label: str, is_better: bool, points: float) -> bot_pb2.Fact:
    """This is said where no one difference stands out."""
    if round(points if is_better else -points, 1) <= 0:
        return fact("close", f"The playouts show little difference from the choice to {label}.")
    gap = f"{abs(points):.1f} {'more' if is_better else 'less'}"
    text = f"You score {gap} on average than if you {label}."
    return fact("score_gap", text, points=round(points, 3))
