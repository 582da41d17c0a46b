"""The PettingZoo environment, by PettingZoo's own tests and beside the referee."""

import copy
import pickle
import random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from blindhand.client import InvalidArgumentError
from blindhand.pettingzoo import PolicyBot, env
from blindhand.pettingzoo.observations import observation
from blindhand.v1 import bot_pb2
from tests.playing import ENGINE, random_game, seats_for, spread_over

TABLES = {
    "quartetnary": {"game": "quartetnary", "players": 3},
    "go-fish": {"game": "go-fish"},
    "books-of-time": {"game": "books-of-time"},
    "sets of six": {
        "game": "quartetnary",
        "custom_deck": {"sets": [{"id": "a", "cards": list("uvwxyz")}, "b", "c", "d"]},
        "rules": {"catch_keeps_turn": True, "ask_any_set": True, "refill_size": 3},
    },
    "pairs": {
        "game": "go-fish",
        "players": 8,
        "rules": {"book_size": 2, "ends_when": "deck_empty"},
    },
    "last spread": {"game": "books-of-time", "players": 3, "rules": {"play_last_spread": True}},
    "hearts": {"game": "hearts", "options": {"passing": "left"}},
    "scopa": {"game": "scopa", "players": 3, "opponents": {2: "easy"}},
    "courtiers": {"game": "courtiers", "players": 4},
    "opponents": {"game": "go-fish", "players": 4, "opponents": {1: "easy", 3: "counter"}},
}
tables = pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)


def play(environment, seed):
    """Yields each decision's agent and observation, and then plays a random action."""
    rng = random.Random(seed)
    environment.reset(seed)
    for agent in environment.agent_iter():
        seen, _, is_over, is_capped, _ = environment.last()
        if is_over or is_capped:
            return
        action = rng.choice(np.flatnonzero(seen["action_mask"]))
        yield agent, seen, action
        environment.step(action)


def assert_equal(one, other):
    assert all(np.array_equal(one[key], other[key]) for key in ("observation", "action_mask"))


@tables
@pytest.mark.filterwarnings("ignore::UserWarning")  # advice against masks in a dict, and the like
def test_pettingzoos_own_tests_pass(table):
    api_test(env(**table), num_cycles=200)
    seed_test(lambda: env(**table), num_cycles=30)


@pytest.mark.parametrize(
    "game", ["quartetnary", "go-fish", "books-of-time", "gin-rummy", "oh-hell"]
)
def test_observations_do_not_change_with_hidden_cards(game):
    game, others = ENGINE.catalog.find(game), 0
    for truth in spread_over(random_game(game, seats_for(game, 3), "hidden")[:200], 8):
        seat = truth.to_move
        seen = observation(truth.start_observer(), seat)
        assert len(np.unique(seen["observation"], axis=0)) > 1
        for seed in range(3):
            imagined = truth.view(seat).believe().imagine(seed)
            others += imagined.encode() != truth.encode()
            assert_equal(observation(imagined.start_observer(), seat), seen)
    assert others > 12


@tables
def test_a_policy_sees_the_same_in_the_arena_and_its_action_means_the_same(table):
    environment, shown = env(**table), []
    for step, (agent, seen, action) in enumerate(play(environment, 7)):
        position = environment._caught_up()
        assert agent == f"player_{position.to_move}"
        assert seen["action_mask"].sum() == len(position.legal_moves())
        if step % 7 == 0:
            bot = PolicyBot(lambda there, action=action: (shown.append(there), action)[1])
            view = position.view(position.to_move).encode()
            assert bot(bot_pb2.ChooseMoveRequest(state=view)).notation == environment.notation(
                action
            )
            assert_equal(shown[-1], seen)
    end, players = environment._caught_up(), environment._caught_up().players
    assert end.to_move is None
    for agent, reward in environment.rewards.items():
        has_won = int(agent.removeprefix("player_")) in end.winners()
        assert reward == pytest.approx(has_won / len(end.winners()) - 1 / players)
        assert environment.infos[agent]["scores"] == end.scores()


@pytest.mark.parametrize(
    "bot", ["beginner", "easy", "medium", "hard", "expert", "counter", "textbook", "policy"]
)
def test_any_of_our_bots_takes_the_other_seats(bot):
    environment = env("go-fish", 3, opponents=bot, playouts=4, ranks=list("abcdefg"))
    assert {agent for agent, _, _ in play(environment, 1)} == {"player_0"}
    assert sum(environment.infos["player_0"]["scores"]) == 7


def test_a_strong_opponent_beats_random_actions():
    environment, rewards = env("quartetnary", opponents="hard"), []
    for seed in range(8):
        list(play(environment, seed))
        rewards.append(environment.rewards["player_0"])
    assert np.mean(rewards) < -0.2


def test_seeds_differ_and_a_seed_fixes_the_games_after_it():
    def openings(seed):
        environment = env("quartetnary", render_mode="ansi")
        for each in (seed, None, None):
            environment.reset(each)
            yield environment.render()

    assert list(openings(1)) == list(openings(1))
    assert len({*openings(1), *openings(2)}) == 6


@pytest.mark.parametrize("action", [None, -1, 10**6, 1.0, "ask 1 A"])
def test_an_illegal_action_is_refused_and_changes_nothing(action):
    environment = env("go-fish")
    environment.reset(0)
    before = environment.last()[0]
    with pytest.raises(InvalidArgumentError, match="action"):
        environment.step(action)
    assert_equal(environment.last()[0], before)


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"players": 9}, "2 to 8 players"),
        ({"opponents": "expret"}, "did you mean 'expert'"),
        ({"opponents": {2: "easy"}}, "no seat 2"),
        ({"opponents": {0: "easy", 1: "easy"}}, "leave a seat"),
        ({"rules": {"book_size": 3}}, "2 for pairs"),
        ({"rule": {}}, "did you mean 'rules'"),
    ],
)
def test_a_mistake_in_the_keywords_is_named(keywords, cause):
    with pytest.raises(InvalidArgumentError, match=cause):
        env("go-fish", **keywords)


@pytest.mark.parametrize("name", ["quartetnary", "go-fish", "books-of-time"])
@pytest.mark.parametrize("copied", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_plays_on_alike_and_apart(name, copied):
    def play_on(table):
        seen = []
        for _ in range(8):
            observed = table.observe(table.agent_selection)
            seen.append(observed["observation"].tobytes())
            table.step(int(np.flatnonzero(observed["action_mask"])[-1]))
        return seen

    table = env(name, opponents="beginner")
    table.reset(seed=3)
    play_on(table)
    twin = copied(table)
    assert play_on(twin) == play_on(table)
