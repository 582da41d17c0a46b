# A table together with its public record, and how games are played out on it.

from libc.stdint cimport uint32_t, uint64_t

from blindhand.games.quartets.policy cimport Weights, choose_ask
from blindhand.games.quartets.record cimport Record, observe
from blindhand.games.quartets.rules cimport (
    Journal,
    Table,
    ask,
    askable_cards,
    askable_seats,
    card_of,
    sets_laid,
    target_of,
)
from blindhand.search.bits cimport Bits, count_bits, isolate_nth_bit, lowest_bit
from blindhand.search.model cimport GAME_OVER, Move, Outcome, share_win
from blindhand.search.rng cimport Rng, random_word, scale_below

cdef enum:
    MOVE_CAP = 5000  # as in game.py


cdef struct World:
    Table table
    Record record


cdef inline bint play_ask(World* world, Move move) noexcept nogil:
    cdef Journal journal
    cdef int i
    journal.length = 0
    cdef bint hit = ask(&world.table, target_of(move), card_of(move), &journal)
    for i in range(journal.length):
        observe(&world.record, journal.events[i])
    return hit


cdef inline bint play_out_by_policy(World* world, const Weights* weights) noexcept nogil:
    for _ in range(MOVE_CAP):
        if world.table.to_move == GAME_OVER:
            return True
        play_ask(world, choose_ask(weights, &world.table, &world.record))
    return False


cdef inline int pick(uint32_t noise, Bits bits) noexcept nogil:
    return lowest_bit(isolate_nth_bit(bits, scale_below(noise, count_bits(bits))))


cdef inline bint play_out_at_random(Table* table, Rng* rng) noexcept nogil:
    """Every legal ask is equally likely. The record is not kept, since nobody reads it."""
    cdef uint64_t noise
    for _ in range(MOVE_CAP):
        if table.to_move == GAME_OVER:
            return True
        noise = random_word(rng)
        ask(
            table,
            pick(<uint32_t>noise, askable_seats(table)),
            pick(noise >> 32, askable_cards(table.hands[table.to_move])),
            NULL,
        )
    return False


cdef inline void judge_table(const Table* table, Outcome* outcome) noexcept nogil:
    """Sets won are far less noisy than the win alone, and still count once it is settled."""
    cdef float win_worth = 0.2, sets = 0
    cdef int seat
    for seat in range(table.players):
        outcome.scores[seat] = sets_laid(table, seat)
        sets += outcome.scores[seat]
    share_win(outcome, table.players)
    for seat in range(table.players):
        outcome.rewards[seat] = win_worth * outcome.wins[seat]
        outcome.rewards[seat] += (1 - win_worth) * outcome.scores[seat] / max(sets, <float>1)


cdef inline int read_weights(Weights* weights, object values) except -1:
    cdef size_t i
    if len(values) * sizeof(float) != sizeof(Weights):
        raise ValueError(f"the policy has {sizeof(Weights) // sizeof(float)} weights")
    for i in range(len(values)):
        (<float*>weights)[i] = values[i]
    return 0
