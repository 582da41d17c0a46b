"""A state that is refused under its rules names those that would make it true."""

import json
import random

import pytest
import yaml
from google.protobuf.json_format import MessageToDict, ParseDict
from typer.testing import CliRunner

from blindhand.cli.main import app
from blindhand.core.errors import InvalidArgumentError
from blindhand.v1 import game_pb2
from tests.arena.helpers import run
from tests.asking.hosts import (
    DEPTH,
    GAMES,
    GO_FISH,
    QUARTETS,
    game_under,
    pairs_of_rules,
)
from tests.asking.other_hosts import HOUSE_RULES, without_counts
from tests.go_fish.tables import ask, draw, lay
from tests.go_fish.tables import state as go_fish_state
from tests.playing import choose, random_game
from tests.quartets.tables import state


def undeclared(game, position):
    message = position.encode()
    getattr(message, game.field).ClearField("rules")
    return message


def rules_taught(game, message):
    """None if it is not refused."""
    try:
        game.decode(message).check_log()
    except InvalidArgumentError as error:
        return json.JSONDecoder().raw_decode(error.cause.partition('"rules": ')[2] or "{}")[0]
    return None


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)
def test_the_rules_that_an_error_names_make_the_state_true(game):
    rng, refused = random.Random(1), 0
    for seed, rules in enumerate(
        HOUSE_RULES[game.id] + rng.sample(pairs_of_rules(game), 15 * DEPTH)
    ):
        for truth in game_under(game, 2 + seed % 4, rules, seed)[-2:-1]:
            message = undeclared(game, truth.view(truth.to_move))
            message = without_counts(game, message) if seed % 3 == 0 else message
            if (taught := rules_taught(game, message)) is not None:
                ParseDict(taught, getattr(message, game.field).rules)
                assert rules_taught(game, message) is None, rules
                refused += 1
    assert refused > 10


def test_a_catch_that_ends_the_turn():
    players = [{"hand_size": 4, "laid": ["9"]}, {"hand": list("AA23456")}]
    log = [ask(0, 1, "9", 0), draw(0), lay(0, "9")]
    message = game_pb2.GameState(go_fish={"to_move": 1, "players": players, "log": log})
    assert rules_taught(GO_FISH, message) == {"catchKeepsTurn": False}


def test_a_host_that_passes_the_turn():
    rules = {"deal_all": True, "turn_to_asked": True}
    message = state(
        "b1 c1", 0, 3, 3, deck=0, laid=["", "a"], log=["1 hits 0 a4", "1 lays a"], rules=rules
    )
    assert rules_taught(QUARTETS, message)["hostPassesTurn"]
    assert (
        choose(message, lenient_log=True, baseline="random").log_warnings[0].code == "wrong_mover"
    )
    message.quartets.rules.host_passes_turn = True
    assert not choose(message, baseline="random").warnings


def test_a_plain_mistake_names_no_rule():
    assert rules_taught(QUARTETS, state("a1 a2", 4, deck=6, log=["1 misses 0 a1", "1 draws"])) == {}


def test_with_all_cards_dealt_the_sizes_follow_from_who_starts():
    options = {"quartets": {"rules": {"deal_all": True}}, "start_seat": 2}
    view = random_game(QUARTETS, 7, 1, **options)[0].view(2)
    sizes = QUARTETS.decode(without_counts(QUARTETS, view.encode())).state.hand_sizes
    assert sizes == (8, 8, 9, 9, 9, 9, 8)


def check(document, *arguments):
    result = CliRunner().invoke(app, ["check", *arguments], input=document, catch_exceptions=False)
    return result.exit_code, result.output


HOST = {"catch_keeps_turn": False, "refill_size": 5, "hand_size": 2}
AS_JSON = {"catchKeepsTurn": False, "refillSize": 5, "handSize": 2}


@pytest.fixture(scope="module")
def hosts_states():
    games = [game_under(GO_FISH, 4, HOST, seed, deck={}) for seed in range(6)]
    return [
        MessageToDict(undeclared(GO_FISH, each.view(0))) for game in games for each in game[::9]
    ]


