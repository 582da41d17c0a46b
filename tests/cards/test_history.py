"""A host's history: what is read, and how an impossible one is refused."""

import copy
import re
import time

import pytest

from blindhand.cards import NOBODY, OWNER, Card, CardGame, Deck, Zone, move
from blindhand.cards.position import View
from blindhand.client import Client, Engine, InvalidArgumentError
from blindhand.core.messages import from_tree
from blindhand.custom import read_data
from blindhand.engine.call import Call
from blindhand.v1 import bot_pb2, game_pb2
from tests.playing import ENGINE, random_game, spread_over

CLIENT = Client(ENGINE)
OH_HELL = [
    {"seen": {"hand": ["AS", "KS", "4D"], "turned": ["7S"]}},
    *({"seat": seat, "move": f"bid {bid}"} for seat, bid in enumerate([1, 1, 2])),
    *({"seat": seat, "move": card} for seat, card in enumerate(["2D", "3C", "4D"])),
    *({"seat": seat, "move": card} for seat, card in [(2, "AS"), (0, "2S"), (1, "5C")]),
]


def oh_hell(history):
    table = {"game": "oh-hell", "players": 3, "seat": 2, "options": {"tricks": 3}}
    return {"custom": table | {"history": history}}


def changed(index, **fields):
    history = copy.deepcopy(OH_HELL)
    history[index] |= fields
    return history


def test_a_seat_that_did_not_follow_suit_is_believed_to_lack_it():
    belief = CLIENT.hint(state=oh_hell(OH_HELL), limits={"playouts": 4}).belief
    held = {row.card[1] for row in belief if row.by_rules.hands[1]}
    assert held == {"C", "H"}


def test_odds_that_have_no_time_come_from_one_batch_of_worlds():
    request = from_tree({"state": oh_hell(OH_HELL), "seed": 1}, bot_pb2.HintRequest)
    for call, is_one_batch in [(Call(deadline=time.monotonic()), True), (Call(), False)]:
        fiftieths = [50 * row.by_rules.deck for row in ENGINE.hint(request, call).belief]
        assert all(abs(it - round(it)) < 1e-6 for it in fiftieths) == is_one_batch


def test_cards_and_moves_may_be_written_as_people_do():
    loose = changed(0, seen={"hand": ["a♠", " ks", "4d"], "turned": "7♠"})
    loose[1]["move"] = " BID  1"
    views = [CLIENT.view(state=oh_hell(it), seat=2).state for it in (loose, OH_HELL)]
    assert read_data(views[0])["zones"] == read_data(views[1])["zones"]


class Numbered(CardGame):
    id, player_counts = "numbered", (2,)
    cards = Deck([{"name": str(number)} for number in range(1, 6)])
    deck, pile = Zone(seen_by=NOBODY), Zone()
    hand = Zone(each_seat=True, seen_by=OWNER)

    def start(self):
        for seat in self.seats:
            self.deck.deal(2, self.hand[seat])
        self.deck.deal(1, self.pile)

    def moves(self):
        self.offer(self.play, self.hand[self.turn])

    @move(bare=True)
    def play(self, card: Card):
        self.hand[self.turn].give(card, self.pile)
        self.pass_turn()

    def score(self, seat):
        return 0


def test_a_card_that_is_called_by_a_number_needs_no_quotes(monkeypatch):
    monkeypatch.setenv("BLINDHAND_UNCOMPILED", "1")
    history = [{"seen": {"hand": [1, 4], "pile": 2}}, {"seat": 0, "move": 5}]
    state = {"custom": {"game": "numbered", "players": 2, "seat": 1, "history": history}}
    zones = read_data(Client(Engine(Numbered)).view(state=state, seat=1).state)["zones"]
    assert (zones["hand"][1], zones["pile"]) == (["1", "4"], ["2", "5"])


@pytest.mark.parametrize(
    ("history", "field", "cause"),
    [
        (changed(4, move="AS"), "history[4]", "seat 0 cannot play 'AS'"),  # it is ours
        (changed(4, move="7S"), "history[4]", "seat 0 cannot play '7S'"),  # it is turned up
        (changed(5, move="2D"), "history[5]", "seat 1 cannot play '2D'"),  # it has been played
        (changed(6, move="KS"), "history[6]", "seat 2 cannot play 'KS'"),  # we can follow suit
        (changed(3, move="bid 1"), "history[3]", "cannot play 'bid 1'"),  # the bids would add up
        (changed(5, seat=2), "history[5]", "seat 2 cannot move"),
        (
            [*OH_HELL, *({"seat": s, "move": c} for s, c in [(2, "KS"), (0, "3S"), (1, "9D")])],
            "history[12]",
            "seat 1 cannot play '9D'",  # it had no diamond before
        ),
        (changed(0, seen={"hand": ["AS", "KS", "4D"]}), "history[0]", "in turned, which `seen`"),
        (changed(0, seen={"hand": ["AS", "AS", "4D"], "turned": ["7S"]}), "history[0]", "AS"),
        (
            changed(0, seen={"hand": ["AS", "KS"], "turned": ["7S"]}),
            "history[0]",
            "in hand[2] besides the 2 that `seen` lists; give them all, as they were dealt",
        ),
        (
            changed(0, seen={"hand": ["AS", "KS", "4D", "9H"], "turned": ["7S"]}),
            "history[0]",
            "or too many",
        ),
        (changed(2, seen={"hand": ["9H"]}), "history[2]", "cannot have brought 9H"),
        (changed(2, seen={"hands": []}), "history[2].seen.hands", "did you mean 'hand'"),
        (changed(0, seen={"hand": ["ZZ"]}), "history[0].seen.hand", "unknown card"),
        (changed(4, move="fold"), "history[4].move", "moves are written as 'bid TRICKS', 'CARD'"),
        (changed(4, seat=3), "history[4].seat", "no seat 3"),
        (OH_HELL[1:], "history[0]", "the first entry is the deal"),
    ],
)
def test_an_impossible_history_names_its_first_wrong_entry(history, field, cause):
    with pytest.raises(InvalidArgumentError, match=re.escape(cause)) as refusal:
        CLIENT.choose_move(state=oh_hell(history))
    assert refusal.value.field == f"state.custom.{field}"


