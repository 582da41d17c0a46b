"""Works out a host's house rules from states of its games, or from the moves of one."""

import functools
from collections.abc import Callable, Sequence
from itertools import compress, pairwise
from typing import Any, NamedTuple

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.asking.logs.log import events_in, is_all_heard
from blindhand.games.asking.logs.log_validation import Replay
from blindhand.games.asking.logs.rule_finding import (
    REFILL_SIZES,
    SWITCHES,
    Changes,
    RuleSearch,
    changed,
    rules_with,
)
from blindhand.games.asking.position import AskingPosition
from blindhand.games.asking.rules.events import EVENT_SIZE, Kind
from blindhand.games.asking.rules.state import Setup, State, StateMessage
from blindhand.games.asking.wire.codec import faults_under, is_true_under, search_rules
from blindhand.games.asking.wire.listing import Listing
from blindhand.games.parts.logs import FoundRules
from blindhand.v1 import game_pb2, house_rules_pb2

_WORK = 4_000_000  # in events replayed
_WORK_A_MOVE = 50
_MOST_SEARCHES = 15
_MOST_SLIPS = 3
_EVENTS_THAT_SHOW_A_DEAL = 10  # a shorter log may be a tail that happens to begin with equal hands
_ONLY_ALLOW_MORE = ("ask_empty_hands", "host_passes_turn")


class Sample(NamedTuple):
    message: StateMessage
    setup: Setup


def find_host_rules(
    samples: Sequence[Sample],
    moves: Sequence[game_pb2.Move],
    as_position: Callable[[State], AskingPosition],
) -> FoundRules | None:
    """Finds house rules, on top of those that the first sample declares. `moves` follow it."""
    try:
        listings = [Listing(message, setup, lenient_log=False) for message, setup in samples]
    except InvalidArgumentError:
        return None
    moves_left = functools.partial(_moves_left, listings[0], moves, as_position)
    changes = _for_moves(listings[0], len(moves), moves_left) if moves else _for_states(listings)
    if changes is None:
        return None
    is_true = [is_true_under(listing, changes) for listing in listings]
    exceptions = [index for index, each in enumerate(is_true) if not each]
    if 2 * len(exceptions) >= len(listings):
        return None
    listings = list(compress(listings, is_true))
    states = [listing.under(changes) for listing in listings]
    is_dealt = bool(moves) and not any(event.is_ask for event in events_in(states[0].log))
    if is_dealt or sum(len(each.log) for each in states) >= _EVENTS_THAT_SHOW_A_DEAL * EVENT_SIZE:
        changes |= _deal_shown(states)
    changes |= _ending_shown(listings, changes)
    ended = [listing for listing in listings if listing.under(changes).to_move is None]

    def fits(trial: Changes) -> bool:
        return (
            not (moves and moves_left(trial))
            and not any(faults_under(listing, trial) for listing in reversed(listings))
            and all(listing.under(trial).to_move is None for listing in ended)
            and all(is_true_under(listing, trial) for listing in _last_of_each_game(listings))
        )

    setup = listings[0].setup
    return FoundRules(rules_with(setup, changes), exceptions, _left_open(setup, changes, fits))


def _last_of_each_game(listings: Sequence[Listing]) -> list[Listing]:
    pairs = pairwise(listings)
    return [each for each, later in pairs if not later.log.startswith(each.log)] + [listings[-1]]


def _left_open(
    setup: Setup, changes: Changes, fits: Callable[[Changes], bool]
) -> dict[str, list[Any]]:
    """Tries each rule's other values, with the rest as they were found."""
    rules, endings = changed(setup, changes).rules, house_rules_pb2.EndsWhen
    choices: dict[str, Sequence[Any]] = {
        "refill_size": sorted({*REFILL_SIZES, rules.refill_size}),
        "ends_when": endings.values()[1:],
        **{name: (False, True) for name in SWITCHES if name not in _ONLY_ALLOW_MORE},
    }
    left_open: dict[str, list[Any]] = {}
    for name, values in choices.items():
        if field := setup.fields.rules.DESCRIPTOR.fields_by_name.get(name):
            fitting = [value for value in values if fits(changes | {name: value})]
            if len(fitting) > 1:
                words = map(endings.Name, fitting) if field.enum_type else fitting
                left_open[field.json_name] = list(words)
    return left_open


