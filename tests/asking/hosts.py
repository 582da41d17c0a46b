"""Seeded games under house rules, on decks small enough to play many."""

import itertools
import os
import random
from dataclasses import replace

from blindhand.games.asking.rules.events import EVENT_SIZE
from tests.asking.other_hosts import HOUSE_RULES, new_game, played_out
from tests.playing import ENGINE

DEPTH = int(os.environ.get("BLINDHAND_DEPTH", "1"))
GAMES = [ENGINE.catalog.find(game) for game in HOUSE_RULES]
QUARTETS, GO_FISH = GAMES


def deck_of(sets, size):
    names = [*"abcdefghijklmnopqrstuvwxyz", *("z" * n for n in range(2, 8))][:sets]
    cards = range(1, size + 1)
    return {"sets": [{"id": s, "cards": [{"id": f"{s}{k}"} for k in cards]} for s in names]}


def any_deck(game, players, rules, rng):
    """One that deals the hands and leaves a few cards, as fields of the game's set-up."""
    size = 4 if game is GO_FISH else rng.randint(2, 8)
    hand_size = rules.get("hand_size", 7 if game is QUARTETS or players == 2 else 5)
    sets = min(64 // size, -(-players * hand_size // size) + rng.randint(1, 3))
    if game is GO_FISH:
        return {"ranks": [f"r{rank}" for rank in range(min(sets, 16))]}
    return {"custom_deck": deck_of(sets, size)}


def pairs_of_rules(game):
    pairs = itertools.combinations([{}, *HOUSE_RULES[game.id]], 2)
    return [first | second for first, second in pairs if not first.keys() & second.keys()]


def random_rules(game, rng):
    chosen = rng.sample(HOUSE_RULES[game.id], rng.randint(3, 9))
    rules = {name: value for each in chosen for name, value in each.items()}
    if "deal_all" in rules:
        rules.pop("hand_size", None)
        rules.pop("ends_when", None)
    return rules


def game_under(game, players, rules, seed, deck=None):
    """Every position, or none if the rules make no game."""
    rng = random.Random(f"{seed} {rules}")
    deck = any_deck(game, players, rules, rng) if deck is None else deck
    start = new_game(game, players, f"{seed} {rules}", rules=rules, **deck)
    return list(played_out(start, rng)) if start else []


def changed(position, **fields):
    return replace(position, state=position.state._replace(**fields))


def tail(position, start):
    return changed(position, log=position.state.log[start * EVENT_SIZE :])


def events(position):
    return len(position.state.log) // EVENT_SIZE
