"""Plays `moves_so_far`, for frontends that send the start of a turn and what has happened since."""

from collections.abc import Sequence

from blindhand.core.errors import InvalidArgumentError, quote, within
from blindhand.games.books_of_time.components import terms
from blindhand.games.books_of_time.components.component_set import ComponentSet
from blindhand.games.books_of_time.components.component_tables import UNKNOWN
from blindhand.games.books_of_time.rules.snapshot import Snapshot
from blindhand.games.books_of_time.rules.state import State
from blindhand.games.books_of_time.rules.world import OFFER_SIZE
from blindhand.games.books_of_time.wire.decoding import check_top_front
from blindhand.games.books_of_time.wire.moves import Moves
from blindhand.v1 import books_of_time_pb2 as pb

MAX_MOVES_SO_FAR = 300


def replay(state: State, moves: Sequence[pb.BooksOfTimePlayedMove]) -> State:
    terms.check_size(moves, 0, MAX_MOVES_SO_FAR, "moves_so_far")
    for index, played in enumerate(moves):
        with within(f"moves_so_far[{index}]"):
            state = _replay_move(state, played)
    return state


def _replay_move(state: State, played: pb.BooksOfTimePlayedMove) -> State:
    before, components = state.dump(), state.components
    if not state.knows_hand(before.mover):
        raise InvalidArgumentError("", f"needs the hand of seat {before.mover}")
    structured = played.move if played.HasField("move") else None
    move = Moves(state).read_either(played.notation, structured, "move")
    terms.check_size(played.revealed, 0, OFFER_SIZE + 1, "revealed")
    pages = [components.find_page(p, f"revealed[{i}]") for i, p in enumerate(played.revealed)]

    is_refereed = state.knows_deck and state.knows_shuffles and not pages
    if pages:
        _check_against_deck(before, components, pages)
        before.deck = before.unseen(components.common_pages)[: len(before.deck)]
        state = State(components, before)
    state, goes_on, drawn, were_there = state.after_revealing(move, pages)
    if not is_refereed and drawn != len(pages):
        cause = f"the move takes {drawn} pages off the deck, but this lists {len(pages)}"
        raise InvalidArgumentError("revealed", cause)
    if not were_there:
        raise InvalidArgumentError("revealed", "names a page that was not in the deck")
    if not goes_on:
        raise InvalidArgumentError("", "ends the turn; send the state that follows it instead")
    if not pages and not played.deck_top_front:
        return state
    return _with_top_front(state, played.deck_top_front, hides_deck=bool(pages))


def _check_against_deck(before: Snapshot, components: ComponentSet, pages: list[int]) -> None:
    """As much of the deck as is known must agree with the pages that came off it."""
    known = before.deck if before.knows_deck else before.deck[:1]
    for index, (page, expected) in enumerate(zip(pages, known, strict=False)):
        seen = page if before.knows_deck else components.page_front.get(page)
        if expected not in (seen, UNKNOWN):
            cause = f"{quote(components.page_id(page))} was not on top of the deck"
            raise InvalidArgumentError(f"revealed[{index}]", cause)


def _with_top_front(state: State, front: str, *, hides_deck: bool) -> State:
    after, components = state.dump(), state.components
    if hides_deck:
        after.deck, after.knows_deck = [UNKNOWN] * len(after.deck), not after.deck
    if front:
        top = components.find_page(front, "deck_top_front")
        possible = after.deck[:1] if after.knows_deck else after.unseen(components.common_pages)
        top = check_top_front(components, top, possible, "deck_top_front")
        if not after.knows_deck:
            after.deck[0] = top
    return State(components, after)
