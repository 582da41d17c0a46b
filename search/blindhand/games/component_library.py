"""The decks or component sets that one game knows by name."""

import hashlib
import json
import unicodedata
from collections.abc import Callable, Iterator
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

    def choose(self, name: str, pinned: str, field: str, read: Callable[[T], object]) -> T:
        """Returns the item that a state or a new game means, which is never a guess.

        Where it names none and there are several, only one may fit. `read` raises for the others.
        """
        if name or len(self._items) == 1:
            return self.find(name, field)
        if pinned:
            return next((item for item in self if item.digest == fold(pinned)), self.default)
        fitting, errors = [], []
        for item in self:
            try:
                read(item)
                fitting.append(item)
            except InvalidArgumentError as error:
                errors.append(error)
        if len(fitting) == 1:
            return fitting[0]
        names = " or ".join(quote(item.name) for item in fitting or self)
        if fitting:
            raise InvalidArgumentError(field, f"required, since the {self._kind} may be {names}")
        cause = f"{errors[0].cause} (by {quote(self.default.name)}; {field} may be {names})"
        raise InvalidArgumentError(errors[0].field, cause)

    def check_digest(self, item: T, pinned: str, field: str) -> None:
        if pinned and fold(pinned) != item.digest:
            cause = f"the {self._kind} in use has digest {item.digest}, not {quote(pinned)}"
            raise InvalidArgumentError(field, cause)
