"""Between OpenSpiel's `go_fish` and ours.

Both number ranks from 0 and an ask as 13 * target + rank. OpenSpiel's chance actions are ranks.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

import pyspiel

from blindhand.games.go_fish.codec import PLAYER_COUNTS
from blindhand.games.go_fish.events import BOOK, CARDS, RANKS, Ask, Draw, Lay, ask_move
from blindhand.games.go_fish.game import deal
from blindhand.games.go_fish.order import Course, dealt_size
from blindhand.games.go_fish.position import GoFishPosition

_DRAWN_RANK = re.compile(r"-\d for \d+")


@cache
def load_game(players: int) -> pyspiel.Game:
    return pyspiel.load_game("go_fish", {"players": players})


def check_game(game: pyspiel.Game) -> None:
    if (name := game.get_type().short_name) != "go_fish":
        raise ValueError(f"blindhand plays OpenSpiel's go_fish, not {name}")
    players = game.num_players()
    if players not in PLAYER_COUNTS:
        raise ValueError(f"blindhand plays Go Fish with 2 to 6 players, not {players}")
    given, defaults = game.get_parameters(), load_game(players).get_parameters()
    if given["initial_cards"] == dealt_size(players):
        given["initial_cards"] = defaults["initial_cards"]
    if changed := [name for name in defaults if given[name] != defaults[name]]:
        raise ValueError(f"blindhand plays go_fish by its default rules, but {changed[0]} is set")


def from_openspiel(state: pyspiel.State) -> GoFishPosition:
    """The same game at a decision or at its end. The order of the undrawn cards is arbitrary."""
    history = state.full_history()
    cards = [step.action for step in history if step.player == pyspiel.PlayerId.CHANCE]
    undrawn = Counter(card // BOOK for card in range(CARDS)) - Counter(cards)
    position = deal([*cards, *undrawn.elements()], state.num_players())
    for step in history:
        if step.player != pyspiel.PlayerId.CHANCE:
            position = position.after(step.action)
    return position


def without_drawn_ranks(information_state: str) -> str:
    """OpenSpiel 2.0.2 prints a rival's draw as an ask of a negative seat, with the secret rank."""
    return _DRAWN_RANK.sub("", information_state)


class Retelling:
    """Builds OpenSpiel states that have a view's whole log, from shuffles that fit it.

    OpenSpiel always starts with seat 0, so seats are renumbered from the one that started.
    """

    def __init__(self, view: GoFishPosition, course: Course) -> None:
        players, log, first_ask, sizes = view.players, view.log, course.first_ask, course.sizes
        starter = log[first_ask].seat if first_ask < len(log) else view.mover
        assert starter is not None
        self._starter, self._players = starter, players
        self._game = load_game(players)

        if sum(sizes) + BOOK * sum(isinstance(event, Lay) for event in log[:first_ask]) != CARDS:
            raise ValueError("OpenSpiel needs the whole log")

        # The history, and for each card that the shuffle decides, its index there and its place.
        self._actions: list[int] = []
        self._blanks: list[tuple[int, int]] = []
        for turn in range(players):
            seat = (starter + turn) % players
            books = [e.rank for e in log[:first_ask] if isinstance(e, Lay) and e.seat == seat]
            is_short = bool(books) and turn == players - 1 and sizes[seat] < dealt_size(players)
            if sizes[seat] + BOOK * is_short != dealt_size(players):
                raise ValueError("OpenSpiel needs the whole log")
            late = [books.pop()] if is_short else []
            self._actions += sorted(books * BOOK)
            self._leave_blanks(sum(sizes[:seat]), sizes[seat])
            self._actions += late * BOOK
        place = sum(sizes[:-1])
        for event in log[first_ask:]:
            if isinstance(event, Ask):
                self._actions.append(self.action(ask_move(event.target, event.rank)))
            elif isinstance(event, Draw):
                self._leave_blanks(place, 1)
                place += 1

    def _leave_blanks(self, first_place: int, count: int) -> None:
        for place in range(first_place, first_place + count):
            self._blanks.append((len(self._actions), place))
            self._actions.append(0)

    def action(self, move: int) -> int:
        """OpenSpiel's action for one of our moves."""
        return (move - len(RANKS) * self._starter) % (len(RANKS) * self._players)

    def state(self, shuffle: Sequence[int]) -> pyspiel.State:
        for index, place in self._blanks:
            self._actions[index] = shuffle[place]
        state = self._game.new_initial_state()
        for action in self._actions:
            state.apply_action(action)
        return state
