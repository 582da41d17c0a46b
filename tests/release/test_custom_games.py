"""The release's states, views and records of custom games mean what they meant.

A game may change how it encodes a state, so no test here looks inside one.
"""

import json

import pytest

from blindhand.client import BlindhandError
from tests.release import custom, surface
from tests.release.record import EXPECTED

RELEASED = json.loads((EXPECTED / "custom.json").read_text())
FEW = {"playouts": 4}


@pytest.fixture(scope="module")
def client():
    with custom.loaded_client() as loaded:
        yield loaded


@pytest.mark.parametrize("form", ["state", "view"])
@pytest.mark.parametrize("moment", RELEASED["moments"])
def test_the_same_seat_has_the_same_moves_and_the_bot_picks_one(client, form, moment):
    state, then = custom.read(f"{form}-v1-{moment}.json"), RELEASED["moments"][moment]
    assert custom.legal_moves(client, state) == then["legal_moves"]
    answer = client.choose_move(state=state, seat=then["to_move"], limits=FEW, seed=1)
    assert answer.move.notation in then["legal_moves"]
    with pytest.raises(BlindhandError):
        client.choose_move(state=state, seat=int(not then["to_move"]), limits=FEW)


@pytest.mark.parametrize("moment", RELEASED["moments"])
def test_a_full_state_plays_on_to_the_same_scores(client, moment):
    state, then = custom.read(f"state-v1-{moment}.json"), RELEASED["moments"][moment]
    assert custom.outcome(client, state, then["then"][:1]) == then["after_one_move"]
    assert custom.outcome(client, state, then["then"]) == then["end"]


@pytest.mark.parametrize("name", RELEASED["records"])
def test_a_record_replays_to_the_same_result(client, name):
    assert custom.outcome_of_record(client, custom.read(name)) == RELEASED["records"][name]


@pytest.mark.parametrize("name", RELEASED["decisions"])
def test_a_record_of_decisions_offers_the_same_choices_and_is_reviewed(client, name):
    record = custom.read(name)
    choices = [custom.legal_moves(client, each["view"]) for each in record["decisions"]]
    assert choices == RELEASED["decisions"][name]
    reviewed = client.review(record=record, limits=FEW, seed=1).moves
    assert [each.played.move.notation for each in reviewed] == [
        decision["move"]["notation"] for decision in record["decisions"]
    ]


def test_a_game_saved_in_the_terminal_goes_on(client, tmp_path):
    before, file = custom.read("play-record-v1-hearts.json"), tmp_path / "saved.json"
    file.write_text(json.dumps(before))
    words = "play hearts --game hearts --level beginner --save"
    surface.run(*words.split(), file, typed="1\nq\n")
    after = json.loads(file.read_text())
    assert after["moves"][: len(before["moves"])] == before["moves"] != after["moves"]
    replayed = custom.outcome_of_record(client, {**after, "moves": before["moves"]})
    assert replayed == RELEASED["records"]["play-record-v1-hearts.json"]


@pytest.mark.parametrize("name", ["hearts", "openspiel-euchre"])
def test_a_game_in_arena_results_replays_to_its_stored_scores(client, name):
    file = custom.FOLDER / f"arena-results-v2-{name}.jsonl"
    deal = json.loads(file.read_text().splitlines()[-1])
    flags = "--game", name, "--record", f"{deal['number']}:0"
    record = json.loads(surface.run("results", file, *flags))
    assert custom.outcome_of_record(client, record)["scores"] == deal["games"][0]["scores"]
