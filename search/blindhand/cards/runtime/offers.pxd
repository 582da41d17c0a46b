# How the rules list the legal moves. Each gives 0, or -1 with the world's fault set.

from libc.stdint cimport int64_t

from blindhand.cards.runtime.world cimport Cards, World

cdef int64_t offer(World* world, int64_t code, const Cards* cards) noexcept nogil
cdef int64_t offer_each(World* world, int64_t code, const Cards* cards) noexcept nogil
