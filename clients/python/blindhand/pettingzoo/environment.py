"""The environment. It steps the compiled rules, and makes no message but the one that deals."""

import functools
import random
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from blindhand.core.errors import FailedPreconditionError, InvalidArgumentError
from blindhand.core.messages import from_tree
from blindhand.core.names import Names
from blindhand.engine.call import Call
from blindhand.engine.catalog import Catalog
from blindhand.engine.moves import BASELINES, choose
from blindhand.engine.referee import deal
from blindhand.engine.seat_context import context_of
from blindhand.games.game import Game, Level, Position
from blindhand.games.parts.fitting import observer_of
from blindhand.games.state_fields import check_seat
from blindhand.pettingzoo.observations import Observation, move_of, observation
from blindhand.v1 import bot_pb2, referee_pb2
from pettingzoo import AECEnv

_LEVELS = {level.name.lower(): level for level in Level}
_BOTS = Names("bot", [*_LEVELS, *BASELINES])
_LARGEST_FEATURE = 128
_DEALS_TO_TRY = 100


@functools.cache
def _find_game(name: str) -> Game:
    return Catalog().find(name)


class BlindhandEnv(AECEnv):  # type: ignore[misc]
    """One of the games, with agents "player_0" and so on in the seats that have no opponent.

    `opponents` names a level or a baseline for some seats, or one for all but seat 0. `playouts`
    replaces their budgets. The other keywords are the game's set-up in NewGame, such as `rules`.
    The only reward comes at the end: the share of the win, less a fair share.
    """

    def __init__(
        self,
        game: str,
        players: int | None = None,
        *,
        opponents: str | Mapping[int, str] | None = None,
        playouts: int | None = None,
        start_seat: int | None = None,
        render_mode: str | None = None,
        **setup: Any,
    ) -> None:
        super().__init__()
        self._game = _find_game(game)
        name = f"blindhand_{self._game.id.replace('-', '_')}_v0"
        self.metadata = {"name": name, "render_modes": ["ansi"], "is_parallelizable": False}
        if render_mode not in (None, "ansi"):
            raise InvalidArgumentError("render_mode", "the only one is 'ansi'")
        self.render_mode = render_mode
        if players is None:
            players = self._game.usual_players or self._game.player_counts[0]
        tree = {"players": players, "start_seat": start_seat, self._game.field: setup}
        self._request = from_tree(tree, referee_pb2.NewGameRequest)
        self._limits = from_tree({"playouts": playouts}, bot_pb2.Limits)
        self._rng = random.Random()
        self._deal()

        if isinstance(opponents, str):
            opponents = dict.fromkeys(range(1, players), opponents)
        self._opponents = {
            check_seat(seat, players, "opponents"): _BOTS.ids[_BOTS.find(bot, "opponents")]
            for seat, bot in (opponents or {}).items()
        }
        self._seats = {f"player_{s}": s for s in range(players) if s not in self._opponents}
        if not self._seats:
            raise InvalidArgumentError("opponents", "leave a seat for an agent")
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        self.feature_names = tuple(self._observer.features)
        """The columns of an observation."""

        actions = self._observer.actions
        shape = actions, len(self.feature_names)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-_LARGEST_FEATURE, _LARGEST_FEATURE, shape, np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self._seats
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed fixes this game and those that follow, the opponents' play included."""
        if seed is not None:
            self._rng.seed(int(seed))
        for _ in range(_DEALS_TO_TRY):
            self._deal()
            self._let_opponents_play()
            if not self._has_stopped():
                break
        else:
            raise FailedPreconditionError("under these rules, games end before an agent can move")
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = f"player_{self._observer.to_move}"

    def observe(self, agent: str) -> Observation:
        return observation(self._observer, self._seats[agent])

    def step(self, action: int | None) -> None:
        if not self.agents:
            raise FailedPreconditionError("no game is under way: call reset()")
        if self._has_stopped():
            self._was_dead_step(action)
            return
        self._play(move_of(self._observer, action))
        self._let_opponents_play()
        if self._has_stopped():
            self._finish()
        else:
            self.agent_selection = f"player_{self._observer.to_move}"

    def notation(self, action: int) -> str:
        """A legal action as the services write it, such as "ask 1 Q"."""
        return self._caught_up().write_move(move_of(self._observer, action)).notation

    def render(self) -> str | None:
        """What the selected agent may see, as a GameState in protobuf's text form."""
        if self.render_mode is None:
            return None
        return str(self._caught_up().view(self._seats[self.agent_selection]).encode())

    def close(self) -> None:
        """It holds nothing that needs closing."""

    def __getstate__(self) -> dict[str, Any]:
        """A copy leaves the compiled parts out, and makes them again from the deal and moves."""
        compiled = dict.fromkeys(("_position", "_observer"))
        return vars(self) | compiled | {"_game": self._game.id}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _game=_find_game(state["_game"]))
        moves = self._moves
        self._start(self._dealt)
        for move in moves:
            self._play(move)

    def _deal(self) -> None:
        request = referee_pb2.NewGameRequest(
            seed=str(self._rng.getrandbits(64)),
            start_seat=self._rng.randrange(max(1, self._request.players)),
        )
        request.MergeFrom(self._request)
        self._start(request)

    def _start(self, request: referee_pb2.NewGameRequest) -> None:
        self._dealt = request
        self._position = deal(self._game, request)
        self._observer = observer_of(self._position)
        self._moves: list[int] = []
        self._moves_in_position = 0

    def _play(self, move: int) -> None:
        self._observer.play(move)
        self._moves.append(move)

    def _caught_up(self) -> Position:
        """A Position costs more than a step, so it follows the game only when one is needed."""
        for move in self._moves[self._moves_in_position :]:
            self._position = self._position.after(move)
        self._moves_in_position = len(self._moves)
        return self._position

    def _has_stopped(self) -> bool:
        return self._observer.to_move is None or len(self._moves) >= self._game.move_cap

    def _let_opponents_play(self) -> None:
        while (seat := self._observer.to_move) in self._opponents and not self._has_stopped():
            assert seat is not None
            self._play(self._choice_of(seat, self._opponents[seat]))

    def _choice_of(self, seat: int, bot: str) -> int:
        if bot == "random":  # which needs no belief
            return self._rng.choice(list(self._observer.legal_moves().values()))
        level, call = _LEVELS.get(bot, Level.EXPERT), Call()
        context = context_of(self._game, self._caught_up(), seat, level, self._rng.getrandbits(32))
        budget = call.budget(self._limits, self._game.playouts[level])
        return choose(context, budget, call.stop, "" if bot in _LEVELS else bot).move

    def _finish(self) -> None:
        """A game that reaches the move cap is scored as it stands."""
        scores, leaders = self._observer.scores(), self._observer.leaders()
        stops = self.terminations if self._observer.to_move is None else self.truncations
        for agent, seat in self._seats.items():
            self.rewards[agent] = (seat in leaders) / max(1, len(leaders)) - 1 / len(scores)
            self.infos[agent] = {"scores": scores}
            stops[agent] = True
        self._accumulate_rewards()
