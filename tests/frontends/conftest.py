"""A browser, and a server that also knows two games of a user's and a deck with awkward names."""

from pathlib import Path

import pytest

from blindhand.bench.server_process import ServerProcess
from blindhand.client import Client
from tests.frontends.visitor import Visitor, open_browser


@pytest.fixture(scope="session")
def server():
    deck = Path(__file__).with_name("awkward-deck.yaml")
    games = ["--game", "crazy-eights", "--game", str(Path(__file__).with_name("orchard.py"))]
    with ServerProcess("--load", f"quartetnary={deck}", *games) as process:
        yield process


@pytest.fixture
def referee(server):
    with Client(server.grpc) as client:
        yield client


@pytest.fixture(scope="session")
def browser():
    with open_browser() as opened:
        yield opened


@pytest.fixture(scope="session")
def regular(browser, server):
    """A window costs more than most tests do, so they share one."""
    return Visitor(browser, server.http)


@pytest.fixture
def visitor(regular, server):
    """Any console error fails the test. That includes loading from elsewhere, by the page's CSP."""
    yield regular
    assert regular.leave(server.http) == []


@pytest.fixture
def newcomer(browser, server):
    """A window of the test's own, for what cannot be undone: a service worker or a false clock."""
    made = Visitor(browser, server.http, service_workers="allow")
    yield made
    made.context.close()
    assert made.errors == []
