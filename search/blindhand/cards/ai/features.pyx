"""Turns a world into the networks' inputs. features.pxd describes them."""

cimport cython
from libc.stdint cimport int32_t
from libc.string cimport memcpy, memset

from blindhand.cards.runtime.machine cimport (
    CARD_ARGUMENT, CARDS_ARGUMENT, MAX_ARGUMENTS, NUMBER_ARGUMENT, SEAT_ARGUMENT, WORD_ARGUMENT,
    Argument, blind_seats, forget_reads,
)
from blindhand.cards.runtime.world cimport (
    NONE, TURN, VERB_SHIFT, Habits, Pile, common, count_cards, either, first_card, habits_of,
    known_of, last_card, no_cards, numbers_of, order_of, pile_of, pop_card, put, without,
)
from blindhand.search.bits cimport count_bits

cdef int FEW = 4  # cards; a larger open group is told only by suit


cdef inline Input* add(Input* out, int index, float value) noexcept nogil:
    out[0] = Input(index, value)
    return out + (value != 0)


cdef inline Input* add_amount(Input* out, int index, int amount) noexcept nogil:
    """A number's scale is not known, so it goes in once for small amounts and once for large."""
    out = add(out, index, <float>0.25 * max(-8, min(amount, 8)))
    return add(out, index + 1, <float>(1.0 / 32) * max(-128, min(amount, 128)))


