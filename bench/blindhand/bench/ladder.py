"""`python -m blindhand.bench.ladder GAME`: the steps between a card game's levels.

The games are compiled from end to end, which makes them far quicker than the arena's.
Nobody searches in them, so the policy stands in for the expert.
"""

from itertools import pairwise
from typing import Annotated

import numpy as np
import typer

from blindhand.engine.catalog import Catalog
from blindhand.engine.move_ranking import Z_95
from blindhand.engine.referee import deal
from blindhand.games.asking.ai import styles
from blindhand.games.asking.ai.episodes import Episodes
from blindhand.games.asking.seat_belief import AskingBelief
from blindhand.v1 import referee_pb2


def main(
    game: str,
    players: int = 2,
    deals: Annotated[int, typer.Option(min=2, help="Each is played from every seat.")] = 1000,
    seed: Annotated[int, typer.Option(min=0, max=2**31)] = 0,
) -> None:
    start = deal(Catalog().find(game), referee_pb2.NewGameRequest(players=players, seed="0"))
    belief = start.view(0).believe()
    if not isinstance(belief, AskingBelief):
        raise typer.BadParameter(f"{game} is not a game of asking for cards")
    episodes = Episodes(belief.bot.policy, belief.bot.value, seed)
    levels = {level.name.lower(): style for level, style in belief.levels.items()}
    bots = {"random": styles.RANDOM, **levels, "policy": styles.BEST}
    pairs = [*pairwise(bots), ("counting", "beginner"), ("counting", "policy")]
    bots["counting"] = styles.COUNTER
    for field, hero in pairs:
        wins = np.zeros(deals)
        for number, seat in np.ndindex(deals, players):
            table = [bots[hero if each == seat else field] for each in range(players)]
            results = episodes.play(belief.state.setup, table, (seed << 32) + number, learns=False)
            wins[number] += results[seat][0] / players
        margin = Z_95 * wins.std(ddof=1) / deals**0.5
        print(f"{hero:<8} against {field:<8} {wins.mean():.1%} +/- {100 * margin:.1f}")


if __name__ == "__main__":
    typer.run(main)
