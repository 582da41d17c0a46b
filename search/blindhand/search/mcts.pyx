"""One thread's share of a search: the loop, with no Python object and no allocation in it."""

cimport cython
from libc.math cimport INFINITY, logf, sqrtf
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport free

from blindhand.search.evaluator cimport Evaluator
from blindhand.search.limits cimport Limit, StopFlag, now, read_flag
from blindhand.search.memory cimport allocate, allocate_zeros
from blindhand.search.rng cimport Rng, random_below, random_word, seeded
from blindhand.search.root_selection cimport Result, RootSelection
from blindhand.search.rules cimport GAME_OVER, Move, Outcome, Rules
from blindhand.search.sampler cimport Sampler
from blindhand.search.softmax cimport softmax
from blindhand.search.tree cimport NO_NODE, ROOT, Node, Tree

cdef float UCB_EXPLORATION = 0.7  # as in Cowling, Powley and Whitehouse (2012)
cdef int PLAYOUTS_BETWEEN_CLOCK_READS = 4


@cython.no_gc_clear
cdef class Worker:
    """Owns what one thread changes: a chain, scratch, worlds, a tree and random numbers."""

    cdef Rules rules
    cdef Sampler sampler
    cdef Evaluator evaluator
    cdef readonly Tree tree
    cdef readonly int64_t playouts
    cdef readonly int64_t capped_playouts
    cdef Rng rng
    cdef bint is_sampling
    cdef void* chain
    cdef void* scratch
    cdef void* world
    cdef Move* first_moves
    cdef int first_count
    cdef Move* moves  # the legal moves at a node
    cdef int* children  # their nodes
    cdef float* ratings

    def __init__(self, model, first_moves, uint64_t seed, int nodes):
        self.rules, self.sampler, self.evaluator = model.rules, model.sampler, model.evaluator
        self.first_count = len(first_moves)
        if not 0 < self.first_count <= self.rules.max_moves:
            raise ValueError(f"cannot search {self.first_count} moves")
        if not 0 <= min(first_moves) <= max(first_moves) < self.rules.move_codes:
            raise ValueError("a move is not one that the rules list")
        self.tree = Tree(nodes, self.rules.move_codes)
        self.rng = seeded(seed)
        self.chain = allocate(self.sampler.chain_size)
        self.scratch = allocate_zeros(self.evaluator.scratch_size)
        self.evaluator.start(self.scratch)
        self.world = allocate_zeros(self.rules.world_size)
        self.first_moves = <Move*>allocate(self.first_count * sizeof(Move))
        self.moves = <Move*>allocate(self.rules.max_moves * sizeof(Move))
        self.children = <int*>allocate(self.rules.max_moves * sizeof(int))
        self.ratings = <float*>allocate(self.rules.max_moves * sizeof(float))
        for i in range(self.first_count):
            self.first_moves[i] = first_moves[i]

    def __dealloc__(self):
        if self.scratch != NULL:
            self.evaluator.free_scratch(self.scratch)
        free(self.scratch)
        free(self.chain)
        self.free_world(self.world)
        free(self.first_moves)
        free(self.moves)
        free(self.children)
        free(self.ratings)

    cdef void free_world(self, void* world) noexcept:
        if world != NULL:
            self.rules.free_world(world)
        free(world)

    def rate(self):
        """The prior's rating of each first move."""
        with nogil:
            self.start_sampling()
            self.evaluator.root_prior(
                self.scratch, self.sampler, self.chain, self.world, self.first_moves,
                self.first_count, self.ratings, &self.rng,
            )
        return [self.ratings[i] for i in range(self.first_count)]

    def run(self, int64_t playouts, double seconds, bint until_full, StopFlag stop not None):
        """Searches on until a limit, and says which. `playouts` counts from the very start."""
        cdef Limit limit
        cdef double deadline = now() + seconds
        with nogil:
            while True:
                limit = self.limit_reached(playouts, deadline, until_full, &stop.flag)
                if limit != Limit.NONE:
                    break
                self.start_sampling()
                self.iterate()
                self.playouts += 1
        return limit

    cdef inline Limit limit_reached(
        self, int64_t playouts, double deadline, bint until_full, int* stop
    ) noexcept nogil:
        if self.playouts >= playouts:
            return Limit.PLAYOUTS
        if read_flag(stop):
            return Limit.STOP_FLAG
        if until_full and self.playouts > 0 and self.tree.is_full():
            return Limit.NODES
        if self.playouts % PLAYOUTS_BETWEEN_CLOCK_READS == 0 and now() >= deadline:
            return Limit.TIME
        return Limit.NONE

    cdef inline int start_sampling(self) except -1 nogil:
        if not self.is_sampling:
            self.sampler.start(self.chain, &self.rng)
            self.is_sampling = True

    cdef inline int step(self, int node, Move move, int seat, Rng* rng) except -2 nogil:
        """Plays a move, in the world and down the tree. Gives the next decision if it is known."""
        cdef uint32_t observation = self.rules.play(self.world, move, self.sampler.seat, rng)
        if self.tree.extend_path(node, move, seat) == NO_NODE:
            return NO_NODE
        node = self.tree.follow(observation, seat)
        return node if node != NO_NODE and self.tree.nodes[node].visits > 0 else NO_NODE

    cdef int iterate(self) except -1 nogil:
        """One playout. A plain Worker only rates."""


