# Random playouts, in which every legal ask is equally likely.

from libc.stdint cimport uint64_t

from blindhand.games.asking.rules cimport MOVE_CAP, ask, askable_faces, askable_seats
from blindhand.games.asking.table cimport Table, churn, pick
from blindhand.search.bits cimport lowest_bit
from blindhand.search.rules cimport GAME_OVER


cdef inline bint play_plainly(Table* table, uint64_t noise) noexcept nogil:
    """Plays to the end, and gives False if the move cap came first."""
    cdef int target, card
    for _ in range(MOVE_CAP):
        if table.to_move == GAME_OVER:
            return True
        target = lowest_bit(pick(askable_seats(table), noise >> 16))
        card = lowest_bit(pick(askable_faces(table), noise >> 32))
        noise = churn(noise)
        ask(table, target, card >> table.masks.face_shift, NULL)
    return False
