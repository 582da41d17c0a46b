"""The built-in and library games as a PettingZoo environment. Needs the `pettingzoo` extra."""

try:
    from blindhand.pettingzoo.environment import BlindhandEnv
except ModuleNotFoundError as error:
    if error.name not in ("pettingzoo", "gymnasium"):
        raise
    raise ModuleNotFoundError(
        "PettingZoo is not installed: install blindhand with its [pettingzoo] extra",
        name="pettingzoo",
    ) from None
from blindhand.pettingzoo.observations import PolicyBot

env = BlindhandEnv

__all__ = ["BlindhandEnv", "PolicyBot", "env"]
