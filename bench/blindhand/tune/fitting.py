"""Running a fit, round by round, for each group of table sizes."""

import hashlib
import inspect
import json
import math
import shlex
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from blindhand.arena.pool import Pool
from blindhand.cards.ai.fitted import weights_name
from blindhand.cards.game import AdaptedCardGame
from blindhand.cards.library.served import library
from blindhand.core.documents import read_document
from blindhand.core.errors import InvalidArgumentError, within
from blindhand.core.files import write_whole
from blindhand.engine.call import ENGINE_VERSION
from blindhand.engine.catalog import Catalog
from blindhand.engine.loading import GameFile, load
from blindhand.games.parts.components import ComponentGame
from blindhand.games.parts.fitting import FittedGame
from blindhand.learning.self_play import Fit, SelfPlay
from blindhand.learning.weights_file import pack, read_weights_file

# A game's component sets may have a field of this name, for one fit that serves any table.
_WEIGHTS = "weights"


@dataclass(frozen=True)
class Recipe:
    """All that decides the weights. Where the jobs run does not."""

    game: str
    seed: int
    effort: float
    components: Path | None
    start: Path | None
    options: Mapping[str, str]
    source: str
    """This is what `--game` takes, in the folder of the rules. A game that we ship has none."""

    def command(self, players: Sequence[int]) -> str:
        words = ["blindhand", "tune", self.game, *(["--game", self.source] if self.source else [])]
        words += ["--players", ",".join(map(str, players))]
        words += ["--seed", str(self.seed), "--effort", str(self.effort).removesuffix(".0")]
        for name, value in sorted(self.options.items()):
            words += ["--option", f"{name}={value}"]
        for flag, file in (("--components", self.components), ("--start", self.start)):
            words += [flag, file.name] if file else []
        return shlex.join(words)


