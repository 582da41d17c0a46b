"""Rewrites a game's methods as plain functions over the flat record.

Each function takes the world first. A local `x` becomes `v_x`, and a name that begins with an
underscore is one of primitives.py. This file follows functions and statements; expressions.py and
calls.py do the rest.
"""

import ast
import functools
import inspect
import linecache
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import FunctionType

from blindhand.cards.card_game import CardGame
from blindhand.cards.compiler.calls import Calls
from blindhand.cards.compiler.program import Constant, Place, Program, RulesError
from blindhand.cards.compiler.scope import Line, Unit
from blindhand.cards.declarations import Number
from blindhand.cards.layout import Kind, Layout
from blindhand.cards.runtime.machine import LIST_MOVES, SCORE, START, WINS
from blindhand.cards.runtime.world import VERB_SHIFT

_ADVICE: dict[type, str] = {
    ast.Try: "test with `if` instead of `try`",
    ast.Match: "write `if` and `elif` instead of `match`",
    ast.FunctionDef: "make this function a method of the game",
    ast.Import: "import at the top of the file",
    ast.ImportFrom: "import at the top of the file",
    ast.Global: "a game remembers only its zones and numbers, so declare a Number",
}
_ARGUMENTS = {Kind.CARD: "_as_card({})", Kind.WORD: "_as_word({})", Kind.CARDS: "_given(data)"}
_EXAMPLES = {
    "int": "0",
    "bool": "False",
    "float": "0.0",
    "Card": "_as_card(0)",
    "Cards": "_as_cards(_nothing())",
    "None": "0",
}


def translate(layout: Layout) -> Program:
    """Raises RulesError for what cannot be compiled."""
    return _Translator(layout).program


class _Translator(Unit):
    def __init__(self, layout: Layout) -> None:
        deck = layout.deck
        by_word = tuple(deck.bits_by_word.get(word, 0) for word in layout.words)
        self.layout, self.program = layout, Program(tuple(it._kind for it in deck), by_word)
        self._names: dict[tuple[FunctionType, frozenset[str]], str] = {}
        self._open: list[str] = []
        self.recursive, self._count = set(), 0
        self.program.meaning.append(_declared(layout))
        self._write_entry()

    def function(self, function: FunctionType, selves: frozenset[str], place: Place) -> str:
        key = function, selves
        if key not in self._names:
            name = self._names[key] = self.fresh(function.__name__.strip("<>"))
            self._open.append(name)
            _Function(self, function, selves, name, place).write()
            self._open.pop()
        elif self._names[key] in self._open[:-1]:
            raise RulesError(place, "two functions call each other; one may call only itself")
        return self._names[key]

    def fresh(self, stem: str) -> str:
        self._count += 1
        return f"f{self._count}_{stem}"

    def constant(self, constant: Constant) -> str:
        names = {value: name for name, value in self.program.constants.items()}
        name = names.get(constant, f"c{len(names)}")
        self.program.constants[name] = constant
        return name

    def loop(self, place: Place) -> int:
        self.program.loops.append(place)
        return len(self.program.loops) - 1

    def add(self, lines: Iterable[Line]) -> None:
        for text, place in lines:
            self.program.lines.append(text)
            self.program.places.append(place)

    def _write_entry(self) -> None:
        game = self.layout.game
        lines: list[Line] = []

        def case(test: str, method: str, template: str, *arguments: str) -> None:
            function = inspect.unwrap(getattr(game, method))
            code = function.__code__
            place = Place(Path(code.co_filename).name, code.co_firstlineno, "")
            name = self.function(function, frozenset(code.co_varnames[:1]), place)
            text = template.format(f"{name}(world, 0, {', '.join(arguments)})")
            lines.extend(
                (it, place) for it in (f"    if {test}:", f"        {text}", "        return 0")
            )

        case(f"code == {LIST_MOVES}", "moves", "{}")
        for number, verb in enumerate(self.layout.verbs):
            arguments = [
                _ARGUMENTS.get(it.kind, "{}").format(f"code >> {it.shift} & {(1 << it.bits) - 1}")
                for it in verb.parameters
            ]
            case(f"code >> {VERB_SHIFT} == {number}", verb.name, "{}", *arguments)
        for_each_seat = "for seat in range(_players(world)): _result(data, seat, {})"
        case(f"code == {SCORE}", "score", for_each_seat, "seat")
        if game.wins is not CardGame.wins:
            case(f"code == {WINS}", "wins", for_each_seat, "seat")
        case(f"code == {START}", "start", "{}")
        place = lines[0][1]
        self.add([("def entry(world, code, data):", place), *lines, ("    return 0", place)])


