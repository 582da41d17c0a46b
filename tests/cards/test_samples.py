"""Card games' stored states, views and histories still open."""

from pathlib import Path

import pytest

from blindhand.client import Client
from blindhand.core.documents import read_document
from blindhand.v1 import game_pb2

SAMPLES = Path(__file__).parents[1] / "samples/cards"
LEGAL_MOVES = {"hearts": ["4S", "8S", "JS"], "courtiers": ["baron 0", "king 0"]}


@pytest.mark.parametrize("form", ["state", "view", "history"])
@pytest.mark.parametrize("game", LEGAL_MOVES)
def test_a_sample_has_the_legal_moves_that_it_had(game, form):
    state = read_document((SAMPLES / f"{form}-v1-{game}.json").read_bytes(), game_pb2.GameState)
    client = Client()
    assert [move.notation for move in client.list_moves(state=state).moves] == LEGAL_MOVES[game]
    assert (
        client.choose_move(state=state, limits={"playouts": 4}).move.notation in LEGAL_MOVES[game]
    )
