"""A game with real cards, dealt by the referee, and a person who taps it into the companion."""

import random
from dataclasses import dataclass, field

from google.protobuf.json_format import MessageToDict
from playwright.sync_api import expect

from tests.frontends.visitor import PHONE

NAMES = ["You", "<u>Left</u>", "Right", "Far"]

_TAP = """texts => {
    for (const text of texts) {
        const within = document.querySelector("dialog[open]") ?? document.querySelector(".prompt");
        const isIt = (it) => [it, it.lastChild].some((part) => part.textContent === text);
        const button = [...within.querySelectorAll("button")].find(isIt);
        if (!button) throw new Error(`no "${text}" in: ${within.innerText}`);
        button.click();
    }
    return document.querySelector(".prompt > p").textContent;
}"""


_HINTED = """async () => {
    const hint = () => document.querySelector(".advice");
    while (hint().ariaBusy === "true") await new Promise((resolve) => setTimeout(resolve, 10));
    if (!hint().querySelector(".candidates")) throw new Error(hint().innerText);
    return document.querySelector(".hand .hinted").ariaLabel;
}"""
_ASK = """label => {
    [...document.querySelectorAll(".hand button")].find((it) => it.ariaLabel === label).click();
}"""


@dataclass
class Step:
    """The deal or one ask, with all that followed from it."""

    view: dict
    scores: list
    ask: dict | None = None
    cards: list = field(default_factory=list)  # that came to seat 0 from the deck
    lays: list = field(default_factory=list)  # by the other seats


def real_game(client, players, seed, rules=None, starter=0, breaks_a_rule_at=None):
    """At that ask or soon after, a rival asks for a set of which it holds none."""
    rng = random.Random(seed)
    setup = {"rules": (rules or {}) | ({"askAnySet": True} if breaks_a_rule_at else {})}
    table = client.new_game(
        game="quartetnary", players=players, seed=str(seed), start_seat=starter, quartets=setup
    )
    state, before = table.state.quartets, None
    you = state.players[0]
    dealt = [f"{name}/{number}" for name in you.laid for number in range(1, 5)] + list(you.hand)
    steps = []
    while True:
        view = MessageToDict(client.view(state=table.state, seat=0).state.quartets)
        steps.append(Step(view, list(table.scores), cards=[] if before else dealt))
        _read_events(steps[-1], state.log[len(before.log) if before else 0 :], before)
        if table.over:
            return steps
        held = {_set_of(card) for card in state.players[table.to_move].hand}
        moves = client.list_moves(state=table.state).moves
        fair = [move for move in moves if _set_of(move.quartets.card) in held]
        if breaks_a_rule_at and len(steps) > breaks_a_rule_at and table.to_move != 0:
            move = next(move for move in moves if move not in fair)
            breaks_a_rule_at = None
        else:
            baseline = rng.choice(["random", "counter", "counter", "counter"])
            asked = {"state": table.state, "legal_moves": fair, "seed": rng.getrandbits(31)}
            move = client.choose_move(baseline=baseline, **asked).move
        before, table = state, client.apply_move(state=table.state, move=move)
        state = table.state.quartets


def _set_of(card):
    return card.split("/")[0]


def _read_events(step, events, before):
    for event in events:
        if event.HasField("ask"):
            step.ask = MessageToDict(event.ask)
        elif event.HasField("draw"):
            card = before.deck.pop(0)
            if event.draw.caught:
                step.ask["caught"] = True
            elif event.draw.seat == 0:
                step.cards.append(card)
        elif event.lay.seat != 0:
            step.lays.append(MessageToDict(event.lay))


class Companion:
    def __init__(self, visitor, referee, players=3, rules=None):
        self.visitor, self.page = visitor, visitor.page
        self.page.set_viewport_size(PHONE)
        [game] = (game for game in referee.list_games().games if game.id == "quartetnary")
        self.sets = {each.id: each for each in game.components[0].quartets.sets}
        others = {"The others, from your left": ", ".join(NAMES[1:players])}
        form = visitor.open_form("Companion for real cards", rules=others | (rules or {}))
        form.locator(".start > button").dispatch_event("click")
        expect(visitor.prompt).to_contain_text("Enter your hand")
        self.question = self.tap()

    def tap(self, *texts):
        self.question = self.page.evaluate(_TAP, texts)
        return self.question

    def path_to(self, card):
        name, number = card.split("/")
        return self.sets[name].name, self.sets[name].cards[int(number) - 1].name

    def give_turn_to(self, seat):
        if not self.question.startswith("Your turn" if seat == 0 else f"What did {NAMES[seat]} "):
            self.tap("It's my turn" if seat == 0 else f"It's {NAMES[seat]}'s turn")

    def enter_ask(self, seat, target, card, hit):
        self.give_turn_to(seat)
        if seat == 0:
            self.page.evaluate(_ASK, f"Ask for {self.path_to(card)[1]}")
            self.tap()
        else:
            self.tap(*self.path_to(card))
        if self.question.startswith("Whom"):
            self.tap(NAMES[target])
        if target != 0:
            self.tap("Yes" if hit else "No")

    def enter_own_cards(self, cards):
        """After a missed draw, the companion has the wrong idea of when the deck ran out."""
        for card in cards:
            if not self.question.startswith(("Which card", "Enter your hand")):
                self.tap("More…", "I drew a card")
            self.tap(*self.path_to(card))
        if self.question.startswith("Which card"):
            self.tap("The deck was empty")

    def enter_lays(self, lays):
        for lay in lays:
            self.tap("A set was laid", NAMES[lay["seat"]], self.sets[lay["set"]].name)

    def enter(self, step):
        if step.ask:
            self.enter_ask(**step.ask)
        self.enter_own_cards(step.cards)
        self.enter_lays(step.lays)

    def skip_to(self, steps):
        """Reloads with these steps entered, which is far quicker than tapping them in."""
        entries = []
        for step in steps:
            entries += [{"ask": step.ask}] * bool(step.ask) + [{"card": it} for it in step.cards]
            entries += [{"lay": lay} for lay in step.lays]
        saved = self.visitor.saved("companion/quartetnary") | {"entries": entries}
        self.visitor.store({"blindhand.companion/quartetnary": saved})
        self.page.goto(f"{self.visitor.url}/#companion/quartetnary")
        expect(self.visitor.prompt).to_be_visible()
        self.tap()

    def hinted_card(self):
        """The name of the card that the first hint asks for, once it is on the screen."""
        return self.page.evaluate(_HINTED)
