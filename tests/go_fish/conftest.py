import os

import pytest


@pytest.fixture
def depth():
    """How many times more games the seeded checks play."""
    return int(os.environ.get("BLINDHAND_DEPTH", "1"))
