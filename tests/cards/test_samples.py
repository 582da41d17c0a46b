"""Card games' stored states, views, histories and weights still open."""

from pathlib import Path

import pytest

from blindhand.cards.ai.fitted import Weights
from blindhand.cards.game import AdaptedCardGame
from blindhand.cards.position import FullPosition
from blindhand.client import Client
from blindhand.core.documents import read_document
from blindhand.v1 import game_pb2
from tests.tune.high_card import HighCard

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


def test_stored_weights_rate_moves_as_they_did():
    game = AdaptedCardGame(HighCard)
    weights = Weights(game.rules, (SAMPLES / "weights-v2-high-card.json").read_bytes())
    position = FullPosition.dealt(game.setup(2, {}), "sample")
    logits = weights.player(position.setup).logits(position.table, position.legal_moves())
    assert logits == pytest.approx([-3.981, -1.144, 3.157], abs=1e-3)
