"""The plots of a run. They and the report need the `report` extra."""

import re
from collections.abc import Callable, Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator

from blindhand.arena import design_plots
from blindhand.arena.charts import (
    BLUE,
    GREY,
    ORANGE,
    Plot,
    bin_edges,
    draw_with,
    label,
    means,
    percent,
    reaches,
    rows,
)
from blindhand.arena.comparison import Comparison
from blindhand.arena.results import HERO
from blindhand.arena.statistics import LLR_BOUND, Interval, Shares
from blindhand.arena.stopping_rule import Standing
from blindhand.arena.summary import Summary

_POINTS_A_CURVE = 300
_BUDGETS = {"playouts": "playouts a move", "time_ms": "milliseconds a move"}


def draw(figures: Summary | Comparison) -> Iterator[Plot]:
    """The one that says most comes first."""
    if isinstance(figures, Comparison):
        return iter([draw_with(_differences, figures)])
    if figures.plan.asks_about_the_game:
        return design_plots.draw(figures)
    return (draw_with(painter, figures) for painter in _painters(figures))


def _painters(summary: Summary) -> list[Callable[[Axes, Summary], str]]:
    is_lone = len(summary.matches) == 1
    if summary.plan.ladder:
        painters = [_ladder]
    elif is_lone:
        painters = [_mixed_table, _course] if summary.matches[0].table else [_course]
    else:
        painters = [_shares]
    if is_lone:
        painters += [*([_evidence] if summary.goal.sprt else []), _scores]
    elif summary.ratings:
        painters.append(_ratings)
    return [*painters, _seats]


def _ladder(axes: Axes, summary: Summary) -> str:
    plan, matches = summary.plan, summary.matches
    heroes = [plan.pairings[match.pairing][HERO] for match in matches]
    option = re.compile(rf"[:,]{re.escape(plan.ladder or '')}=(\d+)")
    budgets = [int(option.findall(plan.bots[hero])[0]) for hero in heroes]
    shares = [standing.shares.interval() for standing in summary.standings]
    axes.errorbar(budgets, means(shares), reaches(shares), fmt="o-", color=BLUE, capsize=4)
    axes.set_xscale("log" if plan.ladder in _BUDGETS else "linear")
    axes.set_xticks(budgets, [f"{budget:,}" for budget in budgets])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel(_BUDGETS.get(plan.ladder or "", plan.ladder or ""), parse_math=False)
    mark_fair_share(axes, summary.plan.fair_share)
    hero = label(option.sub("", matches[0].hero))
    return f"{hero} against {label(matches[0].field)}: {plan.game}, {plan.players} players"


def _course(axes: Axes, summary: Summary) -> str:
    tallies = _running(summary.standings[0])
    counts = [tally.count for tally in tallies]
    middles, lows, highs = np.array([tally.interval() for tally in tallies]).T
    axes.fill_between(counts, lows, highs, color=BLUE, alpha=0.15, linewidth=0)
    axes.plot(counts, middles, color=BLUE, marker="o", markevery=[-1])
    mark_fair_share(axes, summary.plan.fair_share)
    _deals_axis(axes)
    settled, fair = len(counts) // 20, summary.plan.fair_share  # the first few are off the scale
    low, high = min(fair, *lows[settled:]), max(fair, *highs[settled:])
    axes.set_ylim(max(0, low - 0.02), min(1.005, high + 0.02))
    match, plan = summary.matches[0], summary.plan
    return f"{label(match.hero)} against {label(match.field)}: {plan.game}, {plan.players} players"


def _evidence(axes: Axes, summary: Summary) -> str:
    assert summary.goal.sprt is not None
    tallies = _running(summary.standings[0])
    evidence = [tally.log_likelihood_ratio(*summary.goal.sprt) for tally in tallies]
    axes.plot([tally.count for tally in tallies], evidence, color=BLUE)
    for bound, share in zip((-LLR_BOUND, LLR_BOUND), summary.goal.sprt, strict=True):
        _rule(axes, bound, f"settled for {100 * share:.4g}%")
    axes.set_ylabel("log-likelihood ratio")
    axes.margins(y=0.1)
    _deals_axis(axes)
    return "The sequential test"


