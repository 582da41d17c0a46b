"""OpenSpiel's `gin_rummy`. Its own resampler keeps the true history, so it is not used."""

import functools
import math
from collections.abc import Sequence
from random import Random
from typing import Any

import pyspiel

from blindhand.openspiel.games.base import Data, Histories, OpenSpielGame, Table, Variant

TAKE, DRAW, PASS, KNOCK, FIRST_MELD = range(52, 57)
WORDS = {TAKE: "take upcard", DRAW: "draw stock", PASS: "pass", KNOCK: "knock"}
Phase = pyspiel.gin_rummy.Phase

_TRIES_FOR_DEADWOOD = 10_000


@functools.lru_cache(maxsize=32)
def _utilities(ranks: int, suits: int, hand_size: int) -> Any:
    return pyspiel.gin_rummy.GinRummyUtils(ranks, suits, hand_size)


def _shape(variant: Variant) -> tuple[int, int, int]:
    changed = variant.parameters
    return changed.get("num_ranks", 13), changed.get("num_suits", 4), changed.get("hand_size", 10)


class OpenSpielGinRummy(OpenSpielGame):
    """OpenSpiel's Gin Rummy: one hand.

    A view has the seat's `dealt` hand, the `turned` card, the cards that it has `drawn` from the
    stock, and a `log` of [seat, move]. A rival's knock shows once it has been laid down in full.
    """

    id = "openspiel-gin-rummy"
    name = "Gin Rummy (OpenSpiel)"
    spiel_name = "gin_rummy"
    player_counts = (2,)
    playouts = 256
    horizon = 6

    def action_names(self, parameters: Data) -> list[str]:
        if parameters["num_ranks"] != 13:
            raise ValueError("num_ranks must be 13, since OpenSpiel misnumbers the melds of fewer")
        utils = _utilities(*map(parameters.get, ("num_ranks", "num_suits", "hand_size")))
        cards = range(parameters["num_ranks"] * parameters["num_suits"])
        names = {card: utils.card_string(card).upper() for card in cards} | WORDS
        for meld, members in utils.int_to_meld.items():  # of 52 cards, whatever the deck
            if max(members) in cards:
                names[FIRST_MELD + meld] = " ".join(["meld", *(names[card] for card in members)])
        return [names.get(action, "") for action in range(max(names) + 1)]

    def view(self, state: Table, seat: int | None) -> Data:
        names, size, (dealt, log) = state.variant.names, _shape(state.variant)[2], state.record()
        turn = state.spiel.current_player()
        if state.spiel.current_phase() == Phase.KNOCK and turn != seat:
            log = log[: log.index((turn, WORDS[KNOCK]))]
        view = {
            "parameters": state.variant.parameters,
            "turned": names[dealt[2 * size]],
            "log": log,
        }
        if seat is not None:
            drawers = [by for by, move in log if move == WORDS[DRAW]]
            drawn = zip(drawers, dealt[2 * size + 1 :], strict=True)
            view["dealt"] = [names[card] for card in sorted(dealt[seat * size :][:size])]
            view["drawn"] = [names[card] for by, card in drawn if by == seat]
            view["hand"] = [names[card] for card in sorted(state.spiel.hands()[seat])]
        return view

    def announce(self, state: Table, move: str) -> str:
        return f"plays {move}"

    def histories(self, view: Data, seat: int, variant: Variant) -> Histories:
        return _Histories(view, seat, variant)

    def value(self, state: Table) -> list[float]:
        least = _utilities(*_shape(state.variant)).min_deadwood
        first, second = (least(hand) for hand in state.spiel.hands())
        return [second - first, first - second]

    def prior(self, state: Table, moves: Sequence[str]) -> list[float]:
        """Keeps its deadwood low, and knocks as soon as it may."""
        spiel, utils = state.spiel, _utilities(*_shape(state.variant))
        hand, phase = spiel.hands()[spiel.current_player()], spiel.current_phase()

        def deadwood_after(action: int) -> float:
            if action == KNOCK:
                return -5
            if action == TAKE:  # worth it only if the card goes into a meld
                return float(utils.min_deadwood([*hand, spiel.upcard()]))
            if action in (DRAW, PASS) and phase in (Phase.FIRST_UPCARD, Phase.DRAW):
                dearest = max(map(utils.card_value, hand))
                return float(utils.min_deadwood(hand) - 0.75 * dearest)
            if action == PASS:
                is_laying_off = phase == Phase.LAYOFF and not spiel.finished_layoffs()
                return float(
                    utils.min_deadwood(hand) if is_laying_off else utils.total_card_value(hand)
                )
            gone = utils.int_to_meld[action - FIRST_MELD] if action >= FIRST_MELD else [action]
            return float(utils.min_deadwood([card for card in hand if card not in gone]))

        deadwoods = [deadwood_after(state.variant.actions[move]) for move in moves]
        return [math.exp(min(deadwoods) - deadwood) for deadwood in deadwoods]


class _Histories:
    """The rival's cards are blanks in the history. Those that it has shown fill the first ones."""

    def __init__(self, view: Data, seat: int, variant: Variant) -> None:
        (ranks, suits, size), number = _shape(variant), variant.actions
        self._utils = _utilities(ranks, suits, size)
        own, drawn = [number[card] for card in view["dealt"]], iter(view["drawn"])
        upcard, blank = number[view["turned"]], [-1] * size
        history = [*own, *blank, upcard] if seat == 0 else [*blank, *own, upcard]
        chances = list(range(len(history)))
        taken, last, self._most_deadwood = list[int](), None, math.inf

        for by, move in view["log"]:
            history.append(action := number[move])
            cards = [action] if action < TAKE else []
            if action >= FIRST_MELD:
                cards = self._utils.int_to_meld[action - FIRST_MELD]
            if action == DRAW:
                chances.append(len(history))
                history.append(number[next(drawn)] if by == seat else -1)
            elif by != seat:
                if action == TAKE or (action == KNOCK and by != last):  # the latter at the wall
                    taken.append(upcard)
                if action == KNOCK:
                    self._most_deadwood = self._knock_limit(view, variant)
                for card in cards:
                    if card in taken:
                        taken.remove(card)
                    else:
                        history[history.index(-1)] = card
            upcard, last = action if action < TAKE else upcard, by

        self._history, self._blanks = history, [i for i, it in enumerate(history) if it < 0]
        self._most_deadwood -= self._utils.total_card_value(taken)
        seen = {history[index] for index in chances}
        dearest = self._most_deadwood - len(self._blanks) + 1
        unseen = (card for card in range(ranks * suits) if card not in seen)
        self._unseen = [card for card in unseen if self._utils.card_value(card) <= dearest]

    def __call__(self, rng: Random) -> list[int]:
        for _ in range(_TRIES_FOR_DEADWOOD):
            cards = rng.sample(self._unseen, len(self._blanks))
            if self._utils.total_card_value(cards) <= self._most_deadwood:
                history = self._history[:]
                for index, card in zip(self._blanks, cards, strict=True):
                    history[index] = card
                return history
        raise ValueError("no cards are left with which the rival could have knocked")

    def _knock_limit(self, view: Data, variant: Variant) -> int:
        if not variant.parameters.get("oklahoma"):
            return int(variant.parameters.get("knock_card", 10))
        value: int = self._utils.card_value(variant.actions[view["turned"]])
        return 0 if value == 1 else value
