"""The four networks of an asking game, and those that ship."""

import functools
from typing import NamedTuple, Self

from blindhand.games.asking.ai import deal_likelihood, policy, value
from blindhand.learning.network import Network
from blindhand.learning.self_play import Networks
from blindhand.learning.weights_file import shipped

ARCHITECTURES = {
    "policy": policy.architecture(),
    "deals": deal_likelihood.architecture(),
    **value.architectures(),
}

TABLES_FITTED_TOGETHER = ((2,), (3, 4, 5, 6, 7, 8))
"""With two players, whoever moves once the deck is gone takes all, which makes it another game."""


class Bot(NamedTuple):
    policy: policy.Policy
    value: value.Value
    deals: Network

    @classmethod
    def of(cls, networks: Networks) -> Self:
        forecasts = value.Value(networks["sets"], networks["wins"])
        return cls(policy.Policy(networks["policy"]), forecasts, networks["deals"])


@functools.cache
def shipped_bots(package: str) -> dict[int, Bot]:
    """Returns a game's shipped networks, by the number of players."""
    return {players: Bot.of(each) for players, each in shipped(package, ARCHITECTURES).items()}
