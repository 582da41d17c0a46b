import json
import math
import random
import time

import pytest
from google.protobuf.json_format import MessageToDict

from blindhand.arena import play
from blindhand.arena.archive import read_record
from blindhand.arena.results import Deal, Goal, Outcome
from blindhand.arena.stopping_rule import Standing
from blindhand.arena.workers import open_pool
from blindhand.engine.engine import Engine
from blindhand.games.quartets.position import QuartetsPosition
from blindhand.games.registry import GAMES
from blindhand.v1 import bot_pb2, referee_pb2
from tests.arena.helpers import SMALL_DECK, SMALL_GAME, deals_in, run, run_json, untimed

each_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)


def small_match(*bots, **settings):
    return play("quartetnary", *bots, **{**SMALL_GAME, "workers": 1, **settings})


@each_game
def test_a_bot_against_itself_scores_exactly_its_fair_share(game):
    players = game.player_counts[-1]
    bot = "expert:playouts=2"
    [match] = play(
        game.id, bot, bot, players=players, deals=1, seed=0, move_cap=25, workers=1
    ).matches
    assert match.win_share == pytest.approx(1 / players)
    assert match.low < 1 / players < match.high
    assert (match.games, match.forfeits, match.score_lead) == (players, 0, pytest.approx(0))


def test_equal_bots_with_unlike_luck_score_about_their_fair_share():
    def also_random(request):
        return random.Random(request.seed + 1).choice(request.legal_moves)

    [match] = small_match(also_random, "random", players=3, deals=100).matches
    assert match.low < 1 / 3 < match.high
    assert match.score_lead_margin > 0


def test_the_stronger_bot_wins_from_either_side():
    [ahead] = small_match("counter", "random", players=3, deals=20).matches
    [behind] = small_match("random", "counter", players=3, deals=20).matches
    assert behind.high < 1 / 3 < ahead.low
    assert behind.elo_high < 0 < ahead.elo_low
    assert behind.score_lead < 0 < ahead.score_lead
    assert sum(seat.win_share for seat in ahead.seats) == pytest.approx(1)


@each_game
def test_every_stored_game_replays_through_the_referee(game, tmp_path):
    out, engine = tmp_path / "out.jsonl", Engine()
    play(game.id, "random", "random", deals=1, seed=0, out=out, workers=1)
    record = read_record(out, deal=0, seat=1)
    state = record.start
    for move in record.moves:
        standing = engine.apply_move(referee_pb2.ApplyMoveRequest(state=state, move=move))
        state = standing.state
    stored = deals_in(out)[0]["games"][1]
    assert standing.over
    assert (standing.scores, standing.winners) == (stored["scores"], stored["winners"])


@each_game
def test_a_python_bot_is_shown_its_seats_view_and_legal_moves_only(game, tmp_path):
    seen, out, engine = tmp_path / "seen", tmp_path / "out.jsonl", Engine()

    def spy(request):
        with seen.open("a") as file:
            print(request.SerializeToString().hex(), file=file)
        return request.legal_moves[0]

    play(game.id, spy, "random", deals=1, seed=0, move_cap=20, out=out, workers=1)
    expected = []
    for seat in (0, 1):
        record = read_record(out, 0, seat)
        state = record.start
        for move in record.moves:
            moves = engine.list_moves(referee_pb2.ListMovesRequest(state=state)).moves
            if engine.catalog.find(game.id).decode(state).to_move == seat and len(moves) > 1:
                view = engine.view(referee_pb2.ViewRequest(state=state, seat=seat)).state
                expected.append(bot_pb2.ChooseMoveRequest(state=view, seat=seat, legal_moves=moves))
            state = engine.apply_move(referee_pb2.ApplyMoveRequest(state=state, move=move)).state
    requests = [
        bot_pb2.ChooseMoveRequest.FromString(bytes.fromhex(x)) for x in seen.read_text().split()
    ]
    for request in requests:
        request.ClearField("seed")
    assert expected
    assert requests == expected


def test_a_time_budget_includes_building_the_belief(monkeypatch):
    believe = QuartetsPosition.believe

    def slowly(view, level):
        time.sleep(0.03)
        return believe(view, level)

    monkeypatch.setattr(QuartetsPosition, "believe", slowly)
    [match] = small_match("textbook:time_ms=20", "random", deals=1, move_cap=4).matches
    assert match.hero_side.ms_per_move > 30
    assert match.hero_side.playouts_per_move < 100  # 20 ms would buy thousands


def test_a_game_that_hits_the_cap_is_counted_and_scored_as_it_stands():
    [match] = small_match("random", "random", deals=3, move_cap=2).matches
    assert (match.capped, match.moves_per_game, match.win_share) == (6, 2, 0.5)
    assert small_match("random", "random", deals=3).matches[0].capped == 0