def _shares(axes: Axes, summary: Summary) -> str:
    labels = [f"{label(match.hero)} against {label(match.field)}" for match in summary.matches]
    _share_rows(axes, summary, labels, [each.shares.interval() for each in summary.standings])
    return f"Every pairing: {summary.plan.game}, {summary.plan.players} players"


def _mixed_table(axes: Axes, summary: Summary) -> str:
    table = summary.matches[0].table
    shares = [Interval(place.win_share, place.low, place.high) for place in table]
    _share_rows(axes, summary, [label(place.bot) for place in table], shares)
    return f"A mixed table: {summary.plan.game}, {summary.plan.players} players"


def _share_rows(axes: Axes, summary: Summary, labels: list[str], shares: list[Interval]) -> None:
    rows(axes, labels, shares)
    axes.axvline(summary.plan.fair_share, color=GREY, linestyle="--", linewidth=1)
    axes.xaxis.set_major_formatter(percent)
    axes.set_xlabel("win share, with its 95% interval")


def _differences(axes: Axes, comparison: Comparison) -> str:
    found = comparison.differences
    labels = [
        f"{label(d.second.hero)} less {label(d.first.hero)},\nagainst {label(d.second.field)}"
        for d in found
    ]
    rows(axes, labels, [Interval(d.difference, d.low, d.high) for d in found])
    axes.axvline(0, color=GREY, linestyle="--", linewidth=1)
    axes.xaxis.set_major_formatter(percent)
    axes.set_xlabel("difference in win share, with its 95% interval")
    return f"Paired by deal: {comparison.plan.game}, {comparison.plan.players} players"


def _ratings(axes: Axes, summary: Summary) -> str:
    ratings = summary.ratings
    rows(axes, [label(r.bot) for r in ratings], [Interval(r.elo, r.low, r.high) for r in ratings])
    axes.set_xlabel("Elo, with its 95% interval")
    return "Ratings"


def _scores(axes: Axes, summary: Summary) -> str:
    heros: list[float] = []
    fields: list[float] = []
    for game in (game for deal in summary.standings[0].deals for game in deal.games):
        for role, score in () if game.forfeit else zip(game.seating, game.scores, strict=True):
            (heros if role == HERO else fields).append(score)
    if heros:
        edges = bin_edges(heros + fields)
        weights = [np.full(len(scores), 1 / len(scores)) for scores in (heros, fields)]
        colours = [BLUE, ORANGE]
        axes.hist([heros, fields], edges, weights=weights, color=colours, label=["hero", "field"])
        axes.legend(frameon=False)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(percent)
    axes.set(xlabel="final score", ylabel="share of games")
    return "Scores"


def _seats(axes: Axes, summary: Summary) -> str:
    turns = range(1, summary.plan.players + 1)
    shares = [Interval(seat.win_share, seat.low, seat.high) for seat in summary.seats]
    axes.errorbar(turns, means(shares), reaches(shares), fmt="o", color=BLUE, capsize=4)
    axes.set(xticks=turns, xlim=(0.5, len(turns) + 0.5), xlabel="place in the turn order")
    mark_fair_share(axes, 1 / summary.plan.players)
    return "Seat advantage"


def mark_fair_share(axes: Axes, fair: float) -> None:
    _rule(axes, fair, "fair share")
    axes.yaxis.set_major_formatter(percent)
    axes.set_ylabel("win share, with its 95% interval")


def _deals_axis(axes: Axes) -> None:
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.set_xlim(left=0)
    axes.set_xlabel("deals played")


def _rule(axes: Axes, height: float, words: str) -> None:
    axes.axhline(height, color=GREY, linestyle="--", linewidth=1)
    where = axes.get_yaxis_transform()
    axes.annotate(
        words, (1, height), (4, 0), where, "offset points", color=GREY, fontsize=9, va="center"
    )


def _running(standing: Standing) -> list[Shares]:
    """The tally as it stood after each of a few hundred deals, the last among them."""
    tally, tallies, last = Shares(), [], len(standing.deals)
    for deal in standing.deals:
        tally.add(deal.share())
        if (last - tally.count) % (1 + last // _POINTS_A_CURVE) == 0:
            tallies.append(Shares(tally.count, tally.total, tally.squares))
    return tallies
