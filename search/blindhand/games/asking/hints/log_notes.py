"""Notes on a public log, which go on from the last log's where this one only adds to it.

A review reads the log again for each move, and would otherwise take its length squared.
"""

import copy
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import Any, ClassVar, NamedTuple

from blindhand.games.asking.logs.log import Event, events_in
from blindhand.games.asking.logs.reading import Reading


class _Bookmark(NamedTuple):
    key: Hashable
    log: bytes
    indexes: Sequence[int]
    notes: dict[str, Any]


class LogNotes(ABC):
    _notes: ClassVar[Sequence[str]]
    """These are all the attributes that `_note` changes. None may rest on a seat's own cards."""

    _bookmark: ClassVar[_Bookmark | None] = None

    @abstractmethod
    def _note(self, index: int, event: Event) -> None: ...

    def _note_all(self, reading: Reading) -> None:
        view, log, indexes, last = reading.state, reading.log, reading.indexes, self._bookmark
        key = view.setup, view.laid
        if not (last and last.key == key and log.startswith(last.log)) or (
            indexes[: len(last.indexes)] != last.indexes
        ):
            last = _Bookmark(key, b"", (), {})
        for name, value in last.notes.items():
            setattr(self, name, copy.copy(value))
        events = events_in(log[len(last.log) :])
        for index, event in zip(indexes[len(last.indexes) :], events, strict=True):
            self._note(index, event)
        notes = {name: copy.copy(getattr(self, name)) for name in self._notes}
        type(self)._bookmark = _Bookmark(key, log, indexes, notes)