def test_seat_advantage_counts_from_whoever_moves_first(tmp_path):
    out = tmp_path / "out.jsonl"
    summary = small_match(
        "counter", "counter", deals=9, out=out, options=SMALL_GAME["options"] | {"start_seat": 1}
    )
    wins = [game["winners"] == [1] for deal in deals_in(out) for game in deal["games"]]
    assert summary.seats[0].win_share == pytest.approx(sum(wins) / 18)  # an odd count, so not half


def test_a_search_setting_reaches_the_search():
    def hero(options):
        bot = f"expert:playouts=300,{options}"
        return small_match(bot, "random", deals=1, move_cap=6).matches[0].hero_side

    assert hero("root_width=1").playouts_per_move == 0  # one candidate needs no search
    wide = "root_width=3,root_margin=inf"
    assert hero(f"{wide},max_depth=0").mean_depth < hero(f"{wide},max_depth=9").mean_depth


def test_labels_name_the_bots_in_figures_and_rungs():
    figures = small_match(
        "new=textbook", "old bot = random", ladder="playouts=1,2", deals=1
    ).as_json()
    assert [(match["hero"], match["field"]) for match in figures["matches"]] == [
        ("new:playouts=1", "old bot"),
        ("new:playouts=2", "old bot"),
    ]
    assert figures["bots"][1] == {"name": "new:playouts=2", "bot": "textbook:playouts=2"}


def test_a_mixed_table_gives_each_bot_each_seat_and_its_own_share(tmp_path):
    out = tmp_path / "out.jsonl"
    bots = "a=random", "counter", "b=random"
    summary = small_match(*bots, mixed=True, players=None, deals=30, out=out)
    first, counter, second = table = summary.matches[0].table
    assert [place.bot for place in table] == ["a", "counter", "b"]
    assert max(first.high, second.high) < counter.low
    assert counter.gap_low > 0
    assert second.gap_low < 0 < second.gap_high
    assert sum(place.win_share for place in table) == pytest.approx(1)
    seatings = [[game["seating"] for game in deal["games"]] for deal in deals_in(out)]
    assert all(sorted(seat) == [0, 1, 2] for deal in seatings for seat in zip(*deal, strict=True))
    assert {tuple(deal[0]) for deal in seatings} == {(0, 1, 2), (0, 2, 1)}
    assert run_json("results", out) == summary.as_json()
    assert read_record(out, deal=3, seat=2).moves


def test_a_mixed_field_fills_the_seats_in_turn():
    [match] = play(
        "go-fish", "random", "counter", "random", mixed=True, players=4, deals=2, workers=1
    ).matches
    assert [place.seats for place in match.table] == [1, 2, 1]
    assert sum(place.seats * place.win_share for place in match.table) == pytest.approx(1)


def test_a_round_robin_rates_every_bot():
    summary = small_match("random", "counter", "textbook:playouts=1", players=3, deals=8)
    assert len({(match.hero, match.field) for match in summary.matches}) == 6
    assert summary.ratings[0].bot == "counter"
    assert summary.ratings[0].low > summary.ratings[1].high
    assert math.fsum(rating.elo for rating in summary.ratings) == pytest.approx(0, abs=1e-6)


def test_a_ladder_plays_each_budget_on_the_deals_of_a_plain_match():
    ladder = small_match("textbook", "random", ladder="playouts=50,5", deals=4).as_json()["matches"]
    plain = small_match("textbook:playouts=50", "random", deals=4).as_json()["matches"][0]
    assert [rung["hero_side"]["playouts_per_move"] for rung in ladder] == [5, 50]
    gain = plain["win_share"] - ladder[0]["win_share"]
    assert untimed(ladder[1]) == untimed({**plain, "pairing": 1, "gain": gain})


def test_a_stopping_rule_stops_at_the_same_deal_on_any_number_of_workers():
    settings = {"players": 3, "sprt": (0.33, 0.4)}
    alone = small_match("counter", "random", **settings).as_json()
    shared = small_match("counter", "random", **settings, workers=2).as_json()
    assert untimed(alone) == untimed(shared)
    assert alone["stopped_by"] == "sprt_upper"
    assert alone["deals"] < 100


def test_the_default_pool_goes_by_the_cpu_quota_and_not_by_the_cores(monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 3)
    with open_pool(None, None) as pool, open_pool(3, None) as of_three:
        assert pool.capacity() == of_three.capacity()


def test_deals_count_once_and_in_order_however_they_arrive():
    standing = Standing(Goal(deals=3))
    game = Outcome(scores=[], winners=[0], length=0, clocks=[])
    counted = []
    for number in (2, 2, 0, 3, 0, 1):
        standing.add(Deal(pairing=0, number=number, first_seat=0, games=[game]))
        counted.append(len(standing.deals))
    assert counted == [0, 0, 1, 1, 1, 3]
    assert [deal.number for deal in standing.deals] == [0, 1, 2]


