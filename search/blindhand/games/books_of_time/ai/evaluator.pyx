"""Rollouts: a few more of the seat's turns by the policy, and then the value.

Rivals touch the seat's game only through the offer. So their final scores are estimated once, from
the offer that the seat leaves them, and after that they take pages at random. Set-up and the last
two rounds are played in full.
"""

cimport cython
from libc.math cimport sqrtf
from libc.stdint cimport int64_t, uint64_t

from blindhand.games.books_of_time.ai.features cimport Clock
from blindhand.games.books_of_time.ai.model cimport Playout, add_rewards, count_outcome, what_shows
from blindhand.games.books_of_time.ai.policy cimport Policy
from blindhand.games.books_of_time.ai.value cimport Accumulator
from blindhand.games.books_of_time.components.component_tables cimport Tables
from blindhand.games.books_of_time.rules.legal cimport list_moves
from blindhand.games.books_of_time.rules.play cimport pass_turn, play_move, replace_offer
from blindhand.games.books_of_time.rules.state cimport State
from blindhand.games.books_of_time.rules.world cimport (
    MAX_MOVES, MAX_PLAYERS, OVER, PLAY, SETUP, World, turns_after_this, turns_to_begin,
)
from blindhand.search.evaluator cimport Evaluator
from blindhand.search.functions cimport softmax
from blindhand.search.rng cimport Rng, random_word, scramble
from blindhand.search.rules cimport Move, Outcome

# No clock is read within a playout, so one ends after this many moves to choose from.
cdef int MOST_CHOICES = 1200

# How a final score lies about the estimate, in points, as measured in the expert's own games.
cdef float POLICY_LOSS = 0.9  # in a turn that is not planned, which the value expects it to be
cdef float VARIANCE_A_TURN = 4.5
cdef float LAST_TURN_VARIANCE = 5


@cython.final
cdef class BooksOfTimeEvaluator(Evaluator):
    """Logits are in points."""

    cdef Policy policy
    cdef const Tables* tables
    cdef int seat
    cdef int turns_at_first[MAX_PLAYERS]  # that each seat had yet to begin, but for the one in hand
    cdef int horizon  # a rollout ends when the seat has this many left
    cdef bint plays_to_the_end

    def __init__(self, State view not None, int seat, Policy policy not None, int turns):
        """`turns` is how many more of the seat's turns a rollout covers."""
        if policy.tables != view.tables or not 0 <= seat < view.world.seats:
            raise ValueError("the policy and the seat must be of this game")
        self.policy, self.tables, self.seat = policy, view.tables, seat
        self.scratch_size = sizeof(Accumulator)
        for each in range(view.world.seats):
            self.turns_at_first[each] = turns_to_begin(&view.world, each)
        self.turns_at_first[view.world.mover] = turns_after_this(&view.world)
        self.horizon = max(self.turns_at_first[seat] - turns, 0)
        self.plays_to_the_end = turns_after_this(&view.world) <= min(turns, 1)

    cdef int prior(
        self, void* scratch, const void* world, const Move* moves, int count, float* logits
    ) except -1 nogil:
        self.policy.weigh(&(<Playout*>world).world, moves, count, logits, <Accumulator*>scratch)

    cdef int64_t play_rivals(self, void* scratch, void* world, Rng* rng) except -1 nogil:
        cdef Playout* playout = <Playout*>world
        cdef World* now = &playout.world
        cdef Move moves[MAX_MOVES]
        cdef Move move
        cdef uint64_t seen = 0
        while not self.is_at_an_end(playout):
            if now.mover == self.seat:
                return scramble(seen ^ what_shows(self.tables, now)) >> 1 | 1
            if now.phase == PLAY and not self.plays_to_the_end:
                self.estimate_rivals(playout)
                take_pages_at_random(now, rng)
                pass_turn(self.tables, now, moves)
            else:
                move = self.play_by_policy(playout, <Accumulator*>scratch)
                seen = scramble(seen + move) if now.phase == PLAY else 0
            seen = scramble(seen + what_shows(self.tables, now))
        return 0

    cdef int evaluate(self, void* scratch, void* world, Outcome* outcome, Rng* rng) except -1 nogil:
        cdef Playout* playout = <Playout*>world
        while self.play_rivals(scratch, world, rng):
            self.play_by_policy(playout, <Accumulator*>scratch)
        self.estimate_outcome(playout, <Accumulator*>scratch, outcome)
        return True

    cdef bint is_at_an_end(self, const Playout* playout) noexcept nogil:
        cdef const World* now = &playout.world
        if now.phase == OVER or (playout.choices >= MOST_CHOICES and now.phase != SETUP):
            return True
        if self.plays_to_the_end or now.phase != PLAY or is_in_mid_turn(now, self.seat):
            return False
        return turns_to_begin(now, self.seat) <= self.horizon

    cdef Move play_by_policy(self, Playout* playout, Accumulator* sums) noexcept nogil:
        cdef Move moves[MAX_MOVES]
        cdef int count = list_moves(self.tables, &playout.world, moves)
        cdef Move move = self.policy.choose(&playout.world, moves, count, sums)
        playout.choices += play_move(self.tables, &playout.world, move, moves)
        return move

    cdef void estimate_rivals(self, Playout* playout) noexcept nogil:
        cdef int seat
        for seat in range(0 if playout.has_estimates else playout.world.seats):
            if seat != self.seat:
                playout.estimates[seat] = self.estimate(&playout.world, seat)
        playout.has_estimates = True

    cdef float estimate(self, const World* world, int seat) noexcept nogil:
        cdef int unplanned = max(self.turns_at_first[seat] - turns_to_begin(world, seat), 0)
        return self.policy.value_between_turns(world, seat) + POLICY_LOSS * unplanned

    cdef void estimate_outcome(
        self, Playout* playout, Accumulator* sums, Outcome* outcome
    ) noexcept nogil:
        """A logistic curve, which is close to the normal one for the gap between two scores."""
        cdef const World* now = &playout.world
        cdef int seat, turns, players = now.seats
        cdef float variance = 0
        for seat in range(players):
            turns = self.turns_at_first[seat]
            if seat == self.seat and not self.plays_to_the_end:
                turns = turns_to_begin(now, seat)
            variance += (VARIANCE_A_TURN * turns + LAST_TURN_VARIANCE * (turns > 0)) * 2 / players
        if now.phase == OVER and not variance:
            count_outcome(self.tables, now, outcome)
            return

        self.estimate_rivals(playout)
        playout.estimates[self.seat] = (
            self.policy.value_of(now, Clock(turns_after_this(now), False), sums)
            if is_in_mid_turn(now, self.seat) else self.estimate(now, self.seat)
        )
        for seat in range(players):
            outcome.scores[seat] = playout.estimates[seat]
            outcome.wins[seat] = playout.estimates[seat] * <float>1.7 / sqrtf(1 + variance)
        softmax(outcome.wins, players)
        add_rewards(outcome, players)


cdef inline bint is_in_mid_turn(const World* world, int seat) noexcept nogil:
    return (
        world.phase == PLAY and world.mover == seat and (world.action_taken or world.chronicle_used)
    )


cdef void take_pages_at_random(World* world, Rng* rng) noexcept nogil:
    """In place of a rival's turn, in which it draws nearly one page on average."""
    cdef uint64_t noise = random_word(rng)
    cdef int places = 0
    if noise & 3:
        places = 1 << ((noise >> 2) & 3) | (noise & 3 == 3) << ((noise >> 4) & 3)
    replace_offer(world, places)
