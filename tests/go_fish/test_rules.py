import pytest

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.asking.logs.log import ask_event, draw_event, lay_event
from blindhand.games.go_fish.game import deal
from tests.go_fish.tables import (
    endgame,
    log_of,
    play,
    sizes_of,
    stacked,
)

ACE, TWO = 0, 1


@pytest.mark.parametrize(("players", "size"), [(2, 7), (3, 5), (6, 5)])
def test_two_players_get_seven_cards_and_more_get_five(players, size):
    assert sizes_of(deal(stacked(""), players)) == (*[size] * players, 52 - players * size)


def test_a_book_in_the_deal_is_laid_and_replaced():
    position = deal(stacked("2AAAA"), 2)
    assert log_of(position) == (lay_event(0, ACE, 4), *[draw_event(0, False)] * 4)
    assert sizes_of(position) == (7, 7, 34)


def test_a_book_made_by_the_last_card_of_the_deal_is_not_replaced():
    position = deal(stacked("2345678234AAAA"), 2)
    assert log_of(position) == (lay_event(1, ACE, 4),)
    assert sizes_of(position) == (7, 3, 38)


def test_a_hit_takes_every_card_of_the_rank_and_keeps_the_turn():
    position = play(endgame("A2", "AA2", deck="A22"), "ask 1 A")
    assert log_of(position) == (ask_event(0, 1, ACE, 2),)
    assert (sizes_of(position), position.to_move) == ((4, 1, 3), 0)


def test_a_miss_draws_and_passes_the_turn_to_the_left():
    position = play(endgame("A", "2", "2", deck="2AAA2"), "ask 2 A")
    assert log_of(position) == (ask_event(0, 2, ACE, 0), draw_event(0, False))
    assert position.to_move == 1


def test_a_catch_keeps_the_turn():
    position = play(endgame("A", "2", deck="AAA222"), "ask 1 A")
    assert (log_of(position)[-1], position.to_move) == (draw_event(0, True), 0)


def test_a_book_made_by_another_rank_than_was_asked_does_not_keep_the_turn():
    position = play(endgame("A222", "3", deck="2AAA333"), "ask 1 A")
    assert (log_of(position)[-1], position.to_move) == (lay_event(0, TWO, 4), 1)


def test_an_empty_hand_draws_only_when_the_turn_reaches_it():
    position = play(endgame("A2", "A", "3", deck="3AA22233"), "ask 1 A")
    assert sizes_of(position) == (3, 0, 1, 8)
    position = play(position, "ask 2 2")
    assert (log_of(position)[-1], position.to_move) == (draw_event(1, False), 1)


def test_a_seat_with_nobody_to_ask_loses_the_turn():
    position = play(endgame("AAA", "A", deck="2222"), "ask 1 A")
    assert log_of(position)[1:] == (
        lay_event(0, ACE, 4),
        draw_event(0, False),
        draw_event(1, False),
    )
    assert position.to_move == 1


def test_with_no_deck_an_empty_hand_is_passed_over():
    position = play(endgame("A2", "", "AAA", "222"), "ask 3 A")
    assert (log_of(position), position.to_move) == ((ask_event(0, 3, ACE, 0),), 2)


def test_the_game_ends_with_the_last_book():
    position = play(endgame("A", "AAA"), "ask 1 A")
    assert (position.to_move, position.scores(), position.winners()) == (None, [1, 12], [1])


@pytest.mark.parametrize(
    ("notation", "cause"),
    [
        ("ask 0 A", "cannot ask itself"),
        ("ask 1 A", "seat 1 holds no cards"),
        ("ask 2 2", "holds no Twos"),
        ("ask 2 Joker", "unknown rank"),
    ],
)
def test_an_illegal_ask_is_refused_with_its_cause(notation, cause):
    with pytest.raises(InvalidArgumentError, match=cause):
        play(endgame("A", "", "A2", deck="AA222"), notation)
