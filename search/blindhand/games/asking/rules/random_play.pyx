"""Random playouts, in which every legal ask is equally likely.

The fast loops put the rules' parts together with the game in registers, and leave a move that
empties a hand to `settle`. A test holds them to `play_plainly`, move for move.
"""

from libc.string cimport memcmp

from blindhand.games.asking.rules.events cimport MAX_CARDS, Shape
from blindhand.games.asking.rules.house_rules cimport HouseRules
from blindhand.games.asking.rules.play cimport (
    MOVE_CAP,
    ask,
    askable_faces,
    askable_seats,
    cards_given,
    faces_to_ask,
    sets_to_lay,
    settle,
)
from blindhand.games.asking.rules.referee cimport set_table
from blindhand.games.asking.rules.table cimport (
    Masks,
    churn,
    count_copies,
    masks_of,
    pick,
    sets_touched,
    whole_sets,
)
from blindhand.games.asking.rules.turns cimport keeps_turn, seat_after, seats_to_ask, turn_to
from blindhand.search.bits cimport Bits, count_bits, has_bit, lowest_bit
from blindhand.search.rng cimport scramble
from blindhand.search.rules cimport GAME_OVER

cdef extern from "blindhand/search/bits.h" nogil:
    """
    /* Everything is inlined, so that each loop is compiled for its constants, and once more for
     * processors with BMI2. */
    static int bh_choose_loop(void *table, uint64_t noise);

    __attribute__((flatten)) static int bh_play_portably(void *table, uint64_t noise) {
        return bh_choose_loop(table, noise);
    }
    #if defined(__x86_64__)
    __attribute__((flatten, target("bmi,bmi2,popcnt")))
    static int bh_play_with_bmi2(void *table, uint64_t noise) {
        if (!bh_has_bmi2) __builtin_unreachable();
        return bh_choose_loop(table, noise);
    }
    #define bh_play(...) (bh_has_bmi2 ? bh_play_with_bmi2 : bh_play_portably)(__VA_ARGS__)
    #else
    #define bh_play bh_play_portably
    #endif
    """
    bint play "bh_play" (void* table, uint64_t noise) noexcept


cdef bint play_randomly(Table* table, uint64_t noise) noexcept nogil:
    table.order, table.is_stacked = scramble(noise), False
    return play(table, noise)


def random_books(state, uint64_t seed, bint plainly):
    """Returns each seat's books after one random rollout, by the fast loops or by `ask`."""
    cdef Table table
    set_table(&table, state)
    table.order, table.is_stacked = scramble(seed), False
    play_plainly(&table, seed) if plainly else play_randomly(&table, seed)
    return [table.books[seat] for seat in range(table.players)]


cdef bint play_plainly(Table* table, uint64_t noise) noexcept nogil:
    """Each move takes a number of `noise`, and one of the deck's order even if it draws none."""
    cdef int target
    cdef Bits face
    for _ in range(MOVE_CAP):
        if table.to_move == GAME_OVER:
            return True
        target = lowest_bit(pick(askable_seats(table), noise >> 16))
        face = pick(askable_faces(table), noise >> 32)
        noise = churn(noise)
        if table.hands[target] & face * table.masks.face or not table.deck:
            table.order = churn(table.order)
        ask(table, target, lowest_bit(face) >> table.masks.face_shift, NULL)
    return False


cdef bint choose_loop "bh_choose_loop" (void* world, uint64_t noise) noexcept nogil:
    cdef Table* table = <Table*>world
    if is_usual(table, 4):
        if table.players == 2:
            return fish_as_a_pair(table, noise)
        return play_as_a_table(table, noise, usual_rules(table, 4), usual_masks(4))
    if is_usual(table, 1):
        return play_by(table, noise, usual_rules(table, 1), usual_masks(1))
    if table.shape.copies == 4:
        return play_by(table, noise, table.rules, usual_masks(4))
    if table.shape.set_size == 4:
        return play_by(table, noise, table.rules, usual_masks(1))
    return play_by(table, noise, table.rules, table.masks)


