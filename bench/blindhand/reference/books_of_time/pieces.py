"""What lies on the twin's table, and what can be read off it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from blindhand.v1 import books_of_time_pb2 as pb

Effect = pb.BooksOfTimeEffect
Price = tuple[int, int, int, int]  # pens, paper, files, points


@dataclass(frozen=True, eq=False)
class Page:
    id: str
    colour: str
    symbol: str
    bonus: Effect | None
    front: Effect | None
    back: Effect | None


def printed(
    holder: pb.BooksOfTimeBook
    | pb.BooksOfTimePage
    | pb.BooksOfTimeSpace
    | pb.BooksOfTimeChronicle
    | pb.BooksOfTimeLeaf,
    field: str,
) -> Effect | None:
    effect: Effect = getattr(holder, field)
    return effect if effect.ByteSize() else None


def amounts(price: pb.BooksOfTimePrice) -> Price:
    return price.pens, price.paper, price.files, price.points


def granted_price(price: pb.BooksOfTimePrice, grant: pb.BooksOfTimeGrant | None) -> Price:
    if grant is None:
        return amounts(price)
    if grant.free:
        return 0, 0, 0, 0
    pens, paper, files, points = (
        max(full - off, 0)
        for full, off in zip(amounts(price), amounts(grant.discount), strict=True)
    )
    return pens, paper, files, points


def is_of(colour: str, wanted: str) -> bool:
    return wanted in (colour, "any", "")


def has_price(effect: Effect) -> bool:
    return any(amounts(effect.pay)) or bool(effect.pay.discard)


def asks_nothing(effect: Effect) -> bool:
    """Whether it is over without any decision."""
    grants = effect.draw or effect.action or effect.HasField("write") or effect.HasField("advance")
    return not (grants or effect.one_of or has_price(effect))


def is_fixed_gain(effect: Effect) -> bool:
    return asks_nothing(effect) and not effect.HasField("needs") and not effect.HasField("per")


def fulfils(symbols: Sequence[str], tile: pb.BooksOfTimeTile) -> bool:
    """`symbols` are a book's, front to back, with "" for a page that has none."""
    held = Counter(symbol for symbol in symbols if symbol)
    if tile.symbols:
        return held >= Counter(tile.symbols)
    if tile.different:
        return len(held) >= tile.different
    if tile.groups:
        counts, sizes = sorted(held.values(), reverse=True), sorted(tile.groups, reverse=True)
        return len(counts) >= len(sizes) and all(map(int.__ge__, counts, sizes))
    wanted = list(tile.sequence)
    if tile.gaps:
        rest = iter(symbols)
        return all(symbol in rest for symbol in wanted)
    return any(list(symbols[i : i + len(wanted)]) == wanted for i in range(len(symbols)))


@dataclass
class Book:
    printing: pb.BooksOfTimeBook
    leaves: list[Page]
    turned: int
    track: int
    stack: pb.BooksOfTimeObjectives
    tiles: list[pb.BooksOfTimeTile]
    is_in_use: bool = False

    def current(self) -> Page | None:
        return self.leaves[self.turned] if self.turned < len(self.leaves) else None

    def ability(self, side: str) -> Effect | None:
        if side == "left":
            cover = printed(self.printing, "cover")
            return self.leaves[self.turned - 1].back if self.turned else cover
        page = self.current()
        return page.front if page else printed(self.printing, "back_cover")

    def is_at_top(self) -> bool:
        return self.track == len(self.printing.track)

    def step_price(self) -> pb.BooksOfTimePrice:
        return self.printing.track[self.track - self.is_at_top()].price


@dataclass
class Seat:
    pens: int
    paper: int
    files: int
    points: int
    board: list[Page | None]
    books: dict[str, Book]
    hand: list[Page]
    chosen: list[Page]

    def can_pay(self, price: Price) -> bool:
        pens, paper, files, points = price
        stand_ins = max(pens - self.pens, 0) + max(paper - self.paper, 0)
        return files + stand_ins <= self.files and points <= self.points

    def pay(self, price: Price) -> None:
        pens, paper, files, points = price
        self.files -= files + max(pens - self.pens, 0) + max(paper - self.paper, 0)
        self.pens = max(self.pens - pens, 0)
        self.paper = max(self.paper - paper, 0)
        self.points -= points

    def count(self, count: pb.BooksOfTimeCount) -> int:
        kind = str(count.WhichOneof("of"))
        colour = getattr(count, kind)
        books = [book for name, book in self.books.items() if is_of(name, colour)]
        if kind == "board":
            total = sum(is_of(page.colour, colour) for page in self.board if page)
        elif kind == "steps":
            total = sum(book.track for book in books)
        elif kind == "pages":
            total = sum(count.symbol in ("", p.symbol) for book in books for p in book.leaves)
        else:
            total = sum(len({page.symbol for page in book.leaves} - {""}) for book in books)
        total //= count.every or 1
        return min(total, count.at_most) if count.at_most else total

    def board_holds(self, colours: Sequence[str]) -> bool:
        held = Counter(page.colour for page in self.board if page)
        named = Counter(colour for colour in colours if colour != "any")
        return held >= named and held.total() >= len(colours)

    def can_use(self, effect: Effect | None) -> bool:
        if effect is None:
            return False
        if effect.one_of:
            return any(map(self.can_use, effect.one_of))
        if effect.HasField("needs"):
            needs = effect.needs
            if not self.board_holds(needs.board):
                return False
            if needs.at_least and self.count(needs.count) < needs.at_least:
                return False
        if not effect.HasField("pay"):
            return True
        return self.can_pay(amounts(effect.pay)) and self.board_holds(effect.pay.discard)

    def gain(self, effect: Effect) -> None:
        times = self.count(effect.per) if effect.HasField("per") else 1
        self.pens += effect.pens * times
        self.paper += effect.paper * times
        self.files += effect.files * times
        self.points += effect.points * times

    def score(self) -> int:
        score = self.points + (self.pens + self.paper + self.files) // 5
        for book in self.books.values():
            if book.tiles and fulfils([page.symbol for page in book.leaves], book.tiles[0]):
                score += book.tiles[0].points
            if book.is_at_top():
                score += 2 * len(book.leaves)
        return score


class Supply:
    """The deck, the offer and the discards."""

    def __init__(self, state: pb.BooksOfTimeState, pages: dict[str, Page]) -> None:
        self._order = list(pages.values())
        self._random = int(state.random_state, 16)
        self.deck = [pages[page] for page in state.deck]
        self.offer = [pages.get(page) for page in state.offer] or [None] * 4
        self.discards = [pages[page] for page in state.discards]
        self.turned_up: list[Page] = []
        """Every page that has come off the deck."""

    def take(self) -> Page | None:
        if not self.deck:
            self._reshuffle()
        if not self.deck:
            return None
        self.turned_up.append(self.deck.pop(0))
        return self.turned_up[-1]

    def refill(self) -> None:
        self.offer = [page or self.take() for page in self.offer]

    def _reshuffle(self) -> None:
        """The referee's shuffle, so that both deal alike: Fisher-Yates on SplitMix64."""
        pile, self.discards = sorted(self.discards, key=self._order.index), []
        for last in range(len(pile) - 1, 0, -1):
            word = self._random = (self._random + 0x9E3779B97F4A7C15) % 2**64
            word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
            word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
            other = (word ^ word >> 31) % 2**32 * (last + 1) >> 32
            pile[last], pile[other] = pile[other], pile[last]
        self.deck = pile[::-1]
