"""Seeded games, played through the engine's public methods."""

import functools
import os
import random
from pathlib import Path

from blindhand.core.messages import from_tree
from blindhand.v1 import bot_pb2, game_pb2, referee_pb2
from tests.playing import ENGINE, ONE_OF_EACH_KIND, seats_for

GAMES = [game.id for game in ONE_OF_EACH_KIND]
ASKING_GAMES = ["quartetnary", "go-fish"]
MANUAL = (Path(__file__).parents[2] / "docs/reference/hints.md").read_text()

# BLINDHAND_REASON_GAMES=20 checks the facts of that many games at each player count.
SEEDS = range(int(os.environ.get("BLINDHAND_REASON_GAMES", "1")))


def inner(message):
    return getattr(message, message.WhichOneof("game"))


def to_move(full):
    return ENGINE.catalog.game_of(full).decode(full).to_move


def request(kind, playouts=40, seed=1, **fields):
    return kind(limits={"playouts": playouts}, seed=seed, **fields)


def hint(state, **fields):
    return ENGINE.hint(request(bot_pb2.HintRequest, state=state, **fields))


def review(**fields):
    return ENGINE.review(request(bot_pb2.ReviewRequest, **fields))


def untimed(answer):
    answer.stats.ClearField("elapsed_ms")
    return answer


def state(**tree):
    return from_tree(tree, game_pb2.GameState)


def view(full, seat):
    return ENGINE.view(referee_pb2.ViewRequest(state=full, seat=seat)).state


@functools.cache
def played(game, players=2, seed=0, whims=0.3, bot="policy"):
    """The full state before each move, and the moves: a baseline's, or at random for `whims`."""
    rng, players = random.Random(seed), seats_for(ENGINE.catalog.find(game), players)
    new = referee_pb2.NewGameRequest(game=game, players=players, seed=str(seed))
    standing, states, moves = ENGINE.new_game(new), [], []
    while not standing.over and len(moves) < 600:
        states.append(standing.state)
        baseline = "random" if rng.random() < whims else bot
        asked = bot_pb2.ChooseMoveRequest(state=states[-1], baseline=baseline, seed=len(moves))
        moves.append(ENGINE.choose_move(asked).move)
        standing = ENGINE.apply_move(referee_pb2.ApplyMoveRequest(state=states[-1], move=moves[-1]))
    return states, moves


def positions(game, players=2, count=4):
    """Full states from all through one game."""
    states, _ = played(game, players)
    return states[:: len(states) // count + 1]


def record(game, length=None, **fields):
    states, moves = played(game)
    return game_pb2.GameRecord(start=states[0], moves=moves[:length], **fields)


def endgame(*hands, laid, deck=(), log=()):
    """Quartets with sets a, b, c and so on. `laid` has each seat's sets, and seat 0 is to move."""
    hands = [[f"{card[0]}/{card[1]}" for card in hand.split()] for hand in hands]
    sets = sorted({card[0] for hand in hands for card in hand}.union(*laid))
    return state(
        quartets={
            "custom_deck": {"sets": [{"id": each} for each in sets]},
            "players": [{"hand": h, "laid": list(s)} for h, s in zip(hands, laid, strict=True)],
            "deck": list(deck),
            "to_move": 0,
            "log": list(log),
        }
    )
