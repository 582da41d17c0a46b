# A card game's rules at one table, as the search and the sampler call them.

cimport cython
from libc.stdint cimport int64_t

from blindhand.cards.runtime.world cimport (
    MAX_NUMBERS, MAX_ROLES, MAX_SUITS, Action, Deck, Seats, World
)
from blindhand.search.rng cimport Rng
from blindhand.search.rules cimport Move, Rules

cpdef enum:  # what the rules' one entry point does, for a code that is no move's
    LIST_MOVES = -1
    START = -2
    SCORE = -3
    WINS = -4

cdef enum:
    MAX_VERBS = 32
    MAX_ARGUMENTS = 4

cpdef enum ArgumentKind:
    NO_ARGUMENT
    NUMBER_ARGUMENT
    SEAT_ARGUMENT
    WORD_ARGUMENT
    CARD_ARGUMENT
    CARDS_ARGUMENT

ctypedef int (*EntryPoint)(World* world, int64_t code, void* data) noexcept nogil


cdef struct Argument:
    int kind
    int shift
    int mask  # after the shift


cdef struct Verb:
    bint is_secret
    bint takes_cards  # one argument is several cards
    Argument arguments[MAX_ARGUMENTS]


@cython.final
cdef class Machine(Rules):
    cdef EntryPoint entry_point  # NULL if the rules run uncompiled
    cdef object interpreter
    cdef Deck deck
    cdef World* blank  # before the deal
    cdef readonly int piles, numbers, move_cap
    cdef Seats number_seen_by[MAX_NUMBERS]
    cdef Verb verbs[MAX_VERBS]
    cdef int roles
    cdef int role_slots[MAX_ROLES]
    cdef int suit_words[MAX_SUITS]
    cdef int suits
    cdef bint has_sets, has_own_wins

    # These give the world's fault, and raise only if they are interrupted.
    cdef int call(self, World* world, int64_t code, void* data) except -1 nogil
    cdef int interpret(self, World* world, int64_t code, void* data) except -1 nogil
    cdef int try_start(self, World* world) except -1 nogil
    cdef int try_listing(self, World* world) except -1 nogil  # into the workspace's offers
    cdef int try_move(self, World* world, const Action* action) except -1 nogil

    # These raise the game's error instead.
    cdef int deal(self, World* world, Rng* rng) except -1 nogil
    cdef int gather(self, World* world) except -1 nogil
    cdef int apply(self, World* world, const Action* action, Rng* rng) except -1 nogil
    cdef int explain(self, World* before, int64_t code, void* data, World* failed) except -1 nogil

    # After a listing. `find` puts the offer's own copies of any cards into the action.
    cdef bint find(self, const World* world, Action* action) noexcept nogil
    cdef void number_sets(self, World* world) noexcept nogil
    cdef int offered_action(self, const World* world, Move move, Action* action) except -1 nogil
    cdef void note_habits(self, World* world, const Action* action) noexcept nogil
    cdef int action_of(self, World* world, Move move, Action* action) except -1 nogil
    cdef int play_to_the_end(self, World* world, Action* action) except -1 nogil


cdef void enter(World* world) noexcept nogil  # gives it this thread's workspace
cdef void forget_reads(World* world) noexcept nogil
cdef Seats blind_seats(const World* world) noexcept nogil  # to something that was read since then
