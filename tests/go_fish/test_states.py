"""No state that can arise is refused, and one that cannot is refused with its cause."""

import random
from pathlib import Path

import pytest

from blindhand.core.documents import read_document
from blindhand.core.errors import InvalidArgumentError
from blindhand.engine.engine import Engine
from blindhand.games.asking.logs.log import ask_event, draw_event, lay_event, packed
from blindhand.games.game import Level
from blindhand.v1 import bot_pb2, game_pb2
from tests.go_fish.tables import (
    GAME,
    ask,
    changed,
    draw,
    endgame,
    lay,
    log_of,
    random_game,
    state,
    tail,
)

HAND = "AA479JK"


def choose(message, **fields):
    request = bot_pb2.ChooseMoveRequest(state=message, limits={"playouts": 8}, seed=1, **fields)
    return Engine().choose_move(request)


@pytest.mark.parametrize("players", range(2, 7))
def test_any_tail_of_a_real_log_is_accepted(players, depth):
    rng = random.Random(players)
    for seed in range(3 * depth):
        for position in random_game(players, seed, books=seed % 3)[:-1]:
            end = len(log_of(position))
            for start in {0, rng.randint(0, end), max(0, end - rng.randint(1, 4)), end}:
                cut = tail(position, start)
                cut.check_full()
                GAME.decode(cut.view(seat := rng.randrange(players)).encode()).view(seat).believe()


@pytest.mark.parametrize("players", range(2, 7))
def test_any_tail_of_a_deal_with_books_is_accepted(players):
    for seed in range(40):
        for position in random_game(players, seed, books=4)[:2]:
            for start in range(len(log_of(position))):
                tail(position, start).check_full()


def test_an_endless_log_is_read():
    position = endgame("A", "22", "AAA", "22")
    log = (
        ask_event(0, 1, 0, 0),
        ask_event(1, 2, 1, 0),
        ask_event(2, 3, 0, 0),
        ask_event(3, 0, 1, 0),
    ) * 1000
    belief = changed(position, log=packed(log)).view(0).believe()
    assert belief.tally(100, seed=1)[0][2] == 1


@pytest.mark.parametrize("players", [2, 5])
def test_a_whole_log_stands_in_for_sizes_books_and_the_turn(players):
    for position in random_game(players, seed=3)[1:-1]:
        view = position.view(position.to_move)
        message = view.encode()
        for field in ("to_move", "deck_size"):
            message.go_fish.ClearField(field)
        for player in message.go_fish.players:
            player.ClearField("hand_size")
            player.ClearField("laid")
        assert GAME.decode(message).encode() == view.encode()


@pytest.mark.parametrize(
    ("message", "field", "cause"),
    [
        (state(HAND), "players", "2 to 8 players"),
        (state(HAND, 7, deck_size=30, to_move=0), "deck_size", "do not add up"),
        (state(HAND, 7), "to_move", "required"),
        (state(7, 7, to_move=0), "players[0].hand", "hidden"),
        (state("AAAA234", 7, to_move=0), "players[0].hand", "4 cards of 'A'"),
        (state(HAND, "AAA", to_move=0), "players[1].hand[2]", "more than 4 times"),
        (state(HAND, 0, to_move=0), "to_move", "nobody to ask"),
        (state("A", 45, 4, to_move=0), "players", "a book unlaid"),
    ],
)
def test_an_impossible_position_is_refused(message, field, cause):
    with pytest.raises(InvalidArgumentError, match=cause) as refusal:
        choose(message)
    assert refusal.value.field == f"state.go_fish.{field}"


MISS = [ask(1, 0, "Q", 0), draw(1)]
ROUND = [ask(0, 1, "A", 0), draw(0), *MISS]


@pytest.mark.parametrize(
    ("log", "field", "cause"),
    [
        ([{}], "log[0]", "an ask, a draw, a lay or a gap"),
        ([ask(1, 1, "Q", 0)], "log[0].ask.target", "itself"),
        ([ask(1, 0, "Q", 4)], "log[0].ask.received", "0 to 3"),
        ([{"ask": {"seat": 1, "target": 0, "rank": "Q"}}], "log[0].ask.received", "required"),
        ([ask(1, 0, "Q", 0)], "log[0]", "a draw is missing for seat 1"),
        ([*MISS, *MISS], "log[2]", "the turn lay with seat 0"),
        ([ask(1, 0, "Q", 0), draw(1, True)], "to_move", "turn went to seat 1"),
        ([ask(1, 0, "A", 0), draw(1)], "log[0]", "given the hands .* seat 0 holds no 'A'"),
        (
            [ask(0, 1, "2", 0), draw(0), ask(1, 0, "2", 0), draw(1)],
            "log[2]",
            "seat 1 holds a card of '2'",
        ),
        (
            [*ROUND, ask(0, 1, "4", 0), draw(0), ask(1, 0, "A", 0), draw(1)],
            "log[6]",
            "seat 0 holds no 'A'",
        ),
        ([ask(1, 0, "Q", 3), *MISS], "log[0]", "short of a book of 'Q'"),
        (
            [ask(1, 0, "Q", 1), lay(1, "2"), ask(1, 0, "3", 0), draw(1)],
            "log[1]",
            "laid Twos without",
        ),
    ],
)
def test_an_impossible_log_is_refused_at_its_event_or_mended_if_lenient(log, field, cause):
    message = state(HAND, 8, to_move=0, log=log)
    with pytest.raises(InvalidArgumentError, match=cause) as refusal:
        choose(message)
    assert refusal.value.field == f"state.go_fish.{field}"
    assert choose(message, lenient_log=True).log_warnings


@pytest.mark.parametrize("players", [2, 3, 6])
def test_a_garbled_log_is_refused_or_else_explained_by_some_deal(players, depth):
    rng = random.Random(players)
    positions = random_game(players, seed=9)[3:-1]
    refusals = 0
    for seed in range(60 * depth):
        position = rng.choice(positions)
        seat, other = rng.sample(range(players), 2)
        rank, at = rng.randrange(13), rng.randrange(len(log_of(position)))
        events = [
            ask_event(seat, other, rank, seed % 4),
            draw_event(seat, seed % 2 == 0),
            lay_event(seat, rank, 4),
        ]
        log = list(log_of(position))
        log[at : at + rng.randrange(2)] = rng.sample(events, rng.randrange(2))
        view = changed(position, log=packed(log)).view(position.to_move)
        view.believe(Level(1 + seed % 5), lenient_log=True)
        try:
            belief = view.believe()
        except InvalidArgumentError:
            refusals += 1
        else:
            belief.imagine(seed).check_full()
    assert 20 * depth < refusals < 60 * depth


def test_a_stored_state_of_the_first_version_still_opens():
    sample = Path(__file__).parents[1] / "samples" / "state-v1-go-fish.json"
    message = read_document(sample.read_bytes(), game_pb2.GameState)
    position = GAME.decode(message)
    position.check_full()
    assert position.encode() == message
