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


class Opening:
    """The first decision of a seeded game, so that a random playout is a whole game."""

    def __init__(self, game: Game, players: int, number: int = 0, **setup: object) -> None:
        tree = {"players": players, "seed": f"bench {number}", game.field: setup or None}
        request = from_tree(tree, referee_pb2.NewGameRequest)
        self.position: Position = deal(game, request)
        seat = self.position.to_move
        assert seat is not None
        self.context: SeatContext = context_of(game, self.position, seat, Level.EXPERT, number)

    def random_playouts(self, seconds: float) -> int:
        worker = self._random_worker()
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

    def textbook(self, budget: Budget) -> TextbookSearch:
        context = self.context
        return TextbookSearch(context.belief.plain_model, context.moves, context.seed, budget)

    def fingerprint(self) -> str:
        """Sums up a fixed amount of each kind of work. A mere speed-up leaves it as it was."""
        budget = Budget(playouts=_FINGERPRINT_PLAYOUTS)
        worker, plain = self._random_worker(), self.textbook(budget)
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

    def _random_worker(self) -> RandomWorker:
        context = self.context
        return RandomWorker(context.belief.plain_model, context.moves, context.seed)
