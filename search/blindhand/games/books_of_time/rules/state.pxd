from blindhand.games.books_of_time.components.component_tables cimport Tables
from blindhand.games.books_of_time.rules.world cimport World


cdef class State:
    cdef readonly object components
    cdef object cached_snapshot
    cdef object cached_mover
    cdef const Tables* tables
    cdef World world
    # A page that shows only its front looks like any other, so these say what is really known.
    cdef readonly bint knows_deck
    cdef readonly bint knows_chronicle
    cdef readonly bint knows_shuffles

    cdef State copy(self)
    cdef State revealing(self, const World* world)
