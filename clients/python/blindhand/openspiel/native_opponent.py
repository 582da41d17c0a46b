"""OpenSpiel's C++ IS-MCTS plays its own card games here, from a seat's view alone.

It needs a full state to resample from, so it is given one that is imagined from the view.
"""

from collections import Counter
from random import Random

import pyspiel

from blindhand.custom import read_data
from blindhand.engine.loading import openspiel_game
from blindhand.v1 import bot_pb2, game_pb2

DEFAULT_SIMULATIONS = 1000
FEWEST_SIMULATIONS = 2  # its first tries no move

# Each game's exploration constant, in points, and the number of imagined states that share the
# budget. In Euchre and Oh Hell the resampler never changes which cards were left undealt, so one
# state would tie the whole search to one guess at them.
_SETTINGS = {
    "openspiel-hearts": (25.0, 1),
    "openspiel-euchre": (8.0, 8),
    "openspiel-oh-hell": (8.0, 8),
    "openspiel-gin-rummy": (20.0, 1),
}


def choose_move(
    request: bot_pb2.ChooseMoveRequest, uct_c: float | None
) -> bot_pb2.ChooseMoveResponse:
    """The search uses random rollouts, and plays the move that it visited most."""
    name, limits, rng = request.state.custom.game, request.limits, Random(request.seed)
    if name not in _SETTINGS:
        raise ValueError(f"OpenSpiel's IS-MCTS plays only go-fish, {', '.join(_SETTINGS)}")
    view, seat = read_data(request.state), request.state.custom.seat
    if name == "openspiel-hearts" and view["parameters"].get("pass_cards", True):
        option = 'parameters={"pass_cards":false}'
        raise ValueError(f"OpenSpiel's resampler crashes in a pass, so give the option {option}")
    usual_uct_c, worlds = _SETTINGS[name]
    simulations = limits.playouts or (0 if limits.time_ms else DEFAULT_SIMULATIONS)
    imagine = openspiel_game(name, "game").rules.sampler(view, seat)
    visits: Counter[int] = Counter()
    for _ in range(worlds):
        table, seed = imagine(rng), rng.getrandbits(31)
        bot = pyspiel.ISMCTSBot(
            seed,
            pyspiel.RandomRolloutEvaluator(1, seed),
            usual_uct_c if uct_c is None else uct_c,
            simulations and max(FEWEST_SIMULATIONS, simulations // worlds),
            max_wall_clock_time=limits.time_ms / 1000 / worlds or -1,
        )
        visits.update(dict(bot.get_policy(table.spiel)))
    [(action, _)] = visits.most_common(1)
    return bot_pb2.ChooseMoveResponse(move=game_pb2.Move(notation=table.variant.names[action]))
