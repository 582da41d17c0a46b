# How a seat chooses its ask from what it can see: by the network, or as plainer players do.

cimport cython
from libc.stdint cimport uint64_t

from blindhand.games.asking.ai.policy_features cimport PolicyRow
from blindhand.games.asking.ai.seat_view cimport SeatView
from blindhand.games.asking.rules.events cimport MAX_CARDS
from blindhand.learning.network cimport Network
from blindhand.search.bits cimport Bits
from blindhand.search.rules cimport MAX_SEATS, Move

cdef enum:
    MAX_CHOICES = MAX_SEATS * MAX_CARDS
    NO_MOVE = -1

cpdef enum PlayerType:
    SKILLED  # by the network
    PLAIN  # goes for the likeliest hit
    CARELESS  # the same, but it forgets


cdef struct Style:  # see styles.py
    PlayerType player_type
    float temperature
    float eagerness
    float memory


cdef struct Choice:  # asks of one seat that are the same by symmetry, or all as futile
    int target
    int face  # the first of them
    Bits faces


cdef struct Verdict:  # the network's outputs for a choice
    float logit
    float read  # added to the log odds, by the rules, that the target hides a copy of the face
    float is_plain  # the log odds of the target's player type
    float is_careless


cdef struct Choices:
    int count
    Choice choices[MAX_CHOICES]
    PolicyRow rows[MAX_CHOICES]
    Verdict verdicts[MAX_CHOICES]


@cython.final
cdef class Policy:
    cdef readonly Network network

    # Each of these but `choose` needs a SeatView with its odds.

    # An ask towards a book whose missing cards are all located, or NO_MOVE.
    cdef Move sure_book(self, const SeatView* view) noexcept nogil
    # Lists the choices, and gives each a logit: by the network, a whole verdict.
    cdef void rate(self, const SeatView* view, const Style* style, Choices* out) noexcept nogil
    # The same for choices that the caller has listed, which need not be legal.
    cdef void judge(self, const SeatView* view, Choices* listed) noexcept nogil
    # Only writes their rows.
    cdef void describe(self, const SeatView* view, Choices* listed) noexcept nogil
    # Gumbel noise to add to a choice's logit. `seed` is a random number.
    cdef float noise(
        self, const SeatView* view, const Style* style, const Choice* choice, uint64_t seed
    ) noexcept nogil
    # Gives the index of the rated choice that the noise picks, and its move.
    cdef int pick(
        self, const SeatView* view, const Style* style, const Choices* rated, uint64_t seed,
        Move* move,
    ) noexcept nogil
    # All of the above. `scratch` is left with no choices if a sure book was taken.
    cdef Move choose(
        self, SeatView* view, const Style* style, Choices* scratch, uint64_t seed, int* picked
    ) noexcept nogil