@cython.final
cdef class Features:
    def __init__(self, Machine machine not None, vocabulary):
        cdef int i, other
        self.machine, self.blocks = machine, vocabulary.starts
        self.places, self.groups = vocabulary.places, vocabulary.groups
        self.suits, self.ranks = len(vocabulary.suits) or 1, max(vocabulary.rank_classes) + 1
        self.roles, self.verbs = vocabulary.roles, len(vocabulary.card_blocks)
        self.played_group, self.unseen_group = vocabulary.played_group, vocabulary.groups - 1
        for i, first in enumerate(vocabulary.card_blocks):
            self.card_blocks[i] = first
        for i in range(self.groups):
            self.zone_of_group[i] = -1
        for i, role in enumerate(vocabulary.piles):
            self.piles[i] = role._asdict()
            self.zone_of_group[role.group if role.whole < 0 else role.whole] = role.zone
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
        for i in range(machine.deck.size):
            memset(self.neighbours[i], -1, sizeof(self.neighbours[i]))
            for other in range(machine.deck.size):
                if ranks[other] == ranks[i]:
                    put(&self.alike[i], other)
                elif machine.deck.suit[other] == machine.deck.suit[i]:
                    put(&self.above[i] if ranks[other] > ranks[i] else &self.below[i], other)
                    if abs(ranks[other] - ranks[i]) <= 2:
                        gap = abs(ranks[other] - ranks[i])
                        self.neighbours[i][2 * gap - 2 + (ranks[other] < ranks[i])] = other

    cdef inline int _count(self, const Cards* one, const Cards* other) noexcept nogil:
        cdef int word, count = count_bits(one.words[0] & other.words[0])
        for word in range(1, self.machine.deck.words):
            count += count_bits(one.words[word] & other.words[word])
        return count

    cdef inline float _worth(self, Cards cards) noexcept nogil:
        cdef float total = 0
        cdef int card = pop_card(&cards)
        while card >= 0:
            total += self.worth[card]
            card = pop_card(&cards)
        return total

    cdef inline int _rank_and_role(self, const Sight* sight, int card) noexcept nogil:
        return sight.roles[self.machine.deck.suit[card]] * self.ranks + self.rank[card]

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
        sight.seat, sight.unseen, sight.top = seat, no_cards(), -1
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
            if pile.order and sight.top < 0 and not role.word and role.owner < 0:
                if pile.shows_top or pile.seen_by == world.everyone:
                    sight.top = order_of(world, pile)[pile.size - 1]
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
        sight.groups[self.unseen_group], sight.filled_count = sight.unseen, 0
        for group in range(self.groups):
            sight.filled[sight.filled_count] = group
            sight.filled_count += first_card(sight.groups[group]) >= 0
        memset(sight.roles, 0, sizeof(sight.roles))
        for i in range(self.roles - 1, -1, -1):
            suit = self.suit_of_word[numbers_of(world)[self.machine.role_slots[i]] & 1023]
            if suit >= 0:
                sight.roles[suit] = i + 1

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
        for i in range(sight.filled_count):
            if not self.played_group <= sight.filled[i] < self.unseen_group:
                out = self._of_group(sight, sight.filled[i], out)
        for i in range(self.places if is_critic else 1):
            out = self._of_hand(sight, i, out)
        out = self._of_numbers(world, sight, is_critic, out)
        return self._of_habits(world, sight, out) - inputs

    cdef Input* _of_group(self, const Sight* sight, int group, Input* out) noexcept nogil:
        cdef Cards left = sight.groups[group]
        cdef int suit, count, card, first, first_of_zone, zone = self.zone_of_group[group]
        if count_cards(left) > FEW:
            first = self.blocks.suits + group * (self.suits + self.roles)
            for suit in range(self.suits):
                count = self._count(&left, &self.of_suit[suit])
                out = add(out, first + suit, <float>0.2 * count)
                if sight.roles[suit]:
                    out = add(out, first + self.suits + sight.roles[suit] - 1, <float>0.2 * count)
            return out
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
        cdef Cards left = hand[0], rivals = sight.unseen, cards
        cdef const int16_t* near
        cdef int i, suit, card, role, first, run, meld, highest
        cdef float fit[3]
        cdef bint has[4]
        if first_card(left) < 0:
            return out
        if place or first_card(sight.hands[1]) >= 0:
            for i in range(self.places):
                rivals = rivals if i == place else either(&rivals, &sight.hands[i])
        card = pop_card(&left)
        while card >= 0:
            role, near = sight.roles[self.machine.deck.suit[card]], self.neighbours[card]
            first = self.blocks.cards + place * self.machine.deck.size
            out = add(out, first + self.machine.deck.kind[card], 1)
            first = self.blocks.standings + (place * (self.roles + 1) + role) * A_STANDING
            first += 3 * min(self._count(&rivals, &self.above[card]), 3)
            out = add(out, first + min(self._count(&rivals, &self.below[card]) // 2, 2), 1)
            for i in range(4):
                has[i] = near[i] >= 0 and self._count(hand, &self.machine.deck.copies[near[i]])
            run = 2 if has[0] & (has[1] | has[2]) | has[1] & has[3] else has[0] | has[1]
            meld = 3 * min(self._count(hand, &self.alike[card]) - 1, 2) + run
            first = self.blocks.melds + place * A_MELD + 2 * meld
            out = add(add(out, first, 0.5), first + 1, self.worth[card])
            card = pop_card(&left)
        for suit in range(self.suits):
            first = self.blocks.lengths + (place * (self.roles + 1) + sight.roles[suit]) * A_LENGTH
            out = add(out, first + min(self._count(hand, &self.of_suit[suit]), A_LENGTH - 1), 1)

        for i in range(sight.filled_count):  # what the hand has above each open group's suits
            if sight.filled[i] >= self.played_group:
                break
            if self._count(hand, &sight.groups[sight.filled[i]]):
                continue
            fit[0] = fit[1] = fit[2] = 0
            for suit in range(self.suits):
                highest = last_card(common(&sight.groups[sight.filled[i]], &self.of_suit[suit]))
                if highest >= 0:
                    cards = common(hand, &self.above[highest])
                    fit[0] += <float>0.25 * count_cards(cards)
                    fit[1] += <float>0.5 * self._worth(cards)
                    fit[2] += <float>0.5 * self.worth[highest]
            first = self.blocks.fits + (place * self.groups + sight.filled[i]) * A_FIT
            out = add(add(add(out, first, fit[0]), first + 1, fit[1]), first + 2, fit[2])
        return out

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

    # A row, for one card or one move

    cdef int of_card(
        self, const World* world, const Sight* sight, int card, int first, Input* inputs
    ) noexcept nogil:
        cdef const Cards* group
        cdef const int16_t* near = self.neighbours[card]
        cdef int i, k, at, higher, lower, alike, suit = world.deck.suit[card]
        cdef Input* out = add(inputs, first + self.blocks.card + world.deck.kind[card], 1)
        out = add(out, first + self.blocks.card_rank + self._rank_and_role(sight, card), 1)
        for i in range(world.players):
            for k in range(self.roles * (i != sight.seat)):
                at = first + self.blocks.card_strays + sight.places[i] * self.roles + k
                out = add(out, at, habits_of(world, i).strayed[k] >> suit & 1)
        for i in range(sight.filled_count):
            group = &sight.groups[sight.filled[i]]
            at = first + self.blocks.relations + sight.filled[i] * A_RELATION
            higher = self._count(group, &self.above[card])
            lower = self._count(group, &self.below[card])
            alike = self._count(group, &self.alike[card])
            out = add(out, at + 16, <float>0.5 * alike)
            out = add(out, at + 17, alike > 2)
            if not higher | lower:
                continue
            out = add(out, at + 4 * min(higher, 3) + min(lower, 3), 1)
            for k in range(4):
                if near[k] >= 0:
                    out = add(out, at + 18 + k, self._count(group, &world.deck.copies[near[k]]) > 0)
            if higher:
                out = add(out, at + 22, <float>0.5 * self._worth(common(group, &self.above[card])))
            if lower:
                k = last_card(common(group, &self.below[card]))
                out = add(out, at + 23, 2 * (self.worth[card] - self.worth[k]))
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
            out += self.of_card(world, sight, card, self.card_blocks[verb], out)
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
