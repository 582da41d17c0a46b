"""Random games of a CardGame at each table, with a close look at some states, and a search."""

import itertools
import time
from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Any, cast

from blindhand.cards.card_game import CardGame
from blindhand.cards.game import AdaptedCardGame
from blindhand.cards.position import FullPosition
from blindhand.cards.runtime.world import Act
from blindhand.cards.steps import Step
from blindhand.cards.wire.snapshot import REFEREE, snapshot
from blindhand.check.checker import MOST_GAMES, Checker, after
from blindhand.check.report import Report
from blindhand.core.errors import InvalidArgumentError
from blindhand.custom.declaration import misspelt_members
from blindhand.custom.json_data import difference

_CLOSE_LOOKS = 2  # in one game, besides its end
_WORLDS = 4  # in one look
_MOST_CHOICES = 8  # an option with more is tried at both ends
_LOOKS_TO_JUDGE_WORLDS = 8


def check_card_game(game: AdaptedCardGame, seconds: float) -> Report:
    """Plays at least once with each number of seats, and once with each choice of each option."""
    checker, deadline = _CardChecker(game), time.monotonic() + seconds
    for seed, (players, options) in itertools.product(range(MOST_GAMES), _tables(game)):
        if checker.is_hopeless or (seed and time.monotonic() > deadline):
            break
        with checker.reporting():
            checker.play(players, options, seed)
    checker.conclude_on_moves_and_worlds()
    checker.note_likely_slips()
    checker.report.notes += misspelt_members(game.rules.game, CardGame)
    checker.conclude("score")
    return checker.report


def _tables(game: AdaptedCardGame) -> Iterator[tuple[int, dict[str, Any]]]:
    yield from ((players, {}) for players in game.player_counts)
    sizes = itertools.cycle(reversed(game.player_counts))
    for name, option in game.rules.layout.options.items():
        choices = list(option.choices) or [False, True]
        for choice in choices if len(choices) <= _MOST_CHOICES else (choices[0], choices[-1]):
            if choice != option.default:
                yield next(sizes), {name: choice}


