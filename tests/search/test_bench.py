"""The benchmark runs, and sets each figure beside its peer. No timing is judged here."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from blindhand.bench import builds, load
from blindhand.bench.rows import Row
from tests.arena.helpers import run, run_json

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
    yardsticks = ("twin_per_second", "full_tree_mb", "fingerprint", "processes_per_second")
    assert all(key in row for row, key in zip(rows, yardsticks, strict=False))
    assert {(row["kind"], row["players"], row.get("peer"), row.get("target")) for row in rows} >= {
        ("search", 2, "two processes", 0.95),
        ("random_playout_vs_openspiel", 2, "OpenSpiel's C++", 50),
        ("plain_search_vs_openspiel", 2, "OpenSpiel's C++", 25),
        ("one_playout_call", 2, "an empty gRPC call", 3),
        ("one_playout_call", 4, "an empty gRPC call", 3),
        ("hint", 2, "a move at the same budget", 1.15),
    }
    assert "release is left out: it needs --release" in done.stderr


def test_a_speed_must_reach_its_target_and_a_cost_stay_under_it():
    def row(ours, theirs, **more):
        return Row.beside("go-fish", 2, "work", ours, peer="it", peer_per_second=theirs, **more)

    rows = [row(300, 100, target=target) for target in (2, 4)]
    rows += [row(100, 400, target=target, is_cost=True) for target in (3, 5)]
    assert [(r.ratio, r.meets_target) for r in rows] == [
        (3, True),
        (3, False),
        (4, False),
        (4, True),
    ]


def test_a_planted_slowdown_shows_beside_a_stored_run(tmp_path, monkeypatch):
    words, stored = ("bench", *QUICK, "--only", "call"), tmp_path / "stored.json"
    monkeypatch.setattr(load, "time_one_playout", lambda *_: (0.5, 0.25))
    assert "3 met" in run(*words, "--out", stored).stdout
    stored.write_text(stored.read_text(), "utf-16")  # as PowerShell would save it
    monkeypatch.setattr(load, "time_one_playout", lambda *_: (2, 0.5))
    printed = " ".join(run(*words, "--compare", stored).stdout.split())
    assert "cost 4.00 3 MISSED cost 2.00 +100%" in printed


@pytest.mark.benchmark
def test_a_build_beside_itself_has_the_same_fingerprint(own_build):
    rows = run_json("bench", *QUICK, "--release", own_build, "--only", "release")
    assert [row["kind"] for row in rows] == [f"{kind}_vs_release" for kind in builds.KINDS]
    [search] = (row for row in rows if "fingerprint" in row)
    assert search["fingerprint"] == search["released_fingerprint"]


@pytest.mark.benchmark
def test_matches_against_the_release_are_played_at_each_time_and_drawn(own_build, monkeypatch):
    monkeypatch.setattr("blindhand.bench.strength.RIVALS_MS", 1)
    monkeypatch.setattr("loky.cpu_count", lambda: 1)
    flags = "--release", own_build, "--matches", 1, "--time-ms", "4,1", "--only", "strength"
    rows = run_json("bench", "go-fish", *flags, "--plot", plot := own_build / "plot.svg")
    assert [(row["time_ms"], row["games"], row.get("target")) for row in rows] == [
        (1, 2, None),
        (4, 2, 0.5),
    ]
    assert "The expert against the released expert" in plot.read_text()


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("--players 9", "players: go-fish is for 2 to"),
        ("--release .ci", "is not a built checkout; `make release` builds one"),
        ("--only serch", "did you mean 'search'?"),
        ("--only release", "release needs --release"),
        ("--matches 5", "strength needs --release"),
        ("--plot plot.png", "needs --release and --matches"),
        ("--compare README.md", "not what `bench --out` writes"),
        ("--time-ms 0", "expected times"),
        ("--hints --out x.json", "print their own figures alone"),
    ],
)
def test_a_mistake_is_named_before_anything_is_timed(words, complaint):
    result = run("bench", "go-fish", *words.split())
    assert (result.exit_code, result.stdout) == (1, "")
    assert complaint in result.stderr


@pytest.mark.benchmark
def test_the_exploiter_learns_and_then_plays_the_expert():
    words = [
        "quartetnary",
        "--effort",
        "0.001",
        "--deals",
        "2",
        "--rival",
        "expert:playouts=4",
        "--workers",
        "1",
    ]
    command = [sys.executable, "-m", "blindhand.tune.exploiter", *words]
    learning, match = subprocess.check_output(command, text=True).splitlines()
    assert learning.startswith("from the frozen policy")
    assert match.endswith("of 4 games")
