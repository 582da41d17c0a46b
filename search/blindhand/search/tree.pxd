# An information-set tree, in one array that is allocated once.
#
# Levels alternate. A decision's children are moves; a move's children are the decisions that
# follow it, one for each thing that the searching seat may see happen.

cimport cython
from libc.stdint cimport int32_t, uint32_t

from blindhand.search.rules cimport Move

cdef enum:
    ROOT = 0
    NO_NODE = -1
    MAX_DEPTH = 256  # moves in one descent


cdef struct Node:
    uint32_t key  # the move, or the observation
    int32_t first_child
    int32_t next_sibling
    uint32_t visits
    uint32_t offers  # visits to the parent in which this move was legal
    float mean  # the reward, for the seat that made the move


cdef struct Step:  # one node on the way down
    int32_t node
    int32_t seat  # whose reward it keeps


@cython.final
cdef class Tree:
    cdef Node* nodes
    cdef readonly int size
    cdef int capacity
    cdef int32_t* node_of_move  # by move code; all NO_NODE between calls
    cdef Step path[2 * MAX_DEPTH + 1]
    cdef int path_length

    cdef bint is_full(self) noexcept nogil
    cdef void match(self, int parent, const Move* moves, int count, int* children) noexcept nogil
    cdef void start_path(self, int seat) noexcept nogil
    cdef int extend_path(self, int node, uint32_t key, int seat) noexcept nogil
    cdef int follow(self, uint32_t key, int seat) noexcept nogil
    cdef void back_up(self, const float* rewards) noexcept nogil
    cdef int find(self, int parent, uint32_t key) noexcept nogil
    cdef int most_visited(self, int parent) noexcept nogil
