# What the value network is told about one seat: amounts and distances, never which page is which,
# so that a fit carries over to other component sets. Each struct is read as an array of floats,
# scaled to lie near 0 to 1. Weights are tied to the names: rename a field if its meaning changes.

from blindhand.games.books_of_time.components.component_tables cimport (
    MAX_CHRONICLE, MAX_EFFECTS, Tables,
)
from blindhand.games.books_of_time.rules.world cimport Book, Player, World

cdef enum:
    TILES_SEEN = 3  # the top objective tile, and the two that could be uncovered
    TIME_MARKS = 9


cdef struct Yield:  # roughly what some effects bring in, less what they cost
    float tokens
    float points
    float pages
    float writes
    float steps


cdef struct Terms:  # what a Yield leaves out
    float pens_over_paper
    float files
    float price
    float discards
    float write_discount
    float step_discount
    float actions


cdef struct Yields:  # by effect
    Yield fixed[MAX_EFFECTS]  # without the gains that depend on a count
    Yield typical[MAX_EFFECTS]  # in an average position
    Terms terms[MAX_EFFECTS]
    Yield backs[MAX_CHRONICLE]  # by chronicle leaf: the mean back of all that have its front


cdef struct Clock:
    int turns  # whole turns that the seat has after this one
    bint is_finished  # whether this one is over


cdef struct SeatFeatures:
    float turns
    float has_turns[TIME_MARKS]
    float is_finished
    float has_action
    float has_chronicle
    float pens
    float paper
    float files
    float first_pens  # the first few of anything are worth more than the rest
    float first_paper
    float first_tokens
    float pairs  # of a pen and a paper
    float first_points
    Yield chronicle[2]

    float board_pages
    float board_price
    float affordable_pages
    float can_write
    float board_is_crowded
    Yield board_bonuses
    float unseen_offer

    Yield due  # from the unfinished steps of the turn
    float is_writing
    float is_advancing
    float draws_due

    float rivals
    float writes_in_a_row  # that its tokens would pay for, the cheapest first
    float tokens_after_writing  # every page on the board

    Yield next_chronicle  # the left page of the next round


cdef struct Income:  # the income of a book and its track
    float size
    float turned
    float is_at_last_leaf
    Yield next_spread
    Yield first_spread
    Yield closing  # now
    Yield cycle  # every bonus
    Yield bonus
    Yield next_bonus
    float steps_to_top
    float price_to_top
    float is_near_top
    float top_points
    float points_near_top
    float step_price
    Yield step_benefit
    Yield tile_benefit

    Yield spread_after_next
    Yield mean_spread
    Yield benefits_to_top
    float turns_to_close
    float pens_to_top
    float price_of_two_steps
    float tiles_left

    Terms spread_terms
    Terms next_terms
    Terms closing_terms
    Yield left_page  # of the open spread


cdef struct Goal:  # one objective tile. Those that are true or false are in units of its points
    float points
    float missing
    float within[4]  # 0 to 3 more pages
    float within_with_board[3]
    float within_with_offer[2]
    float fits_now  # a page on the board helps if it goes in where the book is open
    float fits_after_turning
    float price  # of the helpful pages on the board

    float missing_with_board
    float missing_with_offer
    float helpful_symbols  # the share of symbols that would help, beyond those on the board
    float within_three_with_board

    float is_sequence
    float is_unbroken
    float points_a_page  # that is missing
    float points_a_page_with_board
    # Pages of a sequence that belong elsewhere than where the book is open: now, after turning a
    # leaf, and after closing it.
    float out_of_place[3]
    float board_out_of_place


cdef struct Goals:
    Goal tiles[TILES_SEEN]
    float board_pages
    float board_abilities

    Yield board_fronts
    Yield board_backs
    Yield colour_bonuses  # on the board
    float cheapest_write
    float offer_pages
    float offer_abilities

    Terms board_terms  # of the fronts
    float board_pens_over_paper  # in the price of writing them


cdef struct Prospects:  # what the turn may still do with a book
    Yield spread
    float is_busy
    float may_write
    float may_step
    float can_pay_step

    float steps_in_a_row  # that its tokens would pay for
    float short_of_top  # in tokens
    float points_if_topped_now

    float unpaid_abilities  # of the spread: those that the seat cannot pay for
    float spread_writes  # the spread grants a write, and there is a page for it


cdef void weigh_effects(const Tables* tables, Yields* yields) noexcept nogil

# All describe the seat to move, and use only what it can see.
cdef void describe_seat(
    const Tables* tables, const Yields* yields, const World* world, Clock clock, SeatFeatures* seat
) noexcept nogil
cdef void describe_prospects(
    const Tables* tables, const Yields* yields, const World* world, int colour, Prospects* prospects
) noexcept nogil
# It depends on that one book alone.
cdef void describe_income(
    const Tables* tables, const Yields* yields, const Player* player, int colour, Income* income
) noexcept nogil


cdef inline void add(Yield* total, const Yield* part, float times) noexcept nogil:
    total.tokens += part.tokens * times
    total.points += part.points * times
    total.pages += part.pages * times
    total.writes += part.writes * times
    total.steps += part.steps * times


cdef inline void add_terms(Terms* total, const Terms* part, float times) noexcept nogil:
    cdef size_t i
    for i in range(sizeof(Terms) // sizeof(float)):
        (<float*>total)[i] += (<const float*>part)[i] * times


cdef inline int leaf_after(const Book* book) noexcept nogil:
    """Where the book is open after turning a leaf."""
    return book.turned + 1 if book.turned + 1 < book.size else 0
