"""The library's fitted bots, and the reasons that they give."""

import math
import operator
import random
import statistics
from collections import Counter

import pytest

from blindhand.cards.ai.fitted import weights_of
from blindhand.cards.belief.sampler import CardSampler, Walk
from blindhand.cards.library.served import library
from blindhand.cards.position import FullPosition
from blindhand.cards.seat_belief import PLAYOUT_TEMPERATURE, SETTINGS
from blindhand.client import Client
from blindhand.core.messages import from_tree
from blindhand.games.seat_names import UNNAMED
from blindhand.v1 import game_pb2

CLIENT = Client()
GAMES = list(library())


def decisions(game, seed, players=None):
    """Yields each position of a game between policies in which there is a choice."""
    setup = game.setup(players or game.usual_players, {})
    position, player = FullPosition.dealt(setup, str(seed)), weights_of(game.rules).player(setup)
    while position.to_move is not None:
        moves = position.legal_moves()
        if len(moves) > 1:
            yield position
        logits = player.logits(position.table, moves)
        position = position.after(moves[logits.index(max(logits))])


def policy_of(game, position):
    moves = position.legal_moves()
    logits = weights_of(game.rules).player(position.setup).logits(position.table, moves)
    notations = [position.write_move(move, UNNAMED).notation for move in moves]
    return dict(zip(notations, logits, strict=True))


@pytest.mark.parametrize("name", GAMES)
def test_the_policy_rates_moves_alike_however_the_unseen_cards_lie(name):
    game = library()[name]
    for position in [it for seed in range(3) for it in decisions(game, seed)][::7]:
        other = position.view(position.to_move).believe().imagine(1)
        assert policy_of(game, other) == pytest.approx(policy_of(game, position), abs=1e-3)


@pytest.mark.parametrize("name", GAMES)
def test_the_policy_beats_random_play(name):
    game, leads = library()[name], []
    setup = game.setup(game.usual_players, {})
    player, rng = weights_of(game.rules).player(setup), random.Random(0)
    for seed in range(200 if name == "courtiers" else 40):
        position = FullPosition.dealt(setup, str(seed))
        while position.to_move is not None:
            moves = position.legal_moves()
            logits = player.logits(position.table, moves)
            is_ours = position.to_move % 2 == seed % 2
            position = position.after(
                moves[logits.index(max(logits))] if is_ours else rng.choice(moves)
            )
        scores = position.scores()
        leads.append(scores[seed % 2] - scores[1 - seed % 2])
    assert statistics.fmean(leads) > 2 * statistics.stdev(leads) / len(leads) ** 0.5


def hint(position, seed=0):
    return CLIENT.hint(state=position.encode(), seed=seed, limits={"playouts": 50})


@pytest.mark.parametrize("name", GAMES)
def test_a_top_hint_with_an_alternative_has_a_reason(name):
    for position in list(decisions(library()[name], 1))[::12]:
        first, second, *_ = hint(position).candidates
        assert first.reason.endswith(f"{second.move.label[1:]}.")


def test_a_reasons_figures_agree_with_games_played_afresh(monkeypatch):
    # `imagine` goes by the rules alone, so the hint must not read the players either.
    monkeypatch.setattr("blindhand.cards.seat_belief.SETTINGS", SETTINGS._replace(reading=0))
    game, checked = library()["hearts"], 0
    for position in [it for seed in range(2) for it in list(decisions(game, seed))[28:]]:
        first, second, *_ = hint(position).candidates
        for fact in (it for it in first.facts if it.code == "card_ends" and checked < 3):
            checked += 1
            for candidate, figure in (first, "value"), (second, "other"):
                fresh = chance_of_ending(position, candidate.move, *fact.args["about"].split())
                assert fresh == pytest.approx(float(fact.args[figure]), abs=0.15), fact.text
    assert checked == 3


