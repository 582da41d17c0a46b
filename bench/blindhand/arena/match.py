"""Playing deals: the part of a run that is sent to workers."""

import hashlib
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass

from google.protobuf.json_format import MessageToDict

from blindhand.arena.bots import Bot, ForfeitError, OwnBot, RandomBot
from blindhand.arena.planning import game_of, new_game_request
from blindhand.arena.python_bot import PythonBot
from blindhand.arena.results import Clock, Deal, Forfeit, Outcome, Plan
from blindhand.arena.specs import PYTHON, Spec
from blindhand.engine.referee import deal
from blindhand.games.game import Position

_LONGEST_DETAIL = 300
_GOLDEN_RATIO = 0x9E3779B9  # steps through all 32-bit seeds


@dataclass(frozen=True)
class Assignment:
    """What a worker needs to play deals."""

    run_id: str
    plan: Plan
    callables: dict[int, bytes]
    """Pickled, by their index in the plan's bots."""

    keeps_moves: bool


class MatchRunner:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._plan = assignment.plan
        self._game = game_of(assignment.plan)
        self._request = new_game_request(assignment.plan)
        self._bots = [self._make_bot(index) for index in range(len(assignment.plan.bots))]

    def play_deal(self, pairing: int, number: int) -> Deal:
        """The same cards, once with the hero in each seat."""
        self._request.seed = f"{self._plan.seed}/{number}"
        start = deal(self._game, self._request)
        seats = range(start.players)
        # A seat's luck is the same whoever sits there, so games differ only where the bots do.
        seeds = [_hash(f"{self._request.seed}/{seat}") for seat in seats]
        hero, field = (self._bots[index] for index in self._plan.pairings[pairing])
        tables = [[hero if seat == heros else field for seat in seats] for heros in seats]
        return Deal(
            pairing=pairing,
            number=number,
            first_seat=start.to_move or 0,
            games=[self._play_game(start, bots, seeds) for bots in tables],
            start=MessageToDict(start.encode()) if self._assignment.keeps_moves else None,
        )

    def close(self) -> None:
        for bot in self._bots:
            bot.close()

    def _make_bot(self, index: int) -> Bot:
        spec = Spec.parse(self._plan.bots[index])
        if spec.is_ours:
            return RandomBot(spec) if spec.target == "random" else OwnBot(spec, self._game)
        if spec.target.startswith(PYTHON):
            return PythonBot(spec, self._assignment.callables.get(index))
        from blindhand.arena.remote import RemoteBot  # gRPC is slow to import

        return RemoteBot(spec)

    def _play_game(self, position: Position, bots: list[Bot], seeds: list[int]) -> Outcome:
        for bot in bots:
            bot.get_ready()
        clocks = [Clock() for _ in bots]
        notations: list[str] | None = [] if self._assignment.keeps_moves else None
        length, forfeit = 0, None
        while (seat := position.to_move) is not None and length < self._plan.move_cap:
            seed = (seeds[seat] + length * _GOLDEN_RATIO) % 2**32
            try:
                move = _next_move(position, seat, bots[seat], seed, clocks[seat])
            except ForfeitError as error:
                forfeit = Forfeit(seat, error.fault, _plain(error.detail))
                break
            if notations is not None:
                notations.append(position.write_move(move).notation)
            position = position.after(move)
            length += 1

        scores = position.scores()
        if forfeit:
            winners = [seat for seat, bot in enumerate(bots) if bot is not bots[forfeit.seat]]
        else:
            leaders = [seat for seat, score in enumerate(scores) if score == max(scores)]
            winners = position.winners() or leaders
        for clock in clocks:
            clock.ms, clock.longest_ms = round(clock.ms, 3), round(clock.longest_ms, 3)
        return Outcome(
            scores=scores,
            winners=winners,
            length=length,
            clocks=clocks,
            capped=position.to_move is not None and not forfeit,
            forfeit=forfeit,
            moves=notations,
        )


def _next_move(position: Position, seat: int, bot: Bot, seed: int, clock: Clock) -> int:
    view = position.view(seat)
    moves = view.legal_moves()
    if len(moves) == 1:
        return moves[0]
    began = time.perf_counter()
    answer = bot.answer(view, seat, moves, seed)
    ms = 1000 * (time.perf_counter() - began)
    if ms > 1000 * bot.timeout:
        raise ForfeitError("timeout", f"took {ms:,.0f} ms of {1000 * bot.timeout:,.0f} allowed")
    clock.moves += 1
    clock.ms += ms
    clock.longest_ms = max(clock.longest_ms, ms)
    clock.playouts += answer.playouts
    return answer.move


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4])


def _plain(text: str) -> str:
    """A bot's words, short and with nothing in them that a terminal would obey."""
    return "".join(c if c.isprintable() else " " for c in text[:_LONGEST_DETAIL])


# Bots may hold a process or a connection, so each worker thread keeps its runner between jobs.
_runners: dict[tuple[str, int], MatchRunner] = {}


def play_deals(
    assignment: Assignment, pairing: int, numbers: Sequence[int]
) -> tuple[list[Deal], float]:
    """One job. Also gives the seconds that it took."""
    key = assignment.run_id, threading.get_ident()
    if key not in _runners:
        _runners[key] = MatchRunner(assignment)
    began = time.perf_counter()
    deals = [_runners[key].play_deal(pairing, number) for number in numbers]
    return deals, time.perf_counter() - began


def close_runners(run_id: str) -> None:
    for key in list(_runners):
        if key[0] == run_id:
            _runners.pop(key).close()
