"""The rest of one turn, as a game for one with no chance in it, for the search to plan.

It is played blind: a page that turns up stays unknown. Its reward is the value at the turn's end,
less what the offer that it leaves is worth to the rivals.
"""

cimport cython
from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memcpy

from blindhand.games.books_of_time.ai.features cimport Clock
from blindhand.games.books_of_time.ai.policy cimport Policy, blindfold, clock_of, key_of, play_blind
from blindhand.games.books_of_time.ai.value cimport Accumulator, Value
from blindhand.games.books_of_time.components.component_tables cimport GAP, UNKNOWN, Tables
from blindhand.games.books_of_time.rules cimport legal, world as worlds
from blindhand.games.books_of_time.rules.state cimport State
from blindhand.games.books_of_time.rules.world cimport (
    MAX_MOVES, OFFER_SIZE, PLAY, REFRESH, SETUP, World, kind_of, mover_of, turns_after_this,
)
from blindhand.search.evaluator cimport Evaluator
from blindhand.search.rng cimport Rng, scramble
from blindhand.search.rules cimport GAME_OVER, Move, Outcome, Rules
from blindhand.search.sampler cimport Sampler

from blindhand.games.books_of_time.ai.value import ARCHITECTURE

cdef enum:
    OFFERS_REMEMBERED = 64  # a power of two

# A line is valued where it stands after so many decisions, or so many moves to choose from in all.
# No clock is read within a playout, so this is what bounds one.
cdef int LONGEST_LINE = 200
cdef int MOST_CHOICES = 1000


cdef struct Turn:
    bint is_over
    int length
    int choices
    int count
    Move moves[MAX_MOVES]  # the legal ones
    World blind


cdef struct Scratch:
    Accumulator sums
    uint32_t offers[OFFERS_REMEMBERED]  # with their bits flipped, so that 0 is none
    float rivals_values[OFFERS_REMEMBERED]


cdef inline void copy_turn(Turn* copy, const Turn* turn) noexcept nogil:
    memcpy(copy, turn, <char*>&turn.moves[turn.count] - <char*>turn)
    worlds.copy_world(&copy.blind, &turn.blind)


cdef inline void advance(const Tables* tables, Turn* turn, Move move) noexcept nogil:
    """After a refresh the choice is among pages not yet seen, which only the value can price."""
    turn.count = play_blind(tables, &turn.blind, move, turn.moves)
    turn.length += 1
    turn.choices += turn.count
    turn.is_over = (
        not turn.count or kind_of(move) == REFRESH
        or turn.length >= LONGEST_LINE or turn.choices >= MOST_CHOICES
    )


cdef inline bint is_decided(const World* world) noexcept nogil:
    return mover_of(world).chosen_count if world.phase == SETUP else world.action_taken


@cython.final
cdef class TurnRules(Rules):
    cdef State view  # keeps the tables alive

    def __init__(self, State view not None):
        self.view, self.players = view, view.world.seats
        self.max_moves, self.world_size = MAX_MOVES, sizeof(Turn)

    cdef int copy_world(self, void* target, const void* source) except -1 nogil:
        copy_turn(<Turn*>target, <const Turn*>source)

    cdef int to_move(self, const void* world) except -2 nogil:
        cdef const Turn* turn = <const Turn*>world
        return GAME_OVER if turn.is_over else <int>turn.blind.mover

    cdef int list_moves(self, const void* world, Move* moves) except -1 nogil:
        cdef const Turn* turn = <const Turn*>world
        memcpy(moves, turn.moves, turn.count * sizeof(Move))
        return turn.count

    cdef int64_t play(self, void* world, Move move, int observer, Rng* rng) except -1 nogil:
        cdef Turn* turn = <Turn*>world
        advance(self.view.tables, turn, move)
        return key_of(self.view.tables, &turn.blind, not turn.count) >> 1


