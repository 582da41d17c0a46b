# The networks' inputs, derived from a game's declarations. vocabulary.py lays them out.
#
# Seats are counted from the one that is to move. A group is some piles as that seat sees them, such
# as its hand or the whole trick. A role is a Number that holds a suit, such as trumps.

cimport cython
from libc.stdint cimport int8_t, int16_t, uint8_t

from blindhand.cards.runtime.machine cimport MAX_VERBS, Machine
from blindhand.cards.runtime.world cimport (
    MAX_CARDS, MAX_NUMBERS, MAX_PILES, MAX_ROLES, MAX_SUITS, WORDS, Action, Cards, World
)
from blindhand.learning.kernels cimport Input
from blindhand.search.bits cimport Bits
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


cdef struct Kin:  # one word of each set that a card is compared with
    Bits above, below, lowest  # in its suit
    Bits alike  # in rank
    Bits neighbours[4]  # one rank up and down, and two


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
    cdef Kin kin[WORDS][MAX_CARDS]

    # A critic sees every card and number. A policy must not.
    cdef void look(self, const World* world, Sight* sight, bint is_critic) noexcept nogil

    # Each of these writes inputs, and gives how many.
    cdef int context(
        self, const World* world, const Sight* sight, bint is_critic, Input* inputs
    ) noexcept nogil
    cdef int of_card(
        self, const World* world, const Sight* sight, int card, int first, int groups, Input* inputs
    ) noexcept nogil  # beside the first of the compared groups
    cdef int of_one_suit(self, const Sight* sight, int suit, Input* inputs) noexcept nogil
    # `spare` is room for a world.
    cdef int of_move(
        self, const World* world, const Sight* sight, const Action* action, World* spare,
        Input* inputs,
    ) except -1 nogil

    cdef int group_of(self, const Sight* sight, int pile) noexcept nogil

    cdef Input* _of_group(self, const Sight* sight, int group, Input* out) noexcept nogil
    cdef Input* _of_hand(self, const Sight* sight, int place, Input* out) noexcept nogil
    cdef Input* _of_numbers(
        self, const World* world, const Sight* sight, bint is_critic, Input* out
    ) noexcept nogil
    cdef Input* _of_habits(self, const World* world, const Sight* sight, Input* out) noexcept nogil
    cdef Input* _of_several(
        self, const World* world, const Sight* sight, Cards cards, Input* out
    ) noexcept nogil
    cdef int _of_effects(
        self, const World* world, const Sight* sight, const Action* action, World* spare,
        Input* inputs,
    ) except -1 nogil
    cdef int _count(self, const Cards* one, const Cards* other) noexcept nogil
    cdef int _sum_of_ranks(self, Bits cards, int word) noexcept nogil
    cdef Input* _of_fit(
        self, const Cards* hand, const Cards* group, int first, Input* out
    ) noexcept nogil
    cdef int _rank_and_role(self, const Sight* sight, int card) noexcept nogil
    cdef Input* _under(self, Cards cards, int suit, int first, Input* out) noexcept nogil
    cdef int _number_of(self, const Sight* sight, int slot) noexcept nogil
