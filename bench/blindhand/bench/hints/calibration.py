"""Forecasts against what happened."""

import math
import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from blindhand.bench.hints.matches import Turn, play
from blindhand.engine.engine import Engine
from blindhand.engine.move_ranking import Z_95
from blindhand.games.game import Game, Position
from blindhand.v1 import bot_pb2, game_pb2

PLAYER_COUNTS = (2, 3, 4)
PLAYOUTS = 800  # for a hint
_HINTS_A_MOVE = 25  # a hint gets so many times the playouts of a move, as there are fewer of them
UNLIKE = ("random", "counter", "beginner")

Forecasts = NDArray[np.float64]
"""One row each: the number of its game, the forecast, and what happened."""

Observed = dict[str, list[tuple[float, float]]]


class Bin(NamedTuple):
    forecast: float
    outcome: float
    margin: float
    """Half the width of the 95% interval for the difference, with each game as one cluster."""

    size: int

    @property
    def gap(self) -> float:
        return self.outcome - self.forecast


def _picked_turns(
    game: Game, seed: str, number: int, is_like: bool, share: float, playouts: int
) -> tuple[list[Turn[Position]], Position, str]:
    """About `share` of the expert's decisions in one game, its end, and who the rivals were."""
    rng = random.Random(f"{seed} {number} picks")
    expert = f"expert:playouts={math.ceil(playouts / _HINTS_A_MOVE)}"
    counts = [it for it in PLAYER_COUNTS if it in game.player_counts] or [game.usual_players]
    players = counts[number % len(counts)]
    field = expert if is_like else UNLIKE[number // len(PLAYER_COUNTS) % len(UNLIKE)]
    bots = [field] * players
    bots[rng.randrange(players)] = expert
    turns, end = play(game, bots, f"{seed} {number} {field}")
    # Each decision has the same chance to be picked, however long its game turns out.
    return (
        [turn for turn in turns if bots[turn.seat] == expert and rng.random() < share],
        end,
        field,
    )


def observe(
    game_id: str, seed: str, playouts: int, number: int, is_like: bool, share: float
) -> Observed:
    engine, rng = Engine(), random.Random(f"{seed} {number} hints")
    picked, end, field = _picked_turns(
        engine.catalog.find(game_id), seed, number, is_like, share, playouts
    )
    observed: Observed = {}
    for turn in picked:
        limits = bot_pb2.Limits(playouts=playouts if is_like else 1)
        view = turn.position.view(turn.seat).encode()
        request = bot_pb2.HintRequest(state=view, limits=limits, seed=rng.getrandbits(32))
        candidates = engine.hint(request).candidates
        found = _asks(candidates, turn.position, "like" if is_like else field)
        for kind, pairs in (found | (_ending(candidates, turn, end) if is_like else {})).items():
            observed.setdefault(kind, []).extend(pairs)
    return observed


def _asks(candidates: Sequence[bot_pb2.Candidate], full: Position, field: str) -> Observed:
    """Proven hits and misses are left out: they would flatter the first and last tenths."""
    state = full.encode()

    def pairs(among: Sequence[bot_pb2.Candidate]) -> list[tuple[float, float]]:
        unproven = [each for each in among if 0 < each.success_chance < 1]
        return [(each.success_chance, float(_hits(state, each.move))) for each in unproven]

    return {
        f"success, {field}": pairs(candidates),
        f"success of the top hint, {field}": pairs(candidates[:1]),
    }


def _hits(state: game_pb2.GameState, move: game_pb2.Move) -> bool:
    """An ask is a target and the name of what is wanted."""
    game = str(move.WhichOneof("game"))
    target, wanted = (value for _, value in getattr(move, game).ListFields())
    return wanted in getattr(state, game).players[target].hand


def _ending(
    candidates: Sequence[bot_pb2.Candidate], turn: Turn[Position], end: Position
) -> Observed:
    """The forecasts that count are those for the move that was played."""
    notation = turn.position.write_move(turn.move).notation
    played = next(each for each in candidates if each.move.notation == notation)
    winners = end.winners()
    # In a card game, as in any custom one, each seat that shares a win has the whole of it.
    sharers = 1 if end.encode().HasField("custom") else len(winners)
    won = 1 / sharers if turn.seat in winners else 0.0
    return {
        "win": [(played.win_chance, won)],
        "score": [(played.expected_score, end.scores()[turn.seat])],
    }


def gather(games: Sequence[Observed]) -> dict[str, Forecasts]:
    rows: dict[str, list[tuple[float, float, float]]] = {}
    for number, observed in enumerate(games):
        for kind, pairs in observed.items():
            rows.setdefault(kind, []).extend((number, *pair) for pair in pairs)
    return {kind: np.array(each) for kind, each in sorted(rows.items()) if each}


def pool(forecasts: Forecasts) -> Bin:
    games, forecast, outcome = forecasts.T
    surprise = outcome - forecast
    by_game = np.bincount(games.astype(int), surprise - surprise.mean())
    clusters = len(np.unique(games))
    spread = float(by_game @ by_game) * clusters / (clusters - 1) if clusters > 1 else math.inf
    margin = Z_95 * math.sqrt(spread) / len(games)
    return Bin(float(forecast.mean()), float(outcome.mean()), margin, len(games))


def tenths(forecasts: Forecasts) -> list[Bin]:
    """Those that hold any."""
    tenth = np.minimum(9, forecasts[:, 1] * 10).astype(int)
    return [pool(forecasts[tenth == each]) for each in range(10) if (tenth == each).any()]


def mean_gap(bins: Sequence[Bin]) -> float:
    """The size of a tenth's gap, averaged over the forecasts."""
    return sum(abs(each.gap) * each.size for each in bins) / sum(each.size for each in bins)
