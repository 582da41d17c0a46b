"""Planning a turn. See planner.pxd."""

from libc.math cimport INFINITY
from libc.string cimport memcpy, memset

from blindhand.games.books_of_time.ai.features cimport Clock
from blindhand.games.books_of_time.ai.goals cimport useless_offer
from blindhand.games.books_of_time.ai.value cimport clear_accumulator, evaluate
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

cdef int LONGEST_LINE = 48  # moves; each takes 6 kB of the C stack
cdef float TIE_BREAK = 0.002  # what a file is worth at the end, beyond its share of a point
cdef float NEARLY = 0.7  # a position searched with this much of the slack is not searched again
cdef float SLACK_SPENT = 0.5  # of what a move falls short of the best


cdef void start_planner(Planner* planner, const Net* net, int foresight) noexcept nogil:
    memset(planner, 0, sizeof(Planner))
    planner.net, planner.foresight = net, foresight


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


cdef inline uint64_t mix_in(uint64_t key, const void* data, size_t size) noexcept nogil:
    cdef uint64_t word
    cdef size_t start
    for start in range(0, size, 8):
        word = 0
        memcpy(&word, <const char*>data + start, min(size - start, <size_t>8))
        key = (key ^ word) * 0x9E3779B97F4A7C15ULL
        key ^= key >> 29
    return key


cdef uint64_t key_of(const Tables* tables, const World* blind, bint is_finished) noexcept nogil:
    cdef uint64_t key = blind.round | blind.phase << 8 | blind.mover << 10 | is_finished << 12
    if not is_finished:
        key |= blind.action_taken << 13 | blind.chronicle_used << 14
        key |= <uint64_t>chronicle_benefit(tables, blind, LEFT) << 16
        key |= <uint64_t>chronicle_benefit(tables, blind, RIGHT) << 32
        key |= <uint64_t>(blind.deck[blind.deck_size - 1] if blind.deck_size else GAP) << 48
    key = mix_in(scramble(key), mover_of(blind), sizeof(Player))
    key = mix_in(key, blind.offer, OFFER_SIZE)
    return scramble(mix_in(key, blind.steps, blind.depth * sizeof(Step))) | 1


cdef float score_now(const Planner* planner, const World* blind) noexcept nogil:
    cdef const Player* player = mover_of(blind)
    cdef Score score = final_score(planner.net.tables, player)
    cdef uint64_t noise
    if not planner.is_counter:
        return score.total + TIE_BREAK * min(player.files, 100)
    noise = scramble(key_of(planner.net.tables, blind, True) ^ planner.seed) >> 56
    return (
        score.total - score.leftovers + noise / <float>4096
        + (player.pens + player.paper + player.files) / <float>TOKENS_A_POINT
    )


cdef inline float value_of(
    const Planner* planner, const World* blind, Clock clock, Accumulator* sums
) noexcept nogil:
    clock.turns = min(clock.turns, planner.foresight)
    if planner.is_counter or (clock.turns == 0 and clock.is_finished):
        return score_now(planner, blind)
    return evaluate(planner.net, blind, clock, sums)


cdef float standing(const Planner* planner, const World* world, int seat) noexcept nogil:
    cdef World blind
    cdef Accumulator sums
    copy_world(&blind, world)
    blind.mover = seat
    blind.depth = blind.busy = 0
    clear_accumulator(planner.net, &sums)
    return value_of(planner, &blind, Clock(turns_to_begin(world, seat), True), &sums)


cdef float try_move(
    const Planner* planner, World* blind, Move move, Accumulator* sums, Move* moves, int* count
) noexcept nogil:
    cdef const Tables* tables = planner.net.tables
    cdef World after
    cdef Move later[MAX_MOVES]
    cdef int i, later_count
    cdef float best = -INFINITY
    count[0] = play_within_turn(tables, blind, move, moves)
    if blind.phase == SETUP and count[0]:  # only whole choices of three pages have a value
        for i in range(count[0]):
            copy_world(&after, blind)
            best = max(best, try_move(planner, &after, moves[i], sums, later, &later_count))
        return best
    if blind.phase == SETUP:
        preview_setup(tables, blind)
    cdef bint is_finished = count[0] == 0 and blind.depth == 0
    return value_of(planner, blind, Clock(turns_after_this(blind), is_finished), sums)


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


cdef void weigh_blind(
    const Planner* planner, const World* blind, const Accumulator* here, const Move* moves,
    int count, bint is_planning, float* values, bint* goes_on,
) noexcept nogil:
    cdef Accumulator sums
    cdef World after
    cdef Move later[MAX_MOVES]
    cdef int i, later_count, useless = -1
    for i in range(count):
        if (kind_of(moves[i]) == DONE or kind_of(moves[i]) == END) and not planner.is_learning:
            if offers_a_gift(planner.net.tables, blind, moves, count):
                values[i], goes_on[i] = -INFINITY, False
                continue
        if kind_of(moves[i]) == REFRESH:
            # It costs the same whatever goes, so only clearing out all that is useless is tried.
            if useless < 0:
                useless = useless_offer(planner.net.tables, blind)
            if argument_of(moves[i]) != useless:
                values[i], goes_on[i] = -INFINITY, False
                continue
        copy_world(&after, blind)
        sums = here[0]
        values[i] = try_move(planner, &after, moves[i], &sums, later, &later_count)
        if is_planning and turns_after_this(blind) == 0 and not planner.is_counter:
            values[i] = max(values[i], score_now(planner, &after))  # it can always stop there
        # After a refresh the choice is among pages not yet seen, which only the value can price.
        goes_on[i] = later_count > 0 and kind_of(moves[i]) != REFRESH and blind.phase != SETUP


