"""What the checks of a CustomGame and of a CardGame share."""

import collections
import contextlib
import time
from collections.abc import Iterator, Sequence

from blindhand.check.report import Report
from blindhand.core.errors import InvalidArgumentError
from blindhand.core.status import GameError
from blindhand.games.game import Game, Position
from blindhand.search.search import Budget, root_prior
from blindhand.search.unfitted.halving import new_search

MOST_GAMES = 100  # for each table
_SEARCHES = 5
_SEARCH_SECONDS = 0.1
_GAMES_TO_SHOW_TEAMS = 10


class Checker:
    def __init__(self, game: Game) -> None:
        self.report, self.is_hopeless, self._game = Report(game.id), False, game
        self._results: list[Sequence[float]] = []
        self._decisions: list[Position] = []

    @contextlib.contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except GameError as error:
            text = str(error).removeprefix(f"{self._game.id}.")
            is_about_json = isinstance(error.__context__, InvalidArgumentError)
            self.report.fail("json" if is_about_json else "fails", error.method, text)
            self.is_hopeless |= not isinstance(error.__cause__, Exception | None)  # it hangs

    def keep_to_search(self, view: Position) -> None:
        """Keeps about one decision of each of the first few games."""
        is_wanted = len(self._decisions) < min(self.report.games, _SEARCHES)
        if is_wanted and len(view.legal_moves()) > 1:
            self._decisions.append(view)

    def conclude(self, scoring_method: str) -> None:
        self.report.where = "in every game"
        for players in self._game.player_counts:
            self._check_teams([it for it in self._results if len(it) == players], scoring_method)
        self.report.where = "in a search"
        if not self.is_hopeless:
            with self.reporting():
                self._search()

    def _check_teams(self, results: list[Sequence[float]], method: str) -> None:
        if not results:
            return
        teams, alike = self._game.teams(len(results[0])), collections.defaultdict(list)
        for seat, scores in enumerate(zip(*results, strict=True)):
            alike[scores].append(seat)
        if not all(any(set(team) <= set(seats) for seats in alike.values()) for team in teams):
            self.report.fail("teams", method, f"scores differ within one of the teams {teams}")
        elif len(results) >= _GAMES_TO_SHOW_TEAMS and 1 < len(alike) < len(teams):
            found = list(alike.values())
            self.report.notes.append(f"Some seats always scored alike. Is it `teams = {found}`?")

    def _search(self) -> None:
        playouts, began = 0, time.thread_time()
        for view in self._decisions:
            model = view.believe().model
            prior = root_prior(model, view.legal_moves(), 0)
            search = new_search(
                model, prior, 0, Budget(deadline=time.monotonic() + _SEARCH_SECONDS)
            )
            search.run()
            playouts += search.playouts
        if playouts:
            self.report.playouts_per_second = round(playouts / (time.thread_time() - began))


def after(moves: list[str]) -> str:
    latest = "..., " * (len(moves) > 3) + ", ".join(map(repr, moves[-3:]))
    return f", after move {len(moves)} ({latest})" if moves else ""
