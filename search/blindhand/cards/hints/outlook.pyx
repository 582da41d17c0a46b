"""Plays some moves out to the end on the same worlds, and keeps how each game went."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from blindhand.cards.runtime.machine cimport Machine
from blindhand.cards.runtime.world cimport Cards, World, numbers_of, pile_of, pop_card
from blindhand.search.rng cimport Rng, random_word, seeded
from blindhand.search.rules cimport Outcome
from blindhand.search.worker cimport Worker

import numpy as np


@cython.final
cdef class Outlook(Worker):
    """Its arrays go by playout, in which the moves take turns. The model has no horizon."""

    cdef Machine machine
    cdef Rng round_rng
    cdef readonly object rewards, scores
    cdef readonly object soon  # the numbers when the seat is next to move
    cdef readonly object at_the_end  # and at the end
    cdef readonly object places  # the pile in which each card ends
    cdef float[::1] _rewards, _scores
    cdef int32_t[:, ::1] _soon, _at_the_end
    cdef uint8_t[:, ::1] _places

    def __init__(self, model, moves, uint64_t seed, int64_t most_playouts):
        super().__init__(model, moves, seed, 0)
        self.machine = model.rules
        self._rewards = self.rewards = np.zeros(most_playouts, np.float32)
        self._scores = self.scores = np.zeros_like(self.rewards)
        self._soon = self.soon = np.zeros((most_playouts, self.machine.numbers), np.int32)
        self._at_the_end = self.at_the_end = np.zeros_like(self.soon)
        self._places = self.places = np.zeros((most_playouts, self.machine.deck.size), np.uint8)

    cdef int playout(self) except -1 nogil:
        cdef World* world = <World*>self.world
        cdef int64_t row = self.playouts
        cdef int pile, card, seat = self.sampler.seat
        cdef size_t size = self.machine.numbers * sizeof(int32_t)
        cdef Outcome outcome
        cdef Cards left
        if row % self.first_count == 0:
            self.sampler.sample(self.chain, self.sampled, &self.rng)
            self.round_rng = seeded(random_word(&self.rng))
        cdef Rng rng = self.round_rng
        self.machine.copy_world(world, self.sampled)
        self.evaluator.begin(self.scratch, &rng)
        self.evaluator.notice(self.scratch, self.first_moves[row % self.first_count], seat)
        self.machine.advance(world, self.first_moves[row % self.first_count], &rng)
        self.evaluator.play_rivals(self.scratch, world, &rng)
        memcpy(&self._soon[row, 0], numbers_of(world), size)
        self.evaluator.evaluate(self.scratch, world, &outcome, &rng)
        memcpy(&self._at_the_end[row, 0], numbers_of(world), size)
        self._rewards[row], self._scores[row] = outcome.rewards[seat], outcome.scores[seat]
        for pile in range(self.machine.piles):
            left = pile_of(world, pile).cards
            card = pop_card(&left)
            while card >= 0:
                self._places[row, card], card = pile, pop_card(&left)
        self.is_finished = row + 1 == self._rewards.shape[0]
