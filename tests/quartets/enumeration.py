"""The exact belief on a tiny deck, by trying every deal. It shares nothing with the sampler."""

from collections import Counter
from itertools import combinations

from blindhand.games.asking.events import Kind
from blindhand.games.asking.log import events_in
from blindhand.games.quartets.deduction import cards_in, cards_of


def bits(cards):
    return sum(1 << card for card in cards)


def full_sets_in(cards):
    return [each for each in range(cards.bit_length() // 4) if cards >> 4 * each & 15 == 15]


def enumerate_hands(view, seat):
    """How many shuffles lead to each tuple of hands, given a seat's view."""
    log = list(events_in(view.log))
    sizes, in_play = list(view.hand_sizes), (1 << view.setup.cards) - 1
    in_play -= sum(map(cards_of, b"".join(view.laid)))
    ever_held = bits(view.hands[seat])  # only to save time: no other card can have been the seat's
    for kind, actor, target, subject, *_ in log:
        if kind == Kind.LAY:
            sizes[actor] += 4
            in_play |= cards_of(subject)
            ever_held |= cards_of(subject)
        elif kind != Kind.MISS:
            sizes[actor] -= 1
        if kind == Kind.HIT:
            sizes[target] += 1
            ever_held |= 1 << subject

    def could_be(hands):
        return len(hands) <= seat or not hands[seat] & ~ever_held

    deals = [()]
    for size in sizes:
        deals = [
            (*hands, sum(1 << card for card in cards))
            for hands in deals
            for cards in combinations(cards_in(in_play - sum(hands)), size)
        ]
        deals = list(filter(could_be, deals))
    worlds = Counter(deals)
    for event in log:
        before, worlds = worlds, Counter()
        for hands, shuffles in before.items():
            for later in filter(could_be, map(tuple, _after(list(hands), event, in_play))):
                worlds[later] += shuffles
        in_play -= cards_of(event.subject) if event.kind == Kind.LAY else 0
    return {
        hands: shuffles
        for hands, shuffles in worlds.items()
        if hands[seat] == bits(view.hands[seat]) and not any(map(full_sets_in, hands))
    }


def _after(hands, event, in_play):
    kind, seat, target, subject, *_ = event
    hand = hands[seat]
    if kind == Kind.DRAW:
        for card in () if full_sets_in(hand) else cards_in(in_play - sum(hands)):
            hands[seat] = hand | 1 << card
            yield hands
    elif kind == Kind.LAY:
        if subject in full_sets_in(hand):
            hands[seat] -= cards_of(subject)
            yield hands
    else:
        card = 1 << subject
        may_ask = hand & cards_of(subject // 4) and not hand & card
        is_settled = not any(map(full_sets_in, hands))
        if may_ask and is_settled and bool(hands[target] & card) == (kind == Kind.HIT):
            hands[seat] |= hands[target] & card
            hands[target] &= ~card
            yield hands
