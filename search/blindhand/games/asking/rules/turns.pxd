# Whose turn it is, who must draw first, and when the game is over. It rests on public counts
# alone, so the same code plays a game and checks a log:
#
#     turn = after_ask(...)
#     while (seat := next_draw(&turn, rules, holding, deck_size)) != NOBODY:
#         that seat draws a card, and lays a book if that makes one
#     turn.seat is to move
#
# `holding` is always the seats that hold cards.

from blindhand.games.asking.rules.events cimport Shape
from blindhand.games.asking.rules.house_rules cimport HouseRules
from blindhand.search.bits cimport Bits, bit, count_bits, has_bit, lowest_bit
from blindhand.search.rules cimport GAME_OVER

cdef enum:
    NOBODY = -1


cdef struct Turn:  # on its way from one decision to the next
    int players
    int seat  # where it is going; in the end the seat to move, or GAME_OVER
    int first  # empty hands that draw at once do so from this seat leftwards
    int drawer, owed  # a refill under way, and the cards still to come
    bint is_open  # it fell to a seat that is out, so that a host may pass it elsewhere


cdef inline Bits everyone(int players) noexcept nogil:
    return bit(players) - 1


cdef inline int left_of(int seat, int players) noexcept nogil:
    return seat + 1 if seat + 1 < players else 0


cdef inline int first_from(Bits seats, int seat) noexcept nogil:
    """This seat if it is one of them, or else the nearest on its left."""
    return seat + lowest_bit(seats >> seat) if seats >> seat else lowest_bit(seats)


cdef inline bint keeps_turn(const HouseRules* rules, bint hit, bint caught) noexcept nogil:
    return (hit & (not rules.one_ask_per_turn)) | (caught & rules.catch_keeps_turn)


cdef inline int seat_after(
    const HouseRules* rules, int players, int asker, int target
) noexcept nogil:
    """Where a turn that ends goes."""
    return target if rules.turn_to_asked else left_of(asker, players)


cdef inline Turn turn_to(int players, int seat, int first) noexcept nogil:
    cdef Turn turn
    turn.players, turn.seat, turn.first = players, seat, first
    turn.drawer, turn.owed, turn.is_open = NOBODY, 0, False
    return turn


cdef inline Turn after_deal(int players, int starter) noexcept nogil:
    return turn_to(players, starter, starter)


cdef inline Turn after_ask(
    const HouseRules* rules, int players, int asker, int target, bint hit, bint caught
) noexcept nogil:
    """Follows the asker's draw and lay."""
    if keeps_turn(rules, hit, caught):
        return turn_to(players, asker, target)
    return turn_to(players, seat_after(rules, players, asker, target), target)


cdef inline Bits seats_to_ask(
    const HouseRules* rules, int players, Bits holding, int asker
) noexcept nogil:
    return (everyone(players) if rules.ask_empty_hands else holding) & ~bit(asker)


cdef inline bint can_refill(const HouseRules* rules, int deck_size) noexcept nogil:
    return deck_size > 0 and rules.refill_size > 0


cdef inline bint is_over(
    const HouseRules* rules, int players, Bits holding, int deck_size
) noexcept nogil:
    if rules.ends_with_deck and deck_size <= 0:
        return True
    if rules.ends_with_hand and holding != everyone(players):
        return True
    return not can_refill(rules, deck_size) and not holding & (holding - 1)


cdef inline int next_draw(
    Turn* turn, const HouseRules* rules, Bits holding, int deck_size
) noexcept nogil:
    """The seat that must draw for an empty hand, or NOBODY once `turn.seat` is settled."""
    cdef Bits empty = everyone(turn.players) & ~holding
    if turn.owed and deck_size > 0:
        turn.owed -= 1
        return turn.drawer
    if is_over(rules, turn.players, holding, deck_size):
        turn.seat = GAME_OVER
        return NOBODY
    if not empty:
        return NOBODY
    if not can_refill(rules, deck_size):
        turn.is_open = has_bit(empty, turn.seat)
        turn.seat = first_from(holding, turn.seat)
        return NOBODY
    if rules.refill_at_once:
        turn.drawer = first_from(empty, turn.first)
    elif has_bit(empty, turn.seat):
        turn.drawer = turn.seat
    elif seats_to_ask(rules, turn.players, holding, turn.seat):
        return NOBODY
    else:  # a seat with nobody to ask is passed over
        turn.drawer = turn.seat = left_of(turn.seat, turn.players)
    if rules.refill_ends_turn and not rules.refill_at_once:
        turn.seat = left_of(turn.seat, turn.players)
    turn.owed = rules.refill_size - 1
    return turn.drawer


cdef inline bint is_standoff(
    const HouseRules* rules, const Shape* shape, int players, Bits holding, int deck_size,
    int cards_left, int movers_cards,
) noexcept nogil:
    """Whether two seats would take the last set from each other for ever, a card at a time.

    No score can change any more, so our referee ends the game. A host's log may go on.
    """
    if not (rules.one_ask_per_turn and rules.give_one) or deck_size or count_bits(holding) != 2:
        return False
    if (rules.ask_empty_hands and players > 2) or (rules.ask_held_cards and shape.copies == 1):
        return False  # one of them could miss on purpose
    return cards_left == shape.book_size and movers_cards < shape.book_size - 1
