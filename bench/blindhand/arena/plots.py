"""The plots of a run. Only this module and report.py need the `report` extra."""

import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from blindhand.arena.comparison import Comparison
from blindhand.arena.results import HERO
from blindhand.arena.statistics import LLR_BOUND, Interval, Shares
from blindhand.arena.stopping_rule import Standing
from blindhand.arena.summary import Summary

T = TypeVar("T")

_BLUE, _ORANGE, _GREY = "#1f5fa8", "#d9822b", "#6b7280"
_POINTS_A_CURVE = 300
_LONGEST_LABEL = 40
_BUDGETS = {"playouts": "playouts a move", "time_ms": "milliseconds a move"}


class Plot(NamedTuple):
    title: str
    figure: Figure


def draw(figures: Summary | Comparison) -> Iterator[Plot]:
    """The one that says most comes first."""
    if isinstance(figures, Comparison):
        return iter([draw_with(_differences, figures)])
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


def draw_with(painter: Callable[[Axes, T], str], figures: T) -> Plot:
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e5e7eb")
    axes.set_axisbelow(True)
    title = painter(axes, figures)
    # Matplotlib's own wrapping reads dollar signs as mathematics, whatever parse_math says.
    figure.suptitle(textwrap.fill(title, 75), fontsize=11, parse_math=False)
    return Plot(title, figure)


def _ladder(axes: Axes, summary: Summary) -> str:
    plan, matches = summary.plan, summary.matches
    heroes = [plan.pairings[match.pairing][HERO] for match in matches]
    option = re.compile(rf"[:,]{re.escape(plan.ladder or '')}=(\d+)")
    budgets = [int(option.findall(plan.bots[hero])[0]) for hero in heroes]
    shares = [standing.shares.interval() for standing in summary.standings]
    axes.errorbar(budgets, _means(shares), _reaches(shares), fmt="o-", color=_BLUE, capsize=4)
    axes.set_xscale("log" if plan.ladder in _BUDGETS else "linear")
    axes.set_xticks(budgets, [f"{budget:,}" for budget in budgets])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel(_BUDGETS.get(plan.ladder or "", plan.ladder or ""), parse_math=False)
    mark_fair_share(axes, summary.plan.fair_share)
    hero = _label(option.sub("", matches[0].hero))
    return f"{hero} against {_label(matches[0].field)}: {plan.game}, {plan.players} players"


def _course(axes: Axes, summary: Summary) -> str:
    tallies = _running(summary.standings[0])
    counts = [tally.count for tally in tallies]
    means, lows, highs = np.array([tally.interval() for tally in tallies]).T
    axes.fill_between(counts, lows, highs, color=_BLUE, alpha=0.15, linewidth=0)
    axes.plot(counts, means, color=_BLUE, marker="o", markevery=[-1])
    mark_fair_share(axes, summary.plan.fair_share)
    _deals_axis(axes)
    settled, fair = len(counts) // 20, summary.plan.fair_share  # the first few are off the scale
    low, high = min(fair, *lows[settled:]), max(fair, *highs[settled:])
    axes.set_ylim(max(0, low - 0.02), min(1.005, high + 0.02))
    match, plan = summary.matches[0], summary.plan
    return (
        f"{_label(match.hero)} against {_label(match.field)}: {plan.game}, {plan.players} players"
    )


def _evidence(axes: Axes, summary: Summary) -> str:
    assert summary.goal.sprt is not None
    tallies = _running(summary.standings[0])
    evidence = [tally.log_likelihood_ratio(*summary.goal.sprt) for tally in tallies]
    axes.plot([tally.count for tally in tallies], evidence, color=_BLUE)
    for bound, share in zip((-LLR_BOUND, LLR_BOUND), summary.goal.sprt, strict=True):
        _rule(axes, bound, f"settled for {100 * share:.4g}%")
    axes.set_ylabel("log-likelihood ratio")
    axes.margins(y=0.1)
    _deals_axis(axes)
    return "The sequential test"


def _shares(axes: Axes, summary: Summary) -> str:
    labels = [f"{_label(match.hero)} against {_label(match.field)}" for match in summary.matches]
    _share_rows(axes, summary, labels, [each.shares.interval() for each in summary.standings])
    return f"Every pairing: {summary.plan.game}, {summary.plan.players} players"


def _mixed_table(axes: Axes, summary: Summary) -> str:
    table = summary.matches[0].table
    shares = [Interval(place.win_share, place.low, place.high) for place in table]
    _share_rows(axes, summary, [_label(place.bot) for place in table], shares)
    return f"A mixed table: {summary.plan.game}, {summary.plan.players} players"


