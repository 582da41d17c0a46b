"""Review, in every game."""

import time
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import pytest

from blindhand.core.documents import read_document
from blindhand.core.errors import FailedPreconditionError, InvalidArgumentError
from blindhand.engine.call import Call
from blindhand.engine.losses import Loss
from blindhand.search.search import Estimate, Search
from blindhand.v1 import bot_pb2, game_pb2
from tests.hints.games import (
    ENGINE,
    GAMES,
    endgame,
    hint,
    played,
    positions,
    record,
    request,
    review,
    state,
    to_move,
    untimed,
    view,
)

every_game = pytest.mark.parametrize("game", GAMES)
NO_ERROR = (bot_pb2.GRADE_BEST, bot_pb2.GRADE_UNSPECIFIED)
SAMPLES = sorted((Path(__file__).parents[1] / "samples").glob("record-*"))


def turns_of(game, seat, length):
    states, moves = played(game)
    return [
        (i, states[i], moves[i]) for i in range(len(moves))[:length] if to_move(states[i]) == seat
    ]


def as_decisions(game, seat, length):
    decisions = [{"view": view(s, seat), "move": m} for _, s, m in turns_of(game, seat, length)]
    return game_pb2.GameRecord(seat=seat, decisions=decisions)


@every_game
def test_the_hinted_move_is_the_best_with_the_same_seed_and_no_error_with_another(game):
    for position in positions(game, 3, count=6):
        move = hint(position, playouts=300).candidates[0].move
        (verdict,) = review(state=position, move=move, playouts=300).moves
        assert (verdict.grade, verdict.loss) == (bot_pb2.GRADE_BEST, 0)
        assert not verdict.HasField("better")
        assert review(state=position, move=move, playouts=100, seed=2).moves[0].grade in NO_ERROR


@every_game
def test_a_label_needs_a_loss_beyond_the_margin_and_names_the_hinted_move(game):
    for_points = ENGINE.catalog.find(game).for_points
    seats = range(4 if for_points else 1)  # a hand of Euchre has few choices
    verdicts = [it for seat in seats for it in review(record=record(game, 70), seat=seat).moves]
    others = [verdict for verdict in verdicts if verdict.HasField("better")]
    assert others
    for verdict in verdicts:
        lost = verdict.points_lost if for_points else verdict.loss - verdict.loss_margin
        assert verdict.grade in NO_ERROR or lost > 0
    for verdict in others:
        top = hint(played(game)[0][verdict.index], playouts=40).candidates[0]
        # The review compares with another move, and a card game's reasons are all comparisons.
        own = 0 if for_points else len(top.facts) - top.HasField("comparison")
        assert (verdict.better.move, verdict.better.facts[:own]) == (top.move, top.facts[:own])


@pytest.mark.parametrize(
    ("loss", "grade"),
    [
        (Loss(0.30, 0.12), bot_pb2.GRADE_UNSPECIFIED),
        (Loss(0.015, 0.001), bot_pb2.GRADE_UNSPECIFIED),
        (Loss.from_gap(Estimate(1, 0, 2)), bot_pb2.GRADE_UNSPECIFIED),
        (Loss(0.07, 0.01), bot_pb2.GRADE_INACCURACY),
        (Loss(0.10, 0.01), bot_pb2.GRADE_MISTAKE),
        (Loss(0.20, 0.01), bot_pb2.GRADE_BLUNDER),
    ],
)
def test_a_grade_goes_by_the_loss_that_is_beyond_doubt(loss, grade):
    assert loss.grade() == grade


def test_passing_up_the_winning_quartet_is_a_blunder():
    log = [{"ask": {"seat": 2, "target": 1, "card": "a/4", "hit": True}}]
    log += [{"ask": {"seat": 2, "target": 1, "card": "a/1", "hit": False}}]
    table = endgame("a1 a2 b1", "b2 b3 b4", "a3 a4", laid=["c", "d", ""], log=log)
    (verdict,) = review(state=table, move={"notation": "ask 1 a/4"}, playouts=200).moves
    assert verdict.grade == bot_pb2.GRADE_BLUNDER
    assert verdict.better.success_chance == 1
    assert verdict.loss == pytest.approx(verdict.better.win_chance - verdict.played.win_chance)


