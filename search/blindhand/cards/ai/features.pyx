"""Turns a world into the networks' inputs. features.pxd describes them."""

cimport cython
from libc.stdint cimport int32_t
from libc.string cimport memcpy, memset

from blindhand.cards.runtime.machine cimport (
    CARD_ARGUMENT, CARDS_ARGUMENT, MAX_ARGUMENTS, NUMBER_ARGUMENT, SEAT_ARGUMENT, WORD_ARGUMENT,
    Argument, blind_seats, forget_reads,
)
from blindhand.cards.runtime.world cimport (
    NONE, TURN, VERB_SHIFT, Habits, Pile, common, count_cards, either, first_card, habits_of, holds,
    known_of, last_card, no_cards, numbers_of, order_of, pile_of, pop_card, put, without,
)
from blindhand.search.bits cimport bit, count_bits, highest_bit

cdef int FEW = 4  # cards; a larger open group is told only by suit
cdef float A_RANK = 0.05  # in a sum of ranks


cdef inline Input* add(Input* out, int index, float value) noexcept nogil:
    out[0] = Input(index, value)
    return out + (value != 0)


cdef inline Input* add_if(Input* out, int index, bint is_true) noexcept nogil:
    """It has no branch. A wrong guess by the processor would cost more than the input does."""
    out[0] = Input(index, 1)
    return out + (is_true != 0)


cdef inline bint has_cards(const Cards* cards) noexcept nogil:
    return cards.words[0] | cards.words[1] | cards.words[2] | cards.words[3] != 0


cdef inline int neighbours_in(const Kin* kin, Bits cards) noexcept nogil:
    """Gives a bit for each of a card's four neighbours."""
    return (
        (cards & kin.neighbours[0] != 0) | (cards & kin.neighbours[1] != 0) << 1
        | (cards & kin.neighbours[2] != 0) << 2 | (cards & kin.neighbours[3] != 0) << 3
    )


cdef inline Input* add_amount(Input* out, int index, int amount) noexcept nogil:
    """A number's scale is not known, so it goes in once for small amounts and once for large."""
    out = add(out, index, <float>0.25 * max(-8, min(amount, 8)))
    return add(out, index + 1, <float>(1.0 / 32) * max(-128, min(amount, 128)))


