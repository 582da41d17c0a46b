# The policy: cheap odds from the public knowledge, and fitted weights. A seat's ratings use its own
# hand, that knowledge, the books and the deck's size, and nothing else.

from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy

from blindhand.games.go_fish.public_knowledge cimport PublicKnowledge
from blindhand.games.go_fish.rules cimport (
    FOUR_OF_EACH,
    MOST_PLAYERS,
    Hand,
    Table,
    ask_move,
    count_of,
    left_of,
    ranks_in,
    targets_of,
)
from blindhand.search.bits cimport Bits, count_bits, lowest_bit, pop_lowest_bit
from blindhand.search.rules cimport Move

cdef enum:  # ratings that are not fitted
    SURE_BOOK = 100  # an ask for a rank whose other cards are all known to be in rivals' hands
    FUTILE = -10000  # an ask that must miss, with no deck: it could go on for ever


# The first seat to move once the deck is out tends to sweep the table. Only a catch changes who
# that will be, so late in the game a seat cares how the deck divides among the players.
cdef enum Tempo:
    LAST_WORD  # it will be this seat
    ONE_OFF  # it would be after one catch
    FAR_OFF


cdef struct Urges:  # what counts for more as the deck runs out
    float catch
    float chance
    float sure
    float secret


# A rank is secret if the asker is not yet known to hold it. An ask is sure if the target is known
# to hold the rank, and otherwise a guess. weights.py names the same fields, in the same order.
cdef struct Weights:
    float doubt  # see PublicKnowledge
    float guess[2][3]  # by secrecy, and by how many the asker holds, less one
    float guess_early[2][3]
    float chance[2][3]
    float sure[2][2]  # by secrecy, and by whether two cards are unaccounted for, or one
    float sure_early[2][2]
    float sure_pair  # for an asker that holds two
    Urges late[3]  # by Tempo
    float catch
    float unshown  # for each card beyond the first that the asker is not known to hold
    float shared  # for a rank that a third seat is known to hold
    float shared_chance
    float exposed  # for the chance that a rival holds a secret rank
    float guess_suspected  # for how far the rivals suspect a secret rank anyway
    float sure_suspected
    float target_next
    float target_books
    float target_hidden


cdef struct Outlook:  # what all of a seat's asks have in common
    float deck
    float early  # about 1 at the deal, and 0 with no deck
    Urges urges
    float targets[MOST_PLAYERS]  # the appeal of each for a guess


cdef struct Prospect:  # what an ask for one rank is worth, whoever is asked
    int missing  # cards of the rank whose place the asker does not know
    float share  # the chance that one of them is a given suspect
    float sure  # the rating of a sure ask
    float base  # and of a guess: base + slope * the chance of a hit
    float slope


cdef inline void survey(
    const Table* table, const PublicKnowledge* knowledge, const Weights* weights, Outlook* outlook
) noexcept nogil:
    cdef int seat, deck = count_bits(table.deck)
    cdef const Urges* urges = &weights.late[min(deck % table.players, <int>FAR_OFF)]
    cdef float late = <float>(8 * (deck > 0)) / (4 + deck)
    outlook.deck = deck
    outlook.early = outlook.deck / 32
    outlook.urges.catch = weights.catch * (deck > 0) + late * urges.catch
    outlook.urges.chance = late * urges.chance
    outlook.urges.sure = late * urges.sure
    outlook.urges.secret = late * urges.secret
    for seat in range(table.players):
        outlook.targets[seat] = (
            weights.target_books * table.books[seat]
            + weights.target_hidden * knowledge.hidden[seat]
        ) / 8
    outlook.targets[left_of(table, table.mover)] += weights.target_next


cdef inline float chance_of_any(float each, int cards) noexcept nogil:
    cdef float one = 1, miss = one - each
    cdef float misses[4]
    misses[0], misses[1], misses[2], misses[3] = one, miss, miss * miss, miss * miss * miss
    return one - misses[cards]


