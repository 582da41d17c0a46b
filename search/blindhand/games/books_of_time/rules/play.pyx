"""The rules, from set-up to the last event phase. See also legal.pyx and scoring.pyx.

What a turn has begun and not finished is a stack of steps. A move answers the top step, or the
turn itself if there is none, and may push more. A step with nothing to decide finishes itself.
"""

from libc.stdint cimport uint32_t
from libc.string cimport memmove, memset

from blindhand.games.books_of_time.components.component_tables cimport (
    CHRONICLE_LEAVES, COLOURS, COUNT_NOTHING, GAP, HAND_SIZE, MAX_LEAVES, NO_EFFECT, UNKNOWN,
    Effect, EffectId, Page, PageId, colour_of,
)
from blindhand.games.books_of_time.rules.legal cimport is_usable, list_moves
from blindhand.games.books_of_time.rules.pages cimport (
    lift, push_onto_board, refill_offer, take_from_deck,
)
from blindhand.games.books_of_time.rules.world cimport (
    ACTING, ACTIVATE, ACTIVATING, ADVANCE, ADVANCING, AWAITING_CURRENT_BONUSES, BONUS, CHOOSE,
    CHOOSING, CHRONICLE, CLOSE, DEEPEST_GRANT, DISCARD, DISCARDING, DONE, DRAW, DRAW_TOP, DRAWING,
    KEEP, LEFT, MOVE_BITS, OFFER_SIZE, OVER, PAGES_A_DRAW, PAYING_BONUSES, PAYMENT_BITS, PLAY,
    REFRESH, REFRESH_POINTS, RIGHT, SETUP, SETUP_BONUSES, SETUP_CHOICES, START, STEP_OPTIONS, TURN,
    WRITE, WRITING, Book, Player, Step, ability, add_page, argument_of, chronicle_benefit,
    discounted, kind_of, mover_of, pick, stack_of, tally, top_step, total_rounds,
)
from blindhand.search.bits cimport Bits, pop_lowest_bit


# Pages.

cdef void replace_offer(World* world, int places) noexcept nogil:
    cdef int place, page
    cdef bint is_chosen
    for place in range(OFFER_SIZE):
        page, is_chosen = world.offer[place], (places >> place) & 1
        add_page(world.discards, pick(is_chosen, page, GAP))
        world.offer[place] = pick(is_chosen, GAP, page)
    refill_offer(world)


cdef void insert(const Tables* tables, Player* player, PageId page) noexcept nogil:
    cdef Book* book = &player.books[colour_of(page)]
    cdef PageId* place = &book.leaves[book.turned]
    memmove(place + 1, place, book.size - book.turned)
    place[0] = page
    book.size += 1
    book.symbols[tables.pages[page].symbol] += 1


# Effects.

cdef inline Step* push(World* world, int kind, EffectId effect, int remaining) noexcept nogil:
    cdef Step* step = &world.steps[world.depth]
    world.depth += 1
    memset(step, 0, sizeof(Step))
    step.kind = kind
    step.effect = effect
    step.remaining = remaining
    return step


cdef inline void push_if(
    World* world, bint is_due, int kind, EffectId effect, int remaining
) noexcept nogil:
    push(world, kind, effect, remaining)
    world.depth -= not is_due


cdef inline void pay(Player* player, Goods price, Move move) noexcept nogil:
    """Pens and paper go before files, except where the move names its payment."""
    cdef int files_for_pens = (move >> MOVE_BITS) & ((1 << PAYMENT_BITS) - 1)
    cdef int files_for_paper = move >> (MOVE_BITS + PAYMENT_BITS)
    cdef int pens = min(player.pens, price.pens - files_for_pens)
    cdef int paper = min(player.paper, price.paper - files_for_paper)
    player.pens -= pens
    player.paper -= paper
    player.files -= price.files + price.pens - pens + price.paper - paper
    player.points -= price.points


cdef inline void gain(Player* player, const Effect* effect) noexcept nogil:
    cdef int times = 1 if effect.per.kind == COUNT_NOTHING else tally(player, &effect.per)
    player.pens += effect.gain.pens * times
    player.paper += effect.gain.paper * times
    player.files += effect.gain.files * times
    player.points += effect.gain.points * times


