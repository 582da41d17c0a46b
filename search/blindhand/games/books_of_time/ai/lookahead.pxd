# How a rollout plays a turn: it follows the policy's few best lines, and takes the best of them.
#
# The policy alone often misses a strong turn, and misses the same one in every world, so no number
# of its rollouts would show it. The planner finds more, but costs too much to run in each.

from libc.stdint cimport uint64_t

from blindhand.games.books_of_time.ai.policy cimport Policy
from blindhand.games.books_of_time.ai.value cimport Accumulator
from blindhand.games.books_of_time.rules.world cimport World
from blindhand.search.rules cimport Move

cdef enum:
    FINDINGS = 512


cdef struct Finding:  # about one position
    uint64_t key
    float value
    Move move


cdef struct Lookahead:  # all zeros will do for a start
    Accumulator sums
    Finding findings[FINDINGS]  # so that a line is followed with no second look
    int choices  # moves that it has weighed: a measure of the work done


# The mover's best move, from what it can see. A line may fall `margin` points behind the policy's
# choices in all, and none but the first is begun after `choices` more moves have been weighed.
cdef Move look_ahead(
    Policy policy, Lookahead* lookahead, const World* world, float margin, int choices
) noexcept nogil
