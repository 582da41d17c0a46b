"""This module loads the games that an operator names, as in `--game hearts.py`.

A request can name only a game that is already loaded, or one of OPENSPIEL.
"""

import contextlib
import functools
import hashlib
import importlib.util
import inspect
import linecache
import re
import sys
import warnings
from collections.abc import Iterable, Iterator
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, cast

from blindhand.cards.ai.fitted import WEIGHTS_SUFFIX, weights_name, weights_of
from blindhand.cards.card_game import CardGame
from blindhand.cards.game import AdaptedCardGame
from blindhand.cards.library.served import library
from blindhand.cards.ruleset import Ruleset
from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.core.names import suggest
from blindhand.custom.custom_game import CustomGame
from blindhand.custom.declaration import check_declaration
from blindhand.custom.faults import describe, place_of
from blindhand.custom.game import AdaptedGame, WrittenGame

ENTRY_POINTS = "blindhand.games"

OPENSPIEL = {
    f"openspiel-{name}": f"blindhand.openspiel.games.{name.replace('-', '_')}"
    for name in ("hearts", "euchre", "oh-hell", "gin-rummy")
}
SHIPPED = OPENSPIEL | {"crazy-eights": "blindhand.custom.examples.crazy_eights"}
_BASES = CardGame, CustomGame


class GameFile(NamedTuple):
    """It carries its text, so that a worker on another machine needs no copy of the file."""

    path: Path
    text: bytes
    class_name: str = ""
    weights: tuple[tuple[str, bytes], ...] = ()
    """These are the names and contents of the files beside it that card games were fitted into."""


Source = str | Path | GameFile | type[CardGame] | type[CustomGame] | CustomGame


def read_source(source: Source) -> Source:
    """Returns the source in a form that can be pickled for a worker."""
    if not isinstance(source, str | Path):
        return source
    name, _, class_name = str(source).rpartition(":")
    if not name.endswith(".py"):
        name, class_name = str(source), ""
    if isinstance(source, str) and not name.endswith(".py") and "/" not in name:
        return source
    path = Path(name).expanduser().resolve()
    try:
        text, files = path.read_bytes(), sorted(path.parent.glob(f"*{WEIGHTS_SUFFIX}"))
        weights = tuple((it.name, it.read_bytes()) for it in files)
        return GameFile(path, text, class_name, weights)
    except OSError as error:
        raise InvalidArgumentError(name, f"cannot be read: {error.strerror}") from None


def load(source: Source) -> list[WrittenGame]:
    """A file or module gives every game that it defines."""
    source = read_source(source)
    if isinstance(source, GameFile):
        with _reporting(source.path.name):
            classes = _classes(_run(source.path, source.text), source.class_name)
            return [_adapt(each, source) for each in classes]
    if isinstance(source, str) and source in library():
        return [library()[source]]
    if isinstance(source, str):
        module, _, class_name = SHIPPED.get(source, source).partition(":")
        with _reporting(source):
            return [_adapt(each) for each in _classes(_import(module), class_name)]
    with _reporting(getattr(source, "__name__", type(source).__name__)):
        return [_adapt(source)]


def with_weights_of(source: Source, games: Iterable[WrittenGame]) -> Source:
    """Leaves out the weights of the folder's other games, which workers need not be sent."""
    if not isinstance(source, GameFile):
        return source
    names = {weights_name(game.id) for game in games}
    return source._replace(weights=tuple(it for it in source.weights if it[0] in names))


def openspiel_game(name: str, field: str) -> AdaptedGame:
    """Loads one of OPENSPIEL. Every engine offers them, but imports OpenSpiel only when asked."""
    if importlib.util.find_spec("pyspiel") is None:
        raise InvalidArgumentError(field, f"{name} needs blindhand's [openspiel] extra")
    return _load_once(name)


@functools.cache
def _load_once(name: str) -> AdaptedGame:
    return cast(AdaptedGame, load(name)[0])


