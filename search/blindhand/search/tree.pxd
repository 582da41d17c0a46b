# An information-set tree, in two arrays. They move as they grow, so keep indexes into them.
#
# A node is a decision as the searching seat knows it, and is found by a key: a hash of all that
# the seat has seen on the way, or of the position where orders of moves may be merged. So chance
# needs no nodes of its own. An edge holds what is known of one move at one node.

cimport cython
from libc.math cimport sqrtf
from libc.stdint cimport int32_t, uint32_t, uint64_t

from blindhand.search.functions cimport exp_of
from blindhand.search.rng cimport scramble
from blindhand.search.rules cimport Move

cdef enum:
    ABSENT = -1  # in place of a node or an edge
    MAX_DEPTH = 256  # edges in one descent
    SLOTS = 512  # a power of two


cdef struct Node:
    uint64_t key
    int32_t next_in_bucket
    int32_t first_edge
    float best  # the highest reward found below it; only the turn planner keeps this
    bint is_solved  # and this: nothing below it is left to try


cdef struct Edge:
    Move move
    int32_t next_sibling
    int32_t child  # where it led, for the turn planner
    uint32_t visits
    uint32_t offers  # visits to the node in which this move was legal
    float mean  # the reward, for the seat that made the move
    float log_prior


cdef struct Slot:  # where `match` looks a move up
    uint64_t match  # the call that filled it
    Move move
    int32_t edge


cdef struct Step:  # on the way down
    int32_t node
    int32_t edge
    int32_t seat  # who chose


@cython.final
cdef class Tree:
    cdef Node* nodes
    cdef Edge* edges
    cdef int node_count
    cdef int edge_count
    cdef int capacity  # for nodes and edges together
    cdef int room  # how many of each the arrays hold
    cdef readonly bint is_full  # something has been left out for want of room
    cdef int32_t* buckets  # the first node of each
    cdef uint64_t bucket_mask
    cdef Slot slots[SLOTS]  # by a move's last bits
    cdef uint64_t matches  # calls of `match` so far
    cdef Step path[MAX_DEPTH]
    cdef int depth

    cdef int find(self, uint64_t key) noexcept nogil
    # These two give ABSENT if there is no room.
    cdef int add_node(self, uint64_t key) except -2 nogil
    cdef int add_edge(self, int node, Move move) noexcept nogil
    cdef bint has_room(self, int count) noexcept nogil
    cdef bint grow(self, int needed) noexcept nogil
    cdef int double_buckets(self) except -1 nogil

    # Finds the edge of each move, or ABSENT. Gives how many are absent.
    cdef int match(self, int node, const Move* moves, int count, int* edges) noexcept nogil
    cdef void back_up_means(self, const float* rewards) noexcept nogil


cdef inline uint64_t extended(uint64_t key, uint64_t seen) noexcept nogil:
    """Gives the key of a history with one more thing seen. Only the root's is 0."""
    return scramble(key + scramble(seen)) | 1ULL << 63


cdef inline float exploration_bonus(const Edge* edge, float constant) noexcept nogil:
    """PUCT adds this to a move's value, so that likely moves with few visits get more."""
    return constant * exp_of(edge.log_prior) * sqrtf(edge.offers - 1) / (1 + edge.visits)
