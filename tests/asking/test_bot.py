"""The learned bot: its read, its reasons under house rules, its levels and its fit."""

import functools
import random
from itertools import pairwise
from statistics import fmean

import pytest

from blindhand.games.asking.ai import styles
from blindhand.games.asking.ai.deal_examples import DealExamples
from blindhand.games.asking.ai.episodes import Episodes
from blindhand.games.asking.ai.evaluator import AskingEvaluator
from blindhand.games.asking.ai.networks import Bot
from blindhand.games.asking.ai.seat_memory import SeatMemory
from blindhand.games.asking.rules import referee
from blindhand.games.game import Level
from blindhand.games.parts.advice import AdviceOptions
from blindhand.learning.self_play import Fit
from blindhand.learning.weights_file import pack
from blindhand.search.limits import StopFlag
from blindhand.search.search import Budget, GuidedSearch
from blindhand.v1 import bot_pb2
from tests.asking.hosts import DEPTH, GAMES, GO_FISH, QUARTETS, deck_of, game_under, random_rules
from tests.playing import ENGINE, new_game, spread_over

each_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)


def under_any_rules(game, games, positions):
    """Full positions from games with several house rules, each with its mover's belief."""
    rng = random.Random(game.id)
    for seed in range(games * DEPTH):
        played = game_under(game, 2 + seed % 7, random_rules(game, rng), seed)[:200]
        for full in spread_over(played, positions) if len(played) > 1 else ():
            yield full, full.view(full.to_move).believe()


def win_share(game, players, hero, others, deals, bot=None):
    start = new_game(game, players, 0)
    episodes = Episodes(*(bot or start.view(0).believe().bot)[:2], seed=1)
    tables = [[hero if s == seat else others for s in range(players)] for seat in range(players)]
    return fmean(
        episodes.play(start.state.setup, table, deal, learns=False)[seat][0]
        for deal in range(deals)
        for seat, table in enumerate(tables)
    )


@each_game
def test_what_a_hint_calls_certain_is_so_under_any_rules(game):
    codes = set()
    for full, belief in under_any_rules(game, 28, 5):
        adviser = belief.adviser(AdviceOptions(seed=1, samples=20))
        for move in full.legal_moves():
            target, face = full.state.setup.split_move(move)
            hits, chance = face in full.state.hands[target], adviser.success_chance(move)
            code = adviser.facts(move)[0].code
            codes.add(code)
            assert (code == "sure_hit") == (chance == 1) <= hits
            assert (code == "sure_miss") == (chance == 0) <= (not hits)
    assert {"sure_hit", "sure_miss", "unplaced"} <= codes


@each_game
def test_a_forced_move_hits_and_any_other_is_searched_under_any_rules(game):
    forced = 0
    for full, belief in under_any_rules(game, 28, 5):
        prior = belief.prior(full.legal_moves(), 1, Budget(), StopFlag())
        search = GuidedSearch(belief.model, prior, 1, Budget(8))
        search.run()
        best = search.best_move()
        assert 0 <= search.win_chance(best).mean <= 1
        if prior.logits[best] == 100:
            forced += 1
            target, face = full.state.setup.split_move(best)
            assert face in full.state.hands[target]
    assert forced


@each_game
def test_a_policy_that_is_handed_every_secret_uses_none(game):
    """A playout's seats choose on a whole world."""
    for full, belief in under_any_rules(game, 7, 4):
        told_all = SeatMemory(belief.reading._replace(state=full.state), belief.seat, belief.bot[0])
        ratings = [
            AskingEvaluator(*belief.bot[:2], memory, styles.BEST, 1).logits(full.legal_moves(), 1)
            for memory in (told_all, belief.memory)
        ]
        assert ratings[0] == ratings[1]
        assert told_all.chances == belief.memory.chances