cdef void reward(const Tables* tables, World* world, EffectId number) noexcept nogil:
    """Gives what an effect gives. Its later parts go on the stack first."""
    cdef const Effect* effect = &tables.effects[number]
    gain(mover_of(world), effect)
    if effect.is_instant or world.depth > DEEPEST_GRANT:
        return
    push_if(world, effect.actions != 0, ACTING, number, 0)
    push_if(world, effect.advance.times != 0, ADVANCING, number, effect.advance.times)
    push_if(world, effect.write.times != 0, WRITING, number, effect.write.times)
    push_if(world, effect.draw != 0, DRAWING, number, effect.draw)


cdef inline void use(const Tables* tables, World* world, EffectId number, Move move) noexcept nogil:
    """Pays an effect's tokens and points, and starts it."""
    cdef const Effect* effect = &tables.effects[number]
    pay(mover_of(world), effect.price, move)
    if effect.options:
        push(world, CHOOSING, number, 0)
    elif effect.discard_count:
        push(world, DISCARDING, number, effect.discard_count)
    else:
        reward(tables, world, number)


cdef void receive(const Tables* tables, World* world, EffectId number) noexcept nogil:
    """Hands over a bonus or benefit. One with a price is offered, not imposed."""
    cdef const Effect* effect = &tables.effects[number]
    if effect.options | effect.discard_count | (effect.least_purse != 0):
        push(world, CHOOSING, number, 0)
    elif effect.is_free or is_usable(tables, mover_of(world), number):
        reward(tables, world, number)


# Books.

cdef inline void owe_bonus(const Tables* tables, World* world, PageId page) noexcept nogil:
    """Adds to the top step, which is PAYING_BONUSES."""
    cdef const Effect* bonus = &tables.effects[tables.pages[page].bonus]
    if bonus.is_plain:
        gain(mover_of(world), bonus)
    else:
        add_page(top_step(world).pages, page)


cdef inline void drop_if_paid(World* world) noexcept nogil:
    """The same step is over at once if no bonus was added to it."""
    cdef const uint32_t* pages = top_step(world).pages
    world.depth -= not pages[0] | pages[1] | pages[2]


cdef void close_book(const Tables* tables, World* world, Book* book) noexcept nogil:
    cdef int leaf
    for leaf in range(book.turned):
        owe_bonus(tables, world, book.leaves[leaf])
    book.turned = 0


cdef void turn_leaves(const Tables* tables, World* world, int colours) noexcept nogil:
    cdef int colour
    cdef Book* book
    push(world, PAYING_BONUSES, NO_EFFECT, 0)
    for colour in range(COLOURS):
        book = &mover_of(world).books[colour]
        if not (colours >> colour) & 1:
            continue
        if book.turned + 1 < book.size + world.plays_last_spread:
            book.turned += 1
        else:
            book.turned = book.size
            close_book(tables, world, book)
    drop_if_paid(world)


cdef void finish_step(const Tables* tables, World* world) noexcept nogil:
    cdef Step step = top_step(world)[0]
    cdef int colour
    cdef Bits pages
    cdef Book* book
    world.depth -= 1
    if step.kind == ACTIVATING:
        world.busy &= ~(1 << step.book)
        turn_leaves(tables, world, 1 << step.book)
    elif step.kind == AWAITING_CURRENT_BONUSES:
        push(world, PAYING_BONUSES, NO_EFFECT, 0)
        for colour in range(COLOURS):
            book = &mover_of(world).books[colour]
            if book.turned < book.size:
                owe_bonus(tables, world, book.leaves[book.turned])
        drop_if_paid(world)
    elif step.kind == PAYING_BONUSES:  # with no order to choose
        for colour in range(COLOURS):
            pages = step.pages[colour]
            while pages:
                receive(
                    tables, world, tables.pages[colour * MAX_LEAVES + pop_lowest_bit(&pages)].bonus
                )


# Moves.

cdef inline EffectId step_benefit(
    const Tables* tables, const Player* player, int argument
) noexcept nogil:
    cdef int colour = argument // STEP_OPTIONS, option = argument % STEP_OPTIONS
    cdef EffectId of_tile = stack_of(tables, player, colour).benefits[max(option - 1, 0)]
    cdef EffectId of_space = tables.colours[colour].benefits[player.books[colour].track]
    return pick(option == 0, of_space, of_tile)


cdef inline EffectId chosen(const Tables* tables, const World* world, int option) noexcept nogil:
    cdef EffectId offered = top_step(world).effect
    return offered + 1 + option if tables.effects[offered].options else offered


