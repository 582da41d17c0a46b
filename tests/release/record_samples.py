"""Has a release write the samples of custom games, weights and arena results. See record.py."""

import contextlib
import json
import random
import shutil
import subprocess
import sys
import tempfile

from google.protobuf.json_format import MessageToDict

from tests.release import custom
from tests.release.surface import SAMPLES, run

# Each game's request, and the moments that are kept, by how many moves have been played.
# In mid-game it is the first from there on at which the mover has a choice.
_GAMES = {
    "hearts": (
        {"custom": {"options": {"passing": "left"}}},
        {"passing": 7, "passed": 12, "mid-trick": 33},
    ),
    "crazy-eights": ({"players": 3}, {"mid-game": 14}),
    "openspiel-hearts": ({}, {"passing": 7, "mid-trick": 33}),
    "openspiel-euchre": ({}, {"mid-game": 11}),
    "openspiel-oh-hell": (
        {"players": 3, "custom": {"options": {"parameters": {"num_tricks_fixed": 6}}}},
        {"mid-game": 10},
    ),
    "openspiel-gin-rummy": ({}, {"mid-game": 9}),
}
ARENA_RUNS = {
    "arena-results-v2-go-fish.jsonl": "go-fish new=easy counter --players 3",
    "custom/arena-results-v2-hearts.jsonl": "hearts beginner random --game hearts --players 4",
    "custom/arena-results-v2-openspiel-euchre.jsonl": "openspiel-euchre beginner random",
}
WEIGHTS_FILES = {
    "weights-v2-go-fish.json": "go-fish",
    "weights-v2-books-of-time.json": "books-of-time",
}
SMALL_SET = SAMPLES / "components-v1-books-of-time.yaml"
TUNED_SET = SAMPLES / "components-v1-tuned-v2-books-of-time.json"
BRIEFLY = "--players", 2, "--effort", 0.001, "--workers", 1


def _write(name, tree):
    (custom.FOLDER / name).write_text(json.dumps(tree) + "\n")
    return name


def _played(client, game, request):
    """Every table of a whole game, and its moves. Some are random, for variety."""
    tables, moves = [client.new_game(request, game=game, seed="stored")], []
    rng = random.Random(game)
    while not (table := tables[-1]).over:
        if rng.random() < 0.2:
            moves.append(rng.choice(custom.legal_moves(client, table.state)))
        else:
            moves.append(
                client.choose_move(state=table.state, level="medium", seed=1).move.notation
            )
        tables.append(client.apply_move(state=table.state, move={"notation": moves[-1]}))
    return tables, moves


def write_custom_games():
    """Returns what each sample meant."""
    client, expected = custom.loaded_client(), {"moments": {}, "records": {}, "decisions": {}}
    custom.FOLDER.mkdir()

    def view_of(table):
        return MessageToDict(client.view(state=table.state, seat=table.to_move).state)

    for game, (request, moments) in _GAMES.items():
        tables, moves = _played(client, game, request)
        for moment, count in moments.items():
            while (
                moment.startswith("mid")
                and len(custom.legal_moves(client, tables[count].state)) < 2
            ):
                count += 1
            table, rest = tables[count], moves[count:]
            _write(f"state-v1-{game}-{moment}.json", MessageToDict(table.state))
            _write(f"view-v1-{game}-{moment}.json", view_of(table))
            expected["moments"][f"{game}-{moment}"] = {
                "to_move": table.to_move,
                "legal_moves": custom.legal_moves(client, table.state),
                "then": rest,
                "after_one_move": custom.outcome(client, table.state, rest[:1]),
                "end": custom.outcome(client, table.state, rest),
            }
        record = {
            "version": 1,
            "start": MessageToDict(tables[0].state),
            "moves": [{"notation": move} for move in moves],
        }
        name = _write(f"record-v1-moves-{game}.json", record)
        expected["records"][name] = custom.outcome_of_record(client, record)
        if game in custom.GAMES:
            own = [pair for pair in zip(tables, moves, strict=False) if pair[0].to_move == 1][:8]
            decisions = [{"view": view_of(table), "move": {"notation": it}} for table, it in own]
            record = {"version": 1, "seat": 1, "decisions": decisions}
            expected["decisions"][_write(f"record-v1-decisions-{game}.json", record)] = [
                custom.legal_moves(client, each["view"]) for each in decisions
            ]

    name = "play-record-v1-hearts.json"
    words = "play hearts --game hearts --option passing=across --level beginner --seed stored"
    command = [sys.executable, "-m", "blindhand.cli", *words.split(), "--save", name]
    typed = b"1\n" * 7 + b"q\n"
    subprocess.run(command, input=typed, cwd=custom.FOLDER, capture_output=True, check=True)
    expected["records"][name] = custom.outcome_of_record(client, custom.read(name))
    return expected


def write_arena_results():
    """Returns each file's summary."""
    for name, words in ARENA_RUNS.items():
        run("arena", *words.split(), "--deals", 2, "--workers", 1, "--out", SAMPLES / name)
    return {name: json.loads(run("results", SAMPLES / name, "--json")) for name in ARENA_RUNS}


def write_weights():
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        own_set = shutil.copy(SMALL_SET, "own.yaml")
        for name, game in WEIGHTS_FILES.items():
            components = ("--components", own_set) if game == "books-of-time" else ()
            run("tune", game, *components, *BRIEFLY, "--out", name)
            shutil.copy(name, SAMPLES)
        shutil.copy("own.fitted.json", TUNED_SET)
