# What the players' choices suggest about the shuffle. A hunch makes a deal less likely, and never
# rules one out.

cimport cython

from blindhand.games.asking.constraints cimport Bound
from blindhand.games.asking.events cimport MAX_CARDS, MAX_SETS
from blindhand.search.bits cimport Bits
from blindhand.search.rules cimport MAX_SEATS


@cython.final
cdef class Hunches:
    cdef Bound bounds[MAX_SETS][MAX_SEATS]  # blank where there is none
    cdef Bits doubted[MAX_SETS]  # the places at which a card of the set is less likely
    cdef float likelihood[MAX_SETS][MAX_CARDS]  # and by how much