def _declared(layout: Layout) -> object:
    game, deck = layout.game, layout.deck
    return (
        [[getattr(card, name) for name in ("id", *deck.attributes)] for card in deck],
        [
            (name, list(it.keys), it.kind.name, it.words, str(getattr(it.declared, "seen_by", "")))
            for name, it in layout.families.items()
        ],
        [zone.declared.ordered for zone in layout.zones.values()],
        [(it.name, it.secret, [each.kind.name for each in it.parameters]) for it in layout.verbs],
        (game.for_points, [list(team) for team in game.teams]),
    )


def _outline(function: ast.FunctionDef) -> object:
    """Lists a function's code as every version of Python parses it, without its docstring."""

    def outline(node: ast.AST) -> object:
        if isinstance(node, ast.Constant):
            return node.value
        names = [getattr(node, field, "") for field in ("id", "attr", "arg")]
        return type(node).__name__, names, [*map(outline, ast.iter_child_nodes(node))]

    code = function.body[ast.get_docstring(function) is not None :]
    return function.name, [*map(outline, [*function.args.defaults, *code])]


@functools.lru_cache(maxsize=16)
def _definitions(text: str) -> dict[int, ast.FunctionDef]:
    """Finds a file's functions by their first lines, which are those of their decorators."""
    nodes = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef))
    return {min([node.lineno, *(it.lineno for it in node.decorator_list)]): node for node in nodes}


