"""Runs a card game's networks. player.pxd describes it."""

cimport cython
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from blindhand.cards.ai.move_features cimport of_move
from blindhand.cards.ai.suit_features cimport of_one_suit
from blindhand.cards.runtime.table cimport Table, copy_of
from blindhand.cards.runtime.world cimport Offer
from blindhand.search.bits cimport Bits, pop_lowest_bit
from blindhand.search.memory cimport allocate

# Where the aim is to come first, the margin is still part of the reward: it says more than a win.
cdef float WORTH_OF_A_WIN = 1.5, WORTH_OF_A_MARGIN = 0.5


@cython.final
cdef class Player:
    def __init__(self, Features features not None, networks, aims):
        """The networks fit the features. `aims` is an Aims."""
        self.features, self.machine = features, features.machine
        self.policy, self.value = networks["policy"], networks["value"]
        self.win_weight = aims.win_weight
        self.mean_margin, self.margin_unit, self.mean_score, self.score_unit = aims.scale
        for team in aims.teams:
            for seat in team:
                self.allies[seat] = sum([1 << each for each in team])

    def logits(self, Table table not None, moves):
        """Rates some legal moves of the seat to move."""
        cdef Table copy = copy_of(self.machine, table.world)
        cdef Desk* desk = <Desk*>allocate(sizeof(Desk))
        cdef int i, count = min(len(moves), MAX_MOVES)
        try:
            self.machine.gather(copy.world)
            for i in range(count):
                self.machine.offered_action(copy.world, moves[i], &desk.actions[i])
            self.rate(copy.world, desk, count)
            return [desk.logits[i] for i in range(count)]
        finally:
            free(desk)

    cdef int lay_out_actions(self, const World* world, Desk* desk) noexcept nogil:
        cdef const Offer* offer
        cdef Bits bits
        cdef int i, count = 0
        for i in range(world.workspace.offers_made):
            offer = &world.workspace.offers[i]
            bits = offer.bits
            while bits:
                if offer.move != offer.first.code:
                    desk.actions[count].cards = offer.first.cards
                desk.actions[count].code = offer.first.code + pop_lowest_bit(&bits)
                count += 1
        return count

    cdef int start_sums(
        self, Network network, const World* world, Desk* desk, bint is_critic
    ) noexcept nogil:
        self.features.look(world, &desk.sight, is_critic)
        cdef int count = self.features.context(world, &desk.sight, is_critic, desk.inputs)
        network.start(desk.sums)
        network.add_inputs(desk.sums, desk.inputs, count)
        return count

    cdef inline void add_row(
        self, Network network, const Desk* desk, int inputs, float* sums
    ) noexcept nogil:
        memcpy(sums, desk.sums, network.width * sizeof(float))
        network.add_inputs(sums, desk.inputs, inputs)

    cdef int rate_move(self, const World* world, Desk* desk, int move, float* sums) except -1 nogil:
        cdef int inputs = of_move(
            self.features, world, &desk.sight, &desk.actions[move], <World*>desk.spare, desk.inputs
        )
        self.add_row(self.policy, desk, inputs, sums)
        self.policy.finish(sums, &desk.logits[move])
        return inputs

    cdef int pool_suit(self, Desk* desk, int suit, float* sums, float* pooled) noexcept nogil:
        cdef int unit, inputs = of_one_suit(self.features, &desk.sight, suit, desk.inputs)
        self.add_row(self.value, desk, inputs, sums)
        for unit in range(self.value.width):
            pooled[unit] += max(sums[unit], <float>0)
        return inputs

    cdef int rate(self, const World* world, Desk* desk, int count) except -1 nogil:
        cdef float sums[MAX_WIDTH]
        cdef int move
        self.start_sums(self.policy, world, desk, False)
        for move in range(count):
            self.rate_move(world, desk, move, sums)

    cdef void foresee(self, const World* world, Desk* desk, float* results) noexcept nogil:
        cdef float sums[MAX_WIDTH]
        cdef float pooled[MAX_WIDTH]
        cdef int suit
        self.start_sums(self.value, world, desk, True)
        memset(pooled, 0, self.value.width * sizeof(float))
        for suit in range(self.features.suits):
            self.pool_suit(desk, suit, sums, pooled)
        self.value.finish(pooled, results)

    cdef void judge(self, const Outcome* outcome, int seat, float* results) noexcept nogil:
        cdef double theirs = 0
        cdef int other, rivals = 0
        for other in range(self.machine.players):
            if not self.allies[seat] >> other & 1:
                theirs, rivals = theirs + outcome.scores[other], rivals + 1
        cdef double margin = outcome.scores[seat] - theirs / max(rivals, 1)
        results[REWARD] = (margin - self.mean_margin) / self.margin_unit
        results[WIN] = outcome.wins[seat]
        results[SCORE] = (outcome.scores[seat] - self.mean_score) / self.score_unit
        results[REWARD] *= 1 - self.win_weight * (1 - WORTH_OF_A_MARGIN)
        results[REWARD] += self.win_weight * WORTH_OF_A_WIN * (outcome.wins[seat] - <float>0.5)
