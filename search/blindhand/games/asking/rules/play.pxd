# The rules of Quartets and Go Fish, with every house rule. Go Fish is the game whose sets have one
# face, of four copies. The order of turns is in turns.pxd. All is inline, so that a playout
# compiles to one loop.

from blindhand.games.asking.rules.events cimport (
    CATCH,
    DRAW,
    HIT,
    LAY,
    MAX_CARDS,
    MAX_SETS,
    MISS,
    Event,
    Kind,
)
from blindhand.games.asking.rules.house_rules cimport HouseRules
from blindhand.games.asking.rules.table cimport (
    Masks,
    Table,
    draw,
    sets_completed,
    sets_touched,
    whole_sets,
)
from blindhand.games.asking.rules.turns cimport (
    NOBODY,
    Turn,
    after_ask,
    after_deal,
    is_standoff,
    next_draw,
    seats_to_ask,
)
from blindhand.search.bits cimport Bits, bit, count_bits, lowest_bit, pop_lowest_bit
from blindhand.search.rules cimport GAME_OVER, Move, Outcome, share_win

cdef enum:
    MOVE_CAP = 5000  # of a playout: with no deck, the rules allow endless misses


cdef struct Journal:  # the events of one ask, or of the deal
    int length
    Event events[1 + MAX_CARDS + MAX_SETS]


cdef inline Move ask_move(int target, int face) noexcept nogil:
    return target * MAX_CARDS + face


cdef inline int target_of(Move move) noexcept nogil:
    return <unsigned int>move // MAX_CARDS


cdef inline int face_of(Move move) noexcept nogil:
    return <unsigned int>move % MAX_CARDS


cdef inline int books_of(const Table* table, int seat) noexcept nogil:
    return table.books[seat]


cdef inline Bits faces_to_ask(
    const HouseRules* rules, const Masks* masks, Bits hand, Bits unlaid
) noexcept nogil:
    """The first card of each face that a seat with this hand may ask for."""
    cdef Bits sets = sets_touched(masks, unlaid if rules.ask_any_set else hand)
    if masks.face_shift:  # a set is a face
        return sets
    return whole_sets(masks, sets) & ~(0 if rules.ask_held_cards else hand)


cdef inline Bits askable_faces(const Table* table) noexcept nogil:
    """The first card of each face that the mover may ask for."""
    return faces_to_ask(&table.rules, &table.masks, table.hands[table.to_move], table.unlaid)


cdef inline Bits askable_seats(const Table* table) noexcept nogil:
    return seats_to_ask(&table.rules, table.players, table.in_play, table.to_move)


cdef inline int list_asks(const Table* table, Move* moves) noexcept nogil:
    cdef int target, count = 0
    cdef Bits rest, faces, targets
    if table.to_move == GAME_OVER:
        return 0
    faces, targets = askable_faces(table), askable_seats(table)
    while targets:
        target, rest = pop_lowest_bit(&targets), faces
        while rest:
            moves[count] = ask_move(target, pop_lowest_bit(&rest) >> table.masks.face_shift)
            count += 1
    return count


cdef inline Bits cards_given(const HouseRules* rules, Bits held) noexcept nogil:
    """Of those that the target holds of the face asked for."""
    return held & -held if rules.give_one else held


cdef inline Bits sets_to_lay(const HouseRules* rules, const Masks* masks, Bits hand) noexcept nogil:
    if rules.book_size > masks.last:
        return sets_completed(masks, hand)
    return sets_touched(masks, hand & hand - sets_touched(masks, hand))  # those with a second card


cdef inline void note(
    Journal* journal, Kind kind, int seat, int target, int subject, int count
) noexcept nogil:
    if journal != NULL:
        journal.events[journal.length] = Event(kind, seat, target, subject, count, 0)
        journal.length += 1


cdef inline void part_with(Table* table, int seat, Bits cards) noexcept nogil:
    table.hands[seat] ^= cards
    table.in_play ^= <Bits>(table.hands[seat] == 0) << seat


