"""The features of a seat and of its books' income. Those of objectives are in goals.pyx."""

from libc.string cimport memset

from blindhand.games.books_of_time.components.component_tables cimport (
    ALL_COLOURS, CHRONICLE_LEAVES, COLOURS, COUNT_BOARD, COUNT_NOTHING, COUNT_PAGES, MAX_LEAVES,
    MAX_PAGES, MAY_ACTIVATE, MAY_ADVANCE, MAY_CLOSE, MAY_DRAW, MAY_TURN, MAY_WRITE, NO_EFFECT,
    UNKNOWN, Colour, Count, Effect, EffectId, Goods, Grant, Page, Stack, covers,
)
from blindhand.games.books_of_time.rules.legal cimport meets_condition
from blindhand.games.books_of_time.rules.scoring cimport POINTS_A_LEAF
from blindhand.games.books_of_time.rules.world cimport (
    ACTING, ACTIVATING, ADVANCING, CHOOSING, DISCARDING, DRAWING, LEFT, OFFER_SIZE, PAYING_BONUSES,
    PLAY, WRITING, Book, Step, ability, ability_at, can_pay, chronicle_benefit, holdings,
    mover_of, pages_on_board, stack_of, tally, tokens_in,
)
from blindhand.search.bits cimport Bits, pop_lowest_bit

cdef int[TIME_MARKS] TURNS_MARKED = [1, 2, 3, 4, 5, 6, 8, 10, 13]
cdef float UNCERTAIN = 0.7  # how much of an effect counts if its condition may not hold


cdef struct Bill:
    int pens
    int paper
    int files


cdef inline void add_goods(Yield* total, Goods goods, float times) noexcept nogil:
    total.tokens += tokens_in(goods) * times * <float>0.2
    total.points += goods.points * times * <float>0.2


cdef inline void add_grant(Yield* total, float* kind, const Grant* grant, int times) noexcept nogil:
    kind[0] += times * <float>(0.5 if grant.colours == ALL_COLOURS else 0.4)
    total.tokens += times * min(tokens_in(grant.discount), 3) * <float>0.15


cdef inline void add_actions(Yield* total, int actions) noexcept nogil:
    total.tokens += 0.5 * ((actions & (MAY_ACTIVATE | MAY_CLOSE | MAY_TURN)) != 0)
    total.pages += 0.8 * ((actions & MAY_DRAW) != 0)
    total.writes += 0.8 * ((actions & MAY_WRITE) != 0)
    total.steps += 0.8 * ((actions & MAY_ADVANCE) != 0)


cdef float typical_count(const Count* count) noexcept nogil:
    cdef float each = 4 if count.kind == COUNT_PAGES else 1 if count.kind == COUNT_BOARD else 2
    if count.colours == ALL_COLOURS:
        each *= COLOURS
    return min(each / count.every, <float>count.at_most)


cdef void weigh_effects(const Tables* tables, Yields* yields) noexcept nogil:
    cdef int number, option
    cdef const Effect* effect
    cdef Yield* fixed
    cdef Terms* terms
    memset(yields, 0, sizeof(Yields))
    for number in range(tables.effect_count - 1, 0, -1):  # an effect's choices come after it
        effect = &tables.effects[number]
        fixed = &yields.fixed[number]
        add_goods(fixed, effect.price, -1)
        add_goods(fixed, effect.gain, effect.per.kind == COUNT_NOTHING)
        fixed.pages += 0.5 * effect.draw - 0.3 * effect.discard_count
        add_grant(fixed, &fixed.writes, &effect.write, effect.write.times)
        add_grant(fixed, &fixed.steps, &effect.advance, effect.advance.times)
        add_actions(fixed, effect.actions)
        for option in range(effect.options):
            add(fixed, &yields.typical[number + 1 + option], 1.2 / effect.options)
        add(&yields.typical[number], fixed, 1 if effect.is_free or effect.options else UNCERTAIN)
        if effect.per.kind != COUNT_NOTHING:
            add_goods(&yields.typical[number], effect.gain, typical_count(&effect.per))
        terms = &yields.terms[number]
        terms[0] = terms_of(effect)
        for option in range(effect.options):
            add_terms(terms, &yields.terms[number + 1 + option], 1.0 / effect.options)
    weigh_backs(tables, yields)


