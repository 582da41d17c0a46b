"""Events, seat names and numbering, in every game."""

import itertools
import random

import pytest

from blindhand.client import Client
from blindhand.core.errors import InvalidArgumentError
from tests.playing import ENGINE, random_game, seats_for, spread_over

CLIENT = Client(ENGINE)
NAMES = ["Ada", "{0} <b>%s", "seat 0", "Di"]


def test_events_tell_the_viewer_nothing_that_its_views_do_not(game):
    """Another world is dealt wherever the views before and after allow it."""
    compared = 0
    games = (random_game(game, seats_for(game, 3), seed) for seed in itertools.count(6))
    positions = itertools.chain.from_iterable(spread_over(each, 30) for each in games)
    for number, position in enumerate(itertools.islice(positions, 30)):
        viewer = (position.to_move + 1) % position.players
        other = position.view(viewer).believe().imagine(number)
        mine, theirs = position.legal_moves(), other.legal_moves()
        for move in [move for move in mine if move in theirs][:3]:
            answers = [
                CLIENT.apply_move(state=each.encode(), move=each.write_move(move), viewer=viewer)
                for each in (position, other)
            ]
            views = [CLIENT.view(state=answer.state, seat=viewer) for answer in answers]
            if views[0] == views[1]:
                compared += 1
                assert answers[0].events == answers[1].events
    assert compared >= 5


def test_a_whole_game_is_told_with_names_and_numbered_as_its_log(game):
    players = seats_for(game, 3)
    rng, told = random.Random(0), {"seat_names": NAMES[:players], "viewer": 0}
    table = CLIENT.new_game(game=game.id, players=players, seed="told", **told)
    events = list(table.events)
    while not table.over:
        move = rng.choice(CLIENT.list_moves(state=table.state).moves)
        table = CLIENT.apply_move(state=table.state, move=move, **told)
        assert table.events[0].HasField("seat")
        events += table.events
    *events, last = events
    assert (last.code, last.args["winners"]) == ("game_over", " ".join(map(str, table.winners)))
    for event in events:
        assert not event.HasField("seat") or event.text.startswith(["You", *NAMES[1:]][event.seat])
    log = getattr(getattr(table.state, game.field), "log", ())
    assert [event.number for event in events if event.HasField("number")] == list(range(len(log)))


@pytest.mark.parametrize("game_id", ["quartetnary", "go-fish"])
def test_labels_reasons_and_reviews_use_the_names_and_the_logs_numbers(game_id):
    positions = random_game(ENGINE.catalog.find(game_id), 3, seed=1)
    state, names = positions[12].encode(), {"seat_names": ["Ada", "Bo", "Cy"]}
    quick = {"limits": {"playouts": 8}, **names}
    move = CLIENT.choose_move(state=state, **quick).move
    (verdict,) = CLIENT.review(state=state, move=move, **quick).moves
    candidates = [verdict.played, *CLIENT.hint(state=state, **quick).candidates]
    labels = [m.label for m in [move, *CLIENT.list_moves(state=state, **names).moves]]
    texts = labels + [text for each in candidates for text in (each.move.label, each.reason)]
    assert [text for text in texts if "seat " in text.lower()] == []
    assert verdict.event == CLIENT.apply_move(state=state, move=move).events[0].number > 0


@pytest.mark.parametrize(
    ("names", "error"),
    [
        ([*"abcde"], r"seat_names: has 5 names for \d seats"),
        (["", "x" * 41], r"seat_names\[1\]: is longer than 40"),
        (["Ada\nYou won"], r"seat_names\[0\]: .* control character"),
        (["\u202eadA"], r"seat_names\[0\]: .* control character"),
    ],
)
def test_names_that_are_not_just_names_are_refused_by_every_call(game, names, error):
    state = CLIENT.new_game(game=game.id).state
    move = CLIENT.list_moves(state=state).moves[0]
    for call, fields in [
        (CLIENT.new_game, {"game": game.id}),
        *(
            (call, {"state": state})
            for call in (CLIENT.list_moves, CLIENT.choose_move, CLIENT.hint)
        ),
        *((call, {"state": state, "move": move}) for call in (CLIENT.apply_move, CLIENT.review)),
    ]:
        with pytest.raises(InvalidArgumentError, match=error):
            call(seat_names=names, **fields)
