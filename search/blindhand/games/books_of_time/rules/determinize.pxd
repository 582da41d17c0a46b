from blindhand.games.books_of_time.components.component_tables cimport Tables
from blindhand.games.books_of_time.rules.world cimport World
from blindhand.search.rng cimport Rng


# Turns a seat's view into one of the worlds that it may be, each as likely as any other.
cdef void determinize(const Tables* tables, World* world, Rng* rng) noexcept nogil
