"""Card games in the browser, all at the one table that is drawn from their declarations."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from blindhand.client import Client
from tests.frontends.test_accessibility import check, check_dialog
from tests.frontends.visitor import DESKTOP, LARGER_PHONE

LIBRARY = {it.name: it for it in Client().list_games().games if it.custom.HasField("card_table")}
PAGE = Path(__file__).parents[2] / "clients/web/blindhand/table/static"


def deal(visitor, title, players=None, **more):
    visitor.deal(title, players or LIBRARY[title].custom.card_table.usual_players, **more)
    visitor.think_briefly()


def view_of(visitor):
    return visitor.state()["custom"]["view"]


def names_in(element):
    return element.locator(".card[role=img]").evaluate_all("all => all.map(it => it.ariaLabel)")


def last_move(visitor, game):
    visitor.has_a_choice()
    return [it for it in visitor.saved(f"play/{game}")["played"] if it["seat"] == 0][-1]["move"]


def touch(visitor, element):
    visitor.act(lambda: element.dispatch_event("click"))
    visitor.has_a_choice()


def play_to_the_review(visitor, referee, tally):
    """Plays the first part at a laptop's width and the rest at a phone's."""
    best = visitor.take_hint()["candidates"][0]
    first = visitor.page.locator(".candidates > li").first
    expect(first).to_contain_text(best["move"]["label"])
    expect(first).to_contain_text(re.compile(r"\d\.\d points"))
    expect(visitor.page.locator(".felt .hinted").first).to_be_visible()
    expect(visitor.page.locator(".heat td").first).to_be_visible()
    check(visitor, LARGER_PHONE)
    visitor.page.set_viewport_size(DESKTOP)
    touched = visitor.touch_at_random(6)
    visitor.page.set_viewport_size(LARGER_PHONE)
    assert touched + visitor.touch_at_random(1000) > 0

    table = visitor.replay(referee)
    assert table.over
    written = {"scores": int, "penalties": lambda it: -it, "gains": lambda it: max(it, 0)}[tally]
    shown = visitor.result.locator("b").all_inner_texts()
    assert list(map(int, shown)) == list(map(written, sorted(table.scores, reverse=True)))
    visitor.button("Review my moves").click()
    expect(visitor.page.get_by_text("Pick one to see the table")).to_be_visible()
    visitor.page.locator(".verdict-strip button").last.dispatch_event("click")
    expect(visitor.button("Back to the end")).to_be_visible()
    check(visitor, LARGER_PHONE)


@pytest.mark.parametrize("title", LIBRARY)
def test_a_library_game_is_hinted_played_by_touch_and_reviewed(visitor, referee, title):
    deal(visitor, title)
    play_to_the_review(visitor, referee, LIBRARY[title].custom.card_table.tally)


def test_the_page_names_no_card_game():
    code = "".join(file.read_text() for file in PAGE.rglob("*.js") if file.name != "suits.js")
    assert len(LIBRARY) == 8
    titles = [title for title in LIBRARY if title in code]
    assert titles == []
    assert [it.id for it in LIBRARY.values() if f'"{it.id}"' in code] == [
        "hearts",
        "spades",
    ]  # suits


def test_a_designers_game_needs_no_word_on_looks_and_its_names_stay_text(visitor, referee):
    deal(visitor, "Orchard", players=3)
    hand = view_of(visitor)["zones"]["hand"][0]
    assert [it.split(". ")[0] for it in sorted(names_in(visitor.hand))] == sorted(hand)
    pair = next(card for card in hand if hand.count(card) > 1)
    for _ in range(2):
        unpicked = visitor.hand.locator("button:not([aria-pressed])", has_text=pair)
        touch(visitor, unpicked.first)
    assert last_move(visitor, "orchard")["cardMove"]["cards"] == [pair, pair]
    expect(visitor.hand).to_contain_text(re.compile("Coins [123]"))
    play_to_the_review(visitor, referee, "scores")
    visitor.button("Help").click()
    expect(visitor.page.get_by_role("dialog")).to_contain_text("<b>Most</b> coins")
    assert visitor.page.locator("u").count() == 0


def test_passed_cards_are_marked_and_a_trick_stays_with_the_name_of_its_taker(visitor):
    deal(visitor, "Hearts", rules={"Passing": "Left"})
    expect(visitor.prompt).to_contain_text("Pick a card to pass")
    dealt = names_in(visitor.hand)
    for name in dealt[:3]:
        visitor.act(visitor.hand.get_by_role("button", name=name, exact=True).click)
    visitor.has_a_choice()
    fresh = names_in(visitor.hand.locator(".slot:has(.new)"))
    assert sorted(fresh) == sorted(set(names_in(visitor.hand)) - set(dealt))
    assert len(fresh) == 3
    trick = visitor.page.get_by_role("group", name="Trick")
    known = names_in(visitor.page.get_by_role("region", name="Wren"))
    assert set(dealt[:3]) == {*known} | ({*names_in(trick)} & {*dealt[:3]})

    # The long wait after a trick is made endless, and the short ones before it are cut.
    visitor.page.evaluate("""() => {
        const wait = setTimeout;
        const isAfterATrick = (ms) => ms > 2000 && ms < 3000;
        window.setTimeout = (then, ms) => isAfterATrick(ms) || wait(then, ms < 1500 ? 0 : ms);
    }""")
    visitor.page.get_by_label("Pace").select_option("steady")
    visitor.touch_at_random(1)
    said = visitor.page.locator(".last-trick.fresh")
    expect(said).to_be_visible()
    *_, step = played = visitor.saved("play/hearts")["played"]
    taker = next(it["seat"] for it in step["events"] if "seats" in it.get("args", {}))
    expect(said).to_have_text(f"{['You', 'Wren', 'Heron', 'Finch'][taker]} took the trick.")
    cards = {it["seat"]: it["move"]["label"].removeprefix("Play ") for it in played[-4:]}
    assert names_in(trick) == [cards[seat] for seat in (1, 2, 3, 0)]
    assert names_in(trick.locator(".taker")) == [cards[taker]]
    check_dialog(visitor, visitor.button("Cards won"))


def test_a_capture_is_picked_card_by_card(visitor, referee):
    deal(visitor, "Scopa")
    while not (
        sums := [
            it
            for it in referee.list_moves(state=visitor.state()).moves
            if len(it.card_move.cards) > 2
        ]
    ):
        visitor.touch_at_random(1)
        assert visitor.has_a_choice(), "the game ended first"
    visitor.page.keyboard.press("Escape")
    names = {card.id: card.name for card in LIBRARY["Scopa"].custom.card_table.cards}
    for card in sums[0].card_move.cards:
        touch(visitor, visitor.page.locator(".card-table").get_by_role("button", name=names[card]))
    assert last_move(visitor, "scopa")["notation"] == sums[0].notation


def test_a_guard_asks_whom_and_then_what(visitor):
    client = Client()
    deals = ((it, client.new_game(game="courtiers", players=3, seed=it)) for it in "abcdefghij")
    seed = next(
        it
        for it, table in deals
        if any(
            move.card_move.verb == "guard" for move in client.list_moves(state=table.state).moves
        )
    )
    deal(visitor, "Courtiers", players=3, seed=seed)
    touch(visitor, visitor.hand.get_by_role("button", name="Guard").first)
    expect(visitor.prompt.locator(".choice")).to_have_text(["Wren", "Heron"])
    touch(visitor, visitor.prompt.get_by_role("button", name="Heron"))
    expect(visitor.prompt).to_contain_text("Play a Guard on Heron, naming the")
    touch(visitor, visitor.prompt.get_by_role("button", name="King"))
    assert last_move(visitor, "courtiers")["notation"] == "guard 2 king"


def test_a_card_with_two_uses_asks_which_and_a_pile_is_drawn_from_by_touch(visitor):
    deal(visitor, "Expeditions")
    touch(visitor, visitor.hand.locator(".choice").first)
    expect(visitor.prompt.locator(".choice")).to_contain_text(["Play the", "Discard the"])
    touch(visitor, visitor.prompt.locator(".choice").last)
    touch(visitor, visitor.page.locator(".middle").get_by_role("button", name="Draw from the deck"))
    [fresh] = names_in(visitor.hand.locator(".slot:has(.new)"))
    expect(visitor.page.locator(".story")).to_contain_text(f"You drew from the deck: {fresh}.")


def test_the_heat_map_has_a_column_for_each_hidden_zone(visitor):
    deal(visitor, "Courtiers", players=3)
    belief = visitor.take_hint()["belief"]
    heat = visitor.page.get_by_role("region", name="Who holds what")
    expect(heat.locator("th[scope=col]")).to_have_text(
        ["Cards", "Wren", "Heron", "Deck", "Reserve"]
    )
    rows = "rows => rows.map(it => [it.cells[0].innerText, it.cells[4].innerText])"
    shown = {
        card: float(it.strip("<>%")) for card, it in heat.locator("tr:has(td)").evaluate_all(rows)
    }
    assert shown == pytest.approx(
        {it["name"]: 100 * it["byPlay"]["others"]["aside"] for it in belief}, abs=1
    )


def test_options_are_controls_and_help_has_the_rules(visitor):
    form = visitor.open_form("Gin Rummy")
    expect(form.get_by_label("Oklahoma")).to_have_attribute("type", "checkbox")
    expect(form.get_by_label("Gin bonus")).to_have_attribute("max", "50")
    deal(
        visitor, "Gin Rummy", rules={"Knock card": 5, "Gin bonus": 30, "Play a match to 100": False}
    )
    options = view_of(visitor)["options"]
    assert (options["knock_card"], options["gin_bonus"]) == (5, 30)
    terms = visitor.page.get_by_role("list", name="This game").locator("li")
    expect(terms).to_have_text(["Beginner bots", "Knock card: 5", "Gin bonus: 30"])
    visitor.button("Help").click()
    rules = LIBRARY["Gin Rummy"].custom.card_table.rules.split("\n\n")[-1]
    expect(visitor.page.get_by_role("dialog")).to_contain_text(rules)


def test_hands_add_up_to_a_match_and_the_first_seat_goes_round(visitor):
    deal(visitor, "Courtiers")
    totals, firsts = [0, 0], []
    while True:
        visitor.touch_at_random(100)
        saved = visitor.saved("play/courtiers")
        totals = [total + score for total, score in zip(totals, saved["scores"], strict=True)]
        firsts.append(saved["played"][0]["seat"])
        expect(visitor.page.locator(".series .total td")).to_have_text(list(map(str, totals)))
        if max(totals) >= 4 and totals[0] != totals[1]:
            break
        if len(firsts) == 1:
            visitor.page.get_by_role("link", name="blindhand").click()
            visitor.page.get_by_role("link", name="Resume").click()
        visitor.button("Next hand").dispatch_event("click")
        expect(visitor.page.locator(".terms")).to_contain_text(f"Hand {len(firsts) + 1} of")
    assert firsts == [hand % 2 for hand in range(len(firsts))]
    expect(visitor.prompt).to_contain_text(
        "You win the match!" if totals[0] > totals[1] else "Wren wins the match."
    )
    expect(visitor.button("Next hand")).to_be_hidden()


def test_a_game_of_hearts_from_the_last_release_is_drawn_and_reviewed(visitor):
    sample = Path(__file__).parents[1] / "samples/table-storage-v2-under-way.json"
    stored = json.loads(sample.read_text())
    visitor.store(stored["stored"])
    visitor.page.goto(f"{visitor.url}/#play/hearts")
    visitor.has_a_choice()
    visitor.think_briefly()
    held = stored["views"]["play/hearts"]["custom"]["view"]["hand"]
    names = {card.id: card.name for card in LIBRARY["Hearts"].custom.card_table.cards}
    assert sorted(names_in(visitor.hand.locator(".fan"))) == sorted(names[card] for card in held)
    visitor.button("End game").click()
    visitor.button("Review my moves").click()
    visitor.page.locator(".verdict-strip button").first.click()
    expect(visitor.hand.locator(".fan .card")).to_have_count(13)
