"""The search's guide in a game that has been fitted."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from blindhand.cards.ai.player cimport RESULTS, REWARD, SCORE, WIN, Desk, Player
from blindhand.cards.runtime.world cimport NONE, TURN, World, numbers_of
from blindhand.search.evaluator cimport Evaluator
from blindhand.search.functions cimport log_of
from blindhand.search.rng cimport Rng, random_word, scramble
from blindhand.search.rules cimport Move, Outcome

cdef float REWARD_SCALE = 0.25  # the search's rewards run from about 0 to 1
# The value is quicker and steadier than playing on, but its errors do not average out. So the
# horizon recedes as the search goes on, by one choice for so many playouts.
cdef int PLAYOUTS_A_CHOICE = 128


cdef struct Scratch:
    Desk desk
    uint64_t noise  # which a round's playouts share
    int choices_left  # in this playout, before the value may end it
    int64_t playouts


cdef inline float gumbel(uint64_t noise) noexcept nogil:
    """The highest of some logits, each plus this, is a draw from their softmax."""
    cdef float uniform = (<int>(noise >> 41) + <float>0.5) / (1 << 23)
    return -log_of(max(-log_of(uniform), <float>1e-7))


@cython.final
cdef class FittedEvaluator(Evaluator):
    """Every seat in a playout follows the policy, which sees only what that seat does."""

    cdef Player player
    cdef int seat, horizon
    cdef float temperature

    def __init__(self, Player player not None, int seat, int horizon, float temperature):
        """At first, after `horizon` choices, the value ends a playout at the seat's next one."""
        self.player, self.seat, self.horizon = player, seat, horizon
        self.temperature, self.scratch_size = temperature, sizeof(Scratch)

    cdef int begin(self, void* memory, Rng* rng) except -1 nogil:
        cdef Scratch* scratch = <Scratch*>memory
        scratch.choices_left = self.horizon + scratch.playouts // PLAYOUTS_A_CHOICE
        scratch.noise, scratch.playouts = random_word(rng), scratch.playouts + 1

    cdef int prior(
        self, void* scratch, const void* world, const Move* moves, int count, float* logits
    ) except -1 nogil:
        cdef Desk* desk = &(<Scratch*>scratch).desk
        cdef int i
        self.player.machine.gather(<World*>world)
        for i in range(count):
            self.player.machine.offered_action(<const World*>world, moves[i], &desk.actions[i])
        self.player.rate(<const World*>world, desk, count)
        memcpy(logits, desk.logits, count * sizeof(float))

    cdef int64_t play_rivals(self, void* memory, void* world, Rng* rng) except -1 nogil:
        cdef Scratch* scratch = <Scratch*>memory
        cdef World* game = <World*>world
        while self.is_on(game) and numbers_of(game)[TURN] != self.seat:
            self.move(scratch, game, self.count_moves(scratch, game), rng)
        return self.player.machine.knowledge(world, self.seat) if self.is_on(game) else 0

    cdef int evaluate(self, void* memory, void* world, Outcome* outcome, Rng* rng) except -1 nogil:
        cdef Scratch* scratch = <Scratch*>memory
        cdef World* game = <World*>world
        cdef float results[RESULTS]
        cdef float score
        cdef int seat, count
        while self.is_on(game):
            count = self.count_moves(scratch, game)
            if count > 1 and scratch.choices_left <= 0 and numbers_of(game)[TURN] == self.seat:
                self.player.foresee(game, &scratch.desk, results)
                score = self.player.mean_score + self.player.score_unit * results[SCORE]
                for seat in range(game.players):  # the search reads only its own seat's
                    outcome.wins[seat] = max(<float>0, min(results[WIN], <float>1))
                    outcome.scores[seat] = score
                outcome.rewards[self.seat] = <float>0.5 + REWARD_SCALE * results[REWARD]
                return True
            self.move(scratch, game, count, rng)
        self.player.machine.score(world, outcome)
        self.player.judge(outcome, self.seat, results)
        outcome.rewards[self.seat] = <float>0.5 + REWARD_SCALE * results[REWARD]
        return numbers_of(game)[TURN] == NONE

    cdef inline bint is_on(self, const World* world) noexcept nogil:
        return numbers_of(world)[TURN] != NONE and world.length < self.player.machine.move_cap

    cdef inline int count_moves(self, Scratch* scratch, World* world) except -1 nogil:
        self.player.machine.gather(world)
        return self.player.lay_out_actions(world, &scratch.desk)

    cdef int move(self, Scratch* scratch, World* world, int count, Rng* rng) except -1 nogil:
        """Gumbel's noise goes by the move, so a seat leans the same way after each candidate."""
        cdef Desk* desk = &scratch.desk
        cdef int i, key, best = 0
        cdef float value, best_value = -INFINITY
        cdef uint64_t noise = scramble(scratch.noise + world.length)
        if count > 1:
            self.player.rate(world, desk, count)
            scratch.choices_left -= 1
            for i in range(count):
                key = i if self.player.machine.has_sets else desk.actions[i].code
                value = desk.logits[i] + self.temperature * gumbel(scramble(noise + key))
                if value > best_value:
                    best, best_value = i, value
        self.player.machine.apply(world, &desk.actions[best], rng)
