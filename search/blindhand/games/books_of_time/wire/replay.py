"""Plays moves for a caller who cannot see the deck or the chronicle, but says what turned up."""

from collections.abc import Sequence

from blindhand.core.errors import InvalidArgumentError, quote, within
from blindhand.games.books_of_time.components import terms
from blindhand.games.books_of_time.components.component_set import ComponentSet
from blindhand.games.books_of_time.components.component_tables import (
    CHRONICLE_LEAVES,
    HAND_SIZE,
    UNKNOWN,
)
from blindhand.games.books_of_time.rules.snapshot import Snapshot
from blindhand.games.books_of_time.rules.state import State
from blindhand.games.books_of_time.rules.world import (
    OFFER_SIZE,
    SETUP_CHOICES,
    MoveKind,
    Phase,
    pack,
)
from blindhand.games.books_of_time.wire.decoding import check_open_front, check_top_front
from blindhand.games.books_of_time.wire.moves import Moves
from blindhand.games.parts.advice import counted
from blindhand.games.state_fields import read_seat
from blindhand.v1 import books_of_time_pb2 as pb

MAX_MOVES_SO_FAR = 300

SECRET_CHOICE = pack(MoveKind.DONE, 0)
"""The whole set-up choice of a seat whose hand is hidden."""


def replay(state: State, moves: Sequence[pb.BooksOfTimePlayedMove]) -> State:
    """Plays `moves_so_far`."""
    terms.check_size(moves, 0, MAX_MOVES_SO_FAR, "moves_so_far")
    for index, played in enumerate(moves):
        with within(f"moves_so_far[{index}]"):
            if not state.knows_hand(mover := state.snapshot.mover):
                raise InvalidArgumentError("", f"needs the hand of seat {mover}")
            structured = played.move if played.HasField("move") else None
            move = Moves(state).read_either(played.notation, structured, "move")
            deck = _Deck(state, played.revealed, "revealed")
            state, goes_on, drawn, were_there = deck.stacked(state).after_revealing(
                move, deck.pages
            )
            state = deck.after_drawing(state, drawn, were_there, played.deck_top_front)
            if not goes_on:
                raise InvalidArgumentError(
                    "", "ends the turn; send the state that follows it instead"
                )
    return state


def after_seeing(state: State, move: int, seen: pb.BooksOfTimeTurnedUp) -> State:
    """As `State.after`, on a state that need not be full."""
    before = state.snapshot
    deck = _Deck(state, seen.pages, "pages")
    if before.phase == Phase.SETUP:
        state, goes_on = _after_choosing(state, move, seen.hands)
        drawn, were_there = 0, True
        if not goes_on:
            state, drawn, were_there = deck.stacked(state).after_passing(deck.pages)
    else:
        if seen.hands:
            raise InvalidArgumentError("hands", "go only with the last choice of set-up")
        state, goes_on, drawn, were_there = deck.stacked(state).after_revealing(move, deck.pages)
        if not goes_on:
            state = state.after_passing([])[0]
    state = deck.after_drawing(state, drawn, were_there, seen.deck_top_front)
    return _with_leaves(state, before, seen)


def _after_choosing(
    state: State, move: int, hands: Sequence[pb.BooksOfTimeHand]
) -> tuple[State, bool]:
    """Also says whether the seat has more to choose."""
    goes_on = False
    if move != SECRET_CHOICE:
        state, goes_on, _, _ = state.after_revealing(move, [])
    after = state.dump()
    if move == SECRET_CHOICE:
        after.players[after.mover].chosen = list(range(SETUP_CHOICES))
    if not goes_on and (after.mover + 1) % state.seats == after.start_seat:
        _show_hands(after, state.components, hands)
    elif hands:
        raise InvalidArgumentError("hands", "go only with the last choice of set-up")
    return State(state.components, after), goes_on


def _show_hands(
    snapshot: Snapshot, components: ComponentSet, hands: Sequence[pb.BooksOfTimeHand]
) -> None:
    for index, shown in enumerate(hands):
        with within(f"hands[{index}]"):
            player = snapshot.players[read_seat(shown, "seat", len(snapshot.players))]
            if UNKNOWN not in player.hand:
                raise InvalidArgumentError("seat", f"the hand of seat {shown.seat} is known")
            terms.check_size(shown.pages, HAND_SIZE, HAND_SIZE, "pages")
            known_deck = snapshot.deck if snapshot.knows_deck else []
            for place, text in enumerate(shown.pages):
                page = components.find_page(text, f"pages[{place}]")
                if page in known_deck or page not in snapshot.unseen(components.common_pages):
                    raise InvalidArgumentError(f"pages[{place}]", f"{quote(text)} is elsewhere")
                player.hand[place] = page
    for seat, player in enumerate(snapshot.players):
        if UNKNOWN in player.hand:
            raise InvalidArgumentError(
                "hands", f"set-up ends, so this needs the hand of seat {seat}"
            )


