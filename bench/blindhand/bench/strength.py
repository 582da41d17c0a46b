"""The expert on little time, against the released expert on more."""

from collections.abc import Iterator, Sequence

from blindhand.arena import play
from blindhand.bench.rows import Row
from blindhand.core.errors import FailedPreconditionError
from blindhand.games.game import Game

RIVALS_MS = 20
TARGET_MS = 4

_SEED = "bench"


def measure(
    game: Game, players: int, address: str, deals: int, times: Sequence[int]
) -> Iterator[Row]:
    """`address` is that of the release's server. `per_second` is our moves."""
    summary = play(
        game.id,
        "expert",
        f"grpc://{address}:level=expert,time_ms={RIVALS_MS}",
        players=players,
        deals=deals,
        seed=_SEED,
        ladder=f"time_ms={','.join(map(str, times))}",
    )
    for time_ms, match in zip(sorted(set(times)), summary.matches, strict=True):
        if forfeit := match.hero_side.first_forfeit or match.field_side.first_forfeit:
            raise FailedPreconditionError(f"a game of {game.id} was forfeited, in {forfeit}")
        yield Row(
            game=game.id,
            players=players,
            kind=f"expert_at_{time_ms}_ms",
            threads=1,
            per_second=round(1000 / match.hero_side.ms_per_move),
            peer=f"the released expert at {RIVALS_MS} ms",
            target=summary.plan.fair_share if time_ms == TARGET_MS else None,
            win_share=match.win_share,
            low=match.low,
            high=match.high,
            games=match.games,
            time_ms=time_ms,
        )
