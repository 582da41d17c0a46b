"""Translates calls: of the author's functions, of the built-in ones, and of the acts."""

import ast
import functools
import inspect
import itertools
import math
from collections import Counter
from collections.abc import Callable
from types import FunctionType
from typing import Any

from blindhand.cards.card_game import CardGame
from blindhand.cards.compiler.expressions import Expressions
from blindhand.cards.compiler.program import Constant
from blindhand.cards.compiler.scope import VARIES
from blindhand.cards.deck import Cards
from blindhand.cards.layout import LARGEST_ARGUMENT, Kind
from blindhand.cards.runtime.interpreter import Pile, Piles
from blindhand.core.names import suggest

_METHODS = ("give", "give_all", "deal", "swap", "shuffle", "show", "show_all", "subsets")
_AS_THEY_ARE = (range, len, abs, int, float, bool, round, divmod, enumerate, zip, max, min)
_MATH = (math.floor, math.ceil, math.sqrt)
_KNOWN = "len, range, sum, min, max, any, all, next, sorted, list, abs, enumerate and zip"
_WIDEST_TABLE = 512  # values of a numeric attribute
_INSTEAD_OF_FUNCTIONS = (
    ((itertools.combinations,), "write cards.subsets(count)"),
    ((reversed,), "write sorted(..., reverse=True), or loop over a range that counts down"),
    ((map, filter, itertools.product, itertools.chain), "write a list comprehension"),
    ((Counter, itertools.groupby), "count with len, as in len(hand.of(rank=rank))"),
    ((set, frozenset), "write Cards(...) for a set of cards, or a list"),
)
_INSTEAD_OF_METHODS = {
    "sort": "write items = sorted(items)",
    **dict.fromkeys(
        ("add", "clear", "discard", "draw", "extend", "pop", "remove"),
        "cards move by give, give_all, deal and swap, and a list has only append",
    ),
}


