"""The six actions, and the effects that they lead to."""

import pytest

from blindhand.core.errors import InvalidArgumentError
from blindhand.v1 import game_pb2
from tests.books_of_time.tables import PAGES, Table, plain_set

RICH = {"pens": 20, "paper": 20}


def with_ability(effect, pages=None, **first):
    """Plays the right page of the Science book, which has this ability."""
    components = plain_set({"sI": {"front": effect}, **(pages or {})})
    return Table(components, first)


def used(effect, **first):
    return with_ability(effect, **first).play("activate science right")


def science(pages, turned=0, **more):
    return {"science": {"pages": pages.split(), "turned": turned, **more}}


# Activate.


def test_a_book_shows_the_back_of_the_last_leaf_turned_and_the_front_of_the_next():
    components = plain_set({"s1": {"back": {"files": 1}}, "sI": {"front": {"files": 2}}})
    book = Table(components, science("s1 sI sII", 1)).science
    assert (book.left_text, book.right_text) == ("Gain 1 file", "Gain 2 files")


def test_the_inside_cover_may_carry_an_ability():
    table = Table(plain_set(science={"cover": {"files": 3}}))
    assert table.moves("activate trade") == {"activate trade right"}
    assert table.play("activate science left").goods == (0, 0, 3, 10)


@pytest.mark.parametrize("sides", [("left", "right"), ("right", "left")])
def test_both_pages_of_one_book_may_be_used_in_either_order_and_then_the_page_turns(sides):
    table = Table(None, science("s1 sI sII", 1)).play(f"activate science {sides[0]}")
    assert table.moves() == {f"activate science {sides[1]}", "done"}
    assert table.science.turned == 1
    assert table.play(f"activate science {sides[1]}").turn_is_over
    assert (table.goods, table.science.turned) == ((1, 1, 0, 10), 2)


def test_one_page_alone_may_be_used():
    table = Table(None, science("s1 sI sII", 1)).play("activate science left", "done")
    assert (table.goods, table.science.turned) == ((0, 1, 0, 10), 2)


def test_an_ability_is_paid_in_full_and_the_first_may_pay_for_the_second():
    table = with_ability({"pay": {"paper": 2}, "points": 5}, paper=1, **science("s1 sI sII", 1))
    assert table.moves("activate science") == {"activate science left"}
    assert table.play("activate science left", "activate science right").goods == (0, 0, 0, 15)


def test_an_ability_is_finished_before_the_other_begins():
    table = used({"draw": 1}, **science("s1 sI sII", 1))
    assert not table.moves("activate")
    assert table.play("draw-top").moves() == {"activate science left", "done"}


def test_a_book_with_no_usable_ability_cannot_be_activated():
    assert not with_ability({"pay": {"pens": 1}, "points": 5}).moves("activate science")


def test_a_page_that_an_ability_writes_goes_in_a_different_book():
    assert used({"write": {"free": True}}, board=["s1", "i1"]).moves() == {"write i1", "done"}


def test_activating_the_last_leaf_closes_the_book_and_pays_every_bonus():
    table = Table(None, science("s1 sI sII", 2)).play("activate science right", "done")
    assert (table.goods, table.science.turned) == ((1, 0, 0, 13), 0)


def test_with_play_last_spread_a_book_shows_its_back_cover_before_it_closes():
    components, rules = plain_set(science={"back_cover": {"files": 2}}), {"play_last_spread": True}
    table = Table(components, science("sI sII", 1), rules=rules)
    table.play("activate science right", "done", "turn trade")
    assert (table.goods, table.science.turned) == ((1, 0, 0, 10), 2)
    table.play("activate science right", "done")
    assert (table.goods, table.science.turned) == ((1, 0, 2, 12), 0)


# Write.


@pytest.mark.parametrize(("page", "left"), [("s1", (18, 18)), ("s2", (19, 19)), ("s3", (20, 19))])
def test_writing_costs_the_price_of_the_slot_and_pays_the_bonus(page, left):
    table = Table(None, {"board": ["s1", "s2", "s3"], **RICH}).play(f"write {page}")
    assert table.goods == (*left, 0, 11)


