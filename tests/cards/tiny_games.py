"""Four games of six cards, in which a seat may do nearly anything, and their enumeration."""

import array
import functools
from collections import defaultdict
from random import Random

from blindhand.cards import (
    NOBODY,
    OTHERS,
    OWNER,
    TOP_ONLY,
    Card,
    CardGame,
    Cards,
    Deck,
    Number,
    Seat,
    Zone,
    move,
)
from blindhand.cards.game import AdaptedCardGame
from blindhand.cards.position import FullPosition
from blindhand.cards.runtime.table import Table
from blindhand.cards.runtime.world import EXACT, Act
from blindhand.cards.steps import take_step


class Loose(CardGame):
    """No zone has an order, and each seat sees its own hand."""

    id, player_counts = "loose", (2, 3)
    cards = Deck(
        {"name": name, "suit": suit, "rank": int(name[1]), "copies": 1 + (name == "R1")}
        for suit, names in {"red": ("R1", "R2"), "blue": ("B1", "B2", "B3")}.items()
        for name in names
    )

    stock = Zone(seen_by=NOBODY)
    hand = Zone(each_seat=True, seen_by=OWNER)
    buried = Zone(each_seat=True, seen_by=OWNER)
    pile = Zone()
    led = Number(of=cards.suit)
    sealed = Number(each_seat=True, seen_by=OWNER)
    die = Number(each_seat=True, seen_by=OWNER)
    highest = Number(of=Seat)
    moves_made = Number()

    def start(self) -> None:
        for seat in self.seats:
            self.stock.deal(2 if self.players == 2 or seat == 1 else 1, self.hand[seat])

    def moves(self) -> None:
        rivals = [seat for seat in self.seats if seat != self.turn and len(self.hand[seat])]
        self.offer(self.wait)
        self.offer(self.peek, rivals)
        self.offer(self.swap, rivals)
        self.offer(self.steal, rivals)
        self.offer(self.guess, rivals, "red")
        self.offer(self.throw)
        self.offer(self.compare)
        self.offer(self.bid, range(self.die[self.turn] + 2))
        if self.die[self.turn] > 1:
            self.offer(self.boast)
        if len(self.stock):
            self.offer(self.draw)
            self.offer(self.scry)
        if len(self.pile):
            self.offer(self.reshuffle)
            self.offer(self.take)
        if len(self.buried[self.turn]):
            self.offer(self.dig)
        self.offer_cards()

    def offer_cards(self) -> None:
        hand = self.hand[self.turn]
        self.offer(self.play, hand.of(self.led) or hand)
        self.offer(self.bury, hand)
        self.offer(self.slip, hand)
        self.offer(self.stash, hand.subsets())

    def finish(self) -> None:
        self.moves_made += 1
        self.pass_turn()
        if self.moves_made == 8:
            self.end()

    @move
    def wait(self) -> None:
        self.finish()

    @move
    def play(self, card: Card) -> None:
        self.hand[self.turn].give(card, self.pile)
        self.led = card.suit
        self.finish()

    @move(secret=True)
    def bury(self, card: Card) -> None:
        self.hand[self.turn].give(card, self.buried[self.turn])
        self.finish()

    @move(secret=True)
    def stash(self, cards: Cards) -> None:
        self.hand[self.turn].give(cards, self.buried[self.turn])
        self.finish()

    @move(secret=True)
    def slip(self, card: Card) -> None:
        self.hand[self.turn].give(card, self.hand[self.left_of(self.turn)])
        self.finish()

    @move
    def dig(self) -> None:
        self.buried[self.turn].give_all(self.pile)
        self.finish()

    @move
    def draw(self) -> None:
        self.stock.deal(1, self.hand[self.turn])
        self.finish()

    @move
    def take(self) -> None:
        self.pile.deal(1, self.hand[self.turn])
        self.finish()

    @move
    def scry(self) -> None:
        self.stock.show(self.stock.top, to=self.turn)
        self.finish()

    @move
    def reshuffle(self) -> None:
        self.pile.give_all(self.stock)
        self.stock.shuffle()
        self.finish()

    @move
    def peek(self, target: Seat) -> None:
        self.hand[target].show_all(to=self.turn)
        self.finish()

    @move
    def swap(self, target: Seat) -> None:
        self.hand[self.turn].swap(self.hand[target])
        self.finish()

    @move
    def steal(self, target: Seat) -> None:
        self.hand[target].deal(1, self.hand[self.turn])
        self.finish()

    @move
    def guess(self, target: Seat, suit: str) -> None:
        self.led = suit if self.hand[target].of(suit) else None
        self.finish()

    @move
    def throw(self) -> None:
        self.die[self.turn] = self.roll(3)
        self.finish()

    @move
    def boast(self) -> None:
        self.finish()

    @move(secret=True)
    def bid(self, coins: int) -> None:
        self.sealed[self.turn] = coins
        self.finish()

    @move
    def compare(self) -> None:
        self.highest = max(self.seats, key=lambda seat: self.sealed[seat] + self.die[seat])
        self.finish()

    def score(self, seat: int) -> int:
        return sum(card.rank for card in self.hand[seat]) + self.sealed[seat]