def test_asking_the_wrong_seat_for_the_winning_book_is_a_blunder():
    players = [
        {"hand": ["A", "A"], "laid": ["2", "3", "4", "5"]},
        {"hand": ["K"], "laid": ["6", "7", "8"]},
        {"hand": ["A", "A", "K", "K", "K"], "laid": ["9", "10", "J", "Q"]},
    ]
    log = [{"ask": {"seat": 2, "target": 1, "rank": "A", "received": 1}}]
    log += [{"ask": {"seat": 2, "target": 0, "rank": "K", "received": 0}}]
    table = state(go_fish={"players": players, "log": log, "to_move": 0})
    (verdict,) = review(state=table, move={"notation": "ask 1 A"}, playouts=200).moves
    assert verdict.grade == bot_pb2.GRADE_BLUNDER
    assert verdict.better.move.notation == "ask 2 A"


def test_luck_is_not_blamed():
    lucky = endgame("a1 a2 a3 b1", "a4 b2", "b3 b4", laid=["", "c", ""])
    unlucky = endgame("a1 a2 a3 b1", "b3 b2", "a4 b4", laid=["", "c", ""])
    verdicts = [review(state=each, move={"notation": "ask 1 a/4"}) for each in (lucky, unlucky)]
    assert untimed(verdicts[0]) == untimed(verdicts[1])


@every_game
def test_both_kinds_of_record_and_single_moves_get_the_same_verdicts(game):
    turns = turns_of(game, 1, 16)
    whole = review(record=record(game, 16, seat=1))
    assert [verdict.index for verdict in whole.moves] == [index for index, _, _ in turns]
    assert (whole.seat, whole.total_moves) == (1, len(turns))
    by_views = review(record=as_decisions(game, 1, 16)).moves
    alone = [review(state=position, move=move).moves[0] for _, position, move in turns]
    for verdict in [*whole.moves, *by_views, *alone]:
        verdict.ClearField("index")
    assert whole.moves[:] == by_views[:] == alone


@every_game
def test_a_stream_grades_one_move_a_step_and_ends_with_them_all(game, client):
    asked = request(bot_pb2.ReviewRequest, record=record(game, 10))
    *steps, last = client.stream_review(asked)
    assert [step.moves[:] for step in steps] == [[verdict] for verdict in last.moves]
    assert {step.total_moves for step in steps} == {len(steps)}
    assert untimed(last) == untimed(client.review(asked)) == untimed(ENGINE.review(asked))


def test_a_stopped_review_keeps_what_it_has_graded():
    call = Call()
    stream = ENGINE.stream_review(request(bot_pb2.ReviewRequest, record=record("go-fish")), call)
    first = next(stream)
    call.stop.set()
    (last,) = stream
    assert last.moves == first.moves
    assert last.stats.stop_reason == bot_pb2.STOP_REASON_CANCELLED
    assert last.warnings == [f"stopped after 1 of {last.total_moves} moves"]


@pytest.fixture
def clock(monkeypatch):
    """It stands still, but for searches, each of which takes all the time that it may."""
    clock, run = SimpleNamespace(now=100.0), Search.run

    def run_out_of_time(search, *arguments):
        clock.now = max(clock.now, search._budget.deadline)
        return run(search, *arguments)

    monkeypatch.setattr(time, "monotonic", lambda: clock.now)
    monkeypatch.setattr(Search, "run", run_out_of_time)
    return clock


def seconds_by_move(clock, asked, call):
    began = clock.now
    *steps, (_, whole) = [(clock.now, answer) for answer in ENGINE.stream_review(asked, call)]
    times = [began, *(end for end, _ in steps)]
    return [end - start for start, end in pairwise(times)], whole


def test_a_deadline_is_shared_among_the_moves(clock):
    asked = request(bot_pb2.ReviewRequest, record=record("go-fish", 8), playouts=100_000_000)
    seconds, answer = seconds_by_move(clock, asked, Call(arrival=100, deadline=110))
    assert answer.stats.stop_reason == bot_pb2.STOP_REASON_DEADLINE
    assert len(seconds) == answer.total_moves > 2
    assert min(seconds) > 0.4 * 10 / len(seconds)
    assert sum(seconds) < 10


