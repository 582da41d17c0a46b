# Tries a history's newest entry on a world, and says how it misses and what it wishes instead.

from libc.stdint cimport int16_t, int64_t, uint8_t

from blindhand.cards.belief.history cimport MOST_EVENTS, Entry, History, Script, Sight
from blindhand.cards.runtime.machine cimport Machine
from blindhand.cards.runtime.world cimport MAX_CARDS, Action, Cards, Event, World
from blindhand.search.rng cimport Rng

cpdef enum Flaw:  # what is wrong with an entry
    ILLEGAL
    UNLISTED_CARD  # one came to light in a pile, and the entry does not say which
    ABSENT_CARD  # the entry lists one that did not
    WRONG_COUNT
    UNLISTED_COUNT  # chance decided one, and the entry does not say how
    WRONG_TURN

# Work is counted in entries replayed. The rest is reckoned in those, by the time that it takes.
cdef enum:
    WORK_OF_AN_ATTEMPT = 6
    EVENTS_RECORDED = 2
    EVENTS_SCANNED = 64


cdef struct Attempt:  # at the newest entry
    Script script
    int misses, flaw, detail
    int16_t outcomes[MOST_EVENTS]  # of its chance; a die's face is negative
    int outcome_count
    uint8_t shown[MAX_CARDS]  # cards that came to light where others should have
    uint8_t meant[MAX_CARDS]  # and those others
    int shown_count
    Cards wished  # cards that would better be among the next
    Cards read  # the hidden cards that the rules looked at
    Cards hidden
    Cards unseen  # the cards among `outcomes` that the seat did not see


cdef class Judge:
    cdef History history
    cdef Machine machine
    cdef Rng rng
    cdef Attempt* best
    cdef Attempt* trial
    cdef World* world
    cdef World* before  # the newest entry
    cdef World* probe
    cdef Entry* entry
    cdef int lessons  # the LACKS events that come before the entry, or -1 until they are known
    cdef uint8_t* is_listed  # by sight: whether an event has been matched with it
    cdef int64_t work  # that is left

    cdef int attempt(self, Attempt* made, bint is_explained=*) except -1

    cdef int miss(self, Attempt* made, int misses, int flaw, int detail) noexcept
    cdef void forget_reads(self, Attempt* made) noexcept
    cdef void note_reads(self, Attempt* made, const World* before, const World* after) noexcept
    cdef bint find_move(self, Attempt* made, Action* action, bint is_explained) except -1
    cdef int learn_lacks(self, const Attempt* made) except -1
    cdef bint is_legal_in_probe(self) except -1
    cdef int match_sights(self, Attempt* made) except -1
    cdef void wish_instead(self, Attempt* made, int event, int sight) noexcept
    cdef bint has_order(self, const Event* event) noexcept
    cdef int next_sight(self, const Event* event, int card) noexcept
    cdef bint is_in_sight(self, const Sight* sight, const Attempt* made) noexcept
