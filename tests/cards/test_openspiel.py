"""Our bot in OpenSpiel's loop, and OpenSpiel's bots in our arena, by the library's rules."""

from random import Random

import pyspiel
import pytest

from blindhand.arena import play
from blindhand.client import Client
from blindhand.openspiel import BlindhandBot, ismcts, simple_gin_rummy
from blindhand.openspiel.twins import TWINS
from blindhand.v1 import bot_pb2

FEW = {"playouts": 4}


class Recorder(Client):
    def choose_move(self, **fields):
        self.sent = fields["state"]["custom"]
        return super().choose_move(**fields)


def dealt(game, cards):
    state = game.new_initial_state()
    for card in cards:
        state.apply_action(card)
    return state


@pytest.mark.parametrize("name", TWINS)
def test_the_bot_plays_inside_openspiel_through_any_server(name, server):
    game = pyspiel.load_game(TWINS[name].name)
    with Recorder(server.grpc) as client:
        bots = [BlindhandBot(game, client, limits=FEW, seed=1)]
        bots += [pyspiel.make_uniform_random_bot(seat, 1) for seat in range(1, game.num_players())]
        state = game.new_initial_state()
        pyspiel.evaluate_bots(state, bots, 1)
    assert state.is_terminal()
    assert (client.sent["game"], "history" in client.sent) == (name, True)


@pytest.mark.parametrize("name", TWINS)
def test_the_bot_sends_the_same_for_all_that_its_seat_cannot_tell_apart(name):
    twin, client, rng = TWINS[name], Recorder(), Random(1)
    game = pyspiel.load_game(twin.name, {"num_tricks_fixed": 8} if name == "oh-hell" else {})
    state, bot = game.new_initial_state(), BlindhandBot(game, client, limits=FEW)
    while state.is_chance_node() or sum(it.player >= 0 for it in state.full_history()) < 14:
        state.apply_action(rng.choice(state.legal_actions()))
    seat, position = state.current_player(), twin.from_openspiel(state)
    states = [position, position.view(seat).believe().imagine(1)]
    twins, sent = [twin.to_openspiel(each) for each in states], []
    for each in twins:
        bot.step(each)
        sent.append(client.sent)
    assert twins[0].history() != twins[1].history()
    assert sent[0] == sent[1]


def test_the_bot_does_not_make_a_knock_that_openspiel_misses():
    class Knocker(Client):
        def choose_move(self, **fields):
            answer = super().choose_move(**fields)
            for move in self.list_moves(state=fields["state"]).moves:
                if move.notation == "knock":
                    answer.move.CopyFrom(move)
            return answer

    twin, game = TWINS["gin-rummy"], pyspiel.load_game("gin_rummy")
    hands = "6C 4H 2S 5D 5H 4C 2D 6D 3C 6H", "KS KC KD KH QS QC QD QH JS JC"
    state = dealt(game, map(twin.action, [*" ".join(hands).split(), "5C", "take upcard"]))
    assert twin.from_openspiel(state).find_move("knock", "") is not None
    assert twin.action("knock") not in state.legal_actions()
    assert BlindhandBot(game, Knocker(), limits=FEW).step(state) in state.legal_actions()


@pytest.mark.parametrize("game", ["hearts", "oh-hell", "euchre", "gin-rummy"])
def test_openspiels_search_makes_legal_moves_from_views(game):
    client, options = Client(), {"passing": "none"} if game == "hearts" else {}
    table = client.new_game(game=game, seed=1, start_seat=1, custom={"options": options})
    for seed in range(12):
        view = client.view(state=table.state, seat=table.to_move).state
        move = ismcts(bot_pb2.ChooseMoveRequest(state=view, limits={"playouts": 16}, seed=seed))
        table = client.apply_move(state=table.state, move=move.move)


def test_openspiels_search_beats_random_players_in_the_arena():
    bot, options = "py:blindhand.openspiel:ismcts:playouts=64", {"tricks": 5}
    match = play("oh-hell", bot, "random", players=4, options=options, deals=8, seed=0, workers=1)
    assert match.as_json()["forfeits"] == 0
    assert match.as_json()["score_lead"] > match.as_json()["score_lead_margin"]


def test_openspiels_simple_bot_plays_from_a_view_as_it_does_on_its_own():
    twin, game, knocks = TWINS["gin-rummy"], pyspiel.load_game("gin_rummy"), 0
    for seed in range(3):
        rng, state = Random(seed), game.new_initial_state()
        bots = [pyspiel.make_simple_gin_rummy_bot(game.get_parameters(), it) for it in (0, 1)]
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(rng.choice(state.legal_actions()))
                continue
            view = twin.from_openspiel(state).view(seat := state.current_player()).encode()
            action = bots[seat].step(state)
            move = simple_gin_rummy(bot_pb2.ChooseMoveRequest(state=view, seed=seed)).move
            assert move.notation == twin.moves[action]
            state.apply_action(action)
        knocks += any(state.knocked())
    assert knocks


@pytest.mark.parametrize(
    ("game", "options", "words"),
    [("hearts", {}, "passing=none"), ("oh-hell", {"hook": False}, "hook"), ("spades", {}, "only")],
)
def test_openspiels_search_says_what_it_cannot_play(game, options, words):
    client = Client()
    table = client.new_game(game=game, custom={"options": options})
    view = client.view(state=table.state, seat=table.to_move).state
    with pytest.raises(ValueError, match=words):
        ismcts(bot_pb2.ChooseMoveRequest(state=view))
