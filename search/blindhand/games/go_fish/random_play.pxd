# Random playouts. Whether an ask hits is a coin toss that no processor can predict, so the fast
# loops restate `ask` with masks in place of branches. A test holds them to `play_plainly`.

from libc.stdint cimport uint64_t

from blindhand.games.go_fish.rules cimport (
    FOUR_OF_EACH,
    MOVE_CAP,
    ONE_OF_EACH,
    Hand,
    AskResult,
    Table,
    ask,
    churn,
    give_turn,
    left_of,
    pick,
    ranks_in,
    targets_of,
)
from blindhand.search.bits cimport Bits, bit, count_bits, lowest_bit
from blindhand.search.rules cimport GAME_OVER


cdef inline bint play_plainly(Table* table, uint64_t noise) noexcept nogil:
    """Each move takes one number for its ask and the next for its draws, used or not."""
    cdef AskResult result
    cdef int target, rank
    for _ in range(MOVE_CAP):
        if table.mover == GAME_OVER:
            return True
        target = lowest_bit(pick(targets_of(table, table.mover), noise >> 16))
        rank = lowest_bit(pick(ranks_in(table.hands[table.mover]), noise >> 32)) >> 2
        table.order = noise = churn(noise)
        ask(table, target, rank, &result)
        noise = skip_draws(noise, result.refills)
    return False


cdef inline uint64_t skip_draws(uint64_t noise, int refills) noexcept nogil:
    for _ in range(1 + refills):
        noise = churn(noise)
    return noise


cdef inline uint64_t all_ones_if(bint condition) noexcept nogil:
    return -<uint64_t>condition


cdef inline Hand as_hand(Bits card) noexcept nogil:
    """One card of the deck as a count of one, or nothing for no card."""
    return ((card * 15) >> 3) & ONE_OF_EACH


cdef inline void swap_where(uint64_t mask, uint64_t* one, uint64_t* other) noexcept nogil:
    cdef uint64_t difference = (one[0] ^ other[0]) & mask
    one[0] ^= difference
    other[0] ^= difference


cdef inline uint64_t refill(Table* table, int seat, uint64_t noise, bint fished) noexcept nogil:
    """The rare end of a move in which a hand is empty. Returns the next move's number."""
    cdef AskResult result
    table.order = churn(noise) if fished else noise
    give_turn(table, seat, &result)
    return skip_draws(noise, result.refills)


cdef inline bint play_as_a_pair(Table* table, uint64_t noise) noexcept nogil:
    """Two seats fit in registers: the mover's hand and the rival's, swapped as the turn passes.

    The ranks held are kept beside each hand, which takes them off the critical path.
    """
    cdef Hand hand, rival, ranks, rival_ranks, asked, taken, drawn, book, books, first_books
    cdef Bits deck, card
    cdef uint64_t misses, passes, is_second
    cdef int seat
    while table.mover != GAME_OVER:  # every move gains a card, so no cap is needed
        hand, rival, deck = table.hands[table.mover], table.hands[1 - table.mover], table.deck
        ranks, rival_ranks = ranks_in(hand), ranks_in(rival)
        is_second = all_ones_if(table.mover)
        books = first_books = 0
        while True:
            asked = pick(ranks, noise >> 32)
            noise = churn(noise)
            card = pick(deck, noise >> 32)
            drawn = as_hand(card)
            misses = all_ones_if(not rival_ranks & asked)
            passes = all_ones_if(not (rival_ranks | drawn) & asked)
            taken = rival & (asked * 15)

            deck ^= card & misses
            rival ^= taken
            rival_ranks &= ~asked
            hand += taken | (drawn & misses)
            book = hand & FOUR_OF_EACH
            hand ^= book
            ranks = (ranks | (drawn & misses)) ^ (book >> 2)
            books |= book
            first_books |= book & ~is_second

            swap_where(passes, &hand, &rival)
            swap_where(passes, &ranks, &rival_ranks)
            is_second ^= passes
            if not hand or not rival:
                break
            noise = churn(noise)
        seat = is_second & 1
        table.hands[seat], table.hands[1 - seat], table.deck = hand, rival, deck
        table.books[0] += count_bits(first_books)
        table.books[1] += count_bits(books ^ first_books)
        noise = refill(table, seat, noise, misses != 0)
    return True


cdef inline bint play_as_a_table(Table* table, uint64_t noise) noexcept nogil:
    cdef Hand hand, asked, taken, book
    cdef Bits card, deck = table.deck, holders = targets_of(table, table.players)
    cdef uint64_t misses, passes
    cdef int target, seat = table.mover
    for _ in range(MOVE_CAP):
        if seat == GAME_OVER:
            return True
        hand = table.hands[seat]
        target = lowest_bit(pick(holders ^ bit(seat), noise >> 16))
        asked = pick(ranks_in(hand), noise >> 32) * 15
        noise = churn(noise)
        taken = table.hands[target] & asked
        misses = all_ones_if(not taken)
        card = pick(deck, noise >> 32) & misses
        passes = all_ones_if(not taken | (card & asked))

        deck ^= card
        table.hands[target] ^= taken
        hand += taken | as_hand(card)
        book = hand & FOUR_OF_EACH
        table.hands[seat] = hand ^ book
        table.books[seat] += book != 0

        holders &= ~(<Bits>(hand == book) << seat | <Bits>(not table.hands[target]) << target)
        seat ^= (seat ^ left_of(table, seat)) & passes
        if holders & bit(seat) and holders != bit(seat):
            noise = churn(noise)
        else:
            table.deck = deck
            noise = refill(table, seat, noise, card != 0)
            seat, deck, holders = table.mover, table.deck, targets_of(table, table.players)
    table.mover, table.deck = seat, deck
    return False


cdef inline bint play_randomly(Table* table, uint64_t noise) noexcept nogil:
    """Plays to the end, and returns False if the move cap came first."""
    return play_as_a_pair(table, noise) if table.players == 2 else play_as_a_table(table, noise)
