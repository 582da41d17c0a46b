"""The functions that translated rules call. Each is named as its rule is, after an underscore."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from blindhand.cards.compiler import shortcuts
from blindhand.cards.compiler.numba_types import (
    CARD,
    CARDS,
    I8,
    I16,
    I32,
    I64,
    NOTHING,
    ORDERED_PILE,
    PLAIN_PILE,
    POINTER,
    WORD,
    CardSet,
    Game,
    List,
    Ours,
    PileType,
    Rule,
    Unset,
    Value,
    Writer,
    define,
    describe,
    mistake,
)
from blindhand.cards.compiler.operators import (
    WHOLE,
    bits_of,
    card_of,
    fits_in,
    kind_of,
    need_cards,
    number_of,
)
from blindhand.cards.deck import LARGEST_NUMBER
from blindhand.cards.declarations import Audience
from blindhand.cards.runtime.world import OFFSETS, PILE_BYTES, READ_TOP, WORDS, Fault

PRIMITIVES: dict[str, Callable[..., None]] = {}

_DEEPEST = 200  # calls of a function by itself


def primitive(rule: Rule) -> Rule:
    def stand_in(*arguments: Any) -> None:
        """Numba knows a primitive by this object, and never calls it."""

    stand_in.__name__ = stand_in.__qualname__ = f"_{rule.__name__.rstrip('_')}"
    define(stand_in, rule)
    PRIMITIVES[stand_in.__name__] = stand_in
    return rule


def _need(kind: Any, wanted: Any) -> None:
    """None passes, since a function may be given it and test for it."""
    fits = isinstance(kind, wanted) if isinstance(wanted, type | tuple) else kind == wanted
    if not fits and (kind != NOTHING or wanted is PileType):
        name = {PileType: "a zone", WHOLE: "a whole number"}.get(wanted) or describe(wanted)
        raise mistake(f"expected {name}, but this is {describe(kind)}")


# Values


@primitive
def nothing() -> Any:
    return NOTHING, lambda w: I64(0)


@primitive
def unset() -> Any:
    return Unset("nothing yet"), lambda w: I64(0)


@primitive
def as_word(number: Any) -> Any:
    return WORD, Writer.whole


@primitive
def as_card(number: Any) -> Any:
    return CARD, Writer.whole


@primitive
def one_card(card: Any) -> Any:
    _need(card, CARD)
    return CARD, lambda w, card: w.cast(card, CARD)


@primitive
def as_cards(cards: Any) -> Any:
    need_cards(cards)
    return CARDS, bits_of


@primitive
def word_number(word: Any) -> Any:
    _need(word, WORD)
    return types.int64, lambda w, word: w.cast(word, WORD)


@primitive
def kind_of_(card: Any) -> Any:
    _need(card, CARD)
    return types.int64, kind_of


@primitive
def below(number: Any, bound: Any) -> Any:
    def write(w: Writer, number: Value, bound: Value) -> Any:
        w.fail_if(w.b.icmp_unsigned(">=", w.whole(number), w.whole(bound)))
        return w.whole(number)

    _need(number, WHOLE)
    return types.int64, write


@primitive
def item(table: Any, index: Any) -> Any:
    return table.item, lambda w, table, index: w.item_in(table.ir, table.type.item, w.whole(index))


@primitive
def attribute(table: Any, card: Any) -> Any:
    def write(w: Writer, table: Value, card: Value) -> Any:
        number = number_of(w, w.cast(card, CARD), -1)
        w.fail_if(w.is_negative(number))
        return w.item_in(table.ir, table.type.item, number)

    if card not in (CARD, NOTHING):
        hint = "; take one card, as with `.top`" if isinstance(card, CardSet) else ""
        raise mistake(f"only a card has attributes, but this is {describe(card)}{hint}")
    return table.item, write


@primitive
def cards_at(table: Any, index: Any) -> Any:
    def write(w: Writer, table: Value, index: Value) -> Any:
        is_inside = w.b.icmp_unsigned("<", w.whole(index), w.size(table.ir))
        cards = w.item_in(table.ir, CARDS, w.b.select(is_inside, w.whole(index), I64(0)))
        return w.b.select(is_inside, cards, Game.bits(0))

    _need(index, WHOLE)
    return CARDS, write


@primitive
def place(table: Any, word: Any) -> Any:
    """Gives a word's place among those of a Zone or a Number, and fails if it has none."""

    def write(w: Writer, table: Value, word: Value) -> Any:
        index = w.item_in(table.ir, types.int64, w.cast(word, WORD))
        w.fail_if(w.is_negative(index))
        return index

    _need(word, WORD)
    return types.int64, write


