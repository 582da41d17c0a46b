"""The protos, flags and JSON fields that the release's user docs show are still there."""

import json

import pytest

from tests.release import surface
from tests.release.record import EXPECTED

RELEASED = json.loads((EXPECTED / "surface.json").read_text())
WITHDRAWN = (
    *(f"blindhand bench {flag} " for flag in ("--matches", "--time-ms", "--plot", "--soak")),
    "blindhand bench --hints",
    *(f"[].{field}:" for field in ("target", "twin_per_second", "processes_per_second")),
    "blindhand.arena.play has seed=0",
)
"""Flags and JSON fields that were taken away on purpose. CHANGELOG.md says what to use instead."""


@pytest.mark.parametrize("part", RELEASED)
def test_nothing_of_the_released_surface_is_gone(part):
    assert RELEASED[part]
    promised = [fact for fact in RELEASED[part] if not fact.startswith(WITHDRAWN)]
    assert surface.missing(promised, surface.parts()[part]()) == []


@pytest.mark.parametrize(
    ("now", "is_kept"),
    [
        ("check needs nothing", True),
        ("check needs argument 1, argument 2", False),
        ("check needs --game", False),
        ("move needs nothing", False),
    ],
)
def test_a_command_may_drop_a_requirement_but_not_add_one(now, is_kept):
    released = ["blindhand check needs argument 1"]
    assert surface.missing(released, [f"blindhand {now}"]) == ([] if is_kept else released)
