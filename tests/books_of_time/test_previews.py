"""What a move says it costs and gives, and what it says it did, against what happens.

BLINDHAND_GAMES=40 plays that many games on each kind of set, and tries every legal move in them.
"""

import os
import random
from collections import Counter

import pytest

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.seat_names import SeatNames
from blindhand.reference.books_of_time.generator import generate
from blindhand.reference.books_of_time.twin import BooksOfTimeTwin
from blindhand.v1 import game_pb2, referee_pb2
from tests.books_of_time.tables import Table, new_game, plain_set, random_positions
from tests.playing import ENGINE

GAMES = range(int(os.environ.get("BLINDHAND_GAMES", "1")))
GOODS = ("pens", "paper", "files", "points")


def goods(seat):
    return Counter({good: getattr(seat, good) for good in GOODS})


def after_paying(held, told):
    assert Counter(told.cost) <= held
    assert min([*told.cost.values(), *told.gain.values()], default=1) > 0
    return held - Counter(told.cost) + Counter(told.gain)


def on_show(twin):
    """All that can come to light."""
    return len(twin.supply.turned_up), twin.leaves_turned, twin.phase == "over"


@pytest.mark.parametrize("seed", GAMES)
@pytest.mark.parametrize("kind", ["stand-in", "generated", "wild"])
def test_a_move_does_what_its_preview_and_its_events_say(kind, seed):
    """The twin is the judge: it shares no code with the previews."""
    setup = {} if kind == "stand-in" else {"custom_components": generate(seed, wild=kind == "wild")}
    if kind == "wild":
        setup["rules"] = {"play_last_spread": True, "rotate_start_player": True}
    position, rng = new_game(seed, 2 + seed % 3, **setup), random.Random(seed)
    twin = BooksOfTimeTwin(position.encode())
    while (seat := position.to_move) is not None:
        view, moves = position.view(seat), position.legal_moves()
        tried = rng.sample(moves, len(moves) if len(GAMES) > 1 else 1)
        for move in tried:
            then = twin.copy()
            then.play(tuple(position.write_move(move).notation.split()))
            preview, after = view.preview(move), position.after(move)
            events, reveals, ends_turn = position.narrate(move, after, SeatNames())
            for number, (was, now) in enumerate(zip(twin.seats, then.seats, strict=True)):
                held = goods(was)
                for event in events:
                    held = after_paying(held, event) if event.seat == number else held
                assert held == +goods(now), events
            assert preview.reveals == reveals == (on_show(twin) != on_show(then))
            assert ends_turn == (twin.turns_begun != then.turns_begun or then.to_move is None)
            if preview.HasField("ends_turn"):
                assert preview.ends_turn == ends_turn
            if twin.phase != "setup" and preview.HasField("ends_turn"):
                assert after_paying(goods(twin.seats[seat]), preview) == +goods(then.seats[seat])
                assert preview.score_change == then.scores()[seat] - twin.scores()[seat]
        position, twin = after, then


@pytest.mark.parametrize("setup", [{}, {"custom_components": generate(1, wild=True)}])
def test_every_closed_move_is_refused_for_the_reason_given(setup):
    codes = set()
    for position in list(random_positions(new_game(1, **setup), 1))[::3]:
        for closed in position.view(position.to_move).closed_moves():
            with pytest.raises(InvalidArgumentError) as refused:
                position.read_move(closed.move)
            assert refused.value.cause.endswith(closed.reason.text)
            assert closed.reason.text != "Needs ."
            codes.add(closed.reason.code)
    assert codes >= {"unfinished", "action_taken", "cannot_pay", "nothing_turned"}


def explained(table):
    request = referee_pb2.ListMovesRequest(state=table.position.encode(), explain=True)
    answer = ENGINE.list_moves(request)
    previews = {move.notation: move.preview for move in answer.moves}
    return previews, {each.move.notation: each.reason.text for each in answer.closed}


@pytest.mark.parametrize(
    ("held", "reason"),
    [
        ({}, "Needs 2 more pens and 2 more paper."),
        ({"pens": 5, "paper": 1}, "Needs 1 more paper."),
        ({"pens": 2, "files": 1}, "Needs 1 more paper."),
        ({"pens": 1, "files": 1}, "Needs 2 more pens or paper."),
    ],
)
def test_a_price_out_of_reach_says_what_is_lacking(held, reason):
    assert explained(Table(None, {"board": ["s1"], **held}))[1]["write s1"] == reason


def test_a_free_write_costs_nothing_and_a_grant_names_its_colour():
    components = plain_set(chronicle=({"write": {"free": True, "colour": "science"}}, {}))
    table = Table(components, {"board": ["s1", "t1"]})
    assert explained(table)[0]["chronicle left"].opens == {"writes": 1}
    priced = Table(
        plain_set(chronicle=({"write": {"times": 1}}, {})), {"board": ["s1"], "files": 9}
    )
    assert explained(priced)[0]["chronicle left"].opens == {"writes": 1, "paid_writes": 1}
    previews, closed = explained(table.play("chronicle left"))
    assert (previews["write s1"].cost, previews["write s1"].text) == ({}, "Gives 1 point.")
    assert previews["write s1"].score_change == 11
    assert closed["write t1"] == "This grant is for Science only."
    assert "has been used" in explained(table.play("write s1"))[1]["chronicle left"]


def test_close_and_turn_pages_say_what_they_give():
    first = {"science": {"pages": ["s1", "s2", "sI", "sII"], "turned": 3}}
    previews, _ = explained(Table(None, first))
    assert previews["close science"].gain == {"points": 3}
    assert previews["turn science"].gain == {"points": 4 + 3}


def test_bonuses_that_wait_for_a_decision_are_named():
    pages = {"s1": {"bonus": {"draw": 1}}, "s2": {"bonus": {"points": 2}}}
    first = {"science": {"pages": ["s2", "sI", "sII", "s1"], "turned": 3}}
    previews, _ = explained(Table(plain_set(pages), first))
    assert previews["turn science"].bonus_pages == ["s2", "iI", "tI"]
    assert previews["turn science"].opens == {"draws": 1, "bonuses": 3}
    assert "2 points" in previews["turn science"].text.partition("Then")[2]


@pytest.mark.parametrize(
    ("first", "notation", "code"),
    [
        (
            {"pens": 1, "science": {"pages": ["s1", "sI", "sII"]}},
            "advance science objective 1",
            "discards_met_objective",
        ),
        (
            {"pens": 1, "science": {"objectives_discarded": 2}},
            "advance science objective 1",
            "discards_last_objective",
        ),
        ({"board": ["s1", "s2", "s3"]}, "draw t6", "loses_page"),
        ({}, "chronicle left", "gives_nothing"),
    ],
)
def test_a_move_that_throws_something_away_says_so(first, notation, code):
    table = Table(plain_set(chronicle=({"write": {"free": True}}, {})), first)
    previews, _ = explained(table)
    assert [caution.code for caution in previews[notation].cautions] == [code]
    assert not previews["turn trade"].cautions


def test_a_preview_sent_back_with_its_move_is_ignored():
    state = new_game(0).encode()
    move = ENGINE.list_moves(referee_pb2.ListMovesRequest(state=state, explain=True)).moves[0]
    played = ENGINE.apply_move(referee_pb2.ApplyMoveRequest(state=state, move=move)).move
    assert played == game_pb2.Move(
        notation=move.notation, label=move.label, books_of_time=move.books_of_time
    )
