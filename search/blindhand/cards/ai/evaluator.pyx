"""The search's guide in a game that has been fitted, and its worlds weighed by the play so far."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from blindhand.cards.ai.features cimport MAX_GROUPS
from blindhand.cards.ai.player cimport RESULTS, REWARD, SCORE, WIN, Desk, Player
from blindhand.cards.runtime.table cimport Table, copy_of
from blindhand.cards.runtime.world cimport (
    MAX_CARDS, MAX_PILES, NONE, TURN, Cards, World, known_of, numbers_of, pile_of, pop_card
)
from blindhand.search.evaluator cimport Evaluator
from blindhand.search.functions cimport log_of
from blindhand.search.memory cimport allocate
from blindhand.search.rng cimport Rng, random_word, scramble
from blindhand.search.rules cimport Move, Outcome
from blindhand.search.sampler cimport Sampler

cdef float REWARD_SCALE = 0.25  # the search's rewards run from about 0 to 1


cdef struct Scratch:
    Desk desk
    uint64_t noise  # which a round's playouts share
    int choices  # so far in this playout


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
        """After `horizon` choices, the value ends a playout at the seat's next one."""
        self.player, self.seat, self.horizon = player, seat, horizon
        self.temperature, self.scratch_size = temperature, sizeof(Scratch)

    cdef int begin(self, void* scratch, Rng* rng) except -1 nogil:
        (<Scratch*>scratch).noise, (<Scratch*>scratch).choices = random_word(rng), 0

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
            if (
                count > 1 and scratch.choices >= self.horizon
                and numbers_of(game)[TURN] == self.seat
            ):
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
            scratch.choices += 1
            for i in range(count):
                key = i if self.player.machine.has_sets else desk.actions[i].code
                value = desk.logits[i] + self.temperature * gumbel(scramble(noise + key))
                if value > best_value:
                    best, best_value = i, value
        self.player.machine.apply(world, &desk.actions[best], rng)


@cython.final
cdef class ReadingSampler(Sampler):
    """Of several worlds that fit the rules, it keeps one, by how well each fits the play.

    Choosing among a few limits how far a wrong reading, of a player unlike ours, can lead it.
    """

    cdef Sampler sampler
    cdef Player player
    cdef int choices
    cdef float trust
    cdef int groups[MAX_PILES]
    cdef float tilts[MAX_CARDS][MAX_GROUPS]

    def __init__(
        self, Sampler sampler not None, Player player not None, Table witness not None, int choices,
        float trust
    ):
        """`witness` is any world that fits."""
        cdef Desk* desk = <Desk*>allocate(sizeof(Desk))
        cdef Table ours = copy_of(player.machine, witness.world)
        cdef int pile
        self.sampler, self.player, self.seat = sampler, player, sampler.seat
        self.choices, self.trust = choices, trust
        self.chain_size = player.machine.world_size + sampler.chain_size
        numbers_of(ours.world)[TURN] = self.seat  # the inputs are those of the seat to move
        player.read_table(ours.world, desk, self.tilts)
        for pile in range(player.machine.piles):
            self.groups[pile] = player.features.group_of(&desk.sight, pile)
        free(desk)

    cdef int start(self, void* chain, Rng* rng) except -1 nogil:
        return self.sampler.start(<char*>chain + self.player.machine.world_size, rng)

    cdef int sample(self, void* chain, void* world, Rng* rng) except -1 nogil:
        cdef World* drawn = <World*>chain
        cdef Cards left
        cdef float merit, best = -INFINITY
        cdef int pile, card
        for _ in range(self.choices):
            self.sampler.sample(<char*>chain + self.player.machine.world_size, drawn, rng)
            merit = 0
            for pile in range(self.player.machine.piles):
                left = pile_of(drawn, pile).cards
                card = -1 if pile_of(drawn, pile).seen_by >> self.seat & 1 else pop_card(&left)
                while card >= 0:
                    if not known_of(drawn)[card] >> self.seat & 1:
                        merit += self.tilts[drawn.deck.kind[card]][self.groups[pile]]
                    card = pop_card(&left)
            merit = self.trust * merit + gumbel(random_word(rng))
            if merit > best:
                best = merit
                memcpy(world, drawn, self.player.machine.world_size)