cdef Terms terms_of(const Effect* effect) noexcept nogil:
    cdef float times = 1 if effect.per.kind == COUNT_NOTHING else typical_count(&effect.per)
    cdef int price_lean = effect.price.pens - effect.price.paper
    return Terms(
        pens_over_paper=((effect.gain.pens - effect.gain.paper) * times - price_lean) / 4,
        files=effect.gain.files * times / 4,
        price=min(tokens_in(effect.price), 8) / <float>3,
        discards=effect.discard_count / <float>2,
        write_discount=effect.write.times * min(tokens_in(effect.write.discount), 5) / <float>4,
        step_discount=effect.advance.times * min(tokens_in(effect.advance.discount), 5) / <float>4,
        actions=(effect.actions != 0) / <float>2,
    )


cdef void weigh_backs(const Tables* tables, Yields* yields) noexcept nogil:
    """Leaves that look alike from the front get the same, so it tells of no secret."""
    cdef const Page* leaves = &tables.leaves[0]
    cdef int leaf, other, alike
    for leaf in range(tables.leaf_count):
        alike = 0
        for other in range(tables.leaf_count):
            alike += leaves[other].same_front == leaves[leaf].same_front
        for other in range(tables.leaf_count):
            if leaves[other].same_front == leaves[leaf].same_front:
                add(&yields.backs[leaf], &yields.typical[leaves[other].back], <float>1 / alike)


cdef inline void add_present(
    const Tables* tables, const Yields* yields, const Player* player, EffectId number, Yield* total
) noexcept nogil:
    """An effect as it would be for this seat now, if it could pay."""
    cdef const Effect* effect = &tables.effects[number]
    if effect.is_free or meets_condition(player, effect):
        add(total, &yields.fixed[number], 1)
        if effect.per.kind != COUNT_NOTHING:
            add_goods(total, effect.gain, min(tally(player, &effect.per), 12))


cdef inline float share(int amount, int cap, int unit) noexcept nogil:
    return min(amount, cap) / <float>unit


cdef inline int tokens_of(const Player* player) noexcept nogil:
    return player.pens + player.paper + player.files


cdef inline bint can_add(const Player* player, Bill* bill, Goods price) noexcept nogil:
    """Adds to a bill, and gives whether the seat's tokens would still cover it."""
    bill.pens += price.pens
    bill.paper += price.paper
    bill.files += price.files
    return (
        max(bill.pens - player.pens, 0) + max(bill.paper - player.paper, 0) + bill.files
        <= player.files
    )


cdef inline int writes_in_a_row(const Tables* tables, const Player* player) noexcept nogil:
    cdef Bill bill = Bill(0, 0, 0)
    cdef int slot, writes = 0
    for slot in range(tables.slot_count - 1, -1, -1):
        if player.board[slot] < MAX_PAGES:
            writes += can_add(player, &bill, tables.slots[slot])
    return writes