@primitive
def allowed(table: Any, word: Any) -> Any:
    def write(w: Writer, table: Value, word: Value) -> Any:
        number = w.cast(word, WORD)
        is_absent = w.is_negative(w.item_in(table.ir, types.int64, number))
        w.fail_if(w.b.and_(is_absent, w.is_nonzero(number)))
        return number

    _need(word, WORD)
    return types.int64, write


@primitive
def top(cards: Any) -> Any:
    def write(w: Writer, cards: Value) -> Any:
        bits = cards.ir if cards.type == CARDS else w.held(cards, READ_TOP)
        if cards.type == ORDERED_PILE:
            return w.act("card_at", I64, w.world(cards), w.pile(cards), I64(-1), checked=False)
        return w.b.sub(I64(Game.bits.width - 1), w.b.trunc(w.b.ctlz(bits, cgutils.false_bit), I64))

    if not isinstance(cards, CardSet):
        raise mistake(f"only a zone or some cards have a top, but this is {describe(cards)}")
    return CARD, write


# Functions that call themselves. Numba's own way must guess at their types, and often fails.


@primitive
def settled(value: Any) -> Any:
    """Gives a zone's cards, or anything else as it is."""
    kind = CARDS if isinstance(value, CardSet) else value
    return kind, lambda w, value: w.cast(value, kind)


def _need_like(example: Any, value: Any) -> None:
    is_wider = isinstance(example, types.Number) and isinstance(value, WHOLE)
    converts = isinstance(value, Ours) and value.can_convert_to(None, example) is not None
    if not (value == example or is_wider or converts):
        advice = "a function that calls itself must keep to its annotations"
        raise mistake(f"expected {describe(example)}, but this is {describe(value)}; {advice}")


@primitive
def like(example: Any, value: Any) -> Any:
    _need_like(example, value)
    return example, lambda w, example, value: w.cast(value, example.type)


@primitive
def recurse(example: Any, own: Any, given: Any) -> Any:
    """Calls the function that it is in, whose arguments are like `own`."""

    def write(w: Writer, example: Value, own: Value, given: Value) -> Any:
        values = map(Value, given.type, cgutils.unpack_tuple(w.b, given.ir))
        arguments = list(map(w.cast, values, own.type))
        calls = w.context.call_conv
        status, result = calls.call_function(
            w.b, w.b.function, example.type, list(own.type), arguments
        )
        w.fail_if(status.is_error)
        return result

    for kind, value in zip(own, given, strict=True):
        _need_like(types.unliteral(kind), types.unliteral(value))
    return example, write


# Lists


@primitive
def new_list(world: Any) -> Any:
    return List(types.undefined), lambda w, world: w.act("new_list", POINTER, world.ir)


@primitive
def append(world: Any, items: Any, added: Any) -> Any:
    def write(w: Writer, world: Value, items: Value, added: Value) -> Any:
        shape = w.context.get_data_type(kind)
        room = w.act("extend", POINTER, world.ir, items.ir, I64(w.context.get_abi_sizeof(shape)))
        w.context.pack_value(w.b, kind, w.cast(added, kind), w.at(room, I64(0), shape), align=1)
        return items.ir

    if not isinstance(items, List) or not (items.item is types.undefined or fits_in(items, added)):
        raise mistake(f"{describe(added)} cannot be added to {describe(items)}")
    kind = added if items.item is types.undefined else items.item
    return List(kind), write


def _one_or_many(kind: Any, is_one: bool) -> Any:
    if not is_one:
        return kind, lambda w, items: items.ir
    single = types.UniTuple(kind, 1)
    return single, lambda w, item: w.context.make_tuple(w.b, single, [item.ir])


