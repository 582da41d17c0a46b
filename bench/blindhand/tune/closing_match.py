"""The match that tells a card game's author what a fit has gained."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from blindhand.arena.cells import figure, points
from blindhand.arena.entrants import Entrant
from blindhand.arena.stopping_rule import Standing
from blindhand.arena.tournament import play
from blindhand.tune.fitting import Fitter

_MS_A_MOVE = 5
_MOST_DEALS = 500


class Gain(NamedTuple):
    """These are the fitted expert's figures against the unfitted one. `--json` prints them."""

    players: int
    games: int
    time_ms: int
    win_share: float | None
    """The shares are None in a solo or co-operative game that defines no win."""

    gain: float | None
    """This is the win share above the unfitted expert's, and `low` and `high` bound it."""

    low: float | None
    high: float | None
    score_gain: float | None
    score_gain_margin: float | None

    def words(self) -> str:
        text = f"The closing match had {self.games:,} games, at {self.time_ms} ms a move."
        if self.win_share is not None and self.gain is not None:
            gain = points(self.gain, self.low or 0, self.high or 0)
            text += f" The fitted expert won {self.win_share:.1%}: {gain} points"
            text += " on the unfitted one."
        return f"{text} In score it gained {figure(self.score_gain, self.score_gain_margin, '+z')}."


def closing_match(
    fitter: Fitter,
    weights: Path,
    tables: Sequence[int],
    seconds: float,
    *,
    workers: int | None,
    scheduler: str | None,
    on_progress: Callable[[Sequence[Standing]], None],
) -> Gain:
    """Plays at the usual table if that is among `tables`, until about `seconds` have passed."""
    game = fitter.game
    players = game.usual_players if game.usual_players in tables else tables[0]
    summary = play(
        game.id,
        Entrant("expert", "fitted", {"time_ms": _MS_A_MOVE, "weights": weights.resolve()}),
        Entrant("expert", "unfitted", {"time_ms": _MS_A_MOVE, "weights": "none"}),
        players=players,
        deals=_MOST_DEALS,
        games=fitter.sources,
        options=fitter.recipe.options,
        workers=workers,
        scheduler=scheduler,
        _seconds=seconds,
        _on_progress=on_progress,
    )
    plan, fitted = summary.plan, summary.matches[0]
    table = players, sum(match.games for match in summary.matches), _MS_A_MOVE
    if plan.aim == "contest":
        gains = (each - plan.fair_share for each in (fitted.win_share, fitted.low, fitted.high))
        gain, low, high = gains
        lead = fitted.score_lead, fitted.score_lead_margin
        return Gain(*table, fitted.win_share, gain, low, high, *lead)
    loss = summary.matches[1].difference  # the unfitted expert's figures less the fitted one's
    assert loss is not None
    lead = loss.mean_score and -loss.mean_score, loss.mean_score_margin
    if (lost := loss.win_share) is None:
        return Gain(*table, None, None, None, None, *lead)
    return Gain(*table, fitted.win_share, -lost.mean, -lost.high, -lost.low, *lead)
