"""Random games, with a close look at some of their states, and then a search."""

import functools
import itertools
import time
from random import Random
from typing import Any

from blindhand.check.chance import check_in_another_process, twice
from blindhand.check.checker import MOST_GAMES, Checker, after
from blindhand.check.realism import LEAST_GAMES
from blindhand.check.report import Report
from blindhand.check.secrets import SecretsCheck
from blindhand.custom.belief import Reasons
from blindhand.custom.custom_game import CustomGame
from blindhand.custom.declaration import misspelt_members
from blindhand.custom.game import AdaptedGame
from blindhand.custom.json_data import difference
from blindhand.custom.position import CustomPosition
from blindhand.engine.loading import Source

_CLOSE_LOOKS = 8  # in one game, besides its first moves and its end
_MOVES_FOR_CARDS = 200


def check_game(game: AdaptedGame, seconds: float, source: Source | None = None) -> Report:
    """Plays at least once with each number of seats. With its `source`, also in a new process."""
    checker, deadline = _Checker(game), time.monotonic() + seconds
    for seed, players in itertools.product(range(MOST_GAMES), game.player_counts):
        if checker.is_hopeless or (seed and time.monotonic() > deadline):
            break
        with checker.reporting():
            checker.play(players, seed)
    with checker.reporting():
        checker.play_enough_to_show_the_cards()
    checker.conclude_on_secrets()
    checker.report.notes += misspelt_members(type(game.rules.game), CustomGame)
    checker.conclude("scores")
    if source is not None and not checker.report.problems:
        checker.report.where = "in a new process"
        check_in_another_process(checker.report, game.rules, source)
    return checker.report


class _Checker(Checker):
    def __init__(self, game: AdaptedGame) -> None:
        super().__init__(game)
        self._rules, self._calls = game.rules, game.rules.calls
        self._secrets = SecretsCheck(game.rules, self.report)

    def play(self, players: int, seed: int) -> None:
        rules, report, rng = self._rules, self.report, Random(seed)
        report.where = table = f"with {players} players, dealt with Random({seed})"
        data = twice(report, "deal", lambda it: rules.dump(rules.deal(players, it), "deal"), seed)
        original = rules.deal(players, Random(seed))
        states, played = [data], list[str]()
        while (seat := rules.to_move(state := rules.load(data), players)) is not None:
            if len(played) == rules.game.move_cap:
                cause = f"the game does not end: to_move still gives {seat} after {len(played):,}"
                advice = "It must give None at the end. If games can be so long, raise move_cap"
                if all(each == data for each in states):
                    advice = "play has never changed the state, which it must do in place"
                report.fail("endless", "to_move", f"{cause} random moves. {advice}")
                self.is_hopeless = True
                break
            played.append(move := rng.choice(rules.moves(state)))
            report.where = table + after(played)
            data = twice(report, "play", functools.partial(self._step, data, move), len(played))
            original = self._step_original(original, data, move, len(played))
            states.append(data)
        else:
            self._results.append(rules.scores(state, players) or [])
            CustomPosition(rules, data, True, None, players).winners()
        self._secrets.realism[players].add_game(states[:-1])
        report.games += 1
        report.moves += len(played)

        some = rng.sample(range(len(states)), min(len(states), _CLOSE_LOOKS))
        for length in sorted({0, min(1, len(played)), len(played), *some}):
            report.where = table + after(played[:length])
            with self.reporting():
                self._look_closely(states[length], players, length + seed)
            if self.is_hopeless:
                break

    def play_enough_to_show_the_cards(self) -> None:
        """A slow machine must find what a fast one does, so this goes by no clock."""
        rules, players = self._rules, self._rules.player_counts[0]
        realism = self._secrets.realism[players]
        for seed in () if self.report.problems else range(realism.games, LEAST_GAMES):
            self.report.where = f"with {players} players, dealt with Random({seed})"
            state, states = rules.deal(players, rng := Random(seed)), list[Any]()
            while rules.to_move(state, players) is not None and len(states) < _MOVES_FOR_CARDS:
                states.append(rules.dump(state, "play"))
                state = rules.after(state, rng.choice(rules.moves(state)), rng)
            realism.add_game(states)

    def conclude_on_secrets(self) -> None:
        self.report.where = "in every game"
        self._secrets.conclude()

    def _step(self, data: Any, move: str, rng: Random) -> Any:
        state = self._rules.load(data)
        self._calls.play(state, move, rng)
        return self._rules.dump(state, "play")

    def _step_original(self, state: Any, data: Any, move: str, seed: int) -> Any:
        """The same game on the object that `deal` made, as its author would have tried it."""
        if state is None or self.report.has("random"):
            return None
        self._calls.play(state, move, Random(seed))
        if mismatch := difference(self._rules.dump(state, "play"), data, "state"):
            cause = (
                "play goes otherwise once the state has been through JSON, which sorts keys, turns "
                "tuples into lists, and makes two lists of one that stands in two places"
            )
            self.report.fail("json", "play", f"{cause}. Without JSON and with it, {mismatch}")
            return None
        return state

    def _look_closely(self, data: Any, players: int, number: int) -> None:
        rules, state = self._rules, self._rules.load(data)
        mover = rules.to_move(state, players)
        rules.scores(state, players)
        for seat in (*range(players), None):
            rules.view(state, seat)
        twice(self.report, "view", lambda _: rules.view(state, number % players), 0)
        self._leaves_alone(data, "to_move")
        self._leaves_alone(data, "view", number % players)
        if mover is None:
            self._leaves_alone(data, "scores")
            return
        twice(self.report, "moves", lambda _: rules.moves(state), 0)
        self._leaves_alone(data, "moves")
        for seat in sorted({mover, number % players}):
            self._secrets.look(state, seat, players)
        if not self.report.has("imagine", "secret"):
            self._try_wording(CustomPosition(rules, data, True, None, players).view(mover), state)

    def _leaves_alone(self, data: Any, method: str, *arguments: Any) -> None:
        state = self._rules.load(data)
        self._calls[method](state, *arguments)
        if mismatch := difference(data, self._rules.dump(state, method), "state", loosely=True):
            cause = f"{method} changes the state, which only play may do"
            self.report.fail("changes", method, f"{cause}. Before and after, {mismatch}")

    def _try_wording(self, view: CustomPosition, state: Any) -> None:
        moves, rules = view.legal_moves(), self._rules
        for move in moves[:: 1 + len(moves) // 8]:
            notation = view.write_move(move).notation
            if "reasons" in self._calls:
                Reasons(rules, view.data, {move: notation}).facts(move)
            if "announce" in self._calls:
                rules.text("announce", self._calls["announce"](self._calls.copy(state), notation))
        self.keep_to_search(view)