def test_a_time_limit_starts_anew_for_each_move(clock):
    asked = bot_pb2.ReviewRequest(record=record("go-fish", 8), limits={"time_ms": 40}, seed=1)
    seconds, answer = seconds_by_move(clock, asked, Call(arrival=95))
    assert answer.stats.stop_reason == bot_pb2.STOP_REASON_TIME
    assert len(seconds) == answer.total_moves > 2
    assert 0.019 < min(seconds) <= max(seconds) <= 0.04


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_stored_records_still_open(sample):
    stored = read_document(sample.read_bytes(), game_pb2.GameRecord)
    answer = review(record=stored, playouts=4)
    assert len(answer.moves) == answer.total_moves > 0


def spoilt(change, kind=lambda: record("go-fish", 6)):
    made = kind()
    change(made)
    return {"record": made}


def decisions():
    return as_decisions("go-fish", 0, 12)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (dict, "state: give a state and a move, or a record"),
        (lambda: {"state": positions("go-fish")[0]}, "move: give a state and a move"),
        (lambda: {"record": record("go-fish"), "move": {"notation": "x"}}, "record: .* not both"),
        (lambda: {"record": {}}, "record: must hold either"),
        (lambda: {"record": record("go-fish", version=2)}, "record.version: .* not 2"),
        (lambda: {"record": record("go-fish", seat=2)}, "record.seat: no seat 2"),
        (lambda: {"record": record("go-fish"), "seat": -1}, "^seat: no seat -1"),
        (lambda: spoilt(lambda r: r.moves[5].Clear()), r"record.moves\[5\]: needs a notation"),
        (lambda: spoilt(lambda r: r.moves.extend(r.moves[:] * 999)), "record.moves: .* more than"),
        (
            lambda: spoilt(lambda r: r.moves.add(notation="ask 0 A"), lambda: record("go-fish")),
            r"record.moves\[\d+\]: the game is over",
        ),
        (
            lambda: spoilt(lambda r: r.start.CopyFrom(view(r.start, 0))),
            r"record.start.go_fish.players\[1\].hand: hidden",
        ),
        (lambda: {"record": decisions(), "seat": 1}, r"decisions\[0\].view: seat 0 is to move"),
        (
            lambda: spoilt(lambda r: r.decisions[1].ClearField("view"), decisions),
            r"record.decisions\[1\].view: must hold one of",
        ),
        (
            lambda: spoilt(lambda r: r.decisions[-1].view.go_fish.log.reverse(), decisions),
            r"record.decisions\[\d\].view.go_fish.log\[",
        ),
        (
            lambda: spoilt(lambda r: r.decisions[1].ClearField("move"), decisions),
            r"record.decisions\[1\].move: needs a notation",
        ),
    ],
)
def test_a_bad_request_is_refused_by_field_before_any_move_is_graded(fields, message):
    with pytest.raises(InvalidArgumentError, match=message):
        next(ENGINE.stream_review(request(bot_pb2.ReviewRequest, **fields())))


def test_a_seat_off_turn_has_no_move_to_grade():
    states, moves = played("go-fish")
    with pytest.raises(FailedPreconditionError, match="seat 0 is to move, not seat 1"):
        review(state=states[0], move=moves[0], seat=1)


@pytest.mark.parametrize("kind", [record, lambda game: as_decisions(game, 0, 30)])
@pytest.mark.parametrize("reason", [bot_pb2.STOP_REASON_CANCELLED, bot_pb2.STOP_REASON_DEADLINE])
def test_the_checking_pass_ends_with_the_call(kind, reason):
    """It never reaches the fault at the record's end."""
    late = kind("go-fish")
    (late.moves[-1] if late.moves else late.decisions[-1]).Clear()
    call = Call(longest_ms=0) if reason == bot_pb2.STOP_REASON_DEADLINE else Call()
    if reason == bot_pb2.STOP_REASON_CANCELLED:
        call.stop.set()
    answer = ENGINE.review(request(bot_pb2.ReviewRequest, record=late), call)
    assert (answer.warnings, answer.moves) == (["stopped while checking the moves"], [])
    assert answer.stats.stop_reason == reason
