# A component set as flat tables, which never change once they are filled.

from libc.stdint cimport uint8_t, uint16_t, uint64_t


cpdef enum:  # Python reads these too
    MAX_LEAVES = 32  # in a book. A page's number is its colour * MAX_LEAVES + its place in that
    UNKNOWN = 96  # a page or leaf that cannot be seen. Like GAP it is blank, and of no colour
    GAP = 127
    MAX_SYMBOLS = 8
    MAX_SLOTS = 8
    MAX_SPACES = 16
    MAX_STACKS = 8
    MAX_TILES = 4
    MAX_TILE_PAGES = 12
    MAX_BENEFITS = 4
    MAX_DISCARDS = 4  # in a price
    MAX_CHRONICLE = 64  # leaves to draw the chronicle from
    CHRONICLE_LEAVES = 15
    HAND_SIZE = 6

cdef enum:
    COLOURS = 3
    ALL_COLOURS = 7  # sets of colours have a bit for each
    MAX_PAGES = 96
    NO_SYMBOL = 8
    MAX_EFFECTS = 2900  # every place on a full set, each with four choices
    NO_EFFECT = 0

cdef enum:  # sets of actions
    MAY_ACTIVATE = 1
    MAY_WRITE = 2
    MAY_CLOSE = 4
    MAY_DRAW = 8
    MAY_ADVANCE = 16
    MAY_TURN = 32
    ANY_ACTION = 63

cdef enum:  # what a Count counts
    COUNT_NOTHING
    COUNT_PAGES
    COUNT_DIFFERENT_SYMBOLS
    COUNT_BOARD
    COUNT_STEPS
    COUNT_SYMBOL

cdef enum:  # what a Tile asks for
    NAMED_SYMBOLS
    GROUPS  # "different symbols" are groups of one
    SEQUENCE_WITH_GAPS
    UNBROKEN_SEQUENCE

ctypedef uint8_t PageId
ctypedef uint16_t EffectId

# Goods as five sums of 12 bits each, so that one subtraction says whether a price can be paid.
ctypedef uint64_t Purse


cdef struct Goods:
    uint8_t pens
    uint8_t paper
    uint8_t files
    uint8_t points


cdef struct Count:
    uint8_t kind
    uint8_t colours
    uint8_t symbol
    uint8_t every
    uint8_t at_most


cdef struct Grant:
    uint8_t times
    uint8_t colours
    Goods discount  # larger than any price, for what is free


cdef struct Effect:
    Purse least_purse  # that pays its price
    uint8_t is_conditional  # its price does not decide whether it can be used
    uint8_t is_free  # no price and no condition
    uint8_t is_instant  # it leads to no decision
    uint8_t is_plain  # free, instant and fixed, so taking it first cannot be worse
    uint8_t options  # how many of the effects that follow are its choices
    Goods price
    Goods gain
    Count per
    Count counted  # must reach at_least
    uint8_t at_least
    uint8_t board_needs[COLOURS + 1]  # pages of each colour and in all, for condition and price
    uint8_t discard_count
    uint8_t discards[MAX_DISCARDS]  # the colours allowed for each, in reverse order of payment
    uint8_t draw
    uint8_t actions
    Grant write
    Grant advance


cdef struct Page:
    EffectId bonus
    EffectId front
    EffectId back
    uint8_t symbol
    PageId same_front  # the first page that looks like it from the front


cdef struct Tile:
    uint8_t kind
    uint8_t points
    uint8_t size  # how many pages it asks for
    uint8_t amounts[MAX_SYMBOLS]  # of each symbol, or of each group, largest first
    uint16_t places[MAX_SYMBOLS + 1]  # where each symbol stands in the sequence, a bit a place


cdef struct Stack:
    uint8_t tile_count
    uint8_t benefit_count
    EffectId benefits[MAX_BENEFITS]
    Tile tiles[MAX_TILES]


cdef struct Colour:
    EffectId cover
    EffectId back_cover
    uint8_t starting_count  # of pages
    uint8_t symbol_count
    uint8_t top  # the number of steps up the track
    Goods prices[MAX_SPACES + 1]  # of the step from each height, the top included
    Purse least_purses[MAX_SPACES + 1]  # that pay those
    EffectId benefits[MAX_SPACES + 1]
    Stack stacks[MAX_STACKS]


cdef struct Tables:
    int slot_count
    Goods slots[MAX_SLOTS]
    Purse least_purses[MAX_SLOTS]  # that pay those
    int common_count
    PageId common[MAX_PAGES]  # the pages of the deck
    Page pages[GAP + 1]
    Colour colours[COLOURS]
    EffectId chronicle_cover
    EffectId chronicle_back_cover
    int leaf_count
    Page leaves[UNKNOWN + 1]  # of the chronicle, with no bonus or symbol
    int effect_count
    Effect effects[MAX_EFFECTS]


cdef class ComponentTables:
    cdef Tables tables


cdef inline int colour_of(int page) noexcept nogil:
    """COLOURS for a gap or an unknown page."""
    return page >> 5


cdef inline Purse purse_of(Purse pens, Purse paper, Purse files, Purse points) noexcept nogil:
    """Files stand in for pens and paper, so a price is met if each of its sums is. Up to 255."""
    cdef Purse tokens = pens + paper + files
    return files | (pens + files) << 12 | (paper + files) << 24 | tokens << 36 | points << 48


cdef inline Purse least_purse(Goods price) noexcept nogil:
    return purse_of(price.pens, price.paper, price.files, price.points)


cdef inline bint covers(Purse purse, Purse least) noexcept nogil:
    cdef Purse guards = 0x800800800800800ULL  # a sum that falls short borrows its top bit
    return ((purse | guards) - least) & guards == guards