@cython.final
cdef class TurnStart(Sampler):
    """The one world from which a turn is planned: the view, after any moves that are settled."""

    cdef State view
    cdef Turn turn

    def __init__(self, State view not None, settled=()):
        self.view, self.seat = view, view.world.mover
        blindfold(view.tables, &view.world, &self.turn.blind)
        self.turn.blind.drawn = 0
        self.turn.count = legal.list_moves(view.tables, &self.turn.blind, self.turn.moves)
        for move in settled:
            advance(view.tables, &self.turn, move)

    cdef int sample(self, void* chain, void* world, Rng* rng) except -1 nogil:
        copy_turn(<Turn*>world, &self.turn)

    @property
    def is_last_turn(self):
        return turns_after_this(&self.view.world) == 0

    def legal_moves(self):
        return [] if self.turn.is_over else [self.turn.moves[i] for i in range(self.turn.count)]

    def certain_part(self, line):
        """How many of a line's moves can be made whatever turns up, a number for the position that
        they reach, and whether they end the turn with nothing turned up."""
        cdef Turn turn
        length = self.follow(&turn, line, False)
        key = key_of(self.view.tables, &turn.blind, not turn.count)
        return length, key, not turn.count and not turn.blind.drawn

    def deciding_part(self, line):
        """A line as far as the choice of its action, or the first page that turns up."""
        cdef Turn turn
        return line[:self.follow(&turn, line, True)]

    cdef int follow(self, Turn* turn, line, bint until_decided) except -1:
        """Gives how many moves it made. It stops at the first page that turns up."""
        copy_turn(turn, &self.turn)
        for move in line:
            advance(self.view.tables, turn, move)
            if turn.blind.drawn or (until_decided and is_decided(&turn.blind)):
                break
        return turn.length - self.turn.length

    def describe_after(self, line, Value value not None, float[:, ::1] rows not None):
        """Fills in the network's inputs after some moves, and gives the seat's points on the score
        track. Gives None where the network would not be asked."""
        cdef Turn turn
        if (rows.shape[0], rows.shape[1]) != (ARCHITECTURE.parts, len(ARCHITECTURE.features)):
            raise ValueError("these are not the network's rows")
        copy_turn(&turn, &self.turn)
        for move in line:
            advance(self.view.tables, &turn, move)
        cdef Clock clock = clock_of(&turn.blind, turn.count)
        if turn.blind.phase == SETUP or (clock.is_finished and not clock.turns):
            return None
        value.describe(&turn.blind, clock, &rows[0, 0])
        return mover_of(&turn.blind).points


@cython.final
cdef class TurnEvaluator(Evaluator):
    """Rewards are in points."""

    cdef Policy policy
    cdef TurnStart first
    cdef float points_a_logit
    cdef float denial
    cdef float rivals_at_first

    def __init__(
        self, Policy policy not None, TurnStart start not None, float points_a_logit, float denial
    ):
        """`denial` is what it would give up to cost the rivals a point each."""
        self.policy, self.first, self.points_a_logit = policy, start, points_a_logit
        self.scratch_size = sizeof(Scratch)
        if denial and start.turn.blind.phase == PLAY:
            self.denial = denial
            self.rivals_at_first = self.rivals_value(&start.turn.blind)

    cdef int prior(
        self, void* scratch, const void* world, const Move* moves, int count, float* logits
    ) except -1 nogil:
        cdef int i
        cdef Accumulator* sums = &(<Scratch*>scratch).sums
        self.policy.weigh_blind(&(<const Turn*>world).blind, moves, count, logits, sums)
        for i in range(count):
            logits[i] /= self.points_a_logit

    cdef int evaluate(self, void* scratch, void* world, Outcome* outcome, Rng* rng) except -1 nogil:
        cdef const Turn* turn = <const Turn*>world
        cdef float points = self.policy.value_of(
            &turn.blind, clock_of(&turn.blind, turn.count), &(<Scratch*>scratch).sums
        )
        if self.denial:
            points -= self.denial * self.rivals_gain(<Scratch*>scratch, &turn.blind)
        outcome.rewards[turn.blind.mover] = points
        return True

    cdef float rivals_gain(self, Scratch* scratch, const World* blind) noexcept nogil:
        """A turn touches the rivals only through the offer, and most lines leave a like one."""
        cdef uint32_t offer, first_offer
        memcpy(&offer, blind.offer, OFFER_SIZE)
        memcpy(&first_offer, self.first.turn.blind.offer, OFFER_SIZE)
        if offer == first_offer:
            return 0
        cdef int slot = scramble(offer) & (OFFERS_REMEMBERED - 1)
        if scratch.offers[slot] != ~offer:
            scratch.offers[slot] = ~offer
            scratch.rivals_values[slot] = self.rivals_value(blind)
        return scratch.rivals_values[slot] - self.rivals_at_first

    cdef float rivals_value(self, const World* blind) noexcept nogil:
        """An unknown page counts as none, or the value would take it for a draw under way."""
        cdef World seen
        cdef int place, seat
        cdef float total = 0
        worlds.copy_world(&seen, blind)
        for place in range(OFFER_SIZE):
            if seen.offer[place] == UNKNOWN:
                seen.offer[place] = GAP
        for seat in range(blind.seats):
            if seat != blind.mover:
                total += self.policy.value_between_turns(&seen, seat)
        return total / (blind.seats - 1)
