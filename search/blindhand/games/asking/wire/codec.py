"""The codec turns a state on the wire into a State, and back."""

from collections.abc import Sequence

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.asking.logs.faults import Fault
from blindhand.games.asking.logs.log import log_codec
from blindhand.games.asking.logs.log_validation import movers_after
from blindhand.games.asking.logs.rule_finding import (
    SEARCH_WORK,
    Changes,
    RuleSearch,
    as_json,
    changed,
    is_true,
    spectators_faults,
    taught,
)
from blindhand.games.asking.logs.zone_sizes import with_one_hand_at_most
from blindhand.games.asking.rules.referee import is_over
from blindhand.games.asking.rules.state import Setup, State, StateMessage
from blindhand.games.asking.wire.listing import Listing

# As numbers of faults, more than any log has.
_UNCOUNTABLE = 2_000_000
_UNSETTLED = 1_000_000

_PAIRS: Changes = {"book_size": 2}


def check_players(message: StateMessage, counts: range) -> int:
    if (players := len(message.players)) not in counts:
        cause = f"the game is for {counts[0]} to {counts[-1]} players, not {players}"
        raise InvalidArgumentError("players", cause)
    return players


def write_state(state: State, message: StateMessage) -> None:
    faces, sets = state.setup.faces.ids, state.setup.sets.ids
    message.MergeFromString(state.setup.fields.SerializeToString())
    for hand, size, laid in zip(state.hands, state.hand_sizes, state.laid, strict=True):
        message.players.add(
            hand=[faces[face] for face in hand or b""],
            hand_size=size,
            laid=[sets[card_set] for card_set in laid],
        )
    if state.to_move is not None:
        message.to_move = state.to_move
    message.deck_size = state.deck_size
    message.deck.extend(faces[face] for face in state.deck or b"")
    log_codec(state.setup, len(state.hands)).write(state.log, message)


def read_state(
    message: StateMessage, setup: Setup, *, lenient_log: bool
) -> tuple[State, tuple[Fault, ...]]:
    """Returns the State, and the faults that were worked around. Call `check_players` first."""
    listing = Listing(message, setup, lenient_log=lenient_log)
    try:
        state = listing.settled(listing.counted(setup))
    except InvalidArgumentError as error:
        if not lenient_log:
            search = search_rules([listing], checks_hands=True)
            raise taught(error, setup, search.ways()) from None
    else:
        if not (lenient_log and _leans_on_a_faulty_log(listing, state)):
            return state, tuple(listing.faults)
    state, faults = _make_do(listing, setup)
    return state, (*listing.faults, *faults)


def faults_under(listing: Listing, changes: Changes) -> int:
    """Counts the faults that a spectator would find, under some changed house rules."""
    try:
        counted = listing.counted(changed(listing.setup, changes))
    except InvalidArgumentError:
        return _UNCOUNTABLE
    try:
        state = listing.settled(counted)
    except InvalidArgumentError:
        return _UNSETTLED + len(spectators_faults(counted))
    return len(spectators_faults(state)) + (listing.to_move not in (None, state.to_move))


def is_true_under(listing: Listing, changes: Changes) -> bool:
    return not faults_under(listing, changes) and is_true(listing.under(changes))


def search_rules(
    listings: Sequence[Listing], *, checks_hands: bool, work: int = SEARCH_WORK
) -> RuleSearch:
    def faults(changes: Changes) -> int:
        return sum(faults_under(listing, changes) for listing in listings)

    def fits(changes: Changes) -> bool:
        return not checks_hands or all(is_true(listing.under(changes)) for listing in listings)

    events = sum(listing.work for listing in listings)
    deals = dict.fromkeys(choice for listing in listings for choice in listing.deals())
    return RuleSearch(listings[0].setup, faults, fits, events, deals, work)


def _leans_on_a_faulty_log(listing: Listing, state: State) -> bool:
    if listing.lacks_sizes:
        return not is_true(with_one_hand_at_most(state))
    return listing.to_move is None and bool(spectators_faults(state))


def _make_do(listing: Listing, setup: Setup) -> tuple[State, list[Fault]]:
    """Mends a state, read leniently, that does not follow from its log under its own rules."""
    changes = search_rules([listing], checks_hands=False).run(is_thorough=False)
    hand_size = (changes or {}).get("hand_size", setup.rules.hand_size)
    is_a_slip = abs(hand_size - setup.rules.hand_size) == 1  # more likely, one missed event
    if changes and not (is_a_slip and listing.log):
        state = listing.under(changes)
        needed = {name: changes[name] for name in ("book_size",) if name in changes}
        faults = [Fault("undeclared_rules", detail=as_json(setup, changes))]
        return _playable(state._replace(setup=changed(setup, needed))), faults

    faults = []
    if _is_for_pairs(listing):
        faults.append(Fault("undeclared_rules", detail=as_json(setup, _PAIRS)))
        setup = changed(setup, _PAIRS)
    try:
        counted = listing.counted(setup)
    except InvalidArgumentError:
        counted = None
    state = counted if counted and not listing.lacks_sizes else listing.estimated(setup)
    faults += [] if state == counted else [Fault("sizes_guessed")]
    holders = [seat for seat, size in enumerate(state.hand_sizes) if size]
    if listing.to_move is None and (is_over(state) or not holders):
        return state, faults
    movers = movers_after(state) if listing.to_move is None else [listing.to_move]
    if len(movers) != 1 or movers[0] not in holders or (len(holders) == 1 and not state.deck_size):
        return listing.settled(state), faults  # which says why not
    return _playable(state._replace(to_move=movers[0])), faults


def _is_for_pairs(listing: Listing) -> bool:
    if not listing.may_be_for_pairs:
        return False
    is_uncountable = faults_under(listing, {}) == _UNCOUNTABLE
    return is_uncountable and (
        listing.repeats_a_lay or faults_under(listing, _PAIRS) < _UNCOUNTABLE
    )


def _playable(state: State) -> State:
    """A host that gives the turn to a seat with nobody to ask lets it ask an empty hand."""
    if state.to_move is None or sum(state.hand_sizes) > state.hand_sizes[state.to_move]:
        return state
    return state._replace(setup=changed(state.setup, {"ask_empty_hands": True}))
