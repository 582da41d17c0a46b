import random

import pytest

from blindhand.reference.quartets import QuartetsTwin
from tests.playing import new_game
from tests.quartets.tables import QUARTETS, deck_of, log, twins_log

SETUPS = {
    "standard": {},
    "turn to the asked": {"rules": {"turn_to_asked": True}},
    "hands of 1": {"rules": {"hand_size": 1}},
    "hands of 4": {"rules": {"hand_size": 4}},
    "all dealt": {"rules": {"deal_all": True}},
    "all dealt, turn to the asked": {"rules": {"deal_all": True, "turn_to_asked": True}},
    "2 sets": {"rules": {"hand_size": 1}, "custom_deck": deck_of("ab")},
    "16 sets": {"custom_deck": deck_of("abcdefghijklmnop")},
}


@pytest.mark.parametrize("players", QUARTETS.player_counts)
@pytest.mark.parametrize("setup", SETUPS)
def test_the_twin_agrees_on_every_hand_and_event_under_every_house_rule(setup, players):
    rng = random.Random(f"{setup} {players}")
    start_seat = rng.randrange(players)
    position = new_game(QUARTETS, players, setup, quartets=SETUPS[setup], start_seat=start_seat)
    twin, opening = QuartetsTwin(position.encode()), len(log(position))
    cards = position.state.setup.faces
    while twin.to_move is not None:
        asks = {(t, c): 64 * t + cards.exact[c] for t, c in twin.legal_moves()}
        assert (position.to_move, position.legal_moves()) == (twin.to_move, sorted(asks.values()))
        # Hits are favoured, or large tables would miss for thousands of turns.
        hits = [(target, card) for target, card in asks if card in twin.hands[target]]
        ask = rng.choice(hits if hits and rng.random() < 0.4 else list(asks))
        position = position.after(asks[ask])
        twin.play(ask)
        held = tuple(bytes(sorted(cards.exact[card] for card in hand)) for hand in twin.hands)
        assert position.state.hands == held
    assert (position.to_move, position.winners()) == (None, twin.winners())
    assert log(position)[opening:] == twins_log(twin)
