"""The root of a game with no trained prior: every move, the win first, progress and honesty."""

import time

import pytest

from blindhand.core.errors import FailedPreconditionError
from blindhand.engine.moves import start_search
from blindhand.engine.seat_context import context_of
from blindhand.games.game import Level
from blindhand.search.limits import Limit, StopFlag
from blindhand.search.search import Budget
from blindhand.v1 import bot_pb2, game_pb2
from tests.custom.games import Open, adapted, client_of, seen, variant
from tests.search.tiny_games import Greed, Guess, Long, Looping, ThreeSeats, Wide

START = {"moves": []}


class OneMove(Open):
    """The game is one move, which `results` scores."""

    id = "one-move"

    def to_move(self, state):
        return None if state["moves"] else 0

    def moves(self, state):
        return list(self.results)

    def scores(self, state):
        return self.results[state["moves"][0]]


def one_move(results, **members):
    players = len(next(iter(results.values())))
    return variant(OneMove, results=results, player_counts=(players,), **members)


def choices(game, view, seeds=8, **fields):
    client, state = client_of(game), seen(game.id, view)
    return {client.choose_move(state=state, seed=s, **fields).move.notation for s in range(seeds)}


def test_a_win_is_found_among_more_moves_than_the_usual_budget_has_playouts():
    game = one_move({str(n): [int(n == 1234), 0.5] for n in range(2000)})
    assert choices(game, START, seeds=2) == {"1234"}
    first, *others = client_of(game).hint(state=seen(game.id, START), seed=1).candidates
    assert first.win_chance == 1
    assert {(each.HasField("win_chance"), each.win_chance) for each in others} == {
        (True, 0),
        (False, 0),
    }


def test_an_answer_says_how_many_moves_it_has_not_tried():
    client, state = client_of(Wide), seen("wide", Wide().opening)
    assert client.choose_move(state=state, limits={"playouts": 100}).stats.untried_moves == 500
    assert not client.choose_move(state=state).stats.HasField("untried_moves")


def test_reading_legal_moves_asks_the_game_for_each_label_once():
    calls = []
    game = one_move(
        {f"m{n}": [n, 0] for n in range(300)},
        label=lambda self, view, move: calls.append(move) or f"Say {move}",
    )
    allowed = [{"notation": f"say M{n}"} for n in range(200)]
    assert choices(game, START, seeds=1, legal_moves=allowed) == {"m199"}
    assert len(calls) < 2 * 300


@pytest.mark.parametrize(("members", "move"), [({}, "stop"), ({"win_weight": 0}, "risk")])
def test_a_sure_win_is_risked_only_in_a_game_that_is_played_for_points(members, move):
    assert choices(variant(Greed, **members), {"card": 0, "moves": ["wait"]}) == {move}


def test_points_break_a_tie():
    assert choices(one_move({"narrow": [2, 1], "wide": [9, 1], "lose": [50, 60]}), START) == {
        "wide"
    }


def test_large_scores_that_differ_by_one_are_told_apart():
    game = one_move({"none": [0], "less": [20_000_000], "more": [20_000_001]})
    assert choices(game, START) == {"more"}
    best = client_of(game).hint(state=seen(game.id, START)).candidates[0]
    assert best.expected_score == 20_000_001


@pytest.mark.parametrize("chance", [0, 50, 100])
@pytest.mark.parametrize("moves", [[], ["turn"]])
def test_a_free_move_never_puts_off_the_end(chance, moves):
    assert choices(variant(Looping, chance=chance), {"card": 0, "moves": moves}) == {"show"}


def test_a_win_is_not_put_off_for_more_points():
    class Farm(Open):
        id = "farm"

        def to_move(self, state):
            return None if "leave" in state["moves"] or len(state["moves"]) > 50 else 0

        def moves(self, state):
            return ["reap", "leave"]

        def scores(self, state):
            return [len(state["moves"]), 0]

    assert choices(Farm, START, seeds=3) == {"leave"}


