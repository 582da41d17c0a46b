from blindhand.games.books_of_time.kit cimport CompiledKit, Kit
from blindhand.games.books_of_time.world cimport World


cdef class Table:
    cdef CompiledKit compiled
    cdef const Kit* kit
    cdef World world
    # A page that shows only its front looks like any other, so these say what is really known.
    cdef readonly bint knows_deck
    cdef readonly bint knows_chronicle
    cdef readonly bint knows_shuffles

    cdef Table copy(self)
    cdef Table revealing(self, const World* world)
