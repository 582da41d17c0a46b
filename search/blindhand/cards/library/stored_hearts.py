"""Opens the states and views of Hearts in release 268dcd5, which kept no list of its moves."""

from collections.abc import Sequence
from typing import Any

from blindhand.cards.library.hearts import DIRECTIONS, Hearts
from blindhand.core.errors import InvalidArgumentError

Play = tuple[int, str]


def upgrade(data: Any, observer: int | None) -> Any:
    """`observer` is None for a full state. Data of today's form is left as it is."""
    if not isinstance(data, dict) or "voids" not in data:
        return data
    try:
        plays = _plays(data)
        record = _state(data, plays) if observer is None else _view(data, plays, observer)
        return {"options": {"passing": data["passing"]}, "turn": data["turn"], **record}
    except (LookupError, TypeError, ValueError, AttributeError, StopIteration):
        raise InvalidArgumentError(
            "", "is not a whole state or view of an earlier Hearts"
        ) from None


def _plays(data: Any) -> list[Play]:
    """Works out who played each card, back from the seat that is to move."""
    cards, plays, leader = data["played"] + data["trick"], [], 0
    for first in range(0, len(cards), 4):
        trick = [Hearts.cards[card] for card in cards[first : first + 4]]
        plays += [((leader + place) % 4, card.id) for place, card in enumerate(trick)]
        best = max(card for card in trick if card.suit == trick[0].suit)
        leader += trick.index(best) if len(trick) == 4 else len(trick)
    if data["turn"] is not None:
        return [((seat + data["turn"] - leader) % 4, card) for seat, card in plays]
    shifted = ([((seat + by) % 4, card) for seat, card in plays] for by in range(4))
    return next(each for each in shifted if _points(each) == data["points"])


def _points(plays: Sequence[Play]) -> list[int]:
    points = [0] * 4
    for first in range(0, len(plays), 4):
        trick = {Hearts.cards[card]: seat for seat, card in plays[first : first + 4]}
        best = max(card for card in trick if card.suit == next(iter(trick)).suit)
        points[trick[best]] += sum(13 if card == "QS" else card.suit == "hearts" for card in trick)
    return points


def _state(data: Any, plays: Sequence[Play]) -> dict[str, Any]:
    steps, passed, dealt = DIRECTIONS.index(data["passing"]), data["passed"], []
    for seat in range(4):
        held = data["hands"][seat] + [card for by, card in plays if by == seat]
        received = [] if data["is_passing"] else passed[(seat - steps) % 4]
        dealt += [card for card in held if card not in received] + passed[seat]
    moves = [card for cards in passed for card in cards] + [card for _, card in plays]
    return {"chance": dealt, "moves": moves}


def _view(data: Any, plays: Sequence[Play], seat: int) -> dict[str, Any]:
    """Such a view does not say which cards were received, so the first three are taken to be."""
    held = data.get("hand", []) + [card for by, card in plays if by == seat]
    has_received = data["passing"] != "none" and not data["is_passing"]
    received = held[:3] if has_received else []
    history: list[dict[str, Any]] = [
        {"seen": {"hand": held[len(received) :] + data.get("passed", [])}}
    ]
    for giver in range(4 if data["passing"] != "none" else 0):
        count = 3 if has_received else 13 - data["hand_sizes"][giver]
        moves = data["passed"] if giver == seat else ["pass"] * count
        history += [{"seat": giver, "move": move} for move in moves]
    if received:
        history[-1]["seen"] = {"hand": received}
    return {"history": history + [{"seat": by, "move": card} for by, card in plays]}
