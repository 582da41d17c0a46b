"""Searches that know nothing of the game but its rules: an opponent, and a measure of speed."""

cimport cython
from libc.math cimport INFINITY, logf, sqrtf
from libc.stdint cimport uint64_t

from blindhand.search.rng cimport Rng, random_below, scramble
from blindhand.search.rules cimport GAME_OVER, Move, Outcome
from blindhand.search.tree cimport ABSENT, MAX_DEPTH, Edge, Step
from blindhand.search.worker cimport Worker

cdef float UCB_EXPLORATION = 0.7  # as in Cowling, Powley and Whitehouse (2012)
cdef int CLOCK_MASK = 3  # a compiled playout is not much dearer than the clock

cdef enum:
    LOGS_KEPT = 4096

cdef float LOGS[LOGS_KEPT]
cdef int number
for number in range(1, LOGS_KEPT):
    LOGS[number] = logf(number)


@cython.final
cdef class TextbookWorker(Worker):
    """Single-observer IS-MCTS: a new world each time, UCB for every seat, random playouts."""

    def __init__(self, model, first_moves, uint64_t seed, int nodes):
        super().__init__(model, first_moves, seed, max(nodes, 1))
        self.clock_mask = 0 if self.rules.holds_gil else CLOCK_MASK
        self.tree.add_node(0)

    cdef int playout(self) except -1 nogil:
        cdef Outcome outcome
        cdef Rng rng = self.rng
        self.sampler.sample(self.chain, self.world, &rng)
        self.descend(&rng)
        self.capped_playouts += not self.rules.play_out_randomly(self.world, &rng)
        self.rules.score(self.world, &outcome)
        self.tree.back_up_means(outcome.wins)
        self.total_depth += self.tree.depth
        self.rng = rng

    cdef int descend(self, Rng* rng) except -1 nogil:
        cdef int choice, edge, node = 0, seat = self.sampler.seat, count = self.first_count
        cdef const Move* moves = self.first_moves
        cdef uint64_t key
        self.tree.depth = 0
        while True:
            choice = self.select(node, moves, count, rng)
            key = self.rules.play(self.world, moves[choice], self.sampler.seat, rng)
            edge = self.edges[choice]
            if edge == ABSENT:
                edge = self.tree.add_edge(node, moves[choice])
                if edge == ABSENT:
                    return 0
                self.tree.edges[edge].offers = 1
            self.tree.path[self.tree.depth] = Step(node, edge, seat)
            self.tree.depth += 1
            key = scramble(scramble(edge + 1) ^ key)
            node = self.tree.find(key)
            if node == ABSENT:
                self.tree.add_node(key)
                return 0
            seat = self.rules.to_move(self.world)
            if seat == GAME_OVER or self.tree.depth == MAX_DEPTH:
                return 0
            moves = self.moves
            count = self.rules.list_moves(self.world, self.moves)

    cdef int select(self, int node, const Move* moves, int count, Rng* rng) noexcept nogil:
        """A move not yet tried, or else the one with the highest upper confidence bound."""
        cdef int i, best = 0, untried = self.tree.match(node, moves, count, self.edges)
        cdef Edge* edges = self.tree.edges
        for i in range(count):
            if self.edges[i] != ABSENT:
                edges[self.edges[i]].offers += 1
        if untried:
            return nth_untried(self.edges, random_below(rng, untried))

        cdef const Edge* edge
        cdef float bound, log_offers, best_bound = -INFINITY
        for i in range(count):
            edge = &edges[self.edges[i]]
            log_offers = LOGS[edge.offers] if edge.offers < LOGS_KEPT else logf(edge.offers)
            bound = edge.mean + UCB_EXPLORATION * sqrtf(log_offers / edge.visits)
            best += (i - best) & -<int>(bound > best_bound)  # a branch would be mispredicted
            best_bound = max(bound, best_bound)
        return best


cdef inline int nth_untried(const int* edges, int n) noexcept nogil:
    cdef int i = -1
    while n >= 0:
        i += 1
        n -= edges[i] == ABSENT
    return i


@cython.final
cdef class RandomWorker(Worker):
    """Random playouts from one world, with no tree: the speed of the rules alone."""

    cdef readonly double total_score  # of seat 0, as a fingerprint of the games played

    def __init__(self, model, first_moves, uint64_t seed):
        super().__init__(model, first_moves, seed, 0)
        self.clock_mask = 0 if self.rules.holds_gil else 4 * CLOCK_MASK + 3
        self.start()
        self.sampler.sample(self.chain, self.sampled, &self.rng)

    cdef int playout(self) except -1 nogil:
        cdef Outcome outcome
        cdef Rng rng = self.rng
        self.rules.copy_world(self.world, self.sampled)
        self.capped_playouts += not self.rules.play_out_randomly(self.world, &rng)
        self.rules.score(self.world, &outcome)
        self.total_score += outcome.scores[0]
        self.rng = rng
