"""OpenSpiel's own games behind our API, for the variants that the library lacks."""

import os
from random import Random

import pyspiel
import pytest

from blindhand.check.conformance import check_game
from blindhand.client import Client, InvalidArgumentError
from blindhand.engine.loading import OPENSPIEL
from blindhand.openspiel import BlindhandBot, ismcts
from blindhand.v1 import bot_pb2
from tests.custom.games import adapted, seen

DEPTH = int(os.environ.get("BLINDHAND_DEPTH", "1"))


@pytest.mark.parametrize("name", OPENSPIEL)
def test_each_game_passes_the_check(name):
    assert check_game(adapted(name), 0.1 * (DEPTH - 1)).problems == []


VARIANTS = [
    ("hearts", {"can_lead_any_club": True, "qs_breaks_hearts": False, "jd_bonus": True}),
    ("euchre", {"allow_lone_defender": True, "stick_the_dealer": False}),
    ("oh_hell", {"players": 5, "num_suits": 3, "num_cards_per_suit": 8}),
    ("gin_rummy", {"oklahoma": True, "hand_size": 7}),
    ("gin_rummy", {"num_suits": 3}),
]


@pytest.mark.parametrize(("name", "parameters"), VARIANTS)
def test_a_view_holds_no_more_than_openspiels_information_state(name, parameters):
    """A world made from the view alone has that view, yet differs in what OpenSpiel hides."""
    rules, differing = adapted(f"openspiel-{name.replace('_', '-')}").rules, 0
    game = rules.game
    for seed in range(2 * DEPTH):
        rng = Random(seed)
        table = game.deal(parameters.get("players", rules.player_counts[0]), rng, parameters)
        while (seat := game.to_move(table)) is not None:
            if rng.random() < 0.2 or (name == "gin_rummy" and any(table.spiel.knocked())):
                view = rules.view(table, seat)
                world = rules.load(game.to_json(game.imagine(view, seat, rng)))
                assert rules.view(world, seat) == view
                told = [each.spiel.information_state_string(seat) for each in (table, world)]
                assert told[0] == told[1] or name == "gin_rummy"  # which tells the deal's order
                differing += str(world.spiel) != str(table.spiel)
            moves = game.moves(table)
            weights = game.prior(table, moves) if name == "gin_rummy" else None
            game.play(table, rng.choices(moves, weights)[0], rng)
    assert differing


@pytest.mark.parametrize(("name", "parameters"), VARIANTS)
def test_the_bot_plays_a_variant_inside_openspiel(name, parameters):
    game = pyspiel.load_game(name, parameters)
    bots = [BlindhandBot(game, limits={"playouts": 2}, seed=1) for _ in range(game.num_players())]
    state = game.new_initial_state()
    pyspiel.evaluate_bots(state, bots, 1)
    assert state.is_terminal()


@pytest.mark.parametrize(
    ("name", "parameter"), [("gin_rummy", "num_ranks"), ("spades", "win_threshold")]
)
def test_a_variant_that_cannot_be_played_is_refused_by_name(name, parameter):
    with pytest.raises(ValueError, match=parameter):
        BlindhandBot(pyspiel.load_game(name, {parameter: 10}))


@pytest.mark.parametrize(
    "change",
    [{"log": [[0, "AS"]] * 3}, {"setup": [9]}, {"dealt": ["9C"] * 5}, {"parameters": {"x": 1}}],
    ids=str,
)
def test_a_view_that_openspiel_could_not_reach_is_refused(change):
    view = {"parameters": {}, "setup": [3], "dealt": ["9C", "TC", "JC", "QC", "KC"], "turned": "AS"}
    client = Client()
    assert client.list_moves(state=seen("openspiel-euchre", view | {"log": []})).moves
    with pytest.raises(InvalidArgumentError, match=r"state\.custom\.view"):
        client.list_moves(state=seen("openspiel-euchre", view | {"log": []} | change))


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("hearts", {"pass_cards": False}),
        ("euchre", {}),
        ("oh-hell", {"num_tricks_fixed": 4}),
        ("gin-rummy", {}),
    ],
)
def test_openspiels_own_search_makes_legal_moves_from_views(name, parameters):
    client, options = Client(), {"parameters": parameters}
    table = client.new_game(game=f"openspiel-{name}", seed=1, custom={"options": options})
    for seed, limits in enumerate([{"playouts": 16}, {"time_ms": 1}] * 5):
        view = client.view(state=table.state, seat=table.to_move).state
        move = ismcts(bot_pb2.ChooseMoveRequest(state=view, limits=limits, seed=seed)).move
        assert move.notation in [each.notation for each in client.list_moves(state=view).moves]
        table = client.apply_move(state=table.state, move=move)


def test_openspiels_own_search_says_how_to_play_hearts_without_a_pass():
    view = Client().view(state=Client().new_game(game="openspiel-hearts").state, seat=0).state
    with pytest.raises(ValueError, match="pass_cards"):
        ismcts(bot_pb2.ChooseMoveRequest(state=view))
