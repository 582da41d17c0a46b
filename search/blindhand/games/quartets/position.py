"""A game of Quartets as the engine sees it."""

from blindhand.core.errors import quote
from blindhand.games.asking.position import AskingPosition
from blindhand.games.game import Level
from blindhand.games.quartets.belief import QuartetsBelief


class QuartetsPosition(AskingPosition):
    def describe_face(self, face: int) -> str:
        setup = self.state.setup
        return f"{setup.faces.names[face]} ({setup.sets.names[setup.set_of(face)]})"

    def describe_lack(self, face: int) -> str:
        return f"no card of the set of {quote(self.state.setup.faces.ids[face])}"

    def believe(self, level: Level = Level.EXPERT, *, lenient_log: bool = False) -> QuartetsBelief:
        return QuartetsBelief(self, level, lenient_log)
