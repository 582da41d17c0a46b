"""One thread's share of a search: the loop, with no Python object and no allocation in it."""

cimport cython
from libc.math cimport INFINITY, logf, sqrtf
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

from blindhand.search.memory cimport allocate
from blindhand.search.model cimport GAME_OVER, Model, Move, Outcome
from blindhand.search.race cimport Race, Result
from blindhand.search.rng cimport Rng, random_below, random_word, seeded
from blindhand.search.softmax cimport softmax
from blindhand.search.tree cimport NO_NODE, ROOT, Node, Tree


cpdef enum Limit:
    NONE
    PLAYOUTS
    TIME
    NODES
    STOP_FLAG


cdef float UCB_EXPLORATION = 0.7  # as in Cowling, Powley and Whitehouse (2012)
cdef int PLAYOUTS_BETWEEN_CLOCK_READS = 4


cdef extern from *:
    """
    static inline int bh_read_flag(int *flag) { return __atomic_load_n(flag, __ATOMIC_RELAXED); }
    static inline void bh_raise_flag(int *flag) { __atomic_store_n(flag, 1, __ATOMIC_RELAXED); }
    """
    bint read_flag "bh_read_flag" (int* flag) noexcept nogil
    void raise_flag "bh_raise_flag" (int* flag) noexcept nogil


@cython.final
cdef class StopFlag:
    """Set from any thread, it stops a search within one playout."""

    cdef int flag

    def set(self):
        raise_flag(&self.flag)

    def is_set(self):
        return read_flag(&self.flag)


cdef inline double now() noexcept nogil:
    cdef timespec time
    clock_gettime(CLOCK_MONOTONIC, &time)
    return time.tv_sec + 1e-9 * time.tv_nsec


cdef class Worker:
    """Owns what one thread changes: a sampler, worlds, a tree and random numbers."""

    cdef Model model
    cdef readonly Tree tree
    cdef readonly int64_t playouts
    cdef readonly int64_t capped_playouts
    cdef Rng rng
    cdef bint is_sampling
    cdef void* sampler
    cdef void* world
    cdef Move* first_moves
    cdef int first_count
    cdef Move* moves  # the legal moves at a node
    cdef int* children  # their nodes
    cdef float* ratings

    def __init__(self, Model model not None, first_moves, uint64_t seed, int nodes):
        self.model = model
        self.first_count = len(first_moves)
        if not 0 < self.first_count <= model.max_moves:
            raise ValueError(f"cannot search {self.first_count} moves")
        if not 0 <= min(first_moves) <= max(first_moves) < model.move_codes:
            raise ValueError("a move is not one that the model lists")
        self.tree = Tree(nodes, model.move_codes)
        self.rng = seeded(seed)
        self.sampler = allocate(model.sampler_size)
        self.world = allocate(model.world_size)
        self.first_moves = <Move*>allocate(self.first_count * sizeof(Move))
        self.moves = <Move*>allocate(model.max_moves * sizeof(Move))
        self.children = <int*>allocate(model.max_moves * sizeof(int))
        self.ratings = <float*>allocate(model.max_moves * sizeof(float))
        for i in range(self.first_count):
            self.first_moves[i] = first_moves[i]

    def __dealloc__(self):
        free(self.sampler)
        free(self.world)
        free(self.first_moves)
        free(self.moves)
        free(self.children)
        free(self.ratings)

    def rate(self):
        """The prior's rating of each first move."""
        with nogil:
            self.start_sampling()
            self.model.rate_first_moves(
                self.sampler, self.world, self.first_moves, self.first_count, self.ratings,
                &self.rng,
            )
        return [self.ratings[i] for i in range(self.first_count)]

    def run(self, int64_t playouts, double seconds, bint until_full, StopFlag stop not None):
        """Searches on until a limit, and says which. `playouts` counts from the very start."""
        cdef Limit limit
        cdef double deadline = now() + seconds
        with nogil:
            while True:
                limit = self.limit_reached(playouts, deadline, until_full, &stop.flag)
                if limit != NONE:
                    break
                self.start_sampling()
                self.iterate()
                self.playouts += 1
        return limit

    cdef inline Limit limit_reached(
        self, int64_t playouts, double deadline, bint until_full, int* stop
    ) noexcept nogil:
        if self.playouts >= playouts:
            return PLAYOUTS
        if read_flag(stop):
            return STOP_FLAG
        if until_full and self.playouts > 0 and self.tree.is_full():
            return NODES
        if self.playouts % PLAYOUTS_BETWEEN_CLOCK_READS == 0 and now() >= deadline:
            return TIME
        return NONE

    cdef inline void start_sampling(self) noexcept nogil:
        if not self.is_sampling:
            self.model.start_sampling(self.sampler, &self.rng)
            self.is_sampling = True

    cdef inline int step(self, int node, Move move, int seat, Rng* rng) noexcept nogil:
        """Plays a move, in the world and down the tree. Gives the next decision if it is known."""
        cdef uint32_t observation = self.model.play(self.world, move, rng)
        if self.tree.extend_path(node, move, seat) == NO_NODE:
            return NO_NODE
        node = self.tree.follow(observation, seat)
        return node if node != NO_NODE and self.tree.nodes[node].visits > 0 else NO_NODE

    cdef void iterate(self) noexcept nogil:
        """One playout. A plain Worker only rates."""