def _for_states(listings: Sequence[Listing]) -> Changes | None:
    """Searches on a few states, and adds one whenever it is untrue by the rules found.

    If no rules fit it, someone slipped in its game, and that game's states are passed over.
    """
    changes: Changes = {}
    witnesses: list[Listing] = []
    slips = 0
    for _ in range(_MOST_SEARCHES):
        untrue = (each for each in reversed(listings) if not is_true_under(each, changes))
        if (witness := next(untrue, None)) is None:
            return changes
        search = search_rules([*witnesses, witness], checks_hands=True, work=_WORK)
        if (found := search.run(is_thorough=True)) is not None:
            changes, witnesses = found, [*witnesses, witness]
        elif (slips := slips + 1) <= _MOST_SLIPS:
            listings = [each for each in listings if not witness.log.startswith(each.log)]
        else:
            break
    return None


def _moves_left(
    start: Listing,
    moves: Sequence[game_pb2.Move],
    as_position: Callable[[State], AskingPosition],
    changes: Changes,
) -> int:
    """Counts the moves from the first that is not legal under some changed rules."""
    if faults := faults_under(start, changes):
        return len(moves) + faults
    position, played = as_position(start.under(changes)), 0
    try:
        position.check_secrets()
        for move in moves:
            position, played = position.after(position.read_move(move)), played + 1
    except InvalidArgumentError:
        return len(moves) - played
    return 0


def _for_moves(start: Listing, moves: int, moves_left: Callable[[Changes], int]) -> Changes | None:
    choices = [("ask_any_set", True), ("ask_held_cards", True), *start.deals()]
    work = moves * _WORK_A_MOVE
    return RuleSearch(
        start.setup, moves_left, lambda changes: is_true_under(start, changes), work, choices, _WORK
    ).run(is_thorough=True)


def _deal_shown(states: Sequence[State]) -> Changes:
    """No state is refused for its deal, but whole logs show it."""
    deals: set[tuple[str, int]] = set()
    replacing: set[bool] = set()
    for state in states:
        if not is_all_heard(state.log):
            continue
        replay, events = Replay(state, 0), list(events_in(state.log))
        sizes, setup = replay.start_sizes, state.setup
        if sum(event.kind == Kind.LAY for event in events) != sum(map(len, state.laid)):
            return {}
        if sum(sizes) == setup.cards and max(sizes) - min(sizes) <= 1:
            deals.add(("deal_all", True))
        elif max(sizes) == min(sizes):
            deals.add(("hand_size", sizes[0]))
        else:
            return {}
        lays = {event.seat for event in events[: replay.first_ask] if event.kind == Kind.LAY}
        if lays and sum(sizes) < setup.cards and sizes[0] % setup.book_size:
            is_short = [replay.first_sizes[seat] < sizes[seat] for seat in lays]
            # By Go Fish's own rules a book made by the deal's last card is not replaced.
            if not all(is_short) or len(lays) > 1 or not setup.rules.replace_dealt_books:
                replacing.add(not all(is_short))
    shown = dict(deals) if len(deals) == 1 else {}
    if shown.keys() == {"hand_size"}:
        shown["deal_all"] = False
    if len(replacing) == 1:
        shown["replace_dealt_books"] = replacing.pop()
    rules = states[0].setup.rules
    return {name: value for name, value in shown.items() if getattr(rules, name) != value}


def _ending_shown(listings: Sequence[Listing], changes: Changes) -> Changes:
    """A host that says whose turn it is leaves that out only once the game is over."""
    last = [listing for listing in listings if listing.to_move is None]
    if len(last) == len(listings):
        return {}
    endings: list[Changes] = [{"ends_when": each} for each in house_rules_pb2.EndsWhen.values()[1:]]
    for ending in {}, *endings:
        trial = changes | ending
        if not any(faults_under(listing, trial) for listing in listings) and all(
            listing.under(trial).to_move is None for listing in last
        ):
            return ending
    return {}
