import base64
import re
import signal
from pathlib import Path
from xml.etree import ElementTree

import psutil
import pytest

from blindhand.arena import play
from blindhand.arena.archive import read_record, read_summary
from blindhand.arena.results_file import open_journal
from blindhand.core.errors import BlindhandError
from tests.arena import bots
from tests.arena.helpers import SMALL_GAME, deals_in, run, run_json, start, untimed, wait_until

SAMPLE = Path(__file__).parents[1] / "samples" / "arena-results-v1.jsonl"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.jsonl"


def play_into(out, *sides, **settings):
    settings = {**SMALL_GAME, "deals": 4, "out": out, "workers": 1, **settings}
    return play("quartetnary", *(sides or ("textbook:playouts=1", "random")), **settings)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGINT], ids=lambda blow: blow.name)
def test_a_killed_run_leaves_no_process_and_resumes_with_each_deal_once(
    blow, out, tmp_path, monkeypatch
):
    gate = tmp_path / "gate"
    monkeypatch.setenv("GATE", str(gate))
    words = ["arena", "quartetnary", f"py:{bots.__file__}:at_a_gate", "random", "--move-cap", 6]
    with start(*words, "--deals", 10**6, "--out", out, "--workers", 2) as process:
        try:
            wait_until(out.exists)
            wait_until(lambda: out.read_bytes().count(b"\n") > 3)
            gate.touch()
            wait_until(lambda: any(tmp_path.glob("waiting-*")))
            children = psutil.Process(process.pid).children(recursive=True)
            process.send_signal(blow)
            complaint = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    wait_until(lambda: all(map(has_ended, children)))
    assert "Traceback" not in complaint
    gate.unlink()

    before = out.read_bytes().rpartition(b"\n")[0]
    words += ["--deals", deals_in(out)[-1]["number"] + 5, "--workers", 1]
    resumed = run_json(*words, "--out", out)
    unbroken = run_json(*words, "--out", tmp_path / "unbroken.jsonl", "--seed", resumed["seed"])
    assert out.read_bytes().startswith(before)
    assert deals_in(out) == deals_in(tmp_path / "unbroken.jsonl")
    assert untimed(resumed) == untimed(unbroken)


@pytest.mark.parametrize(
    ("blow", "workers"), [(signal.SIGINT, 2), (signal.SIGTERM, 1)], ids=["SIGINT", "SIGTERM"]
)
def test_a_bot_that_holds_the_gil_ends_with_its_run(blow, workers, tmp_path, monkeypatch):
    monkeypatch.setenv("GATE", str(tmp_path / "gate"))
    bot = f"py:{bots.__file__}:holds_the_gil:timeout_ms=600000"
    with start("arena", "go-fish", bot, "random", "--deals", 1, "--workers", workers) as process:
        try:
            wait_until(lambda: any(tmp_path.glob("waiting-*")))
            children = psutil.Process(process.pid).children(recursive=True)
            process.send_signal(blow)
            wait_until(lambda: all(map(has_ended, children)), 60)
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("encoding", "line_end", "last"),
    [("utf-8", "\n", ""), ("utf-8-sig", "\r\n", "\r\n\r\n"), ("utf-16", "\r\n", "")],
)
def test_a_file_opens_whole_however_it_was_saved(out, encoding, line_end, last):
    expected = play_into(out).as_json()
    out.write_bytes((line_end.join(out.read_text().splitlines()) + last).encode(encoding))
    saved = out.read_bytes()
    assert run_json("results", out) == expected
    if encoding == "utf-16":
        with pytest.raises(BlindhandError, match="save it as UTF-8"):
            play_into(out, deals=5)
    else:
        assert play_into(out, deals=5).as_json() == run_json("results", out)
    assert out.read_bytes().startswith(saved)


def test_a_last_line_that_is_cut_short_is_left_out_with_a_warning(out):
    play_into(out)
    out.write_bytes(out.read_bytes()[:-9])
    assert read_summary(out).matches[0].deals == 3
    assert "the last line of" in run("results", out).stderr


def test_a_later_version_goes_on_with_a_run_unless_our_own_bots_play_in_it(out):
    def as_released(*sides):
        out.unlink(missing_ok=True)
        play_into(out, *sides, deals=1)
        text = re.sub(
            r'"version":3,"engine_version":"[^"]*"',
            '"version":1,"engine_version":"0"',
            out.read_text(),
        )
        out.write_text(re.sub(r'"seating":[^]]*],', "", text))

    as_released("random", "random")
    assert play_into(out, "random", "random").matches[0].deals == 4
    as_released("counter", "random")
    with pytest.raises(BlindhandError, match="with engine_version '0'"):
        play_into(out, "counter", "random")


def test_a_file_cut_anywhere_resumes_to_the_same_deals(out):
    play_into(out)
    whole, deals = out.read_bytes(), deals_in(out)
    ends = [found.end() for found in re.finditer(b"\n", whole)]
    for length in {0, 5, *(end + step for end in ends for step in (-1, 0, 20))}:
        out.write_bytes(whole[:length])
        play_into(out)
        assert deals_in(out) == deals, length
        assert read_summary(out).matches[0].deals == 4


def test_a_finished_run_plays_nothing_more_until_more_deals_are_asked_for(out):
    first, whole = play_into(out).as_json(), out.read_bytes()
    assert play_into(out).as_json() == first == run_json("results", out)
    assert out.read_bytes() == whole
    assert play_into(out, deals=6).as_json() == run_json("results", out)
    assert [deal["number"] for deal in deals_in(out)] == list(range(6))


