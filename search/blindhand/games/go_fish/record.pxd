# What everyone at the table can work out, kept up to date cheaply as a playout goes.

from blindhand.games.go_fish.rules cimport (
    MOST_PLAYERS,
    NO_RANK,
    Hand,
    Sequel,
    count_of,
    one_card,
    ranks_in,
)
from blindhand.search.bits cimport pop_lowest_bit

cdef enum:
    LANES = 16  # the ranks, rounded up so that loops over them vectorize


cdef struct Record:
    Hand shown[MOST_PLAYERS]  # the cards that each seat is known to hold
    Hand all_shown
    float doubt  # what is left of a suspicion when the suspect passes up a sure ask
    float hidden[MOST_PLAYERS]  # how many more cards each seat holds
    # About how many of those could be of each rank. It is 0 only if none can.
    float suspects[MOST_PLAYERS][LANES]


cdef inline void start_record(Record* record, int seat, int hand_size) noexcept nogil:
    cdef int rank
    record.hidden[seat] = hand_size
    for rank in range(LANES):
        record.suspects[seat][rank] = hand_size


cdef inline void show(Record* record, int seat, int rank, int count) noexcept nogil:
    """Some hidden cards turn out to be of a rank, so they are no longer suspected of others."""
    cdef float* suspects = record.suspects[seat]
    cdef float shown = count, hidden = record.hidden[seat] - shown, least_kept = 0.125
    cdef float among = max(suspects[rank], shown), kept
    cdef int other
    for other in range(LANES):
        kept = <float>1 - shown / max(suspects[other], among)
        suspects[other] = min(suspects[other] * max(kept, least_kept), hidden)
    record.hidden[seat] = hidden
    record.shown[seat] += count * one_card(rank)
    record.all_shown += count * one_card(rank)


cdef inline void note_ask(
    Record* record, int seat, int target, int rank, int received
) noexcept nogil:
    cdef int expected = count_of(record.shown[target], rank), other
    cdef Hand passed_up = 0 if expected else ranks_in(record.all_shown - record.shown[seat])
    cdef float* suspects = record.suspects[seat]
    cdef float least = 1e-3
    if not count_of(record.shown[seat], rank):
        show(record, seat, rank, 1)
    if received > expected:
        show(record, target, rank, received - expected)
    record.shown[target] -= received * one_card(rank)
    record.shown[seat] += received * one_card(rank)
    record.suspects[target][rank] = 0
    passed_up &= ~one_card(rank)
    while passed_up:
        other = pop_lowest_bit(&passed_up) >> 2
        suspects[other] = max(suspects[other] * record.doubt, min(suspects[other], least))


cdef inline void note_draw(Record* record, int seat, int asked, bint caught) noexcept nogil:
    """`asked` is NO_RANK for the draw of an empty hand."""
    cdef int rank
    if caught:
        record.shown[seat] += one_card(asked)
        record.all_shown += one_card(asked)
        return
    record.hidden[seat] += 1
    for rank in range(LANES):
        record.suspects[seat][rank] += rank != asked


cdef inline void note_lay(Record* record, int seat, int rank) noexcept nogil:
    cdef int hidden = 4 - count_of(record.shown[seat], rank)
    if hidden:
        show(record, seat, rank, hidden)
    record.shown[seat] -= 4 * one_card(rank)
    record.all_shown -= 4 * one_card(rank)


cdef inline void note_move(
    Record* record, int seat, int target, int rank, const Sequel* sequel
) noexcept nogil:
    cdef int i
    note_ask(record, seat, target, rank, sequel.received)
    if sequel.fished:
        note_draw(record, seat, rank, sequel.caught)
    if sequel.laid != NO_RANK:
        note_lay(record, seat, sequel.laid)
    for i in range(sequel.refills):
        note_draw(record, sequel.refilled[i], NO_RANK, False)
