"""Between OpenSpiel's card games and their twins in the library, which have the same rules."""

import array
import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyspiel

from blindhand.cards.game import AdaptedCardGame
from blindhand.cards.library.hearts import DIRECTIONS
from blindhand.cards.library.served import library
from blindhand.cards.position import FullPosition
from blindhand.cards.ruleset import Setup
from blindhand.cards.runtime.world import Act

Settings = Mapping[str, Any]


def _cards(ranks: str) -> list[str]:
    return [rank + suit for rank in ranks for suit in "CDHS"]


@dataclass(frozen=True, eq=False)
class Twin:
    """A Twin translates one game. Each of OpenSpiel's has a few chance actions, then the deal."""

    id: str
    moves: Sequence[str]
    """This is our notation for each of OpenSpiel's actions. A dealt card has the same number."""

    hand_size: int
    renamed: Mapping[str, str] = field(default_factory=dict)
    """These parameters of OpenSpiel's are options of ours, by another name."""

    @property
    def name(self) -> str:
        return self.id.replace("-", "_")

    @property
    def game(self) -> AdaptedCardGame:
        return library()[self.id]

    def lacks(self, game: pyspiel.Game) -> str:
        """Names a parameter for which the library has no rule, if the game has one."""
        usual, options = game.get_type().parameter_specification, self.game.rules.layout.options
        for name, value in game.get_parameters().items():
            choices = options[self.renamed[name]].choices if name in self.renamed else [usual[name]]
            if choices and value not in choices and name not in self._translated:
                return f"{name}={value}"
        return ""

    def setup(self, game: pyspiel.Game, chance: Sequence[int]) -> Setup:
        """Of the chance actions, only those before the deal are read."""
        given = game.get_parameters()
        options = {ours: given[theirs] for theirs, ours in self.renamed.items()}
        return self.game.setup(game.num_players(), options | self._options(given, chance))

    def load(self, setup: Setup) -> pyspiel.Game:
        """Gives OpenSpiel's game with a table's rules."""
        parameters = {theirs: setup.options[ours] for theirs, ours in self.renamed.items()}
        return _load(self.name, tuple((parameters | self._parameters(setup)).items()))

    def from_openspiel(self, state: pyspiel.State) -> FullPosition:
        """Gives the same game, at a decision or at its end."""
        history = state.full_history()
        chance = [it.action for it in history if it.player == pyspiel.PlayerId.CHANCE]
        setup = self.setup(state.get_game(), chance)
        dealt, places = chance[self._openers :], self._deal_order(setup, 0)
        dealt[: len(places)] = [card for _, card in sorted(zip(places, dealt, strict=False))]
        cards = memoryview(array.array("h", [self._kinds[card] for card in dealt]))
        position, used = FullPosition.dealt(setup, "", cards), 0
        for step in history:
            if step.player != pyspiel.PlayerId.CHANCE:
                used += len(position.steps[-1].outcomes)
                move = position.find_move(self.moves[step.action], "action")
                position = position.after(move, cards[used:])
        return position

    def to_openspiel(self, position: FullPosition) -> pyspiel.State:
        """Gives the same game, with seats renumbered from the one that was to start."""
        setup, state = position.setup, self.load(position.setup).new_initial_state()
        history = self._opening(position)
        for step in position.steps:
            outcomes = (each for each in step.outcomes if each.act == Act.DEALT)
            cards = [self.action(setup.layout.deck[each.card].id) for each in outcomes]
            if step.action is None:
                places = self._deal_order(setup, setup.start_seat)
                cards[: len(places)] = [cards[place] for place in places]
            else:
                history.append(self.action(setup.rules.notation.write(step.action)))
                cards *= self.moves[history[-1]] == "draw stock"  # an upcard is no chance
            history += cards
        for action in history:
            state.apply_action(action)
        return state

    def action(self, notation: str) -> int:
        return self._actions[notation]

    @functools.cached_property
    def _actions(self) -> dict[str, int]:
        return {move: action for action, move in enumerate(self.moves)}

    @functools.cached_property
    def _kinds(self) -> list[int]:
        deck = self.game.rules.layout.deck
        return [deck[card]._kind for card in self.moves[: len(deck)]]

    def _deal_order(self, setup: Setup, seat_0: int) -> list[int]:
        """Gives the place in our deal, which is seat by seat, of each card that OpenSpiel deals.

        `seat_0` is our number for OpenSpiel's first seat.
        """
        size, players = self._hand_size(setup), setup.players
        return [(seat_0 + i) % players * size + i // players for i in range(size * players)]

    # What follows is each game's own.

    _openers = 0
    _translated = frozenset[str]()

    def _hand_size(self, setup: Setup) -> int:
        return self.hand_size

    def _options(self, parameters: Settings, opening: Sequence[int]) -> dict[str, Any]:
        return {}

    def _parameters(self, setup: Setup) -> dict[str, Any]:
        return {}

    def _opening(self, position: FullPosition) -> list[int]:
        return []


class _Hearts(Twin):
    _openers, _translated = 1, frozenset({"pass_cards"})

    def _options(self, parameters: Settings, opening: Sequence[int]) -> dict[str, Any]:
        return {"passing": DIRECTIONS[opening[0]]}

    def _parameters(self, setup: Setup) -> dict[str, Any]:
        return {"pass_cards": setup.options["passing"] != "none"}

    def _opening(self, position: FullPosition) -> list[int]:
        rolls = [it.card - 1 for it in position.steps[0].outcomes if it.act == Act.ROLLED]
        return rolls or [DIRECTIONS.index(position.setup.options["passing"])]


class _Spades(Twin):
    _translated = frozenset({"use_mercy_rule", "win_or_loss_bonus"})  # no one hand comes to them

    def _options(self, parameters: Settings, opening: Sequence[int]) -> dict[str, Any]:
        return {"lead_spades": "last"}  # OpenSpiel 2.0.2 never counts spades as broken

    def _parameters(self, setup: Setup) -> dict[str, Any]:
        _require(setup, lead_spades=["last"], nil_worth=[100])
        return {}


class _OhHell(Twin):
    _openers, _translated = 2, frozenset({"players", "num_tricks_fixed", "off_bid_penalty"})

    def _hand_size(self, setup: Setup) -> int:
        return int(min(setup.options["tricks"], 51 // setup.players))

    def _options(self, parameters: Settings, opening: Sequence[int]) -> dict[str, Any]:
        tricks, dealer = opening[:2]
        scoring = "penalty" if parameters["off_bid_penalty"] else "tricks"
        start_seat = (dealer + 1) % parameters["players"]
        return {"tricks": tricks, "scoring": scoring, "start_seat": start_seat}

    def _parameters(self, setup: Setup) -> dict[str, Any]:
        _require(setup, hook=[True], scoring=["tricks", "penalty"])
        return {
            "players": setup.players,
            "num_tricks_fixed": self._hand_size(setup),
            "off_bid_penalty": setup.options["scoring"] == "penalty",
        }

    def _opening(self, position: FullPosition) -> list[int]:
        return [self._hand_size(position.setup), position.players - 1]


class _Euchre(Twin):
    _openers = 1

    def _options(self, parameters: Settings, opening: Sequence[int]) -> dict[str, Any]:
        return {"start_seat": (opening[0] + 1) % 4}

    def _opening(self, position: FullPosition) -> list[int]:
        return [3]

    def _deal_order(self, setup: Setup, seat_0: int) -> list[int]:
        return super()._deal_order(setup, setup.start_seat - 1)  # the dealer has the first card


class _GinRummy(Twin):
    def _deal_order(self, setup: Setup, seat_0: int) -> list[int]:
        return [(10 * seat_0 + place) % 20 for place in range(20)]


def _require(setup: Setup, **allowed: Sequence[Any]) -> None:
    for name, values in allowed.items():
        if setup.options[name] not in values:
            wanted = " or ".join(map(str, values))
            raise ValueError(f"OpenSpiel plays {setup.rules.id} only with {name}={wanted}")


@functools.lru_cache(maxsize=32)
def _load(name: str, parameters: tuple[tuple[str, Any], ...]) -> pyspiel.Game:
    return pyspiel.load_game(name, dict(parameters))


def _gin_rummy_moves() -> list[str]:
    cards = [rank + suit for suit in "SCDH" for rank in "A23456789TJQK"]
    melds = pyspiel.gin_rummy.GinRummyUtils(13, 4, 10).int_to_meld
    by_suit = (sorted((cards[it] for it in melds[i]), key=lambda it: it[1]) for i in sorted(melds))
    laid = [" ".join(["meld", *meld]) for meld in by_suit]
    return [*cards, "take upcard", "draw stock", "pass", "knock", *laid]


_RANKS, _BIDS = "23456789TJQKA", [f"bid {tricks}" for tricks in range(18)]
_CALLS = ["pass", *(f"call {it}" for it in ("clubs", "diamonds", "hearts", "spades"))]
_HEARTS_RULES = {
    "no_pts_on_first_trick": "clean_first_trick",
    "must_break_hearts": "must_break_hearts",
    "qs_breaks_hearts": "queen_breaks_hearts",
    "jd_bonus": "jack_of_diamonds",
}
_GIN_RULES = {name: name for name in ("knock_card", "oklahoma", "gin_bonus", "undercut_bonus")}

TWINS = {
    twin.id: twin
    for twin in (
        _Hearts("hearts", _cards(_RANKS), 13, _HEARTS_RULES),
        _Spades("spades", [rank + suit for suit in "CDHS" for rank in _RANKS] + _BIDS, 13),
        _OhHell("oh-hell", _cards(_RANKS) + _BIDS, 0),
        _Euchre(
            "euchre",
            [*_cards("9TJQKA"), *_CALLS, "alone", "partner"],
            5,
            {"stick_the_dealer": "stick_the_dealer"},
        ),
        _GinRummy("gin-rummy", _gin_rummy_moves(), 10, _GIN_RULES),
    )
}
