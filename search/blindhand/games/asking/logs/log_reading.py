"""Reads a state's log strictly, with an error that teaches, or leniently, with faults."""

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.asking.logs.faults import Fault
from blindhand.games.asking.logs.log import after_last_gap, events_in, is_all_heard, packed
from blindhand.games.asking.logs.log_repair import repair
from blindhand.games.asking.logs.log_validation import Replay
from blindhand.games.asking.logs.missed_lay import find_missed_lay
from blindhand.games.asking.logs.reading import Reading, objection, read_if_true
from blindhand.games.asking.logs.rule_finding import (
    as_json,
    changed,
    is_true,
    rules_for_state,
    spectators_faults,
    taught,
)
from blindhand.games.asking.rules.events import Kind, Waiver
from blindhand.games.asking.rules.state import State

_FAULTS_OF_A_HABIT = 3  # fewer may be slips, even if some house rule would allow them


def read_log(state: State, *, lenient: bool = False) -> Reading:
    if is_all_heard(state.log):
        if reading := read_if_true(state):
            return reading
    elif is_true(state):
        return repair(state)._replace(faults=())
    if lenient:
        return _forgive(state)
    raise _refusal(state)


def check_log(state: State) -> None:
    if not is_true(state):
        raise _refusal(state)


def _refusal(state: State) -> Exception:
    replay = Replay(state, after_last_gap(state.log))
    start = after_last_gap(state.log, or_unheard_hit=True)
    if start and (faults := spectators_faults(state)):
        error = Fault(*faults[0]).error(state.setup)
    else:
        error = objection(state, start)
    if missed := find_missed_lay(state):
        cause = f"{error.cause}; {missed.error(state.setup).cause}, which would mend this"
        error = InvalidArgumentError(error.field, f"{cause} at log[{missed.event}]")
    ways = list(rules_for_state(state).ways())
    if not ways and replay.movers == [state.to_move]:  # which may then have been left out
        ways = list(rules_for_state(state._replace(to_move=None)).ways())
    return taught(error, state.setup, ways)


def _forgive(state: State) -> Reading:
    reading = repair(state)
    if missed := find_missed_lay(state):
        return reading._replace(faults=[missed])
    replay = Replay(state, after_last_gap(state.log))
    # Counts are worked out backwards, so only the last fault in them is sure to be near the cause.
    found = [*replay.order_faults, *replay.count_faults[-1:], replay.mover_fault]
    faults = [*(Fault(*each) for each in found if each), *reading.faults]
    if changes := rules_for_state(state).run(is_thorough=False):
        first = min((each.event for each in faults if each.event is not None), default=None)
        rules = Fault("undeclared_rules", first, detail=as_json(state.setup, changes))
        if len(faults) + len(replay.count_faults[1:]) >= _FAULTS_OF_A_HABIT:
            as_played = read_log(state._replace(setup=changed(state.setup, changes)))
            return _under_declared_rules(as_played, state)._replace(faults=[rules])
        faults.append(rules)
    return reading._replace(faults=faults or [Fault("too_many_faults")])


def _under_declared_rules(reading: Reading, declared: State) -> Reading:
    """Play goes by the rules that were declared, so the events say what they no longer show."""
    played = reading.state.setup.rules
    of_asks = Waiver.HOLDS_SET * played.ask_any_set | Waiver.LACKS_FACE * played.ask_held_cards
    waivers: dict[int, int] = {
        Kind.MISS: of_asks,
        Kind.HIT: of_asks | Waiver.NO_MORE * played.give_one,
        Kind.DRAW: Waiver.DRAWN_FACE * (not played.catch_keeps_turn),
    }
    events = events_in(reading.log)
    log = packed(each._replace(waived=each.waived | waivers.get(each.kind, 0)) for each in events)
    return reading._replace(state=reading.state._replace(setup=declared.setup), log=log)
