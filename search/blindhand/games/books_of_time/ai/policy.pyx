"""The policy. It is described in policy.pxd."""

cimport cython
from libc.math cimport INFINITY
from libc.string cimport memcpy, memset

from blindhand.games.books_of_time.ai.goals cimport useless_offer
from blindhand.games.books_of_time.ai.hashing cimport mix_in, mix_word
from blindhand.games.books_of_time.components.component_tables cimport (
    COLOURS, GAP, MAX_PAGES, UNKNOWN, Effect,
)
from blindhand.games.books_of_time.rules.play cimport effect_of, play_within_turn, preview_setup
from blindhand.games.books_of_time.rules.scoring cimport TOKENS_A_POINT, Score, final_score
from blindhand.games.books_of_time.rules.world cimport (
    ACTING, ACTIVATE, CHOOSE, CHRONICLE, DONE, END, LEFT, MAX_MOVES, OFFER_SIZE, REFRESH, RIGHT,
    SETUP, Player, Step, argument_of, chronicle_benefit, copy_world, kind_of, mover_of, top_step,
    turns_after_this, turns_to_begin,
)
from blindhand.search.bits cimport count_bits
from blindhand.search.rng cimport scramble

cdef float TIE_BREAK = 0.002  # what a file is worth at the end, beyond its share of a point


@cython.final
cdef class Policy:
    def __init__(self, Value value not None, int foresight=WHOLE_GAME, counter_seed=None):
        """With a `counter_seed` it is the `counter` baseline's."""
        self.value, self.tables, self.foresight = value, value.tables, foresight
        self.is_counter, self.seed = counter_seed is not None, counter_seed or 0

    cdef float score_now(self, const World* blind) noexcept nogil:
        cdef const Player* player = mover_of(blind)
        cdef Score score = final_score(self.tables, player)
        if not self.is_counter:
            return score.total + TIE_BREAK * min(player.files, 100)
        cdef uint64_t noise = scramble(key_of(self.tables, blind, True) ^ self.seed) >> 56
        return (
            score.total - score.leftovers + noise / <float>4096
            + (player.pens + player.paper + player.files) / <float>TOKENS_A_POINT
        )

    cdef float value_of(self, const World* blind, Clock clock, Accumulator* sums) noexcept nogil:
        clock.turns = min(clock.turns, self.foresight)
        if self.is_counter or (clock.turns == 0 and clock.is_finished):
            return self.score_now(blind)
        return self.value.evaluate(blind, clock, sums)

    cdef float value_between_turns(self, const World* world, int seat) noexcept nogil:
        cdef World rested
        cdef Accumulator sums
        copy_world(&rested, world)
        rested.mover = seat
        rested.depth = rested.busy = sums.revisions_left = 0
        return self.value_of(&rested, Clock(turns_to_begin(world, seat), True), &sums)

    cdef float value_after(self, World* blind, Move move, Accumulator* sums) noexcept nogil:
        cdef World after
        cdef Move moves[MAX_MOVES]
        cdef int i, count = play_blind(self.tables, blind, move, moves)
        cdef float best = -INFINITY
        if blind.phase != SETUP:
            return self.value_of(blind, clock_of(blind, count), sums)
        for i in range(count):  # only whole choices of three pages have a value
            copy_world(&after, blind)
            best = max(best, self.value_after(&after, moves[i], sums))
        return best

    cdef void weigh_blind(
        self, const World* blind, const Move* moves, int count, float* values, Accumulator* sums
    ) noexcept nogil:
        cdef World after
        cdef int i, useless = -1
        cdef float best = -INFINITY
        for i in range(count):
            values[i] = -INFINITY
            if kind_of(moves[i]) == DONE or kind_of(moves[i]) == END:
                if offers_a_gift(self.tables, blind, moves, count):
                    continue
            elif kind_of(moves[i]) == REFRESH:
                # It costs the same whatever goes, so only clearing out all the useless is tried.
                if useless < 0:
                    useless = useless_offer(self.tables, blind)
                if argument_of(moves[i]) != useless:
                    continue
            copy_world(&after, blind)
            values[i] = self.value_after(&after, moves[i], sums)
            if turns_after_this(blind) == 0:  # it can always stop there
                values[i] = max(values[i], self.score_now(&after))
            best = max(best, values[i])
        for i in range(count):
            values[i] = max(values[i], best - UNCONSIDERED) if best > -INFINITY else 0

    cdef void weigh(
        self, const World* world, const Move* moves, int count, float* values, Accumulator* sums
    ) noexcept nogil:
        cdef World blind
        blindfold(self.tables, world, &blind)
        self.weigh_blind(&blind, moves, count, values, sums)


cdef int play_blind(const Tables* tables, World* blind, Move move, Move* moves) noexcept nogil:
    cdef int count = play_within_turn(tables, blind, move, moves)
    if blind.phase == SETUP and not count:
        preview_setup(tables, blind)
    return count


cdef Clock clock_of(const World* blind, int moves) noexcept nogil:
    return Clock(turns_after_this(blind), moves == 0 and blind.depth == 0)


cdef void blindfold(const Tables* tables, const World* world, World* blind) noexcept nogil:
    cdef int colour, unseen = world.deck_size
    copy_world(blind, world)
    for colour in range(COLOURS):
        unseen += count_bits(world.discards[colour])
        blind.discards[colour] = 0
    memset(blind.deck, UNKNOWN, MAX_PAGES)
    blind.deck_size, blind.shuffler.state = unseen, 0
    if world.deck_size:
        blind.deck[unseen - 1] = tables.pages[world.deck[world.deck_size - 1]].same_front
    # Rivals' hands and later chronicle leaves stay, but nothing within a turn reads them.


cdef uint64_t key_of(const Tables* tables, const World* blind, bint is_finished) noexcept nogil:
    cdef uint64_t key = blind.round | blind.phase << 8 | blind.mover << 10 | is_finished << 12
    cdef uint64_t offer = 0
    if not is_finished:
        key |= blind.action_taken << 13 | blind.chronicle_used << 14
        key |= <uint64_t>chronicle_benefit(tables, blind, LEFT) << 16
        key |= <uint64_t>chronicle_benefit(tables, blind, RIGHT) << 32
        key |= <uint64_t>(blind.deck[blind.deck_size - 1] if blind.deck_size else GAP) << 48
    key = mix_in(scramble(key), mover_of(blind), sizeof(Player))
    memcpy(&offer, blind.offer, OFFER_SIZE)
    key = mix_word(key, offer)
    return scramble(mix_in(key, blind.steps, blind.depth * sizeof(Step))) | 1


cdef bint offers_a_gift(
    const Tables* tables, const World* blind, const Move* moves, int count
) noexcept nogil:
    """Whether a move gives something for nothing, so that declining it is plainly worse."""
    cdef const Effect* effect
    cdef int i, kind
    if blind.depth and top_step(blind).kind == ACTING:
        return False  # an extra Activate also turns a page, which may be unwelcome
    for i in range(count):
        kind = kind_of(moves[i])
        if kind == CHRONICLE or kind == ACTIVATE or kind == CHOOSE:
            effect = &tables.effects[effect_of(tables, blind, moves[i])]
            if effect.is_instant:
                return True
    return False
