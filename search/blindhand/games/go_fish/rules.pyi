from collections.abc import Sequence

def play(
    hands: Sequence[bytes], deck: bytes, mover: int, target: int, rank: int
) -> tuple[list[bytes], int | None, tuple[int, bool, bool, int | None, list[int]]]: ...
