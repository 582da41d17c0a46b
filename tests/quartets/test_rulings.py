"""One test for each rule and ruling in docs/reference/quartetnary.md."""

import random

import pytest

from blindhand.core.errors import InvalidArgumentError
from blindhand.v1 import referee_pb2
from tests.playing import new_game
from tests.quartets.tables import QUARTETS, ask, deck_of, events, hands, log, position


def notations(of):
    return {of.write_move(move).notation for move in of.legal_moves()}


class Stacked(random.Random):
    """Leaves the deck in order."""

    def sample(self, population, count):
        return list(population)


def dealt_in_order(players, hand_size, sets, start_seat=0):
    setup = {"custom_deck": deck_of(sets), "rules": {"hand_size": hand_size}}
    request = referee_pb2.NewGameRequest(players=players, start_seat=start_seat, quartets=setup)
    return QUARTETS.deal(request, Stacked())


@pytest.mark.parametrize("players", [2, 8])
def test_each_seat_is_dealt_seven_of_sixty_cards(players):
    dealt = new_game(QUARTETS, players, seed=1).encode().quartets
    assert [len(player.hand) + 4 * len(player.laid) for player in dealt.players] == [7] * players
    assert len(dealt.deck) == 60 - 7 * players


@pytest.mark.parametrize("players", [1, 9])
def test_the_game_is_for_two_to_eight(players):
    with pytest.raises(InvalidArgumentError, match="2 to 8 players"):
        new_game(QUARTETS, players, seed=1)


def test_the_caller_names_who_starts():
    assert new_game(QUARTETS, 4, seed=1, start_seat=2).to_move == 2


def test_an_ask_names_a_missing_card_of_a_set_in_hand():
    table = position("a1 a2 a3 b1 b2", "c1", deck="a4 b3 b4 c2 c3 c4")
    assert notations(table) == {"ask 1 a4", "ask 1 b3", "ask 1 b4"}
    with pytest.raises(InvalidArgumentError, match="already holds 'a1'"):
        ask(table, 1, "a1")
    with pytest.raises(InvalidArgumentError, match="no card of the set of 'c1'"):
        ask(table, 1, "c1")


def test_any_other_seat_that_holds_cards_may_be_asked():
    table = position("a1 a2 a3", "b1 b2", "", "a4 b3 b4", sets="ab")
    assert notations(table) == {"ask 1 a4", "ask 3 a4"}
    with pytest.raises(InvalidArgumentError, match="seat 2 holds no cards"):
        ask(table, 2, "a4")
    with pytest.raises(InvalidArgumentError, match="cannot ask itself"):
        ask(table, 0, "a4")


def test_an_ask_that_is_sure_to_miss_is_legal():
    table = ask(position("a1 b1", "a2 a3 b2", "a4 b3 b4", sets="ab"), 2, "a4")
    table = ask(table, 1, "b3")
    assert "ask 2 a4" in notations(table)


def test_a_hit_hands_the_card_over_and_the_asker_goes_on():
    table = ask(position("a1", "a2 b1", deck="a3 a4 b2 b3 b4", sets="ab"), 1, "a2")
    assert (hands(table), table.to_move) == (["a1 a2", "b1"], 0)


def test_after_a_miss_the_asker_draws_and_the_turn_goes_left():
    table = ask(position("b1", "b2", "a1", deck="a3 a2 a4 b3 b4", sets="ab", to_move=2), 1, "a2")
    assert (hands(table)[2], table.to_move) == ("a1 a3", 0)


def test_drawing_the_card_asked_for_ends_the_turn_too_and_stays_secret():
    table = ask(position("a1", "b1", deck="a2 a3 a4 b2 b3 b4", sets="ab"), 1, "a2")
    assert (hands(table)[0], table.to_move) == ("a1 a2", 1)
    assert log(table) == events("0 misses 1 a2", "0 draws")


def test_a_miss_with_no_deck_draws_nothing():
    table = ask(position("a1 b1", "a2 b2", "a3 a4 b3 b4", sets="ab"), 1, "a3")
    assert (log(table), table.to_move) == (events("0 misses 1 a3"), 1)


def test_a_set_completed_by_asking_is_laid_and_the_turn_goes_on():
    table = ask(position("a1 a2 a3 b1", "a4 b2", deck="b3 b4", sets="ab"), 1, "a4")
    assert (hands(table), table.scores(), table.to_move) == (["b1", "b2"], [1, 0], 0)


