"""Writes `expected/`. Run it only with a release's Python, from this checkout's root:

RELEASE/.venv/bin/python -m tests.release.record

`npm.json` is apart: it lists the names in the release's `clients/js/dist`, for tests/frontends.
"""

import json
import random
from pathlib import Path

from tests.release import games, surface

EXPECTED = Path(__file__).parent / "expected"
_PLAYED = [
    *({"game": "go-fish", "players": count, "start_seat": count % 2} for count in (2, 3, 4, 6)),
    {"game": "quartetnary", "players": 2},
    {"game": "quartetnary", "players": 8, "start_seat": 5},
    {"game": "quartetnary", "players": 3, "quartets": {"rules": {"turn_to_asked": True}}},
    {
        "game": "quartetnary",
        "players": 5,
        "start_seat": 2,
        "quartets": {"rules": {"deal_all": True}},
    },
    {"game": "quartetnary", "quartets": {"deck_name": "birds@1", "rules": {"hand_size": 1}}},
    {"game": "quartetnary", "quartets": {"deck_name": "birds@1", "rules": {"hand_size": 5}}},
    {"game": "books-of-time", "players": 2},
    {
        "game": "books-of-time",
        "players": 3,
        "books_of_time": {"rules": {"play_last_spread": True, "rotate_start_player": True}},
    },
    {"game": "books-of-time", "books_of_time": {"components_name": "fitted-sample"}},
]
# Deals alone. Big hands from a small deck often hold a set, and some Go Fish deals hold a book.
_DEALT = [
    *({"game": "go-fish", "players": count} for count in (2, 3, 4, 5, 6)),
    *({"game": "quartetnary", "players": count} for count in (3, 4, 5, 6, 7)),
    *[{"game": "quartetnary", "quartets": {"deck_name": "birds@1", "rules": {"hand_size": 6}}}] * 6,
    {"game": "books-of-time", "players": 4},
]


def _dealt(client, request):
    return {"request": request, "start": games.as_tree(client.new_game(request).state)}


def _with_a_dealt_book(client):
    for number in range(10_000):
        entry = _dealt(client, {"game": "go-fish", "players": 3, "seed": f"book {number}"})
        if "log" in entry["start"]["goFish"]:
            return entry
    raise AssertionError("no deal held a book")


def _played(client, request):
    entry, moves, rng = _dealt(client, request), [], random.Random(request["seed"])
    answer = client.new_game(request)
    while not answer.over:
        # Random players alone would ask for hundreds of turns.
        if rng.random() < 0.7:
            move = client.choose_move(state=answer.state, baseline="counter", seed=1).move
        else:
            move = rng.choice(client.list_moves(state=answer.state).moves)
        moves.append(move.notation)
        answer = client.apply_move(state=answer.state, move=move)
    return {**entry, "moves": moves, "end": games.replay(client, entry["start"], moves)}


def _write_lines(name, entries):
    lines = [json.dumps(entry, separators=(",", ":")) + "\n" for entry in entries]
    (EXPECTED / name).write_text("".join(lines))


def main():
    client = games.loaded_client()
    facts = {name: sorted(set(describe())) for name, describe in surface.parts().items()}
    (EXPECTED / "surface.json").write_text(json.dumps(facts, indent=1) + "\n")
    stored = {
        "digests": games.digests(client),
        "generated_set": games.generated_set_digest(),
        "arena_results": json.loads(
            surface.run("results", surface.SAMPLES / "arena-results-v1.jsonl", "--json")
        ),
    }
    (EXPECTED / "stored.json").write_text(json.dumps(stored, indent=1) + "\n")
    seeded = [{**each, "seed": f"release {n}"} for n, each in enumerate(_PLAYED + _DEALT)]
    played = [_played(client, request) for request in seeded[: len(_PLAYED)]]
    dealt = [_dealt(client, request) for request in seeded[len(_PLAYED) :]]
    _write_lines("games.jsonl", [*played, *dealt, _with_a_dealt_book(client)])
    ends = [(name, games.replay(client, *games.stored_record(name))) for name in games.RECORD_FILES]
    _write_lines("records.jsonl", [{"file": name, "end": end} for name, end in ends])


if __name__ == "__main__":
    main()
