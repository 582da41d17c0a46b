"""Playouts for a game of which nothing is known: a policy and a scale, learned as the search runs.

The policy has a weight for each seat and move. After a playout, a move gains weight if the seat
did well by choosing it over the others on offer (REINFORCE). Plain move averages, as in MAST,
would also credit a card for merely being in the hand.

A choice is a race between exponential clocks, which run while their moves are on offer (the next
reaction method). It has the odds of the weights, but a move's luck depends on the world and not on
the turn. So the seats keep their preferences from one candidate to the next, and more luck cancels.
"""

cimport cython
from libc.math cimport INFINITY, fabs, log, logf, sqrt
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from blindhand.search.evaluator cimport Evaluator
from blindhand.search.rng cimport random_word, scramble, seeded
from blindhand.search.rules cimport GAME_OVER, MAX_SEATS, Rules
from blindhand.search.sampler cimport Sampler

from blindhand.search.model import Model

cdef enum:
    SLOTS = 2048  # moves are told apart by a hash of seat and move, and may share a slot
    MOST_OFFERS = 4096  # that are learned from in one playout
    WAITS = 1024
    ROOT_SAMPLES = 8

cdef float LEAST_WEIGHT = 0.125, MOST_WEIGHT = 8  # so that a wrong lesson can be unlearned
cdef float LEAST_PRIOR = 1e-6
cdef float FAVOURITE = 4  # how much more the game's own playout move weighs in the tree
cdef double RIVALS_SHARE = 0.5  # below 1, so that seats which all score alike still have an aim
cdef double DEVIATIONS_A_REWARD = 4

cdef float waits[WAITS]  # an exponential distribution's quantiles
for _quantile in range(WAITS):
    waits[_quantile] = -log((_quantile + 0.5) / WAITS)


cdef struct Offer:
    uint32_t slot
    int seat
    float surprise  # whether the move was chosen, less its chance


cdef struct Scratch:
    float weights[SLOTS]
    float surprises[SLOTS]  # zeros, but for while they are summed
    int offered  # how many of the offers, which follow this struct, are to be learned from

    # Of each seat's margin: its score less some of its rivals'.
    double playouts
    double means[MAX_SEATS]
    double squares  # deviations, over all seats
    double mean_rewards[MAX_SEATS]

    # From margins to rewards. They change between rounds, so that candidates compare fairly.
    uint64_t round
    double centres[MAX_SEATS]
    double span, widest


cdef struct Clocks:  # the game's own world follows this struct
    uint64_t noise  # the seed of the policy's choices, which all copies of a world share
    int64_t length  # moves since the root
    uint8_t played[SLOTS]  # how often each move has been
    float waited[SLOTS]  # how much of its wait it has used up since then


def learning_model(
    Rules rules, Sampler sampler, settings, Heuristics heuristics=None, *,
    int horizon, float win_weight, float learning_rate,
):
    """Gives a model of any game. A playout stops after `horizon` moves."""
    clocked = ClockedRules(rules)
    evaluator = LearningEvaluator(
        clocked, sampler.seat, heuristics or Heuristics(), horizon, win_weight, learning_rate
    )
    return Model(clocked, ClockedSampler(sampler), evaluator, settings)


cdef class Heuristics:
    cdef int prior(self, void* world, const Move* moves, int count, float* weights) except -1 nogil:
        raise NotImplementedError

    cdef int choice(self, void* world, const Move* moves, int count, Rng* rng) except -1 nogil:
        raise NotImplementedError

    cdef int value(self, void* world, Outcome* outcome) except -1 nogil:
        raise NotImplementedError


cdef inline void* inner(const void* world) noexcept nogil:
    return <Clocks*>world + 1


cdef inline uint32_t slot_of(uint64_t key, int seat) noexcept nogil:
    return ((key + seat) * 0x9E3779B97F4A7C15ULL >> 32) % SLOTS


