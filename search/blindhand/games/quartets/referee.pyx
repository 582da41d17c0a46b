"""The compiled rules, applied to checked States."""

from libc.string cimport memset

from blindhand.games.quartets.rules cimport (
    MAX_CARDS,
    Event,
    Journal,
    ask,
    askable_seats,
    card_of,
    list_asks,
    open_play,
    target_of,
)
from blindhand.search.bits cimport bit, count_bits
from blindhand.search.rules cimport GAME_OVER, MAX_SEATS, Move


cdef int set_table(Table* table, object state) except -1:
    """Secrets that the state lacks are left empty."""
    cdef int seat, depth
    cdef bytes deck = state.deck or b""
    if len(state.hands) > MAX_SEATS or not len(deck) <= state.deck_size <= MAX_CARDS:
        raise ValueError("the state has not been checked")
    memset(table, 0, sizeof(Table))
    table.players = len(state.hands)
    table.to_move = GAME_OVER if state.to_move is None else state.to_move
    table.turn_to_asked = state.turn_to_asked
    table.deck_size = state.deck_size
    for seat in range(table.players):
        table.hands[seat] = state.hands[seat] or 0
        table.laid[seat] = state.laid[seat]
        if state.hand_sizes[seat]:
            table.in_play |= bit(seat)
    for depth in range(len(deck)):
        table.deck[table.deck_size - 1 - depth] = deck[depth]
    return 0


cdef object read_table(const Table* table, object before, bytes events):
    return before._replace(
        hands=tuple([table.hands[seat] for seat in range(table.players)]),
        hand_sizes=tuple([count_bits(table.hands[seat]) for seat in range(table.players)]),
        laid=tuple([table.laid[seat] for seat in range(table.players)]),
        deck=(<const char*>table.deck)[:table.deck_size][::-1],
        deck_size=table.deck_size,
        to_move=None if table.to_move == GAME_OVER else table.to_move,
        log=before.log + events,
    )


cdef bytes events_in(const Journal* journal):
    return (<const char*>journal.events)[:journal.length * sizeof(Event)]


def opened(dealt):
    """The state once the sets that were dealt whole are laid."""
    cdef Table table
    cdef Journal journal
    journal.length = 0
    set_table(&table, dealt)
    open_play(&table, table.to_move, &journal)
    return read_table(&table, dealt, events_in(&journal))


def legal_moves(state):
    cdef Table table
    cdef Move moves[MAX_SEATS * MAX_CARDS]
    set_table(&table, state)
    if table.to_move == GAME_OVER:
        return []
    cdef int count = list_asks(table.hands[table.to_move], askable_seats(&table), moves)
    return [moves[i] for i in range(count)]


def after(state, Move move):
    cdef Table table
    cdef Journal journal
    journal.length = 0
    set_table(&table, state)
    if table.to_move == GAME_OVER or not 0 <= target_of(move) < table.players:
        raise ValueError("the move has not been checked")
    ask(&table, target_of(move), card_of(move), &journal)
    return read_table(&table, state, events_in(&journal))
