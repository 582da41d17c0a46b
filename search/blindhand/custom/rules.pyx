"""The search's Rules and Sampler over a game in Python. A world holds one of its states."""

cimport cython
from cpython.object cimport PyObject
from cpython.ref cimport Py_INCREF, Py_XDECREF
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free, realloc

from blindhand.custom.calls cimport MAX_MOVES
from blindhand.custom.data cimport hash_data, hash_text
from blindhand.search.limits cimport now
from blindhand.search.rng cimport random_below
from blindhand.search.unfitted.rollouts cimport Heuristics
from blindhand.search.rules cimport GAME_OVER
from blindhand.search.sampler cimport Sampler

from blindhand.custom.fast_random import FastRandom
from blindhand.custom.faults import fault, raised
from blindhand.search.limits import OutOfTimeError

cdef int MOVES_CHECKED = 100_000  # in all samples, or a wide game's cost would be quadratic

# The search keeps the GIL for these rules (`holds_gil`). What it calls at every move of a playout
# is cast to these types, since `with gil` would take it again each time.
ctypedef int (*Lister)(CustomRules, const World*, Move*) except -1 nogil
ctypedef int (*Player)(CustomRules, World*, Move, Rng*) except -1 nogil


cdef inline void hold(PyObject** place, object value) noexcept:
    Py_INCREF(value)
    Py_XDECREF(place[0])
    place[0] = <PyObject*>value


@cython.final
cdef class CustomRules(Rules):
    def __init__(self, Calls calls, int players, first_moves, bint view_changes_state):
        self.calls, self.players = calls, players
        self.max_moves, self.world_size, self.holds_gil = MAX_MOVES, sizeof(World), True
        self.move_cap = calls.game.move_cap
        self.view, self.observation = calls["view"], calls._observation
        self.view_changes_state = view_changes_state
        self.stream = Stream()
        self.random = FastRandom(self.stream)
        self.notations, self.numbers = [], {}
        for notation in first_moves:
            self.number_of(notation)

    def __dealloc__(self):
        free(self.numbered)

    cdef Move number_of(self, notation) except -1:
        known = self.numbers.get(notation)
        if known is not None:
            return known
        cdef Move move = len(self.notations)
        cdef void* grown
        if not move & (move - 1):  # the array doubles at each power of two
            grown = realloc(self.numbered, max(2 * move, 1) * sizeof(Numbered))
            if grown == NULL:
                raise MemoryError
            self.numbered = <Numbered*>grown
        self.numbered[move] = Numbered(hash_text(notation), 0)
        self.numbers[notation] = move
        self.notations.append(notation)
        return move

    cdef uint64_t key_of(self, Move move) noexcept nogil:
        return self.numbered[move].key

    cdef int copy_world(self, void* target, const void* source) except -1 nogil:
        cdef World* copy = <World*>target
        cdef const World* world = <const World*>source
        with gil:
            hold(&copy.state, self.calls.copy(<object>world.state))
        copy.mover, copy.length = world.mover, world.length

    cdef void free_world(self, void* world) noexcept nogil:
        with gil:
            Py_XDECREF((<World*>world).state)

    cdef int to_move(self, const void* world) except -2 nogil:
        return (<const World*>world).mover

    cdef int list_moves(self, const void* world, Move* moves) except -1 nogil:
        return (<Lister><void*>self.number_moves)(self, <const World*>world, moves)

    cdef int number_moves(self, const World* world, Move* moves) except -1:
        """Lists each move only once, though a hand may hold two alike cards."""
        cdef int count = 0
        cdef Move move
        cdef uint64_t listing = self.listings + 1
        self.listings = listing
        for notation in self.calls.moves(<object>world.state):
            move = self.number_of(notation)
            if self.numbered[move].listing != listing:
                self.numbered[move].listing, moves[count] = listing, move
                count += 1
        return count

    cdef int64_t play(self, void* world, Move move, int observer, Rng* rng) except -1 nogil:
        """It gives 0 until the observer is to move, as a view is dear and that one tells all."""
        cdef World* game = <World*>world
        with gil:
            self.apply(game, self.notations[move], rng)
            if game.mover == GAME_OVER:
                return 1
            if self.observation is not None:
                return self.hash_of(self.observation, game, observer)
            if observer == game.mover:
                return self.hash_of(self.view, game, observer)
        return 0

    cdef int advance(self, void* world, Move move, Rng* rng) except -1 nogil:
        return (<Player><void*>self.apply_number)(self, <World*>world, move, rng)

    cdef int apply_number(self, World* world, Move move, Rng* rng) except -1:
        self.apply(world, self.notations[move], rng)

    cdef int apply(self, World* world, notation, Rng* rng) except -1:
        if now() > self.deadline:
            raise OutOfTimeError
        world.length += 1
        self.stream.rng = rng[0]
        self.calls.play(<object>world.state, notation, self.random)
        rng[0] = self.stream.rng
        world.mover = self.calls.to_move(<object>world.state, self.players)

    cdef int64_t knowledge(self, const void* world, int seat) except -1 nogil:
        with gil:
            return self.hash_of(self.view, <const World*>world, seat)

    cdef int64_t hash_of(self, Method method, const World* world, int seat) except -1:
        state = <object>world.state
        if self.view_changes_state and method is self.view:
            state = self.calls.copy(state)
        seen = method.of2(state, seat)
        try:
            return hash_data(seen) >> 1 | 1
        except (TypeError, RecursionError) as error:
            raise raised(method.game, method.name, error)

    cdef int draw(self, World* world, imagine, Rng* rng) except -1:
        """Makes a world of the state that `imagine` gives for a random.Random."""
        self.stream.rng = rng[0]
        state = imagine(self.random)
        rng[0] = self.stream.rng
        hold(&world.state, state)
        world.mover, world.length = self.calls.to_move(state, self.players), 0

    cdef int play_out_randomly(self, void* world, Rng* rng) except -1 nogil:
        cdef World* game = <World*>world
        with gil:
            while game.mover != GAME_OVER and game.length < self.move_cap:
                moves = self.calls.moves(<object>game.state)
                self.apply(game, moves[random_below(rng, len(moves))], rng)
        return game.mover == GAME_OVER

    cdef int score(self, const void* world, Outcome* outcome) except -1 nogil:
        cdef World* game = <World*>world
        with gil:
            if game.mover == GAME_OVER:
                scores = self.calls.scores(<object>game.state, self.players)
            else:
                scores = self.calls.scores_so_far(<object>game.state, self.players)
            self.judge(game, scores or [0] * self.players, outcome)

    cdef int judge(self, World* world, list scores, Outcome* outcome) except -1:
        """Partners each get the whole win, and a draw among all is half of one."""
        cdef int seat, leaders = 0
        best = max(scores)
        for seat in range(self.players):
            outcome.scores[seat] = scores[seat]
            outcome.wins[seat] = scores[seat] == best
            leaders += scores[seat] == best
        if self.calls._winners is not None and world.mover == GAME_OVER:
            winners = self.calls.winners(<object>world.state, self.players)
            for seat in range(self.players):
                outcome.wins[seat] = seat in winners
        elif leaders == self.players:
            for seat in range(self.players):
                outcome.wins[seat] = 0.5


