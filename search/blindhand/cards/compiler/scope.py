"""What the names in one of an author's functions stand for."""

import ast
import builtins
import contextlib
import inspect
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import FunctionType
from typing import Any

from blindhand.cards.compiler.program import Constant, Place, Program, RulesError
from blindhand.cards.deck import Card, Cards
from blindhand.cards.declarations import Declared
from blindhand.cards.layout import Family, Layout
from blindhand.core.names import suggest

Line = tuple[str, Place]

VARIES: Any = object()
"""This stands for a value that is not known until the rules run."""

_LONGEST_TUPLE = 12  # a longer one becomes a list, which compiles faster


class Unit(ABC):
    """A Unit collects the translated functions of one game."""

    layout: Layout
    program: Program
    recursive: set[str]
    """These functions call themselves."""

    @abstractmethod
    def function(self, function: FunctionType, selves: frozenset[str], place: Place) -> str:
        """Translates a function, whose parameters in `selves` are the game, and gives its name."""

    @abstractmethod
    def fresh(self, stem: str) -> str:
        """Gives a name that nothing else has."""

    @abstractmethod
    def constant(self, constant: Constant) -> str:
        """Gives the name of a constant."""

    @abstractmethod
    def loop(self, place: Place) -> int:
        """Numbers a loop, so that it can be named if it never ends."""

    @abstractmethod
    def add(self, lines: Iterable[Line]) -> None:
        """Adds a whole function."""


class Scope:
    def __init__(
        self,
        unit: Unit,
        function: FunctionType,
        node: ast.FunctionDef,
        source: Sequence[str],
        selves: frozenset[str],
        name: str,
    ) -> None:
        self.unit, self.layout, self.name, self.selves = unit, unit.layout, name, selves
        self.source_function, self.node, self._source = function, node, source
        self.locals = bound_names(node) - selves
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        self._outer = vars(builtins) | function.__globals__
        self._outer |= {name: cell.cell_contents for name, cell in cells}

    def place(self, node: Any) -> Place:
        file = Path(self.source_function.__code__.co_filename).name
        return Place(file, node.lineno, self._source[node.lineno - 1].strip())

    def refuse(self, node: ast.AST, advice: str) -> RulesError:
        return RulesError(self.place(node), advice)

    def is_self(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and node.id in self.selves

    def family(self, node: ast.expr) -> Family | None:
        """Gives the Zone, Number or Option that an expression such as `self.hand` names."""
        if isinstance(node, ast.Attribute) and self.is_self(node.value):
            return self.layout.families.get(node.attr)
        return None

    def known(self, node: ast.expr) -> Any:
        """Gives the value of a constant, such as `self.cards.suit`, or else VARIES."""
        match node:
            case ast.Constant(value=value):
                return value
            case ast.Name(id=name) if name not in self.locals | self.selves:
                if name not in self._outer:
                    names = [*self.locals, *self.source_function.__globals__]
                    raise self.refuse(node, f"{name} is not defined{suggest(name, names)}")
                return self._outer[name]
            case ast.Attribute(value=owner, attr=name) if self.is_self(owner):
                return self._member(node, name)
            case ast.Attribute(value=owner, attr=name):
                whole = self.known(owner)
                try:
                    return VARIES if whole is VARIES else getattr(whole, name)
                except AttributeError as error:
                    raise self.refuse(node, str(error)) from None
            case ast.Subscript(value=owner, slice=key):
                whole, index = self.known(owner), self.known(key)
                with contextlib.suppress(LookupError, TypeError):  # then it fails as it runs
                    return VARIES if whole is VARIES or index is VARIES else whole[index]
        return VARIES

    def literal(self, node: ast.expr, value: Any) -> str:
        """Writes a constant."""
        if isinstance(node, ast.Name | ast.Attribute):
            self.unit.program.meaning.append((ast.unparse(node), repr(value)))
        if value is None:
            return "_nothing()"
        if isinstance(value, bool | int | float):
            return f"({value!r})".replace("inf", "1e999")
        if isinstance(value, range):
            return repr(value)
        if isinstance(value, tuple) and 0 < len(value) <= _LONGEST_TUPLE:
            return f"({', '.join(self.literal(node, each) for each in value)},)"
        kind, packed = self._pack(node, value)
        if kind in ("word", "card"):
            return f"_as_{kind}({packed})"
        if kind == "cards":
            return f"_item({self.unit.constant(Constant(kind, (packed,)))}, 0)"
        return self.unit.constant(packed)

    def _member(self, node: ast.expr, name: str) -> Any:
        game = self.layout.game
        if name == "players":
            return VARIES if len(set(game.player_counts)) > 1 else self.layout.most_players
        if not hasattr(game, name):
            near = suggest(name, dir(game))
            hint = f"{near} If not," if near else ";"
            advice = "declare it in the class, as a `Zone()` or a `Number()`"
            raise self.refuse(node, f"the game has no {name}{hint} {advice}")
        member = inspect.getattr_static(game, name)
        return VARIES if isinstance(member, Declared | property) else getattr(game, name)

    def _pack(self, node: ast.expr, value: Any) -> tuple[str, Any]:
        if isinstance(value, int | float):
            return ("float", value) if isinstance(value, float) else ("int", int(value))
        if isinstance(value, str):
            if value not in self.layout.word_numbers:
                hint = suggest(value, self.layout.words[1:]) or "; list it in a Number's `of`"
                raise self.refuse(node, f"no card, number, option or move has {value!r}{hint}")
            return "word", self.layout.word_numbers[value]
        if isinstance(value, Card):
            return "card", value._number
        if isinstance(value, Cards):
            return "cards", value._bits
        if isinstance(value, list | tuple | range | dict):
            items = [self._pack(node, each) for each in value]
            inner = {item.kind for kind, item in items if kind == "list" and item.items}
            if len({kind for kind, _ in items}) > 1 or len(inner) > 1:
                raise self.refuse(node, "a list's items must all be of one kind")
            if inner:  # an empty list takes the kind of its neighbours
                items = [("list", Constant(min(inner), item.items)) for _, item in items]
            return "list", Constant(items[0][0] if items else "int", tuple(it for _, it in items))
        if isinstance(value, FunctionType):
            name = ast.unparse(node)
            advice = f"write {name}(...) to call it, or self.offer({name}, ...) to offer a move"
            raise self.refuse(node, f"a function is no value; {advice}")
        wanted = "numbers, words, cards, and lists, tuples or dicts of those"
        raise self.refuse(node, f"rules cannot use a {type(value).__name__}, but only {wanted}")


def bound_names(node: ast.AST) -> set[str]:
    """Gives the parameters and the variables in a piece of code."""
    parts = list(ast.walk(node))
    stored = {it.id for it in parts if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store)}
    return stored | {it.arg for it in parts if isinstance(it, ast.arg)}


def free_names(node: ast.AST) -> set[str]:
    """Gives the names that a piece of code reads from outside itself."""
    if isinstance(node, ast.Name):
        return {node.id}
    names = set[str]().union(*map(free_names, ast.iter_child_nodes(node)))
    if isinstance(node, ast.GeneratorExp | ast.ListComp | ast.SetComp):
        for loop in node.generators:
            names -= bound_names(loop.target)
        return names | free_names(node.generators[0].iter)
    return names - bound_names(node.args) if isinstance(node, ast.Lambda) else names
