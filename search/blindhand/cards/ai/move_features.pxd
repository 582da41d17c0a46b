# The inputs for one card or one move, which go beside a context. Each gives how many it wrote.

from blindhand.cards.ai.features cimport Features, Sight
from blindhand.cards.runtime.world cimport Action, World
from blindhand.learning.kernels cimport Input

# It writes the block at `first`, and compares the card with the first of the compared groups.
cdef int of_card(
    Features features, const World* world, const Sight* sight, int card, int first, int groups,
    Input* inputs,
) noexcept nogil

# `spare` is room for a world.
cdef int of_move(
    Features features, const World* world, const Sight* sight, const Action* action, World* spare,
    Input* inputs,
) except -1 nogil
