"""Logs that cannot have happened, read with `lenient_log`, and logs that say what they lack."""

import random
from collections import Counter

import pytest

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.asking.belief import fact_selection
from blindhand.games.asking.logs.log import GAP, ask_event, draw_event, events_in, lay_event, packed
from blindhand.games.asking.logs.log_reading import read_log
from blindhand.games.asking.rules.events import Kind, Waiver
from blindhand.games.state_fields import MAX_LOG_EVENTS
from blindhand.v1 import bot_pb2, referee_pb2
from tests.asking.hosts import (
    DEPTH,
    GAMES,
    GO_FISH,
    QUARTETS,
    changed,
    game_under,
    random_rules,
)
from tests.asking.other_hosts import HOUSE_RULES, with_log, without_counts
from tests.asking.placing import count_placed
from tests.go_fish import tables as fish
from tests.playing import ENGINE, choose
from tests.quartets.tables import state

each_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)


def hint(message, **fields):
    fields = {"lenient_log": True, "seed": 1, "limits": {"playouts": 8}} | fields
    return ENGINE.hint(bot_pb2.HintRequest(state=message, **fields))


def warnings(answer):
    return [
        (each.code, each.event if each.HasField("event") else None) for each in answer.log_warnings
    ]


def chance(answer, card, seat):
    return next(each.by_rules.hands[seat] for each in answer.belief if each.card == card)


def three_seats(*log, sizes=(4, 4), **fields):
    """Seat 0's view. Each seat was dealt four cards, and there is no deck."""
    fields = {"rules": {"deal_all": True}} | fields
    return state("a1 b1 c1 c2", *sizes, deck=0, log=log, **fields)


LIKELY, UNLIKELY = pytest.approx(0.95, abs=0.049), pytest.approx(0.05, abs=0.049)
TAKEN = ("1 hits 2 a2", "1 misses 0 b2")


def test_asking_an_empty_hand_costs_none_of_the_cards_seen():
    log = ["1 hits 3 a2", "1 hits 3 a3", "1 hits 3 b2", "1 misses 3 b4", "2 misses 0 c2"]
    answer = hint(state("a1 b1 c1", 6, 3, 0, deck=0, log=log, rules={"deal_all": True}))
    assert chance(answer, "a2", 1) == LIKELY
    best = answer.candidates[0]
    assert (best.move.quartets.target, best.success_chance) == (1, LIKELY)
    assert warnings(answer) == [("empty_hand", 3), ("undeclared_rules", 3)]
    assert answer.log_warnings[1].args["rules"] == '{"dealAll": true, "askEmptyHands": true}'


def test_one_denial_weighs_less_than_a_card_seen_to_be_taken():
    answer = hint(three_seats(*TAKEN, "2 misses 1 a2", sizes=(5, 3)), seat_names=["", "Ada"])
    assert (chance(answer, "a2", 1), warnings(answer)) == (LIKELY, [("denied_card", 2)])
    assert dict(answer.log_warnings[0].args) == {
        "seat": "1",
        "card": "a2",
        "set": "a",
        "cards": "0",
    }
    assert answer.log_warnings[0].text.startswith("Ada handed over nothing when asked for a2")
    assert answer.warnings[0].startswith("log[2]: Seat 1 handed over nothing")


def test_a_second_denial_is_believed_so_that_the_bot_does_not_ask_for_ever():
    log = [*TAKEN, "2 misses 1 a2", "0 misses 1 a2", "1 misses 0 b3", "2 misses 0 c3"]
    answer = hint(three_seats(*log, sizes=(5, 3)))
    assert chance(answer, "a2", 1) == UNLIKELY
    assert ("card_lost", 0) in warnings(answer)


def test_a_denial_is_believed_at_once_if_the_counts_show_a_missed_hit():
    log = [*TAKEN, "2 misses 0 c3", "0 misses 1 a2", "1 misses 0 b3", "2 misses 0 c4"]
    assert chance(hint(three_seats(*log, sizes=(4, 4))), "a2", 2) == LIKELY


def test_a_card_gained_unseen_is_bound_by_what_its_holder_has_denied_since_its_turn():
    log = ["1 misses 0 b2", "2 misses 0 c3", "0 misses 1 a2"]
    assert chance(hint(three_seats(*log, sizes=(5, 3))), "a2", 2) == LIKELY


def test_a_card_that_turns_up_elsewhere_has_moved_unseen():
    log = [*TAKEN, "2 misses 0 c3", "0 hits 2 a2"]
    message = state("a1 a2 b1 c1 c2", 4, 3, deck=0, log=log, rules={"deal_all": True})
    answer = hint(message)
    assert (warnings(answer), chance(answer, "b2", 1)) == ([("card_moved", 3)], UNLIKELY)
    assert (answer.log_warnings[0].args["seat"], answer.log_warnings[0].args["other"]) == ("2", "1")


