"""Our Hearts beside OpenSpiel's, and OpenSpiel's own games behind our API."""

import os
from pathlib import Path
from random import Random

import pyspiel
import pytest

from blindhand.arena import play
from blindhand.check.conformance import check_game
from blindhand.client import Client, InvalidArgumentError
from blindhand.custom.examples import hearts
from blindhand.engine.loading import OPENSPIEL
from blindhand.openspiel import BlindhandBot, ismcts
from blindhand.v1 import bot_pb2
from tests.custom.games import adapted, seen

DEPTH = int(os.environ.get("BLINDHAND_DEPTH", "1"))


def test_hearts_agrees_with_openspiel():
    game, theirs, moons = hearts.Hearts(), pyspiel.load_game("hearts"), 0
    for seed in range(40 * DEPTH):
        rng = Random(seed)
        state, spiel = game.deal(4, rng), theirs.new_initial_state()
        if seed % 4 == 1:  # seat 0 gets high cards
            deck = sorted(hearts.DECK, key=lambda card: rng.gauss(-hearts.RANKS.index(card[0]), 1))
            state["hands"] = [hearts.in_order(deck[13 * s : 13 * s + 13]) for s in range(4)]
            state["turn"] = 0 if state["is_passing"] else hearts.holder_of("2C", state["hands"])
        spiel.apply_action(hearts.PASSES.index(state["passing"]))
        for cards in zip(*state["hands"], strict=True):
            for card in cards:
                spiel.apply_action(4 * hearts.RANKS.index(card[0]) + hearts.SUITS.index(card[1]))
        while (seat := game.to_move(state)) is not None:
            actions = {spiel.action_to_string(action): action for action in spiel.legal_actions()}
            moves = game.moves(state)
            assert (seat, sorted(moves)) == (spiel.current_player(), sorted(actions))
            # In every other game one seat plays high and the rest low, to shoot the moon.
            extreme = (min if seat else max)(moves, key=lambda card: hearts.RANKS.index(card[0]))
            move = extreme if seed % 2 and not state["is_passing"] else rng.choice(moves)
            game.play(state, move, rng)
            spiel.apply_action(actions[move])
        assert [26 + score for score in game.scores(state)] == spiel.returns()
        moons += 26 in state["points"]
    assert moons


def test_hearts_is_short_enough_to_copy():
    assert len(Path(hearts.__file__).read_text().splitlines()) < 200


def test_imagined_hearts_hands_keep_to_voids_and_passed_cards():
    game, rng = hearts.Hearts(), Random(1)
    state = game.deal(4, rng, "left")
    while not any(state["voids"][1:]):
        game.play(state, rng.choice(game.moves(state)), rng)
    kept = set(state["passed"][0]) & set(state["hands"][1])
    for _ in range(30):
        hands = game.imagine(game.view(state, 0), 0, rng)["hands"]
        assert kept <= set(hands[1])
        assert not any(card[1] in state["voids"][s] for s in range(4) for card in hands[s])


@pytest.mark.parametrize("name", OPENSPIEL)
def test_each_game_passes_the_check(name):
    assert check_game(adapted(name), 0.1 * (DEPTH - 1)).problems == []


VARIANTS = [
    ("hearts", {}),
    ("hearts", {"can_lead_any_club": True, "qs_breaks_hearts": False, "jd_bonus": True}),
    ("euchre", {}),
    ("euchre", {"allow_lone_defender": True, "stick_the_dealer": False}),
    ("oh_hell", {}),
    ("oh_hell", {"players": 5, "num_suits": 3, "num_cards_per_suit": 8}),
    ("gin_rummy", {}),
    ("gin_rummy", {"oklahoma": True, "hand_size": 7}),
]


@pytest.mark.parametrize(("name", "parameters"), VARIANTS)
def test_a_view_holds_no_more_than_openspiels_information_state(name, parameters):
    """A world made from the view alone has that view, yet differs in what OpenSpiel hides."""
    rules, differing = adapted(f"openspiel-{name.replace('_', '-')}").rules, 0
    game = rules.game
    for seed in range(2 * DEPTH):
        rng = Random(seed)
        table = game.deal(parameters.get("players", rules.player_counts[0]), rng, parameters)
        while table.turn >= 0:
            if rng.random() < 0.2 or (name == "gin_rummy" and any(table.spiel.knocked())):
                seat, view = table.turn, rules.view(table, table.turn)
                world = rules.load(game.to_json(game.imagine(view, seat, rng)))
                assert rules.view(world, seat) == view
                told = [each.spiel.information_state_string(seat) for each in (table, world)]
                assert told[0] == told[1] or name == "gin_rummy"  # which tells the deal's order
                differing += str(world.spiel) != str(table.spiel)
            moves = game.moves(table)
            weights = game.prior(table, moves) if name == "gin_rummy" else None
            game.play(table, rng.choices(moves, weights)[0], rng)
    assert differing


@pytest.mark.parametrize("name", ["hearts", "euchre", "oh_hell", "gin_rummy"])
def test_the_bot_plays_inside_openspiel_through_any_server(name, server):
    game = pyspiel.load_game(name, {"num_tricks_fixed": 4} if name == "oh_hell" else {})
    with Client(server.grpc) as client:
        bots = [BlindhandBot(game, client, level="beginner", seed=1)]
        bots += [pyspiel.make_uniform_random_bot(seat, 1) for seat in range(1, game.num_players())]
        state = game.new_initial_state()
        pyspiel.evaluate_bots(state, bots, 1)
    assert state.is_terminal()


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


def test_openspiels_own_search_beats_random_players_in_the_arena():
    bot, options = (
        "py:blindhand.openspiel:ismcts:playouts=32",
        {"parameters": {"pass_cards": False}},
    )
    match = play(
        "openspiel-hearts", bot, "random", players=4, options=options, deals=8, seed=0, workers=1
    ).as_json()
    assert match["forfeits"] == 0
    assert match["score_lead"] > match["score_lead_margin"]


def test_openspiels_own_search_says_how_to_play_hearts_without_a_pass():
    view = Client().view(state=Client().new_game(game="openspiel-hearts").state, seat=0).state
    with pytest.raises(ValueError, match="pass_cards"):
        ismcts(bot_pb2.ChooseMoveRequest(state=view))
