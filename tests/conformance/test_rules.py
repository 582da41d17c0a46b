import random

import pytest

from blindhand.reference.registry import TWINS
from blindhand.v1 import game_pb2
from tests.playing import ENGINE, new_game, random_game, seats_for, spread_over


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("game", "players"),
    [
        (it, players)
        for it in ENGINE.catalog
        if it.field != "custom"
        for players in it.player_counts
    ],
    ids=lambda it: getattr(it, "id", it),
)
def test_the_twin_agrees_move_for_move(game, players, seed):
    """A card game has no twin: tests/cards holds it to OpenSpiel and to its uncompiled rules."""
    rng, position = random.Random(seed), new_game(game, players, seed)
    twin = TWINS[game.id](position.encode())
    while position.to_move is not None:
        ours = {position.write_move(move).notation: move for move in position.legal_moves()}
        twins = {twin.notation(move): move for move in twin.legal_moves()}
        assert (position.to_move, ours.keys()) == (twin.to_move, twins.keys())
        notation = rng.choice(sorted(ours))
        position = position.after(ours[notation])
        twin.play(twins[notation])
    assert twin.to_move is None
    assert (position.scores(), position.winners()) == (twin.scores(), twin.winners())


def test_states_and_views_come_back_from_the_wire_unchanged(table):
    game, players = table
    positions = random_game(game, players, seed=1)
    for position in [*spread_over(positions, 12), positions[-1]]:
        game.decode(position.encode()).check_full()
        for known in (position, position.view(None), position.view(position.to_move)):
            assert game.decode(known.encode()).encode() == known.encode()


def test_a_move_is_read_from_either_form_alone(game):
    for position in spread_over(random_game(game, seats_for(game, 3), seed=2), 20):
        for move in position.legal_moves():
            written = position.write_move(move)
            if game.field == "custom":  # such a move has no structure, so its label is read
                structured = game_pb2.Move(notation=written.label)
            else:
                structured = game_pb2.Move(**{game.field: getattr(written, game.field)})
            assert written.label
            assert position.read_move(game_pb2.Move(notation=written.notation)) == move
            assert position.read_move(structured) == move


def test_a_seed_fixes_the_deal_and_another_seed_changes_it(game):
    first, again, other = (new_game(game, seats_for(game, 2), seed).encode() for seed in (1, 1, 2))
    assert first == again != other