class Calls(Expressions):
    def call_statement(self, node: ast.Call) -> list[str]:
        match node:
            case ast.Call(func=ast.Attribute(value=ast.Name() as name, attr="append"), args=[item]):
                if name.id not in self.locals:
                    raise self.refuse(node, "a constant cannot change; declare a Zone or a Number")
                return [f"v_{name.id} = _append(world, v_{name.id}, {self.value(item)})"]
        return self._offer(node) if self.known(node.func) is CardGame.offer else [self.call(node)]

    def call(self, node: ast.Call) -> str:
        inherited, arguments = self._inherited(node.func), list(node.args)
        if any(isinstance(each, ast.Starred) for each in arguments):
            raise self.refuse(node, "name each item instead of using *")
        target = inherited or self.known(node.func)
        if isinstance(node.func, ast.Attribute):
            owner, name = node.func.value, node.func.attr
            if inherited or self.is_self(owner):
                if not isinstance(inspect.getattr_static(self.layout.game, name, 0), staticmethod):
                    arguments.insert(0, self.parse(min(self.selves), node))
            elif target is VARIES or isinstance(self.known(owner), Cards | dict):
                return self._method(node, owner, name)
        if target is CardGame.roll:
            return f"_roll(world, {self._bind(node, target, arguments)['sides']})"
        if target is CardGame.offer:
            raise self.refuse(node, "call self.offer on a line of its own")
        if isinstance(target, FunctionType):
            return self._call_function(node, inspect.unwrap(target), arguments)
        return self._built_in(node, target)

    def _inherited(self, node: ast.expr) -> Any:
        """Gives the method that `super().name` stands for, if that is what this is."""
        match node:
            case ast.Attribute(value=ast.Call(func=ast.Name(id="super")), attr=name):
                classes = [vars(each) for each in self.layout.game.__mro__]
                own = [self.source_function in each.values() for each in classes].index(True)
                return next((each[name] for each in classes[own + 1 :] if name in each), None)
        return None

    def _arguments(
        self, node: ast.Call, function: Any, arguments: list[ast.expr]
    ) -> inspect.BoundArguments:
        keywords = {each.arg or "**": each.value for each in node.keywords}
        try:
            return inspect.signature(function).bind(*arguments, **keywords)
        except TypeError as error:
            raise self.refuse(node, f"{function.__name__}: {error}") from None

    def _bind(self, node: ast.Call, function: Any, arguments: list[ast.expr]) -> dict[str, str]:
        """Maps each parameter to its translated argument, or to "" for the game itself."""
        bound = self._arguments(node, function, arguments)
        bound.apply_defaults()

        def translated(argument: Any) -> str:
            if not isinstance(argument, ast.expr):
                return self.literal(node, argument)
            return "" if self.is_self(argument) else self.value(argument)

        return {name: translated(argument) for name, argument in bound.arguments.items()}

    def _call_function(self, node: ast.Call, function: Any, arguments: list[ast.expr]) -> str:
        bound = self._bind(node, function, arguments)
        selves = frozenset(name for name, text in bound.items() if not text)
        name = self.unit.function(function, selves, self.place(node))
        given = [text for text in bound.values() if text]
        if name == self.name:
            given.insert(0, self.burn(node, "depth + 1"))
            return f"_recurse(example, own, (world, {', '.join(given)}))"
        if name in self.unit.recursive:
            given = [f"_settled({text})" for text in given]
        return f"{name}(world, depth, {', '.join(given)})"

    def _method(self, node: ast.Call, owner: ast.expr, name: str) -> str:
        if (family := self.family(owner)) and family.keys:
            if name not in ("holder", "give_all"):
                advice = f"say which, as in {family.example}; the whole has holder and give_all"
                raise self.refuse(node, advice)
            return self._on_all_piles(node, owner, name)
        if name == "of":
            return self._filter(node, owner)
        if name == "get" and isinstance(table := self.known(owner), dict) and node.args:
            default = self.value(node.args[1]) if node.args[1:] else "_nothing()"
            return self.look_up(node, table, node.args[0], default)
        if name in _INSTEAD_OF_METHODS:
            raise self.refuse(
                node, f"rules know of no method {name!r}; {_INSTEAD_OF_METHODS[name]}"
            )
        if name not in _METHODS:
            known = f"; cards have of, {', '.join(_METHODS)}, and a list has append"
            hint = suggest(name, [*_METHODS, "of"]) or known
            raise self.refuse(node, f"rules know of no method {name!r}{hint}")
        for each in [*node.args, *(keyword.value for keyword in node.keywords)]:
            if (family := self.family(each)) and family.keys:
                raise self.refuse(node, f"say which, as in {family.example}")
        bound = self._bind(node, getattr(Pile, name), [owner, *node.args])
        return f"_{name}(world, {', '.join(bound.values())})"

    def _on_all_piles(self, node: ast.Call, owner: ast.expr, name: str) -> str:
        given = self._arguments(node, getattr(Piles, name), [owner, *node.args]).arguments
        if name == "holder":
            holders = self.over_members(owner, "key_", given["card"], test="{1} in {0}[key_]")
            return self._next(holders, self.parse("None", node))
        under = given.get("under") or self.parse("False", node)
        acts = self.over_members(owner, "{0}[key_].give_all({1}, under={2})", given["to"], under)
        return self.lift(acts, [], [], [])

    def _filter(self, node: ast.Call, owner: ast.expr) -> str:
        if len(node.args) != (not node.keywords):
            raise self.refuse(node, 'write of("hearts") with one word, or of(rank=5)')
        deck, masks = self.layout.deck, [self.value(each) for each in node.args]
        for each in node.keywords:
            name = each.arg or ""
            if name not in deck.attributes:
                raise self.refuse(node, f"cards have no {name!r}{suggest(name, deck.attributes)}")
            if deck.is_category(name):
                values, key = self.layout.words, f"_word_number({self.value(each.value)})"
            else:
                low, high = deck.attributes[name][0], deck.attributes[name][-1]
                if high - low > _WIDEST_TABLE:
                    advice = f"{name} ranges too widely for `of`; write Cards(card for card in ...)"
                    raise self.refuse(node, advice)
                values, key = list(range(low, high + 1)), f"{self.value(each.value)} - {low}"
            sets = tuple(deck.of(**{name: value})._bits for value in values)
            masks.append(f"_cards_at({self.unit.constant(Constant('cards', sets))}, {key})")
        return f"({' & '.join([f'_as_cards({self.value(owner)})', *masks])})"

    def _offer(self, node: ast.Call) -> list[str]:
        name = getattr(self.known(node.args[0]) if node.args else None, "__name__", "")
        verb = next((each for each in self.layout.verbs if each.name == name), None)
        if verb is None or node.keywords or len(node.args) != 1 + len(verb.parameters):
            advice = "offer takes a method marked with @move and then all its arguments, in order"
            raise self.refuse(node, f"{advice}, as in self.offer(self.play, cards)")
        lines, indent, code, act, cards = [], "", str(verb.code), "_offer", ""
        for parameter, argument in zip(verb.parameters, node.args[1:], strict=True):
            given, item = self.value(argument), self.unit.fresh(parameter.name)
            if parameter.kind == Kind.CARD and parameter is verb.parameters[-1] and not cards:
                act, cards = "_offer_each", given
                break
            each = {Kind.CARD: "_as_cards", Kind.CARDS: "_each_set"}.get(parameter.kind, "_each")
            lines.append(f"{indent}for {item} in {each}({given}):")
            indent += "    "
            if parameter.kind == Kind.CARDS:
                act, cards = "_offer_set", item
                continue
            number = {
                Kind.CARD: f"_kind_of({item})",
                Kind.WORD: f"(_below(_word_number({item}) - 1, {len(self.layout.words)}) + 1)",
                Kind.SEAT: f"_below({item}, {self.players})",
                Kind.INT: f"_below({item}, {LARGEST_ARGUMENT + 1})",
            }[parameter.kind]
            code += f" | {number} << {parameter.shift}"
        return [*lines, f"{indent}{act}(world, {code}, {cards})"]

    def _built_in(self, node: ast.Call, target: Any) -> str:
        arguments, keywords = node.args, {each.arg or "**": each.value for each in node.keywords}
        reducers: dict[Any, Callable[..., str]] = {
            sum: self._sum, any: self._any, all: self._all, next: self._next, sorted: self._sorted,
            list: self.to_list, tuple: self.to_list, Cards: self._cards, max: self._max,
            min: self._min,
        }  # fmt: skip
        if target in (max, min) and len(arguments) > 1:
            if not keywords:
                return self._best_argument(">" if target is max else "<", node)
            arguments = [ast.copy_location(ast.Tuple(arguments), node)]
        if target is Cards and not arguments:
            return "_as_cards(_nothing())"
        if target is len and len(arguments) == 1 and (items := self._set_of(arguments[0])):
            step = ["if item not in items: items = _append(world, items, item)"]
            return self.lift(items, ["items = _new_list(world)"], step, ["return len(items)"])
        if callable(target) and target in reducers:
            try:
                inspect.signature(reducers[target]).bind(*arguments, **keywords)
            except TypeError as error:
                raise self.refuse(node, f"{target.__name__}: {error}") from None
            return reducers[target](*arguments, **keywords)
        if target in (*_AS_THEY_ARE, *_MATH) and not keywords:
            name = f"math.{target.__name__}" if target in _MATH else target.__name__
            return f"{name}({', '.join(map(self.value, arguments))})"
        raise self.refuse(node, _advice(target, ast.unparse(node.func)))

    def _set_of(self, node: ast.expr) -> ast.expr | None:
        if isinstance(node, ast.Call) and self.known(node.func) is set and len(node.args) == 1:
            return node.args[0]
        return node if isinstance(node, ast.SetComp) else None

    def _sum(self, items: ast.expr) -> str:
        return self.lift(items, ["total = 0"], ["total = total + item"], ["return total"])

    def _any(self, items: ast.expr) -> str:
        return self.lift(items, [], ["if item: return True"], ["return False"])

    def _all(self, items: ast.expr) -> str:
        return self.lift(items, [], ["if not bool(item): return False"], ["return True"])

    def _cards(self, items: ast.expr) -> str:
        if not isinstance(items, ast.GeneratorExp | ast.ListComp):
            return f"_as_cards({self.value(items)})"
        step = ["cards = cards | _one_card(item)"]
        return self.lift(items, ["cards = _as_cards(_nothing())"], step, ["return cards"])

    def _next(self, items: ast.expr, default: ast.expr | None = None) -> str:
        ending = f"return {self.value(default)}" if default else "raise ValueError"
        return self.lift(items, [], ["return item"], [ending], *filter(None, [default]))

    def _max(self, items: ast.expr, *, key: Any = None, default: Any = None) -> str:
        return self._best(">", items, key, default)

    def _min(self, items: ast.expr, *, key: Any = None, default: Any = None) -> str:
        return self._best("<", items, key, default)

    def _best_argument(self, beats: str, node: ast.Call) -> str:
        """Numba's own max and min take only numbers, and not cards or tuples."""
        name = self.unit.fresh("better")
        lines = f"def {name}(one, other):", f"    return other if other {beats} one else one"
        self.unit.add((line, self.place(node)) for line in lines)
        return functools.reduce(f"{name}({{}}, {{}})".format, map(self.value, node.args))

    def _best(self, beats: str, items: ast.expr, key: Any, default: Any) -> str:
        keyed, others = self._key(key)
        step = [*keyed, f"if not found or key {beats} best_key:"]
        step.append("    found, best, best_key = True, item, key")
        ending = f"return {self.value(default)}" if default else "raise ValueError"
        after = ["if found: return best", ending]
        return self.lift(
            items,
            ["found, best, best_key = False, _unset(), _unset()"],
            step,
            after,
            *others,
            *filter(None, [default]),
        )

    def _sorted(self, items: ast.expr, *, key: Any = None, reverse: Any = None) -> str:
        keyed, others = self._key(key)
        is_reversed = self.known(reverse) if reverse else False
        if is_reversed is VARIES:
            raise self.refuse(reverse, "`reverse` must be True or False")
        step = [
            *keyed,
            "items, keys = _append(world, items, item), _append(world, keys, key)",
            "at = len(items) - 1",
            f"while at and key {'>' if is_reversed else '<'} keys[at - 1]:",
            "    items[at], keys[at] = items[at - 1], keys[at - 1]",
            "    at -= 1",
            "items[at], keys[at] = item, key",
        ]
        before = ["items, keys = _new_list(world), _new_list(world)"]
        return self.lift(items, before, step, ["return items"], *others)

    def _key(self, key: ast.expr | None) -> tuple[list[str], list[ast.expr]]:
        """Gives the steps that work out an item's `key`, and the code that they came from."""
        if key is None:
            return ["key = item"], []
        if not isinstance(key, ast.Lambda):
            key = self.parse("lambda item_: {}(item_)", key, key)
        assert isinstance(key, ast.Lambda)
        if len(key.args.args) != 1:
            raise self.refuse(key, "a key takes one argument")
        return [f"v_{key.args.args[0].arg} = item", f"key = {self.value(key.body)}"], [key]


def _advice(target: Any, name: str) -> str:
    if target in (print, breakpoint):
        return f"{name} works only in uncompiled rules; remove it, or set BLINDHAND_UNCOMPILED=1"
    if type(getattr(target, "__self__", None)).__name__ == "Random":
        return "all chance comes from a zone's deal and shuffle, and from self.roll"
    if target in _AS_THEY_ARE:
        return f"give {name} its arguments in order, without their names"
    instead = (advice for functions, advice in _INSTEAD_OF_FUNCTIONS if target in functions)
    otherwise = f"rules may call their own functions, and {_KNOWN}"
    return f"{name} cannot be compiled; {next(instead, otherwise)}"
