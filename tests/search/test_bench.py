import json
import subprocess
import sys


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
