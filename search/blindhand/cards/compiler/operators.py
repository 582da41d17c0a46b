"""Python's operators on cards, words, sets of cards and lists, as deck.py has them uncompiled."""

import operator
from collections.abc import Sequence
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import overload

from blindhand.cards.compiler.numba_types import (
    CARD,
    CARDS,
    I16,
    I64,
    NOTHING,
    WORD,
    CardSet,
    Game,
    List,
    Ours,
    PileType,
    Rule,
    Value,
    Writer,
    define,
    describe,
    mistake,
)
from blindhand.cards.runtime.world import EXACT

WHOLE = types.Integer, types.Boolean

_EITHER_SIDE = (Ours, types.Any), (types.Any, Ours), (Ours, Ours)
_COMPARISONS = {
    operator.eq: "==", operator.ne: "!=", operator.lt: "<", operator.le: "<=", operator.gt: ">",
    operator.ge: ">=",
}  # fmt: skip


def number_of(w: Writer, card: Any, for_none: int) -> Any:
    return w.b.select(w.is_negative(card), I64(for_none), w.b.and_(card, I64(EXACT - 1)))


def _by_card(w: Writer, table: Sequence[int], shape: Any, card: Any, for_none: int) -> Any:
    return w.item([*table, for_none], shape, number_of(w, card, len(table)))


def kind_of(w: Writer, card: Value) -> Any:
    return _by_card(w, Game.program.kinds, I64, w.cast(card, CARD), -1)


def _word_of(w: Writer, value: Value) -> Any:
    """Takes a word, or a card for its id."""
    if value.type != CARD:
        return w.cast(value, WORD)
    firsts = sorted(set(Game.program.kinds))
    return _by_card(w, [1 + firsts.index(kind) for kind in Game.program.kinds], I64, value.ir, 0)


def card_of(w: Writer, card: Value) -> Any:
    """Takes a card, or a word that is one's id."""
    if card.type != WORD:
        return w.cast(card, CARD)
    firsts = [-1, *sorted(set(Game.program.kinds))]
    return w.item(firsts + [-1] * (len(Game.program.cards_by_word) - len(firsts)), I64, card.ir)


def _copies(w: Writer, card: Any) -> Any:
    kinds = Game.program.kinds
    return _by_card(w, [(1 << kinds.count(kind)) - 1 << kind for kind in kinds], Game.bits, card, 0)


def _one_of(w: Writer, cards: Any, card: Any) -> Any:
    """Gives a card's bit if a set has it, or else that of the set's first copy of it."""
    copies, kinds = w.b.and_(cards, _copies(w, card)), Game.program.kinds
    if len(set(kinds)) == len(kinds):
        return copies
    itself = w.b.and_(copies, w.b.shl(Game.bits(1), w.b.zext(number_of(w, card, 0), Game.bits)))
    return w.b.select(w.is_nonzero(itself), itself, w.b.and_(copies, w.b.neg(copies)))


def need_cards(kind: Any) -> None:
    items = kind.types if isinstance(kind, types.BaseTuple) else [getattr(kind, "item", None)]
    is_list = all(item in (CARD, types.undefined) for item in items)
    if not (is_list or isinstance(kind, CardSet) or kind in (CARD, WORD, NOTHING)):
        raise mistake(f"expected cards, but this is {describe(kind)}")


def bits_of(w: Writer, cards: Value) -> Any:
    """Gives a set or a list of cards, all the copies of a card, or the cards that have a word."""
    if isinstance(cards.type, CardSet):
        return w.cast(cards, CARDS)
    if cards.type == WORD:
        return w.item(Game.program.cards_by_word, Game.bits, cards.ir)
    if cards.type in (CARD, NOTHING):
        return _copies(w, w.cast(cards, CARD))
    total = cgutils.alloca_once_value(w.b, Game.bits(0))

    def add(card: Any) -> None:
        bits = w.b.load(total)
        w.b.store(w.b.or_(bits, _one_of(w, w.b.not_(bits), card)), total)

    if isinstance(cards.type, List):
        with cgutils.for_range(w.b, w.size(cards.ir)) as loop:
            add(w.item_in(cards.ir, CARD, loop.index))
    else:
        for card in cgutils.unpack_tuple(w.b, cards.ir, len(cards.type)):
            add(card)
    return w.b.load(total)


def fits_in(items: List, item: Any) -> bool:
    if items.item == types.int64 and isinstance(item, WHOLE):
        return True
    return item == items.item or item.can_convert_to(None, items.item) is not None


def _combining(sign: str) -> Rule:
    def write(w: Writer, left: Value, right: Value) -> Any:
        bits = bits_of(w, left)
        if sign == "&":
            return w.b.and_(bits, bits_of(w, right))
        pool = w.b.not_(bits) if sign == "|" else bits
        other = _one_of(w, pool, right.ir) if right.type == CARD else bits_of(w, right)
        return w.b.or_(bits, other) if sign == "|" else w.b.and_(bits, w.b.not_(other))

    def rule(left: Any, right: Any) -> Any:
        if not isinstance(left, CardSet):
            raise mistake(f"{sign} needs a zone or some cards on its left, not {describe(left)}")
        need_cards(right)
        return CARDS, write

    return rule


