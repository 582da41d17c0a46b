"""A game of Go Fish as the engine sees it."""

from blindhand.games.asking.position import AskingPosition
from blindhand.games.game import Level
from blindhand.games.go_fish.belief import GoFishBelief


class GoFishPosition(AskingPosition):
    def describe_face(self, face: int) -> str:
        return self.state.setup.faces.plurals[face]

    def describe_lack(self, face: int) -> str:
        return f"no {self.describe_face(face)}"

    def believe(self, level: Level = Level.EXPERT, *, lenient_log: bool = False) -> GoFishBelief:
        return GoFishBelief(self, level, lenient_log)
