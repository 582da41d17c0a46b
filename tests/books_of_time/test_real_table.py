"""ApplyMove on a view, told what turned up."""

import random

import pytest

from blindhand.client import Client
from blindhand.core.errors import InvalidArgumentError
from blindhand.reference.books_of_time.generator import generate
from blindhand.reference.books_of_time.twin import BooksOfTimeTwin
from tests.books_of_time.tables import GAME, decode, new_game, plain_set, state_tree

CLIENT = Client()
LONG_GAME = {"play_last_spread": True, "rotate_start_player": True}


def ids(things):
    return [thing.id for thing in things]


@pytest.mark.parametrize(
    ("players", "start_seat", "setup"),
    [(4, 1, {}), (3, 0, {"custom_components": generate(3), "rules": LONG_GAME})],
)
def test_one_seats_view_is_kept_up_through_a_whole_game(players, start_seat, setup):
    """The twin is the real table. Seat 0 never learns more than it shows."""
    full, rng = new_game(7, players, start_seat, **setup), random.Random(7)
    twin, view = BooksOfTimeTwin(full.encode()), full.view(0).encode()
    dealt, picks, reshuffled = [ids(seat.hand) for seat in twin.seats], [], False
    while (seat := twin.to_move) is not None:
        move, phase, leaves = rng.choice(twin.legal_moves()), twin.phase, twin.leaves_turned
        seen, deck = len(twin.supply.turned_up), len(twin.supply.deck)
        twin.play(move)
        notation, reshuffled = twin.notation(move), reshuffled or len(twin.supply.deck) > deck
        turned_up = {"pages": ids(twin.supply.turned_up[seen:])}
        if turned_up["pages"] and twin.supply.deck:
            turned_up["deck_top_front"] = twin.supply.deck[0].id
        if twin.leaves_turned > leaves < len(twin.chronicle):
            turned_up["leaf"] = twin.chronicle[leaves].id
            turned_up["open_front"] = "".join(ids(twin.chronicle[leaves + 1 : leaves + 2]))
        if phase == "setup":
            picks.append(move[1])
            if twin.phase != "setup":
                hands = [sorted(hand, key=[*picks, *hand].index) for hand in dealt]
                turned_up["hands"] = [{"seat": s, "pages": hands[s]} for s in range(1, players)]
            if seat and len(picks) % 3:
                continue
            notation = "done" if seat else notation
        answer = CLIENT.apply_move(state=view, move={"notation": notation}, turned_up=turned_up)
        view, now = answer.state, answer.state.books_of_time
        assert not any([now.deck, now.random_state, now.chronicle.unturned])
        assert list(answer.scores) == twin.scores()
        if twin.phase != "setup":
            assert [page for page in now.offer if page] == ids(filter(None, twin.supply.offer))
            assert (now.deck_size, set(now.discards)) == (
                len(twin.supply.deck),
                set(ids(twin.supply.discards)),
            )
            assert now.chronicle.turned == ids(twin.chronicle[: twin.leaves_turned])
        if twin.to_move == 0 or twin.phase != "setup":
            listed = {move.notation for move in CLIENT.list_moves(state=view).moves}
            assert listed == set(map(twin.notation, twin.legal_moves()))
    assert (answer.over, list(answer.winners), reshuffled) == (True, twin.winners(), True)


def last_to_move(components=None):
    return decode(state_tree(components, to_move=1)).view(0).encode()


def twins():
    components = plain_set()
    components["chronicle"]["leaves"][20]["name"] = "leaf1"
    return components


def test_a_leaf_whose_front_is_its_own_need_not_be_named():
    turned_up = {"open_front": "leaf9"}
    answer = CLIENT.apply_move(
        state=last_to_move(), move={"notation": "turn trade"}, turned_up=turned_up
    )
    chronicle = answer.state.books_of_time.chronicle
    assert (chronicle.turned, chronicle.open_front, answer.reveals) == (["leaf1"], "leaf9", True)


@pytest.mark.parametrize(
    ("components", "notation", "turned_up", "error"),
    [
        (
            None,
            "draw t6",
            {},
            "turned_up.pages: the move takes 1 page off the deck, but this lists 0",
        ),
        (None, "draw t6", {"pages": ["s2"]}, r"turned_up.pages\[0\]: 's2' was not on top"),
        (None, "refresh t6 t7", {"pages": ["s1", "t9"]}, "turned_up.pages: .* not in the deck"),
        (None, "draw t6", {"pages": ["s1"], "deck_top_front": "t7"}, "turned_up.deck_top_front"),
        (None, "draw t6", {"pages": ["s1"], "open_front": "leaf2"}, "does not turn the chronicle"),
        (None, "draw t6", {"pages": ["s1"], "hands": [{}]}, "turned_up.hands: .* set-up"),
        (None, "turn trade", {}, "turned_up.open_front: a chronicle leaf is required"),
        (None, "turn trade", {"open_front": "leaf1"}, "turned_up.open_front: no leaf with"),
        (None, "turn trade", {"leaf": "leaf3"}, "turned_up.leaf: .* is 'leaf1'"),
        (twins(), "turn trade", {"open_front": "leaf2"}, "turned_up.leaf: .* 'leaf1' or 'leaf21'"),
    ],
)
def test_what_cannot_have_turned_up_is_refused(components, notation, turned_up, error):
    with pytest.raises(InvalidArgumentError, match=error):
        CLIENT.apply_move(
            state=last_to_move(components), move={"notation": notation}, turned_up=turned_up
        )


def test_set_up_does_not_end_with_a_hand_hidden_or_a_page_in_two_places():
    position = new_game(0, start_seat=0)
    for _ in range(3):
        position = position.after(position.legal_moves()[0])
    view, own = position.view(0).encode(), position.encode().books_of_time.players[0].hand
    for move, turned_up, error in [
        (
            position.write_move(position.legal_moves()[0]).notation,
            {},
            "move: the hand of seat 1 is hidden",
        ),
        ("done", {}, "turned_up.hands: .* needs the hand of seat 1"),
        ("done", {"hands": [{"seat": 1, "pages": list(own)}]}, r"pages\[0\]: .* is elsewhere"),
        ("done", {"hands": [{"seat": 0, "pages": list(own)}]}, "seat 0 is known"),
    ]:
        with pytest.raises(InvalidArgumentError, match=error):
            CLIENT.apply_move(state=view, move={"notation": move}, turned_up=turned_up)


def test_other_games_are_told_nothing():
    state = CLIENT.new_game(game="go-fish", seed="a").state
    move = CLIENT.list_moves(state=state).moves[0]
    with pytest.raises(InvalidArgumentError, match="turned_up: this game is played on a full"):
        CLIENT.apply_move(state=state, move=move, turned_up={"pages": ["A"]})


@pytest.mark.parametrize("claim", [{"round": 8}, {"rounds_left": 8}])
def test_a_round_that_the_chronicle_has_not_reached_is_refused(claim):
    with pytest.raises(InvalidArgumentError, match="lists 0 leaves, not 7"):
        decode(state_tree(**claim))
    later = decode(state_tree(rounds_played=9, **claim)).encode()
    assert GAME.decode(later).turn_name() == "Round 10"