def test_the_tree_grows_across_turns():
    """With one ask a turn, every node below the root is in a later turn."""
    setup = {"custom_deck": deck_of(4, 4), "rules": {"hand_size": 3, "one_ask_per_turn": True}}
    start = new_game(QUARTETS, 2, 0, quartets=setup)
    belief = start.view(0).believe()
    prior = belief.prior(start.legal_moves(), 1, Budget(), StopFlag())
    search = GuidedSearch(belief.model, prior, 1, Budget(2000))
    search.run()
    assert search.mean_depth > 1.5


@functools.cache
def beliefs_in_mid_game(rival_counts):
    beliefs = []
    for seed in range(4):
        full = new_game(QUARTETS, 2, seed)
        for number in range(50):
            belief = full.view(full.to_move).believe()
            count = functools.partial(belief.counter_move, budget=Budget(), stop=StopFlag())
            choose = count if rival_counts and full.to_move else belief.policy_move
            full = full.after(choose(full.legal_moves(), number))
        beliefs.append(full.view(0).believe())
    return beliefs


def test_it_tells_a_counter_from_its_own_kind():
    counters, own_kind = (
        [belief.memory.type_chances()[1][0] for belief in beliefs_in_mid_game(each)]
        for each in (1, 0)
    )
    assert fmean(counters) > fmean(own_kind) + 0.2


@each_game
@pytest.mark.parametrize("players", [2, 4, 6])
def test_the_shipped_policy_beats_asking_for_the_likeliest_card(game, players):
    assert win_share(game, players, styles.BEST, styles.COUNTER, 400 // players) > 1.2 / players


@each_game
def test_each_level_beats_the_one_two_below(game):
    levels = new_game(game, 2, 0).view(0).believe().levels
    ladder = [levels.get(level, styles.BEST) for level in Level]
    for lower, higher in [*pairwise(ladder[::2]), *pairwise(ladder[1::2])]:
        assert win_share(game, 2, higher, lower, 400) > 0.54


@each_game
@pytest.mark.parametrize("players", [2, 4])
def test_the_read_of_deals_picks_out_the_true_one(game, players):
    start, rng = new_game(game, players, 0), random.Random(0)
    bot, setup, table = start.view(0).believe().bot, start.state.setup, [styles.BEST] * players
    episodes, lessons = Episodes(bot.policy, bot.value, seed=1), DealExamples(bot)
    for deal in range(30):
        results = episodes.play(setup, table, deal, learns=False)
        deck, moves = episodes.last_game()
        end = functools.reduce(referee.after, moves, referee.dealt(setup, deck, players, 0))
        assert [len(laid) for laid in end.laid] == [books for _, books in results]
        lessons.add(setup, table, deck, moves, rng)
    assert len(lessons.told) > 140
    assert fmean(lessons.told) > 0.3  # nats; with no read it is 0


@each_game
@pytest.mark.parametrize("players", [2, 4])
def test_the_first_hint_states_about_a_fair_share_though_the_rivals_may_be_weak(game, players):
    views = [new_game(game, players, seed).view(0).encode() for seed in range(24)]
    requests = [bot_pb2.HintRequest(state=it, seed=1, limits={"playouts": 100}) for it in views]
    stated = fmean(ENGINE.hint(request).candidates[0].win_chance for request in requests)
    assert stated == pytest.approx(1 / players, abs=0.04)


def test_a_short_fit_repeats_from_its_seed_and_gains():
    def fitted(seed, rounds):
        self_play = GO_FISH.self_play([2])
        self_play.schedule = self_play.schedule._replace(rounds=rounds, jobs=1)
        fit = Fit(self_play, seed)
        for _ in range(rounds):
            fit.learn([job() for job in fit.jobs()])
        return fit.networks

    assert pack(fitted(1, 2)) == pack(fitted(1, 2)) != pack(fitted(2, 2))
    bot = Bot.of(fitted(1, 100))
    assert win_share(GO_FISH, 2, styles.BEST, styles.RANDOM, 200, bot) > 0.56
