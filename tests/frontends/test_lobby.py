"""Choosing a game and its house rules, and a table for a game that has none of its own."""

from playwright.sync_api import expect


def test_every_house_rule_is_on_offer(visitor, referee):
    games = {game.name: game for game in referee.list_games().games if game.house_rules}
    games["Companion for real cards"] = games["QUARTETnary"]
    assert len(games) == 12
    for title, game in games.items():
        names = (
            visitor.open_form(title)
            .locator(".rules [name]")
            .evaluate_all("a => a.map(it => it.name)")
        )
        idle = [] if title.startswith("Companion") else ["hostPassesTurn"]  # no host, against bots
        assert names == [f"rule {it.name}" for it in game.house_rules if it.name not in idle]


def test_house_rules_are_played_shown_explained_and_kept_for_the_next_game(visitor):
    rules = {"Cards in a hand": 3, "A lucky draw keeps the turn": False, "Ask for any rank": True}
    visitor.open_form("Go Fish").get_by_label("The game ends when").select_option(index=1)
    visitor.deal("Go Fish", level="Easy", rules=rules)
    sent = {"handSize": 3, "catchKeepsTurn": False, "askAnySet": True}
    sent["endsWhen"] = "ENDS_WHEN_DECK_EMPTY"
    assert visitor.state()["goFish"]["rules"] == sent
    expect(visitor.hand.get_by_role("button")).to_have_count(13)
    terms = visitor.page.get_by_role("list", name="This game").locator("li")
    shown = ["Easy bots", "Cards in a hand: 3", "any rank", "turn: no", "ends when"]
    expect(terms).to_contain_text(shown)
    visitor.button("Help").click()
    expect(visitor.page.get_by_role("dialog")).to_contain_text("You need not hold the rank")
    visitor.button("Close").click()

    visitor.click_at_random(200)
    first = visitor.saved("play/go-fish")["start"]
    visitor.act(visitor.button("Play again").click)
    assert visitor.state()["goFish"]["rules"] == sent
    expect(terms).to_contain_text(shown)
    assert visitor.saved("play/go-fish")["start"] != first


def test_a_deal_that_cannot_be_made_says_why_and_a_smaller_hand_mends_it(visitor):
    form = visitor.open_form("QUARTETnary", cards="awkward")
    form.get_by_role("button", name="Deal").click()
    expect(form.get_by_role("alert")).to_contain_text("cannot start")
    assert "quartets." not in form.get_by_role("alert").inner_text()
    visitor.forgive("400")
    visitor.deal("QUARTETnary", players=3, cards="awkward", rules={"Cards in a hand": 4})
    expect(visitor.hand).to_contain_text("4 cards")


def test_deal_works_on_the_address_of_a_game_that_was_never_saved(visitor):
    visitor.page.goto(f"{visitor.url}/#play/quartetnary")
    visitor.page.get_by_role("form", name="QUARTETnary", exact=True).get_by_role("button").click()
    assert visitor.has_a_choice()


def test_a_custom_game_is_played_on_the_plain_table(visitor, referee):
    visitor.deal("Crazy Eights")
    view = visitor.state()
    labels = [move.label for move in referee.list_moves(state=view).moves]
    expect(visitor.choices).to_have_text(labels)
    shown = visitor.page.get_by_role("region", name="What you see")
    expect(shown.locator("> dl > div > dt")).to_have_count(len(view["custom"]["view"]))
    expect(shown.locator("div:has(> dt:text-is('Hand sizes')) dd dt")).to_have_text(["You", "Wren"])
    expect(shown.locator("div:has(> dt:text-is('Turn')) dd")).to_have_text("You")
    best = visitor.take_hint()["candidates"][0]["move"]["label"]
    expect(visitor.prompt.locator(".hinted")).to_have_text(best)

    visitor.click_at_random(300)
    scores = visitor.result.locator("b").all_inner_texts()
    assert sorted(map(int, scores)) == sorted(visitor.replay(referee).scores)


def test_a_custom_games_own_refusal_is_given_in_its_authors_words(visitor):
    form = visitor.open_form("Crazy Eights", rules={"Hand size": 20})
    form.get_by_role("button", name="Deal").click()
    refusal = "The game cannot start. Hand size must be from 1 to 8."
    expect(form.get_by_role("alert")).to_have_text(refusal)
    visitor.forgive("400")


def test_help_follows_the_house_rules(visitor):
    visitor.deal("Go Fish", rules={"A book is": "A pair"})
    visitor.button("Help").click()
    expect(visitor.page.get_by_role("dialog")).to_contain_text("each of a pair")
    assert "four" not in visitor.page.get_by_role("dialog").inner_text()
