"""A checked component set: its message, its names and numbers, and its compiled tables."""

import unicodedata
from collections.abc import Iterable, Sequence
from copy import copy
from functools import cache, lru_cache
from importlib import resources

from blindhand.core.documents import read_document
from blindhand.core.errors import InvalidArgumentError, quote, within
from blindhand.core.mistakes import Mistakes
from blindhand.core.names import MAX_NAME_LENGTH, Names, fold
from blindhand.games.books_of_time.components import effect_checks, endless_turns, terms, wording
from blindhand.games.books_of_time.components.component_tables import (
    CHRONICLE_LEAVES,
    GAP,
    HAND_SIZE,
    MAX_BENEFITS,
    MAX_CHRONICLE,
    MAX_LEAVES,
    MAX_SLOTS,
    MAX_SPACES,
    MAX_STACKS,
    MAX_SYMBOLS,
    MAX_TILES,
    UNKNOWN,
    ComponentTables,
)
from blindhand.games.books_of_time.components.terms import check_size
from blindhand.games.component_library import digest_of
from blindhand.v1 import books_of_time_pb2 as pb

FORMAT_VERSION = 1
MAX_NOTE_LENGTH = 10_000
_NEW_PAGE = "a new page"  # in a plan, for one that has yet to turn up

Holder = pb.BooksOfTimeBook | pb.BooksOfTimePage | pb.BooksOfTimeSpace
ChronicleHolder = pb.BooksOfTimeChronicle | pb.BooksOfTimeLeaf


def _check_text(text: str, field: str) -> None:
    if len(text) > MAX_NAME_LENGTH:
        raise InvalidArgumentError(field, f"is longer than {MAX_NAME_LENGTH} characters")
    # Not isprintable: no-break spaces and joiners belong in names, as in Persian or an emoji.
    if any(unicodedata.category(letter) in ("Cc", "Zl", "Zp") for letter in text):
        raise InvalidArgumentError(field, f"{quote(text)} has a character that cannot be printed")


def _claim(text: str, taken: set[str], field: str) -> None:
    _check_text(text, field)
    if not text.strip():
        raise InvalidArgumentError(field, "is required")
    if fold(text) in taken:
        raise InvalidArgumentError(field, f"{quote(text)} is used twice")
    taken.add(fold(text))


def _claim_id(
    entry: pb.BooksOfTimePage | pb.BooksOfTimeLeaf | pb.BooksOfTimeObjectives, taken: set[str]
) -> None:
    _claim(entry.id, taken, "id")
    if " " in entry.id:
        raise InvalidArgumentError("id", f"{quote(entry.id)} has a space; only a name may")
    _check_text(entry.name, "name")


def _names(
    kind: str, entries: Sequence[pb.BooksOfTimePage | pb.BooksOfTimeLeaf | pb.BooksOfTimeObjectives]
) -> Names:
    return Names(kind, [e.id for e in entries], [e.name or e.id for e in entries])


def _first_with_same_front(
    leaves: dict[int, pb.BooksOfTimePage] | dict[int, pb.BooksOfTimeLeaf],
) -> dict[int, int]:
    first: dict[bytes, int] = {}
    fronts = {}
    for number, leaf in leaves.items():
        front = copy(leaf)
        front.ClearField("id")
        front.ClearField("back")
        fronts[number] = first.setdefault(front.SerializeToString(), number)
    return fronts


