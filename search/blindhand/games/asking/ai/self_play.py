"""The games from which the networks learn: who plays, at what table, and by which rules."""

import functools
import random
from collections.abc import Mapping
from dataclasses import replace
from statistics import fmean
from typing import Any

from blindhand.core.errors import InvalidArgumentError
from blindhand.core.names import Names
from blindhand.games.asking.ai import styles
from blindhand.games.asking.ai.deal_examples import DealExamples
from blindhand.games.asking.ai.episodes import Episodes
from blindhand.games.asking.ai.networks import ARCHITECTURES, Bot
from blindhand.games.asking.rules.events import MOST_CARDS
from blindhand.games.asking.rules.house_rules import HouseRules
from blindhand.games.asking.rules.state import Setup
from blindhand.learning.self_play import Experience, Networks, Schedule, SelfPlay
from blindhand.v1 import house_rules_pb2

GAMES_A_JOB = 16
_GAMES_READ = 2  # of those, for the network that weighs deals
_ENTROPY_BONUS = 0.015, 0.003  # in the first round and the last
_OTHER_RULES = 0.22  # the share of games that have house rules or another deck
# The share in which other styles sit in. Such a game teaches one seat, where self-play teaches all,
# so with a third of games the network never learned to press a plain player.
_OTHER_PLAYERS = 0.72
# The chance that such a game has a rule changed. It is greater where that changes how to play.
_CHANGED = dict.fromkeys(("refill_size", "ends_when", "book_size", "ask_any_set"), 1 / 5)
_OTHERWISE_CHANGED = 1 / 9
_TABLE_WEIGHTS = {2: 10, 3: 4, 4: 12, 5: 2, 6: 1.2, 7: 0.4, 8: 0.4}


class AskingSelfPlay(SelfPlay):
    architectures = ARCHITECTURES
    schedule = Schedule(rounds=4000, jobs=4, rates=(0.002, 0.00005))

    def __init__(self, usual: Mapping[int, Setup]) -> None:
        """`usual` has the deck and the default rules for each table size that is to be fitted."""
        self._usual = usual

    def play(self, networks: Networks, progress: float, seed: int) -> Experience:
        rng = random.Random(seed)
        bot = Bot.of(networks)
        episodes = Episodes(bot.policy, bot.value, seed, entropy_bonus(progress))
        lessons, wins = DealExamples(bot), []
        for number in range(GAMES_A_JOB):
            [players] = rng.choices(list(self._usual), [_TABLE_WEIGHTS[n] for n in self._usual])
            usual = self._usual[players]
            setup = _varied(usual, rng) if rng.random() < _OTHER_RULES else usual
            setup = _dealable(setup, players)
            table, hero = _table(players, rng)
            results = episodes.play(setup, table, rng.getrandbits(64), learns=True)
            if number < _GAMES_READ:
                lessons.add(setup, table, *episodes.last_game(), rng)
            if setup == usual and table.count(styles.COUNTER) == players - 1:
                wins.append(results[hero][0] * players)
        figures = {"fair shares won from counters": fmean(wins)} if wins else {}
        if episodes.decisions and episodes.reads:
            figures["entropy"] = episodes.entropy / episodes.decisions
            figures["advantage"] = (episodes.surprise / episodes.decisions) ** 0.5
            figures["read"] = episodes.read_gain / episodes.reads
        if lessons.told:
            figures["deals"] = fmean(lessons.told)
        gradients = episodes.gradients() | {"deals": lessons.gradient.total()}
        return Experience(gradients=gradients, figures=figures)


def entropy_bonus(progress: float) -> float:
    first, last = _ENTROPY_BONUS
    return first + (last - first) * progress


def _table(players: int, rng: random.Random) -> tuple[list[styles.Style], int]:
    """Draws each seat's style, and a seat that learns."""
    hero, table = rng.randrange(players), [styles.EXPLORING] * players
    if rng.random() < _OTHER_PLAYERS:
        table = [_other_style(rng)] * players
        if rng.random() < 0.15:
            table = [rng.choice([_other_style(rng), styles.EXPLORING]) for _ in table]
        table[hero] = styles.EXPLORING
    return table, hero


def _other_style(rng: random.Random) -> styles.Style:
    others = styles.COUNTER, styles.EAGER, styles.forgetful(rng.uniform(0.5, 10)), styles.RANDOM
    return rng.choices(others, (24, 3, 5, 1.5))[0]


def _varied(usual: Setup, rng: random.Random) -> Setup:
    """Draws a setup with about two house rules changed, and now and then another deck."""
    offered = usual.fields.rules.DESCRIPTOR.fields_by_name
    values = {
        "hand_size": rng.randint(3, 10),
        "refill_size": rng.choice((0, 0, 0, 3, 5)),
        "ends_when": rng.choice(house_rules_pb2.EndsWhen.values()),
        "book_size": 2,
    }
    changes: dict[str, Any] = {
        name: values.get(name, not getattr(usual.rules, name))
        for name in HouseRules._fields
        if name in offered and rng.random() < _CHANGED.get(name, _OTHERWISE_CHANGED)
    }
    rules = usual.rules._replace(**changes)
    if rng.random() < 0.6:
        return replace(usual, rules=rules)
    size = usual.set_size
    if usual.copies == 1:
        size = rng.choice((2, 3, 3, 4, 4, 4, 5, 6, 6, 7, 8))
        rules = rules._replace(book_size=size)
    sets = rng.randint(MOST_CARDS // 3 // size, MOST_CARDS // size)
    faces = sets * size // usual.copies
    return replace(usual, rules=rules, faces=_numbered(faces), sets=_numbered(sets))


def _dealable(setup: Setup, players: int) -> Setup:
    try:
        setup.rules.check_deal(setup.cards, players)
    except InvalidArgumentError:
        size = max(1, setup.cards // players // 2)
        return replace(setup, rules=setup.rules._replace(hand_size=size, deal_all=False))
    return setup


@functools.cache
def _numbered(count: int) -> Names:
    return Names("", [str(number) for number in range(count)])
