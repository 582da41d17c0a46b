"""The file that a fit writes, with the commands that make it again."""

import shlex
from pathlib import Path
from typing import Any

import msgspec

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.training import WEIGHTS_VERSION, write_weights
from blindhand.tune.fitting import Recipe

_THEN = " && "


class _Stored(msgspec.Struct):
    version: int
    game: str
    command: str
    players: dict[int, Any]


class WeightsFile:
    """Saved after each number of players, so that a killed fit keeps those that it finished."""

    def __init__(self, path: Path, recipe: Recipe, *, keep: bool) -> None:
        """With `keep`, the file's weights for other numbers of players stay."""
        self._path = path
        self._recipe = recipe
        self.fitted: dict[int, Any] = {}
        stored = self._read() if path.exists() else None  # never overwrite some other file
        self._kept = stored if keep else None
        if not path.parent.is_dir():
            raise InvalidArgumentError("out", f"there is no folder {path.parent}")
        self._draft = path.with_name(f".{path.name}.part")
        self._draft.touch()  # better to find out now than after the fit
        self._draft.unlink()

    def add(self, players: int, weights: Any) -> None:
        self.fitted[players] = weights
        by_players = {**(self._kept.players if self._kept else {}), **self.fitted}
        text = write_weights(self._recipe.game, self.command(), dict(sorted(by_players.items())))
        self._draft.write_text(text)
        self._draft.replace(self._path)

    def command(self) -> str:
        earlier = self._kept.command.split(_THEN) if self._kept else []
        earlier = [each for each in earlier if not self._supersedes(each)]
        ours = f"{self._recipe.command(sorted(self.fitted))} --out {shlex.quote(self._path.name)}"
        return _THEN.join([*earlier, f"{ours} --keep" if earlier else ours])

    def _supersedes(self, command: str) -> bool:
        counts = command.partition("--players ")[2].partition(" ")[0]
        return set(counts.split(",")) <= set(map(str, self.fitted))

    def _read(self) -> _Stored:
        try:
            stored = msgspec.json.decode(self._path.read_bytes(), type=_Stored)
        except (msgspec.DecodeError, UnicodeError) as error:
            cause = f"{self._path} is not a weights file ({error}); choose another"
            raise InvalidArgumentError("out", cause) from None
        if (stored.game, stored.version) != (self._recipe.game, WEIGHTS_VERSION):
            cause = f"{self._path} holds version {stored.version} weights for {stored.game}"
            raise InvalidArgumentError("out", f"{cause}; choose another")
        return stored
