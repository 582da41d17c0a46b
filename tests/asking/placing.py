"""What a lenient belief still knows."""

import random
from collections import Counter
from dataclasses import replace

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.asking.logs.log import events_in
from blindhand.games.asking.logs.log_reading import read_log
from blindhand.games.asking.rules.events import Kind
from tests.asking.other_hosts import (
    missing_asks,
    new_game,
    played_out,
    with_log,
    without_counts,
)

_WORLDS = 24


def undeclared(game, position, has_counts):
    """As it is read leniently from a host that sends no `rules`."""
    message = position.encode() if has_counts else without_counts(game, position.encode())
    getattr(message, game.field).ClearField("rules")
    return game.decode(message, lenient_log=True)


def count_placed(game, players, rules, missing, seed, every, has_counts=True):
    """Over one game's decisions: the cards that the log shows a rival taking, and it still has.

    One is placed if that rival has it in every sampled world.
    """
    counts = Counter()
    start, edit = new_game(game, players, seed, rules=rules), missing_asks(missing, seed)
    for truth in list(played_out(start, random.Random(seed)))[:-1:every] if start else ():
        view = truth.view(seat := truth.to_move or 0)
        state = with_log(view, edit)
        counts["states"] += 1
        try:
            read = undeclared(game, replace(view, state=state), has_counts)
            reading = read_log(read.view(seat).state, lenient=True)
        except InvalidArgumentError:
            counts["refused"] += 1
            continue
        chances = reading.sampler().holding_chances(_WORLDS, 0)
        taken = set()
        for event in events_in(state.log):
            if event.kind == Kind.HIT:
                taken = taken - {(event.target, event.subject)} | {(event.seat, event.subject)}
            elif event.kind == Kind.LAY:
                taken -= {(event.seat, face) for face in state.setup.faces_of(event.subject)}
        for holder, face in taken:
            if holder != seat and face in (truth.state.hands[holder] or b""):
                counts["seen"] += 1
                counts["placed"] += chances[face][holder] == 1
    return counts
