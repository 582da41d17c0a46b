"""`blindhand bench --release`."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from blindhand.bench.builds import KINDS, compare
from blindhand.cli.output import print_json, say
from blindhand.games.game import Game


def bench_release(
    release: Path, games: Sequence[Game], players: int, seconds: float, as_json: bool
) -> None:
    rows = compare(release, games, players, seconds)
    if as_json:
        print_json([dataclasses.asdict(row) for row in rows])
        return
    say(f"{'game':<15}{'players':<9}{'kind':<19}{'a second':>10}{'released':>11}{'ratio':>7}")
    for row in rows:
        work = f"{row.game:<15}{row.players:<9}{row.kind:<19}"
        say(f"{work}{row.per_second:>10,}{row.released_per_second:>11,}{row.ratio:>7.2f}")
        if row.kind == KINDS[-1]:
            verdict = "the same" if row.fingerprint == row.released_fingerprint else "CHANGED"
            say(f"  fingerprint {row.fingerprint}, released {row.released_fingerprint}: {verdict}")
