"""Games against bots in the browser."""

import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.frontends.visitor import PHONE

TITLES = ["QUARTETnary", "Books of Time", "Go Fish"]


def replay(visitor, referee):
    """The referee's last word on the record that the page saves."""
    record = visitor.save_record()
    state = record["start"]
    for move in record["moves"]:
        table = referee.apply_move(state=state, move=move)
        state = table.state
    return table


@pytest.mark.parametrize("title", TITLES)
def test_a_game_is_hinted_and_finished_by_clicking(visitor, referee, title):
    visitor.deal(title, level="Medium")
    visitor.click_at_random(8)
    best = visitor.take_hint()["candidates"][0]
    shown = visitor.page.locator(".candidates > li").first
    with_names = best["reason"].replace("Seat ", "seat ").replace("seat 1", "Wren")
    expect(shown).to_contain_text(with_names.replace("seat 2", "Heron"))
    assert len(best["reason"]) > 10
    with visitor.page.expect_request("**/ApplyMove") as sent:
        visitor.act(shown.get_by_role("button").click)
    assert sent.value.post_data_json["move"]["notation"] == best["move"]["notation"]

    visitor.click_at_random(1000)
    table = replay(visitor, referee)
    assert table.over
    scores = visitor.result.locator("b").all_inner_texts()
    assert list(map(int, scores)) == sorted(table.scores, reverse=True)


def test_the_heat_map_shows_both_readings_of_the_belief(visitor):
    visitor.deal("QUARTETnary", players=3)
    visitor.click_at_random(6)
    belief = visitor.take_hint()["belief"]
    heat = visitor.page.get_by_role("region", name="Who holds what")
    heron = heat.get_by_role("row", name="Heron").locator("td:not(.seen)")
    for reading in ("byRules", "byPlay"):
        heat.get_by_label("Going by").select_option(reading)
        shown = [float(text.strip("<>%")) for text in heron.all_text_contents()]
        assert shown == pytest.approx([100 * it[reading]["hands"][2] for it in belief], abs=1)


def test_sets_lie_oldest_to_youngest_in_the_time_scales_colours(visitor, referee):
    visitor.deal("QUARTETnary", level="Medium", rules=["Deal all the cards"])
    while visitor.has_a_choice() and visitor.page.locator(".laid .chip").count() < 7:
        visitor.click_at_random(1)
    [game] = (game for game in referee.list_games().games if game.id == "quartetnary")
    sets = {each.name: each for each in game.components[0].quartets.sets}
    read = "all => all.map(it => [it.textContent, getComputedStyle(it).backgroundColor])"
    laid = [row.locator(".chip").evaluate_all(read) for row in visitor.page.locator(".laid").all()]
    assert max(map(len, laid)) >= 4
    for row in laid:
        ages = [sets[name].from_mya for name, _ in row]
        assert ages == sorted(ages, reverse=True)
        for name, colour in row:
            assert colour == f"rgb{tuple(bytes.fromhex(sets[name].colour[1:]))}"


def test_a_rivals_first_pages_stay_secret_while_they_are_chosen(visitor):
    visitor.deal("Books of Time")
    visitor.click_at_random(3)
    visitor.has_a_choice()
    first_moves = visitor.page.locator(".story li").all_inner_texts()[-6:]
    assert [line for line in first_moves if "Wren" in line] == ["Wren: Choose a page in secret"] * 3


def test_names_with_markup_show_as_text_in_play_hints_and_review(visitor):
    def assert_all_is_text():
        assert visitor.page.locator("main :is(img, script, u)").count() == 0
        assert visitor.page.title() == "QUARTETnary · blindhand"

    visitor.deal("QUARTETnary", cards="awkward")
    visitor.take_hint()
    markup = visitor.hand.get_by_role("region", name="<b>Bold</b>")
    expect(markup).to_contain_text("<img src=x onerror=document.title=1>")
    expect(markup).to_contain_text("&lt;escaped&gt;")
    assert_all_is_text()
    visitor.click_at_random(200)
    visitor.page.get_by_role("button", name="Review my moves").click()
    expect(visitor.page.get_by_text("Pick one to see the table")).to_be_visible()
    assert_all_is_text()


