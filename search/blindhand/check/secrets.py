"""Whether `view` and `imagine` agree on what is secret.

A game does not declare its secrets, but `imagine` shows them: they are what it draws anew.
"""

from collections.abc import Callable
from random import Random
from typing import Any

from blindhand.check.chance import twice
from blindhand.check.realism import RealismCheck
from blindhand.check.report import Report
from blindhand.custom.json_data import difference
from blindhand.custom.rulebook import Rulebook

_WORLDS = 6


class SecretsCheck:
    def __init__(self, rules: Rulebook, report: Report) -> None:
        self._rules, self._report = rules, report
        self._earlier: Any = None  # some other state
        self._hides_something = self._imagines_variously = False
        self._is_secret: dict[str, bool] = {}  # by the keys of a state
        self.realism = {count: RealismCheck(rules, report, count) for count in rules.player_counts}

    def look(self, state: Any, seat: int, players: int) -> None:
        rules, view = self._rules, self._rules.view(state, seat)

        def imagine(rng: Random) -> Any:
            data = rules.dump(rules.sampler(view, seat)(rng), "imagine")
            if self._earlier is not None:  # a game that remembers its last state will now differ
                rules.view(self._earlier, 0)
            return data

        sample = rules.sampler(view, seat)
        worlds = [rules.dump(sample(Random(seed)), "imagine") for seed in range(_WORLDS)]
        twice(self._report, "imagine", imagine, 0)
        self._earlier = state
        self._imagines_variously |= any(world != worlds[0] for world in worlds)
        truth = rules.dump(state, "play")
        self._hides_something |= worlds[0] != truth
        if all(isinstance(each, dict) for each in (truth, *worlds)):
            for key, value in truth.items():
                is_redrawn = any(world.get(key) != value for world in worlds)
                self._is_secret[key] = self._is_secret.get(key, False) or is_redrawn
        others = [rules.load(world) for world in worlds]
        if self._views_agree(view, others, seat):
            self.realism[players].add_guess(truth, seat, worlds)
            self._check_spectator(state, others, seat)
            if rules.to_move(state, players) == seat:
                self._check_choices(state, others, seat, players)

    def conclude(self) -> None:
        report = self._report
        if self._earlier is None or report.has("imagine", "secret", "fails"):
            return
        for check in self.realism.values():
            check.conclude(imagines_variously=self._imagines_variously)
        if report.has("imagine"):
            return
        if self._imagines_variously:
            report.open_keys = [key for key, is_secret in self._is_secret.items() if not is_secret]
        elif self._hides_something:
            report.notes.append(
                "imagine gives one state for a view, whatever its rng. If a seat "
                "cannot know all that matters, draw the rest with rng."
            )
        elif not self._rules.game.is_open:
            cause = "shows every secret: each seat can tell the whole state from it"
            report.fail("secret", "view", f"view {cause}. If that is meant, set is_open = True")

    def _views_agree(self, view: Any, others: list[Any], seat: int) -> bool:
        views = [self._rules.view(other, seat) for other in others]
        mismatch = next(filter(None, (difference(view, it, "view") for it in views)), None)
        if mismatch is None:
            return True
        if any(it != views[0] for it in views):
            cause = (
                f"view shows seat {seat} a secret, which imagine draws at random; or else imagine "
                "fails to keep what the view says"
            )
            self._report.fail(
                "secret", "view", f"{cause}. Of the true view and an imagined one, {mismatch}"
            )
        else:
            cause = f"imagine made a state with another view for seat {seat}"
            self._report.fail(
                "imagine", "imagine", f"{cause}. Of the true view and that one, {mismatch}"
            )
        return False

    def _check_spectator(self, state: Any, others: list[Any], seat: int) -> None:
        view = self._rules.view(state, None)
        for other in others:
            if mismatch := difference(view, self._rules.view(other, None), "view"):
                cause = f"view shows a spectator a secret that seat {seat} cannot see"
                self._report.fail(
                    "secret",
                    "view",
                    f"{cause}. Of two states that look alike to that seat, {mismatch}",
                )

    def _check_choices(self, state: Any, others: list[Any], seat: int, players: int) -> None:
        rules, calls = self._rules, self._rules.calls
        moves = rules.moves(state)
        hooks: dict[str, Callable[[Any], Any]] = {
            "prior": lambda it: {
                move: f"{weight:.6g}"
                for move, weight in zip(
                    rules.moves(it), calls.prior(calls.copy(it), rules.moves(it)), strict=True
                )
            },
            "playout_move": lambda it: calls.playout_move(
                calls.copy(it), rules.moves(it), Random(0)
            ),
        }
        for other in others:
            if (mover := rules.to_move(other, players)) != seat:
                cause = (
                    f"made a state in which to_move gives {mover}, though seat {seat} is to move"
                )
                self._report.fail("imagine", "imagine", f"imagine {cause}")
                return
            if odd := set(rules.moves(other)).symmetric_difference(moves):
                cause = f"rests on a secret from seat {seat}, or on something that imagine loses"
                example = f"{min(odd)!r} is legal in only some states with its view"
                self._report.fail("imagine", "moves", f"moves {cause}: {example}")
                return
            for method, ask in hooks.items():
                # A hook gets the moves in the author's order, and one rng picks by that order.
                is_comparable = method == "prior" or rules.moves(other) == moves
                if method in calls and is_comparable and moves[1:] and ask(state) != ask(other):
                    cause = "gave two answers for states that look alike to the seat to move"
                    self._report.fail("secret", method, f"{method} reads a secret: it {cause}")
