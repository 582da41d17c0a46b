"""The public surface of whichever build imports this, as lists of one-line facts.

A later build may add facts, and must keep each of the release's. Only public names are used here,
so the same code describes every version.
"""

import importlib
import inspect
import json
import re
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

import typer
from google.protobuf import descriptor_pb2
from typer.testing import CliRunner

SAMPLES = Path(__file__).parents[1] / "samples"
PROTOS = ("books_of_time", "bot", "game", "go_fish", "quartets", "referee")
MODULES = ("blindhand.client", "blindhand.arena", "blindhand.openspiel")
# What `python -m` runs in the docs.
SCRIPTS = (
    "blindhand.bench.balance",
    "blindhand.bench.hints calibration",
    "blindhand.bench.hints grading",
    "blindhand.bench.hints habits",
    "blindhand.bench.hints sources",
)
# The rest of Engine, and what it inherits, is internal.
_PUBLIC_METHODS = {"Engine": ("__init__", "load_components")}
_QUICK = "--seed 1 --playouts 20"
JSON_COMMANDS = (
    f"move {{samples}}/state-v1-quartetnary-view.json {_QUICK}",
    f"hint {{samples}}/state-v1-go-fish.json {_QUICK}",
    f"review {{samples}}/record-v1-decisions-go-fish.yaml {_QUICK}",
    "check quartetnary {samples}/deck-v1-quartetnary.yaml",
    "results {samples}/arena-results-v1.jsonl",
    "results {samples}/arena-results-v1.jsonl --record 0:0",
    "arena go-fish counter random --deals 2 --workers 1",
    "bench go-fish --seconds 0.01",
    "tune books-of-time --components {samples}/components-v1-books-of-time.yaml --effort 0.001"
    " --workers 1 --out {scratch}/weights.json",
)
# Fields that an answer has only if the bot's opinion calls for them.
_BY_OPINION = re.compile(r"\.(better|grade|args\.)")


def _app():
    (script,) = metadata.entry_points(group="console_scripts", name="blindhand")
    return script.load()


def run(*arguments):
    """The standard output of the `blindhand` command."""
    result = CliRunner().invoke(_app(), list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def protos():
    for name in PROTOS:
        file = descriptor_pb2.FileDescriptorProto()
        importlib.import_module(f"blindhand.v1.{name}_pb2").DESCRIPTOR.CopyToProto(file)
        yield from _declarations(f"{name}_pb2", file.message_type, file.enum_type)
        for service in file.service:
            for call in service.method:
                answer = f"{'stream ' * call.server_streaming}{call.output_type}"
                yield f"/{file.package}.{service.name}/{call.name}({call.input_type}) {answer}"


def _declarations(scope, messages, enums):
    for enum in enums:
        yield from (f"{scope}.{enum.name}.{value.name} = {value.number}" for value in enum.value)
    for message in messages:
        name = f"{scope}.{message.name}"
        yield name
        yield from _declarations(name, message.nested_type, message.enum_type)
        for field in message.field:
            kind = field.type_name or field.Type.Name(field.type)
            yield f"{name}.{field.name} = {field.number}: {field.Label.Name(field.label)} {kind}"
            if field.HasField("oneof_index"):
                yield f"{name}.{field.name} is in {message.oneof_decl[field.oneof_index].name}"


def commands():
    root = typer.main.get_command(_app())
    for name, command in {"": root, **root.commands}.items():
        name = f"blindhand {name}".strip()
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        needed = [
            f"argument {arguments.index(each) + 1}" if each in arguments else each.opts[0]
            for each in command.params
            if each.required
        ]
        yield from (f"{name} takes argument {place + 1}" for place in range(len(arguments)))
        yield f"{name} needs {', '.join(needed) or 'nothing'}"
        for option in command.params:
            if option in arguments:
                continue
            for flag in (*option.opts, *option.secondary_opts):
                yield f"{name} {flag}{'' if option.is_flag else ' VALUE'}"
                if option.multiple:
                    yield f"{name} {flag} repeats"
                if option.envvar:
                    yield f"{name} {flag} reads {option.envvar}"
            for variable in re.findall(r"BLINDHAND_\w+", option.help or ""):
                yield f"{name} reads {variable}"


def missing(released, present):
    """The released facts that no longer hold. A command may need less than it did, never more."""
    present = set(present)
    needs = dict(filter(None, map(_needs, present)))

    def is_relaxed(fact):
        command, needed = _needs(fact) or (None, None)
        return command in needs and needs[command] <= needed

    return sorted(fact for fact in set(released) - present if not is_relaxed(fact))


def _needs(fact):
    found = re.fullmatch(r"(blindhand(?: \S+)?) needs (.+)", fact)
    return found and (found[1], set(found[2].split(", ")) - {"nothing"})


def exports():
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            path, value = f"{module.__name__}.{name}", getattr(module, name)
            yield path
            if not inspect.isclass(value):
                yield from _signature(path, value)
                continue
            if issubclass(value, Exception):
                yield from (f"{path} is a {base.__name__}" for base in value.__mro__[1:-1])
            for method, function in inspect.getmembers(value, inspect.isfunction):
                is_private = method.startswith("_") and not method.endswith("__")
                if method in _PUBLIC_METHODS.get(name, (method,)) and not is_private:
                    yield from _signature(f"{path}.{method}", function)


def _signature(path, function):
    needed = 0
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.name.startswith("_"):
            continue
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            yield f"{path} takes any {each.kind.description} arguments"
            continue
        if each.kind is not each.KEYWORD_ONLY:
            yield f"{path} takes {each.name} in place {place}"
        if each.kind is not each.POSITIONAL_ONLY and each.name != "self":
            yield f"{path} takes the keyword {each.name}"
        if each.default is each.empty:
            needed += 1
        else:
            yield f"{path} has {each.name}={each.default!r}"
    yield f"{path} needs {needed} arguments"
    if inspect.iscoroutinefunction(function):
        yield f"{path} is awaited"


def script(command):
    """The flags of one of SCRIPTS."""
    words = [sys.executable, "-m", *command.split(), "--help"]
    usage = subprocess.run(words, capture_output=True, text=True, check=True).stdout
    return re.findall(r"(?<!\S)--[a-z-]+", usage)


def json_fields(command):
    """The paths and types of all that one of JSON_COMMANDS prints."""
    with tempfile.TemporaryDirectory() as scratch:
        words = [word.format(samples=SAMPLES, scratch=scratch) for word in command.split()]
        printed = json.loads(run(*words, "--json"))
    return [path for path in _paths("", printed) if not _BY_OPINION.search(path)]


def _paths(path, value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _paths(f"{path}.{key}", inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _paths(f"{path}[]", inner)
    elif value is not None:
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        yield f"{path}: {'number' if is_number else type(value).__name__}"


def parts():
    """Each part of the surface by its name, with the call that describes it."""
    return {
        "protos": protos,
        "commands": commands,
        "exports": exports,
        **{f"python -m {each}": lambda each=each: script(each) for each in SCRIPTS},
        **{f"{each} --json": lambda each=each: json_fields(each) for each in JSON_COMMANDS},
    }
