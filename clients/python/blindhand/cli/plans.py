"""Plans as lines of text, for the commands that show them."""

from blindhand.v1 import bot_pb2, game_pb2


def later_steps(plan: game_pb2.Plan) -> list[str]:
    """All but its first move."""
    lines = [f"Then: {move.label}" for move in plan.moves[1:]]
    lines += [f"Then, unless what turns up is better: {label}" for label in plan.then[:1]]
    lines += [f"Then: {label}" for label in plan.then[1:]]
    if plan.moves and not plan.ends_turn and not plan.then:
        lines.append("Then see what turns up.")
    return lines


def is_reordering(candidate: bot_pb2.Candidate) -> bool:
    """Whether it only makes a better-ranked turn in another order."""
    return any(fact.code == "same_turn" for fact in candidate.facts)
