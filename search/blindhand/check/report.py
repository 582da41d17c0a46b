"""What a check finds."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Code = Literal[
    "secret", "imagine", "endless", "json", "random", "changes", "teams", "fails", "compiled"
]


class Problem(NamedTuple):
    code: Code
    method: str
    text: str
    where: str


@dataclass
class Report:
    game: str
    games: int = 0
    moves: int = 0
    playouts_per_second: int = 0
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    open_keys: list[str] = field(default_factory=list)
    """Those of the state whose values every seat could always tell, for the author to judge."""

    where: str = ""
    """What is being tried now."""

    def fail(self, code: Code, method: str, text: str, where: str = "") -> None:
        """Keeps only the first case of each problem."""
        if not any(it[:2] == (code, method) for it in self.problems):
            self.problems.append(Problem(code, method, text, where or self.where))

    def has(self, *codes: Code) -> bool:
        return any(problem.code in codes for problem in self.problems)
