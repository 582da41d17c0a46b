"""The compiled rules, applied to checked States."""

from libc.string cimport memset

from blindhand.games.asking.events cimport MAX_CARDS, Event
from blindhand.games.quartets.rules cimport (
    Journal,
    ask,
    askable_seats,
    card_of,
    cards_of,
    list_asks,
    open_play,
    sets_touched,
    target_of,
)
from blindhand.search.bits cimport Bits, bit, count_bits, pop_lowest_bit
from blindhand.search.rules cimport GAME_OVER, MAX_SEATS, Move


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


cdef bytes listed(Bits bits, int step):
    """The index of each bit, in units of `step`."""
    cdef char indexes[MAX_CARDS]
    cdef int i, count = count_bits(bits)
    for i in range(count):
        indexes[i] = pop_lowest_bit(&bits) // step
    return indexes[:count]


cdef object read_table(const Table* table, object before, bytes events):
    return before._replace(
        hands=tuple([listed(table.hands[seat], 1) for seat in range(table.players)]),
        hand_sizes=tuple([count_bits(table.hands[seat]) for seat in range(table.players)]),
        laid=tuple([listed(sets_touched(table.laid[seat]), 4) for seat in range(table.players)]),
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
