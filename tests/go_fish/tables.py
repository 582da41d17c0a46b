"""Short ways to write a game of Go Fish. In a row of cards, "T" is the ten."""

import random
from dataclasses import replace

from blindhand.games.asking.logs.log import events_in
from blindhand.games.asking.rules.events import EVENT_SIZE
from blindhand.games.go_fish.game import GoFish, deal
from blindhand.games.go_fish.ranks import RANKS
from blindhand.games.go_fish.setup import default_setup
from blindhand.v1 import game_pb2

GAME = GoFish()
LETTERS = "A23456789TJQK"
ask_move = default_setup(2).ask_move


def changed(position, **fields):
    return replace(position, state=position.state._replace(**fields))


def tail(position, start):
    return changed(position, log=position.state.log[start * EVENT_SIZE :])


def log_of(position):
    return tuple(events_in(position.state.log))


def sizes_of(position):
    return (*position.state.hand_sizes, position.state.deck_size)


def ids(cards):
    return [RANKS.ids[LETTERS.index(letter)] for letter in cards]


def ask(seat, target, rank, received):
    return {"ask": {"seat": seat, "target": target, "rank": ids(rank)[0], "received": received}}


def draw(seat, caught=False):
    return {"draw": {"seat": seat, "caught": caught}}


def lay(seat, rank):
    return {"lay": {"seat": seat, "rank": ids(rank)[0]}}


def state(*hands, **fields):
    """A hand is its cards, or its size."""
    players = [{"hand_size": h} if isinstance(h, int) else {"hand": ids(h)} for h in hands]
    return game_pb2.GameState(go_fish={"players": players, **fields})


def endgame(*hands, deck="", to_move=0):
    """A full position in which the last seat has laid every rank that is not listed."""
    message = state(*hands, deck=ids(deck), deck_size=len(deck), to_move=to_move)
    listed = "".join(hands) + deck
    message.go_fish.players[-1].laid.extend(ids(c for c in LETTERS if c not in listed))
    return GAME.decode(message)


def stacked(top):
    """A deck that starts with these cards."""
    cards = [LETTERS.index(letter) for letter in top]
    rest = [rank for turn in range(4) for rank in range(13) if cards.count(rank) <= turn]
    return cards + rest


def play(position, *notations):
    for notation in notations:
        position = position.after(position.read_move(game_pb2.Move(notation=notation)))
    return position


def play_randomly(position, rng):
    """Every position from this one to the end."""
    positions = [position]
    while position.to_move is not None:
        position = position.after(rng.choice(position.legal_moves()))
        positions.append(position)
    return positions


def shuffled(rng, books=0):
    """A deck. To make rare deals common, `books` ranks are bunched near the top."""
    bunched = rng.sample(range(13), books)
    cards = [rank for rank in range(13) if rank not in bunched] * 4
    rng.shuffle(cards)
    for rank in bunched:
        at = rng.randrange(28)
        cards[at:at] = [rank] * 4
    return cards


def random_game(players, seed, books=0):
    rng = random.Random(seed)
    return play_randomly(deal(shuffled(rng, books), players, rng.randrange(players)), rng)
