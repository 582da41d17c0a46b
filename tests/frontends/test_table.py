"""Games against bots in the browser."""

import json
import subprocess

import pytest
from playwright.sync_api import expect

from blindhand.v1.bot_pb2 import GRADE_BEST
from tests.frontends.visitor import PHONE

DEAL_ALL = {"Deal every card": True}
TITLES = ["QUARTETnary", "Books of Time", "Go Fish"]


@pytest.mark.parametrize("title", TITLES)
def test_a_game_is_hinted_and_finished_by_clicking(visitor, referee, title):
    visitor.deal(title, level="Medium")
    visitor.click_at_random(8)
    best = visitor.take_hint()["candidates"][0]
    shown = visitor.page.locator(".candidates > li").first
    expect(shown).to_contain_text(best["reason"])
    assert "seat " not in best["reason"].lower()
    assert len(best["reason"]) > 10
    with visitor.page.expect_request("**/ApplyMove") as sent:
        visitor.act(shown.get_by_role("button", name="Play").click)
    assert sent.value.post_data_json["move"]["notation"] == best["move"]["notation"]

    visitor.click_at_random(1000)
    table = visitor.replay(referee)
    assert table.over
    scores = visitor.result.locator("b").all_inner_texts()
    assert list(map(int, scores)) == sorted(table.scores, reverse=True)


def test_the_heat_map_shows_both_readings_of_the_belief(visitor):
    visitor.deal("QUARTETnary", players=3)
    visitor.click_at_random(6)
    belief = visitor.take_hint()["belief"]
    heat = visitor.page.get_by_role("region", name="Who holds what")
    rows = "rows => rows.map(it => [it.cells[0].innerText, it.cells[2].innerText])"
    for reading in ("byRules", "byPlay"):
        heat.get_by_label("Going by").select_option(reading)
        shown = heat.locator("tr:has(td)").evaluate_all(rows)
        heron = {it["name"]: 100 * it[reading]["hands"][2] for it in belief}
        assert {card: float(it.strip("<>%")) for card, it in shown} == pytest.approx(heron, abs=1)


def test_the_request_on_offer_is_the_one_that_the_hint_answered(visitor):
    visitor.deal("Go Fish")
    with visitor.page.expect_request("**/Hint") as sent:
        visitor.take_hint()
    assert json.loads(visitor.copy_request("JSON")) == sent.value.post_data_json


def test_a_hint_asked_for_off_turn_stays_until_the_turn_comes(visitor):
    visitor.deal("Go Fish", players=3)
    waiting = []
    visitor.page.route("**/ChooseMove", lambda route: waiting.append(route))
    while not visitor.prompt.get_by_text("is playing").count():
        visitor.act(lambda: visitor.choices.first.dispatch_event("click"))
        expect(visitor.page.locator(".prompt[data-stale]")).to_have_count(0)
    visitor.button("Get a hint").click()
    expect(visitor.page.get_by_role("region", name="Who holds what")).to_be_visible()
    visitor.page.unroute("**/ChooseMove")
    expect(visitor.page.locator(".candidates")).to_be_visible()


def test_a_seat_shows_its_whole_last_turn_and_a_hint_quotes_the_events_it_cites(visitor):
    visitor.deal("QUARTETnary", level="Medium")
    asks = visitor.page.get_by_role("list", name="Last turn").locator("li")
    visitor.click_until(asks.nth(1))
    expect(asks.first).to_contain_text("Got it")
    expect(asks.last).to_contain_text("No")

    facts = visitor.take_hint()["candidates"][0]["facts"]
    cited = sorted({int(it["args"]["event"]) for it in facts if "event" in it.get("args", {})})
    assert cited
    log = visitor.state()["quartets"]["log"]
    quotes = visitor.page.get_by_role("list", name="Events cited").locator("li")
    expect(quotes.locator(".index")).to_have_text([str(number) for number in cited])
    expect(quotes.first).to_contain_text("Wren" if log[cited[0]]["ask"]["seat"] else "You asked")
    assert visitor.page.locator(".story").bounding_box()["height"] > 150


def test_a_double_click_or_a_double_tap_plays_one_move(newcomer):
    page = newcomer.page
    newcomer.deal("Go Fish")
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)

    def click(count):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)

    def own_moves():
        while page.locator(".prompt[data-stale], .prompt.waiting").count():
            page.clock.run_for(1)
        return [it for it in newcomer.saved("play/go-fish")["played"] if it["seat"] == 0]

    def click_once():
        page.evaluate("document.querySelector('.prompt').dataset.stale = true")
        click(1)

    box = newcomer.choices.nth(2).bounding_box()
    page.mouse.move(box["x"] + 20, box["y"] + 40)
    click_once()
    assert len(own_moves()) == 1
    # The table shifts as it fills, so a move is spread under the pointer.
    newcomer.choices.first.evaluate("it => { it.style.cssText = 'position: fixed; inset: 0' }")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    click(1)  # as a touch screen may send it
    page.clock.run_for(450)
    click(2)  # as a slow hand's mouse does
    page.clock.run_for(450)
    assert asked == []
    click_once()
    assert len(own_moves()) == 2


