"""Books of Time in the browser: prices, gains, taking back, and the score sheet."""

import random
import re

import pytest
from google.protobuf.json_format import MessageToDict
from playwright.sync_api import expect

from blindhand.client import Client
from tests.frontends.visitor import PHONE

GOODS = ("pens", "paper", "files", "points")
SEAT_NAMES = ["You", "Wren", "Heron"]


@pytest.fixture(scope="module")
def positions():
    """Seat 0's decisions in one game, each with its moves, and then the end."""
    client, found = Client(), []
    table = client.new_game(game="books-of-time", players=3, seed="table", start_seat=0)
    while not table.over:
        if table.to_move == 0:
            found.append((table, client.list_moves(state=table.state, explain=True)))
        move = client.choose_move(state=table.state, level="hard", seed=1).move
        table = client.apply_move(state=table.state, move=move)
    return [*found, (table, client.list_moves(state=table.state))]


def sit_at(visitor, positions, is_wanted):
    """Opens the first position with such a move, and returns that move."""
    table, move = next(
        (table, move) for table, listed in positions for move in listed.moves if is_wanted(move)
    )
    open_position(visitor, table)
    return move


def open_position(visitor, table):
    standing = MessageToDict(table)
    terms = {"level": "LEVEL_BEGINNER", "players": 3}
    saved = {key: standing.get(key) for key in ("state", "toMove", "over", "scores", "winners")}
    saved |= {"version": 2, "terms": terms, "start": standing["state"], "played": []}
    preferences = {"version": 2, "pace": "instant"}
    visitor.store({"blindhand.play/books-of-time": saved, "blindhand.preferences": preferences})
    visitor.page.goto(f"{visitor.url}/#play/books-of-time")
    visitor.has_a_choice()


def button_of(visitor, move):
    return visitor.page.locator(f'.felt button[data-key="{move.notation}"]')


def amounts_in(element):
    labels = element.locator(".amount").evaluate_all("all => all.map(it => it.ariaLabel)")
    totals = dict.fromkeys(GOODS, 0)
    for count, noun in map(str.split, labels):
        totals[next(it for it in GOODS if it.startswith(noun))] += int(
            count.replace("\N{MINUS SIGN}", "-")
        )
    return totals


def purse(visitor):
    visitor.has_a_choice()
    return amounts_in(visitor.page.locator(".player").first)


def is_quiet(move):
    return not move.preview.reveals and not move.preview.cautions


@pytest.mark.parametrize("kind", ["turn", "write"])
def test_a_button_shows_what_it_then_costs_and_gives_and_undo_takes_it_back(
    visitor, positions, kind
):
    def is_wanted(move):
        plain = move.books_of_time.kind == kind and not move.books_of_time.option
        return plain and is_quiet(move) and any(move.preview.gain.values())

    move = sit_at(visitor, positions, is_wanted)
    state, before = visitor.state(), purse(visitor)
    if kind == "turn":
        visitor.button("Turn pages…").click()
    promised = amounts_in(button_of(visitor, move))
    visitor.act(button_of(visitor, move).click)
    assert purse(visitor) == {good: before[good] + promised[good] for good in GOODS}
    assert amounts_in(visitor.page.locator(".story li").first) == promised
    visitor.page.reload()
    visitor.act(visitor.button("Undo").click)
    assert visitor.state() == state
    expect(visitor.button("Undo")).to_be_hidden()


def test_nothing_is_taken_back_once_a_hidden_page_has_turned_up(visitor, positions):
    move = sit_at(
        visitor, positions, lambda it: it.notation == "draw-top" and not it.preview.cautions
    )
    visitor.act(button_of(visitor, move).click)
    assert visitor.has_a_choice()
    expect(visitor.button("Undo")).to_be_hidden()


def test_a_finished_turn_waits_and_then_the_bots_turns_are_summed_up(visitor, positions):
    def ends_the_turn(move):
        return move.books_of_time.kind == "chronicle" and move.preview.ends_turn and is_quiet(move)

    move = sit_at(visitor, positions, ends_the_turn)
    visitor.act(button_of(visitor, move).click)
    expect(visitor.button("Undo")).to_be_visible()
    tabs = visitor.page.locator(".player")
    before = [amounts_in(tab) for tab in tabs.all()]
    visitor.act(visitor.button("End turn").click)
    assert visitor.has_a_choice()
    turns = visitor.page.get_by_role("region", name="The others' last turns").locator("summary")
    expect(turns).to_contain_text(SEAT_NAMES[1:])
    for seat, turn in enumerate(turns.all(), 1):
        after = amounts_in(tabs.nth(seat))
        assert amounts_in(turn) == {good: after[good] - before[seat][good] for good in GOODS}
    expect(visitor.button("Undo")).to_be_hidden()


