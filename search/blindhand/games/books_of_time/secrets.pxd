from blindhand.games.books_of_time.kit cimport Kit
from blindhand.games.books_of_time.world cimport World
from blindhand.search.rng cimport Rng


# Turns a seat's view into one of the worlds that it may be, each as likely as any other.
cdef void deal_secrets(const Kit* kit, World* world, Rng* rng) noexcept nogil
