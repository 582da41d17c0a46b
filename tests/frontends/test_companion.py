"""Companion mode, fed with games that the referee deals in place of real cards."""

import itertools
import random
from collections import Counter

import pytest
from google.protobuf.json_format import MessageToDict
from playwright.sync_api import expect

from blindhand.client import Client
from tests.frontends.visitor import PHONE

NAMES = ["You", "<u>Left</u>", "Right"]


def real_game(client, players, seed, **request):
    """Yields (what the person must enter, the view afterwards) for the deal and each ask."""
    rng = random.Random(seed)
    table = client.new_game(game="quartetnary", players=players, seed=str(seed), **request)
    state = table.state.quartets
    before, events = None, state.log
    entries = [{"card": card} for card in _dealt_hand(client, state)]
    while True:
        for event in events:
            if event.HasField("ask"):
                ask = event.ask
                entries.append({"ask": {"target": ask.target, "card": ask.card, "hit": ask.hit}})
            elif event.HasField("draw"):
                card = before.deck.pop(0)
                entries += [{"card": card}] if event.draw.seat == 0 else []
            elif event.lay.seat != 0:
                entries.append({"lay": {"seat": event.lay.seat, "set": event.lay.set}})
        yield entries, MessageToDict(client.view(state=table.state, seat=0).state.quartets)
        if table.over:
            return
        baseline = rng.choice(["random", "counter", "counter"])
        move = client.choose_move(state=table.state, baseline=baseline, seed=seed).move
        before, table = state, client.apply_move(state=table.state, move=move)
        state = table.state.quartets
        entries, events = [], state.log[len(before.log) :]


def game_with_an_early_lay():
    """The first dozen asks of a game in which a rival lays one set, after a draw."""
    client = Client()
    for seed in range(1000):
        steps = list(itertools.islice(real_game(client, 3, seed), 13))
        laying = [entries for entries, _ in steps if any("lay" in entry for entry in entries)]
        if len(laying) == 1 and laying[0][0].get("ask", {}).get("hit") is False:
            return iter(steps)
    raise AssertionError("no such game")


def _dealt_hand(client, state):
    you = state.players[0]
    return [*you.hand, *(f"{name}/{number}" for name in you.laid for number in range(1, 5))]


def comparable(view):
    """A draw and a lay may be logged in either order, and empty lists may be left out."""
    players = [{key: value for key, value in it.items() if value != []} for it in view["players"]]
    events = Counter(
        repr(sorted((k, sorted(v.items())) for k, v in e.items())) for e in view.get("log", [])
    )
    return players, view.get("toMove"), view["deckSize"], events


class Companion:
    def __init__(self, visitor, referee):
        self.visitor, self.prompt = visitor, visitor.prompt
        self.lays_tapped = 0
        [game] = (game for game in referee.list_games().games if game.id == "quartetnary")
        self.sets = {each.id: each for each in game.components[0].quartets.sets}
        form = visitor.open_form("Companion for real cards")
        form.get_by_label("The others").fill(", ".join(NAMES[1:]))
        form.get_by_role("button", name="Begin").click()

    def tap(self, name):
        self.prompt.get_by_role("button", name=name, exact=True).click()

    def card_name(self, card):
        name, number = card.split("/")
        return self.sets[name].cards[int(number) - 1].name

    def tap_card(self, card):
        self.tap(self.sets[card.split("/")[0]].name)
        self.tap(self.card_name(card))

    def enter(self, entry):
        if "card" in entry:
            self.tap_card(entry["card"])
        elif "lay" in entry:
            name = self.sets[entry["lay"]["set"]].name
            if not self.visitor.page.locator(".laid .chip", has_text=name).count():
                self.tap(f"{NAMES[entry['lay']['seat']]} laid a set")
                self.tap(name)
                self.lays_tapped += 1
        else:
            self.enter_ask(**entry["ask"])

    def enter_ask(self, target, card, hit):
        if "Your turn" in self.prompt.inner_text():
            self.visitor.hand.get_by_role("button", name=f"Ask for {self.card_name(card)}").click()
        else:
            self.tap_card(card)
        if "Whom" in self.prompt.inner_text():
            self.tap(NAMES[target])
        if target != 0:
            self.tap("Yes" if hit else "No")

    def view(self):
        return comparable(self.visitor.state()["quartets"])


