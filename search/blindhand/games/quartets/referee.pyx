"""The compiled rules, applied to checked States."""

from libc.string cimport memset

from blindhand.games.asking.events cimport MAX_CARDS
from blindhand.games.quartets.rules cimport cards_of
from blindhand.search.bits cimport bit
from blindhand.search.rules cimport GAME_OVER, MAX_SEATS


cdef int set_table(Table* table, object state) except -1:
    """Secrets that the state lacks are left empty."""
    cdef int seat, depth, index
    cdef bytes deck = state.deck or b""
    if len(state.hands) > MAX_SEATS or not len(deck) <= state.deck_size <= MAX_CARDS:
        raise ValueError("the state has not been checked")
    memset(table, 0, sizeof(Table))
    table.players = len(state.hands)
    table.to_move = GAME_OVER if state.to_move is None else state.to_move
    table.turn_to_asked = state.setup.rules.turn_to_asked
    table.deck_size = state.deck_size
    for seat in range(table.players):
        for index in <bytes>(state.hands[seat] or b""):
            table.hands[seat] |= bit(index)
        for index in <bytes>state.laid[seat]:
            table.laid[seat] |= cards_of(index)
        if state.hand_sizes[seat]:
            table.in_play |= bit(seat)
    for depth in range(len(deck)):
        table.deck[table.deck_size - 1 - depth] = deck[depth]
    return 0