def chance_of_ending(position, move, pile, card):
    """Plays through the referee's positions, and so shares no code with the hint's playouts."""
    game, belief, hits = library()["hearts"], position.view(position.to_move).believe(), 0
    setup, player = position.setup, weights_of(game.rules).player(position.setup)
    number = [it.name for it in setup.piles].index(pile)
    for seed in range(150):
        world, rng = belief.imagine(seed), random.Random(seed)
        world = world.after(world.read_move(move))
        while world.to_move is not None:
            logits = player.logits(world.table, moves := world.legal_moves())
            odds = [math.exp((it - max(logits)) / PLAYOUT_TEMPERATURE) for it in logits]
            world = world.after(*rng.choices(moves, odds))
        hits += world.table.bits(number) >> setup.layout.deck[card]._number & 1
    return hits / 150


def forced_share():
    """By Bayes's rule, this is how often the policy was forced if it opens with the countess."""
    game, forced, bluffed = library()["courtiers"], 3, 0
    for kept, copies in {"guard": 2, "priest": 1, "baron": 1, "handmaid": 2, "princess": 1}.items():
        seen = {"hand": ["countess", kept], "face_up": ["guard", "priest", "baron"]}
        custom = {"game": "courtiers", "players": 2, "seat": 0, "history": [{"seen": seen}]}
        view = game.decode(from_tree({"custom": custom}, game_pb2.GameState))
        odds = {move: math.exp(logit) for move, logit in policy_of(game, view).items()}
        bluffed += copies * odds["countess"] / sum(odds.values())
    return forced / (forced + bluffed)


def test_a_rival_who_plays_the_countess_is_read_to_hold_what_forces_it():
    history = [
        {"seen": {"hand": ["guard"], "face_up": ["guard", "priest", "baron"]}},
        {"seat": 0, "move": "countess", "seen": {"hand": ["guard"]}},
    ]
    state = {"custom": {"game": "courtiers", "players": 2, "seat": 1, "history": history}}
    cards = CLIENT.hint(state=state, seed=0).belief
    forcing = [it for it in cards if it.card in ("prince", "king")]
    assert sum(it.by_rules.hands[0] for it in forcing) == pytest.approx(3 / 10, abs=0.08)
    assert sum(it.by_play.hands[0] for it in forcing) == pytest.approx(forced_share(), abs=0.05)
    assert all(it.by_play.hands[0] > 0 for it in cards)


def test_hands_imagined_after_one_trick_are_as_hard_to_beat_as_true_ones():
    """By the rules alone, rivals keep what nobody would, and a seat wins 15 points too often."""
    game, gaps = library()["hearts"], []
    setup = game.setup(4, {"passing": "left"})
    player = weights_of(game.rules).player(setup)

    def wins(table):
        for _ in range(48):
            logits = player.logits(table, list(actions := table.actions()))
            table = table.after(list(actions.values())[logits.index(max(logits))], 0)[0]
        return table.outcome()[1]

    for seed in range(500):
        position = FullPosition.dealt(setup, str(seed))
        for _ in range(12 + 4):
            logits = player.logits(position.table, moves := position.legal_moves())
            position = position.after(moves[logits.index(max(logits))])
        for seat, won in enumerate(wins(position.table)):
            world = Walk(position.view(seat).believe().model.sampler, seed).table()
            gaps.append(wins(world)[seat] - won)
    assert abs(statistics.fmean(gaps)) < 0.05


def test_coupled_draws_are_fair_and_survive_a_small_change_to_the_deck():
    position = FullPosition.dealt(library()["expeditions"].setup(2, {}), "coupled")
    position = position.after(position.legal_moves()[0])
    (draw,) = position.legal_moves()
    history = position.view(position.to_move).believe()._knowledge.history
    deck = [it.name for it in position.setup.piles].index("deck")
    whole, short = (Walk(CardSampler(history, is_coupled=True), 0).table() for _ in range(2))
    short.give(deck, deck + 1, whole.listed(deck)[20], False)

    def draws(table):
        after = (table.after(position.actions[draw], seed)[0] for seed in range(4400))
        return [table.bits(deck) & ~it.bits(deck) for it in after]

    counts = Counter(draws(whole))
    assert len(counts) == 44
    assert 60 < min(counts.values()) <= max(counts.values()) < 140
    assert statistics.fmean(map(operator.eq, draws(whole), draws(short))) > 0.96