class _Function(Calls):
    def __init__(
        self, unit: Unit, function: FunctionType, selves: frozenset[str], name: str, called: Place
    ) -> None:
        code = function.__code__
        source = linecache.getlines(code.co_filename, function.__globals__)
        node = _definitions("".join(source)).get(code.co_firstlineno)
        if node is None or node.name != code.co_name:
            advice = f"the text of {code.co_name} cannot be found; write it with `def`, in a file"
            raise RulesError(called, advice)
        super().__init__(unit, function, node, source, selves, name)

    def write(self) -> None:
        node = self.node
        if node.args.vararg or node.args.kwarg:
            raise self.refuse(node, "name each parameter instead of using * or **")
        names = inspect.signature(self.source_function).parameters
        parameters = ", ".join(f"v_{it}" for it in names if it not in self.selves)
        head = f"def {self.name}(world, depth, {parameters}):", self.place(node)
        if self.source_function.__module__ != CardGame.__module__:
            self.unit.program.meaning.append(_outline(node))
        body = self._block(node.body)
        if any("_recurse(" in text for text, _ in body):
            self.unit.recursive.add(self.name)
            body = self._with_one_result(body, f"(world, depth, {parameters})")
        self.unit.add([head, *body])

    def _with_one_result(self, body: list[Line], parameters: str) -> list[Line]:
        """A call of itself needs the types of its result and arguments, so each has an example."""
        annotation = ast.unparse(self.node.returns) if self.node.returns else "int"
        if annotation not in _EXAMPLES:
            raise self.refuse(
                self.node, f"this calls itself, so it must return {', '.join(_EXAMPLES)}"
            )
        place, example = self.place(self.node), _EXAMPLES[annotation]
        lines = [(f"    own, example = {parameters}, _settled({example})", place)]
        for text, origin in body:
            if found := re.fullmatch(r"(\s*return)(.*)", text):
                result = found[2] if annotation != "None" else ""
                text = f"{found[1]} _like(example, {result or 'example'})"
            lines.append((text, origin))
        ending = (
            "return example"
            if annotation == "None" or not self.node.returns
            else "raise ValueError"
        )
        return [*lines, (f"    {ending}", place)]

    def _block(self, statements: list[ast.stmt]) -> list[Line]:
        lines = [line for statement in statements for line in self._statement(statement)]
        lines = lines or [("pass", self.place(statements[0]))]
        return [(f"    {text}", place) for text, place in lines]

    def _statement(self, node: ast.stmt) -> Iterator[Line]:
        yield from ((text, self.place(node)) for text in self._head(node))
        if isinstance(node, ast.If | ast.While | ast.For):
            yield from self._block(node.body)
            if node.orelse:
                yield "else:", self.place(node)
                yield from self._block(node.orelse)

    def _head(self, node: ast.stmt) -> Iterable[str]:
        """Translates all of a statement but the blocks inside it."""
        match node:
            case ast.Expr(value=ast.Constant()) | ast.Pass() | ast.AnnAssign(value=None):
                return []
            case ast.Expr(value=ast.Call() as call):
                return self.call_statement(call)
            case ast.Expr(value=value):
                return [self.value(value)]
            case ast.Return(value=result):
                return [f"return {self.value(result)}" if result else "return"]
            case ast.Assign(targets=targets, value=value):
                return self._assign(targets, value)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                return self._assign([target], value)
            case ast.AugAssign(target=target, op=op, value=value):
                return self._assign([target], ast.copy_location(ast.BinOp(target, op, value), node))
            case ast.If():
                return [f"if {self.value(node.test)}:"]
            case ast.While():
                return [f"while {self.value(node.test)}:", f"    {self.burn(node)}"]
            case ast.For():
                return self.loop_head(node.target, node.iter)
            case ast.Break() | ast.Continue():
                return [type(node).__name__.lower()]
            case ast.Raise():
                return ["raise ValueError"]
            case ast.Assert():
                return [f"if not bool({self.value(node.test)}): raise ValueError"]
        raise self.refuse(node, _ADVICE.get(type(node), "this statement cannot be compiled"))

    def _assign(self, targets: list[ast.expr], value: ast.expr) -> Iterator[str]:
        if (family := self.family(value)) and family.keys:
            name = f"self.{family.declared.name}"
            raise self.refuse(value, f"use {name}[...] itself, or copy it with list({name})")
        text = self.value(value)
        if len(targets) > 1:
            held = self.unit.fresh("value")
            yield f"{held} = {text}"
            text = held
        for target in targets:
            yield from self._store(target, text)

    def _store(self, target: ast.expr, text: str) -> Iterator[str]:
        whole, key = target, None
        if isinstance(target, ast.Subscript):
            whole, key = target.value, target.slice
        family = self.family(whole)
        if family and isinstance(family.declared, Number) and bool(family.keys) == bool(key):
            yield self.set_number(family, key, text)
        elif family and family.kind == Kind.CARDS:
            raise self.refuse(target, "cards move only by give, give_all, deal and swap")
        elif family and not isinstance(family.declared, Number):
            raise self.refuse(target, "an Option cannot change; copy it into a Number")
        elif family and family.keys:
            raise self.refuse(target, f"set one at a time, as in {family.example} = ...")
        elif family:
            name = family.declared.name
            raise self.refuse(target, f"{name} is one number; declare it with each_seat=True")
        elif isinstance(target, ast.Tuple | ast.List):
            parts = [self.unit.fresh("part") for _ in target.elts]
            yield f"{', '.join(parts)}, = {text}"
            for each, part in zip(target.elts, parts, strict=True):
                yield from self._store(each, part)
        elif isinstance(target, ast.Attribute) and self.is_self(target.value):
            name = target.attr
            raise self.refuse(target, f"self.{name} is not declared; add `{name} = Number()`")
        elif isinstance(whole, ast.Name) and whole.id in self.locals:
            yield f"{self.value(whole)}{f'[{self.value(key)}]' if key else ''} = {text}"
        else:
            raise self.refuse(target, "assign only to a variable, a list's item or a Number")
