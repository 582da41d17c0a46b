import pytest

from blindhand.core.errors import InvalidArgumentError
from blindhand.v1 import game_pb2
from tests.playing import choose, new_game, random_game
from tests.quartets.tables import QUARTETS, deck_of, events, state


def with_deck(deck):
    return game_pb2.GameState(quartets={"players": [{}, {}], "custom_deck": deck})


def logged(*log, to_move=0, **fields):
    return state("a1 a2 b1", 3, deck=6, log=log, to_move=to_move, **fields)


MISTAKES = [
    (state("a1 aa2", 2, deck=8), "players[0].hand[1]", "unknown card 'aa2'; did you mean 'a2'?"),
    (state("a1 a2", "a2 b1", deck=8), "players[1].hand[0]", "'a2' is in two places"),
    (state("a1", 2, deck=5, laid=["", "a"]), "players[0].hand[0]", "also in players[1].laid[0]"),
    (state("a1 a2", 2, deck=9), "deck_size", "the counts do not add up"),
    (state("a1 a2", -1, deck=11), "players[1].hand_size", "must be from 0 to 12"),
    (state("a1 a2", 0, deck=10), "players[1].hand_size", "an empty hand draws at once"),
    (state(2, "a1 a2", deck=8), "players[0].hand", "hidden, but seat 0 must see its own hand"),
    (state("a1 a2 a3 a4", 2, deck=6), "players[0].hand", "would have been laid"),
    (state("a1 a2 a3", 5, sets="ab"), "players", "would have to hold a book unlaid"),
    (state("a1", deck=11), "players", "for 2 to 8 players, not 1"),
    (logged(to_move=2), "to_move", "no seat 2"),
    (logged(to_move=None), "to_move", "required"),
    (logged(rules={"hand_size": 0}), "rules.hand_size", "at least 1"),
    (logged(deck_digest="1234"), "deck_digest", "not '1234'"),
    (logged("1 misses 1 c1"), "log[0].ask.target", "cannot ask itself"),
    (logged("1 misses 0 z1"), "log[0].ask.card", "unknown card 'z1'"),
    (logged("1 misses 0 c1"), "log[0]", "a draw is missing"),
    (logged("1 misses 0 c1", "0 draws"), "log[1]", "a draw is missing for seat 1"),
    (logged("0 misses 1 a3", "0 draws"), "to_move", "turn went to seat 1"),
    (logged("1 misses 0 c1", "1 draws", "1 hits 0 c2"), "log[2]", "the turn lay with seat 0"),
    (logged("1 misses 0 a1", "1 draws"), "log[0]", "seat 0 holds no 'a1' when it is asked"),
    (
        logged("0 misses 1 c1", "0 draws", "1 misses 0 c2", "1 draws"),
        "log[0]",
        "holds a card of 'c'",
    ),
    (
        logged("0 misses 1 a3", "0 draws", "1 misses 0 a4", "1 draws"),
        "log[2]",
        "there is no deal in which seat 1 lacks 'a4', which it asks for",
    ),
    (logged("0 hits 1 c1"), "log[0]", "players[0].hand says otherwise"),
    (logged("0 hits 1 a2", "0 hits 1 a2"), "log[1]", "it last moved in log[0]"),
    (logged("0 hits 1 a2", "0 hits 1 b1"), "log[1]", "holds a card of 'b' to ask with"),
    (logged("0 hits 1 a2", "0 lays c"), "log[1]", "does not list c as laid by seat 0"),
    (with_deck(deck_of("a")), "custom_deck.sets", "2 to 16 sets of 4 cards, not 1"),
    (
        with_deck(deck_of("abcdefghijklmnopq")),
        "custom_deck.sets",
        "2 to 16 sets of 4 cards, not 17",
    ),
    (with_deck(deck_of("aA")), "custom_deck.sets[1].id", "used twice"),
    (
        with_deck({"sets": [{"id": "a", "cards": [{}]}, {"id": "b"}]}),
        "custom_deck.sets[0].cards",
        "2 to 8 cards, not 1",
    ),
]


@pytest.mark.parametrize(("bad", "field", "cause"), MISTAKES, ids=[each[2] for each in MISTAKES])
def test_a_mistake_is_named_by_its_field_and_cause(bad, field, cause):
    with pytest.raises(InvalidArgumentError) as refusal:
        choose(bad)
    assert refusal.value.field == f"state.quartets.{field}"
    assert cause in refusal.value.cause


def test_a_hand_size_that_the_deck_cannot_deal_is_refused():
    with pytest.raises(InvalidArgumentError, match="60 cards do not deal 8 hands of 8"):
        new_game(QUARTETS, 8, seed=1, quartets={"rules": {"hand_size": 8}})


def test_a_hand_and_a_whole_log_are_all_that_a_state_needs():
    view = random_game(QUARTETS, 3, seed=1)[70].view(1).encode()
    players = [{}, {"hand": view.quartets.players[1].hand}, {}]
    short = game_pb2.GameState(quartets={"players": players, "log": view.quartets.log})
    assert QUARTETS.decode(short).encode() == view


def test_a_drawn_card_left_out_of_the_hand_is_noticed():
    players = [{"hand": [f"hadean/{k}" for k in "123"] + [f"archean/{k}" for k in "123"]}, {}]
    players[0]["hand"].append("permian/1")
    typed = {"players": players, "log": events("0 misses 1 hadean/4", "0 draws")}
    with pytest.raises(InvalidArgumentError, match=r"players\[0\].hand: 7 cards, but .* make it 8"):
        choose(game_pb2.GameState(quartets=typed))


def test_cards_may_go_by_display_name_in_any_case():
    players = [{"hand": [" the MAGMA ocean", "Hadean/1"]}, {"hand_size": 7}]
    typed = QUARTETS.decode(game_pb2.GameState(quartets={"players": players, "to_move": 0}))
    assert typed.encode().quartets.players[0].hand == ["hadean/1", "hadean/2"]
