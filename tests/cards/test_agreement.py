"""The library beside OpenSpiel, move for move. `make agree` plays 2,000 games of each."""

import os
from collections import Counter
from random import Random

import pyspiel
import pytest

from blindhand.openspiel.twins import TWINS

GAMES = 40 * int(os.environ.get("BLINDHAND_DEPTH", "1"))
GIN = pyspiel.gin_rummy.GinRummyUtils(13, 4, 10)
TAKE, DRAW, PASS, KNOCK = range(52, 56)

VARIANTS = {
    "hearts": [
        {},
        {"pass_cards": False},
        {},
        {"jd_bonus": True, "qs_breaks_hearts": False},
        {"no_pts_on_first_trick": False, "must_break_hearts": False},
    ],
    "spades": [{}],
    "oh-hell": [{"players": 3 + i % 5, "off_bid_penalty": i > 4} for i in range(7)],
    "euchre": [{}, {}, {"stick_the_dealer": False}],
    "gin-rummy": [
        {},
        {"oklahoma": True},
        {},
        {"knock_card": 5, "gin_bonus": 20, "undercut_bonus": 10},
        {},
    ],
}


def play_high_or_low(state, rng):
    """Seat 0 plays high and the rest low, which brings moon shots and nils that are made."""
    actions, moves = state.legal_actions(), TWINS[state.get_game().get_type().short_name].moves
    if len(state.history()) < 65 and "pass_cards" in state.get_game().get_parameters():
        return (max if state.current_player() else min)(actions)
    if actions[0] >= 52:
        return rng.choice(actions[:3])
    height = lambda action: "23456789TJQKA".index(moves[action][0])  # noqa: E731
    return (min if state.current_player() else max)(actions, key=height)


def play_for_melds(state, rng):
    """Sheds deadwood, and now and then holds a knock back, which brings gin and undercuts."""
    actions, hand = state.legal_actions(), state.hands()[state.current_player()]
    if any(state.knocked()):
        return rng.choice([it for it in actions if it != PASS or rng.random() < 0.2] or actions)
    if KNOCK in actions and rng.random() < 0.4:
        return KNOCK
    if TAKE in actions:
        is_melded = any(state.upcard() in it for it in GIN.all_melds([*hand, state.upcard()]))
        return TAKE if is_melded else actions[-1]
    if len(hand) == 11:
        return min(hand, key=lambda card: GIN.min_deadwood([it for it in hand if it != card]))
    return actions[0]


def choose(name, seed, state, rng):
    if state.is_chance_node():
        is_seat_0s = name == "hearts" and seed % 2 and len(state.history()) % 4 == 1
        return rng.choice(state.legal_actions()[-16 * is_seat_0s :])
    if name == "gin-rummy" and seed % 8:
        return play_for_melds(state, rng)
    if name in ("hearts", "spades") and seed % 2:
        return play_high_or_low(state, rng)
    if name == "euchre" and 24 in state.legal_actions() and rng.random() < 0.6:
        return 24  # a pass, so that the second round is reached
    return rng.choice(state.legal_actions())


def milestones(name, position):
    data = position.encode().custom.state.struct_value
    numbers, zones, scores = data["numbers"], data["zones"], position.scores()
    if name == "hearts":
        return {"moon": 26 in numbers["points"]}
    if name in ("spades", "oh-hell"):
        pairs = list(zip(numbers["called"], numbers["taken"], strict=True))
        return {
            "nil made": (0, 0) in pairs,
            "nil lost": any(took and not bid for bid, took in pairs),
            "bid made": any(0 < bid == took for bid, took in pairs),
        }
    if name == "euchre":
        return {
            "alone": True in numbers["out"],
            "march": 2 in scores,
            "late": numbers["passes"] > 3,
        }
    knocker = numbers["knocker"]
    return {
        "draw": knocker is None,
        "lay-off": len(zones["laid_off"]) > 0,
        "gin": knocker is not None and not len(zones["hand"][int(knocker)]),
        "undercut": knocker is not None and scores[int(knocker)] < 0,
    }


@pytest.mark.parametrize("name", TWINS)
def test_the_library_agrees_with_openspiel(name):
    twin, reached = TWINS[name], Counter()
    games = [pyspiel.load_game(twin.name, parameters) for parameters in VARIANTS[name]]
    for seed in range(GAMES):
        rng, state = Random(seed), games[seed % len(games)].new_initial_state()
        while not state.is_terminal():
            state.apply_action(choose(name, seed, state, rng))
        position = twin.from_openspiel(state)
        replay, steps = state.get_game().new_initial_state(), 0
        for action in state.history():
            if not replay.is_chance_node():
                steps += 1
                now = type(position)(position.steps[:steps], "")
                ours = sorted(twin.action(now.write_move(it).notation) for it in now.legal_moves())
                assert (now.to_move, ours) == (replay.current_player(), replay.legal_actions())
            replay.apply_action(action)
        assert position.to_move is None
        assert [score + 26 * (name == "hearts") for score in position.scores()] == state.returns()
        shift, returns = position.setup.start_seat, state.returns()
        assert twin.to_openspiel(position).returns() == returns[shift:] + returns[:shift]
        reached.update({key: int(value) for key, value in milestones(name, position).items()})
    print(name, dict(reached))
    assert all(reached.values()), reached
