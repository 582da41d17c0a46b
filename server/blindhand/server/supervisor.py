"""The worker processes, as the event loop sees them.

A job that is to end is asked to, and its worker is killed if it does not. So is a worker that is
stopped, stuck in a game's method or past its memory cap. That costs one call, and a new one starts.
"""

import asyncio
import contextlib
import logging
import math
import mmap
import os
import signal
import socket
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import psutil

from blindhand.core import heartbeat
from blindhand.core.status import ServiceError
from blindhand.engine.engine import Engine
from blindhand.server.jobs import JOB_NUMBER, LENGTH, Job, Ready, Reply, frame, read_report
from blindhand.server.logs import Log
from blindhand.server.settings import Settings
from blindhand.server.template import Template
from blindhand.server.worker import Worker, warm_up

_TICK = 0.05  # seconds between looks at a long job
_IDLE_TICK = 1.0  # and at every worker
# How long a job may go on once it should have ended. This counts CPU time, so that a busy machine
# makes an answer late and not lost; a job that does not run is given the longest.
_GRACE = 1.0
_GRACE_IF_UNWANTED = 0.25
_LONGEST_GRACE = 5.0
_SLOT_BYTES = 64  # a cache line for each heartbeat
# psutil reads files. When connections have taken all that may be open, it raises a plain OSError.
_UNREADABLE = (psutil.Error, OSError)

# A new worker may well succeed after the first three, so clients try those again.
LOSSES = {
    "died": ("UNAVAILABLE", "died"),
    "suspended": ("UNAVAILABLE", "was suspended"),
    "memory": ("UNAVAILABLE", "passed --worker-memory-mb"),
    "stuck": ("INTERNAL", "was stuck for longer than --max-step-ms"),
    "overdue": ("INTERNAL", "did not stop when its time was up"),
}


@dataclass(eq=False)
class Task:
    """A job, until its worker is free or dead. `outcome` gives its last reply."""

    job: Job
    due: float
    """When it should have ended."""

    on_reply: Callable[[Reply], None]
    on_end: Callable[[], None]
    outcome: "asyncio.Future[Reply]" = field(default_factory=asyncio.Future)
    start: float = field(default_factory=time.monotonic)
    cpu_when_due: float = math.inf
    worker: "_Process | None" = None

    def stop(self) -> None:
        """Asks it to end now, with the best that it has."""
        if self.worker and not self.job.is_stopped:
            self.job.is_stopped = True
            self.due = min(self.due, time.monotonic())
            self.worker.ask_to_stop(self.job.number)


class _Step(NamedTuple):
    """A call of a game's method."""

    mark: tuple[str, int]
    since: float


