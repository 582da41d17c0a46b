"""`blindhand check`, of a card game's own rules and of a host's games beside them."""

import json
import re
from random import Random

import pytest

from blindhand.cards import NOBODY, OWNER, Card, CardGame, Number, Option, Zone, french_deck, move
from blindhand.cards.game import AdaptedCardGame
from blindhand.cards.library.served import library
from blindhand.cards.position import FullPosition
from blindhand.cards.seat_belief import CardBelief
from blindhand.check.card_game import check_card_game
from tests.arena.helpers import run, run_json


class Shed(CardGame):
    """Play your two cards. The option brings in a mistake."""

    id, player_counts = "shed", (2, 3)
    cards = french_deck(range(2, 5))
    move_cap = 50
    for_point = True

    slip = Option("none", "What is wrong.", ["none"])
    slips = Number(of=("peeks", "stalls", "overdraws", "overflows"))  # makes these words known

    deck = Zone(seen_by=NOBODY)
    hand = Zone(each_seat=True, seen_by=OWNER)
    played = Zone(each_seat=True)
    power = Number()

    def start(self) -> None:
        for seat in self.seats:
            self.deck.deal(2, self.hand[seat])

    def moves(self) -> None:
        self.offer(self.play, self.hand[self.turn])
        if self.slip == "peeks" and "2C" in self.hand[self.left_of(self.turn)]:
            self.offer(self.wait)
        if self.slip == "stalls" and not self.hand[self.turn]:
            self.offer(self.wait)

    @move
    def wait(self) -> None:
        self.pass_turn()

    @move(bare=True)
    def play(self, card: Card) -> None:
        self.hand[self.turn].give(card, self.played[self.turn])
        if self.slip == "overdraws" and self.players == 3:
            self.deck.deal(7, self.hand[self.turn])
        if self.slip == "overflows":
            big = 2**31 * card.rank
            self.power = big * big * 4 > 0
        self.pass_turn()
        if not self.hand[self.turn] and self.slip != "stalls":
            self.end()

    def score(self, seat: int) -> int:
        return 10 * seat + sum(card.rank for card in self.played[seat])


def slipping(slip, *, is_compiled=False, **members):
    """The mistake is behind an option's second choice, so only a check that tries it finds it."""
    members["slip"] = Option("none", "What is wrong.", list({"none": 0, slip: 0}))
    game = type("Slipping", (Shed,), {"__module__": __name__, **members})
    return AdaptedCardGame(game, is_compiled=is_compiled)


@pytest.mark.parametrize("name", library())
def test_the_library_is_sound(name):
    report = check_card_game(library()[name], 0)
    assert report.problems == []
    assert report.playouts_per_second > 0
    assert [note for note in report.notes if "untried" not in note] == []


@pytest.mark.parametrize(
    ("slip", "code", "words"),
    [
        ("peeks", "secret", "cannot see"),
        ("stalls", "endless", "self.end()"),
        ("overdraws", "fails", "too few cards (test_check.py, line"),
    ],
)
def test_a_slip_is_reported_with_the_option_that_brings_it(slip, code, words):
    [problem] = check_card_game(slipping(slip), 0).problems
    assert (problem.code, f"slip={slip}" in problem.where) == (code, True)
    assert words in problem.text


def test_rules_that_go_otherwise_when_compiled_are_reported():
    [problem] = check_card_game(slipping("overflows", is_compiled=True), 0).problems
    assert (problem.code, "numbers.power" in problem.text) == ("compiled", True)


def test_partners_must_score_alike():
    assert check_card_game(slipping("none", teams=[[0, 2], [1]]), 0).has("teams")


def test_a_sampler_that_never_moves_is_reported(monkeypatch):
    imagine = CardBelief.imagine
    monkeypatch.setattr(CardBelief, "imagine", lambda self, seed: imagine(self, 0))
    [problem] = check_card_game(library()["spades"], 0).problems
    assert "one world again and again" in problem.text


def test_an_untried_move_and_a_misspelt_setting_are_noted():
    report = check_card_game(slipping("none"), 0)
    assert report.problems == []
    assert [note.split()[-1] for note in report.notes] == ["wait.", "for_points?"]


