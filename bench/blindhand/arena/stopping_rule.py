"""How far one pairing has come, and whether that is far enough."""

from typing import Literal

from blindhand.arena.results import Deal, Goal
from blindhand.arena.statistics import LLR_BOUND, Shares

Stop = Literal["deals", "within", "sprt_lower", "sprt_upper"]

_FEWEST_DEALS = 20  # before a stopping rule may fire
_DEALS_TO_FAIL = 10  # of nothing but forfeits


def reason_to_stop(shares: Shares, goal: Goal) -> Stop | None:
    if shares.count >= _FEWEST_DEALS:
        if goal.sprt and abs(evidence := shares.log_likelihood_ratio(*goal.sprt)) >= LLR_BOUND:
            return "sprt_upper" if evidence > 0 else "sprt_lower"
        if goal.within:
            mean, low, high = shares.interval()
            if max(mean - low, high - mean) <= goal.within:
                return "within"
    return "deals" if shares.count >= goal.deals else None


class Standing:
    """Counts deals in the order of their numbers, whatever the order in which they finish.

    So a run stops at the same deal on any number of workers, and short games get no head start.
    """

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.deals: list[Deal] = []
        self.shares = Shares()
        self.stop: Stop | None = None
        self._waiting: dict[int, Deal] = {}
        self._endings: set[int | None] = (
            set()
        )  # the roles that forfeited, and None if any game ended

    def has(self, number: int) -> bool:
        return number < len(self.deals) or number in self._waiting

    def add(self, deal: Deal) -> None:
        if not self.has(deal.number):
            self._waiting[deal.number] = deal
        while not self.stop and (following := self._waiting.pop(len(self.deals), None)):
            self.deals.append(following)
            self.shares.add(following.share())
            self._endings.update(game.forfeited_by() for game in following.games)
            self.stop = reason_to_stop(self.shares, self.goal)

    def is_void(self) -> bool:
        """Whether its shares are those of forfeits alone, and not of one bot losing to another."""
        if None in self._endings or not (self.stop or len(self.deals) >= _DEALS_TO_FAIL):
            return False
        first, *others = self.deals[0].games
        is_mixed, is_self_play = max(first.seating) > 1, not others
        return len(self._endings) > 1 or is_mixed or is_self_play

    def expected_deals(self) -> int:
        """A guess at where it will stop, for the progress bar."""
        count = len(self.deals)
        if self.stop:
            return count
        if self.goal.within and count >= _FEWEST_DEALS:
            mean, low, high = self.shares.interval()
            needed = count * (max(mean - low, high - mean) / self.goal.within) ** 2
            return min(self.goal.deals, int(needed) + 1)
        return self.goal.deals
