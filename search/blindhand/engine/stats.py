"""The account of its search that every answer carries."""

from blindhand.core.errors import FailedPreconditionError
from blindhand.custom.game import WrittenGame
from blindhand.engine.call import ENGINE_VERSION
from blindhand.games.game import Game
from blindhand.search.search import Search
from blindhand.v1 import bot_pb2

_MOST_CAPPED = 1 / 4  # of a search's playouts
_BUDGETED = bot_pb2.STOP_REASON_PLAYOUTS, bot_pb2.STOP_REASON_NODES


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


def note_untried(response: bot_pb2.ChooseMoveResponse | bot_pb2.HintResponse, untried: int) -> None:
    """Says so if the search ended before it had tried each candidate. The stop reason is set."""
    if untried:
        response.stats.untried_moves = untried
        if response.stats.stop_reason not in _BUDGETED:
            response.warnings.append(f"the move is a guess: {untried:,} moves were not yet tried")


def check_capped(search: Search, game: Game) -> None:
    """Raises if so many playouts were cut short that the search cannot tell who wins.

    Only a game's author can mend that. Under some house rules a built-in game's playouts go round
    in circles, and are scored as they stand.
    """
    if isinstance(game, WrittenGame) and search.capped_playouts > _MOST_CAPPED * search.playouts:
        raise FailedPreconditionError(
            f"{search.capped_playouts:,} of {search.playouts:,} playouts of {game.id} had not ended"
            f" after its move_cap of {game.move_cap:,} moves: raise move_cap, or add a value method"
        )
