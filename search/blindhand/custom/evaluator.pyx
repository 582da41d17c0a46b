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
from libc.stdint cimport int64_t, uint32_t, uint64_t

from blindhand.custom.calls cimport MAX_MOVES, Calls
from blindhand.custom.data cimport hash_text
from blindhand.custom.rules cimport SLOTS, CustomRules, World, slot_of
from blindhand.search.evaluator cimport Evaluator
from blindhand.search.rng cimport Rng, scramble, seeded
from blindhand.search.rules cimport GAME_OVER, MAX_SEATS, Move, Outcome
from blindhand.search.sampler cimport Sampler

cdef enum:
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
    Offer offers[MOST_OFFERS + MAX_MOVES]
    int offered

    # Of each seat's margin: its score less some of its rivals'.
    double playouts
    double means[MAX_SEATS]
    double squares  # deviations, over all seats
    double mean_rewards[MAX_SEATS]

    # From margins to rewards. They change between rounds, so that candidates compare fairly.
    uint64_t round
    double centres[MAX_SEATS]
    double span, widest


@cython.final
cdef class CustomEvaluator(Evaluator):
    cdef CustomRules rules
    cdef Calls calls
    cdef int seat, horizon
    cdef float win_weight, learning_rate

    def __init__(self, CustomRules rules, int seat, float learning_rate):
        self.rules, self.calls, self.seat = rules, rules.calls, seat
        self.scratch_size, self.learning_rate = sizeof(Scratch), learning_rate
        game = self.calls.game
        self.win_weight, self.horizon = game.win_weight, game.move_cap
        if self.calls._value is not None:
            self.horizon = min(game.horizon, game.move_cap)

    cdef int start(self, void* scratch) except -1 nogil:
        cdef int slot
        for slot in range(SLOTS):
            (<Scratch*>scratch).weights[slot] = 1

    cdef int root_prior(
        self, void* scratch, Sampler sampler, void* chain, void* world, const Move* moves,
        int count, float* logits, Rng* rng,
    ) except -1 nogil:
        """The game's own opinion, over several worlds in case it reads what the seat cannot."""
        cdef int i
        with gil:
            weights = dict.fromkeys(self.rules.first_moves, 0.0)
            has_opinion = self.calls._prior is not None or self.calls._playout_move is not None
            for _ in range(ROOT_SAMPLES if has_opinion and len(weights) > 1 else 0):
                sampler.sample(chain, world, rng)
                listed = list(self.rules.legal_moves(<World*>world))
                for move, weight in zip(listed, self.opinion(<World*>world, listed, rng)):
                    weights[move] += weight
            for i in range(count):
                logits[i] = logf(max(<float>weights[self.rules.first_moves[moves[i]]], LEAST_PRIOR))

    cdef int prior(
        self, void* scratch, const void* world, const Move* moves, int count, float* logits
    ) except -1 nogil:
        """With the round's luck in it, so that a new node moves as a playout would have."""
        cdef World* game = <World*>world
        cdef Rng rng = seeded(game.noise + game.length)
        cdef uint64_t hashed
        cdef float weight
        cdef int i
        with gil:
            listed = self.rules.legal_moves(game)
            opinion = self.opinion(game, listed, &rng)
            for i in range(count):
                hashed = hash_text(listed[i])
                weight = (<Scratch*>scratch).weights[slot_of(hashed, game.mover)]
                if opinion is not None:
                    weight *= max(<float>opinion[i], LEAST_PRIOR)
                elif game.mover != self.seat:  # our own nodes keep the prior of their first visit
                    weight /= wait_of(game, hashed)
                logits[i] = logf(weight)

    cdef list opinion(self, World* world, list moves, Rng* rng):
        if self.calls._prior is not None:
            return self.calls.prior(<object>world.state, moves[:])
        if self.calls._playout_move is None:
            return None
        favourite = self.own_choice(world, moves[:], rng)
        return [FAVOURITE if move == favourite else 1.0 for move in moves]

    cdef int64_t play_rivals(self, void* scratch, void* world, Rng* rng) except -1 nogil:
        cdef World* game = <World*>world
        cdef uint64_t seen = 0
        with gil:
            while game.mover != self.seat:
                if game.mover == GAME_OVER or game.length >= self.horizon:
                    return 0
                self.rules.advance(game, self.choose(<Scratch*>scratch, game, rng), rng)
                if game.mover == self.seat or self.calls._observation is not None:
                    seen = scramble(seen + self.rules.observation(game, self.seat))
        return seen >> 1 | 1

    cdef int evaluate(self, void* scratch, void* world, Outcome* outcome, Rng* rng) except -1 nogil:
        cdef World* game = <World*>world
        cdef bint is_valued
        with gil:
            while game.mover != GAME_OVER and game.length < self.horizon:
                self.rules.advance(game, self.choose(<Scratch*>scratch, game, rng), rng)
            is_valued = game.mover != GAME_OVER and self.calls._value is not None
            if is_valued:
                scores = self.calls.value(<object>game.state, self.rules.players)
                self.rules.judge(game, scores, outcome)
            else:
                self.rules.score(game, outcome)
        self.reward(<Scratch*>scratch, game.noise, outcome)
        self.learn(<Scratch*>scratch, outcome)
        return is_valued or game.mover == GAME_OVER

    cdef object choose(self, Scratch* scratch, World* world, Rng* rng):
        cdef list priors = None, moves = self.calls.moves(<object>world.state)
        cdef int i, best = 0, count = len(moves)
        if count == 1:
            return moves[0]
        if self.calls._playout_move is not None:
            return self.own_choice(world, moves, rng)
        if self.calls._prior is not None:
            priors = self.calls.prior(<object>world.state, moves[:])

        cdef Offer* offers = &scratch.offers[scratch.offered]
        cdef float weight, time, total = 0, soonest = INFINITY
        cdef uint64_t hashed
        for i in range(count):
            hashed = hash_text(moves[i])
            weight = scratch.weights[slot_of(hashed, world.mover)]
            if priors is not None:
                weight *= max(<float>priors[i], LEAST_PRIOR)
            total += weight
            offers[i] = Offer(slot_of(hashed, world.mover), world.mover, weight)
            time = wait_of(world, hashed) / weight
            if time < soonest:
                best, soonest = i, time
        for i in range(count):
            weight = offers[i].surprise
            world.waited[offers[i].slot] += weight * soonest
            offers[i].surprise = (i == best) - weight / total
        if scratch.offered + count <= MOST_OFFERS:
            scratch.offered += count
        return moves[best]

    cdef object own_choice(self, World* world, list moves, Rng* rng):
        self.rules.stream.rng = rng[0]
        move = self.calls.playout_move(<object>world.state, moves, self.rules.random)
        rng[0] = self.rules.stream.rng
        return move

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
        cdef float steps[MAX_SEATS]
        cdef float step, weight
        cdef int i, slot
        for i in range(self.rules.players):
            step = outcome.rewards[i] - scratch.mean_rewards[i]
            scratch.mean_rewards[i] += step / scratch.playouts
            steps[i] = self.learning_rate * step if scratch.playouts > 1 else 0
        for i in range(scratch.offered):
            scratch.surprises[scratch.offers[i].slot] += scratch.offers[i].surprise
        for i in range(scratch.offered):
            slot = scratch.offers[i].slot
            # Clipped, or a move that is on offer all game long would take giant steps.
            step = steps[scratch.offers[i].seat] * min(max(scratch.surprises[slot], -1), 1)
            weight, scratch.surprises[slot] = scratch.weights[slot], 0
            weight = weight * (1 + step) if step > 0 else weight / (1 - step)  # about exp(step)
            scratch.weights[slot] = min(max(weight, LEAST_WEIGHT), MOST_WEIGHT)
        scratch.offered = 0


cdef inline float wait_of(const World* world, uint64_t move_hash) noexcept:
    """What is left of it. It is drawn anew once the move has been played."""
    cdef uint32_t slot = slot_of(move_hash, world.mover)
    cdef uint64_t draw = scramble(world.noise + world.played[slot] * MAX_SEATS + world.mover)
    return max(waits[scramble(draw ^ move_hash) % WAITS] - world.waited[slot], LEAST_PRIOR)
