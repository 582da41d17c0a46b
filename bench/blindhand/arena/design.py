"""What a run says about the game itself. The names are what `--json` prints."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress
from statistics import fmean

import numpy as np
from msgspec import Struct

from blindhand.arena.results import Deal, Outcome, Plan
from blindhand.arena.statistics import Interval, Shares, effects, margin_of_error, z_for_flags

_ROUNDING = 1e-9


class Estimate(Struct):
    mean: float
    low: float
    high: float


class Spread(Struct):
    """A tenth of the values lie below `low`, and a tenth above `high`."""

    mean: float
    deviation: float
    least: float
    low: float
    median: float
    high: float
    most: float


class Choices(Struct):
    mean: float
    """This is the number of legal moves in a turn that has more than one."""

    forced: float
    """This share of the turns has just one."""

    turns: dict[int, int]
    """This counts the turns by their number of legal moves."""


class Kind(Struct):
    kind: str
    offered: int
    chosen: int
    share: float
    margin: float | None


class CardWorth(Struct):
    """The estimates are of how much better a seat does with the card than without it."""

    card: str
    dealt: int
    win_share: Estimate | None
    score: Estimate
    stands_out: bool

    @property
    def worth(self) -> Estimate:
        return self.win_share or self.score


class Design(Struct, kw_only=True):
    lengths: Spread
    scores: Spread
    ties: Estimate | None
    favoured_places: list[int]
    """These places in the turn order, from 1, win more than chance explains."""

    hindered_places: list[int]
    choices: Choices | None
    kinds: list[Kind]
    cards: list[CardWorth]
    """The best comes first."""


def design_of(plan: Plan, deals: Sequence[Deal]) -> Design | None:
    """Deals with a forfeit are left out."""
    deals = [deal for deal in deals if not any(game.forfeit for game in deal.games)]
    games = [game for deal in deals for game in deal.games]
    if not games:
        return None
    ties, places = None, []
    if plan.aim == "contest":
        ties = Estimate(*Shares.of(tie_share(plan, deal) for deal in deals).interval())
        places = _places(plan, deals)
    return Design(
        lengths=_spread([game.length for game in games]),
        scores=_spread([score for game in games for score in game.scores]),
        ties=ties,
        favoured_places=[n for n, place in enumerate(places, 1) if place.low > plan.fair_share],
        hindered_places=[n for n, place in enumerate(places, 1) if place.high < plan.fair_share],
        choices=_choices(games),
        kinds=_kinds(deals),
        cards=_cards(plan, deals),
    )


def tie_share(plan: Plan, deal: Deal) -> float:
    sides = plan.sides
    return fmean(sum(side[0] in game.winners for side in sides) > 1 for game in deal.games)


def _spread(values: Sequence[float]) -> Spread:
    points = np.quantile(values, [0, 0.1, 0.5, 0.9, 1], method="nearest")
    return Spread(fmean(values), float(np.std(values)), *points.tolist())


def _side_shares(plan: Plan, deal: Deal) -> list[float]:
    """Gives, for each seat, what its side won."""
    shares = [0.0] * plan.players
    for side in plan.sides:
        won = sum(game.share(seat) for game in deal.games for seat in side) / len(deal.games)
        for seat in side:
            shares[seat] = won
    return shares


def _places(plan: Plan, deals: Sequence[Deal]) -> list[Interval]:
    rows = [np.roll(_side_shares(plan, deal), -deal.first_seat).tolist() for deal in deals]
    z = z_for_flags(len(plan.sides))
    return [Shares.of(place).interval(z) for place in zip(*rows, strict=True)]


def _choices(games: Sequence[Outcome]) -> Choices | None:
    turns: Counter[int] = Counter()
    for game in games:
        turns.update(game.choices)
    if not turns.total():
        return None
    free = turns.total() - turns[1]
    mean = sum(moves * count for moves, count in turns.items() if moves > 1) / (free or 1)
    return Choices(mean, turns[1] / turns.total(), dict(sorted(turns.items())))


def _kinds(deals: Sequence[Deal]) -> list[Kind]:
    kinds = []
    for name in sorted({name for deal in deals for game in deal.games for name in game.kinds}):
        counts = [[game.kinds.get(name, (0, 0)) for game in deal.games] for deal in deals]
        offered, chosen = np.array(counts).sum(1).T
        share = float(chosen.sum() / offered.sum())
        margin = margin_of_error(((chosen - share * offered) / offered.mean()).tolist())
        kinds.append(Kind(name, int(offered.sum()), int(chosen.sum()), share, margin))
    return sorted(kinds, key=lambda kind: -kind.share)


def _cards(plan: Plan, deals: Sequence[Deal]) -> list[CardWorth]:
    deals = [deal for deal in deals if deal.dealt]
    names = sorted({card for deal in deals for hand in deal.dealt for card in hand})
    numbers = {name: number for number, name in enumerate(names)}
    held = np.zeros((len(names), len(deals), plan.players), bool)
    for row, deal in enumerate(deals):
        for seat, hand in enumerate(deal.dealt):
            held[[numbers[card] for card in hand], row, seat] = True
    is_left_to_chance = [bool((each != each[0]).any()) for each in held]
    names, held = list(compress(names, is_left_to_chance)), held[is_left_to_chance]
    if not names:
        return []
    shares = effects(held, np.array([_side_shares(plan, deal) for deal in deals]))
    games = [[game.scores for game in deal.games] for deal in deals]
    scores = effects(held, np.array(games, float).mean(1))
    cards = []
    for name, where, share, score in zip(names, held, shares, scores, strict=True):
        win_share = None if plan.aim == "score" else Estimate(*share)
        worth = win_share or score
        stands_out = worth.low > _ROUNDING or worth.high < -_ROUNDING
        cards.append(CardWorth(name, int(where.sum()), win_share, Estimate(*score), stands_out))
    return sorted(cards, key=lambda card: -card.worth.mean)