cdef inline void look_around(
    const Planner* planner, const World* world, World* blind, Accumulator* here
) noexcept nogil:
    blindfold(planner.net.tables, world, blind)
    clear_accumulator(planner.net, here)
    if blind.phase != SETUP:
        value_of(planner, blind, Clock(turns_after_this(blind), False), here)


cdef void weigh_moves(
    const Planner* planner, const World* world, const Move* moves, int count, float* values
) noexcept nogil:
    cdef World blind
    cdef Accumulator here
    cdef bint goes_on[MAX_MOVES]
    look_around(planner, world, &blind, &here)
    weigh_blind(planner, &blind, &here, moves, count, False, values, goes_on)


cdef inline int highest(const float* values, int count) noexcept nogil:
    cdef int i, best = 0
    for i in range(1, count):
        if values[i] > values[best]:
            best = i
    return best


cdef Move policy_move(
    const Planner* planner, const World* world, const Move* moves, int count
) noexcept nogil:
    cdef float values[MAX_MOVES]
    if count == 1:
        return moves[0]
    weigh_moves(planner, world, moves, count, values)
    return moves[highest(values, count)]


cdef void follow_each(
    Planner* planner, const World* blind, const Accumulator* here, const Move* moves, int count,
    float slack, int length, Line* lines,
) noexcept nogil:
    cdef float values[MAX_MOVES]
    cdef bint goes_on[MAX_MOVES]
    cdef int i, rank
    cdef float shortfall
    weigh_blind(planner, blind, here, moves, count, True, values, goes_on)
    planner.allowance -= count
    for i in range(count):
        lines[i].move, lines[i].value, lines[i].ending = moves[i], values[i], 0
    cdef float best = values[highest(values, count)]
    for rank in range(count):
        i = highest(values, count)
        shortfall = best - values[i]
        if not shortfall <= slack or (rank and planner.allowance <= 0):
            return
        values[i] = -INFINITY
        follow(
            planner, blind, here, goes_on[i] and length < LONGEST_LINE,
            slack - SLACK_SPENT * shortfall, length + 1, &lines[i],
        )


cdef inline void follow(
    Planner* planner, const World* blind, const Accumulator* here, bint goes_on, float slack,
    int length, Line* line,
) noexcept nogil:
    """Finds where a line's first move is best taken from there."""
    cdef World after
    cdef Move moves[MAX_MOVES]
    cdef Line rest
    copy_world(&after, blind)
    cdef int count = play_within_turn(planner.net.tables, &after, line.move, moves)
    if goes_on:
        rest = best_line(planner, &after, here, moves, count, slack, length)
        line.value, line.ending = rest.value, rest.ending
    else:
        line.ending = key_of(planner.net.tables, &after, count == 0)


cdef inline bint is_among(Move move, const Move* moves, int count) noexcept nogil:
    cdef int i
    for i in range(count):
        if moves[i] == move:
            return True
    return False


cdef Line best_line(
    Planner* planner, const World* blind, const Accumulator* earlier, const Move* moves, int count,
    float slack, int length,
) noexcept nogil:
    cdef uint64_t key = key_of(planner.net.tables, blind, False)
    cdef Memory* memory = &planner.memory[(key >> 32) % MEMORY_SIZE]
    cdef int i, best = -1
    if memory.key == key and not is_among(memory.line.move, moves, count):
        memory.key = 0  # keys can collide
    if memory.key == key and memory.slack >= slack * NEARLY:
        return memory.line

    cdef Accumulator here = earlier[0]
    cdef Line lines[MAX_MOVES]
    value_of(planner, blind, Clock(turns_after_this(blind), False), &here)
    follow_each(planner, blind, &here, moves, count, slack, length, lines)
    for i in range(count):
        if not lines[i].ending:
            continue
        if best < 0 or lines[i].value > lines[best].value or lines[i].ending == lines[best].ending:
            best = i
    best = max(best, 0)
    # A wider search that ran out of allowance can find less than a narrow one did.
    if memory.key != key or lines[best].value >= memory.line.value:
        memory.line = lines[best]
    memory.key, memory.slack = key, slack
    return memory.line


cdef void plan_each(
    Planner* planner, const World* world, const Move* moves, int count, float slack, Line* lines
) noexcept nogil:
    cdef World blind
    cdef Accumulator here
    look_around(planner, world, &blind, &here)
    follow_each(planner, &blind, &here, moves, count, slack, 0, lines)


cdef Move plan(
    Planner* planner, const World* world, const Move* moves, int count, float slack
) noexcept nogil:
    cdef World blind
    cdef Accumulator blank
    blindfold(planner.net.tables, world, &blind)
    clear_accumulator(planner.net, &blank)
    return best_line(planner, &blind, &blank, moves, count, slack, 0).move
