from blindhand.games.books_of_time.components.component_tables cimport Tables
from blindhand.games.books_of_time.rules.world cimport World
from blindhand.search.rules cimport Outcome


# Fills in the rewards from the wins and the scores.
cdef void add_rewards(Outcome* outcome, int players) noexcept nogil
cdef void count_outcome(const Tables* tables, const World* world, Outcome* outcome) noexcept nogil