class Fitter:
    def __init__(
        self,
        game: str | None,
        sources: Sequence[str],
        *,
        seed: int,
        effort: float,
        options: Mapping[str, str],
        components: Path | None,
        start: Path | None,
    ) -> None:
        """`sources` are what `--game` takes. With no `game`, they must hold just one."""
        if seed < 0:
            raise InvalidArgumentError("seed", f"must be 0 or more, not {seed}")
        if not 0 < effort < math.inf:
            raise InvalidArgumentError("effort", f"must be more than 0, not {effort}")
        catalog = Catalog(sources)
        self.sources = catalog.sources
        given = {each.id: source for source in self.sources for each in load(source)}
        if game is None and len(given) != 1:
            cause = (
                f"name one of {', '.join(given)}" if given else "name one, or give --game FILE.py"
            )
            raise InvalidArgumentError("game", cause)
        found = catalog.find(next(iter(given)) if game is None else game)
        if not isinstance(found, FittedGame):
            cause = f"{found.id} has no policy to fit, as a game written as a CardGame has"
            raise InvalidArgumentError("game", cause)
        if options and not isinstance(found, AdaptedCardGame):
            raise InvalidArgumentError("option", f"{found.id} has one fit for all its house rules")
        self.game: FittedGame = found

        source = "" if found in library().values() else given.get(found.id, "")
        self.home: Path | None = None
        """The weights of a user's card game are found here by themselves."""

        if isinstance(source, GameFile):
            self.home = source.path.with_name(weights_name(found.id))
            source = ":".join(filter(None, [source.path.name, source.class_name]))
        elif source and isinstance(found, AdaptedCardGame):
            self.home = found.weights_path
        self.recipe = Recipe(found.id, seed, effort, components, start, options, str(source))
        kind = found.components_type if isinstance(found, ComponentGame) else None
        self._sets_carry_weights = kind is not None and _WEIGHTS in kind.DESCRIPTOR.fields_by_name
        self._components: Message | None = None
        self._components_name = ""
        if components:
            if not isinstance(found, ComponentGame):
                raise InvalidArgumentError("components", f"{self.game.id} has none to fit to")
            with within("components"):
                self._components = found.read_components(components.read_bytes(), components.stem)
                self._components_name = found.load_components(self._components).name

    @property
    def is_card_game(self) -> bool:
        return isinstance(self.game, AdaptedCardGame)

    @property
    def rules_file(self) -> str:
        assert isinstance(self.game, AdaptedCardGame)
        return inspect.getfile(self.game.declared)

    @property
    def default_out(self) -> Path:
        return self.home or Path(
            weights_name(self.game.id) if self.is_card_game else "weights.json"
        )

    def identity(self, players: Sequence[int], fit: Fit) -> str:
        """Gives a digest of all that decides a fit, which has not begun."""
        parts = [ENGINE_VERSION, self.recipe.command(players), fit.self_play.rules]
        parts += [repr(fit.self_play.schedule), pack(fit.networks), str(self._components)]
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    def plan(self, players: str | None) -> list[tuple[list[int], Fit]]:
        """Takes a list such as "2,4", or None for all. Gives each fit with its table sizes.

        Each starts afresh from the seed, so it may be run alone to the same result.
        """
        groups = self.game.tables_fitted_together
        allowed = [str(count) for count in self.game.player_counts]
        # A set too small for any table is still tried at the smallest, to be told so.
        most = max(self.game.most_players(self._components_name), min(self.game.player_counts))
        wanted = {str(count) for group in groups for count in group if count <= most}
        if players is not None:
            wanted = {word.strip() for word in players.split(",")}
        if not wanted <= set(allowed):
            raise InvalidArgumentError("players", f"expected some of {','.join(allowed)}")
        tables: dict[int, list[int]] = {}  # by the smallest of their group
        for count in sorted(map(int, wanted)):
            first = next((group[0] for group in groups if count in group), count)
            tables.setdefault(first, []).append(count)
        return [(counts, self._fit(counts)) for counts in tables.values()]

    def _fit(self, players: list[int]) -> Fit:
        self_play: SelfPlay
        if isinstance(self.game, AdaptedCardGame):
            self_play = self.game.self_play(players, options=self.recipe.options)
        else:
            self_play = self.game.self_play(players, self._components_name)
        start = None
        if self.recipe.start:
            with within("start"):
                weights = self._read_start(self.recipe.start, players[0], self_play.rules)
                start = self_play.read_weights(weights)
        return Fit(self_play, self.recipe.seed, self.recipe.effort, start)

    def _read_start(self, path: Path, players: int, rules: str) -> str:
        """From a weights file, or else from a set that carries weights."""
        content = path.read_bytes()
        try:
            file = read_weights_file(content)
        except InvalidArgumentError:
            if not (self._sets_carry_weights and isinstance(self.game, ComponentGame)):
                raise
            return str(getattr(read_document(content, self.game.components_type), _WEIGHTS))
        if (stored := file.fit_for(players)).rules != rules:
            warnings.warn(f"the fit starts from {path}, which is for other rules", stacklevel=1)
        return stored.weights

    def fitted_set_path(self, out: Path) -> Path | None:
        """Where a set carries its own weights, a copy with the fit in it goes beside `out`."""
        if not (self._sets_carry_weights and self.recipe.components):
            return None
        named_after = self.recipe.components if out.name == "weights.json" else out
        return out.with_name(f"{named_after.stem}.fitted.json")

    def write_fitted_set(self, weights: str, path: Path) -> None:
        assert self._components is not None
        tree = MessageToDict(self._components, preserving_proto_field_name=True)
        write_whole(path, (json.dumps({**tree, _WEIGHTS: weights}, indent=1) + "\n").encode())


def run(fit: Fit, pool: Pool) -> Iterator[float]:
    """Gives the rounds done so far, after each job. A whole number follows the round's learning."""
    while fit.rounds_done < fit.rounds:
        jobs, results = fit.jobs(), []
        for result in pool.map(jobs):
            results.append(result)
            if len(results) == len(jobs):
                fit.learn(results)
            yield fit.rounds_done + len(results) % len(jobs) / len(jobs)
