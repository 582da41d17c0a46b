import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
LAYERS = [
    {"core", "v1", "table"},
    {"search"},
    {"games"},
    {"engine"},
    {"server", "client"},
    {"openspiel"},
    {"bench", "arena", "tune", "reference"},
    {"cli"},
]


def test_imports_run_one_way():
    height = {package: number for number, layer in enumerate(LAYERS) for package in layer}
    imports = {
        (folder.name, imported)
        for folder in [*ROOT.glob("*/blindhand/*/"), *ROOT.glob("clients/*/blindhand/*/")]
        for source in folder.rglob("*")
        if source.suffix in (".py", ".pyx", ".pxd")
        for imported in re.findall(r"(?m)^\s*(?:from|import) blindhand\.(\w+)", source.read_text())
    }
    assert ("engine", "games") in imports
    assert [(user, used) for user, used in imports if height[used] > height[user]] == []
