from enum import IntEnum

class Limit(IntEnum):
    NONE = 0
    PLAYOUTS = 1
    TIME = 2
    NODES = 3
    STOP_FLAG = 4
    SETTLED = 5

class OutOfTimeError(Exception): ...

class StopFlag:
    def set(self) -> None: ...
    def is_set(self) -> bool: ...
