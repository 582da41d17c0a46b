"""Looks at a world, and turns it into a context. features.pxd describes the inputs."""

cimport cython
from libc.stdint cimport int32_t
from libc.string cimport memset

from blindhand.cards.runtime.kinship cimport Kin, neighbours_in
from blindhand.cards.runtime.world cimport (
    TURN, Habits, Pile, either, habits_of, known_of, last_card, no_cards, numbers_of, order_of,
    pile_of, put, without,
)
from blindhand.search.bits cimport bit

cdef int FEW = 4  # cards; a larger open group is told only by suit


cdef inline bint has_cards(const Cards* cards) noexcept nogil:
    return cards.words[0] | cards.words[1] | cards.words[2] | cards.words[3] != 0


@cython.final
cdef class Features:
    def __init__(self, Machine machine not None, vocabulary):
        cdef int i, other, digit
        self.machine, self.blocks = machine, vocabulary.starts
        self.places, self.groups = vocabulary.places, vocabulary.groups
        self.suits, self.ranks = len(vocabulary.suits) or 1, max(vocabulary.rank_classes) + 1
        self.roles, self.verbs = vocabulary.roles, len(vocabulary.card_blocks)
        self.played_group, self.unseen_group = vocabulary.played_group, vocabulary.groups - 1
        self.crossed = vocabulary.crossed
        for i, first in enumerate(vocabulary.card_blocks):
            self.card_blocks[i] = first
        for i in range(self.groups):
            self.zone_of_group[i], self.is_compared[i] = -1, True
        for i, role in enumerate(vocabulary.piles):
            self.piles[i] = role._asdict()
            self.zone_of_group[role.group if role.whole < 0 else role.whole] = role.zone
            if role.is_stack:
                for other in range(role.group, max(role.group, role.whole) + 1):
                    self.is_stack[other], self.is_compared[other] = True, other >= role.whole
        for i, role in enumerate(vocabulary.numbers):
            self.numbers[i] = role._asdict()
        self.pair_count = len(vocabulary.pairs)
        for i, pair in enumerate(vocabulary.pairs):
            self.pairs[i][0], self.pairs[i][1] = pair
        memset(self.suit_of_word, -1, sizeof(self.suit_of_word))
        for i, word in enumerate(vocabulary.suits):
            self.suit_of_word[<size_t>word % sizeof(self.suit_of_word)] = i

        self.kinship = Kinship(machine, vocabulary.ranks, vocabulary.rank_classes)
        highest = max(map(abs, vocabulary.ranks)) or 1
        for i in range(machine.deck.size):
            self.rank[i] = vocabulary.rank_classes[i]
            self.worth[i] = <long>vocabulary.ranks[i] / <float>highest
            put(&self.of_suit[machine.deck.suit[i]], i)
            for digit in range(4):
                self.rank_digits[i >> 6][digit] |= bit(i & 63) * (self.rank[i] >> digit & 1)

    cdef void look(self, const World* world, Sight* sight, bint is_critic) noexcept nogil:
        cdef const PileRole* role
        cdef const Pile* pile
        cdef Cards cards, left
        cdef int i, card, suit, group, seat = numbers_of(world)[TURN]
        sight.seat, sight.unseen, sight.tops, sight.top = seat, no_cards(), no_cards(), -1
        places_from(seat, world.players, self.places, sight.places)
        memset(sight.groups, 0, self.groups * sizeof(Cards))
        memset(sight.hands, 0, sizeof(sight.hands))
        for i in range(self.machine.piles):
            pile, role = pile_of(world, i), &self.piles[i]
            if not pile.size:
                continue
            cards = pile.cards
            if not (pile.seen_by >> seat & 1 or is_critic and (role.owner >= 0 or pile.shows_top)):
                left, cards = cards if pile.known_by >> seat & 1 else no_cards(), no_cards()
                card = pop_card(&left)
                while card >= 0:
                    if known_of(world)[card] >> seat & 1:
                        put(&cards, card)
                    card = pop_card(&left)
                left = without(&pile.cards, &cards)
                sight.unseen = either(&sight.unseen, &left)
            if pile.order and (pile.shows_top or pile.seen_by == world.everyone):
                card = order_of(world, pile)[pile.size - 1]
                put(&sight.tops, card)
                if sight.top < 0 and not role.word and role.owner < 0:
                    sight.top = card
            group = group_of(self, sight, i)
            sight.groups[group] = either(&sight.groups[group], &cards)
            if role.whole >= 0:
                sight.groups[role.whole] = either(&sight.groups[role.whole], &cards)
            elif role.owner >= 0:
                group = sight.places[role.owner]
                sight.hands[group] = either(&sight.hands[group], &cards)
        for i in range(world.players):
            if i != seat:
                group = self.played_group + sight.places[i] - 1
                sight.groups[group] = either(&sight.groups[group], &habits_of(world, i).played)
        sight.groups[self.unseen_group], i = sight.unseen, 0
        for group in range(self.played_group):
            sight.compared[i] = group
            i += self.is_compared[group] & has_cards(&sight.groups[group])
        sight.in_play, sight.compared[i], i = i, self.unseen_group, i + 1
        for group in range(self.played_group, self.unseen_group):
            sight.compared[i] = group
            i += has_cards(&sight.groups[group])
        sight.compared_count = i
        memset(sight.roles, 0, sizeof(sight.roles))
        suit = -1
        for i in range(self.roles - 1, -1, -1):
            suit = self.suit_of_word[numbers_of(world)[self.machine.role_slots[i]] & 1023]
            if suit >= 0:
                sight.roles[suit] = i + 1
        sight.trumps = suit if self.crossed else -1  # that of the first role

    cdef int context(
        self, const World* world, const Sight* sight, bint is_critic, Input* inputs
    ) noexcept nogil:
        cdef Input* out = add(inputs, self.blocks.table + world.players - 1, 1)
        cdef Cards left = sight.unseen
        cdef int i, card = pop_card(&left)
        while card >= 0:
            out = add(out, self.blocks.unseen + world.deck.kind[card], 0.5)
            card = pop_card(&left)
        for i in range(self.machine.piles):
            out = add(
                out, self.blocks.sizes + group_of(self, sight, i),
                <float>0.125 * pile_of(world, i).size,
            )
        for i in range(self.played_group):
            if has_cards(&sight.groups[i]) and not (self.is_stack[i] and self.is_compared[i]):
                out = self._of_group(sight, i, out)
        for i in range(self.places if is_critic else 1):
            out = self._of_hand(sight, i, out)
        out = self.of_numbers(world, sight, is_critic, out)
        return self._of_habits(world, sight, out) - inputs

    cdef Input* _of_group(self, const Sight* sight, int group, Input* out) noexcept nogil:
        cdef Cards left = sight.groups[group]
        cdef int suit, count, card, first, first_of_zone, zone = self.zone_of_group[group]
        if self.is_stack[group] or count_shared(self, &left, &left) > FEW:
            first = self.blocks.suits + group * (self.suits + self.roles)
            for suit in range(self.suits):
                count = count_shared(self, &left, &self.of_suit[suit])
                out = add(out, first + suit, <float>0.2 * count)
                if sight.roles[suit] and not self.is_stack[group]:
                    out = add(out, first + self.suits + sight.roles[suit] - 1, <float>0.2 * count)
            return out
        if zone >= 0:
            first = self.blocks.under_trumps + self.places * self.crossed
            out = add_under(self, left, sight.trumps, first, out)
        first = self.blocks.ranks + group * (self.roles + 1) * self.ranks
        card = pop_card(&left)
        while card >= 0:
            out = add(out, first + rank_and_role(self, sight, card), 1)
            if zone >= 0:
                first_of_zone = self.blocks.cards + (self.places + zone) * self.machine.deck.size
                out = add(out, first_of_zone + self.machine.deck.kind[card], 1)
            card = pop_card(&left)
        return out

    cdef Input* _of_hand(self, const Sight* sight, int place, Input* out) noexcept nogil:
        cdef const Cards* hand = &sight.hands[place]
        cdef Cards left = hand[0], rivals = sight.unseen
        cdef const Kin* kin
        cdef int i, word, suit, card, role, first, higher, lower, alike, near
        if not has_cards(hand):
            return out
        if place or has_cards(&sight.hands[1]):
            for i in range(self.places):
                rivals = either(&rivals, &sight.hands[i])
            rivals = without(&rivals, hand)
        first = self.blocks.under_trumps + place * self.crossed
        out = add_under(self, left, sight.trumps, first, out)
        card = pop_card(&left)
        while card >= 0:
            higher = lower = alike = near = 0
            for word in range(self.machine.deck.words):
                kin = &self.kinship.of[word][card]
                higher += count_bits(rivals.words[word] & kin.above)
                lower += count_bits(rivals.words[word] & kin.below)
                alike += count_bits(hand.words[word] & kin.alike)
                near |= neighbours_in(kin, hand.words[word])
            role = sight.roles[self.machine.deck.suit[card]]
            first = self.blocks.cards + place * self.machine.deck.size
            out = add(out, first + self.machine.deck.kind[card], 1)
            first = self.blocks.standings + (place * (self.roles + 1) + role) * A_STANDING
            out = add(out, first + standing(higher, lower), 1)
            i = (near & 3 != 0) + ((near & 3 == 3) | (near & 5 == 5) | (near & 10 == 10))  # a run
            first = self.blocks.melds + place * A_MELD + 2 * (3 * min(alike - 1, 2) + i)
            out = add(add(out, first, 0.5), first + 1, self.worth[card])
            card = pop_card(&left)
        for suit in range(self.suits):
            first = self.blocks.lengths + (place * (self.roles + 1) + sight.roles[suit]) * A_LENGTH
            first += min(count_shared(self, hand, &self.of_suit[suit]), A_LENGTH - 1)
            out = add(out, first, 1)
        for i in range(sight.in_play):
            if not (
                self.is_stack[sight.compared[i]]
                or count_shared(self, hand, &sight.groups[sight.compared[i]])
            ):
                first = self.blocks.fits + (place * self.groups + sight.compared[i]) * A_FIT
                out = self._of_fit(hand, &sight.groups[sight.compared[i]], first, out)
        return out

    cdef inline Input* _of_fit(
        self, const Cards* hand, const Cards* group, int first, Input* out
    ) noexcept nogil:
        """Tells what a hand has above the highest card of each of a group's suits."""
        cdef Cards left = group[0]
        cdef Above above = Above(0, 0)
        cdef float tops = 0
        cdef int highest = last_card(left)
        while highest >= 0:
            count_above(self, hand, highest, &above)
            left = without(&left, &self.of_suit[self.machine.deck.suit[highest]])
            tops, highest = tops + self.worth[highest], last_card(left)
        return add(add_above(out, first, above), first + 2, <float>0.5 * tops)

    cdef Input* of_numbers(
        self, const World* world, const Sight* sight, bint is_critic, Input* out
    ) noexcept nogil:
        cdef const int32_t* numbers = numbers_of(world)
        cdef const NumberRole* role
        cdef int slot, first, value, i, seat
        for slot in range(TURN + 1, self.machine.numbers):
            role, value = &self.numbers[slot], numbers[slot]
            if role.first < 0 or role.owner >= world.players:
                continue
            if not (is_critic or self.machine.number_seen_by[slot] >> sight.seat & 1):
                continue
            first = self.blocks.numbers + number_of(self, sight, slot) * A_NUMBER
            if role.kind == COUNT:
                out = add(add_amount(out, first, value), first + 2 + max(0, min(value, 7)), 1)
            elif role.kind == FLAG:
                out = add(out, first, value)
            elif role.kind == CHOICE and value:
                out = add(out, first + <unsigned int>(value - role.first_word) % A_NUMBER, 1)
            elif role.kind == SEAT and 0 <= value < world.players:
                out = add(out, first + sight.places[value], 1)
            elif role.kind == CARD and 0 <= value < world.deck.size:
                out = add(out, first + self.rank[value], 1)
        for i in range(self.pair_count):  # such as tricks bid less tricks taken
            for seat in range(world.players):
                value = numbers[self.pairs[i][0] + seat] - numbers[self.pairs[i][1] + seat]
                first = (i * self.places + sight.places[seat]) * A_DIFFERENCE
                out = add(out, self.blocks.differences + first + 3 + max(-3, min(value, 3)), 1)
        return out

    cdef Input* _of_habits(self, const World* world, const Sight* sight, Input* out) noexcept nogil:
        cdef const Habits* habits
        cdef int seat, place, role, suit, first, last
        for seat in range(world.players):
            habits, place = habits_of(world, seat), sight.places[seat]
            if habits.last_verb:
                out = add(
                    out, self.blocks.last_verbs + place * self.verbs + habits.last_verb - 1, 1
                )
            if habits.last_card and place:
                last = self.blocks.last_cards + (place - 1) * self.ranks
                out = add(out, last + self.rank[habits.last_card - 1], 1)
            for role in range(self.roles * (place > 0)):
                for suit in range(self.suits):
                    if habits.strayed[role] >> suit & 1:
                        first = (place * self.roles + role) * (self.roles + 1)
                        out = add(out, self.blocks.strays + first + sight.roles[suit], 1)
        return out
