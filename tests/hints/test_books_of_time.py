"""Hints in Books of Time, against the true state."""

import functools
from itertools import combinations_with_replacement, product

import pytest

from blindhand.games.books_of_time.hints.differences import _scaled
from blindhand.games.books_of_time.hints.score_breakdown import Prospect, expected_parts
from blindhand.reference.books_of_time.pieces import fulfils
from blindhand.v1 import bot_pb2, game_pb2, referee_pb2
from tests.hints.games import ENGINE, MANUAL, SEEDS, hint, inner, played, review

GAME = "books-of-time"
PRINTED = {
    book.colour: book
    for book in ENGINE.catalog.find(GAME).describe().components[0].books_of_time.books
}
SYMBOLS = {
    page.id: page.symbol
    for book in PRINTED.values()
    for page in [*book.starting_pages, *book.pages]
}
VERDICTS = {"beats", "level", "trails", "same_turn"}
GOODS = ("pens", "paper", "files", "points")


def apply(state, move):
    return ENGINE.apply_move(referee_pb2.ApplyMoveRequest(state=state, move=move)).state


def fewest_missing(symbols, tile, choices, most=2):
    """By trying every way to add pages; `most` + 1 stands for any more."""
    for count in range(most + 1):
        for places in combinations_with_replacement(range(len(symbols) + 1), count):
            for added in product(choices, repeat=count):
                longer = list(symbols)
                for place, symbol in reversed(list(zip(places, added, strict=True))):
                    longer.insert(place, symbol)
                if fulfils(longer, tile):
                    return count
    return most + 1


class Truth:
    """What really follows from a plan that ends the turn. Methods are named by a fact's code."""

    def __init__(self, state, plan):
        seat = inner(state).to_move
        self.me = inner(state).players[seat]
        self.then = inner(functools.reduce(apply, plan.moves, state)).players[seat]

    def check(self, fact):
        args = {k: v if k in ("book", "page") else int(v) for k, v in fact.args.items()}
        return getattr(self, fact.code)(**args)

    def objective_nearer(self, book, depth, points, missing):
        before, after, worth = self._missing(book, depth)
        return (after, worth) == (min(missing, 2), points) and before >= min(missing + 1, 2)

    def objective_set_back(self, book, depth, points, missing):
        before, after, worth = self._missing(book, depth)
        return (after, worth) == (min(missing, 2), points) and before <= missing - 1

    def page_advances(self, book, page, depth, points, missing):
        _, without, worth = self._missing(book, depth)
        _, written, _ = self._missing(book, depth, page)
        is_new = page in self.then.board and page not in self.me.board
        return (
            is_new
            and (written, worth) == (min(missing, 2), points)
            and without >= min(missing + 1, 2)
        )

    def next_objective(self, book, points, missing):
        top = self._book(self.then, book).objective
        is_new = len(self._tiles(self.then, book)) < len(self._tiles(self.me, book))
        return is_new and (top.points, top.pages_missing) == (points, missing)

    def objective_given_up(self, book, points):
        gone = self._tiles(self.me, book)[: -len(self._tiles(self.then, book)) or None]
        symbols = [SYMBOLS[page] for page in self._book(self.me, book).pages]
        return any(tile.points == points and fulfils(symbols, tile) for tile in gone)

    def no_objective_left(self, book):
        return self._tiles(self.me, book) and not self._tiles(self.then, book)

    def climbs_track(self, book, steps, pages):
        then = self._book(self.then, book)
        figures = len(PRINTED[book].track) - then.track, len(then.pages)
        return then.track > self._book(self.me, book).track and figures == (steps, pages)

    def loses_page(self, page):
        return page in self.me.board and page not in self.then.board

    def goods(self, **gains):
        return gains == {good: getattr(self.then, good) - getattr(self.me, good) for good in GOODS}

    def book_opens(self, book, turned):
        return self._book(self.me, book).turned != self._book(self.then, book).turned == turned

    def score_if_ended(self, change):
        return self.then.score.total - self.me.score.total == change

    def _book(self, player, colour):
        return next(book for book in player.books if book.colour == colour)

    def _tiles(self, player, colour):
        book = self._book(player, colour)
        stack = next(each for each in PRINTED[colour].objectives if each.id == book.objectives)
        return stack.tiles[book.objectives_discarded :]

    def _missing(self, colour, depth, *written):
        """The pages that a tile lacks before and after, up to 2, and its points."""
        was, now = (self._book(player, colour) for player in (self.me, self.then))
        pages = was.pages, [*now.pages[: now.turned], *written, *now.pages[now.turned :]]
        tile, choices = self._tiles(self.then, colour)[depth], PRINTED[colour].symbols
        return *(
            fewest_missing([SYMBOLS[p] for p in each], tile, choices, 1) for each in pages
        ), tile.points


@functools.cache
def hints(players, seed):
    states, _ = played(GAME, players, seed)
    return [
        (state, hint(state, playouts=1)) for state in [*states[:4], *states[4::5], *states[-8:]]
    ]


