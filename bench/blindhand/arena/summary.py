"""The figures of a run. They are what `--json` prints, so their names are a promise."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import pairwise
from statistics import fmean
from typing import Any

from msgspec import Struct, to_builtins

from blindhand.arena.design import Design, Estimate, design_of, tie_share
from blindhand.arena.results import HERO, Clock, Deal, Fault, Goal, Plan
from blindhand.arena.statistics import (
    Interval,
    Shares,
    elo,
    fit_ratings,
    margin_of_error,
    paired_interval,
)
from blindhand.arena.stopping_rule import Standing, Stop


class Side(Struct, kw_only=True):
    """The hero, or an average seat of the field."""

    mean_score: float | None
    ms_per_move: float
    longest_ms: float
    playouts_per_move: float
    mean_depth: float
    forfeits: dict[Fault, int]
    first_forfeit: str | None


class SeatShare(Struct):
    win_share: float
    low: float
    high: float


class Place(Struct, kw_only=True):
    """One bot of a mixed table. Its shares are those of one of its seats."""

    bot: str
    seats: int
    win_share: float
    low: float
    high: float
    gap: float
    """Its share less the hero's, paired by deal."""

    gap_low: float
    gap_high: float
    side: Side


class Change(Struct, kw_only=True):
    """A Change is one match's figures less the first's, on the deals that both played."""

    deals: int
    win_share: Estimate | None
    seats: list[Estimate]
    ties: Estimate | None
    mean_score: float | None
    mean_score_margin: float | None
    moves_per_game: float
    moves_margin: float | None


class Match(Struct, kw_only=True):
    pairing: int
    hero: str
    field: str
    win_share: float
    low: float
    high: float
    games: int
    deals: int
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    """None after a clean sweep, which sets no bound on that side."""

    mean_score: float | None
    mean_score_margin: float | None
    score_lead: float | None
    score_lead_margin: float | None
    seats: list[SeatShare]
    moves_per_game: float
    capped: int
    forfeits: int
    hero_side: Side
    field_side: Side
    stopped_by: Stop | None
    llr: float | None
    gain: float | None = None
    """In a ladder, the win share above that of the budget before, on the deals that both played."""

    gain_margin: float | None = None
    table: list[Place] = []
    """Where the field is mixed: the hero, and then the others."""

    design: Design | None = None
    difference: Change | None = None
    """These two are for self-play and sweeps."""


class Rating(Struct):
    bot: str
    elo: float
    low: float
    high: float


class Summary(Struct):
    plan: Plan
    goal: Goal
    matches: list[Match]
    ratings: list[Rating]
    """Best first. Only a round robin has them."""

    seats: list[SeatShare]
    """Over all the matches."""

    standings: list[Standing]
    failure: str | None
    """Why the run measures nothing, if so."""

    warnings: list[str]

    def as_json(self) -> dict[str, Any]:
        """A lone match's figures stand at the top too."""
        plan, matches = self.plan, to_builtins(self.matches)
        for match in matches if plan.aim == "score" else ():
            match.update(win_share=None, low=None, high=None)
        runs = [
            {"option": plan.sweep.option, "value": plan.sweep.values[match["pairing"]], **match}
            for match in matches
            if plan.sweep
        ]
        return {
            "game": plan.game,
            "players": plan.players,
            "seed": plan.seed,
            "aim": plan.aim,
            "fair_share": plan.fair_share if plan.aim == "contest" else None,
            "games": sum(match.games for match in self.matches),
            **(matches[0] if len(plan.pairings) == len(matches) == 1 else {}),
            "seats": to_builtins(self.seats),
            "matches": matches,
            **({"sweep": runs} if plan.sweep else {}),
            "ratings": to_builtins(self.ratings),
            "bots": [{"name": plan.name(index), "bot": bot} for index, bot in enumerate(plan.bots)],
        }


