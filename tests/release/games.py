"""Seeded games and stored files, as the referee's public calls show them."""

import hashlib
import json
import subprocess
import sys

import yaml
from google.protobuf.json_format import MessageToDict

from blindhand.client import Client, Engine
from tests.release.surface import SAMPLES

COMPONENT_FILES = {
    "deck-v1-quartetnary.yaml": "quartetnary",
    "components-v1-books-of-time.yaml": "books-of-time",
    "components-v1-fitted-books-of-time.json": "books-of-time",
}
RECORD_FILES = (
    "play-record-v1.json",
    "record-v1-moves-books-of-time.yaml",
    "record-v1-moves-go-fish.yaml",
    "record-v1-moves-quartetnary.yaml",
)
# English for people, which may be reworded.
_WORDING = ("label", "text")


def loaded_client():
    engine = Engine()
    for name, game in COMPONENT_FILES.items():
        engine.load_components(game, (SAMPLES / name).read_bytes())
    return Client(engine)


def digests(client):
    return {
        f"{game.id} {each.name}": each.digest
        for game in client.list_games().games
        for each in game.components
    }


def generated_set_digest():
    """The docs say which command made the shipped component set."""
    command = [sys.executable, "-m", "blindhand.reference.books_of_time.generator", "2026"]
    document = subprocess.run(command, capture_output=True, check=True).stdout
    tree = {**json.loads(document), "name": "generated"}
    return Engine().load_components("books-of-time", json.dumps(tree).encode()).digest


def stored_record(name):
    record = yaml.safe_load((SAMPLES / name).read_bytes())
    return record["start"], [move["notation"] for move in record["moves"]]


def replay(client, start, moves):
    """How the game ends, and a hash of the legal moves on the way, in their order."""
    state, offered = start, hashlib.sha256()
    for notation in moves:
        for move in client.list_moves(state=state).moves:
            offered.update(f"{move.notation}\n".encode())
        answer = client.apply_move(state=state, move={"notation": notation})
        state = answer.state
    return {
        "scores": list(answer.scores),
        "winners": list(answer.winners),
        "legal_moves": offered.hexdigest()[:16],
        "view": as_tree(client.view(state=state, seat=1).state),
    }


def as_tree(message):
    return _without_wording(MessageToDict(message))


def _without_wording(tree):
    if isinstance(tree, list):
        return [_without_wording(each) for each in tree]
    if isinstance(tree, dict):
        return {k: _without_wording(v) for k, v in tree.items() if not k.lower().endswith(_WORDING)}
    return tree


def cut_to(tree, released):
    """`tree` less the fields that later versions have added to `released`."""
    if isinstance(tree, dict) and isinstance(released, dict):
        return {key: cut_to(tree[key], released[key]) for key in released if key in tree}
    if isinstance(tree, list) and isinstance(released, list) and len(tree) == len(released):
        return [cut_to(*pair) for pair in zip(tree, released, strict=True)]
    return tree