def test_sets_lie_oldest_to_youngest_in_the_time_scales_colours(visitor, referee):
    visitor.deal("QUARTETnary", level="Medium", rules=DEAL_ALL)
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


def test_the_review_grades_each_own_move_and_shows_the_table_as_it_was(visitor, referee):
    visitor.deal("QUARTETnary", cards="awkward")
    dealt = visitor.state()
    visitor.click_at_random(200)
    own_moves = visitor.page.locator(".story li", has_text="You asked").count()
    visitor.button("Review my moves").click()
    expect(visitor.page.get_by_text(f"{own_moves} moves:")).to_be_visible()

    verdicts = referee.review(record=visitor.save_record(), seed=1).moves
    errors = [verdict for verdict in verdicts if verdict.grade > GRADE_BEST]
    assert errors, "random clicks should make some"
    visitor.page.reload()
    expect(visitor.page.locator(".verdicts > li", has_text="Better:")).to_have_count(len(errors))
    numbers = visitor.page.locator(".story li", has_text="You asked").locator(".index")
    marks = visitor.page.locator(".verdict-strip button")
    expect(marks).to_have_text(numbers.all_inner_texts()[::-1])
    marks.first.click()
    expect(visitor.button("Back to the end")).to_be_visible()
    assert visitor.state() == dealt


def test_the_copied_curl_command_runs_and_holds_no_secret(visitor, referee):
    visitor.deal("QUARTETnary", cards="awkward", rules=DEAL_ALL, seed="quote")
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
    visitor.deal("QUARTETnary", players=3, cards="awkward", rules=DEAL_ALL)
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
    visitor.forgive("401")


def test_a_game_is_ended_early_for_its_review_and_record_and_can_go_on(visitor):
    visitor.deal("Go Fish")
    visitor.click_at_random(2)
    state = visitor.state()
    visitor.button("End game").click()
    assert len(visitor.save_record()["moves"]) >= 2
    visitor.button("Review my moves").click()
    expect(visitor.page.get_by_text("2 moves:")).to_be_visible()
    visitor.button("Play on").click()
    assert visitor.has_a_choice()
    assert visitor.state() == state


def test_a_game_that_stops_with_cards_unlaid_says_why(visitor):
    visitor.deal("Go Fish", rules={"The game ends when": "The deck is empty"})
    visitor.click_at_random(200)
    expect(visitor.prompt).to_contain_text("The deck ran out")


def test_a_late_move_of_a_review_costs_few_calls_and_the_last_pick_counts(visitor):
    visitor.deal("Go Fish")
    visitor.click_at_random(200)
    assert len(visitor.saved("play/go-fish")["played"]) > 40
    visitor.button("Review my moves").click()
    expect(visitor.page.get_by_text("Pick one to see the table")).to_be_visible()
    marks, held, calls = visitor.page.locator(".verdict-strip button"), [], []
    visitor.page.route("**/View", lambda route: held.append(route), times=1)
    visitor.page.on("request", lambda request: calls.append(request.url))
    with visitor.page.expect_request("**/View"):
        marks.last.dispatch_event("click")
    expect(visitor.prompt).to_contain_text("setting the table")
    assert len(calls) <= 21
    marks.first.dispatch_event("click")
    expect(visitor.button("Back to the end")).to_be_visible()
    first = visitor.prompt.inner_text()
    with visitor.page.expect_event("requestfinished"):
        held[0].continue_()
    visitor.state()
    assert visitor.prompt.inner_text() == first
    expect(marks.first).to_have_attribute("aria-pressed", "true")


def test_on_a_phone_a_hint_leaves_the_hand_in_sight_and_names_stay_whole(visitor):
    visitor.page.set_viewport_size(PHONE)
    visitor.deal("Go Fish", players=8)
    visitor.take_hint()
    expect(visitor.hand).to_be_in_viewport(ratio=1)
    is_cut = "it => it.scrollWidth > it.clientWidth || it.scrollHeight > it.clientHeight"
    names = visitor.page.locator(".heat th[scope=col]:not(.group)")
    assert names.evaluate_all(f"all => all.filter({is_cut}).length") == 0 < names.count()
