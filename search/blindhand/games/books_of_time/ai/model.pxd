from libc.stdint cimport uint32_t

from blindhand.games.books_of_time.components.component_tables cimport Tables
from blindhand.games.books_of_time.rules.world cimport MAX_PLAYERS, World
from blindhand.search.rules cimport Outcome


cdef struct Playout:
    int choices  # moves that there have been to choose from: a measure of the work done
    bint has_estimates
    float estimates[MAX_PLAYERS]  # of the rivals' final scores, before their turns were skipped
    World world


# A hash of the places where a hidden page or leaf can come to light.
cdef uint32_t what_shows(const Tables* tables, const World* world) noexcept nogil
# Fills in the rewards from the wins and the scores.
cdef void add_rewards(Outcome* outcome, int players) noexcept nogil
cdef void count_outcome(const Tables* tables, const World* world, Outcome* outcome) noexcept nogil