def test_a_turn_that_waits_at_the_end_of_a_round_does_not_show_the_next_leaf(visitor):
    client = Client()
    table = client.new_game(game="books-of-time", players=3, seed="table", start_seat=1)
    while True:
        move = client.choose_move(state=table.state, level="hard", seed=1).move
        after = client.apply_move(state=table.state, move=move)
        rounds = [it.state.books_of_time.round for it in (table, after)]
        if 0 < rounds[0] < rounds[1] and move.books_of_time.kind == "chronicle":
            break
        table = after
    open_position(visitor, table)
    chronicle = visitor.page.get_by_role("region", name="Chronicle")
    leaves = chronicle.locator("h3").all_inner_texts()
    visitor.act(button_of(visitor, move).click)
    expect(visitor.button("End turn")).to_be_visible()
    expect(chronicle.locator("h3")).to_have_text(leaves)
    assert f"Round {rounds[1]}" not in visitor.page.locator("main").inner_text()
    visitor.act(visitor.button("End turn").click)
    expect(chronicle).to_contain_text(f"Round {rounds[1]}")


def test_discarding_a_met_objective_shows_the_next_tile_and_must_be_confirmed(visitor, positions):
    def throws_away(move):
        return any(it.code == "discards_met_objective" for it in move.preview.cautions)

    move = sit_at(visitor, positions, throws_away)
    state, colour = visitor.state(), move.books_of_time.book
    [book] = (it for it in state["booksOfTime"]["players"][0]["books"] if it["colour"] == colour)
    region = visitor.page.get_by_role("region", name=f"Your {colour} book")
    expect(
        region.get_by_role("img", name=book["nextObjective"]["text"], exact=True)
    ).to_be_visible()
    region.get_by_role("button", name="objective…").dblclick()
    button_of(visitor, move).click()
    expect(visitor.prompt).to_contain_text(move.preview.cautions[0].text)
    assert visitor.state() == state
    visitor.act(visitor.button("Do it anyway").click)
    expect(visitor.page.locator(".story")).to_contain_text("discarded the")


def test_a_closed_move_says_why_and_a_refresh_is_picked_page_by_page(visitor, positions):
    table, closed = next(
        (table, closed)
        for table, listed in positions
        if any(move.books_of_time.kind == "refresh" for move in listed.moves)
        for closed in listed.closed
        if closed.move.books_of_time.kind == "write" and closed.reason.code == "cannot_pay"
    )
    open_position(visitor, table)
    button_of(visitor, closed.move).click()
    expect(visitor.prompt).to_contain_text(closed.reason.text)
    visitor.button("OK", exact=True).click()
    expect(visitor.prompt).not_to_contain_text("Not now")

    visitor.button("Refresh…").click()
    switches = visitor.prompt.locator("[aria-pressed]")
    expect(switches).to_have_count(4)
    for place in (3, 1):
        switches.nth(place).click()
    with visitor.page.expect_request("**/ApplyMove") as sent:
        visitor.prompt.locator(".move").click()
    offer = table.state.books_of_time.offer
    assert set(sent.value.post_data_json["move"]["notation"].split()) == {
        "refresh",
        offer[1],
        offer[3],
    }


def test_a_hinted_plan_is_kept_while_it_is_followed(visitor, positions):
    def has_a_clear_long_plan(table):
        answer = Client().choose_move(state=table.state, seed=1)
        return len(answer.plan.moves) > 2 and not answer.stats.playouts

    later = (it for it, _ in positions if it.state.books_of_time.round >= 4)
    open_position(visitor, next(filter(has_a_clear_long_plan, later)))
    plan = visitor.take_hint()["candidates"][0]["plan"]["moves"]
    assert len(plan) > 1
    steps = visitor.page.locator(".candidates .plan li:not(.likely)")
    for done in range(1, len(plan)):
        visitor.act(lambda: visitor.page.keyboard.press("p"))
        expect(steps).to_have_count(len(plan) - done)
        expect(steps.first).to_have_text(plan[done]["label"])


def test_the_score_sheet_adds_up_to_the_referees_scores(visitor, positions):
    table, _ = positions[-1]
    open_position(visitor, table)
    rows = visitor.page.get_by_role("table", name="Score sheet").locator("tr:has(th[scope=row])")
    cells = rows.evaluate_all(
        "all => all.map(it => [...it.cells].slice(1).map(c => +c.innerText || 0))"
    )
    *parts, total, _ = cells
    assert [sum(column) for column in zip(*parts, strict=True)] == total == list(table.scores)


def test_a_rivals_first_pages_stay_secret_while_they_are_chosen(visitor):
    visitor.deal("Books of Time", players=4)
    expect(visitor.page.get_by_role("region", name="Your board")).to_contain_text("Price")
    told = visitor.page.locator(".story p").all_inner_texts()
    assert told
    assert all(re.fullmatch(r"\w+ chose in secret\.", line) for line in told)


def test_every_turn_since_the_persons_own_is_summed_up_when_the_start_rotates(visitor):
    visitor.deal("Books of Time", players=3, rules={"Rotate the start player": True})
    turns = visitor.page.get_by_role("region", name="The others' last turns").locator("summary")
    visitor.click_until(turns.nth(3))
    assert (
        sorted(turns.locator(".turn-heading > b").all_inner_texts()) == ["Heron"] * 2 + ["Wren"] * 2
    )


