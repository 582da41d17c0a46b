"""The belief, held to the plain rules: by replaying what it samples, and by trying every deal."""

import math
import random
from collections import Counter
from itertools import islice, pairwise

import pytest

from blindhand.games.asking.logs.log import packed
from blindhand.games.go_fish.game import deal
from tests.go_fish.tables import (
    GAME,
    ask,
    ask_move,
    changed,
    draw,
    endgame,
    log_of,
    play,
    play_randomly,
    random_game,
    sizes_of,
    stacked,
    state,
)

SAMPLES = 12_000


def replay(start, shuffle, log):
    """The position to which a shuffle of `start`'s cards leads, if it gives this very log."""
    cards = iter(shuffle)
    hands = tuple(bytes(sorted(islice(cards, size))) for size in start.state.hand_sizes)
    if any(hand.count(rank) == 4 for hand in hands for rank in hand):
        return None
    position = changed(start, hands=hands, deck=bytes(cards), log=b"")
    for event in log:
        if event.is_ask:
            move = ask_move(event.target, event.subject)
            if position.to_move != event.seat or move not in position.legal_moves():
                return None
            position = position.after(move)
            if not packed(log).startswith(position.state.log):
                return None
    return position if position.state.log == packed(log) else None


def orderings(cards):
    """Each distinct order once. All are equally likely in a shuffle."""
    if not cards:
        yield ()
    for rank in set(cards):
        rest = list(cards)
        rest.remove(rank)
        yield from ((rank, *order) for order in orderings(rest))


def shuffles_with_weights(cards, sizes):
    """Every deal, with each hand in one order only, and how many orders it stands for."""
    bounds = list(pairwise(sum(sizes[:zone]) for zone in range(len(sizes) + 1)))
    *hands, (top, _) = bounds
    return Counter(
        (*(card for low, high in hands for card in sorted(order[low:high])), *order[top:])
        for order in cards
    )


@pytest.fixture(scope="module")
def all_orders():
    return list(orderings([0, 1, 2] * 4))


def sampled_hands(belief, start, log):
    shuffles = shuffles_with_weights(
        islice(belief.by_rules.deals(seed=1), SAMPLES), sizes_of(start)
    )
    hands = Counter()
    for shuffle, times in shuffles.items():
        hands[replay(start, shuffle, log).state.hands] += times
    return hands


def is_near(share, chance):
    """Within five standard errors, if a walk needs three steps to forget where it was."""
    return abs(share - chance) <= 5 * math.sqrt(3 * chance * (1 - chance) / SAMPLES)


@pytest.mark.parametrize("sizes", [(3, 5, 4), (1, 4, 4, 3), (2, 3, 3, 4), (1, 2, 3, 3, 3)])
def test_with_three_ranks_samples_are_as_frequent_as_enumeration_says(all_orders, sizes, depth):
    rng = random.Random(str(sizes))
    deals = shuffles_with_weights(all_orders, sizes)
    any_deal = endgame(*["A"] * (len(sizes) - 1), deck="A" * (5 - len(sizes)) + "22223333")
    start = changed(any_deal, hand_sizes=sizes[:-1], deck_size=sizes[-1])
    uncertain = 0
    for _ in range(2 * depth):
        dealt = next(filter(None, (replay(start, rng.choice(all_orders), ()) for _ in range(99))))
        fitting = deals
        for position in play_randomly(dealt, rng)[:-1][:6]:
            ends = {shuffle: replay(start, shuffle, log_of(position)) for shuffle in fitting}
            fitting = {shuffle: deals[shuffle] for shuffle, end in ends.items() if end}
            seat = rng.randrange(position.players)
            exact = Counter()
            for shuffle, times in fitting.items():
                if ends[shuffle].state.hands[seat] == position.state.hands[seat]:
                    exact[ends[shuffle].state.hands] += times
            belief = position.view(seat).believe()
            sampled = sampled_hands(belief, start, log_of(position))
            assert set(sampled) <= set(exact)
            assert all(is_near(sampled[h] / SAMPLES, exact[h] / exact.total()) for h in exact)
            chances = belief.tally(SAMPLES, seed=2)
            for holder in range(position.players):
                for rank in range(3):
                    held = sum(times for hands, times in exact.items() if rank in hands[holder])
                    assert is_near(chances[rank][holder], held / exact.total())
            uncertain += len(exact) > 2
    assert uncertain >= 2


@pytest.mark.parametrize("players", range(2, 7))
def test_the_log_replays_on_every_sampled_shuffle(players, depth):
    rng = random.Random(players)
    for seed in range(depth):
        positions = random_game(players, seed, books=seed % 2)
        for index in range(0, len(positions) - 1, 4):
            position, start = positions[index], positions[rng.choice([0, rng.randint(0, index)])]
            log, seat = log_of(position)[len(log_of(start)) :], rng.randrange(players)
            belief = changed(position, log=packed(log)).view(seat).believe()
            for shuffle in islice(belief.by_rules.deals(seed), 4):
                assert replay(start, shuffle, log).hand(seat) == position.hand(seat)
            imagined = belief.imagine(seed)
            imagined.check_full()
            assert imagined.view(seat) == changed(position, log=packed(log)).view(seat)


def test_a_miss_says_nothing_of_the_cards_drawn_since():
    log = [ask(0, 1, "A", 0), draw(0), ask(1, 0, "2", 0), draw(1)]
    view = GAME.decode(state("A3456789", 8, log=log)).view(0)
    ace = view.believe().tally(20_000, seed=1)[0][1]
    # Three aces lie among the 37 cards that were in the deck, and seat 1 drew one of the 37.
    assert ace == pytest.approx(3 / 37, abs=0.015)


def test_passing_up_a_sure_ask_makes_a_rank_less_likely_but_never_impossible():
    position = play(deal(stacked("A3456" + "A789T" + "JJQQK" + "22"), 3), "ask 2 A", "ask 2 7")
    belief = position.view(2).believe()
    by_rules, by_play = (belief.tally(20_000, 1, each)[0][1] for each in (False, True))
    assert 0 < by_play < by_rules - 0.01