class Supervisor:
    """Make it before any thread: it forks. Workers start as they are needed, and stay."""

    def __init__(self, engine: Engine, settings: Settings, most_workers: int) -> None:
        self.settings = settings
        self.losses = Counter[str]()
        self.workers: set[_Process] = set()
        self._idle: list[_Process] = []
        self._free_slots = list(range(most_workers))
        self._memory = memoryview(mmap.mmap(-1, most_workers * _SLOT_BYTES))
        self._past_cpu_seconds = 0.0
        self._jobs = 0
        self._is_ticking = self._is_closed = False

        def worker_main(slot: int, jobs: socket.socket, stops: int) -> None:
            heartbeat.publish(self.heartbeat_of(slot))
            Worker(engine, settings, jobs, stops).run()

        self._template = Template(warm_up, worker_main)

    async def open(self, log: Log) -> None:
        self._log, self._loop = log, asyncio.get_running_loop()
        self._watch_template()
        self._idle = [self._new_worker() for _ in range(self.settings.workers)]
        while not all(worker.process for worker in self.workers):
            await asyncio.sleep(0.001)
        self._check_all()

    def start(self, task: Task) -> None:
        if self._is_closed:
            raise leaving()
        try:
            worker = self._idle.pop() if self._idle else self._new_worker()  # the last used is warm
        except OSError as error:
            cause = f"the server cannot start a worker: {error.strerror}"
            raise ServiceError("UNAVAILABLE", cause) from None
        self._jobs = task.job.number = self._jobs + 1
        worker.take(task)
        if not self._idle and self._free_slots:  # a spare, so that the next call waits for no fork
            with contextlib.suppress(OSError):
                self._idle.append(self._new_worker())
        if not self._is_ticking:
            self._is_ticking = True
            self._loop.call_later(_TICK, self._tick)

    def close(self) -> None:
        """Kills every worker, and fails the calls that they had."""
        if not self._is_closed:
            self._is_closed = True
            if self._template.orders.fileno() >= 0:  # or it is lost, and not yet replaced
                asyncio.get_running_loop().remove_reader(self._template.orders)
            for worker in list(self.workers):
                worker.end(leaving())
            self._template.kill()

    def cpu_seconds(self) -> float:
        return self._past_cpu_seconds + sum(worker.cpu_seconds for worker in self.workers)

    def private_bytes(self) -> int:
        """The workers' memory, less what they share with the server."""
        total = 0
        for worker in self.workers:
            with contextlib.suppress(*_UNREADABLE):
                total += worker.process.memory_full_info().uss if worker.process else 0
        return total

    def heartbeat_of(self, slot: int) -> memoryview:
        return self._memory[slot * _SLOT_BYTES :][: heartbeat.SIZE]

    def on_idle(self, worker: "_Process") -> None:
        self._idle.append(worker)

    def on_end(self, worker: "_Process") -> None:
        self.workers.remove(worker)
        self._free_slots.insert(0, worker.slot)
        self._past_cpu_seconds += worker.cpu_seconds
        if worker in self._idle:
            self._idle.remove(worker)
        # One that never started is not replaced until it is needed, or this could go on for ever.
        if worker.process and not self._is_closed and len(self.workers) < self.settings.workers:
            with contextlib.suppress(OSError):
                self._idle.insert(0, self._new_worker())

    def report_loss(self, reason: str, method: str) -> None:
        self.losses[reason] += 1
        where = {"game_method": method} if method else {}
        self._log.write(logging.ERROR, "worker_lost", reason=reason, **where)

    def _new_worker(self) -> "_Process":
        ours, theirs = socket.socketpair()
        try:
            hear, tell = os.pipe()
        except OSError:
            ours.close()
            theirs.close()
            raise
        slot = self._free_slots.pop()
        self.heartbeat_of(slot)[:] = bytes(heartbeat.SIZE)
        with theirs:
            self._template.fork_worker(slot, theirs, hear)
        os.close(hear)
        worker = _Process(self, slot, ours, tell)
        self.workers.add(worker)
        return worker

    def _watch_template(self) -> None:
        """It never writes, so anything to read means that it has died."""
        not_before = self._loop.time() + _IDLE_TICK  # in case each new one dies too

        def on_death() -> None:
            self._log.write(logging.ERROR, "template_lost")
            self._loop.remove_reader(self._template.orders)
            self._loop.call_at(not_before, replace)

        def replace() -> None:
            if self._is_closed:
                return
            self._template.kill()
            try:
                self._template.start()
            except OSError:
                self._loop.call_later(_IDLE_TICK, replace)
            else:
                self._watch_template()

        self._loop.add_reader(self._template.orders, on_death)

    def _check_all(self) -> None:
        self._loop.call_later(_IDLE_TICK, self._check_all)  # first, so that no error can end it
        for worker in list(self.workers):
            worker.check(time.monotonic())

    def _tick(self) -> None:
        self._is_ticking = any(worker.task for worker in self.workers)
        if self._is_ticking:
            self._loop.call_later(_TICK, self._tick)
        now = time.monotonic()
        for worker in list(self.workers):
            if worker.task and now - worker.task.start >= _TICK:
                worker.check(now)


def leaving() -> ServiceError:
    return ServiceError("UNAVAILABLE", "the server stopped before this call could end")


def _kill(process: psutil.Process) -> None:
    with contextlib.suppress(psutil.Error, ProcessLookupError):
        try:
            process.kill()
        except OSError:  # psutil could not read whether the id is still that process's
            os.kill(process.pid, signal.SIGKILL)


