"""The facts and the sums that games of asking for cards have in common."""

from collections.abc import Hashable, Sequence

from blindhand.games.advice import counted, fact
from blindhand.v1 import bot_pb2


def sure_hit() -> bot_pb2.Fact:
    return fact("sure_hit", "Certain to succeed.")


def sure_miss() -> bot_pb2.Fact:
    return fact("sure_miss", "Certain to miss.")


def hand_known(seat: int) -> bot_pb2.Fact:
    return fact("hand_known", f"Every card of seat {seat} is accounted for.", seat=seat)


def unplaced(seat: int, held: int, total: int) -> bot_pb2.Fact:
    text = f"Seat {seat} holds {held} of the {counted(total, 'card')} that you cannot place."
    return fact("unplaced", text, seat=seat, held=held, total=total)


def pooled(rows: Sequence[Sequence[float]], keys: Sequence[Hashable]) -> list[list[float]]:
    """Averages the rows that have the same key: by symmetry, they differ only by noise."""
    groups: dict[Hashable, list[Sequence[float]]] = {}
    for key, row in zip(keys, rows, strict=True):
        groups.setdefault(key, []).append(row)
    means = {
        key: [sum(column) / len(group) for column in zip(*group, strict=True)]
        for key, group in groups.items()
    }
    return [means[key] for key in keys]


def unproven(share: float, samples: int) -> float:
    """A sampled share, kept off 0 and 1: what no sample showed may still happen."""
    least = 0.25 / samples
    return min(max(share, least), 1 - least)