cdef inline Bits lay_book(Table* table, int seat, Journal* journal) noexcept nogil:
    """Lays the first book in a hand, if it has one. Gives its cards."""
    cdef Bits sets = sets_to_lay(&table.rules, &table.masks, table.hands[seat])
    if not sets:
        return 0
    cdef Bits book = table.hands[seat] & whole_sets(&table.masks, sets & -sets)
    while count_bits(book) > table.rules.book_size:  # a deal can hold more than a pair
        book &= book - 1
    part_with(table, seat, book)
    table.unlaid ^= book
    table.laid[seat] |= book
    table.books[seat] += 1
    note(journal, LAY, seat, 0, lowest_bit(sets) // table.shape.set_size, table.rules.book_size)
    return book


cdef inline void settle(Table* table, Turn turn, Journal* journal) noexcept nogil:
    """Refills empty hands, and gives the turn or ends the game."""
    cdef int seat
    while (seat := next_draw(&turn, &table.rules, table.in_play, table.deck_size)) != NOBODY:
        draw(table, seat)
        note(journal, DRAW, seat, 0, 0, 1)
        lay_book(table, seat, journal)
    table.to_move = turn.seat
    if table.rules.one_ask_per_turn and turn.seat != GAME_OVER and is_standoff(
        &table.rules, &table.shape, table.players, table.in_play, table.deck_size,
        count_bits(table.unlaid), count_bits(table.hands[turn.seat]),
    ):
        table.to_move = GAME_OVER


cdef inline int ask(Table* table, int target, int face, Journal* journal) noexcept nogil:
    """Plays a legal ask and all that follows from it. Gives how many cards were handed over.

    The events are added to `journal`, which may be NULL.
    """
    cdef int seat = table.to_move
    cdef Bits wanted = table.masks.face << (face << table.masks.face_shift)
    cdef Bits given = cards_given(&table.rules, table.hands[target] & wanted)
    cdef int received = count_bits(given)
    cdef bint hit = given != 0, caught = False
    note(journal, HIT if hit else MISS, seat, target, face, received)
    if hit:
        part_with(table, target, given)
        table.hands[seat] |= given
        lay_book(table, seat, journal)
    elif table.deck_size:
        caught = (draw(table, seat) & wanted != 0) & table.rules.catch_keeps_turn
        note(journal, CATCH if caught else DRAW, seat, 0, 0, 1)
        lay_book(table, seat, journal)
    settle(table, after_ask(&table.rules, table.players, seat, target, hit, caught), journal)
    return received


cdef inline void deal(Table* table, int starter, Journal* journal) noexcept nogil:
    """Deals a whole hand at a time from a full deck, which has enough cards, and opens play."""
    cdef const HouseRules* rules = &table.rules
    cdef int turn, seat, size
    cdef int to_deal = table.deck_size if rules.deal_all else table.players * rules.hand_size
    cdef Bits book, last_card = 0
    for turn in range(table.players):
        seat = (starter + turn) % table.players
        size = (to_deal - 1) // (table.players - turn) + 1 if to_deal else 0
        to_deal -= size
        for _ in range(size):
            last_card = draw(table, seat)
        while book := lay_book(table, seat, journal):
            if table.spares_last_book and not to_deal and book & last_card:
                break
            for _ in range(min(rules.replace_dealt_books * rules.book_size,
                               table.deck_size - to_deal)):
                last_card = draw(table, seat)
                note(journal, DRAW, seat, 0, 0, 1)
    settle(table, after_deal(table.players, starter), journal)


cdef inline void score_table(const Table* table, Outcome* outcome) noexcept nogil:
    cdef int seat
    for seat in range(table.players):
        outcome.scores[seat] = table.books[seat]
    share_win(outcome, table.players)
    add_rewards(table, outcome)


cdef inline void add_rewards(const Table* table, Outcome* outcome) noexcept nogil:
    """Books are part of the reward: they are less noisy, and still count once the win is known.

    Where the game can end early, whoever leads should end it, so there the win counts for more.
    """
    cdef const HouseRules* rules = &table.rules
    cdef bint ends_early = rules.ends_with_deck or rules.ends_with_hand or not rules.refill_size
    cdef float for_winning = 0.75 if ends_early else 0.25
    cdef float for_a_book = (1 - for_winning) * rules.book_size / (
        table.shape.faces * table.shape.copies
    )
    cdef int seat
    for seat in range(table.players):
        outcome.rewards[seat] = for_winning * outcome.wins[seat]
        outcome.rewards[seat] += for_a_book * <float>outcome.scores[seat]
