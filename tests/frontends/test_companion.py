"""Companion mode, fed with games that the referee deals in place of real cards."""

import random
from collections import Counter

import pytest
from google.protobuf.json_format import MessageToDict
from playwright.sync_api import expect

from blindhand.client import Client
from tests.frontends.real_table import NAMES, Companion, real_game


def comparable(view):
    """A draw and a lay may be logged in either order, and empty lists may be left out."""
    players = [{key: value for key, value in it.items() if value != []} for it in view["players"]]
    events = Counter(
        repr([(kind, sorted(item for item in fields.items() if item != ("caught", False)))])
        for event in view.get("log", [])
        for kind, fields in event.items()
    )
    return players, view.get("toMove"), view["deckSize"], events


def is_between_rivals(step):
    return step.ask and 0 not in (step.ask["seat"], step.ask["target"])


def play_through(companion, steps, enter):
    """`enter` taps in each step, well or badly. Every turn has a hint, and the scores are true."""
    own_turns = 0
    for number, step in enumerate(steps):
        if step.ask and step.ask["seat"] == 0:
            companion.give_turn_to(0)
            hand = steps[number - 1].view["players"][0]["hand"]
            sets = [companion.sets[card.split("/")[0]] for card in hand]
            wanted = [card.name for each in sets for card in each.cards if card.id not in hand]
            assert companion.hinted_card().removeprefix("Ask for ") in wanted
            own_turns += 1
        enter(number, step)
    assert own_turns > 10
    shown = companion.visitor.result.locator("li").all_inner_texts()
    assert sorted(shown) == sorted(f"{NAMES[at]} {it}" for at, it in enumerate(steps[-1].scores))


def test_a_whole_game_with_a_third_of_the_rivals_asks_dropped(visitor, referee):
    companion, rng, dropped = Companion(visitor, referee), random.Random(1), Counter()

    def enter(_, step):
        if not is_between_rivals(step) or rng.random() > 1 / 3:
            companion.enter(step)
            return
        is_noticed = rng.random() < 0.5
        dropped[step.ask["hit"], is_noticed] += 1
        if is_noticed:
            companion.tap("I missed that")
        companion.enter_lays(step.lays)

    play_through(companion, real_game(Client(), 3, seed=1), enter)
    assert len(dropped) == 4, "hits and misses, each noticed and not"


def test_a_whole_game_with_a_card_mistyped_and_mended_ten_entries_later(visitor, referee):
    companion, steps = Companion(visitor, referee), real_game(Client(), 3, seed=3)
    slip = next(at for at, step in enumerate(steps) if is_between_rivals(step) and step.ask["hit"])
    card = steps[slip].ask["card"]
    wrong = "hadean/1" if not card.startswith("hadean") else "archean/1"
    lines, dialog = visitor.page.locator(".story .entry"), visitor.page.get_by_role("dialog")
    place, taps = None, []

    def enter(number, step):
        nonlocal place
        if number == slip:
            place = lines.count()
            companion.enter_ask(**step.ask | {"card": wrong})
            companion.enter_lays(step.lays)
            return
        companion.enter(step)
        if place and not taps and lines.count() > place + 10:
            set_name, card_name = companion.path_to(card)
            taps.append(lines.nth(lines.count() - 1 - place))
            taps.append(dialog.get_by_role("button", name=companion.path_to(wrong)[1]))
            taps.append(dialog.get_by_role("button", name=set_name, exact=True))
            taps.append(dialog.get_by_role("button", name=card_name))
            for button in taps:
                button.click()
            expect(dialog).to_be_hidden()
            assert comparable(visitor.state()["quartets"]) == comparable(step.view)
            assert not visitor.overflows_sideways()

    play_through(companion, steps, enter)
    assert len(taps) == 4
    assert visitor.page.locator("main u").count() == 0


