"""The belief and the plans. BLINDHAND_GAMES=60 makes the checks of play long ones."""

import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from statistics import fmean

import pytest

from blindhand.client import Client
from blindhand.engine.moves import choose, start_search
from blindhand.engine.seat_context import context_of
from blindhand.games.books_of_time.ai.planning import Planner
from blindhand.games.books_of_time.ai.policy import Policy
from blindhand.games.books_of_time.ai.turn import TurnStart
from blindhand.games.books_of_time.ai.weights import value_of
from blindhand.games.books_of_time.belief import DENIAL, SETTINGS
from blindhand.games.books_of_time.components.component_tables import MAX_LEAVES
from blindhand.games.books_of_time.components.terms import COLOURS
from blindhand.games.books_of_time.rules.state import State
from blindhand.games.books_of_time.rules.world import MoveKind, split
from blindhand.games.game import Level
from blindhand.search.limits import Limit, StopFlag
from blindhand.search.search import Budget, GuidedSearch, Prior, plan
from tests.books_of_time.tables import (
    GAME,
    LEAVES,
    Table,
    contrary_weights,
    decode,
    new_game,
    plain_set,
    state_tree,
    values_of,
)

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
    """Playouts hand it whole worlds, so it is given several here that share a view."""
    position = new_game(2)
    while position.snapshot.round < 4:
        position = play_turn(position, level=Level.HARD)
    view = position.view(position.to_move)
    assert len({tuple(values_of(view, seed)) for seed in range(8)}) == 1


def prior_of(position, playouts=200):
    belief = position.view(0).believe()
    return belief.prior(position.legal_moves(), 0, Budget(playouts), StopFlag())


def test_the_same_turn_in_another_order_is_raced_once():
    components = plain_set(chronicle=({"points": 2}, {}))
    first = {"board": ["s1"], "pens": 2, "paper": 2, **TOPPED}
    position = Table(components, first, rounds_played=14).position
    best = position.scores()[0] + 2 + 1 + 10 + 2
    prior = prior_of(position)
    tied = {position.write_move(m).notation for m, logit in prior.logits.items() if logit == best}
    assert tied == {"write s1", "chronicle left"}
    assert [logit for logit in prior.lines.values() if logit > best - 2] == [best]


def test_a_candidate_stops_where_a_page_turns_up_and_its_plan_goes_on():
    position = Table(plain_set(chronicle=({"points": 2}, {}))).position
    draws = [move for move in position.legal_moves() if split(move)[0] == MoveKind.DRAW]
    prior = position.view(0).believe().prior(draws, 0, Budget(50), StopFlag())
    assert {len(line) for line in prior.lines} == {1}
    assert {len(prior.plans[line]) for line in prior.lines} == {3}  # two pages, and the chronicle


def at_round(seed, number):
    position = new_game(seed)
    while position.snapshot.round < number:
        position = play_turn(position, level=Level.HARD)
    return position


def test_a_race_is_as_wide_as_its_budget_allows_and_has_several_turns_for_one_action():
    position = at_round(4, 2)
    context = context_of(GAME, position, position.to_move, Level.EXPERT, seed=0)
    races = [start_search(context, Budget(playouts), StopFlag()).lines for playouts in (1, 12, 200)]
    assert [len(lines) for lines in races] == [1, 2, SETTINGS.root_width]
    start = TurnStart(context.view.state)
    assert 3 < len(set(map(start.deciding_part, races[-1]))) < SETTINGS.root_width
    assert len({start.certain_part(line)[1] for line in races[-1]}) == SETTINGS.root_width


def is_needed(state, seat, page):
    """Whether the page would meet the seat's objective of that colour, which is not yet met."""
    snapshot, colour = state.dump(), page // MAX_LEAVES
    book = snapshot.players[seat].books[colour]
    book.leaves.insert(book.turned, page)
    before = state.pages_missing(seat, colour, book.tiles_gone)
    return before == 1 and not State(state.components, snapshot).pages_missing(
        seat, colour, book.tiles_gone
    )