class Sealed(CardGame):
    """Choose a card or a number at once. The option says which, and neither is secret."""

    id, player_counts, cards = "sealed", (2,), french_deck(range(2, 4))
    by_card = Option(True, "Whether cards are bid.")
    deck = Zone(seen_by=NOBODY)
    hand, laid = Zone(each_seat=True, seen_by=OWNER), Zone(each_seat=True, seen_by=OWNER)
    offered = Number(each_seat=True, seen_by=OWNER)

    def start(self) -> None:
        for seat in self.seats:
            self.deck.deal(2, self.hand[seat])

    def moves(self) -> None:
        if self.by_card:
            self.offer(self.lay, self.hand[self.turn])
        else:
            self.offer(self.bid, range(1, 4))

    @move
    def lay(self, card: Card) -> None:
        self.hand[self.turn].give(card, self.laid[self.turn])
        self.turn = None if self.turn else 1

    @move
    def bid(self, coins: int) -> None:
        self.offered[self.turn] = coins
        self.turn = None if self.turn else 1

    def score(self, seat: int) -> int:
        return len(self.laid.cards)


def test_a_sealed_bid_that_all_hear_and_a_game_that_nobody_wins_are_noted():
    lay, bid, wins = check_card_game(AdaptedCardGame(Sealed, is_compiled=False), 0).notes
    assert ("of lay" in lay, "of bid" in bid, "secret=True" in bid) == (True, True, True)
    assert "Define `wins`" in wins


def test_the_command_checks_a_card_game():
    [report] = run_json("check", "--game", "euchre", "--seconds", 0)
    assert (report["game"], report["problems"], report["games"]) == ("euchre", [], 2)


def recorded(seed, name="oh-hell", **options):
    """Gives seat 1's record of a random game, from a host that has these house rules."""
    game, rng, legal = library()[name], Random(seed), []
    position = FullPosition.dealt(game.setup(4, options), str(seed))
    while moves := position.legal_moves():
        if position.to_move == 1:
            legal.append([position.write_move(it).notation for it in moves])
        position = position.after(rng.choice(moves))
    history = position.view(1).written_history()
    custom = {"game": name, "players": 4, "seat": 1, "history": history}
    return {"custom": custom, "legal": legal, "scores": position.scores()}


@pytest.fixture
def check(tmp_path):
    def check(*games):
        (file := tmp_path / "games.jsonl").write_text("\n".join(map(json.dumps, games)))
        result = run("check", file)
        return result.exit_code, " ".join((result.stdout + result.stderr).split())

    return check


@pytest.mark.parametrize("name", ["hearts", "spades", "oh-hell", "euchre", "scopa"])
def test_games_by_the_same_rules_agree(check, name):
    games = [recorded(seed, name) for seed in range(2)]
    status, text = check(*games)
    turns = sum(len(game["legal"]) for game in games)
    assert status == 0, text
    assert text.endswith(
        f"2 of 2. Lists of legal moves that agree: {turns}. Final scores that agree: 2."
    )


def test_a_request_stands_for_its_state_and_a_game_may_be_unfinished(check):
    game = recorded(0)
    del game["custom"]["history"][2:], game["legal"][1:]
    status, text = check({"state": {"custom": game["custom"]}, "legal": game["legal"], "seed": 1})
    assert (status, "moves that agree: 1." in text) == (0, True)


def test_the_first_move_that_only_the_host_allows_is_named(check):
    status, text = check(
        recorded(0, "spades"), recorded(0, "spades", lead_spades="always", start_seat=1)
    )
    assert status == 1
    assert re.search(r"games\[1\].legal\[1\]: after history\[4\], the host allows '.S', but", text)
    assert "Games that agree: 1 of 2" in text


def test_the_first_move_that_only_we_allow_is_named(check):
    game = recorded(0)
    game["legal"][0].remove("bid 10")
    assert "legal[0]: after history[1], these rules allow 'bid 10', but" in check(game)[1]


def test_a_move_that_cannot_have_been_played_is_named_before_any_later_difference(check):
    game = recorded(0)
    game["custom"]["history"][3]["move"], game["legal"][-1] = "bid 11", []
    assert "game.custom.history[3]: seat 2 cannot play 'bid 11'" in check(game)[1]


def test_the_first_score_that_differs_is_named(check):
    status, text = check(recorded(0, scoring="penalty"))
    assert (status, "game.scores[0]: the host gives -" in text) == (1, True)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"legal": ["bid 0"]}, "legal: expected a list of moves for each"),
        ({"legal": [["bid 0"]]}, "has 1 lists, but seat 1 has moved 11 times"),
        ({"scores": [1, 2]}, "scores: expected 4, not 2"),
        ({"scores": {"0": 1}}, "scores: expected a number a seat"),
        ({"score": [0, 0, 0, 0]}, "score"),
    ],
    ids=str,
)
def test_a_record_of_the_wrong_shape_is_refused(check, change, words):
    status, text = check(recorded(0) | change)
    assert (status, words in text) == (1, True), text