def test_a_whole_game_with_a_rule_broken_and_sets_noticed_late(visitor, referee):
    companion, steps = Companion(visitor, referee), real_game(Client(), 3, 4, breaks_a_rule_at=9)
    late, cautions = [], []
    caution = visitor.page.locator(".advice .caution")

    def enter(_, step):
        if caution.count():
            cautions.append(caution.inner_text())
            caution.get_by_role("button", name="Leave it").dispatch_event("click")
            expect(caution).to_be_hidden()
        if step.ask:
            companion.enter_ask(**step.ask)
        companion.enter_own_cards(step.cards)
        companion.enter_lays(late)
        is_late = step is not steps[-1] and step.view["toMove"] != 0
        late[:] = step.lays if is_late else []
        companion.enter_lays([] if is_late else step.lays)

    play_through(companion, steps, enter)
    assert cautions
    assert not [text for text in cautions if "log[" in text or "seat " in text.lower()]


def test_what_seems_impossible_is_entered_with_a_warning_that_leads_to_its_entry(visitor, referee):
    companion = Companion(visitor, referee)
    hand = [f"hadean/{n}" for n in (1, 2, 3)] + [f"{it}/1" for it in list(companion.sets)[1:5]]
    companion.enter_own_cards(hand)
    companion.enter_ask(0, 2, "hadean/4", hit=True)
    companion.enter_ask(0, 1, "archean/2", hit=False)
    companion.enter_own_cards(["permian/1"])
    expect(visitor.prompt.get_by_role("button", name="Hadean")).to_contain_class("unlikely")
    companion.enter_ask(1, 2, "hadean/1", hit=False)  # of a set that lies on the table
    companion.enter_ask(2, 1, "triassic/1", hit=False)

    assert companion.hinted_card()
    expect(visitor.page.locator(".story .entry", has_text="seems wrong")).to_contain_text(
        "Hadean 1"
    )
    expect(visitor.page.locator(".caution")).to_contain_text(NAMES[1])
    assert visitor.page.locator(".laid .chip").all_inner_texts() == ["Hadean"]
    visitor.button("Mend it").click()
    companion.tap("Remove it")
    visitor.page.locator(".story .entry").first.click()
    companion.tap("An ask", NAMES[1], "Jurassic", "Didn't hear which", NAMES[2], "No")
    assert companion.hinted_card()
    expect(visitor.page.locator(".caution")).to_be_hidden()
    unheard = {"seat": 1, "target": 2, "unheard": True, "set": "jurassic", "hit": False}
    assert visitor.state()["quartets"]["log"][-4:-2] == [{"ask": unheard}, {"draw": {"seat": 1}}]


def test_an_owners_card_names_reach_the_hints_and_outlast_the_game(visitor, referee):
    companion = Companion(visitor, referee, rules={"Cards in a hand": 2})
    visitor.button("Card names").click()
    for number, name in enumerate(["Same", "Same", "<u>Three</u>", "Four"], 1):
        visitor.page.get_by_label(f"Hadean {number}").fill(f"My {name}")
    visitor.button("Close").click()
    companion.tap("Hadean", "My <u>Three</u>", "Hadean", "My Four")
    expect(visitor.page.locator(".candidates h3").first).to_contain_text("My Same")
    expect(visitor.page.get_by_role("list", name="This game")).to_contain_text("2")

    visitor.page.once("dialog", lambda dialog: dialog.accept())
    Companion(visitor, referee).tap("Hadean", "My Four")


def test_a_slip_between_two_rivals_leaves_the_persons_hand_alone(visitor, referee):
    companion = Companion(visitor, referee, rules={"Cards in a hand": 2})
    companion.enter_own_cards(["hadean/1", "permian/2"])
    companion.enter_ask(1, 2, "hadean/1", hit=True)
    assert visitor.state()["quartets"]["players"][0]["hand"] == ["hadean/1", "permian/2"]


def test_an_empty_hand_is_not_taken_for_a_hidden_one_after_a_gap(visitor, referee):
    rules = {"Cards in a hand": 1, "Empty hands draw at once": False}
    companion = Companion(visitor, referee, rules=rules)
    companion.enter_own_cards(["hadean/1"])
    companion.enter_ask(1, 0, "hadean/1", hit=True)
    state = visitor.state()
    assert {"gap": {}} in state["quartets"]["log"]
    assert referee.hint(state=state, seat=0, lenient_log=True).hand_sizes[0] == 0


