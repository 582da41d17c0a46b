"""Driving a Trainer, round by round, for each number of players."""

import json
import math
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from blindhand.arena.pool import Pool
from blindhand.core.documents import read_document
from blindhand.core.errors import InvalidArgumentError, within
from blindhand.engine.catalog import Catalog

# A game's component sets may have a field of this name, for one fit that serves any table.
_WEIGHTS = "weights"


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
        self.game = Catalog().find(game)
        self.recipe = Recipe(self.game.id, seed, effort, components)
        kind = self.game.components_type
        self._sets_carry_weights = kind is not None and _WEIGHTS in kind.DESCRIPTOR.fields_by_name
        self._components: Message | None = None
        self._components_name = ""
        if components:
            if kind is None:
                raise InvalidArgumentError("components", f"{self.game.id} has none to fit to")
            with within("components"):
                self._components = read_document(components.read_bytes(), kind)
                self._components_name = self.game.load_components(self._components).name

    def read_player_counts(self, text: str | None) -> list[int]:
        """Takes a list such as "2,4". None means every count that the game has weights for."""
        allowed = {str(count): count for count in self.game.player_counts}
        usual = list(allowed)[: 1 if self._sets_carry_weights else None]
        counts = usual if text is None else [word.strip() for word in text.split(",")]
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

    def write_fitted_set(self, weights: Any, folder: Path) -> Path | None:
        """Where a set carries its own weights, writes a copy that does, ready to be loaded."""
        if not (self._sets_carry_weights and self._components and self.recipe.components):
            return None
        tree = MessageToDict(self._components, preserving_proto_field_name=True)
        path = folder / f"{self.recipe.components.stem}.fitted.json"
        path.write_text(json.dumps({**tree, _WEIGHTS: weights}, indent=1) + "\n")
        return path
