"""Takes the picture of the table for the docs: `make screenshot`."""

import math
import sys

from google.protobuf.json_format import MessageToDict

from blindhand.bench.server_process import ServerProcess
from tests.frontends.visitor import Visitor, open_browser

READER = {"seat_names": ["You", "Wren", "Heron"], "viewer": 0}


def saved_game(client, level, until_round=math.inf):
    """Books of Time as that round begins, or else at its end, as the page would have saved it."""
    start = table = client.new_game(game="books-of-time", players=3, seed="picture", start_seat=0)
    played = []
    while not table.over and table.state.books_of_time.round < until_round:
        seat, move = table.to_move, client.choose_move(state=table.state, level=level, seed=1).move
        table = client.apply_move(state=table.state, move=move, **READER)
        told = MessageToDict(table)
        played.append({"seat": seat} | {key: told[key] for key in ("move", "events", "endsTurn")})
    saved = {key: told.get(key) for key in ("state", "toMove", "over", "scores", "winners")}
    terms = {"level": f"LEVEL_{level.upper()}", "players": 3}
    return saved | {
        "version": 2,
        "terms": terms,
        "start": MessageToDict(start.state),
        "played": played,
    }


def take_picture(visitor, path):
    """Hearts, a few tricks in, at a choice that is worth a hint."""
    visitor.page.set_viewport_size({"width": 1366, "height": 900})
    visitor.deal("Hearts", players=4, level="Hard", seed="picture", rules={"Passing": "Left"})
    trick, open_cards = visitor.page.locator(".trick .slot"), visitor.hand.locator(".choice")
    while True:
        best, *_, worst = 2 * visitor.take_hint()["candidates"]
        is_under_way = visitor.page.locator(".last-trick .card").count() and trick.count() >= 2
        if (
            is_under_way
            and open_cards.count() > 2
            and best["expectedScore"] > worst["expectedScore"] + 1
        ):
            break
        visitor.act(lambda: visitor.page.keyboard.press("p"))
    visitor.page.screenshot(path=path)


if __name__ == "__main__":
    with ServerProcess() as server, open_browser() as browser:
        take_picture(Visitor(browser, server.http), sys.argv[1])
