"""The usual work of `imagine`: dealing the unseen cards into zones that may not hold some."""

import functools
import math
import operator
from bisect import bisect
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from itertools import accumulate
from random import Random
from typing import Any, TypeVar, overload

Card = TypeVar("Card", bound=Hashable)
Zone = TypeVar("Zone", bound=Hashable)

Room = tuple[int, ...]

_MOST_COUNTED = 20_000  # splits
_ROTATIONS_A_CARD = 30
_IMPOSSIBLE = "no deal fits: some cards have too little room in the zones that may hold them"


@overload
def deal_unseen(
    cards: Iterable[Card],
    sizes: Mapping[Zone, int],
    rng: Random,
    cannot_hold: Mapping[Zone, Collection[Card]] | None = None,
) -> dict[Zone, list[Card]]: ...


@overload
def deal_unseen(
    cards: Iterable[Card],
    sizes: Sequence[int],
    rng: Random,
    cannot_hold: Sequence[Collection[Card]] | Mapping[int, Collection[Card]] | None = None,
) -> list[list[Card]]: ...


def deal_unseen(cards: Iterable[Card], sizes: Any, rng: Random, cannot_hold: Any = None) -> Any:
    """Deals `cards` into zones of these `sizes`, each shuffled. Every deal that fits is as likely.

    `sizes` is a list or a dict, and the result and `cannot_hold` are indexed as it is. Raises
    ValueError if no deal fits. With limits on many large zones, the odds are only close to even.
    """
    is_dict = hasattr(sizes, "keys")
    zones = list(sizes) if is_dict else range(len(sizes))
    room = tuple(sizes.values() if is_dict else sizes)
    # A set of strings has another order in each process, and a seed must give one deal.
    pile = sorted(cards, key=repr) if isinstance(cards, set | frozenset) else list(cards)
    banned: list[frozenset[Card]] = [frozenset()] * len(room)
    limits = cannot_hold.items() if hasattr(cannot_hold, "keys") else enumerate(cannot_hold or ())
    for zone, forbidden in limits:
        if zone not in zones or isinstance(forbidden, str):
            raise ValueError(f"cannot_hold needs a zone and a list of cards, but has {zone!r}")
        if room[zones.index(zone)]:
            banned[zones.index(zone)] = frozenset(forbidden)
    hands = _dealer(tuple(pile), room, tuple(banned)).deal(rng)
    for hand in hands if any(banned) else ():
        rng.shuffle(hand)
    return dict(zip(zones, hands, strict=True)) if is_dict else hands


