"""Pages of other sites, calling the service through the TypeScript client."""

import contextlib
import functools
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PACKAGE = Path(__file__).parents[2] / "clients" / "js"
PAGE = '<link rel="icon" href="data:,"><script type="module" src="site.js"></script>'
SCRIPT = """
import { connect, Level } from "@blindhand/client";
import { BlindhandBot } from "@blindhand/client/boardgame.io";

globalThis.botClass = BlindhandBot.name;
globalThis.askForMove = async (url) => {
    const { bot, referee } = connect(url, { token: "any", timeoutMs: 60_000, retries: 0 });
    const { state } = await referee.newGame({ game: "go-fish" });
    return (await bot.chooseMove({ state, level: Level.EASY })).move.notation;
};
"""


def build_site(folder):
    (folder / "index.html").write_text(PAGE)
    bundle = ["node_modules/.bin/esbuild", "--bundle", f"--outfile={folder / 'site.js'}"]
    subprocess.run(bundle, input=SCRIPT, text=True, cwd=PACKAGE, check=True)


@contextlib.contextmanager
def another_site(folder):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, args=[0.05]).start()
        try:
            yield f"http://127.0.0.1:{site.server_port}"
        finally:
            site.shutdown()


def test_only_an_allowed_origin_can_call(visitor, server, start_server, tmp_path):
    def call(site, service):
        visitor.page.goto(site)
        return visitor.page.evaluate("url => askForMove(url).catch(String)", service.http)

    build_site(tmp_path)
    with another_site(tmp_path) as allowed, another_site(tmp_path) as other:
        opened = start_server("--allow-origin", allowed)
        assert call(allowed, opened).startswith("ask 1 ")
        assert "BlindhandBot" in visitor.page.evaluate("botClass")
        assert visitor.errors == []
        assert "Failed to fetch" in call(other, opened)
        assert "Failed to fetch" in call(allowed, server)
    assert sum("CORS policy" in error for error in visitor.errors) == 2
    visitor.errors.clear()
