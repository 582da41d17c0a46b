"""Set-up, as far as the moment when the first seat chooses from its hand."""

import random

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.books_of_time.components.component_set import ComponentSet
from blindhand.games.books_of_time.components.component_tables import CHRONICLE_LEAVES, HAND_SIZE
from blindhand.games.books_of_time.rules.snapshot import BookSnapshot, PlayerSnapshot, Snapshot
from blindhand.games.books_of_time.rules.state import State
from blindhand.games.books_of_time.rules.world import Phase
from blindhand.v1 import books_of_time_pb2 as pb

_STARTING_POINTS = 10
_STARTING_TOKENS = 2  # pens, and as much paper


def most_players(components: ComponentSet) -> int:
    stacks = min(len(book.objectives) for book in components.books)
    return min(len(components.common_pages) // HAND_SIZE, stacks)


def check_enough(components: ComponentSet, players: int, field: str) -> None:
    if players > (most := most_players(components)):
        cause = (
            f"these components are enough for {most} players, not {players}: each needs "
            f"{HAND_SIZE} pages and a stack of objectives in every colour"
        )
        raise InvalidArgumentError(field, cause)


def deal_state(
    components: ComponentSet,
    players: int,
    start_seat: int,
    rules: pb.BooksOfTimeRules,
    rng: random.Random,
) -> State:
    deck = rng.sample(components.common_pages, len(components.common_pages))
    stacks = [rng.sample(range(len(book.objectives)), players) for book in components.books]
    seats = [
        PlayerSnapshot(
            goods=[_STARTING_TOKENS, _STARTING_TOKENS, 0, _STARTING_POINTS],
            books=[
                BookSnapshot(pages, stacks[colour][seat])
                for colour, pages in enumerate(components.starting_pages)
            ],
            hand=sorted(deck[seat * HAND_SIZE : (seat + 1) * HAND_SIZE]),
        )
        for seat in range(players)
    ]
    snapshot = Snapshot(
        seats,
        Phase.SETUP,
        mover=start_seat,
        start_seat=start_seat,
        plays_last_spread=rules.play_last_spread,
        rotates_start=rules.rotate_start_player,
        chronicle=rng.sample(range(len(components.leaves)), CHRONICLE_LEAVES),
        deck=deck[players * HAND_SIZE :],
        knows_deck=True,
        knows_chronicle=True,
        random_state=rng.getrandbits(64),
    )
    return State(components, snapshot)
