from blindhand.games.quartets.rules cimport Table


cdef int set_table(Table* table, object state) except -1
