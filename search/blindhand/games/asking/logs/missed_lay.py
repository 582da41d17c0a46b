"""Finds a lay that a log lacks.

Such a log reads as a tail from after the set was laid, so its faults seem to be elsewhere.
"""

from collections import Counter

from blindhand.games.asking.logs.faults import Fault
from blindhand.games.asking.logs.log import events_in, lay_event
from blindhand.games.asking.logs.rule_finding import is_true
from blindhand.games.asking.rules.events import EVENT_SIZE, Kind
from blindhand.games.asking.rules.state import State

_LONGEST_LOG = 1000  # events
_MOST_TRIALS = 40


def find_missed_lay(state: State) -> Fault | None:
    """Reports a lay only if it is the one that the log lacks, and adding it mends the log."""
    if len(state.log) > _LONGEST_LOG * EVENT_SIZE:
        return None
    events = list(events_in(state.log))
    unlogged = Counter((seat, each) for seat, sets in enumerate(state.laid) for each in sets)
    unlogged -= Counter((each.seat, each.subject) for each in events if each.kind == Kind.LAY)
    if unlogged.total() != 1:
        return None
    [(seat, card_set)], setup = unlogged, state.setup
    lay = bytes(lay_event(seat, card_set, setup.book_size))
    gains = [
        index + 1
        for index, each in enumerate(events)
        if each.seat == seat
        and each.cards
        and (each.kind != Kind.HIT or setup.set_of(each.subject) == card_set)
    ]
    for index in gains[-_MOST_TRIALS:]:
        place = index * EVENT_SIZE
        if is_true(state._replace(log=state.log[:place] + lay + state.log[place:])):
            return Fault("missing_lay", index, seat, card_set=card_set)
    return None
