cimport cython

from blindhand.games.asking.ai.world cimport World
from blindhand.search.rules cimport MAX_SEATS


@cython.final
cdef class SeatMemory:
    cdef readonly int seat
    cdef World world  # with no hand but the seat's own, and no deck

    # The opponent model: what the network infers from the play of the rivals.
    cdef readonly list chances  # by seat and face: that it holds one, shown or not
    cdef float plain[MAX_SEATS]  # the chance of each player type
    cdef float careless[MAX_SEATS]