def test_who_starts_stays_while_names_are_edited(visitor):
    form = visitor.open_form("Companion for real cards")
    others, starter = form.get_by_label("The others"), form.get_by_label("Who starts")
    others.fill("Ann, Bo")
    starter.select_option(label="Bo")
    for text, place in (("Ann, Bob", "2"), ("Cy, Ann, Bob", "3")):
        others.fill(text)
        expect(starter).to_have_value(place)


def _final_scores(companion):
    return sorted(companion.visitor.result.locator("li").all_inner_texts())


@pytest.mark.parametrize("unheard", [0, 4])
def test_the_last_sets_count_though_the_game_was_ended_before_they_were_entered(
    visitor, referee, unheard
):
    games = (real_game(Client(), 3, seed) for seed in range(20))
    steps = next(it for it in games if it[-1].lays)
    companion = Companion(visitor, referee)
    *told, last = steps[: len(steps) - unheard]
    companion.skip_to(told)
    companion.enter_ask(**last.ask)
    companion.tap("More…", "The game is over")
    owners = {
        it: seat
        for seat, each in enumerate(steps[-1].view["players"])
        for it in each.get("laid", [])
    }
    assert companion.question.startswith("Who laid") == bool(unheard)
    for name, seat in sorted(owners.items(), key=lambda it: list(companion.sets).index(it[0])):
        if companion.question == f"Who laid {companion.sets[name].name}?":
            companion.tap(NAMES[seat])
    assert _final_scores(companion) == sorted(
        f"{NAMES[at]} {it}" for at, it in enumerate(steps[-1].scores)
    )


def test_slips_about_the_persons_own_cards_are_marked_each_time_and_take_no_card(visitor, referee):
    companion = Companion(visitor, referee, rules={"Cards in a hand": 2})
    marked, caution = visitor.page.locator(".story .odd"), visitor.page.locator(".advice .caution")
    companion.enter_own_cards(["hadean/1", "hadean/1", "permian/2"])
    expect(caution).to_contain_text("entered twice")
    for count in (2, 3):
        caution.get_by_role("button", name="Leave it").dispatch_event("click")
        expect(caution).to_be_hidden()
        companion.enter_lays([{"seat": 1, "set": "hadean"}])
        expect(caution).to_contain_text("You hold a card of Hadean")
        expect(marked).to_have_count(count)
    companion.enter_ask(1, 2, "permian/2", hit=True)
    expect(caution).to_contain_text(f"You hold {companion.path_to('permian/2')[1]}")
    assert visitor.state()["quartets"]["players"][0]["hand"] == ["hadean/1", "permian/2"]


def test_missed_turns_raise_no_warning_and_their_draws_are_counted(visitor, referee):
    companion = Companion(visitor, referee, rules={"Cards in a hand": 2})
    companion.enter_own_cards(["hadean/1", "permian/2"])
    companion.enter_ask(0, 1, "hadean/2", hit=False)
    companion.enter_own_cards(["permian/1"])
    companion.tap("I missed that", "It's my turn")
    assert companion.hinted_card()
    expect(visitor.page.locator(".advice .caution")).to_be_hidden()
    expect(visitor.page.locator(".seats header span")).to_have_text(["about 3 cards"] * 2)


def test_a_card_that_was_handed_over_is_asked_for_and_the_editor_goes_back(visitor, referee):
    companion = Companion(visitor, referee, rules={"Cards in a hand": 2})
    companion.enter_own_cards(["hadean/1", "permian/2"])
    companion.give_turn_to(1)
    assert companion.tap("Didn't hear the card", "You", "Yes") == "Which card did you hand over?"
    visitor.prompt.get_by_role("button", name="Hadean 1").click()
    assert visitor.state()["quartets"]["players"][0]["hand"] == ["permian/2"]
    visitor.page.locator(".story .entry").first.click()
    companion.tap("An ask", "Back", "Remove it")
    assert len(visitor.state()["quartets"]["players"][0]["hand"]) == 2


