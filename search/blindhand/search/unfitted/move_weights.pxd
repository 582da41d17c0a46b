# A rollout policy for any game: a weight for each seat and move, whatever the position.
#
# After a playout, a move gains weight if the seat did well by choosing it over the others on offer
# (REINFORCE). Plain move averages, as in MAST, would also credit a card for merely being in hand.
#
# A choice is a race between exponential clocks, which run while their moves are on offer (the next
# reaction method). It has the odds of the weights, but a move's luck depends on the world and not
# on the turn. So the seats keep their preferences from one candidate to the next, and luck cancels.

from libc.math cimport INFINITY, copysignf, fabsf, sqrtf
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from blindhand.search.functions cimport exp_of, log_of
from blindhand.search.rng cimport scale_below, scramble

cdef enum:
    SLOTS = 2048  # each seat has a share of these, and two of its moves may fall in one


cdef struct Weight:
    float value
    float gradient  # summed over the playouts
    float squares  # of those gradients
    float surprise  # 0, but for while a playout's offers are summed


cdef struct Clocks:  # of one playout; they start as zeros
    uint64_t noise  # the seed of its choices
    uint8_t played[SLOTS]  # how often each move has been
    float waited[SLOTS]  # how much of its wait it has used up since then


cdef struct Offer:  # a legal move at one decision
    uint32_t slot
    int seat
    float weight
    float surprise  # whether it was chosen, less its chance


cdef inline uint32_t slot_of(uint64_t key, int seat, int players) noexcept nogil:
    return seat + players * scale_below(key * 0x9E3779B97F4A7C15ULL >> 32, SLOTS // players)


cdef inline float wait_of(const Clocks* clocks, uint32_t slot) noexcept nogil:
    """Gives what is left of a move's wait, which is drawn anew once the move has been played."""
    cdef uint64_t draw = scramble(clocks.noise + clocks.played[slot] * SLOTS + slot)
    cdef float wait = -log_of((<int>(draw >> 41) + <float>0.5) * <float>(1.0 / 2**23))
    return max(wait - clocks.waited[slot], <float>1e-6)


cdef inline void restart_clock(Clocks* clocks, uint32_t slot) noexcept nogil:
    clocks.played[slot] += 1
    clocks.waited[slot] = 0


cdef inline int draw_offer(Clocks* clocks, Offer* offers, int count) noexcept nogil:
    """Chooses by the offers' weights, of which some may be 0, and fills in their surprises."""
    cdef int i, chosen = 0
    cdef float time, total = 0, soonest = INFINITY
    for i in range(count):
        total += offers[i].weight
        time = wait_of(clocks, offers[i].slot) / offers[i].weight
        if time < soonest:
            chosen, soonest = i, time
    for i in range(count):
        clocks.waited[offers[i].slot] += offers[i].weight * soonest
        offers[i].surprise = (i == chosen) - offers[i].weight / total
    return chosen


cdef inline void reinforce(
    Weight* weights, const Offer* offers, int count, const float* advantages, float rate,
    float doubt,
) noexcept nogil:
    """Learns from one playout's offers, and from how much better than usual each seat did.

    A weight stays at 1 while its gradient is within `doubt` standard errors of 0, and moves more
    slowly as those errors grow (dual averaging, with AdaGrad's steps).
    """
    cdef Weight* weight
    cdef float step, error, noise, slope, logit
    cdef float widest = 3  # logits, so that a wrong lesson can be unlearned
    cdef int i
    for i in range(count):
        weights[offers[i].slot].surprise += offers[i].surprise
    for i in range(count):
        weight = &weights[offers[i].slot]
        if weight.surprise == 0:
            continue
        # Clipped, or a move that is on offer all game long would take giant steps.
        step = advantages[offers[i].seat] * min(max(weight.surprise, <float>-1), <float>1)
        weight.gradient += step
        weight.squares += step * step
        error = sqrtf(weight.squares)
        noise = doubt * error * min(error / 4, <float>1)  # at first, luck cannot lead it far
        slope = rate / (1 + rate * (error + noise) / 2)
        weight.gradient = min(max(weight.gradient, -noise - widest / slope), noise + widest / slope)
        logit = copysignf(slope * max(fabsf(weight.gradient) - noise, <float>0), weight.gradient)
        weight.value, weight.surprise = exp_of(logit), 0