def test_a_real_game_is_tapped_in_hinted_undone_and_reloaded_on_a_phone(visitor, referee):
    visitor.page.set_viewport_size(PHONE)
    companion = Companion(visitor, referee)
    game = game_with_an_early_lay()
    entries, dealt = next(game)
    for entry in entries:
        companion.enter(entry)
    expect(visitor.page.locator(".candidates > li").first).to_contain_text("Ask ")
    expect(visitor.page.get_by_role("region", name="Who holds what")).to_contain_text(NAMES[1])

    companion.enter_ask(1, legal_card(referee, dealt), hit=True)
    assert companion.view() != comparable(dealt)
    companion.tap("Undo")
    assert companion.view() == comparable(dealt)

    steps = list(game)
    for entries, _ in steps:
        for entry in entries:
            companion.enter(entry)
    assert companion.lays_tapped == 1
    visitor.page.reload()
    assert companion.view() == comparable(steps[-1][1])
    expect(visitor.page.get_by_role("region", name="Who holds what")).to_be_visible()
    assert visitor.page.locator(".caution, main u").count() == 0
    assert not visitor.overflows_sideways()


def legal_card(referee, view):
    return referee.list_moves(state={"quartets": view}).moves[0].quartets.card


def test_a_slip_gets_a_warning_until_it_is_undone(visitor, referee):
    companion = Companion(visitor, referee)
    entries, dealt = next(real_game(referee, players=3, seed=1))
    for entry in entries:
        companion.enter(entry)
    card = legal_card(referee, dealt)
    companion.enter_ask(1, card, hit=False)
    companion.tap_card(card)  # drawn, so in the person's own hand
    held = dealt["players"][0]["hand"]
    unseen = next(name for name in companion.sets if not any(name in each for each in held))
    companion.enter_ask(2, f"{unseen}/1", hit=False)
    companion.enter_ask(1, f"{unseen}/2", hit=True)
    companion.enter_ask(1, f"{unseen}/3", hit=True)
    expect(visitor.page.get_by_role("region", name="Who holds what")).to_be_visible()
    companion.enter_ask(0, f"{unseen}/1", hit=False)
    companion.enter_ask(2, legal_card(referee, visitor.state()["quartets"]), hit=False)
    companion.tap_card(f"{unseen}/4")  # but the asks have shown that Right holds it
    expect(visitor.page.get_by_text("This cannot have happened")).to_be_visible()
    companion.tap("Undo")
    expect(visitor.page.get_by_text("This cannot have happened")).to_be_hidden()


_FOLLOW = """async ([components, game, steps]) => {
    const { Tracker } = await import("./games/quartets/tracker.js");
    const { deckOf } = await import("./games/quartets/deck.js");
    const [deck, entries] = [deckOf(components), []];
    const now = () => new Tracker(deck, { ...game, entries });
    for (const entry of steps) {
        const tracker = now();
        const { card, ask, lay } = entry;
        if (lay && tracker.laid[lay.seat].includes(lay.set)) continue;
        const isOffered = card ? tracker.unnamed > 0 && tracker.isUnplaced(deck.card.get(card))
            : ask ? tracker.unnamed === 0 && tracker.canAsk(tracker.toMove, deck.card.get(ask.card))
            : tracker.mayLay.includes(lay.seat) && tracker.canLay(lay.seat, deck.set.get(lay.set));
        if (!isOffered) throw new Error(`not offered: ${JSON.stringify(entry)}`);
        entries.push(entry);
    }
    return JSON.parse(JSON.stringify(now().view));
}"""


@pytest.mark.parametrize("rule", [None, "turnToAsked", "dealAll"])
def test_the_tracker_follows_whole_games_at_every_player_count(visitor, rule):
    """Its last position before the end must also be one that the bot accepts."""
    client, rules = Client(), {rule: True} if rule else {}
    [game] = (game for game in client.list_games().games if game.id == "quartetnary")
    components = MessageToDict(game.components[0])
    visitor.page.goto(visitor.url)
    for players in range(2, 9):
        setup = {"names": ["?"] * players, "starter": players // 2, "rules": rules}
        request = {"start_seat": setup["starter"], "quartets": {"rules": rules}}
        steps = list(real_game(client, players, seed=players, **request))
        for length in (len(steps), len(steps) // 2, len(steps) - 1):
            entries = list(itertools.chain.from_iterable(each for each, _ in steps[:length]))
            view = visitor.page.evaluate(_FOLLOW, [components, setup, entries])
            assert comparable(view) == comparable(steps[length - 1][1])
        assert not client.hint(state={"quartets": view}, seat=0, limits={"playouts": 1}).warnings
