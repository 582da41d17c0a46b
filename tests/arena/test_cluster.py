"""A real Dask scheduler and two workers, each a process of its own on loopback."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import psutil
import pytest

from blindhand.arena import play
from tests.arena import bots, guessing, planted
from tests.arena.helpers import deals_in, run_json, untimed, wait_until
from tests.server.helpers import in_background

QUIET = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    monkeypatch.setenv("GATE", str(tmp_path / "gate"))
    contact = tmp_path / "scheduler.json"
    with ExitStack() as stack:

        def start(name, *flags):
            log = stack.enter_context((tmp_path / f"{name}.log").open("w"))
            words = [sys.executable, "-m", "dask", *flags, "--scheduler-file", contact, *QUIET]
            env = {**os.environ, "DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
            process = stack.enter_context(subprocess.Popen(words, stderr=log, env=env))
            stack.callback(process.kill)
            return process

        start("scheduler", "scheduler", "--port", "0")
        workers = [start(name, "worker", "--no-nanny", "--nthreads", "1") for name in "ab"]
        for name in "ab":
            wait_until(lambda log=tmp_path / f"{name}.log": "Registered to" in log.read_text())
        yield SimpleNamespace(address=json.loads(contact.read_text())["address"], workers=workers)


def test_a_cluster_that_loses_a_worker_gives_the_results_of_a_local_run(cluster, tmp_path):
    gate, (doomed, survivor) = tmp_path / "gate", cluster.workers
    sides = "quartetnary", "expert:playouts=10", f"py:{bots.__file__}:at_a_gate"
    settings = {"seed": 0, "deals": 40, "move_cap": 6}

    def kill_a_worker_in_mid_game():
        try:
            wait_until(lambda: len(list(tmp_path.glob("waiting-*"))) == 2)
            doomed.kill()
            doomed.wait()
        finally:
            gate.unlink()

    gate.touch()
    killing = in_background(kill_a_worker_in_mid_game)
    there = play(*sides, **settings, out=tmp_path / "there.jsonl", scheduler=cluster.address)
    killing.result()
    here = play(*sides, **settings, out=tmp_path / "here.jsonl", workers=1)
    assert doomed.poll() is not None
    assert deals_in(tmp_path / "there.jsonl") == deals_in(tmp_path / "here.jsonl")
    assert untimed(there.as_json()) == untimed(here.as_json())
    assert not psutil.Process(survivor.pid).children()

    def custom_game(**where):
        file = shutil.copy(guessing.__file__, tmp_path / "mine.py")
        settings = {
            "seed": 0,
            "players": 4,
            "deals": 4,
            "_on_progress": lambda _: file.unlink(True),
        }
        return untimed(play("guessing", "hard", "easy", games=file, **settings, **where).as_json())

    assert custom_game(scheduler=cluster.address) == custom_game(workers=1)  # with no file to read

    def sweep(**where):
        settings = {"games": planted.__file__, "sweep": "bonus=0,6", "seed": 0, "deals": 30}
        return untimed(play("raffle", "random", **settings, **where).as_json())

    assert sweep(scheduler=cluster.address) == sweep(workers=1)

    def card_fit(*where):
        out = tmp_path / "raffle.json"
        brief = "--effort", 0.001, "--match-seconds", 0.1, "--out", out
        assert run_json("tune", "raffle", "--game", planted.__file__, *brief, *where)["match"]
        return out.read_text()

    assert card_fit("--scheduler", cluster.address) == card_fit("--workers", 1)

    fit = "tune", "go-fish", "--players", 2, "--effort", 0.001, "--out", tmp_path / "weights.json"
    run_json(*fit, "--scheduler", cluster.address)
    fitted_there = (tmp_path / "weights.json").read_text()
    run_json(*fit, "--workers", 1)
    assert (tmp_path / "weights.json").read_text() == fitted_there
