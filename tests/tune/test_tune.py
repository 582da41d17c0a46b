"""The command, with self-play that costs nothing. Each game tests its own."""

import json
import shlex
from pathlib import Path

import pytest

from blindhand.games.quartets.game import Quartets
from blindhand.learning.weights_file import unpack
from tests.arena.helpers import SMALL_DECK, run, run_json
from tests.learning.lessons import Sums


@pytest.fixture(autouse=True)
def with_sums(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Quartets, "self_play", Sums)
    monkeypatch.setattr(Quartets, "tables_fitted_together", ((2,), (3, 4)))


def tune(*words):
    run_json("tune", "quartetnary", "--workers", 1, *words)
    return json.loads(Path("weights.json").read_text())


def assert_its_command_makes_it_again():
    file = Path("weights.json")
    text = file.read_text()
    file.unlink()
    for command in json.loads(text)["command"].split(" && "):
        run_json(*shlex.split(command)[1:], "--workers", 1)
    assert file.read_text() == text


def tables(document):
    return [fit["players"] for fit in document["fits"]]


def test_every_group_of_tables_is_fitted_by_a_command_that_the_file_holds():
    document = tune("--seed", 5, "--effort", 2)
    assert tables(document) == [[2], [3, 4]]
    assert [fit["curve"]["6"]["seats"] for fit in document["fits"]] == [2, 7]
    assert_its_command_makes_it_again()


def test_the_weights_depend_on_the_seed_and_not_on_the_workers():
    assert tune("--seed", 1) == tune("--seed", 1, "--workers", 2) != tune("--seed", 2)


def test_the_learning_curve_is_reported_and_drawn():
    result = run("tune", "quartetnary", "--players", 3, "--workers", 1, "--plot", "curve.png")
    assert "3 players, round 2 of 3: seats 3, name 0, sum error 0." in result.stderr
    assert Path("curve.png").read_bytes().startswith(b"\x89PNG")


def test_an_owners_components_reach_the_game():
    Path("my deck.json").write_text(json.dumps(SMALL_DECK))
    [fit] = tune("--players", 2, "--components", "my deck.json")["fits"]
    assert fit["curve"]["1"]["name"] == len("small")
    assert_its_command_makes_it_again()


def test_a_fit_goes_on_from_an_earlier_one():
    [first] = tune("--players", 2, "--effort", 10)["fits"]
    Path("weights.json").rename("first.json")
    [second] = tune("--players", 2, "--start", "first.json")["fits"]
    assert second["curve"]["3"]["sum error"] < first["curve"]["3"]["sum error"] / 2
    assert unpack(second["weights"], Sums.architectures).keys() == {"sum"}
    assert_its_command_makes_it_again()


def test_a_file_that_is_fitted_further_in_place_lists_every_run():
    tune("--players", 2)
    assert tune("--start", "weights.json")["command"].count("blindhand tune") == 2
    assert_its_command_makes_it_again()


def test_counts_may_be_refitted_one_at_a_time():
    [_, three] = tune("--players", "2,3", "--seed", 1)["fits"]
    tune("--players", 4, "--seed", 2)
    tune("--players", 4, "--seed", 3)
    document = tune("--players", 2, "--seed", 4, "--keep")
    assert (tables(document), document["fits"][1]) == ([[2], [3], [4]], three)
    assert "--seed 2" not in document["command"]
    assert_its_command_makes_it_again()


def test_a_file_of_the_first_version_is_replaced_but_not_added_to():
    old = {"version": 1, "game": "quartetnary", "command": "blindhand tune", "players": {"2": {}}}
    Path("weights.json").write_text(json.dumps(old))
    assert "holds version 1 weights" in run("tune", "quartetnary").stderr
    assert tune("--no-keep")["version"] == 2


def test_a_broken_run_keeps_the_fits_that_it_finished(monkeypatch):
    class Broken(Sums):
        def play(self, networks, progress, seed):
            if 3 in self.players:
                raise KeyboardInterrupt
            return super().play(networks, progress, seed)

    monkeypatch.setattr(Quartets, "self_play", Broken)
    assert run("tune", "quartetnary", "--workers", 1).exit_code != 0
    assert tables(json.loads(Path("weights.json").read_text())) == [[2]]
    assert_its_command_makes_it_again()


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("--players 1", "expected some of 2,3"),
        ("--effort 0", "must be more than 0"),
        ("--effort nan", "must be more than 0"),
        ("--seed -1", "must be 0 or more"),
        ("--components absent.yaml", "absent.yaml: No such file"),
        ("--components notes.txt", "components: expected fields"),
        ("--start notes.txt", "start: not a weights file"),
        ("--out notes.txt", "not a weights file"),
        ("--out no/weights.json", "there is no folder no"),
    ],
)
def test_a_mistake_is_named_before_the_fit_and_costs_no_file(words, complaint):
    Path("notes.txt").write_text("mine")
    result = run("tune", "quartetnary", *words.split())
    assert (result.exit_code, Path("notes.txt").read_text()) == (1, "mine")
    assert complaint in result.stderr
    assert len(list(Path().iterdir())) == 1


def test_a_fit_that_replays_examples_resumes_to_the_same_weights(monkeypatch):
    class Broken(Sums):
        def play(self, networks, progress, seed):
            if 3 in self.players and progress > 0.5:
                raise KeyboardInterrupt
            return super().play(networks, progress, seed)

    unbroken = tune("--effort", 30)
    Path("weights.json").unlink()
    with monkeypatch.context() as patch:
        patch.setattr(Quartets, "self_play", Broken)
        patch.setattr("blindhand.tune.checkpoint.SECONDS_BETWEEN_SAVES", 0)
        assert run("tune", "quartetnary", "--effort", 30, "--workers", 1).exit_code == 130
    resumed = run("tune", "quartetnary", "--effort", 30, "--workers", 1).stderr
    assert "2 players: resuming after round 90" in resumed
    assert "3,4 players: resuming after round 45" in resumed
    assert json.loads(Path("weights.json").read_text()) == unbroken
    assert [path.name for path in Path().iterdir()] == ["weights.json"]
