"""The commonest acts, written into the rules for their plainest case.

Calling acts.pyx for these took most of a random playout. Each shortcut is given what writes that
call, which does every other case.
"""

from collections.abc import Callable
from typing import Any

from blindhand.cards.compiler.numba_types import I8, I16, I32, I64, POINTER, Game, Value, Writer
from blindhand.cards.compiler.operators import bits_of

Write = Callable[..., None]

_CARDS = I64(0)  # where a pile has them


def give(otherwise: Write) -> Write:
    def write(w: Writer, world: Value, source: Value, card: Value, to: Value, under: Value) -> None:
        is_usual = w.b.icmp_unsigned("<", card.ir, I64(Game.bits.width))
        place = w.b.zext(w.b.select(is_usual, card.ir, I64(0)), Game.bits)
        bit = w.b.and_(w.b.shl(Game.bits(1), place), w.load(w.pile(source), _CARDS, Game.bits))
        is_plain = w.b.and_(_is_untracked(w, world), w.b.and_(is_usual, w.is_nonzero(bit)))
        with w.b.if_else(is_plain) as (plain, other):
            with plain:
                _move(w, source, to, bit, I16(1))
            with other:
                otherwise(w, world, source, card, to, under)

    return write


def give_all(otherwise: Write) -> Write:
    def write(w: Writer, world: Value, source: Value, to: Value, under: Value) -> None:
        with w.b.if_else(_is_untracked(w, world)) as (plain, other):
            with plain:
                pile = w.pile(source)
                _move(w, source, to, w.load(pile, _CARDS, Game.bits), w.load(pile, "size", I16))
            with other:
                otherwise(w, world, source, to, under)

    return write


def offer(otherwise: Write) -> Write:
    def write(w: Writer, world: Value, code: Value) -> None:
        number = w.whole(code)
        first, bits = w.b.and_(number, I64(~63)), w.b.shl(I64(1), w.b.and_(number, I64(63)))
        _offer(w, world, first, bits, lambda: otherwise(w, world, code))

    return write


def offer_each(otherwise: Write) -> Write:
    """The deck has at most 64 cards, and no copies."""

    def write(w: Writer, world: Value, code: Value, cards: Value) -> None:
        bits = bits_of(w, cards)
        _offer(w, world, w.whole(code), bits, lambda: otherwise(w, world, code, cards))

    return write


def _offer(w: Writer, world: Value, code: Any, bits: Any, otherwise: Write) -> None:
    """Makes a listing's first offer, or adds to that while it is the only one."""
    space, code = w.load(world.ir, "workspace", POINTER), w.b.trunc(code, I32)
    made = w.load(space, "offers_made", I32)
    is_same = w.b.icmp_unsigned("==", w.load(space, "first_code", I32), code)
    fits = w.b.icmp_unsigned("<=", made, w.b.zext(is_same, I32))
    is_listing = w.is_nonzero(w.load(world.ir, "is_read_only", I8))
    with w.b.if_else(w.b.and_(w.b.and_(fits, is_listing), w.is_nonzero(bits))) as (plain, other):
        with plain:
            earlier = w.b.select(w.is_nonzero(made), w.load(space, "first_bits", I64), I64(0))
            w.store(space, "first_bits", w.b.or_(earlier, bits))
            w.store(space, "moves", w.b.trunc(w.b.ctpop(w.b.or_(earlier, bits)), I32))
            w.store(space, "offers_made", I32(1))
            w.store(space, "first_code", code)
            w.store(space, "first_move", code)
        with other:
            otherwise()


def _is_untracked(w: Writer, world: Value) -> Any:
    flags = (w.load(world.ir, name, I8) for name in ("is_tracked", "is_read_only"))
    return w.b.not_(w.is_nonzero(w.b.or_(*flags)))


def _move(w: Writer, source: Value, target: Value, bits: Any, count: Any) -> None:
    for pile, change in ((w.pile(source), w.b.neg(count)), (w.pile(target), count)):
        w.store(pile, _CARDS, w.b.xor(w.load(pile, _CARDS, Game.bits), bits))
        w.store(pile, "size", w.b.add(w.load(pile, "size", I16), change))
