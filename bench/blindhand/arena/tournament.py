"""Running a plan: handing out deals, and taking in results until every pairing is settled."""

import functools
import math
import os
import secrets
import time
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

import cloudpickle

from blindhand.arena.entrants import AnyBot, Entrant, enter
from blindhand.arena.match import Assignment, close_runners, play_deals
from blindhand.arena.planning import make_goal, make_plan
from blindhand.arena.pool import Pool
from blindhand.arena.results import Deal
from blindhand.arena.results_file import open_journal, stored_seed
from blindhand.arena.stopping_rule import Standing
from blindhand.arena.summary import Summary, summarize
from blindhand.arena.workers import open_pool
from blindhand.core.errors import FailedPreconditionError, InvalidArgumentError
from blindhand.engine.catalog import Catalog, Games

_SECONDS_A_JOB = 0.25  # long enough to hide the cost of sending it, short enough to lose


def play(
    game: str,
    *bots: AnyBot | Entrant,
    players: int | None = None,
    deals: int | None = None,
    seed: int | str | None = None,
    within: float | None = None,
    sprt: tuple[float, float] | None = None,
    ladder: str | None = None,
    sweep: str | None = None,
    mixed: bool = False,
    games: Games = (),
    options: Mapping[str, object] | None = None,
    components: bytes | None = None,
    move_cap: int | None = None,
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    _seconds: float = math.inf,
    _on_progress: Callable[[Sequence[Standing]], None] = lambda standings: None,
) -> Summary:
    """Plays one bot in every seat, a match of two, or a round robin or mixed table of more.

    A bot is written as on the command line, or is a function from a ChooseMoveRequest to a move,
    or a class whose instances are. The keywords are the flags of `blindhand arena`, except that
    `within` and `sprt` are fractions and `components` is the contents of a deck or component file.
    `players=None` takes the game's usual table, or the smallest that the bots allow. `games` adds
    custom games: classes, or what `--game` takes. With no `seed`, a run takes that of `out`, or
    else a fresh one, since a bot that can guess the seed can work out every hand.
    """
    if seed is None:
        seed = (out and stored_seed(Path(out))) or secrets.token_hex(12)
    catalog = Catalog(games)
    plan, entries = make_plan(
        catalog.find(game),
        [enter(bot) for bot in bots],
        players=players,
        seed=str(seed),
        ladder=ladder,
        sweep=sweep,
        mixed=mixed,
        options=options or {},
        components=components,
        move_cap=move_cap,
    )
    goal = make_goal(deals, within, sprt)
    if plan.aim == "score" and (within or sprt):
        cause = f"{plan.game} defines no win, so it has no share to stop by; give a number of deals"
        raise InvalidArgumentError("within" if within else "sprt", cause)
    sources = cloudpickle.dumps(catalog.sources)
    assignment = Assignment(uuid.uuid4().hex, plan, entries, sources, keeps_moves=out is not None)
    with ExitStack() as stack:
        tidy_up = functools.partial(close_runners, assignment.run_id)
        pool = stack.enter_context(open_pool(workers, scheduler, tidy_up))
        journal = None if out is None else stack.enter_context(open_journal(Path(out)))
        standings = (
            journal.resume(plan, goal) if journal else [Standing(goal) for _ in plan.pairings]
        )
        _on_progress(standings)
        deadline = time.monotonic() + _seconds
        for finished in _Scheduler(assignment, standings, pool).results():
            if journal:
                journal.append(finished)
            for deal in finished:
                deal.forget_moves()
                standings[deal.pairing].add(deal)
            _on_progress(standings)
            if time.monotonic() > deadline and all(each.deals for each in standings):
                break
    summary = summarize(plan, goal, standings)
    if summary.failure:
        advice = f". Once that is mended, delete {out} or choose another file" if out else ""
        raise FailedPreconditionError(summary.failure + advice)
    return summary


class _Scheduler:
    """Keeps the pool fed with the deals that are still missing, the pairings in step."""

    def __init__(self, assignment: Assignment, standings: list[Standing], pool: Pool) -> None:
        self._assignment = assignment
        self._standings = standings
        self._pool = pool
        self._missing = {pairing: _missing(each) for pairing, each in enumerate(standings)}
        self._reached = [0] * len(standings)
        self._deals_a_job = [1] * len(standings)
        self._running: set[Future[tuple[list[Deal], float]]] = set()

    def results(self) -> Iterator[list[Deal]]:
        """The caller adds each batch to the standings before it asks for the next."""
        while not self._is_over():
            while self._missing and len(self._running) < self._pool.capacity():
                self._hand_out(min(self._missing, key=self._reached.__getitem__))
            done, self._running = wait(self._running, return_when=FIRST_COMPLETED)
            for future in done:
                deals, seconds = self._pool.result(future)
                fitting = int(len(deals) * _SECONDS_A_JOB / seconds)
                self._deals_a_job[deals[0].pairing] = max(1, min(fitting, 2 * len(deals)))
                yield deals

    def _is_over(self) -> bool:
        standings = self._standings
        return all(each.stop for each in standings) or any(each.is_void() for each in standings)

    def _hand_out(self, pairing: int) -> None:
        numbers = list(islice(self._missing[pairing], self._deals_a_job[pairing]))
        if numbers:
            self._reached[pairing] = numbers[-1] + 1
            job = functools.partial(play_deals, self._assignment, pairing, numbers)
            self._running.add(self._pool.submit(job))
        else:
            del self._missing[pairing]


def _missing(standing: Standing) -> Iterator[int]:
    for number in range(standing.goal.deals):
        if standing.stop:
            return
        if not standing.has(number):
            yield number
