"""Coverage-guided fuzzing on the sanitizer build: `make fuzz`. See docs/reference/server.md.

    python -m tests.fuzz.run TARGET [libFuzzer's flags] [a saved input to replay]

TARGET is a game's id, or "documents" for the JSON, YAML and protobuf readers. An input's first byte
says which call or which message it is.
"""

import contextlib
import functools
import inspect
import json
import os
import random
import sys
from collections import Counter
from pathlib import Path

import atheris
import yaml
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import DecodeError

from blindhand.core import documents, messages
from blindhand.engine.methods import METHODS
from blindhand.search import worker
from blindhand.server.bodies import check_parts
from tests.fuzz import targets
from tests.fuzz.mutations import mutate

WORK = Path("build/fuzz")
KINDS = [*(name for name in METHODS if name != "ListGames"), "Components"]
DOCUMENT_TYPES = [
    *(method.request_type for method in METHODS.values()),
    *(game.components_type for game in targets.GAMES.values() if game.components_type),
]
SMALL_DOCUMENT = 600  # bytes; PyYAML is slow, and the readers hold no limit that needs more

tally = Counter()


def message_type(game, data):
    kind = KINDS[data[0] % len(KINDS)]
    found = (
        targets.GAMES[game].components_type if kind == "Components" else METHODS[kind].request_type
    )
    return (kind, found) if found else ("NewGame", METHODS["NewGame"].request_type)


def try_request(game, data):
    kind, found = message_type(game, data)
    try:
        request = messages.read_binary(data[1:], found)
    except targets.REFUSALS:
        return "unreadable"
    return "accepted" if targets.exercise(game, kind, request) else "refused"


def mutate_request(game, data, max_size, seed):
    rng = random.Random(seed)
    if not data or rng.random() < 0.1:
        return atheris.Mutate(data, max_size)
    try:
        request = message_type(game, data)[1].FromString(data[1:])
    except DecodeError:
        return atheris.Mutate(data, max_size)
    mutate(request, rng, targets.words(game))
    return (data[:1] + request.SerializeToString())[:max_size]


def try_document(data):
    wanted = DOCUMENT_TYPES[data[0] % len(DOCUMENT_TYPES)]
    with contextlib.suppress(*targets.REFUSALS):
        check_parts(data[1:], wanted, is_json=False, most=30)
    try:
        if data[0] < 128:
            documents.read_json(data[1:], wanted)
        elif "state" in wanted.DESCRIPTOR.fields_by_name:
            documents.read_request(data[1:], wanted, "state")
        else:
            documents.read_document(data[1:], wanted)
    except targets.REFUSALS as error:
        targets.check_refusal(error)
        return "refused"
    return "accepted"


def request_seeds(game):
    for kind, request in targets.seeds(game):
        yield bytes([KINDS.index(kind)]) + request.SerializeToString()


def document_seeds():
    def pruned(tree):
        if isinstance(tree, dict):
            return {key: pruned(value) for key, value in tree.items()}
        return [pruned(item) for item in tree[-1:]] if isinstance(tree, list) else tree

    for game in targets.GAMES:
        for request in dict(targets.seeds(game)).values():
            tree, kind = pruned(MessageToDict(request)), DOCUMENT_TYPES.index(type(request))
            as_file = next(byte for byte in range(128, 256) if byte % len(DOCUMENT_TYPES) == kind)
            yield bytes([kind]) + json.dumps(tree, separators=(",", ":")).encode()
            yield bytes([as_file]) + yaml.safe_dump(tree).encode()
            yield bytes([as_file]) + messages.from_tree(tree, type(request)).SerializeToString()


def trace(prefixes):
    """Gives coverage of these Python modules. Tracing is slow, so the rest are left alone."""
    for name, module in list(sys.modules.items()):
        if name.startswith(prefixes):
            owners = [module, *filter(inspect.isclass, vars(module).values())]
            for function in {
                each
                for owner in owners
                for each in vars(owner).values()
                if inspect.isfunction(each)
            }:
                if function.__module__ == name and function.__code__.co_filename.endswith(".py"):
                    atheris.instrument_func(function)


def main(target, *flags):
    assert Path(worker.__file__).is_relative_to(WORK.resolve()), "run it with `make fuzz`"
    corpus = WORK / "corpus" / target
    corpus.mkdir(parents=True, exist_ok=True)
    is_game = target != "documents"
    for number, seed in enumerate(request_seeds(target) if is_game else document_seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)
    if is_game:
        folder = type(targets.GAMES[target]).__module__.rpartition(".")[0]
        trace((folder, "blindhand.games.state_fields", "blindhand.engine.records"))
    else:
        trace(("blindhand.core.documents", "blindhand.core.messages", "blindhand.server.bodies"))
    attempt = functools.partial(try_request, target) if is_game else try_document

    def try_input(data):
        tally[attempt(data) if data else "unreadable"] += 1
        if tally.total() % 5000 == 0:
            print(f"{target}: {dict(tally)} after {os.times().user:.0f} s of CPU", file=sys.stderr)

    defaults = [
        "-timeout=20",  # seconds; longer counts as a hang
        f"-max_len={40_000 if is_game else SMALL_DOCUMENT}",
        f"-artifact_prefix={WORK}/{target}-",
        "-len_control=0",
        "-detect_leaks=0",
        "-entropic_scale_per_exec_time=1",  # or hints, which cost the most, take all the time
        "-mutate_depth=2",  # more changes at once are nearly always refused
        "-verbosity=0",
        "-print_funcs=0",
        "-print_final_stats=1",
    ]
    replayed = [flag for flag in flags if not flag.startswith("-")]
    arguments = [sys.argv[0], *defaults, *flags, *([] if replayed else [str(corpus)])]
    mutator = {"custom_mutator": functools.partial(mutate_request, target)} if is_game else {}
    atheris.Setup(arguments, try_input, **mutator)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
