"""A game of Quartets as the engine sees it."""

from dataclasses import replace
from typing import Self

from blindhand.core.errors import quote
from blindhand.games.asking.position import AskingPosition
from blindhand.games.game import Level
from blindhand.games.quartets import referee
from blindhand.games.quartets.belief import QuartetsBelief


class QuartetsPosition(AskingPosition):
    def legal_moves(self) -> list[int]:
        if self.to_move is not None:
            self.hand(self.to_move)
        return referee.legal_moves(self.state)

    def after(self, move: int) -> Self:
        return replace(self, state=referee.after(self.state, move))

    def describe_face(self, face: int) -> str:
        setup = self.state.setup
        return f"{setup.faces.names[face]} ({setup.sets.names[setup.set_of(face)]})"

    def objection(self, seat: int, face: int) -> str:
        hand, setup = self.hand(seat), self.state.setup
        if face in hand:
            return f"seat {seat} already holds {quote(setup.faces.ids[face])}"
        if setup.set_of(face) not in map(setup.set_of, hand):
            return f"seat {seat} holds no card of the set of {quote(setup.faces.ids[face])}"
        return ""

    def believe(self, level: Level = Level.EXPERT, *, lenient_log: bool = False) -> QuartetsBelief:
        return QuartetsBelief(self, level, lenient_log)
