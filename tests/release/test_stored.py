"""Seeds deal what they dealt in the release, and what it stored means what it meant."""

import json

import pytest

from tests.release import games, surface
from tests.release.record import EXPECTED

STORED = json.loads((EXPECTED / "stored.json").read_text())
GAMES, RECORDS = (
    [json.loads(line) for line in (EXPECTED / name).read_text().splitlines()]
    for name in ("games.jsonl", "records.jsonl")
)


@pytest.fixture(scope="module")
def client():
    with games.loaded_client() as loaded:
        yield loaded


def seed_of(game):
    return f"{game['request']['game']} {game['request']['seed']}"


def assert_holds(tree, released):
    assert games.cut_to(tree, released) == released


@pytest.mark.parametrize("game", GAMES, ids=seed_of)
def test_a_seed_deals_the_same_game(client, game):
    assert_holds(games.as_tree(client.new_game(game["request"]).state), game["start"])


@pytest.mark.parametrize("game", [game for game in GAMES if "moves" in game], ids=seed_of)
def test_a_stored_game_replays_to_the_same_end(client, game):
    assert_holds(games.replay(client, game["start"], game["moves"]), game["end"])


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record["file"])
def test_a_record_file_replays_to_the_same_end(client, record):
    assert_holds(games.replay(client, *games.stored_record(record["file"])), record["end"])


def test_decks_and_component_sets_keep_their_digests(client):
    assert_holds(games.digests(client), STORED["digests"])


def test_the_generator_makes_the_same_set():
    assert games.generated_set_digest() == STORED["generated_set"]


def test_arena_results_sum_up_the_same():
    printed = surface.run("results", surface.SAMPLES / "arena-results-v1.jsonl", "--json")
    assert_holds(json.loads(printed), STORED["arena_results"])


def test_the_bot_plays_with_the_weights_that_the_release_fitted(client):
    """The two sets differ only in their names and weights."""

    def choices(name):
        setup = {"components_name": name}
        answer = client.new_game(game="books-of-time", seed="weights", books_of_time=setup)
        for _ in range(40):
            move = client.choose_move(state=answer.state, baseline="policy", seed=1).move
            yield move.notation
            answer = client.apply_move(state=answer.state, move=move)

    fitted = list(choices("fitted-sample"))
    assert fitted == list(choices("fitted-sample"))
    assert fitted != list(choices("sample"))