def as_it_would_go(state, plan):
    """Whether it can be played out to the end of the turn as it stands."""
    is_set_up = inner(state).phase == "setup"  # its pages are laid out only when all have chosen
    is_whole = plan.ends_turn or (not plan.then and inner(plan.moves[-1]).kind == "draw")
    return is_whole and not is_set_up


def test_every_fact_is_true():
    seen = set()
    for players, seed in product((2, 4), SEEDS):
        for state, answer in hints(players, seed):
            for candidate in answer.candidates:
                plan, facts = candidate.plan, [f for f in candidate.facts if f.code not in VERDICTS]
                if as_it_would_go(state, plan) and "draw-top" not in str(plan.moves):
                    truth = Truth(state, plan)
                    assert all(map(truth.check, facts)), candidate
                    assert truth.goods(**{good: plan.net.get(good, 0) for good in GOODS})
                    seen.update(fact.code for fact in facts)
    codes = {name for name in vars(Truth) if name[0] != "_"} - {"check"}
    assert seen >= codes - {"objective_set_back", "no_objective_left", "loses_page"}  # all rare
    assert [code for code in codes | VERDICTS if f"`{code}`" not in MANUAL] == []


def test_every_plan_can_be_played_and_says_whether_it_ends_the_turn():
    for state, answer in hints(2, 0)[::3]:
        for candidate in answer.candidates[:6]:
            assert candidate.plan.moves[0] == candidate.move
            end = inner(functools.reduce(apply, candidate.plan.moves, state))
            if candidate.plan.ends_turn:
                assert not end.turn.action_taken


def test_the_sources_add_up_to_the_expected_score():
    for _, answer in hints(2, 0):
        for candidate in answer.candidates:
            parts = candidate.expected_score_by_source
            assert set(parts) == {"points", "objectives", "tracks", "leftovers"}
            assert min(parts.values()) >= 0
            assert sum(parts.values()) == pytest.approx(candidate.expected_score)
            assert not candidate.HasField("success_chance")


def test_an_objective_counts_for_more_with_fewer_pages_and_more_rounds_to_go():
    def objectives(rounds, missing):
        book = Prospect(rounds, points=(30,), missing=(missing,), steps=5, pages=4)
        return expected_parts([book], 100)[1]

    assert objectives(2, missing=0) > 15 > objectives(2, missing=3)
    assert objectives(8, missing=3) > objectives(2, missing=3)


def test_the_belief_lists_the_unseen_pages_and_fills_each_hidden_place():
    for state, answer in hints(4, 0):
        true = inner(state)
        hands = [[] if seat == answer.seat else each.hand for seat, each in enumerate(true.players)]
        zones = [*hands, true.deck]
        assert sorted(card.card for card in answer.belief) == sorted(p for z in zones for p in z)
        odds = [[*card.by_rules.hands, card.by_rules.deck] for card in answer.belief]
        if odds:
            assert list(map(sum, zip(*odds, strict=True))) == pytest.approx(list(map(len, zones)))


def test_a_payment_of_ones_own_is_reviewed_as_the_listed_move():
    state = game_pb2.GameState()
    state.CopyFrom(next(s for s in played(GAME)[0] if inner(s).phase == "play"))
    me = inner(state).players[inner(state).to_move]
    me.pens = me.paper = me.files = 20
    listed = next(c.move for c in hint(state).candidates if inner(c.move).kind == "write")
    price = ENGINE.catalog.find(GAME).describe().components[0].books_of_time.slots
    slot = price[list(me.board).index(inner(listed).page)]
    own = game_pb2.Move(notation=f"{listed.notation} pay 0/0/{slot.pens + slot.paper + slot.files}")
    usual, verdict = (review(state=state, move=move).moves[0] for move in (listed, own))
    assert verdict.played.move.notation == own.notation
    assert (verdict.grade, verdict.loss) == (usual.grade, usual.loss)


def test_wasting_the_last_turn_of_a_close_game_is_a_blunder():
    states, _ = played(GAME)
    last = inner(states[-1]).to_move
    state = game_pb2.GameState()
    state.CopyFrom(
        [s for s in states if inner(s).to_move == last and not inner(s).HasField("turn")][-1]
    )
    me, rival = inner(state).players[last], inner(state).players[1 - last]
    me.files += 20  # so that there is something to waste
    candidates = hint(state).candidates
    best, worst = candidates[0], min(candidates, key=lambda each: each.expected_score)
    assert best.expected_score > worst.expected_score + 2
    rival.points, me.points = rival.points + 200, me.points + 200
    rival.points += round(best.expected_score) - 1 - rival.score.total  # only the best turn wins
    (verdict,) = review(state=state, move=worst.move).moves
    assert verdict.grade == bot_pb2.GRADE_BLUNDER
    assert verdict.better.win_chance > 0.8


def test_parts_that_cancel_out_are_kept_where_two_turns_are_worth_the_same():
    parts = [("tokens", 1.5, "1 more pen"), ("pages", -1.5, "no Euclid")]
    assert _scaled(parts, 0) == parts
