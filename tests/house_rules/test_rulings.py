"""Each ruling in docs/reference/house-rules.md, through the referee's calls."""

import re
from pathlib import Path

import pytest
from google.protobuf.json_format import MessageToDict

from blindhand.arena.planning import read_options
from blindhand.client import Client, InvalidArgumentError
from blindhand.games.asking.logs.log import events_in
from blindhand.games.go_fish.game import deal
from blindhand.games.go_fish.setup import read_setup
from blindhand.v1 import go_fish_pb2
from tests.house_rules.setups import GAMES, departures

CLIENT = Client()
both_games = pytest.mark.parametrize("game", GAMES)


class Table:
    """A game of sets a to d. Cards are written as in Quartets; Go Fish drops their numbers."""

    def __init__(self, game, *hands, deck="", **rules):
        self.is_fish = game == "go-fish"
        sets = sorted({card[0] for cards in (*hands, deck) for card in cards.split()})
        players = [{"hand": self.cards(hand), "hand_size": len(hand.split())} for hand in hands]
        players[-1]["laid"] = [name for name in "abcd" if name not in sets]
        players[-1]["laid"] *= 4 // rules.get("book_size", 4)
        fields = {"players": players, "deck": self.cards(deck), "to_move": 0, "rules": rules}
        cards = [{"id": s, "cards": [{"id": f"{s}{k}"} for k in "1234"]} for s in "abcd"]
        fields |= {"ranks": list("abcd")} if self.is_fish else {"custom_deck": {"sets": cards}}
        self.field = GAMES[game].field
        self.state = {self.field: fields}

    def cards(self, text):
        return [card[0] if self.is_fish else card for card in text.split()]

    def moves(self):
        return [move.notation for move in CLIENT.list_moves(state=self.state).moves]

    def ask(self, target, card):
        """The events that follow the ask, in short, and then the seat to move."""
        notation = f"ask {target} {self.cards(card)[0]}"
        self.answer = CLIENT.apply_move(state=self.state, move={"notation": notation})
        self.state = self.answer.state
        CLIENT.view(state=self.state, seat=0)  # it reads back
        log = MessageToDict(getattr(self.state, self.field))["log"]
        asked = max(index for index, event in enumerate(log) if "ask" in event)
        told = [
            f"{body['seat']} {'catches' if body.get('caught') else kind + 's'}"
            for event in log[asked + 1 :]
            for kind, body in event.items()
        ]
        return ", ".join([*told, "over" if self.answer.over else f"{self.answer.to_move} moves"])


LUCKY = ("a1 b1", "b2 b3", "a2 b4"), "a3 a4"
LAST_CARDS = ("a1 a2 a3", "a4", "b1"), "b2 c1 c2 c3 c4 b3 b4"


@both_games
@pytest.mark.parametrize(
    ("position", "rules", "ask", "sequel"),
    [
        (LUCKY, {"catch_keeps_turn": True}, (1, "a3"), "0 catches, 0 moves"),
        (LUCKY, {"catch_keeps_turn": False}, (1, "a3"), "0 draws, 1 moves"),
        (LUCKY, {"one_ask_per_turn": True}, (2, "a2"), "1 moves"),
        (LUCKY, {"one_ask_per_turn": True, "turn_to_asked": True}, (2, "a2"), "2 moves"),
        (
            LUCKY,
            {"one_ask_per_turn": True, "catch_keeps_turn": True},
            (1, "a3"),
            "0 catches, 0 moves",
        ),
        (
            (("a1 b1", "b2 b3 b4", "a2"), "a3 a4"),
            {"turn_to_asked": True},
            (2, "b2"),
            "0 draws, 2 moves",
        ),
        (LAST_CARDS, {"refill_at_once": True}, (1, "a4"), "0 lays, 1 draws, 0 draws, 0 moves"),
        (LAST_CARDS, {"refill_at_once": False}, (1, "a4"), "0 lays, 0 draws, 0 moves"),
        (
            LAST_CARDS,
            {"refill_at_once": False, "refill_ends_turn": True},
            (1, "a4"),
            "0 lays, 0 draws, 1 draws, 2 moves",
        ),
        (LAST_CARDS, {"refill_size": 0}, (1, "a4"), "0 lays, over"),
        (LAST_CARDS, {"ends_when": "hand_empty"}, (1, "a4"), "0 lays, over"),
        (LAST_CARDS, {"ends_when": "deck_or_hand_empty"}, (1, "a4"), "0 lays, over"),
        (
            LAST_CARDS,
            {"refill_size": 6, "refill_at_once": False},
            (1, "a4"),
            f"0 lays, {'0 draws, ' * 5}0 lays, 0 draws, 0 moves",
        ),
        (
            (("a1 a2 a3", "a4 b1", "b2"), "c1 c2 c3 c4 b3 b4"),
            {"refill_size": 4},
            (1, "a4"),
            f"0 lays, {'0 draws, ' * 4}0 lays, 0 draws, 0 draws, 0 moves",
        ),
        (
            (("a1 b1", "b2 b3 b4", "a2 a3"), "a4"),
            {"ends_when": "deck_empty"},
            (2, "b2"),
            "0 draws, over",
        ),
        (
            (("a1 b1", "", "a2 a3 a4", "b2 b3 b4"), ""),
            {"ask_empty_hands": True},
            (1, "a2"),
            "2 moves",
        ),
        (
            (("a1", "a2 b1 b2", "a3 a4 b3 b4"), ""),
            {"ask_any_set": True, "one_ask_per_turn": True},
            (1, "b1"),
            "1 moves",
        ),
        (
            (("a1 a2 a3", "b1 b2", "a4 b3 b4"), ""),
            {"host_passes_turn": True},
            (2, "a4"),
            "0 lays, 1 moves",
        ),
    ],
)
def test_what_follows_an_ask(game, position, rules, ask, sequel):
    hands, deck = position
    assert Table(game, *hands, deck=deck, **rules).ask(*ask) == sequel


