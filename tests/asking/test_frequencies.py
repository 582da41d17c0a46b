"""Sampled worlds come up as often as enumeration says, under each rule that bears on a log."""

import math
from collections import Counter
from itertools import islice

import pytest

from blindhand.games.asking.logs.log_reading import read_log
from tests.asking.enumeration import enumerate_hands
from tests.asking.hosts import DEPTH, GO_FISH, QUARTETS, deck_of, events, game_under, tail

SAMPLES = 1500
THREE_RANKS = {"ranks": ["a", "b", "c"]}
NINE_CARDS = {"custom_deck": deck_of(3, 3)}
CASES = [
    (QUARTETS, NINE_CARDS, {}),
    (QUARTETS, {"custom_deck": deck_of(4, 2)}, {"replace_dealt_books": True}),
    (QUARTETS, {"custom_deck": deck_of(2, 5)}, {"hand_size": 1}),
    (QUARTETS, NINE_CARDS, {"catch_keeps_turn": True}),
    (QUARTETS, NINE_CARDS, {"ask_held_cards": True}),
    (QUARTETS, NINE_CARDS, {"ask_any_set": True}),
    (QUARTETS, NINE_CARDS, {"refill_size": 3, "hand_size": 1}),
    (QUARTETS, NINE_CARDS, {"refill_size": 0, "ask_empty_hands": True}),
    (GO_FISH, THREE_RANKS, {}),
    (GO_FISH, THREE_RANKS, {"catch_keeps_turn": False}),
    (GO_FISH, THREE_RANKS, {"ask_any_set": True}),
    (GO_FISH, THREE_RANKS, {"give_one": True, "hand_size": 3}),
    (GO_FISH, THREE_RANKS, {"give_one": True, "ask_any_set": True, "one_ask_per_turn": True}),
    (GO_FISH, THREE_RANKS, {"refill_size": 3, "refill_at_once": True, "hand_size": 1}),
    (GO_FISH, {"ranks": list("abcd")}, {"book_size": 2}),
    (
        GO_FISH,
        {"ranks": list("abcd")},
        {"book_size": 2, "hand_size": 3, "replace_dealt_books": False},
    ),
    (GO_FISH, {"ranks": list("abcd")}, {"book_size": 2, "ask_any_set": True}),
]


def uncertain_views(game, deck, rules):
    """Each with its exact belief."""
    for seed in range(200):
        positions = game_under(game, 2 + seed % 2, {"hand_size": 2} | rules, seed, deck)[:-1]
        if positions:
            view = positions[min(1 + seed % 5, len(positions) - 1)].view(seed % 2)
            view = tail(view, events(view) // 3 * (seed % 3 == 2))
            if len(exact := enumerate_hands(view.state)) > 2:
                yield view, exact


def assert_as_frequent(sampler, exact):
    seen = Counter(sampler.imagine(seed)[0] for seed in range(SAMPLES))
    assert seen.keys() <= exact.keys()
    chi_squared = sum((seen[w] - SAMPLES * p) ** 2 / (SAMPLES * p) for w, p in exact.items())
    assert chi_squared < len(exact) + 5 * math.sqrt(2 * len(exact)) + 5
    for face, chances in enumerate(sampler.holding_chances(20_000, 1)):  # one long walk
        truth = [sum(p for w, p in exact.items() if face in w[s]) for s in range(len(chances) - 1)]
        assert chances[:-1] == pytest.approx(truth, abs=0.035)


@pytest.mark.parametrize(
    ("game", "deck", "rules"), CASES, ids=[f"{game.id} {rules}" for game, _, rules in CASES]
)
def test_worlds_are_as_frequent_as_in_full_enumeration(game, deck, rules):
    checked = 0
    for view, exact in uncertain_views(game, deck, rules):
        assert_as_frequent(read_log(view.state).sampler(), exact)
        if (checked := checked + 1) == 3 * DEPTH:
            break
    assert checked >= 3


@pytest.mark.parametrize(("game", "deck"), [(QUARTETS, NINE_CARDS), (GO_FISH, THREE_RANKS)])
def test_a_tilt_weighs_each_card_in_a_hand_and_how_many_of_a_set(game, deck):
    by_face = [[(0.4, 1, 2.5)[(seat + face) % 3] for face in range(9)] for seat in range(3)]
    by_count = {(seat, s): [(3, 0.3), (0.5, 4)][s % 2] for seat in range(3) for s in range(3)}

    def weight(seat, hand, set_of):
        counts = Counter(map(set_of, hand))
        steps = [step for s, count in counts.items() for step in by_count[seat, s][:count]]
        return math.prod([*steps, *(by_face[seat][face] for face in hand)])

    for view, exact in islice(uncertain_views(game, deck, {}), 4):
        set_of = view.state.setup.set_of
        weights = {
            hands: chance * math.prod(weight(*each, set_of) for each in enumerate(hands))
            for hands, chance in exact.items()
        }
        tilted = {hands: each / sum(weights.values()) for hands, each in weights.items()}
        seated = {key: steps for key, steps in by_count.items() if key[0] < view.players}
        assert_as_frequent(read_log(view.state).sampler().tilted(by_face, seated), tilted)
