"""A summary in words and rows, for the terminal and the HTML report alike."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from blindhand.arena import design_text
from blindhand.arena.cells import Grid, figure, points, share
from blindhand.arena.comparison import Comparison, Difference
from blindhand.arena.results import Goal, Plan
from blindhand.arena.statistics import ERROR_RATE
from blindhand.arena.summary import Match, Side, Summary, sides_by_name


class Text(NamedTuple):
    headline: str
    grids: list[Grid]
    remarks: list[str]


def describe(figures: Summary | Comparison) -> Text:
    if isinstance(figures, Comparison):
        return _describe_comparison(figures)
    return Text(_headline(figures.plan), _grids(figures), list(_remarks(figures)))


def _describe_comparison(comparison: Comparison) -> Text:
    grids = []
    for each in comparison.differences:
        runs = each.first, each.second
        lead = figure(each.score_lead, each.score_lead_margin, "+z")
        rows = [
            ["hero", *(run.hero for run in runs), ""],
            ["field", *(run.field for run in runs), ""],
            [
                "win share",
                *(f"{run.win_share:.1%}" for run in runs),
                points(each.difference, each.low, each.high),
            ],
            ["lead in score", "", "", lead],
            ["ms a move", *(f"{run.ms_per_move:,.2f}" for run in runs), ""],
            ["deals (that differ)", "", "", f"{each.deals:,} ({each.deals_that_differ:,})"],
        ]
        if comparison.plan.aim == "score":
            del rows[2]
        grids.append(
            Grid(
                _finding(each, comparison.plan),
                ["", "first", "second", "second less first"],
                rows,
                3,
            )
        )
    remark = "A difference in win share is in points. Intervals are 95%, paired by deal."
    return Text(_headline(comparison.plan), grids, [remark])


def _finding(each: Difference, plan: Plan) -> str:
    if plan.aim == "score":
        return "The difference in score"
    if not each.is_significant:
        return "No significant difference"
    return f"The second run's hero wins {'more' if each.difference > 0 else 'less'}"


def _headline(plan: Plan) -> str:
    options = (f"{path}={value!s:.40}" for path, value in _leaves(plan.options))
    return ", ".join([plan.game, plan.table, f"seed {plan.seed}", *options])


def _grids(summary: Summary) -> list[Grid]:
    matches = summary.matches
    if summary.plan.asks_about_the_game:
        return list(design_text.grids(summary))
    if len(matches) == 1:
        found = [_mixed_table(matches[0]) if matches[0].table else _sides(matches[0], summary.plan)]
    else:
        strength = _STRENGTH | ({"gain, points": _gain} if summary.plan.ladder else {})
        found = [_by_match("Strength", matches, strength), _by_match("Play", matches, _PLAY)]
    if summary.ratings:
        rows = [
            [r.bot, f"{r.elo:+z.0f} ({r.low:+z.0f} to {r.high:+z.0f})"] for r in summary.ratings
        ]
        found.append(Grid("Ratings", ["bot", "Elo"], rows))
    if plan_labels := summary.plan.labels:
        labelled = zip(plan_labels, summary.plan.bots, strict=True)
        found.append(Grid("Bots", ["label", "bot"], [list(row) for row in labelled if row[0]], 2))
    rows = [[str(place), share(seat)] for place, seat in enumerate(summary.seats, 1)]
    return [*found, Grid("Seat advantage", ["place in the turn order", "win share"], rows)]


def _remarks(summary: Summary) -> Iterator[str]:
    """What the grids leave out: why each match stopped, and what went wrong in it."""
    plan = summary.plan
    fair = f"A fair share is {plan.fair_share:.1%}. " if plan.aim == "contest" else ""
    yield f"{fair}Intervals are 95%, clustered by deal."
    yield from design_text.remarks(summary)
    if len(plan.bots) == 2 and len(set(plan.bots)) == 1 and plan.aim == "contest":
        yield "To learn about the game, give the bot once: then no game is played twice."
    for match in summary.matches:
        who = f"{plan.title(match.pairing)}: " if len(summary.matches) > 1 else ""
        if verdict := _verdict(match, summary.goal):
            yield who + verdict
        for bot, side in sides_by_name(match):
            if side.forfeits:
                counts = ", ".join(f"{count:,} {fault}" for fault, count in side.forfeits.items())
                yield f"{who}Forfeits by {bot}: {counts}. The first was in {side.first_forfeit}"


def _verdict(match: Match, goal: Goal) -> str:
    if match.stopped_by is None:
        return f"Unfinished, after {match.deals:,} deals."
    if goal.sprt:
        lower, upper = (f"{100 * bound:.4g}%" for bound in goal.sprt)
        if match.stopped_by == "deals":
            return f"Not settled between {lower} and {upper} in {match.deals:,} deals."
        chosen, other = (upper, lower) if match.stopped_by == "sprt_upper" else (lower, upper)
        return f"Settled for {chosen} rather than {other}, at a {ERROR_RATE:.0%} risk of error."
    if goal.within and match.stopped_by == "deals":
        return f"Not within {100 * goal.within:.4g} points after {match.deals:,} deals."
    return ""


def _mixed_table(match: Match) -> Grid:
    headings = ["bot", "seats", "win share", "less the hero's", "mean score", "ms a move"]
    rows = [
        [
            place.bot,
            str(place.seats),
            share(place),
            points(place.gap, place.gap_low, place.gap_high) if role else "",
            figure(place.side.mean_score),
            f"{place.side.ms_per_move:,.2f}",
        ]
        for role, place in enumerate(match.table)
    ]
    title = f"A mixed table: {match.games:,} games of {match.deals:,} deals"
    return Grid(f"{title}, {match.capped:,} at the cap", headings, rows)


def _sides(match: Match, plan: Plan) -> Grid:
    sides = match.hero_side, match.field_side

    def both(label: str, cell: Callable[[Side], str]) -> list[str]:
        return [label, *map(cell, sides)]

    rivals = len(plan.sides) - 1
    rows = [
        ["win share", share(match), f"{(1 - match.win_share) / rivals:.1%}"],
        ["Elo", _elo(match), ""],
        ["mean score", _score(match), figure(match.field_side.mean_score)],
        ["lead in score", figure(match.score_lead, match.score_lead_margin, "+z"), ""],
        both("ms a move", lambda side: f"{side.ms_per_move:,.2f}"),
        both("longest move, ms", lambda side: f"{side.longest_ms:,.1f}"),
        both("playouts a move", lambda side: f"{side.playouts_per_move:,.0f}"),
        both("depth in the tree", lambda side: figure(side.mean_depth or None)),
        both("forfeits", lambda side: f"{sum(side.forfeits.values()):,}"),
        ["games (deals)", f"{match.games:,} ({match.deals:,})", ""],
        ["moves a game", f"{match.moves_per_game:,.1f}", ""],
        ["games at the cap", f"{match.capped:,}", ""],
    ]
    return Grid(f"{match.hero} against {match.field}", ["", "hero", "field"], rows)


def _elo(match: Match) -> str:
    low = "-inf" if match.elo_low is None else f"{match.elo_low:+z.0f}"
    high = "+inf" if match.elo_high is None else f"{match.elo_high:+z.0f}"
    return f"{match.elo or 0:+z.0f} ({low} to {high})"


def _score(match: Match) -> str:
    return figure(match.mean_score, match.mean_score_margin)


def _gain(match: Match) -> str:
    margin = "" if match.gain_margin is None else f" ± {100 * match.gain_margin:.1f}"
    return "" if match.gain is None else f"{100 * match.gain:+z.1f}{margin}"


_STRENGTH: dict[str, Callable[[Match], str]] = {
    "win share": share,
    "Elo": lambda match: f"{match.elo or 0:+z.0f}",
    "games": lambda match: f"{match.games:,}",
}
_PLAY: dict[str, Callable[[Match], str]] = {
    "mean score": _score,
    "ms a move": lambda m: f"{m.hero_side.ms_per_move:,.2f} / {m.field_side.ms_per_move:,.2f}",
    "capped": lambda match: f"{match.capped:,}",
    "forfeits": lambda match: f"{match.forfeits:,}",
}


def _by_match(title: str, matches: list[Match], columns: dict[str, Callable[[Match], str]]) -> Grid:
    rows = [[m.hero, m.field, *(cell(m) for cell in columns.values())] for m in matches]
    return Grid(title, ["hero", "field", *columns], rows, labels=2)


def _leaves(tree: dict[str, Any]) -> Iterator[tuple[str, object]]:
    for name, value in tree.items():
        yield from _leaves(value) if isinstance(value, dict) else [(name, value)]
