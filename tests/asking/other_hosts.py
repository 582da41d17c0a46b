"""Games as other hosts play them, and their logs as people get them wrong."""

import random

from blindhand.core.errors import InvalidArgumentError
from blindhand.engine.referee import deal
from blindhand.games.asking.logs.log import events_in, packed
from blindhand.games.asking.rules.events import Kind
from blindhand.v1 import referee_pb2

_SHARED = [
    *({"hand_size": 3}, {"deal_all": True}, {"turn_to_asked": True}, {"one_ask_per_turn": True}),
    *({"refill_size": 0}, {"refill_size": 5}, {"ask_empty_hands": True}, {"ask_any_set": True}),
    {"host_passes_turn": True},
    {"refill_ends_turn": True, "refill_at_once": False},
    *({"ends_when": f"ENDS_WHEN_{end}_EMPTY"} for end in ("DECK", "HAND", "DECK_OR_HAND")),
]
_OPPOSITE = ("catch_keeps_turn", "refill_at_once", "replace_dealt_books")
HOUSE_RULES = {
    "quartetnary": [
        *_SHARED,
        *({name: name != "refill_at_once"} for name in _OPPOSITE),
        {"ask_held_cards": True},
    ],
    "go-fish": [
        *_SHARED,
        *({name: name == "refill_at_once"} for name in _OPPOSITE),
        *({"book_size": 2}, {"give_one": True}),
    ],
}
"""Each way to depart from a game's own rules."""

_MOST_MOVES = 400
_CHEATING = 0.35  # how often a player peeks, so that games move on as among skilled players


def new_game(game, players, seed, **setup):
    """None if the rules make no game."""
    fields = {game.field: setup}
    starter = random.Random(seed).randrange(players)
    request = referee_pb2.NewGameRequest(players=players, seed=seed, start_seat=starter, **fields)
    try:
        position = deal(game, request)
    except InvalidArgumentError:
        return None
    return position


def played_out(position, rng):
    """Every position from this one on, among players who are quick rather than good."""
    for _ in range(_MOST_MOVES):
        yield position
        if (mover := position.to_move) is None:
            return
        moves, (setup, hands, *_) = position.legal_moves(), position.state
        if rng.random() < _CHEATING:
            asks = zip(moves, map(setup.split_move, moves), strict=True)
            moves = [move for move, (seat, face) in asks if face in (hands[seat] or b"")] or moves
        move = rng.choice(moves)
        position = position.after(move)
        if setup.rules.host_passes_turn and position.to_move is not None:
            position = _passed_on(position, mover, setup.split_move(move)[0], rng)


def _passed_on(position, asker, target, rng):
    """Where the turn fell to a seat that is out, the host gives it to any that is not."""
    state, rules = position.state, position.state.setup.rules
    last = [event for event in events_in(state.log[-600:]) if event.kind != Kind.DRAW]
    kinds = [event.kind for event in last if event.kind != Kind.LAY]
    has_hit, has_caught = kinds[-1] == Kind.HIT, kinds[-1] == Kind.CATCH
    left = target if rules.turn_to_asked else (asker + 1) % position.players
    due = asker if has_caught or (has_hit and not rules.one_ask_per_turn) else left
    if state.hand_sizes[due] or (state.deck_size and rules.refill_size):
        return position
    holders = [seat for seat, size in enumerate(state.hand_sizes) if size]
    return type(position)(state._replace(to_move=rng.choice(holders)))


def with_log(position, edit):
    """Its state, with each event of the log replaced by what `edit` makes of it and its index."""
    events = enumerate(events_in(position.state.log))
    return position.state._replace(log=packed(e for each in events for e in edit(*each)))


def without_counts(game, message):
    """As the companion sends it, which knows only its own hand."""
    inner = getattr(message, game.field)
    inner.ClearField("deck_size")
    for player in inner.players:
        player.ClearField("hand_size")
    return message


def missing_asks(share, seed):
    """The same asks are missing from every log of one game, as they would be at a table."""
    rng = random.Random(f"{seed} missed")
    is_missed = [rng.random() < share for _ in range(4096)]
    return lambda index, event: [] if event.is_ask and is_missed[index % 4096] else [event]
