"""Sums the gradients that true worlds give to the networks that read the play."""

cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from blindhand.cards.ai.features cimport MAX_GROUPS, group_of
from blindhand.cards.belief.reading cimport HAND_UNITS, Unseen
from blindhand.cards.runtime.world cimport (
    MAX_CARDS, common, count_cards, either, holds, no_cards, pile_of, pop_card, put
)
from blindhand.learning.network cimport MAX_WIDTH
from blindhand.search.functions cimport exp_of, log_of, log_softmax
from blindhand.search.memory cimport allocate
from blindhand.search.rng cimport random_below, random_word, seeded, shuffle

cdef int SWAPS_A_CARD = 4
cdef int GLANCES_A_LESSON = 16


@cython.final
cdef class ReadingLessons:
    def __init__(self, networks, uint64_t seed):
        self.whereabouts = Gradient(networks["whereabouts"])
        self.hands = Gradient(networks["hands"])
        self.rng, self.desk = seeded(seed), <Desk*>allocate(sizeof(Desk))

    def __dealloc__(self):
        free(self.desk)

    cdef int sit_at(self, Reader reader) except -1:
        if reader is not self.reader:
            self.reader, self.reading = reader, Reading(reader.features.kinship)

    cdef void learn(self, const World* world) noexcept:
        self.reader.look(world, self.desk)
        self._learn_whereabouts(world)
        if random_word(&self.rng) & 1:  # `hands` is small, and needs fewer lessons
            self.reader.fill(world, self.desk, self.reading)
            self._learn_hands(world)

    cdef void glance(self, const World* world) noexcept:
        if not random_below(&self.rng, GLANCES_A_LESSON):
            self.learn(world)

    cdef void _learn_whereabouts(self, const World* world) noexcept:
        """Each unseen card teaches which group it is in, beyond what the groups' sizes say."""
        cdef Reader reader = self.reader
        cdef Desk* desk = self.desk
        cdef Cards here, left = desk.sight.unseen
        cdef Cards by_group[MAX_GROUPS]
        cdef float log_sizes[MAX_GROUPS]
        cdef float logits[MAX_GROUPS]
        cdef float sums[MAX_WIDTH]
        cdef float slopes[MAX_WIDTH]
        cdef float shared[MAX_WIDTH]
        cdef int i, group, inputs, groups = reader.whereabouts.outputs, total = count_cards(left)
        memset(by_group, 0, sizeof(by_group))
        memset(shared, 0, sizeof(shared))
        for i in range(reader.machine.piles):
            group = group_of(reader.features, &desk.sight, i)
            here = common(&pile_of(world, i).cards, &left)
            by_group[group] = either(&by_group[group], &here)
        for group in range(groups):
            log_sizes[group] = log_of((count_cards(by_group[group]) + <float>1e-20) / max(total, 1))
        cdef int card = pop_card(&left)
        while card >= 0:
            inputs = reader.locate(world, desk, card, sums, logits)
            for group in range(groups):
                logits[group] += log_sizes[group]
            log_softmax(logits, groups)
            for group in range(groups):
                if holds(&by_group[group], card):
                    self.gain += logits[group] - log_sizes[group]
                logits[group] = exp_of(logits[group]) - holds(&by_group[group], card)
            self.whereabouts.add_sparse(sums, logits, slopes)
            self.whereabouts.add_first_layer(desk.inputs, inputs, slopes, False)
            for i in range(reader.whereabouts.width):
                shared[i] += slopes[i]
            self.cards, card = self.cards + 1, pop_card(&left)
        inputs = reader.features.context(world, &desk.sight, False, desk.inputs)
        self.whereabouts.add_first_layer(desk.inputs, inputs, shared, True)

    cdef void _learn_hands(self, const World* world) noexcept:
        """True hands gain worth, and imagined ones lose it, until the two look alike.

        These come from a short walk, as a search's do, so what is learned makes up for a walk
        that has not settled (Nijkamp and others, 2019).
        """
        cdef Unseen unseen
        cdef uint8_t place[MAX_CARDS]
        cdef uint8_t faces[MAX_CARDS]
        cdef Cards imagined, left
        cdef int i, pile, card
        unseen.count, unseen.has_limits = 0, False
        for pile in range(self.reader.machine.piles):
            left = pile_of(world, pile).cards
            card = pop_card(&left)
            while card >= 0:
                place[card], unseen.face[card], unseen.cards[unseen.count] = pile, card, card
                unseen.count += holds(&self.desk.sight.unseen, card)
                card = pop_card(&left)
        memcpy(faces, unseen.cards, unseen.count)
        shuffle(&self.rng, faces, unseen.count)
        for i in range(unseen.count):
            unseen.face[unseen.cards[i]] = faces[i]
        self.reading.lean(&unseen, place, SWAPS_A_CARD, &self.rng)
        for pile in range(self.reader.machine.piles):
            if self.reader.is_hand(world, &self.desk.sight, pile):
                left, imagined = pile_of(world, pile).cards, no_cards()
                self._learn_hand(world, pile, left, -1)
                card = pop_card(&left)
                while card >= 0:
                    put(&imagined, unseen.face[card])
                    card = pop_card(&left)
                self._learn_hand(world, pile, imagined, 1)

    cdef void _learn_hand(self, const World* world, int pile, Cards cards, float slope) noexcept:
        cdef Desk* desk = self.desk
        cdef float sums[HAND_UNITS]
        cdef float slopes[MAX_WIDTH]
        cdef int inputs = self.reader.of_hand(world, &desk.sight, pile, cards, desk.inputs)
        self.reader.hands.start(sums)
        self.reader.hands.add_inputs(sums, desk.inputs, inputs)
        self.hands.add_sparse(sums, &slope, slopes)
        self.hands.add_first_layer(desk.inputs, inputs, slopes, True)