def test_one_false_ask_is_given_up_rather_than_the_several_that_it_contradicts():
    log = ["1 misses 0 a2", "2 misses 0 b2", "0 misses 1 a3"] * 2
    log += ["1 misses 0 b3", "2 misses 0 b2", "0 misses 1 a4", "1 misses 0 b3", "2 misses 0 b2"]
    answer = hint(three_seats(*log))
    assert [each for each in warnings(answer) if each[0] != "undeclared_rules"] == [
        ("denied_card", 8)
    ]


def test_a_misspelt_card_still_counts_as_one_that_moved():
    answer = hint(
        three_seats("1 hits 2 b3", "1 hits 2 zz", "1 misses 0 b2", "2 misses 0 c3", sizes=(6, 2))
    )
    assert (chance(answer, "b3", 1), warnings(answer)) == (1, [("unreadable_event", 1)])


def test_a_gap_and_an_unheard_ask_need_no_leniency_and_cost_no_card():
    message = three_seats(*TAKEN, sizes=(4, 4))
    message.quartets.log.add(ask={"seat": 2, "target": 1, "hit": True, "unheard": True, "set": "b"})
    message.quartets.log.add(gap={})
    assert QUARTETS.decode(message).encode().quartets.log == message.quartets.log
    answer = hint(message, lenient_log=False)
    assert (chance(answer, "a2", 1), answer.warnings) == (LIKELY, [])


def test_what_follows_a_gap_is_still_checked():
    message = three_seats()
    message.quartets.log.add(gap={})
    message.quartets.log.extend(three_seats("2 misses 0 a1").quartets.log)
    with pytest.raises(InvalidArgumentError, match=r"log\[1\]: .* seat 0 holds no 'a1'"):
        choose(message)


