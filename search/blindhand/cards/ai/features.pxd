# The networks' inputs, derived from a game's declarations. vocabulary.py lays them out.
#
# Seats are counted from the one that is to move. A group is some piles as that seat sees them, such
# as its hand or the whole trick. A role is a Number that holds a suit, such as trumps.

cimport cython
from libc.stdint cimport int8_t, int16_t, uint8_t

from blindhand.cards.runtime.kinship cimport Kinship
from blindhand.cards.runtime.machine cimport MAX_VERBS, Machine
from blindhand.cards.runtime.world cimport (
    MAX_CARDS, MAX_NUMBERS, MAX_PILES, MAX_ROLES, MAX_SUITS, WORDS, Cards, World, pop_card
)
from blindhand.learning.kernels cimport Input
from blindhand.search.bits cimport Bits, count_bits
from blindhand.search.rules cimport MAX_SEATS

cpdef enum:
    MAX_GROUPS = 64
    MAX_PLACES = 4  # the mover, the next seat, all those between, and the seat before
    MAX_RANKS = 16
    MAX_INPUTS = 8192  # that are not 0, in one context or one row

    # How many inputs there are for each of these.
    A_RELATION = 38  # of a card to a group
    A_NUMBER = 18
    A_CHANGE = 2  # of a number, by a move
    A_STANDING = 12  # of a held card among the unseen cards of its suit
    A_LENGTH = 8  # of a suit in a hand
    A_MELD = 18
    A_FIT = 3  # of a hand to a group
    A_DIFFERENCE = 7  # between two of a seat's numbers
    AN_ARGUMENT = 18
    A_LEFTOVER = 24
    A_SIZE = 16  # of a hidden hand
    HIGHEST = 6  # of the cards held in a suit, each of which tells who holds it
    LOWEST = 3

cpdef enum NumberKind:
    COUNT
    FLAG
    CHOICE  # a word
    SEAT
    CARD


cdef struct Blocks:  # where each kind of input starts
    int sizes, suits, ranks, cards, unseen, standings, lengths, melds, fits
    int numbers, differences, last_verbs, last_cards, strays, table, under_trumps
    int verbs, arguments, targets, named_suit, several, leftover, next_turn, changes, under_named
    int card, card_rank, card_strays, card_under, relations  # within the block for a move's card
    # These are the value's, for one suit.
    int suit, suit_role, suit_ranks, suit_highest, suit_lengths, suit_tops, holders, suit_fits
    # These are for reading the play.
    int first_card  # the block for an unseen card
    int hand_group, hand_size, played, played_rank
    int held, held_suit, held_rank, held_standing, held_under, held_pairs, held_threes


cdef struct PileRole:
    int group  # for a seat's own pile, the group of place 0
    int whole  # the group of all its zone's piles, or -1
    int owner  # or -1
    int zone
    int word  # that indexes it, or 0
    bint is_stack  # of cards that are out of play, such as tricks won


cdef struct NumberRole:
    int kind
    int first  # its place among the numbers' inputs, as `group` is for a pile; -1 if it has none
    int owner
    int first_word


cdef struct Above:  # the cards that are higher than another in its suit
    int count
    int ranks  # their sum


cdef struct Sight:  # what one seat sees of a world
    int seat
    uint8_t places[MAX_SEATS]
    Cards groups[MAX_GROUPS]
    uint8_t compared[MAX_GROUPS]  # the groups that have cards, less each seat's part of a stack
    int in_play  # how many of those are piles; then come the unseen cards, and each rival's plays
    int compared_count
    Cards hands[MAX_PLACES]  # the piles that not everyone sees, as far as the seat knows them
    Cards unseen
    Cards tops  # of the face-up piles
    uint8_t roles[MAX_SUITS]  # of each suit: 0, or 1 more than the first role that it has
    int trumps  # the first role's suit, if cards are crossed with it; or -1
    int top  # of the first face-up pile, or -1