@pytest.mark.parametrize(
    "write",
    [
        json.dumps,
        lambda states: "\n".join(map(json.dumps, states)).encode("utf-16"),
        lambda states: "# from our server\n---\n" + yaml.safe_dump_all(states[::3]),
        lambda states: json.dumps({"states": [{"state": each, "seed": 1} for each in states]}),
    ],
    ids=["list", "lines", "documents", "requests"],
)
def test_check_finds_a_hosts_rules_in_a_file_of_states(hosts_states, write):
    code, output = check(write(hosts_states), "-", "--json")
    assert (code, json.loads(output)["rules"]) == (1, AS_JSON)


def test_a_slip_in_one_game_does_not_hide_the_rules_of_the_others():
    games = [game_under(GO_FISH, 4, HOST, seed, deck={})[::9] for seed in range(6)]
    states = [MessageToDict(undeclared(GO_FISH, each.view(0))) for game in games for each in game]
    slipped = list(range(len(states) - len(games[-1]) + 2, len(states)))
    log = states[slipped[0]]["goFish"]["log"]
    at = max(index for index, event in enumerate(log) if "ask" in event)
    for index in slipped:
        states[index]["goFish"]["log"].insert(at, {"draw": {"seat": 0}})
    found = json.loads(check(json.dumps(states), "-", "--json")[1])
    assert (found["rules"], found["except"]) == (AS_JSON, slipped)
    code, output = check(json.dumps(states), "-")
    assert (code, f"slip in the log of states[{slipped[0]}]" in output) == (1, True)


def test_check_is_content_once_the_rules_are_declared(hosts_states):
    declared = [{"goFish": each["goFish"] | {"rules": AS_JSON}} for each in hosts_states]
    assert check(json.dumps(declared), "go-fish", "-") == (
        0,
        f"All {len(declared)} states are sound.\n",
    )


def test_check_points_out_an_ending_and_a_deal_that_no_state_is_refused_for():
    rules = {"hand_size": 3, "ends_when": "ENDS_WHEN_DECK_EMPTY"}
    positions = game_under(QUARTETS, 3, rules, 2, deck={})
    states = [MessageToDict(undeclared(QUARTETS, each)) for each in positions[::-20]]
    code, output = check(json.dumps(states), "-")
    assert code == 0
    assert '"rules": {"handSize": 3, "endsWhen": "ENDS_WHEN_DECK_EMPTY"}' in output


def test_check_finds_the_rules_by_which_a_records_moves_are_legal():
    rules = {"turn_to_asked": True, "ask_held_cards": True}
    position = start = game_under(QUARTETS, 3, rules, 1, deck={})[0]
    rng, moves = random.Random(1), []
    for _ in range(40):
        move = rng.choice(position.legal_moves())
        moves.append({"notation": position.write_move(move).notation})
        position = position.after(move)
    code, output = check(
        json.dumps({"start": MessageToDict(undeclared(QUARTETS, start)), "moves": moves}), "-"
    )
    assert (code, output.count("Refused: record.moves[")) == (1, 1)
    assert '"rules": {"turnToAsked": true, "askHeldCards": true}' in output


