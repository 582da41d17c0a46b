"""Lays out a game's inputs, from its declarations alone. features.pxd says what they are."""

import itertools
from typing import Any, NamedTuple

from blindhand.cards.ai import features
from blindhand.cards.ai.features import MAX_GROUPS, MAX_PLACES, MAX_RANKS, NumberKind
from blindhand.cards.belief.reading import HAND_UNITS
from blindhand.cards.declarations import Audience
from blindhand.cards.layout import Kind, Layout
from blindhand.learning.architecture import Architecture
from blindhand.search.rules import MAX_SEATS

VERSION = 2
"""Raise this when an input changes its meaning, so that older weights are refused."""

_KINDS = {
    Kind.INT: NumberKind.COUNT,
    Kind.BOOL: NumberKind.FLAG,
    Kind.WORD: NumberKind.CHOICE,
    Kind.SEAT: NumberKind.SEAT,
    Kind.CARD: NumberKind.CARD,
}
_MOST_PAIRS = 6
_MOST_CROSSED = 144  # cards times suits; with more, the inputs would slow a fit too much


class PileRole(NamedTuple):
    group: int
    whole: int
    owner: int
    zone: int
    word: int
    is_stack: bool


class NumberRole(NamedTuple):
    kind: int
    first: int
    owner: int
    first_word: int


