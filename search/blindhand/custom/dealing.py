"""The usual work of `imagine`: dealing the unseen cards into zones that may not hold some."""

import functools
import math
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from random import Random
from typing import Any, TypeVar, overload

Card = TypeVar("Card", bound=Hashable)
Zone = TypeVar("Zone", bound=Hashable)

_MOST_COUNTED = 20_000  # ways in which the zones can be partly full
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
    if sum(room) != len(pile) or min(room, default=0) < 0:
        raise ValueError(f"{len(pile)} unseen cards cannot fill zones of sizes {list(room)}")

    banned: list[frozenset[Card]] = [frozenset()] * len(room)
    limits = cannot_hold.items() if hasattr(cannot_hold, "keys") else enumerate(cannot_hold or ())
    for zone, forbidden in limits:
        if zone not in zones or isinstance(forbidden, str):
            raise ValueError(f"cannot_hold needs a zone and a list of cards, but has {zone!r}")
        if room[zones.index(zone)]:
            banned[zones.index(zone)] = frozenset(forbidden)
    hands = _dealer(tuple(pile), room, tuple(banned)).deal(rng)
    return dict(zip(zones, hands, strict=True)) if is_dict else hands


class _Dealer:
    """Places the cards that have limits, and shuffles the others into the room that is left."""

    def __init__(
        self, cards: Sequence[Any], room: tuple[int, ...], banned: Sequence[frozenset[Any]]
    ) -> None:
        zones, limited = range(len(room)), frozenset().union(*banned)
        self._room = room
        self._free = [card for card in cards if card not in limited]
        self._limited = [card for card in cards if card in limited]
        self._allowed = [[z for z in zones if card not in banned[z]] for card in self._limited]
        self._steps: list[dict[tuple[int, ...], list[tuple[float, int, tuple[int, ...]]]]] = []
        self._fitting = [] if self._count_deals() else self._match()

    def deal(self, rng: Random) -> list[list[Any]]:
        hands = self._rotate(rng) if self._fitting else self._draw(rng)
        free = self._free[:]
        rng.shuffle(free)
        for hand, size in zip(hands, self._room, strict=True):
            is_mixed, start = bool(hand), len(free) - size + len(hand)
            hand += free[start:]
            del free[start:]
            if is_mixed:
                rng.shuffle(hand)
        return hands

    def _count_deals(self) -> bool:
        """Works out the chance of each zone for each card, given the room left by those before."""
        layers, counted = [], 0
        rooms: Collection[tuple[int, ...]] = [self._room]
        for allowed in self._allowed:
            layer = {
                room: [(z, (*room[:z], room[z] - 1, *room[z + 1 :])) for z in allowed if room[z]]
                for room in rooms
            }
            layers.append(layer)
            rooms = {after for ways in layer.values() for _, after in ways}
            if (counted := counted + len(rooms)) > _MOST_COUNTED:
                return False
        orders = math.factorial(len(self._free))
        deals = {room: orders // math.prod(map(math.factorial, room)) for room in rooms}
        for layer in reversed(layers):
            later, deals, step = deals, {}, {}
            for room, ways in layer.items():
                total = deals[room] = sum(later[after] for _, after in ways)
                step[room] = [(later[a] / total, zone, a) for zone, a in ways if later[a]]
            self._steps.insert(0, step)
        if not deals[self._room]:
            raise ValueError(_IMPOSSIBLE)
        return True

    def _draw(self, rng: Random) -> list[list[Any]]:
        hands: list[list[Any]] = [[] for _ in self._room]
        room, random = self._room, rng.random
        for card, step in zip(self._limited, self._steps, strict=True):
            luck = random()
            for chance, zone, after in step[room]:  # noqa: B007
                if (luck := luck - chance) < 0:
                    break
            hands[zone].append(card)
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


# A search imagines one view many times over.
_dealer = functools.lru_cache(maxsize=8, typed=True)(_Dealer)
