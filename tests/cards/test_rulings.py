"""Rulings from the rulebooks, for what OpenSpiel does not have: three games, and house rules."""

import array
import inspect

import pytest

from blindhand.cards.library.served import library
from blindhand.cards.position import FullPosition
from blindhand.cards.wire.snapshot import REFEREE, snapshot


class Table:
    """The cards are dealt in the order given, and then in the deck's own."""

    def __init__(self, name, players, cards, **options):
        setup = library()[name].setup(players, options)
        rest = [card.id for card in setup.layout.deck]
        for card in cards.split():
            rest.remove(card)
        kinds = [setup.layout.deck[card]._kind for card in cards.split() + rest]
        self._cards = memoryview(array.array("h", kinds))
        self.position = FullPosition.dealt(setup, "", self._cards)

    def play(self, *moves):
        for text in moves:
            dealt = len(self._cards) - self.position.table.size(0)
            move = self.position.find_move(text, "move")
            self.position = self.position.after(move, self._cards[dealt:])
        return self

    def play_out(self):
        while self.moves():
            self.play(self.moves()[0])
        return self

    def moves(self, start=""):
        moves = (self.position.write_move(it).notation for it in self.position.legal_moves())
        return [move for move in moves if move.startswith(start)]

    def __getitem__(self, name):
        state = snapshot(self.position.setup, self.position.table, REFEREE)
        return (state["zones"] | state["numbers"])[name]

    @property
    def scores(self):
        return self.position.scores()


def expeditions(cards, **options):
    return Table("expeditions", 2, cards, **options)


def lay(table, cards):
    """Seat 0 plays these, while seat 1 discards."""
    for card in cards.split():
        table.play(f"play {card}", "draw deck")
        table.play(table.moves("discard")[0], "draw deck")
    return table


def test_an_expedition_must_rise_so_wagers_come_first():
    table = lay(expeditions("R0 R0 R3 R5 R7 W0 W2 Y9"), "R0")
    assert table.moves("play R") == ["play R0", "play R3", "play R5", "play R7"]
    assert lay(table, "R5").moves("play R") == ["play R7"]


def test_a_discard_may_be_taken_but_not_by_whoever_has_just_made_it():
    table = expeditions("R2 R3 R4 R5 R6 R7 R8 R9 W2").play("discard R2")
    assert table.moves() == ["draw deck"]
    assert table.play("draw deck", "discard W2").moves() == ["draw deck", "draw red"]
    assert "R2" in table.play("draw red")["hand"][1]


@pytest.mark.parametrize(
    ("cards", "options", "score"),
    [
        ("R0", {}, -40),
        ("R4 R9 R10", {}, 3),
        ("R0 R0 R4 R9 R10 W5", {}, 3 * 3 - 15),
        ("R0 R2 R3 R4 R5 R6 R7 R8", {}, 2 * 15 + 20),
        ("R0 R2 R3 R4 R5 R6 R7 R8", {"cost": 30, "long_bonus": 1}, 2 * 5 + 1),
    ],
)
def test_an_expedition_repays_its_cost_times_its_wagers(cards, options, score):
    assert lay(expeditions(cards, **options), cards).scores == [score, 0]


def test_expeditions_ends_with_the_deck():
    table = expeditions("").play_out()
    assert (table["deck"], len(table.position.steps)) == ([], 1 + 2 * 44)


def courtiers(hands, drawn):
    """There are three seats, and a guard is set aside."""
    return Table("courtiers", 3, f"guard {hands} {drawn}")


@pytest.mark.parametrize(
    ("hands", "drawn", "move", "out"),
    [
        ("guard priest baron", "king", "guard 1 priest", [1]),
        ("guard priest baron", "king", "guard 2 priest", []),
        ("baron priest king", "prince", "baron 1", [1]),
        ("baron priest king", "prince", "baron 2", [0]),
        ("baron priest king", "priest", "baron 1", []),
        ("prince princess king", "priest", "prince 1", [1]),
        ("prince princess king", "priest", "prince 2", []),
        ("princess priest king", "baron", "princess", [0]),
    ],
)
def test_who_a_courtier_puts_out(hands, drawn, move, out):
    table = courtiers(hands, drawn).play(move)
    assert [seat for seat in range(3) if table["out"][seat]] == out


@pytest.mark.parametrize(("other", "count"), [("king", 1), ("prince", 1), ("baron", 3)])
def test_the_countess_must_be_played_beside_the_king_or_a_prince(other, count):
    assert len(courtiers("countess guard guard", other).moves()) == count


def test_a_guard_may_not_name_a_guard():
    assert len(courtiers("guard priest baron", "guard").moves("guard 1")) == 7


def test_a_handmaid_protects_until_her_players_next_turn():
    table = courtiers("handmaid handmaid prince", "baron guard king guard").play(
        "handmaid", "handmaid"
    )
    assert table.moves() == ["king", "prince 2"]
    assert table.play("king")["safe"] == [False, True, False]


def test_a_king_swaps_hands_and_a_prince_deals_a_new_one():
    table = courtiers("king priest baron", "princess prince countess").play("king 2")
    assert (table["hand"][0], table["hand"][2]) == (["baron"], ["princess"])
    assert table.play("prince 0")["hand"][0] == ["countess"]