@each_game
def test_true_logs_with_gaps_and_unheard_asks_are_accepted(game):
    rng = random.Random(4)
    unheard = Waiver.UNHEARD | Waiver.HOLDS_SET | Waiver.LACKS_FACE | Waiver.NO_MORE
    for seed in range(21 * DEPTH):
        for truth in game_under(game, 2 + seed % 7, random_rules(game, rng), seed)[:-1:41]:
            gaps = [rng.randrange(1 + len(truth.state.log) // 4) for _ in range(seed % 3)]

            def edit(index, event, gaps=gaps):
                if any(0 <= index - gap < 5 for gap in gaps):
                    return [GAP] * (index in gaps)
                is_unheard = event.is_ask and rng.random() < 0.1
                return [event._replace(subject=0, waived=unheard) if is_unheard else event]

            view = truth.view(truth.to_move)
            marked = changed(view, log=with_log(view, edit).log).encode()
            reading = read_log(game.decode(marked).view(view.seat).state)
            assert_sound(reading, view)
            assert not reading.faults


def assert_sound(reading, view):
    """The events in use add up, and the sampled worlds are ones that the rules can play on."""
    mended = reading.state
    sizes = [*reading.first_sizes, 0]
    for event in events_in(reading.log):
        assert event.kind != Kind.GAP
        event.shift(sizes)
        assert min(sizes[:-1]) >= 0
    assert tuple(sizes[:-1]) == mended.hand_sizes
    hands, deck = reading.sampler().imagine(1)
    assert (tuple(map(len, hands)), len(deck)) == (mended.hand_sizes, mended.deck_size)
    assert hands[view.seat] == view.state.hands[view.seat]
    world = changed(view, **mended._replace(hands=hands, deck=deck, log=b"")._asdict())
    world.check_secrets()
    assert world.legal_moves()


def garbled(view, rng, share):
    setup, players = view.state.setup, view.players

    def edit(index, event):
        if rng.random() >= share:
            return [event]
        seat, other = rng.sample(range(players), 2)
        face = rng.randrange(len(setup.faces))
        made_up = [
            ask_event(seat, other, face, rng.randrange(min(setup.copies + 1, 4))),
            draw_event(seat, rng.random() < 0.3),
            lay_event(seat, setup.set_of(face), setup.book_size),
            event._replace(subject=face) if event.is_ask else GAP,
            event,
        ]
        return rng.sample(made_up, rng.randrange(3))

    return changed(view, log=with_log(view, edit).log)


@each_game
@pytest.mark.parametrize("has_counts", [True, False])
def test_no_garbled_log_is_refused(game, has_counts):
    rng, warned, states = random.Random(5), 0, 0
    for seed in range(21 * DEPTH):
        rules = random_rules(game, rng) if seed % 2 else {}
        for truth in game_under(game, 2 + seed % 7, rules, seed)[3:-1:37]:
            view = garbled(truth.view(truth.to_move), rng, rng.choice([0.03, 0.1, 0.6]))
            message = view.encode() if has_counts else without_counts(game, view.encode())
            read = game.decode(message, lenient_log=True).view(view.seat)
            assert read.to_move == view.to_move
            reading = read_log(read.state, lenient=True)
            assert_sound(reading, read)
            states, warned = states + 1, warned + bool(reading.faults or read.faults)
            for fault in *reading.faults, *read.faults:
                assert fault.error(read.state.setup).cause
            if states % 4 == 0:
                assert hint(message, seat=view.seat, limits={"playouts": 1}).candidates
    assert warned > states / 3


@each_game
def test_under_undeclared_rules_with_asks_missing_the_cards_seen_are_still_placed(game):
    counts = Counter()
    for number, rules in enumerate([{}, *HOUSE_RULES[game.id]] * DEPTH):
        counts += count_placed(game, 2 + number % 4, rules, 0.04, f"test {number}", every=19)
    assert not counts["refused"]
    assert counts["placed"] >= 0.97 * counts["seen"] > 100


@each_game
def test_so_they_are_when_the_sizes_must_be_worked_out_from_that_log(game):
    counts = Counter()
    for number in range(7 * DEPTH):
        counts += count_placed(game, 2 + number % 7, {}, 0.04, f"test {number}", 17, False)
    assert not counts["refused"]
    assert counts["placed"] >= 0.97 * counts["seen"] > 20


@each_game
def test_a_true_log_gives_no_warning_and_the_same_answer(game):
    for truth in game_under(game, 3, {}, 1, deck={})[:-1:29]:
        message = truth.view(truth.to_move).encode()
        lenient, strict = (hint(message, lenient_log=each) for each in (True, False))
        lenient.ClearField("stats")
        strict.ClearField("stats")
        assert lenient == strict
        assert not lenient.warnings
        assert (*lenient.hand_sizes, lenient.deck_size) == (
            *truth.state.hand_sizes,
            truth.state.deck_size,
        )


def test_a_companion_whose_counts_say_that_the_rival_is_empty_still_gets_a_hint():
    message = state("a1 a2 b1", 1, sets="ab", log=["0 hits 1 a2"] * 5, rules={"hand_size": 4})
    answer = hint(without_counts(QUARTETS, message))
    assert answer.candidates
    assert ("sizes_guessed", None) in warnings(answer)
    assert sum(answer.hand_sizes) + answer.deck_size == 8


@pytest.fixture
def work(monkeypatch):
    """Counts the solver's calls and branches, which is where an endless search would be."""
    counts, solve = Counter(), fact_selection.find_deal

    def counted(constraints, most_branches):
        deal, branches = solve(constraints, most_branches)
        counts.update(calls=1, branches=branches)
        return deal, branches

    monkeypatch.setattr(fact_selection, "find_deal", counted)
    return counts


def test_a_seat_that_asks_for_more_sets_than_it_has_cards_takes_little_work(work):
    sets = "abcdefghijklm"
    log = [
        ask for each in sets for ask in (f"1 misses 0 {each}2", "2 misses 0 n2", "0 misses 2 n3")
    ]
    hand = " ".join(f"{each}1" for each in sets) + " n1 o1 o2 o3"
    message = state(hand, 12, 31, deck=0, sets=sets + "no", log=[*log, *log[:2]])
    assert hint(message).log_warnings
    assert work["branches"] < 10_000


@each_game
def test_the_longest_log_of_nonsense_takes_bounded_work(game, work):
    view = game_under(game, 4, {}, 1, deck={})[20].view(0)
    rng, faces = random.Random(6), len(view.state.setup.faces)
    asks = [
        ask_event(*rng.sample(range(4), 2), rng.randrange(faces), rng.random() < 0.3)
        for _ in range(MAX_LOG_EVENTS)
    ]
    assert_sound(read_log(view.state._replace(log=packed(asks)), lenient=True), view)
    assert work["calls"] < 1000
    assert work["branches"] < 100_000


def test_the_referee_accepts_what_it_returns_for_the_longest_log():
    misses = [fish.ask(seat, (seat + 1) % 4, "A2"[seat % 2], 0) for seat in range(4)]
    message = fish.endgame("A", "22", "AAA", "22").encode()
    message.go_fish.MergeFrom(fish.state(log=misses * (MAX_LOG_EVENTS // 4)).go_fish)
    for notation in "ask 1 A", "ask 2 2":
        request = referee_pb2.ApplyMoveRequest(state=message, move={"notation": notation})
        message = ENGINE.apply_move(request).state
    assert len(GO_FISH.decode(message).encode().go_fish.log) == MAX_LOG_EVENTS


@each_game
def test_a_vast_hand_size_is_no_more_work_to_estimate_from(game):
    message = game_under(game, 3, {}, 0, deck={})[8].view(0).encode()
    table = getattr(message, game.field)
    table.rules.hand_size, table.deck_size = 2**31 - 1, 0
    table.players[1].ClearField("hand_size")
    table.players[2].ClearField("hand_size")
    table.to_move = 0
    answer = hint(message)
    laid = 4 * sum(len(each.laid) for each in table.players)
    assert sum(answer.hand_sizes) + answer.deck_size + laid == (60 if game is QUARTETS else 52)


@pytest.mark.parametrize(
    ("missed", "is_certain"),
    [
        ({"gap": {}}, False),
        ({"ask": {"seat": 2, "target": 1, "hit": True, "unheard": True}}, False),
        ({"ask": {"seat": 2, "target": 1, "hit": True, "unheard": True, "set": "b"}}, True),
    ],
)
def test_only_a_card_that_cannot_have_moved_is_called_certain(missed, is_certain):
    message = three_seats(*TAKEN, sizes=(4, 4), to_move=0)
    message.quartets.log.add(**missed)
    message.quartets.log.extend(three_seats("2 misses 0 c3").quartets.log)
    answer = hint(message, legal_moves=[{"notation": "ask 1 a2"}])
    [ask] = answer.candidates
    assert (chance(answer, "a2", 1), ask.success_chance) == (1 if is_certain else LIKELY,) * 2
    assert ask.facts[0].code == ("sure_hit" if is_certain else "likely_hit")


def test_a_card_seen_after_a_gap_is_certain():
    message = three_seats(sizes=(5, 3), to_move=0)
    message.quartets.log.add(gap={})
    message.quartets.log.extend(three_seats(*TAKEN, "2 misses 0 c3").quartets.log)
    assert chance(hint(message), "a2", 1) == 1


def test_a_seat_that_the_turn_skips_after_a_gap_is_not_asked():
    message = state("a1 b1 c1", 3, 3, 3, deck=0, to_move=0, rules={"deal_all": True})
    message.quartets.log.add(gap={})
    for seat, target, card in (1, 0, "a2"), (3, 0, "b2"):
        message.quartets.log.add(ask={"seat": seat, "target": target, "card": card, "hit": False})
    answer = hint(without_counts(QUARTETS, message))
    assert answer.hand_sizes[2] == 0
    assert 2 not in [each.move.quartets.target for each in answer.candidates]


@each_game
def test_nothing_false_is_called_certain_when_a_log_silently_lacks_an_event(game):
    rng, certain = random.Random(7), 0
    for seed in range(12 * DEPTH):
        truth = rng.choice(game_under(game, 3 + seed % 2, {}, seed, deck={})[20:-1])
        view, events = truth.view(truth.to_move), list(events_in(truth.state.log))
        hits = [index for index, event in enumerate(events) if event.kind == Kind.HIT]
        for missed in *hits[-3:], rng.randrange(len(events)):
            log = packed(events[:missed] + events[missed + 1 :])
            for belief in hint(changed(view, log=log).encode(), limits={"playouts": 1}).belief:
                face = view.state.setup.faces.exact[belief.card]
                for seat, odds in enumerate(belief.by_rules.hands):
                    if seat != view.seat and odds in (0, 1):
                        certain += 1
                        assert (face in truth.state.hands[seat]) == odds
    assert certain


@pytest.mark.parametrize("in_its_place", [[], [GAP]])
@each_game
def test_the_draw_after_a_miss_is_counted_though_the_log_lacks_it(game, in_its_place):
    """Or the card goes to another seat, which is then asked when its hand is empty."""
    truth = game_under(game, 4, {}, 2, deck={})[25]
    view, events = truth.view(truth.to_move), list(events_in(truth.state.log))
    draws = [
        index
        for index, event in enumerate(events[:-1])
        if event.kind == Kind.DRAW and events[index - 1].kind == Kind.MISS
    ]
    assert len(draws) > 4
    for missed in draws:
        log = packed([*events[:missed], *in_its_place, *events[missed + 1 :]])
        answer = hint(without_counts(game, changed(view, log=log).encode()), limits={"playouts": 1})
        assert tuple(answer.hand_sizes) == truth.state.hand_sizes
