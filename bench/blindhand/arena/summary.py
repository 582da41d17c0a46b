"""The figures of a run. They are what `--json` prints, so their names are a promise."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any

from msgspec import Struct, to_builtins

from blindhand.arena.results import Clock, Deal, Fault, Goal, Plan
from blindhand.arena.statistics import Shares, elo, fit_ratings, margin_of_error
from blindhand.arena.stopping_rule import Standing, Stop


class Side(Struct, kw_only=True):
    """The hero, or an average seat of the field."""

    mean_score: float | None
    ms_per_move: float
    longest_ms: float
    playouts_per_move: float
    forfeits: dict[Fault, int]
    first_forfeit: str | None


class SeatShare(Struct):
    win_share: float
    low: float
    high: float


class Match(Struct, kw_only=True):
    pairing: int
    hero: str
    field: str
    win_share: float
    low: float
    high: float
    games: int
    deals: int
    elo: float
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

    def as_json(self) -> dict[str, Any]:
        """A lone match's figures stand at the top too."""
        plan = self.plan
        return {
            "game": plan.game,
            "players": plan.players,
            "seed": plan.seed,
            "fair_share": 1 / plan.players,
            "games": sum(match.games for match in self.matches),
            **(
                to_builtins(self.matches[0]) if len(plan.pairings) == len(self.matches) == 1 else {}
            ),
            "seats": to_builtins(self.seats),
            "matches": to_builtins(self.matches),
            "ratings": to_builtins(self.ratings),
        }


def summarize(plan: Plan, goal: Goal, standings: Sequence[Standing]) -> Summary:
    begun = [standing for standing in standings if standing.deals]
    ratings = []
    if len(plan.bots) > 2 and not plan.ladder and len(begun) == len(standings):
        shares = [[deal.share() for deal in standing.deals] for standing in standings]
        fitted = fit_ratings(plan.pairings, shares, plan.players)
        ratings = [Rating(bot, *rating) for bot, rating in zip(plan.bots, fitted, strict=True)]
        ratings.sort(key=lambda rating: -rating.elo)
    matches = [_match(plan, standing) for standing in begun]
    if plan.ladder:
        for match, (below, above) in zip(matches[1:], pairwise(begun), strict=True):
            both = zip(below.deals, above.deals, strict=False)
            gains = [upper.share() - lower.share() for lower, upper in both]
            match.gain, match.gain_margin = fmean(gains), margin_of_error(gains)
    seats = _seat_shares([deal for standing in begun for deal in standing.deals], plan.players)
    return Summary(plan, goal, matches, ratings, seats, begun)


def _match(plan: Plan, standing: Standing) -> Match:
    deals, sprt = standing.deals, standing.goal.sprt
    games = [game for deal in deals for game in deal.games]
    hero, field = plan.pairings[deals[0].pairing]
    share = standing.shares.interval()
    half_a_game = 0.5 / len(games)  # a clean sweep is rated as this much short of one
    heros, fields = _scores(deals)
    leads = [ours - theirs for ours, theirs in zip(heros, fields, strict=True)]
    return Match(
        pairing=deals[0].pairing,
        hero=plan.bots[hero],
        field=plan.bots[field],
        win_share=share.mean,
        low=share.low,
        high=share.high,
        games=len(games),
        deals=len(deals),
        elo=elo(min(max(share.mean, half_a_game), 1 - half_a_game), plan.players),
        elo_low=elo(share.low, plan.players) if share.mean > 0 else None,
        elo_high=elo(share.high, plan.players) if share.mean < 1 else None,
        mean_score=_mean(heros),
        mean_score_margin=margin_of_error(heros),
        score_lead=_mean(leads),
        score_lead_margin=margin_of_error(leads),
        seats=_seat_shares(deals, plan.players),
        moves_per_game=fmean(game.length for game in games),
        capped=sum(game.capped for game in games),
        forfeits=sum(game.forfeit is not None for game in games),
        hero_side=_side(deals, heros, is_hero=True),
        field_side=_side(deals, fields, is_hero=False),
        stopped_by=standing.stop,
        llr=standing.shares.log_likelihood_ratio(*sprt) if sprt else None,
    )


def _mean(values: list[float]) -> float | None:
    return fmean(values) if values else None


def _scores(deals: list[Deal]) -> tuple[list[float], list[float]]:
    """The hero's and the field's mean score in each deal, leaving out forfeited games."""
    heros, fields = [], []
    for deal in deals:
        if games := [
            (seat, game.scores) for seat, game in enumerate(deal.games) if not game.forfeit
        ]:
            heros.append(fmean(scores[seat] for seat, scores in games))
            fields.append(
                fmean(fmean(scores[:seat] + scores[seat + 1 :]) for seat, scores in games)
            )
    return heros, fields


def _seat_shares(deals: list[Deal], players: int) -> list[SeatShare]:
    """What each place in the turn order wins, whoever sits there."""
    by_number: dict[int, list[list[float]]] = {}  # pairings share their deals
    for deal in deals:
        order = [(deal.first_seat + turn) % players for turn in range(players)]
        rows = by_number.setdefault(deal.number, [])
        rows += ([game.share(seat) for seat in order] for game in deal.games)
    means = [list(map(fmean, zip(*rows, strict=True))) for rows in by_number.values()]
    return [SeatShare(*Shares.of(place).interval()) for place in zip(*means, strict=True)]


def _side(deals: list[Deal], scores: list[float], *, is_hero: bool) -> Side:
    clocks: list[Clock] = []
    faults: Counter[Fault] = Counter()
    first = None
    for deal in deals:
        for heros, game in enumerate(deal.games):
            clocks += (c for seat, c in enumerate(game.clocks) if (seat == heros) == is_hero)
            if game.forfeit and (game.forfeit.seat == heros) == is_hero:
                faults[game.forfeit.fault] += 1
                where = f"deal {deal.number} with the hero in seat {heros}"
                first = first or f"{where}: {game.forfeit.detail}"
    moves = sum(clock.moves for clock in clocks) or 1
    return Side(
        mean_score=_mean(scores),
        ms_per_move=sum(clock.ms for clock in clocks) / moves,
        longest_ms=max(clock.longest_ms for clock in clocks),
        playouts_per_move=sum(clock.playouts for clock in clocks) / moves,
        forfeits=dict(faults),
        first_forfeit=first,
    )
