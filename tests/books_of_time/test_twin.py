"""The compiled rules against the plain Python twin. BLINDHAND_GAMES=60 makes it a long check."""

import os
import random
from collections import Counter

import pytest

from blindhand.engine.referee import deal
from blindhand.games.books_of_time.game import BooksOfTime
from blindhand.games.books_of_time.rules.world import MoveKind, split
from blindhand.games.books_of_time.wire.moves import notate
from blindhand.reference.books_of_time.generator import generate
from blindhand.reference.books_of_time.twin import BooksOfTimeTwin
from blindhand.v1 import referee_pb2

GAME = BooksOfTime()
GAMES = int(os.environ.get("BLINDHAND_GAMES", "12"))
SETS = {"stand-in": lambda seed: None, "generated": generate}
SETS["wild"] = lambda seed: generate(seed, wild=True)


def new_game(seed, components):
    rules = {"play_last_spread": seed % 4 == 1, "rotate_start_player": seed % 5 in (1, 2)}
    setup = {"rules": rules, "custom_components": components}
    request = referee_pb2.NewGameRequest(players=2 + seed % 3, seed=str(seed), books_of_time=setup)
    return deal(GAME, request)


def pick(moves, rng):
    """Each kind of move alike, or the fifteen ways to refresh would crowd out the rest."""
    kind = rng.choice(sorted({split(move)[0] for move in moves}))
    return rng.choice([move for move in moves if split(move)[0] == kind])


def pages_in(state):
    pages = [*state.deck, *state.offer, *state.discards]
    for player in state.players:
        pages += [*player.hand, *player.board, *(p for book in player.books for p in book.pages)]
    return Counter(page for page in pages if page)


def table_of_twin(twin):
    seats = [
        (
            (seat.pens, seat.paper, seat.files, seat.points),
            [page.id if page else "" for page in seat.board],
            [([p.id for p in b.leaves], b.turned, b.track) for b in seat.books.values()],
        )
        for seat in twin.seats
    ]
    return seats, [p.id for p in twin.supply.deck], {p.id for p in twin.supply.discards}


def table_of_state(state):
    seats = [
        (
            (player.pens, player.paper, player.files, player.points),
            list(player.board),
            [(list(book.pages), book.turned, book.track) for book in player.books],
        )
        for player in state.players
    ]
    return seats, list(state.deck), set(state.discards)


@pytest.mark.parametrize("kind", SETS)
def test_the_twin_agrees_move_for_move_and_pages_are_conserved_over_the_wire(kind):
    kinds_played = set()
    for seed in range(GAMES):
        position, rng = new_game(seed, SETS[kind](seed)), random.Random(seed)
        twin, pages = BooksOfTimeTwin(position.encode()), pages_in(position.encode().books_of_time)
        while (moves := position.legal_moves()) or twin.legal_moves():
            theirs = {twin.notation(move): move for move in twin.legal_moves()}
            ours = {move: notate(position.moves.structure(move)) for move in moves}
            assert sorted(ours.values()) == sorted(theirs), seed
            move = pick(moves, rng)
            kinds_played.add(split(move)[0])
            position = position.after(move)
            twin.play(theirs[ours[move]])
            assert (position.to_move, position.scores()) == (twin.to_move, twin.scores()), seed
            if seed % 4 == 0 or position.to_move is None:
                state = position.encode()
                assert table_of_state(state.books_of_time) == table_of_twin(twin), seed
                assert pages_in(state.books_of_time) == pages, seed
                position = GAME.decode(state)
                assert position.encode() == state, seed
        assert position.winners() == twin.winners() != []
    assert kinds_played >= set(MoveKind) - {MoveKind.BONUS, MoveKind.CHOOSE, MoveKind.DISCARD}
    assert kind != "wild" or kinds_played == set(MoveKind)
