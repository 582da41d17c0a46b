"""The compiled rules, applied to checked States."""

from libc.string cimport memset

from blindhand.games.asking.rules cimport turns
from blindhand.games.asking.rules.events cimport LAY, MAX_CARDS, Event, cards_of_face, shape_of
from blindhand.games.asking.rules.house_rules cimport rules_of
from blindhand.games.asking.rules.play cimport Journal, ask, deal, face_of, list_asks, target_of
from blindhand.games.asking.rules.table cimport masks_of
from blindhand.search.bits cimport Bits, count_bits, first_bits, lowest_bit, pop_lowest_bit
from blindhand.search.rules cimport GAME_OVER, MAX_SEATS, Move

from blindhand.games.asking.rules.state import State
from blindhand.games.state_fields import MAX_LOG_EVENTS


cdef int new_table(Table* table, object setup, int players) except -1:
    if not 2 <= players <= MAX_SEATS:
        raise ValueError("the seats have not been counted")
    memset(table, 0, sizeof(Table))
    table.players, table.shape, table.rules = players, shape_of(setup), rules_of(setup)
    table.masks = masks_of(&table.shape)
    table.deck_size = table.shape.faces * table.shape.copies
    table.deck = table.unlaid = first_bits(table.deck_size)
    return 0


cdef int set_table(Table* table, object state) except -1:
    cdef int seat, index
    new_table(table, state.setup, len(state.hands))
    cdef Bits free = table.unlaid
    table.to_move = GAME_OVER if state.to_move is None else state.to_move
    for seat in range(table.players):
        for index in <bytes>state.laid[seat]:
            for _ in range(table.shape.book_size):
                table.laid[seat] |= take(&free, table.masks.set << index * table.shape.set_size)
            table.books[seat] += 1
    table.unlaid = free
    for seat in range(table.players):
        for index in <bytes>(state.hands[seat] or b""):
            table.hands[seat] |= take(&free, cards_of_face(&table.shape, index))
        table.in_play |= <Bits>(state.hand_sizes[seat] > 0) << seat
    table.deck, table.deck_size = 0, state.deck_size
    if state.deck is not None:
        stack(table, state.deck, free)
    return 0


cdef Bits take(Bits* free, Bits cards) except 0:
    """Takes one of the cards that has no place yet."""
    cards &= free[0]
    if not cards:
        raise ValueError("the state has not been checked")
    free[0] ^= cards & -cards
    return cards & -cards


cdef int stack(Table* table, bytes faces, Bits free) except -1:
    cdef int depth
    cdef Bits card
    if not len(faces) == table.deck_size <= MAX_CARDS:
        raise ValueError("the deck has not been checked")
    table.deck, table.is_stacked = 0, True
    for depth in range(table.deck_size):
        card = take(&free, cards_of_face(&table.shape, faces[depth]))
        table.deck |= card
        table.stack[table.deck_size - 1 - depth] = lowest_bit(card)
    return 0


cdef bytes faces_in(const Table* table, Bits cards):
    cdef char faces[MAX_CARDS]
    cdef int i, count = count_bits(cards)
    for i in range(count):
        faces[i] = pop_lowest_bit(&cards) >> table.masks.face_shift
    return faces[:count]


cdef object state_after(before, const Table* table, const Journal* journal):
    """A log at its limit loses its oldest events, so that the next call accepts it."""
    cdef Event event
    cdef int i
    cdef bytes log = before.log + (<const char*>journal.events)[:journal.length * sizeof(Event)]
    laid = list(before.laid)
    for i in range(journal.length):
        event = journal.events[i]
        if event.kind == LAY:
            laid[event.seat] = bytes(sorted([*laid[event.seat], event.subject]))
    hands = tuple([faces_in(table, table.hands[i]) for i in range(table.players)])
    return before._replace(
        hands=hands,
        hand_sizes=tuple(map(len, hands)),
        laid=tuple(laid),
        deck=before.deck[before.deck_size - table.deck_size:],
        deck_size=table.deck_size,
        to_move=None if table.to_move == GAME_OVER else table.to_move,
        log=log[max(0, len(log) - MAX_LOG_EVENTS * <int>sizeof(Event)):],
    )


def dealt(setup, bytes faces, int players, int starter, bint spares_last_book=False):
    """A new game from a shuffled deck, top first."""
    cdef Table table
    cdef Journal journal
    setup.rules.check_deal(setup.cards, players)
    nothing = (b"",) * players
    before = State(setup, nothing, (0,) * players, nothing, faces, setup.cards, starter, b"")
    set_table(&table, before)
    journal.length, table.spares_last_book = 0, spares_last_book
    deal(&table, starter, &journal)
    return state_after(before, &table, &journal)


def legal_moves(state):
    cdef Table table
    cdef Move moves[MAX_SEATS * MAX_CARDS]
    set_table(&table, state)
    return [moves[i] for i in range(list_asks(&table, moves))]


def after(state, Move move):
    cdef Table table
    cdef Journal journal
    set_table(&table, state)
    if table.to_move == GAME_OVER or not table.is_stacked:
        raise ValueError("the state has not been checked")
    if target_of(move) >= table.players or face_of(move) >= table.shape.faces:
        raise ValueError("the move has not been checked")
    journal.length = 0
    ask(&table, target_of(move), face_of(move), &journal)
    return state_after(state, &table, &journal)


def is_over(state):
    """The counts alone decide this, whatever `to_move` says."""
    cdef Table table
    set_table(&table, state)
    return turns.is_over(&table.rules, table.players, table.in_play, table.deck_size)


def is_standoff(state, int mover):
    """Whether the referee would end the game rather than give this seat the turn."""
    cdef Table table
    set_table(&table, state)
    return turns.is_standoff(
        &table.rules, &table.shape, table.players, table.in_play, table.deck_size,
        count_bits(table.unlaid), state.hand_sizes[mover],
    )
