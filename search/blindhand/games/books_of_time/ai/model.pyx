"""The rules and the sampler, as the search sees them."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t, uint64_t

from blindhand.games.books_of_time.components.component_tables cimport CHRONICLE_LEAVES, GAP
from blindhand.games.books_of_time.rules cimport legal, world as worlds
from blindhand.games.books_of_time.rules.determinize cimport determinize
from blindhand.games.books_of_time.rules.play cimport play_move
from blindhand.games.books_of_time.rules.scoring cimport find_winners
from blindhand.games.books_of_time.rules.state cimport State
from blindhand.games.books_of_time.rules.world cimport (
    MAX_MOVES, MAX_PLAYERS, OFFER_SIZE, OVER, SETUP,
)
from blindhand.search.bits cimport count_bits
from blindhand.search.rng cimport Rng, random_below, seeded
from blindhand.search.rules cimport GAME_OVER, Move, Rules
from blindhand.search.sampler cimport Sampler

cdef int MOVE_CAP = 5000
cdef float MARGIN_A_REWARD = 80  # points


@cython.final
cdef class BooksOfTimeRules(Rules):
    cdef State view  # keeps the tables alive

    def __init__(self, State view not None):
        self.view, self.players = view, view.world.seats
        self.max_moves, self.world_size = MAX_MOVES, sizeof(World)

    cdef int copy_world(self, void* target, const void* source) except -1 nogil:
        worlds.copy_world(<World*>target, <const World*>source)

    cdef int to_move(self, const void* world) except -2 nogil:
        cdef const World* now = <const World*>world
        return GAME_OVER if now.phase == OVER else <int>now.mover  # or -1 would become a byte

    cdef int list_moves(self, const void* world, Move* moves) except -1 nogil:
        return legal.list_moves(self.view.tables, <const World*>world, moves)

    cdef int64_t play(self, void* world, Move move, int observer, Rng* rng) except -1 nogil:
        cdef World* now = <World*>world
        cdef Move moves[MAX_MOVES]
        cdef int64_t seen = 0 if now.phase == SETUP else move
        play_move(self.view.tables, now, move, moves)
        return seen << 32 | what_shows(self.view.tables, now)

    cdef int score(self, const void* world, Outcome* outcome) except -1 nogil:
        count_outcome(self.view.tables, <const World*>world, outcome)

    cdef int play_out_randomly(self, void* world, Rng* rng) except -1 nogil:
        cdef World* now = <World*>world
        cdef Move moves[MAX_MOVES]
        cdef int count = legal.list_moves(self.view.tables, now, moves)
        for _ in range(MOVE_CAP):
            if count == 0:
                return True
            count = play_move(self.view.tables, now, moves[random_below(rng, count)], moves)
        return count == 0


@cython.final
cdef class BooksOfTimeSampler(Sampler):
    cdef State view

    def __init__(self, State view not None, int seat):
        self.view, self.seat = view, seat

    cdef int sample(self, void* chain, void* world, Rng* rng) except -1 nogil:
        worlds.copy_world(<World*>world, &self.view.world)
        determinize(self.view.tables, <World*>world, rng)

    def imagine(self, uint64_t seed):
        """The view with every secret filled in."""
        cdef Rng rng = seeded(seed)
        cdef World world
        self.sample(NULL, &world, &rng)
        return self.view.revealing(&world)


cdef void count_outcome(const Tables* tables, const World* world, Outcome* outcome) noexcept nogil:
    cdef int totals[MAX_PLAYERS]
    cdef int seat, winners = find_winners(tables, world, totals)
    for seat in range(world.seats):
        outcome.scores[seat] = totals[seat]
        outcome.wins[seat] = ((winners >> seat) & 1) / <float>count_bits(winners)
    add_rewards(outcome, world.seats)


cdef void add_rewards(Outcome* outcome, int players) noexcept nogil:
    """The margin is less noisy than the win, and still counts once that is settled."""
    cdef int seat, other
    cdef float rival
    for seat in range(players):
        rival = -INFINITY
        for other in range(players):
            if other != seat:
                rival = max(rival, <float>outcome.scores[other])
        outcome.rewards[seat] = (
            0.25 + outcome.wins[seat] / 2 + (<float>outcome.scores[seat] - rival) / MARGIN_A_REWARD
        )


cdef uint32_t what_shows(const Tables* tables, const World* world) noexcept nogil:
    """A hash of the places where a hidden page or leaf can come to light."""
    cdef int i, top = world.deck[world.deck_size - 1] if world.deck_size else GAP
    cdef uint32_t seen = tables.pages[top].same_front
    for i in range(OFFER_SIZE):
        seen = seen * 1000003u + world.offer[i]
    for i in range(world.seats):
        seen = seen * 1000003u + world.players[i].board[0]
    if world.round:
        seen = seen * 1000003u + world.chronicle[world.round - 1]
    if world.round < CHRONICLE_LEAVES:
        seen = seen * 1000003u + tables.leaves[world.chronicle[world.round]].same_front
    return seen
