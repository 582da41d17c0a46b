"""This module finds a deal that fits a state's log, or else the event that no deal fits."""

from collections.abc import Sequence
from typing import NamedTuple

from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.games.asking.belief.deal_sampler import DealSampler
from blindhand.games.asking.belief.fact_selection import Fit, first_contradiction, fit_all
from blindhand.games.asking.belief.facts import Claim, Facts, gather_facts
from blindhand.games.asking.logs.faults import Fault
from blindhand.games.asking.logs.log import event_at
from blindhand.games.asking.logs.log_validation import Replay
from blindhand.games.asking.rules.events import EVENT_SIZE, Kind
from blindhand.games.asking.rules.state import State

_CLAIMS: dict[int, str] = {
    Claim.CATCHES_NOTHING: "draws something other than {face}",
    Claim.COMPLETES: "draws the card that completes {set}",
    Claim.HAD_NO_BOOK: "is short of a book of {set}, which it would have laid",
    Claim.MAY_ASK_FOR_SET: "holds a card of {set} to ask with",
    Claim.MAY_ASK_FOR_FACE: "lacks {face}, which it asks for",
    Claim.ANSWERS: "holds {answer} when it is asked",
    Claim.HAS_NO_BOOK: "is short of a book of {set}, which it would have laid",
    Claim.SHOWS: "has {face} to show",
}


class Reading(NamedTuple):
    """A Reading is a log that some deal is known to fit."""

    state: State
    """This is the state that was read, unless a repair had to change its counts."""

    log: bytes
    """These events are in use. They have no gap or unheard hit, and they add up to the state."""

    indexes: Sequence[int]
    """Each event has its index in the state's log, or that of the event which implies it."""

    first_sizes: Sequence[int]
    """The hands had these sizes before those events."""

    facts: Facts
    fit: Fit
    faults: Sequence[Fault] = ()

    @property
    def start(self) -> int:
        """The index of the first event in use."""
        return self.indexes[0] if self.indexes else len(self.state.log) // EVENT_SIZE

    def sampler(self) -> DealSampler:
        return DealSampler(*self.fit)


def read_if_true(state: State, start: int = 0) -> Reading | None:
    """Reads the events from `start` on, which must not be marked as missed, with the hands."""
    replay = Replay(state, start)
    if replay.order_faults or replay.count_faults or replay.mover_fault:
        return None
    facts, _ = _facts_of(state, replay)
    if (fit := fit_all(facts)) is None:
        return None
    indexes = range(replay.first_ask, len(state.log) // EVENT_SIZE)
    log = state.log[replay.first_ask * EVENT_SIZE :]
    return Reading(state, log, indexes, replay.first_sizes, facts, fit)


def objection(state: State, start: int = 0) -> InvalidArgumentError:
    """Returns the error that says why `read_if_true` gave nothing.

    One wrong event shifts the counts all the way back, and so can make a sound event look wrong.
    A fault in the counts is therefore reported only if there is no plainer one.
    """
    replay = Replay(state, start)
    if replay.order_faults:
        return Fault(*replay.order_faults[0]).error(state.setup)
    if replay.has_sound_sizes:
        facts, first = _facts_of(state, replay)
        if facts.absurd() if replay.count_faults else not fit_all(facts):
            return _contradiction(state, facts, first)
    return Fault(*(replay.count_faults or [replay.mover_fault])[0]).error(state.setup)


def _facts_of(state: State, replay: Replay) -> tuple[Facts, int]:
    """Returns the log's facts, and the index of the event from which they are gathered.

    The draws and lays before the first ask tell nothing of the hands now, but for pairs: a hand
    that was dealt one of them is less likely to have been dealt a third card of the rank.
    """
    if state.setup.book_size < state.setup.set_size:
        first, sizes = replay.start, replay.start_sizes
    else:
        first, sizes = replay.first_ask, replay.first_sizes
    return gather_facts(state, state.log[first * EVENT_SIZE :], sizes), first


def _contradiction(state: State, facts: Facts, first: int) -> InvalidArgumentError:
    index, takes_hands = first_contradiction(facts)
    (claim, seat, face, event), setup = facts[index], state.setup
    name = quote(setup.faces.ids[face])
    if claim == Claim.HOLDS_NOW:
        field = f"players[{seat}].hand"
        if (moved := _last_moved(state, face, len(state.log) // EVENT_SIZE)) is None:
            return InvalidArgumentError(field, "the log does not lead to this hand")
        cause = f"{name} moves here for the last time, but {field} says otherwise"
        return InvalidArgumentError(f"log[{moved}]", cause)
    if event < 0:
        return InvalidArgumentError("players", "some hand would have to hold a book unlaid")

    cards = event_at(state.log, first + event).cards
    words = _CLAIMS[claim].format(
        face=name,
        set=quote(setup.sets.ids[setup.set_of(face)]),
        answer=f"just {cards} of {name}" if cards else f"no {name}",
    )
    grounds = "the hands and the events before" if takes_hands else "the events before"
    cause = f"given {grounds}, there is no deal in which seat {seat} {words}"
    is_about_the_face = claim in (Claim.MAY_ASK_FOR_FACE, Claim.ANSWERS, Claim.SHOWS)
    if is_about_the_face and (moved := _last_moved(state, face, first + event)) is not None:
        cause += f" (it last moved in log[{moved}])"
    return InvalidArgumentError(f"log[{first + event}]", cause)


def _last_moved(state: State, face: int, before: int) -> int | None:
    moves = (Kind.HIT, face), (Kind.LAY, state.setup.set_of(face))
    earlier = ((index, event_at(state.log, index)) for index in reversed(range(before)))
    return next((index for index, event in earlier if (event.kind, event.subject) in moves), None)
