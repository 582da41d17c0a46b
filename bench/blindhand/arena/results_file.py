"""The results file: JSON Lines that are only ever added to."""

import fcntl
import io
import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import BinaryIO, TextIO

import msgspec

from blindhand.arena.results import RESULTS_VERSION, Deal, Goal, Outcome, Plan
from blindhand.arena.stopping_rule import Standing
from blindhand.core.errors import FailedPreconditionError, InvalidArgumentError, quote

_DECODER = msgspec.json.Decoder(Goal | Deal)
_ENCODER = msgspec.json.Encoder()
_PLAN_OPENING = b'{"type":"plan"'


class _Heading(msgspec.Struct):
    """What the first line holds in every version."""

    type: str
    version: int


class Reader:
    """Reads it as people save it: with a BOM, in UTF-16, with any line ends or with no last one."""

    def __init__(self, text: TextIO) -> None:
        self._name = text.name
        self.encoding = text.encoding
        self._number = 1
        self._lines = self._read_lines(text)
        self.last_line = ""
        self.is_torn = False
        """Whether the last line was cut short, as by a kill, and so left out."""

        self.goal: Goal | None = None
        self.plan = self._read_plan(next(self._lines, ""))

    def deals(self) -> Iterator[Deal]:
        for line in self._lines:
            try:
                entry = _DECODER.decode(line)
            except (msgspec.DecodeError, UnicodeError) as error:
                if line.endswith(("\n", "\r")) or isinstance(error, msgspec.ValidationError):
                    raise self._mistake(str(error)) from None
                self.is_torn = True
                return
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

    def _read_lines(self, text: TextIO) -> Iterator[str]:
        try:
            for number, line in enumerate(text, 1):
                self._number, self.last_line = number, line
                if not line.isspace():
                    yield line
        except UnicodeError as error:
            raise self._mistake(str(error)) from None

    def _read_plan(self, line: str) -> Plan:
        try:
            version = msgspec.json.decode(line, type=_Heading).version
            if version > RESULTS_VERSION:
                raise self._mistake(f"results of version {version} need a newer blindhand")
            plan = msgspec.json.decode(line, type=Plan)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise self._mistake(f"not the start of arena results: {error}") from None
        if max(map(max, plan.pairings)) >= len(plan.bots):
            raise self._mistake("a pairing names a bot that is not listed")
        if len(plan.labels) not in (0, len(plan.bots)):
            raise self._mistake("the labels do not match the bots")
        if plan.sweep and {len(plan.sweep.values), len(plan.sweep.options)} != {len(plan.pairings)}:
            raise self._mistake("the sweep does not match the pairings")
        if {len(each) > 1 for each in (plan.sides, *plan.pairings)} != {plan.aim == "contest"}:
            raise self._mistake("the teams or the pairings do not match the game's aim")
        if sorted(chain(*plan.sides)) != list(range(plan.players)):
            raise self._mistake("the teams do not match the seats")
        return plan

    def _mistake(self, cause: str) -> InvalidArgumentError:
        return InvalidArgumentError(f"{self._name}, line {self._number}", cause)


@contextmanager
def open_reader(path: str | os.PathLike[str]) -> Iterator[Reader]:
    with Path(path).open("rb") as file:
        encoding = json.detect_encoding(file.peek(4))
        with io.TextIOWrapper(file, encoding, "surrogateescape", newline="") as text:
            yield Reader(text)


def _fits(deal: Deal, plan: Plan) -> bool:
    def fits(game: Outcome) -> bool:
        seats = [*game.winners, *([game.forfeit.seat] if game.forfeit else [])]
        return (
            len(game.scores) == len(game.clocks) == len(game.seating) == plan.players
            and set(game.seating) == set(range(len(plan.pairings[deal.pairing])))
            and max(seats, default=0) < plan.players
        )

    return (
        deal.pairing < len(plan.pairings)
        and len(deal.games) == (1 if plan.is_self_play else len(plan.sides))
        and len(deal.dealt) in (0, plan.players)
        and all(map(fits, deal.games))
    )


class Journal:
    """A results file that one run is adding to."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def resume(self, plan: Plan, goal: Goal) -> list[Standing]:
        """What the file already holds of this plan. A file that holds anything else is refused."""
        self._file.seek(0)
        line = self._file.readline()
        is_a_plan = line.startswith(_PLAN_OPENING) or _PLAN_OPENING.startswith(line)
        if is_a_plan and not re.search(rb"[\r\n]", line):  # empty, or killed in line 1
            return self._begin(plan, goal)
        with open_reader(self._file.name) as reader:
            if name := _first_difference(reader.plan, plan):
                if not any(reader.deals()):  # such as a run that ended at a misspelt bot
                    return self._begin(plan, goal)
                if name == "sources":
                    edited = " and ".join(map(quote, _edited(reader.plan, plan)))
                    cause = f"{edited} has changed since {self._file.name} was begun"
                    raise FailedPreconditionError(f"{cause}; choose another file")
                stored, wanted = (quote(str(getattr(each, name))) for each in (reader.plan, plan))
                raise FailedPreconditionError(
                    f"{self._file.name} holds another run, with {name} {stored} "
                    f"and not {wanted}; choose another file"
                )
            standings = reader.standings(goal)
        if not reader.encoding.startswith("utf-8"):
            cause = f"{self._file.name} is in {reader.encoding}; save it as UTF-8 to add to it"
            raise FailedPreconditionError(cause)
        if reader.is_torn:
            torn = reader.last_line.encode("utf-8", "surrogateescape")
            self._file.truncate(self._file.seek(0, os.SEEK_END) - len(torn))
        elif not reader.last_line.endswith("\n"):
            self._file.write(b"\n")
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


def _first_difference(stored: Plan, wanted: Plan) -> str | None:
    """Every version deals alike, so a run may go on in a later one unless our bots play in it."""
    ours_play = any(bot != "random" and not re.match(r"py:|\w+://", bot) for bot in wanted.bots)
    free: tuple[str, ...] = ("version",) if ours_play else ("version", "engine_version")
    free += () if _edited(stored, wanted) else ("sources",)
    names = (name for name in wanted.__struct_fields__ if name not in free)
    return next((name for name in names if getattr(stored, name) != getattr(wanted, name)), None)


def _edited(stored: Plan, wanted: Plan) -> list[str]:
    return [name for name, digest in stored.sources.items() if wanted.sources.get(name) != digest]


def stored_seed(path: Path) -> str | None:
    """Returns the seed of the run in a file. If it holds none, resuming will say why."""
    with suppress(FileNotFoundError, InvalidArgumentError), open_reader(path) as reader:
        return reader.plan.seed
    return None


@contextmanager
def open_journal(path: Path) -> Iterator[Journal]:
    with path.open("a+b") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise FailedPreconditionError(f"another run is writing to {path}") from None
        yield Journal(file)