@primitive
def each(given: Any) -> Any:
    return _one_or_many(given, not isinstance(given, types.IterableType))


@primitive
def each_set(given: Any) -> Any:
    is_one = isinstance(given, CardSet) or not isinstance(given, types.IterableType)
    return _one_or_many(given, is_one)


@primitive
def subsets(world: Any, cards: Any, size: Any) -> Any:
    def write(w: Writer, world: Value, cards: Value, size: Value) -> Any:
        item_bytes = I64(w.context.get_abi_sizeof(Game.bits))
        return w.act(
            "list_subsets", POINTER, world.ir, _in_memory(w, cards), w.whole(size), item_bytes
        )

    _need(size, WHOLE)
    need_cards(cards)
    return List(CARDS), write


# The record


@primitive
def players(world: Any) -> Any:
    return types.int64, lambda w, world: w.b.zext(w.load(world.ir, "players", I32), I64)


@primitive
def load(world: Any, offset: Any) -> Any:
    return types.int64, lambda w, world, at: w.b.sext(w.load(world.ir, w.whole(at), I32), I64)


@primitive
def store(world: Any, offset: Any, number: Any) -> Any:
    def write(w: Writer, world: Value, offset: Value, number: Value) -> None:
        shifted = w.b.add(w.whole(number), I64(LARGEST_NUMBER))
        w.fail_if(w.b.icmp_unsigned(">", shifted, I64(2 * LARGEST_NUMBER)))
        w.fail_if(w.is_nonzero(w.load(world.ir, "is_read_only", I8)))
        w.store(world.ir, w.whole(offset), w.b.trunc(w.whole(number), I32))

    if not isinstance(number, WHOLE) and number != NOTHING:
        advice = "declare it with `of`, as in Number(of=cards.suit) or Number(of=Card)"
        advice = "divide with //" if isinstance(number, types.Float) else advice
        raise mistake(f"this Number holds whole numbers, but is given {describe(number)}; {advice}")
    return types.none, write


@primitive
def peek(world: Any, seat: Any, audience: Any) -> Any:
    """Notes from whom the Number that is about to be read is hidden."""

    def write(w: Writer, world: Value, seat: Value, audience: Value) -> Any:
        owner = w.b.shl(I16(1), w.b.trunc(w.whole(seat), I16))
        spectator = w.b.shl(I16(1), w.b.trunc(w.load(world.ir, "players", I32), I16))
        blind = {Audience.OWNER: w.b.not_(owner), Audience.OTHERS: w.b.or_(owner, spectator)}
        hidden_from = I16(-1)
        for each, seats in blind.items():
            is_so = w.b.icmp_signed("==", w.whole(audience), I64(list(Audience).index(each)))
            hidden_from = w.b.select(is_so, seats, hidden_from)
        w.mark(world.ir, "secrets_read", hidden_from)
        return w.whole(seat)

    return types.int64, write


def _write_pile(w: Writer, world: Value, index: Value) -> Any:
    offset = w.b.add(I64(OFFSETS["piles"]), w.b.mul(w.whole(index), I64(PILE_BYTES)))
    return cgutils.make_anonymous_struct(w.b, [world.ir, w.b.gep(world.ir, [offset])])


@primitive
def plain_pile(world: Any, index: Any) -> Any:
    return PLAIN_PILE, _write_pile


@primitive
def ordered_pile(world: Any, index: Any) -> Any:
    return ORDERED_PILE, _write_pile


@primitive
def burn(world: Any, loop: Any, depth: Any) -> Any:
    def write(w: Writer, world: Value, loop: Value, depth: Value) -> Any:
        fuel = w.b.sub(w.load(world.ir, "fuel", I64), I64(1))
        w.store(world.ir, "fuel", fuel)
        is_too_deep = w.b.icmp_signed(">", w.whole(depth), I64(_DEEPEST))
        with cgutils.if_unlikely(w.b, w.b.or_(w.is_negative(fuel), is_too_deep)):
            w.store(world.ir, "fault", I32(int(Fault.ENDLESS)))
            w.store(world.ir, "loop", w.b.trunc(w.whole(loop), I32))
            w.context.call_conv.return_exc(w.b)
        return w.whole(depth)

    return types.int64, write


