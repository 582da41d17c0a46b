"""Plays games by the policy, and sums the gradients that they give to all four networks.

The policy follows the advantage of each choice, by the critic's generalized estimate (Schulman and
others, 2016). Now and then a seat plays carelessly, so that the others learn to meet such players.

A slight pull towards even chances (a log barrier: Agarwal and others, 2021) keeps every move in
play. An entropy bonus would not, since it fades as a move's chance does.
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from blindhand.cards.ai.player cimport REWARD, RESULTS, Desk, Player
from blindhand.cards.ai.reader cimport Reader
from blindhand.cards.ai.reading_lessons cimport ReadingLessons
from blindhand.cards.runtime.world cimport LARGEST_WORLD, NONE, TURN, World, count_cards, numbers_of
from blindhand.learning.gradient cimport Gradient
from blindhand.learning.kernels cimport Input
from blindhand.search.functions cimport exp_of, log_softmax
from blindhand.search.memory cimport allocate, reallocate
from blindhand.search.rng cimport Rng, random_below, random_fraction, seeded
from blindhand.search.rules cimport MAX_SEATS, Outcome

cdef enum:
    WIDTH = 64  # of the policy's and the value's first layers

cdef int GAMES_TO_A_CARELESS_SEAT = 6
cdef float CARE = 0.3  # such a seat's logits are multiplied by up to this
cdef int UNSEEN_CARDS_A_DECISION = 2  # on average, that the reading learns from
cdef float SLIGHT = 0.03  # most moves' slopes are less, and are not worth the time of a step
cdef float COST_OF_DITHERING = 1  # for a game that is cut off


cdef struct Row:  # a context, a move or a suit, as it went into a first layer
    float sums[WIDTH]
    size_t first_input
    int inputs
    float log_chance


cdef struct Decision:
    int seat
    int length  # of the game so far
    int critics_row  # its context, with the pooled units for sums; then a row for each suit
    int policys_row  # its context; then a row for each move
    int moves
    int chosen
    float foreseen[RESULTS]


cdef void* grown(void* block, size_t* room, size_t needed, size_t size) except NULL:
    if needed <= room[0]:
        return block
    room[0] = 2 * needed
    return reallocate(block, room[0] * size)


@cython.final
cdef class Episodes:
    cdef Player player
    cdef Gradient policy, value
    cdef readonly ReadingLessons lessons
    cdef Rng rng
    cdef Desk* desk
    cdef World* world
    cdef float pull, cost_of_a_move, trust_in_the_critic

    cdef Input* inputs
    cdef Row* rows
    cdef Decision* decisions
    cdef size_t input_count, input_room, row_count, row_room, decision_count, decision_room

    cdef readonly long work  # a unit for each move that was rated, and a little for the rest
    cdef readonly long games, moves, choices
    cdef readonly double score, entropy, value_error

    def __init__(
        self, networks, uint64_t seed, float pull, float cost_of_a_move,
        float trust_in_the_critic
    ):
        if networks["policy"].width != WIDTH or networks["value"].width != WIDTH:
            raise ValueError("these are not a card game's networks")
        self.policy, self.value = Gradient(networks["policy"]), Gradient(networks["value"])
        self.lessons = ReadingLessons(networks, ~seed)
        self.rng, self.pull = seeded(seed), pull
        self.cost_of_a_move, self.trust_in_the_critic = cost_of_a_move, trust_in_the_critic
        self.desk, self.world = <Desk*>allocate(sizeof(Desk)), <World*>allocate(LARGEST_WORLD)

    def __dealloc__(self):
        free(self.desk)
        free(self.world)
        free(self.inputs)
        free(self.rows)
        free(self.decisions)

    @property
    def gradients(self):
        reading = {"whereabouts": self.lessons.whereabouts, "hands": self.lessons.hands}
        return {"policy": self.policy, "value": self.value} | reading

    def play(self, Player player not None, Reader reader not None, int most_moves):
        """Plays one game. The player and the reader have the networks that this was made with."""
        cdef World* world = self.world
        cdef Outcome outcome
        cdef int count, seat, careless = -1
        cdef float care = CARE * random_fraction(&self.rng)
        self.player, self.input_count, self.row_count, self.decision_count = player, 0, 0, 0
        if player.machine.players > 1 and not random_below(&self.rng, GAMES_TO_A_CARELESS_SEAT):
            careless = random_below(&self.rng, player.machine.players)
        self.lessons.sit_at(reader)
        player.machine.deal(world, &self.rng)
        while numbers_of(world)[TURN] != NONE and world.length < most_moves:
            player.machine.gather(world)
            count, seat = player.lay_out_actions(world, self.desk), numbers_of(world)[TURN]
            if count > 1 and seat == careless:
                player.rate(world, self.desk, count)
                count = self.draw(count, care)
            elif count > 1:
                count = self.decide(seat, count)
            else:
                self.lessons.glance(world)
                count = 0
            player.machine.apply(world, &self.desk.actions[count], &self.rng)
        player.machine.score(world, &outcome)
        self.learn(&outcome, numbers_of(world)[TURN] != NONE)
        self.games, self.moves = self.games + 1, self.moves + world.length
        self.work += 1 + world.length // 8
        self.score += outcome.scores[(careless + 1) % player.machine.players]

    cdef int draw(self, int count, float care) noexcept:
        """Leaves the logarithms of the moves' chances on the desk."""
        cdef float left = random_fraction(&self.rng)
        cdef int i
        for i in range(count):
            self.desk.logits[i] *= care
        log_softmax(self.desk.logits, count)
        for i in range(count - 1):
            left -= exp_of(self.desk.logits[i])
            if left < 0:
                return i
        return count - 1

    cdef int decide(self, int seat, int count) except -1:
        cdef Player player = self.player
        cdef Desk* desk = self.desk
        cdef Row* row
        cdef int i, suits = player.features.suits
        self.decisions = <Decision*>grown(
            self.decisions, &self.decision_room, self.decision_count + 1, sizeof(Decision)
        )
        self.rows = <Row*>grown(
            self.rows, &self.row_room, self.row_count + suits + count + 2, sizeof(Row)
        )
        cdef Decision* decision = &self.decisions[self.decision_count]
        decision.seat, decision.moves, decision.length = seat, count, self.world.length
        decision.critics_row, decision.policys_row = self.row_count, self.row_count + 1 + suits
        self.decision_count, self.work = self.decision_count + 1, self.work + count + 2
        self.row_count += suits + count + 2

        row = &self.rows[decision.critics_row]
        self.keep_inputs(row, player.start_sums(player.value, self.world, desk, True))
        memset(row.sums, 0, sizeof(row.sums))
        for i in range(suits):
            self.keep_inputs(row + 1 + i, player.pool_suit(desk, i, row[1 + i].sums, row.sums))
        player.value.finish(row.sums, decision.foreseen)

        row = &self.rows[decision.policys_row]
        self.keep_inputs(row, player.start_sums(player.policy, self.world, desk, False))
        for i in range(count):
            self.keep_inputs(row + 1 + i, player.rate_move(self.world, desk, i, row[1 + i].sums))
        decision.chosen = self.draw(count, 1)
        for i in range(count):
            row[1 + i].log_chance = desk.logits[i]
        if random_below(&self.rng, count_cards(desk.sight.unseen) + 1) < UNSEEN_CARDS_A_DECISION:
            self.lessons.learn(self.world)
        return decision.chosen

    cdef int keep_inputs(self, Row* row, int inputs) except -1:
        """Keeps those that are on the desk."""
        self.inputs = <Input*>grown(
            self.inputs, &self.input_room, self.input_count + inputs + 1, sizeof(Input)
        )
        memcpy(self.inputs + self.input_count, self.desk.inputs, inputs * sizeof(Input))
        row.first_input, row.inputs = self.input_count, inputs
        self.input_count += inputs

    cdef void learn(self, const Outcome* outcome, bint is_cut_off) noexcept:
        cdef float targets[MAX_SEATS][RESULTS]
        cdef float errors[RESULTS]
        cdef const Decision* decision
        cdef int lengths[MAX_SEATS]
        cdef int seat, i, index
        for seat in range(self.player.machine.players):
            self.player.judge(outcome, seat, targets[seat])
            targets[seat][REWARD] -= COST_OF_DITHERING * is_cut_off
            lengths[seat] = self.world.length
        for index in range(<int>self.decision_count - 1, -1, -1):
            decision = &self.decisions[index]
            seat = decision.seat
            targets[seat][REWARD] -= self.cost_of_a_move * (lengths[seat] - decision.length)
            lengths[seat] = decision.length
            for i in range(<int>RESULTS):
                errors[i] = decision.foreseen[i] - targets[seat][i]
                targets[seat][i] += self.trust_in_the_critic * errors[i]
            self.learn_value(&self.rows[decision.critics_row], errors)
            self.choices += 1
            self.value_error += errors[REWARD] ** 2
            self.learn_choice(decision, -errors[REWARD])

    cdef void learn_value(self, const Row* context, const float* errors) noexcept:
        cdef const Row* row
        cdef float pooled[WIDTH]
        cdef float slopes[WIDTH]
        cdef float shared[WIDTH]
        cdef float slope
        cdef int suit, unit
        self.value.add_sparse(context.sums, errors, pooled)
        memset(shared, 0, sizeof(shared))
        for suit in range(self.player.features.suits):
            row = context + 1 + suit
            for unit in range(<int>WIDTH):
                slope = pooled[unit]
                slopes[unit] = slope if row.sums[unit] > 0 else <float>0
                shared[unit] += slopes[unit]
            self.value.add_first_layer(self.inputs + row.first_input, row.inputs, slopes, False)
        self.value.add_first_layer(self.inputs + context.first_input, context.inputs, shared, True)

    cdef void learn_choice(self, const Decision* decision, float advantage) noexcept:
        cdef const Row* context = &self.rows[decision.policys_row]
        cdef const Row* row
        cdef float slopes[WIDTH]
        cdef float shared[WIDTH]
        cdef float chance, slope, entropy = 0
        cdef int i, unit
        for i in range(decision.moves):
            entropy -= exp_of(context[1 + i].log_chance) * context[1 + i].log_chance
        memset(shared, 0, sizeof(shared))
        for i in range(decision.moves):
            row, chance = context + 1 + i, exp_of(context[1 + i].log_chance)
            slope = advantage * (chance - (i == decision.chosen))
            slope += self.pull * (chance - <float>1 / decision.moves)
            if abs(slope) < SLIGHT:  # rounded at random, so that its mean stays
                if SLIGHT * random_fraction(&self.rng) >= abs(slope):
                    continue
                slope = SLIGHT if slope > 0 else -SLIGHT
            self.policy.add_sparse(row.sums, &slope, slopes)
            self.policy.add_first_layer(self.inputs + row.first_input, row.inputs, slopes, False)
            for unit in range(<int>WIDTH):
                shared[unit] += slopes[unit]
        self.policy.add_first_layer(self.inputs + context.first_input, context.inputs, shared, True)
        self.entropy += entropy
