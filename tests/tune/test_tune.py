"""The driver, with a Trainer that costs nothing. Each game tests its own Trainer."""

import functools
import json
import random
import shlex
from pathlib import Path

import numpy as np
import pytest
from google.protobuf.json_format import MessageToJson

from blindhand.games.books_of_time.ai import weights
from blindhand.games.books_of_time.game import BooksOfTime
from blindhand.games.quartets.game import Quartets
from blindhand.games.training import Trainer
from tests.arena.helpers import SMALL_DECK, deals_in, run, run_json


class Dice(Trainer):
    """Its weights are what it was told, and all that its jobs answered."""

    rounds = 3

    def __init__(self, players, seed, effort, components=""):
        self.told = [players, seed, effort, components]
        self.rng = random.Random(seed)
        self.results = []

    def jobs(self):
        return [functools.partial(pow, self.rng.randrange(1000), 2) for _ in range(5)]

    def learn(self, results):
        self.results += results
        return f"{len(self.results)} results"

    def weights(self):
        return {"told": self.told, "results": self.results}


@pytest.fixture(autouse=True)
def with_dice(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Quartets, "trainer", Dice)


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


def test_every_player_count_is_fitted_by_a_command_that_the_file_holds():
    fitted = tune("--seed", 5, "--effort", 0.25)["players"]
    assert [each["told"] for each in fitted.values()] == [
        [players, 5, 0.25, ""] for players in Quartets.player_counts
    ]
    assert_its_command_makes_it_again()


def test_the_weights_depend_on_the_seed_and_not_on_the_workers():
    assert tune("--seed", 1) == tune("--seed", 1, "--workers", 2) != tune("--seed", 2)


def test_each_round_is_reported():
    result = run("tune", "quartetnary", "--players", 3, "--workers", 1)
    assert "3 players, round 2 of 3: 10 results" in result.stderr


def test_an_owners_components_reach_the_trainer():
    Path("my deck.json").write_text(json.dumps(SMALL_DECK))
    assert (
        tune("--players", 2, "--components", "my deck.json")["players"]["2"]["told"][3] == "small"
    )
    assert_its_command_makes_it_again()


def test_a_set_that_carries_weights_is_written_again_with_its_fit(monkeypatch):
    class Zeros(Dice):
        def weights(self):
            return weights.write_weights(np.zeros(weights.COUNT))

    monkeypatch.setattr(BooksOfTime, "trainer", Zeros)
    mine = BooksOfTime().describe().components[0].books_of_time
    mine.name = "mine"
    Path("mine.json").write_text(MessageToJson(mine))
    result = run_json("tune", "books-of-time", "--components", "mine.json", "--workers", 1)
    assert (result["players"], result["components"]) == ([2], "mine.fitted.json")

    match = "arena", "books-of-time", "policy", "random", "--deals", 1, "--move-cap", 30
    for name in ("mine", "mine.fitted"):
        run_json(*match, "--load", f"books-of-time={name}.json", "--out", name, "--workers", 1)
    [before], [after] = deals_in(Path("mine")), deals_in(Path("mine.fitted"))
    assert before["start"] == after["start"]
    assert before["games"] != after["games"]


def test_counts_may_be_refitted_one_at_a_time():
    tune("--players", "2,3", "--seed", 1)
    tune("--players", 4, "--seed", 2, "--keep")
    tune("--players", 4, "--seed", 3, "--keep")
    document = tune("--players", 2, "--seed", 4, "--keep")
    assert [each["told"][:2] for each in document["players"].values()] == [[2, 4], [3, 1], [4, 3]]
    assert "--seed 2" not in document["command"]
    assert_its_command_makes_it_again()


def test_a_broken_fit_keeps_the_counts_that_it_finished(monkeypatch):
    def trainer(game, players, *told):
        if players == 3:
            raise KeyboardInterrupt
        return Dice(players, *told)

    monkeypatch.setattr(Quartets, "trainer", trainer)
    assert run("tune", "quartetnary", "--workers", 1).exit_code != 0
    assert list(json.loads(Path("weights.json").read_text())["players"]) == ["2"]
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
