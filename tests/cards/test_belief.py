"""The sampler beside enumeration, on tiny games. BLINDHAND_DEPTH=100 tries many more histories."""

import os
from collections import Counter

import pytest

from blindhand.cards.ai.fitted import features_of
from blindhand.cards.belief.reading import Reading
from blindhand.cards.belief.sampler import CardSampler, Walk
from blindhand.cards.position import FullPosition
from blindhand.client import Client, Engine, InvalidArgumentError
from blindhand.custom import read_data
from tests.cards.tiny_games import (
    Giving,
    Loose,
    Outward,
    Stacked,
    adapted,
    enumerate_worlds,
    played,
    world_of,
)

DEPTH = int(os.environ.get("BLINDHAND_DEPTH", "1"))
SAMPLES = 3000

# Each has a game, a number of seats and the verbs that are played. Seat 0 moves first.
STORIES = {
    "a peek": (Loose, 3, "peek draw peek"),
    "a peek and then a card face down": (Loose, 2, "peek bury wait draw"),
    "unseen swaps": (Loose, 3, "peek swap swap"),
    "a swap that shows a drawn card": (Loose, 2, "wait draw swap"),
    "a card stolen unseen": (Loose, 3, "slip wait steal"),
    "copies, passed and played": (Loose, 2, "slip play play"),
    "gifts between two others": (Giving, 3, "gift gift wait draw"),
    "cards face down": (Loose, 2, "bury stash dig"),
    "several cards face down": (Loose, 2, "slip stash wait dig"),
    "sealed bids": (Loose, 3, "bid bid bid compare"),
    "hidden dice": (Loose, 3, "throw throw compare boast"),
    "a bid that rests on a hidden die": (Loose, 2, "throw wait bid compare"),
    "a void and then a draw": (Loose, 2, "play play wait draw"),
    "a void, a draw and a card face down": (Loose, 2, "play play wait draw wait bury"),
    "a fact about a hand": (Loose, 3, "guess draw guess"),
    "a reshuffle": (Loose, 2, "play play reshuffle draw"),
    "a reshuffle of a stack": (Stacked, 2, "play scry reshuffle draw"),
    "an ordered hand": (Stacked, 2, "peek bury steal"),
    "a card passed from an ordered hand": (Stacked, 3, "draw wait wait slip"),
    "a pile that shows its top": (Stacked, 2, "play play take bury"),
    "hands that only others see": (Outward, 2, "wait shed swap draw"),
    "a card hidden from an outward hand": (Outward, 2, "hide draw guess"),
}
every_story = pytest.mark.parametrize("story", STORIES.values(), ids=STORIES)


def assert_frequencies_match(game, position, seat, reading=None):
    """A world includes what each rival has seen, so this holds their knowledge to account too."""
    chances = {world: it for world, (it, _) in enumerate_worlds(position, seat).items()}
    walk = Walk(CardSampler(game.decode(position.view(seat).encode()).history, reading), 1)
    drawn = Counter(world_of(position.setup, walk.table()) for _ in range(SAMPLES))
    assert drawn.keys() <= chances.keys()
    distance = sum(abs(drawn[world] / SAMPLES - it) for world, it in chances.items()) / 2
    # Independent draws would be about 0.4 times this root away, and a chain's are a little further.
    assert distance < 0.03 + 0.7 * (len(chances) / SAMPLES) ** 0.5
    return len(chances)


@every_story
def test_frequencies_match_enumeration(story):
    game, players, verbs = adapted(story[0]), *story[1:]
    positions = [played(game, players, verbs, seed) for seed in range(players)]
    sizes = [assert_frequencies_match(game, it, seat) for seat, it in enumerate(positions)]
    assert max(sizes) > 1


