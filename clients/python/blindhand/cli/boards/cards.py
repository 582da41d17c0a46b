"""Any card game in the terminal, drawn from what it declares."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from blindhand.cli.boards.board import YOU, Board, name_of
from blindhand.core.messages import to_tree
from blindhand.v1 import custom_pb2, game_pb2

_Declared = custom_pb2.CardZone | custom_pb2.CardNumber


class CardBoard(Board):
    def __init__(self, table: custom_pb2.CardTable) -> None:
        super().__init__([])
        self._table, self._cards = table, {card.id: card for card in table.cards}
        self._hand = next((it for it in table.zones if it.each_seat and it.seen_by != "all"), None)
        self._held: Counter[str | None] | None = None  # at the last decision

    def table(self, view: game_pb2.GameState) -> Iterator[str]:
        data, seats = to_tree(view)["custom"]["view"], range(view.custom.players)
        zones, numbers = data["zones"], data["numbers"]
        shown = [number for number in self._table.numbers if number.shown]
        for seat in (*seats[1:], YOU):
            notes = [self._number(it, numbers[it.name][seat]) for it in shown if it.each_seat]
            yield ", ".join(filter(None, [self._title(seat, len(seats)), *notes]))
            for zone in self._table.zones:
                is_elsewhere = zone.look == "centre" or (zone is self._hand and seat == YOU)
                if zone.each_seat and zones[zone.name][seat] and not is_elsewhere:
                    yield f"  {zone.label.capitalize()}: {self._pile(zone, zones[zone.name][seat])}"
        notes = [
            self._number(it, value, key) for it in shown for key, value in _shared(it, numbers)
        ]
        if any(notes):
            text = ", ".join(filter(None, notes))
            yield text[0].upper() + text[1:]
        for zone in self._table.zones:
            for key, cards in _shared(zone, zones):
                if cards:
                    yield f"{f'{key} {zone.label}'.strip().capitalize()}: {self._pile(zone, cards)}"
            if zone.look == "centre" and any(piles := zones[zone.name]):
                plays = (
                    f"{name_of(it)} {self._pile(zone, piles[it])}"
                    for it in (*seats[1:], YOU)
                    if piles[it]
                )
                yield f"{zone.label.capitalize()}: {', '.join(plays)}"
        if self._hand:
            yield from self._own_hand(self._hand, zones[self._hand.name][YOU])

    def points(self, score: float, *, is_expected: bool = False) -> float:
        if self._table.tally == "gains" and not is_expected:
            return max(score, 0)
        return 0 - score if self._table.tally == "penalties" else score

    def topic(self, view: game_pb2.GameState, move: game_pb2.Move) -> str:
        """A move that names two things, besides the cards that it plays, asks for them in turn."""
        verb = next(each for each in self._table.verbs if each.word == move.card_move.verb)
        if len(verb.parameters) < 2 or verb.parameters[-1].holds not in ("card", "word"):
            return move.label
        last = str(move.card_move.arguments[verb.parameters[-1].name])
        start, found, _ = move.label.rpartition(
            self._cards[last].name if last in self._cards else last
        )
        return f"{start}…" if found else move.label

    def _title(self, seat: int, players: int) -> str:
        teams = [set(team.seats) for team in self._table.teams]
        is_partner = sum(map(len, teams)) == players and any({YOU, seat} <= it for it in teams)
        return name_of(seat) + " (your partner)" * (is_partner and seat != YOU)

    def _number(self, number: custom_pb2.CardNumber, value: Any, key: str = "") -> str:
        label = f"{key} {number.label}".strip()
        if value is None or isinstance(value, bool):
            return label * bool(value)
        if number.holds in ("int", "seat"):
            return (
                f"{label} {name_of(int(value)).lower() if number.holds == 'seat' else int(value)}"
            )
        return f"{label} {self._cards[value].name if number.holds == 'card' else value}"

    def _pile(self, zone: custom_pb2.CardZone, cards: Sequence[str | None]) -> str:
        seen = [card for card in cards if card is not None]
        size = f"{len(cards)} card{'s' * (len(cards) != 1)}"
        if zone.look == "stack" or not seen:
            top = cards[-1] if zone.ordered and cards else None
            return f"{size}, with {self._listed([top])} on top" if top else size
        if len(seen) < len(cards):
            return f"{size}, among them {self._listed(seen)}"
        groups = groupby(
            seen, lambda it: zone.by and self._cards[it].attributes.fields.get(zone.by)
        )
        return " | ".join(self._listed(list(group)) for _, group in groups)

    def _own_hand(self, zone: custom_pb2.CardZone, cards: Sequence[str | None]) -> Iterator[str]:
        held = Counter(cards)
        fresh = [card for card in (held - (self._held or held)).elements() if card]
        self._held = held
        yield (
            f"Your {zone.label}: {self._pile(zone, cards)}"
            + f" (new: {self._listed(fresh)})" * bool(fresh)
        )
        for card in (self._cards[it] for it in held if it and self._cards[it].caption):
            yield f"  {card.name}: {card.caption}"

    def _listed(self, ids: Sequence[str]) -> str:
        return (" " if self._table.style == "french" else ", ").join(
            self._cards[it].name for it in ids
        )


def _shared(declared: _Declared, data: dict[str, Any]) -> list[tuple[str, Any]]:
    """Lists a zone's piles or a number's values that belong to no seat, each with its word."""
    value = data[declared.name]
    return [] if declared.each_seat else [(it, value[it]) for it in declared.each] or [("", value)]
