"""The benchmark runs, and sets each figure beside its peer. No timing is judged here."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from blindhand.bench import builds, interfaces, suite
from tests.arena.helpers import run, run_json
from tests.release.surface import SAMPLES

QUICK = "go-fish", "--seconds", 0.01


@pytest.fixture
def own_build(tmp_path):
    """This build, in the place of the release."""
    (tmp_path / ".venv").symlink_to(Path(sys.prefix))
    return tmp_path


@pytest.mark.benchmark
def test_one_run_has_every_figure_beside_its_peer_and_says_what_it_left_out():
    command = [sys.executable, "-m", "blindhand.cli", "bench", *map(str, QUICK), "--json"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=200, check=True)
    rows = json.loads(done.stdout)
    assert [(row["kind"], row["threads"]) for row in rows[:4]] == [
        ("random_playout", 1),
        ("plain_search", 1),
        ("search", 1),
        ("search", 2),
    ]
    yardsticks = ("ratio", "full_tree_mb", "fingerprint", "ratio")
    assert all(key in row for row, key in zip(rows, yardsticks, strict=False))
    assert {(row["kind"], row["players"]) for row in rows if row.get("ratio")} >= {
        ("random_playout_vs_openspiel", 2),
        ("plain_search_vs_openspiel", 2),
        ("one_playout_call", 2),
        ("one_playout_call", 4),
        ("hint", 2),
    }
    assert "release is left out: it needs --release" in done.stderr


@pytest.mark.benchmark
def test_every_feature_is_timed_through_every_interface(own_build):
    words = "bench", "courtiers", "--interfaces", "--seconds", 0.01, "--release", own_build
    found = run_json(*words)
    timed = {(it["interface"], it["feature"], it["size"]) for it in found["timings"] if it["ms"]}
    assert len(timed) == 2 * (5 * 8 + 4)
    assert {feature for _, feature, _ in timed} == set(interfaces.FEATURES)
    assert {row["kind"] for row in found["rows"] if row["ratio"]} == {
        "one_playout_call",
        "one_playout_call_from_history",
        "server_memory",
        "server_start",
    }


@pytest.mark.parametrize("game", suite.PEERS_CARD_GAMES)
def test_a_card_game_is_timed_beside_openspiel(game):
    rows = run_json("bench", game, "--peer", "--seconds", 0.01)
    kinds = ["random_playout", "plain_search", "late_plain_search", "search"]
    assert [row["kind"] for row in rows if row["peer_per_second"] and row["ratio"]] == kinds
    assert rows[-1]["fingerprint"]


def test_a_run_that_the_release_stored_is_shown_beside_this_one():
    stored = SAMPLES / "bench-run-v1.json"
    [row] = run_json("bench", *QUICK, "--only", "environment", "--compare", stored)
    [then] = (it for it in json.loads(stored.read_text()) if it["kind"] == row["kind"])
    assert row["stored"]["ratio"] == then["ratio"]


@pytest.mark.benchmark
def test_a_build_beside_itself_has_the_same_fingerprint(own_build):
    rows = run_json("bench", *QUICK, "--release", own_build, "--only", "release")
    assert [row["kind"] for row in rows] == [f"{kind}_vs_release" for kind in builds.KINDS]
    [search] = (row for row in rows if "fingerprint" in row)
    assert search["fingerprint"] == search["released_fingerprint"]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("--players 9", "players: go-fish is for 2 to"),
        ("--release .ci", "is not a built checkout; `make release` builds one"),
        ("--only serch", "did you mean 'search'?"),
        ("--only release", "release needs --release"),
        ("--compare README.md", "not what `bench --out` writes"),
        ("--interfaces --only call", "prints its own figures alone"),
        ("--service --out x.json", "prints its own figures alone"),
    ],
)
def test_a_mistake_is_named_before_anything_is_timed(words, complaint):
    result = run("bench", "go-fish", *words.split())
    assert (result.exit_code, result.stdout) == (1, "")
    assert complaint in result.stderr
