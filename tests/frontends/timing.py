"""Times the TypeScript client and the page, for `make bench-interfaces`."""

import json
import subprocess
import time
from pathlib import Path

from blindhand.bench.interfaces import Timing, cases
from blindhand.bench.server_process import ServerProcess
from blindhand.cli.bench_interfaces import print_timings
from blindhand.core.messages import to_tree
from blindhand.engine.catalog import Catalog
from tests.frontends.visitor import Visitor, open_browser

HERE = Path(__file__).parent
USERS_GAMES = "crazy-eights", str(HERE / "orchard.py")
PAGES_GAMES = "QUARTETnary", "Books of Time", "Hearts", "Expeditions"
CLICKS_BETWEEN_SIZES, CLICKS_TIMED = 8, 2


def typescript(server):
    listed = [case for game in Catalog(USERS_GAMES) for case in cases(game)]
    orders = [
        {
            "method": case.method.name[0].lower() + case.method.name[1:],
            "type": case.request.DESCRIPTOR.name,
            "request": to_tree(case.request),
        }
        for case in listed
    ]
    command = ["node", HERE / "timing.mjs", server.http]
    printed = subprocess.check_output(command, input=json.dumps(orders), text=True)
    for case, ms in zip(listed, json.loads(printed), strict=True):
        yield Timing("TypeScript", *case[:3], ms)


def page(visitor, title):
    """`new` is from loading the page to the first choice. `apply` includes the bots' answers."""

    def timed(size, feature, deed, times=1):
        start = time.perf_counter()
        deed()
        visitor.has_a_choice()
        return Timing("page", title, size, feature, 1000 * (time.perf_counter() - start) / times)

    visitor.store({})
    players = 2 if title == "Expeditions" else 4
    yield timed("small", "new", lambda: visitor.deal(title, players, level="Expert"))
    for size in ("small", "large"):
        yield timed(size, "apply", lambda: visitor.click_at_random(CLICKS_TIMED), CLICKS_TIMED)
        if visitor.has_a_choice():
            yield timed(size, "hint", visitor.take_hint)
        visitor.click_at_random(CLICKS_BETWEEN_SIZES * (size == "small"))


if __name__ == "__main__":
    with ServerProcess(*(f"--game={each}" for each in USERS_GAMES)) as server:
        timings = list(typescript(server))
        with open_browser() as browser:
            visitor = Visitor(browser, server.http)
            timings += [each for title in PAGES_GAMES for each in page(visitor, title)]
    print_timings(timings)
