"""Writes `expected/` and new samples. Run it with a release's Python, from this checkout's root:

RELEASE/.venv/bin/python -m tests.release.record RELEASE

The release needs its `openspiel` extra. `surface.json` and `npm.json` are written anew for each
release. The other files tell what users have stored, so one that exists is left alone.
"""

import importlib
import json
import random
import re
import sys
from pathlib import Path

from tests.release import games, record_samples, surface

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


def _user_docs(release):
    """The text of the pages that are written for users."""
    pages = [
        release / "README.md",
        *release.glob("docs/guides/*"),
        *release.glob("docs/reference/*"),
    ]
    return "\n".join(page.read_text() for page in pages)


def _is_shown(fact, docs):
    """Whether the docs name the fact's flag or JSON field. They give the protos as the contract."""
    if flag := re.search(r" (--[\w-]+)", fact):
        return bool(re.search(rf"{flag[1]}(?![\w-])", docs))
    if variable := re.search(r"BLINDHAND_\w+", fact):
        return variable[0] in docs
    if field := re.fullmatch(r"([.\[]\S+): \w+", fact):
        names = re.findall(r"\w+", field[1])
        return all(re.search(rf"[`.]{_snake_case(name)}[`.]", docs) for name in names)
    return True


def _snake_case(name):
    return re.sub("[A-Z]", r"_\g<0>", name).lower()


def _surface(release):
    docs = _user_docs(release)
    return {
        name: sorted({fact for fact in describe() if _is_shown(fact, docs)})
        for name, describe in surface.parts().items()
    }


def _npm_names():
    """What the npm package's README lists: a few names, and each message's type and schema."""
    files = [importlib.import_module(f"blindhand.v1.{it}_pb2").DESCRIPTOR for it in surface.PROTOS]
    messages = sorted(name for file in files for name in file.message_types_by_name)
    enums = sorted(name for file in files for name in file.enum_types_by_name)
    named = ["Code", "ConnectError", "connect", "fromJson", "toJson"]
    return {
        "values": [*named, *enums, *(f"{name}Schema" for name in messages)],
        "types": ["Blindhand", *messages, *(f"{name}Json" for name in messages)],
    }


def _stored(client):
    results = surface.run("results", surface.SAMPLES / "arena-results-v1.jsonl", "--json")
    return {
        "digests": games.digests(client),
        "generated_set": games.generated_set_digest(),
        "arena_results": json.loads(results),
    }


def _seeded_games(client):
    seeded = [{**each, "seed": f"release {n}"} for n, each in enumerate(_PLAYED + _DEALT)]
    played = [_played(client, request) for request in seeded[: len(_PLAYED)]]
    dealt = [_dealt(client, request) for request in seeded[len(_PLAYED) :]]
    return [*played, *dealt, _with_a_dealt_book(client)]


def _records(client):
    ends = [(name, games.replay(client, *games.stored_record(name))) for name in games.RECORD_FILES]
    return [{"file": name, "end": end} for name, end in ends]


def _write(name, content):
    if name.endswith(".jsonl"):
        text = "\n".join(json.dumps(entry, separators=(",", ":")) for entry in content)
    else:
        text = json.dumps(content, indent=1)
    (EXPECTED / name).write_text(text + "\n")


def main(release):
    _write("surface.json", _surface(release))
    _write("npm.json", _npm_names())
    client = games.loaded_client()
    stored = {
        "stored.json": lambda: _stored(client),
        "games.jsonl": lambda: _seeded_games(client),
        "records.jsonl": lambda: _records(client),
        "custom.json": record_samples.write_custom_games,
        "arena-results-v2.json": record_samples.write_arena_results,
    }
    for name, make in stored.items():
        if not (EXPECTED / name).exists():
            _write(name, make())
    if not record_samples.TUNED_SET.exists():
        record_samples.write_weights()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
