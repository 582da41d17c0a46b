"""What is fuzzed, the valid inputs to start from, and what must hold of any input.

An input may be refused with INVALID_ARGUMENT or FAILED_PRECONDITION. Any other error is a fault.
"""

import contextlib
import functools
import random
import time
import zlib

from blindhand.bench import traffic
from blindhand.cards.game import AdaptedCardGame
from blindhand.client import Client, FailedPreconditionError, InvalidArgumentError
from blindhand.core.status import GameError, to_status
from blindhand.custom import blame
from blindhand.engine.call import Call
from blindhand.engine.engine import Engine
from blindhand.engine.methods import METHODS
from blindhand.games.asking.logs.rule_finding import RuleSearch
from blindhand.games.parts.components import ComponentGame
from blindhand.v1 import bot_pb2, game_pb2, referee_pb2
from tests.fuzz.mutations import collect_words
from tests.fuzz.shares import SHARES

ENGINE = Engine("crazy-eights")
GAMES = {game.id: game for game in ENGINE.catalog if game.id in SHARES}
REFUSALS = (InvalidArgumentError, FailedPreconditionError)
_KEPT_SAMPLES = functools.cache(blame._own_samples)
DEADLINE = 0.15  # seconds; so an input that is slow has ignored the clock
LONGEST_MESSAGE = 2000  # gRPC drops a status that does not fit in 8 KB of headers


@functools.cache
def seeds(game_id, turns=4):
    """Samples of every call, and as "Components", the game's default deck or component set."""
    game, client, samples = GAMES[game_id], Client(ENGINE), []
    counts = game.player_counts
    for players in (counts[0], counts[-1]):
        played = traffic.play(game, players, seed=players)
        samples += traffic.samples(game, played, turns, playouts=2)
    turn = traffic.turn_at(played, 0.3)
    view = turn.view()
    moves = client.list_moves(state=view).moves[:3]
    few = bot_pb2.Limits(playouts=2)
    for baseline in ("counter", "textbook"):
        asked = bot_pb2.ChooseMoveRequest(
            state=view, baseline=baseline, legal_moves=moves, limits=few
        )
        samples.append(traffic.Sample("ChooseMove", asked))
    lenient = bot_pb2.ChooseMoveRequest(state=view, lenient_log=True, limits=few)
    record = game_pb2.GameRecord(decisions=[{"view": view, "move": moves[0]}])
    record.seat = turn.seat
    samples.append(traffic.Sample("ChooseMove", lenient))
    samples.append(traffic.Sample("StreamReview", bot_pb2.ReviewRequest(record=record, limits=few)))
    if hasattr(getattr(view, game.field), "moves_so_far"):
        samples += _turns_so_far(game, played)
    if hasattr(getattr(view, game.field), "log"):
        samples += _house_rules_and_slips(game, turns)
    if isinstance(game, AdaptedCardGame):
        samples += _hosts_histories(played, turns)
    if isinstance(game, ComponentGame):
        components = getattr(game.describe().components[0], game.field)
        samples.append(traffic.Sample("Components", components))
        setup = _setup_with(game, components)
        samples.append(traffic.Sample("NewGame", setup))
        custom = bot_pb2.ChooseMoveRequest(state=client.new_game(setup).state, limits=few)
        samples.append(traffic.Sample("ChooseMove", custom))
    return [sample for sample in samples if sample.method != "ListGames"]


def _house_rules_and_slips(game, tables):
    """Games under random house rules, and their logs with an event lost, doubled or unheard."""
    rng, few = random.Random(0), bot_pb2.Limits(playouts=2)
    for seed in range(2 * tables):
        played = None
        while not played:
            table = referee_pb2.NewGameRequest(game=game.id, seed=str(seed))
            table.players = rng.choice(game.player_counts)
            rules = getattr(table, game.field).rules
            for field in rng.sample(list(rules.DESCRIPTOR.fields), 5):
                value = rng.random() < 0.7 if field.type == field.TYPE_BOOL else rng.randint(0, 4)
                setattr(rules, field.name, value)
            with contextlib.suppress(InvalidArgumentError):
                played = traffic.play_from(game, table, rng.randint(3, 30))
        turn = played[-1]
        yield traffic.Sample("NewGame", table)
        applied = referee_pb2.ApplyMoveRequest(state=turn.state(), move=turn.move())
        yield traffic.Sample("ApplyMove", applied)
        yield traffic.Sample("ChooseMove", bot_pb2.ChooseMoveRequest(state=turn.view(), limits=few))
        slipped = bot_pb2.ChooseMoveRequest(state=turn.view(), limits=few, lenient_log=True)
        if log := getattr(slipped.state, game.field).log:
            log.append(rng.choice(log))
            del log[rng.randrange(len(log))]
            rng.choice(log).gap.SetInParent()
            yield traffic.Sample("ChooseMove", slipped)


