# The state of a game, the codes of its moves, and what can be read straight off them.

from libc.stddef cimport size_t
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy

from blindhand.games.books_of_time.components.component_tables cimport (
    CHRONICLE_LEAVES, COLOURS, COUNT_BOARD, COUNT_DIFFERENT_SYMBOLS, COUNT_PAGES, COUNT_STEPS,
    COUNT_SYMBOL, GAP, HAND_SIZE, MAX_LEAVES, MAX_PAGES, MAX_SLOTS, MAX_SYMBOLS, Count, EffectId,
    Goods, Page, PageId, Purse, Stack, Tables, colour_of, covers, least_purse, purse_of,
)
from blindhand.search.rng cimport Rng
from blindhand.search.rules cimport Move

cpdef enum:  # Python reads these too
    MAX_PLAYERS = 4
    SETUP_CHOICES = 3
    OFFER_SIZE = 4
    PAGES_A_DRAW = 2
    REFRESH_POINTS = 2
    ARGUMENT_BITS = 7
    MOVE_BITS = 11  # above them, a named payment: files in place of pens, then of paper
    PAYMENT_BITS = 6
    STEP_OPTIONS = 8  # room in an ADVANCE for the benefits of one colour

cdef enum:
    MAX_MOVES = 96  # an action has at most 62 first moves, and there can be a bonus a page
    DEEPEST_GRANT = 24  # with more steps unfinished, an effect gives only tokens and points
    MAX_STEPS = 40  # room for what can be added to that, or to the 32 that the wire allows
    LEFT = 0
    RIGHT = 1

cpdef enum Phase:
    SETUP
    SETUP_BONUSES
    PLAY
    OVER

cpdef enum StepKind:
    ACTIVATING
    WRITING
    ADVANCING
    DRAWING
    ACTING
    CHOOSING
    DISCARDING
    PAYING_BONUSES
    AWAITING_CURRENT_BONUSES

cpdef enum MoveKind:  # each with what its argument is
    START  # a place in the hand
    KEEP  # a place in the hand
    CHRONICLE  # a side
    ACTIVATE  # colour * 2 + side
    WRITE  # a slot
    CLOSE  # a colour
    DRAW  # a place in the offer
    DRAW_TOP
    REFRESH  # a set of places in the offer
    ADVANCE  # colour * STEP_OPTIONS + the objective's benefit, from 1, or 0 for the space's
    TURN  # a set of colours
    BONUS  # a page
    CHOOSE  # an option, from 0
    DISCARD  # a slot
    DONE
    END

cdef enum:
    MOVE_KINDS = END + 1


cdef struct Book:
    PageId leaves[MAX_LEAVES]
    uint8_t symbols[MAX_SYMBOLS + 1]  # how many leaves bear each, then none
    uint8_t size
    uint8_t turned
    uint8_t track  # steps climbed on the track of its colour
    uint8_t stack  # its objectives
    uint8_t tiles_gone


cdef struct Player:
    int pens
    int paper
    int files
    int points
    PageId board[MAX_SLOTS]
    Book books[COLOURS]
    PageId hand[HAND_SIZE]  # during set-up
    uint8_t chosen[SETUP_CHOICES]  # places in the hand: to write, for slot 1, for slot 2
    uint8_t chosen_count


# An unfinished part of the turn.
cdef struct Step:
    uint8_t kind
    uint8_t remaining  # pages or steps, or while ACTIVATING the set of sides not yet used
    uint8_t book
    EffectId effect  # what granted it, or NO_EFFECT for an action
    uint32_t pages[COLOURS]  # whose bonuses are due


# In a seat's view, hidden pages and leaves are UNKNOWN, and one that shows only its front is
# stood in for by the first with that front.
cdef struct World:
    Player players[MAX_PLAYERS]
    uint8_t seats
    uint8_t plays_last_spread
    uint8_t rotates_start
    uint8_t phase
    uint8_t mover
    uint8_t start_seat
    uint8_t round  # chronicle leaves turned
    uint8_t chronicle[CHRONICLE_LEAVES]
    PageId offer[OFFER_SIZE]
    uint8_t deck_size
    PageId deck[MAX_PAGES]  # top last
    uint32_t discards[COLOURS]
    Rng shuffler

    uint8_t drawn  # pages taken off the deck since this was last set to 0
    uint8_t scripted  # how many of those must be the pages of `script`, in a replayed move
    uint8_t script_failed
    PageId script[OFFER_SIZE + 1]

    uint8_t action_taken
    uint8_t chronicle_used
    uint8_t busy  # the books whose abilities are being used
    uint8_t depth
    Step steps[MAX_STEPS]  # last, so that a copy can stop at `depth`


cdef inline void copy_world(World* copy, const World* world) noexcept nogil:
    memcpy(copy, world, <size_t>(<char*>&world.steps[world.depth] - <char*>world))


cdef inline int pick(bint condition, int if_so, int if_not) noexcept nogil:
    """With no branch, for a condition that the processor could not predict."""
    return if_not ^ ((if_so ^ if_not) & -<int>condition)


cdef inline Move make_move(int kind, int argument) noexcept nogil:
    return kind << ARGUMENT_BITS | argument


