"""Checks the effects, prices and objective tiles of a component set.

Each check also rewrites its message in place, so that colours, actions and symbols have one
spelling from here on.
"""

from collections.abc import MutableSequence, Sequence

from blindhand.core.errors import InvalidArgumentError, within
from blindhand.core.names import Names, fold
from blindhand.games.books_of_time.components import terms
from blindhand.games.books_of_time.components.component_tables import MAX_DISCARDS, MAX_TILE_PAGES
from blindhand.games.books_of_time.components.terms import check_range, check_size
from blindhand.v1 import books_of_time_pb2 as pb

MAX_REPEATS = 8
MAX_OPTIONS = 4
MAX_TILE_POINTS = 200


def parts_of(effect: pb.BooksOfTimeEffect) -> set[str]:
    return {field.name for field, _ in effect.ListFields()} - {"text"}


def check_effect(effect: pb.BooksOfTimeEffect, symbols: Sequence[Names]) -> None:
    """`symbols` has those of each colour."""
    if not effect.one_of:
        _check_single_effect(effect, symbols)
        return
    if others := parts_of(effect) - {"one_of"}:
        raise InvalidArgumentError(min(others), "cannot stand beside one_of; put it in each choice")
    check_size(effect.one_of, 2, MAX_OPTIONS, "one_of")
    for index, option in enumerate(effect.one_of):
        with within(f"one_of[{index}]"):
            if option.one_of:
                raise InvalidArgumentError("one_of", "a choice cannot hold further choices")
            _check_single_effect(option, symbols)


def _check_single_effect(effect: pb.BooksOfTimeEffect, symbols: Sequence[Names]) -> None:
    parts = parts_of(effect)
    if not parts - {"needs", "pay", "per"}:
        raise InvalidArgumentError("", "the effect gives nothing")
    for good in terms.GOODS:
        check_range(getattr(effect, good), 0, terms.MAX_AMOUNT, good)
    check_range(effect.draw, 0, MAX_REPEATS, "draw")
    if "needs" in parts:
        with within("needs"):
            _check_condition(effect.needs, symbols)
    if "pay" in parts:
        with within("pay"):
            check_price(effect.pay, may_discard=True)
    if "per" in parts:
        with within("per"):
            if parts.isdisjoint(terms.GOODS):
                raise InvalidArgumentError("", "there are no tokens or points to multiply")
            _check_count(effect.per, symbols)
    for name in ("write", "advance"):
        if name in parts:
            with within(name):
                _check_grant(getattr(effect, name))
    check_size(effect.action, 0, len(terms.ACTIONS), "action")
    for index, action in enumerate(effect.action):
        found = terms.find_word(action, terms.ACTIONS, "action", f"action[{index}]")
        effect.action[index] = terms.ACTIONS[found]


def check_price(price: pb.BooksOfTimePrice, *, may_discard: bool = False) -> None:
    for good in terms.GOODS:
        check_range(getattr(price, good), 0, terms.MAX_AMOUNT, good)
    if price.discard and not may_discard:
        raise InvalidArgumentError("discard", "only the price of an effect can be pages")
    _check_colours(price.discard, MAX_DISCARDS, "discard")


def _spell_colour(text: str, field: str) -> str:
    return terms.ANY if fold(text) == terms.ANY else terms.COLOURS[terms.find_colour(text, field)]


def _check_colours(colours: MutableSequence[str], most: int, field: str) -> None:
    check_size(colours, 0, most, field)
    for index, colour in enumerate(colours):
        colours[index] = _spell_colour(colour, f"{field}[{index}]")


def _check_condition(condition: pb.BooksOfTimeCondition, symbols: Sequence[Names]) -> None:
    _check_colours(condition.board, MAX_REPEATS, "board")
    if condition.HasField("count"):
        with within("count"):
            _check_count(condition.count, symbols)
        check_range(condition.at_least, 1, terms.MAX_AMOUNT, "at_least")
    elif condition.at_least:
        raise InvalidArgumentError("count", "at_least needs something to count")
    elif not condition.board:
        raise InvalidArgumentError("", "the condition asks for nothing")


def _check_count(count: pb.BooksOfTimeCount, symbols: Sequence[Names]) -> None:
    counted = count.WhichOneof("of")
    if counted is None:
        raise InvalidArgumentError("", "needs one of pages, different_symbols, board and steps")
    setattr(count, counted, _spell_colour(getattr(count, counted), counted))
    if count.symbol:
        if count.pages not in terms.COLOURS:
            raise InvalidArgumentError("symbol", "goes only with the pages of one colour")
        count.symbol = spell_symbol(count.symbol, symbols[terms.COLOURS.index(count.pages)])
    check_range(count.every, 0, terms.MAX_AMOUNT, "every")
    check_range(count.at_most, 0, terms.MAX_AMOUNT, "at_most")


def _check_grant(grant: pb.BooksOfTimeGrant) -> None:
    check_range(grant.times, 0, MAX_REPEATS, "times")
    if grant.colour:
        grant.colour = _spell_colour(grant.colour, "colour")
    if grant.HasField("discount"):
        with within("discount"):
            if grant.free:
                raise InvalidArgumentError("", "what is free cannot have a discount too")
            check_price(grant.discount)


def spell_symbol(text: str, symbols: Names, field: str = "symbol") -> str:
    return symbols.ids[symbols.find(text, field)]


def check_tile(tile: pb.BooksOfTimeTile, symbols: Names) -> None:
    check_range(tile.points, 1, MAX_TILE_POINTS, "points")
    kinds = [kind for kind in ("symbols", "groups", "different", "sequence") if getattr(tile, kind)]
    if len(kinds) != 1:
        cause = "a tile needs exactly one of symbols, groups, different and sequence"
        raise InvalidArgumentError("", cause)
    if tile.gaps and not tile.sequence:
        raise InvalidArgumentError("gaps", "goes only with a sequence")
    for kind, listed in (("symbols", tile.symbols), ("sequence", tile.sequence)):
        check_size(listed, 0, MAX_TILE_PAGES, kind)
        for index, symbol in enumerate(listed):
            listed[index] = spell_symbol(symbol, symbols, f"{kind}[{index}]")
    check_range(tile.different, 0, len(symbols), "different")
    check_size(tile.groups, 0, len(symbols), "groups")
    for index, size in enumerate(tile.groups):
        check_range(size, 1, MAX_TILE_PAGES, f"groups[{index}]")
    if sum(tile.groups) > MAX_TILE_PAGES:
        raise InvalidArgumentError("groups", f"asks for more than {MAX_TILE_PAGES} pages")
