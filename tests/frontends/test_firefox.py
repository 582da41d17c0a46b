"""One game in Firefox, through WebDriver BiDi, since Playwright drives only its own build of it."""

import itertools
import json
import os
import re
import shutil
import subprocess

import pytest
from websockets.sync.client import connect

from tests.frontends.visitor import PATIENCE_MS, THINK_BRIEFLY, TOUCH, UNTIL_A_CHOICE

_FIND = f"""async (selector) => {{
    const deadline = Date.now() + {PATIENCE_MS};
    while (!document.querySelector(selector)) {{
        if (Date.now() > deadline) throw new Error(`no ${{selector}}`);
        await new Promise((resolve) => setTimeout(resolve, 10));
    }}
    return document.querySelector(selector);
}}"""


class Firefox:
    def __init__(self, socket):
        self.socket, self.numbers, self.errors = socket, itertools.count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (answer := json.loads(self.socket.recv(2 * PATIENCE_MS / 1000))).get("id") != number:
            if answer["params"].get("level") == "error":
                self.errors.append(answer["params"]["text"])
        assert answer["type"] == "success", answer
        return answer["result"]

    def run(self, script):
        target = {"context": self.tab}
        done = self.send("script.evaluate", expression=script, target=target, awaitPromise=True)
        assert done["type"] == "success", done["exceptionDetails"]["text"]
        return done["result"].get("value")

    def on(self, selector, deed):
        return self.run(f"({_FIND})({json.dumps(selector)}).then((it) => {deed})")


@pytest.fixture
def firefox(tmp_path):
    path = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
    assert path, "install Firefox, or set FIREFOX to its path"
    command = [path, "--headless", "--profile", tmp_path, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            found = (re.search(r"BiDi listening on (\S+)", line) for line in process.stderr)
            with connect(f"{next(filter(None, found))[1]}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def test_a_hand_is_hinted_played_and_reviewed(firefox, server):
    size = {"width": 390, "height": 844}
    firefox.send("browsingContext.setViewport", context=firefox.tab, viewport=size)
    firefox.send("browsingContext.navigate", context=firefox.tab, url=server.http, wait="complete")
    firefox.run(THINK_BRIEFLY)
    firefox.on("form[aria-label=Hearts] [name=level]", "it.value = 'LEVEL_BEGINNER'")
    firefox.on("form[aria-label=Hearts] .start button", "it.click()")
    firefox.on(".tools select", "(it.value = 'instant', it.dispatchEvent(new Event('change')))")
    firefox.run(f"({UNTIL_A_CHOICE})()")
    firefox.on("[data-key=hint]", "it.click()")
    assert "points against" in firefox.on(".candidates", "it.innerText")
    assert firefox.run("document.documentElement.scrollWidth <= innerWidth")

    touched = 0
    while firefox.run(f"({UNTIL_A_CHOICE})()"):
        touched += firefox.run(f"({TOUCH})(0.5)")
    assert touched in (13, 16)  # as cards are passed or not
    points = firefox.on(
        ".result", "[...it.querySelectorAll('b')].reduce((a, b) => a + +b.innerText, 0)"
    )
    assert points in (26, 78)  # as the moon is shot or not
    firefox.on("[data-key=review]", "it.click()")
    assert f"{touched} moves" in firefox.on("[aria-label=Review][aria-busy=false]", "it.innerText")
    assert firefox.errors == []
