"""Information-set Monte Carlo tree search: determinize, select, expand, evaluate, back up."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint64_t

from blindhand.search.rng cimport Rng, random_word, seeded
from blindhand.search.root_selection cimport Candidate, Quantity, Result, RootSelection
from blindhand.search.rules cimport GAME_OVER, Move, Outcome, margin_of
from blindhand.search.tree cimport ABSENT, MAX_DEPTH, Edge, Step, exploration_bonus, extended
from blindhand.search.worker cimport Worker


cdef struct Settings:  # see SearchSettings
    float prior_weight
    float exploration
    float tree_margin
    int max_depth


@cython.final
cdef class Mcts(Worker):
    """The root's candidates take turns on shared worlds, and a tree grows below them."""

    cdef Settings settings
    cdef readonly RootSelection root
    cdef readonly bint is_contested  # in some playout, the seats did not all win or lose alike
    cdef Rng round_rng  # the common random numbers of this round
    cdef uint64_t key  # of the node for the world as it stands

    def __init__(self, model, first_moves, uint64_t seed, int nodes, RootSelection root not None):
        super().__init__(model, first_moves, seed, nodes)
        self.root, self.settings = root, model.settings._asdict()
        self.tree.has_room(1 + root.size)  # a limit that the root itself would pass is reached
        self.settings.max_depth = min(self.settings.max_depth, MAX_DEPTH)

    def stop_exploring(self):
        """From now on the tree makes the moves that have done best."""
        self.settings.exploration = 0

    def reopen(self):
        """Lets a settled search go on."""
        self.root.reopen()
        self.is_finished = False

    cdef int playout(self) except -1 nogil:
        cdef Outcome outcome
        cdef Rng rng
        outcome.length = 0
        self.determinize(&rng)
        self.evaluator.begin(self.scratch, &rng)
        self.play_candidate(self.root.next_candidate(), &rng)
        self.descend(&rng)
        if not self.evaluator.evaluate(self.scratch, self.world, &outcome, &rng):
            self.capped_playouts += 1
        self.back_up(&outcome)
        self.is_finished = self.root.has_settled()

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
            self.play(candidate.moves[i], rng)
        self.total_depth += candidate.length

    cdef int descend(self, Rng* rng) except -1 nogil:
        """Goes down until it adds a node, or comes to where the tree may not go."""
        cdef int node, count, choice
        self.tree.depth = 0
        while self.tree.depth < self.settings.max_depth and self.reach_our_turn(rng):
            node = self.enter_node()
            if node == ABSENT:
                break
            count = self.rules.list_moves(self.world, self.moves)
            if not self.expand(node, self.moves, count):
                break
            choice = self.select(count)
            self.tree.path[self.tree.depth] = Step(node, self.edges[choice], self.sampler.seat)
            self.tree.depth += 1
            self.play(self.moves[choice], rng)
        self.total_depth += self.tree.depth

    cdef int reach_our_turn(self, Rng* rng) except -1 nogil:
        """The other seats move by their policy, as chance does. Gives 0 if the tree ends first.

        Nodes of theirs would learn from worlds that all hold our hand, and so would learn it.
        """
        cdef int seat = self.rules.to_move(self.world)
        if seat == self.sampler.seat or seat == GAME_OVER:
            return seat != GAME_OVER
        cdef uint64_t seen = self.evaluator.play_rivals(self.scratch, self.world, rng)
        self.key = extended(self.key, seen)
        return seen != 0

    cdef int play(self, Move move, Rng* rng) except -1 nogil:
        self.evaluator.notice(self.scratch, move, self.sampler.seat)
        cdef uint64_t seen = self.rules.play(self.world, move, self.sampler.seat, rng)
        self.key = extended(extended(self.key, move), seen)

    cdef int enter_node(self) except -2 nogil:
        """Gives the node for the world as it stands, or ABSENT if the descent ends here."""
        cdef int node = self.tree.find(self.key)
        if node == ABSENT:
            self.tree.add_node(self.key)
        return node

    cdef int select(self, int count) noexcept nogil:
        """PUCT, among the moves that `expand` matched.

        A move is first taken to be worth what the node is, less what it lacks of the best prior.
        That guess then counts as one playout, so the tree follows the policy until it knows better.
        """
        cdef Edge* edge
        cdef int i, best = 0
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
            if edge.log_prior < top_prior - self.settings.tree_margin:
                continue
            value = total / max(visits, 1)
            value += self.settings.prior_weight * (edge.log_prior - top_prior)
            value = (value + edge.visits * edge.mean) / (1 + edge.visits)
            value += exploration_bonus(edge, self.settings.exploration)
            if value > best_value:
                best, best_value = i, value
        return best

    cdef void back_up(self, const Outcome* outcome) noexcept nogil:
        cdef int other, seat = self.sampler.seat
        cdef Result result
        result.of[<int>Quantity.REWARD] = outcome.rewards[seat]
        result.of[<int>Quantity.WIN] = outcome.wins[seat]
        result.of[<int>Quantity.SCORE] = outcome.scores[seat]
        result.of[<int>Quantity.MARGIN] = margin_of(outcome, seat, self.rules.players)
        result.of[<int>Quantity.LENGTH] = outcome.length
        for other in range(self.rules.players):
            self.is_contested |= outcome.wins[other] != outcome.wins[seat]
        self.tree.back_up_means(outcome.rewards)
        self.root.record(&result)
