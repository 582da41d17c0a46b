"""Quartets and Go Fish as the search sees them: the bare rules, and worlds that fit a view."""

from blindhand.games.asking.belief.deal_walk cimport DECK, ZONES, Deal
from blindhand.games.asking.rules.play cimport ask, face_of, list_asks, score_table, target_of
from blindhand.games.asking.rules.random_play cimport play_randomly
from blindhand.games.asking.rules.referee cimport set_table
from blindhand.search.rng cimport Rng, random_word
from blindhand.search.rules cimport MAX_SEATS, Move, Outcome


cdef class AskingRules(Rules):
    def __init__(self, view):
        self.players = len(view.hands)
        self.max_moves = (self.players - 1) * len(view.setup.faces)
        self.world_size = sizeof(Table)

    cdef int to_move(self, const void* world) except -2 nogil:
        return (<const Table*>world).to_move

    cdef int list_moves(self, const void* world, Move* moves) except -1 nogil:
        return list_asks(<const Table*>world, moves)

    cdef int64_t play(self, void* world, Move move, int observer, Rng* rng) except -1 nogil:
        cdef Journal journal
        journal.length = 0
        ask(<Table*>world, target_of(move), face_of(move), &journal)
        return observation(<Table*>world, &journal, observer)

    cdef int score(self, const void* world, Outcome* outcome) except -1 nogil:
        score_table(<const Table*>world, outcome)

    cdef int play_out_randomly(self, void* world, Rng* rng) except -1 nogil:
        return play_randomly(<Table*>world, random_word(rng))


cdef class AskingSampler(Sampler):
    def __init__(self, view, int seat, DealSampler deals not None):
        self.seat, self.deals, self.chain_size = seat, deals, sizeof(Deal)
        set_table(&self.known, view)
        self.known.is_stacked = False

    cdef int start(self, void* chain, Rng* rng) except -1 nogil:
        self.deals.start(<Deal*>chain, rng)

    cdef int sample(self, void* chain, void* world, Rng* rng) except -1 nogil:
        cdef Table* table = <Table*>world
        cdef Bits zones[ZONES]
        cdef int seat
        table[0] = self.known
        self.deals.sample(<Deal*>chain, zones, rng)
        table.unlaid = table.deck = zones[DECK]
        for seat in range(MAX_SEATS):
            table.hands[seat] = zones[seat]
            table.unlaid |= zones[seat]
        table.order = random_word(rng)
