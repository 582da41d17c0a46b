"""The account of its search that every answer carries."""

from blindhand.engine.call import ENGINE_VERSION
from blindhand.search.search import Search
from blindhand.v1 import bot_pb2


def new_stats(seed: int, threads: int) -> bot_pb2.SearchStats:
    return bot_pb2.SearchStats(
        playouts=0,
        nodes=0,
        capped_playouts=0,
        threads=threads,
        stop_reason=bot_pb2.STOP_REASON_NO_SEARCH,
        seed=seed,
        engine_version=ENGINE_VERSION,
    )


def count_in(stats: bot_pb2.SearchStats, search: Search) -> None:
    for field in ("playouts", "nodes", "capped_playouts"):
        setattr(stats, field, min(getattr(stats, field) + getattr(search, field), 2**32 - 1))
