"""The decks or component sets that one game knows by name."""

import hashlib
import json
import unicodedata
from collections.abc import Iterator
from typing import Generic, Protocol, TypeVar

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.core.names import fold, suggest


def digest_of(message: Message) -> str:
    """A hash of the contents. It is taken over JSON, since protobuf's bytes are not canonical."""
    # Some editors save an accent as a character of its own, which changes nothing for a reader.
    composed = unicodedata.normalize("NFC", json.dumps(MessageToDict(message), ensure_ascii=False))
    text = json.dumps(json.loads(composed), sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:32]


class Named(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def digest(self) -> str: ...


T = TypeVar("T", bound=Named)


class ComponentLibrary(Generic[T]):
    """Starts with the shipped default. A name, once taken, keeps its contents."""

    def __init__(self, kind: str, default: T) -> None:
        self._kind = kind
        self.default = default
        self._items = {fold(default.name): default}

    def __iter__(self) -> Iterator[T]:
        return iter(self._items.values())

    def add(self, item: T) -> None:
        if not item.name.strip():
            raise InvalidArgumentError("name", f"a {self._kind} needs a name to be loaded")
        if self._items.setdefault(fold(item.name), item).digest != item.digest:
            raise InvalidArgumentError("name", f"another {self._kind} is called {quote(item.name)}")

    def find(self, name: str, field: str) -> T:
        """The item of that name, or the default for no name."""
        if not name:
            return self.default
        if (item := self._items.get(fold(name))) is None:
            hint = suggest(name, (item.name for item in self)) or (
                "; load its file with --load GAME=FILE (on `serve`, if a server answers)"
            )
            raise InvalidArgumentError(field, f"no {self._kind} is called {quote(name)}{hint}")
        return item

    def unnamed_warnings(self, field: str) -> list[str]:
        """For a state that names none, where someone has taken the trouble to load one."""
        loaded = " or ".join(quote(item.name) for item in self if item is not self.default)
        default = f"the state names no {self._kind}, so {quote(self.default.name)} is used"
        return [f"{default}; to use {loaded}, give it as {field}"] if loaded else []

    def check_digest(self, item: T, pinned: str, field: str) -> None:
        if pinned and fold(pinned) != item.digest:
            cause = f"the {self._kind} in use has digest {item.digest}, not {quote(pinned)}"
            raise InvalidArgumentError(field, cause)