def test_the_command_plays_a_loaded_deck_and_house_rules_until_within_the_points(tmp_path):
    deck, out = tmp_path / "deck.json", tmp_path / "out.jsonl"
    deck.write_text(json.dumps(SMALL_DECK))
    result = run_json(
        *(
            "arena",
            "quartetnary",
            "textbook:playouts=1",
            "random",
            "--within",
            12,
            "--seed",
            0,
            "--workers",
            1,
        ),
        *("--load", f"quartetnary={deck}", "--option", "rules.hand_size=3", "--out", out),
    )
    assert result["stopped_by"] == "within"
    assert (
        result["win_share"] - 0.12 <= result["low"] < result["high"] <= result["win_share"] + 0.12
    )
    assert result["games"] == 2 * result["deals"]
    start = MessageToDict(read_record(out, 0, 0).start)["quartets"]
    assert (start["deckName"], len(start["deck"])) == ("small", 14)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("chess random random", "unknown game 'chess'"),
        ("whist.py random random", "is a file; load it with --game"),
        ("quartetnary random --sweep hand_size", "as in hand_size=5,7"),
        ("quartetnary random --sweep hand_size=3,3", "given twice"),
        ("quartetnary random --sweep hand_size=3,x", "hand_size"),
        ("quartetnary random --sweep hand_size=3,4 --option hand_size=5", "also given"),
        ("quartetnary random easy hard --sweep hand_size=3,4", "repeats one match"),
        ("quartetnary expret random", "did you mean 'expert'?"),
        ("quartetnary expert:2000 random", "as in expert:playouts=2000"),
        ("quartetnary expert:playout=5 random", "did you mean 'playouts'?"),
        ("quartetnary expert:playouts=0 random", "playouts from 1 to"),
        ("quartetnary expert:time_ms=1,time_ms=2 random", "time_ms twice"),
        ("quartetnary expert:level=easy random", "no option 'level'"),
        ("quartetnary expert:max_dept=1 random", "did you mean 'max_depth'?"),
        ("quartetnary expert:max_depth=-1 random", "a whole number from 0 up"),
        ("quartetnary expert:root_width=0 random", "a whole number from 1 up"),
        ("quartetnary expert:exploration=nan random", "a number from 0 up"),
        ("quartetnary counter:max_depth=1 random", "no option 'max_depth'"),
        ("quartetnary x=random x=counter", "two are called 'x'"),
        ("quartetnary =random counter", "needs a label"),
        ("quartetnary random random random --mixed --players 2", "3 bots need 3 sides"),
        ("quartetnary http://127.0.0.1:1:token_env=UNSET random", "no token in its token_env"),
        ("quartetnary http://127.0.0.1:1:ca_file=x random", "has no TLS"),
        ("quartetnary https://me:secret@127.0.0.1:1 random", "takes no password"),
        ("quartetnary py:bots random", "expected py:MODULE:FUNCTION"),
        ("quartetnary grpc://nowhere random", "expected grpc://HOST:PORT"),
        ("quartetnary random random --players 9", "players, not 9"),
        ("quartetnary random random --players -1", "players, not -1"),
        ("quartetnary random random --deals 0", "deals: must be at least 1"),
        ("quartetnary random random --workers 0", "workers: must be at least 1"),
        ("quartetnary random random --move-cap 0", "move_cap: must be at least 1"),
        ("quartetnary random random --within nan", "within: must be"),
        ("quartetnary random random --sprt 55,50", "the lower first"),
        ("quartetnary random random --sprt 55", "two percentages"),
        ("quartetnary random random --sprt 50,55 --within 3", "one stopping rule"),
        ("quartetnary expert random --ladder 100,200", "as in playouts=100,1000"),
        ("quartetnary random random --option rules.hand_sise=3", "did you mean 'hand_size'?"),
        ("quartetnary random random --option deck_name=none", "no deck is called 'none'"),
        ("quartetnary random random --load go-fish=deck.json", "for the game that is played"),
        ("quartetnary random random --plot plot.gif", "must end in .png or .svg"),
        ("quartetnary random random --report no/such/report.html", "there is no folder"),
        ("quartetnary random random --scheduler x --workers 2", "workers or a scheduler"),
    ],
)
def test_a_mistake_is_named_before_any_game_is_played(words, complaint, tmp_path):
    result = run("arena", *words.split(), "--out", tmp_path / "out.jsonl")
    assert result.exit_code == 1
    assert complaint in result.stderr
    assert not list(tmp_path.iterdir())
