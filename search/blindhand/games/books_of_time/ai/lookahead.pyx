"""The lookahead. It is described in lookahead.pxd."""

from libc.math cimport INFINITY

from blindhand.games.books_of_time.ai.policy cimport blindfold, key_of, play_blind
from blindhand.games.books_of_time.rules.legal cimport list_moves
from blindhand.games.books_of_time.rules.world cimport MAX_MOVES, SETUP, copy_world

cdef int OVERRUN = 100  # choices, after which even the first line is valued where it stands


cdef Move look_ahead(
    Policy policy, Lookahead* lookahead, const World* world, float margin, int choices
) noexcept nogil:
    cdef World blind
    cdef Move moves[MAX_MOVES]
    cdef int count = list_moves(policy.tables, world, moves)
    if count == 1:
        return moves[0]
    blindfold(policy.tables, world, &blind)
    blind.drawn = 0
    cdef int last_choice = lookahead.choices + choices
    return explore(policy, lookahead, &blind, moves, count, margin, last_choice).move


cdef Finding explore(
    Policy policy, Lookahead* lookahead, const World* blind, const Move* moves, int count,
    float margin, int last_choice,
) noexcept nogil:
    """Goes depth first, as far as the end of the turn or a page that turns up."""
    cdef Finding best = Finding(key_of(policy.tables, blind, False), -INFINITY, moves[0])
    cdef Finding* known = &lookahead.findings[(best.key >> 32) % FINDINGS]
    if known.key == best.key:
        return known[0]
    cdef World after
    cdef Move following[MAX_MOVES]
    cdef float values[MAX_MOVES]
    policy.weigh_blind(blind, moves, count, values, &lookahead.sums)
    lookahead.choices += count
    cdef int more, i = best_of(values, count)
    cdef float value, lowest = values[i] - margin
    while values[i] >= lowest:
        value, values[i] = values[i], -INFINITY
        copy_world(&after, blind)
        more = play_blind(policy.tables, &after, moves[i], following)
        # The policy has already tried every way to finish a choice at set-up.
        if more and not after.drawn and blind.phase != SETUP:
            if lookahead.choices < last_choice + OVERRUN:
                value = explore(
                    policy, lookahead, &after, following, more, value - lowest, last_choice
                ).value
        if value > best.value:
            best.value, best.move = value, moves[i]
        if lookahead.choices >= last_choice:
            break
        i = best_of(values, count)
    known[0] = best
    return best


cdef inline int best_of(const float* values, int count) noexcept nogil:
    cdef int i, best = 0
    for i in range(1, count):
        if values[i] > values[best]:
            best = i
    return best
