"""One turn against another, in words."""

from collections.abc import Sequence

from blindhand.games.parts.advice import fact
from blindhand.games.parts.turns import Turn
from blindhand.v1.bot_pb2 import Comparison, Difference, Fact

_LEVEL = 0.25  # points: a smaller gap is none
_LEVEL_FOR_THE_FIRST = 1.0  # it is chosen for the win, and so may be a little behind on points
_WORTH_A_WORD = 0.15
_TOO_LARGE_TO_OMIT = 2.0


def compare(comparison: Comparison, turn: Turn, other: Turn, points: float) -> None:
    comparison.other.CopyFrom(other.plan)
    comparison.points = points
    comparison.differences.extend(turn.differences(other, points))


def comparison_fact(comparison: Comparison, other: str, *, is_first: bool) -> Fact:
    """`other` is what to call the other turn, and `is_first` whether this one is the bot's."""
    points = comparison.points
    if points >= _LEVEL:
        code, verdict = "beats", f"It is about {points:.1f} points better than {other}"
    elif points > -(_LEVEL_FOR_THE_FIRST if is_first else _LEVEL):
        code, verdict = "level", f"It is about level with {other}"
    else:
        code, verdict = "trails", f"It is about {-points:.1f} points behind {other}"
        verdict += ", but the bot rates its chances higher" * is_first
    reasons = explain(
        comparison.differences, is_ahead=is_first or code == "beats", is_level=code == "level"
    )
    return fact(
        code, f"{verdict}: {reasons}." if reasons else f"{verdict}.", points=f"{points:.1f}"
    )


def explain(differences: Sequence[Difference], *, is_ahead: bool, is_level: bool = False) -> str:
    """The two largest on the side that the verdict takes, then the largest on the other."""
    concrete = [each for each in differences if each.source != "outlook"]
    told = [each for each in concrete if abs(each.points) >= _WORTH_A_WORD]
    ours = [each for each in told if (each.points > 0) == is_ahead][:2]
    theirs = [each for each in told if (each.points > 0) != is_ahead][:2]
    theirs = theirs[:1] + [each for each in theirs[1:] if abs(each.points) >= _TOO_LARGE_TO_OMIT]
    if not told:
        return "".join(f"the main difference is {each.text}" for each in concrete[:1])
    # What no one difference accounts for is mentioned only where it decides.
    if not ours or (not is_level and (sum(each.points for each in ours + theirs) > 0) != is_ahead):
        rest = (each for each in differences if each.source == "outlook")
        ours += [each for each in rest if (each.points > 0) == is_ahead]
    sides = (", ".join(f"{d.points:+z.1f} for {d.text}" for d in side) for side in (ours, theirs))
    return ", against ".join(filter(None, sides))
