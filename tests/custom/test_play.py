"""The search and the referee, on games whose right answers are known."""

import itertools

import pytest

from blindhand.core.errors import InvalidArgumentError
from blindhand.core.messages import to_tree
from blindhand.custom.data import hash_data
from blindhand.engine.moves import BASELINES
from tests.custom.games import DUEL_VIEW, Duel, Open, Pig, client_of, seen, variant

START = {"moves": []}


class Trap(Open):
    """`bait` wins against four replies of five, and `safe` is a draw."""

    id = "trap"

    def to_move(self, state):
        return {0: 0, 1: 1}.get(len(state["moves"]))

    def moves(self, state):
        return list("abcde") if state["moves"] else ["bait", "safe"]

    def scores(self, state):
        if state["moves"][0] == "safe":
            return [0, 0]
        return [-1, 1] if state["moves"][1] == "d" else [1, -1]


class SecretTrap(Trap):
    """Three hiding places, of which a guess finds only one. Nobody sees the choice."""

    def moves(self, state):
        return list("abc") if state["moves"] else ["a", "b", "c", "safe"]

    def scores(self, state):
        hidden, guess = state["moves"]
        return [0, 0] if hidden == "safe" else [-1, 1] if guess == hidden else [1, -1]

    def view(self, state, seat):
        return state if seat == 0 else {"moves": ["?"] * len(state["moves"])}


def choices(game, view, seeds=range(4), **fields):
    client = client_of(game)
    answers = (client.choose_move(state=seen(game.id, view), seed=s, **fields) for s in seeds)
    return {answer.move.notation for answer in answers}


def test_the_tree_finds_a_rivals_one_good_reply():
    assert choices(Trap, START) == {"safe"}


def test_rivals_in_the_tree_do_not_see_a_secret_move():
    assert "safe" not in choices(SecretTrap, START)


def test_the_playout_policy_learns_what_lies_beyond_the_tree():
    class Long(Open):
        """`work` pays only if most of 60 later moves are right. At random, half of them are."""

        id, player_counts, win_weight = "long", (1,), 0

        def to_move(self, state):
            return 0 if len(state["moves"]) <= 60 else None

        def moves(self, state):
            return ["right", "wrong"] if state["moves"] else ["work", "rest"]

        def scores(self, state):
            return [state["moves"].count("right") if state["moves"][0] == "work" else 42]

    assert choices(Long, START, seeds=range(6), limits={"playouts": 400}) == {"work"}


@pytest.mark.parametrize(("scale", "shift"), [(1e-4, 0), (1e6, 0), (1, -5000)])
def test_the_size_of_the_scores_changes_no_choice(scale, shift):
    class Gamble(Open):
        id, win_weight = "gamble", 0

        def to_move(self, state):
            return None if state["moves"] else 0

        def moves(self, state):
            return ["sure", "fair", "long shot"]

        def play(self, state, move, rng):
            odds, prize = {"sure": (1, 2), "fair": (0.5, 5), "long shot": (0.25, 16)}[move]
            state["moves"].append(prize * (rng.random() < odds))

        def scores(self, state):
            return [sum(state["moves"]) * scale + shift, shift]

    assert choices(Gamble, START) == {"long shot"}


def test_partners_help_each_other_and_each_have_the_whole_win():
    class Partners(Trap):
        player_counts = (4,)

        def to_move(self, state):
            return {0: 0, 1: 2}.get(len(state["moves"]))

        def scores(self, state):
            ours = 1 if state["moves"] == ["bait", "d"] else -(state["moves"][:1] == ["bait"])
            return [ours, -ours, ours, -ours]

    best = client_of(Partners).hint(state=seen("trap", START), seed=1).candidates[0]
    assert best.move.notation == "bait"
    assert best.win_chance > 0.8


def test_a_prior_a_playout_move_and_a_value_are_each_obeyed():
    def naive(self, state, moves, rng):
        return moves[0]

    assert choices(variant(Trap, playout_move=naive), START) == {"bait"}
    only_bait = variant(Trap, prior=lambda self, state, moves: [it == "bait" for it in moves])
    assert choices(only_bait, START, baseline="policy") == {"bait"}
    hopeful = variant(Trap, horizon=1, value=lambda self, it: [it["moves"] == ["bait"], 0.5])
    assert choices(hopeful, START) == {"bait"}


