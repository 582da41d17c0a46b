# The value of a world: who will lay each set, and from that who will win.
#
# Sets hardly affect each other, so one network looks at each in turn. It sees every hand and the
# order of the deck, as the end of a playout would, so most luck cancels. No choice depends on it.

cimport cython
from libc.stdint cimport int8_t

from blindhand.games.asking.ai.common_features cimport Feature, StageFeatures
from blindhand.games.asking.ai.world cimport World
from blindhand.games.asking.rules.events cimport MAX_SETS
from blindhand.learning.network cimport Network
from blindhand.search.rules cimport MAX_SEATS

cdef enum:
    # A row describes so many seats, in turn order: at a larger table, those with most of the set.
    CONTENDERS = 4
    # The outputs after theirs.
    ANOTHER_SEAT = CONTENDERS
    NOBODY
    FATES


cdef struct ContenderFeatures:
    Feature is_present
    Feature distance
    Feature last_word_late
    Feature last_cards
    Feature is_plain
    Feature is_careless
    Feature has_other_takes
    Feature held
    Feature holds_any
    Feature needs_one
    Feature shown
    Feature is_known
    Feature suspected  # how likely its secret cards look to the table
    Feature guesses
    Feature passes
    Feature will_draw  # if every turn draws one card
    Feature draws_soon
    Feature draws_last


cdef struct ValueRow:
    StageFeatures stage
    Feature books_left
    Feature in_deck
    Feature all_in_hands
    Feature first_wait  # for its first card in the deck
    Feature last_wait
    Feature last_depth
    Feature slack  # rounds from its last card to the end of the deck
    Feature with_other_seats
    ContenderFeatures first, second, third, fourth


cdef struct StandingRow:  # one seat's place in the race
    Feature lead  # in expected books, over the best rival
    Feature sure_lead  # the same in standard deviations
    Feature sure_lead_over_mean
    Feature lead_so_far
    Feature spread
    Feature books_left
    Feature duel
    Feature late


cdef struct OpenSet:
    int card_set
    int books_left
    int8_t seats[CONTENDERS]  # -1 where there is none
    float fates[FATES]  # the chance of each, for each of its books


cdef struct Forecast:
    int count
    OpenSet sets[MAX_SETS]
    ValueRow rows[MAX_SETS]
    StandingRow standings[MAX_SEATS]
    float scores[MAX_SEATS]
    float wins[MAX_SEATS]


@cython.final
cdef class Value:
    cdef readonly Network sets
    cdef readonly Network wins

    # Both need a game that is not over, with its deck stacked.
    cdef void forecast_sets(self, const World* world, Forecast* out) noexcept nogil
    cdef void forecast_wins(self, const World* world, Forecast* forecast) noexcept nogil


cdef inline void add_books(const OpenSet* open_set, int players, float* books) noexcept nogil:
    """Adds what each seat can expect of a set."""
    cdef int i, seat
    cdef float share = open_set.fates[<int>ANOTHER_SEAT] / max(players - CONTENDERS, 1)
    for seat in range(players if players > CONTENDERS else 0):
        books[seat] += open_set.books_left * share
    for i in range(min(players, <int>CONTENDERS)):
        books[open_set.seats[i]] += open_set.books_left * (open_set.fates[i] - share)
