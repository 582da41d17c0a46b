"""This module words a log's faults: as errors, or as warnings if they were worked around."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.asking.rules.state import Setup
from blindhand.games.seat_names import UNNAMED, SeatNames
from blindhand.v1 import bot_pb2

MOST_WARNINGS = 20

_PLAY_GOES_ON = "The events are taken as they stand."
_SIZES_STAND = "The hand sizes are taken as they are now."

# By code: what is wrong, and what a lenient reading makes of it. A seat may be called "you", so
# the verbs are in the past, where they need not agree.
_WORDING = {
    "unreadable_event": ("an event cannot be read ({detail})", "It counts as unheard."),
    "out_of_turn": ("{seat} asked when the turn lay with {other}", _PLAY_GOES_ON),
    "after_the_end": ("{seat} asked after the game had ended", _PLAY_GOES_ON),
    "wrong_mover": (
        "by the asks so far, the turn went to {other} and not to {seat}",
        "The turn is taken as given.",
    ),
    "missing_draw": ("a draw is missing for {seat}", _SIZES_STAND),
    "extra_draw": ("{seat} drew, though not after a miss or for an empty hand", _SIZES_STAND),
    "late_lay": ("{seat} laid {set} without having just gained a card of it", _PLAY_GOES_ON),
    "missing_lay": ("nobody saw {seat} lay {set}", "It is taken to be laid."),
    "unlisted_lay": ("the state does not list {set} as laid by {seat}", "The event is left out."),
    "gave_several": ("{seat} handed over more than the one card", _PLAY_GOES_ON),
    "empty_hand": ("{seat} had no cards", _PLAY_GOES_ON),
    "hand_size": ("the cards that {seat} gained and lost do not fit that hand", _SIZES_STAND),
    "sizes_guessed": ("the numbers of cards do not add up", "They have been estimated."),
    "already_laid": ("{seat} asked for {card} after its set was laid", "That is left out."),
    "asked_without_set": (
        "{seat} asked for {set}, but cannot have held a card of it",
        "The ask is taken to show nothing of that hand.",
    ),
    "asked_for_held_card": (
        "{seat} asked for {card}, but must have held it",
        "The ask is taken to show nothing of that hand.",
    ),
    "denied_card": (
        "{seat} handed over {answer}",
        "Only what was handed over is believed.",
    ),
    "wrong_draw": (
        "what {seat} drew does not fit what is known of {set}",
        "It is taken to be any card.",
    ),
    "unlaid_set": ("{seat} must have held a book of {set} unlaid", "That is let pass."),
    "card_moved": (
        "{seat} turned out to hold {card}, last seen with {other}",
        "It is taken to have changed hands unseen.",
    ),
    "card_lost": (
        "{seat} took {card}, but cannot have it now",
        "It may be anywhere.",
    ),
    "undeclared_rules": (
        'the log is true with "rules": {detail}',
        "Declare them, so that the bot plays by them too.",
    ),
    "too_many_faults": ("there are more faults than can be mended", "Older facts are left out."),
    "more_warnings": ("{cards} earlier warnings are not listed", ""),
}


class Fault(NamedTuple):
    code: str
    event: int | None = None
    seat: int | None = None
    other: int | None = None
    face: int | None = None
    card_set: int | None = None
    cards: int | None = None
    detail: str = ""

    def error(self, setup: Setup) -> InvalidArgumentError:
        field = "to_move" if self.code == "wrong_mover" else self._place()
        return InvalidArgumentError(field, self._cause(setup, UNNAMED))

    def warning(self, setup: Setup, seats: SeatNames) -> bot_pb2.LogWarning:
        cause, remedy = self._cause(setup, seats), _WORDING[self.code][1]
        template = _WORDING[self.code][0]
        if self.seat is not None and template.startswith("{seat}"):
            cause = seats.title(self.seat) + cause.removeprefix(seats.name(self.seat))
        else:
            cause = cause[0].upper() + cause[1:]
        card_set = self._set(setup)
        args = {
            "seat": self.seat,
            "other": self.other,
            "card": None if self.face is None else setup.faces.ids[self.face],
            "set": None if card_set is None else setup.sets.ids[card_set],
            "cards": self.cards,
            "rules": self.detail if self.code == "undeclared_rules" else None,
        }
        return bot_pb2.LogWarning(
            code=self.code,
            event=self.event,
            args={name: str(value) for name, value in args.items() if value is not None},
            text=f"{cause}. {remedy}".strip(),
        )

    def _place(self) -> str:
        return "log" if self.event is None else f"log[{self.event}]"

    def _set(self, setup: Setup) -> int | None:
        return self.card_set if self.face is None else setup.set_of(self.face)

    def _cause(self, setup: Setup, seats: SeatNames) -> str:
        cards, sets = setup.faces.plurals, setup.sets.plurals
        card = "" if self.face is None else cards[self.face]
        card_set = self._set(setup)
        return _WORDING[self.code][0].format(
            seat="" if self.seat is None else seats.name(self.seat),
            other="nobody" if self.other is None else seats.name(self.other),
            card=card,
            set="" if card_set is None else sets[card_set],
            cards=self.cards,
            answer=f"{self.cards or 'none'} of the {card}, but must have held more"
            if setup.copies > 1
            else f"nothing when asked for {card}, but must have held it",
            detail=self.detail,
        )


def latest_faults(faults: Iterable[Fault]) -> list[Fault]:
    """Returns a limited number of the latest faults, each once, in the order of the log."""
    unique = list(dict.fromkeys(faults))
    if ruling := [each for each in unique if each.code == "undeclared_rules"]:
        # Some rules are found from the counts, and others from the cards.
        rules = {name: value for each in ruling for name, value in json.loads(each.detail).items()}
        unique = [each for each in unique if each not in ruling]
        unique.append(ruling[-1]._replace(detail=json.dumps(rules)))
    unique.sort(key=lambda each: (each.event is None, each.event or 0))
    if len(unique) <= MOST_WARNINGS:
        return unique
    left_out = len(unique) - MOST_WARNINGS + 1
    return [Fault("more_warnings", cards=left_out), *unique[left_out:]]
