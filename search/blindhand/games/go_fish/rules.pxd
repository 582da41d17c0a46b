# The rules. A hand is one word with a count in each of 13 nibbles, so an ask is a mask and a
# book is a single bit. The deck is a set of cards, four bits a rank, in the same layout.

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from blindhand.search.bits cimport Bits, bit, count_bits, isolate_nth_bit, lowest_bit
from blindhand.search.rules cimport GAME_OVER, MAX_SEATS, Move
from blindhand.search.rng cimport scale_below

cdef enum:
    RANKS = 13
    CARDS = 52
    MOST_PLAYERS = 6
    NO_RANK = -1
    MOVE_CAP = 5000  # random play never comes near it, but the rules allow endless misses

cdef extern from *:
    const uint64_t ONE_OF_EACH "0x1111111111111ULL"
    const uint64_t FOUR_OF_EACH "0x4444444444444ULL"

ctypedef uint64_t Hand


cdef struct Table:
    Hand hands[MAX_SEATS]
    Bits deck
    uint64_t order  # picks each card as it is drawn, so copies of a table draw the same cards
    const uint8_t* stacked  # a referee's deck in place of `order`: its cards, top first
    int players
    int mover
    uint8_t books[MAX_SEATS]


# What the table saw follow from one ask.
cdef struct AskResult:
    int received
    bint fished
    bint caught
    int laid  # a rank, or NO_RANK
    int refills  # how many empty hands drew a card
    int refilled[2]  # whose


cdef inline Move ask_move(int target, int rank) noexcept nogil:
    return target * 64 + rank


cdef inline Hand one_card(int rank) noexcept nogil:
    return bit(4 * rank)


cdef inline int count_of(Hand hand, int rank) noexcept nogil:
    return (hand >> (4 * rank)) & 15


cdef inline Hand ranks_in(Hand hand) noexcept nogil:
    """One card of each rank in a hand, which never holds four."""
    return (hand | hand >> 1) & ONE_OF_EACH


cdef inline int size_of(Hand hand) noexcept nogil:
    return count_bits(hand) + count_bits(hand & (ONE_OF_EACH << 1))


cdef inline int left_of(const Table* table, int seat) noexcept nogil:
    return seat + 1 if seat + 1 < table.players else 0


cdef inline Bits targets_of(const Table* table, int asker) noexcept nogil:
    cdef Bits holders = 0
    cdef int seat
    for seat in range(table.players):
        holders |= <Bits>(table.hands[seat] != 0) << seat
    return holders & ~bit(asker)


cdef inline int list_asks(const Table* table, Move* moves) noexcept nogil:
    cdef int target, count = 0
    cdef Hand ranks
    for target in range(table.players):
        if target != table.mover and table.hands[target]:
            ranks = ranks_in(table.hands[table.mover])
            while ranks:
                moves[count] = ask_move(target, lowest_bit(ranks) >> 2)
                ranks &= ranks - 1
                count += 1
    return count


cdef inline Bits pick(Bits bits, uint32_t noise) noexcept nogil:
    """One of the bits, or none if there are none."""
    return isolate_nth_bit(bits, scale_below(noise, count_bits(bits)))


cdef inline uint64_t churn(uint64_t noise) noexcept nogil:
    """The next number of a linear congruential stream. Its low bits are weak, and go unused."""
    return noise * 0xD1342543DE82EF95ULL + 1


cdef inline int draw(Table* table, int seat) noexcept nogil:
    """Returns the rank drawn."""
    cdef int card
    if table.stacked:
        card = table.stacked[0]
        table.stacked += 1
    else:
        card = lowest_bit(pick(table.deck, table.order >> 32))
        table.order = churn(table.order)
    table.deck ^= bit(card)
    table.hands[seat] += one_card(card >> 2)
    return card >> 2


cdef inline int lay_book(Table* table, int seat) noexcept nogil:
    """Returns the rank laid, if the seat has four of one."""
    cdef Hand book = table.hands[seat] & FOUR_OF_EACH
    if not book:
        return NO_RANK
    table.hands[seat] ^= book
    table.books[seat] += 1
    return lowest_bit(book) >> 2


cdef inline void give_turn(Table* table, int seat, AskResult* result) noexcept nogil:
    """An empty hand draws one card. A seat that still cannot ask is passed over."""
    result.refills = 0
    while True:
        if not table.hands[seat] and table.deck:
            draw(table, seat)
            result.refilled[result.refills] = seat
            result.refills += 1
        if not targets_of(table, seat):
            if not table.deck:
                table.mover = GAME_OVER
                return
        elif table.hands[seat]:
            table.mover = seat
            return
        seat = left_of(table, seat)


cdef inline void ask(Table* table, int target, int rank, AskResult* result) noexcept nogil:
    cdef int seat = table.mover
    result.received = count_of(table.hands[target], rank)
    table.hands[target] -= result.received * one_card(rank)
    table.hands[seat] += result.received * one_card(rank)
    result.fished = not result.received and table.deck != 0
    result.caught = result.fished and draw(table, seat) == rank
    result.laid = lay_book(table, seat)
    give_turn(table, seat if result.received or result.caught else left_of(table, seat), result)
