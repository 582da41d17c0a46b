"""Other people's decks, card names and ranks."""

import pytest

from blindhand.client import Client, Engine, InvalidArgumentError

CLIENT = Client()
FAMILY = ["Mr", "Mrs", "Master", "Miss"]
FAMILIES = {
    "sets": [{"id": each, "name": f"The {each}s", "cards": FAMILY} for each in ("baker", "cooper")]
}


def families(*hand):
    players = [{"hand": list(hand)}, {"hand_size": 2}]
    return {"quartets": {"custom_deck": FAMILIES, "to_move": 0, "players": players}}


def play_through(**request):
    """A whole game among bots that see only their views."""
    table = CLIENT.new_game(seed="decks", **request)
    for seed in range(2000):
        if table.over:
            return table
        view = CLIENT.view(state=table.state, seat=table.to_move).state
        move = CLIENT.choose_move(state=view, limits={"playouts": 2}, seed=seed).move
        table = CLIENT.apply_move(state=table.state, move={"notation": move.label})
    raise AssertionError("the game did not end")


@pytest.mark.parametrize(("size", "sets"), [(2, 32), (3, 5), (5, 4), (6, 7), (7, 3), (8, 3)])
def test_sets_of_two_to_eight(size, sets):
    deck = {"sets": [{"id": "s0", "cards": list("abcdefgh"[:size])}, *map(str, range(1, sets))]}
    table = play_through(game="quartetnary", quartets={"custom_deck": deck})
    assert sum(table.scores) == sets


@pytest.mark.parametrize(
    ("players", "setup", "books"),
    [
        (8, {}, 13),
        (3, {"rules": {"book_size": 2}}, 26),
        (2, {"ranks": ["Crab", "Sea horse", "Éel", "ray", "7"]}, 5),
        (2, {"ranks": [str(rank) for rank in range(16)]}, 16),
    ],
)
def test_go_fish_with_eight_seats_pairs_or_other_ranks(players, setup, books):
    table = play_through(game="go-fish", players=players, go_fish=setup)
    assert sum(table.scores) == books
    assert table.state.go_fish.ranks == setup.get("ranks", [])


@pytest.mark.parametrize(
    ("sizes", "field", "cause"),
    [
        ((4, 6), "sets[1].cards", "one size"),
        ((9, 9), "sets[0].cards", "2 to 8 cards"),
        ((6,) * 11, "sets", "2 to 10 sets of 6"),
    ],
)
def test_a_deck_of_another_shape_is_refused(sizes, field, cause):
    deck = {"sets": [{"id": f"s{n}", "cards": [{}] * size} for n, size in enumerate(sizes)]}
    with pytest.raises(InvalidArgumentError, match=cause) as refusal:
        CLIENT.new_game(game="quartetnary", quartets={"custom_deck": deck})
    assert refusal.value.field == f"quartets.custom_deck.{field}"


@pytest.mark.parametrize(
    "card", ["baker/2", "baker/Mrs", "BAKER/mrs", "The bakers/Mrs", "Mrs (The bakers)"]
)
def test_a_name_that_every_set_has_is_told_apart_by_its_set(card):
    view = CLIENT.view(state=families(card, "cooper/1"), seat=0).state
    assert view.quartets.players[0].hand == ["baker/2", "cooper/1"]


def test_without_its_set_it_is_ambiguous():
    with pytest.raises(InvalidArgumentError, match="may be any of 'baker/2', 'cooper/2'"):
        CLIENT.view(state=families("Mrs", "cooper/1"), seat=0)


def test_an_id_outranks_a_name_with_its_set():
    deck = {"sets": [{"id": "a", "cards": ["2", "1"]}, "b"]}
    players = [{"hand": ["a/1"]}, {"hand_size": 1}]
    state = {"quartets": {"custom_deck": deck, "to_move": 0, "players": players}}
    assert CLIENT.view(state=state, seat=0).state.quartets.players[0].hand == ["a/1"]


def test_cards_may_be_plain_names():
    short = b"{name: n, sets: [{id: a, cards: [Ada, 7]}, b]}"
    long = b"{name: n, sets: [{id: a, cards: [{name: Ada}, {name: '7'}]}, {id: b}]}"
    assert (
        len({Engine().load_components("quartetnary", each).digest for each in (short, long)}) == 1
    )


def fish(hand, **fields):
    return {"go_fish": {"to_move": 0, "players": [{"hand": hand}, {"hand_size": 3}], **fields}}


def test_the_rank_1_is_the_ace_unless_the_host_has_such_a_rank():
    def first_move(**fields):
        return CLIENT.list_moves(state=fish(["1"], **fields)).moves[0]

    assert first_move().notation == "ask 1 A"
    assert first_move(ranks=["7", "K", "A"]).label == "Ask seat 1 for Aces"
    assert first_move(ranks=["1", "2", "A"]).notation == "ask 1 1"


@pytest.mark.parametrize(
    ("ranks", "cause"),
    [
        (["a"], "2 to 16 ranks, not 1"),
        (list("ab") * 26, "list each rank once"),
        (["a", "b", "Á"], r"ranks\[2\]: 'Á' is used twice"),
        (["a", " "], "needs a name"),
    ],
)
def test_bad_ranks_are_refused(ranks, cause):
    with pytest.raises(InvalidArgumentError, match=cause):
        CLIENT.list_moves(state=fish(["a"], ranks=ranks))