@cython.final
cdef class GuidedWorker(Worker):
    """Races first moves on shared worlds, with the game's policy in the tree and the playouts.

    Only the searching seat's own turn gets nodes. Statistics kept for a rival would be
    gathered in worlds that all hold our real hand, and so would teach the rival what it is.
    """

    cdef readonly Race race
    cdef int runner  # who plays next in this round
    cdef void* shared_world
    cdef Rng shared_rng

    def __init__(self, Model model, first_moves, uint64_t seed, int nodes, Race race not None):
        super().__init__(model, first_moves, seed, nodes)
        if race.size != self.first_count:
            raise ValueError("the race needs one runner a move")
        self.race = race
        self.runner = race.size
        self.shared_world = allocate(model.world_size)

    def __dealloc__(self):
        free(self.shared_world)

    cdef void iterate(self) noexcept nogil:
        cdef Outcome outcome
        cdef int seat = self.model.seat
        if self.runner == self.race.size:
            self.start_round()
        cdef Rng rng = self.shared_rng
        memcpy(self.world, self.shared_world, self.model.world_size)

        self.descend(self.first_moves[self.runner], &rng)
        self.capped_playouts += not self.model.play_out(self.world, &rng)
        self.model.judge(self.world, &outcome)

        self.tree.back_up(outcome.rewards)
        self.race.record(
            self.runner, Result(outcome.rewards[seat], outcome.wins[seat], outcome.scores[seat])
        )
        self.runner = self.race.next_runner(self.runner)
        if self.runner == self.race.size:
            self.race.finish_round()

    cdef void start_round(self) noexcept nogil:
        self.model.sample(self.sampler, self.shared_world, &self.rng)
        self.shared_rng = seeded(random_word(&self.rng))
        self.runner = self.race.next_runner(-1)

    cdef void descend(self, Move first_move, Rng* rng) noexcept nogil:
        cdef int choice, seat = self.model.seat
        self.tree.start_path(seat)
        cdef int node = self.step(self.tree.find(ROOT, first_move), first_move, seat, rng)
        for _ in range(self.model.tree_depth):
            if node == NO_NODE or self.model.to_move(self.world) != seat:
                return
            choice = self.select(node)
            node = self.step(self.children[choice], self.moves[choice], seat, rng)

    cdef int select(self, int parent) noexcept nogil:
        """PUCT. A move not yet tried is taken to be worth the parent's mean."""
        cdef int i, best = 0, count = self.model.list_moves(self.world, self.moves)
        cdef float* priors = self.ratings
        self.tree.match(parent, self.moves, count, self.children)
        self.model.rate_moves(self.world, self.moves, count, priors)
        softmax(priors, count)

        cdef const Node* nodes = self.tree.nodes
        cdef float urgency = self.model.exploration * sqrtf(nodes[parent].visits)
        cdef float value, best_value = -INFINITY
        for i in range(count):
            if self.children[i] == NO_NODE:
                value = nodes[parent].mean + urgency * priors[i]
            else:
                value = nodes[self.children[i]].mean
                value += urgency * priors[i] / (1 + nodes[self.children[i]].visits)
            if value > best_value:
                best, best_value = i, value
        return best


@cython.final
cdef class TextbookWorker(Worker):
    """Single-observer IS-MCTS: a new world each time, UCB for every seat, random playouts."""

    cdef void iterate(self) noexcept nogil:
        cdef Outcome outcome
        cdef Rng rng = self.rng
        self.model.sample(self.sampler, self.world, &rng)
        self.descend(&rng)
        self.capped_playouts += not self.model.play_out_randomly(self.world, &rng)
        self.model.judge(self.world, &outcome)
        self.tree.back_up(outcome.wins)
        self.rng = rng

    cdef void descend(self, Rng* rng) noexcept nogil:
        cdef int choice, node = ROOT, seat = self.model.seat, count = self.first_count
        cdef const Move* moves = self.first_moves
        self.tree.start_path(seat)
        while True:
            choice = self.select(node, moves, count, rng)
            node = self.step(self.children[choice], moves[choice], seat, rng)
            seat = self.model.to_move(self.world)
            if node == NO_NODE or seat == GAME_OVER:
                return
            moves = self.moves
            count = self.model.list_moves(self.world, self.moves)

    cdef int select(self, int parent, const Move* moves, int count, Rng* rng) noexcept nogil:
        """A move not yet tried, or else the one with the highest upper confidence bound."""
        cdef int i, best = 0, untried = 0
        cdef Node* nodes = self.tree.nodes
        self.tree.match(parent, moves, count, self.children)
        for i in range(count):
            if self.children[i] == NO_NODE:
                untried += 1
            else:
                nodes[self.children[i]].offers += 1
        if untried:
            return nth_untried(self.children, random_below(rng, untried))

        cdef const Node* child
        cdef float bound, best_bound = -INFINITY
        for i in range(count):
            child = &nodes[self.children[i]]
            bound = child.mean + UCB_EXPLORATION * sqrtf(logf(child.offers) / child.visits)
            if bound > best_bound:
                best, best_bound = i, bound
        return best


cdef inline int nth_untried(const int* children, int n) noexcept nogil:
    cdef int i = -1
    while n >= 0:
        i += 1
        n -= children[i] == NO_NODE
    return i


@cython.final
cdef class RandomWorker(Worker):
    """Random playouts from one world, with no tree: the speed of the rules alone."""

    cdef void* start
    cdef readonly double total_score  # of seat 0, as a fingerprint of the games played

    def __init__(self, Model model, first_moves, uint64_t seed):
        super().__init__(model, first_moves, seed, 1)
        self.start = allocate(model.world_size)
        self.start_sampling()
        model.sample(self.sampler, self.start, &self.rng)

    def __dealloc__(self):
        free(self.start)

    cdef void iterate(self) noexcept nogil:
        cdef Outcome outcome
        cdef Rng rng = self.rng
        memcpy(self.world, self.start, self.model.world_size)
        self.capped_playouts += not self.model.play_out_randomly(self.world, &rng)
        self.model.judge(self.world, &outcome)
        self.total_score += outcome.scores[0]
        self.rng = rng