def _turns_with_bonuses_to_come(client, seed):
    table, rng = client.new_game(game="books-of-time", players=3, seed=str(seed)), random.Random(0)
    while not table.over:
        moves = client.list_moves(state=table.state, explain=table.to_move == 0).moves
        yield from (
            (table, it)
            for it in moves
            if it.books_of_time.kind == "turn" and it.preview.bonus_pages
        )
        writes = [it for it in moves if it.books_of_time.kind == "write"]
        table = client.apply_move(state=table.state, move=rng.choice(writes or moves))


def test_a_button_shows_the_bonuses_that_are_still_to_come(visitor):
    table, move = next(
        it for seed in range(20) for it in _turns_with_bonuses_to_come(Client(), seed)
    )
    open_position(visitor, table)
    visitor.button("Turn pages…").click()
    shown = button_of(visitor, move).locator(".effect")
    expect(shown).to_have_count(len(move.preview.bonus_pages))
    for text in shown.evaluate_all("all => all.map(it => it.ariaLabel)"):
        assert text.lower() in move.preview.text.lower()


def test_ending_a_turn_with_no_chronicle_has_a_key_and_can_be_undone(visitor, positions):
    sit_at(visitor, positions, lambda it: it.books_of_time.kind == "end")
    state = visitor.state()
    visitor.act(lambda: visitor.page.keyboard.press("e"))
    expect(visitor.prompt).to_contain_text("Your turn is done")
    visitor.act(visitor.button("Undo").click)
    assert visitor.state() == state


def test_the_last_move_of_the_game_can_be_undone(visitor):
    client = Client()
    after = client.new_game(game="books-of-time", players=3, seed="table", start_seat=1)
    while not after.over:
        table, moves = after, client.list_moves(state=after.state).moves
        move = next((it for it in moves if it.books_of_time.kind in ("turn", "end")), moves[-1])
        after = client.apply_move(state=table.state, move=move)
    open_position(visitor, table)
    state = visitor.state()
    for name in ("Undo", "End turn"):
        assert visitor.state() == state
        visitor.act(lambda: button_of(visitor, move).dispatch_event("click"))
        expect(visitor.result).to_be_hidden()
        visitor.act(lambda name=name: visitor.button(name, exact=True).dispatch_event("click"))
    expect(visitor.result).to_be_visible()


_SPILLS = """() => [...document.querySelectorAll(".page, .leaf")].flatMap((card) =>
    [...card.querySelectorAll("span:not(.unseen)")]
        .filter((it) => it.getBoundingClientRect().right > card.getBoundingClientRect().right + 1)
        .map(() => card.innerText))"""


def test_no_text_leaves_its_page_and_no_page_leaves_the_screen(visitor, positions):
    for table, _ in positions[::9]:
        open_position(visitor, table)
        for width in (1280, 390):
            visitor.page.set_viewport_size({"width": width, "height": 800})
            assert visitor.page.evaluate(_SPILLS) == []
            assert not visitor.overflows_sideways()


def test_on_a_phone_the_page_stays_put_and_titles_can_be_read(visitor, positions):
    visitor.page.set_viewport_size(PHONE)
    sit_at(
        visitor,
        positions,
        lambda it: it.books_of_time.kind == "advance" and it.books_of_time.option,
    )
    for button in (visitor.page.locator(".shelf .closed").last, visitor.button("objective…").last):
        button.evaluate("it => it.scrollIntoView({ block: 'center' })")
        top = button.bounding_box()["y"]
        button.dispatch_event("click")
        assert button.bounding_box()["y"] == pytest.approx(top, abs=2)
    visitor.page.keyboard.press("Escape")
    visitor.page.locator(".player").last.click()
    book = visitor.page.get_by_role("region", name="Heron's Science book")
    assert book.bounding_box()["y"] - visitor.page.locator(".player").last.bounding_box()["y"] < 100
    for region in (book, visitor.page.get_by_role("region", name="Chronicle")):
        ability = region.locator(".leaf > .effect").last.get_attribute("aria-label")
        region.locator("h3 button").last.dispatch_event("click")
        expect(visitor.page.get_by_role("dialog")).to_contain_text(ability or "No")
        visitor.page.keyboard.press("Escape")


def test_long_names_of_symbols_leave_titles_their_room(visitor, positions):
    def lengthen(route):
        text = re.sub(r'"symbol": ?"', '"symbol":"natural philosophy of ', route.fetch().text())
        route.fulfill(body=text, content_type="application/json")

    visitor.page.route("**/ListGames", lengthen)
    open_position(visitor, positions[20][0])
    titles = visitor.page.locator(".title:has(.named) > span:first-child")
    widths = titles.evaluate_all("all => all.map(it => it.offsetWidth)")
    assert min(widths) > 60