cdef inline HouseRules usual_rules(const Table* table, int copies) noexcept nogil:
    """The table's rules, with those that the loops read set to what most hosts have."""
    cdef HouseRules rules = table.rules
    rules.turn_to_asked = rules.one_ask_per_turn = rules.ends_with_deck = False
    rules.ask_empty_hands = rules.ask_any_set = rules.refill_ends_turn = False
    rules.catch_keeps_turn = rules.ask_held_cards = copies > 1
    rules.give_one, rules.book_size = copies == 1, 4
    return rules


cdef inline Masks usual_masks(int copies) noexcept nogil:
    """The masks of the largest deck with sets of four serve any smaller one."""
    cdef Shape shape = Shape(MAX_CARDS // copies, MAX_CARDS // 4, copies, 4, 4)
    return masks_of(&shape)


cdef inline bint is_usual(const Table* table, int copies) noexcept nogil:
    cdef HouseRules rules = usual_rules(table, copies)
    return table.shape.copies == copies and not memcmp(&rules, &table.rules, sizeof(HouseRules))


cdef inline bint play_by(
    Table* table, uint64_t noise, HouseRules rules, Masks masks
) noexcept nogil:
    if table.players == 2:
        return play_as_a_pair(table, noise, rules, masks)
    return play_as_a_table(table, noise, rules, masks)


cdef inline bint play_as_a_table(
    Table* table, uint64_t noise, HouseRules rules, Masks masks
) noexcept nogil:
    """Most asks miss, and a processor that expects so works on several seats' moves at once."""
    cdef Bits hand, wanted, given, card, book, emptied
    cdef Bits deck = table.deck, holding = table.in_play
    cdef uint64_t order = table.order
    cdef bint minds_deck = rules.ends_with_deck or rules.one_ask_per_turn
    cdef int target, following, seat = table.to_move, players = table.players
    for _ in range(MOVE_CAP):
        if seat == GAME_OVER:
            return True
        hand, emptied = table.hands[seat], 0
        target = lowest_bit(pick(seats_to_ask(&rules, players, holding, seat), noise >> 16))
        wanted = pick(faces_to_ask(&rules, &masks, hand, table.unlaid), noise >> 32) * masks.face
        following = seat_after(&rules, players, seat, target)
        if given := cards_given(&rules, table.hands[target] & wanted):
            table.hands[target] ^= given
            hand |= given
            emptied = <Bits>(not table.hands[target]) << target
            following = seat if keeps_turn(&rules, True, False) else following
        elif deck:
            card = pick(deck, order >> 32)
            deck ^= card
            hand |= card
            following = seat if keeps_turn(&rules, False, card & wanted != 0) else following
        noise, order = churn(noise), churn(order)

        if book := sets_to_lay(&rules, &masks, hand):
            book = hand & whole_sets(&masks, book)
            hand ^= book
            table.unlaid ^= book
            table.books[seat] += 1
            emptied |= <Bits>(not hand) << seat
        table.hands[seat], seat = hand, following
        holding ^= emptied
        if emptied or not has_bit(holding, seat) or (minds_deck and not deck):
            hand_back(table, deck, order, holding, seat, target)
            seat, deck, order, holding = table.to_move, table.deck, table.order, table.in_play
    return False


cdef inline bint play_as_a_pair(
    Table* table, uint64_t noise, HouseRules rules, Masks masks
) noexcept nogil:
    """The mover's hand and the rival's are swapped as the turn passes.

    Whether an ask hits is a coin toss that no processor can predict, so masks replace branches.
    """
    cdef Bits hand, rival, wanted, given, card, book, deck
    cdef uint64_t order, passes = 0
    cdef bint minds_deck = rules.ends_with_deck or rules.one_ask_per_turn
    cdef int seat, moves = 0
    while table.to_move != GAME_OVER and moves < MOVE_CAP:
        seat, deck, order = table.to_move, table.deck, table.order
        hand, rival = table.hands[seat], table.hands[1 - seat]
        while True:
            wanted = pick(faces_to_ask(&rules, &masks, hand, table.unlaid), noise >> 32)
            wanted *= masks.face
            given = cards_given(&rules, rival & wanted)
            card = pick(deck, order >> 32) & all_ones_if(not given)
            noise, order, moves = churn(noise), churn(order), moves + 1
            passes = all_ones_if(not keeps_turn(&rules, given != 0, card & wanted != 0))
            deck ^= card
            rival ^= given
            hand |= given | card
            if book := sets_to_lay(&rules, &masks, hand):
                book = hand & whole_sets(&masks, book)
                hand ^= book
                table.unlaid ^= book
                table.books[seat] += 1
            swap_where(passes, &hand, &rival)
            seat ^= passes & 1
            if not hand or not rival or moves == MOVE_CAP or (minds_deck and not deck):
                break
        table.hands[seat], table.hands[1 - seat] = hand, rival
        hand_back(table, deck, order, holders_of_two(table), seat, seat if passes else 1 - seat)
    return table.to_move == GAME_OVER


cdef inline bint fish_as_a_pair(Table* table, uint64_t noise) noexcept nogil:
    """This loop is for two seats under Go Fish's usual rules. Books stay in the hands for now.

    Each ask must wait for the last, so the ranks that it may name are found without the hands.
    """
    cdef Masks masks = usual_masks(4)
    cdef Bits hand, rival, ranks, rival_ranks, asked, card, drawn, deck, last, kept, passed
    cdef uint64_t order, misses, passes, undrawn
    cdef int seat
    while table.to_move != GAME_OVER:  # every move gains a card, so no cap is needed
        seat, deck, order = table.to_move, table.deck, table.order
        hand, rival = table.hands[seat], table.hands[1 - seat]
        ranks, rival_ranks = unfinished(&masks, hand), unfinished(&masks, rival)
        undrawn = count_copies(&masks, deck) + 6 * masks.sets  # so that two reach the last bit
        while deck and ranks and rival_ranks:
            asked, card = pick(ranks, noise >> 32), pick(deck, order >> 32)
            noise, order = churn(noise), churn(order)
            drawn = card + 7 * masks.sets >> masks.last & masks.sets  # its rank
            last = ~(undrawn + rival_ranks >> masks.last)  # the ranks that one more gain finishes
            misses = all_ones_if(not rival_ranks & asked)
            passes = all_ones_if(not (rival_ranks | drawn) & asked)
            hand = (hand | card | asked * masks.face) ^ passes  # right for all but the deck's cards
            kept, passed = ranks & ~(asked & last), (ranks | drawn) & ~(drawn & last)
            ranks = kept ^ (kept ^ rival_ranks) & passes
            rival_ranks = rival_ranks & ~asked & ~passes | passed & passes
            deck ^= card & misses
            undrawn -= drawn & misses
            seat ^= passes & 1
        hand, rival = table.unlaid & ~deck & hand, table.unlaid & ~deck & ~hand
        if not deck:  # every ask would now hit, so in any order the mover gets all that is left
            rival &= ~whole_sets(&masks, ranks)
            ranks = rival_ranks = 0
        table.books[seat] += count_bits(sets_touched(&masks, hand) ^ ranks)
        table.books[1 - seat] += count_bits(sets_touched(&masks, rival) ^ rival_ranks)
        table.hands[seat] = hand & whole_sets(&masks, ranks)
        table.hands[1 - seat] = rival & whole_sets(&masks, rival_ranks)
        table.unlaid = table.hands[0] | table.hands[1] | deck
        hand_back(table, deck, order, holders_of_two(table), seat, 1 - seat)
    return True


cdef inline Bits unfinished(const Masks* masks, Bits cards) noexcept nogil:
    """The sets that have some cards among these, but not all: two neighbours differ."""
    cdef Bits others = masks.lasts - masks.sets
    return ((cards ^ cards >> 1) & others) + others >> masks.last & masks.sets


cdef inline Bits holders_of_two(const Table* table) noexcept nogil:
    return <Bits>(table.hands[0] != 0) | <Bits>(table.hands[1] != 0) << 1


cdef inline void hand_back(
    Table* table, Bits deck, uint64_t order, Bits holding, int seat, int target
) noexcept nogil:
    """Lets the rules finish a move, whose turn is on its way to `seat`."""
    table.deck, table.deck_size, table.order, table.in_play = deck, count_bits(deck), order, holding
    settle(table, turn_to(table.players, seat, target), NULL)


cdef inline uint64_t all_ones_if(bint condition) noexcept nogil:
    return -<uint64_t>condition


cdef inline void swap_where(uint64_t mask, uint64_t* one, uint64_t* other) noexcept nogil:
    cdef uint64_t difference = (one[0] ^ other[0]) & mask
    one[0] ^= difference
    other[0] ^= difference
