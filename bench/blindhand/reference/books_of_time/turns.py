"""One seat's turn. Each part is a generator that yields the legal moves and is sent the choice."""

from collections.abc import Callable, Generator, Iterable, Sequence
from itertools import combinations

from blindhand.reference.books_of_time.pieces import (
    Book,
    Effect,
    Page,
    Seat,
    Supply,
    amounts,
    asks_nothing,
    granted_price,
    has_price,
    is_fixed_gain,
    is_of,
    printed,
)
from blindhand.v1 import books_of_time_pb2 as pb

Move = tuple[str, ...]  # the words of its notation
Play = Generator[list[Move], Move, None]
Grant = pb.BooksOfTimeGrant | None

ACTIONS = ("activate", "write", "close", "draw", "advance", "turn")
SIDES = ("left", "right")
DONE, END = ("done",), ("end",)
_NO_LIMIT = 10**9


def _subsets(items: Sequence[str]) -> list[tuple[str, ...]]:
    return [some for size in range(len(items)) for some in combinations(items, size + 1)]


class Turn:
    def __init__(
        self, seat: Seat, supply: Supply, slots: Sequence[pb.BooksOfTimePrice], last_spread: bool
    ) -> None:
        self.seat = seat
        self.supply = supply
        self.slots = slots
        self.plays_last_spread = last_spread

    def whole(self, chronicle: dict[str, Effect | None], *, has_acted: bool) -> Play:
        """`chronicle` is the benefits still open to the seat, by side."""
        while True:
            benefits: list[Move] = [
                ("chronicle", side) for side in chronicle if self.seat.can_use(chronicle[side])
            ]
            if has_acted and not benefits:
                return
            move = yield benefits + ([END] if has_acted else self._first_moves(ACTIONS))
            if move == END:
                return
            if move[0] == "chronicle":
                benefit, chronicle = chronicle[move[1]], {}
                yield from self._use(benefit)
            else:
                has_acted = True
                yield from self._action(move)

    # Effects.

    def receive(self, effect: Effect | None) -> Play:
        """A bonus or benefit, which may be declined if it has a price."""
        if effect is None or not self.seat.can_use(effect):
            return
        if has_price(effect):
            yield from self._choose([effect])
        else:
            yield from self._use(effect)

    def _choose(self, options: Sequence[Effect]) -> Play:
        numbered = enumerate(options, 1)
        moves: list[Move] = [("choose", str(n)) for n, each in numbered if self.seat.can_use(each)]
        move = yield [*moves, DONE]
        if move != DONE:
            yield from self._use(options[int(move[1]) - 1])

    def _use(self, effect: Effect | None) -> Play:
        assert effect is not None
        if effect.one_of:
            yield from self._choose(effect.one_of)
            return
        self.seat.pay(amounts(effect.pay))
        for colour in sorted(effect.pay.discard, key=lambda colour: colour == "any"):
            board = self.seat.board
            move = yield [("discard", p.id) for p in board if p and is_of(p.colour, colour)]
            self.supply.discards.append(_lift(board, move[1]))
        self.seat.gain(effect)
        if effect.draw:
            yield from self._repeat(effect.draw, self._draws, self._draw)
        if effect.HasField("write"):
            yield from self._keep_writing(effect.write.times or 1, effect.write)
        if effect.HasField("advance"):
            yield from self._keep_advancing(effect.advance.times or 1, effect.advance)
        if effect.action:
            yield from self._repeat(1, lambda: self._first_moves(effect.action), self._action)

    def _repeat(
        self, times: int, options: Callable[[], list[Move]], do: Callable[[Move], Play]
    ) -> Play:
        for _ in range(times):
            if not (moves := options()) or (move := (yield [*moves, DONE])) == DONE:
                return
            yield from do(move)

    def _bonuses(self, pages: Iterable[Page]) -> Play:
        due = {}
        for page in pages:
            if page.bonus and is_fixed_gain(page.bonus):
                self.seat.gain(page.bonus)
            elif page.bonus:
                due[page.id] = page.bonus
        while due:
            page_id = next(iter(due))
            if len(due) > 1 and not all(map(asks_nothing, due.values())):
                _, page_id = yield [("bonus", each) for each in due]
            yield from self.receive(due.pop(page_id))

    # The six actions.

    def _first_moves(self, actions: Sequence[str]) -> list[Move]:
        idle = {colour: book for colour, book in self.seat.books.items() if not book.is_in_use}
        moves: list[Move] = []
        if "activate" in actions:
            moves += [move for colour in idle for move in self._abilities(colour, SIDES)]
        if "write" in actions:
            moves += self._writes(None)
        if "close" in actions:
            moves += [("close", colour) for colour, book in idle.items() if book.turned]
        if "draw" in actions:
            moves += self._draws()
            if self.seat.points >= 2:
                offered = [page.id for page in self.supply.offer if page]
                moves += [("refresh", *pages) for pages in _subsets(offered)]
        if "advance" in actions:
            moves += self._steps(None)
        if "turn" in actions:
            moves += [("turn", *colours) for colours in _subsets(list(idle))]
        return moves

    def _action(self, move: Move) -> Play:
        books = self.seat.books
        match move[0]:
            case "activate":
                yield from self._activate(move[1], move[2])
            case "write":
                yield from self._write(move, None)
                yield from self._keep_writing(_NO_LIMIT, None)
            case "close":
                yield from self._bonuses(_close(books[move[1]]))
            case "advance":
                yield from self._step(move, None)
                yield from self._keep_advancing(_NO_LIMIT, None)
            case "turn":
                yield from self._bonuses([p for c in move[1:] for p in self._turn(books[c])])
                yield from self._bonuses([p for book in books.values() if (p := book.current())])
            case _:
                yield from self._draw_two(move)

    def _abilities(self, colour: str, sides: Iterable[str]) -> list[Move]:
        book = self.seat.books[colour]
        return [("activate", colour, s) for s in sides if self.seat.can_use(book.ability(s))]

    def _activate(self, colour: str, side: str) -> Play:
        book = self.seat.books[colour]
        book.is_in_use = True
        yield from self._use(book.ability(side))
        yield from self._repeat(
            1,
            lambda: self._abilities(colour, set(SIDES) - {side}),
            lambda move: self._use(book.ability(move[2])),
        )
        book.is_in_use = False
        yield from self._bonuses(self._turn(book))

    def _turn(self, book: Book) -> list[Page]:
        """Turns a leaf, and gives the pages whose bonuses are due if that closes the book."""
        book.turned += 1
        return _close(book) if book.turned >= len(book.leaves) + self.plays_last_spread else []

    def _writes(self, grant: Grant) -> list[Move]:
        return [
            ("write", page.id)
            for page, price in zip(self.seat.board, self.slots, strict=True)
            if page
            and (grant is None or is_of(page.colour, grant.colour))
            and not self.seat.books[page.colour].is_in_use
            and self.seat.can_pay(granted_price(price, grant))
        ]

    def _write(self, move: Move, grant: Grant) -> Play:
        self.seat.pay(granted_price(self.slots[_place(self.seat.board, move[1])], grant))
        page = _lift(self.seat.board, move[1])
        book = self.seat.books[page.colour]
        book.leaves.insert(book.turned, page)
        yield from self.receive(page.bonus)

    def _keep_writing(self, times: int, grant: Grant) -> Play:
        return self._repeat(times, lambda: self._writes(grant), lambda m: self._write(m, grant))

    def _draws(self) -> list[Move]:
        moves: list[Move] = [("draw", page.id) for page in self.supply.offer if page]
        return moves + [("draw-top",)] * bool(self.supply.deck or self.supply.discards)

    def _draw(self, move: Move) -> Play:
        page = _lift(self.supply.offer, move[1]) if move[0] == "draw" else self.supply.take()
        board = self.seat.board
        board.insert(0, page)
        if None in board:
            board.remove(None)
        elif pushed_off := board.pop():
            self.supply.discards.append(pushed_off)
        self.supply.refill()
        yield from ()

    def _draw_two(self, move: Move) -> Play:
        if move[0] == "refresh":
            self.seat.points -= 2
            self.supply.discards += [_lift(self.supply.offer, page) for page in move[1:]]
            self.supply.refill()
            move = yield self._draws()
        yield from self._draw(move)
        if moves := self._draws():
            yield from self._draw((yield moves))

    def _steps(self, grant: Grant) -> list[Move]:
        moves: list[Move] = []
        for colour, book in self.seat.books.items():
            if grant is not None and not is_of(colour, grant.colour):
                continue
            if self.seat.can_pay(granted_price(book.step_price(), grant)):
                moves.append(("advance", colour))
                if book.tiles and book.track + 1 < len(book.printing.track):
                    benefits = range(1, len(book.stack.benefits) + 1)
                    moves += [("advance", colour, "objective", str(n)) for n in benefits]
        return moves

    def _step(self, move: Move, grant: Grant) -> Play:
        book = self.seat.books[move[1]]
        self.seat.pay(granted_price(book.step_price(), grant))
        if book.is_at_top():
            yield from self.receive(printed(book.printing, "above_track"))
            return
        book.track += 1
        if "objective" in move:
            del book.tiles[0]
            yield from self.receive(book.stack.benefits[int(move[3]) - 1])
        else:
            yield from self.receive(printed(book.printing.track[book.track - 1], "benefit"))

    def _keep_advancing(self, times: int, grant: Grant) -> Play:
        return self._repeat(times, lambda: self._steps(grant), lambda m: self._step(m, grant))


def _close(book: Book) -> list[Page]:
    passed, book.turned = book.leaves[: book.turned], 0
    return passed


def _place(row: list[Page | None], page_id: str) -> int:
    return [page and page.id for page in row].index(page_id)


def _lift(row: list[Page | None], page_id: str) -> Page:
    place = _place(row, page_id)
    page, row[place] = row[place], None
    assert page is not None
    return page
