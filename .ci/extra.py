"""Prints the requirements of one extra, so that installing them does not recompile the package."""

import sys
import tomllib
from pathlib import Path

EXTRAS = tomllib.loads(Path("pyproject.toml").read_text())["project"]["optional-dependencies"]


def print_requirements(extra: str) -> None:
    for requirement in EXTRAS[extra]:
        if requirement.startswith("blindhand["):
            for inner in requirement.removeprefix("blindhand[").removesuffix("]").split(","):
                print_requirements(inner)
        else:
            print(requirement)


print_requirements(sys.argv[1])
