"""Information-set Monte Carlo tree search: determinize, select, expand, evaluate, back up."""

cimport cython
from libc.math cimport INFINITY, sqrtf
from libc.stdint cimport uint64_t

from blindhand.search.functions cimport exp_of, log_softmax
from blindhand.search.rng cimport Rng, random_word, scramble, seeded
from blindhand.search.root_selection cimport Candidate, Result, RootSelection
from blindhand.search.rules cimport GAME_OVER, Move, Outcome
from blindhand.search.tree cimport ABSENT, MAX_DEPTH, Edge, Node, Step
from blindhand.search.worker cimport Worker


cdef struct Settings:  # see SearchSettings
    float prior_weight
    float exploration
    float tree_margin
    int max_depth
    bint rivals_have_nodes
    bint expands_whole_line
    bint is_deterministic


cdef inline uint64_t extended(uint64_t key, uint64_t seen) noexcept nogil:
    """The key of a history with one more thing seen. Only the root's is 0."""
    return scramble(key + scramble(seen)) | 1ULL << 63


@cython.final
cdef class Mcts(Worker):
    """The root's candidates take turns on shared worlds, and a tree grows below them."""

    cdef Settings settings
    cdef readonly RootSelection root
    cdef Rng round_rng  # the common random numbers of this round
    cdef uint64_t key  # of the node for the world as it stands
    cdef int leaf  # the node at which the descent ended, or ABSENT

    def __init__(self, model, first_moves, uint64_t seed, int nodes, RootSelection root not None):
        """A candidate with no moves leaves the choice among `first_moves` to the tree."""
        super().__init__(model, first_moves, seed, nodes)
        self.root, self.settings = root, model.settings._asdict()
        self.tree.has_room(1 + root.size)  # a limit that the root itself would pass is reached
        self.settings.max_depth = min(self.settings.max_depth, MAX_DEPTH)

    cdef int playout(self) except -1 nogil:
        cdef Outcome outcome
        cdef Rng rng
        self.determinize(&rng)
        self.play_candidate(self.root.next_candidate(), &rng)
        self.descend(&rng)
        if self.leaf == ABSENT or not self.tree.nodes[self.leaf].is_solved:
            self.capped_playouts += not self.evaluator.evaluate(
                self.scratch, self.world, &outcome, &rng
            )
        self.back_up(&outcome)

    cdef int determinize(self, Rng* rng) except -1 nogil:
        """In one round, every candidate gets the same world and the same random numbers."""
        if self.root.is_between_rounds():
            self.sampler.sample(self.chain, self.sampled, &self.rng)
            self.round_rng = seeded(random_word(&self.rng))
        self.rules.copy_world(self.world, self.sampled)
        rng[0] = self.round_rng

    cdef int play_candidate(self, const Candidate* candidate, Rng* rng) except -1 nogil:
        cdef int i
        self.key = 0
        for i in range(candidate.length):
            self.play(candidate.moves[i], self.sampler.seat, rng)
        self.total_depth += candidate.length

    cdef int descend(self, Rng* rng) except -1 nogil:
        """Goes down until it adds a node, or comes to where the tree may not go."""
        cdef int seat, count, choice
        cdef const Move* moves
        self.tree.depth, self.leaf = 0, ABSENT
        while self.tree.depth < self.settings.max_depth:
            seat = self.next_decision(rng)
            if seat == GAME_OVER and not self.settings.is_deterministic:
                break
            if not self.enter_node() or seat == GAME_OVER:
                break
            moves, count = self.first_moves, self.first_count
            if self.key:
                moves, count = self.moves, self.rules.list_moves(self.world, self.moves)
            if not self.expand(self.leaf, seat, moves, count):
                break
            choice = self.select(self.leaf, count)
            if choice == ABSENT:
                self.tree.nodes[self.leaf].is_solved = True
                break
            self.tree.path[self.tree.depth] = Step(self.leaf, self.edges[choice], seat)
            self.tree.depth, self.leaf = self.tree.depth + 1, ABSENT
            self.play(moves[choice], seat, rng)
        self.total_depth += self.tree.depth

    cdef int next_decision(self, Rng* rng) except -2 nogil:
        """Who chooses at the next node. Rivals with no nodes move by their policy, as chance does.

        Their statistics would come from worlds that all hold our hand, and so would teach it them.
        """
        cdef int seat = self.rules.to_move(self.world)
        if self.settings.rivals_have_nodes or seat == self.sampler.seat or seat == GAME_OVER:
            return seat
        cdef uint64_t seen = self.evaluator.play_rivals(self.scratch, self.world, rng)
        self.key = extended(self.key, seen)
        return self.sampler.seat if seen else GAME_OVER

    cdef int play(self, Move move, int seat, Rng* rng) except -1 nogil:
        cdef uint64_t seen = self.rules.play(self.world, move, self.sampler.seat, rng)
        if self.settings.is_deterministic:
            self.key = 0  # so that orders of moves which reach one position share its node
        elif seat == self.sampler.seat:
            self.key = extended(self.key, move)
        self.key = extended(self.key, seen)

    cdef int enter_node(self) except -1 nogil:
        """Makes the present node the leaf. Gives whether to go on below it."""
        cdef bint is_new = False
        self.leaf = self.tree.find(self.key)
        if self.leaf == ABSENT:
            self.leaf, is_new = self.tree.add_node(self.key), True
        if self.tree.depth:
            self.tree.edges[self.tree.path[self.tree.depth - 1].edge].child = self.leaf
        if self.leaf == ABSENT or self.tree.nodes[self.leaf].is_solved:
            return False
        return self.settings.expands_whole_line or not is_new

    cdef int expand(self, int node, int seat, const Move* moves, int count) except -1 nogil:
        """Gives each legal move an edge with its prior, or gives 0 if there is no room.

        Our own prior is the same in every world that reaches a node, and a rival's is not.
        """
        cdef int i, missing = self.tree.match(node, moves, count, self.edges)
        if not missing and seat == self.sampler.seat:
            return True
        if not self.tree.has_room(missing):
            return False
        self.logits[0] = 0
        if count > 1:
            self.evaluator.prior(self.scratch, self.world, moves, count, self.logits)
            log_softmax(self.logits, count)
        for i in range(count):
            if self.edges[i] == ABSENT:
                self.edges[i] = self.tree.add_edge(node, moves[i])
            self.tree.edges[self.edges[i]].log_prior = self.logits[i]
        return True

    cdef int select(self, int node, int count) noexcept nogil:
        """PUCT, among the moves that `expand` matched. Gives ABSENT if none is left to try.

        A move is first taken to be worth what the node is, less what it lacks of the best prior.
        That guess then counts as one playout, so the tree follows the policy until it knows better.
        """
        cdef Edge* edge
        cdef int i, best = ABSENT
        cdef float visits = 0, total = 0, top_prior = -INFINITY
        for i in range(count):
            edge = &self.tree.edges[self.edges[i]]
            edge.offers += 1
            visits += edge.visits
            total += edge.visits * edge.mean
            top_prior = max(top_prior, edge.log_prior)

        cdef float value, best_value = -INFINITY
        for i in range(count):
            edge = &self.tree.edges[self.edges[i]]
            if self.settings.is_deterministic:
                value = self.open_value(&self.tree.nodes[node], edge, top_prior)
            elif edge.log_prior < top_prior - self.settings.tree_margin:
                continue
            else:
                value = total / max(visits, 1)
                value += self.settings.prior_weight * (edge.log_prior - top_prior)
                value = (value + edge.visits * edge.mean) / (1 + edge.visits)
            if value > -INFINITY:
                value += (
                    self.settings.exploration * exp_of(edge.log_prior) * sqrtf(edge.offers - 1)
                    / (1 + edge.visits)
                )
            if value > best_value:
                best, best_value = i, value
        return best

    cdef float open_value(self, const Node* node, const Edge* edge, float top_prior) noexcept nogil:
        """With no chance, a move is worth the best line after it: -infinity if it needs no more."""
        cdef const Node* nodes = self.tree.nodes
        if edge.child != ABSENT:
            return -INFINITY if nodes[edge.child].is_solved else nodes[edge.child].best
        cdef float value = self.settings.prior_weight * (edge.log_prior - top_prior)
        if node.best == -INFINITY:
            return value
        value += node.best
        cdef float lowest = nodes[0].best - self.settings.prior_weight * self.settings.tree_margin
        return value if value >= lowest else -INFINITY

    cdef void back_up(self, const Outcome* outcome) noexcept nogil:
        cdef int seat = self.sampler.seat
        if self.settings.is_deterministic:
            self.back_up_best(outcome.rewards[seat])
        else:
            self.tree.back_up_means(outcome.rewards)
            self.root.record(
                Result(outcome.rewards[seat], outcome.wins[seat], outcome.scores[seat])
            )

    cdef void back_up_best(self, float reward) noexcept nogil:
        cdef Node* node
        cdef Edge* edge
        cdef int i
        if self.leaf == ABSENT:  # out of room, or of depth
            self.is_finished = True
            return
        node = &self.tree.nodes[self.leaf]
        if not node.is_solved:
            node.best, node.is_solved = max(node.best, reward), True
        reward = node.best
        for i in range(self.tree.depth):
            edge = &self.tree.edges[self.tree.path[i].edge]
            edge.visits += 1
            node = &self.tree.nodes[self.tree.path[i].node]
            node.best = max(node.best, reward)
        for i in range(self.tree.depth - 1, -1, -1):
            if not self.solve(&self.tree.nodes[self.tree.path[i].node]):
                break
        self.is_finished = self.tree.nodes[0].is_solved

    cdef bint solve(self, Node* node) noexcept nogil:
        """Marks a node as solved if no move of it needs another playout."""
        cdef float top_prior = -INFINITY
        cdef int edge = node.first_edge
        while edge != ABSENT:
            top_prior = max(top_prior, self.tree.edges[edge].log_prior)
            edge = self.tree.edges[edge].next_sibling
        edge = node.first_edge
        while edge != ABSENT:
            if self.open_value(node, &self.tree.edges[edge], top_prior) > -INFINITY:
                return False
            edge = self.tree.edges[edge].next_sibling
        node.is_solved = True
        return True
