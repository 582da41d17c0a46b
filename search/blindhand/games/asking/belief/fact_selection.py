"""Chooses among facts that contradict each other: which to blame, or which to give up."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from blindhand.games.asking.belief.constraints import Constraints
from blindhand.games.asking.belief.facts import Claim, Facts
from blindhand.games.asking.belief.solver import find_deal

MOST_BRANCHES = 20_000  # for a log that may be true; made-up ones can need any number
_BRANCHES_A_TRIAL = 1000
_WORK_A_BRANCH = 20  # in facts read
_WORK_A_TRIAL = 500

# Within a tier the latest facts come first: an event that was missed makes older ones untrue.
_TIERS = (
    (Claim.ANSWERS,),
    (Claim.MAY_ASK_FOR_SET, Claim.MAY_ASK_FOR_FACE),
    (Claim.HAD_NO_BOOK, Claim.COMPLETES, Claim.CATCHES_NOTHING),
)


class Fit(NamedTuple):
    constraints: Constraints
    deal: bytes


def fit_all(facts: Facts) -> Fit | None:
    constraints = Constraints(facts)
    deal, _ = find_deal(constraints, MOST_BRANCHES)
    return None if deal is None else Fit(constraints, deal)


class Work:
    """Work is counted, not timed, so that the result is the same on any machine."""

    def __init__(self, allowed: int) -> None:
        self.left = allowed

    def fit(self, facts: Facts, is_used: bytes | bytearray) -> Fit | None:
        constraints = Constraints(facts, is_used)
        deal, branches = find_deal(constraints, _BRANCHES_A_TRIAL)
        self.left -= _WORK_A_TRIAL + len(facts) + _WORK_A_BRANCH * branches
        return None if deal is None else Fit(constraints, deal)


def first_contradiction(facts: Facts) -> tuple[int, bool]:
    """Finds the first fact that contradicts earlier ones, and whether it needs the known hands."""
    if absurd := facts.absurd():
        return absurd[0], False
    of_hands = _flags(facts, [Claim.HOLDS_NOW])
    of_log, nothing = _flags(facts, set(Claim) - {Claim.HOLDS_NOW}), bytes(len(facts))
    work, everything = Work(0), b"\1" * len(facts)  # a bisection's trials are few anyway

    def first_among(added: bytes, given: bytes) -> int:
        def fails(index: int) -> bool:
            return not work.fit(facts, added[: index + 1] + given[index + 1 :])

        return bisect_left(range(len(facts) - 1), True, key=fails)

    for alone in of_log, of_hands:
        if not work.fit(facts, alone):
            return first_among(alone, nothing), False
    return first_among(everything, of_hands), True


class Selection:
    """A Selection holds facts that some deal fits, starting with those that cannot be given up."""

    def __init__(self, facts: Facts, is_used: bytes | bytearray, fit: Fit, work: Work) -> None:
        self.fit = fit
        self.given_up: list[int] = []
        self.is_cut_short = False
        self._facts, self._is_used, self._work = facts, bytearray(is_used), work

    @classmethod
    def of_what_was_seen(cls, facts: Facts, work: Work) -> "Selection | None":
        is_used = _flags(facts, [Claim.SHOWS, Claim.HOLDS_NOW])
        fit = work.fit(facts, is_used)
        return None if fit is None else cls(facts, is_used, fit, work)

    def copy(self) -> "Selection":
        return Selection(self._facts, self._is_used, self.fit, self._work)

    def add(self, candidates: Sequence[int]) -> None:
        """Keeps each in turn if it fits, trying many at a time."""
        if not candidates:
            return
        if self._work.left <= 0:
            self.given_up += candidates
            self.is_cut_short = True
            return
        trial = self._is_used.copy()
        for index in candidates:
            trial[index] = True
        if fit := self._work.fit(self._facts, trial):
            self.fit, self._is_used = fit, trial
        elif len(candidates) == 1:
            self.given_up += candidates
        else:
            self.add(candidates[: len(candidates) // 2])
            self.add(candidates[len(candidates) // 2 :])


def keep_most(facts: Facts, base: Selection, set_of: Callable[[int], int]) -> Selection:
    """Adds to `base` what the events imply, giving up as little as it can find a way to."""
    claims, absurd = facts.claims(), facts.absurd()
    hopeless = set(absurd)
    latest_first = [index for index in reversed(range(len(claims))) if index not in hopeless]
    ranked = [index for tier in _TIERS for index in latest_first if claims[index] in tier]

    def trying(first: Sequence[int], rest: Sequence[int], last: Sequence[int]) -> Selection:
        selection, moved = base.copy(), {*first, *last}
        for candidates in first, [index for index in rest if index not in moved], last:
            selection.add(candidates)
        return selection

    def set_behind(index: int) -> int:
        return set_of(facts[index][2])

    best = trying((), ranked, ())
    losses = Counter(map(set_behind, best.given_up))
    if several := [index for index in best.given_up if losses[set_behind(index)] > 1]:
        # One false fact may have displaced them all. If so it shows when they go first.
        times_said = Counter(facts[index][:3] for index in ranked)
        other = trying(several, sorted(ranked, key=lambda at: -times_said[facts[at][:3]]), ())
        losses.subtract(map(set_behind, other.given_up))
        if culprits := [index for index in other.given_up if losses[set_behind(index)] > 0]:
            best = min(best, trying((), ranked, culprits), key=lambda each: len(each.given_up))
    best.given_up += absurd
    return best


def _flags(facts: Facts, claims: Iterable[int]) -> bytes:
    wanted = set(claims)
    return facts.claims().translate(bytes(claim in wanted for claim in range(256)))
