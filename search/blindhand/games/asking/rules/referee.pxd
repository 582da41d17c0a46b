from blindhand.games.asking.rules.table cimport Table


# With every card in the deck, to be dealt in the order that `table.order` gives.
cdef int new_table(Table* table, object setup, int players) except -1
# Secrets that the state lacks are left empty.
cdef int set_table(Table* table, object state) except -1