def summarize(plan: Plan, goal: Goal, standings: Sequence[Standing]) -> Summary:
    begun = [standing for standing in standings if standing.deals]
    ratings = []
    is_round_robin = len(plan.pairings) > 1 and not (plan.ladder or plan.asks_about_the_game)
    if is_round_robin and len(begun) == len(standings):
        shares = [[deal.share() for deal in standing.deals] for standing in standings]
        fitted = fit_ratings(plan.pairings, shares, len(plan.sides))
        ratings = [Rating(plan.name(bot), *rating) for bot, rating in enumerate(fitted)]
        ratings.sort(key=lambda rating: -rating.elo)
    matches = [_match(plan, standing) for standing in begun]
    if plan.ladder:
        for match, (below, above) in zip(matches[1:], pairwise(begun), strict=True):
            both = zip(below.deals, above.deals, strict=False)
            gains = [upper.share() - lower.share() for lower, upper in both]
            match.gain, match.gain_margin = fmean(gains), margin_of_error(gains)
    if plan.asks_about_the_game:
        for match, standing in zip(matches[1:], begun[1:], strict=True):
            match.difference = _change(plan, begun[0].deals, standing.deals)
    seats = _seat_shares([deal for standing in begun for deal in standing.deals], plan)
    failures = (_failure(m) for m, each in zip(matches, begun, strict=True) if each.is_void())
    forfeits = sum(match.forfeits for match in matches)
    warnings = [f"{forfeits:,} of the games were forfeited"] if forfeits else []
    return Summary(plan, goal, matches, ratings, seats, begun, next(failures, None), warnings)


def sides_by_name(match: Match) -> list[tuple[str, Side]]:
    named = [(place.bot, place.side) for place in match.table]
    return named or [(match.hero, match.hero_side), (match.field, match.field_side)]


def _failure(match: Match) -> str:
    culprits = (
        f"{bot} first failed in {side.first_forfeit}"
        for bot, side in sides_by_name(match)
        if side.first_forfeit
    )
    return (
        f"all {match.games:,} games were forfeited, so nothing is measured: {'; '.join(culprits)}"
    )


def _match(plan: Plan, standing: Standing) -> Match:
    deals, sprt = standing.deals, standing.goal.sprt
    games = [game for deal in deals for game in deal.games]
    names, sides = [plan.name(bot) for bot in plan.pairings[deals[0].pairing]], len(plan.sides)
    field = range(1, len(names))
    share = standing.shares.interval()
    half_a_game = 0.5 / len(games)  # a clean sweep is rated as this much short of one
    scores = list(filter(None, map(mean_scores, deals)))
    heros, leads = [ours for ours, _ in scores], [ours - theirs for ours, theirs in scores]
    is_contest = plan.aim == "contest"
    leads = leads if is_contest else []
    rated = min(max(share.mean, half_a_game), 1 - half_a_game)
    return Match(
        pairing=deals[0].pairing,
        hero=names[HERO],
        field=" + ".join(names[1:]),
        win_share=share.mean,
        low=share.low,
        high=share.high,
        games=len(games),
        deals=len(deals),
        elo=elo(rated, sides) if is_contest else None,
        elo_low=elo(share.low, sides) if is_contest and share.mean > 0 else None,
        elo_high=elo(share.high, sides) if is_contest and share.mean < 1 else None,
        mean_score=_mean(heros),
        mean_score_margin=margin_of_error(heros),
        score_lead=_mean(leads),
        score_lead_margin=margin_of_error(leads),
        seats=_seat_shares(deals, plan),
        moves_per_game=fmean(game.length for game in games),
        capped=sum(game.capped for game in games),
        forfeits=sum(game.forfeit is not None for game in games),
        hero_side=_side(deals, [HERO]),
        field_side=_side(deals, field),
        stopped_by=standing.stop,
        llr=standing.shares.log_likelihood_ratio(*sprt) if sprt else None,
        table=[_place(plan, deals, *each) for each in enumerate(names)] if len(field) > 1 else [],
        design=design_of(plan, deals) if plan.asks_about_the_game else None,
    )


