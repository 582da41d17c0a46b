"""Reasons and odds in the games of asking, against the true state."""

import pytest

from blindhand.v1 import bot_pb2, game_pb2, referee_pb2
from tests.hints.games import (
    ASKING_GAMES,
    ENGINE,
    MANUAL,
    SEEDS,
    endgame,
    hint,
    inner,
    played,
    state,
    view,
)
from tests.hints.truths import TRUTHS, Truth


def check_odds(answer, true):
    zones = [list(player.hand) for player in true.players] + [list(true.deck)]
    zones[answer.seat] = []
    assert {card.card for card in answer.belief} == {card for zone in zones for card in zone}
    for card in answer.belief:
        assert card.copies == sum(zone.count(card.card) for zone in zones)
        for odds in card.by_rules, card.by_play:
            chances = [*odds.hands, odds.deck]
            assert 1 - 1e-3 < sum(chances) < card.copies + 1e-3
            for chance, zone in zip(chances, zones, strict=True):
                assert chance > 0 if card.card in zone else chance < 1, card


def with_tail(full, dropped):
    cut = game_pb2.GameState()
    cut.CopyFrom(full)
    del inner(cut).log[:dropped]
    return cut


@pytest.mark.parametrize("game", ASKING_GAMES)
def test_every_fact_is_true_and_certain_is_never_wrong(game):
    seen = set()
    for players, seed in [(players, seed) for players in (2, 3, 6) for seed in SEEDS]:
        states, _ = played(game, players, seed)
        for turn in range(len(states)):
            level = bot_pb2.LEVEL_EASY if turn % 3 == 0 else bot_pb2.LEVEL_EXPERT  # one forgets
            answer = hint(states[turn], playouts=1, level=level)
            check_odds(answer, inner(states[turn]))
            for candidate in answer.candidates:
                truth = TRUTHS[game](states[: turn + 1], candidate)
                codes = [fact.code for fact in candidate.facts]
                assert all(map(truth.check, candidate.facts)), candidate
                assert (candidate.success_chance == 1) == ("sure_hit" in codes)
                assert (candidate.success_chance == 0) == ("sure_miss" in codes)
                assert candidate.reason == " ".join(fact.text for fact in candidate.facts)
                seen.update(codes)
    helpers = {"shows_holding", "after_a_hit"}
    assert seen >= {code for code in vars(TRUTHS[game]) if code[0] != "_"} - helpers
    assert seen >= {"sure_hit", "sure_miss", "hand_known", "unplaced", "likelier", "less_likely"}
    assert [code for code in seen if f"`{code}`" not in MANUAL] == []


@pytest.mark.parametrize("game", ASKING_GAMES)
def test_a_tail_of_the_log_proves_nothing_false(game):
    states, _ = played(game, 3)
    for turn in range(5, len(states), 3):
        true = inner(states[turn])
        answer = hint(with_tail(states[turn], len(true.log) - turn % 17), playouts=1)
        check_odds(answer, true)
        for candidate in answer.candidates:
            assert candidate.success_chance != 1 - Truth([states[turn]], candidate).hits()


@pytest.mark.parametrize("game", ASKING_GAMES)
def test_events_keep_their_numbers_when_a_lenient_reading_drops_some(game):
    states, _ = played(game, 3)
    spoilt = with_tail(states[30], 0)
    inner(spoilt).log[3].Clear()
    answer = hint(spoilt, lenient_log=True)
    cited = [(each, f) for each in answer.candidates for f in each.facts if "event" in f.args]
    assert answer.warnings
    assert cited
    assert all(TRUTHS[game](states[:31], each).check(fact) for each, fact in cited)


def test_a_reason_names_the_event_that_shows_the_holder():
    took = {"ask": {"seat": 1, "target": 2, "card": "a/4", "hit": True}}
    missed = {"ask": {"seat": 1, "target": 0, "card": "b/4", "hit": False}}
    passed = {"ask": {"seat": 2, "target": 0, "card": "b/2", "hit": False}}
    table = endgame("a1 a2 b1", "a3 a4 b2", "b3 b4", laid=[""] * 3, log=[took, missed, passed])
    reasons = {each.move.notation: each.reason for each in hint(table).candidates}
    assert reasons["ask 1 a/4"].startswith("Certain to succeed. Seat 1 took a/4 at event 0.")
    assert reasons["ask 2 a/4"].startswith("Certain to miss. Seat 1 took a/4 at event 0.")
    assert "You know who holds all 2 cards that you need for a." in reasons["ask 1 a/3"]


def test_before_any_ask_the_odds_follow_from_the_counts():
    hand = [f"{name}/1" for name in ("hadean", "archean", "permian", "jurassic", "neogene")]
    players = [{"hand": hand}, {"hand_size": 11}, {"hand_size": 22}]
    answer = hint(state(quartets={"players": players, "to_move": 0}), playouts=5000)
    for card in answer.belief:
        assert [*card.by_rules.hands, card.by_rules.deck] == pytest.approx(
            [0, 0.2, 0.4, 0.4], abs=0.07
        )


@pytest.mark.parametrize("game", ASKING_GAMES)
def test_reading_players_who_take_what_they_can_beats_the_rules_alone(game):
    errors = {"by_rules": 0.0, "by_play": 0.0}
    for seed in range(3):
        for full in played(game, 3, seed, whims=0, bot="counter")[0][10::5]:
            seat = (inner(full).to_move + 1) % 3  # off turn, so that nothing is searched
            for card in hint(view(full, seat), seat=seat, playouts=10_000).belief:
                for reading in errors:
                    held = [card.card in player.hand for player in inner(full).players]
                    pairs = zip(getattr(card, reading).hands, held, strict=True)
                    errors[reading] += sum((chance - is_held) ** 2 for chance, is_held in pairs)
    assert errors["by_play"] < errors["by_rules"]


def test_house_rules_do_not_make_a_fact_false():
    rules = {"rules": {"turn_to_asked": True, "deal_all": True}}
    new = referee_pb2.NewGameRequest(game="quartetnary", players=4, seed="1", quartets=rules)
    standing, states = ENGINE.new_game(new), []
    while not standing.over:
        states.append(standing.state)
        candidates = hint(states[-1], playouts=1).candidates
        for candidate in candidates:
            assert all(map(TRUTHS["quartetnary"](states, candidate).check, candidate.facts))
        applied = referee_pb2.ApplyMoveRequest(state=states[-1], move=candidates[0].move)
        standing = ENGINE.apply_move(applied)
