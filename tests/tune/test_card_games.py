"""A card game's way from its file to a fitted bot."""

import json
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from blindhand.cards.ai.self_play import CardSelfPlay
from blindhand.cards.library import courtiers
from blindhand.client import Client
from blindhand.core.messages import to_tree
from blindhand.engine.engine import Engine
from tests.arena.helpers import BLINDHAND, run, run_json

pytestmark = pytest.mark.filterwarnings("always::blindhand.cards.ai.fitted.UnusedWeightsWarning")

RULES, WEIGHTS = Path("rules/mine.py"), Path("rules/high-card.weights.json")
BRIEF = "--effort", 0.001, "--match-seconds", 0, "--workers", 1
TUNE = "tune", "--game", RULES, *BRIEF
STALE = "warning: high-card.weights.json is not used: the rules have changed"


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    RULES.parent.mkdir()
    shutil.copy(Path(__file__).with_name("high_card.py"), RULES)


def change_the_rules():
    RULES.write_text(RULES.read_text().replace("return sum(", "return -sum("))


def arena(hero="policy", *more):
    return "arena", "high-card", hero, "random", "--game", RULES, "--seed", 1, "--workers", 1, *more


def interrupt_a_fit(monkeypatch):
    play = CardSelfPlay.play

    def play_half(self, networks, progress, seed):
        if progress > 0.5:
            raise KeyboardInterrupt
        return play(self, networks, progress, seed)

    with monkeypatch.context() as patch:
        patch.setattr(CardSelfPlay, "play", play_half)
        patch.setattr("blindhand.tune.checkpoint.SECONDS_BETWEEN_SAVES", 0)
        assert "the same command resumes" in run(*TUNE).stderr
    assert not WEIGHTS.exists()


def test_a_game_plays_without_weights_and_far_better_with_those_that_it_finds():
    before = run_json(*arena())
    assert before["low"] < 0.5 < before["high"]
    assert run_json(*arena("expert:playouts=50", "--deals", 40))["low"] > 0.5
    fit = run_json(*TUNE, "--effort", 0.005, "--match-seconds", 0.3)
    assert Path(fit["out"]).samefile(WEIGHTS)
    assert fit["match"]["low"] < fit["match"]["gain"] < fit["match"]["high"]
    assert run_json(*arena())["low"] > 0.65
    assert run_json(*arena("policy:weights=none"))["win_share"] == before["win_share"]


def test_the_files_command_makes_it_again_on_other_workers(monkeypatch):
    run_json(*TUNE, "--option", "hand_size=2")
    text = WEIGHTS.read_text()
    run_json(*TUNE)
    assert json.loads(WEIGHTS.read_text())["fits"] != json.loads(text)["fits"]
    monkeypatch.chdir(RULES.parent)
    run_json(*shlex.split(json.loads(text)["command"])[1:], "--workers", 2, "--match-seconds", 0)
    assert Path(WEIGHTS.name).read_text() == text


def test_a_library_games_weights_come_here_and_serve_a_copy_of_its_rules():
    said = run("tune", "courtiers", *BRIEF, "--match-seconds", 0.01).stdout
    assert courtiers.__file__ in said
    assert "The fitted expert won" in said
    shutil.copy(courtiers.__file__, "copy.py")
    bots = "policy", "policy:weights=courtiers.weights.json"
    found = run_json(
        "arena", "courtiers", *bots, "--game", "copy.py", "--deals", 30, "--workers", 1
    )
    assert (found["win_share"], found["score_lead_margin"]) == (0.5, 0)


def test_a_resumed_fit_gives_the_same_file(monkeypatch):
    run_json(*TUNE)
    unbroken = WEIGHTS.read_text()
    WEIGHTS.unlink()
    interrupt_a_fit(monkeypatch)
    assert "resuming after round 6" in run(*TUNE).stderr
    assert WEIGHTS.read_text() == unbroken
    assert not list(RULES.parent.glob(".*"))


@pytest.mark.parametrize("change", ["--seed 1", "--option hand_size=2", "rules", "damage"])
def test_a_checkpoint_of_another_fit_is_not_used(monkeypatch, change):
    interrupt_a_fit(monkeypatch)
    [checkpoint] = RULES.parent.glob(".*.checkpoint")
    if change == "rules":
        change_the_rules()
    elif change == "damage":
        checkpoint.write_bytes(checkpoint.read_bytes()[:1000])
    said = run(*TUNE, *(change.split() if change.startswith("-") else ())).stderr
    assert "resuming" not in said
    assert "round 1 of 12" in said


def test_another_fit_leaves_a_checkpoint_alone(monkeypatch):
    interrupt_a_fit(monkeypatch)
    run(*TUNE, "--seed", 1)
    assert "resuming after round 6" in run(*TUNE).stderr


def test_stale_weights_are_named_and_not_used():
    run_json(*TUNE)
    state = Client(Engine(str(RULES))).new_game(game="high-card").state
    Path("state.json").write_text(json.dumps(to_tree(state)))
    change_the_rules()
    for words in [
        arena("policy", "--deals", 2),
        ("move", "state.json", "--game", RULES, "--playouts", 10),
        ("check", "--game", RULES, "--seconds", 0.1),
    ]:
        result = run(*words)
        assert (result.exit_code, result.stderr.count(STALE)) == (0, 1), words
    assert run_json(*arena())["win_share"] == run_json(*arena("policy:weights=none"))["win_share"]
    assert "the rules have changed" in run(*arena(f"policy:weights={WEIGHTS}")).stderr

    words = [*BLINDHAND, "serve", "--game", str(RULES), "--grpc-port", "0", "--http-port", "0"]
    with subprocess.Popen([*words, "--workers", "1"], stderr=subprocess.PIPE, text=True) as server:
        first_line = server.stderr.readline()
        server.terminate()
    assert STALE in first_line


def test_a_refit_drops_the_stale_fits_of_other_tables():
    run_json(*TUNE, "--players", 3)
    change_the_rules()
    assert STALE in run(*TUNE, "--players", 2).stderr
    file = json.loads(WEIGHTS.read_text())
    assert [fit["players"] for fit in file["fits"]] == [[2]]
    assert "&&" not in file["command"]
    assert STALE not in run(*arena("policy", "--deals", 1)).stderr


@pytest.mark.parametrize("was_fitted", [False, True])
def test_the_arena_does_not_resume_with_other_weights(was_fitted):
    if was_fitted:
        run_json(*TUNE, "--seed", 1)
    run_json(*arena("policy", "--out", "run.jsonl", "--deals", 2))
    run_json(*arena("policy", "--out", "run.jsonl", "--deals", 3))
    run_json(*TUNE)
    refusal = run(*arena("policy", "--out", "run.jsonl")).stderr
    assert f"'{WEIGHTS.name}' has changed since" in refusal


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("", "name one, or give --game"),
        (f"--game {RULES} --game hearts", "name one of high-card, hearts"),
        (f"--game {RULES} --option hand_size=9", "must be from 2 to 4"),
        (f"--game {RULES} --option hands=2", "unknown option"),
        ("--game crazy-eights", "no policy to fit"),
        ("go-fish --option hand_size=5", "one fit for all its house rules"),
    ],
)
def test_a_mistake_is_named(words, complaint):
    assert complaint in run("tune", *words.split()).stderr