@cython.final
cdef class Features:
    def __init__(self, Machine machine not None, vocabulary):
        cdef int i, other, digit
        cdef long gap
        cdef Kin* kin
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

        cdef long[MAX_CARDS] ranks
        highest = max(map(abs, vocabulary.ranks)) or 1
        for i in range(machine.deck.size):
            ranks[i], self.rank[i] = vocabulary.ranks[i], vocabulary.rank_classes[i]
            self.worth[i] = ranks[i] / <float>highest
            put(&self.of_suit[machine.deck.suit[i]], i)
            for digit in range(4):
                self.rank_digits[i >> 6][digit] |= bit(i & 63) * (self.rank[i] >> digit & 1)
        for i in range(machine.deck.size):
            for other in range(machine.deck.size):
                kin, gap = &self.kin[other >> 6][i], ranks[other] - ranks[i]
                if machine.deck.suit[other] == machine.deck.suit[i] and not self.rank[other]:
                    kin.lowest |= bit(other & 63)
                if not gap:
                    kin.alike |= bit(other & 63)
                elif machine.deck.suit[other] == machine.deck.suit[i]:
                    (&kin.above if gap > 0 else &kin.below)[0] |= bit(other & 63)
                    if abs(gap) <= 2:
                        kin.neighbours[2 * abs(gap) - 2 + (gap < 0)] |= bit(other & 63)

    cdef inline int _count(self, const Cards* one, const Cards* other) noexcept nogil:
        cdef int word, count = count_bits(one.words[0] & other.words[0])
        for word in range(1, self.machine.deck.words):
            count += count_bits(one.words[word] & other.words[word])
        return count

    cdef inline int _sum_of_ranks(self, Bits cards, int word) noexcept nogil:
        cdef const Bits* digits = self.rank_digits[word]
        return (
            count_bits(cards & digits[0]) + 2 * count_bits(cards & digits[1])
            + 4 * count_bits(cards & digits[2]) + 8 * count_bits(cards & digits[3])
        )

    cdef inline int _rank_and_role(self, const Sight* sight, int card) noexcept nogil:
        return sight.roles[self.machine.deck.suit[card]] * self.ranks + self.rank[card]

    cdef inline Input* _under(self, Cards cards, int suit, int first, Input* out) noexcept nogil:
        """Crosses some cards with a suit, since trumps may give a card of another suit a part."""
        cdef int card = pop_card(&cards) if suit >= 0 else -1
        while card >= 0:
            out = add(out, first + self.machine.deck.kind[card] * self.suits + suit, 1)
            card = pop_card(&cards)
        return out

    cdef inline int group_of(self, const Sight* sight, int pile) noexcept nogil:
        cdef const PileRole* role = &self.piles[pile]
        return role.group + (sight.places[role.owner] if role.owner >= 0 else 0)

    cdef inline int _number_of(self, const Sight* sight, int slot) noexcept nogil:
        cdef const NumberRole* role = &self.numbers[slot]
        return role.first + (sight.places[role.owner] if role.owner >= 0 else 0)

    cdef void look(self, const World* world, Sight* sight, bint is_critic) noexcept nogil:
        cdef const PileRole* role
        cdef const Pile* pile
        cdef Cards cards, left
        cdef int i, card, suit, group, after, seat = numbers_of(world)[TURN]
        sight.seat, sight.unseen, sight.tops, sight.top = seat, no_cards(), no_cards(), -1
        for i in range(<int>MAX_SEATS):
            after = (i - seat + MAX_SEATS * world.players) % world.players
            sight.places[i] = after if after < 2 else self.places - 1 - (after < world.players - 1)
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
            group = self.group_of(sight, i)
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

    # The context, which all of a decision's moves share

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
                out, self.blocks.sizes + self.group_of(sight, i),
                <float>0.125 * pile_of(world, i).size,
            )
        for i in range(self.played_group):
            if has_cards(&sight.groups[i]) and not (self.is_stack[i] and self.is_compared[i]):
                out = self._of_group(sight, i, out)
        for i in range(self.places if is_critic else 1):
            out = self._of_hand(sight, i, out)
        out = self._of_numbers(world, sight, is_critic, out)
        return self._of_habits(world, sight, out) - inputs

    cdef Input* _of_group(self, const Sight* sight, int group, Input* out) noexcept nogil:
        cdef Cards left = sight.groups[group]
        cdef int suit, count, card, first, first_of_zone, zone = self.zone_of_group[group]
        if self.is_stack[group] or self._count(&left, &left) > FEW:
            first = self.blocks.suits + group * (self.suits + self.roles)
            for suit in range(self.suits):
                count = self._count(&left, &self.of_suit[suit])
                out = add(out, first + suit, <float>0.2 * count)
                if sight.roles[suit] and not self.is_stack[group]:
                    out = add(out, first + self.suits + sight.roles[suit] - 1, <float>0.2 * count)
            return out
        if zone >= 0:
            first = self.blocks.under_trumps + self.places * self.crossed
            out = self._under(left, sight.trumps, first, out)
        first = self.blocks.ranks + group * (self.roles + 1) * self.ranks
        card = pop_card(&left)
        while card >= 0:
            out = add(out, first + self._rank_and_role(sight, card), 1)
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
        out = self._under(left, sight.trumps, self.blocks.under_trumps + place * self.crossed, out)
        card = pop_card(&left)
        while card >= 0:
            higher = lower = alike = near = 0
            for word in range(self.machine.deck.words):
                kin = &self.kin[word][card]
                higher += count_bits(rivals.words[word] & kin.above)
                lower += count_bits(rivals.words[word] & kin.below)
                alike += count_bits(hand.words[word] & kin.alike)
                near |= neighbours_in(kin, hand.words[word])
            role = sight.roles[self.machine.deck.suit[card]]
            first = self.blocks.cards + place * self.machine.deck.size
            out = add(out, first + self.machine.deck.kind[card], 1)
            first = self.blocks.standings + (place * (self.roles + 1) + role) * A_STANDING
            out = add(out, first + 3 * min(higher, 3) + min(lower >> 1, 2), 1)
            i = (near & 3 != 0) + ((near & 3 == 3) | (near & 5 == 5) | (near & 10 == 10))  # a run
            first = self.blocks.melds + place * A_MELD + 2 * (3 * min(alike - 1, 2) + i)
            out = add(add(out, first, 0.5), first + 1, self.worth[card])
            card = pop_card(&left)
        for suit in range(self.suits):
            first = self.blocks.lengths + (place * (self.roles + 1) + sight.roles[suit]) * A_LENGTH
            out = add(out, first + min(self._count(hand, &self.of_suit[suit]), A_LENGTH - 1), 1)
        for i in range(sight.in_play):
            if not (
                self.is_stack[sight.compared[i]]
                or self._count(hand, &sight.groups[sight.compared[i]])
            ):
                first = self.blocks.fits + (place * self.groups + sight.compared[i]) * A_FIT
                out = self._of_fit(hand, &sight.groups[sight.compared[i]], first, out)
        return out

    cdef inline Input* _of_fit(
        self, const Cards* hand, const Cards* group, int first, Input* out
    ) noexcept nogil:
        """Tells what a hand has above the highest card of each of a group's suits."""
        cdef Cards left = group[0]
        cdef Bits above
        cdef float tops = 0
        cdef int word, count = 0, ranks = 0, highest = last_card(left)
        while highest >= 0:
            for word in range(self.machine.deck.words):
                above = hand.words[word] & self.kin[word][highest].above
                count, ranks = count + count_bits(above), ranks + self._sum_of_ranks(above, word)
            left = without(&left, &self.of_suit[self.machine.deck.suit[highest]])
            tops, highest = tops + self.worth[highest], last_card(left)
        out = add(add(out, first, <float>0.25 * count), first + 1, A_RANK * ranks)
        return add(out, first + 2, <float>0.5 * tops)

    cdef Input* _of_numbers(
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
            first = self.blocks.numbers + self._number_of(sight, slot) * A_NUMBER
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

    # A suit, as the critic sees it. All suits share these inputs, so what one teaches serves all.

    cdef int of_one_suit(self, const Sight* sight, int suit, Input* inputs) noexcept nogil:
        cdef const Cards* whole = &self.of_suit[suit]
        cdef Input* out = add(inputs, self.blocks.suit + suit, 1)
        cdef Cards left, held = no_cards()
        cdef Bits above
        cdef int i, group, card, place, count, word, first, ranks
        out = add(out, self.blocks.suit_role + sight.roles[suit], 1)
        for place in range(self.places):
            held = either(&held, &sight.hands[place])
        for i in range(sight.in_play + 1):
            group = sight.compared[i]
            if self.is_stack[group]:
                continue
            left = common(&sight.groups[group], whole)
            count, card = self._count(&left, &left), last_card(left)
            first = self.blocks.suit_lengths + group * A_LENGTH
            out = add(out, first + min(count, A_LENGTH - 1), 1)
            if not count:
                continue
            out = add(out, self.blocks.suit_highest + group * self.ranks + self.rank[card], 1)
            if i < sight.in_play and not self._count(&left, &held):
                for place in range(self.places + 1):
                    count = ranks = 0
                    for word in range(self.machine.deck.words):
                        above = self.kin[word][card].above & (
                            sight.hands[place] if place < self.places else sight.unseen
                        ).words[word]
                        count += count_bits(above)
                        ranks += self._sum_of_ranks(above, word)
                    first = self.blocks.suit_fits + 2 * (place * self.groups + group)
                    out = add(add(out, first, <float>0.25 * count), first + 1, A_RANK * ranks)
            card = pop_card(&left)
            while card >= 0:
                out = add(out, self.blocks.suit_ranks + group * self.ranks + self.rank[card], 1)
                card = pop_card(&left)
        left = common(&sight.tops, whole)
        card = pop_card(&left)
        while card >= 0:
            out = add(out, self.blocks.suit_tops + self.rank[card], 1)
            card = pop_card(&left)
        left = common(&held, whole)
        count = self._count(&left, &left)
        for i in range(count):
            card, place = pop_card(&left), 0
            while not holds(&sight.hands[place], card):
                place += 1
            first = self.blocks.holders + place * (HIGHEST + LOWEST)
            out = add_if(out, first + i, i < LOWEST)
            out = add_if(out, first + LOWEST + count - 1 - i, count - i <= HIGHEST)
        return out - inputs

    # A row, for one card or one move

    cdef int of_card(
        self, const World* world, const Sight* sight, int card, int first, int groups, Input* inputs
    ) noexcept nogil:
        cdef const Kin* kin
        cdef Bits cards, below
        cdef float worth = self.worth[card]
        cdef int i, k, at, word, higher, lower, alike, near, next_lower, lowest, ranks, low_ranks
        cdef int suit = world.deck.suit[card], words = world.deck.words
        cdef Input* out = add(inputs, first + self.blocks.card + world.deck.kind[card], 1)
        out = add(out, first + self.blocks.card_rank + self._rank_and_role(sight, card), 1)
        at = first + self.blocks.card_under + world.deck.kind[card] * self.suits
        out = add_if(out, at + sight.trumps, sight.trumps >= 0)
        for i in range(world.players):
            at = first + self.blocks.card_strays + sight.places[i] * self.roles
            for k in range(self.roles):
                out = add_if(
                    out, at + k, habits_of(world, i).strayed[k] >> suit & (i != sight.seat)
                )
        for i in range(groups):
            higher = lower = alike = near = lowest = ranks = low_ranks = 0
            next_lower = card
            for word in range(words):
                cards, kin = sight.groups[sight.compared[i]].words[word], &self.kin[word][card]
                below = cards & kin.below
                higher, lower = higher + count_bits(cards & kin.above), lower + count_bits(below)
                alike += count_bits(cards & kin.alike)
                near |= neighbours_in(kin, cards)
                ranks += self._sum_of_ranks(cards & kin.above, word)
                low_ranks += self._sum_of_ranks(below, word)
                lowest += count_bits(cards & kin.lowest)
                next_lower += (64 * word + highest_bit(below | 1) - next_lower) & -(below != 0)
            at = first + self.blocks.relations + sight.compared[i] * A_RELATION
            out = add_if(out, at + 4 * min(higher, 3) + min(lower, 3), higher | lower)
            out = add_if(out, at + 15 + min(alike, 3), alike)
            out = add_if(out, at + 18 + near, near)
            out = add(out, at + 34, A_RANK * ranks)
            out = add(out, at + 35, A_RANK * low_ranks)
            out = add(out, at + 36, 2 * (worth - self.worth[next_lower]))
            out = add(out, at + 37, <float>0.5 * lowest)
        return out - inputs

    cdef int of_move(
        self, const World* world, const Sight* sight, const Action* action, World* spare,
        Input* inputs,
    ) except -1 nogil:
        cdef const Argument* argument
        cdef const Pile* pile
        cdef Cards left
        cdef int i, k, value, card = -1, target = -1, verb = action.code >> VERB_SHIFT
        cdef Input* out = add(inputs, self.blocks.verbs + verb, 1)
        cdef int first = self.blocks.arguments + verb * AN_ARGUMENT
        for i in range(<int>MAX_ARGUMENTS):
            argument = &self.machine.verbs[verb].arguments[i]
            value = action.code >> argument.shift & argument.mask
            if argument.kind == CARD_ARGUMENT and card < 0:
                card = value
            elif argument.kind == CARD_ARGUMENT:
                out = add(out, self.blocks.several + value, 1)
            elif argument.kind == CARDS_ARGUMENT:
                out = self._of_several(world, sight, action.cards, out)
            elif argument.kind == NUMBER_ARGUMENT:
                out = add(add_amount(out, first, value), first + 2 + min(value, 15), 1)
            elif argument.kind == SEAT_ARGUMENT:
                target = sight.places[value]
                out = add(out, first + 2 + target, 1)
            elif argument.kind == WORD_ARGUMENT:
                out = add(out, first + value % AN_ARGUMENT, 1)
                k = self.suit_of_word[value & 1023]
                if self.crossed:
                    out = self._under(sight.hands[0], k, self.blocks.under_named, out)
                left = common(&sight.hands[0], &self.of_suit[k]) if k >= 0 else no_cards()
                k = pop_card(&left)
                while k >= 0:
                    out = add(out, self.blocks.named_suit + self.rank[k], 1)
                    k = pop_card(&left)
                for k in range(self.machine.piles):  # a word that names a pile stands for its top
                    pile = pile_of(world, k)
                    if self.piles[k].word == value and pile.order and pile.size and card < 0:
                        if pile.shows_top or pile.seen_by >> sight.seat & 1:
                            card = order_of(world, pile)[pile.size - 1]
        if target >= 0:  # what is known of the target's hand
            left, first = sight.hands[target], self.blocks.targets
            if card >= 0 and first_card(left) >= 0:
                out = add(out, first + (self._count(&left, &world.deck.copies[card]) > 0), 1)
            k = pop_card(&left)
            while k >= 0:
                out = add(out, first + 2 + verb * self.ranks + self.rank[k], 1)
                k = pop_card(&left)
        card = sight.top if card < 0 else card
        if card >= 0:
            out += self.of_card(world, sight, card, self.card_blocks[verb], sight.in_play + 1, out)
        return out + self._of_effects(world, sight, action, spare, out) - inputs

    cdef Input* _of_several(
        self, const World* world, const Sight* sight, Cards cards, Input* out
    ) noexcept nogil:
        cdef const Pile* pile
        cdef Cards left
        cdef int i, card, total
        for i in range(self.machine.piles):  # what they leave of the pile that they are in
            pile = pile_of(world, i)
            if pile.seen_by >> sight.seat & 1 and self._count(&pile.cards, &cards):
                left, total = without(&pile.cards, &cards), 0
                out = add(out, self.blocks.leftover + min(count_cards(left), 3), 1)
                card = pop_card(&left)
                while card >= 0:
                    total, card = total + self.rank[card] + 1, pop_card(&left)
                out = add(out, self.blocks.leftover + 4 + min(total, 11), 1)
                break
        out = add(out, self.blocks.leftover + 16 + min(count_cards(cards), 7), 1)
        card = pop_card(&cards)
        while card >= 0:
            out = add(out, self.blocks.several + world.deck.kind[card], 1)
            card = pop_card(&cards)
        return out

    cdef int _of_effects(
        self, const World* world, const Sight* sight, const Action* action, World* spare,
        Input* inputs,
    ) except -1 nogil:
        """Tries the move, and tells what it does to the numbers, if nothing hidden has a say."""
        cdef Input* out = inputs
        cdef int slot, change, turn
        memcpy(spare, world, self.machine.world_size)
        forget_reads(spare)
        if self.machine.try_move(spare, action):
            return 0
        if (blind_seats(spare) | spare.surprised) >> sight.seat & 1:
            return 0
        turn = numbers_of(spare)[TURN]
        out = add(
            out, self.blocks.next_turn + (self.places if turn == NONE else sight.places[turn]), 1
        )
        for slot in range(TURN + 1, self.machine.numbers):
            # Unsigned, since a number that is None lies near the least int and would overflow.
            change = <int>(<unsigned>numbers_of(spare)[slot] - <unsigned>numbers_of(world)[slot])
            if change and self.numbers[slot].kind <= FLAG and self.numbers[slot].first >= 0:
                if self.machine.number_seen_by[slot] >> sight.seat & 1:
                    out = add_amount(
                        out, self.blocks.changes + self._number_of(sight, slot) * A_CHANGE, change
                    )
        return out - inputs
