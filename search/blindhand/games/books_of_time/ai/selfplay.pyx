"""Games of the policy against itself, turned into examples for the value network."""

cimport cython
from libc.math cimport INFINITY, logf
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

import numpy as np

from blindhand.games.books_of_time.ai.planner cimport (
    ALL_TURNS, Planner, blindfold, start_planner, try_move, weigh_moves,
)
from blindhand.games.books_of_time.ai.value cimport (
    Accumulator, Features, ValueNetwork, clear_accumulator,
)
from blindhand.games.books_of_time.components.component_tables cimport Tables
from blindhand.games.books_of_time.rules.legal cimport list_moves
from blindhand.games.books_of_time.rules.play cimport play_move
from blindhand.games.books_of_time.rules.scoring cimport final_score
from blindhand.games.books_of_time.rules.state cimport State
from blindhand.games.books_of_time.rules.world cimport (
    MAX_MOVES, SETUP, World, copy_world, mover_of, turns_after_this,
)
from blindhand.search.rng cimport Rng, random_fraction, seeded
from blindhand.search.rules cimport Move

cdef enum:
    LONGEST_GAME = 2000  # moves; a longer one is scored as it stands

cdef float KEPT = 0.4  # the share of positions that become examples: neighbours are much alike
cdef float TRACE = 0.8  # the lambda of TD(lambda), from one decision to the next


cdef struct Decision:
    int seat
    int example  # its row, or -1
    int points  # on the score track after it
    float chosen  # the value of the move played
    float best  # and of the one that the policy would have played


@cython.final
cdef class SelfPlay:
    """Collects positions, and the points that each one's seat went on to gain from there."""

    cdef ValueNetwork network
    cdef Planner planner
    cdef Rng rng
    cdef float temperature
    cdef Decision decisions[LONGEST_GAME]
    cdef float[:, ::1] features
    cdef float[::1] gains
    cdef int examples

    def __init__(self, ValueNetwork network not None, int room, float temperature, uint64_t seed):
        """`temperature` is the noise, in points, that makes it try other moves."""
        self.network, self.temperature, self.rng = network, temperature, seeded(seed)
        start_planner(&self.planner, &network.net, ALL_TURNS)
        self.planner.is_learning = True
        self.features = np.empty((room, sizeof(Features) // sizeof(float)), np.float32)
        self.gains = np.empty(room, np.float32)

    def collected(self):
        return np.array(self.features[: self.examples]), np.array(self.gains[: self.examples])

    def play(self, State state not None):
        """Plays out a game that has been dealt, and gives its final scores."""
        cdef const Tables* tables = self.network.net.tables
        if state.tables != tables or not (state.knows_deck and state.knows_chronicle):
            raise ValueError("needs a full state with the network's components")
        cdef World world
        cdef Move moves[MAX_MOVES]
        cdef int seat, length = 0
        copy_world(&world, &state.world)
        cdef int count = list_moves(tables, &world, moves)
        while count and length < LONGEST_GAME:
            count = play_move(
                tables, &world, self.decide(&world, moves, count, &self.decisions[length]), moves
            )
            length += 1
        scores = [final_score(tables, &world.players[seat]).total for seat in range(world.seats)]
        for seat in range(world.seats):
            self.look_back(seat, length, scores[seat])
        return scores

    cdef Move decide(self, const World* world, const Move* moves, int count, Decision* decision):
        cdef float values[MAX_MOVES]
        cdef float noisy, highest = -INFINITY
        cdef int i, choice = 0
        weigh_moves(&self.planner, world, moves, count, values)
        decision[0] = Decision(world.mover, -1, 0, 0, -INFINITY)
        for i in range(count):
            decision.best = max(decision.best, values[i])
            noisy = values[i] - self.temperature * logf(1e-9 - logf(1 - random_fraction(&self.rng)))
            if noisy > highest:
                choice, highest = i, noisy
        decision.chosen = values[choice]
        if self.examples < self.gains.shape[0] and random_fraction(&self.rng) < KEPT:
            self.keep(world, moves[choice], decision)
        return moves[choice]

    cdef void keep(self, const World* world, Move move, Decision* decision):
        cdef World blind
        cdef Accumulator sums
        cdef Move moves[MAX_MOVES]
        cdef int count
        blindfold(self.network.net.tables, world, &blind)
        clear_accumulator(&self.network.net, &sums)
        try_move(&self.planner, &blind, move, &sums, moves, &count)
        if blind.phase == SETUP or (count == 0 and turns_after_this(&blind) == 0):
            return  # the network is not asked about these
        decision.example, decision.points = self.examples, mover_of(&blind).points
        memcpy(&self.features[self.examples, 0], &sums.features, sizeof(Features))
        self.examples += 1

    cdef void look_back(self, int seat, int length, float target):
        """Targets are what best play would have brought: the cost of each trial is given back."""
        cdef Decision* decision
        cdef int i
        for i in range(length - 1, -1, -1):
            decision = &self.decisions[i]
            if decision.seat == seat:
                if decision.example >= 0:
                    self.gains[decision.example] = target - decision.points
                target = decision.best + TRACE * (target - decision.chosen)
