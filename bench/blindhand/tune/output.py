"""The file that a fit writes, with the commands that make it again."""

import shlex
from pathlib import Path

from msgspec.structs import replace

from blindhand.core.errors import InvalidArgumentError
from blindhand.core.files import write_whole
from blindhand.learning.self_play import Fit
from blindhand.learning.weights_file import VERSION, StoredFit, WeightsFile, pack, read_weights_file
from blindhand.tune.fitting import Recipe

_THEN = " && "


class Output:
    """Saved after each fit, so that a killed run keeps those that it finished."""

    def __init__(self, path: Path, recipe: Recipe, *, keep: bool) -> None:
        """The caller holds the file's lock. With `keep`, its weights for other tables stay."""
        self.path = path
        self._recipe = recipe
        self.fits: list[StoredFit] = []
        self.players: list[int] = []
        stored = self._read(keep) if path.exists() else None  # never overwrite some other file
        self._kept = stored if keep else None

    def add(self, players: list[int], fit: Fit) -> None:
        if self._kept and any(each.rules != fit.self_play.rules for each in self._kept.fits):
            self._kept = None  # one stale fit would put the whole file out of use
        self.fits.append(
            StoredFit(
                players,
                fit.curve,
                pack(fit.networks),
                fit.self_play.rules,
                dict(fit.self_play.constants),
            )
        )
        self.players = sorted(self.players + players)
        kept = [
            replace(each, players=rest)
            for each in (self._kept.fits if self._kept else ())
            if (rest := [count for count in each.players if count not in self.players])
        ]
        fits = sorted(kept + self.fits, key=lambda each: each.players)
        text = WeightsFile(VERSION, self._recipe.game, self.command(), fits).text()
        write_whole(self.path, text.encode())

    def command(self) -> str:
        earlier = self._kept.command.split(_THEN) if self._kept else []
        if not any("--start" in each for each in [*earlier, self._recipe.command([])]):
            earlier = [each for each in earlier if not self._supersedes(each)]
        ours = f"{self._recipe.command(self.players)} --out {shlex.quote(self.path.name)}"
        return _THEN.join([*earlier, ours])

    def _supersedes(self, command: str) -> bool:
        counts = command.partition("--players ")[2].partition(" ")[0]
        return set(counts.split(",")) <= set(map(str, self.players))

    def _read(self, keep: bool) -> WeightsFile:
        try:
            stored = read_weights_file(self.path.read_bytes())
        except InvalidArgumentError as error:
            raise InvalidArgumentError("out", f"{self.path} is {error}; choose another") from None
        is_usable = stored.version == VERSION if keep else stored.version <= VERSION
        if stored.game != self._recipe.game or not is_usable:
            cause = f"{self.path} holds version {stored.version} weights for {stored.game}"
            advice = ", or add --no-keep" * (stored.version < VERSION)
            raise InvalidArgumentError("out", f"{cause}; choose another{advice}")
        return stored