def test_a_page_goes_in_where_its_book_is_open_and_becomes_the_current_page():
    table = Table(None, {"board": ["s1"], **RICH, **science("sI sII", 1)}).play("write s1")
    assert (list(table.science.pages), table.science.turned) == (["sI", "s1", "sII"], 1)


def test_any_number_of_pages_may_be_written_in_any_mix_of_books_and_gaps_stay():
    table = Table(None, {"board": ["s1", "i1", "t1"], **RICH}).play("write i1")
    assert list(table.first.board) == ["s1", "", "t1"]
    assert table.moves() == {"write s1", "write t1", "done"}
    assert table.play("write t1", "done").turn_is_over


def test_a_bonus_may_pay_for_the_next_write():
    components = plain_set({"s3": {"bonus": {"pens": 1, "paper": 1}}})
    table = Table(components, {"board": ["", "s2", "s3"], "paper": 1})
    assert table.moves("write") == {"write s3"}
    assert table.play("write s3", "write s2").goods == (0, 0, 0, 11)


@pytest.mark.parametrize(
    ("grant", "left"),
    [({}, (18, 18)), ({"discount": {"pens": 3}}, (20, 18)), ({"free": True}, (20, 20))],
)
def test_a_granted_write_is_at_full_price_discounted_or_free(grant, left):
    assert used({"write": grant}, board=["i1"], **RICH).play("write i1").goods[:2] == left


def test_a_file_stands_in_for_one_pen_or_one_paper_but_not_both():
    assert Table(None, {"board": ["", "s2", "s3"], "files": 1}).moves("write") == {"write s3"}
    assert Table(None, {"board": ["", "s2"], "files": 2}).play("write s2").goods == (0, 0, 0, 11)


def test_pens_and_paper_go_before_files():
    table = Table(None, {"board": ["s1"], "pens": 1, "paper": 5, "files": 5}).play("write s1")
    assert table.goods[:3] == (0, 3, 4)


def test_a_move_may_name_its_payment():
    position = Table(None, {"board": ["s1"], "pens": 2, "paper": 2, "files": 3}).position
    move = position.read_move(game_pb2.Move(notation="write s1 pay 1/0/3"))
    assert position.write_move(move).notation == "write s1 pay 1/0/3"
    after = position.after(move).encode().books_of_time.players[0]
    assert (after.pens, after.paper, after.files) == (1, 2, 0)
    for payment, cause in (("0/0/4", "spends 4 files, out of 3"), ("1/1/1", "does not make up")):
        with pytest.raises(InvalidArgumentError, match=cause):
            position.read_move(game_pb2.Move(notation=f"write s1 pay {payment}"))


# Close.


def test_closing_pays_the_leaves_before_the_current_page_and_opens_the_book_at_the_front():
    components = plain_set({"sI": {"bonus": {"files": 9}}})
    table = Table(components, science("s1 s2 sI sII", 2)).play("close science")
    assert (table.goods, table.science.turned, table.turn_is_over) == ((0, 0, 0, 12), 0, True)


def test_a_book_open_at_the_front_cannot_be_closed():
    assert Table(None, science("sI sII", 1)).moves("close") == {"close science"}


def test_the_order_of_bonuses_is_the_players_choice_but_fixed_gains_are_taken_unasked():
    bonuses = {"s1": {"bonus": {"draw": 1}}, "s2": {"bonus": {"write": {"free": True}}}}
    table = Table(plain_set(bonuses), science("s1 s2 s3 sI sII", 3)).play("close science")
    assert (table.moves(), table.first.points) == ({"bonus s1", "bonus s2"}, 11)
    assert table.play("bonus s1", "draw t6").moves() == {"write t6", "done"}


def test_a_bonus_that_counts_is_not_taken_unasked_since_it_may_be_worth_more_later():
    counting = {"files": 1, "per": {"board": "any"}}
    components = plain_set({"s1": {"bonus": {"draw": 1}}, "s2": {"bonus": counting}})
    table = Table(components, science("s1 s2 sI sII", 2)).play("close science")
    assert table.play("bonus s1", "draw t6").first.files == 1


# Draw.


def test_the_draw_action_takes_exactly_two_pages_from_the_offer_or_the_deck():
    table = Table().play("draw t7")
    assert table.moves() == {"draw t6", "draw s1", "draw t8", "draw t9", "draw-top"}
    assert table.play("draw-top").turn_is_over
    assert list(table.first.board) == ["s2", "t7", ""]


