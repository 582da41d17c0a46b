"""Whether a game's seats play against each other, or together against the game."""

import random

from blindhand.arena.results import Aim
from blindhand.custom.game import WrittenGame
from blindhand.engine.referee import deal
from blindhand.games.game import Game
from blindhand.v1 import referee_pb2

_TRIAL_GAMES, _TRIAL_MOVES = 40, 10_000


def aim_of(game: Game, request: referee_pb2.NewGameRequest) -> Aim:
    if not isinstance(game, WrittenGame):
        return "contest"
    sides, defines_a_win = len(game.teams(request.players)), game.defines_a_win
    if sides == 1 or (sides == request.players and _fare_alike(game, request, defines_a_win)):
        return "success" if defines_a_win else "score"
    return "contest"


def _fare_alike(game: Game, request: referee_pb2.NewGameRequest, defines_a_win: bool) -> bool:
    """A game with several table sizes cannot declare its one team, so random games must tell.

    Games that all end in the same draw show nothing, since better play may break it.
    """
    trial, rng, scores_seen, was_lost = type(request)(), random.Random(0), set(), False
    trial.CopyFrom(request)
    moves_left = _TRIAL_MOVES
    for number in range(_TRIAL_GAMES):
        trial.seed = f"trial {number}"
        position = deal(game, trial)
        for _ in range(game.move_cap):
            if position.to_move is None:
                break
            position = position.after(rng.choice(position.legal_moves()))
            moves_left -= 1
        scores, winners = set(position.scores()), position.winners()
        if len(scores) > 1 or 0 < len(winners) < position.players:
            return False
        scores_seen |= scores
        was_lost |= defines_a_win and position.to_move is None and not winners
        if moves_left < 0:
            break
    return was_lost or len(scores_seen) > 1
