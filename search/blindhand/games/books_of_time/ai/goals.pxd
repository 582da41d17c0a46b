from blindhand.games.books_of_time.ai.features cimport Goals, Yields
from blindhand.games.books_of_time.components.component_tables cimport Tables
from blindhand.games.books_of_time.rules.world cimport World


# For the seat to move. It depends on that book, and that colour's pages on board and offer.
cdef void describe_goals(
    const Tables* tables, const Yields* yields, const World* world, int colour, Goals* goals
) noexcept nogil

# The places of the offer whose pages bring none of the mover's objectives nearer.
cdef int useless_offer(const Tables* tables, const World* world) noexcept nogil
