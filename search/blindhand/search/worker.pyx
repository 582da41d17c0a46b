"""One thread's share of a search. Its layout is described in worker.pxd."""

cimport cython
from libc.stdint cimport uint64_t
from libc.stdlib cimport free

from blindhand.search.functions cimport log_softmax
from blindhand.search.limits cimport Limit, now, read_flag
from blindhand.search.memory cimport allocate, allocate_zeros
from blindhand.search.rng cimport seeded
from blindhand.search.tree cimport ABSENT

from blindhand.search.limits import OutOfTimeError


@cython.no_gc_clear
cdef class Worker:
    """A bare Worker only gives the prior. Each kind of search adds its own `playout`."""

    def __init__(self, model, first_moves, uint64_t seed, int nodes):
        self.rules, self.sampler, self.evaluator = model.rules, model.sampler, model.evaluator
        self.first_count = len(first_moves)
        if not 0 < self.first_count <= self.rules.max_moves or min(first_moves) < 0:
            raise ValueError("these are not moves that the rules list")
        self.tree = Tree(nodes)
        self.rng = seeded(seed)
        self.chain = allocate(self.sampler.chain_size)
        self.scratch = allocate_zeros(self.evaluator.scratch_size)
        self.sampled = allocate_zeros(self.rules.world_size)
        self.world = allocate_zeros(self.rules.world_size)
        self.first_moves = <Move*>allocate(self.first_count * sizeof(Move))
        self.moves = <Move*>allocate(self.rules.max_moves * sizeof(Move))
        self.edges = <int*>allocate(self.rules.max_moves * sizeof(int))
        self.logits = <float*>allocate(self.rules.max_moves * sizeof(float))
        for i in range(self.first_count):
            self.first_moves[i] = first_moves[i]

    def __dealloc__(self):
        if self.world != NULL:
            self.evaluator.free_scratch(self.scratch)
            self.rules.free_world(self.sampled)
            self.rules.free_world(self.world)
        free(self.chain)
        free(self.scratch)
        free(self.sampled)
        free(self.world)
        free(self.first_moves)
        free(self.moves)
        free(self.edges)
        free(self.logits)

    def root_prior(self):
        """The logit of each first move."""
        if self.rules.holds_gil:
            self.weigh_first_moves()
        else:
            with nogil:
                self.weigh_first_moves()
        return [self.logits[i] for i in range(self.first_count)]

    def run(self, int64_t playouts, double seconds, bint until_full, StopFlag stop not None):
        """Searches on until a limit, and says which. `playouts` counts from the very start."""
        cdef int limit
        cdef double deadline = now() + seconds
        if self.rules.holds_gil:
            try:
                limit = self.loop(playouts, deadline, until_full, stop)
            except OutOfTimeError:
                limit = Limit.TIME
        else:
            with nogil:
                limit = self.loop(playouts, deadline, until_full, stop)
        return <Limit>limit

    cdef int weigh_first_moves(self) except -1 nogil:
        self.start()
        self.evaluator.root_prior(
            self.scratch, self.sampler, self.chain, self.world, self.first_moves,
            self.first_count, self.logits, &self.rng,
        )

    cdef int start(self) except -1 nogil:
        if not self.is_started:
            self.is_started = True
            self.evaluator.start(self.scratch)
            self.sampler.start(self.chain, &self.rng)

    cdef int loop(
        self, int64_t playouts, double deadline, bint until_full, StopFlag stop
    ) except -1 nogil:
        while self.playouts < playouts and not self.is_finished:
            if read_flag(&stop.flag):
                return Limit.STOP_FLAG
            if until_full and self.playouts and self.tree.is_full:
                return Limit.NODES
            if not self.playouts & self.clock_mask and now() >= deadline:
                return Limit.TIME
            self.start()
            self.playout()
            self.playouts += 1
        return Limit.PLAYOUTS

    cdef int expand(self, int node, const Move* moves, int count) except -1 nogil:
        """Gives each legal move an edge with its prior, or gives 0 if there is no room."""
        cdef int i, missing = self.tree.match(node, moves, count, self.edges)
        if not missing:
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

    cdef int playout(self) except -1 nogil:
        raise NotImplementedError