cdef inline void describe_purse(const Player* player, SeatFeatures* seat) noexcept nogil:
    cdef int tokens = tokens_of(player)
    seat.pens = share(player.pens, 30, 8)
    seat.paper = share(player.paper, 30, 8)
    seat.files = share(player.files, 30, 8)
    seat.first_pens = share(player.pens + player.files, 2, 2)
    seat.first_paper = share(player.paper + player.files, 2, 2)
    seat.first_tokens = share(tokens, 6, 6)
    seat.pairs = share(min(min(player.pens, player.paper) + player.files, tokens // 2), 8, 4)
    seat.first_points = share(player.points, 4, 4)


cdef inline void describe_board(
    const Tables* tables, const Yields* yields, const Player* player, SeatFeatures* seat
) noexcept nogil:
    cdef int slot, pages = 0, price = 0, affordable = 0
    for slot in range(tables.slot_count):
        if player.board[slot] < MAX_PAGES:
            pages += 1
            price += tokens_in(tables.slots[slot])
            affordable += can_pay(player, tables.slots[slot])
            add(&seat.board_bonuses, &yields.typical[tables.pages[player.board[slot]].bonus], 0.5)
    seat.board_pages = pages * <float>0.25
    seat.board_price = share(price, 30, 10)
    seat.affordable_pages = affordable * <float>0.25
    seat.can_write = affordable > 0
    seat.writes_in_a_row = writes_in_a_row(tables, player) * <float>0.25
    seat.tokens_after_writing = share(max(tokens_of(player) - price, 0), 30, 8)
    seat.board_is_crowded = max(pages + 2 - tables.slot_count, 0) * <float>0.5


cdef inline void describe_step(
    const Tables* tables, const Yields* yields, const Player* player, const Step* step,
    SeatFeatures* seat,
) noexcept nogil:
    cdef const Effect* effect = &tables.effects[step.effect]
    cdef int colour, side, page
    cdef Bits pages
    if step.kind == ACTIVATING:
        for side in range(2):
            if (step.remaining >> side) & 1:
                add_present(
                    tables, yields, player, ability(tables, player, step.book, side), &seat.due
                )
    elif step.kind == WRITING:
        seat.is_writing += step.effect == NO_EFFECT
        add_grant(&seat.due, &seat.due.writes, &effect.write, step.remaining)
    elif step.kind == ADVANCING:
        seat.is_advancing += step.effect == NO_EFFECT
        add_grant(&seat.due, &seat.due.steps, &effect.advance, step.remaining)
    elif step.kind == DRAWING:
        seat.draws_due += step.remaining * <float>0.5
    elif step.kind == ACTING:
        add_actions(&seat.due, effect.actions)
    elif step.kind == CHOOSING or step.kind == DISCARDING:
        add(&seat.due, &yields.typical[step.effect], 1)
    elif step.kind == PAYING_BONUSES:
        for colour in range(COLOURS):
            pages = step.pages[colour]
            while pages:
                page = colour * MAX_LEAVES + pop_lowest_bit(&pages)
                add(&seat.due, &yields.typical[tables.pages[page].bonus], 1)
    else:
        for colour in range(COLOURS):
            page = bonus_at(tables, &player.books[colour], player.books[colour].turned)
            add(&seat.due, &yields.typical[page], 1)


cdef void describe_seat(
    const Tables* tables, const Yields* yields, const World* world, Clock clock, SeatFeatures* seat
) noexcept nogil:
    cdef const Player* player = mover_of(world)
    cdef bint is_playing = world.phase == PLAY and not clock.is_finished
    cdef int i
    memset(seat, 0, sizeof(SeatFeatures))
    seat.turns = clock.turns / <float>CHRONICLE_LEAVES
    for i in range(TIME_MARKS):
        seat.has_turns[i] = (clock.turns >= TURNS_MARKED[i]) * <float>0.5
    seat.is_finished = clock.is_finished
    seat.rivals = (world.seats - 2) * <float>0.5
    seat.has_action = is_playing and not world.action_taken
    if is_playing and not world.chronicle_used:
        seat.has_chronicle = 1
        for i in range(2):
            add_present(
                tables, yields, player, chronicle_benefit(tables, world, i), &seat.chronicle[i]
            )
    if world.phase == PLAY and clock.turns and world.round < CHRONICLE_LEAVES:
        seat.next_chronicle = yields.backs[world.chronicle[world.round]]
    describe_purse(player, seat)
    describe_board(tables, yields, player, seat)
    for i in range(OFFER_SIZE):
        seat.unseen_offer += (world.offer[i] == UNKNOWN) * <float>0.25
    for i in range(world.depth):
        describe_step(tables, yields, player, &world.steps[i], seat)


cdef void describe_prospects(
    const Tables* tables, const Yields* yields, const World* world, int colour, Prospects* prospects
) noexcept nogil:
    cdef const Player* player = mover_of(world)
    cdef const Effect* grantor
    cdef EffectId number
    cdef int i, others = ~(1 << colour)
    memset(prospects, 0, sizeof(Prospects))
    prospects.is_busy = (world.busy >> colour) & 1
    if not prospects.is_busy:
        for i in range(2):
            number = ability(tables, player, colour, i)
            add_present(tables, yields, player, number, &prospects.spread)
            grantor = &tables.effects[number]
            prospects.unpaid_abilities += not covers(holdings(player), grantor.least_purse)
            if grantor.write.times and pages_on_board(player, grantor.write.colours & others):
                prospects.spread_writes = 1
    prospects.can_pay_step = can_pay(
        player, tables.colours[colour].prices[player.books[colour].track]
    )
    for i in range(world.depth):
        grantor = &tables.effects[world.steps[i].effect]
        if world.steps[i].kind == WRITING and (grantor.write.colours >> colour) & 1:
            prospects.may_write = 1 - prospects.is_busy
        if world.steps[i].kind == ADVANCING and (grantor.advance.colours >> colour) & 1:
            prospects.may_step = 1
    describe_climb(&tables.colours[colour], player, &player.books[colour], prospects)


cdef inline void describe_climb(
    const Colour* track, const Player* player, const Book* book, Prospects* prospects
) noexcept nogil:
    cdef Bill bill = Bill(0, 0, 0)
    cdef int height, steps = 0
    for height in range(book.track, track.top):
        steps += can_add(player, &bill, track.prices[height])
    cdef int lacking = bill.pens + bill.paper + bill.files - tokens_of(player)
    prospects.steps_in_a_row = share(steps, 8, 4)
    prospects.short_of_top = share(max(lacking, 0), 20, 12)
    if 0 < steps == track.top - book.track:
        prospects.points_if_topped_now = share(POINTS_A_LEAF * book.size, 64, 15)


cdef inline void add_spread(
    const Tables* tables, const Yields* yields, const Player* player, int colour, int turned,
    Yield* total, float times,
) noexcept nogil:
    """What counts this book alone is counted as it stands, and all else as is typical."""
    cdef const Effect* effect
    cdef EffectId number
    cdef int side
    for side in range(2):
        number = ability_at(tables, &player.books[colour], colour, turned, side)
        effect = &tables.effects[number]
        if effect.per.kind in (COUNT_NOTHING, COUNT_BOARD) or effect.per.colours != 1 << colour:
            add(total, &yields.typical[number], times)
        else:
            add(total, &yields.fixed[number], times)
            add_goods(total, effect.gain, times * min(tally(player, &effect.per), 12))


cdef inline EffectId bonus_at(const Tables* tables, const Book* book, int leaf) noexcept nogil:
    return tables.pages[book.leaves[leaf]].bonus if leaf < book.size else NO_EFFECT


cdef void describe_income(
    const Tables* tables, const Yields* yields, const Player* player, int colour, Income* income
) noexcept nogil:
    cdef const Book* book = &player.books[colour]
    cdef const Colour* track = &tables.colours[colour]
    cdef const Stack* stack = stack_of(tables, player, colour)
    cdef const Yield* typical = &yields.typical[0]
    cdef int i, price = 0, pens = 0, steps = track.top - book.track
    cdef int following = leaf_after(book)
    cdef const Terms* terms = &yields.terms[0]
    memset(income, 0, sizeof(Income))
    income.size = share(book.size, 16, 6)
    income.turned = share(book.turned, 12, 4)
    income.is_at_last_leaf = following == 0
    for i in range(2):
        add(&income.next_spread, &typical[ability_at(tables, book, colour, following, i)], 1)
        add(&income.first_spread, &typical[ability_at(tables, book, colour, 0, i)], 1)
        add_terms(&income.spread_terms, &terms[ability(tables, player, colour, i)], 1)
        add_terms(&income.next_terms, &terms[ability_at(tables, book, colour, following, i)], 1)
    income.left_page = typical[ability(tables, player, colour, LEFT)]
    for i in range(book.turned):
        add_terms(&income.closing_terms, &terms[bonus_at(tables, book, i)], 0.5)
    for i in range(book.size):
        add(&income.cycle, &typical[bonus_at(tables, book, i)], 0.5)
        if i + 1 == book.turned:
            income.closing = income.cycle
        add_spread(tables, yields, player, colour, i, &income.mean_spread, <float>1 / book.size)
    add_spread(
        tables, yields, player, colour, (following + 1) % book.size, &income.spread_after_next, 1
    )
    income.turns_to_close = share(book.size - book.turned, 8, 4)
    income.bonus = typical[bonus_at(tables, book, book.turned)]
    income.next_bonus = typical[bonus_at(tables, book, following)]

    for i in range(book.track, track.top):
        price += tokens_in(track.prices[i])
        pens += track.prices[i].pens
        add(&income.benefits_to_top, &typical[track.benefits[i]], 0.3)
    income.steps_to_top = share(steps, 10, 6)
    income.price_to_top = share(price, 40, 20)
    income.is_near_top = max(3 - steps, 0) / <float>3
    income.top_points = (steps == 0) * share(POINTS_A_LEAF * book.size, 64, 15)
    income.points_near_top = income.is_near_top * share(POINTS_A_LEAF * book.size, 64, 15)
    income.step_price = share(tokens_in(track.prices[book.track]), 10, 4)
    income.pens_to_top = share(pens, 30, 15)
    price = tokens_in(track.prices[book.track])
    price += tokens_in(track.prices[min(book.track + 1, <int>track.top)])
    income.price_of_two_steps = share(price, 20, 8)
    income.tiles_left = (stack.tile_count - book.tiles_gone) / <float>3
    income.step_benefit = typical[track.benefits[book.track]]
    if steps > 1 and book.tiles_gone < stack.tile_count:
        for i in range(stack.benefit_count):
            add(&income.tile_benefit, &typical[stack.benefits[i]], 1.0 / stack.benefit_count)