def test_check_says_when_no_rules_would_do():
    message = state("a1 a2", 4, deck=6, log=["1 misses 0 a1", "1 draws"])
    code, output = check(yaml.safe_dump(MessageToDict(message)), "quartetnary", "-")
    assert (code, "state.quartets.log[0]" in output, "No house rules" in output) == (1, True, True)


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)
def test_a_missed_lay_is_named_and_is_no_reason_to_declare_a_rule(game):
    named = 0
    for seed in range(6):
        positions = game_under(game, 2 + seed % 3, {}, seed, deck={})
        truth = positions[len(positions) * 3 // 4]
        message = truth.view(truth.to_move).encode()
        log = getattr(message, game.field).log
        lays = [i for i, each in enumerate(log) if each.HasField("lay") and i > 2]
        if not lays:
            continue
        del log[lays[-1]]
        try:
            game.decode(message).check_log()
        except InvalidArgumentError as error:
            assert "which would mend this at log[" in error.cause  # noqa: PT017
            named += 1
            view = game.decode(message, lenient_log=True).view(truth.to_move)
            warnings = view.believe(lenient_log=True).log_warnings()
            assert [each.code for each in warnings] == ["missing_lay"]
    assert named >= 2


def test_rules_found_from_the_counts_and_from_the_cards_make_one_warning():
    rules, both = {"book_size": 2, "catch_keeps_turn": False}, 0
    for seed in range(8):
        positions = game_under(GO_FISH, 3, rules, seed, deck={})
        truth = positions[len(positions) * 3 // 4]
        message = undeclared(GO_FISH, truth.view(truth.to_move))
        view = GO_FISH.decode(message, lenient_log=True).view(truth.to_move)
        warnings = view.believe(lenient_log=True).log_warnings()
        [found] = [each.args["rules"] for each in warnings if each.code == "undeclared_rules"]
        both += json.loads(found).keys() >= {"bookSize", "catchKeepsTurn"}
    assert both


def test_a_wrong_mover_after_an_unheard_hit_is_named():
    unheard = {"ask": {"seat": 0, "target": 1, "received": 1, "unheard": True}}
    told = go_fish_state(8, "A23456", to_move=1, deck_size=38, log=[unheard])
    with pytest.raises(InvalidArgumentError, match="went to seat 0 and not to seat 1") as refusal:
        choose(told)
    assert refusal.value.field == "state.go_fish.to_move"
    assert choose(told, lenient_log=True).log_warnings[0].code == "wrong_mover"


def go_fish(text):
    return ParseDict({"go_fish": yaml.safe_load(text)}, game_pb2.GameState())


@pytest.mark.parametrize(("first", "sizes"), [(0, (2, 0)), (1, (0, 2))])
def test_two_hands_that_one_ask_empties_may_refill_in_either_order(first, sizes):
    message = go_fish(f"""
        ranks: [A, B, C]
        rules: {{refill_size: 5, refill_at_once: true}}
        to_move: {first}
        players:
          - {{hand_size: {sizes[0]}, laid: [A]}}
          - {{hand_size: {sizes[1]}}}
          - hand: [B, B, B, C, C, C]
        log:
          - ask: {{seat: 0, target: 1, rank: A, received: 1}}
          - lay: {{seat: 0, rank: A}}
          - draw: {{seat: {first}}}
          - draw: {{seat: {first}}}
    """)
    assert rules_taught(GO_FISH, message) is None


def test_an_empty_hand_that_draws_and_passes_is_told_its_rule():
    message = go_fish("""
        ranks: [A, B, C, D]
        rules: {ask_empty_hands: true}
        to_move: 0
        players: [{hand: [A, A, B, C, D]}, {hand_size: 1}]
        log:
          - ask: {seat: 0, target: 1, rank: A, received: 1}
          - ask: {seat: 0, target: 1, rank: B, received: 0}
          - draw: {seat: 0}
          - draw: {seat: 1}
    """)
    assert rules_taught(GO_FISH, message) == {"askEmptyHands": True, "refillEndsTurn": True}


def test_check_says_what_the_states_leave_open(tmp_path):
    """The deck ran out in the one refill, so any larger refill would look the same."""
    (file := tmp_path / "state.yaml").write_text("""
        go_fish:
          ranks: [A, B, C]
          to_move: 0
          deck_size: 0
          players: [{hand: [B, C], laid: [A]}, {hand_size: 6}]
          log:
            - ask: {seat: 0, target: 1, rank: A, received: 1}
            - lay: {seat: 0, rank: A}
            - draw: {seat: 0}
            - draw: {seat: 0}
    """)
    assert "refillSize may be 2, 3, 4, 5, 6, 7 or 8" in run("check", file).stdout
    assert json.loads(run("check", file, "--json").stdout)["open"]["refillSize"] == [*range(2, 9)]


def test_an_ending_that_two_rules_explain_is_left_open():
    rules = {"ends_when": "ENDS_WHEN_DECK_OR_HAND_EMPTY", "hand_size": 1}
    games = (game_under(GO_FISH, 2, rules, seed, {}) for seed in range(50))
    game = next(each for each in games if len(each) > 3 and each[-1].state.deck_size)
    found = GO_FISH.find_rules([undeclared(GO_FISH, position) for position in game], ())
    assert found.open["endsWhen"] == ["ENDS_WHEN_HAND_EMPTY", "ENDS_WHEN_DECK_OR_HAND_EMPTY"]
