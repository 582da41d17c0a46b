"""Seeds deal what they dealt in the release, and what it stored means what it meant."""

import json
import re

import pytest

from blindhand.client import Client
from tests.release import games, record_samples, surface
from tests.release.record import EXPECTED

STORED = json.loads((EXPECTED / "stored.json").read_text())
ARENA_RESULTS = json.loads((EXPECTED / "arena-results-v2.json").read_text())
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
    names_a_set = re.search(r"(deck|components)_?name", json.dumps(game["request"]), re.IGNORECASE)
    dealt = (client if names_a_set else Client()).new_game(game["request"])
    assert_holds(games.as_tree(dealt.state), game["start"])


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


@pytest.mark.parametrize("name", ARENA_RESULTS)
def test_arena_results_of_version_2_sum_up_the_same(name):
    printed = surface.run("results", surface.SAMPLES / name, "--json")
    assert_holds(json.loads(printed), ARENA_RESULTS[name])


@pytest.mark.parametrize(("name", "game"), record_samples.WEIGHTS_FILES.items())
def test_a_fit_goes_on_from_a_weights_file_of_version_2(name, game, tmp_path):
    def weights_after(*flags):
        out = tmp_path / "weights.json"
        surface.run("tune", game, *record_samples.BRIEFLY, "--out", out, *flags)
        return json.loads(out.read_text())["fits"][0]["weights"]

    assert weights_after("--start", surface.SAMPLES / name) != weights_after()


@pytest.mark.parametrize(
    "file", ["components-v1-fitted-books-of-time.json", record_samples.TUNED_SET.name]
)
def test_the_bot_plays_with_the_weights_that_a_release_fitted(client, file):
    fitted_set = json.loads((surface.SAMPLES / file).read_text())

    def choices(components):
        setup = {"custom_components": components}
        answer = client.new_game(game="books-of-time", seed="weights", books_of_time=setup)
        for _ in range(40):
            move = client.choose_move(state=answer.state, baseline="policy", seed=1).move
            yield move.notation
            answer = client.apply_move(state=answer.state, move=move)

    fitted = list(choices(fitted_set))
    assert fitted == list(choices(fitted_set))
    assert fitted != list(choices({**fitted_set, "weights": ""}))
