"""Digests of the user's code that plays in a run, so that a run is not resumed after an edit."""

import ast
import hashlib
import inspect
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def digest_of_name(module: str) -> str:
    """Takes FILE.py or MODULE, and runs neither."""
    if module.endswith(".py"):
        return _digest(Path(module), Path(module).parent)
    for root in Path.cwd(), *map(Path, sys.path):
        for file in _module_files(root, module):
            return _digest(file, root)
    return ""


def digest_of_object(thing: Any) -> str:
    """Takes a function or a class. Of a script only its own text counts, since `deals` may grow."""
    module = sys.modules.get(thing.__module__)
    file = getattr(module, "__file__", None)
    if thing.__module__.startswith("blindhand."):
        return ""
    if thing.__module__ != "__main__" and file and Path(file).is_file():
        depth = thing.__module__.count(".") + (Path(file).stem == "__init__")
        return _digest(Path(file), Path(file).parents[depth])
    try:
        return _hash(inspect.getsource(thing).encode())
    except (OSError, TypeError):  # typed at a prompt, or compiled
        return ""


def digest_of_weights(content: bytes | None) -> str:
    return _hash(content) if content else "none"


def _digest(file: Path, root: Path) -> str:
    """It covers a file and all that it imports from under `root`, but not comments or layout."""
    files, texts = [file.resolve()], []
    for each in files:
        try:
            tree = ast.parse(each.read_bytes())
        except (OSError, SyntaxError, ValueError):  # loading it will say so
            continue
        texts.append(ast.unparse(tree))
        for imported in _imports(tree, each, root.resolve()):
            if imported not in files:
                files.append(imported)
    return _hash("\0".join(texts).encode())


def _imports(tree: ast.AST, file: Path, root: Path) -> Iterator[Path]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _module_files(root, alias.name)
        elif isinstance(node, ast.ImportFrom):
            base, module = file.parents[node.level - 1] if node.level else root, node.module or ""
            for name in module, *(f"{module}.{alias.name}" for alias in node.names):
                yield from _module_files(base, name)


def _module_files(root: Path, module: str) -> Iterator[Path]:
    if module.partition(".")[0] != "blindhand":
        path = root.joinpath(*module.split("."))
        yield from filter(Path.is_file, (Path(f"{path}.py"), path / "__init__.py"))


def _hash(text: bytes) -> str:
    return hashlib.sha256(text).hexdigest()[:16]