class ComponentSet:
    """Pages, chronicle leaves and effects go by number. Effect 0 is the lack of one."""

    def __init__(self, source: pb.BooksOfTimeComponents) -> None:
        self.message = copy(source)
        """With one spelling of each word, and English for each effect and tile."""
        self.name = source.name
        self.effects = [pb.BooksOfTimeEffect()]
        self.effect_at = {"": 0}
        """By where the effect is printed, as steps name it on the wire."""
        self.pages: dict[int, pb.BooksOfTimePage] = {}
        self.starting_pages: list[list[int]] = [[], [], []]
        self.common_pages: list[int] = []
        self.page_front: dict[int, int] = {}
        """The first common page with the same front."""

        with Mistakes() as mistakes:
            self._check_heading(mistakes)
            with mistakes.within(""):  # nothing else can be read without colours and symbols
                order = self._sort_books()
                self.books = [self.message.books[index] for index in order]
                self.symbols = [Names(f"{b.colour} symbol", b.symbols) for b in self.books]
                self._add_contents(order)

        self.places = Names("effect", list(self.effect_at))
        self.leaves = self.message.chronicle.leaves
        self.tiles = [[list(stack.tiles) for stack in book.objectives] for book in self.books]
        """By colour and stack."""
        self.leaf_front = _first_with_same_front(dict(enumerate(self.leaves)))
        self.leaf_names = _names("chronicle leaf", self.leaves)
        self.stack_names = [_names(f"{b.colour} objective stack", b.objectives) for b in self.books]
        self._page_names = _names("page", list(self.pages.values()))
        self._page_numbers = list(self.pages)
        self._page_ids = {GAP: ""} | {number: page.id for number, page in self.pages.items()}
        self.common_by_id = {self._page_ids[page]: page for page in self.common_pages}
        self._page_titles = {UNKNOWN: (_NEW_PAGE, _NEW_PAGE)}
        for number, page in self.pages.items():
            marks = ", ".join(filter(None, [terms.TITLES[number // MAX_LEAVES], page.symbol]))
            self._page_titles[number] = page.name or page.id, f"{page.name or page.id} ({marks})"
        # The digest is of what decides the rules: not the weights, nor the English.
        self.message.ClearField("weights")
        self.digest = digest_of(self.message)
        self.message.weights = source.weights
        self._add_english()
        self.effect_texts = [effect.text for effect in self.effects]
        self.compiled = ComponentTables(self)

    def find_page(self, text: str, field: str) -> int:
        return self._page_numbers[self._page_names.find(text, field)]

    def find_pages(self, texts: Sequence[str], field: str) -> list[int]:
        return [self._page_numbers[place] for place in self._page_names.find_all(texts[:], field)]

    def page_id(self, page: int) -> str:
        return self._page_ids[page]

    def page_ids(self, pages: Iterable[int]) -> list[str]:
        return [self._page_ids[page] for page in pages]

    def page_name(self, page: int) -> str:
        return self._page_titles[page][0]

    def page_title(self, page: int) -> str:
        """Its name, colour and symbol."""
        return self._page_titles[page][1]

    def _add_contents(self, order: Sequence[int]) -> None:
        page_ids: set[str] = set()
        with Mistakes() as mistakes:
            for colour, index in enumerate(order):
                with mistakes.within(f"books[{index}]"):
                    self._add_book(colour, page_ids)
            for colour, index in enumerate(order if all(b.track for b in self.books) else ()):
                with mistakes.within(f"books[{index}].above_track"):
                    endless_turns.check_above_track(self.books, colour)
            with mistakes.within("chronicle"):
                self._add_chronicle()
            if (pages := sum(len(b.pages) for b in self.books)) < terms.MIN_PLAYERS * HAND_SIZE:
                raise InvalidArgumentError(
                    "books", f"{pages} pages in all do not deal two hands of six"
                )

    def _check_heading(self, mistakes: Mistakes) -> None:
        message = self.message
        if message.HasField("version") and message.version != FORMAT_VERSION:
            cause = (
                f"this version of blindhand reads format {FORMAT_VERSION}, not {message.version}"
            )
            raise InvalidArgumentError("version", cause)
        message.version = FORMAT_VERSION
        with mistakes.within(""):
            _check_text(message.name, "name")
        if len(message.note) > MAX_NOTE_LENGTH:
            mistakes.found.append(
                InvalidArgumentError("note", f"is longer than {MAX_NOTE_LENGTH} characters")
            )
        with mistakes.within(""):
            check_size(message.slots, 2, MAX_SLOTS, "slots")
            for index, price in enumerate(message.slots):
                with mistakes.within(f"slots[{index}]"):
                    effect_checks.check_price(price)

    def _sort_books(self) -> list[int]:
        """Where each colour stands in the message."""
        check_size(self.message.books, len(terms.COLOURS), len(terms.COLOURS), "books")
        places: dict[int, int] = {}
        for index, book in enumerate(self.message.books):
            with within(f"books[{index}]"):
                colour = terms.find_colour(book.colour, "colour")
                book.colour = terms.COLOURS[colour]
                if places.setdefault(colour, index) != index:
                    raise InvalidArgumentError("colour", f"there are two {book.colour} books")
                check_size(book.symbols, 1, MAX_SYMBOLS, "symbols")
                taken: set[str] = set()
                for place, symbol in enumerate(book.symbols):
                    _claim(symbol, taken, f"symbols[{place}]")
        return [places[colour] for colour in sorted(places)]

    def _add_effect(self, effect: pb.BooksOfTimeEffect, place: str) -> None:
        effect_checks.check_effect(effect, self.symbols)
        options = {f"{place}/choice/{n}": option for n, option in enumerate(effect.one_of, 1)}
        for name, added in {place: effect, **options}.items():
            added.ClearField("text")
            self.effect_at[name] = len(self.effects)
            self.effects.append(added)

    def _add_effects(self, holder: Holder | ChronicleHolder, place: str, *fields: str) -> None:
        with Mistakes() as mistakes:
            for field in fields:
                if effect_checks.parts_of(effect := getattr(holder, field)):
                    with mistakes.within(field):
                        self._add_effect(effect, f"{place}/{field}")
                else:
                    holder.ClearField(field)  # type: ignore[arg-type]

    def _add_book(self, colour: int, page_ids: set[str]) -> None:
        book = self.books[colour]
        with Mistakes() as mistakes:
            with mistakes.within(""):
                self._add_effects(book, book.colour, "cover", "back_cover", "above_track")
            with mistakes.within(""):
                self._add_pages(colour, page_ids, mistakes)
            with mistakes.within(""):
                check_size(book.track, 1, MAX_SPACES, "track")
                for index, space in enumerate(book.track):
                    with mistakes.within(f"track[{index}].price"):
                        effect_checks.check_price(space.price)
                    with mistakes.within(f"track[{index}]"):
                        self._add_effects(space, f"{book.colour}/track/{index + 1}", "benefit")
            check_size(book.objectives, 2, MAX_STACKS, "objectives")
            stack_ids: set[str] = set()
            for index, stack in enumerate(book.objectives):
                with mistakes.within(f"objectives[{index}]"):
                    _claim_id(stack, stack_ids)
                with mistakes.within(f"objectives[{index}]", stack.id):
                    self._add_stack(stack, colour)

    def _add_pages(self, colour: int, page_ids: set[str], mistakes: Mistakes) -> None:
        book = self.books[colour]
        check_size(book.starting_pages, 1, MAX_LEAVES - 1, "starting_pages")
        check_size(book.pages, 1, MAX_LEAVES - len(book.starting_pages), "pages")
        numbers = iter(range(colour * MAX_LEAVES, (colour + 1) * MAX_LEAVES))
        common: list[int] = []
        for field, added in (("starting_pages", self.starting_pages[colour]), ("pages", common)):
            for index, page in enumerate(getattr(book, field)):
                path = f"{field}[{index}]"
                with mistakes.within(path):
                    _claim_id(page, page_ids)
                with mistakes.within(path, page.id):
                    if page.symbol:
                        page.symbol = effect_checks.spell_symbol(page.symbol, self.symbols[colour])
                with mistakes.within(path, page.id):
                    self._add_effects(page, f"page/{page.id}", "bonus", "front", "back")
                with mistakes.within(f"{path}.bonus", page.id):
                    endless_turns.check_bonus(page.bonus)
                added.append(next(numbers))
                self.pages[added[-1]] = page
        self.common_pages += common
        self.page_front |= _first_with_same_front({page: self.pages[page] for page in common})

    def _add_stack(self, stack: pb.BooksOfTimeObjectives, colour: int) -> None:
        check_size(stack.benefits, 1, MAX_BENEFITS, "benefits")
        check_size(stack.tiles, 1, MAX_TILES, "tiles")
        with Mistakes() as mistakes:
            for index, benefit in enumerate(stack.benefits):
                place = f"{terms.COLOURS[colour]}/objectives/{stack.id}/benefit/{index + 1}"
                with mistakes.within(f"benefits[{index}]"):
                    self._add_effect(benefit, place)
            for index, tile in enumerate(stack.tiles):
                tile.ClearField("text")
                with mistakes.within(f"tiles[{index}]"):
                    effect_checks.check_tile(tile, self.symbols[colour])
                    if index and tile.points < stack.tiles[index - 1].points:
                        cause = "the smallest tile goes on top, so first"
                        raise InvalidArgumentError("points", cause)

    def _add_chronicle(self) -> None:
        chronicle = self.message.chronicle
        with Mistakes() as mistakes:
            with mistakes.within(""):
                check_size(chronicle.leaves, CHRONICLE_LEAVES, MAX_CHRONICLE, "leaves")
            with mistakes.within(""):
                self._add_effects(chronicle, "chronicle", "cover", "back_cover")
            ids: set[str] = set()
            for index, leaf in enumerate(chronicle.leaves[:MAX_CHRONICLE]):
                with mistakes.within(f"leaves[{index}]"):
                    _claim_id(leaf, ids)
                with mistakes.within(f"leaves[{index}]", leaf.id):
                    self._add_effects(leaf, f"chronicle/{leaf.id}", "front", "back")

    def _add_english(self) -> None:
        for effect in self.effects[1:]:
            effect.text = wording.effect_text(effect)
        for book in self.books:
            for stack in book.objectives:
                for tile in stack.tiles:
                    tile.text = wording.tile_text(tile)


@cache
def stand_in() -> ComponentSet:
    text = resources.files(__package__).joinpath("stand-in-1.yaml").read_bytes()
    return ComponentSet(read_document(text, pb.BooksOfTimeComponents))


@lru_cache(maxsize=16)
def set_from_bytes(serialized: bytes) -> ComponentSet:
    return ComponentSet(pb.BooksOfTimeComponents.FromString(serialized))


def inline_set(message: pb.BooksOfTimeComponents) -> ComponentSet:
    """A set that travels with its state comes again with every request, so a few are kept."""
    return set_from_bytes(message.SerializeToString())
