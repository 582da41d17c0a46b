"""What the read of the players adds to the odds in a hint. `blindhand tune` fits that read."""

from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from blindhand.bench.hints.calibration import picked_turns
from blindhand.core.errors import InvalidArgumentError
from blindhand.engine.catalog import Catalog
from blindhand.games.game import Game, Position
from blindhand.games.parts.advice import AdviceOptions, AdvisingBelief
from blindhand.v1 import game_pb2

_SAMPLES = 400


class Case(NamedTuple):
    """Whether a rival holds a card that is not proven either way, and the two chances given."""

    rivals: str
    by_rules: float
    by_play: float
    is_held: bool


def cases_of(game_id: str, seed: str, number: int, is_like: bool, share: float) -> list[Case]:
    game = Catalog().find(game_id)
    if not hasattr(getattr(game_pb2.GameState(), game.field), "log"):
        raise InvalidArgumentError("game", f"{game.id} has no asks to read")
    turns, _, rivals = picked_turns(game, seed, number, is_like, share)
    rivals = "expert" if is_like else rivals
    return [case for turn in turns for case in _cases(game, turn.position, turn.seat, rivals)]


def _cases(game: Game, full: Position, seat: int, rivals: str) -> Iterator[Case]:
    players = getattr(full.encode(), game.field).players
    belief = full.view(seat).believe()
    assert isinstance(belief, AdvisingBelief)
    for card in belief.adviser(AdviceOptions(0, _SAMPLES)).belief():
        chances = zip(players, card.by_rules.hands, card.by_play.hands, strict=True)
        for player, by_rules, by_play in chances:
            if 0 < by_rules < 1:
                yield Case(rivals, by_rules, by_play, card.card in player.hand)


def brier_scores(cases: list[Case]) -> dict[str, tuple[int, float, float]]:
    """For each kind of rival: the cases, and the mean squared error by the rules and by play."""
    scores = {}
    for rivals in sorted({case.rivals for case in cases}):
        own = [case for case in cases if case.rivals == rivals]
        scores[rivals] = (
            len(own),
            fmean((case.by_rules - case.is_held) ** 2 for case in own),
            fmean((case.by_play - case.is_held) ** 2 for case in own),
        )
    return scores
