"""Translates expressions. A loop inside one, as in a comprehension, becomes a function."""

import ast
import inspect
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from blindhand.cards.compiler.program import Constant
from blindhand.cards.compiler.scope import VARIES, Scope, bound_names, free_names
from blindhand.cards.deck import Card
from blindhand.cards.declarations import Audience
from blindhand.cards.layout import Family, Kind
from blindhand.cards.runtime.world import OFFSETS, PILE_BYTES
from blindhand.core.names import suggest

Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp

_OPERATORS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%",
    ast.Pow: "**", ast.LShift: "<<", ast.RShift: ">>", ast.BitOr: "|", ast.BitAnd: "&",
    ast.BitXor: "^", ast.And: "and", ast.Or: "or", ast.USub: "-", ast.UAdd: "+", ast.Invert: "~",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
}  # fmt: skip
_ADVICE: dict[type, str] = {
    ast.JoinedStr: "rules cannot build text; put words for people in the label of a @move",
    ast.Dict: "put this dict at the top of the file, as a constant",
    ast.DictComp: "use a list, or a Number with `each`, instead of a dict",
    ast.Set: "write a tuple instead of a set",
    ast.SetComp: (
        "write Cards(...) for a set of cards, or loop over an attribute's values, such as "
        "self.cards.rank; a set works only inside len()"
    ),
    ast.Slice: "a slice cannot be compiled; write a comprehension over range(...)",
    ast.Lambda: "a lambda works only as the `key` of max, min or sorted; write a method",
    ast.Yield: "call self.offer for each move, or return a list",
    ast.YieldFrom: "call self.offer for each move, or return a list",
    ast.NamedExpr: "assign on a line of its own instead of using :=",
    ast.Starred: "name each item instead of using *",
}
_READING = {Kind.WORD: "_as_word({})", Kind.CARD: "_as_card({})", Kind.BOOL: "({} != 0)"}
_WRITING = {Kind.CARD: "_kind_of({})", Kind.BOOL: "bool({})"}
_LONGEST_CHAIN = 12


