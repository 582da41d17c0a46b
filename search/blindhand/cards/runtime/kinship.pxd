# How the cards of a deck stand to one another, by suit and rank.

cimport cython

from blindhand.cards.runtime.machine cimport Machine
from blindhand.cards.runtime.world cimport MAX_CARDS, WORDS, Cards
from blindhand.search.bits cimport Bits, count_bits


cdef struct Kin:  # one word of each set that a card is compared with
    Bits above, below, lowest  # in its suit
    Bits alike  # in rank
    Bits neighbours[4]  # one rank up and down, and two


cdef struct Melds:  # each is of one rank, or is a run
    int pairs, threes


@cython.final
cdef class Kinship:
    cdef Machine machine
    cdef int words
    cdef Kin of[WORDS][MAX_CARDS]


cdef inline int neighbours_in(const Kin* kin, Bits cards) noexcept nogil:
    """Gives a bit for each of a card's four neighbours."""
    return (
        (cards & kin.neighbours[0] != 0) | (cards & kin.neighbours[1] != 0) << 1
        | (cards & kin.neighbours[2] != 0) << 2 | (cards & kin.neighbours[3] != 0) << 3
    )


cdef inline Melds melds_with(Kinship kinship, const Cards* hand, int card) noexcept nogil:
    """Counts those that a card would add to a hand."""
    cdef int word, alike = 0, near = 0
    for word in range(kinship.words):
        alike += count_bits(hand.words[word] & kinship.of[word][card].alike)
        near |= neighbours_in(&kinship.of[word][card], hand.words[word])
    return Melds(
        alike + (near & 1) + (near >> 1 & 1),
        (alike * (alike - 1) >> 1) + (near & 3 == 3) + (near & 5 == 5) + (near & 10 == 10),
    )
