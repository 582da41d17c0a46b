"""What serving costs, and how a server behaves under load. All of it stays on loopback."""

import math
import queue
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from blindhand.bench import extremes, traffic
from blindhand.bench.figure import Figure, percentile_99
from blindhand.bench.server_process import ServerProcess
from blindhand.client import Client
from blindhand.engine.catalog import Catalog
from blindhand.engine.methods import METHODS
from blindhand.games.game import Game, Position
from blindhand.server.settings import usable_cores
from blindhand.v1 import bot_pb2, game_pb2

SEARCH_MS = 20
OVERLOAD_DEADLINE = 1.0  # seconds

_TIMED = bot_pb2.Limits(time_ms=SEARCH_MS)
_FULL = (bot_pb2.STOP_REASON_TIME, bot_pb2.STOP_REASON_PLAYOUTS)
_DEALS_A_SECOND = 2.5
_CARD_GAME = "hearts"
_SEED = 1  # for one view, since with some seeds the prior alone may decide its move


def measure_service(games: Sequence[Game], seconds: float = 2.0) -> Iterator[Figure]:
    """Each figure is timed for about `seconds`, or a few times that."""
    deals = range(math.ceil(_DEALS_A_SECOND * seconds))
    with (
        ServerProcess() as server,
        Client() as local,
        Client(server.grpc) as remote,
    ):
        for game in games:
            for players in (2, 4):
                played = [traffic.play(game, players, seed) for seed in deals]
                views = [traffic.turn_at(turns, traffic.LATE).view() for turns in played]
                yield _overhead(server, remote, f"{game.id}, {players} players", views, seconds)
            yield from _long_log(remote, game.id, played[0][0].position, views[0], seconds)
            view = _worth_a_search(local, played[0])
            yield from _throughput(local, remote, game.id, view, seconds)
            yield _overshoot(remote, game.id, played[0], 2 * seconds)
            largest = traffic.play_from(game, extremes.largest_table(game, 1), round(75 * seconds))
            yield _overshoot(remote, f"{game.id} at its limits", largest, 2 * seconds)
            for times in (2, 10):
                yield from _overload(server, local, game.id, view, times, seconds)
        card_game = Catalog().find(_CARD_GAME)
        turns = traffic.play(card_game, card_game.usual_players, seed=1)
        yield _overshoot(remote, _CARD_GAME, turns, 2 * seconds)
        detail = f"{len(server.family())} processes for --workers {usable_cores()}, after all that"
        yield Figure("resident memory", "server", server.megabytes(), "MB", detail)


