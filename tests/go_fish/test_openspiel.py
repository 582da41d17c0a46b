"""OpenSpiel as a referee that we did not write, as a host, and as an opponent."""

import random
from collections import Counter
from itertools import islice

import pyspiel
import pytest

from blindhand.client import Client
from blindhand.games.go_fish.game import deal
from blindhand.openspiel import BlindhandBot, ismcts
from blindhand.openspiel.states import (
    Retelling,
    from_openspiel,
    load_game,
    to_action,
    without_drawn_ranks,
)
from blindhand.v1 import bot_pb2
from tests.go_fish.tables import random_game, shuffled, tail


def draw_from(cards, state):
    while state.is_chance_node():
        state.apply_action(next(cards))


def as_openspiel_prints(position):
    """Each hand with its books, then the deck: "a2c1:0" is two aces, a three and no book."""

    def cards(ranks):
        return "".join(f"{chr(ord('a') + rank)}{n}" for rank, n in sorted(Counter(ranks).items()))

    seats = zip(position.state.hands, position.scores(), strict=True)
    return [*(f"{cards(hand)}:{books}" for hand, books in seats), cards(position.state.deck)]


def assert_same_game(players, seed, books):
    rng = random.Random(f"{players} {seed}")
    deck = shuffled(rng, books)
    ours, theirs, cards = deal(deck, players), load_game(players).new_initial_state(), iter(deck)
    while True:
        draw_from(cards, theirs)
        assert str(theirs).split("\n")[2:] == as_openspiel_prints(ours)
        assert theirs.legal_actions() == [to_action(ours, move) for move in ours.legal_moves()]
        if theirs.is_terminal():
            break
        assert theirs.current_player() == ours.to_move
        move = rng.choice(ours.legal_moves())
        theirs.apply_action(to_action(ours, move))
        ours = ours.after(move)
    assert ours.winners() == [seat for seat, gain in enumerate(theirs.returns()) if gain > 0]
    return ours, theirs


@pytest.mark.parametrize("players", range(2, 7))
def test_seeded_games_agree_with_openspiel_at_every_step(players, depth):
    for seed in range(40 * depth):
        assert_same_game(players, seed, books=0)


@pytest.mark.parametrize("players", range(2, 7))
def test_deals_with_books_in_them_agree_with_openspiel(players, depth):
    for seed in range(20 + 2 * depth):
        ours, theirs = assert_same_game(players, seed, books=1 + seed % 6)
        assert from_openspiel(theirs) == ours


def test_the_bot_beats_random_players_in_openspiels_own_loop():
    """It wins about 84%, so a dozen games would fall short of 75% too often by luck."""
    game = load_game(3)
    ours = BlindhandBot(game, level="hard", seed=1)
    wins, games = 0, 90
    for seed in range(games):
        bots = [pyspiel.make_uniform_random_bot(seat, seed) for seat in range(3)]
        bots[seed % 3] = ours
        wins += pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)[seed % 3] > 0
    assert wins >= 0.75 * games


def test_the_bot_plays_alike_through_a_server_and_from_the_middle_of_a_game(server):
    game, returns = load_game(2), []
    for address in (None, server.grpc):
        state = game.new_initial_state()
        draw_from(iter(shuffled(random.Random(1))), state)
        with Client(address) as client:
            bot = BlindhandBot(game, client, limits={"playouts": 20}, seed=1)
            returns.append((pyspiel.evaluate_bots(state, [bot, bot], 1), state.history()))
    assert returns[0] == returns[1]
    assert state.is_terminal()


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        ("kuhn_poker", "not kuhn_poker"),
        ("go_fish(players=7)", "2 to 6"),
        ("go_fish(ranks=10)", "ranks is set"),
        ("go_fish(initial_cards=5)", "initial_cards is set"),
    ],
)
def test_the_bot_refuses_other_games_and_other_rules(game, cause):
    with pytest.raises(ValueError, match=cause):
        BlindhandBot(pyspiel.load_game(game))


@pytest.mark.parametrize("players", [2, 4])
def test_resampled_states_look_alike_to_the_mover_and_differ_in_secret(players):
    for seed in range(20):
        positions = random_game(players, seed, books=seed % 5)
        for position in positions[0], positions[9]:
            view = position.view(position.to_move)
            belief = view.believe()
            retelling = Retelling(view, belief.reading)
            states = [
                retelling.state(shuffle) for shuffle in islice(belief.by_rules.deals(seed), 6)
            ]
            assert len({without_drawn_ranks(s.information_state_string()) for s in states}) == 1
            assert len({str(state) for state in states}) > 1
            assert from_openspiel(states[0]).state.hands[states[0].current_player()] == (
                position.hand(position.to_move)
            )
            assert states[0].legal_actions() == sorted(map(retelling.action, view.legal_moves()))


@pytest.mark.parametrize("limits", [{"playouts": 30}, {"time_ms": 1}])
def test_openspiels_search_answers_with_legal_moves(limits):
    for position in random_game(3, seed=2)[:-1:6]:
        view = position.view(position.to_move)
        answer = ismcts(bot_pb2.ChooseMoveRequest(state=view.encode(), limits=limits, seed=1))
        assert view.read_move(answer.move) in view.legal_moves()
        assert answer.stats.playouts >= limits.get("playouts", 2) or len(view.legal_moves()) == 1


def test_openspiels_search_refuses_part_of_a_log():
    position = random_game(2, seed=2)[20]
    with pytest.raises(ValueError, match="whole log"):
        ismcts(bot_pb2.ChooseMoveRequest(state=tail(position, -5).encode()))
