import json
import subprocess
import sys
from pathlib import Path

from blindhand.bench.builds import KINDS


def bench(*arguments):
    command = [sys.executable, "-m", "blindhand.cli", "bench", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=200)


def test_the_benchmark_lists_each_kind_of_work_beside_its_yardstick():
    rows = json.loads(bench("go-fish", "--seconds", "0.2", "--json").stdout)
    assert [(row["game"], row["players"], row["kind"], row["threads"]) for row in rows] == [
        ("go-fish", 2, "random_playout", 1),
        ("go-fish", 2, "plain_search", 1),
        ("go-fish", 2, "search", 1),
        ("go-fish", 2, "search", 2),
    ]
    yardsticks = ("twin_per_second", "full_tree_mb", "fingerprint", "processes_per_second")
    assert all(row["per_second"] and row[key] for row, key in zip(rows, yardsticks, strict=True))


def test_a_table_too_large_for_the_game_is_named():
    refused = bench("go-fish", "--players", "7")
    assert refused.returncode == 1
    assert refused.stderr == "error: players: go-fish is for 2 to 6 players, not 7\n"


def test_a_build_beside_itself_has_the_same_fingerprint(tmp_path):
    (tmp_path / ".venv").symlink_to(Path(sys.prefix))
    rows = json.loads(bench("go-fish", "--release", tmp_path, "--seconds", "0.01", "--json").stdout)
    assert [row["kind"] for row in rows] == list(KINDS)
    assert all(row["fingerprint"] == row["released_fingerprint"] for row in rows)


def test_a_release_that_is_not_built_is_named(tmp_path):
    refused = bench("go-fish", "--release", tmp_path)
    assert refused.returncode == 1
    assert "is not a built checkout; `make release` builds one" in refused.stderr
