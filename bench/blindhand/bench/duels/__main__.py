"""python -m blindhand.bench.duels: see docs/results.md."""

import json
import math
import statistics
from contextlib import closing
from random import Random
from typing import Annotated, Any

import typer

from blindhand.arena.statistics import margin_of_error
from blindhand.bench.duels.players import Expert, Ismcts, PeerFailedError, Player
from blindhand.core.messages import from_tree
from blindhand.custom.game import AdaptedGame
from blindhand.custom.loading import OPENSPIEL, load
from blindhand.engine.referee import deal
from blindhand.v1 import referee_pb2

UCT_C = {
    "openspiel-hearts": 25.0,
    "openspiel-euchre": 8.0,
    "openspiel-oh-hell": 8.0,
    "openspiel-gin-rummy": 20.0,
}
"""The peer's exploration, in points. docs/results.md says how each was chosen."""

# Its resampler crashes the process while cards are being passed.
_PEERS_PARAMETERS = {"openspiel-hearts": {"pass_cards": False}}

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def main(
    games: Annotated[
        list[str] | None, typer.Argument(help="As --game takes them. Default: OpenSpiel's four.")
    ] = None,
    hero: Annotated[
        str, typer.Option(help="expert or ismcts, as in expert:max_depth=0.")
    ] = "expert",
    rival: Annotated[
        str, typer.Option(help="The same, as in ismcts:uct_c=2,playouts=500.")
    ] = "ismcts",
    time_ms: Annotated[int, typer.Option(help="For a side that is given no playouts.")] = 50,
    by_cpu: Annotated[bool, typer.Option("--by-cpu", help="For a busy machine.")] = False,
    deals: Annotated[int, typer.Option(min=2)] = 100,
    cpu_seconds: Annotated[
        float, typer.Option(help="End a game's match after so much thinking.")
    ] = math.inf,
    skip: Annotated[int, typer.Option(help="Start after so many random moves.")] = 0,
    parameters: Annotated[str, typer.Option(help="For one of OpenSpiel's games, as JSON.")] = "{}",
    seed: Annotated[int, typer.Option(help="The first deal's number.")] = 0,
) -> None:
    """Prints the hero's lead in points a seat and a game, with its 95% interval."""
    for game in [game for source in games or OPENSPIEL for game in load(source)]:
        sides = [_player(game, spec, time_ms, by_cpu) for spec in (hero, rival)]
        chosen = _PEERS_PARAMETERS.get(game.id, {}) | json.loads(parameters)
        options = {"parameters": chosen} if chosen else {}
        leads: list[float] = []
        with closing(sides[0]), closing(sides[1]):
            try:
                while len(leads) < deals and sum(side.seconds for side in sides) < cpu_seconds:
                    leads.append(play_deal(game, options, sides, seed + len(leads), skip))
            except PeerFailedError as error:
                print(f"{game.id}: IS-MCTS does not run: {error}", flush=True)
        if len(leads) > 1:
            _report(game, leads, dict(zip((hero, f"against {rival}"), sides, strict=True)))


def play_deal(
    game: AdaptedGame, options: dict[str, Any], sides: list[Player], number: int, skip: int = 0
) -> float:
    """Each side plays each seat once."""
    start = deal(
        game,
        from_tree(
            {"seed": f"duel {number}", "custom": {"options": options}}, referee_pb2.NewGameRequest
        ),
    )
    rng, lead = Random(number), 0.0
    for _ in range(skip):
        start = start if start.to_move is None else start.after(rng.choice(start.legal_moves()))
    for shift in range(2):
        position, length = start, 0
        for side in sides:
            side.new_game()
        while (seat := position.to_move) is not None and length < game.move_cap:
            moves, length = position.legal_moves(), length + 1
            side, seed = sides[(seat + shift) % 2], (1000 * number + length) % 2**31
            position = position.after(side.move(position, seed) if moves[1:] else moves[0])
        lead += sum((-1) ** (seat + shift) * it for seat, it in enumerate(position.scores()))
    return lead / start.players


def _player(game: AdaptedGame, spec: str, time_ms: int, by_cpu: bool) -> Player:
    kind, _, text = spec.partition(":")
    pairs = [option.partition("=")[::2] for option in text.split(",") if option]
    options: dict[str, Any] = {name: json.loads(value) for name, value in pairs}
    playouts = options.pop("playouts", 0)
    budget = playouts, 0 if playouts else time_ms, by_cpu
    if kind == "expert":
        return Expert(game, options, *budget)
    if kind != "ismcts" or game.id not in UCT_C:
        raise typer.BadParameter("a side is expert, or in one of OpenSpiel's games ismcts")
    return Ismcts(game, options.get("uct_c", UCT_C[game.id]), *budget)


def _report(game: AdaptedGame, leads: list[float], sides: dict[str, Player]) -> None:
    margin = margin_of_error(leads)
    interval = "(too few deals for an interval)" if margin is None else f"± {margin:.3f}"
    lead = f"{statistics.fmean(leads):+.3f} {interval} points"
    print(f"{game.id}: {lead}, over {len(leads)} deals of two games")
    for name, side in sides.items():
        cost = f"{1000 * side.seconds / side.moves:.1f} ms of CPU a move"
        playouts = f", {side.playouts / side.moves:,.0f} playouts" * bool(side.playouts)
        print(
            f"  {name}: {cost}{playouts}" + f", {side.crashes} crashes" * bool(side.crashes),
            flush=True,
        )


if __name__ == "__main__":
    app()
