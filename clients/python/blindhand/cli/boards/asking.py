"""What the boards of games of asking for cards share."""

from collections.abc import Callable, Iterator

from blindhand.cli.boards.board import name_of
from blindhand.v1 import go_fish_pb2, quartets_pb2

State = quartets_pb2.QuartetsState | go_fish_pb2.GoFishState


def seats(state: State, set_name: Callable[[str], str]) -> Iterator[str]:
    for seat in range(len(state.players)):
        player = state.players[seat]
        laid = ", ".join(map(set_name, player.laid)) or "nothing"
        yield f"{name_of(seat):<7}{player.hand_size:>3} in hand, laid {laid}"
    yield f"{'Deck':<7}{state.deck_size:>3}"