@both_games
def test_an_early_end_is_scored_as_it_stands(game):
    table = Table(game, *LAST_CARDS[0], deck=LAST_CARDS[1], ends_when="hand_empty")
    table.ask(1, "a4")
    assert (table.answer.scores, table.answer.winners) == ([1, 0, 1], [0, 2])
    assert table.moves() == []


@both_games
def test_the_host_may_pass_a_turn_that_falls_to_a_seat_that_is_out(game):
    for is_allowed in (True, False):
        table = Table(game, "a1 a2 a3", "b1 b2", "a4 b3 b4", host_passes_turn=is_allowed)
        table.ask(2, "a4")
        getattr(table.state, table.field).to_move = 2
        if is_allowed:
            assert table.ask(1, "b1")
        else:
            with pytest.raises(InvalidArgumentError, match="hostPassesTurn"):
                table.ask(1, "b1")


@both_games
def test_a_last_set_that_would_go_back_and_forth_for_ever_ends_the_game(game):
    rules = {"one_ask_per_turn": True, **({"give_one": True} if game == "go-fish" else {})}
    assert Table(game, "a1", "a2 a3 a4", **rules).ask(1, "a2") == "over"
    assert Table(game, "a1 a2 a3", "a4", **rules).ask(1, "a4") == "0 lays, over"


@pytest.mark.parametrize(
    ("rules", "cards"),
    [
        ({}, "a3 a4"),
        ({"ask_held_cards": True}, "a1 a2 a3 a4"),
        ({"ask_any_set": True}, "a3 a4 b1 b2 b3 b4"),
        ({"ask_any_set": True, "ask_held_cards": True}, "a1 a2 a3 a4 b1 b2 b3 b4"),
    ],
)
def test_what_may_be_asked_in_quartets(rules, cards):
    table = Table("quartetnary", "a1 a2", "a3 b1", deck="a4 b2 b3 b4", **rules)
    assert table.moves() == [f"ask 1 {card}" for card in cards.split()]


@pytest.mark.parametrize(
    ("rules", "ask", "cause"),
    [
        ({}, (1, "a2"), "ask_empty_hands"),
        ({}, (2, "a1"), "ask_held_cards"),
        ({}, (2, "b1"), "ask_any_set"),
        ({"ask_any_set": True}, (2, "c1"), "already laid"),
    ],
)
def test_an_illegal_ask_names_the_rule_that_would_allow_it(rules, ask, cause):
    with pytest.raises(InvalidArgumentError, match=cause):
        Table("quartetnary", "a1", "", "a2 b1 b2", "a3 a4 b3 b4", **rules).ask(*ask)


def test_give_one_hands_over_one_card():
    table = Table("go-fish", "a1", "a2 a3", deck="a4", give_one=True)
    table.ask(1, "a2")
    assert [player.hand for player in table.state.go_fish.players] == [["a", "a"], ["a"]]


