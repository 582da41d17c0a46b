"""Set-up, as far as the moment when the first seat chooses from its hand."""

import random

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.books_of_time import terms
from blindhand.games.books_of_time.components import ComponentSet
from blindhand.games.books_of_time.snapshot import BookSnapshot, PlayerSnapshot, Snapshot
from blindhand.games.books_of_time.table import Table, load_table
from blindhand.v1 import books_of_time_pb2 as pb


def most_players(components: ComponentSet) -> int:
    """How many the set has pages and objectives for."""
    stacks = min(len(book.objectives) for book in components.books)
    return min(len(components.common_pages) // terms.HAND_SIZE, stacks, terms.PLAYER_COUNTS[-1])


def check_enough(components: ComponentSet, players: int, field: str) -> None:
    if players > (most := most_players(components)):
        cause = (
            f"these components are enough for {most} players, not {players}: each needs "
            f"{terms.HAND_SIZE} pages and a stack of objectives in every colour"
        )
        raise InvalidArgumentError(field, cause)


def deal_table(
    components: ComponentSet,
    players: int,
    start_seat: int,
    rules: pb.BooksOfTimeRules,
    rng: random.Random,
) -> Table:
    deck = rng.sample(components.common_pages, len(components.common_pages))
    stacks = [rng.sample(range(len(book.objectives)), players) for book in components.books]
    seats = [
        PlayerSnapshot(
            goods=[terms.STARTING_TOKENS, terms.STARTING_TOKENS, 0, terms.STARTING_POINTS],
            books=[
                BookSnapshot(pages, stacks[colour][seat])
                for colour, pages in enumerate(components.starting_pages)
            ],
            hand=sorted(deck[seat * terms.HAND_SIZE : (seat + 1) * terms.HAND_SIZE]),
        )
        for seat in range(players)
    ]
    snapshot = Snapshot(
        seats,
        terms.Phase.SETUP,
        mover=start_seat,
        start_seat=start_seat,
        plays_last_spread=rules.play_last_spread,
        rotates_start=rules.rotate_start_player,
        chronicle=rng.sample(range(len(components.leaves)), terms.CHRONICLE_LEAVES),
        deck=deck[players * terms.HAND_SIZE :],
        knows_deck=True,
        knows_chronicle=True,
        random_state=rng.getrandbits(64),
    )
    return load_table(components.kit, snapshot)
