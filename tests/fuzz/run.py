"""Coverage-guided fuzzing on the sanitizer build, for `make fuzz`; see DEVELOPERS.md.

    python -m tests.fuzz.run TARGET INPUTS_IN_ALL [libFuzzer's flags] [a saved input to replay]

TARGET is one of shares.py. An input's first byte says which call or which message it is. The
games' Python is not traced: coverage of compiled code alone steers their inputs.
"""

import contextlib
import functools
import gc
import hashlib
import inspect
import json
import random
import sys
import time
from collections import Counter
from pathlib import Path

import atheris
import yaml
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import DecodeError

from blindhand.core import documents, messages
from blindhand.engine.methods import METHODS
from blindhand.games.parts.components import ComponentGame
from blindhand.search import worker
from blindhand.server.bodies import check_parts
from tests.fuzz import targets, weights
from tests.fuzz.mutations import mutate
from tests.fuzz.shares import SHARES

WORK = Path("build/fuzz")
KINDS = [*(name for name in METHODS if name != "ListGames"), "Components"]
DOCUMENT_TYPES = [
    *(method.request_type for method in METHODS.values()),
    *(game.components_type for game in targets.GAMES.values() if isinstance(game, ComponentGame)),
]
SMALL_DOCUMENT = 600  # bytes; PyYAML is slow, and the readers hold no limit that needs more
SLOW_SECONDS = 0.25  # of CPU


def message_type(game, data):
    kind = KINDS[data[0] % len(KINDS)]
    components = getattr(targets.GAMES[game], "components_type", None)
    found = components if kind == "Components" else METHODS[kind].request_type
    return (kind, found) if found else ("NewGame", METHODS["NewGame"].request_type)


def try_request(game, data):
    kind, found = message_type(game, data)
    try:
        request = messages.read_binary(data[1:], found)
    except targets.REFUSALS:
        return False
    return targets.exercise(game, kind, request)


def mutate_request(game, data, max_size, seed):
    rng = random.Random(seed)
    if not data or rng.random() < 0.03:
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
        return False
    return True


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


class Tally:
    """Counts inputs, and saves those that are slow. libFuzzer itself saves those that fail."""

    def __init__(self, target, attempt, inputs):
        self.target, self.attempt, self.inputs = target, attempt, inputs
        self.counts, self.seconds = Counter(), 0.0

    def try_input(self, data):
        is_accepted, seconds = self.timed(data)
        self.seconds += seconds
        self.counts["accepted" if is_accepted else "refused"] += 1
        # The first time may have loaded something.
        if seconds > SLOW_SECONDS and (seconds := self.timed(data)[1]) > SLOW_SECONDS:
            saved = WORK / f"{self.target}-slow-{hashlib.sha1(data).hexdigest()}"
            saved.write_bytes(data)
            raise AssertionError(f"{saved} took {seconds:.2f} s of CPU")
        done = self.counts.total()
        if done % 20_000 == 0 or done == self.inputs:
            share, each = self.counts["accepted"] / done, 1000 * self.seconds / done
            print(
                f"{self.target}: {done:,} inputs, {share:.0%} accepted, {each:.2f} ms each; "
                f"{time.process_time():.0f} s of CPU in all",
                flush=True,
            )

    def timed(self, data):
        start = time.process_time()
        return bool(data) and self.attempt(data), time.process_time() - start


def mutate_bytes(data, max_size, seed):
    return atheris.Mutate(data, max_size)


def main(target, inputs_in_all, *flags):
    assert Path(worker.__file__).is_relative_to(WORK.resolve()), "run it with `make fuzz`"
    if target == "documents":
        attempt, seeds, mutator, longest = (
            try_document,
            document_seeds(),
            mutate_bytes,
            SMALL_DOCUMENT,
        )
        trace(("blindhand.core.documents", "blindhand.core.messages", "blindhand.server.bodies"))
    elif target == "weights":
        attempt, seeds, mutator, longest = weights.try_weights, weights.seeds(), mutate_bytes, 600
        trace(("blindhand.learning.weights_file",))
    elif target == "weights-in-a-game":
        attempt, seeds, mutator, longest = (
            weights.try_in_a_game,
            [weights.EXTREMES],
            mutate_bytes,
            600,
        )
    else:
        attempt, seeds, longest = (
            functools.partial(try_request, target),
            request_seeds(target),
            40_000,
        )
        mutator = functools.partial(mutate_request, target)
    corpus = WORK / "corpus" / target
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    tally = Tally(target, attempt, round(int(inputs_in_all) * SHARES[target]))
    gc.freeze()

    defaults = [
        f"-runs={tally.inputs}",
        "-timeout=120",  # seconds; longer counts as a hang
        f"-max_len={longest}",
        f"-artifact_prefix={WORK}/{target}-",
        "-len_control=0",
        "-use_cmp=0",  # nearly all comparisons that it would see are the interpreter's
        "-detect_leaks=0",
        "-entropic_scale_per_exec_time=1",  # or hints, which cost the most, take all the time
        "-entropic_feature_frequency_threshold=7",  # or a quarter of the time goes to its lists
        "-mutate_depth=2",  # more changes at once are nearly always refused
        "-report_slow_units=120",
        "-verbosity=0",
        "-print_funcs=0",
    ]
    replayed = [flag for flag in flags if not flag.startswith("-")]
    arguments = [sys.argv[0], *defaults, *flags, *([] if replayed else [str(corpus)])]
    atheris.Setup(arguments, tally.try_input, custom_mutator=mutator)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
