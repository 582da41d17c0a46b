"""The figures about a game's design, and a sweep's differences, in words and rows."""

from collections.abc import Callable, Iterator

from blindhand.arena.cells import Grid, figure, points, share
from blindhand.arena.design import Design, Estimate, Spread
from blindhand.arena.results import Plan
from blindhand.arena.statistics import FALSE_FLAGS
from blindhand.arena.summary import Match, Summary

_CARDS_AT_EACH_END = 8


def grids(summary: Summary) -> Iterator[Grid]:
    plan, matches = summary.plan, summary.matches
    yield _results(plan, matches)
    if any(match.difference for match in matches):
        yield _differences(plan, matches)
    if plan.aim == "contest":
        headings = ["place in the turn order", *(plan.title(match.pairing) for match in matches)]
        by_place = enumerate(zip(*(match.seats for match in matches), strict=True), 1)
        rows = [[str(place), *map(share, seats)] for place, seats in by_place]
        yield Grid("Seat advantage", headings, rows)
    for match in matches:
        if design := match.design:
            where = f": {plan.title(match.pairing)}" if len(matches) > 1 else ""
            yield from _kinds(design, where)
            yield from _cards(design, where)


def remarks(summary: Summary) -> Iterator[str]:
    plan = summary.plan
    for match in summary.matches:
        if match.design:
            where = f"{plan.title(match.pairing)}: " if len(summary.matches) > 1 else ""
            if findings := " ".join(_findings(plan, match.design)):
                yield where + findings
    if any(match.design and match.design.cards for match in summary.matches):
        yield f"The cards' intervals hold all together in {1 - FALSE_FLAGS:.0%} of runs."


def share_name(plan: Plan) -> str:
    if plan.aim != "contest":
        return "success"
    return "first side's win share" if plan.is_self_play else "hero's win share"


def _findings(plan: Plan, design: Design) -> Iterator[str]:
    places = [("more", design.favoured_places), ("less", design.hindered_places)]
    for word, found in places:
        if found:
            yield f"Places that win {word} than their share: {', '.join(map(str, found))}."
    if plan.aim == "contest" and not (design.favoured_places or design.hindered_places):
        yield "No place in the turn order stands out."
    flagged = [card for card in design.cards if card.stands_out]
    for word, sign in ("help", 1), ("hurt", -1):
        if names := [card.card for card in flagged[::sign] if sign * card.worth.mean > 0]:
            yield f"Cards that {word}: {', '.join(names)}."
    if design.cards and not flagged:
        yield "No card stands out."


def _results(plan: Plan, matches: list[Match]) -> Grid:
    def of_design(cell: Callable[[Design], str]) -> Callable[[Match], str]:
        return lambda match: cell(match.design) if match.design else ""

    cells: dict[str, Callable[[Match], str]] = {
        "games": lambda match: f"{match.games:,}",
        share_name(plan): lambda match: "" if plan.aim == "score" else share(match),
        "its mean score": lambda match: figure(match.mean_score, match.mean_score_margin),
        "scores: median (middle 80%)": of_design(lambda design: _spread(design.scores)),
        "moves a game": lambda match: f"{match.moves_per_game:,.1f}",
        "moves: median (middle 80%)": of_design(lambda design: _spread(design.lengths)),
        "ties": of_design(lambda design: _percent(design.ties)),
        "turns with no choice": of_design(lambda d: f"{d.choices.forced:.1%}" if d.choices else ""),
        "legal moves in the others": of_design(
            lambda d: figure(d.choices.mean) if d.choices else ""
        ),
        "games at the cap": lambda match: f"{match.capped:,}",
        "ms a move": lambda match: f"{match.hero_side.ms_per_move:,.2f}",
    }
    rows = [[name, *map(cell, matches)] for name, cell in cells.items()]
    headings = ["", *(plan.title(match.pairing) for match in matches)]
    bots = f"{matches[0].hero} against {matches[0].field}"
    title = "Self-play" if plan.is_self_play else bots
    return Grid(title, headings, [row for row in rows if any(row[1:])])


def _differences(plan: Plan, matches: list[Match]) -> Grid:
    found = [match.difference for match in matches if match.difference]
    shares = {share_name(plan): [it.win_share for it in found], "ties": [it.ties for it in found]}
    for place, seats in enumerate(zip(*(it.seats for it in found), strict=True), 1):
        shares[f"place {place}"] = list(seats)
    rows = [
        [f"{name}, points", *(points(it.mean, it.low, it.high) for it in row if it)]
        for name, row in shares.items()
        if all(row)
    ]
    rows += [
        ["mean score", *(figure(it.mean_score, it.mean_score_margin, "+z") for it in found)],
        ["moves a game", *(figure(it.moves_per_game, it.moves_margin, "+z") for it in found)],
    ]
    first, *others = (plan.title(match.pairing) for match in matches)
    return Grid(f"Less {first}, on the same deals", ["", *others], rows)


def _kinds(design: Design, where: str) -> Iterator[Grid]:
    rows = [
        [
            kind.kind,
            f"{kind.offered:,}",
            f"{kind.share:.1%}" + ("" if kind.margin is None else f" ± {100 * kind.margin:.1f}"),
        ]
        for kind in design.kinds
    ]
    if len(rows) > 1:
        yield Grid(f"Kinds of move{where}", ["kind", "turns on offer", "chosen"], rows)


def _cards(design: Design, where: str) -> Iterator[Grid]:
    cards, title = design.cards, "What being dealt a card is worth"
    if len(cards) > 2 * _CARDS_AT_EACH_END:
        title += f", for the best and worst of {len(cards)}"
        cards = cards[:_CARDS_AT_EACH_END] + cards[-_CARDS_AT_EACH_END:]
    rows = [
        [
            card.card,
            f"{card.dealt:,}",
            points(won.mean, won.low, won.high) if (won := card.win_share) else "-",
            figure(card.score.mean, card.score.high - card.score.mean, "+z"),
        ]
        for card in cards
    ]
    if rows:
        yield Grid(title + where, ["card", "dealt", "win share, points", "score"], rows)


def _spread(spread: Spread) -> str:
    return f"{spread.median:g} ({spread.low:g} to {spread.high:g})"


def _percent(it: Estimate | None) -> str:
    return f"{it.mean:.1%} ({it.low:.1%} to {it.high:.1%})" if it else ""
