"""Every screen, at a phone's width and a laptop's: axe-core, and what it cannot see."""

from pathlib import Path

import pytest
from google.protobuf.json_format import MessageToDict
from playwright.sync_api import expect

from blindhand.client import Client
from tests.frontends.real_table import Companion, real_game
from tests.frontends.test_saved_games import open_saved
from tests.frontends.visitor import DESKTOP, PATIENCE_MS, PHONE

AXE = Path(__file__).parents[2] / "clients/js/node_modules/axe-core/axe.min.js"

_FAULTS = """async (withAxe) => {
    const all = [...document.querySelectorAll("body *")];
    const hasText = (it) => [...it.childNodes].some((node) => node.data?.trim());
    const isTiny = (it) => hasText(it) && parseFloat(getComputedStyle(it).fontSize) < 11.5;
    const prompt = document.querySelector(".prompt");
    const covers = prompt && getComputedStyle(prompt).position === "sticky";
    const found = withAxe ? await axe.run({ resultTypes: ["violations"] }) : { violations: [] };
    return [
        ...found.violations
            .filter(({ impact }) => ["serious", "critical"].includes(impact))
            .flatMap(({ id, nodes }) => nodes.map((it) => [id, it.html, it.failureSummary])),
        ...all.filter(isTiny).map((it) => `too small: ${it.outerHTML}`),
        ...all.filter((it) => it.title).map((it) => `only on hover: ${it.outerHTML}`),
        ...(document.documentElement.scrollWidth > innerWidth ? ["wider than the screen"] : []),
        ...(covers && prompt.offsetHeight > innerHeight / 4 ? ["the prompt covers the page"] : []),
    ];
}"""


def check(visitor, phone=PHONE):
    """Colours and markup are the same at both widths, so axe-core runs at one."""
    page = visitor.page
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())

    for size in (DESKTOP, phone):
        page.set_viewport_size(size)
        assert page.evaluate(_FAULTS, size is phone)[:5] == [], size


def check_dialog(visitor, opener):
    opener.dispatch_event("click")
    check(visitor)
    visitor.page.keyboard.press("Escape")


def saved_game(client, level):
    """Books of Time at its end, as the page would have saved it."""
    start = table = client.new_game(game="books-of-time", players=3, seed="picture", start_seat=0)
    played = []
    while not table.over:
        seat, move = table.to_move, client.choose_move(state=table.state, level=level, seed=1).move
        table = client.apply_move(
            state=table.state, move=move, seat_names=["You", "Wren", "Heron"], viewer=0
        )
        told = MessageToDict(table)
        played.append({"seat": seat} | {key: told[key] for key in ("move", "events", "endsTurn")})
    saved = {key: told.get(key) for key in ("state", "toMove", "over", "scores", "winners")}
    terms = {"level": f"LEVEL_{level.upper()}", "players": 3}
    return saved | {
        "version": 2,
        "terms": terms,
        "start": MessageToDict(start.state),
        "played": played,
    }


def test_the_lobby(visitor):
    visitor.open_form("Go Fish")
    check(visitor)


@pytest.mark.parametrize(
    ("title", "options"),
    [
        ("QUARTETnary", {"players": 8}),
        ("QUARTETnary", {"cards": "awkward"}),
        ("Go Fish", {"players": 6, "rules": {"Ask for any rank": True}}),
        ("Crazy Eights", {"players": 4}),
        ("Oh Hell", {"players": 7}),
    ],
)
def test_a_table_with_a_hint(visitor, title, options):
    visitor.deal(title, **options)
    visitor.click_at_random(4)
    visitor.take_hint()
    check(visitor)


def test_books_of_time_and_its_dialogs(visitor):
    visitor.deal("Books of Time", players=4)
    check(visitor)
    visitor.click_until(visitor.button("Turn pages…", exact=True))
    visitor.take_hint()
    visitor.button("Turn pages…").click()
    check(visitor)
    for name in ("Look through", "Help", "Request"):
        check_dialog(visitor, visitor.button(name).first)


def test_the_end_of_a_game_and_its_review(visitor):
    open_saved(visitor, "play/go-fish")
    visitor.button("Review my moves").click()
    expect(visitor.page.get_by_text("Pick one to see the table")).to_be_visible()
    check(visitor)


def test_the_score_sheet_and_a_review_of_books_of_time(visitor):
    visitor.store({"blindhand.play/books-of-time": saved_game(Client(), level="beginner")})
    visitor.page.goto(f"{visitor.url}/#play/books-of-time")
    expect(visitor.page.get_by_role("table", name="Score sheet")).to_be_visible()
    check(visitor)
    visitor.button("Review my moves").click()
    summary = visitor.page.get_by_text("Pick one to see the table")
    expect(summary).to_be_visible(timeout=4 * PATIENCE_MS)  # it searches fifteen turns
    visitor.page.locator(".verdicts > li", has_text="Better:").get_by_role("button").first.click()
    expect(visitor.page.locator(".verdicts .shown .plan")).to_be_visible()
    check(visitor)


def test_the_companion_and_its_dialogs(visitor, referee):
    companion = Companion(visitor, referee)
    for step in real_game(Client(), 3, seed=1)[:5]:
        companion.enter(step)
    held = visitor.state()["quartets"]["players"][0]["hand"][0]
    companion.tap("More…", "I drew a card", *companion.path_to(held))
    expect(visitor.page.locator(".advice .caution")).to_be_visible()
    check(visitor)
    check_dialog(visitor, visitor.page.locator(".story .entry").nth(1))
    check_dialog(visitor, visitor.button("Card names"))
    companion.tap("More…")
    check_dialog(visitor, visitor.button("Count the cards"))
