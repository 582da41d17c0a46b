"""The half of the rules that says which moves are legal.

A move is written down and then counted only if it is legal, which spares the processor a branch
that it could not predict.
"""

from blindhand.games.books_of_time.components.component_tables cimport (
    ALL_COLOURS, ANY_ACTION, COLOURS, HAND_SIZE, MAX_LEAVES, MAY_ACTIVATE, MAY_ADVANCE, MAY_CLOSE,
    MAY_DRAW, MAY_TURN, MAY_WRITE, NO_EFFECT, Colour, Grant, Purse, Stack, colour_of, covers,
    least_purse,
)
from blindhand.games.books_of_time.rules.world cimport (
    ACTING, ACTIVATE, ACTIVATING, ADVANCE, ADVANCING, BONUS, CHOOSE, CHOOSING, CHRONICLE, CLOSE,
    DISCARD, DISCARDING, DONE, DRAW, DRAW_TOP, DRAWING, END, KEEP, OFFER_SIZE, PAYING_BONUSES, PLAY,
    REFRESH, REFRESH_POINTS, SETUP, SETUP_CHOICES, START, STEP_OPTIONS, TURN, WRITE, WRITING, Book,
    Step, ability, can_draw_top, can_pay, chronicle_benefit, discounted, holdings, is_gap,
    make_move, mover_of, pages_on_board, tally, top_step,
)
from blindhand.search.bits cimport Bits, pop_lowest_bit


cdef bint meets_condition(const Player* player, const Effect* effect) noexcept nogil:
    cdef int colour
    if effect.board_needs[<int>COLOURS]:
        if pages_on_board(player, ALL_COLOURS) < effect.board_needs[<int>COLOURS]:
            return False
        for colour in range(COLOURS):
            if effect.board_needs[colour] > pages_on_board(player, 1 << colour):
                return False
    return not effect.at_least or tally(player, &effect.counted) >= effect.at_least


cdef bint is_usable(const Tables* tables, const Player* player, EffectId number) noexcept nogil:
    cdef const Effect* effect = &tables.effects[number]
    cdef int option
    if effect.options:
        for option in range(effect.options):
            if is_usable(tables, player, number + 1 + option):
                return True
        return False
    return (number != NO_EFFECT) & can_pay(player, effect.price) & meets_condition(player, effect)


cdef inline bint can_use(
    const Tables* tables, const Player* player, Purse held, EffectId number
) noexcept nogil:
    """`is_usable`, by a short way for most effects."""
    cdef const Effect* effect = &tables.effects[number]
    if effect.is_conditional:
        return is_usable(tables, player, number)
    return (number != NO_EFFECT) & covers(held, effect.least_purse)


cdef inline Move* add_if(Move* end, bint legal, int kind, int argument) noexcept nogil:
    end[0] = make_move(kind, argument)
    return end + legal


cdef inline Move* add_run(Move* end, int count, int most, int kind, int first) noexcept nogil:
    """Moves with one argument after another."""
    cdef int i
    for i in range(most):
        end[i] = make_move(kind, first + i)
    return end + count


cdef inline Move* add_abilities(
    const Tables* tables, const Player* player, Purse held, int colour, int sides, Move* end
) noexcept nogil:
    cdef int side
    cdef bint usable
    for side in range(2):
        usable = can_use(tables, player, held, ability(tables, player, colour, side))
        end = add_if(end, usable & (sides >> side), ACTIVATE, colour * 2 + side)
    return end


cdef inline Move* add_writes(
    const Tables* tables, const World* world, Purse held, const Grant* grant, Move* end
) noexcept nogil:
    """With no grant, any colour is written at full price."""
    cdef const Player* player = mover_of(world)
    cdef int slot, colours = (grant.colours if grant else ALL_COLOURS) & ~world.busy
    cdef Purse least
    for slot in range(tables.slot_count):
        least = tables.least_purses[slot]
        if grant:
            least = least_purse(discounted(tables.slots[slot], grant.discount))
        end = add_if(
            end, covers(held, least) & (colours >> colour_of(player.board[slot])), WRITE, slot
        )
    return end


cdef inline Move* add_advances(
    const Tables* tables, const Player* player, Purse held, const Grant* grant, Move* end
) noexcept nogil:
    cdef int colour, count
    cdef const Book* book
    cdef const Colour* track
    cdef const Stack* stack
    cdef bint is_open, may_discard
    for colour in range(COLOURS):
        book = &player.books[colour]
        track = &tables.colours[colour]
        stack = &track.stacks[book.stack]
        if grant:
            is_open = covers(
                held, least_purse(discounted(track.prices[book.track], grant.discount))
            )
            is_open &= grant.colours >> colour
        else:
            is_open = covers(held, track.least_purses[book.track])
        may_discard = (book.track + 1 < track.top) & (book.tiles_gone < stack.tile_count)
        count = is_open * (1 + may_discard * stack.benefit_count)
        end = add_run(end, count, STEP_OPTIONS, ADVANCE, colour * STEP_OPTIONS)
    return end


cdef inline Move* add_draws(const World* world, Move* end) noexcept nogil:
    cdef int place
    for place in range(OFFER_SIZE):
        end = add_if(end, not is_gap(world.offer[place]), DRAW, place)
    return add_if(end, can_draw_top(world), DRAW_TOP, 0)


