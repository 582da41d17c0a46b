"""Between OpenSpiel's `go_fish` and ours.

Both number ranks from 0. OpenSpiel's asks are 13 * target + rank, and its chance actions are ranks.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

import pyspiel

from blindhand.games.asking.logs.log import events_in
from blindhand.games.asking.logs.reading import Reading
from blindhand.games.asking.rules.events import Kind
from blindhand.games.go_fish.game import deal
from blindhand.games.go_fish.position import GoFishPosition
from blindhand.games.go_fish.ranks import CARDS, COPIES, RANKS
from blindhand.games.go_fish.setup import default_rules, default_setup

_PLAYER_COUNTS = range(2, 7)  # those that the two have been compared at
_DRAWN_RANK = re.compile(r"-\d for \d+")


@cache
def load_game(players: int) -> pyspiel.Game:
    return pyspiel.load_game("go_fish", {"players": players})


def check_game(game: pyspiel.Game) -> None:
    if (name := game.get_type().short_name) != "go_fish":
        raise ValueError(f"blindhand plays OpenSpiel's go_fish, not {name}")
    players = game.num_players()
    if players not in _PLAYER_COUNTS:
        raise ValueError(f"blindhand plays Go Fish with 2 to 6 players, not {players}")
    given, defaults = game.get_parameters(), load_game(players).get_parameters()
    if given["initial_cards"] == default_rules(players).hand_size:
        given["initial_cards"] = defaults["initial_cards"]
    if changed := [name for name in defaults if given[name] != defaults[name]]:
        raise ValueError(f"blindhand plays go_fish by its default rules, but {changed[0]} is set")


def from_openspiel(state: pyspiel.State) -> GoFishPosition:
    """The same game at a decision or at its end. The order of the undrawn cards is arbitrary."""
    history = state.full_history()
    cards = [step.action for step in history if step.player == pyspiel.PlayerId.CHANCE]
    undrawn = Counter(card // COPIES for card in range(CARDS)) - Counter(cards)
    position = deal([*cards, *undrawn.elements()], state.num_players())
    for step in history:
        if step.player != pyspiel.PlayerId.CHANCE:
            position = position.after(
                position.state.setup.ask_move(*divmod(step.action, len(RANKS)))
            )
    return position


def to_action(position: GoFishPosition, move: int, starter: int = 0) -> int:
    """OpenSpiel's action for one of our moves, with seats renumbered from `starter`."""
    target, rank = position.state.setup.split_move(move)
    return (target - starter) % position.players * len(RANKS) + rank


def without_drawn_ranks(information_state: str) -> str:
    """OpenSpiel 2.0.2 prints a rival's draw as an ask of a negative seat, with the secret rank."""
    return _DRAWN_RANK.sub("", information_state)


class Retelling:
    """Builds OpenSpiel states that have a view's whole log, from shuffles that fit it.

    OpenSpiel always starts with seat 0, so seats are renumbered from the one that started.
    """

    def __init__(self, view: GoFishPosition, reading: Reading) -> None:
        players, first_ask, sizes = view.players, reading.start, reading.first_sizes
        log = list(events_in(view.state.log))
        starter = log[first_ask].seat if first_ask < len(log) else view.to_move
        assert starter is not None
        if players not in _PLAYER_COUNTS or view.state.setup != default_setup(players):
            raise ValueError("OpenSpiel plays the default rules and ranks, with 2 to 6 players")
        self._view, self._starter, hand_size = view, starter, default_rules(players).hand_size
        self._game = load_game(players)

        if sum(event.kind == Kind.LAY for event in log) != sum(view.scores()):
            raise ValueError("OpenSpiel needs the whole log")

        # The history, and for each card that the shuffle decides, its index there and its place.
        self._actions: list[int] = []
        self._blanks: list[tuple[int, int]] = []
        for turn in range(players):
            seat = (starter + turn) % players
            books = [e.subject for e in log[:first_ask] if e.kind == Kind.LAY and e.seat == seat]
            is_short = bool(books) and turn == players - 1 and sizes[seat] < hand_size
            if sizes[seat] + COPIES * is_short != hand_size:
                raise ValueError("OpenSpiel needs the whole log")
            late = [books.pop()] if is_short else []
            self._actions += sorted(books * COPIES)
            self._leave_blanks(sum(sizes[:seat]), sizes[seat])
            self._actions += late * COPIES
        place = sum(sizes)
        for event in log[first_ask:]:
            if event.is_ask:
                self._actions.append(
                    self.action(view.state.setup.ask_move(event.target, event.subject))
                )
            elif event.kind != Kind.LAY:
                self._leave_blanks(place, 1)
                place += 1

    def _leave_blanks(self, first_place: int, count: int) -> None:
        for place in range(first_place, first_place + count):
            self._blanks.append((len(self._actions), place))
            self._actions.append(0)

    def action(self, move: int) -> int:
        """OpenSpiel's action for one of our moves."""
        return to_action(self._view, move, self._starter)

    def state(self, shuffle: Sequence[int]) -> pyspiel.State:
        for index, place in self._blanks:
            self._actions[index] = shuffle[place]
        state = self._game.new_initial_state()
        for action in self._actions:
            state.apply_action(action)
        return state
