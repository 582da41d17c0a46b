"""The match that tells a card game's author what a fit has gained."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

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
    win_share: float
    low: float
    high: float
    fair_share: float
    score_lead: float | None
    score_lead_margin: float | None

    def words(self) -> str:
        text = (
            f"With {self.players} players and {self.time_ms} ms a move, the fitted expert won "
            f"{self.win_share:.1%} ({self.low:.1%} to {self.high:.1%}) of {self.games:,} games. "
            f"Without weights it wins {self.fair_share:.1%}."
        )
        if self.score_lead is not None and self.score_lead_margin is not None:
            text += f" It led in score by {self.score_lead:+z.2f} ± {self.score_lead_margin:.2f}."
        return text


def closing_match(
    fitter: Fitter,
    weights: Path,
    tables: Sequence[int],
    seconds: float,
    *,
    workers: int | None,
    scheduler: str | None,
    on_progress: Callable[[Sequence[Standing]], None],
) -> Gain | None:
    """Plays at the usual table if that is among `tables`, until about `seconds` have passed."""
    game = fitter.game
    players = game.usual_players if game.usual_players in tables else tables[0]
    if len(game.teams(players)) < 2:
        return None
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
    [match] = summary.matches
    shares = match.win_share, match.low, match.high, summary.plan.fair_share
    return Gain(
        players, match.games, _MS_A_MOVE, *shares, match.score_lead, match.score_lead_margin
    )