class Vocabulary:
    def __init__(self, layout: Layout) -> None:
        self._layout, deck = layout, layout.deck
        self.places = max(2, min(layout.most_players, MAX_PLACES))
        self.suits = [layout.word_numbers[word] for word in layout.suits]
        self.roles = len(layout.roles)

        crossed = len(deck) * len(self.suits) * bool(self.roles)
        self.crossed = crossed if crossed <= _MOST_CROSSED else 0

        numeric = [name for name in deck.attributes if not deck.is_category(name)]
        rank = "rank" if "rank" in numeric else next(iter(numeric), "")
        self.ranks = [getattr(card, rank) if rank else deck.kinds.index(card) for card in deck]
        distinct = sorted(set(self.ranks))
        classes = min(len(distinct), MAX_RANKS)
        self.rank_classes = [distinct.index(it) * classes // len(distinct) for it in self.ranks]

        self.piles, self.played_group = self._pile_roles()
        self.groups = self.played_group + self.places
        self.numbers, number_count = self._number_roles()
        open_counts = [
            family.first
            for family in layout.numbers.values()
            if family.kind == Kind.INT and family.keys and family.keys[0] == 0
            if family.declared.seen_by == Audience.ALL
        ]
        self.pairs = list(itertools.combinations(open_counts, 2))[:_MOST_PAIRS]
        self._lay_out(number_count)

    def architectures(self) -> dict[str, Architecture]:
        """The first three read the context, with a move, each suit in turn, or an unseen card."""
        names = self._names
        places = tuple(f"group {group}" for group in range(self.played_group))
        return {
            "policy": Architecture(names, (64, 32), ("logit",)),
            "value": Architecture(self._values_names, (64, 32), ("reward", "win", "score")),
            "whereabouts": Architecture(names[: self._first_card_end], (32, 16), places),
            "hands": Architecture(self._hands_names, (HAND_UNITS,), ("worth",)),
        }

    def _pile_roles(self) -> tuple[list[PileRole], int]:
        """A game with very many zones has its last ones share their groups."""
        roles, used, most = [], 0, 0
        for zone, family in enumerate(self._layout.zones.values()):
            declared = family.declared
            width = self.places + (declared.seen_by == Audience.ALL) if declared.each_seat else 1
            used = min(used, MAX_GROUPS - MAX_PLACES - width)
            whole = used + self.places if width > self.places else -1
            is_stack = whole >= 0 and declared.look == "stack"
            for key in family.members(self._layout.most_players):
                word = self._layout.word_numbers[key] if isinstance(key, str) else 0
                owner = key if declared.each_seat else -1
                roles.append(PileRole(used, whole, owner, zone, word, is_stack))
            used += width
            most = max(most, used)
        return roles, most

    def _number_roles(self) -> tuple[list[NumberRole], int]:
        roles, used = [], 0
        for family in self._layout.numbers.values():
            first_word = min(map(self._layout.word_numbers.__getitem__, family.words), default=0)
            is_by_seat = bool(family.keys) and family.keys[0] == 0
            for key in family.members(self._layout.most_players):
                roles.append(
                    NumberRole(_KINDS[family.kind], used, key if is_by_seat else -1, first_word)
                )
                used += not is_by_seat
            used += self.places * is_by_seat
        return roles, used

    def _lay_out(self, numbers: int) -> None:
        layout, places, groups, roles = self._layout, self.places, self.groups, self.roles
        cards, verbs, ranks = len(layout.deck), len(layout.verbs), max(self.rank_classes) + 1
        context = {
            "table": MAX_SEATS,
            "unseen": cards,
            "sizes": groups,
            "suits": groups * ((len(self.suits) or 1) + roles),
            "ranks": groups * (roles + 1) * ranks,
            "cards": (places + len(layout.zones)) * cards,
            "standings": places * (roles + 1) * features.A_STANDING,
            "lengths": places * (roles + 1) * features.A_LENGTH,
            "melds": places * features.A_MELD,
            "fits": places * groups * features.A_FIT,
            "numbers": numbers * features.A_NUMBER,
            "differences": len(self.pairs) * places * features.A_DIFFERENCE,
            "last_verbs": places * verbs,
            "last_cards": places * ranks,
            "strays": places * roles * (roles + 1),
            "under_trumps": (places + 1) * self.crossed,
        }
        a_card = {
            "card": cards,
            "card_rank": (roles + 1) * ranks,
            "card_strays": places * roles,
            "card_under": self.crossed,
            "relations": groups * features.A_RELATION,
        }
        a_move = {
            "verbs": verbs,
            "arguments": verbs * features.AN_ARGUMENT,
            "targets": 2 + verbs * ranks,
            "named_suit": ranks,
            "under_named": self.crossed,
            "several": cards,
            "leftover": features.A_LEFTOVER,
            "next_turn": places + 1,
            "changes": numbers * features.A_CHANGE,
        }
        a_suit = {
            "suit": len(self.suits) or 1,
            "suit_role": roles + 1,
            "suit_ranks": groups * ranks,
            "suit_highest": groups * ranks,
            "suit_lengths": groups * features.A_LENGTH,
            "suit_tops": ranks,
            "holders": places * (features.HIGHEST + features.LOWEST),
            "suit_fits": (places + 1) * groups * 2,
        }
        a_hand = {
            "numbers": context["numbers"],
            "differences": context["differences"],
            "hand_group": groups,
            "hand_size": features.A_SIZE,
            "played": cards,
            "played_rank": (roles + 1) * ranks,
            "held": cards,
            "held_suit": len(self.suits) or 1,
            "held_rank": (roles + 1) * ranks,
            "held_standing": (roles + 1) * features.A_STANDING,
            "held_under": self.crossed,
            "held_pairs": 1,
            "held_threes": 1,
        }
        # Playing a card and discarding it are unlike, so each such verb has inputs of its own.
        takes_card = [any(it.kind == Kind.CARD for it in verb.parameters) for verb in layout.verbs]
        kinds = list(dict.fromkeys(number if it else -1 for number, it in enumerate(takes_card)))
        self._context, card_size = sum(context.values()), sum(a_card.values())
        self._first_card_end = self._context + card_size
        self.card_blocks = [
            self._context + card_size * kinds.index(number if it else -1)
            for number, it in enumerate(takes_card)
        ]
        by_kind = {f"card of verb {kind}": card_size for kind in kinds}
        sizes = context | by_kind | a_move
        self.starts: dict[str, Any] = {"first_card": self._context}
        for blocks in a_hand, sizes, a_card, context | a_suit:
            self.starts |= _starts(blocks)
        stacks = sorted({role.zone for role in self.piles if role.is_stack})
        version = f"v{VERSION} with stacks {stacks}"
        self._names, self._values_names, self._hands_names = (
            tuple(f"{name} {index} {version}" for name, size in it.items() for index in range(size))
            for it in (sizes, context | a_suit, a_hand)
        )


def _starts(sizes: dict[str, int]) -> dict[str, int]:
    return dict(zip(sizes, itertools.accumulate(sizes.values(), initial=0), strict=False))