cdef EffectId effect_of(const Tables* tables, const World* world, Move move) noexcept nogil:
    cdef const Player* player = mover_of(world)
    cdef int kind = kind_of(move), argument = argument_of(move)
    if kind == CHRONICLE:
        return chronicle_benefit(tables, world, argument)
    if kind == ACTIVATE:
        return ability(tables, player, argument >> 1, argument & 1)
    if kind == WRITE:
        return tables.pages[player.board[argument]].bonus
    if kind == ADVANCE:
        return step_benefit(tables, player, argument)
    if kind == BONUS:
        return tables.pages[argument].bonus
    return chosen(tables, world, argument) if kind == CHOOSE else NO_EFFECT


cdef inline const Effect* grantor(const Tables* tables, const World* world) noexcept nogil:
    if world.depth and top_step(world).kind != ACTING:
        return &tables.effects[top_step(world).effect]
    return &tables.effects[NO_EFFECT]


cdef inline Goods write_price(const Tables* tables, const World* world, int slot) noexcept nogil:
    return discounted(tables.slots[slot], grantor(tables, world).write.discount)


cdef inline Goods step_price(const Tables* tables, const World* world, int colour) noexcept nogil:
    cdef Goods price = tables.colours[colour].prices[mover_of(world).books[colour].track]
    return discounted(price, grantor(tables, world).advance.discount)


