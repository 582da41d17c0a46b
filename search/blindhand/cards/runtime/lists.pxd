# The lists of compiled rules. They lie in the workspace, and live until the call of the rules ends.
# A function that fails gives NULL, with the world's fault set.

from libc.stdint cimport int64_t

from blindhand.cards.runtime.world cimport Cards, Pile, World


cdef struct List:
    int64_t size
    int64_t room
    char* items


cdef List* new_list(World* world) noexcept nogil
cdef char* extend(World* world, List* items, int64_t item_bytes) noexcept nogil
cdef List* list_pile(World* world, const Pile* pile) noexcept nogil
cdef int64_t card_at(World* world, const Pile* pile, int64_t place) noexcept nogil
cdef List* list_subsets(
    World* world, const Cards* cards, int64_t size, int64_t item_bytes
) noexcept nogil