@cython.final
cdef class GuidedWorker(Worker):
    """Races first moves on shared worlds, with the game's policy in the tree and the playouts.

    Only the searching seat's own turn gets nodes. Statistics kept for a rival would be
    gathered in worlds that all hold our real hand, and so would teach the rival what it is.
    """

    cdef readonly RootSelection race
    cdef int candidate  # who plays next in this round
    cdef void* shared_world
    cdef Rng shared_rng
    cdef int max_depth
    cdef float exploration

    def __init__(self, model, first_moves, uint64_t seed, int nodes, RootSelection race not None):
        super().__init__(model, first_moves, seed, nodes)
        if race.size != self.first_count:
            raise ValueError("the race needs one candidate a move")
        self.race = race
        self.max_depth, self.exploration = model.settings.max_depth, model.settings.exploration
        self.candidate = race.size
        self.shared_world = allocate_zeros(self.rules.world_size)

    def __dealloc__(self):
        self.free_world(self.shared_world)

    cdef int iterate(self) except -1 nogil:
        cdef Outcome outcome
        cdef int seat = self.sampler.seat
        if self.candidate == self.race.size:
            self.start_round()
        cdef Rng rng = self.shared_rng
        self.rules.copy_world(self.world, self.shared_world)

        self.descend(self.first_moves[self.candidate], &rng)
        self.capped_playouts += not self.evaluator.evaluate(
            self.scratch, self.world, &outcome, &rng
        )

        self.tree.back_up(outcome.rewards)
        cdef Result result = Result(outcome.rewards[seat], outcome.wins[seat], outcome.scores[seat])
        self.race.record(self.candidate, result)
        self.candidate = self.race.next_candidate(self.candidate)
        if self.candidate == self.race.size:
            self.race.finish_round()

    cdef int start_round(self) except -1 nogil:
        self.sampler.sample(self.chain, self.shared_world, &self.rng)
        self.shared_rng = seeded(random_word(&self.rng))
        self.candidate = self.race.next_candidate(-1)

    cdef int descend(self, Move first_move, Rng* rng) except -1 nogil:
        cdef int choice, seat = self.sampler.seat
        self.tree.start_path(seat)
        cdef int node = self.step(self.tree.find(ROOT, first_move), first_move, seat, rng)
        for _ in range(self.max_depth):
            if node == NO_NODE or self.rules.to_move(self.world) != seat:
                return 0
            choice = self.select(node)
            node = self.step(self.children[choice], self.moves[choice], seat, rng)

    cdef int select(self, int parent) except -1 nogil:
        """PUCT. A move not yet tried is taken to be worth the parent's mean."""
        cdef int i, best = 0, count = self.rules.list_moves(self.world, self.moves)
        cdef float* priors = self.ratings
        self.tree.match(parent, self.moves, count, self.children)
        self.evaluator.prior(self.scratch, self.world, self.moves, count, priors)
        softmax(priors, count)

        cdef const Node* nodes = self.tree.nodes
        cdef float urgency = self.exploration * sqrtf(nodes[parent].visits)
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

    cdef int iterate(self) except -1 nogil:
        cdef Outcome outcome
        cdef Rng rng = self.rng
        self.sampler.sample(self.chain, self.world, &rng)
        self.descend(&rng)
        self.capped_playouts += not self.rules.play_out_randomly(self.world, &rng)
        self.rules.score(self.world, &outcome)
        self.tree.back_up(outcome.wins)
        self.rng = rng

    cdef int descend(self, Rng* rng) except -1 nogil:
        cdef int choice, node = ROOT, seat = self.sampler.seat, count = self.first_count
        cdef const Move* moves = self.first_moves
        self.tree.start_path(seat)
        while True:
            choice = self.select(node, moves, count, rng)
            node = self.step(self.children[choice], moves[choice], seat, rng)
            seat = self.rules.to_move(self.world)
            if node == NO_NODE or seat == GAME_OVER:
                return 0
            moves = self.moves
            count = self.rules.list_moves(self.world, self.moves)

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

    def __init__(self, model, first_moves, uint64_t seed):
        super().__init__(model, first_moves, seed, 1)
        self.start = allocate_zeros(self.rules.world_size)
        self.start_sampling()
        self.sampler.sample(self.chain, self.start, &self.rng)

    def __dealloc__(self):
        self.free_world(self.start)

    cdef int iterate(self) except -1 nogil:
        cdef Outcome outcome
        cdef Rng rng = self.rng
        self.rules.copy_world(self.world, self.start)
        self.capped_playouts += not self.rules.play_out_randomly(self.world, &rng)
        self.rules.score(self.world, &outcome)
        self.total_score += outcome.scores[0]
        self.rng = rng
