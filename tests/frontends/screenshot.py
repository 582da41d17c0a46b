"""Takes the picture of the table for the docs: `make screenshot`."""

import sys

from blindhand.bench.server_process import ServerProcess
from tests.frontends.visitor import Visitor, open_browser


def find_a_choice(visitor, seed):
    """Follows the hints in Hearts, and says whether it came to a choice that is worth a picture."""
    visitor.store({})
    visitor.deal("Hearts", players=4, level="Hard", seed=seed, rules={"Passing": "Left"})
    page, hand = visitor.page, visitor.hand
    while visitor.has_a_choice() and hand.locator(".fan .card").count() > 6:
        best, *others = visitor.take_hint()["candidates"]
        is_under_way = (
            page.locator(".last-trick .card").count() and page.locator(".trick .slot").count() > 1
        )
        matters = len(others) > 1 and "Q♠ in" in best["reason"]
        if is_under_way and matters and best["winChance"] > 0.2:
            return True
        visitor.act(lambda: page.keyboard.press("p"))
    return False


if __name__ == "__main__":
    with ServerProcess() as server, open_browser() as browser:
        visitor = Visitor(browser, server.http, viewport={"width": 1366, "height": 980})
        assert any(find_a_choice(visitor, f"picture {number}") for number in range(30))
        visitor.page.screenshot(path=sys.argv[1])