def test_the_review_grades_each_own_move_and_shows_the_table_as_it_was(visitor):
    visitor.deal("QUARTETnary", cards="awkward")
    dealt = visitor.state()
    visitor.click_at_random(200)
    own_moves = visitor.page.locator(".story li", has_text="You asked").count()
    verdicts = []
    visitor.page.on("response", lambda it: it.url.endswith("/Review") and verdicts.append(it))
    visitor.page.get_by_role("button", name="Review my moves").click()
    expect(visitor.page.get_by_text(f"{own_moves} moves:")).to_be_visible()

    grades = [answer.json()["moves"][0].get("grade", "GRADE_CLOSE") for answer in verdicts]
    errors = [grade for grade in grades if grade not in ("GRADE_CLOSE", "GRADE_BEST")]
    assert errors, "random clicks should make some"
    expect(visitor.page.locator(".verdicts > li", has_text="Better:")).to_have_count(len(errors))
    visitor.page.get_by_role("button", name=f"Move 1: {grades[0][6:].lower()}").click()
    assert visitor.state() == dealt


def test_the_copied_curl_command_runs_and_holds_no_secret(visitor, referee):
    visitor.deal("QUARTETnary", cards="awkward", rules=["Deal all the cards"], seed="quote")
    view = visitor.state()
    assert "deck" not in view["quartets"]
    assert ["hand" in player for player in view["quartets"]["players"]] == [True, False]
    command = visitor.copy_request("curl")
    assert "'\\''" in command, "the hand should hold an id with a quote"
    answer = subprocess.run(["sh", "-c", command], capture_output=True, check=True, timeout=60)
    legal = [move.notation for move in referee.list_moves(state=view).moves]
    assert json.loads(answer.stdout)["move"]["notation"] in legal


def test_a_game_is_played_by_keyboard_alone(visitor):
    page, keys = visitor.page, visitor.page.keyboard
    visitor.deal("QUARTETnary", players=3, cards="awkward", rules=["Deal all the cards"])
    page.reload()  # so that nothing has been focused by the mouse
    visitor.has_a_choice()
    keys.press("ArrowRight")
    keys.press("Enter")
    expect(visitor.prompt).to_contain_text("Ask whom")
    keys.press("Escape")
    expect(visitor.prompt).to_contain_text("Your turn")
    keys.press("h")
    expect(page.locator(".candidates")).to_be_visible()
    visitor.act(lambda: keys.press("p"))
    for _ in range(300):
        if not visitor.has_a_choice():
            break
        if not visitor.prompt.locator(".choice").count():
            keys.press("ArrowRight")
        visitor.act(lambda: keys.press("Enter"))
    keys.press("Tab")
    expect(page.locator(":focus")).to_have_text("Play again")


@pytest.mark.parametrize(
    ("title", "options"),
    [
        ("QUARTETnary", {"players": 8}),
        ("QUARTETnary", {"cards": "awkward"}),
        ("Books of Time", {"players": 4}),
        ("Go Fish", {"players": 6}),
    ],
)
def test_everything_fits_a_phone(visitor, title, options):
    visitor.page.set_viewport_size(PHONE)
    visitor.open_form(title)
    assert not visitor.overflows_sideways()
    visitor.deal(title, **options)
    visitor.click_at_random(4)
    visitor.take_hint()
    assert not visitor.overflows_sideways()


def test_it_says_when_the_server_is_away_and_goes_on_when_it_is_back(visitor, start_server):
    first = start_server()
    visitor.url = first.http
    visitor.deal("Go Fish")
    first.process.kill()
    first.process.wait()
    visitor.choices.first.click()
    expect(visitor.banner).to_contain_text("The server is away")
    start_server("--http-port", first.http.rpartition(":")[2])
    expect(visitor.page.locator(".story li").last).to_contain_text("You asked")
    assert visitor.has_a_choice()
    expect(visitor.banner).to_be_empty()
    visitor.errors[:] = [error for error in visitor.errors if "net::ERR_" not in error]


def test_it_asks_for_a_token_and_keeps_it_out_of_copied_commands(visitor, start_server):
    visitor.url = start_server(env={"BLINDHAND_TOKEN": "open-sesame"}).http
    visitor.page.goto(visitor.url)
    for text, token in (("needs a token", "wrong"), ("refused that token", "open-sesame")):
        expect(visitor.banner).to_contain_text(text)
        visitor.banner.get_by_label("Token").fill(token)
        visitor.page.keyboard.press("Enter")
    visitor.deal("Go Fish")
    command = visitor.copy_request("curl")
    assert "$BLINDHAND_TOKEN" in command
    assert "open-sesame" not in command
    visitor.errors[:] = [error for error in visitor.errors if not re.search(r"\b401\b", error)]
