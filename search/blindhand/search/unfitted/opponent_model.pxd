# What the other seats have found out in self-play: how each move did in each information set.
#
# A seat rules out the moves that have done clearly worse than its best, and leaves the choice
# among the rest to its rollout policy. If it simply took the best, then a guess among equal cards
# would always name the same one, and the search would build on knowing which.

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t, uint64_t

from blindhand.search.unfitted.move_weights cimport Offer

cdef enum:
    RECORDS = 1 << 14  # a power of two
    STANDARD_ERRORS_TO_RULE_OUT = 3


cdef struct Record:  # of one move in one information set
    uint32_t check  # the upper half of its key
    float visits  # 0 where there is no record
    float mean  # of the rewards, in which the nth counts n times, since play improves
    float mean_square


cdef struct OpponentModel:
    int size
    Record records[RECORDS]


cdef inline Record* find_record(OpponentModel* model, uint64_t key) noexcept nogil:
    """Gives the key's record, or else the empty one that it would get."""
    cdef uint32_t place = key % RECORDS
    while model.records[place].visits and model.records[place].check != key >> 32:
        place = (place + 1) % RECORDS
    return &model.records[place]


cdef inline void record_reward(OpponentModel* model, uint64_t key, float reward) noexcept nogil:
    cdef Record* record = find_record(model, key)
    if not record.visits:
        if 4 * model.size >= 3 * RECORDS:
            return
        model.size += 1
        record.check = key >> 32
    record.visits += 1
    cdef float step = 2 / (record.visits + 1)
    record.mean += step * (reward - record.mean)
    record.mean_square += step * (reward * reward - record.mean_square)


cdef inline float variance_of_mean(const Record* record) noexcept nogil:
    """One reward that is a half off is added, so that a few that agree prove nothing."""
    cdef float variance = record.mean_square - record.mean * record.mean + 0.25 / record.visits
    return variance / (0.75 * record.visits)  # uneven weights are worth a quarter fewer visits


cdef inline bint rule_out(
    OpponentModel* model, const uint64_t* keys, Offer* offers, int count
) noexcept nogil:
    """Takes the weight from clearly worse moves. Gives 0 if the information set is a new one."""
    cdef const Record* record
    cdef float gap, best = -INFINITY, best_variance = 0, surest = -INFINITY
    cdef int i
    for i in range(count):
        record = find_record(model, keys[i])
        if record.visits and record.mean - 1 / record.visits > surest:
            best, best_variance = record.mean, variance_of_mean(record)
            surest = record.mean - 1 / record.visits
    if best == -INFINITY:
        return False
    for i in range(count):
        record = find_record(model, keys[i])
        gap = (best - record.mean) / STANDARD_ERRORS_TO_RULE_OUT
        if record.visits and gap > 0 and gap * gap > best_variance + variance_of_mean(record):
            offers[i].weight = 0
    return True
