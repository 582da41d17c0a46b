"""Fitting a policy by self-play, and the files that hold the result."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import Any

WEIGHTS_VERSION = 1


class Trainer(ABC):
    """A fit in rounds. The caller runs each round's jobs wherever it likes.

    The result depends only on the seed: a job gives the same answer in any process.
    """

    rounds: int

    @abstractmethod
    def jobs(self) -> Sequence[Callable[[], Any]]:
        """The next round's self-play. Jobs and their results can be pickled."""

    @abstractmethod
    def learn(self, results: Sequence[Any]) -> str:
        """Takes the jobs' results, in order. Gives a few words on how the fit is going."""

    @abstractmethod
    def weights(self) -> Any:
        """The fit so far, as values that JSON can hold."""


def write_weights(game: str, command: str, by_players: dict[int, Any]) -> str:
    """A weights file. `command` is what makes it again. A list of numbers takes one line."""
    document = {"version": WEIGHTS_VERSION, "game": game, "command": command, "players": by_players}
    text = json.dumps(document, indent=1)
    return re.sub(r"\[[-+\d\s.,e]+\]", lambda row: json.dumps(json.loads(row[0])), text) + "\n"


def shipped_weights(package: str) -> dict[int, Any]:
    """The weights.json in a game's folder, by the number of players."""
    document = json.loads(files(package).joinpath("weights.json").read_bytes())
    return {int(players): weights for players, weights in document["players"].items()}
