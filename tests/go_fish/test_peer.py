import json
from operator import itemgetter
from types import SimpleNamespace

from typer.testing import CliRunner

from blindhand.bench import peer
from blindhand.bench.peer import Deal
from blindhand.cli.main import app
from blindhand.openspiel.states import from_openspiel


def test_both_systems_start_from_the_same_hands():
    for seed in range(20):
        dealt = Deal(3, seed)
        assert from_openspiel(dealt.state).state.hands == dealt.position.state.hands


def test_both_systems_count_the_same_batch():
    dealt = Deal(2, seed=1)
    batches = dealt.our_playouts, dealt.their_playouts, dealt.our_search, dealt.their_search
    assert [batch(1) for batch in batches] == [5000] * 4


def test_the_command_finds_speeds_that_were_planted(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(peer, "time", SimpleNamespace(thread_time=lambda: clock.now))

    def plant(batch, seconds):
        def run(deal, seed):
            clock.now += seconds
            return 1000

        monkeypatch.setattr(Deal, batch, run)

    plant("our_playouts", 0.001)
    plant("their_playouts", 0.04)
    plant("our_search", 0.004)
    plant("their_search", 0.05)
    result = CliRunner().invoke(app, ["bench", "--peer", "--seconds", "0.2", "--json"])
    figures = itemgetter("kind", "per_second", "peer_per_second", "ratio")
    assert list(map(figures, json.loads(result.stdout))) == [
        ("random_playout", 1_000_000, 25_000, 40),
        ("plain_search", 250_000, 20_000, 12.5),
    ]


def test_the_command_refuses_a_game_with_no_peer():
    result = CliRunner().invoke(app, ["bench", "quartetnary", "--peer"])
    assert (result.exit_code, result.stderr) == (1, "error: game: only go-fish has a peer\n")