def test_full_states_with_one_view_get_the_answer_that_the_view_gets():
    client, rest = client_of(Duel), ["c0", "c2", "c3", "c5", "c6", "c7"]
    states = [
        {
            "custom": {
                "game": "duel",
                "state": {"hands": [DUEL_VIEW["hand"], a], "deck": b, "played": []},
            }
        }
        for a, b in itertools.permutations([rest[:3], rest[3:]])
    ]
    fields = {"seed": 3, "limits": {"playouts": 60}}
    hints = [client.hint(state=state, **fields) for state in [*states, seen("duel", DUEL_VIEW)]]
    assert hints[0].candidates == hints[1].candidates == hints[2].candidates
    assert client.choose_move(state=states[0], **fields).move == hints[0].candidates[0].move


@pytest.mark.parametrize(
    "bot",
    [*({"level": level} for level in range(1, 6)), *({"baseline": name} for name in BASELINES)],
    ids=str,
)
def test_every_level_and_baseline_has_a_legal_move(bot):
    chosen = choices(Duel, DUEL_VIEW, seeds=[1], **bot)
    assert chosen <= set(DUEL_VIEW["hand"])


def test_careless_sharing_of_lists_harms_nothing():
    def view(self, state, seat):
        shown = Duel.view(self, state, seat)
        state["deck"].clear()
        state["hands"][1 - (seat or 0)] = None
        return shown

    def imagine(self, view, seat, rng):
        state = Duel.imagine(self, view, seat, rng)
        view.clear()
        return state

    def hint(game):
        return client_of(game).hint(state=seen("duel", DUEL_VIEW), seed=1, level="hard").candidates

    assert hint(variant(Duel, view=view, imagine=imagine)) == hint(Duel)


def test_a_record_with_dice_replays_and_is_reviewed():
    client = client_of(Pig)
    table = first = client.new_game(game="pig", players=4, seed="1", start_seat=3)
    moves = []
    while not table.over:
        moves.append(client.choose_move(state=table.state, level="easy", seed=1).move)
        table = client.apply_move(state=table.state, move=moves[-1])
    assert first.to_move == 3
    assert max(table.exact_scores or table.scores) >= 10
    review = client.review(record={"start": first.state, "moves": moves}, limits={"playouts": 20})
    assert review.seat == 3
    assert len(review.moves) == review.total_moves > 0


def test_a_view_has_no_chance_seed_and_its_whole_numbers_stay_whole():
    client = client_of(Pig)
    table = client.new_game(game="pig", custom={"options": {"goal": "30"}})
    view = to_tree(client.view(state=table.state, seat=1))["state"]["custom"]
    assert repr(view) == repr(
        {
            "game": "pig",
            "view": {"banked": [0, 0], "goal": 30, "risked": 0, "turn": 0},
            "seat": 1,
            "players": 2,
        }
    )


def test_scores_that_are_fractions_come_whole_and_decide_the_winner():
    state = {"banked": [3, 0], "risked": 4, "turn": 1, "goal": 4}
    full = {"custom": {"game": "pig", "state": state}}
    table = client_of(Pig).apply_move(state=full, move={"notation": " HOLD "})
    assert (table.scores, table.exact_scores, table.winners) == ([2, 2], [1.5, 2], [1])


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"players": 3}, "players: pig is for 2 or 4 players, not 3"),
        ({"custom": {"options": {"gaol": 5}}}, "unknown option 'gaol'; did you mean 'goal'"),
        ({"custom": {"options": {"goal": "far"}}}, "options.goal: expected a whole number"),
    ],
)
def test_a_deal_that_the_game_does_not_offer_is_refused(fields, message):
    with pytest.raises(InvalidArgumentError, match=message):
        client_of(Pig).new_game(game="pig", **fields)


def test_any_json_value_may_stand_in_a_view():
    oddities = [-1, -2, -(2**53), 2**53, -0.5, 1e300, True, None, "", "♠", {"": [[]]}]
    assert choices(Trap, START | {"odd": oddities}, seeds=[1]) == {"safe"}
    assert len({hash_data(each) for each in oddities}) == len(oddities)


def test_the_seat_need_be_named_only_once():
    client, view = client_of(Duel), {"hand": ["c0", "c2", "c3"], "played": []}
    assert client.hint(state=seen("duel", view, 1)).seat == 1
    assert client.choose_move(state=seen("duel", DUEL_VIEW, None), seat=0, level="easy").move