class Expressions(Scope, ABC):
    @abstractmethod
    def call(self, node: ast.Call) -> str: ...

    def value(self, node: ast.expr) -> str:
        if (constant := self.known(node)) is not VARIES:
            return self.literal(node, constant)
        match node:
            case ast.Name(id=name) if name in self.locals:
                return f"v_{name}"
            case ast.Attribute():
                return self._attribute(node)
            case ast.Subscript(value=whole, slice=key):
                if (family := self.family(whole)) and family.keys:
                    return self._read(family, key)
                if isinstance(table := self.known(whole), dict):
                    return self.look_up(node, table, key)
                return f"{self.value(whole)}[{self.value(key)}]"
            case ast.Call():
                return self.call(node)
            case ast.BinOp(left=ast.List(elts=[item]), op=ast.Mult(), right=count):
                return self.to_list(self.parse("[{} for _ in range({})]", node, item, count))
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
                return f"({self.value(left)} {_OPERATORS[type(op)]} {self.value(right)})"
            case ast.BoolOp(op=joint, values=values):
                return f"({f' {_OPERATORS[type(joint)]} '.join(map(self.value, values))})"
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return f"(not bool({self.value(operand)}))"
            case ast.UnaryOp(op=sign, operand=operand):
                return f"({_OPERATORS[type(sign)]}{self.value(operand)})"
            case ast.Compare():
                return self._compare(node)
            case ast.IfExp(test=test, body=body, orelse=other):
                return f"({self.value(body)} if {self.value(test)} else {self.value(other)})"
            case ast.Tuple(elts=items):
                return f"({''.join(f'{self.value(item)}, ' for item in items)})"
            case ast.List(elts=items):
                text = "_new_list(world)"
                for item in items:
                    text = f"_append(world, {text}, {self.value(item)})"
                return text
            case ast.ListComp() | ast.GeneratorExp():
                return self.to_list(node)
        raise self.refuse(node, _ADVICE.get(type(node), "this cannot be used as a value"))

    def parse(self, template: str, at: ast.expr, *parts: ast.expr) -> Any:
        """Builds code of the author's kind, which is blamed on the line `at`."""
        node = ast.parse(template.format(*(f"({ast.unparse(it)})" for it in parts)), mode="eval")
        for each in ast.walk(node):
            ast.copy_location(each, at)
        self.locals |= bound_names(node)
        return node.body

    def over_members(self, node: Any, item: str, *parts: ast.expr, test: str = "True") -> Any:
        """Builds a comprehension over the `key_`s of a Zone or a Number, which `{0}` stands for."""
        family = self.layout.families[node.attr]
        keys = f"{node.value.id}.seats" if family.declared.each_seat else repr(tuple(family.keys))
        return self.parse(f"({item} for key_ in {keys} if {test})", node, node, *parts)

    def to_list(self, node: ast.expr) -> str:
        step = ["items = _append(world, items, item)"]
        return self.lift(node, ["items = _new_list(world)"], step, ["return items"])

    def lift(
        self,
        source: ast.expr,
        before: Sequence[str],
        step: Sequence[str],
        after: Sequence[str],
        *others: ast.AST,
    ) -> str:
        """Makes a function that runs `step` on each `item`. The steps may read `others`' names."""
        place, name = self.place(source), self.unit.fresh("loop")
        if (family := self.family(source)) and family.keys:
            source = self.over_members(source, "{0}[key_]")
        elif not isinstance(source, Comprehension):
            source = self.parse("(each_ for each_ in {})", source, source)
        assert isinstance(source, Comprehension)
        lines, indent = list(before), ""
        for loop in source.generators:
            lines += [indent + text for text in self.loop_head(loop.target, loop.iter)]
            indent += "    "
            lines += [f"{indent}if not bool({self.value(it)}): continue" for it in loop.ifs]
        lines += [*(indent + it for it in [f"item = {self.value(source.elt)}", *step]), *after]
        if any("_recurse(" in text for text in lines):
            raise self.refuse(source, "a function can call itself only from a `for` statement")
        used = set[str]().union(*map(free_names, [source, *others])) & self.locals
        call = f"{name}(world, depth, {', '.join(f'v_{it}' for it in sorted(used))})"
        self.unit.add([(f"def {call}:", place), *((f"    {text}", place) for text in lines)])
        return call

    def loop_head(self, target: ast.expr, iterable: ast.expr) -> list[str]:
        """Only a loop over a range can be as good as endless, so only that burns fuel."""
        lines = [f"for {self._pattern(target)} in {self.value(iterable)}:"]
        is_range = isinstance(iterable, ast.Call) and self.known(iterable.func) is range
        if is_range and ast.unparse(iterable) != "range(self.players)":
            lines.append(f"    {self.burn(iterable)}")
        return lines

    def burn(self, node: ast.AST, depth: str = "0") -> str:
        return f"_burn(world, {self.unit.loop(self.place(node))}, {depth})"

    def look_up(
        self, node: ast.expr, table: dict[Any, Any], key: ast.expr, default: str = ""
    ) -> str:
        deck = self.layout.deck
        self.unit.program.meaning.append(table)
        if (
            not default
            and table
            and all(isinstance(it, Card) for it in table)
            and set(deck) <= set(table)
        ):
            by_card = self.literal(node, [table[card] for card in deck])
            return f"_attribute({by_card}, {self.value(key)})"
        name, place = self.unit.fresh("look_up"), self.place(node)
        lines = [f"def {name}(key, default):"] + [
            f"    if key == {self.literal(node, each)}: return {self.literal(node, value)}"
            for each, value in table.items()
        ]
        lines.append("    return default" if default else "    raise KeyError")
        self.unit.add((text, place) for text in lines)
        return f"{name}({self.value(key)}, {default or 0})"

    def set_number(self, family: Family, key: ast.expr | None, text: str) -> str:
        if family.kind == Kind.WORD:
            text = f"_allowed({self._places(family.words)}, {text})"
        text = _WRITING.get(family.kind, "{}").format(text)
        return f"_store(world, {self._address(family, self._index(family, key))}, {text})"

    @property
    def players(self) -> str:
        counts = set(self.layout.game.player_counts)
        return "_players(world)" if len(counts) > 1 else str(*counts)

    def _pattern(self, node: ast.expr) -> str:
        if isinstance(node, ast.Tuple | ast.List):
            return f"({''.join(f'{self._pattern(item)}, ' for item in node.elts)})"
        if not isinstance(node, ast.Name):
            raise self.refuse(node, "a loop's variable must be a plain name")
        return f"v_{node.id}"

    def _read(self, family: Family, key: ast.expr | None) -> str:
        index, declared = self._index(family, key), family.declared
        if family.kind == Kind.CARDS:
            maker = "_ordered_pile" if declared.ordered else "_plain_pile"
            return f"{maker}(world, {family.first} + {index})"
        audience = getattr(declared, "seen_by", Audience.ALL)
        if audience != Audience.ALL:
            index = f"_peek(world, {index}, {list(Audience).index(audience)})"
        number = f"_load(world, {self._address(family, index)})"
        return _READING.get(family.kind, "{}").format(number)

    def _index(self, family: Family, key: ast.expr | None) -> str:
        if key is None:
            return "0"
        if family.declared.each_seat:
            return f"_below({self.value(key)}, {self.players})"
        return f"_place({self._places(family.keys)}, {self.value(key)})"

    def _address(self, family: Family, index: str) -> str:
        piles = sum(len(each.keys) or 1 for each in self.layout.zones.values())
        return f"{OFFSETS['piles'] + PILE_BYTES * piles + 4 * family.first} + 4 * {index}"

    def _places(self, words: Sequence[Any]) -> str:
        places = tuple(words.index(it) if it in words else -1 for it in self.layout.words)
        return self.unit.constant(Constant("int", places))

    def _attribute(self, node: ast.Attribute) -> str:
        if family := self.family(node):
            if not family.keys:
                return self._read(family, None)
            return self.to_list(node)
        if node.attr == "cards" and (family := self.family(node.value)) and family.keys:
            before, step = ["cards = _as_cards(_nothing())"], ["cards = cards | item"]
            return self.lift(node.value, before, step, ["return cards"])
        if not self.is_self(node.value):
            return self._card_attribute(node)
        if node.attr == "players":
            return self.players
        getter = inspect.getattr_static(self.layout.game, node.attr).fget
        if getter is self.layout.game.seats.fget:  # type: ignore[attr-defined]
            return f"range({self.players})"  # so common that a function of its own would cost
        selves = frozenset(getter.__code__.co_varnames[:1])
        return f"{self.unit.function(getter, selves, self.place(node))}(world, depth)"

    def _card_attribute(self, node: ast.Attribute) -> str:
        deck, name = self.layout.deck, node.attr
        if name == "top":
            return f"_top({self.value(node.value)})"
        if name == "name" and all(card.name == card.id for card in deck):
            name = "id"
        if name not in (names := [*deck.attributes, "id", "top"]):
            raise self.refuse(node, f"rules know of no attribute {name!r}{suggest(name, names)}")
        values = [getattr(card, name) for card in deck]
        is_word = any(isinstance(it, str) for it in values)
        numbers = tuple(self.layout.word_numbers[it] if is_word else it for it in values)
        table = self.unit.constant(Constant("word" if is_word else "int", numbers))
        return f"_attribute({table}, {self.value(node.value)})"

    def _compare(self, node: ast.Compare) -> str:
        text = self.value(node.left)
        if all(type(op) in _OPERATORS for op in node.ops):
            for op, right in zip(node.ops, node.comparators, strict=True):
                text += f" {_OPERATORS[type(op)]} {self.value(right)}"
            return f"({text})"
        op, right = node.ops[0], node.comparators[0]
        if len(node.ops) > 1:
            raise self.refuse(node, "join these comparisons with `and`")
        if isinstance(op, ast.Is | ast.IsNot):
            if self.known(right) is not None:
                raise self.refuse(node, "write == instead; `is` is only for None")
            text = f"({text} == _nothing())"
        elif choices := self._few_items(right):
            name, names = self.unit.fresh("is_among"), [f"c{it}" for it in range(len(choices))]
            lines = (
                f"def {name}(it, {', '.join(names)}):",
                f"    return it == {' or it == '.join(names)}",
            )
            self.unit.add((line, self.place(node)) for line in lines)
            text = f"{name}({text}, {', '.join(choices)})"
        elif (family := self.family(right)) and family.keys and family.kind != Kind.CARDS:
            tests = self.over_members(right, "{0}[key_] == {1}", node.left)
            text = self.lift(tests, [], ["if item: return True"], ["return False"])
        else:
            text = f"({text} in {self.value(right)})"
        return f"(not {text})" if isinstance(op, ast.IsNot | ast.NotIn) else text

    def _few_items(self, node: ast.expr) -> list[str]:
        if isinstance(node, ast.Tuple | ast.List | ast.Set):
            return [self.value(item) for item in node.elts]
        items = self.known(node)
        if (
            isinstance(items, tuple | list | dict | set | frozenset)
            and len(items) <= _LONGEST_CHAIN
        ):
            return sorted(self.literal(node, item) for item in items)
        return []
