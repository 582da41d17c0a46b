"""Set-up, the chronicle, the rounds and final scoring."""

import pytest

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.books_of_time.components.component_set import stand_in
from tests.books_of_time.tables import Table, new_game, plain_set

SPREAD = plain_set(chronicle=({"pens": 2}, {"paper": 2}))
PASS = "turn trade"


def choose_first_pages(table):
    """Each seat takes pages in the order of its hand."""
    while table.state.phase == "setup":
        seat = table.state.to_move
        pages = list(table.state.players[seat].hand[:3])
        table.play(f"start {pages[0]}", f"keep {pages[1]}", f"keep {pages[2]}")


def rounds_of(table):
    """Plays to the end. Gives each round's first state."""
    firsts = []
    while table.position.to_move is not None:
        firsts.append(table.state)
        table.play(*[PASS] * len(table.state.players))
    return firsts


@pytest.mark.parametrize("players", [1, 5])
def test_the_game_is_for_two_to_four(players):
    with pytest.raises(InvalidArgumentError, match="2 to 4 players"):
        new_game(0, players)


def test_each_seat_starts_with_two_pens_two_paper_ten_points_and_markers_at_the_bottom():
    for player in new_game(0, 4).encode().books_of_time.players:
        assert (player.pens, player.paper, player.files, player.points) == (2, 2, 0, 10)
        assert [book.track for book in player.books] == [0, 0, 0]


def test_each_seat_starts_with_three_books_of_two_starting_pages_open_at_the_front():
    for player in new_game(0).encode().books_of_time.players:
        assert [(list(book.pages), book.turned) for book in player.books] == [
            ([f"{colour}-i", f"{colour}-ii"], 0) for colour in ("science", "industry", "trade")
        ]


def test_each_seat_gets_a_random_public_stack_of_each_colour_with_the_smallest_tile_on_top():
    views = [new_game(seed, 4).view(None).encode().books_of_time for seed in range(30)]
    for colour, printed in enumerate(stand_in().books):
        smallest = {stack.id: min(t.points for t in stack.tiles) for stack in printed.objectives}
        books = [player.books[colour] for player in views[0].players]
        assert {book.objectives: book.objective.points for book in books} == smallest
        assert {view.players[0].books[colour].objectives for view in views} == set(smallest)


def test_the_chronicle_is_fifteen_of_twenty_three_leaves_shuffled():
    chronicles = [new_game(seed).encode().books_of_time.chronicle.unturned for seed in range(9)]
    assert {len(set(leaves)) for leaves in chronicles} == {15}
    assert len({leaf for leaves in chronicles for leaf in leaves}) == 23


def test_the_start_player_is_drawn_at_random_unless_named():
    assert {new_game(seed, 3).to_move for seed in range(20)} == {0, 1, 2}
    assert {new_game(seed, 3, start_seat=0).to_move for seed in range(20)} == {0}


def test_of_six_pages_dealt_one_is_written_free_two_are_kept_in_order_and_three_discarded():
    table = Table(position=new_game(1, start_seat=0, custom_components=plain_set()))
    hands = [list(player.hand) for player in table.state.players]
    assert [len(hand) for hand in hands] == [6, 6]
    for hand in hands:
        table.play(f"start {hand[5]}", f"keep {hand[4]}", f"keep {hand[0]}")
    for hand, player in zip(hands, table.state.players, strict=True):
        assert hand[5] in [book.pages[0] for book in player.books]
        assert list(player.board) == [hand[4], hand[0], ""]
        assert (player.pens, player.paper, player.points) == (2, 2, 11)
    assert set(table.state.discards) == {page for hand in hands for page in hand[1:4]}


def test_first_pages_stay_secret_until_all_have_chosen():
    table = Table(position=new_game(1, start_seat=0, custom_components=plain_set()))
    hand = list(table.first.hand)
    table.play(f"start {hand[0]}", f"keep {hand[1]}", f"keep {hand[2]}")
    rival = table.position.view(1).encode().books_of_time.players[0]
    assert not any([*rival.hand, *rival.chosen, *rival.board])
    assert [len(book.pages) for book in rival.books] == [2, 2, 2]


def test_the_offer_of_four_is_dealt_and_then_bonuses_that_draw_are_taken_in_turn_order():
    drawing = {f"{c}{n}": {"bonus": {"draw": 1}} for c in "sit" for n in range(1, 10)}
    table = Table(position=new_game(1, 3, start_seat=1, custom_components=plain_set(drawing)))
    assert not table.state.offer
    choose_first_pages(table)
    order = []
    while table.state.phase == "setup-bonuses":
        assert len(table.moves("draw ")) == 4
        order.append(table.state.to_move)
        table.play("draw-top")
    assert order == [1, 2, 0]
    assert (table.state.round, table.state.to_move) == (1, 1)


def test_a_turn_is_one_action_and_passes_to_the_left():
    table = Table(position=new_game(1, 3, start_seat=2, custom_components=plain_set()))
    choose_first_pages(table)
    assert [table.play(PASS).state.to_move for _ in range(4)] == [0, 1, 2, 0]


def test_there_is_no_pass_since_pages_can_always_be_turned():
    blank = plain_set({f"{c}I": {"front": {}} for c in "sit"})
    table = Table(blank, {"points": 0})
    assert {move.split()[0] for move in table.moves()} == {"turn", "draw", "draw-top"}


