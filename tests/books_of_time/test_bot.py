"""The belief, the planner and the fit. BLINDHAND_GAMES=60 makes the checks of play long ones."""

import os
import pickle
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from blindhand.client import Client
from blindhand.engine.moves import choose
from blindhand.engine.seat_context import context_of
from blindhand.games.books_of_time.ai import network, weights
from blindhand.games.books_of_time.ai.selfplay import SelfPlay
from blindhand.games.books_of_time.components.component_set import stand_in
from blindhand.games.books_of_time.components.terms import COLOURS
from blindhand.games.books_of_time.rules.world import MoveKind, split
from blindhand.games.game import Level
from blindhand.search.limits import StopFlag
from blindhand.search.search import Budget, root_prior
from tests.books_of_time.tables import GAME, LEAVES, Table, decode, new_game, plain_set, state_tree

GAMES = int(os.environ.get("BLINDHAND_GAMES", "2"))
TOPPED = {colour: {"track": 5} for colour in COLOURS}  # so that no step can be afforded


def best_move(position, level=Level.EXPERT, baseline="", playouts=20):
    context = context_of(GAME, position, position.to_move, level, seed=0)
    return choose(context, Budget(playouts), StopFlag(), baseline).move


def play_turn(position, **bot):
    turn = (position.to_move, position.snapshot.round)
    while (position.to_move, position.snapshot.round) == turn:
        position = position.after(best_move(position, **bot))
    return position


def imagined(view, worlds):
    belief = view.believe()
    return [belief.imagine(seed).encode().books_of_time for seed in range(worlds)]


def is_even(counts, kinds):
    expected = counts.total() / kinds
    return len(counts) == kinds and all(
        abs(n - expected) < 4 * expected**0.5 for n in counts.values()
    )


def test_imagined_decks_keep_the_top_front_and_are_otherwise_even():
    components = plain_set({"s4": {"name": "s1", "back": {"files": 9}}})
    view = decode(state_tree(components, deck=["s1", "s2", "s3", "s4"])).view(0)
    decks = Counter(tuple(state.deck) for state in imagined(view, 360))
    assert {deck[0] for deck in decks} == {"s1", "s4"}
    assert is_even(decks, 12)


def test_imagined_chronicles_keep_the_open_front_and_draw_on_the_leaves_removed():
    components = plain_set()
    components["chronicle"]["leaves"][20]["name"] = "leaf14"
    states = imagined(decode(state_tree(components, rounds_played=13)).view(0), 360)
    leaves = Counter(tuple(state.chronicle.unturned) for state in states)
    assert {first for first, _ in leaves} == {"leaf14", "leaf21"}
    assert {last for _, last in leaves} == set(LEAVES[13:])
    assert is_even(leaves, 2 * 9)


def test_imagined_rivals_hold_any_unseen_pages_and_each_world_reshuffles_its_own_way():
    position = new_game(0, start_seat=0)
    own = set(position.encode().books_of_time.players[0].hand)
    states = imagined(position.view(0), 150)
    assert {page for state in states for page in state.players[0].hand} == own
    assert len({page for state in states for page in state.players[1].hand} - own) == 66
    assert len({state.random_state for state in states}) == len(states)


def test_the_policy_in_a_playout_cannot_see_the_deck_or_the_chronicle():
    """Playouts hand it whole worlds, so it is given two here that share a view."""
    position = new_game(2)
    while position.snapshot.round < 4:
        position = play_turn(position, level=Level.HARD)
    seat, belief = position.to_move, position.view(position.to_move).believe()
    moves = position.legal_moves()
    values = set()
    for seed in range(8):
        world = belief.imagine(seed)
        values.add(tuple(world.with_state(world.state, seat).believe().evaluator.weigh(moves)))
    assert values == {tuple(belief.evaluator.weigh(moves))}


def ratings_of(position):
    model = position.view(0).believe().model
    rated = root_prior(model, position.legal_moves(), 0).logits
    return {position.write_move(move).notation: rating for move, rating in rated.items()}, model


def test_the_same_turn_in_another_order_is_raced_once():
    components = plain_set(chronicle=({"points": 2}, {}))
    first = {"board": ["s1"], "pens": 2, "paper": 2, **TOPPED}
    position = Table(components, first, rounds_played=14).position
    ratings, model = ratings_of(position)
    best = position.scores()[0] + 2 + 1 + 10 + 2
    assert ratings["write s1"] == best
    assert ratings["chronicle left"] == pytest.approx(best - model.settings.root_margin, abs=0.1)


def test_the_expert_does_not_take_a_benefit_only_to_leave_it_unused():
    components = plain_set(chronicle=({"write": {"free": True}}, {}))
    position = Table(components, rounds_played=5).play("turn trade").position
    assert position.write_move(best_move(position)).notation == "end"


@pytest.mark.parametrize("level", Level, ids=lambda level: level.name.lower())
def test_no_level_declines_a_gift_whatever_its_weights_say(level):
    contrary = {"weights": weights.write_weights(-weights.shipped())}
    table = Table(plain_set(chronicle=({"pens": 1}, {})) | contrary).play("turn trade")
    assert table.position.write_move(best_move(table.position, level)).notation == "chronicle left"