@cython.final
cdef class Features:
    cdef readonly Machine machine
    cdef Blocks blocks
    cdef int places, groups, suits, ranks, roles, verbs, played_group, unseen_group
    cdef int crossed  # how many inputs cross each card with each suit, which may be none
    cdef int card_blocks[MAX_VERBS]  # where the inputs for each verb's card start
    cdef PileRole piles[MAX_PILES]
    cdef NumberRole numbers[MAX_NUMBERS]
    cdef int16_t pairs[8][2]  # of seat 0's slots, whose differences are inputs
    cdef int pair_count
    cdef int zone_of_group[MAX_GROUPS]
    cdef bint is_stack[MAX_GROUPS]
    cdef bint is_compared[MAX_GROUPS]

    cdef uint8_t rank[MAX_CARDS]  # below MAX_RANKS
    cdef float worth[MAX_CARDS]  # the rank itself, with 1 for the highest
    cdef int8_t suit_of_word[1024]  # or -1
    cdef Cards of_suit[MAX_SUITS]
    cdef Bits rank_digits[WORDS][4]  # the cards whose rank has each binary digit
    cdef readonly Kinship kinship

    # A critic sees every card and number. A policy must not.
    cdef void look(self, const World* world, Sight* sight, bint is_critic) noexcept nogil

    # These write inputs. The context is what all of a decision's moves share; it gives how many.
    cdef int context(
        self, const World* world, const Sight* sight, bint is_critic, Input* inputs
    ) noexcept nogil
    cdef Input* of_numbers(
        self, const World* world, const Sight* sight, bint is_critic, Input* out
    ) noexcept nogil

    cdef Input* _of_group(self, const Sight* sight, int group, Input* out) noexcept nogil
    cdef Input* _of_hand(self, const Sight* sight, int place, Input* out) noexcept nogil
    cdef Input* _of_habits(self, const World* world, const Sight* sight, Input* out) noexcept nogil
    cdef Input* _of_fit(
        self, const Cards* hand, const Cards* group, int first, Input* out
    ) noexcept nogil


# Each `add` writes inputs at `out`, and gives the place for the next.

cdef inline Input* add(Input* out, int index, float value) noexcept nogil:
    out[0] = Input(index, value)
    return out + (value != 0)


cdef inline Input* add_if(Input* out, int index, bint is_true) noexcept nogil:
    """It has no branch. A wrong guess by the processor would cost more than the input does."""
    out[0] = Input(index, 1)
    return out + (is_true != 0)


cdef inline Input* add_amount(Input* out, int index, int amount) noexcept nogil:
    """A number's scale is not known, so it goes in once for small amounts and once for large."""
    out = add(out, index, <float>0.25 * max(-8, min(amount, 8)))
    return add(out, index + 1, <float>(1.0 / 32) * max(-128, min(amount, 128)))


cdef inline Input* add_ranks(Input* out, int index, int total) noexcept nogil:
    return add(out, index, <float>0.05 * total)


cdef inline Input* add_above(Input* out, int index, Above above) noexcept nogil:
    return add_ranks(add(out, index, <float>0.25 * above.count), index + 1, above.ranks)


cdef inline Input* add_under(
    Features features, Cards cards, int suit, int first, Input* out
) noexcept nogil:
    """Crosses some cards with a suit, since trumps may give a card of another suit a part."""
    cdef int card = pop_card(&cards) if suit >= 0 else -1
    while card >= 0:
        out = add(out, first + features.machine.deck.kind[card] * features.suits + suit, 1)
        card = pop_card(&cards)
    return out


cdef inline int standing(int higher, int lower) noexcept nogil:
    """Of a card among others of its suit. It is below A_STANDING."""
    return 3 * min(higher, 3) + min(lower >> 1, 2)


cdef inline void places_from(int seat, int players, int count, uint8_t* places) noexcept nogil:
    cdef int other, after
    for other in range(<int>MAX_SEATS):
        after = (other - seat + MAX_SEATS * players) % players
        places[other] = after if after < 2 else count - 1 - (after < players - 1)


cdef inline int count_shared(
    Features features, const Cards* one, const Cards* other
) noexcept nogil:
    cdef int word, count = count_bits(one.words[0] & other.words[0])
    for word in range(1, features.machine.deck.words):
        count += count_bits(one.words[word] & other.words[word])
    return count


cdef inline int sum_of_ranks(Features features, Bits cards, int word) noexcept nogil:
    cdef const Bits* digits = features.rank_digits[word]
    return (
        count_bits(cards & digits[0]) + 2 * count_bits(cards & digits[1])
        + 4 * count_bits(cards & digits[2]) + 8 * count_bits(cards & digits[3])
    )


cdef inline void count_above(
    Features features, const Cards* cards, int card, Above* above
) noexcept nogil:
    cdef Bits higher
    cdef int word
    for word in range(features.machine.deck.words):
        higher = cards.words[word] & features.kinship.of[word][card].above
        above.count += count_bits(higher)
        above.ranks += sum_of_ranks(features, higher, word)


cdef inline int rank_and_role(Features features, const Sight* sight, int card) noexcept nogil:
    return sight.roles[features.machine.deck.suit[card]] * features.ranks + features.rank[card]


cdef inline int group_of(Features features, const Sight* sight, int pile) noexcept nogil:
    cdef const PileRole* role = &features.piles[pile]
    return role.group + (sight.places[role.owner] if role.owner >= 0 else 0)


cdef inline int number_of(Features features, const Sight* sight, int slot) noexcept nogil:
    cdef const NumberRole* role = &features.numbers[slot]
    return role.first + (sight.places[role.owner] if role.owner >= 0 else 0)
