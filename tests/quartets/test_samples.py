"""What version 1 stored still opens, whole."""

from pathlib import Path

from blindhand.core.documents import read_document
from blindhand.engine.engine import Engine
from blindhand.v1 import game_pb2
from tests.playing import choose
from tests.quartets.tables import QUARTETS

SAMPLES = Path(__file__).parents[1] / "samples"


def stored_state(name):
    return read_document((SAMPLES / name).read_bytes(), game_pb2.GameState)


def test_a_referees_state_opens_unchanged():
    state = stored_state("state-v1-quartetnary.yaml")
    QUARTETS.decode(state).check_full()
    assert QUARTETS.decode(state).encode() == state


def test_a_view_opens_and_gets_the_move_that_the_readme_promises():
    view = stored_state("state-v1-quartetnary-view.json")
    assert {choose(view, seed=seed).move.notation for seed in range(10)} == {"ask 1 hadean/4"}


def test_decks_keep_the_digests_that_states_may_pin():
    deck = (SAMPLES / "deck-v1-quartetnary.yaml").read_bytes()
    assert (
        Engine().load_components("quartetnary", deck).digest == "3ae7dfcb35994d04145aa02fe018680d"
    )
    shipped = QUARTETS.describe().components[0]
    assert (shipped.name, shipped.digest) == ("quartetnary@1", "8d91fea8c654610ad35a11aa42ae023d")
