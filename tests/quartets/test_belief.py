import math
import random
from collections import Counter
from dataclasses import replace
from itertools import islice

import pytest

from blindhand.games.asking.belief.solver import find_deal
from blindhand.games.asking.logs.reading import read_if_true
from blindhand.games.asking.rules.events import EVENT_SIZE
from blindhand.reference.asking import QuartetsTwin
from tests.asking.enumeration import enumerate_hands
from tests.playing import random_game, spread_over
from tests.quartets.tables import QUARTETS, deck_of, hands, log, position, twins_log

SAMPLES = 3000


def from_event(view, start):
    return replace(view, state=view.state._replace(log=view.state.log[start * EVENT_SIZE :]))


def tiny_view(players, seed, share_of_log):
    setup = {"custom_deck": deck_of("abc"), "rules": {"hand_size": 2}}
    positions = random_game(QUARTETS, players, seed, quartets=setup)
    view = positions[min(2 + seed, len(positions) // 2)].view(seed % players)
    return from_event(view, round(len(log(view)) * (1 - share_of_log)))


@pytest.mark.parametrize("share_of_log", [1, 0.5, 0], ids=["whole log", "tail", "no log"])
@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("seed", range(5))
def test_on_a_tiny_deck_worlds_come_up_as_often_as_in_full_enumeration(seed, players, share_of_log):
    view = tiny_view(players, seed, share_of_log)
    shares = enumerate_hands(view.state)
    sampler = view.believe().by_rules

    seen = Counter(sampler.imagine(sample)[0] for sample in range(SAMPLES))
    assert seen.keys() <= shares.keys()
    chi_squared = sum((seen[w] - SAMPLES * p) ** 2 / (SAMPLES * p) for w, p in shares.items())
    assert chi_squared < len(shares) + 4.5 * math.sqrt(2 * len(shares))

    # One long walk, as a search takes it.
    for card, chances in enumerate(sampler.holding_chances(40_000, seed)):
        truth = [sum(p for w, p in shares.items() if card in w[s]) for s in range(players)]
        assert chances[:players] == pytest.approx(truth, abs=0.03)


@pytest.mark.parametrize("players", QUARTETS.player_counts)
@pytest.mark.parametrize("reads_players", [False, True])
def test_the_log_replays_legally_on_every_sampled_deal(players, reads_players):
    for number, truth in enumerate(spread_over(random_game(QUARTETS, players, players)[:250], 4)):
        view, ids = truth.view(number % players), truth.state.setup.faces.ids
        belief = view.believe()
        for deal in islice((belief.by_play if reads_players else belief.by_rules).deals(number), 4):
            cards = [ids[card] for card in deal]
            twin = QuartetsTwin(view.encode())
            twin.deal(cards, 0)
            for ask in (event.ask for event in log(view) if event.HasField("ask")):
                assert (ask.target, ask.card) in twin.legal_moves()
                twin.play((ask.target, ask.card))
            assert twins_log(twin) == log(view)
            assert set(twin.hands[view.seat]) == set(hands(view)[view.seat].split())


@pytest.mark.parametrize("players", QUARTETS.player_counts)
@pytest.mark.parametrize(
    "rules", [{}, {"turn_to_asked": True}, {"deal_all": True}, {"hand_size": 1}], ids=str
)
def test_no_state_of_a_random_game_is_refused_or_even_hard(players, rules):
    rng = random.Random(players)
    for truth in spread_over(random_game(QUARTETS, players, 1, quartets={"rules": rules}), 60):
        view = truth.view(rng.randrange(players)).state
        end = len(view.log) // EVENT_SIZE
        for start in (0, rng.randint(0, end), max(0, end - rng.randrange(6))):
            deal, branches = find_deal(read_if_true(view, start).fit.constraints, 20_000)
            assert deal is not None
            assert branches < 2000  # a tenth of where the solver gives up


def test_a_tail_may_begin_at_any_event():
    setup = {"custom_deck": deck_of("abcd"), "rules": {"hand_size": 2}}
    for seed in range(30):
        for truth in random_game(QUARTETS, 2 + seed % 3, seed, quartets=setup)[:-1]:
            end = len(truth.state.log) // EVENT_SIZE
            for start in range(max(0, end - 7), end + 1):
                assert read_if_true(truth.view(seed % 2).state, start).start >= start


def test_reading_a_player_makes_odd_play_less_likely_but_never_impossible():
    # Seat 1 leaves a2 with seat 0, as if it held none of that set.
    told = ["0 hits 1 a2", "0 misses 1 b4", "0 draws", "1 misses 0 c2", "1 draws"]
    belief = position("a1 a2 b1 b2", 4, deck=8, sets="abcd", log=told).view(0).believe()
    a3 = 2
    by_rules, as_read = (
        sampler.holding_chances(20_000, 1)[a3][1] for sampler in (belief.by_rules, belief.by_play)
    )
    assert 0.1 < as_read < by_rules - 0.05
