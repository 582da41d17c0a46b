"""A browser, and a server that also knows a small deck with awkward names."""

from pathlib import Path

import pytest

from blindhand.bench.server_process import ServerProcess
from blindhand.client import Client
from tests.frontends.visitor import Visitor, open_browser


@pytest.fixture(scope="session")
def server():
    deck = Path(__file__).with_name("awkward-deck.yaml")
    with ServerProcess("--load", f"quartetnary={deck}") as process:
        yield process


@pytest.fixture
def referee(server):
    with Client(server.grpc) as client:
        yield client


@pytest.fixture(scope="session")
def browser():
    with open_browser() as opened:
        yield opened


@pytest.fixture
def visitor(browser, server):
    """Any console error fails the test. That includes loading from elsewhere, by the page's CSP."""
    made = Visitor(browser, server.http)
    yield made
    made.context.close()
    assert made.errors == []
