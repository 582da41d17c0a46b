"""A program written against the release still finds all that it calls."""

import json

import pytest

from tests.release import surface
from tests.release.record import EXPECTED

RELEASED = json.loads((EXPECTED / "surface.json").read_text())


@pytest.mark.parametrize("part", RELEASED)
def test_nothing_of_the_released_surface_is_gone(part):
    assert RELEASED[part]
    assert sorted(set(RELEASED[part]) - set(surface.parts()[part]())) == []