@pytest.mark.parametrize("level", ["medium", "hard"])
def test_quartets_with_one_ask_a_turn_ends(level):
    client, rules = client_of(OneMove), {"rules": {"oneAskPerTurn": True}}
    table = client.new_game(game="quartetnary", players=4, seed="3", quartets=rules)
    for _ in range(400):
        if not table.over:
            move = client.choose_move(state=table.state, level=level, seed=1).move
            table = client.apply_move(state=table.state, move=move)
    assert table.over


def test_a_game_that_outlasts_its_move_cap_is_refused_by_name():
    client, state = client_of(variant(Long, move_cap=50, playouts=20)), seen("long", Long().opening)
    for ask in (client.choose_move, client.hint):
        with pytest.raises(FailedPreconditionError, match="move_cap of 50"):
            ask(state=state)


@pytest.mark.parametrize("players", [1, 2])
def test_a_game_that_defines_no_win_states_no_chance_and_no_winner(players):
    results = {"fail": [0] * players, "succeed": [1] * players}
    client, state = client_of(one_move(results)), {"custom": {"game": "one-move", "state": START}}
    first, second = client.hint(state=state).candidates
    assert (first.move.notation, first.expected_score) == ("succeed", 1)
    assert not first.HasField("win_chance")
    assert not second.HasField("win_chance")
    assert not client.apply_move(state=state, move=second.move).winners


def test_a_draw_in_a_game_that_can_be_won_is_still_shared():
    client = client_of(one_move({"draw": [1, 1], "win": [1, 0]}))
    state = {"custom": {"game": "one-move", "state": START}}
    assert [each.win_chance for each in client.hint(state=state).candidates] == [1, 0.5]
    assert client.apply_move(state=state, move={"notation": "draw"}).winners == [0, 1]


def test_a_slow_games_playout_is_given_up_at_the_time_limit():
    played = []
    slow = variant(Long, play=lambda *it: played.append(time.sleep(0.02) or Long.play(*it)))
    state = seen("long", Long().opening)
    answer = client_of(slow).choose_move(state=state, limits={"time_ms": 100})
    assert len(played) <= 7  # of the 100 moves that a playout has
    assert (answer.stats.untried_moves, answer.stats.stop_reason) == (2, bot_pb2.STOP_REASON_TIME)
    assert "guess" in answer.warnings[0]


def test_a_review_does_not_blame_a_move_that_only_a_peeking_rival_could_punish():
    start = {"custom": {"game": "guess", "state": {"cards": [2, 0, 0], "moves": []}}}
    record = {"start": start, "moves": [{"notation": "challenge"}]}
    (verdict,) = client_of(Guess).review(record=record, seed=1).moves
    assert verdict.grade == bot_pb2.GRADE_BEST
    assert verdict.played.win_chance_low < 0.8 < verdict.played.win_chance_high


def test_pauses_do_not_change_where_the_halving_ends():
    game, state = adapted(ThreeSeats), game_pb2.GameState()
    state.custom.state.struct_value.update({"cards": [0, 1, 0, 0], "moves": []})
    whole, paused = (
        start_search(
            context_of(game, game.decode(state), 0, Level.EXPERT, 1), Budget(301), StopFlag()
        )
        for _ in range(2)
    )
    assert (whole.run(), whole.playouts) == (Limit.PLAYOUTS, 301)
    while paused.run(pause_at=time.monotonic() + 0.0005) == Limit.NONE:
        pass
    assert paused.lines == whole.lines
    assert list(map(paused.win_chance, range(3))) == list(map(whole.win_chance, range(3)))


def test_a_rival_whose_view_never_repeats_does_not_learn_our_card_either():
    """Its rollout weights are then all that it goes by."""
    game = variant(Guess, ranks=(5, 10**9))
    assert choices(game, Guess().opening) == {"challenge"}
    best = client_of(game).hint(state=seen("guess", Guess().opening), seed=1).candidates[0]
    assert best.win_chance == pytest.approx(0.8, abs=0.05)
