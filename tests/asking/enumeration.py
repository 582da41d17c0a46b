"""The exact belief on a tiny deck, by trying every deal and draw. It shares nothing with the
sampler: it plays each event forwards on every world."""

import functools
from collections import Counter
from itertools import combinations

from blindhand.games.asking.logs.log import events_in
from blindhand.games.asking.rules.events import Kind


def enumerate_hands(view):
    """The chance of each tuple of hands. A world is those hands and the deck, as sorted faces."""
    setup, log = view.setup, list(events_in(view.log))
    rules, sizes = setup.rules, [*view.hand_sizes, view.deck_size]
    gone = Counter(b"".join(view.laid))
    for event in log:
        event.shift(sizes, -1)
        gone[event.subject] -= event.kind == Kind.LAY
    cards = Counter(dict.fromkeys(range(len(setup.faces)), setup.copies))
    cards -= Counter(b"".join(book(setup, each) for each in gone.elements()))

    worlds = Counter({(bytes(sorted(cards.elements())),): 1})
    for size in sizes[:-1]:
        before, worlds = worlds, Counter()
        for (*hands, deck), ways in before.items():
            for hand, count in Counter(map(bytes, combinations(deck, size))).items():
                worlds[*hands, hand, without(deck, hand)] += ways * count

    is_in_play = False
    for previous, event in zip([None, *log], log, strict=False):
        is_in_play |= event.is_ask
        before, worlds = worlds, Counter()
        for zones, ways in before.items():
            if event.kind == Kind.LAY or not (is_in_play and holds_a_book(setup, zones, event)):
                for later in after(setup, rules, list(zones), previous, event):
                    worlds[later] += ways
    known = [(seat, hand) for seat, hand in enumerate(view.hands) if hand is not None]
    fitting = {
        zones[:-1]: ways
        for zones, ways in worlds.items()
        if all(zones[seat] == hand for seat, hand in known) and not holds_a_book(setup, zones)
    }
    return {hands: ways / sum(fitting.values()) for hands, ways in fitting.items()}


def book(setup, card_set):
    faces = setup.faces_of(card_set)
    return bytes(faces) * (setup.book_size // len(faces))


def without(hand, cards):
    for face in cards:
        hand = hand.replace(bytes([face]), b"", 1)
    return hand


def holds_a_book(setup, zones, event=None):
    """In any hand, or only in that of a seat about to draw."""
    hands = [zones[event.seat]] if event and not event.is_ask else zones[:-1]
    faces_a_set = setup.set_size // setup.copies
    return any(most_of_a_set(hand, faces_a_set) >= setup.book_size for hand in hands)


@functools.cache
def most_of_a_set(hand, faces_a_set):
    return max(Counter(face // faces_a_set for face in hand).values(), default=0)


def after(setup, rules, zones, previous, event):
    hand, face = zones[event.seat], event.subject
    if event.kind == Kind.LAY:
        zones[event.seat] = without(hand, book(setup, event.subject))
        if len(zones[event.seat]) == len(hand) - setup.book_size:
            yield tuple(zones)
    elif event.is_ask:
        held = zones[event.target].count(face)
        may_ask = rules.ask_any_set or setup.set_of(face) in map(setup.set_of, hand)
        may_ask &= rules.ask_held_cards or face not in hand
        if may_ask and event.cards == (min(held, 1) if rules.give_one else held):
            taken = bytes([face] * event.cards)
            zones[event.target] = without(zones[event.target], taken)
            zones[event.seat] = bytes(sorted(hand + taken))
            yield tuple(zones)
    else:
        is_shown = rules.catch_keeps_turn and previous and previous[:2] == (Kind.MISS, event.seat)
        for drawn in (deck := zones[-1]):
            if not is_shown or (drawn == previous.subject) == (event.kind == Kind.CATCH):
                zones[event.seat], zones[-1] = bytes(sorted([*hand, drawn])), without(deck, [drawn])
                yield tuple(zones)
