"""From a state's log to a deal that fits it, or to the event that no deal fits."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.games.asking.constraints import Constraints
from blindhand.games.asking.deal_sampler import DealSampler
from blindhand.games.asking.events import EVENT_SIZE, Kind
from blindhand.games.asking.facts import Claim, Facts, gather_facts
from blindhand.games.asking.hunches import Hunches
from blindhand.games.asking.log import Event, events_in
from blindhand.games.asking.log_validation import validate_log
from blindhand.games.asking.solver import find_deal
from blindhand.games.asking.state import State

_CLAIMS: dict[int, str] = {
    Claim.HOLDS_SET: "holds a card of {set} to ask with",
    Claim.LACKS_FACE: "lacks {face}, which it asks for",
    Claim.ANSWERS: "holds {answer} when it is asked",
    Claim.CATCHES: "draws {face}",
    Claim.CATCHES_NOTHING: "draws something other than {face}",
    Claim.COMPLETES: "completes {set} with the card that it has just drawn",
    Claim.LAYS: "has the cards that it lays",
    Claim.HAS_NO_BOOK: "is short of a book of {set}, which it would have laid",
}


class Reading(NamedTuple):
    """A log that fits."""

    start: int
    """The index of the first event in use, which is an ask."""

    log: bytes
    """The events from there on."""

    first_sizes: Sequence[int]
    """Of the hands, before those events."""

    facts: Facts
    constraints: Constraints
    first_deal: bytes

    def sampler(self, hunches: Hunches | None = None) -> DealSampler:
        return DealSampler(self.constraints, self.first_deal, hunches)


def read_log(state: State, start: int = 0) -> Reading:
    """Reads the events from `start` on, together with the hands that are known."""
    start, first_sizes = validate_log(state, start)
    log = state.log[start * EVENT_SIZE :]
    facts = gather_facts(state, log, first_sizes)
    constraints = Constraints(facts)
    deal, _ = find_deal(constraints)
    if deal is None:
        raise _first_contradiction(state, start, facts)
    return Reading(start, log, first_sizes, facts, constraints, deal)


def _first_contradiction(state: State, start: int, facts: Facts) -> InvalidArgumentError:
    """The first fact that contradicts those before it, if need be with the hands' help."""
    of_hands = bytes(claim == Claim.HOLDS_NOW for claim, *_ in facts)
    of_log = bytes(not each for each in of_hands)

    def contradicts(is_used: bytes) -> bool:
        return find_deal(Constraints(facts, is_used))[0] is None

    def first_with(given: bytes, added: bytes) -> int:
        def fails(index: int) -> bool:
            return contradicts(bytes(map(max, given, added[: index + 1].ljust(len(facts), b"\0"))))

        return bisect_left(range(len(facts) - 1), True, key=fails)

    log, setup = list(events_in(state.log)), state.setup
    grounds = "the events before"
    if (index := facts.first_absurd()) is None:
        if contradicts(of_log) or contradicts(of_hands):
            index = first_with(bytes(len(facts)), of_log if contradicts(of_log) else of_hands)
        else:
            index, grounds = first_with(of_hands, of_log), "the hands and the events before"

    claim, seat, subject, event = facts[index]
    if claim == Claim.HOLDS_NOW:
        return _hand_clash(log, seat, subject, state)
    if event < 0:
        return InvalidArgumentError("players", "some hand would have to hold a book unlaid")
    face, cards = quote(setup.faces.ids[subject]), log[start + event].cards
    words = _CLAIMS[claim].format(
        face=face,
        set=quote(setup.sets.ids[min(subject, len(setup.sets) - 1)]),
        answer=f"no {face}" if not cards else face if setup.copies == 1 else f"{cards} of {face}",
    )
    cause = f"given {grounds}, there is no deal in which seat {seat} {words}"
    return InvalidArgumentError(f"log[{start + event}]", cause)


def _hand_clash(log: Sequence[Event], seat: int, face: int, state: State) -> InvalidArgumentError:
    """For a hand that cannot be what is left after the cards that were seen to come and go."""
    name, card_set = quote(state.setup.faces.ids[face]), state.setup.set_of(face)
    for index, event in reversed(list(enumerate(log))):
        if (event.kind, event.subject) in ((Kind.HIT, face), (Kind.LAY, card_set)):
            cause = f"{name} moves here for the last time, but players[{seat}].hand says otherwise"
            return InvalidArgumentError(f"log[{index}]", cause)
    return InvalidArgumentError(f"players[{seat}].hand", "the log does not lead to this hand")
