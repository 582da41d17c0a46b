"""What the arena notes as it plays, for the figures about a game's design."""

import re

from blindhand.arena.results import Count
from blindhand.cards.position import FullPosition
from blindhand.cards.runtime.world import EXACT
from blindhand.games.game import Position

_VERB = re.compile(r"[a-z][a-z_-]*(?!\w)")


class Tally:
    """A Tally counts one game's decisions. Its fields are those of an Outcome."""

    def __init__(self) -> None:
        self.choices: dict[Count, Count] = {}
        self.kinds: dict[str, tuple[Count, Count]] = {}

    def add(self, position: Position, moves: list[int], chosen: int) -> None:
        self.choices[len(moves)] = self.choices.get(len(moves), 0) + 1
        if len(moves) > 1:
            kinds = _kinds(position, moves)
            for kind in dict.fromkeys(kinds.values()):
                offered, taken = self.kinds.get(kind, (0, 0))
                self.kinds[kind] = offered + 1, taken + (kind == kinds[chosen])


def _kinds(position: Position, moves: list[int]) -> dict[int, str]:
    """A move's kind is its verb, or outside card games the word that its notation begins with."""
    if isinstance(position, FullPosition):
        verb_of, actions = position.setup.layout.verb_of, position.actions
        return {move: verb_of(actions[move]).word for move in moves}
    words = {move: _VERB.match(position.write_move(move).notation) for move in moves}
    return {move: word[0] if word else "other" for move, word in words.items()}


def cards_dealt(start: Position) -> list[list[str]]:
    """Lists what each seat's own zones hold before a card game's first move."""
    if not isinstance(start, FullPosition):
        return []
    dealt: list[list[str]] = [[] for _ in range(start.players)]
    cards = start.setup.layout.deck.by_number
    for number, pile in enumerate(start.setup.piles):
        if pile.family.declared.each_seat and pile.key < len(dealt):
            dealt[pile.key] += [cards[it & ~EXACT].id for it in start.table.listed(number)]
    return dealt