@pytest.mark.parametrize("game", [Loose, Stacked, Outward], ids=lambda game: game.id)
def test_frequencies_match_enumeration_after_any_moves(game):
    for seed in range(6 * DEPTH):
        position = played(adapted(game), 2 + seed % 2, "any " * (4 + seed // 2 % 4), seed)
        assert_frequencies_match(adapted(game), position, seed // 8 % position.players)


@pytest.mark.parametrize("story", ["a void and then a draw", "copies, passed and played"])
def test_a_reading_that_favours_nothing_leaves_the_chances_as_they_are(story):
    declared, players, verbs = STORIES[story]
    position = played(game := adapted(declared), players, verbs, 1)
    reading = Reading(features_of(position.setup).kinship)
    assert assert_frequencies_match(game, position, 0, reading) > 1


def test_a_card_that_only_seemed_to_be_named_is_still_drawn_afresh():
    game = adapted(Giving)
    dealt = FullPosition.dealt(game.setup(3, {}), "bluff")
    bluffs = [move for move in dealt.legal_moves() if "bluff" in dealt.write_move(move).notation]
    assert len(bluffs) == 5  # so one of them names the card that the first world passes
    for move in bluffs:
        assert assert_frequencies_match(game, dealt.after(move), 2) > 1


def test_dice_that_bind_each_other_are_still_drawn_afresh():
    position = played(adapted(Outward), 3, "any " * 6, 11)  # two throws, and then a comparison
    assert assert_frequencies_match(adapted(Outward), position, 2) == 6


def test_uncompiled_rules_give_the_same_worlds():
    def worlds(game):
        position = played(game, 2, "play stash throw swap bid", 1)
        walk = Walk(CardSampler(position.view(1).history), 1)
        return [world_of(position.setup, walk.table()) for _ in range(10)]

    assert worlds(adapted(Loose)) == worlds(adapted(Loose, is_compiled=False))


@pytest.fixture(scope="module")
def bot():
    return Client(Engine([Loose, Stacked, Outward, Giving]))


def hint_for(bot, state, **fields):
    answer = bot.hint(state=state, seed=1, limits={"playouts": 20}, **fields)
    answer.stats.ClearField("elapsed_ms")
    return answer


@every_story
def test_states_that_a_seat_cannot_tell_apart_give_it_one_view_and_one_answer(story, bot):
    position = played(adapted(story[0]), *story[1:], seed=3)
    for seat in range(position.players):
        ways = [steps for _, steps in enumerate_worlds(position, seat).values()]
        view, answer = position.view(seat).encode(), hint_for(bot, position.encode(), seat=seat)
        for steps in ways[:: len(ways) // 3 + 1]:
            other = FullPosition(steps, "another").encode()
            assert bot.view(state=other, seat=seat).state == view
            assert hint_for(bot, other, seat=seat) == answer


@every_story
def test_a_view_a_history_and_a_full_state_give_one_belief(story, bot):
    position = played(adapted(story[0]), *story[1:], seed=4)
    seat, view = position.to_move, position.view(position.to_move).encode()
    table = {"game": story[0].id, "players": position.players, "seat": seat}
    history = {"custom": table | {"history": read_data(view)["history"]}}
    answer = hint_for(bot, position.encode())
    assert answer.belief
    assert hint_for(bot, view) == hint_for(bot, history) == answer


def test_a_host_gives_the_die_that_its_seat_rolled(bot):
    def with_a_throw(**fields):
        history = [{"seen": {"hand": ["R1", "B2"]}}, {"seat": 0, "move": "throw", **fields}]
        history += [{"seat": 1, "move": "wait"}]
        return {"custom": {"game": "loose", "seat": 0, "history": history}}

    assert read_data(bot.view(state=with_a_throw(seen={"die": 3}), seat=0).state)["numbers"][
        "die"
    ] == [3, None]
    with pytest.raises(InvalidArgumentError, match=r"history\[1\]: leaves die\[0\] to chance"):
        bot.list_moves(state=with_a_throw())


@every_story
def test_in_a_sampled_world_each_rival_knows_what_it_would_know_there(story):
    game = adapted(story[0])
    position = played(game, *story[1:], seed=5)
    walks = [Walk(CardSampler(position.view(0).history), 1) for _ in range(2)]
    for _ in range(5):
        table, refereed = walks[0].table(), position.view(0).imagined(walks[1].game(), "")
        assert world_of(position.setup, table) == world_of(position.setup, refereed.table)
        for rival in range(1, position.players):
            sure = [
                it.sure_of(card) >> rival & 1 for it in (table, refereed.table) for card in range(6)
            ]
            assert sum(sure[:6]) == sum(sure[6:])
            assert game.decode(refereed.view(rival).encode()).to_move == position.to_move