@pytest.mark.parametrize(
    ("index", "move", "ending"),
    [
        (4, "AS", "before it, with AS in hand[2]"),
        (4, "7S", "before it, with 7S in turned"),
        (5, "2D", "before it, with 2D in trick[0]"),
        (6, "KS", "before it"),  # it is the seat's own, and where it should be
    ],
)
def test_a_card_that_cannot_be_played_is_said_to_lie_elsewhere(index, move, ending):
    with pytest.raises(InvalidArgumentError, match=re.escape(ending) + "$"):
        CLIENT.choose_move(state=oh_hell(changed(index, move=move)))


def test_a_rivals_secret_is_refused_and_our_own_is_needed():
    deal = {"seen": {"hand": [f"{rank}H" for rank in "23456789TJQKA"]}}
    table = {"game": "hearts", "options": {"passing": "left"}}
    for seat, text, cause in [
        (1, "pass 2C", "give only 'pass'"),
        (1, "2C", "give only 'pass'"),
        (0, "pass", "given in full"),
    ]:
        history = [deal, {"seat": 0, "move": text}]
        with pytest.raises(InvalidArgumentError, match=cause):
            CLIENT.hint(state={"custom": table | {"seat": seat, "history": history}})


@pytest.mark.parametrize(
    "game", [game for game in ENGINE.catalog if game.field == "custom"], ids=lambda game: game.id
)
def test_a_librarys_game_has_one_belief_from_its_state_its_view_and_its_history(game):
    for position in spread_over(random_game(game, game.usual_players, seed=1), 3):
        view = position.view(position.to_move).encode()
        table = {"game": game.id, "players": position.players, "seat": position.to_move}
        history = {"custom": table | {"history": read_data(view)["history"]}}
        hints = [
            CLIENT.hint(state=state, seed=1, limits={"playouts": 2})
            for state in (position.encode(), view, history)
        ]
        assert hints[0].belief == hints[1].belief == hints[2].belief


@pytest.mark.parametrize(("name", "games"), [("hearts", 150), ("courtiers", 1500)])
def test_a_true_history_needs_only_part_of_the_work_that_is_allowed(name, games):
    """Hearts has a die in its deal and secret passes, and Courtiers can lead a search astray."""
    game = ENGINE.catalog.find(name)
    for seed in range(games):
        end = random_game(game, 4, seed)[-1]
        view = View(end.setup, seed % 4, end.view(seed % 4).entries, work=60_000)
        assert view.winners() == end.winners()


def test_entries_that_do_not_fit_earn_no_work():
    """Or a long list of them would hold a worker for seconds."""
    end = random_game(ENGINE.catalog.find("hearts"), 4, seed=1)[-1]
    entries = end.view(0).entries
    with pytest.raises(InvalidArgumentError, match=r"history\[[01]\]"):
        _ = View(end.setup, 0, [*entries, *entries[1:] * 20], work=1).table


def test_a_table_that_was_edited_is_refused():
    state = CLIENT.new_game(game="oh-hell", seed="1").state
    state.custom.state.struct_value["numbers"]["bids_made"] = 2
    with pytest.raises(InvalidArgumentError, match=r"numbers\.bids_made: is 2, but the moves lead"):
        CLIENT.list_moves(state=state)


def test_a_world_is_soon_found_where_three_seats_each_lack_another_suit():
    """No swap of two cards mends such a world, but passing three round does."""
    dealt = "7C 9C 4D 8D JD 3H 9H QH 3S 4S 8S 9S TS"
    plays = (
        "3:2C 0:AC 1:JC 2:5C 0:5S 1:9S 2:JS 3:AS 3:7S 0:KH 1:TS 2:KS 2:TH 3:6S 0:6H 1:JH 1:3H 2:8H "
        "3:KD 0:7H 2:6D 3:3D 0:9C 1:JD 1:4D 2:2D 3:TD 0:QH 3:4C 0:3C 1:TC 2:QS 1:8D 2:7D 3:9D 0:9H "
        "3:6C 0:5H 1:7C 2:AD 1:4S 2:2S 3:QC 0:4H"
    )
    history = [{"seen": {"hand": dealt.split()}}]
    for seat, moves in enumerate([["pass"] * 3, ["QH", "9C", "9H"], ["pass"] * 3, ["pass"] * 3]):
        history += [{"seat": seat, "move": move} for move in moves]
    history[-1]["seen"] = {"hand": ["TC", "JC", "JH"]}
    history += [{"seat": int(play[0]), "move": play[2:]} for play in plays.split()]
    custom = {"game": "hearts", "players": 4, "seat": 1, "options": {"passing": "right"}}
    state = from_tree({"custom": custom | {"history": history}}, game_pb2.GameState)
    read = ENGINE.catalog.find("hearts").decode(state)
    for length in range(len(history) - 6, len(history) + 1):
        view = View(read.setup, 1, read.entries[:length], work=20_000)
        assert view.table.length == length - 1
