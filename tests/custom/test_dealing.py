import itertools
from collections import Counter
from random import Random

import pytest

from blindhand.custom import deal_unseen, dealing
from blindhand.custom.fast_random import FastRandom

CARDS, SIZES, BANNED = "abcdef", [2, 1, 3], ["ab", "", "af"]


def assert_even(counts, kinds):
    expected = sum(counts.values()) / kinds
    chi_square = sum((count - expected) ** 2 / expected for count in counts.values())
    assert len(counts) == kinds
    assert chi_square < kinds + 4 * (2 * kinds) ** 0.5


@pytest.mark.parametrize("is_counted", [True, False])
@pytest.mark.parametrize(
    ("sizes", "banned"),
    [([2, 2, 2], ["ab", "c", "de"]), ([1, 1, 1, 3], ["ab", "", "c", "f"]), (SIZES, BANNED)],
)
def test_every_deal_that_fits_is_as_likely(sizes, banned, is_counted, monkeypatch):
    if not is_counted:
        monkeypatch.setattr(dealing, "_MOST_COUNTED", 0)
    zones = [zone for zone, size in enumerate(sizes) for _ in range(size)]
    fitting = {
        places
        for places in itertools.permutations(zones)
        if all(card not in banned[zone] for card, zone in zip(CARDS, places, strict=True))
    }
    dealer, rng, counts = dealing.Dealer(CARDS, sizes, banned), Random(1), Counter()
    for _ in range(len(fitting) * (100 if is_counted else 12)):
        place = {card: zone for zone, hand in enumerate(dealer.deal(rng)) for card in hand}
        counts[tuple(place[card] for card in CARDS)] += 1
    assert set(counts) == fitting
    assert_even(counts, len(fitting))


def test_a_zone_is_shuffled_so_that_it_can_be_a_deck():
    rng = Random(2)
    decks = (
        deal_unseen("abcd", {"hand": 1, "deck": 3}, rng, {"hand": ["a", "b", "c"]})
        for _ in range(600)
    )
    assert_even(Counter("".join(zones["deck"]) for zones in decks), 6)


def test_seven_hands_with_voids_are_dealt_though_they_cannot_be_counted():
    cards = list(itertools.product(range(13), range(4)))
    banned = [[card for card in cards if card[1] == zone % 4] for zone in range(7)]
    hands = deal_unseen(cards, [7] * 7 + [3], Random(3), banned)
    assert sorted(itertools.chain(*hands)) == cards
    assert not any(set(hand) & set(ban) for hand, ban in zip(hands, banned, strict=False))


@pytest.mark.parametrize(
    ("sizes", "banned", "cause"),
    [
        ([2, 2], None, "3 unseen cards cannot fill"),
        ([4, -1], None, "cannot fill"),
        ([2, 1], [["a", "b"]], "no deal fits"),
        ([2, 1], [["a"], ["a"]], "no deal fits"),
        ({"east": 3}, {"west": ["a"]}, "but has 'west'"),
        ([2, 1], ["QS"], "a list of cards"),
    ],
)
def test_what_cannot_be_dealt_is_refused(sizes, banned, cause):
    with pytest.raises(ValueError, match=cause):
        deal_unseen(["a", "b", "c"], sizes, Random(0), banned)


@pytest.mark.parametrize(
    ("draw", "kinds"),
    [
        (lambda rng: rng.randint(1, 6), 6),
        (lambda rng: rng.choice("abc"), 3),
        (lambda rng: tuple(rng.sample(range(4), 2)), 12),
        (lambda rng: int(5 * rng.random()), 5),
        (lambda rng: rng.getrandbits(70) >> 67, 8),
        (lambda rng: (rng.shuffle(cards := [1, 2, 3]), tuple(cards)), 6),
    ],
)
def test_the_searchs_generator_draws_evenly(draw, kinds):
    rng = FastRandom()
    assert isinstance(rng, Random)
    assert_even(Counter(draw(rng) for _ in range(1200)), kinds)
