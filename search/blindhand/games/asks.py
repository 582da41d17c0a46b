"""The facts and the sums that games of asking for cards have in common."""

from collections.abc import Sequence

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


def pooled(rows: Sequence[Sequence[float]], alike: Sequence[int]) -> Sequence[float]:
    """The mean of some rows which, by symmetry, differ only by noise."""
    if len(alike) == 1:
        return rows[alike[0]]
    return [sum(column) / len(alike) for column in zip(*map(rows.__getitem__, alike), strict=True)]


def unproven(share: float, samples: int) -> float:
    """A sampled share, kept off 0 and 1: what no sample showed may still happen."""
    least = 0.25 / samples
    return least if share == 0 else 1 - least if share == 1 else share
