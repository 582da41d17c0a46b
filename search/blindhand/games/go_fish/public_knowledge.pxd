# What everyone at the table can work out, kept up to date cheaply as a playout goes.

from blindhand.games.go_fish.rules cimport (
    MOST_PLAYERS,
    NO_RANK,
    Hand,
    AskResult,
    count_of,
    one_card,
    ranks_in,
)
from blindhand.search.bits cimport pop_lowest_bit

cdef enum:
    LANES = 16  # the ranks, rounded up so that loops over them vectorize


cdef struct PublicKnowledge:
    Hand shown[MOST_PLAYERS]  # the cards that each seat is known to hold
    Hand all_shown
    float doubt  # what is left of a suspicion when the suspect passes up a sure ask
    float hidden[MOST_PLAYERS]  # how many more cards each seat holds
    # About how many of those could be of each rank. It is 0 only if none can.
    float suspects[MOST_PLAYERS][LANES]


cdef inline void start_knowledge(
    PublicKnowledge* knowledge, int seat, int hand_size
) noexcept nogil:
    cdef int rank
    knowledge.hidden[seat] = hand_size
    for rank in range(LANES):
        knowledge.suspects[seat][rank] = hand_size


cdef inline void show(PublicKnowledge* knowledge, int seat, int rank, int count) noexcept nogil:
    """Some hidden cards turn out to be of a rank, so they are no longer suspected of others."""
    cdef float* suspects = knowledge.suspects[seat]
    cdef float shown = count, hidden = knowledge.hidden[seat] - shown, least_kept = 0.125
    cdef float among = max(suspects[rank], shown), kept
    cdef int other
    for other in range(LANES):
        kept = <float>1 - shown / max(suspects[other], among)
        suspects[other] = min(suspects[other] * max(kept, least_kept), hidden)
    knowledge.hidden[seat] = hidden
    knowledge.shown[seat] += count * one_card(rank)
    knowledge.all_shown += count * one_card(rank)


cdef inline void note_ask(
    PublicKnowledge* knowledge, int seat, int target, int rank, int received
) noexcept nogil:
    cdef int expected = count_of(knowledge.shown[target], rank), other
    cdef Hand passed_up = 0 if expected else ranks_in(knowledge.all_shown - knowledge.shown[seat])
    cdef float* suspects = knowledge.suspects[seat]
    cdef float least = 1e-3
    if not count_of(knowledge.shown[seat], rank):
        show(knowledge, seat, rank, 1)
    if received > expected:
        show(knowledge, target, rank, received - expected)
    knowledge.shown[target] -= received * one_card(rank)
    knowledge.shown[seat] += received * one_card(rank)
    knowledge.suspects[target][rank] = 0
    passed_up &= ~one_card(rank)
    while passed_up:
        other = pop_lowest_bit(&passed_up) >> 2
        suspects[other] = max(suspects[other] * knowledge.doubt, min(suspects[other], least))


cdef inline void note_draw(
    PublicKnowledge* knowledge, int seat, int asked, bint caught
) noexcept nogil:
    """`asked` is NO_RANK for the draw of an empty hand."""
    cdef int rank
    if caught:
        knowledge.shown[seat] += one_card(asked)
        knowledge.all_shown += one_card(asked)
        return
    knowledge.hidden[seat] += 1
    for rank in range(LANES):
        knowledge.suspects[seat][rank] += rank != asked


cdef inline void note_lay(PublicKnowledge* knowledge, int seat, int rank) noexcept nogil:
    cdef int hidden = 4 - count_of(knowledge.shown[seat], rank)
    if hidden:
        show(knowledge, seat, rank, hidden)
    knowledge.shown[seat] -= 4 * one_card(rank)
    knowledge.all_shown -= 4 * one_card(rank)


cdef inline void note_move(
    PublicKnowledge* knowledge, int seat, int target, int rank, const AskResult* result
) noexcept nogil:
    cdef int i
    note_ask(knowledge, seat, target, rank, result.received)
    if result.fished:
        note_draw(knowledge, seat, rank, result.caught)
    if result.laid != NO_RANK:
        note_lay(knowledge, seat, result.laid)
    for i in range(result.refills):
        note_draw(knowledge, result.refilled[i], NO_RANK, False)
