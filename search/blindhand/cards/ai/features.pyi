from enum import IntEnum
from typing import Any

from blindhand.cards.runtime.kinship import Kinship
from blindhand.cards.runtime.machine import Machine

MAX_GROUPS: int
MAX_PLACES: int
MAX_RANKS: int
A_RELATION: int
A_NUMBER: int
A_CHANGE: int
A_STANDING: int
A_LENGTH: int
A_MELD: int
A_FIT: int
A_DIFFERENCE: int
AN_ARGUMENT: int
A_LEFTOVER: int
A_SIZE: int
HIGHEST: int
LOWEST: int

class NumberKind(IntEnum):
    COUNT = ...
    FLAG = ...
    CHOICE = ...
    SEAT = ...
    CARD = ...

class Features:
    kinship: Kinship
    def __init__(self, machine: Machine, vocabulary: Any) -> None: ...
