"""Component files: what loads, and what is refused with a clear error."""

import json
from collections import Counter
from pathlib import Path

import pytest
from typer.testing import CliRunner

from blindhand.cli.main import app
from blindhand.client import Client
from blindhand.core.errors import InvalidArgumentError
from blindhand.engine.engine import Engine
from blindhand.games.books_of_time.components.component_set import stand_in
from tests.books_of_time.tables import contrary_weights, new_game, plain_set, state_tree, values_of

SAMPLE = Path(__file__).parents[1] / "samples" / "components-v1-books-of-time.yaml"


def load(components, engine=None):
    return (engine or Engine()).load_components("books-of-time", json.dumps(components).encode())


def front(effect):
    return plain_set({"i3": {"front": effect}})


def above_track(effect):
    return plain_set(science={"above_track": effect})


def test_the_stand_in_set_has_the_size_of_the_printed_game():
    components = stand_in()
    assert [len(book.pages) for book in components.books] == [24, 24, 24]
    assert [len(book.starting_pages) for book in components.books] == [2, 2, 2]
    assert [len(s.tiles) for book in components.books for s in book.objectives] == [3] * 12
    assert len(components.leaves) == 23


def test_the_stand_in_pages_share_fronts_in_pairs_whose_backs_differ():
    components = stand_in()
    assert set(Counter(components.page_front.values()).values()) == {2}
    sides = {(f, components.pages[page].back.text) for page, f in components.page_front.items()}
    assert len(sides) == 72


def test_the_stand_in_set_never_changes_under_its_name():
    assert (stand_in().name, stand_in().digest) == (
        "stand-in@1",
        "d855b606c955aaf83b659c659603c600",
    )


def test_list_games_says_that_the_stand_in_set_is_not_the_publishers():
    game = next(game for game in Client().list_games().games if game.id == "books-of-time")
    assert "not the publisher's card list" in game.description
    assert "not the publisher's card list" in game.components[0].books_of_time.note


PAGE = "books[1].pages[2]"
MISTAKES = {
    "unknown effect": (front({"teleport": 1}), f"{PAGE}.front", "teleport"),
    "unknown action": (front({"action": ["wright"]}), f"{PAGE}.front.action[0]", "mean 'write'"),
    "unknown colour": (front({"write": {"colour": "blue"}}), f"{PAGE}.front.write.colour", "'i3'"),
    "gives nothing": (front({"pay": {"pens": 1}}), f"{PAGE}.front", "gives nothing"),
    "negative": (front({"pens": -1}), f"{PAGE}.front.pens", "from 0 to 50"),
    "too much": (front({"draw": 9}), f"{PAGE}.front.draw", "from 0 to 8"),
    "nested choice": (
        front({"one_of": [{"pens": 1}, {"one_of": [{"pens": 1}, {"paper": 1}]}]}),
        f"{PAGE}.front.one_of[1].one_of",
        "further choices",
    ),
    "dangling symbol on a page": (plain_set({"i3": {"symbol": "d"}}), f"{PAGE}.symbol", "'d'"),
    "dangling symbol in a count": (
        front({"pens": 1, "per": {"pages": "trade", "symbol": "d"}}),
        f"{PAGE}.front.per.symbol",
        "unknown trade symbol",
    ),
    "dangling symbol on a tile": (
        plain_set(tiles=[{"points": 5, "sequence": ["a", "z"]}]),
        "books[0].objectives[0].tiles[0].sequence[1]",
        "'stack0'",
    ),
    "id used twice": (plain_set({"i3": {"id": "S1"}}), f"{PAGE}.id", "used twice"),
    "bonus that turns pages": (
        plain_set({"i3": {"bonus": {"action": ["turn"]}}}),
        f"{PAGE}.bonus",
        "for ever",
    ),
    "benefit that repays its price": (above_track({"files": 5}), "books[0].above_track", "ever"),
    "benefit that steps again": (
        above_track({"advance": {"free": True}}),
        "books[0].above_track",
        "for ever",
    ),
    "too many pages": (
        plain_set(science={"pages": [{"id": f"p{n}"} for n in range(31)]}),
        "books[0].pages",
        "1 to 30 entries, not 31",
    ),
    "too many spaces": (plain_set(science={"track": [{}] * 17}), "books[0].track", "1 to 16"),
    "too many slots": (plain_set() | {"slots": [{}] * 9}, "slots", "2 to 8"),
    "too few leaves": (plain_set() | {"chronicle": {}}, "chronicle.leaves", "15 to 64"),
    "later format": (plain_set() | {"version": 2}, "version", "reads format 1"),
    "no name": (plain_set() | {"name": ""}, "name", "needs a name"),
    "the shipped name": (plain_set() | {"name": "stand-in@1"}, "name", "another component set"),
    "damaged weights": (plain_set() | {"weights": "v1:AAAA"}, "weights", "cut short"),
}


