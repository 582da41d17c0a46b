"""Hints and reviews of whole turns, in Books of Time. BLINDHAND_REASON_GAMES=10 is a long run."""

import functools
import re
from pathlib import Path

import pytest

from blindhand.client import Client, Engine
from blindhand.v1 import bot_pb2, game_pb2
from tests.books_of_time.tables import Table, plain_set
from tests.hints.games import ENGINE, SEEDS, hint, inner, played, review

GAME = "books-of-time"
SAMPLE = Path(__file__).parents[1] / "samples" / "components-v1-books-of-time.yaml"
PLAYOUTS = 400 if len(SEEDS) > 1 else 8
CLIENT = Client(ENGINE)


def hinted_game(client, players, seed, playouts=PLAYOUTS, **setup):
    """Seat 0's states and hints, when it follows them against quick bots."""
    table = client.new_game(game=GAME, players=players, seed=str(seed), books_of_time=setup)
    left = []
    for number in range(1000):
        if table.over:
            return
        if table.to_move == 0:
            limits = {"playouts": playouts}
            answer = client.hint(state=table.state, seed=number, limits=limits, following=left)
            assert left == answer.candidates[0].plan.moves[: len(left)]
            yield table.state, answer
            move, *left = answer.candidates[0].plan.moves
        else:
            move = client.choose_move(state=table.state, level="hard", seed=number).move
        table = client.apply_move(state=table.state, move=move)


def most_possible(state, components):
    """Of each source: the richest tiles left, and every page that is in no rival's book."""
    players, printed = inner(state).players, {book.colour: book for book in components.books}
    objectives = tracks = 0
    for place, book in enumerate(players[0].books):
        own = printed[book.colour]
        tiles = next(stack.tiles for stack in own.objectives if stack.id == book.objectives)
        objectives += max([tile.points for tile in tiles[book.objectives_discarded :]], default=0)
        written = sum(len(p.books[place].pages) - len(own.starting_pages) for p in players[1:])
        tracks += 2 * (len(own.starting_pages) + len(own.pages) - written)
    return {"objectives": objectives, "tracks": tracks}


