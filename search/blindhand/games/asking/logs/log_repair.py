"""Reads a log that cannot have happened as it stands, giving up as little of it as it can.

The state's hands, sizes and laid sets are never in doubt. The order of turns is not needed at all.
Counts are made to add up by adding or dropping unseen cards. Each card that was seen keeps its path
unless another sighting rules it out. What the asks imply is then kept as far as it fits.
"""

from collections.abc import Iterable, Iterator, Sequence

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.asking.belief.fact_selection import Selection, Work, keep_most
from blindhand.games.asking.belief.facts import Claim, Facts, gather_facts
from blindhand.games.asking.logs.card_tracking import UNSEEN_GAIN, CardTracker
from blindhand.games.asking.logs.faults import Fault
from blindhand.games.asking.logs.log import Event, events_in, packed
from blindhand.games.asking.logs.log_scan import first_asker
from blindhand.games.asking.logs.reading import Reading
from blindhand.games.asking.rules.events import EVENT_SIZE, Kind, Waiver
from blindhand.games.asking.rules.state import Setup, State

EVENTS_MENDED = 2000  # only misses with no deck, over and over, make a log longer
_WORK = 1_000_000  # in facts read
_WORK_AN_EVENT = 100  # to retell it

_GIVEN_UP: dict[int, tuple[str, int]] = {
    Claim.CATCHES_NOTHING: ("wrong_draw", Waiver.DRAWN_FACE),
    Claim.COMPLETES: ("wrong_draw", Waiver.DRAWN_FACE),
    Claim.HAD_NO_BOOK: ("unlaid_set", 0),
    Claim.MAY_ASK_FOR_SET: ("asked_without_set", Waiver.HOLDS_SET),
    Claim.MAY_ASK_FOR_FACE: ("asked_for_held_card", Waiver.LACKS_FACE),
    Claim.ANSWERS: ("denied_card", Waiver.NO_MORE),
}

Numbered = tuple[int, Event]


def repair(state: State, start: int = 0) -> Reading:
    """Reads the events from `start` on. Its faults are only those about cards."""
    end = len(state.log) // EVENT_SIZE
    first = max(start, end - EVENTS_MENDED)
    events = list(enumerate(events_in(state.log[first * EVENT_SIZE :]), first))
    faults = [Fault("too_many_faults", first)] if first > start else []
    dealt = _dealt_sizes(state, events) if first == 0 else None
    first_ask = next((at for at, (_, event) in enumerate(events) if event.is_ask), len(events))
    if dealt:
        for _, event in events[:first_ask]:
            event.shift(dealt)
    events = events[first_ask:]

    before = _sizes_before(state, events)
    losses = [due - size for due, size in zip(dealt or before, before, strict=True)]
    tracker, work = CardTracker(state, events, losses), Work(_WORK)
    while True:
        tracker.fit(state.hand_sizes)
        mended, first_sizes = _add_up(state, list(tracker.events()), dealt)
        facts = gather_facts(state, packed(event for _, event in mended), first_sizes)
        work.left -= _WORK_AN_EVENT * len(events)
        base = Selection.of_what_was_seen(facts, work)
        if base is None or (events and work.left <= 0):
            if not events:
                raise InvalidArgumentError("players", "no deal gives these hands")
            events, dealt, work = [], None, Work(_WORK)
            tracker = CardTracker(state, events)
            faults.append(Fault("too_many_faults"))
            continue
        base.add([at for at, claim in enumerate(facts.claims()) if claim == Claim.HAS_NO_BOOK])
        if not base.given_up:
            break
        _, seat, face, _ = facts[base.given_up[0]]
        rivals = [other for other, hand in enumerate(state.hands) if hand is None]
        if not tracker.forget_one(rivals, state.setup.set_of(face)):
            state = _with_a_card_back(state)
            faults.append(Fault("unlaid_set", None, seat, card_set=state.setup.set_of(face)))

    kept = keep_most(facts, base, state.setup.set_of)
    given_up = list(_waive(mended, facts, kept.given_up, state.setup))
    faults += tracker.faults + ([Fault("too_many_faults")] if kept.is_cut_short else given_up)
    log, indexes = packed(event for _, event in mended), [index for index, _ in mended]
    return Reading(state, log, indexes, first_sizes, facts, kept.fit, faults)


def _sizes_before(state: State, events: Iterable[Numbered]) -> list[int]:
    """Returns the size of each hand and then the deck, before the events."""
    sizes = [*state.hand_sizes, state.deck_size]
    for _, event in events:
        event.shift(sizes, -1)
    return sizes


