"""What is fuzzed, the valid inputs to start from, and what must hold of any input.

An input may be refused with INVALID_ARGUMENT or FAILED_PRECONDITION. Any other error is a fault.
"""

import functools
import time

from blindhand.bench import traffic
from blindhand.client import Client, FailedPreconditionError, InvalidArgumentError
from blindhand.core.status import to_status
from blindhand.engine.call import Call
from blindhand.engine.engine import Engine
from blindhand.engine.methods import METHODS
from blindhand.v1 import bot_pb2, game_pb2, referee_pb2
from tests.fuzz.mutations import collect_words

ENGINE = Engine()
GAMES = {game.id: game for game in ENGINE.catalog}
REFUSALS = (InvalidArgumentError, FailedPreconditionError)
LONGEST_MESSAGE = 2000  # gRPC drops a status that does not fit in 8 KB of headers


@functools.cache
def seeds(game_id, turns=4):
    """Samples of every call, and as "Components", the game's default deck or component set."""
    game, client, samples = GAMES[game_id], Client(ENGINE), []
    counts = game.player_counts
    for players in (counts[0], counts[-1]):
        played = traffic.play(game, players, seed=players)
        samples += traffic.samples(game, played, turns, playouts=2)
    view = traffic.turn_at(played, 0.3).view()
    moves = client.list_moves(state=view).moves[:3]
    few = bot_pb2.Limits(playouts=2)
    for baseline in ("counter", "textbook"):
        asked = bot_pb2.ChooseMoveRequest(
            state=view, baseline=baseline, legal_moves=moves, limits=few
        )
        samples.append(traffic.Sample("ChooseMove", asked))
    lenient = bot_pb2.ChooseMoveRequest(state=view, lenient_log=True, limits=few)
    record = game_pb2.GameRecord(decisions=[{"view": view, "move": moves[0]}])
    record.seat = getattr(view, game.field).to_move
    samples.append(traffic.Sample("ChooseMove", lenient))
    samples.append(traffic.Sample("StreamReview", bot_pb2.ReviewRequest(record=record, limits=few)))
    if hasattr(getattr(view, game.field), "moves_so_far"):
        samples += _turns_so_far(game, played)
    if game.components_type:
        components = getattr(game.describe().components[0], game.field)
        samples.append(traffic.Sample("Components", components))
        setup = _setup_with(game, components)
        samples.append(traffic.Sample("NewGame", setup))
        custom = bot_pb2.ChooseMoveRequest(state=client.new_game(setup).state, limits=few)
        samples.append(traffic.Sample("ChooseMove", custom))
    return [sample for sample in samples if sample.method != "ListGames"]


def _turns_so_far(game, played):
    """States given as an earlier one and the moves since."""
    for at in range(len(played) // 3, len(played) - 3, 25):
        asked = bot_pb2.ChooseMoveRequest(state=played[at].state(), limits={"playouts": 2})
        for turn in played[at : at + 2]:
            getattr(asked.state, game.field).moves_so_far.add(notation=turn.move().notation)
        if len({turn.seat for turn in played[at : at + 3]}) == 1:
            yield traffic.Sample("ChooseMove", asked)


@functools.cache
def words(game_id):
    found = {}
    for sample in seeds(game_id):
        collect_words(sample.request, found)
    return {field: list(texts) for field, texts in found.items()}


def exercise(game_id, method, request):
    """Says whether the request was accepted."""
    try:
        if method == "Components":
            type(GAMES[game_id])().load_components(request)
            method, request = "NewGame", _setup_with(GAMES[game_id], request)
        response = _call(METHODS[method], request)
    except REFUSALS as error:
        check_refusal(error)
        return False
    response.SerializeToString()
    if method in ("NewGame", "ApplyMove") and not response.over:
        _play_on(response.state)
    return True


def check_refusal(error):
    message = to_status(error).message
    assert 0 < len(message) < LONGEST_MESSAGE, message
    assert "\n" not in message, message
    assert "\0" not in message, message


def _call(method, request):
    serve = getattr(ENGINE, method.python_name)
    if not method.searches:
        return serve(request)
    # Any search that the limits allow is a right answer, so keep it short.
    request.limits.playouts = request.limits.playouts % 4 or 2
    if request.limits.threads:
        request.limits.threads = request.limits.threads % 3
    if not request.HasField("seed"):
        request.seed = 1
    answer = serve(request, Call(deadline=time.monotonic() + 2))
    return list(answer)[-1] if method.is_stream else answer


def _play_on(state):
    """A state that the referee hands out is never refused, and the bot's move in it is legal."""
    asked = bot_pb2.ChooseMoveRequest(state=state, baseline="policy", seed=1)
    move = ENGINE.choose_move(asked).move
    ENGINE.apply_move(referee_pb2.ApplyMoveRequest(state=state, move=move))


def _setup_with(game, components):
    request = referee_pb2.NewGameRequest(game=game.id, seed="1")
    setup = getattr(request, game.field)
    for field in setup.DESCRIPTOR.fields:
        if field.message_type is components.DESCRIPTOR:
            getattr(setup, field.name).CopyFrom(components)
    return request