def check_figures(state, answer, components):
    most = most_possible(state, components)
    for each in answer.candidates:
        parts = each.expected_score_by_source
        assert all(0 <= parts[source] <= most[source] + 1e-6 for source in most), each
        assert each.rough or each.win_chance <= answer.candidates[0].win_chance
        comparison = each.comparison
        assert sum(d.points for d in comparison.differences) == pytest.approx(
            comparison.points, abs=0.01
        )
        for verdict in (it for it in each.facts if it.code in ("beats", "level", "trails")):
            if stated := re.findall(r"([-+]\d+\.\d) for ", verdict.text):
                total = float(verdict.args["points"])
                assert sum(map(float, stated)) == pytest.approx(total, abs=0.01), verdict.text
    shown = [it for it in answer.candidates if "same_turn" not in [f.code for f in it.facts]]
    for figures in (
        [each.expected_score for each in shown if each.HasField("plan")],
        [0, *(each.comparison.points for each in shown[1:] if each.HasField("comparison"))],
    ):
        assert figures == sorted(figures, reverse=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_top_hint_is_told_from_the_next_best_and_a_plan_is_kept_to(seed):
    components = ENGINE.catalog.find(GAME).describe().components[0].books_of_time
    compared = 0
    for state, answer in hinted_game(CLIENT, 2 + seed % 3, seed):
        check_figures(state, answer, components)
        top, *others = answer.candidates
        real = [each for each in others if "same_turn" not in [fact.code for fact in each.facts]]
        assert top.HasField("comparison") == bool(real)
        if real:
            compared += 1
            assert top.comparison.other == real[0].plan
            assert top.comparison.points == pytest.approx(
                top.expected_score - real[0].expected_score
            )
            assert any(each.text in top.reason for each in top.comparison.differences), top
    assert compared > 40


def test_the_figures_are_possible_on_a_small_set():
    engine = Engine()
    loaded = engine.load_components(GAME, SAMPLE.read_bytes())
    for state, answer in hinted_game(Client(engine), 2, 0, playouts=1, components_name="sample"):
        check_figures(state, answer, loaded.books_of_time)


def test_a_reason_gives_the_net_of_the_whole_plan():
    components = plain_set(
        {"s1": {"bonus": {"points": 5}}},
        chronicle=({"pay": {"points": 2}, "write": {"free": True}}, {}),
    )
    table = Table(components, {"board": ["s1"]}, rounds_played=14).play("turn trade")
    top = hint(table.position.encode()).candidates[0]
    assert top.plan.summary == "Use the chronicle's left page; write s1"
    assert top.plan.net == {"points": 3, "written": 1}
    assert top.reason == (
        "In all, the rest of the turn gains 3 points. It meets your 10-point Science objective. "
        "You finish on 26 points. It is about 13.0 points better than the next best (which would "
        "not use the chronicle's left page or write s1): +10.0 for the 10-point Science objective "
        "met rather than 1 page short, +3.0 for 3 more points at once."
    )


def test_a_reason_says_that_a_met_objective_is_given_up():
    given_up = 0
    for state, answer in hinted_game(CLIENT, 2, 0, playouts=1):
        previews = {
            it.notation: it.preview for it in CLIENT.list_moves(state=state, explain=True).moves
        }
        for each in answer.candidates:
            if any(
                it.code == "discards_met_objective" for it in previews[each.move.notation].cautions
            ):
                given_up += 1
                assert re.search(
                    r"gives up your \d+-point \w+ objective, which is met", each.reason
                )
    assert given_up


def test_a_plan_that_cannot_be_followed_is_made_afresh():
    state = Table().position.encode()
    quick = {"state": state, "seed": 1, "limits": {"playouts": 4}}
    usual = CLIENT.choose_move(**quick).plan
    for notations in (["close trade"], ["activate trade right", "activate science right"]):
        following = [{"notation": notation} for notation in notations]
        assert CLIENT.choose_move(**quick, following=following).plan == usual
    kept = CLIENT.choose_move(**quick, following=[{"notation": "refresh t6"}])
    assert kept.move.notation == "refresh t6"


@functools.cache
def hopeless_review():
    """Seat 0's last turns, played at random, a thousand points behind."""
    states, moves = played(GAME, whims=1.0)
    first = next(i for i, state in enumerate(states) if inner(state).round == 11)
    record = game_pb2.GameRecord(start=states[first], moves=moves[first:], seat=0)
    inner(record.start).players[1].points += 1000
    return record, review(record=record)


def test_a_lost_game_is_still_reviewed_in_points_with_the_better_turn():
    _, answer = hopeless_review()
    assert [turn.name for turn in answer.turns] == [f"Round {n}" for n in range(11, 16)]
    assert max(turn.loss for turn in answer.turns) < 0.001
    flagged = [turn for turn in answer.turns if turn.grade > bot_pb2.GRADE_BEST]
    assert len(flagged) >= 2
    for turn in flagged:
        assert turn.points_lost - turn.points_margin >= 2
        assert turn.better.moves != turn.played.moves
        assert re.match(r"About [\d.]+ points better: \+", turn.reason)
        assert sum(d.points for d in turn.differences) == pytest.approx(turn.points_lost, abs=0.01)


def test_a_reviewed_turn_lists_the_moves_played_and_a_better_one_that_is_legal():
    record, answer = hopeless_review()
    for turn in answer.turns:
        moves = record.moves[turn.first_index : turn.last_index + 1]
        assert [move.notation for move in turn.played.moves] == [move.notation for move in moves]
        state = record.start
        for move in [*record.moves[: turn.first_index], *turn.better.moves]:
            state = CLIENT.apply_move(state=state, move=move).state


def test_a_stream_sends_each_turn_with_its_last_move():
    record, whole = hopeless_review()
    *steps, _ = CLIENT.stream_review(record=record, limits={"playouts": 40}, seed=1)
    sent = [(step.moves[0].index, turn) for step in steps for turn in step.turns]
    assert sent == [(turn.last_index, turn) for turn in whole.turns]


def test_discarding_a_met_objective_in_the_last_turn_costs_exactly_its_points():
    first = {"pens": 1, "science": {"pages": ["s1", "sI", "sII"]}}
    state = Table(None, first, rounds_played=14).position.encode()
    moves = [{"notation": "advance science objective 2"}]
    (turn,) = review(record={"start": state, "moves": moves}).turns
    largest = turn.differences[0]
    assert (turn.grade >= bot_pb2.GRADE_MISTAKE, largest.source) == (True, "objectives")
    assert largest.points == pytest.approx(10, abs=0.01)
    assert turn.reason.count("10-point Science objective (met)") == 1