class Stacked(Loose):
    """The stock, the hands and the pile keep their order."""

    id = "stacked"
    stock = Zone(seen_by=NOBODY, ordered=True)
    hand = Zone(each_seat=True, seen_by=OWNER, ordered=True)
    pile = Zone(seen_by=TOP_ONLY, ordered=True)


class Outward(Loose):
    """A hand faces the others, so its owner plays a card by its place."""

    id = "outward"
    hand = Zone(each_seat=True, seen_by=OTHERS, ordered=True)

    def offer_cards(self) -> None:
        self.offer(self.shed, range(len(self.hand[self.turn])))
        self.offer(self.hide, range(len(self.hand[self.turn])))

    @move
    def shed(self, place: int) -> None:
        self.hand[self.turn].give(self.hand[self.turn][place], self.pile)
        self.finish()

    @move
    def hide(self, place: int) -> None:
        self.hand[self.turn].give(self.hand[self.turn][place], self.stock)
        self.finish()


class Giving(Loose):
    """A move names a card, and a card passes to the left. Whether it is that one depends."""

    id = "giving"

    def offer_cards(self) -> None:
        self.offer(self.gift, self.hand[self.turn])
        if len(self.hand[self.turn]):
            self.offer(self.bluff, self.cards)

    @move
    def gift(self, card: Card) -> None:
        self.hand[self.turn].give(card, self.hand[self.left_of(self.turn)])
        self.finish()

    @move
    def bluff(self, card: Card) -> None:
        self.hand[self.turn].give(self.hand[self.turn].top, self.hand[self.left_of(self.turn)])
        self.finish()


@functools.cache
def adapted(game, is_compiled=True):
    return AdaptedCardGame(game, is_compiled=is_compiled)


def played(game, players, verbs, seed):
    """Plays a random move with each verb. "any" is any verb, as is one that is not legal."""
    rng = Random(seed)
    position = FullPosition.dealt(game.setup(players, {}), str(seed))
    for verb in verbs.split():
        by_verb = defaultdict(list)
        for each in position.legal_moves():
            by_verb[position.setup.layout.verb_of(position.actions[each]).name].append(each)
        moves = by_verb.get(verb) or rng.choice(list(by_verb.values()))
        position = position.after(rng.choice(moves))
    return position


def world_of(setup, table):
    """This is all that bears on play: the cards, the numbers and what each seat has seen."""
    deck = setup.layout.deck
    piles = (table.listed(number) for number in range(len(setup.piles)))
    return (
        *(tuple(deck.by_number[card & ~EXACT].id for card in pile) for pile in piles),
        *table.counts(),
        *map(table.knowledge, range(setup.players)),
    )


def enumerate_worlds(position, seat):
    """Gives each world that would have shown the seat the same: its chance, and a way to it."""
    setup, worlds = position.setup, {None: (1.0, ())}
    for true_step in position.steps:
        seen, later = _sight(true_step, seat), {}
        for chance, steps in worlds.values():
            table = steps[-1].after if steps else Table(setup.machine)
            for action, share in _actions_like(true_step, table, seat):
                for step, luck in _every_outcome(setup, table, action):
                    if _sight(step, seat) == seen:
                        world = world_of(setup, step.after)
                        so_far = later[world][0] if world in later else 0
                        later[world] = so_far + chance * share * luck, (*steps, step)
        worlds = later
    total = sum(chance for chance, _ in worlds.values())
    return {world: (chance / total, steps) for world, (chance, steps) in worlds.items()}


def _actions_like(step, table, seat):
    """An open move counts 1 if it is legal, and a secret one is any legal move with its verb."""
    if step.action is None:
        return [(None, 1)]
    verb_of, write = step.setup.layout.verb_of, step.setup.rules.notation.write
    legal = table.actions().values()
    if not step.is_secret_from(seat):
        return [(action, 1) for action in legal if write(action) == write(step.action)]
    alike = [action for action in legal if verb_of(action) is verb_of(step.action)]
    return [(action, 1 / len(alike)) for action in alike]


def _every_outcome(setup, table, action, so_far=()):
    def step_with(outcomes):
        return take_step(setup, table, action, 0, memoryview(array.array("h", outcomes)))

    step, at = step_with(so_far), len(so_far)
    if len(step.outcomes) == at:
        yield step, 1
        return
    candidates = range(len(setup.layout.deck))  # which covers a die's faces too
    possible = [it for it in candidates if step_with([*so_far, it]).outcomes[at].card == it]
    for outcome in possible:
        for step, chance in _every_outcome(setup, table, action, (*so_far, outcome)):
            yield step, chance / len(possible)


def _sight(step, seat):
    """This is what a person in that seat sees of a step, worked out apart from its history."""
    setup, deck, cards = step.setup, step.setup.layout.deck, defaultdict(list)
    for each in step.happened:
        if each.act != Act.ROLLED:
            is_seen = each.seen_by >> seat & 1
            cards[each.source, each.target].append(deck[each.card].id if is_seen else "")
    hidden = [slot for slot, number in enumerate(setup.numbers) if not number.seen_by >> seat & 1]
    return (
        {way: it if setup.piles[way[1]].is_ordered else sorted(it) for way, it in cards.items()},
        [count for slot, count in enumerate(step.after.counts()) if slot not in hidden],
    )
