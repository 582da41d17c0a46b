"""Playing deals: the part of a run that is sent to workers."""

import functools
import hashlib
import os
import pickle
import random
import threading
import time
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from blindhand.arena.bots import Bot, ForfeitError, OwnBot, RandomBot
from blindhand.arena.entrants import Entry
from blindhand.arena.planning import game_of, new_game_request
from blindhand.arena.python_bot import PythonBot
from blindhand.arena.results import HERO, Clock, Deal, Forfeit, Outcome, Plan
from blindhand.arena.tallies import Tally, cards_dealt
from blindhand.cards.ai.fitted import UnusedWeightsWarning
from blindhand.cards.position import FullPosition
from blindhand.core.messages import to_tree
from blindhand.custom.watchdog import exit_when_stuck
from blindhand.engine.referee import deal
from blindhand.games.game import Game, Position

_LONGEST_DETAIL = 300
_GOLDEN_RATIO = 0x9E3779B9  # steps through all 32-bit seeds


@dataclass(frozen=True)
class Assignment:
    """What a worker needs to play deals."""

    run_id: str
    plan: Plan
    entries: list[Entry]
    """One for each of the plan's bots."""

    games: bytes
    """The sources of the custom games, pickled with any class that a worker could not import."""

    keeps_moves: bool
    parent: int = field(default_factory=os.getpid)


class MatchRunner:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._plan = assignment.plan
        with warnings.catch_warnings():  # they were named when the run was planned
            warnings.simplefilter("ignore", UnusedWeightsWarning)
            self._game = game_of(assignment.plan, pickle.loads(assignment.games))
        if os.getpid() != assignment.parent:
            exit_when_stuck()
        self._requests = functools.cache(functools.partial(new_game_request, assignment.plan))
        self._bots: dict[tuple[int, int], Bot] = {}

    def play_deal(self, pairing: int, number: int) -> Deal:
        """Plays the same cards once with the hero on each side, or in self-play just once."""
        plan, request = self._plan, self._requests(pairing)
        request.seed = f"{plan.seed}/{number}"
        start = deal(self._game, request)
        # A seat's luck is the same whoever sits there, so games differ only where the bots do.
        seeds = [_hash(f"{request.seed}/{seat}") for seat in range(start.players)]
        bots, first_seat = plan.pairings[pairing], start.to_move or 0
        if plan.is_self_play:
            heros = next(side for side in plan.sides if first_seat in side)
            tables = [[int(seat not in heros) for seat in range(plan.players)]]
        else:
            tables = list(seatings(plan.sides, len(bots), request.seed))
        return Deal(
            pairing=pairing,
            number=number,
            first_seat=first_seat,
            games=[self._play_game(start, bots, seating, seeds) for seating in tables],
            dealt=cards_dealt(start) if plan.asks_about_the_game else [],
            start=_written(start) if self._assignment.keeps_moves else None,
        )

    def close(self) -> None:
        for bot in self._bots.values():
            bot.close()

    def _bot(self, index: int, seat: int) -> Bot:
        """No two seats share one, or a bot that remembers would know both hands."""
        if (index, seat) not in self._bots:
            self._bots[index, seat] = _make_bot(self._assignment.entries[index], self._game)
        return self._bots[index, seat]

    def _play_game(
        self, position: Position, pairing: Sequence[int], seating: list[int], seeds: list[int]
    ) -> Outcome:
        bots = [self._bot(pairing[role], seat) for seat, role in enumerate(seating)]
        for bot in bots:
            bot.get_ready()
        clocks = [Clock() for _ in bots]
        notations: list[str] | None = [] if self._assignment.keeps_moves else None
        length, forfeit, tally = 0, None, Tally()
        while (seat := position.to_move) is not None and length < self._plan.move_cap:
            seed = (seeds[seat] + length * _GOLDEN_RATIO) % 2**32
            try:
                moves, move = _next_move(position, seat, bots[seat], seed, clocks[seat])
            except ForfeitError as error:
                forfeit = Forfeit(seat, error.fault, _plain(error.detail))
                break
            if self._plan.asks_about_the_game:
                tally.add(position, moves, move)
            if notations is not None:
                notations.append(_notation(position, move))
            position = position.after(move)
            length += 1

        scores = position.scores()
        if forfeit:
            winners = [seat for seat, role in enumerate(seating) if role != seating[forfeit.seat]]
        elif self._plan.aim != "contest":
            winners = position.winners() if self._plan.aim == "success" else []
        else:
            leaders = [seat for seat, score in enumerate(scores) if score == max(scores)]
            winners = position.winners() or leaders
        for clock in clocks:
            clock.ms, clock.longest_ms = round(clock.ms, 3), round(clock.longest_ms, 3)
        return Outcome(
            seating=seating,
            scores=list(scores),
            winners=winners,
            length=length,
            clocks=clocks,
            capped=position.to_move is not None and not forfeit,
            forfeit=forfeit,
            moves=notations,
            choices=tally.choices,
            kinds=tally.kinds,
        )


def seatings(sides: list[list[int]], bots: int, seed: str) -> Iterator[list[int]]:
    """The role in each seat, for each game of a deal: the table moves round by one side a game.

    Who sits after whom matters, so a mixed field has another order in each deal.
    """
    others = [1 + place % (bots - 1) for place in range(len(sides) - 1)]
    random.Random(f"{seed} seating").shuffle(others)
    order = [HERO, *others]
    side_of = {seat: side for side, seats in enumerate(sides) for seat in seats}
    for heros in range(len(sides)):
        yield [order[side_of[seat] - heros] for seat in sorted(side_of)]


def _make_bot(entry: Entry, game: Game) -> Bot:
    spec = entry.spec
    if spec.is_ours:
        return RandomBot(spec) if spec.target == "random" else OwnBot(spec, game, entry.weights)
    if spec.is_python:
        return PythonBot(spec, entry.pickled)
    from blindhand.arena.remote import RemoteBot  # the client is slow to import

    return RemoteBot(spec)


def _next_move(
    position: Position, seat: int, bot: Bot, seed: int, clock: Clock
) -> tuple[list[int], int]:
    """Gives the legal moves, and the one to play."""
    # To list its moves, a card game's view must first find a world that fits it. That is part of a
    # bot's belief, and the rules cannot offer moves by what the seat does not see.
    source = position if isinstance(position, FullPosition) else position.view(seat)
    moves = source.legal_moves()
    if len(moves) == 1:
        return moves, moves[0]
    view = position.view(seat) if source is position else source
    began = time.perf_counter()
    answer = bot.answer(view, seat, moves, seed)
    ms = 1000 * (time.perf_counter() - began)
    if ms > 1000 * bot.timeout:
        raise ForfeitError("timeout", f"took {ms:,.0f} ms of {1000 * bot.timeout:,.0f} allowed")
    clock.moves += 1
    clock.ms += ms
    clock.longest_ms = max(clock.longest_ms, ms)
    clock.playouts += answer.playouts
    clock.depth += round(answer.depth * answer.playouts)
    return moves, answer.move


def _written(start: Position) -> dict[str, Any]:
    """A short card game takes less time to play than to pass through protobuf."""
    if not isinstance(start, FullPosition):
        return to_tree(start.encode())
    table = {"game": start.setup.rules.id, "players": start.players}
    return {"custom": {**table, "state": start.written_state(), "chanceSeed": start.chance_seed}}


def _notation(position: Position, move: int) -> str:
    if isinstance(position, FullPosition):
        return position.setup.rules.notation.write(position.actions[move])
    return position.write_move(move).notation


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