def test_taking_a_page_is_worth_more_when_a_rival_needs_it():
    gains = {True: [], False: []}
    for seed in range(200):
        position = new_game(seed)
        while position.snapshot.round < 14:
            position = play_turn(position, level=Level.HARD)
            seat = position.to_move
            if position.snapshot.round < 8:
                continue
            view = position.view(seat).state
            policy, start = Policy(value_of(view.components)), TurnStart(view)
            for move in view.legal_moves():
                if split(move)[0] == MoveKind.DRAW:
                    selfish, spiteful = (
                        Planner(view, policy, 3, denial).best_lines(start, [move], Budget(1))
                        for denial in (0, DENIAL)
                    )
                    gain = spiteful.after([move])[0] - selfish.after([move])[0]
                    page = view.snapshot.offer[split(move)[1]]
                    gains[is_needed(view, 1 - seat, page)].append(gain)
    print({needed: (len(each), fmean(each)) for needed, each in gains.items()})
    assert fmean(gains[True]) > max(fmean(gains[False]), 0) + 0.2


def test_a_rollout_finds_turns_that_the_policy_misses():
    """A last turn is scored exactly, so the value's errors play no part."""
    gains = []
    for seed in range(64):
        position = at_round(seed, 14)
        belief = position.view(position.to_move).believe()
        first = best_move(position, level=Level.HARD)
        scores = []
        for model in (belief.model, belief.fast_belief.model):
            search = GuidedSearch(model, Prior.of_moves({first: 0}), 0, Budget(4))
            search.run()
            scores.append(search.score(first).mean)
        gains.append(scores[0] - scores[1])
    assert fmean(gains) > 0.5


def test_values_do_not_depend_on_what_a_thread_remembers():
    views = [(position := at_round(seed, 6)).view(position.to_move) for seed in range(3)]
    components = GAME.describe().components[0].books_of_time
    components.weights = contrary_weights()
    contrary = new_game(0, start_seat=0, custom_components=components)
    views += [new_game(0, start_seat=0).view(0), contrary.view(0)]
    for view in views:
        with ThreadPoolExecutor(1) as fresh:
            assert values_of(view) == fresh.submit(values_of, view).result()


def test_the_expert_does_not_take_a_benefit_only_to_leave_it_unused():
    components = plain_set(chronicle=({"write": {"free": True}}, {}))
    position = Table(components, rounds_played=5).play("turn trade").position
    assert position.write_move(best_move(position)).notation == "end"


@pytest.mark.parametrize("level", Level, ids=lambda level: level.name.lower())
def test_no_level_declines_a_gift_whatever_its_weights_say(level):
    contrary = {"weights": contrary_weights()}
    table = Table(plain_set(chronicle=({"pens": 1}, {})) | contrary).play("turn trade")
    assert table.position.write_move(best_move(table.position, level)).notation == "chronicle left"


def test_the_counter_takes_the_turn_that_gains_most_even_if_it_starts_with_a_loss():
    components = plain_set(chronicle=({"pay": {"points": 3}, "files": 4}, {"points": 2}))
    position = Table(components, {"board": ["s1"], **TOPPED}).position
    price, bonus, objective, leaf = 3, 1, 10, 2
    gain = play_turn(position, baseline="counter").scores()[0] - position.scores()[0]
    assert gain == bonus + objective + leaf - price


def test_the_counter_looks_no_further_than_a_line_a_move_once_its_time_is_up(monkeypatch):
    limits = []

    def noting(*arguments):
        lines, limit = plan(*arguments)
        limits.append(limit)
        return lines, limit

    monkeypatch.setattr("blindhand.games.books_of_time.belief.plan", noting)
    position = Table(plain_set(), {"board": ["s1"]}).position
    context = context_of(GAME, position, position.to_move, Level.EXPERT, seed=0)
    assert choose(context, Budget(deadline=0), StopFlag(), "counter").move in context.moves
    assert Limit.TIME in limits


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


def test_the_portable_arithmetic_gives_the_same_values():
    script = (
        "from tests.books_of_time.tables import new_game, values_of\n"
        "view = new_game(0, start_seat=0).view(0)\n"
        "print(values_of(view))"
    )
    portable = subprocess.run(
        [sys.executable, "-c", script],
        env=os.environ | {"BLINDHAND_PORTABLE": "1"},
        capture_output=True,
        check=True,
        text=True,
    )
    view = new_game(0, start_seat=0).view(0)
    assert portable.stdout == f"{values_of(view)}\n"


def test_a_turn_with_endless_money_is_still_answered():
    position = Table(None, {"pens": 1_000_000, "science": {"track": 5}}, rounds_played=14).position
    plan = (
        Client()
        .choose_move(state=position.encode(), legal_moves=[{"notation": "advance red"}])
        .plan
    )
    assert 100 < len(plan.moves) <= 200
    assert not plan.ends_turn