class _CardChecker(Checker):
    def __init__(self, game: AdaptedCardGame) -> None:
        super().__init__(game)
        self._compiled = game
        self._uncompiled = AdaptedCardGame(game.rules.game, is_compiled=False)
        self._played: Counter[str] = Counter()
        self._given_away: Counter[str] = Counter()
        self._looks: Counter[str] = Counter()

    def play(self, players: int, options: dict[str, Any], seed: int) -> None:
        report, rng = self.report, Random(f"{players} {options} {seed}")
        given = options | ({"start_seat": seed % players} if seed % players else {})
        words = "".join(f", {name}={value}" for name, value in given.items())
        report.where = table = f"with {players} players{words}, in random game {seed + 1}"
        deal, played, moves = str(rng.random()), list[str](), list[int]()
        positions = [position := FullPosition.dealt(self._compiled.setup(players, given), deal)]
        while position.to_move is not None:
            if len(moves) == self._game.move_cap:
                cause = f"the game goes on after {len(moves):,} random moves"
                advice = "Some move must call self.end(). If games can be so long, raise move_cap"
                report.fail("endless", "end", f"{cause}. {advice}")
                self.is_hopeless = True
                return
            if position.table.actions() is None:
                cause = "moves reads a card or a number that the seat to move cannot see"
                report.fail("secret", "moves", f"{cause}. Only len() of such a zone is open")
                return
            moves.append(move := rng.choice(position.legal_moves()))
            played.append(position.write_move(move).notation)
            report.where = table + after(played)
            verb = position.setup.layout.verb_of(action := position.actions[move])
            positions.append(position := position.after(move))
            self._played[verb.name] += 1
            if not verb.secret and _hides_its_argument(position.steps[-1], action):
                self._given_away[verb.name] += 1
        self._results.append(position.scores())
        report.games += 1
        report.moves += len(moves)

        if seed == 0:  # uncompiled rules are slow
            uncompiled = None
            for length, position in enumerate(positions):
                report.where = table + after(played[:length])
                if uncompiled is None:
                    uncompiled = FullPosition.dealt(self._uncompiled.setup(players, given), deal)
                else:
                    uncompiled = uncompiled.after(moves[length - 1])
                if not self._agree(position, uncompiled):
                    break
        for length in {len(moves), *rng.choices(range(len(positions)), k=_CLOSE_LOOKS)}:
            report.where = table + after(played[:length])
            for seat in range(players):
                self._look_closely(positions[length], seat)

    def conclude_on_moves_and_worlds(self) -> None:
        looks, report = self._looks, self.report
        if looks["open"] >= _LOOKS_TO_JUDGE_WORLDS and looks["stuck"] > looks["open"] / 2:
            cause = "the sampler gives one world again and again, though others fit the view"
            advice = "Rules that tell many facts about hidden cards at once can bring this about"
            report.fail("imagine", "worlds", f"{cause}. {advice}", "in most states")

    def note_likely_slips(self) -> None:
        if self.report.problems:
            return
        game, verbs = self._compiled.rules.game, self._compiled.rules.layout.verbs
        notes = self.report.notes
        if untried := ", ".join(verb.name for verb in verbs if not self._played[verb.name]):
            notes.append(f"No random game came to these moves, so they are untried: {untried}.")
        for name, count in self._given_away.items():
            if 2 * count >= self._played[name]:  # the last of some sealed bids is not hidden
                notes.append(
                    f"Every seat hears the arguments of {name}, though it then hides them. "
                    "Is it `@move(secret=True)`?"
                )
        endings = {frozenset(scores) for scores in self._results}
        is_shared = len(endings) > 1 and all(len(scores) == 1 for scores in endings)
        if is_shared and game.wins is CardGame.wins:
            notes.append("No seat ever outscored another, so each game is a draw. Define `wins`.")

    def _agree(self, compiled: FullPosition, uncompiled: FullPosition) -> bool:
        def facts(position: FullPosition) -> dict[str, Any]:
            moves = [position.write_move(move).notation for move in position.legal_moves()]
            scores, wins, _ = position.table.outcome()
            return _table_of(position) | {"moves": moves, "scores": scores, "wins": wins}

        if mismatch := difference(facts(compiled), facts(uncompiled), "state"):
            cause = "the rules go otherwise when they are compiled. Compiled and as Python"
            self.report.fail("compiled", "rules", f"{cause}, {mismatch}")
        return not mismatch

    def _look_closely(self, position: FullPosition, seat: int) -> None:
        """The view goes through its wire form, as a host's would."""
        try:
            sent = position.view(seat).encode()
            view = self._game.decode(sent)
        except InvalidArgumentError as error:
            cause = f"no world was found for seat {seat}'s true view: {error}"
            self.report.fail("imagine", "view", cause)
            return
        if position.to_move is None:
            return
        belief = view.believe()
        worlds = [cast(FullPosition, belief.imagine(seed)) for seed in range(_WORLDS)]
        if worlds[0].view(seat).written_history() != position.view(seat).written_history():
            self.report.fail("imagine", "belief", f"a sampled world gives seat {seat} another view")
        first, *others = map(_table_of, worlds)
        are_alike = all(other == first for other in others)
        if not are_alike or first != _table_of(position):
            self._looks.update(open=1, stuck=int(are_alike))
        if seat == position.to_move:
            self.keep_to_search(view)


def _hides_its_argument(step: Step, action: int) -> bool:
    """Tells whether a move put a card or a value that it names where some seat cannot see it."""
    setup, layout = step.setup, step.setup.layout
    seats, named = (1 << setup.players) - 1, setup.rules.notation.named(action)
    if any(
        each.act == Act.NAMED
        and each.source != each.target
        and seats & ~each.seen_by
        and not setup.piles[each.target].shows_top
        and layout.deck[each.card] in named
        for each in step.happened
    ):
        return True
    kinds = [parameter.kind for parameter in layout.verb_of(action).parameters]
    arguments = list(zip(kinds, layout.arguments(action), strict=True))
    return any(
        now != was
        and seats & ~number.seen_by
        and (number.family.kind, layout.unpack(number.family.kind, now)) in arguments
        for number, was, now in zip(
            setup.numbers, step.before.counts(), step.after.counts(), strict=False
        )
    )


def _table_of(position: FullPosition) -> dict[str, Any]:
    return snapshot(position.setup, position.table, REFEREE)
