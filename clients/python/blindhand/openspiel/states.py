"""Between OpenSpiel's `go_fish` and ours.

Both number ranks from 0 and an ask as 13 * target + rank. OpenSpiel's chance actions are ranks.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

import pyspiel

from blindhand.games.asking.events import Kind
from blindhand.games.asking.log import events_in
from blindhand.games.asking.reading import Reading
from blindhand.games.go_fish.game import deal
from blindhand.games.go_fish.position import GoFishPosition
from blindhand.games.go_fish.ranks import BOOK, CARDS, PLAYER_COUNTS, RANKS, dealt_size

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

    def __init__(self, view: GoFishPosition, reading: Reading) -> None:
        players, first_ask, sizes = view.players, reading.start, reading.first_sizes
        log = list(events_in(view.state.log))
        starter = log[first_ask].seat if first_ask < len(log) else view.to_move
        assert starter is not None
        self._starter, self._players = starter, players
        self._game = load_game(players)

        if sum(event.kind == Kind.LAY for event in log) != sum(view.scores()):
            raise ValueError("OpenSpiel needs the whole log")

        # The history, and for each card that the shuffle decides, its index there and its place.
        self._actions: list[int] = []
        self._blanks: list[tuple[int, int]] = []
        for turn in range(players):
            seat = (starter + turn) % players
            books = [e.subject for e in log[:first_ask] if e.kind == Kind.LAY and e.seat == seat]
            is_short = bool(books) and turn == players - 1 and sizes[seat] < dealt_size(players)
            if sizes[seat] + BOOK * is_short != dealt_size(players):
                raise ValueError("OpenSpiel needs the whole log")
            late = [books.pop()] if is_short else []
            self._actions += sorted(books * BOOK)
            self._leave_blanks(sum(sizes[:seat]), sizes[seat])
            self._actions += late * BOOK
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
        return (move - len(RANKS) * self._starter) % (len(RANKS) * self._players)

    def state(self, shuffle: Sequence[int]) -> pyspiel.State:
        for index, place in self._blanks:
            self._actions[index] = shuffle[place]
        state = self._game.new_initial_state()
        for action in self._actions:
            state.apply_action(action)
        return state