def test_the_counter_takes_the_turn_that_gains_most_even_if_it_starts_with_a_loss():
    components = plain_set(chronicle=({"pay": {"points": 3}, "files": 4}, {"points": 2}))
    position = Table(components, {"board": ["s1"], **TOPPED}).position
    price, bonus, objective, leaf = 3, 1, 10, 2
    gain = play_turn(position, baseline="counter").scores()[0] - position.scores()[0]
    assert gain == bonus + objective + leaf - price


def test_the_textbook_tree_stops_at_the_end_of_the_game():
    components = plain_set(chronicle=({"pay": {"discard": ["any"]}, "files": 1}, {"points": 1}))
    table = Table(components, {}, {"board": ["s1"]}, rounds_played=14)
    position = table.play("turn trade", "end", "turn trade").position
    context = context_of(GAME, position, 1, Level.EXPERT, seed=0)
    search = choose(context, Budget(300), StopFlag(), "textbook").search
    moves_in_all = 4  # chronicle left and its discard, chronicle right, end
    assert search.nodes == 1 + 2 * moves_in_all


def sure_points(table, seat, limit):
    """The most that a last turn can score without drawing, and whether all of it was tried."""
    best, seen, waiting = 0, set(), [table]
    while waiting and len(seen) < limit:
        table = waiting.pop()
        for move in table.legal_moves():
            if split(move)[0] in (MoveKind.DRAW, MoveKind.DRAW_TOP, MoveKind.REFRESH):
                continue
            after, goes_on, _, _ = table.after_revealing(move, [])
            if not goes_on:
                best = max(best, sum(after.score(seat)))
                continue
            now = after.snapshot
            key = repr((now.players[seat], now.steps, now.action_taken, now.chronicle_used))
            if key not in seen:
                seen.add(key)
                waiting.append(after)
    return best, not waiting


def test_the_expert_leaves_no_sure_points_untaken_and_meets_most_objectives():
    met, short, solved = [], [], 0
    for seed in range(GAMES):
        position = new_game(f"last/{seed}")
        while position.snapshot.round < 14:
            position = position.after(best_move(position, playouts=1))
        while (seat := position.to_move) is not None:
            sure, is_solved = sure_points(position.state, seat, limit=3000)
            position = play_turn(position)
            solved += is_solved
            if position.scores()[seat] < sure:
                short.append((seed, seat, sure - position.scores()[seat]))
        for player in position.encode().books_of_time.players:
            met.append(sum(book.objective.met for book in player.books))
    print(f"{solved} of {len(met)} last turns were searched to the end")
    assert not short
    assert sum(count >= 2 for count in met) > len(met) / 2


def test_the_compiled_network_is_the_one_that_is_fitted():
    position = new_game(0)
    games = SelfPlay(weights.network_of(stand_in()), 100, temperature=0, seed=0)
    games.play(position.state)
    features, gains = games.collected()
    error, _ = network.error_and_gradient(weights.shipped(), features, gains)
    assert error**0.5 < 5 < gains.std()


def test_the_gradient_is_the_slope_of_the_error():
    rng = np.random.default_rng(0)
    start = network.random_weights(rng).astype(float)
    features, gains = rng.random((50, 50 + 3 * 102)), rng.random(50) * 50
    _, gradient = network.error_and_gradient(start, features, gains)
    for name in network.layers(start):
        nudge = np.zeros_like(start)
        layer = network.layers(nudge)[name]
        layer[...] = rng.standard_normal(layer.shape) * 1e-7
        up, down = (
            network.error_and_gradient(start + s * nudge, features, gains)[0] for s in (1, -1)
        )
        assert (up - down) / (4 * 20**2) == pytest.approx(gradient @ nudge, rel=1e-3), name


def test_a_fit_learns_and_its_jobs_give_the_same_answer_anywhere():
    trainer = GAME.trainer(2, seed=0, effort=0.002)
    job = trainer.jobs()[0]
    harvest, again = job(), pickle.loads(pickle.dumps(job))()
    assert np.array_equal(harvest.gains, again.gains)

    def error():
        fitted = weights.read_weights(trainer.weights())
        return network.error_and_gradient(fitted, harvest.features, harvest.gains)[0]

    before = error()
    trainer.learn([harvest] * 4)
    assert error() < before / 2


def test_the_portable_arithmetic_gives_the_same_values():
    script = (
        "from tests.books_of_time.tables import new_game\n"
        "view = new_game(0, start_seat=0).view(0)\n"
        "print(view.believe().evaluator.weigh(view.legal_moves()))"
    )
    portable = subprocess.run(
        [sys.executable, "-c", script],
        env=os.environ | {"BLINDHAND_PORTABLE": "1"},
        capture_output=True,
        check=True,
        text=True,
    )
    view = new_game(0, start_seat=0).view(0)
    assert portable.stdout == f"{view.believe().evaluator.weigh(view.legal_moves())}\n"


def test_a_turn_with_endless_money_is_still_answered():
    position = Table(None, {"pens": 1_000_000, "science": {"track": 5}}, rounds_played=14).position
    plan = (
        Client()
        .choose_move(state=position.encode(), legal_moves=[{"notation": "advance red"}])
        .plan
    )
    assert (len(plan.moves), plan.ends_turn) == (200, False)
