import random

import pytest

from blindhand.check.conformance import check_game
from blindhand.client import Client, Engine, InvalidArgumentError
from blindhand.custom import read_data
from tests.custom.games import Duel, Pig, adapted, variant


def peeking(self, state, seat):
    return Duel.view(self, state, seat) | {"top": state["deck"][0]}


def telling_by_order(self, state, seat):
    hidden = state["hands"][1 - seat] + state["deck"] if seat is not None else []
    return Duel.view(self, state, seat) | {"unseen": hidden}


def remembering(self, state, seat):
    self.last = state
    return Duel.view(self, state, seat)


def shuffling(self, state, move, rng):
    Duel.play(self, state, move, rng)
    random.shuffle(state["deck"])


def aliasing(self, players, rng):
    state = Duel.deal(self, players, rng)
    return state | {"first": state["hands"][0]}


def blanking(self, state, seat):
    state["deck"] = []
    return Duel.view(self, state, seat)


SLIPS = {
    "a view with the deck's top card": ("secret", "view.top", {"view": peeking}),
    "a view whose order tells": ("secret", "view.unseen", {"view": telling_by_order}),
    "a spectator who sees a hand": (
        "secret",
        "spectator",
        {"view": lambda self, state, seat: Duel.view(self, state, seat or 0)},
    ),
    "a view of everything": (
        "secret",
        "every secret",
        {"view": lambda self, state, seat: state, "imagine": lambda self, view, seat, rng: view},
    ),
    "a policy that peeks": (
        "secret",
        "prior reads",
        {"prior": lambda self, state, moves: [int(state["deck"][0][1])] * len(moves)},
    ),
    "an imagine that forgets": (
        "imagine",
        "view.played",
        {"imagine": lambda self, *it: Duel.imagine(self, *it) | {"played": []}},
    ),
    "moves that rest on a secret": (
        "imagine",
        "rests on a secret",
        {"moves": lambda self, state: Duel.moves(self, state)[: 1 + (state["deck"][0] > "c4")]},
    ),
    "an imagine that cheats": (
        "random",
        "keeps data between calls",
        {"view": remembering, "imagine": lambda self, view, seat, rng: self.last},
    ),
    "no end": ("endless", "raise move_cap", {"move_cap": 2}),
    "a play that changes nothing": (
        "endless",
        "never changed the state",
        {"play": lambda self, state, move, rng: None, "move_cap": 50},
    ),
    "a set": (
        "json",
        "state.deck",
        {"deal": lambda self, *it: Duel.deal(self, *it) | {"deck": {1}}},
    ),
    "one list in two places": ("json", "state.first", {"deal": aliasing}),
    "the random module": ("random", "play ignores rng", {"play": shuffling}),
    "a generator of its own": (
        "random",
        "deal has randomness that ignores rng",
        {"deal": lambda self, players, rng: Duel.deal(self, players, random.Random())},
    ),
    "a view that changes the state": ("changes", "state.deck", {"view": blanking}),
    "partners who score apart": ("teams", "differ", {"teams": [[0, 1]]}),
    "no spectator": (
        "fails",
        "view raised TypeError",
        {"view": lambda self, state, seat: Duel.view(self, state, seat + 0)},
    ),
}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_is_reported_in_the_authors_terms(slip):
    code, words, members = SLIPS[slip]
    report = check_game(adapted(variant(Duel, **members)), 0)
    assert [it for it in report.problems if it.code == code and words in it.text], report.problems


@pytest.mark.parametrize("game", [Duel, Pig, "crazy-eights"], ids=str)
def test_a_sound_game_passes(game):
    report = check_game(adapted(game), 0.2)
    assert report.problems == []
    assert report.playouts_per_second > 0


def test_an_open_game_must_say_so_whatever_its_keys_are_called():
    assert check_game(adapted(variant(Pig, is_open=False)), 0).has("secret")


def test_the_keys_that_every_seat_can_tell_are_listed():
    keys = check_game(adapted(Duel), 0).open_keys
    assert "played" in keys
    assert "deck" not in keys


def test_a_misspelt_hook_or_setting_is_noted_and_a_helper_is_not():
    members = dict.fromkeys(("anounce", "playout_moves", "deal_one"), lambda *_: None)
    report = check_game(adapted(variant(Duel, win_weigth=1, **members)), 0)
    assert [note.split()[-1] for note in report.notes] == [
        "announce?",
        "playout_move?",
        "win_weight?",
    ]


def test_a_game_that_cannot_be_dealt_gets_no_note_on_its_secrets():
    report = check_game(adapted(variant(Duel, deal=lambda self, players, rng: {1})), 0)
    assert ([each.code for each in report.problems], report.notes) == (["json"], [])


def test_a_view_is_read_as_the_game_gets_it():
    client = Client(Engine("crazy-eights"))
    state = client.new_game(game="crazy-eights", players=2, seed="1").state
    view = read_data(client.view(state=state, seat=1).state)
    assert view["hand"] == read_data(state)["hands"][1]
    assert type(view["turn"]) is int
    with pytest.raises(InvalidArgumentError, match="custom game"):
        read_data(client.new_game(game="go-fish").state)


def test_the_order_of_a_set_is_found_in_another_process(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "12345")
    (file := tmp_path / "unordered.py").write_text(
        "from blindhand.custom.examples import crazy_eights\n"
        "class Unordered(crazy_eights.CrazyEights):\n"
        "    def moves(self, state):\n"
        "        return list(set(super().moves(state)))\n"
    )
    [problem] = check_game(adapted(file), 0, file).problems
    assert (problem.code, problem.method) == ("random", "moves")


def dealing_from_a_full_deck(self, view, seat, rng):
    state = Duel.imagine(self, view, seat, rng)
    return state | {"deck": rng.sample([f"c{n}" for n in range(9)], 3)}


def never_shuffling(self, view, seat, rng):
    return Duel.imagine(self, view, seat, random.Random(0))


def sorting_the_stock(self, view, seat, rng):
    state = Drawing.imagine(self, view, seat, rng)
    return state | {"stock": sorted(state["stock"])}


class Drawing(Duel):
    """Each round's score goes by a second, shuffled pile."""

    def deal(self, players, rng):
        return super().deal(players, rng) | {"stock": rng.sample(range(10), 10)}

    def scores(self, state):
        return state["stock"][:2] if len(state["played"]) == 6 else [0, 0]

    def imagine(self, view, seat, rng):
        return Duel.imagine(self, view, seat, rng) | {"stock": rng.sample(range(10), 10)}


@pytest.mark.parametrize(
    ("game", "imagine", "words"),
    [
        (Duel, dealing_from_a_full_deck, "where every real state has 1"),
        (Duel, never_shuffling, "whatever its rng"),
        (Drawing, sorting_the_stock, "always puts stock in order"),
    ],
)
def test_states_that_cannot_be_real_are_a_problem(game, imagine, words):
    assert check_game(adapted(game), 0).problems == []
    [problem] = check_game(adapted(variant(game, imagine=imagine)), 0).problems
    assert (problem.code, words in problem.text) == ("imagine", True)


def test_hooks_get_the_moves_in_the_authors_order():
    def own_order(self, state, moves):
        return {tuple(self.moves(state)): moves}[tuple(moves)]

    game = variant(
        Duel,
        moves=lambda self, state: Duel.moves(self, state)[::-1],
        playout_move=lambda self, state, moves, rng: own_order(self, state, moves)[0],
        prior=lambda self, state, moves: [1] * len(own_order(self, state, moves)),
    )
    assert check_game(adapted(game), 0).problems == []