def test_a_long_name_gets_hints_and_a_name_being_typed_outlasts_a_reload(visitor, referee):
    others = {"The others, from your left": "Bartholomew " * 7, "Cards in a hand": 1}
    companion = Companion(visitor, referee, rules=others)
    companion.enter_own_cards(["hadean/1"])
    assert companion.hinted_card()
    visitor.button("Card names").click()
    visitor.page.get_by_label("Hadean 1").press_sequentially("Mine")
    expect(visitor.button("Done")).to_be_attached()
    visitor.page.reload()
    expect(visitor.hand).to_contain_text("Mine")


def test_the_last_draw_of_an_early_ending_is_no_error(visitor, referee):
    rules = {"Cards in a hand": 15, "The game ends when": "The deck is empty"}
    companion = Companion(visitor, referee, rules=rules)
    *told, last = real_game(Client(), 3, 1, {"handSize": 15, "endsWhen": "ENDS_WHEN_DECK_EMPTY"})
    companion.skip_to(told)
    companion.enter(last)
    expect(visitor.page.locator(".advice")).to_contain_text("nothing more to ask")
    companion.tap("The game is over")
    expect(visitor.result).to_be_visible()


_FOLLOW = """async ([info, game, steps]) => {
    const { withDefaults } = await import("./house-rules.js");
    const { Tracker } = await import("./games/quartets/companion/tracker.js");
    const { deckOf } = await import("./games/quartets/deck.js");
    const deck = deckOf(info.components[0]);
    const rules = withDefaults(info, game.rules, game.names.length);
    const tracker = new Tracker(deck, { ...game, rules, entries: [] });
    return steps.map(({ ask, cards, lays }) => {
        if (ask && !tracker.mayAsk(ask.seat, deck.card.get(ask.card))) throw new Error("faded");
        if (ask) tracker.enter({ ask });
        for (const card of cards) tracker.enter({ card });
        for (const lay of lays) tracker.enter({ lay });
        const { log, ...view } = tracker.state;
        const isDone = tracker.isOver || tracker.seemsOver;
        return { ...view, toMove: isDone ? null : view.toMove, events: log.length };
    }).concat([JSON.parse(JSON.stringify(tracker.state))]);
}"""

HOUSE_RULES = [
    {},
    {"turnToAsked": True, "handSize": 4},
    {"dealAll": True},
    {"catchKeepsTurn": True, "refillSize": 0, "handSize": 2},
    {"refillAtOnce": False, "handSize": 1},
    {"oneAskPerTurn": True, "endsWhen": "ENDS_WHEN_DECK_EMPTY"},
    {"endsWhen": "ENDS_WHEN_HAND_EMPTY", "askHeldCards": True},
    {"refillAtOnce": False, "refillEndsTurn": True, "handSize": 1},
]


def test_a_faultless_game_needs_no_correction_under_any_house_rules(visitor):
    """The companion's guesses at whose turn it is and who draws are the referee's, at each ask."""
    client = Client()
    [info] = (MessageToDict(it) for it in client.list_games().games if it.id == "quartetnary")
    visitor.page.goto(visitor.url)
    for players, rules in zip([*range(2, 9), 3], HOUSE_RULES, strict=True):
        steps = real_game(client, players, players, rules, starter=players // 2)
        setup = {"names": ["?"] * players, "starter": players // 2, "rules": rules}
        entries = [{"ask": it.ask, "cards": it.cards, "lays": it.lays} for it in steps]
        *views, last = visitor.page.evaluate(_FOLLOW, [info, setup, entries])
        for view, step in zip(views, steps, strict=True):
            assert comparable(view)[:3] == comparable(step.view)[:3], rules
            assert view["events"] == len(step.view.get("log", [])), rules
        assert comparable(last)[3] == comparable(steps[-1].view)[3], rules
