"""A card game's part in `blindhand tune`."""

import functools
import random
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from blindhand.cards.ai.episodes import Episodes
from blindhand.cards.ai.fitted import Scale, features_of, player_at, vocabulary_of
from blindhand.cards.ai.reader import Reader
from blindhand.cards.ruleset import Ruleset, Setup
from blindhand.cards.runtime.table import Table
from blindhand.learning.architecture import Architecture
from blindhand.learning.network import Network
from blindhand.learning.self_play import Experience, Networks, Schedule, SelfPlay

_ROWS_A_JOB = 6000  # one for each legal move of each decision, so that a job's time is about fixed
_PULL = 0.01, 0.003  # towards even chances, at the start and at the end
_TRUST_IN_THE_CRITIC = 0.2  # one less lambda
# In the first half of a fit, moves cost a little and points count before wins. Otherwise a young
# policy may dither, or find that doing nothing is safe, and never learn what it is missing.
_COST_OF_A_MOVE = 0.003
_SETUPS = 60
_CHANCES_OF_ANOTHER_CHOICE = 0.1, 0.5  # for an option that does not show in play, and one that does
_RANDOM_GAMES = 300
_FIRST_BIAS = 0.1


class CardSelfPlay(SelfPlay):
    schedule = Schedule(rounds=12000, jobs=2, rates=(0.0025, 0.00003))

    def __init__(
        self, find_rules: Callable[[], Ruleset], players: Sequence[int], options: Mapping[str, Any]
    ) -> None:
        """`find_rules` can be pickled, and works in any process."""
        self._find_rules, rules = find_rules, find_rules()
        self._tables = _tables(rules, players, options)
        usual = rules.setup(*self._tables[0])
        games = [Table(usual.machine).random_game(seed) for seed in range(_RANDOM_GAMES)]
        self._scale = Scale.of_games([scores for scores, _ in games], usual.teams)
        # Early play can dither for ever, so a game may last only a little longer than random ones.
        self._most_moves = min(rules.game.move_cap, 100 + 2 * max(moves for _, moves in games))
        self.rules, self.constants = rules.program.rules_digest, self._scale._asdict()

    @property
    def architectures(self) -> Mapping[str, Architecture]:  # type: ignore[override]
        return vocabulary_of(self._find_rules()).architectures()

    def first_networks(self, rng: "np.random.Generator") -> Networks:
        """A first layer starts at 0, so an input that no game of the fit had does nothing.

        `hands` has no later layer to set its units apart, and so starts at random.
        """
        architectures = dict(self.architectures)
        hands = architectures.pop("hands")
        networks = {"hands": Network(hands, hands.random_parameters(rng.spawn(1)[0]))}
        for name, architecture in architectures.items():
            parameters = architecture.random_parameters(rng)
            weights, biases = architecture.layers(parameters)[0]
            weights[:], biases[:] = 0, _FIRST_BIAS
            networks[name] = Network(architecture, parameters)
        return networks

    def play(self, networks: Networks, progress: float, seed: int) -> Experience:
        rules, rng = self._find_rules(), random.Random(seed)
        first, last = _PULL
        youth = max(0.0, 1 - 2 * progress)
        pull, cost = first + (last - first) * progress, youth * _COST_OF_A_MOVE
        episodes = Episodes(networks, seed, pull, cost, _TRUST_IN_THE_CRITIC)
        player = functools.cache(lambda setup: player_at(setup, networks, self._scale, 1 - youth))
        setups: list[Setup] = [rules.setup(*table) for table in self._tables]
        while episodes.work < _ROWS_A_JOB:
            setup = rng.choice(setups)
            episodes.play(player(setup), Reader(features_of(setup), networks), self._most_moves)
        choices = max(episodes.choices, 1)
        figures = {
            "score": episodes.score / episodes.games,
            "moves": episodes.moves / episodes.games,
            "entropy": episodes.entropy / choices,
            "value error": (episodes.value_error / choices) ** 0.5,
            "reading": episodes.lessons.gain / max(episodes.lessons.cards, 1),
        }
        return Experience(
            gradients={name: each.total() for name, each in episodes.gradients.items()},
            mean_inputs={name: each.mean_inputs() for name, each in episodes.gradients.items()},
            figures=figures,
        )


def _tables(
    rules: Ruleset, players: Sequence[int], given: Mapping[str, Any]
) -> list[tuple[int, dict[str, Any]]]:
    """A third of the tables are of the usual size. All but the first vary in unstated options.

    Options are no inputs. One that changes a game's length, as the size of a hand does, shows in
    play, so the networks can learn each choice. With any other they can only learn a compromise.
    """
    rng, usual = random.Random(0), rules.game.usual_players
    first = usual if usual in players else players[0]

    def length(**options: Any) -> int:
        return Table(rules.setup(first, options | dict(given)).machine).random_game(0)[1]

    choices = {name: list(it.choices) or [False, True] for name, it in rules.layout.options.items()}
    shows = {
        name: length(**{name: each[0]}) != length(**{name: each[-1]})
        for name, each in choices.items()
    }
    tables = [(first, dict(given))]
    while len(tables) < _SETUPS:
        chosen = {
            name: rng.choice(each)
            for name, each in choices.items()
            if rng.random() < _CHANCES_OF_ANOTHER_CHOICE[shows[name]]
        }
        size = first if len(tables) < _SETUPS // 3 else players[len(tables) % len(players)]
        tables.append((size, chosen | dict(given)))
    return tables
