"""The half of the rules that says which moves are legal.

A move is written down and then counted only if it is legal, which spares the processor a branch
that it could not predict.
"""

from blindhand.games.books_of_time.components.component_tables cimport (
    ALL_COLOURS, ANY_ACTION, COLOURS, HAND_SIZE, MAX_LEAVES, MAY_ACTIVATE, MAY_ADVANCE, MAY_CLOSE,
    MAY_DRAW, MAY_TURN, MAY_WRITE, NO_EFFECT, Grant, Stack, colour_of,
)
from blindhand.games.books_of_time.rules.world cimport (
    ACTING, ACTIVATE, ACTIVATING, ADVANCE, ADVANCING, BONUS, CHOOSE, CHOOSING, CHRONICLE, CLOSE,
    DISCARD, DISCARDING, DONE, DRAW, DRAW_TOP, DRAWING, END, KEEP, LEFT, OFFER_SIZE, PAYING_BONUSES,
    PLAY, REFRESH, REFRESH_POINTS, RIGHT, SETUP, SETUP_CHOICES, START, STEP_OPTIONS, TURN, WRITE,
    WRITING, Book, Step, ability, can_draw_top, can_pay, chronicle_benefit, discounted, is_gap,
    make_move, mover_of, pages_on_board, stack_of, tally, top_step,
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
    if effect.is_free:
        return number != NO_EFFECT
    if effect.options:
        for option in range(effect.options):
            if is_usable(tables, player, number + 1 + option):
                return True
        return False
    return can_pay(player, effect.price) and meets_condition(player, effect)


cdef inline Move* add_if(Move* end, bint legal, int kind, int argument) noexcept nogil:
    end[0] = make_move(kind, argument)
    return end + legal


cdef inline Move* add_abilities(
    const Tables* tables, const Player* player, int colour, int sides, Move* end
) noexcept nogil:
    cdef int side
    for side in range(2):
        if (sides >> side) & 1:
            end = add_if(
                end, is_usable(tables, player, ability(tables, player, colour, side)),
                ACTIVATE, colour * 2 + side,
            )
    return end


cdef inline Move* add_writes(
    const Tables* tables, const World* world, const Grant* grant, Move* end
) noexcept nogil:
    cdef const Player* player = mover_of(world)
    cdef int slot, colours = grant.colours & ~world.busy
    cdef bint affordable
    for slot in range(tables.slot_count):
        affordable = can_pay(player, discounted(tables.slots[slot], grant.discount))
        end = add_if(end, affordable & (colours >> colour_of(player.board[slot])), WRITE, slot)
    return end


cdef inline Move* add_advances(
    const Tables* tables, const Player* player, const Grant* grant, Move* end
) noexcept nogil:
    cdef int colour, benefit
    cdef const Book* book
    cdef const Stack* stack
    for colour in range(COLOURS):
        book = &player.books[colour]
        if not (grant.colours >> colour) & 1:
            continue
        if not can_pay(
            player, discounted(tables.colours[colour].prices[book.track], grant.discount)
        ):
            continue
        end = add_if(end, True, ADVANCE, colour * STEP_OPTIONS)
        stack = stack_of(tables, player, colour)
        if book.track + 1 < tables.colours[colour].top and book.tiles_gone < stack.tile_count:
            for benefit in range(stack.benefit_count):
                end = add_if(end, True, ADVANCE, colour * STEP_OPTIONS + 1 + benefit)
    return end


cdef inline Move* add_draws(const World* world, Move* end) noexcept nogil:
    cdef int place
    for place in range(OFFER_SIZE):
        end = add_if(end, not is_gap(world.offer[place]), DRAW, place)
    return add_if(end, can_draw_top(world), DRAW_TOP, 0)


cdef inline Move* add_subsets(int whole, int kind, Move* end) noexcept nogil:
    cdef int part = whole & -whole
    while part:
        end = add_if(end, True, kind, part)
        part = (part - whole) & whole
    return end


cdef Move* add_actions(
    const Tables* tables, const World* world, int actions, Move* end
) noexcept nogil:
    cdef const Player* player = mover_of(world)
    cdef const Effect* ungranted = &tables.effects[NO_EFFECT]  # any colour, at full price
    cdef int colour, place, offered = 0, idle = ALL_COLOURS & ~world.busy
    if actions & MAY_ACTIVATE:
        for colour in range(COLOURS):
            if (idle >> colour) & 1:
                end = add_abilities(tables, player, colour, 1 << LEFT | 1 << RIGHT, end)
    if actions & MAY_WRITE:
        end = add_writes(tables, world, &ungranted.write, end)
    if actions & MAY_CLOSE:
        for colour in range(COLOURS):
            end = add_if(end, (idle >> colour) & (player.books[colour].turned > 0), CLOSE, colour)
    if actions & MAY_DRAW:
        end = add_draws(world, end)
        if player.points >= REFRESH_POINTS:
            for place in range(OFFER_SIZE):
                offered |= (not is_gap(world.offer[place])) << place
            end = add_subsets(offered, REFRESH, end)
    if actions & MAY_ADVANCE:
        end = add_advances(tables, player, &ungranted.advance, end)
    if actions & MAY_TURN:
        end = add_subsets(idle, TURN, end)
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
    if step.kind == PAYING_BONUSES:
        return add_bonuses(tables, step, end)
    if step.kind == DISCARDING:
        colours = effect.discards[step.remaining - 1]
        for slot in range(tables.slot_count):
            end = add_if(end, (colours >> colour_of(player.board[slot])) & 1, DISCARD, slot)
        return end
    if step.kind == DRAWING:
        end = add_draws(world, end)
        if step.effect == NO_EFFECT:  # the action takes exactly two
            return end
    elif step.kind == ACTIVATING:
        end = add_abilities(tables, player, step.book, step.remaining, end)
    elif step.kind == WRITING:
        end = add_writes(tables, world, &effect.write, end)
    elif step.kind == ADVANCING:
        end = add_advances(tables, player, &effect.advance, end)
    elif step.kind == ACTING:
        end = add_actions(tables, world, effect.actions, end)
    elif step.kind == CHOOSING:
        if not effect.options:
            end = add_if(end, is_usable(tables, player, step.effect), CHOOSE, 0)
        for option in range(effect.options):
            end = add_if(end, is_usable(tables, player, step.effect + 1 + option), CHOOSE, option)
    return add_if(end, end != moves, DONE, 0)


cdef Move* add_turn_moves(const Tables* tables, const World* world, Move* moves) noexcept nogil:
    cdef Move* end = moves
    cdef int side
    if not world.chronicle_used:
        for side in range(2):
            end = add_if(
                end, is_usable(tables, mover_of(world), chronicle_benefit(tables, world, side)),
                CHRONICLE, side,
            )
    if world.action_taken:
        return add_if(end, end != moves, END, 0)
    return add_actions(tables, world, ANY_ACTION, end)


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
