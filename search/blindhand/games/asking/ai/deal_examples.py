"""The network that weighs deals learns from these self-play positions, as one seat saw them."""

from collections.abc import Sequence
from random import Random

from blindhand.games.asking.ai.deal_likelihood import DealLikelihood
from blindhand.games.asking.ai.networks import Bot
from blindhand.games.asking.ai.policy import PlayerType
from blindhand.games.asking.ai.seat_memory import SeatMemory
from blindhand.games.asking.ai.styles import Style
from blindhand.games.asking.logs.reading import read_if_true
from blindhand.games.asking.rules import referee
from blindhand.games.asking.rules.state import Setup, State
from blindhand.learning.gradient import Gradient

_POSITIONS_A_GAME = 5


class DealExamples:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self.gradient = Gradient(bot.deals)
        self.told: list[float] = []
        """This is how much the weights told of each true deal, in nats."""

    def add(
        self, setup: Setup, table: Sequence[Style], deck: bytes, moves: Sequence[int], rng: Random
    ) -> None:
        """Takes some decisions of a game, among those of the seats that the network played."""
        state, states = referee.dealt(setup, deck, len(table), 0), []
        for move in moves[:-1]:
            state = referee.after(state, move)
            if state.to_move is not None and table[state.to_move].player_type == PlayerType.SKILLED:
                states.append((state, state.to_move))
        for truth, seat in rng.sample(states, min(len(states), _POSITIONS_A_GAME)):
            self._learn(truth, seat, rng.getrandbits(64))

    def _learn(self, truth: State, seat: int, seed: int) -> None:
        if reading := read_if_true(truth.seen_by(seat)):
            memory = SeatMemory(reading, seat, self._bot.policy)
            read = DealLikelihood(memory, self._bot.policy, self._bot.deals)
            self.told.append(read.learn(reading.sampler(), truth, seed, self.gradient))
