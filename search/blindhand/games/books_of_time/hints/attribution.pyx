"""Plays a line as the planner saw it, and says which parts of its ending the value prizes."""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from blindhand.games.books_of_time.ai.policy cimport Policy, blindfold, clock_of, key_of, play_blind
from blindhand.games.books_of_time.ai.value cimport Accumulator
from blindhand.games.books_of_time.components.component_tables cimport COLOURS
from blindhand.games.books_of_time.rules.legal cimport list_moves
from blindhand.games.books_of_time.rules.state cimport State
from blindhand.games.books_of_time.rules.world cimport (
    MAX_MOVES, Player, Step, World, copy_world, mover_of,
)
from blindhand.search.bits cimport count_bits
from blindhand.search.rules cimport Move

cdef enum:  # the parts of an ending, after one for each book
    TRACKS = 3
    TOKENS
    PAGES
    UNFINISHED
    PARTS
    MIXTURES = 128  # sets of parts

cdef float[8] FACTORIALS = [1, 1, 2, 6, 24, 120, 720, 5040]


def play_line(State view not None, line):
    """The blind state before each of some legal moves and after the last, how many of the moves
    can be made whatever turns up, and whether those end the turn."""
    cdef Move moves[MAX_MOVES]
    cdef State state = view.copy()
    cdef int certain = 0, count = 1
    blindfold(view.tables, &view.world, &state.world)
    state.world.drawn = 0
    states = [state]
    for move in line:
        certain += not state.world.drawn
        state = state.copy()
        count = play_blind(view.tables, &state.world, move, moves)
        states.append(state)
    return states, certain, not count and not state.world.drawn


def ending_of(State blind not None):
    """Equal for lines that come to the same."""
    cdef Move moves[MAX_MOVES]
    return key_of(blind.tables, &blind.world, not list_moves(blind.tables, &blind.world, moves))


def value_of(Policy policy not None, State blind not None):
    cdef Accumulator sums
    sums.revisions_left = 0
    return evaluate(policy, &blind.world, &sums)


def shares(Policy policy not None, State one not None, State other not None):
    """What each part of one ending is worth beside the other's: the three books, the tracks, the
    tokens, the pages on board and offer, and what is left of the turn.

    Parts work together, as tokens do with a page to spend them on, so these are Shapley values:
    the mean gain from swapping a part in, over every order of swapping them all.
    """
    cdef float values[MIXTURES]
    cdef Accumulator sums
    cdef World mixed
    cdef uint64_t others_key = key_of(one.tables, &other.world, False)
    cdef int part, taken, before, differing = 0
    sums.revisions_left = 0
    for part in range(PARTS):
        mix(&mixed, &other.world, &one.world, 1 << part)
        differing |= (key_of(one.tables, &mixed, False) != others_key) << part
    for taken in range(MIXTURES):
        if not taken & ~differing:
            mix(&mixed, &other.world, &one.world, taken)
            values[taken] = evaluate(policy, &mixed, &sums)

    cdef int count = count_bits(differing)
    gains = [0.0] * <int>PARTS
    for taken in range(MIXTURES):
        for part in range(PARTS if not taken & ~differing else 0):
            if (taken >> part) & 1:
                before = count_bits(taken) - 1
                orders = FACTORIALS[before] * FACTORIALS[count - 1 - before] / FACTORIALS[count]
                gains[part] += orders * (values[taken] - values[taken ^ 1 << part])
    return gains


cdef float evaluate(Policy policy, const World* blind, Accumulator* sums):
    cdef Move moves[MAX_MOVES]
    return policy.value_of(blind, clock_of(blind, list_moves(policy.tables, blind, moves)), sums)


cdef void mix(World* mixed, const World* base, const World* source, int parts):
    copy_world(mixed, base)
    cdef Player* player = mover_of(mixed)
    cdef const Player* other = mover_of(source)
    cdef const Player* climber = mover_of(source if (parts >> TRACKS) & 1 else base)
    cdef int colour
    for colour in range(COLOURS):
        if (parts >> colour) & 1:
            player.books[colour] = other.books[colour]
        player.books[colour].track = climber.books[colour].track
    if (parts >> TOKENS) & 1:
        player.pens, player.paper, player.files = other.pens, other.paper, other.files
    if (parts >> PAGES) & 1:
        memcpy(player.board, other.board, sizeof(player.board))
        memcpy(mixed.offer, source.offer, sizeof(mixed.offer))
    if (parts >> UNFINISHED) & 1:
        mixed.action_taken, mixed.chronicle_used = source.action_taken, source.chronicle_used
        mixed.busy, mixed.depth = source.busy, source.depth
        memcpy(mixed.steps, source.steps, source.depth * sizeof(Step))