@cython.final
cdef class CustomSampler(Sampler):
    """`imagine` takes a random.Random, and gives a state that shares nothing with another."""

    cdef CustomRules rules
    cdef object imagine
    cdef set first_moves
    cdef int checks_left

    def __init__(self, CustomRules rules, imagine, int seat):
        self.rules, self.imagine, self.seat = rules, imagine, seat
        self.first_moves = set(rules.notations)
        self.checks_left = MOVES_CHECKED // max(len(self.first_moves), 1)

    cdef int sample(self, void* chain, void* world, Rng* rng) except -1 nogil:
        cdef World* game = <World*>world
        with gil:
            calls = self.rules.calls
            self.rules.draw(game, self.imagine, rng)
            if not self.checks_left:
                return 0
            self.checks_left -= 1
            if game.mover != self.seat or set(calls.moves(<object>game.state)) != self.first_moves:
                problem = "gave states that differ in who is to move, or in the legal moves"
                raise fault(calls.game.id, "imagine", f"{problem}; the view must settle both")


@cython.final
cdef class TableSampler(Sampler):
    """The seats take turns to imagine the last world anew from their own views of it.

    Each step redraws all that one seat cannot see, so only what all can see lasts (Gibbs sampling).
    `imaginer` takes a state and a seat, and gives what CustomSampler's `imagine` is for that view.
    """

    cdef CustomRules rules
    cdef CustomSampler ours
    cdef object imaginer

    def __init__(self, CustomSampler ours, imaginer):
        self.rules, self.ours, self.imaginer = ours.rules, ours, imaginer
        self.seat, self.chain_size = ours.seat, sizeof(int)

    cdef int start(self, void* chain, Rng* rng) except -1 nogil:
        (<int*>chain)[0] = self.seat

    cdef int sample(self, void* chain, void* world, Rng* rng) except -1 nogil:
        cdef World* game = <World*>world
        cdef int* seat = <int*>chain
        if game.state == NULL:
            self.ours.sample(NULL, world, rng)
            for _ in range(self.rules.players - 1):  # until every other seat has had a turn
                self.sample(chain, world, rng)
            return 0
        seat[0] = (seat[0] + 1) % self.rules.players
        with gil:
            self.rules.draw(game, self.imaginer(<object>game.state, seat[0]), rng)


@cython.final
cdef class CustomHeuristics(Heuristics):
    """These are the hooks `prior`, `playout_move` and `value`, where a game has them."""

    cdef CustomRules rules

    def __init__(self, CustomRules rules):
        self.rules = rules
        self.has_prior = rules.calls._prior is not None
        self.has_choice = rules.calls._playout_move is not None
        self.has_value = rules.calls._value is not None

    cdef list written(self, const Move* moves, int count):
        return [self.rules.notations[moves[i]] for i in range(count)]

    cdef int prior(self, void* world, const Move* moves, int count, float* weights) except -1 nogil:
        cdef int i
        with gil:
            state = <object>(<World*>world).state
            given = self.rules.calls.prior(state, self.written(moves, count))
            for i in range(count):
                weights[i] = given[i]

    cdef int choice(self, void* world, const Move* moves, int count, Rng* rng) except -1 nogil:
        cdef int i
        cdef Move chosen
        with gil:
            state, offered = <object>(<World*>world).state, self.written(moves, count)
            self.rules.stream.rng = rng[0]
            notation = self.rules.calls.playout_move(state, offered, self.rules.random)
            rng[0] = self.rules.stream.rng
            chosen = self.rules.number_of(notation)
            for i in range(count):
                if moves[i] == chosen:
                    return i
            raise fault(self.rules.calls.game.id, "playout_move", "added to the moves it was given")

    cdef int value(self, void* world, Outcome* outcome) except -1 nogil:
        cdef World* game = <World*>world
        with gil:
            scores = self.rules.calls.value(<object>game.state, self.rules.players)
            self.rules.judge(game, scores, outcome)
