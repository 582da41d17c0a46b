from blindhand.cards.ai.features cimport Features, Sight
from blindhand.learning.kernels cimport Input

# Writes the inputs for one suit as a critic sees it, and gives how many there are.
cdef int of_one_suit(Features features, const Sight* sight, int suit, Input* inputs) noexcept nogil
