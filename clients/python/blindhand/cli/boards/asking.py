"""What the boards of games of asking for cards share."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from blindhand.cli.boards.board import YOU, name_of
from blindhand.v1 import go_fish_pb2, quartets_pb2

State = quartets_pb2.QuartetsState | go_fish_pb2.GoFishState


def seats(state: State, set_name: Callable[[str], str]) -> Iterator[str]:
    for seat in range(len(state.players)):
        player = state.players[seat]
        laid = ", ".join(map(set_name, player.laid)) or "nothing"
        yield f"{name_of(seat):<7}{player.hand_size:>3} in hand, laid {laid}"
    yield f"{'Deck':<7}{state.deck_size:>3}"


def asked(seat: int, target: int, wanted: str, answer: str) -> str:
    whom = name_of(target).lower()
    return f"{name_of(seat)} asked {whom} for {wanted}: {answer}."


def numbered(first_index: int, events: Iterable[str]) -> Iterator[str]:
    """With the numbers by which hints cite them."""
    return (f"{index:>4}  {event}" for index, event in enumerate(events, first_index))


def gains(before: State, after: State, card_name: Callable[[str], str]) -> Iterator[str]:
    if new := Counter(after.players[YOU].hand) - Counter(before.players[YOU].hand):
        yield f"      New in your hand: {', '.join(map(card_name, new.elements()))}."
