"""A best-first search of one seat's turn, for moves that have no chance between them.

A move is worth the best line after it, not the mean. The rules' `play` must give a number that
names the position, so that orders of moves which reach one position share its node. The search
ends when no line is left that looks to be within `tree_margin` of the best.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint64_t

from blindhand.search.rng cimport Rng, random_word, seeded
from blindhand.search.rules cimport GAME_OVER, Move, Outcome
from blindhand.search.tree cimport (
    ABSENT, MAX_DEPTH, Edge, Node, Step, exploration_bonus, extended
)
from blindhand.search.worker cimport Worker


@cython.final
cdef class TurnPlanner(Worker):
    cdef float prior_weight, exploration, tree_margin  # see SearchSettings
    cdef Rng first_rng  # every playout starts from these random numbers, in the same world
    cdef int leaf  # the node at which the descent ended, or ABSENT if there was no room for it

    def __init__(self, model, first_moves, int nodes):
        super().__init__(model, first_moves, 0, nodes)
        self.prior_weight = model.settings.prior_weight
        self.exploration = model.settings.exploration
        self.tree_margin = model.settings.tree_margin

    cdef int playout(self) except -1 nogil:
        cdef Outcome outcome
        if not self.playouts:
            self.sampler.sample(self.chain, self.sampled, &self.rng)
            self.first_rng = seeded(random_word(&self.rng))
        cdef Rng rng = self.first_rng
        self.rules.copy_world(self.world, self.sampled)
        self.descend(&rng)
        if self.leaf == ABSENT:
            self.is_finished = True
            return 0
        cdef Node* leaf = &self.tree.nodes[self.leaf]
        if not leaf.is_solved:
            self.evaluator.evaluate(self.scratch, self.world, &outcome, &rng)
            leaf.best, leaf.is_solved = max(leaf.best, outcome.rewards[self.sampler.seat]), True
        self.back_up(leaf.best)

    cdef int descend(self, Rng* rng) except -1 nogil:
        """Adds a node at each decision, down to the end of the turn or to a solved node."""
        cdef int choice, seat = self.sampler.seat, count = self.first_count
        cdef const Move* moves = self.first_moves
        cdef uint64_t key = 0
        self.tree.depth, self.leaf = 0, ABSENT
        while self.tree.depth < MAX_DEPTH:
            self.enter_node(key)
            if self.leaf == ABSENT or self.tree.nodes[self.leaf].is_solved:
                break
            if self.rules.to_move(self.world) == GAME_OVER:
                break
            if key:
                moves, count = self.moves, self.rules.list_moves(self.world, self.moves)
            if not self.expand(self.leaf, moves, count):
                break
            choice = self.select(self.leaf, count)
            if choice == ABSENT:
                self.tree.nodes[self.leaf].is_solved = True
                break
            self.tree.path[self.tree.depth] = Step(self.leaf, self.edges[choice], seat)
            self.tree.depth, self.leaf = self.tree.depth + 1, ABSENT
            key = extended(0, self.rules.play(self.world, moves[choice], seat, rng))
        self.total_depth += self.tree.depth

    cdef int enter_node(self, uint64_t key) except -1 nogil:
        self.leaf = self.tree.find(key)
        if self.leaf == ABSENT:
            self.leaf = self.tree.add_node(key)
        if self.tree.depth:
            self.tree.edges[self.tree.path[self.tree.depth - 1].edge].child = self.leaf

    cdef int select(self, int node, int count) noexcept nogil:
        """PUCT on the open values. Gives ABSENT if no move is left to try."""
        cdef Edge* edge
        cdef int i, best = ABSENT
        cdef float value, best_value = -INFINITY, top_prior = self.top_prior(node)
        for i in range(count):
            edge = &self.tree.edges[self.edges[i]]
            edge.offers += 1
            value = self.open_value(&self.tree.nodes[node], edge, top_prior)
            value += exploration_bonus(edge, self.exploration)
            if value > best_value:
                best, best_value = i, value
        return best

    cdef float top_prior(self, int node) noexcept nogil:
        cdef float top = -INFINITY
        cdef int edge = self.tree.nodes[node].first_edge
        while edge != ABSENT:
            top = max(top, self.tree.edges[edge].log_prior)
            edge = self.tree.edges[edge].next_sibling
        return top

    cdef float open_value(self, const Node* node, const Edge* edge, float top_prior) noexcept nogil:
        """The best line known or hoped for after a move, or -infinity if it needs no playout."""
        cdef const Node* nodes = self.tree.nodes
        if edge.child != ABSENT:
            return -INFINITY if nodes[edge.child].is_solved else nodes[edge.child].best
        cdef float value = self.prior_weight * (edge.log_prior - top_prior)
        if node.best == -INFINITY:
            return value
        value += node.best
        return value if value >= nodes[0].best - self.prior_weight * self.tree_margin else -INFINITY

    cdef void back_up(self, float reward) noexcept nogil:
        cdef Node* node
        cdef Edge* edge
        cdef int i
        for i in range(self.tree.depth):
            edge = &self.tree.edges[self.tree.path[i].edge]
            edge.visits += 1
            node = &self.tree.nodes[self.tree.path[i].node]
            node.best = max(node.best, reward)
        for i in range(self.tree.depth - 1, -1, -1):
            if not self.solve(self.tree.path[i].node):
                break
        self.is_finished = self.tree.nodes[0].is_solved

    cdef bint solve(self, int number) noexcept nogil:
        """Marks a node as solved if no move of it needs another playout."""
        cdef Node* node = &self.tree.nodes[number]
        cdef float top_prior = self.top_prior(number)
        cdef int edge = node.first_edge
        while edge != ABSENT:
            if self.open_value(node, &self.tree.edges[edge], top_prior) > -INFINITY:
                return False
            edge = self.tree.edges[edge].next_sibling
        node.is_solved = True
        return True
