"""Every test here runs for each game in the registry."""

import pytest

from tests.playing import ENGINE

GAMES = list(ENGINE.catalog)


@pytest.fixture(params=GAMES, ids=lambda game: game.id)
def game(request):
    return request.param


@pytest.fixture(
    params=[(game, players) for game in GAMES for players in game.player_counts],
    ids=lambda table: f"{table[0].id}-{table[1]}",
)
def table(request):
    """A game and a number of players."""
    return request.param
