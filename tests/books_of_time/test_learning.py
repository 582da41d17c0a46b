"""The value network: its weights, old and new, and its fit."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from google.protobuf.json_format import MessageToJson

from blindhand.games.books_of_time.ai.planning import Planner
from blindhand.games.books_of_time.ai.policy import Policy
from blindhand.games.books_of_time.ai.turn import TurnStart
from blindhand.games.books_of_time.ai.value import ARCHITECTURE, POINTS_AN_OUTPUT
from blindhand.games.books_of_time.ai.weights import shipped, value_of
from blindhand.learning.self_play import Fit
from blindhand.search.search import Budget
from tests.arena.helpers import deals_in, run_json
from tests.books_of_time.tables import GAME, new_game, values_of

SAMPLES = Path(__file__).parents[1] / "samples"


def after_first_moves(position, count):
    for _ in range(count):
        position = position.after(position.legal_moves()[0])
    return position.view(position.to_move)


@pytest.mark.parametrize("sample", ["fitted", "fitted-v2"])
def test_stored_weights_give_the_values_that_the_first_release_gave(sample):
    """The second sample holds the first one's weights, written as version 2."""
    fitted = json.loads((SAMPLES / f"components-v1-{sample}-books-of-time.json").read_bytes())
    view = after_first_moves(new_game(0, start_seat=0, custom_components=fitted), 30)
    assert values_of(view)[:6] == pytest.approx([21.07, 18.8, 19.85, 21.35, 19.84, 19.85], abs=0.02)


def test_the_second_releases_own_weights_give_the_values_that_they_gave():
    stored = json.loads((SAMPLES / "weights-v2-second-network-books-of-time.json").read_bytes())
    components = GAME.describe().components[0].books_of_time
    components.weights = stored["fits"][0]["weights"]
    view = after_first_moves(new_game(0, start_seat=0, custom_components=components), 30)
    assert values_of(view)[:6] == pytest.approx(
        [118.54, 117.61, 119.34, 117.62, 115.68, 115.93], abs=0.02
    )


def test_the_search_values_a_position_as_the_fit_sees_it():
    state = after_first_moves(new_game(3), 20).state
    start, value = TurnStart(state), value_of(state.components)
    found = Planner(state, Policy(value), margin=9).best_lines(
        start, state.legal_moves(), Budget(99)
    )
    rows = np.empty((ARCHITECTURE.parts, len(ARCHITECTURE.features)), np.float32)
    assert len(found.by_first_move()) > 3
    for searched, line in found.by_first_move().values():
        points = start.describe_after(line, value, rows)
        predicted = value.network.predict(rows)[0, 0]
        assert searched == pytest.approx(points + POINTS_AN_OUTPUT * predicted, abs=0.01)


def test_the_shipped_network_foresees_the_results_of_new_games():
    features, targets = GAME.self_play([2]).play({"value": shipped()}, 1, seed=0).examples["value"]
    error = (shipped().predict(features) - targets).std()
    assert error < 5 / POINTS_AN_OUTPUT < targets.std()


def test_a_fit_learns_and_its_jobs_give_the_same_answer_anywhere():
    fit = Fit(GAME.self_play([2]), seed=0)
    job = fit.jobs()[0]
    experience, again = job(), pickle.loads(pickle.dumps(job))()
    features, targets = experience.examples["value"]
    assert np.array_equal(targets, again.examples["value"].targets)

    def error():
        return np.square(fit.networks["value"].predict(features) - targets).mean()

    before = error()
    fit.learn([experience] * 4)
    assert error() < before / 2


def test_a_set_that_carries_weights_is_written_again_with_its_fit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mine = GAME.describe().components[0].books_of_time
    mine.name = "mine"
    Path("mine.json").write_text(MessageToJson(mine))
    tune = "tune", "books-of-time", "--effort", 0.001, "--workers", 1
    assert run_json(*tune, "--components", "mine.json")["components"] == "mine.fitted.json"

    match = (
        "arena",
        "books-of-time",
        "policy",
        "random",
        "--deals",
        1,
        "--move-cap",
        60,
        "--seed",
        0,
    )
    for name in ("mine", "mine.fitted"):
        run_json(*match, "--load", f"books-of-time={name}.json", "--out", name, "--workers", 1)
    [before], [after] = deals_in(Path("mine")), deals_in(Path("mine.fitted"))
    assert before["start"] == after["start"]
    assert before["games"] != after["games"]
