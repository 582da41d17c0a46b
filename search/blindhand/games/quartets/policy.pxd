# The policy: how a seat rates an ask from its own hand and the public knowledge.
#
# A rating is a parabola in the chance of a hit, whose terms depend only on the set. The four
# cards of a set are rated at once, one in each lane, which made playouts 1.6 times as fast.

from libc.stdint cimport uint8_t, uint64_t

from blindhand.games.quartets.public_knowledge cimport ONE_SLOT, PublicKnowledge, sets_revealed
from blindhand.games.quartets.rules cimport (
    Table,
    ask_move,
    askable_seats,
    sets_completed,
    sets_touched,
)
from blindhand.search.bits cimport Bits, count_bits, has_bit, lowest_bit, pop_lowest_bit
from blindhand.search.lanes cimport (
    Lanes,
    from_bytes,
    greater,
    lane,
    lesser,
    spread,
    tag,
    tag_of_greatest,
    where,
    where_zero,
)
from blindhand.search.rules cimport MAX_SEATS, Move

cdef enum:
    # The lanes of a set's terms, as in weights.py.
    BASE = 0
    SLOPE = 1
    SHARP = 2  # times the square of the chance
    SURE = 3  # added for a card that the target was seen to take

    FORBIDDEN = -1000  # the rating of a sure miss with no deck, which could stall the game
    SURE_SET = 100  # the bonus when every missing card of the set is located


cdef struct Features:  # what each adds to a set's terms, as in weights.py
    Lanes always
    Lanes early  # the share of the cards still in the deck
    Lanes late  # rises towards 1 over the deck's last few rounds
    Lanes last_word  # the same, if the asker is due to move first once the deck is gone
    Lanes reveals  # nobody knows yet that the asker holds this set
    Lanes reveals_early
    Lanes reveals_late
    Lanes claimed  # a rival is known to hold an unshown card of the set
    Lanes on_offer  # how many of the set rivals have been seen to take
    Lanes secrets  # how many of the asker's cards of the set are unshown


cdef struct Weights:
    Features by_cards_held[3]  # for one, two and three of the set


cdef struct Outlook:  # what the seat to move makes of the table
    Bits hand
    Bits unseen
    Bits on_offer
    Bits revealed  # the sets that it is known to hold
    Bits claimed  # the sets that rivals have claimed
    float early
    float late
    float last_word
    float deck_slots
    float all_slots
    int rivals
    int seats[MAX_SEATS]  # of the rivals
    float free_slots[MAX_SEATS]  # how many of each one's cards nothing is known about


cdef struct Odds:  # for the cards of one set; slots are in proportion to the chance
    Lanes slots[MAX_SEATS]  # by rival
    Lanes most_slots
    Lanes all_slots  # with the deck's


cdef inline int count_in_set(Bits cards, int first_card) noexcept nogil:
    return (0x4332322132212110ULL >> 4 * (cards >> first_card & 15)) & 15


cdef inline void survey(
    const Table* table, const PublicKnowledge* knowledge, Outlook* outlook
) noexcept nogil:
    cdef int rival, unknown, seat = table.to_move
    cdef Bits claimed, rivals = askable_seats(table)
    outlook.hand = table.hands[seat]
    outlook.unseen = ~(outlook.hand | knowledge.all_shown)
    outlook.on_offer = knowledge.all_shown & ~outlook.hand
    outlook.revealed = sets_revealed(knowledge, seat)
    outlook.claimed = 0
    outlook.early = table.deck_size * <float>(1.0 / 48)
    outlook.late = <float>(3 * table.players) / (3 * table.players + table.deck_size)
    outlook.late *= outlook.late
    outlook.last_word = outlook.late * (table.deck_size % table.players == 0)
    outlook.all_slots = outlook.deck_slots = table.deck_size * ONE_SLOT
    outlook.rivals = 0
    while rivals:
        rival = pop_lowest_bit(&rivals)
        claimed = sets_touched(knowledge.suspects[rival])
        unknown = count_bits(table.hands[rival] & ~knowledge.all_shown) - count_bits(claimed)
        outlook.seats[outlook.rivals] = rival
        outlook.free_slots[outlook.rivals] = unknown * ONE_SLOT
        outlook.all_slots += unknown * ONE_SLOT
        outlook.claimed |= claimed
        outlook.rivals += 1


