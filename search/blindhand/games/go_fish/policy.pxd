# The policy: cheap odds from the public record, and fitted weights. A seat's ratings use its own
# hand, the record, the books and the deck's size, and nothing else.

from libc.math cimport INFINITY

from blindhand.games.go_fish.record cimport Record
from blindhand.games.go_fish.rules cimport (
    MOST_PLAYERS,
    Hand,
    Table,
    ask_move,
    count_of,
    left_of,
    ranks_in,
    targets_of,
)
from blindhand.search.bits cimport Bits, count_bits, pop_lowest_bit
from blindhand.search.model cimport Move

cdef enum:
    FUTILE = -10000  # the rating of an ask that must miss, with no deck: it could go on for ever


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
    float doubt  # see Record
    float guess[2][3]  # by secrecy, and by how many the asker holds, less one
    float guess_early[2][3]
    float chance[2][3]
    float sure[2][3]  # by secrecy, and by how many cards of the rank are unaccounted for
    float sure_early[2][3]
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
    const Table* table, const Record* record, const Weights* weights, Outlook* outlook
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
            weights.target_books * table.books[seat] + weights.target_hidden * record.hidden[seat]
        ) / 8
    outlook.targets[left_of(table, table.mover)] += weights.target_next


cdef inline float chance_of_any(float each, int cards) noexcept nogil:
    cdef float one = 1, miss = one - each
    cdef float misses[4]
    misses[0], misses[1], misses[2], misses[3] = one, miss, miss * miss, miss * miss * miss
    return one - misses[cards]


cdef inline Prospect prospect_of(
    const Table* table, const Record* record, const Weights* weights, const Outlook* outlook,
    int rank,
) noexcept nogil:
    cdef Prospect prospect
    cdef int seat = table.mover, other
    cdef int held = count_of(table.hands[seat], rank), shown = count_of(record.shown[seat], rank)
    cdef int elsewhere = count_of(record.all_shown, rank) - shown
    cdef int secret = shown == 0, missing = 4 - held - elsewhere
    cdef float one = 1, rivals = 0, own = record.suspects[seat][rank]
    for other in range(table.players):
        rivals += record.suspects[other][rank] * (other != seat)
    cdef float share = one / (rivals + outlook.deck + <float>1e-20)
    cdef float suspected = secret * own / (own + 2)
    prospect.missing, prospect.share = missing, share
    prospect.sure = (
        weights.sure[secret][min(missing, 2)]
        + weights.sure_early[secret][min(missing, 2)] * outlook.early
        + weights.sure_suspected * suspected
        + outlook.urges.sure
    )
    prospect.slope = (
        weights.chance[secret][held - 1]
        + weights.shared_chance * (elsewhere > 0)
        + outlook.urges.chance
    )
    prospect.base = (
        weights.guess[secret][held - 1]
        + weights.guess_early[secret][held - 1] * outlook.early
        + outlook.urges.catch * min(one, 4 * missing * share)
        + (outlook.urges.secret + weights.exposed * chance_of_any(rivals * share, missing)) * secret
        + weights.guess_suspected * suspected
        + weights.unshown * (held - shown - secret)
        + weights.shared * (elsewhere > 0)
    )
    return prospect


cdef inline float rate_ask(
    const Record* record, const Outlook* outlook, const Prospect* prospect, int target, int rank
) noexcept nogil:
    cdef float suspects = record.suspects[target][rank]
    if count_of(record.shown[target], rank):
        return prospect.sure
    if outlook.deck == 0 and (suspects == 0 or prospect.missing == 0):
        return FUTILE
    cdef float chance = chance_of_any(suspects * prospect.share, prospect.missing)
    return prospect.base + prospect.slope * chance + outlook.targets[target]


cdef inline Move best_ask(
    const Table* table, const Record* record, const Weights* weights
) noexcept nogil:
    cdef Hand ranks = ranks_in(table.hands[table.mover])
    cdef Bits rest, targets = targets_of(table, table.mover)
    cdef Outlook outlook
    cdef Prospect prospect
    cdef Move best = 0
    cdef float rating, best_rating = -INFINITY
    cdef int rank, target
    survey(table, record, weights, &outlook)
    while ranks:
        rank = pop_lowest_bit(&ranks) >> 2
        prospect = prospect_of(table, record, weights, &outlook, rank)
        rest = targets
        while rest:
            target = pop_lowest_bit(&rest)
            rating = rate_ask(record, &outlook, &prospect, target, rank)
            best += (ask_move(target, rank) - best) * (rating > best_rating)
            best_rating = max(rating, best_rating)
    return best
