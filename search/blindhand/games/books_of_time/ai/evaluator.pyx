"""Rollouts: a few more of the seat's turns, with the value at the end of each.

Rivals touch the seat's game only through the offer. So their final scores are estimated once, from
the offer that the seat leaves them, and after that they take pages at random. Only set-up and the
last round are played in full.
"""

cimport cython
from libc.math cimport sqrtf
from libc.stdint cimport uint64_t

from blindhand.games.books_of_time.ai.features cimport Clock
from blindhand.games.books_of_time.ai.lookahead cimport Lookahead, look_ahead
from blindhand.games.books_of_time.ai.model cimport add_rewards, count_outcome
from blindhand.games.books_of_time.ai.policy cimport Policy
from blindhand.games.books_of_time.components.component_tables cimport Tables
from blindhand.games.books_of_time.rules.play cimport pass_turn, play_move, replace_offer
from blindhand.games.books_of_time.rules.state cimport State
from blindhand.games.books_of_time.rules.world cimport (
    MAX_MOVES, OVER, PLAY, SETUP, World, turns_after_this, turns_to_begin,
)
from blindhand.search.evaluator cimport Evaluator
from blindhand.search.functions cimport softmax
from blindhand.search.rng cimport Rng, random_word
from blindhand.search.rules cimport Move, Outcome

# The lookahead's limits. The policy misjudges a last turn most, as it spends all that is left.
cdef float MARGIN = 0.7, LAST_MARGIN = 2.5
cdef int CHOICES = 200, LAST_CHOICES = 400

# No clock is read within a playout, so one ends after this many moves to choose from.
cdef int MOST_CHOICES = 1600

# How a final score lies about the value, in points. These are rough estimates.
cdef float EXPERTS_GAIN = 0.3  # in a turn, since the value is of play with no race
# A rollout's turn gains less than that. It is given back only so much that the seats' chances add
# up to 1, since the turn that a rival has just played also gained something that its value lacks.
cdef float GIVEN_BACK = 0.2
cdef float VARIANCE_A_TURN = 4.5
cdef float LAST_TURN_VARIANCE = 5


@cython.final
cdef class BooksOfTimeEvaluator(Evaluator):
    """Logits are in points."""

    cdef Policy policy
    cdef const Tables* tables
    cdef int seat
    cdef int turns
    cdef int turns_at_first  # that the seat has after the present one

    def __init__(self, State view not None, int seat, Policy policy not None, int turns):
        """`turns` is how many more of the seat's turns a rollout covers. With none, it finishes
        the present one by the policy alone."""
        if policy.tables != view.tables or not 0 <= seat < view.world.seats:
            raise ValueError("the policy and the seat must be of this game")
        self.policy, self.tables, self.seat = policy, view.tables, seat
        self.scratch_size = sizeof(Lookahead)
        self.turns = turns
        self.turns_at_first = turns_after_this(&view.world)

    cdef int prior(
        self, void* scratch, const void* world, const Move* moves, int count, float* logits
    ) except -1 nogil:
        self.policy.weigh(<const World*>world, moves, count, logits, &(<Lookahead*>scratch).sums)

    cdef int evaluate(self, void* scratch, void* world, Outcome* outcome, Rng* rng) except -1 nogil:
        cdef World* now = <World*>world
        cdef Lookahead* lookahead = <Lookahead*>scratch
        cdef int seat, players = now.seats
        cdef float variance = 0
        lookahead.choices = 0
        while now.phase != OVER and (now.phase != PLAY or not self.turns_at_first):
            if not self.play_on(lookahead, now):
                break
        if now.phase == OVER and not self.turns_at_first:
            count_outcome(self.tables, now, outcome)
            return True

        self.finish_turn(lookahead, now, self.turns_at_first)
        for seat in range(players):
            if seat != self.seat:
                outcome.scores[seat] = self.estimate(lookahead, now, seat)
                variance += variance_of(turns_to_begin(now, seat))
        outcome.scores[self.seat] = self.roll_out(lookahead, now, rng)
        variance += variance_of(turns_to_begin(now, self.seat))

        # A logistic curve, which is close to the normal one for the gap between two scores.
        cdef float slope = <float>1.7 / sqrtf(1 + variance * 2 / players)
        for seat in range(players):
            outcome.wins[seat] = <float>outcome.scores[seat] * slope
        softmax(outcome.wins, players)
        add_rewards(outcome, players)
        return True

    cdef float roll_out(self, Lookahead* lookahead, World* now, Rng* rng) noexcept nogil:
        """Gives the mean of the estimates after each further turn, which is less noisy than the
        last alone."""
        cdef Move moves[MAX_MOVES]
        cdef int played = 0, turns = min(self.turns, self.turns_at_first)
        cdef float total = 0
        while played < turns and lookahead.choices < MOST_CHOICES:
            while now.mover != self.seat:
                take_pages_at_random(now, rng)
                pass_turn(self.tables, now, moves)
            played += 1
            self.finish_turn(lookahead, now, self.turns_at_first - played)
            total += self.estimate(lookahead, now, self.seat) + played * GIVEN_BACK
        return total / played if played else self.estimate(lookahead, now, self.seat)

    cdef void finish_turn(self, Lookahead* lookahead, World* now, int turns_left) noexcept nogil:
        """Plays the seat's turn that has so many after it, if that is under way."""
        while now.phase == PLAY and now.mover == self.seat and turns_after_this(now) == turns_left:
            if not self.play_on(lookahead, now):
                break

    cdef bint play_on(self, Lookahead* lookahead, World* now) noexcept nogil:
        """Makes one move, or gives False if the playout has done too much."""
        cdef Move moves[MAX_MOVES]
        cdef bint is_last = turns_after_this(now) == 0
        if lookahead.choices >= MOST_CHOICES and now.phase != SETUP:
            return False
        cdef int choices = (LAST_CHOICES if is_last else CHOICES) if self.turns else 0
        cdef Move move = look_ahead(
            self.policy, lookahead, now, LAST_MARGIN if is_last else MARGIN, choices
        )
        play_move(self.tables, now, move, moves)
        lookahead.choices += 1
        return True

    cdef float estimate(self, Lookahead* lookahead, const World* now, int seat) noexcept nogil:
        """Gives a seat's final score, if it plays on as an expert."""
        cdef float gain = EXPERTS_GAIN * turns_to_begin(now, seat)
        if now.phase == PLAY and now.mover == seat and (now.action_taken or now.chronicle_used):
            return gain + self.policy.value_of(
                now, Clock(turns_after_this(now), False), &lookahead.sums
            )
        return gain + self.policy.value_between_turns(now, seat)


cdef inline float variance_of(int turns) noexcept nogil:
    return VARIANCE_A_TURN * turns + LAST_TURN_VARIANCE * (turns > 0)


cdef void take_pages_at_random(World* world, Rng* rng) noexcept nogil:
    """In place of a rival's turn, in which it draws nearly one page on average."""
    cdef uint64_t noise = random_word(rng)
    cdef int places = 0
    if noise & 3:
        places = 1 << ((noise >> 2) & 3) | (noise & 3 == 3) << ((noise >> 4) & 3)
    replace_offer(world, places)