def installed() -> Iterator[WrittenGame]:
    """One package that is broken must not take the other games with it."""
    for target in _installed_targets():
        try:
            yield from load(target)
        except InvalidArgumentError as error:
            warnings.warn(f"an installed game was left out: {error}", stacklevel=2)


@functools.cache
def _installed_targets() -> list[str]:
    return [entry.value for entry in entry_points(group=ENTRY_POINTS)]


@contextlib.contextmanager
def _reporting(name: str) -> Iterator[None]:
    """What a file prints as it loads must not end up in a command's JSON."""
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    except InvalidArgumentError as error:
        if error.field.startswith(f"{name}, line "):
            raise
        raise InvalidArgumentError(name, str(error)) from None
    except (Exception, SystemExit) as error:
        cause = f"loading it raised {describe(error)}{place_of(error)}"
        raise InvalidArgumentError(name, cause) from error


@functools.cache
def _run(path: Path, text: bytes) -> ModuleType:
    """Runs a file under a new module name, since it may be called anything, even `random.py`."""
    module = ModuleType(f"game_{hashlib.sha256(bytes(path) + text).hexdigest()[:12]}")
    module.__file__ = str(path)
    _search_in(path.parent)
    sys.modules[module.__name__] = module  # dataclasses look it up
    lines = importlib.util.decode_source(text).splitlines(keepends=True)
    linecache.cache[str(path)] = len(text), None, lines, str(path)  # card games compile from these
    exec(compile(text, path, "exec"), vars(module))
    return module


def _import(name: str) -> ModuleType:
    _search_in(Path.cwd())
    if re.fullmatch(r"\w+(\.\w+)*", name):
        try:
            return importlib.import_module(name)
        except ModuleNotFoundError as error:
            if not f"{name}.".startswith(f"{error.name}."):  # it is one that this one imports
                raise
    hint = suggest(name, SHIPPED) or f"; give FILE.py, MODULE:CLASS or one of {', '.join(SHIPPED)}"
    raise InvalidArgumentError("", f"there is no module {quote(name)}{hint}")


def _search_in(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))


def _classes(module: ModuleType, name: str) -> Iterable[object]:
    games = {
        key: value
        for key, value in vars(module).items()
        if inspect.isclass(value) and issubclass(value, _BASES) and value not in _BASES
    }
    if name:
        if not hasattr(module, name):
            raise InvalidArgumentError("", f"it has no class {quote(name)}{suggest(name, games)}")
        return [getattr(module, name)]
    own = [game for game in games.values() if game.__module__ == module.__name__]
    found = list(dict.fromkeys(own or games.values()))
    if not found:
        raise InvalidArgumentError("", "it has no subclass of CardGame or CustomGame")

    def is_only_a_base(game: Any) -> bool:
        heirs = [other for other in found if other is not game and issubclass(other, game)]
        is_playable = hasattr(game, "id") and not inspect.isabstract(game)
        return any(not is_playable or heir.id == game.id for heir in heirs)

    return [game for game in found if not is_only_a_base(game)]


@functools.lru_cache(maxsize=8)
def _card_rules(file: GameFile, game_id: str) -> Ruleset:
    return next(
        it.rules for it in load(file) if isinstance(it, AdaptedCardGame) and it.id == game_id
    )


def _adapt(game: object, file: GameFile | None = None) -> WrittenGame:
    card_game = type(game) if isinstance(game, CardGame) else game
    if inspect.isclass(card_game) and issubclass(card_game, CardGame):
        if (served := library().get(getattr(card_game, "id", ""))) and served.declared is card_game:
            return served
        adapted = AdaptedCardGame(card_game, weights=dict(file.weights) if file else None)
        if file:
            adapted.find_rules = functools.partial(
                _card_rules, file._replace(weights=()), adapted.id
            )
        _ = adapted.rules.entry_point  # so that rules which cannot compile are refused now
        weights_of(adapted.rules)  # and weights that cannot be used are named now
        return adapted
    return AdaptedGame(check_declaration(game))
