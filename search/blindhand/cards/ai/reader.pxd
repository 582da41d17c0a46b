# Reads the play, with two networks. `whereabouts` tilts each unseen card towards some piles, and
# `hands` judges each hidden hand as a whole.

cimport cython

from blindhand.cards.ai.features cimport Features, Sight
from blindhand.cards.ai.player cimport Desk
from blindhand.cards.belief.reading cimport Reading
from blindhand.cards.runtime.machine cimport Machine
from blindhand.cards.runtime.world cimport Cards, World
from blindhand.learning.kernels cimport Input
from blindhand.learning.network cimport Network


@cython.final
cdef class Reader:
    cdef Machine machine
    cdef Features features
    cdef Network whereabouts, hands

    # It puts the sight of the seat to move, and its context's sums, on the desk for the rest.
    cdef void look(self, const World* world, Desk* desk) noexcept nogil
    cdef void fill(self, const World* world, Desk* desk, Reading reading) noexcept nogil

    # These are the steps that a fit learns from. The first leaves a card's inputs on the desk, and
    # gives how many there are.
    cdef int locate(
        self, const World* world, Desk* desk, int card, float* sums, float* tilts
    ) noexcept nogil
    cdef bint is_hand(self, const World* world, const Sight* sight, int pile) noexcept nogil
    cdef int of_hand(
        self, const World* world, const Sight* sight, int pile, Cards cards, Input* inputs
    ) noexcept nogil  # were it to hold these cards

    cdef void _fill_tilts(self, const World* world, Desk* desk, float* tilts) noexcept nogil
    cdef void _fill_units(self, const World* world, Desk* desk, Reading reading) noexcept nogil
    cdef int _of_held(self, const Sight* sight, int card, Input* inputs) noexcept nogil
