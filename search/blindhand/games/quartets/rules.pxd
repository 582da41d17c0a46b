# The rules, on bitboards. Card 4s + k is the k-th card of set s, so a set is one hex digit.
# They are inline so that a playout compiles to one loop.

from libc.stdint cimport uint8_t

from blindhand.games.asking.events cimport DRAW, HIT, LAY, MAX_CARDS, MISS, Event, Kind
from blindhand.search.bits cimport Bits, bit, count_bits, has_bit, lowest_bit, pop_lowest_bit
from blindhand.search.rules cimport GAME_OVER, MAX_SEATS, Move

cdef enum:
    MAX_SETS = 16


cdef struct Journal:  # the events of one ask, or of the deal
    int length
    Event events[MAX_SETS + MAX_SEATS]


cdef struct Table:
    Bits hands[MAX_SEATS]
    Bits laid[MAX_SEATS]  # the cards of each seat's laid sets
    Bits in_play  # the seats that hold cards
    int players
    int to_move
    bint turn_to_asked
    int deck_size
    uint8_t deck[MAX_CARDS]  # the top card is last


cdef inline Move ask_move(int target, int card) noexcept nogil:
    return target * MAX_CARDS + card


cdef inline int target_of(Move move) noexcept nogil:
    return move >> 6


cdef inline int card_of(Move move) noexcept nogil:
    return move & 63


cdef inline int set_of(int card) noexcept nogil:
    return card >> 2


cdef inline Bits cards_of(int card_set) noexcept nogil:
    return (<Bits>15) << (4 * card_set)


cdef inline Bits sets_touched(Bits cards) noexcept nogil:
    """The first card of each set that has a card among these."""
    cards |= cards >> 2
    return (cards | cards >> 1) & 0x1111111111111111ULL


cdef inline Bits sets_completed(Bits cards) noexcept nogil:
    """The first card of each set that has all four among these."""
    cards &= cards >> 2
    return cards & cards >> 1 & 0x1111111111111111ULL


cdef inline Bits askable_cards(Bits hand) noexcept nogil:
    return sets_touched(hand) * 15 & ~hand


cdef inline Bits askable_seats(const Table* table) noexcept nogil:
    return table.in_play & ~bit(table.to_move)


cdef inline int sets_laid(const Table* table, int seat) noexcept nogil:
    return count_bits(table.laid[seat]) >> 2


cdef inline int list_asks(Bits hand, Bits targets, Move* moves) noexcept nogil:
    cdef int target, count = 0
    cdef Bits cards
    while targets:
        target = pop_lowest_bit(&targets)
        cards = askable_cards(hand)
        while cards:
            moves[count] = ask_move(target, pop_lowest_bit(&cards))
            count += 1
    return count


cdef inline void note(
    Journal* journal, Kind kind, int seat, int target, int subject
) noexcept nogil:
    if journal != NULL:
        journal.events[journal.length] = Event(
            kind, seat, target, subject, 4 if kind == LAY else kind != MISS, 0
        )
        journal.length += 1


cdef inline void lay_full_sets(Table* table, int seat, Journal* journal) noexcept nogil:
    cdef Bits full = sets_completed(table.hands[seat])
    table.hands[seat] ^= full * 15
    table.laid[seat] |= full * 15
    while journal != NULL and full:
        note(journal, LAY, seat, 0, set_of(pop_lowest_bit(&full)))


cdef inline void draw(Table* table, int seat, Journal* journal) noexcept nogil:
    table.deck_size -= 1
    table.hands[seat] |= bit(table.deck[table.deck_size])
    note(journal, DRAW, seat, 0, 0)


cdef inline void refill_if_empty(Table* table, int seat, Journal* journal) noexcept nogil:
    if table.hands[seat] == 0:
        if table.deck_size:
            draw(table, seat, journal)
        else:
            table.in_play &= ~bit(seat)


cdef inline int first_in_play(Bits in_play, int seat) noexcept nogil:
    """This seat or the nearest on its left that holds cards."""
    if in_play >> seat:
        return seat + lowest_bit(in_play >> seat)
    return lowest_bit(in_play) if in_play else GAME_OVER


cdef inline void open_play(Table* table, int starter, Journal* journal) noexcept nogil:
    """Follows the deal: full sets are laid, and hands left empty draw, from the starter on."""
    cdef int turn
    table.in_play = bit(table.players) - 1
    for turn in range(starter, starter + table.players):
        lay_full_sets(table, turn % table.players, journal)
    for turn in range(starter, starter + table.players):
        refill_if_empty(table, turn % table.players, journal)
    table.to_move = first_in_play(table.in_play, starter)


cdef inline bint ask(Table* table, int target, int card, Journal* journal) noexcept nogil:
    """Plays a legal ask and all that follows from it. `journal` may be NULL."""
    cdef int asker = table.to_move, next_seat = asker
    cdef bint hit = has_bit(table.hands[target], card)
    note(journal, HIT if hit else MISS, asker, target, card)
    if hit:
        table.hands[target] ^= bit(card)
        table.hands[asker] ^= bit(card)
        lay_full_sets(table, asker, journal)
        refill_if_empty(table, target, journal)
    else:
        next_seat = target if table.turn_to_asked else asker + 1
        if table.deck_size:
            draw(table, asker, journal)
            lay_full_sets(table, asker, journal)
    refill_if_empty(table, asker, journal)
    table.to_move = first_in_play(table.in_play, next_seat)
    return hit
