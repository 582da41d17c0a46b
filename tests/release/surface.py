"""The protos, flags and JSON fields of whichever build imports this, as lists of one-line facts.

record.py keeps those of a release that its user docs show. A later build may add facts.
"""

import importlib
import json
import re
from importlib import metadata
from pathlib import Path

import typer
from google.protobuf import descriptor_pb2
from typer.testing import CliRunner

SAMPLES = Path(__file__).parents[1] / "samples"
PROTOS = ("books_of_time", "bot", "custom", "game", "go_fish", "house_rules", "quartets", "referee")
_QUICK = "--seed 1 --playouts 20"
JSON_COMMANDS = (
    f"move {{samples}}/state-v1-quartetnary-view.json {_QUICK}",
    f"hint {{samples}}/state-v1-go-fish.json {_QUICK}",
    f"review {{samples}}/record-v1-decisions-go-fish.yaml {_QUICK}",
    "results {samples}/arena-results-v2.jsonl",
    "results {samples}/arena-results-v1.jsonl --record 0:0",
    "results {samples}/arena-results-v2.jsonl {samples}/arena-results-v2.jsonl",
    "arena go-fish counter random --deals 2 --workers 1",
    "bench go-fish --seconds 0.01 --only search",
)
# Fields that an answer has only if the bot's opinion calls for them.
_BY_OPINION = re.compile(r"\.(better|grade|args\.)")


def _app():
    (script,) = metadata.entry_points(group="console_scripts", name="blindhand")
    return script.load()


def run(*arguments, typed=None):
    """The standard output of the `blindhand` command."""
    result = CliRunner().invoke(_app(), list(map(str, arguments)), typed, catch_exceptions=False)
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


def json_fields(command):
    """The paths and types of all that one of JSON_COMMANDS prints."""
    words = [word.format(samples=SAMPLES) for word in command.split()]
    words += ["--seed", "0"] * (words[0] == "arena")  # a sweep would have no Elo interval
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
        **{f"{each} --json": lambda each=each: json_fields(each) for each in JSON_COMMANDS},
    }
