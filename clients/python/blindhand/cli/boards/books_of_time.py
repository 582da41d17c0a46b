"""Books of Time in the terminal."""

from collections.abc import Iterator, Sequence

from blindhand.cli.boards.board import YOU, Board, name_of
from blindhand.cli.menu import entry
from blindhand.v1 import books_of_time_pb2 as pb
from blindhand.v1 import game_pb2, referee_pb2

_MENUS = {"turn": "Turn pages", "refresh": "Refresh the offer"}

_Pages = dict[str, tuple[str, pb.BooksOfTimePage]]
"""Each page with its colour, by id."""


class BooksOfTimeBoard(Board):
    def choose(self, request: referee_pb2.NewGameRequest, name: str) -> None:
        request.books_of_time.components_name = request.books_of_time.components_name or name

    def inventory(self) -> Iterator[str]:
        for book in self.known[0].books_of_time.books:
            names = " | ".join(page.name or page.id for page in book.pages)
            yield f"{book.colour}, {len(book.pages)} pages: {names}"

    def table(self, view: game_pb2.GameState) -> Iterator[str]:
        state, pages = view.books_of_time, self._pages(view.books_of_time)
        you = state.players[YOU]
        if state.round:
            yield f"Round {state.round}, {state.rounds_left} to play"
        yield from (_standing(seat, player) for seat, player in enumerate(state.players))
        for book in you.books:
            yield from _book(book, pages)
        yield "Chronicle"
        yield from _spread(state.chronicle)
        for title, ids in (
            ("Your hand", you.hand),
            ("Your board", you.board),
            ("Offer", state.offer),
        ):
            if any(ids):
                yield title
                yield from (line for each in ids if each for line in _page(*pages[each]))
        if state.deck_top_front:
            yield "On top of the deck"
            yield from _page(*pages[state.deck_top_front], shows_back=False)
        yield ""
        yield state.prompt

    def topic(self, view: game_pb2.GameState, move: game_pb2.Move) -> str:
        choice = move.books_of_time
        if choice.kind == "advance" and choice.option:
            return f"Advance in {choice.book.title()}, and discard its top objective"
        return _MENUS.get(choice.kind, entry(move))

    def score_sheet(self, view: game_pb2.GameState) -> Iterator[tuple[str, Sequence[int]]]:
        players = view.books_of_time.players
        yield "Score track", [player.score.points for player in players]
        for books in zip(*(player.books for player in players), strict=True):
            colour = books[0].colour.title()
            yield f"{colour} objective", [b.objective.points * b.objective.met for b in books]
            yield f"{colour} track", [book.track_points for book in books]
        yield "Tokens left", [player.score.leftovers for player in players]

    def _pages(self, state: pb.BooksOfTimeState) -> _Pages:
        books = state.custom_components.books
        return {
            page.id: (book.colour, page)
            for book in books or self.components(state.components_name).books_of_time.books
            for page in (*book.starting_pages, *book.pages)
        }


def _standing(seat: int, player: pb.BooksOfTimePlayer) -> str:
    return (
        f"{name_of(seat):<7}{player.points:>3} points ({player.score.total} if it ended now), "
        f"pens {player.pens}, paper {player.paper}, files {player.files}, "
        f"tracks {'/'.join(str(book.track) for book in player.books)}"
    )


def _book(book: pb.BooksOfTimeBookState, pages: _Pages) -> Iterator[str]:
    leaves = [pages[each][1].symbol or "-" for each in book.pages]
    leaves.insert(book.turned, "|")
    yield f"Your {book.colour.title()} book, open at the bar: {' '.join(leaves)}"
    yield from _spread(book)
    for lead, goal in (("for", book.objective), ("then", book.next_objective)):
        if goal.text:
            standing = "met" if goal.met else f"{goal.pages_missing} short"
            yield f"  {lead:<5}{goal.points:<3}{goal.text} ({standing})"


def _spread(book: pb.BooksOfTimeBookState | pb.BooksOfTimeChronicleState) -> Iterator[str]:
    yield f"  left   {book.left_text or '-'}"
    yield f"  right  {book.right_text or '-'}"


def _page(colour: str, page: pb.BooksOfTimePage, *, shows_back: bool = True) -> Iterator[str]:
    marks = ", ".join(filter(None, [colour.title(), page.symbol]))
    back = (page.back.text or "-") if shows_back else "?"
    yield f"  {page.name or page.id} ({marks}). Bonus: {page.bonus.text or '-'}"
    yield f"    Front: {page.front.text or '-'}. Back: {back}"
