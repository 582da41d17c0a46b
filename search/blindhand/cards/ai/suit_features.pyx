"""Turns a suit into the value's inputs. All suits share them, so what one teaches serves all."""

from blindhand.cards.ai.features cimport (
    A_LENGTH, HIGHEST, LOWEST, Above, add, add_above, add_if, count_above, count_shared
)
from blindhand.cards.runtime.world cimport (
    Cards, common, either, holds, last_card, no_cards, pop_card
)


cdef int of_one_suit(Features features, const Sight* sight, int suit, Input* inputs) noexcept nogil:
    cdef const Cards* whole = &features.of_suit[suit]
    cdef Input* out = add(inputs, features.blocks.suit + suit, 1)
    cdef Cards left, held = no_cards()
    cdef int i, group, place, count, highest
    out = add(out, features.blocks.suit_role + sight.roles[suit], 1)
    for place in range(features.places):
        held = either(&held, &sight.hands[place])
    for i in range(sight.in_play + 1):
        group = sight.compared[i]
        if features.is_stack[group]:
            continue
        left = common(&sight.groups[group], whole)
        count, highest = count_shared(features, &left, &left), last_card(left)
        count = min(count, A_LENGTH - 1)
        out = add(out, features.blocks.suit_lengths + group * A_LENGTH + count, 1)
        if not count:
            continue
        out = add(
            out, features.blocks.suit_highest + group * features.ranks + features.rank[highest], 1
        )
        if i < sight.in_play and not count_shared(features, &left, &held):
            out = of_fits(features, sight, group, highest, out)
        out = of_ranks(features, left, features.blocks.suit_ranks + group * features.ranks, out)
    out = of_ranks(features, common(&sight.tops, whole), features.blocks.suit_tops, out)
    return of_holders(features, sight, common(&held, whole), out) - inputs


cdef inline Input* of_fits(
    Features features, const Sight* sight, int group, int highest, Input* out
) noexcept nogil:
    """Tells what each hand has above a group's highest card, and then what is unseen."""
    cdef Cards cards
    cdef Above above
    cdef int place
    for place in range(features.places + 1):
        cards, above = sight.hands[place] if place < features.places else sight.unseen, Above(0, 0)
        count_above(features, &cards, highest, &above)
        out = add_above(
            out, features.blocks.suit_fits + 2 * (place * features.groups + group), above
        )
    return out


cdef inline Input* of_ranks(Features features, Cards cards, int first, Input* out) noexcept nogil:
    cdef int card = pop_card(&cards)
    while card >= 0:
        out, card = add(out, first + features.rank[card], 1), pop_card(&cards)
    return out


cdef inline Input* of_holders(
    Features features, const Sight* sight, Cards held, Input* out
) noexcept nogil:
    cdef int i, card, place, first, count = count_shared(features, &held, &held)
    for i in range(count):
        card, place = pop_card(&held), 0
        while not holds(&sight.hands[place], card):
            place += 1
        first = features.blocks.holders + place * (HIGHEST + LOWEST)
        out = add_if(out, first + i, i < LOWEST)
        out = add_if(out, first + LOWEST + count - 1 - i, count - i <= HIGHEST)
    return out
