"""Games whose components are at their limits, and the costliest requests known."""

import gzip
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from google.protobuf.message import Message

from blindhand.bench import traffic
from blindhand.core.messages import from_tree, to_tree
from blindhand.core.names import MAX_NAME_LENGTH
from blindhand.engine.methods import METHODS, Method
from blindhand.engine.referee import deal
from blindhand.games.books_of_time.game import BooksOfTime
from blindhand.games.game import Game
from blindhand.games.quartets.game import Quartets
from blindhand.games.state_fields import MAX_LOG_EVENTS
from blindhand.reference.books_of_time.generator import generate
from blindhand.v1 import books_of_time_pb2, bot_pb2, referee_pb2


class Costly(NamedTuple):
    """JSON goes to the HTTP port, and protobuf to gRPC."""

    name: str
    method: Method
    body: bytes
    is_json: bool = False


def largest_table(game: Game, seed: int) -> referee_pb2.NewGameRequest:
    """The most players, and the largest components that a request can bring."""
    setups: dict[str, Any] = {
        "quartets": lambda: {"custom_deck": _alike_deck(), "rules": {"ask_any_set": True}},
        "go_fish": lambda: {"rules": {"ask_any_set": True}},
        "books_of_time": lambda: {"custom_components": _largest_set(seed)},
    }
    request = {"game": game.id, "players": game.player_counts[-1], "seed": seed}
    setup = {game.field: setups[game.field]()} if game.field in setups else {}
    return from_tree(request | setup, referee_pb2.NewGameRequest)


def _alike_deck() -> dict[str, Any]:
    """64 cards whose long names differ only at the end, which is the worst for spell checking."""

    def name(number: int) -> str:
        return f"{'ab' * (MAX_NAME_LENGTH // 2 - 2)}{number:02}"

    cards = [[{"name": name(4 * set_ + card)} for card in range(4)] for set_ in range(16)]
    return {"sets": [{"id": f"set{n}", "cards": each} for n, each in enumerate(cards)]}


def _largest_set(seed: int) -> books_of_time_pb2.BooksOfTimeComponents:
    def stretch(items: Any, length: int) -> None:
        for number in range(length - len(items)):
            items.append(items[number])
            if hasattr(items[-1], "id"):
                items[-1].id += f"-{number}"

    components = generate(seed)
    stretch(components.slots, 8)
    stretch(components.chronicle.leaves, 64)
    for book in components.books:
        stretch(book.pages, 32 - len(book.starting_pages))
        stretch(book.track, 16)
        book.track[-1].price.pens += 4  # or what lies above it could be taken for ever
        stretch(book.objectives, 8)
        for stack in book.objectives:
            stretch(stack.benefits, 4)
            stack.tiles.append(stack.tiles[-1])
            stack.tiles[-1].points = 200
        # Long turns with many choices are what a planner pays for.
        for effect in (book.cover, book.back_cover):
            effect.Clear()
            effect.pens = effect.paper = effect.files = 50
            effect.draw = effect.write.times = effect.advance.times = 8
    return components


def costly_requests() -> Iterator[Costly]:
    choose, review, hint = (METHODS[name] for name in ("ChooseMove", "Review", "Hint"))
    endless = bot_pb2.Limits(playouts=10**8)
    quartets, books = Quartets(), BooksOfTime()

    members = gzip.compress(b"") * 100_000
    yield Costly("gzip of empty members", choose, members, is_json=True)

    misspelt = deal(quartets, largest_table(quartets, 1)).encode()
    misspelt.quartets.players[0].hand[0] = "ab" * (MAX_NAME_LENGTH // 2 - 1)
    request: Message = referee_pb2.ListMovesRequest(state=misspelt)
    yield Costly("an unknown card among alike names", METHODS["ListMoves"], _bytes(request))

    # Each seat has asked for more sets than its hand has room for.
    turn = traffic.play(quartets, 2, seed=1)[0]
    view, deck = turn.view(), quartets.describe().components[0].quartets
    for set_ in deck.sets[:13]:
        view.quartets.log.add(ask={"seat": 1, "target": 0, "card": f"{set_.id}/1", "hit": False})
    record = {"decisions": [{"view": view, "move": turn.move()}] * 300}
    request = from_tree({"record": record, "lenient_log": True}, bot_pb2.ReviewRequest)
    yield Costly("a lenient review of 300 impossible logs", review, _bytes(request))

    log = view.quartets.log
    log.extend(list(log) * (MAX_LOG_EVENTS // len(log) - 1))
    request = bot_pb2.HintRequest(state=view, lenient_log=True)
    yield Costly("the longest impossible log", hint, _bytes(request))
    text = json.dumps(to_tree(request), separators=(",", ":")).encode()
    yield Costly("the same as JSON", hint, text, is_json=True)

    swarm = b"\x0a\x00" * 170_000
    request = referee_pb2.ViewRequest()
    request.state.quartets.MergeFromString(swarm)
    yield Costly("a swarm of empty players", METHODS["View"], _bytes(request))

    largest = traffic.turn_at(traffic.play_from(books, largest_table(books, 1), 40), 1).view()
    request = bot_pb2.HintRequest(state=largest, limits=endless)
    yield Costly("an endless hint on the largest set", hint, _bytes(request))

    request = bot_pb2.ChooseMoveRequest(state=turn.view(), limits=endless)
    request.limits.threads = 64
    yield Costly("an endless search on 64 threads", choose, _bytes(request))


def _bytes(request: Message) -> bytes:
    return request.SerializeToString()
