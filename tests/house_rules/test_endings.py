"""The bot plays to the host's ending."""

import pytest

from blindhand.client import Client

CLIENT = Client()


def quartets(rules):
    deck = {"sets": list("abcdef")}
    hand = ["a/1", "a/2", "a/3", "b/1", "b/2", "b/3"]
    ask = {"seat": 3, "target": 1, "card": "a/1", "hit": False}
    return {"quartets": {"custom_deck": deck, **table(hand, ask, rules)}}


def go_fish(rules):
    ask = {"seat": 3, "target": 1, "rank": "a", "received": 0}
    return {"go_fish": {"ranks": list("abcdef"), **table(list("aaabbb"), ask, rules)}}


def table(hand, ask, rules):
    """Seat 3's last card completes our set a. Seat 1 or 2 has the last b. Seat 1 leads by two."""
    rivals = [{"hand_size": 4, "laid": ["e", "f"]}, {"hand_size": 5}, {"hand_size": 1}]
    players = [{"hand": hand}, *rivals]
    return {"players": players, "to_move": 0, "log": [{"ask": ask}], "rules": rules}


@pytest.mark.parametrize("state", [quartets, go_fish])
@pytest.mark.parametrize("seed", range(3))
def test_the_ending_changes_the_best_move(state, seed):
    """The sure set comes first, unless taking it ends the game while we are behind. Then the only
    hope is to find the last b first, and tie."""

    def choice(**rules):
        move = CLIENT.choose_move(state=state(rules), limits={"playouts": 300}, seed=seed).move
        _, target, card = move.notation.split()
        return int(target), card[0]

    assert choice() == (3, "a")
    assert choice(ends_when="hand_empty") in [(1, "b"), (2, "b")]