def test_the_last_one_in_wins_and_two_players_turn_three_cards_up():
    table = Table("courtiers", 2, "king prince prince baron guard priest guard")
    assert sorted(table["face_up"]) == ["baron", "prince", "prince"]
    assert table.play("guard 1 priest").scores == [1, 0]


def scopa(table, hand, **options):
    return Table("scopa", 2, f"{table} {hand}", **options)


def test_a_single_card_is_captured_before_any_sum_and_a_capture_is_forced():
    table = scopa("5D 5C 2S 3B", "5S 7B 9C")
    assert set(table.moves("take 5S")) == {"take 5S 5D", "take 5S 5C"}
    assert set(table.moves("take 7B")) == {"take 7B 5D 2S", "take 7B 5C 2S"}
    assert table.moves("lay") == ["lay 9C"]


def test_with_fifteen_a_card_captures_what_makes_it_up_to_that():
    table = scopa("5D 10C 2S 3B", "10S 5B 1C", fifteen=True)
    assert set(table.moves("take 10S")) == {"take 10S 5D", "take 10S 2S 3B"}
    assert set(table.moves("take 5B")) == {"take 5B 10C", "take 5B 5D 2S 3B"}


def test_a_sweep_and_the_seven_of_coins_score_at_once():
    assert scopa("1D 2C 3S 4B", "10S").play("take 10S 1D 2C 3S 4B").scores == [1, 0]
    assert scopa("7D 2C 3S 4B", "7S").play("take 7S 7D").scores == [1, 0]
    assert scopa("10D 2C 3S 4B", "10S", king_of_coins=True).play("take 10S 10D").scores == [1, 0]


def scopa_points(piles):
    """States the count again: cards, coins and prime go to a side that is alone at the top."""
    worths = {"7": 21, "6": 18, "1": 16, "5": 15, "4": 14, "3": 13, "2": 12}

    def prime(pile):
        suits = [[worths.get(it[:-1], 10) for it in pile if it[-1] == suit] for suit in "DCSB"]
        return sum(map(max, suits)) if all(suits) else 0

    points = [int("7D" in pile) for pile in piles]
    for measure in (len, lambda pile: sum(card[-1] == "D" for card in pile), prime):
        counts = [measure(pile) for pile in piles]
        points[counts.index(max(counts))] += counts.count(max(counts)) == 1
    return points


@pytest.mark.parametrize("players", [2, 3, 4])
def test_scopa_is_counted_by_sides_and_the_last_capture_takes_the_rest_but_is_no_sweep(players):
    sides = 2 if players == 4 else players
    for seed in range(20):
        table = Table("scopa", players, "")
        table.position = position = FullPosition.dealt(table.position.setup, str(seed))
        sweeps = [0] * sides
        while moves := position.legal_moves():
            seat, table.position = position.to_move, (position := position.after(moves[-1]))
            sweeps[seat % sides] += not table["table"] and position.to_move is not None
        piles = [[it for won in table["won"][side::sides] for it in won] for side in range(sides)]
        assert sum(map(len, piles)) == 40
        points = [sum(pair) for pair in zip(scopa_points(piles), sweeps, strict=True)]
        assert table.scores == points * (players // sides)


@pytest.mark.parametrize(
    ("rule", "leads"),
    [("always", [True, True]), ("broken", [False, True]), ("last", [False, False])],
)
def test_when_spades_may_be_led(rule, leads):
    """Seat 0 has a spade, and seat 1, which has no club, trumps the first trick."""
    first = "2S " + " ".join(rank + "C" for rank in "23456789TJQK")
    second = "3S 4S " + " ".join(rank + "D" for rank in "23456789TJQ")
    table = Table("spades", 4, f"{first} {second}", lead_spades=rule).play(*["bid 3"] * 4)
    at_first = "2S" in table.moves()
    table.play("2C", "3S", "AC", "QH")
    assert [at_first, "4S" in table.moves()] == leads


def test_without_the_hook_the_dealer_may_bid_anything():
    for hook, bids in [(True, ["bid 0", "bid 2"]), (False, ["bid 0", "bid 1", "bid 2"])]:
        assert Table("oh-hell", 3, "", tricks=2, hook=hook).play("bid 1", "bid 0").moves() == bids


@pytest.mark.parametrize(("scoring", "missed"), [("tricks", 1), ("nothing", 0), ("penalty", -1)])
def test_what_a_missed_bid_scores(scoring, missed):
    table = Table("oh-hell", 3, "AS 2S 3S 4S", tricks=1, scoring=scoring, hook=False)
    assert table.play("bid 0", "bid 0", "bid 0").play_out().scores == [missed, 10, 10]


@pytest.mark.parametrize("name", library())
def test_a_game_fits_on_two_screens(name):
    lines = inspect.getsource(inspect.getmodule(library()[name].author_class)).splitlines()
    assert len(lines) <= (200 if name == "gin-rummy" else 120)


def test_a_card_taken_in_sight_stays_known_after_another_is_discarded():
    table = Table("gin-rummy", 2, "")
    upcard, seat = table["pile"][-1], table.position.to_move
    table.play("take upcard")
    table.play(next(it for it in table.moves() if upcard not in it))
    seen = snapshot(table.position.setup, table.position.table, 1 - seat)
    assert seen["zones"]["hand"][seat] == [upcard, *[None] * 9]
