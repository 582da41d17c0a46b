# The policy: how a seat rates an ask from its own hand and the public record.
# A rating is base + slope * (the chance of a hit), and both terms depend only on the set.

from blindhand.games.quartets.record cimport ONE_SLOT, Record
from blindhand.games.quartets.rules cimport (
    Table,
    ask_move,
    askable_seats,
    cards_of,
    set_of,
    sets_touched,
)
from blindhand.search.bits cimport Bits, bit, count_bits, has_bit, pop_lowest_bit
from blindhand.search.model cimport MAX_SEATS, Move

cdef enum Feature:  # as in weights.py
    ALWAYS
    REVEALS  # nobody knows yet that the asker holds this set
    REVEALS_EARLY  # the same, times the share of the cards still in the deck
    EARLY  # that share
    CLAIMED  # a rival is known to hold an unshown card of the set
    ON_OFFER  # how many of the set rivals have been seen to take
    SECRETS  # how many of the asker's cards of the set are unshown
    FEATURES

cdef enum:
    FORBIDDEN = -1000  # the rating of a sure miss with no deck, which could stall the game
    SURE_SET = 100  # the bonus when every missing card of the set has been seen


cdef struct Weights:  # by how many of the set the asker holds, less one
    float base[3][FEATURES]
    float slope[3][FEATURES]
    float sure[3][FEATURES]  # added for a card that the target was seen to take


cdef struct Outlook:  # what the seat to move makes of the table
    Bits hand
    Bits revealed  # the sets that it is known to hold
    Bits claimed  # the sets that rivals have claimed
    float early
    float deck_slots
    float all_slots
    int rivals
    int seats[MAX_SEATS]  # of the rivals
    float free_slots[MAX_SEATS]  # how many of each one's cards nothing is known about


cdef struct Appeal:  # of one set
    float base
    float slope
    float sure
    float claim_slots[MAX_SEATS]  # what each rival's claim adds to the slots of a card


cdef inline void survey(const Table* table, const Record* record, Outlook* outlook) noexcept nogil:
    cdef int rival, unshown, seat = table.to_move
    cdef Bits rivals = askable_seats(table)
    outlook.hand = table.hands[seat]
    outlook.revealed = sets_touched(record.shown[seat]) | record.claimed[seat]
    outlook.claimed = 0
    outlook.early = table.deck_size * <float>(1.0 / 48)
    outlook.all_slots = outlook.deck_slots = table.deck_size * ONE_SLOT
    outlook.rivals = 0
    while rivals:
        rival = pop_lowest_bit(&rivals)
        unshown = count_bits(table.hands[rival]) - count_bits(record.shown[rival])
        outlook.seats[outlook.rivals] = rival
        unshown -= count_bits(record.claimed[rival])
        outlook.free_slots[outlook.rivals] = unshown * ONE_SLOT
        outlook.all_slots += outlook.free_slots[outlook.rivals]
        outlook.claimed |= record.claimed[rival]
        outlook.rivals += 1


cdef inline void appraise(
    const Weights* weights, const Record* record, const Outlook* outlook, int card_set,
    Appeal* appeal,
) noexcept nogil:
    cdef Bits cards = cards_of(card_set)
    cdef Bits missing = cards & ~outlook.hand
    cdef int i, held = 3 - count_bits(missing)
    cdef float features[FEATURES]
    features[<int>ALWAYS] = 1
    features[<int>REVEALS] = not outlook.revealed & cards
    features[<int>REVEALS_EARLY] = features[<int>REVEALS] * outlook.early
    features[<int>EARLY] = outlook.early
    features[<int>CLAIMED] = outlook.claimed & cards != 0
    features[<int>ON_OFFER] = count_bits(missing & record.all_shown)
    features[<int>SECRETS] = count_bits(cards & outlook.hand & ~record.all_shown)
    appeal.base = appeal.slope = appeal.sure = 0
    for i in range(FEATURES):
        appeal.base += weights.base[held][i] * features[i]
        appeal.slope += weights.slope[held][i] * features[i]
        appeal.sure += weights.sure[held][i] * features[i]
    if not missing & ~record.all_shown:
        appeal.sure += SURE_SET
    for i in range(outlook.rivals):
        appeal.claim_slots[i] = 0
        if record.claimed[outlook.seats[i]] & cards:
            appeal.claim_slots[i] = claim_slots(record, outlook, i, missing & ~record.all_shown)


cdef inline float claim_slots(
    const Record* record, const Outlook* outlook, int rival, Bits unseen
) noexcept nogil:
    """Enough to give each of n possible cards about one chance in n, or more."""
    cdef int possible = 0
    while unseen:
        possible += record.slots[outlook.seats[rival]][pop_lowest_bit(&unseen)] != 0
    return (outlook.all_slots + 1) / (max(possible, 1) - <float>0.99)


cdef inline float slots_for(
    const Record* record, const Outlook* outlook, const Appeal* appeal, int rival, int card
) noexcept nogil:
    """In proportion to the chance that a rival holds an unshown card."""
    cdef float slots = record.slots[outlook.seats[rival]][card]
    return min(slots, outlook.free_slots[rival]) + (slots != 0) * appeal.claim_slots[rival]


cdef inline float estimate_chance(
    const Record* record, const Outlook* outlook, const Appeal* appeal, int target, int card
) noexcept nogil:
    cdef float slots, targets_slots = 0, all_slots = outlook.deck_slots
    cdef int rival
    if has_bit(record.all_shown, card):
        return has_bit(record.shown[target], card)
    for rival in range(outlook.rivals):
        slots = slots_for(record, outlook, appeal, rival, card)
        all_slots += slots
        if outlook.seats[rival] == target:
            targets_slots = slots
    return targets_slots / all_slots


cdef inline float rate(
    const Outlook* outlook, const Appeal* appeal, float chance, bint is_shown
) noexcept nogil:
    if chance == 0:
        if outlook.deck_slots == 0:
            return FORBIDDEN
        return appeal.base
    return appeal.base + appeal.slope * chance + is_shown * appeal.sure


cdef inline Move choose_ask(
    const Weights* weights, const Table* table, const Record* record
) noexcept nogil:
    """The best-rated among each card's likeliest ask."""
    cdef Outlook outlook
    cdef Appeal appeal
    cdef int card_set, card, rival, likeliest
    cdef float rating, slots, most_slots, all_slots, best_rating = 2 * FORBIDDEN
    cdef Move best = 0
    cdef Bits missing, sets = sets_touched(table.hands[table.to_move])
    survey(table, record, &outlook)
    while sets:
        card_set = set_of(pop_lowest_bit(&sets))
        appraise(weights, record, &outlook, card_set, &appeal)
        missing = cards_of(card_set) & ~outlook.hand
        while missing:
            card = pop_lowest_bit(&missing)
            likeliest = 0
            if has_bit(record.all_shown, card):
                while not record.shown[outlook.seats[likeliest]] & bit(card):
                    likeliest += 1
                rating = rate(&outlook, &appeal, 1, True)
            else:
                most_slots, all_slots = 0, outlook.deck_slots
                for rival in range(outlook.rivals):
                    slots = slots_for(record, &outlook, &appeal, rival, card)
                    all_slots += slots
                    likeliest = rival if slots > most_slots else likeliest
                    most_slots = max(slots, most_slots)
                rating = rate(&outlook, &appeal, most_slots / all_slots, False)
            if rating > best_rating:
                best, best_rating = ask_move(outlook.seats[likeliest], card), rating
    return best
