"""Takes the picture of the table for the docs: `make screenshot`."""

import sys

from blindhand.bench.server_process import ServerProcess
from tests.frontends.visitor import Visitor, open_browser


def take_picture(visitor, path, seed):
    """Hearts, a few tricks in, at a choice that is worth a hint."""
    visitor.page.set_viewport_size({"width": 1366, "height": 980})
    visitor.deal("Hearts", players=4, level="Hard", seed=seed, rules={"Passing": "Left"})
    trick, open_cards = visitor.page.locator(".trick .slot"), visitor.hand.locator(".choice")
    while True:
        best, *_, worst = 2 * visitor.take_hint()["candidates"]
        is_under_way = visitor.page.locator(".last-trick .card").count() and trick.count() >= 2
        if (
            is_under_way
            and best["winChance"] > 0.2
            and open_cards.count() > 2
            and best["expectedScore"] > worst["expectedScore"] + 1
        ):
            break
        visitor.act(lambda: visitor.page.keyboard.press("p"))
    visitor.page.screenshot(path=path)


if __name__ == "__main__":
    with ServerProcess() as server, open_browser() as browser:
        take_picture(Visitor(browser, server.http), sys.argv[1], seed="a picture")