@pytest.mark.parametrize(("components", "field", "cause"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_refused_with_its_place_and_cause(components, field, cause):
    with pytest.raises(InvalidArgumentError) as raised:
        load(components)
    assert raised.value.field == field
    assert cause in raised.value.cause


def test_a_set_too_small_for_the_table_is_refused_at_the_deal():
    components = plain_set()
    del components["books"][2]["objectives"][3]
    with pytest.raises(InvalidArgumentError, match="enough for 3 players, not 4"):
        new_game(0, 4, custom_components=components)


def test_a_loaded_set_is_played_by_name_and_may_be_pinned():
    engine = Engine()
    digest, client = load(plain_set(), engine).digest, Client(engine)
    setup = {"components_name": "PLAIN", "components_digest": digest}
    state = client.new_game(game="books-of-time", books_of_time=setup).state
    assert client.choose_move(state=state).move.notation.startswith("start ")
    state.books_of_time.components_digest = stand_in().digest
    with pytest.raises(InvalidArgumentError, match=f"has digest {digest}"):
        client.choose_move(state=state)


def test_a_sets_own_weights_are_used_and_leave_its_digest_alone():
    def values(**extra):
        position = new_game(0, start_seat=0, custom_components=plain_set() | extra).view(0)
        return position.components.digest, values_of(position)

    (digest, usual), (same_digest, refitted) = values(), values(weights=contrary_weights())
    assert digest == same_digest
    assert usual != refitted


def test_new_weights_are_not_dropped_silently_under_a_name_that_is_taken():
    engine = Engine()
    load(plain_set(), engine)
    with pytest.raises(InvalidArgumentError, match="other weights"):
        load(plain_set() | {"weights": contrary_weights()}, engine)


def check(*arguments, stdin=None):
    return CliRunner().invoke(app, ["check", *arguments], input=stdin)


def test_check_passes_a_file_of_format_1():
    result = check("books-of-time", str(SAMPLE))
    assert (result.exit_code, *result.stdout.splitlines()[:2]) == (
        0,
        "sample is sound. Its digest is 77509d61be470e35d080222d3680905c.",
        "science, 4 pages: Lens | Lens | s3 | s4",
    )


def test_check_names_the_entry_and_the_mistake():
    result = check("books-of-time", "-", stdin=json.dumps(front({"action": ["wright"]})))
    assert result.exit_code == 1
    assert "unknown action 'wright'; did you mean 'write'? (in 'i3')" in result.stderr


@pytest.mark.parametrize("game", ["books-of-time", "quartetnary"])
def test_check_prints_the_shipped_set_in_a_form_that_loads_again(game):
    printed = check(game, "--json").stdout
    assert check(game, "-", stdin=printed).stdout.splitlines()[0] == check(game).stdout.strip()


def errors_of(game, tree):
    result = check(game, "-", stdin=json.dumps(tree))
    assert result.exit_code == 1
    return [line.split(": ")[2] for line in result.stderr.splitlines()]


def test_check_lists_all_the_mistakes_of_a_set_whatever_their_kind():
    pages = {
        "s1": {"symbol": "d", "back": {"draw": 9}},
        "i3": {"front": {"teleport": 1}},
        "t2": {"bonus": {"pens": "many"}},
    }
    components = plain_set(pages, science={"above_track": {"files": 5}})
    components["chronicle"]["leaves"][3]["id"] = "leaf1"
    assert sorted(errors_of("books-of-time", components)) == [
        "books[0].above_track",
        "books[0].pages[0].back.draw",
        "books[0].pages[0].symbol",
        "books[1].pages[2].front",
        "books[2].pages[1].bonus.pens",
        "chronicle.leaves[3].id",
    ]


def test_check_lists_all_the_mistakes_of_a_deck():
    sets = [
        {"id": "a", "cards": ["1", "2", "3"]},
        {"id": "b", "cards": ["1", "2", "3", "4"], "colour": "red"},
        {"id": "B", "cards": ["1", "2", "3", "4"]},
        {"id": "c", "from_mya": "long ago"},
        {"name": "no id"},
    ]
    assert errors_of("quartetnary", {"name": "mine", "sets": sets}) == [
        *("sets[3].from_mya", "sets[0].cards", "sets[1].colour", "sets[2].id", "sets[4].id")
    ]


def test_a_file_with_a_mistake_is_not_loaded_in_part():
    engine = Engine()
    with pytest.raises(InvalidArgumentError):
        load(plain_set() | {"colour": "red"}, engine)
    assert len(engine.catalog.find("books-of-time").describe().components) == 1


def test_every_listed_move_can_be_played_though_an_id_has_a_no_break_space():
    components = plain_set({"t6": {"id": "t\u00a06"}})
    tree = state_tree(components, offer=["t\u00a06", "t7", "t8", "t9"])
    state, client = {"books_of_time": tree | {"deck": tree["deck"][:-1]}}, Client()
    for move in client.list_moves(state=state).moves:
        assert client.apply_move(state=state, move={"notation": move.notation}).move == move
