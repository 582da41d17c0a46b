"""YAML as dicts, lists and text, with nothing lost to its comments, tags or guesses at types."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import yaml

from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.core.messages import Unquoted

MAX_YAML_CHARACTERS = 4 * 2**20  # the longest log takes a third of this

# Comments that are more likely a value, as in `colour: #ff0000`, or the end of one: `Card #1`.
_LOST_VALUE = re.compile(r"[ \t]+(#[^\s#]+)(?=[ \t]*(?:[,}\]#\r\n]|\Z))")
_LOST_END = re.compile(r"[ \t]+(#[0-9]+)\b")
_LOST_END_OF_NAME = re.compile(r"[ \t]+(#[0-9]+\b|#(?: [0-9]+|[^\s#]+)(?=[ \t]*(?:[\r\n]|\Z)))")
_NAME_KEYS = ("name", "cards")
_ENDS = (yaml.MappingEndEvent, yaml.SequenceEndEvent)


class InvalidYamlError(InvalidArgumentError):
    """The text is not YAML at all."""


def read_yaml(text: str) -> object:
    """Builds on the parser's events, since PyYAML's C loader overflows its stack on deep nests."""
    if len(text) > MAX_YAML_CHARACTERS:
        cause = f"YAML may have {MAX_YAML_CHARACTERS // 2**20} MiB at most; a larger file is JSON"
        raise InvalidYamlError("", cause)
    text = text.replace("\N{NO-BREAK SPACE}", " ")  # as copied from a page
    loader = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
    try:
        events = yaml.parse(text, loader)
        documents = [
            _Builder(text, events).tree(next(events))
            for event in events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        where = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        raise InvalidYamlError("", f"not valid YAML{where}: {_problem(error, text):.200}") from None
    except (yaml.YAMLError, UnicodeError) as error:
        raise InvalidYamlError("", f"not valid YAML: {' '.join(str(error).split())}") from None
    if len(documents) > 1:
        raise InvalidYamlError("", "not valid YAML: expected a single document")
    if not documents:
        raise InvalidArgumentError("", "it is empty")
    return documents[0]


def unique_keys(pairs: Iterable[tuple[Any, Any]], where: str = "") -> dict[Any, Any]:
    mapping = {}
    for key, value in pairs:
        if key in mapping:
            raise InvalidArgumentError("", f"{quote(str(key))} is given twice{where}")
        mapping[key] = value
    return mapping


class _Builder:
    def __init__(self, text: str, events: Iterator[Any]) -> None:
        self._text, self._events = text, events

    def tree(self, event: Any, depth: int = 0, is_name: bool = False) -> object:
        """`is_name` says that it is the name of a card or the like, which may well hold a #."""
        if isinstance(event, yaml.ScalarEvent):
            return self._scalar(event, is_name)
        if isinstance(event, yaml.AliasEvent):
            raise InvalidArgumentError("", "YAML aliases (*name) are not supported")
        items: list[Any] = []
        while not isinstance(item := next(self._events), _ENDS):
            if isinstance(event, yaml.SequenceStartEvent):
                items.append(self.tree(item, depth + 1, is_name))
                continue
            is_text = isinstance(item, yaml.ScalarEvent)
            key = item.value if is_text else str(self.tree(item, depth + 1))
            is_name = depth > 0 and key in _NAME_KEYS
            items.append((key, self.tree(next(self._events), depth + 1, is_name)))
        if isinstance(event, yaml.SequenceStartEvent):
            return items
        return unique_keys(items, f" in the entry at line {event.start_mark.line + 1}")

    def _scalar(self, event: Any, is_name: bool) -> object:
        is_odd_tag = event.tag and not event.tag.startswith("tag:yaml.org")
        if is_odd_tag or (event.anchor and is_name):
            word, kind = (event.tag, "a tag") if is_odd_tag else (f"&{event.anchor}", "an anchor")
            cause = f"YAML reads {quote(word)} as {kind}; put the whole value in quotes"
            raise InvalidArgumentError(f"line {event.start_mark.line + 1}", cause)
        if event.style:
            return event.value
        text = Unquoted(event.value)
        pattern = _LOST_VALUE if not text else _LOST_END_OF_NAME if is_name else _LOST_END
        if lost := pattern.match(self._text, event.end_mark.index):
            text.comment = lost[1]
        return None if text in ("", "~", "null") and not lost else text


def _problem(error: yaml.MarkedYAMLError, text: str) -> str:
    if error.problem_mark and text.startswith("\t", error.problem_mark.index):
        return "it has a tab here, and YAML allows only spaces"
    if fence := re.search(r"(?m)^[ \t]*(```|~~~)", text):
        return f"it is inside a code fence; delete the lines that start with {fence[1]}"
    return ", ".join(filter(None, (error.context, error.problem)))
