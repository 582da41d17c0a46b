# What a log and the known hands say about the shuffle.
#
# A place is a slot that one card filled when the log began: first those of each hand, then the
# deck's from the top. The log shows which seat drew each. A deal puts one card in each place.
#
# What a seat holds at any time is what came from its places so far, plus what it was seen to take,
# less what it was seen to give or lay. So whatever an event shows of a hand is a bound on how many
# cards of a face or a set are in some places.

cimport cython
from libc.stdint cimport int8_t, uint8_t

from blindhand.games.asking.rules.events cimport MAX_CARDS, MAX_SETS, Shape
from blindhand.search.bits cimport Bits
from blindhand.search.rules cimport MAX_SEATS

cpdef enum Claim:  # what a fact says of a seat, from the weakest to the surest
    CATCHES_NOTHING  # its draw is not of the face asked for
    COMPLETES  # its draw is of the set that it then lays
    HAD_NO_BOOK  # or it would have laid it
    MAY_ASK_FOR_SET  # it holds a card of it
    MAY_ASK_FOR_FACE  # it lacks the very card
    ANSWERS  # it is asked, and holds just what it hands over
    HAS_NO_BOOK  # now
    SHOWS  # it has the cards that it is seen to hand over, catch or lay
    HOLDS_NOW  # by its hand in the state


cdef struct Fact:
    Bits cards  # from `least` to `most` of these
    Bits places  # are in these
    int8_t least, most
    uint8_t claim, seat
    uint8_t face  # of a fact about a set, the first
    int event  # its index in the log; -1 for none
    int next  # the next fact about the same set; -1 for none


@cython.final
cdef class Facts:
    cdef bytes log
    cdef Shape shape
    cdef int players
    cdef Bits cards  # those not laid when the log began
    cdef int place_count
    cdef int dealt_count  # how many places were in hands
    cdef Bits places_of[MAX_SEATS]  # dealt to each seat, or drawn by it
    cdef Bits open_seats  # those whose hands are known
    cdef int gains[MAX_SEATS][MAX_CARDS]  # of each face: taken, less given and laid

    cdef Fact* items  # in the order of the log
    cdef int count
    cdef int first_of[MAX_SETS]