def test_pairs_are_laid_and_listed_one_by_one():
    table = Table("go-fish", "a1 b1", "a2 b2", deck="a3 a4 b3 b4", book_size=2)
    assert table.ask(1, "a2") == "0 lays, 0 moves"
    assert table.ask(1, "b2") == "0 lays, 0 draws, 1 draws, 1 moves"
    assert table.ask(0, "a3") == "1 lays, 1 draws, 0 draws, 0 moves"
    table.ask(1, "b3")
    assert table.state.go_fish.players[0].laid == ["a", "b", "b"]


@pytest.mark.parametrize(
    ("rules", "sizes", "events"),
    [
        ({"book_size": 2, "hand_size": 3}, (3, 3), 3),
        ({"book_size": 2, "hand_size": 3, "replace_dealt_books": False}, (1, 3), 1),
    ],
)
def test_a_dealt_book_is_replaced_or_not(rules, sizes, events):
    setup = read_setup(go_fish_pb2.GoFishSetup(rules=rules, ranks=list("abcd")), 2)
    state = deal([0, 0, 1, 2, 3, 1, 0, 2, 0, 1, 1, 2, 2, 3, 3, 3], 2, 0, setup).state
    assert (state.hand_sizes, len(list(events_in(state.log)))) == (sizes, events)


@both_games
@pytest.mark.parametrize(
    ("rules", "field", "cause"),
    [
        ({"hand_size": 5, "deal_all": True}, "hand_size", "not both"),
        ({"hand_size": 0}, "hand_size", "at least 1"),
        ({"hand_size": 2**31 - 1}, "hand_size", "choose a smaller size"),
        ({"refill_size": -1}, "refill_size", "from 0 to 64"),
        ({"deal_all": True, "ends_when": "deck_empty"}, "ends_when", "end with the deal"),
        ({"ends_when": "never"}, "ends_when", "choose from all_laid"),
    ],
)
def test_rules_that_leave_no_game_are_refused(game, rules, field, cause):
    with pytest.raises(InvalidArgumentError, match=cause) as refusal:
        CLIENT.new_game({"game": game, GAMES[game].field: {"rules": rules}})
    assert refusal.value.field == f"{GAMES[game].field}.rules.{field}"


@pytest.mark.parametrize(
    ("rules", "cause"),
    [({"book_size": 3}, "2 for pairs"), ({"hand_size": 13, "ends_when": "deck_empty"}, "no deck")],
)
def test_so_are_these_in_go_fish(rules, cause):
    with pytest.raises(InvalidArgumentError, match=cause):
        CLIENT.new_game(game="go-fish", players=4, go_fish={"rules": rules})


@pytest.mark.parametrize(
    "info",
    [it for it in CLIENT.list_games().games if not it.HasField("custom")],
    ids=lambda info: info.id,
)
def test_list_games_describes_every_rule_with_its_true_default(info):
    dealt = CLIENT.new_game(game=info.id, players=3, seed="defaults").state
    field = dealt.WhichOneof("game")
    described = {rule.name: MessageToDict(rule)["defaultValue"] for rule in info.house_rules}
    rules_type = getattr(dealt, field).rules.DESCRIPTOR
    assert set(described) == {each.json_name for each in rules_type.fields}
    assert all(rule.label and rule.meaning for rule in info.house_rules)

    request = {"game": info.id, "players": 3, "seed": "defaults", field: {"rules": described}}
    spelt_out = CLIENT.new_game(request).state
    if info.id in GAMES:
        states = (GAMES[info.id].decode(each).state for each in (dealt, spelt_out))
        assert len(set(states)) == 1
    else:
        assert spelt_out == dealt


@both_games
def test_the_docs_list_every_rule(game):
    page = (Path(__file__).parents[2] / "docs/reference/house-rules.md").read_text()
    listed = set(re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE))
    assert {name for change in departures(GAMES[game]) for name in change} <= listed


def test_options_name_rules_in_any_style_and_ranks_with_commas():
    options = {"rules.refill_size": "0", "catchKeepsTurn": "no", "ends-when": "hand_empty"}
    request = read_options(GAMES["go-fish"], {**options, "ranks": "cod, eel,ray"})
    assert MessageToDict(request.go_fish) == {
        "rules": {"refillSize": 0, "catchKeepsTurn": False, "endsWhen": "ENDS_WHEN_HAND_EMPTY"},
        "ranks": ["cod", "eel", "ray"],
    }