cdef inline float wait_of(const Clocks* clocks, uint64_t key, int seat) noexcept nogil:
    """Gives what is left of a move's wait, which is drawn anew once the move has been played."""
    cdef uint32_t slot = slot_of(key, seat)
    cdef uint64_t draw = scramble(clocks.noise + clocks.played[slot] * MAX_SEATS + seat)
    return max(waits[scramble(draw ^ key) % WAITS] - clocks.waited[slot], LEAST_PRIOR)


@cython.final
@cython.no_gc_clear  # a worker frees its worlds through it, even as both are collected
cdef class ClockedRules(Rules):
    """These are a game's rules, on worlds that also carry the policy's clocks."""

    cdef Rules game

    def __init__(self, Rules game):
        self.game, self.players, self.max_moves = game, game.players, game.max_moves
        self.world_size, self.holds_gil = sizeof(Clocks) + game.world_size, game.holds_gil

    cdef int copy_world(self, void* target, const void* source) except -1 nogil:
        memcpy(target, source, sizeof(Clocks))
        return self.game.copy_world(inner(target), inner(source))

    cdef void free_world(self, void* world) noexcept nogil:
        self.game.free_world(inner(world))

    cdef int to_move(self, const void* world) except -2 nogil:
        return self.game.to_move(inner(world))

    cdef int list_moves(self, const void* world, Move* moves) except -1 nogil:
        return self.game.list_moves(inner(world), moves)

    cdef int64_t play(self, void* world, Move move, int observer, Rng* rng) except -1 nogil:
        self.reset_clock(<Clocks*>world, move)
        return self.game.play(inner(world), move, observer, rng)

    cdef int advance(self, void* world, Move move, Rng* rng) except -1 nogil:
        self.reset_clock(<Clocks*>world, move)
        return self.game.advance(inner(world), move, rng)

    cdef int score(self, const void* world, Outcome* outcome) except -1 nogil:
        return self.game.score(inner(world), outcome)

    cdef int play_out_randomly(self, void* world, Rng* rng) except -1 nogil:
        return self.game.play_out_randomly(inner(world), rng)

    cdef int reset_clock(self, Clocks* clocks, Move move) except -1 nogil:
        cdef uint32_t slot = slot_of(self.game.key_of(move), self.to_move(clocks))
        clocks.played[slot] += 1
        clocks.waited[slot] = 0
        clocks.length += 1


@cython.final
cdef class ClockedSampler(Sampler):
    cdef Sampler game

    def __init__(self, Sampler game):
        self.game, self.seat, self.chain_size = game, game.seat, game.chain_size

    cdef int start(self, void* chain, Rng* rng) except -1 nogil:
        return self.game.start(chain, rng)

    cdef int sample(self, void* chain, void* world, Rng* rng) except -1 nogil:
        memset(world, 0, sizeof(Clocks))
        (<Clocks*>world).noise = random_word(rng)
        return self.game.sample(chain, inner(world), rng)