def _change(plan: Plan, first: list[Deal], second: list[Deal]) -> Change:
    both = list(zip(first, second, strict=False))

    def in_share(of: Callable[[Deal], float]) -> Estimate:
        gains = [of(after) - of(before) for before, after in both]
        return Estimate(*paired_interval(gains, len(first[0].games)))

    def length(deal: Deal) -> float:
        return fmean(game.length for game in deal.games)

    means = [(mean_scores(before), mean_scores(after)) for before, after in both]
    scores = [new[0] - old[0] for old, new in means if old and new]
    lengths = [length(after) - length(before) for before, after in both]
    places = range(plan.players) if plan.aim == "contest" else ()
    return Change(
        deals=len(both),
        win_share=None if plan.aim == "score" else in_share(Deal.share),
        seats=[in_share(partial(_share_of_place, place)) for place in places],
        ties=in_share(partial(tie_share, plan)) if places else None,
        mean_score=_mean(scores),
        mean_score_margin=margin_of_error(scores),
        moves_per_game=fmean(lengths),
        moves_margin=margin_of_error(lengths),
    )


def _place(plan: Plan, deals: list[Deal], role: int, name: str) -> Place:
    seating = deals[0].games[0].seating
    sides = sum(seating[side[0]] == role for side in plan.sides)
    shares = [deal.share(role) / sides for deal in deals]
    share = Shares.of(shares).interval()
    gaps = [mine - deal.share() for mine, deal in zip(shares, deals, strict=True)]
    gap = paired_interval(gaps, len(plan.sides)) if role != HERO else Interval(0, 0, 0)
    return Place(
        bot=name,
        seats=seating.count(role),
        win_share=share.mean,
        low=share.low,
        high=share.high,
        gap=gap.mean,
        gap_low=gap.low,
        gap_high=gap.high,
        side=_side(deals, [role]),
    )


def _mean(values: list[float]) -> float | None:
    return fmean(values) if values else None


def mean_scores(deal: Deal, roles: Collection[int] = (HERO,)) -> tuple[float, float] | None:
    """The mean score in the seats of some roles, and in the others. Forfeits are left out."""
    scores: dict[bool, list[float]] = {True: [], False: []}
    for game in deal.games:
        for role, score in () if game.forfeit else zip(game.seating, game.scores, strict=True):
            scores[role in roles].append(score)
    return (fmean(scores[True]), fmean(scores[False] or [0])) if scores[True] else None


def _share_of_place(place: int, deal: Deal) -> float:
    return fmean(game.share((deal.first_seat + place) % len(game.scores)) for game in deal.games)


def _seat_shares(deals: list[Deal], plan: Plan) -> list[SeatShare]:
    """What each place in the turn order wins, whoever sits there."""
    by_number: dict[int, list[list[float]]] = {}  # pairings share their deals
    for deal in deals if plan.aim == "contest" else ():
        row = [_share_of_place(place, deal) for place in range(plan.players)]
        by_number.setdefault(deal.number, []).append(row)
    means = [list(map(fmean, zip(*rows, strict=True))) for rows in by_number.values()]
    return [SeatShare(*Shares.of(place).interval()) for place in zip(*means, strict=True)]


def _side(deals: list[Deal], roles: Collection[int]) -> Side:
    clocks: list[Clock] = []
    faults: Counter[Fault] = Counter()
    first = None
    for deal in deals:
        for game in deal.games:
            clocks += (game.clocks[seat] for role in roles for seat in game.seats_of(role))
            if game.forfeit and game.forfeited_by() in roles:
                faults[game.forfeit.fault] += 1
                where = f"deal {deal.number} with the hero in seat {game.seating.index(HERO)}"
                first = first or f"{where}: {game.forfeit.detail}"
    scores = [means[0] for deal in deals if (means := mean_scores(deal, roles))]
    moves = sum(clock.moves for clock in clocks) or 1
    playouts = sum(clock.playouts for clock in clocks)
    return Side(
        mean_score=_mean(scores),
        ms_per_move=sum(clock.ms for clock in clocks) / moves,
        longest_ms=max((clock.longest_ms for clock in clocks), default=0),
        playouts_per_move=playouts / moves,
        mean_depth=sum(clock.depth for clock in clocks) / (playouts or 1),
        forfeits=dict(faults),
        first_forfeit=first,
    )
