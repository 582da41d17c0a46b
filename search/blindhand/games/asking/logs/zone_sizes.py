"""This module works out the sizes of the hands and the deck that a state leaves to its log."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations
from operator import add

from blindhand.games.asking.logs.card_tracking import CardTracker
from blindhand.games.asking.logs.log import Event, events_in
from blindhand.games.asking.logs.log_repair import EVENTS_MENDED
from blindhand.games.asking.logs.log_scan import first_asker, net_gains
from blindhand.games.asking.rules.events import EVENT_SIZE, Kind
from blindhand.games.asking.rules.state import Setup, State

_DRAWS = Kind.DRAW, Kind.CATCH


def sizes_by_log(log: bytes, setup: Setup, players: int, to_move: int) -> list[int]:
    """Returns the size of each hand and then the deck, taking the log to be whole."""
    dealt = setup.dealt_sizes(players, first_asker(log, to_move))
    dealt.append(setup.cards - sum(dealt))
    return list(map(add, dealt, net_gains(log, players, setup.book_size)))


def with_one_hand_at_most(state: State) -> State:
    """Of several hands all but one are secrets, and which one is not known until later."""
    if sum(map(bool, state.hands)) <= 1:
        return state
    return state._replace(hands=(None,) * len(state.hands), deck=None)


def estimate_sizes(state: State, given: Sequence[int | None], mover: int | None) -> list[int]:
    """Returns sizes that add up, where a table's counts do not. Those in `state` are not read.

    A listed hand is what it is. Other given sizes stand if they can. The rest follow the log, leave
    room for the cards seen to be taken, and give `mover` a card and somebody to ask.
    """
    setup, players = state.setup, len(state.hands)
    in_play = setup.cards - setup.book_size * sum(map(len, state.laid))
    listed = [seat for seat, hand in enumerate(state.hands) if hand]
    first = max(0, len(state.log) // EVENT_SIZE - EVENTS_MENDED)
    events = list(enumerate(events_in(state.log[first * EVENT_SIZE :]), first))
    tracker = CardTracker(with_one_hand_at_most(state), events)

    starter = first_asker(state.log, mover or 0)
    before = sizes_by_log(state.log[: first * EVENT_SIZE], setup, players, starter)
    sizes = [max(0, size + gain) for size, gain in zip(before, tracker.net_gains(), strict=True)]
    for seat in _owed_draws([event for _, event in events], sizes[-1]):
        sizes[seat], sizes[-1] = sizes[seat] + 1, sizes[-1] - 1
    least = [*map(tracker.held_by, range(players)), 0]
    has_cards = [
        bool(sizes[-1] and setup.rules.refill_at_once and setup.rules.refill_size)
    ] * players
    for _, event in events:
        if event.is_ask or event.kind == Kind.LAY:  # it had cards, or has since lost the last
            has_cards[event.seat] = event.is_ask or bool(has_cards[event.seat] and sizes[-1])
            has_cards[event.target] &= event.kind != Kind.HIT or bool(sizes[-1])
    for seat in range(players):
        least[seat] = max(least[seat], int(has_cards[seat] or seat == mover))
    sizes = [
        min(max(*each), setup.cards) if size is None else size  # `handSize` may be any number
        for size, *each in zip(given, sizes, least, strict=True)
    ]

    unknown = [seat for seat in range(players) if given[seat] is None]
    unlisted = [seat for seat in range(players) if seat not in listed]
    deck = [players] if sizes[-1] or not unknown else []
    for zones, floor in (
        (deck if given[-1] is None else [], least),
        (unknown, least),
        ([players], least),
        (unlisted, least),
        (unlisted, [int(zone == mover) for zone in range(players)]),
    ):
        _spread(sizes, in_play - sum(sizes), zones, floor)
    rivals = [seat for seat in unknown or unlisted if seat != mover]
    if rivals and sizes[-1] and not any(sizes[seat] for seat in range(players) if seat != mover):
        sizes[rivals[0]], sizes[-1] = 1, sizes[-1] - 1
    return sizes


def _owed_draws(events: Sequence[Event], cards_left: int) -> list[int]:
    """Returns the seats whose miss has no draw after it, as far as the log leaves cards to draw."""
    return [
        miss.seat
        for miss, then in pairwise(events)
        if miss.kind == Kind.MISS and (then.kind not in _DRAWS or then.seat != miss.seat)
    ][:cards_left]


def sizes_near(sizes: Sequence[int], zones: Sequence[int]) -> Iterator[Sequence[int]]:
    """Yields the sizes that moving cards among some zones gives, with the fewest moves first."""
    queue = [tuple(sizes)]
    seen = set(queue)
    for each in queue:
        yield each
        for giver, taker in permutations(zones, 2):
            moved = tuple(size + (at == taker) - (at == giver) for at, size in enumerate(each))
            if each[giver] and moved not in seen:
                seen.add(moved)
                queue.append(moved)


def _spread(sizes: list[int], cards: int, zones: Sequence[int], least: Sequence[int]) -> None:
    """Gives cards to the zones with the fewest unseen, or takes from those with the most."""

    def unseen(zone: int) -> int:
        return sizes[zone] - least[zone]

    for _ in range(abs(cards) if zones else 0):
        if cards > 0:
            sizes[min(zones, key=lambda zone: (not sizes[zone], unseen(zone)))] += 1
        elif unseen(zone := max(zones, key=unseen)) > 0:
            sizes[zone] -= 1