cdef Goods price_of(const Tables* tables, const World* world, Move move) noexcept nogil:
    cdef int kind = kind_of(move), argument = argument_of(move)
    if kind == WRITE:
        return write_price(tables, world, argument)
    if kind == ADVANCE:
        return step_price(tables, world, argument // STEP_OPTIONS)
    if kind == CHRONICLE or kind == ACTIVATE or kind == CHOOSE:
        return tables.effects[effect_of(tables, world, move)].price
    return Goods(0, 0, 0, REFRESH_POINTS if kind == REFRESH else 0)


cdef inline void begin_action(World* world) noexcept nogil:
    if world.depth:
        world.depth -= 1  # the step that granted it
    else:
        world.action_taken = True


cdef inline Step* continue_action(World* world, int kind, int remaining) noexcept nogil:
    """The step that a move belongs to, which the first move of an action opens."""
    if world.depth and top_step(world).kind == kind:
        return top_step(world)
    begin_action(world)
    return push(world, kind, NO_EFFECT, remaining)


cdef inline void count_off(World* world, Step* step) noexcept nogil:
    """A step with nothing remaining from the start has no limit."""
    world.depth -= step.remaining == 1
    step.remaining -= step.remaining > 0


cdef inline void apply(const Tables* tables, World* world, Move move) noexcept nogil:
    cdef Player* player = mover_of(world)
    cdef int kind = kind_of(move), argument = argument_of(move)
    cdef EffectId effect
    cdef Step* step
    cdef Book* book
    if kind == START or kind == KEEP:
        player.chosen[player.chosen_count] = argument
        player.chosen_count += 1
    elif kind == CHRONICLE:
        world.chronicle_used = True
        use(tables, world, chronicle_benefit(tables, world, argument), move)
    elif kind == ACTIVATE:
        step = continue_action(world, ACTIVATING, 1 << LEFT | 1 << RIGHT)
        step.book = argument >> 1
        step.remaining &= ~(1 << (argument & 1))
        world.busy |= 1 << step.book
        use(tables, world, ability(tables, player, step.book, argument & 1), move)
    elif kind == WRITE:
        pay(player, write_price(tables, world, argument), move)
        count_off(world, continue_action(world, WRITING, 0))
        effect = tables.pages[player.board[argument]].bonus
        insert(tables, player, lift(&player.board[argument]))
        receive(tables, world, effect)
    elif kind == CLOSE:
        begin_action(world)
        push(world, PAYING_BONUSES, NO_EFFECT, 0)
        close_book(tables, world, &player.books[argument])
        drop_if_paid(world)
    elif kind == DRAW or kind == DRAW_TOP:
        count_off(world, continue_action(world, DRAWING, PAGES_A_DRAW))
        push_onto_board(
            tables, world, lift(&world.offer[argument]) if kind == DRAW else take_from_deck(world)
        )
        refill_offer(world)
    elif kind == REFRESH:
        player.points -= REFRESH_POINTS
        continue_action(world, DRAWING, PAGES_A_DRAW)
        replace_offer(world, argument)
    elif kind == ADVANCE:
        pay(player, step_price(tables, world, argument // STEP_OPTIONS), move)
        count_off(world, continue_action(world, ADVANCING, 0))
        effect = step_benefit(tables, player, argument)
        book = &player.books[argument // STEP_OPTIONS]
        book.track += book.track < tables.colours[argument // STEP_OPTIONS].top
        book.tiles_gone += argument % STEP_OPTIONS != 0
        receive(tables, world, effect)
    elif kind == TURN:
        begin_action(world)
        push(world, AWAITING_CURRENT_BONUSES, NO_EFFECT, 0)
        turn_leaves(tables, world, argument)
    elif kind == BONUS:
        top_step(world).pages[colour_of(argument)] ^= (<uint32_t>1) << (argument % MAX_LEAVES)
        receive(tables, world, tables.pages[argument].bonus)
    elif kind == CHOOSE:
        effect = chosen(tables, world, argument)
        world.depth -= 1
        use(tables, world, effect, move)
    elif kind == DISCARD:
        step = top_step(world)
        add_page(world.discards, lift(&player.board[argument]))
        count_off(world, step)
        if step.remaining == 0:
            reward(tables, world, step.effect)
    elif kind == DONE:
        finish_step(tables, world)
    else:
        world.chronicle_used = True


cdef inline int settle(const Tables* tables, World* world, Move* moves) noexcept nogil:
    if world.action_taken & world.chronicle_used & (world.depth == 0):
        return 0
    cdef int count = list_moves(tables, world, moves)
    while count == 0 and world.depth:
        finish_step(tables, world)
        count = list_moves(tables, world, moves)
    return count


cdef int play_within_turn(
    const Tables* tables, World* world, Move move, Move* moves
) noexcept nogil:
    apply(tables, world, move)
    return settle(tables, world, moves)


cdef int play_move(const Tables* tables, World* world, Move move, Move* moves) noexcept nogil:
    cdef int count = play_within_turn(tables, world, move, moves)
    return count if count else pass_turn(tables, world, moves)


# Rounds.

cdef void lay_out_choices(const Tables* tables, World* world, Player* player) noexcept nogil:
    cdef PageId first = lift(&player.hand[player.chosen[0]])
    cdef int place
    insert(tables, player, first)
    player.board[0] = lift(&player.hand[player.chosen[1]])
    player.board[1] = lift(&player.hand[player.chosen[2]])
    for place in range(HAND_SIZE):
        add_page(world.discards, lift(&player.hand[place]))
    memset(player.chosen, 0, SETUP_CHOICES)
    player.chosen_count = 0
    if tables.effects[tables.pages[first].bonus].is_plain:
        gain(player, &tables.effects[tables.pages[first].bonus])


cdef void receive_setup_bonus(const Tables* tables, World* world) noexcept nogil:
    """The page written at set-up is the one common page that leads a book."""
    cdef int colour
    cdef const Page* page
    for colour in range(COLOURS):
        if mover_of(world).books[colour].size > tables.colours[colour].starting_count:
            page = &tables.pages[mover_of(world).books[colour].leaves[0]]
            if not tables.effects[page.bonus].is_plain:
                receive(tables, world, page.bonus)
            return


cdef int begin_setup_bonus(const Tables* tables, World* world, Move* moves) noexcept nogil:
    receive_setup_bonus(tables, world)
    return settle(tables, world, moves)


cdef void preview_setup(const Tables* tables, World* world) noexcept nogil:
    lay_out_choices(tables, world, mover_of(world))
    memset(world.offer, UNKNOWN, OFFER_SIZE)
    world.phase = SETUP_BONUSES
    receive_setup_bonus(tables, world)


cdef void end_round(const Tables* tables, World* world) noexcept nogil:
    cdef int seat
    if world.phase == SETUP:
        for seat in range(world.seats):
            lay_out_choices(tables, world, &world.players[seat])
        refill_offer(world)
        world.phase = SETUP_BONUSES
    elif world.phase == SETUP_BONUSES:
        world.phase = PLAY
    elif world.round + 1 == total_rounds(world):
        world.round = CHRONICLE_LEAVES
        world.phase = OVER
    else:
        world.round += 1
        world.start_seat = (world.start_seat + world.rotates_start) % world.seats
        world.mover = world.start_seat


cdef int pass_turn(const Tables* tables, World* world, Move* moves) noexcept nogil:
    cdef int count = 0
    while count == 0 and world.phase != OVER:
        world.action_taken = world.chronicle_used = False
        world.mover = world.mover + 1 if world.mover + 1 < world.seats else 0
        if world.mover == world.start_seat:
            end_round(tables, world)
        if world.phase == SETUP_BONUSES:
            receive_setup_bonus(tables, world)
        count = settle(tables, world, moves)
    return count
