"""Takes the picture of the table for the docs: `make screenshot`."""

import sys

from google.protobuf.json_format import MessageToDict

from blindhand.bench.server_process import ServerProcess
from blindhand.client import Client
from tests.frontends.visitor import Visitor, open_browser

READER = {"seat_names": ["You", "Wren", "Heron"], "viewer": 0}


def saved_game(client):
    """Books of Time at the start of the person's seventh turn, as the page would have saved it."""
    start = table = client.new_game(game="books-of-time", players=3, seed="picture", start_seat=0)
    played = []
    while table.state.books_of_time.round < 7:
        seat, move = table.to_move, client.choose_move(state=table.state, level="hard", seed=1).move
        table = client.apply_move(state=table.state, move=move, **READER)
        told = MessageToDict(table)
        played.append({"seat": seat} | {key: told[key] for key in ("move", "events", "endsTurn")})
    saved = {key: told[key] for key in ("state", "toMove", "over", "scores")}
    terms = {"level": "LEVEL_HARD", "players": 3}
    return saved | {
        "version": 2,
        "terms": terms,
        "start": MessageToDict(start.state),
        "played": played,
    }


def take_picture(visitor, path):
    visitor.page.set_viewport_size({"width": 1366, "height": 800})
    visitor.store({"blindhand.play/books-of-time": saved_game(Client())})
    visitor.page.goto(f"{visitor.url}/#play/books-of-time")
    visitor.take_hint()
    visitor.page.screenshot(path=path, full_page=True)


if __name__ == "__main__":
    with ServerProcess() as server, open_browser() as browser:
        take_picture(Visitor(browser, server.http), sys.argv[1])
