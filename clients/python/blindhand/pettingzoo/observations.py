"""What a policy is shown, in training and when it plays for real."""

import functools
from collections.abc import Callable
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from blindhand.core.errors import InvalidArgumentError
from blindhand.engine.catalog import Catalog
from blindhand.games.observer import Observer
from blindhand.games.parts.fitting import observer_of
from blindhand.v1 import bot_pb2, game_pb2

Observation = dict[str, NDArray[Any]]


def observation(observer: Observer, seat: int) -> Observation:
    """Off its turn a seat has no legal action, and so all zeros."""
    rows = np.zeros((observer.actions, len(observer.features)), np.float32)
    mask = np.zeros(observer.actions, np.int8)
    if seat == observer.to_move:
        observer.observe(rows, mask)
    return {"observation": rows, "action_mask": mask}


def move_of(observer: Observer, action: Any) -> int:
    moves = observer.legal_moves()
    if not isinstance(action, SupportsIndex) or (move := moves.get(action.__index__())) is None:
        raise InvalidArgumentError("action", f"{action!r:.40} is not one of {sorted(moves)}")
    return move


@functools.cache
def _catalog() -> Catalog:
    return Catalog()


class PolicyBot:
    """A bot for the arena, from a function that takes an observation and gives an action."""

    def __init__(self, policy: Callable[[Observation], SupportsIndex]) -> None:
        self._policy = policy

    def __call__(self, request: bot_pb2.ChooseMoveRequest) -> game_pb2.Move:
        _, position = _catalog().unfinished(request.state)
        assert position.to_move is not None
        view = position.view(position.to_move)
        observer = observer_of(view)
        action = self._policy(observation(observer, position.to_move))
        return view.write_move(move_of(observer, action))
