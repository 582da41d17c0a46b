cimport cython

from blindhand.cards.ai.player cimport Desk
from blindhand.cards.ai.reader cimport Reader
from blindhand.cards.belief.reading cimport Reading
from blindhand.cards.runtime.world cimport Cards, World
from blindhand.learning.gradient cimport Gradient
from blindhand.search.rng cimport Rng


@cython.final
cdef class ReadingLessons:
    cdef readonly Gradient whereabouts, hands
    cdef readonly long cards
    cdef readonly double gain  # in nats, over all those cards
    cdef Reader reader
    cdef Reading reading
    cdef Desk* desk
    cdef Rng rng

    cdef int sit_at(self, Reader reader) except -1
    # From the true world, as the seat to move sees it.
    cdef void learn(self, const World* world) noexcept
    # It learns now and then. A forced move teaches no policy, but a hint reads the play there too.
    cdef void glance(self, const World* world) noexcept

    cdef void _learn_whereabouts(self, const World* world) noexcept
    cdef void _learn_hands(self, const World* world) noexcept
    cdef void _learn_hand(self, const World* world, int pile, Cards cards, float slope) noexcept