def test_the_offer_is_refilled_after_each_page():
    assert list(Table().play("draw t7", "draw s1").state.offer) == ["t6", "s2", "t8", "t9"]


def test_two_points_discard_any_part_of_the_offer_once_before_picking():
    table = Table()
    assert len(table.moves("refresh")) == 15
    table.play("refresh t6 t8")
    assert (list(table.state.offer), table.first.points) == (["s1", "t7", "s2", "t9"], 8)
    assert list(table.state.discards) == ["t6", "t8"]
    assert not table.moves("refresh")
    assert table.play("draw s1", "draw s2").turn_is_over
    assert not Table().play("draw t6").moves("refresh")


def test_points_cannot_be_spent_below_zero():
    assert not Table(None, {"points": 1}).moves("refresh")
    assert Table(None, {"points": 2}).play("refresh t6").first.points == 0


def test_a_new_page_pushes_only_the_unbroken_run_up_to_the_first_gap():
    table = Table(None, {"board": ["i1", "", "i3"]}).play("draw t6")
    assert list(table.first.board) == ["t6", "i1", "i3"]


def test_a_page_pushed_off_the_end_is_discarded():
    table = Table(None, {"board": ["i1", "i2", "i3"]}).play("draw t6")
    assert (list(table.first.board), list(table.state.discards)) == (["t6", "i1", "i2"], ["i3"])


def test_the_discards_are_reshuffled_when_a_page_is_needed():
    table = Table(deck=["s1"]).play("draw-top")
    assert (table.state.deck_size, len(table.state.discards)) == (0, 22)
    table.play("draw-top")
    assert (table.state.deck_size, len(table.state.discards)) == (21, 0)
    assert list(table.state.deck) != sorted(table.state.deck, key=PAGES.index)


def test_with_no_pages_left_anywhere_a_seat_takes_what_there_is():
    hoard = {
        c: {"pages": [*(p for p in PAGES[:-1] if p[0] == c[0]), f"{c[0]}I", f"{c[0]}II"]}
        for c in ("science", "industry", "trade")
    }
    table = Table(second=hoard, offer=["t9", "", "", ""])
    assert table.moves("draw") == {"draw t9"}
    assert table.play("draw t9").turn_is_over
    assert not table.moves("draw")


def test_the_offers_backs_are_public_but_the_decks_top_shows_only_its_front():
    components = plain_set({"s4": {"name": "s1", "back": {"files": 9}}})
    views = [
        Table(components, deck=deck).position.view(0).encode().books_of_time
        for deck in (["s1", "s4"], ["s4", "s1"])
    ]
    assert views[0] == views[1]
    assert (views[0].deck_top_front, list(views[0].deck)) == ("s1", [])
    assert Table(components, offer=["s4"]).position.view(0).encode().books_of_time.offer[0] == "s4"


# Advance.


def test_a_step_costs_the_price_of_the_next_space_and_gives_its_benefit():
    table = Table(None, {"pens": 3, "science": {"track": 2}}).play("advance science")
    assert (table.goods, table.science.track) == ((0, 0, 0, 13), 3)


def test_any_number_of_steps_may_be_taken_on_any_mix_of_tracks():
    table = Table(None, RICH).play("advance science", "advance trade", "advance science", "done")
    assert [book.track for book in table.first.books] == [2, 0, 1]
    assert table.turn_is_over


def test_a_step_may_instead_discard_the_top_objective_unfulfilled_for_one_listed_benefit():
    table = Table(None, {"pens": 1}).play("advance science objective 2")
    assert table.goods == (0, 3, 0, 10)
    assert (table.science.track, table.science.objective.points) == (1, 20)


def test_the_tiles_of_a_stack_share_their_benefits_and_the_last_may_go_too():
    table = Table(None, {"pens": 1}).play(*["advance science objective 1"] * 3)
    assert table.goods == (4, 0, 0, 10)
    assert not table.science.HasField("objective")
    assert table.moves("advance science") == {"advance science"}


def test_the_objective_option_is_not_open_on_the_step_onto_the_top_space():
    def options(track):
        return len(Table(None, {**RICH, "science": {"track": track}}).moves("advance science"))

    assert [options(track) for track in (3, 4, 5)] == [3, 1, 1]