cdef inline Prospect prospect_of(
    const Table* table, const PublicKnowledge* knowledge, const Weights* weights,
    const Outlook* outlook,
    int rank,
) noexcept nogil:
    cdef Prospect prospect
    cdef int seat = table.mover, other
    cdef int held = count_of(table.hands[seat], rank), shown = count_of(knowledge.shown[seat], rank)
    cdef int elsewhere = count_of(knowledge.all_shown, rank) - shown
    cdef int secret = shown == 0, missing = 4 - held - elsewhere
    cdef float one = 1, rivals = 0, own = knowledge.suspects[seat][rank]
    cdef float is_secret = secret, is_shared = elsewhere > 0, most_caught = 4 * missing
    for other in range(table.players):
        rivals += knowledge.suspects[other][rank]
    rivals -= own
    cdef float share = one / (rivals + outlook.deck + <float>1e-3)
    cdef float suspected = is_secret * own / (own + 2)
    prospect.missing, prospect.share = missing, share
    prospect.sure = (
        weights.sure[secret][missing > 1]
        + weights.sure_early[secret][missing > 1] * outlook.early
        + weights.sure_pair * (held > 1)
        + outlook.urges.sure
        + SURE_BOOK * (missing == 0)
        + weights.sure_suspected * suspected
    )
    prospect.slope = (
        weights.chance[secret][held - 1] + weights.shared_chance * is_shared + outlook.urges.chance
    )
    prospect.base = (  # the terms that wait for a division come last
        weights.guess[secret][held - 1]
        + weights.guess_early[secret][held - 1] * outlook.early
        + weights.unshown * (held - shown - secret)
        + weights.shared * is_shared
        + outlook.urges.secret * is_secret
        + weights.guess_suspected * suspected
        + outlook.urges.catch * min(one, most_caught * share)
        + weights.exposed * is_secret * chance_of_any(rivals * share, missing)
    )
    return prospect


cdef inline float rate_ask(
    const PublicKnowledge* knowledge, const Outlook* outlook, const Prospect* prospect, int target,
    int rank
) noexcept nogil:
    cdef float suspects = knowledge.suspects[target][rank]
    if count_of(knowledge.shown[target], rank):
        return prospect.sure
    if outlook.deck == 0 and (suspects == 0 or prospect.missing == 0):
        return FUTILE
    cdef float chance = chance_of_any(suspects * prospect.share, prospect.missing)
    return prospect.base + prospect.slope * chance + outlook.targets[target]


cdef inline int64_t ranked(float rating, Move move) noexcept nogil:
    """A number that sorts as the rating does, with the move in its lowest byte.

    The best is then found with no branch on a rating, which no processor could predict.
    """
    cdef int32_t bits
    memcpy(&bits, &rating, sizeof(bits))
    return <int64_t>(bits ^ ((bits >> 31) & 0x7FFFFFFF)) * 256 + move


cdef inline Move sure_book(
    const Table* table, const PublicKnowledge* knowledge, Hand books
) noexcept nogil:
    cdef int target = left_of(table, table.mover), rank = lowest_bit(books) >> 2
    while not count_of(knowledge.shown[target], rank):
        target = left_of(table, target)
    return ask_move(target, rank)


cdef inline Move best_ask(
    const Table* table, const PublicKnowledge* knowledge, const Weights* weights
) noexcept nogil:
    cdef Hand hand = table.hands[table.mover], ranks = ranks_in(hand)
    cdef Hand books = (hand + knowledge.all_shown - knowledge.shown[table.mover]) & FOUR_OF_EACH
    if books & ranks << 2:
        return sure_book(table, knowledge, books & ranks << 2)

    cdef Bits rest, targets = targets_of(table, table.mover)
    cdef Outlook outlook
    cdef Prospect prospect
    cdef int64_t best = ranked(2 * FUTILE, 0)
    cdef float rating
    cdef int rank, target
    survey(table, knowledge, weights, &outlook)
    while ranks:
        rank = pop_lowest_bit(&ranks) >> 2
        prospect = prospect_of(table, knowledge, weights, &outlook, rank)
        rest = targets
        while rest:
            target = pop_lowest_bit(&rest)
            rating = rate_ask(knowledge, &outlook, &prospect, target, rank)
            best = max(best, ranked(rating, ask_move(target, rank)))
    return best & 255
