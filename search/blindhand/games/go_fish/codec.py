"""Reads a GoFishState, and checks its names, places and counts."""

from collections.abc import Sequence

from blindhand.core.errors import InvalidArgumentError, within
from blindhand.games.go_fish.events import (
    BOOK,
    CARDS,
    RANKS,
    Event,
    Lay,
    count_ranks,
    plural,
    read_event,
)
from blindhand.games.go_fish.order import dealt_size, shift, trace
from blindhand.games.go_fish.position import GoFishPosition
from blindhand.games.state_fields import MAX_LOG_EVENTS, check_seat, complete_sizes, read_size
from blindhand.v1 import go_fish_pb2

PLAYER_COUNTS = range(2, 7)


def decode(state: go_fish_pb2.GoFishState, lenient_log: bool) -> GoFishPosition:
    players = len(state.players)
    if players not in PLAYER_COUNTS:
        raise InvalidArgumentError("players", f"Go Fish is for 2 to 6 players, not {players}")
    log, warnings = _read_log(state, lenient_log)
    return _read_position(state, log, warnings)


def _read_log(state: go_fish_pb2.GoFishState, lenient: bool) -> tuple[list[Event], list[str]]:
    if len(state.log) > MAX_LOG_EVENTS:
        raise InvalidArgumentError("log", f"send at most the last {MAX_LOG_EVENTS} events")
    log: list[Event] = []
    numbered = list(enumerate(state.log))
    for index, message in reversed(numbered) if lenient else numbered:  # one error at most
        try:
            log.append(read_event(message, len(state.players)))
        except InvalidArgumentError as error:
            field = f"log[{index}].{error.field}".rstrip(".")
            if not lenient:
                raise InvalidArgumentError(field, error.cause) from None
            count = f"{index + 1} of {len(state.log)}"
            return log[::-1], [f"ignored the first {count} events, because {field}: {error.cause}"]
    return log[::-1] if lenient else log, []


def _read_position(
    state: go_fish_pb2.GoFishState, log: list[Event], warnings: list[str]
) -> GoFishPosition:
    players = len(state.players)
    laid = _read_laid(state, log)
    left = [BOOK] * len(RANKS)
    for ranks in laid:
        for rank in ranks:
            left[rank] = 0
    in_play = sum(left)

    hands, sizes = [], []
    for seat, player in enumerate(state.players):
        with within(f"players[{seat}]"):
            sizes.append(read_size(player, "hand", CARDS))
            hand = count_ranks(_take_cards(player.hand, "hand", left))
            if BOOK in hand:
                raise InvalidArgumentError("hand", f"four {plural(hand.index(BOOK))} must be laid")
            hands.append(hand if player.hand else None)
    sizes.append(read_size(state, "deck", CARDS))
    deck = tuple(_take_cards(state.deck, "deck", left)) or None

    counts = complete_sizes(sizes, in_play, lambda: _sizes_after_deal(players, log))
    mover = _read_mover(state, log, counts)
    return GoFishPosition(
        tuple(hands), deck, tuple(counts), laid, mover, tuple(log), warnings=tuple(warnings)
    )


def _read_laid(state: go_fish_pb2.GoFishState, log: list[Event]) -> tuple[tuple[int, ...], ...]:
    layers: dict[int, int] = {}
    for seat, player in enumerate(state.players):
        for index, text in enumerate(player.laid):
            field = f"players[{seat}].laid[{index}]"
            if (rank := RANKS.find(text, field)) in layers:
                raise InvalidArgumentError(field, f"the {plural(rank)} are laid twice")
            layers[rank] = seat
    if not layers:
        layers = {event.rank: event.seat for event in reversed(log) if isinstance(event, Lay)}
    return tuple(
        tuple(sorted(rank for rank, layer in layers.items() if layer == seat))
        for seat in range(len(state.players))
    )


def _take_cards(texts: Sequence[str], zone: str, left: list[int]) -> list[int]:
    cards = []
    for index, text in enumerate(texts):
        rank = RANKS.find(text, f"{zone}[{index}]")
        if not left[rank]:
            cause = f"all four {plural(rank)} are laid or listed already"
            raise InvalidArgumentError(f"{zone}[{index}]", cause)
        left[rank] -= 1
        cards.append(rank)
    return cards


def _sizes_after_deal(players: int, log: list[Event]) -> list[int]:
    sizes = [dealt_size(players)] * players + [CARDS - players * dealt_size(players)]
    for event in log:
        shift(sizes, event)
    return sizes


def _read_mover(state: go_fish_pb2.GoFishState, log: list[Event], sizes: list[int]) -> int | None:
    if not any(sizes):
        if state.HasField("to_move"):
            raise InvalidArgumentError("to_move", "must be unset, since every book is laid")
        return None
    if state.HasField("to_move"):
        mover = check_seat(state.to_move, len(state.players), "to_move")
    else:
        course = trace(log, 0, sizes)
        if course.fault:
            raise course.fault
        if len(course.movers) != 1:
            raise InvalidArgumentError("to_move", "required, since the log does not show it")
        mover = course.movers[0]
    if not sizes[mover]:
        raise InvalidArgumentError("to_move", f"seat {mover} has no cards to ask with")
    if sizes[mover] == sum(sizes[:-1]):
        raise InvalidArgumentError("to_move", f"seat {mover} has nobody to ask")
    return mover
