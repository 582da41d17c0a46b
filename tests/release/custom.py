"""What the samples of custom games mean, in terms that do not depend on how a state is encoded."""

import hashlib
import json

from blindhand.client import Client, Engine
from tests.release.surface import SAMPLES

FOLDER = SAMPLES / "custom"
GAMES = ("hearts", "crazy-eights")  # OpenSpiel's need no loading


def loaded_client():
    return Client(Engine(list(GAMES)))


def read(name):
    return json.loads((FOLDER / name).read_text())


def legal_moves(client, state):
    return sorted(move.notation for move in client.list_moves(state=state).moves)


def outcome(client, start, moves):
    """Where the moves lead from a full state, and a hash of the movers and their legal moves."""
    state, course = start, hashlib.sha256()
    for notation in moves:
        offered = legal_moves(client, state)
        table = client.apply_move(state=state, move={"notation": notation})
        state, mover = table.state, None if table.over else table.to_move
        course.update(json.dumps([offered, mover]).encode())
    return {
        "to_move": mover,
        "scores": list(table.exact_scores or table.scores),
        "winners": list(table.winners),
        "course": course.hexdigest()[:16],
    }


def outcome_of_record(client, record):
    return outcome(client, record["start"], [move["notation"] for move in record["moves"]])
