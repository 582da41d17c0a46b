"""Turns a card or a move into inputs. move_features.pxd describes them."""

from libc.string cimport memcpy

from blindhand.cards.ai.features cimport (
    A_CHANGE, A_RELATION, AN_ARGUMENT, FLAG, add, add_amount, add_if, add_ranks, add_under,
    count_shared, number_of, rank_and_role, sum_of_ranks,
)
from blindhand.cards.runtime.kinship cimport Kin, neighbours_in
from blindhand.cards.runtime.machine cimport (
    CARD_ARGUMENT, CARDS_ARGUMENT, MAX_ARGUMENTS, NUMBER_ARGUMENT, SEAT_ARGUMENT, WORD_ARGUMENT,
    Argument, blind_seats, forget_reads,
)
from blindhand.cards.runtime.world cimport (
    NONE, TURN, VERB_SHIFT, Cards, Pile, common, count_cards, first_card, habits_of, no_cards,
    numbers_of, order_of, pile_of, pop_card, without,
)
from blindhand.search.bits cimport Bits, count_bits, highest_bit


cdef int of_card(
    Features features, const World* world, const Sight* sight, int card, int first, int groups,
    Input* inputs,
) noexcept nogil:
    cdef const Kin* kin
    cdef Bits cards, below
    cdef float worth = features.worth[card]
    cdef int i, k, at, word, higher, lower, alike, near, next_lower, lowest, ranks, low_ranks
    cdef int suit = world.deck.suit[card], words = world.deck.words
    cdef Input* out = add(inputs, first + features.blocks.card + world.deck.kind[card], 1)
    out = add(out, first + features.blocks.card_rank + rank_and_role(features, sight, card), 1)
    at = first + features.blocks.card_under + world.deck.kind[card] * features.suits
    out = add_if(out, at + sight.trumps, sight.trumps >= 0)
    for i in range(world.players):
        at = first + features.blocks.card_strays + sight.places[i] * features.roles
        for k in range(features.roles):
            out = add_if(
                out, at + k, habits_of(world, i).strayed[k] >> suit & (i != sight.seat)
            )
    for i in range(groups):
        higher = lower = alike = near = lowest = ranks = low_ranks = 0
        next_lower = card
        for word in range(words):
            cards = sight.groups[sight.compared[i]].words[word]
            kin = &features.kinship.of[word][card]
            below = cards & kin.below
            higher, lower = higher + count_bits(cards & kin.above), lower + count_bits(below)
            alike += count_bits(cards & kin.alike)
            near |= neighbours_in(kin, cards)
            ranks += sum_of_ranks(features, cards & kin.above, word)
            low_ranks += sum_of_ranks(features, below, word)
            lowest += count_bits(cards & kin.lowest)
            next_lower += (64 * word + highest_bit(below | 1) - next_lower) & -(below != 0)
        at = first + features.blocks.relations + sight.compared[i] * A_RELATION
        out = add_if(out, at + 4 * min(higher, 3) + min(lower, 3), higher | lower)
        out = add_if(out, at + 15 + min(alike, 3), alike)
        out = add_if(out, at + 18 + near, near)
        out = add_ranks(out, at + 34, ranks)
        out = add_ranks(out, at + 35, low_ranks)
        out = add(out, at + 36, 2 * (worth - features.worth[next_lower]))
        out = add(out, at + 37, <float>0.5 * lowest)
    return out - inputs