def _hosts_histories(played, turns):
    """A card game's third form, beside the states and views that every game has."""
    for turn in played[:: len(played) // turns + 1]:
        asked = {"state": traffic.as_history(turn.view()), "limits": {"playouts": 2}}
        yield traffic.Sample("ChooseMove", bot_pb2.ChooseMoveRequest(**asked))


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


@contextlib.contextmanager
def _briefly_explained():
    """A refusal looks for the house rules or the field to blame, at the cost of 50 other inputs."""
    start, samples = RuleSearch.__init__, blame._own_samples

    def start_without_trials(search, *given, **named):
        start(search, *given, **named)
        search._trials_left = 0

    RuleSearch.__init__, blame._own_samples = start_without_trials, _KEPT_SAMPLES
    try:
        yield
    finally:
        RuleSearch.__init__, blame._own_samples = start, samples


def exercise(game_id, method, request):
    """Says whether the request was accepted. One in 64 gets the whole of its explanation."""
    is_whole = zlib.crc32(request.SerializeToString(deterministic=True)) % 64 == 0
    with contextlib.nullcontext() if is_whole else _briefly_explained():
        return _exercise(game_id, method, request)


def _exercise(game_id, method, request):
    try:
        if method == "Components":
            method, request = "NewGame", _setup_with(GAMES[game_id], request)
        response = _call(METHODS[method], request)
    except (*REFUSALS, *_excused(game_id)) as error:
        check_refusal(error)
        return False
    response.SerializeToString()
    if method in ("NewGame", "ApplyMove") and not response.over:
        _play_on(response.state, is_trusted=method == "NewGame" or not _excused(game_id))
    return True


def _excused(game_id):
    """A CustomGame may fail on data that is not its own. A card game's is all checked."""
    is_unchecked = GAMES[game_id].field == "custom" and not isinstance(
        GAMES[game_id], AdaptedCardGame
    )
    return (GameError,) if is_unchecked else ()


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
    request.limits.playouts = request.limits.playouts % 8 or 2
    if request.limits.threads:
        request.limits.threads = request.limits.threads % 3
    if not request.HasField("seed"):
        request.seed = 1
    answer = serve(request, Call(deadline=time.monotonic() + DEADLINE))
    return list(answer)[-1] if method.is_stream else answer


def _play_on(state, is_trusted):
    """A state that the referee hands out is never refused, and the bot's move in it is legal.

    Only a Python game's state may be, if it grew from a caller's: nothing can check that.
    """
    baseline = ("", "textbook", "policy")[state.ByteSize() % 3]
    asked = bot_pb2.ChooseMoveRequest(
        state=state, baseline=baseline, limits={"playouts": 2}, seed=1
    )
    excused = (*REFUSALS, GameError) if state.HasField("custom") and not is_trusted else ()
    with contextlib.suppress(*excused):
        move = ENGINE.choose_move(asked).move
        try:
            ENGINE.apply_move(referee_pb2.ApplyMoveRequest(state=state, move=move))
        except InvalidArgumentError as error:
            if not error.field.startswith("turned_up"):  # a real table must say what it drew
                raise


def _setup_with(game, components):
    request = referee_pb2.NewGameRequest(game=game.id, seed="1")
    setup = getattr(request, game.field)
    for field in setup.DESCRIPTOR.fields:
        if field.message_type is components.DESCRIPTOR:
            getattr(setup, field.name).CopyFrom(components)
    return request
