"""Checks a file of a host's states, or a record, and finds the house rules that they follow."""

import contextlib
import json
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from blindhand.core.documents import read_request, read_tree
from blindhand.core.errors import InvalidArgumentError, within
from blindhand.core.messages import from_tree, squash, to_tree
from blindhand.engine.catalog import Catalog
from blindhand.engine.records import read_script
from blindhand.games.game import Game
from blindhand.games.parts.logs import FoundRules, LogGame, LogPosition
from blindhand.v1 import bot_pb2, game_pb2

MOST_REFUSALS = 3
_STATE_KEYS = {squash(name) for name in game_pb2.GameState.DESCRIPTOR.fields_by_name}
_RECORD_KEYS = {"start", "decisions"}
_HOLDING_KEYS = {"state", "states", "record"}


class Verdict(NamedTuple):
    game: Game
    states: int
    refusals: list[InvalidArgumentError]
    """Only the first few are kept."""

    declared: dict[str, Any]
    """The first state's house rules, as JSON data."""

    found: FoundRules | None


def holds_states(data: bytes) -> bool:
    """Says whether a file holds states or a record, and not a deck or a component set."""
    try:
        trees = trees_in(data)
    except InvalidArgumentError:
        return False
    return len(trees) != 1 or bool(_keys(trees[0]) & (_STATE_KEYS | _RECORD_KEYS | _HOLDING_KEYS))


def check_states(catalog: Catalog, data: bytes) -> Verdict:
    """`data` is a record or a state, or several states: a list, JSON lines or YAML documents."""
    record, states = _read(data)
    if not states:
        raise InvalidArgumentError("", "holds no state")
    paths = [f"states[{index}]" if states[1:] else "state" for index in range(len(states))]
    games = list(map(catalog.game_of, states, paths))
    for game, path in zip(games, paths, strict=True):
        if game is not games[0]:
            raise InvalidArgumentError(path, f"is of {game.id}, but the first is of {games[0].id}")
    game = games[0]
    errors = _refusals(game, states, paths) if record is None else _refusal_of(catalog, record)
    refusals = list(islice(errors, MOST_REFUSALS))
    declared = to_tree(getattr(states[0], game.field)).get("rules", {})
    found = None
    if isinstance(game, LogGame):
        with contextlib.suppress(InvalidArgumentError):  # a refusal says why
            found = game.find_rules(states, record.moves if record else ())
    return Verdict(game, len(states), refusals, declared, found)


def _refusals(
    game: Game, states: Sequence[game_pb2.GameState], paths: Sequence[str]
) -> Iterator[InvalidArgumentError]:
    for state, path in zip(states, paths, strict=True):
        try:
            with within(f"{path}.{game.field}"):
                if isinstance(position := game.decode(state), LogPosition):
                    position.check_log()
        except InvalidArgumentError as error:
            yield error


def _refusal_of(catalog: Catalog, record: game_pb2.GameRecord) -> Iterator[InvalidArgumentError]:
    try:
        read_script(catalog, bot_pb2.ReviewRequest(record=record))
    except InvalidArgumentError as error:
        yield error


def _read(data: bytes) -> tuple[game_pb2.GameRecord | None, list[game_pb2.GameState]]:
    trees = trees_in(data) if holds_states(data) else []
    if len(trees) > 1 or (trees and not _keys(trees[0]) & {"record", *_RECORD_KEYS}):
        return None, [_state_in(tree, index) for index, tree in enumerate(trees)]
    request = read_request(data, bot_pb2.ReviewRequest, "record", "state")
    if not request.HasField("record"):
        return None, [request.state]
    record = request.record
    return record, [record.start] if record.HasField("start") else [
        d.view for d in record.decisions
    ]


def trees_in(data: bytes) -> list[object]:
    text = data.decode(json.detect_encoding(data), errors="replace")
    lines = [line for line in text.split("\n") if line.strip()]
    if lines[1:] and all(line.startswith("{") for line in lines):
        parts = lines
    else:
        parts = [
            each for each in re.split(r"(?m)^---\s*$", text) if re.search(r"(?m)^\s*[^#\s]", each)
        ]
    if parts[1:]:
        trees = []
        for index, part in enumerate(parts):
            with within(f"states[{index}]"):
                trees.append(read_tree(part.encode()))
        return trees
    tree = read_tree(data)
    if isinstance(tree, dict) and isinstance(tree.get("states"), list):
        tree = tree["states"]
    return tree if isinstance(tree, list) else [tree]


def _state_in(tree: object, index: int) -> game_pb2.GameState:
    """A request or an answer stands for the state in it."""
    with within(f"states[{index}]"):
        inner = tree.get("state", tree) if isinstance(tree, dict) else tree
        return from_tree(inner, game_pb2.GameState)


def _keys(tree: object) -> set[str]:
    return {squash(str(key)) for key in tree} if isinstance(tree, dict) else set()
