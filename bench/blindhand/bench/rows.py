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
    target: float | None = None
    """The least ratio or win share that we aim for, or for a cost the most."""

    win_share: float | None = None
    low: float | None = None
    high: float | None = None
    games: int | None = None
    time_ms: int | None = None
    fingerprint: str | None = None
    released_fingerprint: str | None = None
    full_tree_mb: float | None = None
    """How much a process grew while the tree filled to its cap."""

    # The first release's names for `peer_per_second`.
    twin_per_second: int | None = None
    processes_per_second: int | None = None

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
        target: float | None = None,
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
            target=target,
        )

    @property
    def key(self) -> tuple[str, int, str, int]:
        """The same in every run."""
        return self.game, self.players, self.kind, self.threads

    @property
    def meets_target(self) -> bool | None:
        figure = self.ratio if self.win_share is None else self.win_share
        if figure is None or self.target is None:
            return None
        return figure <= self.target if self.is_cost else figure >= self.target