cdef inline int kind_of(Move move) noexcept nogil:
    return (move & ((1 << MOVE_BITS) - 1)) >> ARGUMENT_BITS


cdef inline int argument_of(Move move) noexcept nogil:
    return move & ((1 << ARGUMENT_BITS) - 1)


cdef inline Player* mover_of(const World* world) noexcept nogil:
    return <Player*>&world.players[world.mover]


cdef inline Step* top_step(const World* world) noexcept nogil:
    return <Step*>&world.steps[world.depth - 1]


cdef inline void add_page(uint32_t* pages, int page) noexcept nogil:
    """A gap or an unknown page adds nothing."""
    pages[min(colour_of(page), COLOURS - 1)] |= <uint32_t>(page < MAX_PAGES) << (page % MAX_LEAVES)


cdef inline bint has_page(const uint32_t* pages, int page) noexcept nogil:
    return (pages[colour_of(page)] >> (page % MAX_LEAVES)) & 1


cdef inline bint can_draw_top(const World* world) noexcept nogil:
    return (world.deck_size | world.discards[0] | world.discards[1] | world.discards[2]) != 0


cdef inline int total_rounds(const World* world) noexcept nogil:
    return CHRONICLE_LEAVES + world.plays_last_spread


cdef inline int turns_after_this(const World* world) noexcept nogil:
    """How many more turns the seat to move will have."""
    return total_rounds(world) - world.round - (world.phase == PLAY)


cdef inline int turns_to_begin(const World* world, int seat) noexcept nogil:
    """How many turns a seat has not yet begun."""
    cdef int place = (seat + world.seats - world.start_seat) % world.seats
    cdef int movers_place = (world.mover + world.seats - world.start_seat) % world.seats
    if world.phase != PLAY:
        return 0 if world.phase == OVER else total_rounds(world)
    if place == movers_place:
        return turns_after_this(world) + (not (world.action_taken or world.chronicle_used))
    return turns_after_this(world) + (place > movers_place)


cdef inline const Stack* stack_of(
    const Tables* tables, const Player* player, int colour
) noexcept nogil:
    return &tables.colours[colour].stacks[player.books[colour].stack]


cdef inline EffectId ability_at(
    const Tables* tables, const Book* book, int colour, int turned, int side
) noexcept nogil:
    """What one side of the book shows when `turned` leaves have been turned."""
    cdef const Page* page = &tables.pages[book.leaves[(turned - 1 + side) & (MAX_LEAVES - 1)]]
    if side == LEFT:
        return pick(turned == 0, tables.colours[colour].cover, page.back)
    return pick(turned == book.size, tables.colours[colour].back_cover, page.front)


cdef inline EffectId ability(
    const Tables* tables, const Player* player, int colour, int side
) noexcept nogil:
    return ability_at(tables, &player.books[colour], colour, player.books[colour].turned, side)


cdef inline EffectId chronicle_benefit(
    const Tables* tables, const World* world, int side
) noexcept nogil:
    if side == LEFT:
        if world.round == 0:
            return tables.chronicle_cover
        return tables.leaves[world.chronicle[world.round - 1]].back
    if world.round == CHRONICLE_LEAVES:
        return tables.chronicle_back_cover
    return tables.leaves[world.chronicle[world.round]].front


cdef inline int tokens_in(Goods goods) noexcept nogil:
    return goods.pens + goods.paper + goods.files


cdef inline Purse holdings(const Player* player) noexcept nogil:
    cdef int most = 255
    return purse_of(
        min(player.pens, most), min(player.paper, most), min(player.files, most),
        min(player.points, most),
    )


cdef inline bint can_pay(const Player* player, Goods price) noexcept nogil:
    return covers(holdings(player), least_purse(price))


cdef inline Goods discounted(Goods price, Goods discount) noexcept nogil:
    price.pens -= min(price.pens, discount.pens)
    price.paper -= min(price.paper, discount.paper)
    price.files -= min(price.files, discount.files)
    price.points -= min(price.points, discount.points)
    return price


cdef inline int pages_on_board(const Player* player, int colours) noexcept nogil:
    cdef int slot, pages = 0
    for slot in range(MAX_SLOTS):
        pages += (colours >> colour_of(player.board[slot])) & 1
    return pages


cdef inline int tally(const Player* player, const Count* count) noexcept nogil:
    cdef int colour, symbol, total = 0
    cdef const Book* book
    if count.kind == COUNT_BOARD:
        total = pages_on_board(player, count.colours)
    for colour in range(COLOURS):
        if not (count.colours >> colour) & 1:
            continue
        book = &player.books[colour]
        if count.kind == COUNT_PAGES:
            total += book.size
        elif count.kind == COUNT_SYMBOL:
            total += book.symbols[count.symbol]
        elif count.kind == COUNT_STEPS:
            total += book.track
        elif count.kind == COUNT_DIFFERENT_SYMBOLS:
            for symbol in range(MAX_SYMBOLS):
                total += book.symbols[symbol] > 0
    return min(total // count.every, <int>count.at_most)


cdef inline bint is_gap(int page) noexcept nogil:
    return page == GAP