@primitive
def given(data: Any) -> Any:
    return CARDS, lambda w, data: w.load(data.ir, I64(0), Game.bits)


@primitive
def result(data: Any, seat: Any, value: Any) -> Any:
    if not isinstance(value, types.Number | types.Boolean | types.Optional):
        raise mistake(f"this must return a number, but returns {describe(value)}")
    return types.none, lambda w, data, seat, value: w.store(
        data.ir, w.b.mul(w.whole(seat), I64(8)), w.cast(value, types.float64)
    )


# Acts


def _in_memory(w: Writer, cards: Value) -> Any:
    bits = w.b.zext(bits_of(w, cards), ir.IntType(64 * WORDS))
    return w.b.bitcast(cgutils.alloca_once_value(w.b, bits), POINTER)


def _act(name: str, order: str, *piles: Any, cards: int = 0) -> Any:
    """Calls an act. `order` lists which arguments it takes, and argument `cards` is cards."""

    def packed(w: Writer, value: Value, is_cards: bool) -> Any:
        if is_cards:
            return (
                card_of(w, value) if value.type in (CARD, WORD, NOTHING) else _in_memory(w, value)
            )
        return w.pile(value) if isinstance(value.type, PileType) else w.whole(value)

    def write(w: Writer, *values: Value) -> None:
        arguments = [packed(w, values[int(it)], int(it) == cards) for it in order]
        w.act(name, I64, values[0].ir, *arguments)

    for pile in piles:
        _need(pile, PileType)
    return types.none, write


@primitive
def give(world: Any, source: Any, cards: Any, target: Any, under: Any) -> Any:
    need_cards(cards)
    name = "give" if cards in (CARD, WORD, NOTHING) else "give_all"
    kind, write = _act(name, "1324", source, target, cards=2)
    is_plain = cards == CARD and source == target == PLAIN_PILE
    return kind, shortcuts.give(write) if is_plain else write


@primitive
def show(world: Any, pile: Any, cards: Any, seat: Any) -> Any:
    _need(seat, WHOLE)
    need_cards(cards)
    return _act("show" if cards in (CARD, WORD, NOTHING) else "show_all", "123", pile, cards=2)


@primitive
def give_all(world: Any, source: Any, target: Any, under: Any) -> Any:
    kind, write = _act("give_all", "1213", source, target)  # a pile begins with its set of cards
    return kind, shortcuts.give_all(write) if source == target == PLAIN_PILE else write


@primitive
def show_all(world: Any, pile: Any, seat: Any) -> Any:
    _need(seat, WHOLE)
    return _act("show_all", "112", pile)


@primitive
def deal(world: Any, source: Any, count: Any, target: Any, under: Any) -> Any:
    _need(count, WHOLE)
    return _act("deal", "1324", source, target)


@primitive
def swap(world: Any, one: Any, other: Any) -> Any:
    return _act("swap", "12", one, other)


@primitive
def shuffle(world: Any, pile: Any) -> Any:
    return _act("shuffle", "1", pile)


@primitive
def roll(world: Any, sides: Any) -> Any:
    _need(sides, WHOLE)
    return types.int64, lambda w, world, sides: w.act("roll", I64, world.ir, w.whole(sides))


def _offering(name: str, kind: Any) -> Any:
    def write(w: Writer, world: Value, code: Value, cards: Value | None = None) -> None:
        w.act(name, I64, world.ir, w.whole(code), _in_memory(w, cards) if cards else POINTER(None))

    need_cards(kind)
    return types.none, write


@primitive
def offer(world: Any, code: Any) -> Any:
    kind, write = _offering("offer", NOTHING)
    return kind, shortcuts.offer(write)


@primitive
def offer_set(world: Any, code: Any, cards: Any) -> Any:
    return _offering("offer", cards)


@primitive
def offer_each(world: Any, code: Any, cards: Any) -> Any:
    kind, write = _offering("offer_each", cards)
    is_plain = len(set(Game.program.kinds)) == len(Game.program.kinds) and Game.bits == I64
    return kind, shortcuts.offer_each(write) if is_plain else write
