"""OpenSpiel's C++ bots play card games here, from a seat's view alone.

They need a full state, so they are given one that is imagined from the view.
"""

import contextlib
from collections import Counter
from collections.abc import Callable, Sequence
from random import Random
from typing import cast

import pyspiel

from blindhand.cards.position import FullPosition
from blindhand.custom import read_data
from blindhand.engine.loading import OPENSPIEL, openspiel_game
from blindhand.openspiel.twins import TWINS
from blindhand.v1 import bot_pb2, game_pb2

DEFAULT_SIMULATIONS = 1000
FEWEST_SIMULATIONS = 2  # its first tries no move
_RETRIES = 20

# Each game's exploration constant, in points, and the number of imagined states that share the
# budget. In Euchre and Oh Hell the resampler never changes which cards were left undealt, so one
# state would tie the whole search to one guess at them. Spades has no resampler.
SETTINGS = {"hearts": (25.0, 1), "euchre": (8.0, 8), "oh-hell": (8.0, 8), "gin-rummy": (20.0, 1)}


def choose_move(
    request: bot_pb2.ChooseMoveRequest, uct_c: float | None
) -> bot_pb2.ChooseMoveResponse:
    """The search uses random rollouts, and plays the move that it visited most."""
    name, limits = request.state.custom.game.removeprefix("openspiel-"), request.limits
    if name not in SETTINGS:
        raise ValueError(f"OpenSpiel's IS-MCTS plays only go-fish, {', '.join(SETTINGS)}")
    (usual_uct_c, worlds), rng = SETTINGS[name], Random(request.seed)
    simulations = limits.playouts or (0 if limits.time_ms else DEFAULT_SIMULATIONS)
    imagine, notations = _imaginer(request.state)
    visits: Counter[int] = Counter()
    for _ in range(worlds):
        state, seed = imagine(rng), rng.getrandbits(31)
        if state.get_game().get_parameters().get("pass_cards"):
            option = "passing=none"
            if request.state.custom.game in OPENSPIEL:
                option = 'parameters={"pass_cards":false}'
            raise ValueError(
                f"OpenSpiel's resampler crashes in a pass, so give the option {option}"
            )
        bot = pyspiel.ISMCTSBot(
            seed,
            pyspiel.RandomRolloutEvaluator(1, seed),
            usual_uct_c if uct_c is None else uct_c,
            simulations and max(FEWEST_SIMULATIONS, simulations // worlds),
            max_wall_clock_time=limits.time_ms / 1000 / worlds or -1,
        )
        visits.update(_policy(bot, state))
    [(action, _)] = visits.most_common(1)
    return bot_pb2.ChooseMoveResponse(move=game_pb2.Move(notation=notations[action]))


def _policy(bot: pyspiel.ISMCTSBot, state: pyspiel.State) -> dict[int, float]:
    """It fails if its time passes before it has tried a move, as it can on a busy machine."""
    for _ in range(_RETRIES):
        with contextlib.suppress(pyspiel.SpielError):
            return dict(bot.get_policy(state))
    return dict(bot.get_policy(state))


def simple_gin_rummy(request: bot_pb2.ChooseMoveRequest) -> bot_pb2.ChooseMoveResponse:
    """This is the arena bot `py:blindhand.openspiel:simple_gin_rummy`, a rule of thumb."""
    if request.state.custom.game != "gin-rummy":
        raise ValueError("OpenSpiel's simple bot plays only gin-rummy")
    imagine, notations = _imaginer(request.state)
    state = imagine(Random(request.seed))
    game, seat = state.get_game(), state.current_player()
    bot = pyspiel.make_simple_gin_rummy_bot(game.get_parameters(), seat)
    # It plans its melds at a knock, so it goes through its moves since then to recall them.
    replay, has_knocked = game.new_initial_state(), False
    for step in state.full_history():
        has_knocked |= notations[step.action] == "knock"
        if has_knocked and step.player == seat:
            bot.step(replay)
        replay.apply_action(step.action)
    return bot_pb2.ChooseMoveResponse(move=game_pb2.Move(notation=notations[bot.step(state)]))


def _imaginer(view: game_pb2.GameState) -> tuple[Callable[[Random], pyspiel.State], Sequence[str]]:
    """Gives a source of OpenSpiel states that fit a view, and the notation of each action."""
    if (name := view.custom.game) in OPENSPIEL:
        imagine = openspiel_game(name, "game").rules.sampler(read_data(view), view.custom.seat)
        return lambda rng: imagine(rng).spiel, imagine(Random(0)).variant.names
    twin = TWINS[name]
    belief = twin.game.decode(view).believe()
    return (
        lambda rng: twin.to_openspiel(cast(FullPosition, belief.imagine(rng.getrandbits(64)))),
        twin.moves,
    )
