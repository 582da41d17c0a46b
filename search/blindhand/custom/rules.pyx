"""The search's Rules and Sampler over a game in Python. A world holds one of its states."""

cimport cython
from cpython.object cimport PyObject
from cpython.ref cimport Py_INCREF, Py_XDECREF
from libc.stdint cimport int64_t
from libc.string cimport memcpy, memset

from blindhand.custom.calls cimport MAX_MOVES
from blindhand.custom.data cimport hash_data, hash_text
from blindhand.search.rng cimport random_below, random_word
from blindhand.search.rules cimport GAME_OVER
from blindhand.search.sampler cimport Sampler

from blindhand.custom.fast_random import FastRandom
from blindhand.custom.faults import fault, raised

cdef Move HASHED = 1 << 30  # a Move is an index into the first moves, or this plus a hash


cdef inline Move number_of(move) except -1:
    return HASHED | (hash_text(move) >> 20) & (HASHED - 1)


cdef inline void hold(PyObject** place, object value) noexcept:
    Py_INCREF(value)
    Py_XDECREF(place[0])
    place[0] = <PyObject*>value


@cython.final
cdef class CustomRules(Rules):
    def __init__(self, Calls calls, int players, first_moves, bint view_changes_state):
        self.calls, self.players, self.first_moves = calls, players, list(first_moves)
        self.max_moves, self.world_size, self.holds_gil = MAX_MOVES, sizeof(World), True
        self.move_cap = calls.game.move_cap
        self.observe = calls._observation or calls["view"]
        self.copies_to_observe = view_changes_state and calls._observation is None
        self.stream = Stream()
        self.random = FastRandom(self.stream)

    cdef int copy_world(self, void* target, const void* source) except -1 nogil:
        cdef World* copy = <World*>target
        cdef const World* world = <const World*>source
        with gil:
            hold(&copy.state, self.calls.copy(<object>world.state))
            hold(&copy.listed, None)
        copy.mover, copy.length, copy.noise = world.mover, world.length, world.noise
        memcpy(copy.played, world.played, sizeof(copy.played))
        memcpy(copy.waited, world.waited, sizeof(copy.waited))

    cdef void free_world(self, void* world) noexcept nogil:
        with gil:
            Py_XDECREF((<World*>world).state)
            Py_XDECREF((<World*>world).listed)

    cdef int to_move(self, const void* world) except -2 nogil:
        return (<const World*>world).mover

    cdef int list_moves(self, const void* world, Move* moves) except -1 nogil:
        cdef int i
        with gil:
            listed = self.legal_moves(<World*>world)
            for i in range(len(listed)):
                moves[i] = number_of(listed[i])
            return len(listed)

    cdef list legal_moves(self, World* world):
        """Each only once, though a hand may hold two alike cards."""
        if <object>world.listed is None:
            hold(&world.listed, list(dict.fromkeys(self.calls.moves(<object>world.state))))
        return <list>world.listed

    cdef int64_t play(self, void* world, Move move, int observer, Rng* rng) except -1 nogil:
        with gil:
            if move < HASHED:
                notation = self.first_moves[move]
            else:
                for notation in self.legal_moves(<World*>world):
                    if number_of(notation) == move:
                        break
            self.advance(<World*>world, notation, rng)
            return self.observation(<World*>world, observer)

    cdef int advance(self, World* world, move, Rng* rng) except -1:
        cdef int slot = slot_of(hash_text(move), world.mover)
        world.played[slot] += 1
        world.waited[slot] = 0
        world.length += 1
        hold(&world.listed, None)
        self.stream.rng = rng[0]
        self.calls.play(<object>world.state, move, self.random)
        rng[0] = self.stream.rng
        world.mover = self.calls.to_move(<object>world.state, self.players)

    cdef int64_t observation(self, World* world, int seat) except -1:
        """A hash of the seat's own view, so the tree can tell apart only what the seat can."""
        if world.mover == GAME_OVER:
            return 1
        state = <object>world.state
        seen = self.observe.of2(self.calls.copy(state) if self.copies_to_observe else state, seat)
        try:
            return hash_data(seen) >> 1 | 1
        except (TypeError, RecursionError) as error:
            raise raised(self.observe.game, self.observe.name, error)

    cdef int play_out_randomly(self, void* world, Rng* rng) except -1 nogil:
        cdef World* game = <World*>world
        with gil:
            while game.mover != GAME_OVER and game.length < self.move_cap:
                moves = self.calls.moves(<object>game.state)
                self.advance(game, moves[random_below(rng, len(moves))], rng)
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

    def __init__(self, CustomRules rules, imagine, int seat):
        self.rules, self.imagine, self.seat = rules, imagine, seat
        self.first_moves = set(rules.first_moves)

    cdef int sample(self, void* chain, void* world, Rng* rng) except -1 nogil:
        cdef World* game = <World*>world
        game.length, game.noise = 0, random_word(rng)
        memset(game.played, 0, sizeof(game.played))
        memset(game.waited, 0, sizeof(game.waited))
        with gil:
            calls = self.rules.calls
            self.rules.stream.rng = rng[0]
            state = self.imagine(self.rules.random)
            rng[0] = self.rules.stream.rng
            hold(&game.state, state)
            hold(&game.listed, None)
            game.mover = calls.to_move(state, self.rules.players)
            if game.mover != self.seat or set(calls.moves(state)) != self.first_moves:
                problem = "gave states that differ in who is to move, or in the legal moves"
                raise fault(calls.game.id, "imagine", f"{problem}; the view must settle both")
