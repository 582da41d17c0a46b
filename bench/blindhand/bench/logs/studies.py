"""What a lenient belief still knows, and how well the bot plays on it."""

import random
from collections import Counter
from dataclasses import replace

from blindhand.bench.logs.hosts import (
    Rules,
    missing_asks,
    new_game,
    played_out,
    with_log,
    without_counts,
)
from blindhand.core.errors import InvalidArgumentError
from blindhand.engine.catalog import Catalog
from blindhand.engine.moves import choose
from blindhand.engine.seat_context import SeatContext
from blindhand.games.asking.logs.log import events_in
from blindhand.games.asking.logs.log_reading import read_log
from blindhand.games.asking.position import AskingPosition
from blindhand.games.asking.rules.events import Kind
from blindhand.games.game import Game, Level
from blindhand.search.limits import StopFlag
from blindhand.search.search import Budget

_WORLDS = 24
_CATALOG = Catalog()


def undeclared(game: Game, position: AskingPosition, has_counts: bool) -> AskingPosition:
    """As it is read leniently from a host that sends no `rules`."""
    message = position.encode() if has_counts else without_counts(game, position.encode())
    getattr(message, game.field).ClearField("rules")
    decoded = game.decode(message, lenient_log=True)
    assert isinstance(decoded, AskingPosition)
    return decoded


def count_placed(
    game: Game,
    players: int,
    rules: Rules,
    missing: float,
    seed: str,
    every: int,
    has_counts: bool = True,
) -> Counter[str]:
    """Over one game's decisions: the cards that the log shows a rival taking, and it still has.

    One is placed if that rival has it in every sampled world.
    """
    counts: Counter[str] = Counter()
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
        taken: set[tuple[int, int]] = set()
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


def win_share(
    game_id: str, players: int, playouts: int, missing: float, seed: str, number: int
) -> float:
    """The expert's, in one game against `counter`. Only the expert's log lacks asks."""
    game, seed, hero = _CATALOG.find(game_id), f"{seed} {number}", number % players
    position, edit = new_game(game, players, seed), missing_asks(missing, seed)
    assert position is not None
    rng, stop = random.Random(seed), StopFlag()
    for _ in range(game.move_cap):
        if (seat := position.to_move) is None:
            break
        view = position.view(seat)
        if seat == hero:
            view = replace(view, state=with_log(view, edit))
        belief, moves = view.believe(lenient_log=True), view.legal_moves()
        context = SeatContext(game, view, seat, Level.EXPERT, belief, moves, rng.getrandbits(32))
        baseline = "" if seat == hero else "counter"
        position = position.after(choose(context, Budget(playouts), stop, baseline).move)
    scores = position.scores()
    return (scores[hero] == max(scores)) / scores.count(max(scores))
