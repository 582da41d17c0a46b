"""One figure of the benchmark, beside its peer. The fields are what `--json` prints."""

from typing import Self

from msgspec import Struct


class Row(Struct, kw_only=True, omit_defaults=True):
    game: str
    players: int
    kind: str
    threads: int
    per_second: int
    peer: str = ""
    peer_per_second: int | None = None
    ratio: float | None = None
    """Our speed over the peer's, or for a cost our time over the peer's."""

    is_cost: bool = False
    fingerprint: str | None = None
    released_fingerprint: str | None = None
    full_tree_mb: float | None = None
    """How much a process grew while the tree filled to its cap."""

    server_mb: int | None = None
    """What a server and its workers hold, with the pages that they share counted once."""

    @classmethod
    def beside(
        cls,
        game: str,
        players: int,
        kind: str,
        per_second: float,
        *,
        peer: str,
        peer_per_second: float,
        is_cost: bool = False,
        threads: int = 1,
    ) -> Self:
        times = (peer_per_second, per_second) if is_cost else (per_second, peer_per_second)
        return cls(
            game=game,
            players=players,
            kind=kind,
            threads=threads,
            per_second=round(per_second),
            peer=peer,
            peer_per_second=round(peer_per_second),
            ratio=round(times[0] / times[1], 3) if times[1] else None,
            is_cost=is_cost,
        )

    @property
    def key(self) -> tuple[str, int, str, int]:
        """Rows of two runs are matched by this."""
        return self.game, self.players, self.kind, self.threads
