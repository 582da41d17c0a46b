"""Numba's types for what rules handle, and the means to define operations on them.

The operations write LLVM's instructions directly. Written in Python, each would be compiled again
for each game, and that would take most of the time. A process compiles one game, which `use` names.
"""

import inspect
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.imputils import RefType, iternext_impl, lower_builtin, lower_cast, lower_constant
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, infer, infer_global, signature
from numba.extending import models, register_model, typeof_impl

from blindhand.cards.compiler.program import Constant, Program
from blindhand.cards.runtime.acts import ACTS
from blindhand.cards.runtime.world import NONE, OFFSETS, READ_ALL

ADVICE_MARK = "\N{PILCROW SIGN}"

I8, I16, I32, I64 = map(ir.IntType, (8, 16, 32, 64))
POINTER = I8.as_pointer()
_TWO_POINTERS = ir.LiteralStructType([POINTER, POINTER])


class Game:
    program: Program
    bits: ir.IntType
    """A set of cards is one integer of this width."""

    @classmethod
    def use(cls, program: Program) -> None:
        cls.program, cls.bits = program, ir.IntType(-(-len(program.kinds) // 64) * 64)


class Ours(types.Type):
    """A type's name is what an error calls it."""

    def unify(self, context: Any, other: Any) -> Any:
        return self if other == NOTHING and self in (CARD, WORD) else None


class Nothing(Ours):
    def unify(self, context: Any, other: Any) -> Any:
        if isinstance(other, types.Integer):
            return types.int64
        return other if other in (CARD, WORD) else None

    def can_convert_to(self, context: Any, other: Any) -> Any:
        return Conversion.safe if other in (CARD, WORD, types.int64) else None


class Unset(Ours):
    """A variable has this type before its first value, which may be of any other."""

    def unify(self, context: Any, other: Any) -> Any:
        return other


class CardSet(Ours, types.IterableType):
    @property
    def iterator_type(self) -> Any:
        return Iterator(CARD, is_of_bits=self != ORDERED_PILE)

    def unify(self, context: Any, other: Any) -> Any:
        if isinstance(other, CardSet):
            return CARDS if CARDS in (self, other) else ORDERED_PILE
        return None

    def can_convert_to(self, context: Any, other: Any) -> Any:
        return Conversion.safe if self.unify(context, other) == other else None


class PileType(CardSet):
    """A pile is the addresses of its world and of itself. An ordered one may yet have no order."""


class List(Ours, types.IterableType):
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"a list that holds {describe(item)}")

    @property
    def key(self) -> Any:
        return self.item

    @property
    def iterator_type(self) -> Any:
        if self.item is types.undefined:  # Numba asks again once an `append` has told it more
            raise mistake("this list is always empty")
        return Iterator(self.item, is_of_bits=False)

    def unify(self, context: Any, other: Any) -> Any:
        return other if self.can_convert_to(context, other) else None

    def can_convert_to(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, List) and self.item is types.undefined else None


class Iterator(types.SimpleIteratorType):
    def __init__(self, item: Any, is_of_bits: bool) -> None:
        self.is_of_bits = is_of_bits
        super().__init__(f"iterator({item}, {is_of_bits})", item)


_NAMES = {
    types.BaseTuple: "a tuple",
    types.Boolean: "true or false",
    types.Integer: "a whole number",
    types.Float: "a fraction",
    types.NoneType: "nothing",
    types.Undefined: "nothing yet",
}


def describe(kind: Any) -> str:
    return next((name for cls, name in _NAMES.items() if isinstance(kind, cls)), str(kind))


WORLD, CARD, WORD, NOTHING = Ours("the game"), Ours("a card"), Ours("a word"), Nothing("None")
CARDS, PLAIN_PILE = CardSet("some cards"), PileType("a zone")
ORDERED_PILE = PileType("an ordered zone")
_KINDS = {"int": types.int64, "float": types.float64, "word": WORD, "card": CARD, "cards": CARDS}
_NONES = {CARD: -1, WORD: 0, types.int64: NONE}


def _shape_of(kind: Any) -> Any:
    if isinstance(kind, Iterator):
        return Game.bits.as_pointer() if kind.is_of_bits else _TWO_POINTERS
    if isinstance(kind, CardSet):
        return Game.bits if kind == CARDS else _TWO_POINTERS
    return POINTER if kind == WORLD or isinstance(kind, List) else I64


for _class in (Ours, Nothing, Unset, CardSet, PileType, List, Iterator):
    register_model(_class)(lambda manager, it: models.PrimitiveModel(manager, it, _shape_of(it)))


class Value(NamedTuple):
    type: Any
    ir: Any


def mistake(advice: str) -> Exception:
    return TypingError(f"{ADVICE_MARK}{advice}{ADVICE_MARK}")


class Writer:
    """A Writer adds instructions to one function. `b` is LLVM's builder."""

    def __init__(self, context: Any, builder: ir.IRBuilder) -> None:
        self.context, self.b = context, builder

    def cast(self, value: Value, to: Any) -> Any:
        return self.context.cast(self.b, value.ir, value.type, to)

    def whole(self, value: Value) -> Any:
        return self.cast(value, types.int64)

    def is_nonzero(self, number: Any) -> Any:
        return self.b.icmp_unsigned("!=", number, number.type(0))

    def is_negative(self, number: Any) -> Any:
        return self.b.icmp_signed("<", number, I64(0))

    def at(self, start: Any, offset: Any, shape: Any) -> Any:
        offset = I64(OFFSETS[offset]) if isinstance(offset, str) else offset
        return self.b.bitcast(self.b.gep(start, [offset]), shape.as_pointer())

    def load(self, start: Any, offset: Any, shape: Any) -> Any:
        return self.b.load(self.at(start, offset, shape), align=1)

    def store(self, start: Any, offset: Any, value: Any) -> None:
        self.b.store(value, self.at(start, offset, value.type))

    def mark(self, start: Any, field: str, bits: Any) -> None:
        self.store(start, field, self.b.or_(self.load(start, field, bits.type), bits))

    def fail_if(self, condition: Any) -> None:
        with cgutils.if_unlikely(self.b, condition):
            self.context.call_conv.return_exc(self.b)

    def act(self, name: str, result: Any, world: Any, *arguments: Any, checked: bool = True) -> Any:
        """Calls a function of acts.pyx, which fails by giving NULL or a negative number."""
        shape = ir.FunctionType(result, [POINTER, *(each.type for each in arguments)]).as_pointer()
        function = self.load(self.load(world, "acts", POINTER), I64(8 * ACTS.index(name)), shape)
        value = self.b.call(function, [world, *arguments])
        if checked:
            self.fail_if(
                self.is_negative(value) if result == I64 else cgutils.is_null(self.b, value)
            )
        return value

    def array(self, items: Sequence[Any], shape: Any) -> Any:
        values, module = ir.Constant(ir.ArrayType(shape, len(items)), list(items)), self.b.module
        return cgutils.global_constant(module, module.get_unique_name("table"), values).bitcast(
            POINTER
        )

    def item(self, items: Sequence[int], shape: Any, index: Any) -> Any:
        table = self.b.bitcast(self.array(items, shape), shape.as_pointer())
        return self.b.load(self.b.gep(table, [index]))

    def world(self, pile: Value) -> Any:
        return self.b.extract_value(pile.ir, 0)

    def pile(self, pile: Value) -> Any:
        return self.b.extract_value(pile.ir, 1)

    def held(self, pile: Value, read: int = READ_ALL) -> Any:
        self.mark(self.pile(pile), "read", I8(read))
        return self.load(self.pile(pile), I64(0), Game.bits)

    def size(self, items: Any) -> Any:
        return self.load(items, I64(0), I64)

    def place_in(self, items: Any, item: Any, index: Any) -> Any:
        start = self.load(items, I64(16), self.context.get_data_type(item).as_pointer())
        return self.b.gep(start, [index])

    def item_in(self, items: Any, item: Any, index: Any) -> Any:
        return self.context.unpack_value(self.b, item, self.place_in(items, item, index), align=1)

    def constant(self, constant: Constant) -> Any:
        """Its room is -1, which tells the acts that it must not change."""
        shapes = {"float": ir.DoubleType(), "cards": Game.bits, "list": POINTER}
        shape = shapes.get(constant.kind, I64)
        items = list(map(self.constant if constant.kind == "list" else shape, constant.items))
        header = ir.Constant.literal_struct([I64(len(items)), I64(-1), self.array(items, shape)])
        return self.array([header], header.type)


Rule = Callable[..., Any]
"""From the types of some arguments, a Rule gives the result's type and what writes the code."""


def define(function: Any, rule: Rule, *patterns: Sequence[Any]) -> None:
    """Lets compiled code call a function, or use an operator on arguments that fit a pattern."""
    arity = len(inspect.signature(rule).parameters)

    class Template(AbstractTemplate):
        def generic(self, kinds: Sequence[Any], keywords: Any) -> Any:
            if len(kinds) != arity or (patterns and not any(isinstance(it, Ours) for it in kinds)):
                return None
            kinds = [types.unliteral(kind) for kind in kinds]
            found = rule(*kinds)
            return found and signature(found[0], *kinds)

    def lower(context: Any, builder: Any, called: Any, arguments: Sequence[Any]) -> Any:
        values = map(Value, called.args, arguments)
        result = rule(*called.args)[1](Writer(context, builder), *values)
        return context.get_dummy_value() if result is None else result

    Template.key = function
    infer(Template)
    infer_global(function, types.Function(Template))
    for pattern in patterns or [[types.VarArg(types.Any)]]:
        lower_builtin(function, *pattern)(lower)


@typeof_impl.register(Constant)
def _type_of_constant(constant: Constant, context: Any = None) -> List:
    is_nested = constant.kind == "list"
    return List(_type_of_constant(constant.items[0]) if is_nested else _KINDS[constant.kind])


@lower_constant(List)
def _lower_constant(context: Any, builder: Any, kind: List, constant: Constant) -> Any:
    return Writer(context, builder).constant(constant)


@lower_cast(Nothing, Ours)
@lower_cast(Nothing, types.Integer)
def _cast_none(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    return I64(_NONES[target])


@lower_cast(Unset, types.Any)
def _cast_unset(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    return context.get_constant_null(target)


@lower_cast(List, List)
@lower_cast(PileType, CardSet)
def _cast_collection(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    return Writer(context, builder).held(Value(source, value)) if target == CARDS else value


@lower_builtin("getiter", CardSet)
@lower_builtin("getiter", List)
def _start_iterating(context: Any, builder: Any, called: Any, arguments: Sequence[Any]) -> Any:
    w, source = Writer(context, builder), Value(called.args[0], arguments[0])
    if called.return_type.is_of_bits:
        return cgutils.alloca_once_value(builder, w.cast(source, CARDS))
    items = source.ir
    if source.type == ORDERED_PILE:
        w.held(source)
        items = w.act("list_pile", POINTER, w.world(source), w.pile(source))
    index = builder.bitcast(cgutils.alloca_once_value(builder, I64(0)), POINTER)
    return cgutils.make_anonymous_struct(builder, [items, index])


@lower_builtin("iternext", Iterator)
@iternext_impl(RefType.UNTRACKED)
def _iterate(
    context: Any, builder: Any, called: Any, arguments: Sequence[Any], result: Any
) -> None:
    w, kind, state = Writer(context, builder), called.args[0], arguments[0]
    if kind.is_of_bits:
        left = builder.load(state)
        result.set_valid(w.is_nonzero(left))
        result.yield_(builder.trunc(builder.cttz(left, cgutils.false_bit), I64))
        builder.store(builder.and_(left, builder.sub(left, Game.bits(1))), state)
        return
    items, counter = builder.extract_value(state, 0), builder.extract_value(state, 1)
    index = w.load(counter, I64(0), I64)
    result.set_valid(is_valid := builder.icmp_signed("<", index, w.size(items)))
    with builder.if_then(is_valid):
        result.yield_(w.item_in(items, kind.yield_type, index))
        w.store(counter, I64(0), builder.add(index, I64(1)))