def test_at_the_top_the_last_price_buys_the_benefit_above_as_often_as_it_can_be_paid():
    table = Table(None, {"pens": 10, "science": {"track": 5}})
    table.play("advance science", "advance science")
    assert (table.goods, table.science.track) == ((0, 0, 0, 24), 5)


def test_spaces_are_shared():
    table = Table(None, {"pens": 5, "science": {"track": 4}}, {"science": {"track": 5}})
    assert table.play("advance science").science.track == 5


def test_a_granted_step_may_be_held_to_one_colour_and_repeated():
    table = used({"advance": {"times": 2, "colour": "trade", "free": True}})
    assert not table.moves("advance science")
    assert table.play("advance trade", "advance trade").turn_is_over
    assert table.goods == (0, 0, 0, 13)


# Turn Pages.


def test_turn_pages_turns_a_leaf_in_at_least_one_book_and_pays_the_current_bonus_of_all_three():
    components = plain_set({"sII": {"bonus": {"files": 1}}, "iI": {"bonus": {"pens": 1}}})
    table = Table(components)
    assert len(table.moves("turn")) == 7
    assert table.play("turn science trade").goods == (1, 0, 1, 11)
    assert [book.turned for book in table.first.books] == [1, 0, 1]


def test_turning_a_last_leaf_closes_that_book_first():
    table = Table(plain_set({"sI": {"bonus": {"files": 1}}}), science("sI sII", 1))
    assert table.play("turn science").goods == (0, 0, 2, 13)
    assert table.science.turned == 0


# Effects.


def test_tokens_are_unlimited():
    assert used({"pens": 50}, pens=100_000).first.pens == 100_050


def test_a_price_may_be_pages_of_named_colours_from_the_board():
    effect = {"pay": {"discard": ["any", "trade"]}, "points": 6}
    assert not with_ability(effect, board=["s1", "i1"]).moves("activate science")
    table = used(effect, board=["t1", "i1", "s1"])
    assert table.moves() == {"discard t1"}
    table.play("discard t1", "discard s1")
    assert (list(table.first.board), table.first.points) == (["", "i1", ""], 16)
    assert list(table.state.discards) == ["s1", "t1"]


def test_a_condition_may_ask_for_a_page_of_each_colour_on_the_board():
    effect = {"needs": {"board": ["science", "industry", "trade"]}, "points": 6}
    assert not with_ability(effect, board=["s1", "s2", "t1"]).moves("activate science")
    assert used(effect, board=["s1", "i1", "t1"]).first.points == 16


@pytest.mark.parametrize(
    ("count", "files"),
    [
        ({"pages": "science"}, 5),
        ({"pages": "any", "every": 2}, 4),
        ({"pages": "science", "symbol": "a"}, 2),
        ({"different_symbols": "science"}, 2),
        ({"steps": "any", "at_most": 3}, 3),
        ({"board": "trade"}, 1),
    ],
)
def test_a_reward_may_scale_with_a_count(count, files):
    first = {"board": ["t1", "i1"], **science("sI s1 s4 s2 sII", track=4)}
    assert used({"files": 1, "per": count}, **first).first.files == files


def test_a_choice_offers_only_what_can_be_paid():
    table = used({"one_of": [{"pens": 1}, {"pay": {"pens": 1}, "points": 5}, {"files": 1}]})
    assert table.moves() == {"choose 1", "choose 3", "done"}
    assert table.play("choose 3").goods == (0, 0, 1, 10)


def test_a_bonus_with_a_price_may_be_declined():
    components = plain_set({"s1": {"bonus": {"pay": {"points": 4}, "files": 1}}})
    table = Table(components, science("s1 sI sII", 1)).play("close science")
    assert table.moves() == {"choose 1", "done"}
    assert table.play("done").goods == (0, 0, 0, 10)


def test_a_granted_action_follows_its_usual_rules_and_leaves_the_book_in_use_alone():
    table = used({"action": ["activate", "turn"]})
    assert not [move for move in table.moves() if "science" in move or "draw" in move]
    assert table.play("activate trade right").turn_is_over
    assert [book.turned for book in table.first.books] == [1, 0, 1]
