# When a contest between two moves is settled. It is described in settling.pyx.

cpdef bint is_settled(
    double lead, double deviations, double rounds, double playout_cost
) noexcept nogil
