"""Inside a worker process: one job at a time, from a request's bytes to a response's."""

import contextlib
import os
import socket
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from blindhand.cards.library.served import library
from blindhand.core.errors import BlindhandError
from blindhand.core.status import to_status
from blindhand.engine.call import Call, check_limits
from blindhand.engine.engine import Engine
from blindhand.engine.methods import METHODS
from blindhand.games.registry import GAMES
from blindhand.server import bodies
from blindhand.server.admission import is_noticeable
from blindhand.server.jobs import JOB_NUMBER, LENGTH, Job, Ready, Reply, frame, read_job
from blindhand.server.logs import describe_fault
from blindhand.server.settings import Settings
from blindhand.v1 import bot_pb2, referee_pb2

# Under overload, the server's own process must still get the time to refuse what cannot be done.
_NICENESS = 4
_OUT_OF_TIME = (bot_pb2.STOP_REASON_TIME, bot_pb2.STOP_REASON_DEADLINE, bot_pb2.STOP_REASON_LOAD)


def warm_up() -> None:
    """Loads what a game's first call would, once for all workers. A user's code is not run here."""
    engine = Engine()  # with no deck loaded, a new game need not name one
    compiled = [game for game in library().values() if game.rules.is_compiled]
    for game in engine.catalog:
        if type(game) in GAMES or game in compiled:
            state = engine.new_game(referee_pb2.NewGameRequest(game=game.id, seed="1")).state
            limits = bot_pb2.Limits(playouts=1)
            if game in compiled:  # whose hints load nothing more, and are slow
                engine.choose_move(bot_pb2.ChooseMoveRequest(state=state, limits=limits))
            else:
                engine.hint(bot_pb2.HintRequest(state=state, limits=limits))


class Worker:
    def __init__(self, engine: Engine, settings: Settings, jobs: socket.socket, stops: int) -> None:
        self._engine = engine
        self._settings = settings
        self._jobs = jobs
        self._stops = stops
        self._current = 0, Call()
        self._last_stopped = 0

    def run(self) -> None:
        """Returns when the server has gone. A MemoryError ends it too, for a new one to start."""
        self._jobs.sendall(frame(Ready(os.getpid())))  # until then it cannot be watched
        os.nice(_NICENESS)
        with contextlib.suppress(OSError):  # if memory runs out, Linux is to spare the server
            Path("/proc/self/oom_score_adj").write_text("500")
        threading.Thread(target=self._pass_on_stops, daemon=True).start()
        incoming = self._jobs.makefile("rb")
        while head := incoming.read(LENGTH.size):
            job = read_job(incoming.read(*LENGTH.unpack(head)))
            if job.niceness and sys.platform == "linux":
                # There a thread has its own priority, which those that it starts inherit. It
                # cannot be raised again, so the thread is not kept.
                with ThreadPoolExecutor(1, initializer=os.nice, initargs=(job.niceness,)) as nicer:
                    reply = nicer.submit(self._do, job).result()
            else:
                reply = self._do(job)
            reply.cpu_seconds = time.process_time()
            self._jobs.sendall(frame(reply))

    def _pass_on_stops(self) -> None:
        while data := os.read(self._stops, JOB_NUMBER.size):
            [self._last_stopped] = JOB_NUMBER.unpack(data)
            self._obey_stop()
        os._exit(0)

    def _obey_stop(self) -> None:
        number, call = self._current
        if number == self._last_stopped:
            call.is_hurried = True  # if anyone still listens, it is the server that is leaving
            call.stop.set()

    def _do(self, job: Job) -> Reply:
        try:
            return self._answer(job)
        except BlindhandError as error:
            fault = {"trace": trace} if (trace := getattr(error, "trace", "")) else {}
            return Reply(True, status=to_status(error).SerializeToString(), fault=dict(fault))
        except MemoryError:
            raise
        except Exception as error:
            return Reply(True, fault=describe_fault(error))

    def _answer(self, job: Job) -> Reply:
        method, settings = METHODS[job.method], self._settings
        wait = time.monotonic() - job.arrival - job.seconds_read
        body = bodies.unpack(job.body, method, job.is_json, settings.max_message_bytes)
        if job.wants_limits:
            return Reply(True, bodies.limits_in(body, method, job.is_json).SerializeToString())
        request: Any = bodies.decode(body, method, job.is_json)
        serve = getattr(self._engine, method.python_name)
        if not method.searches:
            return Reply(True, self._encode_for_return(serve(request), job.is_json))
        check_limits(request.limits, settings.max_limits)
        call = self._start_call(job)
        was_late = is_noticeable(wait, call.answer_by(request.limits) - call.arrival)

        def reply(response: Any, *, is_last: bool) -> Reply:
            stats = response.stats
            if _is_unsearched(stats) and (was_late or call.stop.is_set() or call.time_share < 1):
                return Reply(True, search=(stats.playouts, stats.stop_reason), is_guess=True)
            body = bodies.encode(response, job.is_json)
            return Reply(is_last, body, (stats.playouts, stats.stop_reason))

        if not method.is_stream:
            return reply(serve(request, call), is_last=True)
        for response in serve(request, call):
            if (sent := reply(response, is_last=False)).is_guess:
                return sent
            self._jobs.sendall(frame(sent))
        return Reply(True)

    def _encode_for_return(self, response: Any, is_json: bool) -> bytes:
        """Encodes a referee's answer, unless its state could not be sent back to this server."""
        body, most_bytes = bodies.encode(response, is_json), self._settings.max_message_bytes
        if hasattr(response, "state"):
            bodies.check_returnable(response.state, len(body), is_json, most_bytes)
        return body

    def _start_call(self, job: Job) -> Call:
        call = Call(
            arrival=job.arrival,
            deadline=job.deadline,
            time_share=job.time_share,
            is_hurried=job.is_hurried,
            longest_ms=self._settings.max_limits["time_ms"],
            cores=job.cores,
        )
        self._current = job.number, call
        if job.is_stopped:
            call.stop.set()
        self._obey_stop()  # it may have overtaken its job
        return call


def _is_unsearched(stats: bot_pb2.SearchStats) -> bool:
    """Whether time ran out before each candidate had a playout."""
    return stats.stop_reason in _OUT_OF_TIME and bool(stats.untried_moves or not stats.playouts)