cdef inline Move* add_subsets(Move* end, bint legal, int whole, int size, int kind) noexcept nogil:
    """Of some out of `size` things, which is nearly always all of them."""
    if whole == (1 << size) - 1:
        return add_run(end, legal * whole, 1 << size, kind, 1)
    cdef int part = whole & -whole
    while part:
        end = add_if(end, legal, kind, part)
        part = (part - whole) & whole
    return end


cdef inline Move* add_actions(
    const Tables* tables, const World* world, Purse held, int actions, Move* end
) noexcept nogil:
    cdef const Player* player = mover_of(world)
    cdef int colour, place, offered = 0, idle = ALL_COLOURS & ~world.busy
    if actions & MAY_ACTIVATE:
        for colour in range(COLOURS):
            end = add_abilities(tables, player, held, colour, 3 * ((idle >> colour) & 1), end)
    if actions & MAY_WRITE:
        end = add_writes(tables, world, held, NULL, end)
    if actions & MAY_CLOSE:
        for colour in range(COLOURS):
            end = add_if(end, (idle >> colour) & (player.books[colour].turned > 0), CLOSE, colour)
    if actions & MAY_DRAW:
        end = add_draws(world, end)
        for place in range(OFFER_SIZE):
            offered |= (not is_gap(world.offer[place])) << place
        end = add_subsets(end, player.points >= REFRESH_POINTS, offered, OFFER_SIZE, REFRESH)
    if actions & MAY_ADVANCE:
        end = add_advances(tables, player, held, NULL, end)
    if actions & MAY_TURN:
        end = add_subsets(end, True, idle, COLOURS, TURN)
    return end


cdef Move* add_bonuses(const Tables* tables, const Step* step, Move* moves) noexcept nogil:
    """Nothing, unless their order can matter."""
    cdef int colour, page
    cdef Bits pages
    cdef Move* end = moves
    cdef bint all_instant = True
    for colour in range(COLOURS):
        pages = step.pages[colour]
        while pages:
            page = colour * MAX_LEAVES + pop_lowest_bit(&pages)
            all_instant &= tables.effects[tables.pages[page].bonus].is_instant
            end = add_if(end, True, BONUS, page)
    return moves if all_instant or end == moves + 1 else end


cdef Move* add_step_moves(const Tables* tables, const World* world, Move* moves) noexcept nogil:
    cdef const Player* player = mover_of(world)
    cdef const Step* step = top_step(world)
    cdef const Effect* effect = &tables.effects[step.effect]
    cdef Move* end = moves
    cdef int option, slot, colours
    cdef Purse held
    if step.kind == DRAWING:
        end = add_draws(world, end)  # the action takes exactly two, but a grant may be declined
        return add_if(end, (end != moves) & (step.effect != NO_EFFECT), DONE, 0)
    held = holdings(player)
    if step.kind == PAYING_BONUSES:
        return add_bonuses(tables, step, end)
    elif step.kind == DISCARDING:
        colours = effect.discards[step.remaining - 1]
        for slot in range(tables.slot_count):
            end = add_if(end, (colours >> colour_of(player.board[slot])) & 1, DISCARD, slot)
        return end
    elif step.kind == ACTIVATING:
        end = add_abilities(tables, player, held, step.book, step.remaining, end)
    elif step.kind == WRITING:
        end = add_writes(tables, world, held, &effect.write, end)
    elif step.kind == ADVANCING:
        end = add_advances(tables, player, held, &effect.advance, end)
    elif step.kind == ACTING:
        end = add_actions(tables, world, held, effect.actions, end)
    elif step.kind == CHOOSING:
        if not effect.options:
            end = add_if(end, is_usable(tables, player, step.effect), CHOOSE, 0)
        for option in range(effect.options):
            end = add_if(end, is_usable(tables, player, step.effect + 1 + option), CHOOSE, option)
    return add_if(end, end != moves, DONE, 0)


cdef Move* add_turn_moves(const Tables* tables, const World* world, Move* moves) noexcept nogil:
    cdef Move* end = moves
    cdef const Player* player = mover_of(world)
    cdef Purse held = holdings(player)
    cdef int side
    cdef bint usable
    if not world.chronicle_used:
        for side in range(2):
            usable = can_use(tables, player, held, chronicle_benefit(tables, world, side))
            end = add_if(end, usable, CHRONICLE, side)
    if world.action_taken:
        return add_if(end, end != moves, END, 0)
    return add_actions(tables, world, held, ANY_ACTION, end)


cdef Move* add_setup_moves(const Player* player, Move* end) noexcept nogil:
    cdef int place, taken = 0
    if player.chosen_count == SETUP_CHOICES:
        return end
    for place in range(player.chosen_count):
        taken |= 1 << player.chosen[place]
    for place in range(HAND_SIZE):
        end = add_if(end, not (taken >> place) & 1, KEEP if taken else START, place)
    return end


cdef int list_moves(const Tables* tables, const World* world, Move* moves) noexcept nogil:
    if world.depth:
        return add_step_moves(tables, world, moves) - moves
    if world.phase == PLAY:
        return add_turn_moves(tables, world, moves) - moves
    if world.phase == SETUP:
        return add_setup_moves(mover_of(world), moves) - moves
    return 0
