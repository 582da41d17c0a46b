"""Driving a Trainer, round by round, for each number of players."""

import math
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from blindhand.arena.pool import Pool
from blindhand.engine.engine import Engine
from blindhand.games.errors import InvalidArgumentError, within


class Step(NamedTuple):
    """How far the fit for one number of players has come."""

    players: int
    rounds_done: float
    rounds: int
    news: str = ""
    """The Trainer's words, when a round has just ended."""

    weights: Any = None
    """Set in the last step."""


@dataclass(frozen=True)
class Recipe:
    """All that decides the weights. Where the jobs run does not."""

    game: str
    seed: int
    effort: float
    components: Path | None

    def command(self, players: Sequence[int]) -> str:
        words = ["blindhand", "tune", self.game, "--players", ",".join(map(str, players))]
        words += ["--seed", str(self.seed), "--effort", str(self.effort).removesuffix(".0")]
        return shlex.join(
            words + (["--components", self.components.name] if self.components else [])
        )


class Fitter:
    def __init__(self, game: str, seed: int, effort: float, components: Path | None) -> None:
        if seed < 0:
            raise InvalidArgumentError("seed", f"must be 0 or more, not {seed}")
        if not 0 < effort < math.inf:
            raise InvalidArgumentError("effort", f"must be more than 0, not {effort}")
        engine = Engine()
        self.game = engine.catalog.find(game)
        self.recipe = Recipe(self.game.id, seed, effort, components)
        self._components_name = ""
        if components:
            with within("components"):
                loaded = engine.load_components(self.game.id, components.read_bytes())
            self._components_name = loaded.name

    def read_player_counts(self, text: str | None) -> list[int]:
        """Takes a list such as "2,4". None means every count that the game allows."""
        allowed = {str(count): count for count in self.game.player_counts}
        counts = list(allowed) if text is None else [word.strip() for word in text.split(",")]
        if not set(counts) <= set(allowed):
            raise InvalidArgumentError("players", f"expected some of {','.join(allowed)}")
        return sorted({allowed[count] for count in counts})

    def fit(self, players: int, pool: Pool) -> Iterator[Step]:
        """Each count starts afresh from the seed, so it may be fitted alone to the same result."""
        recipe = self.recipe
        trainer = self.game.trainer(players, recipe.seed, recipe.effort, self._components_name)
        for done in range(trainer.rounds):
            jobs, results = trainer.jobs(), []
            for result in pool.map(jobs):
                results.append(result)
                yield Step(players, done + len(results) / len(jobs), trainer.rounds)
            yield Step(players, done + 1, trainer.rounds, trainer.learn(results))
        yield Step(players, trainer.rounds, trainer.rounds, weights=trainer.weights())
