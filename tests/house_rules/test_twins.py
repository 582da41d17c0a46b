"""The compiled rules against the plain Python twins. `make agree` makes it a long check."""

import pytest

from blindhand.games.asking.logs.log import events_in
from blindhand.games.asking.rules import referee
from blindhand.games.asking.rules.events import Kind
from blindhand.games.asking.rules.random_play import random_books
from blindhand.games.go_fish.game import deal as deal_go_fish
from blindhand.reference.registry import TWINS
from tests.house_rules.setups import (
    GAMES,
    MOST_MOVES,
    PLAYER_COUNTS,
    hasty_move,
    play_out,
    seeded_starts,
)

pytestmark = [
    pytest.mark.parametrize("players", PLAYER_COUNTS),
    pytest.mark.parametrize("game", GAMES.values(), ids=GAMES),
]


def told_plainly(state):
    """The log, as a twin keeps it."""
    faces, sets = state.setup.faces.ids, state.setup.sets.ids
    for event in events_in(state.log):
        if event.is_ask:
            yield "ask", event.seat, event.target, faces[event.subject], event.cards
        elif event.kind == Kind.LAY:
            yield "lay", event.seat, sets[event.subject]
        else:
            yield "draw", event.seat, event.kind == Kind.CATCH


def assert_same(position, twin):
    setup = position.state.setup
    number = setup.faces.exact.__getitem__
    assert position.to_move == twin.to_move
    assert position.state.hands == tuple(bytes(sorted(map(number, hand))) for hand in twin.hands)
    asks = [setup.ask_move(target, number(card)) for target, card in twin.legal_moves()]
    assert position.legal_moves() == asks


def dealt_to_both(game, example, rng):
    """The example's set-up, from one shuffle. Sorting some of the deck puts books in the deal."""
    setup, players, starter = example.state.setup, example.players, rng.randrange(example.players)
    deck = [card // setup.copies for card in rng.sample(range(setup.cards), setup.cards)]
    bunched = rng.choice((0, 0, setup.cards))
    deck[:bunched] = sorted(deck[:bunched], key=lambda face: face + 3 * rng.random())
    twin = TWINS[game.id](example.encode())
    twin.deal([setup.faces.ids[face] for face in deck], starter)
    if game.id == "go-fish":
        return deal_go_fish(deck, players, starter, setup), twin
    return type(example)(referee.dealt(setup, bytes(deck), players, starter)), twin


def test_the_twin_agrees_move_for_move(game, players):
    examples, rng = seeded_starts(game, players)
    finished = 0
    for example in examples:
        position, twin = dealt_to_both(game, example, rng)
        setup = position.state.setup
        for _ in range(MOST_MOVES):
            if twin.to_move is None:
                break
            assert_same(position, twin)
            target, face = setup.split_move(move := hasty_move(position, rng))
            position = position.after(move)
            twin.play((target, setup.faces.ids[face]))
        assert_same(position, twin)
        assert list(told_plainly(position.state)) == twin.log
        assert [setup.faces.ids[face] for face in position.state.deck] == twin.deck
        assert (position.scores(), position.winners()) == (twin.scores(), twin.winners())
        finished += twin.to_move is None
    assert finished > 0.7 * len(examples)


def test_the_fast_random_playouts_play_by_the_plain_rules(game, players):
    examples, rng = seeded_starts(game, players)
    results = set()
    for example in examples:
        for position in (example, rng.choice(play_out(example, rng))):
            for seed in [rng.getrandbits(64) for _ in range(8)]:
                books = random_books(position.state, seed, False)
                assert books == random_books(position.state, seed, True), example.state.setup.rules
                results.add(tuple(books))
    assert len(results) > 20
