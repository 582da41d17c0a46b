# From the wins and scores of an unknown game to rewards, by the spread of the scores so far.

from libc.math cimport fabs, sqrt

from blindhand.search.rules cimport MAX_SEATS, Outcome, margin_of

cdef enum:
    DEVIATIONS_A_REWARD = 4


cdef struct RewardScale:  # it starts as zeros
    double playouts
    double means[MAX_SEATS]  # of each seat's margin
    double squares  # its deviations, over all seats
    float mean_wins[MAX_SEATS]
    bint has_winner  # some playout has not been a draw, as all are where no win is defined


cdef inline void give_rewards(
    RewardScale* scale, Outcome* outcome, int players, float win_weight, float* advantages
) noexcept nogil:
    """Fills in the rewards, and how much better than usual each seat did.

    Where only the win counts, points are a small part of a reward. They are still half of an
    advantage, since they show sooner than wins do which moves are good.
    """
    cdef double deviations[MAX_SEATS]
    cdef float surprises[MAX_SEATS]
    cdef double margin
    cdef int seat
    scale.playouts += 1
    for seat in range(players):
        margin = margin_of(outcome, seat, players)
        scale.means[seat] += (margin - scale.means[seat]) / scale.playouts
        deviations[seat] = margin - scale.means[seat]
        scale.squares += deviations[seat] * deviations[seat]
        scale.mean_wins[seat] += (outcome.wins[seat] - scale.mean_wins[seat]) / scale.playouts
        surprises[seat] = outcome.wins[seat] - scale.mean_wins[seat]
        scale.has_winner |= outcome.wins[seat] != 0.5

    cdef double span = DEVIATIONS_A_REWARD * sqrt(scale.squares / scale.playouts / players) + 1e-30
    cdef float points, in_reward = win_weight, in_advantage = win_weight
    if win_weight == 1:
        in_reward, in_advantage = 0.9 * scale.has_winner, 0.5
    for seat in range(players):
        points = deviations[seat] / max(span, fabs(deviations[seat]))
        outcome.rewards[seat] = in_reward * outcome.wins[seat] + (1 - in_reward) * (0.5 + points)
        advantages[seat] = in_advantage * surprises[seat] + (1 - in_advantage) * points
