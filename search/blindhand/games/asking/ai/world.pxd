# A table with its public knowledge and its players: what the search and self-play both play on.

from libc.stdint cimport uint64_t

from blindhand.games.asking.ai.policy cimport Style
from blindhand.games.asking.ai.public_knowledge cimport Player, PublicKnowledge, observe
from blindhand.games.asking.rules.play cimport Journal, ask, face_of, target_of
from blindhand.games.asking.rules.table cimport Table
from blindhand.search.rules cimport MAX_SEATS, Move

cdef enum:
    STALLED = 60  # asks with no draw or lay, at which a playout is given up


cdef struct World:
    Table table
    Style styles[MAX_SEATS]
    uint64_t noise  # in the players' choices
    int turns  # since the world was sampled
    PublicKnowledge known


cdef inline size_t size_in_use(int players) noexcept nogil:
    return sizeof(World) - (MAX_SEATS - players) * sizeof(Player)


cdef inline void play_ask(World* world, Move move, Journal* journal) noexcept nogil:
    cdef int i, seat = world.table.to_move
    journal.length = 0
    ask(&world.table, target_of(move), face_of(move), journal)
    for i in range(journal.length):
        observe(&world.known, &world.table, journal.events[i])
    world.turns += world.table.to_move != seat
