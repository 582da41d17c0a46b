cimport cython

from blindhand.cards.runtime.machine cimport Machine
from blindhand.cards.runtime.world cimport Action, Pile, World


@cython.final
cdef class Table:
    cdef readonly Machine machine
    cdef World* world
    cdef bint owns_world

    cdef Pile* pile(self, int number) except NULL
    cdef int check(self, long long result) except -1


cdef Table copy_of(Machine machine, const World* world)
cdef Action action_from_int(action) except *
cdef object action_to_int(const Action* action)
