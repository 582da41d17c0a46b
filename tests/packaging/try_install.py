"""Tries the blindhand that this Python has installed. It needs nothing else, for cibuildwheel."""

import json
import re
import sys
import urllib.request
from importlib.resources import files
from pathlib import Path

README = (Path(__file__).parents[2] / "README.md").read_text()
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def ask_as_the_readme_does(address):
    path, body = re.search(r"curl \S+?(/blindhand\S+) .*?'\s*(\{.*?)'", README, re.DOTALL).groups()
    headers = {"content-type": "application/json"}
    with DIRECT.open(
        urllib.request.Request(address + path, body.encode(), headers), None, 60
    ) as answer:
        notation = json.load(answer)["move"]["notation"]
    assert f"`{notation}`" in README, f"the README does not promise {notation}"
    return notation


def main():
    from blindhand.arena import play
    from blindhand.bench.server_process import ServerProcess
    from blindhand.client import Client
    from blindhand.table import FOLDER

    assert FOLDER.is_relative_to(sys.prefix)
    assert files("blindhand.v1").joinpath("bot.proto").is_file()
    with ServerProcess() as server, Client(server.grpc, timeout=60) as bot:
        print(sys.version.split()[0], ask_as_the_readme_does(server.http))
        for page in ("", "games/quartets/index.js"):
            DIRECT.open(f"{server.http}/{page}", timeout=60).close()
        for game in bot.list_games().games:
            state = bot.new_game(game=game.id).state
            print(game.id, bot.hint(state=state, limits={"playouts": 50}).candidates[0].move.label)
    for game_id in ("go-fish", "gin-rummy"):
        figures = play(
            game_id, lambda request: request.legal_moves[0], "easy", deals=1, workers=2
        ).as_json()
        assert (figures["games"], figures["forfeits"]) == (2, 0)


if __name__ == "__main__":
    main()
