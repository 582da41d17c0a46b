"""What the browser keeps, and what releases left there."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from blindhand.bench.server_process import ServerProcess
from blindhand.client import Client
from tests.release import custom

SAMPLES = Path(__file__).parents[1] / "samples"
SCREENS = ("blindhand.play/", "blindhand.companion/")
# What the release's page had stored, and the views that it showed at that moment.
UNDER_WAY = json.loads((SAMPLES / "table-storage-v1-under-way.json").read_text())
VERSION_2 = json.loads((SAMPLES / "table-storage-v2-under-way.json").read_text())


def part_of(now, then):
    """`now` without the fields that have been added since `then`."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: part_of(now.get(key), value) for key, value in then.items()}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [part_of(*pair) for pair in zip(now, then, strict=True)]
    return now


def open_saved(visitor, name):
    visitor.store(UNDER_WAY["stored"])
    visitor.page.goto(f"{visitor.url}/#{name}")


@pytest.mark.parametrize("name", UNDER_WAY["views"])
def test_a_game_that_the_release_saved_opens_as_it_was_and_goes_on(visitor, name):
    open_saved(visitor, name)
    view = UNDER_WAY["views"][name]
    assert part_of(visitor.state(), view) == view
    visitor.click_at_random(3)


@pytest.fixture(scope="module")
def saved_games_server():
    with ServerProcess(*(f"--game={it}" for it in (*custom.GAMES, "openspiel-euchre"))) as process:
        yield process


@pytest.mark.parametrize("name", VERSION_2["views"])
def test_a_game_saved_as_version_2_offers_the_same_moves_and_goes_on(
    visitor, saved_games_server, name
):
    """A game may change how it encodes a state, so this does not look inside one."""
    saved = VERSION_2["stored"][f"blindhand.{name}"]
    visitor.leave(saved_games_server.http)
    visitor.store(VERSION_2["stored"])
    visitor.page.goto(f"{visitor.url}/#{name}")
    assert visitor.has_a_choice()
    with Client(saved_games_server.grpc) as referee:
        offered = custom.legal_moves(referee, visitor.state())
        assert offered == custom.legal_moves(referee, VERSION_2["views"][name]) != []
        visitor.click_at_random(4)
        visitor.has_a_choice()
        later = visitor.saved(name)
        then, now = ([it["move"]["notation"] for it in game["played"]] for game in (saved, later))
        assert now[: len(then)] == then != now
        end = custom.outcome(referee, later["start"], now)
    assert (end["to_move"], end["scores"]) == (later.get("toMove"), later["scores"])


def test_a_game_that_the_release_finished_keeps_its_scores_record_and_pace(visitor):
    open_saved(visitor, "play/go-fish")
    saved = UNDER_WAY["stored"]["blindhand.play/go-fish"]
    expect(visitor.result.locator("li")).to_have_text(["Wren 7", "You 6"])
    expect(visitor.page.get_by_role("combobox", name="Pace")).to_have_value("brisk")
    record = visitor.save_record()
    assert record["start"] == saved["start"]
    assert record["moves"] == [{"notation": it["move"]["notation"]} for it in saved["played"]]


def test_a_reload_loses_nothing(visitor):
    visitor.deal("QUARTETnary")
    visitor.click_at_random(4)
    before = visitor.state()
    assert len(before["quartets"]["log"]) >= 4
    visitor.page.reload()
    assert visitor.state() == before

    visitor.page.get_by_role("link", name="blindhand").click()
    visitor.page.get_by_role("link", name="Resume").click()
    assert visitor.state() == before


@pytest.mark.parametrize("version", [1, 2])
def test_games_saved_in_each_format_still_open(visitor, version):
    stored = json.loads((SAMPLES / f"table-storage-v{version}.json").read_text())
    games = [key.removeprefix("blindhand.") for key in stored if key.startswith(SCREENS)]
    assert len(games) == 4
    for name in games:
        visitor.store(stored)
        visitor.page.goto(f"{visitor.url}/#{name}")
        expect(visitor.page.locator(".story li").first).to_be_visible()
        assert visitor.has_a_choice()
        if (version, name) == (1, "play/books-of-time"):
            assert len(visitor.errors) == 1  # its last move cannot be replayed, even by the release
            visitor.forgive("400")
        visitor.click_at_random(2)


@pytest.mark.parametrize(
    ("entry", "cause"), [('{"version": 99}', "newer"), ("{", "cannot be read")]
)
def test_a_saved_game_that_cannot_be_opened_is_reported_and_kept(visitor, entry, cause):
    visitor.store({})
    visitor.page.evaluate("it => localStorage['blindhand.play/go-fish'] = it", entry)
    visitor.page.goto(f"{visitor.url}/#play/go-fish")
    expect(visitor.banner).to_contain_text(cause)
    assert visitor.page.evaluate("localStorage['blindhand.play/go-fish']") == entry


def test_a_second_tab_follows_the_first(visitor):
    visitor.deal("QUARTETnary")
    second = visitor.context.new_page()
    second.goto(visitor.page.url)
    expect(second.locator(".choice").first).to_be_visible()
    visitor.click_at_random(3)
    visitor.has_a_choice()
    expect(second.locator(".story li")).to_have_count(visitor.page.locator(".story li").count())
    expect(second.locator("#trouble")).to_contain_text("another tab")
    second.locator(".choice").first.dispatch_event("click")
    expect(second.locator("#trouble")).to_be_empty()


def test_a_tab_that_slept_through_other_moves_does_not_save_over_them(visitor):
    visitor.deal("QUARTETnary")
    newer = UNDER_WAY["stored"]["blindhand.play/quartetnary"]
    visitor.page.evaluate(  # a page's own write sends it no event
        "it => { localStorage['blindhand.play/quartetnary'] = it }", json.dumps(newer)
    )
    visitor.click_at_random(1)
    expect(visitor.banner).to_contain_text("another tab")
    assert visitor.saved("play/quartetnary") == newer
    view = UNDER_WAY["views"]["play/quartetnary"]
    assert part_of(visitor.state(), view) == view


def test_a_lobby_drawn_before_a_game_began_asks_before_it_replaces_it(visitor):
    stale = visitor.context.new_page()
    stale.goto(visitor.url)
    deal = stale.get_by_role("form", name="Go Fish").get_by_role("button", name="Deal")
    expect(deal).to_be_visible()
    visitor.deal("Go Fish")
    before = visitor.saved("play/go-fish")
    with stale.expect_event("dialog") as asked:
        deal.click(no_wait_after=True)
    asked.value.dismiss()
    assert visitor.saved("play/go-fish") == before


def test_a_saved_game_that_the_server_lacks_is_named_and_its_record_can_be_saved(visitor):
    saved = UNDER_WAY["stored"]["blindhand.play/go-fish"]
    visitor.store({"blindhand.play/prototype": saved})
    visitor.page.goto(f"{visitor.url}/#play/prototype")
    expect(visitor.page.locator(".orphan")).to_contain_text('"prototype", which this server')
    assert len(visitor.save_record()["moves"]) == len(saved["played"])


def test_a_reload_keeps_the_open_hint_and_a_move_closes_it(visitor):
    visitor.deal("Go Fish")
    visitor.take_hint()
    candidates = visitor.page.locator(".candidates")
    shown = candidates.text_content()
    visitor.page.reload()
    expect(candidates).to_have_text(shown)
    visitor.click_at_random(1)
    visitor.has_a_choice()
    visitor.page.reload()
    visitor.has_a_choice()
    expect(visitor.button("Get a hint")).to_be_visible()
