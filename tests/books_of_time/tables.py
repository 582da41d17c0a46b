"""A small, plain component set, and short positions to play on it."""

import random

from blindhand.core.messages import from_tree
from blindhand.engine.referee import deal
from blindhand.games.books_of_time.ai.weights import shipped
from blindhand.games.books_of_time.components.terms import COLOURS
from blindhand.games.books_of_time.game import BooksOfTime
from blindhand.learning.network import Network
from blindhand.learning.weights_file import pack
from blindhand.reference.books_of_time.twin import BooksOfTimeTwin
from blindhand.search.search import root_prior
from blindhand.v1 import game_pb2, referee_pb2

GAME = BooksOfTime()
PAGES = [f"{colour[0]}{number}" for colour in COLOURS for number in range(1, 10)]
LEAVES = [f"leaf{number}" for number in range(1, 24)]


def plain_set(pages=None, science=None, chronicle=None, tiles=None):
    """Pages s1 to s9, i1 to i9 and t1 to t9 bear a, b, c, a... Books start with sI and sII.

    Every bonus is a point, every front a pen and every back a paper, unless `pages` says otherwise.
    `science` replaces fields of that colour. Every spread of the chronicle is `chronicle`.
    """

    def page(id_, symbol=""):
        effects = {"bonus": {"points": 1}, "front": {"pens": 1}, "back": {"paper": 1}}
        return {"id": id_, "name": id_, "symbol": symbol} | effects | (pages or {}).get(id_, {})

    stack = {
        "benefits": [{"pens": 3}, {"paper": 3}],
        "tiles": tiles or [{"points": 10 * n, "symbols": ["a"] * n} for n in (1, 2, 3)],
    }
    books = [
        {
            "colour": colour,
            "symbols": ["a", "b", "c"],
            "starting_pages": [page(f"{colour[0]}I"), page(f"{colour[0]}II")],
            "pages": [page(f"{colour[0]}{n + 1}", "abc"[n % 3]) for n in range(9)],
            "track": [{"price": {"pens": n}, "benefit": {"points": n}} for n in (1, 2, 3, 4, 5)],
            "above_track": {"points": 7},
            "objectives": [{"id": f"stack{n}", **stack} for n in range(4)],
        }
        for colour in COLOURS
    ]
    books[0] |= science or {}
    left, right = chronicle or ({}, {})
    leaves = [{"id": leaf, "name": leaf, "front": right, "back": left} for leaf in LEAVES]
    return {
        "name": "plain",
        "slots": [{"pens": 2, "paper": 2}, {"pens": 1, "paper": 1}, {"paper": 1}],
        "books": books,
        "chronicle": {"cover": left, "back_cover": right, "leaves": leaves},
    }


def player(seat, **given):
    """A colour's name gives fields of that book. All else is a field of the player."""
    books = [
        {"colour": c, "pages": [f"{c[0]}I", f"{c[0]}II"], "objectives": f"stack{seat}"}
        | given.pop(c, {})
        for c in COLOURS
    ]
    return {"points": 10, "books": books} | given


def state_tree(components=None, first=None, second=None, rounds_played=0, **fields):
    """A referee's state for two, with seat 0 to move. Pages not placed are in the deck."""
    players = [player(0, **first or {}), player(1, **second or {})]
    tree = {
        "players": players,
        "to_move": 0,
        "offer": ["t6", "t7", "t8", "t9"],
        "chronicle": {"turned": LEAVES[:rounds_played], "unturned": LEAVES[rounds_played:15]},
        "custom_components": components or plain_set(),
        "random_state": "0" * 16,
    } | fields
    placed = [*tree["offer"], *tree.get("deck", []), *tree.get("discards", [])]
    for each in players:
        placed += [*each.get("board", []), *(p for book in each["books"] for p in book["pages"])]
    rest = "discards" if "deck" in fields else "deck"
    return tree | {rest: [page for page in PAGES if page not in placed]}


def decode(tree):
    return GAME.decode(from_tree({"books_of_time": tree}, game_pb2.GameState))


def values_of(view, seed=0):
    """The policy's value of each legal move, in a world sampled from the seed."""
    logits = root_prior(view.believe().model, view.legal_moves(), seed).logits
    return [logits[move] for move in view.legal_moves()]


def contrary_weights():
    return pack({"value": Network(shipped().architecture, -shipped().parameters)})


def new_game(seed, players=2, start_seat=None, **setup):
    request = referee_pb2.NewGameRequest(
        players=players, seed=str(seed), start_seat=start_seat, books_of_time=setup
    )
    return deal(GAME, request)


def random_positions(position, seed):
    rng = random.Random(seed)
    while position.to_move is not None:
        yield position
        position = position.after(rng.choice(position.legal_moves()))


class Table:
    """A game played by notation, through the wire, with the twin following every move."""

    def __init__(self, *args, position=None, **kwargs):
        self.position = position or decode(state_tree(*args, **kwargs))
        self._twin = BooksOfTimeTwin(self.position.encode())

    def play(self, *notations):
        for notation in notations:
            assert notation in self.moves()
            self._twin.play(tuple(notation.split()))
            move = self.position.read_move(game_pb2.Move(notation=notation))
            self.position = GAME.decode(self.position.after(move).encode())
        assert self._twin.scores() == self.position.scores()
        assert self._twin.winners() == self.position.winners()
        return self

    def moves(self, kind=""):
        moves = {self.position.write_move(move).notation for move in self.position.legal_moves()}
        assert moves == {self._twin.notation(move) for move in self._twin.legal_moves()}
        return {move for move in moves if move.startswith(kind)}

    @property
    def state(self):
        return self.position.encode().books_of_time

    @property
    def first(self):
        return self.state.players[0]

    @property
    def science(self):
        return self.first.books[0]

    @property
    def goods(self):
        """The first seat's pens, paper, files and points."""
        return self.first.pens, self.first.paper, self.first.files, self.first.points

    @property
    def turn_is_over(self):
        return self.position.to_move != 0
