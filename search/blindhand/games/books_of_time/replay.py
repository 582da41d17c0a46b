"""Plays `moves_so_far`, for frontends that send the start of a turn and what has happened since."""

from collections.abc import Sequence

from blindhand.core.errors import InvalidArgumentError, quote, within
from blindhand.games.books_of_time import terms
from blindhand.games.books_of_time.components import ComponentSet
from blindhand.games.books_of_time.decoding import check_top_front
from blindhand.games.books_of_time.moves import Moves
from blindhand.games.books_of_time.snapshot import Snapshot
from blindhand.games.books_of_time.table import Table, load_table
from blindhand.v1 import books_of_time_pb2 as pb

MAX_MOVES_SO_FAR = 300


def replay(
    table: Table, components: ComponentSet, moves: Sequence[pb.BooksOfTimePlayedMove]
) -> Table:
    terms.check_size(moves, 0, MAX_MOVES_SO_FAR, "moves_so_far")
    for index, played in enumerate(moves):
        with within(f"moves_so_far[{index}]"):
            table = _replay_move(table, components, played)
    return table


def _replay_move(table: Table, components: ComponentSet, played: pb.BooksOfTimePlayedMove) -> Table:
    before = table.snapshot()
    if not table.knows_hand(before.mover):
        raise InvalidArgumentError("", f"needs the hand of seat {before.mover}")
    structured = played.move if played.HasField("move") else None
    move = Moves(table, before, components).read_either(played.notation, structured, "move")
    terms.check_size(played.revealed, 0, terms.OFFER_SIZE + 1, "revealed")
    pages = [components.find_page(p, f"revealed[{i}]") for i, p in enumerate(played.revealed)]

    is_refereed = table.knows_deck and table.knows_shuffles and not pages
    if pages:
        _check_against_deck(before, components, pages)
        before.deck = _unseen(before, components)[: len(before.deck)]
        table = load_table(components.kit, before)
    table, goes_on, drawn, were_there = table.after_revealing(move, pages)
    if not is_refereed and drawn != len(pages):
        cause = f"the move takes {drawn} pages off the deck, but this lists {len(pages)}"
        raise InvalidArgumentError("revealed", cause)
    if not were_there:
        raise InvalidArgumentError("revealed", "names a page that was not in the deck")
    if not goes_on:
        raise InvalidArgumentError("", "ends the turn; send the state that follows it instead")
    if not pages and not played.deck_top_front:
        return table
    return _with_top_front(table, components, played.deck_top_front, hides_deck=bool(pages))


def _check_against_deck(before: Snapshot, components: ComponentSet, pages: list[int]) -> None:
    """As much of the deck as is known must agree with the pages that came off it."""
    known = before.deck if before.knows_deck else before.deck[:1]
    for index, (page, expected) in enumerate(zip(pages, known, strict=False)):
        seen = page if before.knows_deck else components.page_front.get(page)
        if expected not in (seen, terms.UNKNOWN):
            cause = f"{quote(components.page_id(page))} was not on top of the deck"
            raise InvalidArgumentError(f"revealed[{index}]", cause)


def _unseen(snapshot: Snapshot, components: ComponentSet) -> list[int]:
    """The pages in the deck, and during set-up those in hidden hands."""
    seen = {*snapshot.offer, *snapshot.discards}
    for player in snapshot.players:
        seen.update(player.board, player.hand, *(book.leaves for book in player.books))
    return [page for page in components.common_pages if page not in seen]


def _with_top_front(
    table: Table, components: ComponentSet, front: str, *, hides_deck: bool
) -> Table:
    after = table.snapshot()
    if hides_deck:
        after.deck, after.knows_deck = [terms.UNKNOWN] * len(after.deck), not after.deck
    if front:
        top = components.find_page(front, "deck_top_front")
        possible = after.deck[:1] if after.knows_deck else _unseen(after, components)
        top = check_top_front(components, top, possible, "deck_top_front")
        if not after.knows_deck:
            after.deck[0] = top
    return load_table(components.kit, after)
