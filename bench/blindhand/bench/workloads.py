"""The work that is timed. Each function runs for some seconds, and gives how much it got done."""

import hashlib
import random
import time

from blindhand.core.messages import from_tree
from blindhand.engine.moves import start_search
from blindhand.engine.referee import deal
from blindhand.engine.seat_context import SeatContext, context_of
from blindhand.games.game import Game, Level, Position
from blindhand.reference.registry import TWINS
from blindhand.search.baselines import RandomWorker
from blindhand.search.limits import StopFlag
from blindhand.search.search import Budget, TextbookSearch
from blindhand.v1 import referee_pb2

_ENDLESS = 2**62
_FINGERPRINT_PLAYOUTS = 200


class Decision:
    """A Decision is a position, as the seat to move searches it."""

    def __init__(self, game: Game, position: Position, seed: int = 0) -> None:
        self.position, seat = position, position.to_move
        assert seat is not None
        self.context: SeatContext = context_of(game, position, seat, Level.EXPERT, seed)

    def random_playouts(self, seconds: float) -> int:
        worker = self.random_worker()
        worker.run(_ENDLESS, seconds, False, StopFlag())
        return worker.playouts

    def twin_playouts(self, seconds: float) -> int:
        """The same random games, by the rules in plain Python."""
        start = TWINS[self.context.game.id](self.position.encode())
        rng = random.Random(self.context.seed)
        games, deadline = 0, time.monotonic() + seconds
        while time.monotonic() < deadline:
            twin = start.copy()
            while twin.to_move is not None:
                twin.play(rng.choice(twin.legal_moves()))
            games += 1
        return games

    def plain_search(self, seconds: float) -> int:
        search = self.textbook(Budget(deadline=time.monotonic() + seconds))
        search.run()
        return search.playouts

    def served_search(self, seconds: float, threads: int = 1) -> int:
        budget = Budget(deadline=time.monotonic() + seconds, threads=threads)
        search = start_search(self.context, budget, StopFlag())
        search.run()
        return search.playouts

    def textbook(self, budget: Budget, offset: int = 0) -> TextbookSearch:
        context, seed = self.context, self.context.seed + offset
        return TextbookSearch(context.belief.plain_model, context.moves, seed, budget)

    def fingerprint(self) -> str:
        """Sums up a fixed amount of each kind of work. A mere speed-up leaves it as it was."""
        budget = Budget(playouts=_FINGERPRINT_PLAYOUTS)
        worker, plain = self.random_worker(), self.textbook(budget)
        served = start_search(self.context, budget, StopFlag())
        worker.run(_FINGERPRINT_PLAYOUTS, float("inf"), False, StopFlag())
        plain.run()
        served.run()
        results = (
            worker.total_score,
            plain.best_move(),
            plain.nodes,
            served.best_move(),
            [f"{served.score(move).mean:.3f}" for move in served.candidates],
        )
        return hashlib.sha256(repr(results).encode()).hexdigest()[:8]

    def random_worker(self, offset: int = 0) -> RandomWorker:
        context = self.context
        return RandomWorker(context.belief.plain_model, context.moves, context.seed + offset)


class Opening(Decision):
    """This is the first decision of a seeded game, so that a random playout is a whole game."""

    def __init__(self, game: Game, players: int, number: int = 0, **setup: object) -> None:
        tree = {"players": players, "seed": f"bench {number}", game.field: setup or None}
        super().__init__(game, deal(game, from_tree(tree, referee_pb2.NewGameRequest)), number)
