# The only ways in which cards move. Each gives 0, or -1 with the world's fault set.

from libc.stdint cimport int64_t

from blindhand.cards.runtime.world cimport Cards, Pile, World

cdef const void* const* act_table() noexcept nogil

cdef int64_t give(
    World* world, Pile* source, Pile* target, int64_t card, int64_t under
) noexcept nogil
cdef int64_t give_all(
    World* world, Pile* source, Pile* target, const Cards* cards, int64_t under
) noexcept nogil
cdef int64_t deal(
    World* world, Pile* source, Pile* target, int64_t count, int64_t under
) noexcept nogil
cdef int64_t swap(World* world, Pile* one, Pile* other) noexcept nogil
cdef int64_t shuffle(World* world, Pile* pile) noexcept nogil
# `seat` is NONE to show them to all.
cdef int64_t show(World* world, Pile* pile, int64_t card, int64_t seat) noexcept nogil
cdef int64_t show_all(World* world, Pile* pile, const Cards* cards, int64_t seat) noexcept nogil
# Gives the face.
cdef int64_t roll(World* world, int64_t sides) noexcept nogil
