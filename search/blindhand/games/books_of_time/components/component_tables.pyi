from typing import Protocol

from blindhand.v1 import books_of_time_pb2 as pb

MAX_LEAVES: int
UNKNOWN: int
GAP: int
MAX_SYMBOLS: int
MAX_SLOTS: int
MAX_SPACES: int
MAX_STACKS: int
MAX_TILES: int
MAX_TILE_PAGES: int
MAX_BENEFITS: int
MAX_DISCARDS: int
MAX_CHRONICLE: int
CHRONICLE_LEAVES: int
HAND_SIZE: int

class _CheckedSet(Protocol):
    effects: list[pb.BooksOfTimeEffect]
    message: pb.BooksOfTimeComponents

class ComponentTables:
    def __init__(self, components: _CheckedSet) -> None: ...
