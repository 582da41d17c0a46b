"""Replays the games that a host has recorded, to find where its rules differ from a CardGame's.

A recorded game is a state with a `history`, as the host would send it. Beside it may stand `legal`,
which lists the moves that the host allowed at each of that seat's turns, and the final `scores`.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, cast

from blindhand.cards.position import View
from blindhand.core.errors import InvalidArgumentError, quote, within
from blindhand.core.messages import from_tree
from blindhand.custom.json_data import brief
from blindhand.engine.catalog import Catalog
from blindhand.engine.state_check import MOST_REFUSALS, holds_states, trees_in
from blindhand.games.game import Game
from blindhand.v1 import game_pb2


class Comparison(NamedTuple):
    game: Game
    states: int
    refusals: list[InvalidArgumentError]
    """This is the first difference in each of the first few games that have one."""

    agreed: dict[str, int]
    """This counts the `games`, the lists of `legal` moves and the final `scores`."""


def holds_histories(data: bytes) -> bool:
    trees = trees_in(data) if holds_states(data) else []
    return any(
        isinstance(it, dict) and "history" in _part(_part(it, "state"), "custom") for it in trees
    )


def compare(catalog: Catalog, data: bytes) -> Comparison:
    refusals, games, agreed = [], [], {"games": 0, "legal": 0, "scores": 0}
    for index, tree in enumerate(trees := trees_in(data)):
        path = f"games[{index}]" if trees[1:] else "game"
        with within(path):
            state, legal, scores = _read(tree)
        games.append(game := catalog.game_of(state, path))
        if game is not games[0]:
            raise InvalidArgumentError(path, f"is of {game.id}, but the first is of {games[0].id}")
        try:
            with within(path):
                _compare_moves(game, state, legal, agreed)
                view = _decode(game, state)
                if scores is not None and _scores_agree(view, scores):
                    agreed["scores"] += 1
            agreed["games"] += 1
        except InvalidArgumentError as error:
            refusals.append(error)
    return Comparison(games[0], len(trees), refusals[:MOST_REFUSALS], agreed)


def _part(tree: dict[str, Any], key: str) -> dict[str, Any]:
    return tree[key] if isinstance(tree.get(key), dict) else tree


def _read(tree: Any) -> tuple[game_pb2.GameState, list[list[str]] | None, list[float] | None]:
    """A request stands for the state in it."""
    if not isinstance(tree, dict):
        raise InvalidArgumentError("", f"expected an object, not {brief(tree)}")
    legal, scores = tree.pop("legal", None), tree.pop("scores", None)
    state = from_tree(_part(tree, "state"), game_pb2.GameState)
    if not state.custom.history:
        raise InvalidArgumentError("custom.history", "is required, as the other games have one")
    if legal is not None and not (
        isinstance(legal, list) and all(_is_list_of(moves, str) for moves in legal)
    ):
        cause = "expected a list of moves for each of this seat's turns"
        raise InvalidArgumentError("legal", f"{cause}, not {brief(legal)}")
    if scores is not None and not _is_list_of(scores, int, float):
        raise InvalidArgumentError("scores", f"expected a number a seat, not {brief(scores)}")
    return state, legal, scores


def _is_list_of(value: Any, *kinds: type) -> bool:
    return isinstance(value, list) and all(type(each) in kinds for each in value)


def _decode(game: Game, state: game_pb2.GameState, entries: int | None = None) -> View:
    """Gives the view after the first so many entries, or after them all."""
    earlier = game_pb2.GameState(custom=state.custom)
    if entries is not None:
        del earlier.custom.history[entries:]
    with within("custom"):
        return cast(View, game.decode(earlier))


def _compare_moves(
    game: Game, state: game_pb2.GameState, legal: list[list[str]] | None, agreed: dict[str, int]
) -> None:
    if legal is None:
        return
    history, seat = state.custom.history, state.custom.seat
    if not state.custom.HasField("seat"):
        raise InvalidArgumentError("custom.seat", "is required beside `legal`")
    turns = [index for index, entry in enumerate(history) if index and entry.seat == seat]
    if len(legal) - len(turns) not in (0, 1):  # it may be this seat's turn again
        cause = f"has {len(legal)} lists, but seat {seat} has moved {len(turns)} times"
        raise InvalidArgumentError("legal", cause)
    for number, (index, moves) in enumerate(zip([*turns, len(history)], legal, strict=False)):
        view = _decode(game, state, index)
        if view.to_move != seat:
            _decode(game, state, index + 1)  # which words it best, if the move is there
            cause = f"seat {seat} is not to move by these rules"
        else:
            cause = _difference(view, moves)
        if cause:
            raise InvalidArgumentError(f"legal[{number}]", f"after history[{index - 1}], {cause}")
        agreed["legal"] += 1


def _difference(view: View, hosts: Sequence[str]) -> str:
    ours = dict.fromkeys(view.write_move(move).notation for move in view.legal_moves())
    for text in hosts:
        try:
            ours.pop(view.write_move(view.find_move(text, "")).notation, None)
        except InvalidArgumentError as error:
            return f"the host allows {quote(text)}, but by these rules {error}"
    return f"these rules allow {quote(next(iter(ours)))}, but the host does not" if ours else ""


def _scores_agree(view: View, hosts: Sequence[float]) -> bool:
    """Says false if they rest on what the seat has not seen, and raises if they differ."""
    if view.to_move is not None:
        cause = f"the host's game is over, but by these rules seat {view.to_move} is to move"
        raise InvalidArgumentError("scores", cause)
    if len(hosts) != view.players:
        raise InvalidArgumentError("scores", f"expected {view.players}, not {len(hosts)}")
    scores, _, blind = view.table.outcome()
    if blind >> view.observer & 1:
        return False
    for seat, (theirs, ours) in enumerate(zip(hosts, scores, strict=True)):
        if not math.isclose(theirs, ours, rel_tol=1e-6):
            cause = f"the host gives {theirs:g}, but these rules give {ours:g}"
            raise InvalidArgumentError(f"scores[{seat}]", cause)
    return True
