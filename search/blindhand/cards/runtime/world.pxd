# One state of a card game, as a flat record. Compiled rules, uncompiled rules, the sampler and the
# features all read this, and cards move only by the acts in acts.pyx.

from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t, uint64_t

from blindhand.search.bits cimport (
    Bits, bit, count_bits, has_bit, highest_bit, isolate_nth_bit, lowest_bit
)
from blindhand.search.rng cimport Rng
from blindhand.search.rules cimport MAX_SEATS

cpdef enum:
    MAX_CARDS = 256
    WORDS = 4  # of 64 bits, in a set of cards
    MAX_PILES = 128
    MAX_NUMBERS = 192
    MAX_SUITS = 16
    MAX_ROLES = 3  # Numbers that hold a suit, such as trumps and the suit led
    MAX_MOVES = 4096  # that may be legal at once
    LIST_BYTES = 1 << 19  # for all the lists that the rules make in one call
    LARGEST_WORLD = 42 * 1024  # in bytes
    VERB_SHIFT = 25  # a move's code has its arguments below this bit, and its verb above
    NONE = -2147483647  # None, in a Number of seats
    EXACT = 256  # added to a card that was taken from its place in a pile: no copy will do
    TOLD = 255  # in place of an event's argument: an open move seems to have named its card
    TURN = 0  # the slot of CardGame.turn

cpdef enum Fault:  # why a call of the rules failed
    NO_FAULT
    RAISED  # running it uncompiled shows how
    NO_SUCH_CARD
    TOO_FEW_CARDS
    BAD_DIE
    TOO_MANY_MOVES
    NO_MOVES
    BAD_TURN
    READ_ONLY  # only a move may change the game
    TOO_MANY_LISTS
    ENDLESS
    TOO_LONG  # the tape is full
    OFF_SCRIPT  # a replay did not go as the tape says

cpdef enum Act:
    DEALT  # chance chose the card
    NAMED  # the rules or the mover chose it by its face
    TAKEN  # it was the one at a certain place in an ordered pile
    SHUFFLED  # chance chose it for the next place in its pile
    ROLLED  # a die, whose face is kept in place of a card
    LACKS  # not an act but a deduction: the pile holds none of some cards just now

cpdef enum:  # what the rules have read of a pile
    READ_TOP = 1
    READ_ALL = 2

ctypedef uint16_t Seats  # a bit for each seat, and one after them for a spectator


cdef struct Cards:
    Bits words[WORDS]


cdef struct Pile:  # one of a Zone's
    Cards cards
    int16_t size
    uint16_t order  # where in the world its cards are listed, bottom first; 0 if it has no order
    Seats seen_by
    Seats known_by  # the seats that may be sure of some card in it
    uint8_t read
    uint8_t shows_top


cdef struct Deck:
    int size
    int words  # how many of a set's words it needs
    bint has_copies
    uint8_t kind[MAX_CARDS]  # the first copy of each card
    uint8_t suit[MAX_CARDS]  # by a card's first attribute that is a word
    Cards copies[MAX_CARDS]


cdef struct Habits:  # what all have seen of one seat's moves, for the networks
    Cards played  # the cards that its open moves named
    uint16_t strayed[MAX_ROLES]  # the suits that each role had when it named a card of another
    uint16_t last_verb  # these two count from 1
    uint16_t last_card


cdef struct Action:  # a move with its arguments
    int32_t code
    Cards cards  # an argument that is several cards


cdef struct Offer:  # up to 64 legal moves: `first`, with each set bit added to its code
    Action first  # its cards are set only if its verb takes several
    int32_t move  # the search's number for `first`
    Bits bits


cdef struct Workspace:  # what one call of the rules needs; each thread has one
    int offers_made
    int moves  # in all the offers
    int64_t list_bytes
    Offer offers[MAX_MOVES]
    uint64_t spare[LARGEST_WORLD >> 3]  # a world as it was before a call that may fail
    uint64_t lists[LIST_BYTES >> 3]


cdef struct Event:  # one card's part in an act; a show has the same source and target
    uint8_t act
    uint8_t source  # or a die's sides
    uint8_t target
    uint8_t argument  # which argument of a secret move named the card, from 1
    Seats seen_by
    Seats news  # those of them that could not have told which card it would be
    uint16_t detail  # its place in a shuffle or a swap; for LACKS, the number of its set


cdef struct Tape:  # the events of a game, being recorded or replayed
    Event* events
    uint8_t* cards  # apart from the events, since worlds that a seat cannot tell apart share those
    int at
    int end  # of the events to replay, or of the room to record
    int move_start  # the first event of the move under way
    bint is_recording
    const int16_t* outcomes  # that chance should have while it records, where it can
    int outcomes_left
    double weight  # of a replayed world; see acts.pyx


