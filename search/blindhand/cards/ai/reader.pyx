"""Makes a reading of the play. reader.pxd describes it."""

cimport cython
from libc.math cimport INFINITY
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from blindhand.cards.ai.features cimport (
    A_SIZE, A_STANDING, MAX_GROUPS, Blocks, add, group_of, places_from, rank_and_role, standing
)
from blindhand.cards.ai.move_features cimport of_card
from blindhand.cards.belief.reading cimport HAND_UNITS, Units, to_units
from blindhand.cards.runtime.kinship cimport Melds, melds_with
from blindhand.cards.runtime.table cimport Table, copy_of
from blindhand.cards.runtime.world cimport (
    TURN, common, count_cards, either, habits_of, no_cards, numbers_of, pile_of, pop_card
)
from blindhand.learning.network cimport MAX_WIDTH, Layer
from blindhand.search.bits cimport count_bits
from blindhand.search.memory cimport allocate

# In nats. A player unlike ours may hold what ours never would, so no tilt rules a card out.
cdef float STRONGEST_TILT = 4


cdef inline bint hides_cards(const World* world, const Sight* sight, int pile) noexcept nogil:
    return count_cards(common(&pile_of(world, pile).cards, &sight.unseen)) > 0


@cython.final
cdef class Reader:
    def __init__(self, Features features not None, networks):
        """The networks fit the features."""
        self.features, self.machine = features, features.machine
        self.whereabouts, self.hands = networks["whereabouts"], networks["hands"]

    def read(self, Table witness not None, int seat, float trust):
        """`witness` is any world that fits the seat's view."""
        cdef Table copy = copy_of(self.machine, witness.world)
        cdef Reading reading = Reading(self.features.kinship, trust)
        cdef Desk* desk = <Desk*>allocate(sizeof(Desk))
        numbers_of(copy.world)[TURN] = seat
        self.look(copy.world, desk)
        self.fill(copy.world, desk, reading)
        free(desk)
        return reading

    cdef void look(self, const World* world, Desk* desk) noexcept nogil:
        self.features.look(world, &desk.sight, False)
        self.whereabouts.start(desk.sums)
        self.whereabouts.add_inputs(
            desk.sums, desk.inputs, self.features.context(world, &desk.sight, False, desk.inputs)
        )

    cdef void fill(self, const World* world, Desk* desk, Reading reading) noexcept nogil:
        self._fill_tilts(world, desk, reading.tilts)
        self._fill_units(world, desk, reading)

    cdef void _fill_tilts(self, const World* world, Desk* desk, float* tilts) noexcept nogil:
        cdef float sums[MAX_WIDTH]
        cdef float by_group[MAX_GROUPS]
        cdef Cards left = desk.sight.unseen
        cdef float top
        cdef int pile, size = self.machine.deck.size, card = pop_card(&left)
        while card >= 0:
            self.locate(world, desk, card, sums, by_group)
            top = -INFINITY
            for pile in range(self.machine.piles):
                tilts[pile * size + card] = by_group[group_of(self.features, &desk.sight, pile)]
                if hides_cards(world, &desk.sight, pile):
                    top = max(top, tilts[pile * size + card])
            for pile in range(self.machine.piles):
                tilts[pile * size + card] = max(tilts[pile * size + card] - top, -STRONGEST_TILT)
            card = pop_card(&left)

    cdef int locate(
        self, const World* world, Desk* desk, int card, float* sums, float* tilts
    ) noexcept nogil:
        cdef int inputs = of_card(
            self.features, world, &desk.sight, card, self.features.blocks.first_card,
            desk.sight.compared_count, desk.inputs,
        )
        memcpy(sums, desk.sums, self.whereabouts.width * sizeof(float))
        self.whereabouts.add_inputs(sums, desk.inputs, inputs)
        self.whereabouts.finish(sums, tilts)
        return inputs

    cdef void _fill_units(self, const World* world, Desk* desk, Reading reading) noexcept nogil:
        cdef const Layer* layers = self.hands.layers
        cdef const Blocks* blocks = &self.features.blocks
        cdef float sums[HAND_UNITS]
        cdef float weights[HAND_UNITS]
        cdef int pile, card, unit, inputs
        for card in range(self.machine.deck.size):
            memset(sums, 0, sizeof(sums))
            self.hands.add_inputs(sums, desk.inputs, self._of_held(&desk.sight, card, desk.inputs))
            reading.of_card[card] = to_units(sums)
        reading.of_pair = to_units(layers[0].weights + blocks.held_pairs * HAND_UNITS)
        reading.of_three = to_units(layers[0].weights + blocks.held_threes * HAND_UNITS)
        for unit in range(<int>HAND_UNITS):
            weights[unit] = layers[1].weights[unit * layers[1].width]
        memset(reading.weights, 0, self.machine.piles * sizeof(Units))
        for pile in range(self.machine.piles):
            if self.is_hand(world, &desk.sight, pile):
                inputs = self.of_hand(world, &desk.sight, pile, no_cards(), desk.inputs)
                self.hands.start(sums)
                self.hands.add_inputs(sums, desk.inputs, inputs)
                reading.of_pile[pile], reading.weights[pile] = to_units(sums), to_units(weights)

    cdef bint is_hand(self, const World* world, const Sight* sight, int pile) noexcept nogil:
        return self.features.piles[pile].owner >= 0 and hides_cards(world, sight, pile)

    cdef int of_hand(
        self, const World* world, const Sight* sight, int pile, Cards cards, Input* inputs
    ) noexcept nogil:
        """The seats are counted from its owner, so what one rival teaches serves for all."""
        cdef const Blocks* blocks = &self.features.blocks
        cdef int i, pairs = 0, threes = 0, owner = self.features.piles[pile].owner
        cdef Melds melds
        cdef Sight turned
        turned.seat = sight.seat
        places_from(owner, world.players, self.features.places, turned.places)
        cdef Input* out = self.features.of_numbers(world, &turned, False, inputs)
        for i in range(out - inputs):
            inputs[i].index -= blocks.numbers  # they come first here
        out = add(out, blocks.hand_group + group_of(self.features, sight, pile), 1)
        out = add(out, blocks.hand_size + min(pile_of(world, pile).size, A_SIZE - 1), 1)
        cdef Cards played = habits_of(world, owner).played
        cdef int card = pop_card(&played)
        while card >= 0:
            out = add(out, blocks.played + world.deck.kind[card], 1)
            out = add(out, blocks.played_rank + rank_and_role(self.features, sight, card), 1)
            card = pop_card(&played)
        card = pop_card(&cards)
        while card >= 0:
            out += self._of_held(sight, card, out)
            melds = melds_with(self.features.kinship, &cards, card)
            pairs, threes, card = pairs + melds.pairs, threes + melds.threes, pop_card(&cards)
        return add(add(out, blocks.held_pairs, pairs), blocks.held_threes, threes) - inputs

    cdef int _of_held(self, const Sight* sight, int card, Input* inputs) noexcept nogil:
        """These are the same whoever holds the card, and whatever with."""
        cdef const Blocks* blocks = &self.features.blocks
        cdef int place, word, higher = 0, lower = 0
        cdef int kind = self.machine.deck.kind[card], suit = self.machine.deck.suit[card]
        cdef Cards live = sight.unseen
        for place in range(self.features.places):
            live = either(&live, &sight.hands[place])
        for word in range(self.machine.deck.words):
            higher += count_bits(live.words[word] & self.features.kinship.of[word][card].above)
            lower += count_bits(live.words[word] & self.features.kinship.of[word][card].below)
        cdef Input* out = add(add(inputs, blocks.held + kind, 1), blocks.held_suit + suit, 1)
        out = add(out, blocks.held_rank + rank_and_role(self.features, sight, card), 1)
        out = add(
            out, blocks.held_standing + sight.roles[suit] * A_STANDING + standing(higher, lower), 1
        )
        if sight.trumps >= 0:
            out = add(out, blocks.held_under + kind * self.features.suits + sight.trumps, 1)
        return out - inputs
