# What one seat has seen of a game, and the replay that tests a script against it.

cimport cython
from libc.stdint cimport int32_t, uint8_t

from blindhand.cards.runtime.machine cimport Machine
from blindhand.cards.runtime.world cimport (
    MAX_NUMBERS, MAX_PILES, Action, Cards, Event, Seats, World
)
from blindhand.search.rng cimport Rng

cpdef enum:
    UNKNOWN = -1  # in place of the seat to move

cdef enum:
    MAX_COUNTS = MAX_NUMBERS + MAX_PILES  # the numbers, and then the piles' sizes
    MOST_EVENTS = 4096  # in one entry


cdef struct Sight:  # a card that came to light, in one of some piles
    int first_pile
    int last_pile
    int card


cdef struct Count:
    int slot
    int value


cdef struct Entry:  # the deal, or one move
    int seat
    Action action  # only its verb, if it is a secret
    int verbs  # a bit for each verb that its notation may stand for
    int secret  # its place among the secret moves, or -1
    Cards named  # the cards that the move names
    int turn  # afterwards
    int first_sight, last_sight
    int first_count, last_count
    bint is_complete  # no other count that the seat can see has changed
    int first_event, last_event


cdef struct Secret:  # a rival's secret move, in one world
    Action action  # an argument that an event moves is read from that event's card instead
    int choices  # legal moves that differ from it only in the other arguments
    bint is_redrawn  # the next replay draws those anew


cdef struct Script:
    uint8_t* cards  # of each event
    Secret* secrets
    double weight  # its chance, but for a factor that all scripts share


@cython.final
cdef class History:
    cdef readonly Machine machine
    cdef readonly int seat  # the number of players stands for a spectator
    cdef Seats me
    cdef Entry* entries
    cdef Sight* sights
    cdef Count* counts
    cdef int size, secrets

    # All that follows grows as the first script is found, and then never changes.
    cdef int fitted  # entries
    cdef Event* events
    cdef int event_count, event_room
    cdef Cards* lacked  # the sets of the LACKS events
    cdef int lacked_count
    cdef bint has_told_cards
    cdef int32_t* pivots  # events at which a card may have been another one
    cdef int pivot_count
    cdef int32_t* variables  # dice, by event, and secret moves, as -1 less their place
    cdef int variable_count
    cdef Script witness

    cdef size_t script_size(self) noexcept nogil
    cdef void place_script(self, Script* script, void* memory) noexcept nogil
    cdef void copy_script(self, Script* target, const Script* source) noexcept nogil
    cdef bint have_same_value(
        self, const Script* one, const Script* other, int variable
    ) noexcept nogil

    # Gives 0 if the script does not fit. Otherwise it gives the factor by which the secret moves
    # that were drawn anew raise the chance of accepting it, and sets the script's weight.
    cdef double replay(self, Script* script, World* world, Rng* rng) except -1 nogil
    cdef int choose_secret(
        self, const Entry* entry, Script* script, World* world, Rng* rng
    ) noexcept nogil
    cdef list game_of(self, const Script* script)
    cdef void read_counts(self, const World* world, int32_t* counts) noexcept nogil
    cdef int wrong_counts(
        self, const Entry* entry, const int32_t* before, const World* world, int* slot
    ) noexcept nogil
