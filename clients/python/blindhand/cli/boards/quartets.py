"""Quartets in the terminal."""

from collections.abc import Iterator

from blindhand.cli.boards import asking
from blindhand.cli.boards.board import YOU, Board
from blindhand.v1 import game_pb2, quartets_pb2, referee_pb2


class _Names:
    """Display names by id. A deck may leave out all but its sets' ids."""

    def __init__(self, deck: quartets_pb2.QuartetsDeck) -> None:
        self.sets = {each.id: each.name or each.id for each in deck.sets}
        self.cards: dict[str, str] = {}
        self.set_of: dict[str, str] = {}
        size = max(len(each.cards) for each in deck.sets) or 4
        for each in deck.sets:
            for number, card in enumerate(each.cards or [quartets_pb2.QuartetsCard()] * size, 1):
                card_id = card.id or f"{each.id}/{number}"
                self.cards[card_id] = card.name or card_id
                self.set_of[card_id] = self.sets[each.id]

    def card_and_set(self, card: str) -> str:
        return f"{self.cards[card]} ({self.set_of[card]})"


class QuartetsBoard(Board):
    def choose(self, request: referee_pb2.NewGameRequest, name: str) -> None:
        request.quartets.deck_name = request.quartets.deck_name or name

    def inventory(self) -> Iterator[str]:
        sets = self.known[0].quartets.sets
        yield f"{len(sets)} sets of {len(sets[0].cards)} cards:"
        yield from (f"  {it.name}: {' | '.join(card.name for card in it.cards)}" for it in sets)

    def table(self, view: game_pb2.GameState) -> Iterator[str]:
        names = self._names(view)
        yield from asking.seats(view.quartets, names.sets.__getitem__)
        held: dict[str, list[str]] = {}
        for card in view.quartets.players[YOU].hand:
            held.setdefault(names.set_of[card], []).append(names.cards[card])
        yield "Your hand:"
        width = max(map(len, held), default=0)
        yield from (f"  {name:<{width}}  {', '.join(cards)}" for name, cards in held.items())

    def topic(self, view: game_pb2.GameState, move: game_pb2.Move) -> str:
        return self._names(view).card_and_set(move.quartets.card)

    def _names(self, view: game_pb2.GameState) -> _Names:
        state = view.quartets
        is_custom = state.HasField("custom_deck")
        return _Names(state.custom_deck if is_custom else self.components(state.deck_name).quartets)
