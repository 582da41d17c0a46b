"""The page while its server is down or hangs."""

import signal

from playwright.sync_api import expect

from tests.frontends.real_table import Companion

_IS_KEPT = """async () => {
    await navigator.serviceWorker.ready;
    while (!(await caches.match("app.js"))) await new Promise((done) => setTimeout(done, 20));
}"""


def test_the_page_reloads_with_no_server_and_goes_on_later(newcomer, start_server, referee):
    visitor, server = newcomer, start_server("--workers", 1)
    visitor.url = server.http
    visitor.deal("Go Fish")
    hand = visitor.hand.locator(".playing-card").count()
    companion = Companion(visitor, referee, rules={"Cards in a hand": 2})
    visitor.page.evaluate(_IS_KEPT)
    server.process.terminate()
    server.process.wait()

    visitor.page.reload()
    expect(visitor.banner).to_contain_text("The server is away")
    expect(visitor.prompt).to_contain_text("Enter your hand")
    companion.tap()
    companion.enter_own_cards(["hadean/1", "permian/2"])
    companion.enter_ask(0, 1, "hadean/2", hit=True)
    visitor.page.goto(f"{visitor.url}/#play/go-fish")
    visitor.page.reload()
    expect(visitor.hand.locator(".playing-card")).to_have_count(hand)

    start_server("--http-port", server.http.rpartition(":")[2])
    assert visitor.has_a_choice()
    expect(visitor.banner).to_be_empty()
    visitor.page.goto(f"{visitor.url}/#companion/quartetnary")
    expect(visitor.page.locator(".story li")).to_have_count(3)
    assert companion.hinted_card()
    visitor.forgive("net::ERR_")


def test_it_says_when_the_server_hangs_and_then_goes_on(newcomer, server):
    visitor = newcomer
    visitor.deal("Go Fish")
    visitor.page.clock.install()
    server.process.send_signal(signal.SIGSTOP)
    try:
        visitor.click_at_random(1)
        visitor.page.clock.fast_forward(5000)
        expect(visitor.banner).to_contain_text("slow to answer")
    finally:
        server.process.send_signal(signal.SIGCONT)
    expect(visitor.page.locator(".story li").last).to_contain_text("You asked")
    expect(visitor.banner).to_be_empty()


def test_a_review_waits_for_the_server(visitor):
    visitor.deal("Go Fish")
    visitor.click_at_random(2)
    visitor.has_a_choice()
    visitor.button("End game").click()
    visitor.page.route("**/StreamReview", lambda route: route.abort())
    visitor.button("Review my moves").click()
    expect(visitor.banner).to_contain_text("The server is away")
    visitor.page.unroute("**/StreamReview")
    expect(visitor.page.get_by_text("2 moves:")).to_be_visible()
    expect(visitor.banner).to_be_empty()
    visitor.forgive("net::ERR_")
