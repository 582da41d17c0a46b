# A table with its public knowledge: what the search and self-play both play on.

from libc.string cimport memcpy

from blindhand.games.go_fish.policy cimport Weights
from blindhand.games.go_fish.public_knowledge cimport PublicKnowledge, note_move
from blindhand.games.go_fish.rules cimport RANKS, AskResult, Table, ask, ranks_in
from blindhand.search.bits cimport count_bits
from blindhand.search.rules cimport GAME_OVER, Move, Outcome, share_win


cdef struct World:
    Table table
    PublicKnowledge knowledge


cdef inline int read_weights(Weights* weights, bytes packed) except -1:
    if len(packed) != sizeof(Weights):
        raise ValueError("these are not the policy's weights")
    memcpy(weights, <const char*>packed, sizeof(Weights))
    return 0


cdef inline void play_move(World* world, Move move, AskResult* result) noexcept nogil:
    cdef int seat = world.table.mover, target = move // 64, rank = move % 64
    ask(&world.table, target, rank, result)
    note_move(&world.knowledge, seat, target, rank, result)


cdef inline bint is_settled(Table* table) noexcept nogil:
    """With two seats and no deck every ask hits, so the mover gets the books that are left."""
    if table.players == 2 and not table.deck and table.mover != GAME_OVER:
        table.books[table.mover] += count_bits(ranks_in(table.hands[0]))
        table.hands[0] = table.hands[1] = 0
        table.mover = GAME_OVER
    return table.mover == GAME_OVER


cdef inline void judge_table(const Table* table, Outcome* outcome) noexcept nogil:
    """Books are part of the reward: they are less noisy, and still count once the win is known."""
    cdef float for_winning = 0.3, for_a_book = 0.7 / RANKS
    cdef int seat
    for seat in range(table.players):
        outcome.scores[seat] = table.books[seat]
    share_win(outcome, table.players)
    for seat in range(table.players):
        outcome.rewards[seat] = for_winning * outcome.wins[seat] + for_a_book * table.books[seat]