def _dealt_sizes(state: State, events: Sequence[Numbered]) -> list[int] | None:
    """Returns each hand's dealt size and then the deck's, if the log seems to begin at the deal."""
    setup, before = state.setup, _sizes_before(state, events)
    starter = first_asker(state.log, 0)
    dealt = setup.dealt_sizes(len(state.hands), starter)
    dealt.append(setup.cards - sum(dealt))
    astray = sum(abs(size - due) for size, due in zip(before, dealt, strict=True))
    return dealt if astray <= 4 + len(events) // 8 else None


def _add_up(
    state: State, events: list[Numbered], dealt: Sequence[int] | None
) -> tuple[list[Numbered], list[int]]:
    """Adds and drops unseen draws until each hand has what it shows, and ends at its size.

    Gives those events, and the hand sizes before them.
    """
    *first_sizes, _ = _sizes_before(state, events)
    # A card that a seat gained unseen is best not taken as dealt, or every miss would rule it out.
    extra = [
        max(0, size - max(0, due)) for size, due in zip(first_sizes, dealt or (), strict=False)
    ]
    for seat, cards in enumerate(extra if events else ()):
        if cards:
            first_sizes[seat] -= cards
            at = _time_of_gain(events, seat)
            index = events[min(at, len(events) - 1)][0]
            events[at:at] = [(index, UNSEEN_GAIN._replace(seat=seat))] * cards

    hidden = [max(0, size) for size in first_sizes]  # cards in hand that have not been seen
    ahead = [max(0, -size) for size in first_sizes]  # draws that were needed before their time
    first_sizes = hidden.copy()
    mended: list[Numbered] = []
    shown = [[0] * len(state.setup.faces) for _ in hidden]
    for index, event in events:
        giver, faces, cards = event.target, range(0), 0
        if event.kind == Kind.GAP:
            continue
        if event.kind == Kind.DRAW and ahead[event.seat]:
            ahead[event.seat] -= 1
            continue
        if event.kind == Kind.DRAW:
            hidden[event.seat] += 1
        elif event.kind == Kind.CATCH:
            shown[event.seat][mended[-1][1].subject] += 1
        elif event.kind == Kind.HIT:
            faces, cards = range(event.subject, event.subject + 1), event.cards
            shown[event.seat][event.subject] += cards
        elif event.kind == Kind.LAY:
            giver, faces = event.seat, state.setup.faces_of(event.subject)
            cards = event.cards // len(faces)
        for face in faces:
            hidden[giver] -= max(0, cards - shown[giver][face])
            shown[giver][face] = max(0, shown[giver][face] - cards)
        if faces and hidden[giver] < 0:
            mended += [(index, UNSEEN_GAIN._replace(seat=giver))] * -hidden[giver]
            ahead[giver], hidden[giver] = ahead[giver] - hidden[giver], 0
        mended.append((index, event))
    return mended, first_sizes


def _time_of_gain(events: Sequence[Numbered], seat: int) -> int:
    """Dates a card that a seat gained unseen: at the last gap, or half-way through its asks.

    At the end it would be a card that could be anything, long after its set was likely laid.
    """
    if gaps := [at for at, (_, event) in enumerate(events) if event.kind == Kind.GAP]:
        return gaps[-1]
    asks = [at for at, (_, event) in enumerate(events) if event.is_ask and event.seat == seat]
    return asks[len(asks) // 2] if asks else len(events)


def _with_a_card_back(state: State) -> State:
    """Moves a card from the largest hidden hand to the deck, where one must else hold a book."""
    sizes = list(state.hand_sizes)
    hidden = [seat for seat, hand in enumerate(state.hands) if hand is None and sizes[seat] > 1]
    if not hidden:
        raise InvalidArgumentError("players", "some hand would have to hold a book unlaid")
    sizes[max(hidden, key=sizes.__getitem__)] -= 1
    return state._replace(hand_sizes=tuple(sizes), deck=None, deck_size=state.deck_size + 1)


def _waive(
    events: list[Numbered], facts: Facts, given_up: Iterable[int], setup: Setup
) -> Iterator[Fault]:
    for claim, seat, face, at in map(facts.__getitem__, given_up):
        (code, waiver), (index, event) = _GIVEN_UP[claim], events[at]
        events[at] = index, event._replace(waived=event.waived | waiver)
        if claim in (Claim.MAY_ASK_FOR_FACE, Claim.ANSWERS):
            cards = event.cards if claim == Claim.ANSWERS else None
            yield Fault(code, index, seat, face=face, cards=cards)
        else:
            yield Fault(code, index, seat, card_set=setup.set_of(face))
