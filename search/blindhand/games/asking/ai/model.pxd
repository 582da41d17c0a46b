# A world is a Table, or a struct that begins with one.

from libc.stdint cimport int64_t

from blindhand.games.asking.belief.deal_sampler cimport DealSampler
from blindhand.games.asking.rules.play cimport Journal
from blindhand.games.asking.rules.table cimport Table, count_copies
from blindhand.search.bits cimport Bits
from blindhand.search.rng cimport scramble
from blindhand.search.rules cimport Rules
from blindhand.search.sampler cimport Sampler


cdef class AskingRules(Rules):
    pass


cdef class AskingSampler(Sampler):
    cdef DealSampler deals
    cdef Table known  # all but the hands and the deck


cdef inline int64_t observation(
    const Table* table, const Journal* journal, int observer
) noexcept nogil:
    """A number for what a seat saw of one ask: the events, and the faces now in its own hand."""
    cdef Bits seen = table.hands[observer]
    cdef int i
    if table.masks.face_shift:  # which copies it holds is nothing to it, so count them
        seen = count_copies(&table.masks, seen)
    for i in range(journal.length):
        seen = seen * 0x9E3779B97F4A7C15ULL + (
            journal.events[i].kind << 16 | journal.events[i].count << 8 | journal.events[i].subject
        )
    return scramble(seen) >> 1
