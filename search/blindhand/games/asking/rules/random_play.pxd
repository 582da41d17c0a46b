from libc.stdint cimport uint64_t

from blindhand.games.asking.rules.table cimport Table


# Plays to the end, and gives False if the move cap came first. It keeps `books`, but not `laid`.
cdef bint play_randomly(Table* table, uint64_t noise) noexcept nogil