class Dealer:
    """Places the cards that have limits, and shuffles the others into the room that is left."""

    def __init__(
        self, cards: Sequence[Any], sizes: Sequence[int], banned: Sequence[Collection[Any]]
    ) -> None:
        if sum(sizes) != len(cards) or min(sizes, default=0) < 0:
            raise ValueError(f"{len(cards)} unseen cards cannot fill zones of sizes {list(sizes)}")
        self._room = tuple(sizes)
        zones = [zone for zone, size in enumerate(sizes) if size]
        groups: dict[tuple[int, ...], list[Any]] = {}  # by the zones that may hold them
        for card in cards:
            groups.setdefault(tuple([z for z in zones if card not in banned[z]]), []).append(card)
        self._free = groups.pop(tuple(zones), [])
        self._limited = [card for group in groups.values() for card in group]
        self._allowed = [allowed for allowed, group in groups.items() for _ in group]
        self._steps: list[tuple[list[Any], dict[Room, tuple[list[float], list[Room]]]]] = []
        self._fitting = [] if self._count_deals(groups) else self._match()

    def deal(self, rng: Random) -> list[list[Any]]:
        """The cards of a zone are in no particular order, which is not the same as shuffled."""
        hands = self._rotate(rng) if self._fitting else self._draw(rng)
        _hand_out(
            self._free,
            [size - len(it) for size, it in zip(self._room, hands, strict=True)],
            hands,
            rng,
        )
        return hands

    def _count_deals(self, groups: dict[tuple[int, ...], list[Any]]) -> bool:
        """Works out the chance of each way to split each group, given the room left before it."""
        layers, counted = [], 0
        rooms: Collection[Room] = [self._room]
        for allowed, group in sorted(groups.items(), key=lambda item: len(item[0])):
            most = len(group) if len(allowed) <= 3 else 2  # or it has too many splits
            for start in range(0, len(group), most):
                cards, layer = group[start : start + most], {}
                for room in rooms:
                    layer[room] = _splits(room, allowed, len(cards))
                    if (counted := counted + len(layer[room])) > _MOST_COUNTED:
                        return False
                layers.append((cards, layer))
                rooms = {after for splits in layer.values() for after, _ in splits}
        orders = math.factorial(len(self._free))
        deals = {room: orders // math.prod(map(math.factorial, room)) for room in rooms}
        for cards, layer in reversed(layers):
            later, deals, step = deals, {}, {}
            for room, splits in layer.items():
                counts = {after: ways * later[after] for after, ways in splits if later[after]}
                total = deals[room] = sum(counts.values())
                step[room] = [count / total for count in accumulate(counts.values())], list(counts)
            self._steps.insert(0, (cards, step))
        if not deals.get(self._room):
            raise ValueError(_IMPOSSIBLE)
        return True

    def _draw(self, rng: Random) -> list[list[Any]]:
        hands: list[list[Any]] = [[] for _ in self._room]
        room = self._room
        for cards, step in self._steps:
            chances, afters = step[room]
            after = afters[bisect(chances, rng.random())]
            _hand_out(cards, map(operator.sub, room, after), hands, rng)
            room = after
        return hands

    def _match(self) -> list[int]:
        """A zone for each limited card by augmenting paths, and then for each free one."""
        held: list[list[int]] = [[] for _ in self._room]

        def place(card: int, tried: set[int]) -> bool:
            for zone in self._allowed[card]:
                if zone in tried:
                    continue
                tried.add(zone)
                if len(held[zone]) < self._room[zone]:
                    held[zone].append(card)
                    return True
                for index, other in enumerate(held[zone]):
                    if place(other, tried):
                        held[zone][index] = card
                        return True
            return False

        if not all(place(card, set()) for card in range(len(self._limited))):
            raise ValueError(_IMPOSSIBLE)
        places = sorted((card, zone) for zone, cards in enumerate(held) for card in cards)
        spare = [z for z, cards in enumerate(held) for _ in range(self._room[z] - len(cards))]
        return [zone for _, zone in places] + spare

    def _rotate(self, rng: Random) -> list[list[Any]]:
        """A Metropolis walk. Swaps alone cannot reach every deal, so some steps are longer."""
        places, allowed, limited = self._fitting[:], self._allowed, len(self._limited)
        for _ in range(_ROTATIONS_A_CARD * len(places)):
            length = 2 if rng.random() < 0.7 else rng.randint(2, min(len(places), len(self._room)))
            cards = rng.sample(range(len(places)), length)
            moves = [(card, places[cards[index - 1]]) for index, card in enumerate(cards)]
            if all(card >= limited or zone in allowed[card] for card, zone in moves):
                for card, zone in moves:
                    places[card] = zone
        hands: list[list[Any]] = [[] for _ in self._room]
        for card, zone in zip(self._limited, places, strict=False):
            hands[zone].append(card)
        return hands


def _splits(room: Room, zones: Sequence[int], cards: int) -> list[tuple[Room, int]]:
    """The room that some cards can leave, each with the number of ways in which they can."""
    if not zones:
        return []
    zone, *others = zones
    fewest = max(0, cards - sum([room[other] for other in others]))
    splits = []
    for taken in range(fewest, min(cards, room[zone]) + 1):
        left = (*room[:zone], room[zone] - taken, *room[zone + 1 :])
        rest = _splits(left, others, cards - taken) if others else [(left, 1)]
        splits += [(after, ways * math.comb(cards, taken)) for after, ways in rest]
    return splits


def _hand_out(cards: list[Any], counts: Iterable[int], hands: list[list[Any]], rng: Random) -> None:
    pile, start = cards[:], 0
    rng.shuffle(pile)
    for hand, count in zip(hands, counts, strict=True):
        hand += pile[start : start + count]
        start += count


# A search imagines one view many times over.
_dealer = functools.lru_cache(maxsize=8)(Dealer)
