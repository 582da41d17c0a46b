from collections.abc import Sequence

from blindhand.games.go_fish.events import Hand

def play(
    hands: Sequence[Hand], deck: Sequence[int], mover: int, target: int, rank: int
) -> tuple[list[Hand], int | None, tuple[int, bool, bool, int | None, list[int]]]: ...