cdef inline void estimate_odds(
    const PublicKnowledge* knowledge, const Outlook* outlook, int first_card, Odds* odds
) noexcept nogil:
    """A claim adds enough slots to give each of n suspects about one chance in n.

    Of the cards drawn since a rival lacked this one, ever more have been accounted for, so the
    slots approach its free ones gradually.
    """
    cdef int rival, seat
    cdef Bits suspects
    cdef float claim
    cdef Lanes drawn, free
    odds.most_slots = spread(0)
    odds.all_slots = spread(outlook.deck_slots + <float>1e-6)  # never 0, to be divided by
    for rival in range(outlook.rivals):
        seat = outlook.seats[rival]
        suspects = knowledge.suspects[seat] & outlook.unseen
        claim = (outlook.all_slots + 1) / (count_in_set(suspects, first_card) - <float>0.99)
        drawn = from_bytes(&knowledge.slots[seat][first_card])
        free = spread(outlook.free_slots[rival])
        odds.slots[rival] = lesser(free, drawn * free / (spread(0.8) * drawn + free + spread(0.01)))
        odds.slots[rival] += where(suspects >> first_card, spread(claim), spread(0))
        odds.most_slots = greater(odds.most_slots, odds.slots[rival])
        odds.all_slots += odds.slots[rival]


cdef inline Lanes rate_set(
    const Weights* weights, const Outlook* outlook, const PublicKnowledge* knowledge,
    int first_card,
    Lanes chances,
) noexcept nogil:
    """The ratings of asks with these chances. A card on offer is asked of its holder."""
    cdef const Features* by = &weights.by_cards_held[count_in_set(outlook.hand, first_card) - 1]
    cdef Lanes early = spread(outlook.early), late = spread(outlook.late)
    cdef Lanes reveals = spread(has_bit(~outlook.revealed, first_card))
    cdef Lanes terms = (
        by.always
        + by.early * early
        + by.late * late
        + by.last_word * spread(outlook.last_word)
        + (by.reveals + by.reveals_early * early + by.reveals_late * late) * reveals
        + by.claimed * spread(has_bit(outlook.claimed, first_card))
        + by.on_offer * spread(count_in_set(outlook.on_offer, first_card))
        + by.secrets * spread(count_in_set(outlook.hand & ~knowledge.all_shown, first_card))
    )
    cdef Bits on_offer = outlook.on_offer >> first_card
    chances = where(on_offer, spread(1), chances)
    cdef Lanes ratings = (
        spread(lane(terms, BASE))
        + (spread(lane(terms, SLOPE)) + spread(lane(terms, SHARP)) * chances) * chances
        + where(on_offer, spread(lane(terms, SURE)), spread(0))
    )
    return where_zero(chances + spread(outlook.deck_slots), spread(FORBIDDEN), ratings)


cdef inline Bits sure_cards(Bits hand, Bits located) noexcept nogil:
    """Those of the located cards that are all that a set in hand lacks."""
    return (sets_touched(hand) & sets_completed(hand | located)) * 15 & ~hand


cdef inline int shown_by(const PublicKnowledge* knowledge, int players, int card) noexcept nogil:
    cdef int seat, holder = 0
    for seat in range(players):
        holder += seat * has_bit(knowledge.shown[seat], card)
    return holder


cdef inline Lanes nudges(uint64_t noise, int choice) noexcept nogil:
    """Break ties. In a fixed order, the search would learn which card a rival tries first."""
    cdef uint64_t bytes_drawn = noise * (2 * choice + 1) >> 32
    return from_bytes(<uint8_t*>&bytes_drawn) * spread(4e-6)


cdef inline int likeliest_holder(
    const PublicKnowledge* knowledge, const Outlook* outlook, int card, uint64_t noise
) noexcept nogil:
    cdef Odds odds
    cdef int rival, likeliest = 0
    cdef float slots, most_slots = 0
    if outlook.rivals > 1:
        estimate_odds(knowledge, outlook, card & ~3, &odds)
        for rival in range(outlook.rivals):
            slots = lane(odds.slots[rival] * (spread(1) + nudges(noise, rival)), card & 3)
            likeliest = rival if slots > most_slots else likeliest
            most_slots = max(slots, most_slots)
    return outlook.seats[likeliest]


cdef inline Move choose_ask(
    const Weights* weights, const Table* table, const PublicKnowledge* knowledge, uint64_t noise
) noexcept nogil:
    """The best-rated among each card's likeliest ask. `noise` is a random number."""
    cdef Bits hand = table.hands[table.to_move]
    cdef Bits sure = sure_cards(hand, knowledge.all_shown), sets = sets_touched(hand)
    if sure:
        return ask_move(shown_by(knowledge, table.players, lowest_bit(sure)), lowest_bit(sure))

    cdef Outlook outlook
    cdef Odds odds
    cdef int first_card
    cdef Lanes ratings, best = spread(2 * FORBIDDEN)
    survey(table, knowledge, &outlook)
    while sets:
        first_card = pop_lowest_bit(&sets)
        estimate_odds(knowledge, &outlook, first_card, &odds)
        ratings = rate_set(
            weights, &outlook, knowledge, first_card, odds.most_slots / odds.all_slots
        )
        ratings = tag(ratings + nudges(noise, first_card), first_card)
        best = greater(best, where(hand >> first_card, best, ratings))

    cdef int card = tag_of_greatest(best)
    if has_bit(knowledge.all_shown, card):
        return ask_move(shown_by(knowledge, table.players, card), card)
    return ask_move(likeliest_holder(knowledge, &outlook, card, noise), card)