cdef int of_move(
    Features features, const World* world, const Sight* sight, const Action* action, World* spare,
    Input* inputs,
) except -1 nogil:
    cdef const Argument* argument
    cdef const Pile* pile
    cdef Cards left
    cdef int i, k, value, card = -1, target = -1, verb = action.code >> VERB_SHIFT
    cdef Input* out = add(inputs, features.blocks.verbs + verb, 1)
    cdef int first = features.blocks.arguments + verb * AN_ARGUMENT
    for i in range(<int>MAX_ARGUMENTS):
        argument = &features.machine.verbs[verb].arguments[i]
        value = action.code >> argument.shift & argument.mask
        if argument.kind == CARD_ARGUMENT and card < 0:
            card = value
        elif argument.kind == CARD_ARGUMENT:
            out = add(out, features.blocks.several + value, 1)
        elif argument.kind == CARDS_ARGUMENT:
            out = of_several(features, world, sight, action.cards, out)
        elif argument.kind == NUMBER_ARGUMENT:
            out = add(add_amount(out, first, value), first + 2 + min(value, 15), 1)
        elif argument.kind == SEAT_ARGUMENT:
            target = sight.places[value]
            out = add(out, first + 2 + target, 1)
        elif argument.kind == WORD_ARGUMENT:
            out = add(out, first + value % AN_ARGUMENT, 1)
            k = features.suit_of_word[value & 1023]
            if features.crossed:
                out = add_under(features, sight.hands[0], k, features.blocks.under_named, out)
            left = common(&sight.hands[0], &features.of_suit[k]) if k >= 0 else no_cards()
            k = pop_card(&left)
            while k >= 0:
                out = add(out, features.blocks.named_suit + features.rank[k], 1)
                k = pop_card(&left)
            for k in range(features.machine.piles):  # a word that names a pile stands for its top
                pile = pile_of(world, k)
                if features.piles[k].word == value and pile.order and pile.size and card < 0:
                    if pile.shows_top or pile.seen_by >> sight.seat & 1:
                        card = order_of(world, pile)[pile.size - 1]
    if target >= 0:  # what is known of the target's hand
        left, first = sight.hands[target], features.blocks.targets
        if card >= 0 and first_card(left) >= 0:
            out = add(out, first + (count_shared(features, &left, &world.deck.copies[card]) > 0), 1)
        k = pop_card(&left)
        while k >= 0:
            out = add(out, first + 2 + verb * features.ranks + features.rank[k], 1)
            k = pop_card(&left)
    card = sight.top if card < 0 else card
    if card >= 0:
        first = features.card_blocks[verb]
        out += of_card(features, world, sight, card, first, sight.in_play + 1, out)
    return out + of_effects(features, world, sight, action, spare, out) - inputs


cdef Input* of_several(
    Features features, const World* world, const Sight* sight, Cards cards, Input* out
) noexcept nogil:
    cdef const Pile* pile
    cdef Cards left
    cdef int i, card, total
    for i in range(features.machine.piles):  # what they leave of the pile that they are in
        pile = pile_of(world, i)
        if pile.seen_by >> sight.seat & 1 and count_shared(features, &pile.cards, &cards):
            left, total = without(&pile.cards, &cards), 0
            out = add(out, features.blocks.leftover + min(count_cards(left), 3), 1)
            card = pop_card(&left)
            while card >= 0:
                total, card = total + features.rank[card] + 1, pop_card(&left)
            out = add(out, features.blocks.leftover + 4 + min(total, 11), 1)
            break
    out = add(out, features.blocks.leftover + 16 + min(count_cards(cards), 7), 1)
    card = pop_card(&cards)
    while card >= 0:
        out = add(out, features.blocks.several + world.deck.kind[card], 1)
        card = pop_card(&cards)
    return out


cdef int of_effects(
    Features features, const World* world, const Sight* sight, const Action* action, World* spare,
    Input* inputs,
) except -1 nogil:
    """Tries the move, and tells what it does to the numbers, if nothing hidden has a say."""
    cdef Input* out = inputs
    cdef int slot, change, turn, first
    memcpy(spare, world, features.machine.world_size)
    forget_reads(spare)
    spare.is_coupled = False  # a draw is a surprise, whichever card it brings
    if features.machine.try_move(spare, action):
        return 0
    if (blind_seats(spare) | spare.surprised) >> sight.seat & 1:
        return 0
    turn = numbers_of(spare)[TURN]
    turn = features.places if turn == NONE else sight.places[turn]
    out = add(out, features.blocks.next_turn + turn, 1)
    for slot in range(TURN + 1, features.machine.numbers):
        # Unsigned, since a number that is None lies near the least int and would overflow.
        change = <int>(<unsigned>numbers_of(spare)[slot] - <unsigned>numbers_of(world)[slot])
        if change and features.numbers[slot].kind <= FLAG and features.numbers[slot].first >= 0:
            if features.machine.number_seen_by[slot] >> sight.seat & 1:
                first = features.blocks.changes + number_of(features, sight, slot) * A_CHANGE
                out = add_amount(out, first, change)
    return out - inputs
