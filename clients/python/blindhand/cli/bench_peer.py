"""`blindhand bench --peer`."""

from blindhand.cli.output import print_json, say
from blindhand.core.errors import FailedPreconditionError, InvalidArgumentError
from blindhand.engine.catalog import Catalog
from blindhand.engine.referee import check_players
from blindhand.games.go_fish.game import GoFish


def bench_peer(game: str | None, players: int, seconds: float, as_json: bool) -> None:
    if game and Catalog().find(game).id != GoFish.id:
        raise InvalidArgumentError("game", f"only {GoFish.id} has a peer")
    check_players(GoFish(), players)
    try:
        from blindhand.bench.peer import compare
    except ModuleNotFoundError as error:
        cause = f"--peer needs {error.name}: install blindhand with its [openspiel] extra"
        raise FailedPreconditionError(cause) from None

    rows = [
        {
            "game": GoFish.id,
            "players": players,
            "kind": each.kind,
            "threads": 1,
            "per_second": round(each.per_second),
            "peer_per_second": round(each.peer_per_second),
            "ratio": round(each.ratio, 1),
        }
        for each in compare(players, seconds)
    ]
    if as_json:
        print_json(rows)
        return
    say(f"{'game':<9}{'players':<9}{'kind':<16}{'a second':>10}{'OpenSpiel':>11}{'ratio':>7}")
    for row in rows:
        work = "{game:<9}{players:<9}{kind:<16}".format_map(row)
        say(work + "{per_second:>10,}{peer_per_second:>11,}{ratio:>7}".format_map(row))
