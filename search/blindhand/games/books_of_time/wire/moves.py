"""A move's number, structured form and notation, each to the others."""

import re
from collections.abc import Sequence

from blindhand.core.errors import InvalidArgumentError, quote, within
from blindhand.core.names import fold
from blindhand.games.books_of_time.components import terms
from blindhand.games.books_of_time.components.component_tables import GAP, MAX_BENEFITS, UNKNOWN
from blindhand.games.books_of_time.components.effect_checks import MAX_OPTIONS
from blindhand.games.books_of_time.rules.snapshot import PlayerSnapshot, Snapshot
from blindhand.games.books_of_time.rules.state import State
from blindhand.games.books_of_time.rules.world import (
    MOVE_BITS,
    OFFER_SIZE,
    PAYMENT_BITS,
    STEP_OPTIONS,
    MoveKind,
    pack,
    split,
)
from blindhand.games.books_of_time.wire.obstacles import is_on_the_table, obstacle
from blindhand.v1 import books_of_time_pb2 as pb

_LONGEST_NOTATION = 1000
_KINDS = [terms.wire_name(kind) for kind in MoveKind]
_FIELDS = {
    MoveKind.CHRONICLE: ("side",),
    MoveKind.ACTIVATE: ("book", "side"),
    MoveKind.CLOSE: ("book",),
    MoveKind.REFRESH: ("pages",),
    MoveKind.ADVANCE: ("book", "option"),
    MoveKind.TURN: ("books",),
    MoveKind.CHOOSE: ("option",),
    MoveKind.DRAW_TOP: (),
    MoveKind.DONE: (),
    MoveKind.END: (),
}
"""Every other kind has a `page`."""


def members(bits: int) -> list[int]:
    return [index for index in range(bits.bit_length()) if bits >> index & 1]


def notate(move: pb.BooksOfTimeMove) -> str:
    words = [move.kind, move.page, move.book, move.side, *move.pages[:], *move.books[:]]
    if move.HasField("option"):
        words.append(f"objective {move.option}" if move.book else str(move.option))
    if move.HasField("payment"):
        words.append(f"pay {move.payment.pens}/{move.payment.paper}/{move.payment.files}")
    return " ".join(filter(None, words))


def parse(notation: str) -> pb.BooksOfTimeMove:
    """Only the shape is checked here."""
    if len(notation) > _LONGEST_NOTATION:
        raise InvalidArgumentError("", f"is longer than {_LONGEST_NOTATION} characters")
    verb, *words = notation.split() or [""]
    kind = MoveKind(terms.find_word(verb, _KINDS, "move", ""))
    move = pb.BooksOfTimeMove(kind=_KINDS[kind])
    tail = " ".join(words[-2:]).lower()
    if paid := re.fullmatch("pay ([0-9]{1,4})/([0-9]{1,4})/([0-9]{1,4})", tail):
        move.payment.pens, move.payment.paper, move.payment.files = map(int, paid.groups())
        del words[-2:]
    match kind, words:
        case MoveKind.CHRONICLE, [side]:
            move.side = side
        case MoveKind.ACTIVATE, [book, side]:
            move.book, move.side = book, side
        case MoveKind.CLOSE | MoveKind.ADVANCE, [book]:
            move.book = book
        case MoveKind.ADVANCE, [book, word, n] if fold(word) == "objective" and _is_small(n):
            move.book, move.option = book, int(n)
        case MoveKind.CHOOSE, [n] if _is_small(n):
            move.option = int(n)
        case MoveKind.REFRESH, [_, *_]:
            move.pages.extend(words)
        case MoveKind.TURN, [_, *_]:
            move.books.extend(words)
        case MoveKind.DRAW_TOP | MoveKind.DONE | MoveKind.END, []:
            pass
        case _, [_, *_] if kind not in _FIELDS:
            move.page = " ".join(words)
        case _:
            shape = " ".join([move.kind, *(f"<{name}>" for name in _FIELDS.get(kind, ["page"]))])
            shape = shape.replace("<book> <option>", "<book> [objective <option>]")
            raise InvalidArgumentError("", f"{quote(notation)} is not of the form {shape!r}")
    return move


