"""Set-ups under house rules, and seeded games on them. BLINDHAND_DEPTH multiplies the games."""

import itertools
import os
import random

from blindhand.core.errors import InvalidArgumentError
from blindhand.core.messages import from_tree
from blindhand.engine.referee import deal
from blindhand.v1 import referee_pb2
from tests.playing import ENGINE

DEPTH = int(os.environ.get("BLINDHAND_DEPTH", "1"))
GAMES = {name: ENGINE.catalog.find(name) for name in ("quartetnary", "go-fish")}
PLAYER_COUNTS = range(2, 9)
MOST_MOVES = 400  # under one ask a turn, two seats can pass one set back and forth for ever
_NUMBERS = {"handSize": (1, 4), "refillSize": (0, 5)}


def departures(game):
    """Each single change from the default rules, as ListGames offers them."""
    for rule in game.describe().house_rules:
        default = _plain(rule.default_value)
        values = _NUMBERS.get(rule.name) or [_plain(choice.value) for choice in rule.choices]
        yield from ({rule.name: value} for value in values or [not default] if value != default)


def _plain(value):
    return getattr(value, value.WhichOneof("kind"))


def pairs_of_rules(game):
    """No change, each single one, and each two of different rules."""
    singles = list(departures(game))
    doubles = [a | b for a, b in itertools.combinations(singles, 2) if a.keys() != b.keys()]
    return [{}, *singles, *doubles]


def random_rules(game, rng):
    singles = list(departures(game))
    chosen = rng.sample(singles, rng.randint(3, 10))
    return {name: value for each in chosen for name, value in each.items()}


def random_deck(game, rng):
    """The fields of a set-up that choose a deck of any size and shape."""
    if game.id == "go-fish":
        return {"ranks": [f"r{rank}" for rank in range(rng.randint(2, 16))]}
    size = rng.randint(2, 8)
    sets = [{"id": f"s{n}", "cards": [{}] * size} for n in range(rng.randint(2, 64 // size))]
    return {"custom_deck": {"sets": sets}}


def start(game, players, rng, **setup):
    """A new game, with smaller hands if the deck needs them. None if the rules leave no game."""
    rules = setup.get("rules", {})
    fields = {"players": players, "seed": str(rng.random()), "start_seat": rng.randrange(players)}
    for smaller in ({}, {"handSize": 3}, {"handSize": 1}):
        tree = {**fields, game.field: {**setup, "rules": rules | smaller}}
        try:
            return deal(game, from_tree(tree, referee_pb2.NewGameRequest))
        except InvalidArgumentError as error:
            if error.field not in (f"{game.field}.rules.{f}" for f in ("hand_size", "ends_when")):
                raise
    return None


def seeded_starts(game, players):
    """Games under all pairs of rules, and under random rules with random decks.

    At a depth of 1, each pair is played at one table size.
    """
    rng = random.Random(f"{game.id} {players}")
    pairs = pairs_of_rules(game)
    share = pairs * (DEPTH // len(PLAYER_COUNTS)) or pairs[players - 2 :: len(PLAYER_COUNTS)]
    setups = [{"rules": rules} for rules in share]
    setups += [
        {"rules": random_rules(game, rng), **random_deck(game, rng)} for _ in range(10 * DEPTH)
    ]
    positions = [start(game, players, rng, **setup) for setup in setups]
    assert positions.count(None) < len(positions) / 3
    return [position for position in positions if position], rng


def hasty_move(position, rng):
    """Hits are favoured, or large tables would miss for thousands of turns."""
    moves, state = position.legal_moves(), position.state
    for move in rng.choices(moves, k=position.players):
        target, face = state.setup.split_move(move)
        if face in state.hands[target]:
            break
    return move


def play_out(position, rng):
    positions = [position]
    while position.to_move is not None and len(positions) <= MOST_MOVES:
        positions.append(position := position.after(hasty_move(position, rng)))
    return positions
