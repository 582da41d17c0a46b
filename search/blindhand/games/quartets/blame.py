"""Says what is wrong with a log that no deal fits."""

from bisect import bisect_left

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.quartets.clues import gather_clues
from blindhand.games.quartets.log import Event, Kind, events_in
from blindhand.games.quartets.solver import find_deal
from blindhand.games.quartets.state import CARDS_A_SET, State, cards_of

_ASKER = "seat {seat} holds another card of that set but not that one"
_IN_GENERAL = {
    Kind.HIT: f"{_ASKER}, and seat {{target}} has it",
    Kind.MISS: f"{_ASKER}, and seat {{target}} lacks it",
    Kind.DRAW: "this draw leaves every hand short of a full set",
    Kind.LAY: "seat {seat} completes that set just then",
}


def first_contradiction(state: State, start: int, first_sizes: list[int]) -> InvalidArgumentError:
    def contradicts(index: int) -> bool:
        return find_deal(gather_clues(state, start, first_sizes, index + 1, False))[0] is None

    log = list(events_in(state.log))
    if start == len(log):
        return InvalidArgumentError("players", "some hand would have to hold four of a set")
    index = bisect_left(range(len(log) - 1), True, lo=start, key=contradicts)
    event = log[index]
    in_general = _IN_GENERAL[Kind(event.kind)].format(**event._asdict())
    cause = _plain_cause(state, event, log[index + 1 :]) or (
        f"given the hands and the events before, there is no deal in which {in_general}"
    )
    return InvalidArgumentError(f"log[{index}]", cause)


def _plain_cause(state: State, ask: Event, later: list[Event]) -> str:
    """The usual slips in typing a log, which a known hand shows up by itself."""
    if ask.kind not in (Kind.HIT, Kind.MISS):
        return ""
    card, card_set = 1 << ask.subject, ask.subject // CARDS_A_SET
    moved = 0
    for event in later:
        moved |= 1 << event.subject if event.kind == Kind.HIT else 0
        moved |= cards_of(event.subject) if event.kind == Kind.LAY else 0

    hand = state.hands[ask.seat]
    if hand is not None and not (hand | moved) & cards_of(card_set) & ~card:
        return f"seat {ask.seat} asks for a set of which players[{ask.seat}].hand has no other card"
    drawers = {event.seat for event in later if event.kind == Kind.DRAW}
    for seat in (ask.target, ask.seat) if ask.kind == Kind.MISS else ():
        if (state.hands[seat] or 0) & card & ~moved and seat not in drawers:
            return f"this ask is a miss, but players[{seat}].hand has the card, and had it then"
    return ""
