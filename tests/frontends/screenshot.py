"""Takes the picture of the table for the docs: `make screenshot`."""

import sys

from blindhand.bench.server_process import ServerProcess
from tests.frontends.visitor import Visitor, open_browser


def is_worth_showing(page):
    """Some sets are laid, the hint is sure of a card, and the heat map is in the picture."""
    heat = page.locator(".heat").bounding_box()
    fits = heat["y"] + heat["height"] < page.viewport_size["height"]
    is_sure = "Certain to succeed" in page.locator(".reason").first.inner_text()
    return fits and is_sure and page.locator(".laid .chip").count() >= 3


if __name__ == "__main__":
    with ServerProcess() as server, open_browser() as browser:
        visitor = Visitor(browser, server.http)
        visitor.deal("QUARTETnary", players=3, level="Medium", seed="picture")
        visitor.take_hint()
        while not is_worth_showing(visitor.page):
            visitor.act(lambda: visitor.page.keyboard.press("p"))
            visitor.take_hint()
        visitor.page.get_by_role("combobox", name="Pace").select_option("steady")
        visitor.page.screenshot(path=sys.argv[1])
