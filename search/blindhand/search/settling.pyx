"""A contest between two moves is settled when more playouts would gain less than they cost.

Playouts gain only if they overturn the lead, and then by as much as the other move is better. That
is the expected value of sample information. It is small when one move is far ahead, and also when
the gap is known to be small, whichever way it goes.
"""

from libc.math cimport M_PI, M_SQRT1_2, erfc, exp, sqrt

cdef double FEWEST_ROUNDS = 8
cdef double PRIOR_ROUNDS = 30  # good moves are seldom far apart, which counts as so many draws
cdef double UNSEEN_GAP = 0.05  # of one more round, in case all so far happened to be alike


cpdef bint is_settled(
    double lead, double deviations, double rounds, double playout_cost
) noexcept nogil:
    """`lead` is the total gap in rewards over the rounds, and `deviations` are squared."""
    if rounds < FEWEST_ROUNDS:
        return False
    cdef double variance = (deviations + UNSEEN_GAP * UNSEEN_GAP) / rounds
    cdef double known = rounds + PRIOR_ROUNDS
    # A few more rounds cannot overturn a long lead, so look as far ahead as it would take.
    cdef double more = max(known, lead * lead / variance / 2)
    cdef double swing = sqrt(variance / known * more / (known + more))
    return swing * mean_excess(lead / known / swing) < playout_cost * more


cdef inline double mean_excess(double z) noexcept nogil:
    """By how much a standard normal draw passes z, on average, with 0 for one that does not."""
    return exp(-z * z / 2) / sqrt(2 * M_PI) - z * erfc(z * M_SQRT1_2) / 2
