"""The import graph, read from the source: grimp and its like cannot see into Cython."""

import re
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

# A package may import those on the lines above its own.
LAYERS = [
    {"core", "v1", "table"},
    {"search"},
    {"learning"},
    {"games", "custom"},
    {"cards"},
    {"engine"},
    {"check"},
    {"server", "client"},
    {"openspiel", "pettingzoo"},
    {"bench", "arena", "tune", "reference"},
    {"cli"},
]
# The only arrows within a layer.
SIDEWAYS = {
    ("custom", "games"),  # the adapter makes a CustomGame into a Game
    ("bench", "arena"),
    ("bench", "reference"),
    ("tune", "arena"),
}

# At any indentation, so that imports in functions and behind TYPE_CHECKING count.
IMPORT = re.compile(r"(?m)^[ \t]*(?:from (\S+) )?c?import (\([^)]*\)|[^#\n]*)")


def read_sources():
    """Each module's text. A .pyx, its .pxd and its .pyi are one module."""
    sources = defaultdict(str)
    for package in [*ROOT.glob("*/blindhand"), *ROOT.glob("clients/*/blindhand")]:
        for path in package.rglob("*"):
            if path.suffix in (".py", ".pyi", ".pyx", ".pxd"):
                name = ".".join(path.relative_to(package.parent).with_suffix("").parts)
                sources[name.removesuffix(".__init__")] += path.read_text() + "\n"
    return sources


def imported_names(text):
    for origin, names in IMPORT.findall(text):
        for name in re.findall(r"([\w.*]+)(?: as \w+)?", re.sub("#.*", "", names)):
            yield f"{origin}.{name}" if origin else name


def import_graph(sources):
    return {
        module: {
            name if name in sources else name.rpartition(".")[0]
            for name in imported_names(text)
            if name.startswith("blindhand.")
        }
        - {module}
        for module, text in sources.items()
    }


def find_circle(graph):
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return " <- ".join(error.args[1])
    return None


SOURCES = read_sources()
GRAPH = import_graph(SOURCES)
ARROWS = [(user, used) for user in GRAPH for used in GRAPH[user]]


def test_imports_run_one_way():
    height = {package: number for number, layer in enumerate(LAYERS) for package in layer}

    def is_allowed(user, used):
        return user == used or height[used] < height[user] or (user, used) in SIDEWAYS

    assert ("blindhand.engine.catalog", "blindhand.games.registry") in ARROWS
    assert [pair for pair in ARROWS if not is_allowed(*(m.split(".")[1] for m in pair))] == []


def test_only_the_registry_imports_a_game_from_outside_its_folder():
    def game_of(module):
        found = re.match(r"blindhand\.games\.(quartets|go_fish|books_of_time)\b", module)
        return found and found[1]

    strangers = {
        user
        for user, used in ARROWS
        if game_of(used) not in (None, game_of(user))
        and re.match(r"blindhand\.(games|custom|cards|engine|server|client)\b", user)
    }
    assert strangers == {"blindhand.games.registry"}


def test_no_modules_import_each_other_in_a_circle():
    assert find_circle(GRAPH) is None


def test_every_import_names_its_module_in_full_and_what_it_takes():
    vague = [
        (module, name)
        for module, text in SOURCES.items()
        for name in imported_names(text)
        if name.startswith(".") or name.endswith("*")
    ]
    assert vague == []


@pytest.mark.parametrize(
    "way_back",
    [
        "import blindhand.a.first as other",
        "from blindhand.a import (\n    third,  # (\n    first,\n)",
        "if TYPE_CHECKING:\n    from blindhand.a.first import Thing",
        "def later():\n    from blindhand.a.first import thing",
        "from blindhand.a.first cimport Thing",
        "cimport blindhand.a.first",
    ],
)
def test_a_circle_is_found_however_it_is_written(way_back):
    sources = {"blindhand.a.first": "import blindhand.a.second", "blindhand.a.second": ""}
    assert find_circle(import_graph(sources)) is None
    assert find_circle(import_graph(sources | {"blindhand.a.second": way_back}))