@pytest.mark.parametrize("change", [{"seed": 1}, {"players": 3}, {"move_cap": 9}])
def test_another_run_is_never_mixed_into_a_file(out, change):
    play_into(out)
    whole = out.read_bytes()
    with pytest.raises(BlindhandError, match=f"holds another run, with {next(iter(change))}"):
        play_into(out, **change)
    assert out.read_bytes() == whole


@pytest.mark.parametrize("contents", [b"my notes", b'{"a": 1}\n', b"\xff\x00\n"])
def test_some_other_file_is_left_alone(out, contents):
    out.write_bytes(contents)
    with pytest.raises(BlindhandError, match="line 1: not the start of arena results"):
        play_into(out)
    assert out.read_bytes() == contents


def test_a_run_that_played_nothing_does_not_block_its_file(out):
    with pytest.raises(BlindhandError, match="cannot load"):
        play_into(out, "py:misspelt:bot", "random")
    assert play_into(out).matches[0].deals == 4


def test_two_runs_cannot_write_to_one_file(out):
    with open_journal(out), pytest.raises(BlindhandError, match="another run is writing"):
        play_into(out)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (b'"version":1', b'"version":4', "line 1: results of version 4 need a newer blindhand"),
        (b'"pairing":0', b'"pairing":7', "line 3: this deal does not fit"),
        (b'"length":', b'"length":-', "line 3: Expected `int` >= 0"),
        (b'"games":[', b'"games":', "line 3: "),
    ],
)
def test_a_damaged_file_is_refused_with_its_line(out, old, new, complaint):
    out.write_bytes(SAMPLE.read_bytes().replace(old, new, 1))
    result = run("results", out)
    assert result.exit_code == 1
    assert complaint in result.stderr


def test_results_of_version_1_open_and_replay():
    result = run_json("results", SAMPLE)
    assert (result["game"], result["players"], result["games"]) == ("quartetnary", 2, 18)
    shares = [(m["hero"], m["field"], m["win_share"], m["forfeits"]) for m in result["matches"]]
    assert shares == [
        ("counter", "random", 5 / 6, 0),
        ("counter", "py:tests.arena.bots:dies", 4 / 6, 3),
        ("random", "py:tests.arena.bots:dies", 3 / 6, 3),
    ]
    for deal in deals_in(SAMPLE):
        for seat, game in enumerate(deal["games"]):
            record = read_record(SAMPLE, deal["number"], seat, deal["pairing"])
            assert [move.notation for move in record.moves] == game["moves"]


def test_results_of_version_2_open_and_replay():
    sample = SAMPLE.with_name("arena-results-v2.jsonl")
    result = run_json("results", sample)
    assert [place["bot"] for place in result["table"]] == ["sharp", "random", "blunt"]
    deals = deals_in(sample)
    won = [game["seating"].index(0) in game["winners"] for deal in deals for game in deal["games"]]
    assert 0 < result["win_share"] <= sum(won) / 6
    for seat, game in enumerate(deals[1]["games"]):
        assert [move.notation for move in read_record(sample, 1, seat).moves] == game["moves"]


def test_a_stored_game_can_be_reviewed(out, tmp_path):
    play("quartetnary", "random", "random", deals=1, move_cap=6, out=out, workers=1)
    record = tmp_path / "game.json"
    record.write_text(run("results", out, "--record", "0:0").stdout)
    assert run_json("review", record, "--seat", 0, "--playouts", 20)["moves"]
    assert "holds no deal 1" in run("results", out, "--record", "1:0").stderr


def test_the_report_needs_no_other_file_and_shows_a_bots_words_as_text(out, tmp_path):
    play_into(out, "random", f"py:{bots.__file__}:raises", seed="<b>[red]", sprt=(0.5, 0.6))
    result = run("results", out, "--report", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "seed <b>[red]" in result.stdout
    assert "[bold]" in result.stdout
    assert "&lt;script&gt;alert(1)" in page
    assert not re.search("<script|<b>|href=|url\\(", page)
    images = re.findall('src="(.*?)"', page)
    assert len(images) == 4
    for image in images:
        svg = base64.b64decode(image.removeprefix("data:image/svg+xml;base64,"), validate=True)
        assert ElementTree.fromstring(svg).tag.endswith("svg")


def test_a_round_robin_has_a_report_and_a_ladder_has_a_plot(out, tmp_path):
    run("results", SAMPLE, "--report", tmp_path / "report.html")
    assert 'alt="Ratings"' in (tmp_path / "report.html").read_text()
    play_into(out, "textbook", "random", ladder="playouts=1,10")
    run("results", out, "--plot", tmp_path / "ladder.svg")
    assert "playouts a move" in (tmp_path / "ladder.svg").read_text()


def test_dollar_signs_in_a_name_stay_text_in_every_plot(out, tmp_path):
    play_into(out, "a$_$b=random", "$\\frac$=counter", "random", mixed=True, players=3, deals=1)
    report, plot = tmp_path / "report.html", tmp_path / "plot.svg"
    assert run("results", out, "--report", report).exit_code == 0
    assert run("results", out, out, "--plot", plot).exit_code == 0
    assert "a$_$b" in report.read_text()
    assert "a$_$b" in plot.read_text()