class _Process(asyncio.Protocol):
    """One worker."""

    def __init__(self, supervisor: Supervisor, slot: int, jobs: socket.socket, stops: int) -> None:
        self.slot = slot
        self.process: psutil.Process | None = None
        self.task: Task | None = None
        self.cpu_seconds = 0.0
        self._supervisor = supervisor
        self._stops = stops
        self._step = _Step(("", 0), 0.0)
        self._unread = bytearray()
        self._transport: asyncio.Transport | None = None
        self._has_ended = False
        self._connecting = asyncio.create_task(self._connect(jobs))

    def take(self, task: Task) -> None:
        self.task, task.worker = task, self
        if self._transport:
            self._transport.write(frame(task.job))

    def ask_to_stop(self, job_number: int) -> None:
        with contextlib.suppress(OSError):  # its death is seen on the other channel
            os.write(self._stops, JOB_NUMBER.pack(job_number))

    def check(self, now: float) -> None:
        if self.process:
            if reason := self._ailment(self.process, now):
                self._lose(reason)
        elif self.task and now > self.task.start + _LONGEST_GRACE:
            self._lose("died")

    def end(self, error: ServiceError) -> None:
        self._has_ended = True
        if self.process:
            _kill(self.process)
        if self._transport:
            self._transport.abort()
        os.close(self._stops)
        self._supervisor.on_end(self)
        if outcome := self._finish_task():
            outcome.set_exception(error)

    def data_received(self, data: bytes) -> None:
        unread = self._unread
        unread += data
        while len(unread) >= LENGTH.size and not self._has_ended:
            end = LENGTH.size + LENGTH.unpack_from(unread)[0]
            if len(unread) < end:
                break
            report = read_report(unread[LENGTH.size : end])
            del unread[:end]
            self._hear(report)

    def connection_lost(self, error: Exception | None) -> None:
        if not self._has_ended:
            self._lose("died")

    async def _connect(self, jobs: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        self._transport, _ = await loop.create_unix_connection(lambda: self, sock=jobs)
        if self._has_ended:
            self._transport.abort()
        elif self.task:
            self.take(self.task)

    def _hear(self, report: Ready | Reply) -> None:
        if isinstance(report, Ready):
            try:
                self.process = psutil.Process(report.pid)
            except _UNREADABLE:  # it could never be watched, and ends when its channels close
                self._lose("died")
        elif self.task:
            self.task.on_reply(report)
            if report.is_last:
                self.cpu_seconds = report.cpu_seconds
                self._supervisor.on_idle(self)
                if outcome := self._finish_task():
                    outcome.set_result(report)

    def _finish_task(self) -> "asyncio.Future[Reply] | None":
        """Gives its outcome, if that is still wanted."""
        task, self.task = self.task, None
        if task is None:
            return None
        task.worker = None
        task.on_end()
        return None if task.outcome.done() else task.outcome

    def _ailment(self, process: psutil.Process, now: float) -> str:
        settings, task = self._supervisor.settings, self.task
        cpu = None
        with contextlib.suppress(*_UNREADABLE), process.oneshot():  # the clock still tells enough
            if process.status() == psutil.STATUS_STOPPED:
                return "suspended"
            if process.memory_info().rss > settings.worker_memory_mb * 10**6:
                return "memory"
            cpu = sum(process.cpu_times()[:2])
        if task is None:
            return ""
        mark = heartbeat.read(self._supervisor.heartbeat_of(self.slot))
        if mark != self._step.mark or not mark[0]:
            self._step = _Step(mark, now)
        stuck_for = now - self._step.since
        if stuck_for > settings.max_step_ms / 1000:
            return "stuck"
        # A caller whose deadline is near is told which method took its time, while it listens.
        time_left = task.job.deadline - now
        if time_left < 2 * _TICK and stuck_for > max(2 * _TICK, (now - task.start) / 2):
            return "overdue"
        if now < task.due:
            return ""
        spent = min(stuck_for, now - task.due)
        if cpu is not None:
            task.cpu_when_due = min(task.cpu_when_due, cpu)
            spent = max(spent, cpu - task.cpu_when_due)
        grace = _GRACE_IF_UNWANTED if task.outcome.done() else _GRACE
        return "overdue" if spent > grace or now - task.due > _LONGEST_GRACE else ""

    def _lose(self, reason: str) -> None:
        method, _ = heartbeat.read(self._supervisor.heartbeat_of(self.slot))
        self._supervisor.report_loss(reason, method)
        code, what = LOSSES[reason]
        where = f" in {method}" if method else ""
        self.end(ServiceError(code, f"the worker {what}{where}; a new one has taken its place"))