def _comparing(sign: str) -> Rule:
    def rule(left: Any, right: Any) -> Any:
        kinds, is_equality = {left, right}, sign in ("==", "!=")
        are_sets = all(isinstance(kind, CardSet) for kind in kinds)
        key: Any
        if kinds == {CARD} or (is_equality and kinds <= {CARD, NOTHING}):
            key = kind_of
        elif is_equality and kinds <= {CARD, WORD, NOTHING}:
            key = _word_of
        elif is_equality and kinds == {NOTHING, types.int64}:
            key = Writer.whole
        elif is_equality and NOTHING in kinds:
            return types.boolean, lambda w, *_: cgutils.bool_t(sign == "!=")
        elif are_sets and sign == "<=":
            return types.boolean, _is_subset
        elif are_sets and is_equality:
            key = bits_of
        else:
            raise mistake(f"{sign} cannot compare {describe(left)} with {describe(right)}")
        return types.boolean, lambda w, a, b: w.b.icmp_signed(sign, key(w, a), key(w, b))

    return rule


def _is_subset(w: Writer, part: Value, whole: Value) -> Any:
    return w.b.not_(w.is_nonzero(w.b.and_(bits_of(w, part), w.b.not_(bits_of(w, whole)))))


def _write_length(w: Writer, items: Value) -> Any:
    if isinstance(items.type, PileType):  # everyone can count a pile, so this is not reading it
        return w.b.sext(w.load(w.pile(items), "size", I16), I64)
    return w.b.trunc(w.b.ctpop(items.ir), I64) if items.type == CARDS else w.size(items.ir)


def _length(kind: Any) -> Any:
    if not isinstance(kind, CardSet | List):
        raise mistake(f"{describe(kind)} has no length")
    return types.int64, _write_length


def _truth(kind: Any) -> Any:
    def write(w: Writer, value: Value) -> Any:
        if kind in (CARD, NOTHING):
            return w.b.not_(w.is_negative(w.cast(value, CARD)))
        return w.is_nonzero(value.ir if kind in (WORD, CARDS) else _write_length(w, value))

    return types.boolean, write


def _contains(whole: Any, part: Any) -> Any:
    if not isinstance(whole, CardSet):
        return None
    if part not in (CARD, WORD, NOTHING):
        raise mistake(f"cards hold a card, or a word such as a suit, but not {describe(part)}")
    return types.boolean, lambda w, a, b: w.is_nonzero(w.b.and_(bits_of(w, a), bits_of(w, b)))


@overload(operator.contains)
def _list_contains(items, wanted):  # type: ignore[no-untyped-def]
    def contains(items, wanted):  # type: ignore[no-untyped-def]
        for item in items:  # noqa: SIM110
            if item == wanted:
                return True
        return False

    if not isinstance(items, List):
        return None
    return (lambda items, wanted: False) if items.item is types.undefined else contains


def _checked_index(w: Writer, items: Value, index: Value) -> Any:
    size, place = _write_length(w, items), w.whole(index)
    place = w.b.select(w.is_negative(place), w.b.add(place, size), place)
    w.fail_if(w.b.icmp_unsigned(">=", place, size))
    return place


def _write_item(w: Writer, items: Value, index: Value) -> Any:
    place = _checked_index(w, items, index)
    if isinstance(items.type, List):
        return w.item_in(items.ir, items.type.item, place)
    if isinstance(items.type, PileType):
        w.held(items)
        return w.act("card_at", I64, w.world(items), w.pile(items), place)
    left = cgutils.alloca_once_value(w.b, items.ir)
    with cgutils.for_range(w.b, place):
        bits = w.b.load(left)
        w.b.store(w.b.and_(bits, w.b.sub(bits, Game.bits(1))), left)
    return w.b.trunc(w.b.cttz(w.b.load(left), cgutils.false_bit), I64)


def _item(items: Any, index: Any) -> Any:
    if not isinstance(items, CardSet | List) or not isinstance(index, WHOLE):
        if isinstance(items, types.BaseTuple) and isinstance(index, WHOLE):
            return None
        raise mistake(f"{describe(items)} cannot be indexed by {describe(index)}")
    return getattr(items, "item", CARD), _write_item


def _set_item(items: Any, index: Any, item: Any) -> Any:
    def write(w: Writer, items: Value, index: Value, item: Value) -> None:
        w.fail_if(w.is_negative(w.load(items.ir, I64(8), I64)))
        place = w.place_in(items.ir, items.type.item, _checked_index(w, items, index))
        w.context.pack_value(w.b, items.type.item, w.cast(item, items.type.item), place, align=1)

    if not isinstance(items, List) or not fits_in(items, item):
        raise mistake(f"{describe(item)} cannot be put into {describe(items)}")
    return _item(items, index) and (types.none, write)


def _no_arithmetic(left: Any, right: Any) -> None:
    advice = "join cards with |" if isinstance(left, CardSet) else "use a number, such as a rank"
    raise mistake(f"{describe(left)} and {describe(right)} cannot be added or multiplied; {advice}")


for _operator, _sign in {operator.and_: "&", operator.or_: "|", operator.sub: "-"}.items():
    define(_operator, _combining(_sign), *_EITHER_SIDE)
for _comparison, _sign in _COMPARISONS.items():
    define(_comparison, _comparing(_sign), *_EITHER_SIDE)
define(operator.add, _no_arithmetic, *_EITHER_SIDE)
define(operator.mul, _no_arithmetic, *_EITHER_SIDE)
define(len, _length, [Ours])
define(bool, _truth, [Ours])
define(operator.contains, _contains, [CardSet, types.Any])
define(operator.getitem, _item, [Ours, types.Any])
define(operator.setitem, _set_item, [Ours, types.Any, types.Any])
