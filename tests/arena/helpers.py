import json
import subprocess
import sys
import time

from typer.testing import CliRunner

from blindhand.cli.main import app

BLINDHAND = [sys.executable, "-m", "blindhand.cli"]

SMALL_DECK = {"name": "small", "sets": [{"id": name} for name in "abcde"]}
SMALL_GAME = {
    "components": json.dumps(SMALL_DECK).encode(),
    "options": {"rules.hand_size": 3},
    "seed": 0,
}


def run(*words):
    """The command, in this process."""
    return CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False)


def run_json(*words):
    result = run(*words, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def start(*words):
    return subprocess.Popen(
        [*BLINDHAND, *map(str, words)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def untimed(tree):
    """Results without what differs from run to run, and the depth, which no server reports."""
    if isinstance(tree, dict):
        timed = ("ms", "longest_ms", "ms_per_move", "depth")
        return {key: untimed(value) for key, value in tree.items() if key not in timed}
    return [untimed(item) for item in tree] if isinstance(tree, list) else tree


def deals_in(path):
    """The whole deal lines of a results file, in order."""
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    deals = [untimed(line) for line in map(json.loads, lines) if line["type"] == "deal"]
    return sorted(deals, key=lambda deal: (deal["pairing"], deal["number"]))


def wait_until(is_so, seconds=120):
    give_up = time.monotonic() + seconds
    while not is_so():
        assert time.monotonic() < give_up, "waited in vain"
        time.sleep(0.05)
