"""The plots about a game's design. The runs of a sweep share each plot, in a colour each."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from blindhand.arena.charts import GREY, Plot, bin_edges, draw_with, label, percent, reaches, rows
from blindhand.arena.design import Design
from blindhand.arena.design_text import share_name
from blindhand.arena.results import Outcome
from blindhand.arena.statistics import Interval
from blindhand.arena.summary import Summary

Series = Sequence[dict[str, Interval]]


def draw(summary: Summary) -> Iterator[Plot]:
    designs, aim = _designs(summary), summary.plan.aim
    wanted = [
        (_runs, len(summary.matches) > 1 or aim != "contest"),
        (_seats, aim == "contest"),
        (_lengths, True),
        (_scores, True),
        (_ties, aim == "contest" and len(designs) > 1),
        (_choices, any(design.choices for _, design in designs)),
        (_kinds, any(len(design.kinds) > 1 for _, design in designs)),
        (_cards, any(design.cards for _, design in designs)),
    ]
    return (draw_with(painter, summary) for painter, is_wanted in wanted if is_wanted)


def _designs(summary: Summary) -> list[tuple[str, Design]]:
    return [(summary.plan.title(it.pairing), it.design) for it in summary.matches if it.design]


def _titles(summary: Summary) -> list[str]:
    return [label(summary.plan.title(match.pairing)) for match in summary.matches]


def _runs(axes: Axes, summary: Summary) -> str:
    plan, matches = summary.plan, summary.matches
    if plan.aim == "score":
        found = [_around(match.mean_score or 0, match.mean_score_margin) for match in matches]
        axes.set_xlabel("mean score, with its 95% interval")
    else:
        found = [Interval(match.win_share, match.low, match.high) for match in matches]
        axes.xaxis.set_major_formatter(percent)
        axes.set_xlabel(f"{share_name(plan)}, with its 95% interval")
    rows(axes, _titles(summary), found)
    return f"{plan.game}, {plan.table}"


def _seats(axes: Axes, summary: Summary) -> str:
    series = [
        {f"place {n}": Interval(it.win_share, it.low, it.high) for n, it in enumerate(m.seats, 1)}
        for m in summary.matches
    ]
    _side_by_side(axes, _titles(summary), series)
    axes.axvline(1 / summary.plan.players, color=GREY, linestyle="--", linewidth=1)
    axes.set_xlabel("win share, with its 95% interval")
    return "Seat advantage"


def _ties(axes: Axes, summary: Summary) -> str:
    found = [(label(title), it.ties) for title, it in _designs(summary) if it.ties]
    rows(axes, [title for title, _ in found], [Interval(t.mean, t.low, t.high) for _, t in found])
    axes.xaxis.set_major_formatter(percent)
    axes.set_xlabel("share of games, with its 95% interval")
    return "Ties"


def _lengths(axes: Axes, summary: Summary) -> str:
    _histogram(axes, summary, lambda game: [game.length])
    axes.set(xlabel="moves", ylabel="share of games")
    return "Lengths"


def _scores(axes: Axes, summary: Summary) -> str:
    _histogram(axes, summary, lambda game: game.scores)
    axes.set(xlabel="final score", ylabel="share of seats")
    return "Scores"


def _choices(axes: Axes, summary: Summary) -> str:
    _histogram(axes, summary, lambda game: list(Counter(game.choices).elements()))
    axes.set(xlabel="legal moves", ylabel="share of turns")
    return "Choices in a turn"


def _kinds(axes: Axes, summary: Summary) -> str:
    titles, designs = zip(*_designs(summary), strict=True)
    series = [{it.kind: _around(it.share, it.margin) for it in each.kinds} for each in designs]
    _side_by_side(axes, titles, series)
    axes.set_xlabel("chosen when on offer, with its 95% interval")
    return "Kinds of move"


def _cards(axes: Axes, summary: Summary) -> str:
    titles, designs = zip(*_designs(summary), strict=True)
    series = [
        {it.card: Interval(it.worth.mean, it.worth.low, it.worth.high) for it in each.cards}
        for each in designs
    ]
    is_score = summary.plan.aim == "score"
    _side_by_side(axes, titles, series, are_shares=not is_score)
    axes.axvline(0, color=GREY, linestyle="--", linewidth=1)
    axes.set_xlabel(f"{'score' if is_score else 'win share'} with the card, less that without it")
    return "What being dealt a card is worth"


def _around(mean: float, margin: float | None) -> Interval:
    return Interval(mean, mean - (margin or 0), mean + (margin or 0))


def _side_by_side(
    axes: Axes, titles: Sequence[str], series: Series, *, are_shares: bool = True
) -> None:
    names = list(dict.fromkeys(name for each in series for name in each))
    for number, (title, each) in enumerate(zip(titles, series, strict=True)):
        shift = 0.7 * ((number + 0.5) / len(series) - 0.5)
        heights, found = [names.index(name) + shift for name in each], list(each.values())
        means = [it.mean for it in found]
        axes.errorbar(means, heights, xerr=reaches(found), fmt="o", ms=4, label=label(title))
    axes.set_yticks(range(len(names)), list(map(label, names)), parse_math=False)
    axes.set_ylim(len(names) - 0.5, -0.5)
    if are_shares:
        axes.xaxis.set_major_formatter(percent)
    if figure := axes.get_figure(root=True):
        figure.set_figheight(1.6 + (0.1 + 0.1 * len(series)) * len(names))
    _legend(axes, len(series))


def _histogram(axes: Axes, summary: Summary, of: Callable[[Outcome], Sequence[float]]) -> None:
    runs: list[tuple[str, list[float]]] = []
    for title, standing in zip(_titles(summary), summary.standings, strict=True):
        games = (game for deal in standing.deals for game in deal.games if not game.forfeit)
        if values := [value for game in games for value in of(game)]:
            runs.append((title, values))
    if runs:
        titles, series = zip(*runs, strict=True)
        weights = [np.full(len(each), 1 / len(each)) for each in series]
        edges = bin_edges([value for each in series for value in each])
        axes.hist(series, edges, weights=weights, label=titles)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(percent)
    _legend(axes, len(runs))


def _legend(axes: Axes, count: int) -> None:
    if count > 1:
        for text in axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1)).get_texts():
            text.set_parse_math(False)