def test_a_set_completed_by_drawing_is_laid_and_the_turn_ends():
    table = ask(position("a1 a2 a3 b1", "b2", deck="a4 b3 b4", sets="ab"), 1, "b3")
    assert (log(table)[1:], table.to_move) == (events("0 draws", "0 lays a"), 1)


def test_a_set_dealt_whole_is_laid_with_no_replacement():
    table = dealt_in_order(2, 5, "abc")
    assert (hands(table)[0], log(table)) == ("b1", events("0 lays a"))


def test_hands_emptied_by_the_deal_draw_from_the_starter_on():
    table = dealt_in_order(2, 4, "abc", start_seat=1)
    assert log(table) == events("1 lays b", "0 lays a", "1 draws", "0 draws")


def test_an_empty_hand_draws_at_once_off_turn():
    table = ask(position("a1", "a2", deck="b1 a3 a4 b2 b3 b4", sets="ab"), 1, "a2")
    assert (hands(table), table.to_move) == (["a1 a2", "b1"], 0)


def test_an_asker_left_empty_draws_and_goes_on():
    table = ask(position("a1 a2 a3", "a4 b1", deck="b2 b3 b4", sets="ab"), 1, "a4")
    assert (hands(table), table.to_move) == (["b2", "b1"], 0)


def test_a_hand_emptied_by_its_own_draw_draws_again():
    table = ask(position("a1 a2 a3", "b1", deck="a4 b2 b3 b4", sets="ab"), 1, "a4")
    assert (log(table)[1:], table.to_move) == (events("0 draws", "0 lays a", "0 draws"), 1)


def test_if_an_ask_empties_both_hands_the_seat_asked_draws_first():
    table = ask(position("a1 a2 a3", "a4", deck="b1 b2 b3 b4", sets="ab"), 1, "a4")
    assert hands(table) == ["b2", "b1"]


def test_with_no_deck_an_empty_hand_is_skipped():
    table = ask(position("a1 a2 a3", "a4", "b1 b2", "b3 b4", sets="ab"), 1, "a4")
    assert table.to_move == 2


def test_the_game_ends_when_all_sets_are_laid_and_most_sets_wins():
    table = position("a1 a2 a3", "a4", laid=["b", "c"])
    assert table.winners() == []
    table = ask(table, 1, "a4")
    assert (table.to_move, table.scores(), table.winners()) == (None, [2, 1], [0])


def test_a_tie_is_shared():
    assert ask(position("a1 a2 a3", "a4", laid=["", "b"], sets="ab"), 1, "a4").winners() == [0, 1]


def test_live_play_has_no_cap_on_misses():
    table = position("a1 a2", "a3", "a4", laid=["b"], sets="ab")
    for turn in range(QUARTETS.move_cap + 1):
        table = ask(table, *[(1, "a4"), (2, "a1"), (0, "a3")][turn % 3])
    assert table.to_move is not None


def test_asks_sizes_and_laid_sets_are_public_and_nothing_else_is():
    table = ask(position("a1 a2 a3 b1", "a4 b2", deck="b3 b4", sets="ab"), 1, "a4")
    seen = table.view(None).encode().quartets
    assert list(seen.log) == events("0 hits 1 a4", "0 lays a")
    assert [(p.hand, p.hand_size, p.laid) for p in seen.players] == [([], 1, ["a"]), ([], 1, [])]
    assert (seen.deck, seen.deck_size) == ([], 2)


def test_laid_sets_stand_oldest_first():
    table = position("d1 d2", "d3 d4", laid=["cab"], sets="abcd")
    assert table.encode().quartets.players[0].laid == ["a", "b", "c"]
    units = QUARTETS.describe().components[0].quartets.sets
    assert [unit.to_mya for unit in units] == [*(unit.from_mya for unit in units[1:]), 0]


def test_by_house_rule_the_turn_goes_to_the_seat_asked():
    table = position("a1 b1", "a2 b2", "a3 a4 b3 b4", sets="ab", rules={"turn_to_asked": True})
    assert ask(table, 2, "a2").to_move == 2


def test_by_house_rule_hands_have_another_size():
    dealt = new_game(QUARTETS, 3, seed=1, quartets={"rules": {"hand_size": 3}})
    assert dealt.state.hand_sizes == (3, 3, 3)


def test_by_house_rule_all_cards_are_dealt_from_the_starter_on():
    dealt = new_game(QUARTETS, 7, seed=1, start_seat=5, quartets={"rules": {"deal_all": True}})
    assert (dealt.state.hand_sizes, dealt.state.deck_size) == ((9, 9, 8, 8, 8, 9, 9), 0)
