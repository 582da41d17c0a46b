"""Two stored runs of the same deals, compared deal by deal. The names are what `--json` prints."""

import os
from operator import attrgetter
from statistics import fmean
from typing import Any

from msgspec import Struct, to_builtins

from blindhand.arena.archive import read_summary
from blindhand.arena.results import Deal, Plan
from blindhand.arena.statistics import margin_of_error, paired_interval
from blindhand.arena.summary import Match, Summary, mean_scores
from blindhand.core.errors import FailedPreconditionError, quote

_SAME_DEALS = ("game", "players", "seed", "options", "components", "teams", "sweep")


class Run(Struct):
    """One match, over the deals that both runs played."""

    hero: str
    field: str
    win_share: float
    ms_per_move: float


class Difference(Struct, kw_only=True):
    """The second run's figure less the first's."""

    first: Run
    second: Run
    deals: int
    deals_that_differ: int
    difference: float
    low: float
    high: float
    is_significant: bool
    score_lead: float | None
    score_lead_margin: float | None


class Comparison(Struct):
    plan: Plan
    """The first run's."""

    differences: list[Difference]
    warnings: list[str]

    def as_json(self) -> dict[str, Any]:
        """A lone difference's figures stand at the top too."""
        return {
            "game": self.plan.game,
            "players": self.plan.players,
            "seed": self.plan.seed,
            **(to_builtins(self.differences[0]) if len(self.differences) == 1 else {}),
            "differences": to_builtins(self.differences),
            "warnings": self.warnings,
        }


def compare(first: str | os.PathLike[str], second: str | os.PathLike[str]) -> Comparison:
    """How much more the second results file's hero wins than the first's, on the same deals."""
    one, other = read_summary(first), read_summary(second)
    for path, summary in ((first, one), (second, other)):
        if not summary.matches:
            raise FailedPreconditionError(f"{path} holds no deal to count yet")
        if summary.failure:
            raise FailedPreconditionError(f"{path}: {summary.failure}")
    for name in _SAME_DEALS:
        if (mine := getattr(one.plan, name)) != (theirs := getattr(other.plan, name)):
            raise FailedPreconditionError(
                f"the runs did not play the same deals: {first} has {name} {quote(str(mine))}, "
                f"and {second} has {quote(str(theirs))}"
                + "; give the second run the first's --seed"
                * (name == "seed")
            )
    warnings = [*one.warnings, *other.warnings]
    if one.plan.move_cap != other.plan.move_cap:
        warnings.append(f"the move caps differ: {one.plan.move_cap} and {other.plan.move_cap}")
    if one.goal.sprt or other.goal.sprt:
        warnings.append("--sprt stops a run when its share is extreme, which biases a comparison")
    differences, pairs = [], _counterparts(one, other)
    for a, b in pairs:
        deals = one.standings[a].deals, other.standings[b].deals
        if len(deals[0]) != len(deals[1]):
            counts = " and ".join(f"{len(each):,}" for each in deals)
            warnings.append(f"the runs have {counts} deals; only those in both are compared")
        both = list(zip(*deals, strict=False))
        differences.append(_difference(one.matches[a], other.matches[b], both))
    matched = len({a for a, _ in pairs}) + len({b for _, b in pairs})
    if left_out := len(one.matches) + len(other.matches) - matched:
        warnings.append(f"left out: {left_out} of the matches, which the other run does not have")
    return Comparison(one.plan, differences, list(dict.fromkeys(warnings)))


def _counterparts(one: Summary, other: Summary) -> list[tuple[int, int]]:
    """Where bots were only replaced, matches in the same places. Or else those of the same bots."""
    bots = zip(one.plan.bots, other.plan.bots, strict=False)
    is_reordered = any(mine != theirs and mine in other.plan.bots for mine, theirs in bots)
    by_place = len(one.plan.pairings) == len(other.plan.pairings) == 1 or (
        one.plan.pairings == other.plan.pairings and not is_reordered
    )
    key = attrgetter("pairing") if by_place else attrgetter("hero", "field")
    places = {key(match): b for b, match in enumerate(other.matches)}
    pairs = [(a, places[key(match)]) for a, match in enumerate(one.matches) if key(match) in places]
    if not pairs:
        raise FailedPreconditionError("the runs differ in shape, and have no match in common")
    return pairs


def _difference(first: Match, second: Match, both: list[tuple[Deal, Deal]]) -> Difference:
    def run(match: Match, deals: list[Deal]) -> Run:
        share = fmean(deal.share() for deal in deals)
        return Run(match.hero, match.field, share, match.hero_side.ms_per_move)

    gains = [after.share() - before.share() for before, after in both]
    leads = []
    for before, after in both:
        if (old := mean_scores(before)) and (new := mean_scores(after)):
            leads.append((new[0] - new[1]) - (old[0] - old[1]))
    mean, low, high = paired_interval(gains, len(both[0][0].games))
    return Difference(
        first=run(first, [before for before, _ in both]),
        second=run(second, [after for _, after in both]),
        deals=len(both),
        deals_that_differ=sum(abs(gain) > 1e-9 for gain in gains),
        difference=mean,
        low=low,
        high=high,
        is_significant=low > 0 or high < 0,
        score_lead=fmean(leads) if leads else None,
        score_lead_margin=margin_of_error(leads),
    )