def _is_small(number: str) -> bool:
    return re.fullmatch("[0-9]{1,4}", number) is not None


class Moves:
    """The moves of one position."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.components = state.components

    @property
    def snapshot(self) -> Snapshot:
        return self.state.snapshot

    @property
    def player(self) -> PlayerSnapshot:
        return self.state.mover

    def zone(self, kind: MoveKind) -> tuple[Sequence[int], str]:
        """The pages that a move of this kind picks from by its argument, and where they are."""
        if kind in (MoveKind.START, MoveKind.KEEP):
            return self.player.hand, "in the hand"
        if kind in (MoveKind.WRITE, MoveKind.DISCARD):
            return self.player.board, "on the board"
        if kind in (MoveKind.DRAW, MoveKind.REFRESH):
            return self.state.offer, "on offer"
        due = self.snapshot.steps[-1].pages if self.snapshot.steps else []
        return [p if p in due else GAP for p in range(UNKNOWN)], "owed a bonus"

    def payment(self, move: int) -> tuple[int, int, int, int]:
        """The pens, paper, files and points that a move hands over."""
        pens, paper, files, points = self.state.price_of(move)
        files_for_paper, files_for_pens = divmod(move >> MOVE_BITS, 1 << PAYMENT_BITS)
        pens_paid = min(self.player.goods[0], pens - files_for_pens)
        paper_paid = min(self.player.goods[1], paper - files_for_paper)
        return pens_paid, paper_paid, files + pens - pens_paid + paper - paper_paid, points

    def structure(self, move: int, blank: pb.BooksOfTimeMove | None = None) -> pb.BooksOfTimeMove:
        kind, argument = split(move)
        message = pb.BooksOfTimeMove() if blank is None else blank
        message.kind = _KINDS[kind]
        page_id = self.components.page_id
        match kind:
            case MoveKind.CHRONICLE:
                message.side = terms.SIDES[argument]
            case MoveKind.ACTIVATE:
                message.book, message.side = terms.COLOURS[argument // 2], terms.SIDES[argument % 2]
            case MoveKind.CLOSE:
                message.book = terms.COLOURS[argument]
            case MoveKind.REFRESH:
                message.pages.extend(page_id(self.state.offer[i]) for i in members(argument))
            case MoveKind.ADVANCE:
                message.book = terms.COLOURS[argument // STEP_OPTIONS]
                if argument % STEP_OPTIONS:
                    message.option = argument % STEP_OPTIONS
            case MoveKind.TURN:
                message.books.extend(terms.COLOURS[colour] for colour in members(argument))
            case MoveKind.CHOOSE:
                message.option = argument + 1
            case _ if kind not in _FIELDS:
                message.page = page_id(self.zone(kind)[0][argument])
        if move >> MOVE_BITS:
            paid = message.payment
            paid.pens, paid.paper, paid.files, _ = self.payment(move)
        return message

    def read_either(self, notation: str, message: pb.BooksOfTimeMove | None, field: str) -> int:
        """`field` is where the structured form stands beside the notation."""
        found = set()
        if message is not None:
            with within(field):
                found.add(self._read(message))
        if notation:
            try:
                found.add(self._read(self._listed_as(notation) or parse(notation)))
            except InvalidArgumentError as error:
                raise InvalidArgumentError("notation", error.cause) from None
        if not found:
            raise InvalidArgumentError("notation", f"is required unless {field} is given")
        if len(found) > 1:
            raise InvalidArgumentError("notation", f"{quote(notation)} is not the move in {field}")
        return found.pop()

    def _listed_as(self, notation: str) -> pb.BooksOfTimeMove | None:
        """An id may hold a no-break space, at which `parse` would cut it in two."""
        listed = map(self.structure, () if notation.isascii() else self.state.legal_moves())
        return next((move for move in listed if notate(move) == notation), None)

    def _read(self, message: pb.BooksOfTimeMove) -> int:
        kind = MoveKind(terms.find_word(message.kind, _KINDS, "move", "kind"))
        allowed = {"kind", "payment", *_FIELDS.get(kind, ["page"])}
        if extra := {field.name for field, _ in message.ListFields()} - allowed:
            raise InvalidArgumentError(min(extra), f"does not go with a {_KINDS[kind]} move")
        legal = self.state.legal_moves()
        if not legal:
            raise InvalidArgumentError("", "the game is over")
        move = pack(kind, self._argument(kind, message))
        if move not in legal:
            raise InvalidArgumentError("", self._why_not(move, legal))
        return self._paid_with(move, message.payment) if message.HasField("payment") else move

    def _argument(self, kind: MoveKind, message: pb.BooksOfTimeMove) -> int:
        match kind:
            case MoveKind.CHRONICLE | MoveKind.ACTIVATE:
                book = terms.find_colour(message.book, "book") if kind == MoveKind.ACTIVATE else 0
                return book * 2 + terms.find_word(message.side, terms.SIDES, "side", "side")
            case MoveKind.CLOSE:
                return terms.find_colour(message.book, "book")
            case MoveKind.ADVANCE:
                if message.HasField("option"):
                    terms.check_range(message.option, 1, MAX_BENEFITS, "option")
                return terms.find_colour(message.book, "book") * STEP_OPTIONS + message.option
            case MoveKind.CHOOSE:
                return terms.check_range(message.option, 1, MAX_OPTIONS, "option") - 1
            case MoveKind.REFRESH:
                terms.check_size(message.pages, 1, OFFER_SIZE, "pages")
                places = [self._place(kind, p, f"pages[{i}]") for i, p in enumerate(message.pages)]
                return _as_bits(places, "pages")
            case MoveKind.TURN:
                terms.check_size(message.books, 1, len(terms.COLOURS), "books")
                books = [terms.find_colour(b, f"books[{i}]") for i, b in enumerate(message.books)]
                return _as_bits(books, "books")
        return 0 if kind in _FIELDS else self._place(kind, message.page, "page")

    def _place(self, kind: MoveKind, text: str, field: str) -> int:
        """A name that several pages share will do where only one of them is at hand."""
        zone, where = self.zone(kind)
        pages = {i: self.components.pages[p] for i, p in enumerate(zone) if p < UNKNOWN}
        wanted = fold(text[:_LONGEST_NOTATION])
        for key in ("id", "name"):
            places = [i for i, page in pages.items() if fold(getattr(page, key)) == wanted]
            if wanted and len(places) == 1:
                return places[0]
        self.components.find_page(text, field)
        raise InvalidArgumentError(field, f"{quote(text)} is not {where}")

    def _why_not(self, move: int, legal: Sequence[int]) -> str:
        kind, _ = split(move)
        alike = [notate(self.structure(other)) for other in legal if split(other)[0] == kind]
        if alike:
            instead = f"{', '.join(map(repr, alike[:6]))}{', ...' * (len(alike) > 6)}"
        else:
            instead = ", ".join(dict.fromkeys(_KINDS[split(other)[0]] for other in legal))
        why = f". {obstacle(self.state, move).text}" if is_on_the_table(kind) else ""
        return f"{quote(notate(self.structure(move)))} is not legal now; there is {instead}{why}"

    def _paid_with(self, move: int, paid: pb.BooksOfTimePayment) -> int:
        pens, paper, files, _ = self.state.price_of(move)
        tokens = (paid.pens, paid.paper, paid.files)
        fits = 0 <= paid.pens <= pens and 0 <= paid.paper <= paper
        if not fits or sum(tokens) != pens + paper + files:
            cause = f"does not make up the price of {pens}/{paper}/{files} in pens/paper/files"
            raise InvalidArgumentError("payment", cause)
        for name, spent, held in zip(terms.TOKENS, tokens, self.player.goods, strict=False):
            if spent > held:
                raise InvalidArgumentError("payment", f"spends {spent} {name}, out of {held}")
        if tokens == self.payment(move)[:3]:
            return move
        return move | ((paper - paid.paper) << PAYMENT_BITS | pens - paid.pens) << MOVE_BITS


def _as_bits(indexes: Sequence[int], field: str) -> int:
    if len(set(indexes)) < len(indexes):
        raise InvalidArgumentError(field, "names the same one twice")
    return sum(1 << index for index in indexes)