def _share_rows(axes: Axes, summary: Summary, labels: list[str], shares: list[Interval]) -> None:
    _rows(axes, labels, shares)
    axes.axvline(summary.plan.fair_share, color=_GREY, linestyle="--", linewidth=1)
    axes.xaxis.set_major_formatter(_percent)
    axes.set_xlabel("win share, with its 95% interval")


def _differences(axes: Axes, comparison: Comparison) -> str:
    found = comparison.differences
    labels = [
        f"{_label(d.second.hero)} less {_label(d.first.hero)},\nagainst {_label(d.second.field)}"
        for d in found
    ]
    _rows(axes, labels, [Interval(d.difference, d.low, d.high) for d in found])
    axes.axvline(0, color=_GREY, linestyle="--", linewidth=1)
    axes.xaxis.set_major_formatter(_percent)
    axes.set_xlabel("difference in win share, with its 95% interval")
    return f"Paired by deal: {comparison.plan.game}, {comparison.plan.players} players"


def _ratings(axes: Axes, summary: Summary) -> str:
    ratings = summary.ratings
    _rows(axes, [_label(r.bot) for r in ratings], [Interval(r.elo, r.low, r.high) for r in ratings])
    axes.set_xlabel("Elo, with its 95% interval")
    return "Ratings"


def _scores(axes: Axes, summary: Summary) -> str:
    heros: list[float] = []
    fields: list[float] = []
    for game in (game for deal in summary.standings[0].deals for game in deal.games):
        for role, score in () if game.forfeit else zip(game.seating, game.scores, strict=True):
            (heros if role == HERO else fields).append(score)
    if heros:
        low, high = min(heros + fields), max(heros + fields)
        is_whole = all(score == int(score) for score in heros + fields)
        step = 1 + (high - low) // 30
        edges = (np.arange(low, high + step + 1, step) - 0.5).tolist() if is_whole else 30
        weights = [np.full(len(scores), 1 / len(scores)) for scores in (heros, fields)]
        colours = [_BLUE, _ORANGE]
        axes.hist([heros, fields], edges, weights=weights, color=colours, label=["hero", "field"])
        axes.legend(frameon=False)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(_percent)
    axes.set(xlabel="final score", ylabel="share of games")
    return "Scores"


def _seats(axes: Axes, summary: Summary) -> str:
    turns = range(1, summary.plan.players + 1)
    shares = [Interval(seat.win_share, seat.low, seat.high) for seat in summary.seats]
    axes.errorbar(turns, _means(shares), _reaches(shares), fmt="o", color=_BLUE, capsize=4)
    axes.set(xticks=turns, xlim=(0.5, len(turns) + 0.5), xlabel="place in the turn order")
    mark_fair_share(axes, 1 / summary.plan.players)
    return "Seat advantage"


def _rows(axes: Axes, labels: list[str], intervals: list[Interval]) -> None:
    places = range(len(labels))
    axes.errorbar(
        _means(intervals), places, xerr=_reaches(intervals), fmt="o", color=_BLUE, capsize=4
    )
    axes.set_yticks(places, labels, parse_math=False)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    if figure := axes.get_figure(root=True):
        figure.set_figheight(1.3 + 0.3 * len(labels))


def mark_fair_share(axes: Axes, fair: float) -> None:
    _rule(axes, fair, "fair share")
    axes.yaxis.set_major_formatter(_percent)
    axes.set_ylabel("win share, with its 95% interval")


def _deals_axis(axes: Axes) -> None:
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.set_xlim(left=0)
    axes.set_xlabel("deals played")


def _rule(axes: Axes, height: float, words: str) -> None:
    axes.axhline(height, color=_GREY, linestyle="--", linewidth=1)
    where = axes.get_yaxis_transform()
    axes.annotate(
        words, (1, height), (4, 0), where, "offset points", color=_GREY, fontsize=9, va="center"
    )


def _running(standing: Standing) -> list[Shares]:
    """The tally as it stood after each of a few hundred deals, the last among them."""
    tally, tallies, last = Shares(), [], len(standing.deals)
    for deal in standing.deals:
        tally.add(deal.share())
        if (last - tally.count) % (1 + last // _POINTS_A_CURVE) == 0:
            tallies.append(Shares(tally.count, tally.total, tally.squares))
    return tallies


def _means(intervals: Sequence[Interval]) -> list[float]:
    return [each.mean for each in intervals]


def _reaches(intervals: Sequence[Interval]) -> list[list[float]]:
    return [
        [max(0, each.mean - each.low) for each in intervals],
        [max(0, each.high - each.mean) for each in intervals],
    ]


def _percent(share: float, _place: float) -> str:
    return f"{100 * share:z.4g}%"


def _label(bot: str) -> str:
    bot = "".join(c if c.isprintable() else " " for c in bot)  # SVG allows no control characters
    return bot if len(bot) <= _LONGEST_LABEL else "..." + bot[3 - _LONGEST_LABEL :]