@cython.final
cdef class LearningEvaluator(Evaluator):
    cdef ClockedRules rules
    cdef Heuristics heuristics
    cdef int seat, horizon
    cdef float win_weight, learning_rate

    def __init__(
        self, ClockedRules rules, int seat, Heuristics heuristics, int horizon, float win_weight,
        float learning_rate,
    ):
        self.rules, self.seat, self.heuristics, self.horizon = rules, seat, heuristics, horizon
        self.win_weight, self.learning_rate = win_weight, learning_rate
        self.scratch_size = sizeof(Scratch) + (MOST_OFFERS + rules.max_moves) * sizeof(Offer)
        self.scratch_size += rules.max_moves * (sizeof(Move) + sizeof(float))

    cdef inline Offer* offers(self, void* scratch) noexcept nogil:
        return <Offer*>(<Scratch*>scratch + 1)

    cdef inline Move* moves(self, void* scratch) noexcept nogil:
        return <Move*>(self.offers(scratch) + MOST_OFFERS + self.rules.max_moves)

    cdef inline float* priors(self, void* scratch) noexcept nogil:
        return <float*>(self.moves(scratch) + self.rules.max_moves)

    cdef int start(self, void* scratch) except -1 nogil:
        cdef int slot
        for slot in range(SLOTS):
            (<Scratch*>scratch).weights[slot] = 1

    cdef int root_prior(
        self, void* scratch, Sampler sampler, void* chain, void* world, const Move* moves,
        int count, float* logits, Rng* rng,
    ) except -1 nogil:
        """The game's own opinion, over several worlds in case it reads what the seat cannot."""
        cdef Move* listed = self.moves(scratch)
        cdef float* opinion = self.priors(scratch)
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
            logits[i] = logf(max(logits[i], LEAST_PRIOR))

    cdef int prior(
        self, void* scratch, const void* world, const Move* moves, int count, float* logits
    ) except -1 nogil:
        """It has the round's luck in it, so that a new node moves as a playout would have."""
        cdef const Clocks* clocks = <const Clocks*>world
        cdef Rng rng = seeded(clocks.noise + clocks.length)
        cdef int i, seat = self.rules.to_move(world)
        cdef bint has_opinion = self.opine(world, moves, count, logits, &rng)
        cdef uint64_t key
        cdef float weight
        for i in range(count):
            key = self.rules.game.key_of(moves[i])
            weight = (<Scratch*>scratch).weights[slot_of(key, seat)]
            if has_opinion:
                weight *= max(logits[i], LEAST_PRIOR)
            elif seat != self.seat:  # our own nodes keep the prior of their first visit
                weight /= wait_of(clocks, key, seat)
            logits[i] = logf(weight)

    cdef int opine(
        self, const void* world, const Move* moves, int count, float* weights, Rng* rng
    ) except -1 nogil:
        """Fills in the game's own weights for the moves, or gives 0 if it has none."""
        cdef int i, favourite
        if self.heuristics.has_prior:
            self.heuristics.prior(inner(world), moves, count, weights)
        elif self.heuristics.has_choice:
            favourite = self.heuristics.choice(inner(world), moves, count, rng)
            for i in range(count):
                weights[i] = FAVOURITE if i == favourite else 1
        return self.heuristics.has_prior or self.heuristics.has_choice

    cdef int64_t play_rivals(self, void* scratch, void* world, Rng* rng) except -1 nogil:
        cdef uint64_t glimpse, seen = 0
        cdef int seat = self.rules.to_move(world)
        while seat != self.seat:
            if seat == GAME_OVER or (<Clocks*>world).length >= self.horizon:
                return 0
            glimpse = self.rules.play(world, self.choose(scratch, world, rng), self.seat, rng)
            seen = scramble(seen + glimpse) if glimpse else seen
            seat = self.rules.to_move(world)
        return seen >> 1 | 1

    cdef int evaluate(self, void* scratch, void* world, Outcome* outcome, Rng* rng) except -1 nogil:
        cdef const Clocks* clocks = <const Clocks*>world
        while self.rules.to_move(world) != GAME_OVER and clocks.length < self.horizon:
            self.rules.advance(world, self.choose(scratch, world, rng), rng)
        cdef bint is_over = self.rules.to_move(world) == GAME_OVER
        if is_over or not self.heuristics.has_value:
            self.rules.score(world, outcome)
        else:
            self.heuristics.value(inner(world), outcome)
        self.reward(<Scratch*>scratch, clocks.noise, outcome)
        self.learn(<Scratch*>scratch, outcome)
        return is_over or self.heuristics.has_value

    cdef Move choose(self, void* memory, void* world, Rng* rng) except -1 nogil:
        cdef Scratch* scratch = <Scratch*>memory
        cdef Clocks* clocks = <Clocks*>world
        cdef Move* moves = self.moves(scratch)
        cdef float* priors = self.priors(scratch)
        cdef int i, best = 0, count = self.rules.list_moves(world, moves)
        if count == 1:
            return moves[0]
        if self.heuristics.has_choice:
            return moves[self.heuristics.choice(inner(world), moves, count, rng)]
        if self.heuristics.has_prior:
            self.heuristics.prior(inner(world), moves, count, priors)

        cdef Offer* offers = self.offers(scratch) + scratch.offered
        cdef int seat = self.rules.to_move(world)
        cdef float weight, time, total = 0, soonest = INFINITY
        cdef uint64_t key
        for i in range(count):
            key = self.rules.game.key_of(moves[i])
            weight = scratch.weights[slot_of(key, seat)]
            if self.heuristics.has_prior:
                weight *= max(priors[i], LEAST_PRIOR)
            total += weight
            offers[i] = Offer(slot_of(key, seat), seat, weight)
            time = wait_of(clocks, key, seat) / weight
            if time < soonest:
                best, soonest = i, time
        for i in range(count):
            weight = offers[i].surprise
            clocks.waited[offers[i].slot] += weight * soonest
            offers[i].surprise = (i == best) - weight / total
        if scratch.offered + count <= MOST_OFFERS:
            scratch.offered += count
        return moves[best]

    cdef void reward(self, Scratch* scratch, uint64_t round, Outcome* outcome) noexcept nogil:
        """Blends the win with the margin, which is scaled so that its deviation is a quarter."""
        cdef int seat, players = self.rules.players
        cdef double margins[MAX_SEATS]
        cdef double deviation, total = 0
        for seat in range(players):
            total += outcome.scores[seat]
        for seat in range(players):
            margins[seat] = outcome.scores[seat]
            margins[seat] -= RIVALS_SHARE * (total - outcome.scores[seat]) / max(players - 1, 1)
            if not scratch.playouts:
                scratch.means[seat], scratch.mean_rewards[seat] = margins[seat], 0.5
        if round != scratch.round or not scratch.playouts:
            scratch.round, scratch.centres = round, scratch.means
            scratch.span = sqrt(scratch.squares / max(scratch.playouts * players, 1.0))
            scratch.span *= DEVIATIONS_A_REWARD

        scratch.playouts += 1
        for seat in range(players):
            deviation = margins[seat] - scratch.means[seat]
            scratch.means[seat] += deviation / scratch.playouts
            scratch.squares += deviation * (margins[seat] - scratch.means[seat])
            margins[seat] -= scratch.centres[seat]
            # Before the scale is known, one freak score must not outweigh all the rounds to come.
            scratch.widest = max(scratch.widest, fabs(margins[seat]))
        cdef double span = max(scratch.span, scratch.widest, 1e-30)
        for seat in range(players):
            outcome.rewards[seat] = (
                self.win_weight * outcome.wins[seat]
                + (1 - self.win_weight) * (0.5 + margins[seat] / span)
            )

    cdef void learn(self, Scratch* scratch, const Outcome* outcome) noexcept nogil:
        cdef const Offer* offers = self.offers(scratch)
        cdef float steps[MAX_SEATS]
        cdef float step, weight
        cdef int i, slot
        for i in range(self.rules.players):
            step = outcome.rewards[i] - scratch.mean_rewards[i]
            scratch.mean_rewards[i] += step / scratch.playouts
            steps[i] = self.learning_rate * step if scratch.playouts > 1 else 0
        for i in range(scratch.offered):
            scratch.surprises[offers[i].slot] += offers[i].surprise
        for i in range(scratch.offered):
            slot = offers[i].slot
            # Clipped, or a move that is on offer all game long would take giant steps.
            step = steps[offers[i].seat] * min(max(scratch.surprises[slot], -1), 1)
            weight, scratch.surprises[slot] = scratch.weights[slot], 0
            weight = weight * (1 + step) if step > 0 else weight / (1 - step)  # about exp(step)
            scratch.weights[slot] = min(max(weight, LEAST_WEIGHT), MOST_WEIGHT)
        scratch.offered = 0