def test_one_side_of_the_chronicle_may_be_taken_before_the_action():
    table = Table(SPREAD).play("chronicle left")
    assert table.goods[:2] == (2, 0)
    assert not table.moves("chronicle")
    assert table.play(PASS).turn_is_over


def test_one_side_of_the_chronicle_may_be_taken_after_the_action():
    table = Table(SPREAD).play(PASS)
    assert table.moves() == {"chronicle left", "chronicle right", "end"}
    assert table.play("chronicle right").turn_is_over
    assert table.goods[:2] == (0, 2)


def test_the_chronicle_is_optional():
    table = Table(SPREAD).play(PASS, "end")
    assert table.turn_is_over
    assert table.goods[:2] == (0, 0)


def test_the_chronicle_cannot_be_used_in_the_middle_of_an_action():
    assert not Table(SPREAD).play("draw-top").moves("chronicle")


def test_a_rivals_use_does_not_spend_the_chronicle():
    assert "chronicle left" in Table(SPREAD).play("chronicle left", PASS).moves()


def test_the_chronicle_turns_after_each_round_to_show_a_back_and_the_next_front():
    components = plain_set()
    components["chronicle"]["leaves"][0]["back"] = {"files": 1}
    components["chronicle"]["leaves"][1]["front"] = {"files": 2}
    table = Table(components).play(PASS)
    assert not table.state.chronicle.turned
    chronicle = table.play(PASS).state.chronicle
    assert list(chronicle.turned) == ["leaf1"]
    assert (chronicle.left_text, chronicle.right_text) == ("Gain 1 file", "Gain 2 files")


def test_turning_the_last_chronicle_leaf_ends_the_game_after_fifteen_rounds():
    assert [state.round for state in rounds_of(Table(rounds_played=12))] == [13, 14, 15]


def test_the_bookmark_is_reached_with_three_rounds_left():
    rounds = rounds_of(Table(rounds_played=11))
    assert [state.bookmark_reached for state in rounds] == [False, True, True, True]


def test_play_last_spread_adds_a_sixteenth_round():
    table = Table(rounds_played=14, rules={"play_last_spread": True})
    assert [state.round for state in rounds_of(table)] == [15, 16]


def test_the_same_seat_starts_every_round():
    assert [state.to_move for state in rounds_of(Table(rounds_played=12))] == [0, 0, 0]


def test_rotate_start_player_shifts_the_first_seat_each_round():
    table = Table(rounds_played=12, rules={"rotate_start_player": True})
    assert [state.to_move for state in rounds_of(table)] == [0, 1, 0]


def score_of(components=None, **first):
    return Table(components, first).play().first.score


@pytest.mark.parametrize(
    ("tile", "meets", "falls_short"),
    [
        ({"symbols": ["a", "a", "b"]}, "s2 s1 s4 s7", "s1 s2 s5"),
        ({"groups": [2, 2]}, "s3 s2 s5 s6", "s1 s4 s7 s2"),
        ({"different": 3}, "s3 s1 s2", "s1 s4 s2"),
        ({"sequence": ["a", "b"], "gaps": True}, "s1 s3 s2", "s2 s1"),
        ({"sequence": ["a", "b"]}, "s3 s1 s2", "s1 s3 s2"),
    ],
)
def test_each_kind_of_objective_scores_all_or_nothing(tile, meets, falls_short):
    components = plain_set(tiles=[{"points": 12, **tile}])
    for pages, points in ((meets, 12), (falls_short, 0)):
        science = {"pages": [*pages.split(), "sI", "sII"]}
        assert score_of(components, science=science).objectives == points


def test_only_the_top_tile_of_a_stack_scores():
    pages = ["s1", "s4", "sI", "sII"]
    scores = [score_of(science={"pages": pages, "objectives_discarded": n}) for n in range(4)]
    assert [score.objectives for score in scores] == [10, 20, 0, 0]


def test_an_objective_counts_only_the_book_of_its_colour():
    science, trade = {"pages": ["s1", "sI", "sII"]}, {"pages": ["t1", "tI", "tII"]}
    assert score_of(science=science | {"objectives_discarded": 1}, trade=trade).objectives == 10


def test_the_top_of_a_track_scores_two_points_a_leaf_with_the_starting_pages():
    pages = ["s2", "sI", "sII"]
    assert [score_of(science={"pages": pages, "track": n}).tracks for n in (4, 5)] == [0, 6]


def test_leftover_tokens_are_pooled_and_score_a_point_for_every_five():
    score = score_of(pens=4, paper=4, files=6)
    assert (score.leftovers, score.total) == (2, 12)


@pytest.mark.parametrize(
    ("first", "second", "winners"),
    [
        ({"points": 11}, {"files": 4}, [0]),
        ({"pens": 4}, {"files": 1}, [1]),
        ({"files": 1, "pens": 3}, {"files": 1}, [0, 1]),
    ],
    ids=["most points", "then most files", "then shared"],
)
def test_the_winner_has(first, second, winners):
    assert (
        Table(None, first, second, rounds_played=14).play(PASS, PASS).position.winners() == winners
    )