class _Deck:
    """The pages that a caller says came off it in one move."""

    def __init__(self, state: State, ids: Sequence[str], field: str) -> None:
        self._field, components = field, state.components
        terms.check_size(ids, 0, OFFER_SIZE + 1, field)
        self.pages = [components.find_page(text, f"{field}[{i}]") for i, text in enumerate(ids)]
        self._is_refereed = state.knows_deck and state.knows_shuffles and not ids
        # As much of the deck as is known must agree with them.
        known = state.snapshot.deck if state.knows_deck else state.snapshot.deck[:1]
        for index, (page, expected) in enumerate(zip(self.pages, known, strict=False)):
            seen = page if state.knows_deck else components.page_front.get(page)
            if expected not in (seen, UNKNOWN):
                cause = f"{quote(components.page_id(page))} was not on top of the deck"
                raise InvalidArgumentError(f"{field}[{index}]", cause)

    def stacked(self, state: State) -> State:
        """With real pages in the deck, in any order, for these to be taken from."""
        if not self.pages:
            return state
        snapshot = state.dump()
        snapshot.deck = snapshot.unseen(state.components.common_pages)[: len(snapshot.deck)]
        return State(state.components, snapshot)

    def after_drawing(self, state: State, drawn: int, were_there: bool, top_front: str) -> State:
        """Checks the move's draws against these, and hides the rest of the deck again."""
        if not self._is_refereed and drawn != len(self.pages):
            cause = f"the move takes {counted(drawn, 'page')} off the deck, but this lists "
            raise InvalidArgumentError(self._field, f"{cause}{len(self.pages)}")
        if not were_there:
            raise InvalidArgumentError(self._field, "names a page that was not in the deck")
        if not self.pages and not top_front:
            return state
        after, components = state.dump(), state.components
        if self.pages:
            after.deck, after.knows_deck = [UNKNOWN] * len(after.deck), not after.deck
        if top_front:
            top = components.find_page(top_front, "deck_top_front")
            is_known = after.knows_deck or not after.deck
            possible = after.deck[:1] if is_known else after.unseen(components.common_pages)
            top = check_top_front(components, top, possible, "deck_top_front")
            if not after.knows_deck:
                after.deck[0] = top
        return State(components, after)


def _with_leaves(state: State, before: Snapshot, seen: pb.BooksOfTimeTurnedUp) -> State:
    """Puts the true leaves in place of those that a view only stands in for."""
    if state.snapshot.round == before.round:
        if seen.leaf or seen.open_front:
            field = "leaf" if seen.leaf else "open_front"
            raise InvalidArgumentError(field, "this move does not turn the chronicle")
        return state
    if state.knows_chronicle and not seen.leaf and not seen.open_front:
        return state
    after, components = state.dump(), state.components
    after.chronicle[before.round] = _turned_leaf(before, components, seen.leaf)
    if after.round == CHRONICLE_LEAVES:
        after.knows_chronicle = True
    elif seen.open_front or not after.knows_chronicle:
        known = after.chronicle if after.knows_chronicle else after.chronicle[: after.round]
        front = check_open_front(components, seen.open_front, known, after.round)
        if not after.knows_chronicle:
            after.chronicle[after.round] = front
    return State(components, after)


def _turned_leaf(before: Snapshot, components: ComponentSet, text: str) -> int:
    was_open, turned = before.chronicle[before.round], before.chronicle[: before.round]
    fronts = components.leaf_front
    alike = [leaf for leaf in fronts if fronts[leaf] == was_open and leaf not in turned]
    possible = [was_open] if before.knows_chronicle else alike
    if not text and len(possible) == 1:
        return possible[0]
    ids = " or ".join(quote(components.leaf_names.ids[leaf]) for leaf in possible[:4])
    if not text or (leaf := components.leaf_names.find(text, "leaf")) not in possible:
        raise InvalidArgumentError("leaf", f"the round ends, and the leaf turned is {ids}")
    return leaf
