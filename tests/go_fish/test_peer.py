from typer.testing import CliRunner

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


def test_the_command_refuses_a_game_with_no_peer():
    result = CliRunner().invoke(app, ["bench", "quartetnary", "--peer"])
    assert result.exit_code == 1
    assert result.stderr.startswith("error: game: only these have a peer: go-fish, hearts,")
