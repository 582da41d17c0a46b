"""Playouts for a game of which nothing is known but its Rules. The seats learn as the search runs.

A seat may learn only from worlds that fit what it knows. Every playout of the search holds our real
hand, so only our own seat learns from those. The other seats, partners included, learn in practice
games between the playouts: self-play on worlds in which our secrets are drawn anew too. In a
playout they follow what practice has taught them, and so nothing they do can rest on our hand.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from blindhand.search.evaluator cimport Evaluator
from blindhand.search.functions cimport log_of
from blindhand.search.unfitted.move_weights cimport (
    SLOTS, Clocks, Offer, Weight, draw_offer, reinforce, restart_clock, slot_of
)
from blindhand.search.unfitted.opponent_model cimport OpponentModel, record_reward, rule_out
from blindhand.search.unfitted.reward_scale cimport RewardScale, give_rewards
from blindhand.search.rng cimport random_below, random_fraction, random_word, scramble, seeded
from blindhand.search.rules cimport GAME_OVER, MAX_SEATS, Rules
from blindhand.search.sampler cimport Sampler

from blindhand.search.model import Learning, Model, SearchSettings

cdef enum:
    DEPTH = 32  # choices from the root, within which seats tell positions apart
    MOST_OFFERS = 4096  # that are learned from in one playout
    ROOT_SAMPLES = 8

cdef float LEARNING_RATE = 0.7
cdef float RIVALS_DOUBT = 2.5  # standard errors; we would build on any whim that they learned
cdef float EXPLORATION = 0.5  # the share of decisions in practice at which any move may be tried
cdef float LEAST_PRIOR = 1e-6
cdef float FAVOURITE = 4  # how much more the game's own playout move weighs in the tree

# What practice costs besides its moves, in moves.
cdef float COST_OF_A_WORLD = 6, COST_OF_AN_OFFER = 1.0 / 16

_SETTINGS = SearchSettings(root_width=2**31, prior_weight=0.1, exploration=0.5, max_depth=DEPTH)
_SETTINGS_WITH_A_POLICY = _SETTINGS._replace(prior_weight=0.4, root_margin=7)


def learning_model(
    Rules rules, Sampler sampler, Sampler table_sampler, Heuristics heuristics=None, **learning
):
    """Gives a model of any game. The keywords are the fields of `Learning`.

    `sampler` draws worlds that fit the seat's view, and `table_sampler` worlds that fit only what
    all the seats have seen.
    """
    heuristics, options = heuristics or Heuristics(), Learning(**learning)
    has_policy = heuristics.has_prior or heuristics.has_choice
    settings = _SETTINGS_WITH_A_POLICY if has_policy else _SETTINGS
    settings = settings._replace(max_depth=min(settings.max_depth, options.horizon - 1))
    evaluator = LearningEvaluator(rules, sampler.seat, table_sampler, heuristics, options)
    return Model(rules, sampler, evaluator, settings, options)


cdef class Heuristics:
    cdef int prior(self, void* world, const Move* moves, int count, float* weights) except -1 nogil:
        raise NotImplementedError

    cdef int choice(self, void* world, const Move* moves, int count, Rng* rng) except -1 nogil:
        raise NotImplementedError

    cdef int value(self, void* world, Outcome* outcome) except -1 nogil:
        raise NotImplementedError


cdef struct Lessons:
    Weight weights[SLOTS]
    RewardScale scale


cdef struct Decision:  # one that the opponent model will learn from
    uint64_t key
    int seat


cdef struct Playout:  # the one under way; it starts as zeros
    bint is_practice
    int length  # moves since the root
    int choices  # those of them that were not forced
    int offered  # how many of the scratch's offers are to be learned from
    int decided  # and how many of these decisions
    Decision decisions[DEPTH]
    bint is_lost[MAX_SEATS]  # the seat has come to an information set that is new to it
    Clocks clocks


cdef struct Scratch:
    Lessons ours  # from playouts, for our seat in playouts
    Lessons table  # from practice, for every other choice
    OpponentModel opponents  # likewise
    Playout playout
    Rng practice_rng
    bint rivals_choose  # another seat has had a choice in some playout, so practice is of use
    float practice_due  # in moves

    # These lie behind this struct.
    void* table_chain
    void* table_world  # as it was drawn
    void* practice_world
    uint64_t* keys
    Offer* offers
    Move* moves
    float* priors


cdef inline void* carve(char** memory, size_t size) noexcept nogil:
    cdef void* block = memory[0]
    memory[0] += (size + 15) // 16 * 16
    return block


@cython.final
@cython.no_gc_clear  # a worker frees its scratch through it, even as both are collected
cdef class LearningEvaluator(Evaluator):
    cdef Rules rules
    cdef Sampler table_sampler
    cdef Heuristics heuristics
    cdef int seat, horizon
    cdef float win_weight, practice
    cdef bint is_even_handed
    cdef object options

    def __init__(
        self, Rules rules, int seat, Sampler table_sampler, Heuristics heuristics, options,
        bint is_even_handed=False,
    ):
        self.options, self.is_even_handed = options, is_even_handed
        self.rules, self.seat, self.table_sampler = rules, seat, table_sampler
        self.heuristics, self.horizon = heuristics, options.horizon
        self.win_weight, self.practice = options.win_weight, options.practice
        a_move = sizeof(uint64_t) + sizeof(Offer) + sizeof(Move) + sizeof(float)
        self.scratch_size = (
            sizeof(Scratch) + table_sampler.chain_size + 2 * rules.world_size
            + MOST_OFFERS * sizeof(Offer) + rules.max_moves * a_move + 8 * 16  # for alignment
        )

    def even_handed(self):
        """The other seats practise at least once for each playout, and we learn as warily."""
        parts = self.rules, self.seat, self.table_sampler, self.heuristics, self.options
        return LearningEvaluator(*parts, is_even_handed=True)

    cdef int start(self, void* memory) except -1 nogil:
        cdef Scratch* scratch = <Scratch*>memory
        cdef char* rest = <char*>memory
        cdef int slot, most = self.rules.max_moves
        carve(&rest, sizeof(Scratch))
        scratch.table_chain = carve(&rest, self.table_sampler.chain_size)
        scratch.table_world = carve(&rest, self.rules.world_size)
        scratch.practice_world = carve(&rest, self.rules.world_size)
        scratch.keys = <uint64_t*>carve(&rest, most * sizeof(uint64_t))
        scratch.offers = <Offer*>carve(&rest, (MOST_OFFERS + most) * sizeof(Offer))
        scratch.moves = <Move*>carve(&rest, most * sizeof(Move))
        scratch.priors = <float*>carve(&rest, most * sizeof(float))
        for slot in range(SLOTS):
            scratch.ours.weights[slot].value = scratch.table.weights[slot].value = 1

    cdef void free_scratch(self, void* memory) noexcept nogil:
        cdef Scratch* scratch = <Scratch*>memory
        if scratch.table_world != NULL:
            self.rules.free_world(scratch.table_world)
            self.rules.free_world(scratch.practice_world)

    # What the tree asks for.

    cdef int root_prior(
        self, void* scratch, Sampler sampler, void* chain, void* world, const Move* moves,
        int count, float* logits, Rng* rng,
    ) except -1 nogil:
        """The game's own opinion, over several worlds in case it reads what the seat cannot."""
        cdef Move* listed = (<Scratch*>scratch).moves
        cdef float* opinion = (<Scratch*>scratch).priors
        cdef int i, j, listed_count
        memset(logits, 0, count * sizeof(float))
        if self.heuristics.has_prior or self.heuristics.has_choice:
            for _ in range(ROOT_SAMPLES):
                sampler.sample(chain, world, rng)
                listed_count, j = self.rules.list_moves(world, listed), 0
                self.opine(world, listed, listed_count, opinion, rng)
                for i in range(count):
                    while listed[j] != moves[i]:  # mostly the next one
                        j = (j + 1) % listed_count
                    logits[i] += opinion[j]
        for i in range(count):
            logits[i] = log_of(max(logits[i], LEAST_PRIOR))

    cdef int prior(
        self, void* memory, const void* world, const Move* moves, int count, float* logits
    ) except -1 nogil:
        cdef Scratch* scratch = <Scratch*>memory
        cdef Rng rng = seeded(scratch.playout.clocks.noise + scratch.playout.length)
        cdef int i
        cdef float weight
        self.opine(<void*>world, moves, count, logits, &rng)
        for i in range(count):
            weight = scratch.ours.weights[self.slot(moves[i], self.seat)].value
            logits[i] = log_of(weight * max(logits[i], LEAST_PRIOR))

    cdef int opine(
        self, void* world, const Move* moves, int count, float* weights, Rng* rng
    ) except -1 nogil:
        """Fills in the game's own weights for the moves, which are even if it has none."""
        cdef int i, favourite = -1
        if self.heuristics.has_prior:
            return self.heuristics.prior(world, moves, count, weights)
        if self.heuristics.has_choice:
            favourite = self.heuristics.choice(world, moves, count, rng)
        for i in range(count):
            weights[i] = FAVOURITE if i == favourite else 1

    cdef int begin(self, void* memory, Rng* rng) except -1 nogil:
        cdef Scratch* scratch = <Scratch*>memory
        cdef uint64_t noise = random_word(rng)
        scratch.practice_due += self.practice * scratch.rivals_choose
        if not scratch.practice_rng.state:
            scratch.practice_rng = seeded(noise)
            self.table_sampler.start(scratch.table_chain, &scratch.practice_rng)
        while scratch.practice_due > 0:
            self.practise(scratch, &scratch.practice_rng)
        memset(&scratch.playout, 0, sizeof(Playout))
        scratch.playout.clocks.noise = noise

    cdef void notice(self, void* memory, Move move, int seat) noexcept nogil:
        cdef Playout* playout = &(<Scratch*>memory).playout
        restart_clock(&playout.clocks, self.slot(move, seat))
        playout.length += 1

    cdef int64_t play_rivals(self, void* memory, void* world, Rng* rng) except -1 nogil:
        cdef Scratch* scratch = <Scratch*>memory
        cdef uint64_t glimpse, seen = 0
        cdef int seat = self.rules.to_move(world)
        while seat != GAME_OVER and scratch.playout.length < self.horizon:
            if seat == self.seat:
                return seen >> 1 | 1
            glimpse = self.rules.play(world, self.move(scratch, world, seat, rng), self.seat, rng)
            seen = scramble(seen + glimpse) if glimpse else seen
            seat = self.rules.to_move(world)
        return 0

    cdef int evaluate(self, void* memory, void* world, Outcome* outcome, Rng* rng) except -1 nogil:
        cdef Scratch* scratch = <Scratch*>memory
        cdef int seat = self.rules.to_move(world)
        while seat != GAME_OVER and scratch.playout.length < self.horizon:
            self.rules.advance(world, self.move(scratch, world, seat, rng), rng)
            seat = self.rules.to_move(world)
        if seat == GAME_OVER or not self.heuristics.has_value:
            self.rules.score(world, outcome)
        else:
            self.heuristics.value(world, outcome)
        outcome.length = scratch.playout.length if seat == GAME_OVER else 0
        self.learn(scratch, outcome)
        return seat == GAME_OVER or self.heuristics.has_value

    # How the seats choose, and learn.

    cdef int practise(self, Scratch* scratch, Rng* rng) except -1 nogil:
        cdef Outcome outcome
        self.table_sampler.sample(scratch.table_chain, scratch.table_world, rng)
        self.rules.copy_world(scratch.practice_world, scratch.table_world)
        memset(&scratch.playout, 0, sizeof(Playout))
        scratch.playout.is_practice, scratch.playout.clocks.noise = True, random_word(rng)
        self.evaluate(scratch, scratch.practice_world, &outcome, rng)
        cdef float cost = COST_OF_A_WORLD + scratch.playout.length
        cost += COST_OF_AN_OFFER * scratch.playout.offered
        scratch.practice_due -= min(cost, self.practice) if self.is_even_handed else cost

    cdef inline int slot(self, Move move, int seat) noexcept nogil:
        return slot_of(self.rules.key_of(move), seat, self.rules.players)

    cdef Move move(self, Scratch* scratch, void* world, int seat, Rng* rng) except -1 nogil:
        """Gives the move that the seat is about to make."""
        cdef int chosen = 0, count = self.rules.list_moves(world, scratch.moves)
        if count > 1 and self.heuristics.has_choice:
            chosen = self.heuristics.choice(world, scratch.moves, count, rng)
        elif count > 1:
            chosen = self.choose(scratch, world, seat, count, rng)
        self.notice(scratch, scratch.moves[chosen], seat)
        return scratch.moves[chosen]

    cdef int choose(
        self, Scratch* scratch, void* world, int seat, int count, Rng* rng
    ) except -1 nogil:
        cdef Playout* playout = &scratch.playout
        cdef Offer* offers = scratch.offers + playout.offered
        cdef bint is_ours = seat == self.seat and not playout.is_practice
        cdef const Lessons* lessons = &scratch.ours if is_ours else &scratch.table
        cdef int i, slot
        for i in range(count):
            slot = self.slot(scratch.moves[i], seat)
            offers[i] = Offer(slot, seat, lessons.weights[slot].value, 0)
        if self.heuristics.has_prior:
            self.heuristics.prior(world, scratch.moves, count, scratch.priors)
            for i in range(count):
                offers[i].weight *= max(scratch.priors[i], LEAST_PRIOR)

        playout.choices += 1
        cdef bint is_modelled = not (is_ours or playout.is_lost[seat] or playout.choices > DEPTH)
        if is_modelled:
            self.consult(scratch, world, seat, offers, count)
        cdef int chosen = draw_offer(&playout.clocks, offers, count)
        if (is_ours or playout.is_practice) and playout.offered + count <= MOST_OFFERS:
            playout.offered += count

        if playout.is_practice and is_modelled:
            chosen = self.explore(playout, offers, count, chosen, rng)
            playout.decisions[playout.decided] = Decision(scratch.keys[chosen], seat)
            playout.decided += 1
        scratch.rivals_choose |= not is_ours
        return chosen

    cdef int consult(
        self, Scratch* scratch, const void* world, int seat, Offer* offers, int count
    ) except -1 nogil:
        """Rules out the moves that have done badly in practice, when the seat knew just this.

        The first move is chosen without looking at the hand. Or practice would make a signal of it,
        which no real partner has agreed to.
        """
        cdef uint64_t known = 0
        if scratch.playout.length:
            known = scramble(<uint64_t>self.rules.knowledge(world, seat) + seat)
        cdef int i
        for i in range(count):
            scratch.keys[i] = scramble(known + self.rules.key_of(scratch.moves[i]))
        if not rule_out(&scratch.opponents, scratch.keys, offers, count):
            scratch.playout.is_lost[seat] = True

    cdef int explore(
        self, Playout* playout, const Offer* offers, int count, int chosen, Rng* rng
    ) noexcept nogil:
        """At times gives a ruled-out move another try, which earlier choices must not pay for."""
        cdef int other = random_below(rng, count)
        if offers[other].weight or random_fraction(rng) >= EXPLORATION:
            return chosen
        playout.offered = playout.decided = 0
        return other

    cdef void learn(self, Scratch* scratch, Outcome* outcome) noexcept nogil:
        cdef Playout* playout = &scratch.playout
        cdef Lessons* lessons = &scratch.table if playout.is_practice else &scratch.ours
        cdef float advantages[MAX_SEATS]
        cdef bint is_wary = playout.is_practice or self.is_even_handed and scratch.rivals_choose
        cdef float doubt = RIVALS_DOUBT if is_wary else 0
        cdef Decision decision
        give_rewards(&lessons.scale, outcome, self.rules.players, self.win_weight, advantages)
        reinforce(
            lessons.weights, scratch.offers, playout.offered, advantages, LEARNING_RATE, doubt
        )
        for decision in playout.decisions[:playout.decided]:
            record_reward(&scratch.opponents, decision.key, outcome.rewards[decision.seat])
