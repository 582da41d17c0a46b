"""One turn against another, in words."""

from collections.abc import Sequence

from blindhand.games.parts.advice import fact
from blindhand.games.parts.turns import Turn
from blindhand.v1.bot_pb2 import Comparison, Difference, Fact

_LEVEL = 0.25  # points: a smaller gap is none
_LEVEL_FOR_THE_FIRST = 1.0  # it is chosen for the win, and so may be a little behind on points
_WORTH_A_WORD = 0.15
_ALWAYS_TOLD = 3  # parts
_LARGE = 1.0  # points: a further part is told if it is worth this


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
    reasons = explain(comparison.differences, is_ahead=is_first or code == "beats")
    return fact(
        code, f"{verdict}: {reasons}." if reasons else f"{verdict}.", points=f"{points:.1f}"
    )


def explain(differences: Sequence[Difference], *, is_ahead: bool) -> str:
    """Lists the largest parts, those on the verdict's side first. As written, they add up."""
    told = [each for each in differences if abs(each.points) >= _WORTH_A_WORD]
    told = told[:_ALWAYS_TOLD] + [it for it in told[_ALWAYS_TOLD:] if abs(it.points) >= _LARGE]
    if not told:
        concrete = [each for each in differences if each.source != "outlook"]
        return "".join(f"the main difference is {each.text}" for each in concrete[:1])
    parts = [(_tenths(each.points), each.text) for each in told]
    rest = _tenths(sum(each.points for each in differences)) - sum(worth for worth, _ in parts)
    estimates = [place for place, each in enumerate(told) if each.source != "points"]
    if abs(rest) == 1 and estimates:  # it is only rounding
        worth, text = parts[estimates[0]]
        parts[estimates[0]] = worth + rest, text
    elif rest:
        parts.append((rest, "smaller things"))
    sides = (
        ", ".join(f"{worth / 10:+.1f} for {text}" for worth, text in parts if (worth > 0) == side)
        for side in (is_ahead, not is_ahead)
    )
    return ", against ".join(filter(None, sides))


def _tenths(points: float) -> int:
    return round(10 * round(points, 1))
