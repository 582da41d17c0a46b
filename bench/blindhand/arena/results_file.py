"""The results file: JSON Lines that are only ever added to."""

import fcntl
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import msgspec

from blindhand.arena.results import RESULTS_VERSION, Deal, Goal, Plan
from blindhand.arena.stopping_rule import Standing
from blindhand.core.errors import FailedPreconditionError, InvalidArgumentError, quote

_DECODER = msgspec.json.Decoder(Goal | Deal)
_ENCODER = msgspec.json.Encoder()


class _Heading(msgspec.Struct):
    """What the first line holds in every version."""

    type: str
    version: int


class Reader:
    """Reads whole lines. A last line with no end was cut off by a kill, and is left out."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._line = 1
        self.goal: Goal | None = None
        self.plan = self._read_plan(file.readline())
        self.end = file.tell()
        """Of the last whole line read."""

    def deals(self) -> Iterator[Deal]:
        for line in self._file:
            if not line.endswith(b"\n"):
                return
            self._line += 1
            self.end += len(line)
            if line.isspace():
                continue
            try:
                entry = _DECODER.decode(line)
            except (msgspec.DecodeError, UnicodeError) as error:
                raise self._mistake(str(error)) from None
            if isinstance(entry, Goal):
                self.goal = entry
            elif _fits(entry, self.plan):
                yield entry
            else:
                raise self._mistake("this deal does not fit the plan on line 1")

    def standings(self, goal: Goal | None = None) -> list[Standing]:
        """Under `goal`, or else the last one in the file."""
        deals = []
        for deal in self.deals():
            deal.forget_moves()
            deals.append(deal)
        if (goal := goal or self.goal) is None:
            raise self._mistake("no goal line follows")
        standings = [Standing(goal) for _ in self.plan.pairings]
        for deal in deals:
            standings[deal.pairing].add(deal)
        return standings

    def _read_plan(self, line: bytes) -> Plan:
        try:
            version = msgspec.json.decode(line, type=_Heading).version
            if version > RESULTS_VERSION:
                raise self._mistake(f"results of version {version} need a newer blindhand")
            plan = msgspec.json.decode(line, type=Plan)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise self._mistake(f"not the start of arena results: {error}") from None
        if max(map(max, plan.pairings)) >= len(plan.bots):
            raise self._mistake("a pairing names a bot that is not listed")
        return plan

    def _mistake(self, cause: str) -> InvalidArgumentError:
        return InvalidArgumentError(f"{self._file.name}, line {self._line}", cause)


def _fits(deal: Deal, plan: Plan) -> bool:
    return (
        deal.pairing < len(plan.pairings)
        and len(deal.games) == plan.players
        and all(len(game.scores) == len(game.clocks) == plan.players for game in deal.games)
        and all(max(game.winners) < plan.players for game in deal.games)
    )


class Journal:
    """A results file that one run is adding to."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def resume(self, plan: Plan, goal: Goal) -> list[Standing]:
        """What the file already holds of this plan. A file that holds anything else is refused."""
        heading = _ENCODER.encode(plan) + b"\n"
        self._file.seek(0)
        if heading.startswith(self._file.read(len(heading) + 1)):  # empty, or killed in line 1
            return self._begin(plan, goal)
        self._file.seek(0)
        reader = Reader(self._file)
        for name in plan.__struct_fields__:
            stored, wanted = getattr(reader.plan, name), getattr(plan, name)
            if stored == wanted:
                continue
            if not any(reader.deals()):  # such as a run that ended at a misspelt bot
                return self._begin(plan, goal)
            raise FailedPreconditionError(
                f"{self._file.name} holds another run, with {name} {quote(str(stored))} "
                f"and not {quote(str(wanted))}; choose another file"
            )
        standings = reader.standings(goal)
        self._file.truncate(reader.end)
        if reader.goal != goal:
            self.append([goal])
        return standings

    def append(self, entries: Sequence[Plan | Goal | Deal]) -> None:
        self._file.write(_ENCODER.encode_lines(entries))
        self._file.flush()
        os.fsync(self._file.fileno())

    def _begin(self, plan: Plan, goal: Goal) -> list[Standing]:
        self._file.truncate(0)
        self.append([plan, goal])
        return [Standing(goal) for _ in plan.pairings]


@contextmanager
def open_journal(path: Path) -> Iterator[Journal]:
    with path.open("a+b") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise FailedPreconditionError(f"another run is writing to {path}") from None
        yield Journal(file)