def _worth_a_search(local: Client, turns: list[traffic.Turn]) -> game_pb2.GameState:
    """A view from the middle of a game, in which the bot uses all the time that it is given."""
    for turn in turns[len(turns) // 3 :]:
        stats = local.choose_move(state=turn.view(), limits=_TIMED, seed=_SEED).stats
        if stats.stop_reason == bot_pb2.STOP_REASON_TIME:
            break
    return turn.view()


def _median_ms(tasks: Sequence[Callable[[], object]], seconds: float) -> list[float]:
    """Times the tasks in turn, so that a change in the machine's speed touches all alike."""
    timings: list[list[float]] = [[] for _ in tasks]
    end = time.monotonic() + seconds
    while time.monotonic() < end or not timings[0]:
        for task, taken in zip(tasks, timings, strict=True):
            task()  # so that it does not pay for the cold caches that the last task left
            start = time.perf_counter()
            task()
            taken.append(1000 * (time.perf_counter() - start))
    return [statistics.median(taken) for taken in timings]


def _one_playout(client: Client, view: game_pb2.GameState) -> Callable[[], object]:
    request = bot_pb2.ChooseMoveRequest(state=view, limits=bot_pb2.Limits(playouts=1))
    return partial(client.choose_move, request)


def time_one_playout(
    server: ServerProcess, remote: Client, views: Sequence[game_pb2.GameState], seconds: float
) -> tuple[float, float]:
    """The milliseconds of a move of one playout, averaged over the views, and of an empty call."""
    with grpc.insecure_channel(server.grpc) as channel:
        check = partial(health_pb2_grpc.HealthStub(channel).Check, health_pb2.HealthCheckRequest())
        empty, *moves = _median_ms([check, *(_one_playout(remote, v) for v in views)], seconds)
    return statistics.fmean(moves), empty


def _overhead(
    server: ServerProcess,
    remote: Client,
    subject: str,
    views: Sequence[game_pb2.GameState],
    seconds: float,
) -> Figure:
    move, empty = time_one_playout(server, remote, views, seconds)
    events = statistics.fmean(map(traffic.log_length, views))
    detail = f"{move:.2f} ms against {empty:.2f} ms; {events:.0f} events in the log"
    return Figure("one playout", subject, move / empty, "empty calls", detail)


def _long_log(
    remote: Client, game: str, start: Position, usual: game_pb2.GameState, seconds: float
) -> Iterator[Figure]:
    events = traffic.log_length(usual)
    if events and (long := traffic.dragged_out(start, 10 * events)):
        short_ms, long_ms = _median_ms([_one_playout(remote, v) for v in (usual, long)], seconds)
        detail = (
            f"{long_ms:.2f} ms for {traffic.log_length(long)} events, "
            f"{short_ms:.2f} ms for {events}"
        )
        yield Figure("ten times the log", game, long_ms / short_ms, "times the cost", detail)


def _throughput(
    local: Client, remote: Client, game: str, view: game_pb2.GameState, seconds: float
) -> Iterator[Figure]:
    """One caller a core, so that nothing queues and no search is shortened."""
    request = bot_pb2.ChooseMoveRequest(state=view, limits=_TIMED, seed=_SEED)
    cores, rounds = usable_cores(), 4

    def keep_asking(client: Client) -> Counter[str]:
        done, start = Counter[str](), time.monotonic()
        while (taken := time.monotonic() - start) < seconds / rounds:
            done.update(moves=1, playouts=client.choose_move(request).stats.playouts)
        return Counter({what: round(count / taken) for what, count in done.items()})

    rates = {local: Counter[str](), remote: Counter[str]()}
    with ThreadPoolExecutor(cores) as callers:
        for client in [local, remote] * rounds:
            rates[client] += sum(callers.map(keep_asking, [client] * cores), Counter())
    for what in ("moves", "playouts"):
        served, in_process = rates[remote][what] / rounds, rates[local][what] / rounds
        detail = f"{served:,.0f} a second against {in_process:,.0f}, on {cores} cores"
        name = f"{what} from {SEARCH_MS} ms searches"
        yield Figure(name, game, 100 * served / max(in_process, 1), "% of in-process", detail)


def _overshoot(remote: Client, subject: str, turns: list[traffic.Turn], seconds: float) -> Figure:
    """Moves and hints in turn, from all through a game."""
    count = max(2, round(1000 * seconds / SEARCH_MS))
    late = []
    for number in range(count):
        view = turns[number * len(turns) // count].view()
        ask = remote.hint if number % 2 else remote.choose_move
        start = time.perf_counter()
        ask(state=view, limits=_TIMED)
        late.append(1000 * (time.perf_counter() - start) - SEARCH_MS)
    detail = (
        f"99th percentile of {count}, at the client; median {statistics.median(late):.1f} ms; "
        f"worst move {max(late[::2]):.1f} ms, worst hint {max(late[1::2]):.1f} ms"
    )
    return Figure(f"overshoot of {SEARCH_MS} ms", subject, percentile_99(late), "ms", detail)


def _overload(
    server: ServerProcess,
    local: Client,
    game: str,
    view: game_pb2.GameState,
    times: int,
    seconds: float,
) -> Iterator[Figure]:
    """Sends that many times what the cores can search, whether or not answers come."""
    legal = {move.notation for move in local.list_moves(state=view).moves}
    trial = local.choose_move(state=view, limits={"time_ms": 10 * SEARCH_MS}, seed=_SEED).stats
    playouts = max(1, round(trial.playouts * SEARCH_MS / trial.elapsed_ms))
    rate = times * usable_cores() * 1000 / SEARCH_MS
    for limit, limits in (("time", _TIMED), ("playouts", bot_pb2.Limits(playouts=playouts))):
        request = bot_pb2.ChooseMoveRequest(state=view, limits=limits, seed=_SEED)
        ends, slowest, health, sent = _flood(server, request, legal, rate, seconds)
        sound = ends["full search"] + ends["shortened"] + ends["RESOURCE_EXHAUSTED"]
        detail = (
            f"{', '.join(f'{count} {end}' for end, count in ends.most_common())}; "
            f"{sent:.0f} sent a second, of {rate:.0f}; slowest {1000 * slowest:.0f} ms; "
            f"slowest health check {1000 * health:.0f} ms"
        )
        name = f"{'twice' if times == 2 else f'{times} times'} capacity, by {limit}"
        yield Figure(name, game, ends.total() - sound, "calls lost, late or guessed", detail)


def _flood(
    server: ServerProcess,
    request: bot_pb2.ChooseMoveRequest,
    legal: set[str],
    rate: float,
    seconds: float,
) -> tuple[Counter[str], float, float, float]:
    """How the calls ended, the longest that one took, the longest health check, and the rate.

    The sender shares the server's cores, so it sends bare bytes and reads the answers afterwards.
    """
    body, taken = request.SerializeToString(), queue.SimpleQueue[tuple[Any, float]]()

    def timed(send: Callable[[], Any]) -> Any:
        start, call = time.monotonic(), send()
        call.add_done_callback(lambda done: taken.put((done, time.monotonic() - start)))
        return call

    def end_of(call: Any) -> str:
        if times[call] > OVERLOAD_DEADLINE:
            return "late"
        if call.code() != grpc.StatusCode.OK:
            return str(call.code().name)
        answer = bot_pb2.ChooseMoveResponse.FromString(call.result())
        if answer.move.notation not in legal:
            return "illegal"
        stats = answer.stats
        had_choice = stats.stop_reason != bot_pb2.STOP_REASON_NO_SEARCH
        if stats.untried_moves or (had_choice and not stats.playouts):
            return "a guess"
        return "full search" if stats.stop_reason in _FULL else "shortened"

    with grpc.insecure_channel(server.grpc) as channel:
        choose: Any = channel.unary_unary(METHODS["ChooseMove"].path)
        ask = partial(choose.future, body, OVERLOAD_DEADLINE)
        health = health_pb2_grpc.HealthStub(channel)
        check = partial(health.Check.future, health_pb2.HealthCheckRequest(), 10)
        check().result()
        calls, checks, start = [], [], time.monotonic()
        for number in range(max(1, round(rate * seconds))):
            time.sleep(max(0, start + number / rate - time.monotonic()))
            calls.append(timed(ask))
            if number % 20 == 0:
                checks.append(timed(check))
        sent = len(calls) / (time.monotonic() - start + 1 / rate)
        times = dict(taken.get() for _ in calls + checks)
    for each in checks:
        each.result()
    slowest, slowest_check = (max(times[each] for each in some) for some in (calls, checks))
    return Counter(map(end_of, calls)), slowest, slowest_check, sent