cdef struct World:
    const Deck* deck
    const void* const* acts  # the functions that compiled rules call
    Workspace* workspace
    Tape* tape  # NULL in a playout
    Rng rng
    int64_t fuel  # each turn of a loop burns some, so that an endless one stops
    int32_t fault
    int32_t loop  # the one that ran out of fuel
    int32_t players
    int32_t length  # moves so far
    Seats everyone
    Seats secrets_read  # the seats from which a Number that the rules read is hidden
    Seats surprised  # those to whom a card came to light
    uint8_t is_tracked  # whether what follows is kept up to date, as random playouts do not need
    uint8_t is_read_only
    uint8_t is_coupled  # with other playouts that have the same random numbers
    uint64_t all_saw  # a hash of the cards and moves that everyone has seen
    uint64_t seat_saw[MAX_SEATS + 1]  # and of the rest that each seat has
    uint16_t pile_count
    uint16_t habits_at  # where in the world each seat's are
    uint16_t numbers_at  # and its numbers
    uint16_t known_at  # and the Seats that are sure where each card is
    Pile piles[1]  # as many as the game has; the rest of the world follows them


cdef inline int64_t fail(World* world, int fault) noexcept nogil:
    world.fault = fault
    return -1


cdef inline Pile* pile_of(const World* world, int pile) noexcept nogil:
    return <Pile*>world.piles + pile


cdef inline int32_t* numbers_of(const World* world) noexcept nogil:
    return <int32_t*>(<char*>world + world.numbers_at)


cdef inline Habits* habits_of(const World* world, int seat) noexcept nogil:
    return <Habits*>(<char*>world + world.habits_at) + seat


cdef inline Seats* known_of(const World* world) noexcept nogil:
    return <Seats*>(<char*>world + world.known_at)


cdef inline uint8_t* order_of(const World* world, const Pile* pile) noexcept nogil:
    return <uint8_t*>world + pile.order


cdef inline bint holds(const Cards* cards, int card) noexcept nogil:
    return has_bit(cards.words[card >> 6], card & 63)


cdef inline void put(Cards* cards, int card) noexcept nogil:
    cards.words[card >> 6] |= bit(card & 63)


cdef inline void remove(Cards* cards, int card) noexcept nogil:
    cards.words[card >> 6] &= ~bit(card & 63)


cdef inline Cards no_cards() noexcept nogil:
    cdef Cards cards
    for word in range(<int>WORDS):
        cards.words[word] = 0
    return cards


cdef inline Cards common(const Cards* one, const Cards* other) noexcept nogil:
    cdef Cards cards
    for word in range(<int>WORDS):
        cards.words[word] = one.words[word] & other.words[word]
    return cards


cdef inline Cards either(const Cards* one, const Cards* other) noexcept nogil:
    cdef Cards cards
    for word in range(<int>WORDS):
        cards.words[word] = one.words[word] | other.words[word]
    return cards


cdef inline Cards without(const Cards* one, const Cards* other) noexcept nogil:
    cdef Cards cards
    for word in range(<int>WORDS):
        cards.words[word] = one.words[word] & ~other.words[word]
    return cards


cdef inline bint are_same(const Cards* one, const Cards* other) noexcept nogil:
    cdef Bits different = 0
    for word in range(<int>WORDS):
        different |= one.words[word] ^ other.words[word]
    return not different


cdef inline int count_cards(Cards cards) noexcept nogil:
    cdef int count = 0
    for word in range(<int>WORDS):
        count += count_bits(cards.words[word])
    return count


cdef inline int first_card(Cards cards) noexcept nogil:
    """Gives -1 if there is none."""
    cdef int word
    for word in range(<int>WORDS):
        if cards.words[word]:
            return 64 * word + lowest_bit(cards.words[word])
    return -1


cdef inline int last_card(Cards cards) noexcept nogil:
    """Gives -1 if there is none."""
    cdef int word
    for word in range(WORDS - 1, -1, -1):
        if cards.words[word]:
            return 64 * word + highest_bit(cards.words[word])
    return -1


cdef inline int pop_card(Cards* cards) noexcept nogil:
    """Takes out the first card, or gives -1."""
    cdef int word
    cdef Bits bits
    for word in range(<int>WORDS):
        bits = cards.words[word]
        if bits:
            cards.words[word] = bits & (bits - 1)
            return 64 * word + lowest_bit(bits)
    return -1


cdef inline int nth_card(const Cards* cards, int n) noexcept nogil:
    """There must be more than n cards."""
    cdef int word = 0
    while n >= count_bits(cards.words[word]):
        n -= count_bits(cards.words[word])
        word += 1
    return 64 * word + lowest_bit(isolate_nth_bit(cards.words[word], n))


cdef inline int copy_in(const Deck* deck, const Cards* cards, int card) noexcept nogil:
    """Gives the card if the set holds it, or else a copy that it holds, or -1."""
    return card if holds(cards, card) else first_card(common(cards, &deck.copies[card]))


cdef inline Cards first_copies(const Deck* deck, Cards cards) noexcept nogil:
    """Gives the one set that stands for all sets with as many cards of each kind."""
    cdef Cards same = no_cards()
    cdef int card = pop_card(&cards)
    while card >= 0:
        put(&same, first_card(without(&deck.copies[card], &same)))
        card = pop_card(&cards)
    return same


cdef inline object cards_to_int(const Cards* cards):
    return int.from_bytes((<const char*>cards)[: sizeof(Cards)], "little")


cdef inline Cards cards_from_int(bits) except *:
    cdef bytes packed = bits.to_bytes(sizeof(Cards), "little")
    return (<const Cards*><const char*>packed)[0]
