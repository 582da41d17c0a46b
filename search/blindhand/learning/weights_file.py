"""Weights as one string, which can sit in a component set, and the file that a fit writes."""

import base64
import hashlib
import json
import re
from collections.abc import Mapping
from importlib.resources import files

import msgspec
import numpy as np

from blindhand.core.errors import InvalidArgumentError
from blindhand.learning.architecture import Architecture, Floats
from blindhand.learning.network import Network

VERSION = 2
_STORED = np.dtype("<f2")


class StoredFit(msgspec.Struct, omit_defaults=True):
    players: list[int]
    """The table sizes that it was fitted to."""

    curve: dict[int, dict[str, float]]
    weights: str
    rules: str = ""
    constants: dict[str, float] = {}
    """These two are those of its SelfPlay."""


class WeightsFile(msgspec.Struct):
    version: int
    game: str
    command: str
    """What makes it again."""

    fits: list[StoredFit] = []

    def fit_for(self, players: int) -> StoredFit:
        """Gives that of the nearest table size that was fitted."""
        if self.version != VERSION or not self.fits:
            raise InvalidArgumentError("version", f"expected weights of version {VERSION}")
        by_players = {count: fit for fit in self.fits for count in fit.players}
        return by_players[min(by_players, key=lambda count: abs(count - players))]

    def text(self) -> str:
        """A list of players, or a point of a curve, takes one line."""
        text = json.dumps(msgspec.to_builtins(self), indent=1)
        innermost = r"(?m)[\[{]$[^\[\]{}]*[\]}]"
        return re.sub(innermost, lambda part: json.dumps(json.loads(part[0])), text) + "\n"


def read_weights_file(content: bytes) -> WeightsFile:
    try:
        return msgspec.convert(json.loads(content), WeightsFile, str_keys=True)
    except ValueError as error:
        raise InvalidArgumentError("", f"not a weights file ({error})") from None


def shipped(
    package: str, architectures: Mapping[str, Architecture]
) -> dict[int, dict[str, Network]]:
    """The weights.json in a game's folder, by the number of players."""
    file = read_weights_file(files(package).joinpath("weights.json").read_bytes())
    fits = [(fit.players, unpack(fit.weights, architectures)) for fit in file.fits]
    return {count: networks for players, networks in fits for count in players}


def pack(networks: Mapping[str, Network]) -> str:
    """The version, a hash of the shapes and features, and the parameters as 16-bit floats."""
    stored = np.concatenate([networks[name].parameters for name in sorted(networks)])
    prefix = _prefix({name: network.architecture for name, network in networks.items()})
    return prefix + base64.b64encode(stored.astype(_STORED).tobytes()).decode()


def unpack(text: str, architectures: Mapping[str, Architecture]) -> dict[str, Network]:
    text, prefix = "".join(text.split()), _prefix(architectures)
    if not text.startswith(prefix):
        cause = f"made for other networks or features: these begin with {prefix!r}"
        raise InvalidArgumentError("weights", f"{cause}, and `blindhand tune` fits them")
    names = sorted(architectures)
    ends = np.cumsum([architectures[name].size for name in names])
    parts = zip(
        names, np.split(read_floats(text.removeprefix(prefix), ends[-1]), ends[:-1]), strict=True
    )
    return {name: Network(architectures[name], parameters) for name, parameters in parts}


def read_floats(text: str, count: int) -> Floats:
    try:
        stored = np.frombuffer(base64.b64decode("".join(text.split()), validate=True), _STORED)
    except ValueError:
        stored = np.empty(0, _STORED)
    if len(stored) != count or not np.isfinite(stored).all():
        raise InvalidArgumentError("weights", "damaged or cut short; copy the whole string again")
    return stored.astype(np.float32)


def _prefix(architectures: Mapping[str, Architecture]) -> str:
    described = json.dumps(dict(architectures), sort_keys=True).encode()
    return f"v{VERSION}:{hashlib.sha256(described).hexdigest()[:12]}:"
