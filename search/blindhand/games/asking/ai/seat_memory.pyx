"""A seat's memory holds what it knows before any search, and its opponent model."""

cimport cython

from blindhand.games.asking.ai.policy cimport Choice, Choices, Policy, Verdict
from blindhand.games.asking.ai.policy_features cimport log_odds, sigmoid
from blindhand.games.asking.ai.public_knowledge cimport observe, start_knowledge
from blindhand.games.asking.ai.seat_view cimport (
    SeatView,
    alike_faces,
    estimate_odds,
    hidden_chance,
    hit_chance,
    is_futile,
    is_sure,
    look,
)
from blindhand.games.asking.rules.events cimport events_of, length_of
from blindhand.games.asking.rules.referee cimport set_table
from blindhand.search.bits cimport Bits, first_bits, lowest_bit, pop_lowest_bit


@cython.final
cdef class SeatMemory:
    def __init__(self, reading, int seat, Policy policy not None):
        cdef int sizes[MAX_SEATS]
        cdef int index
        cdef bytes log = reading.log
        set_table(&self.world.table, reading.state)
        for index in range(self.world.table.players):
            sizes[index] = reading.first_sizes[index]
        start_knowledge(&self.world.known, &self.world.table, sizes)
        for index in range(length_of(log)):
            observe(&self.world.known, &self.world.table, events_of(log)[index])
        self.seat = seat
        model_opponents(self, policy)

    def type_chances(self):
        """Returns each seat's chance of being a plain player, and of being a careless one."""
        return [(self.plain[i], self.careless[i]) for i in range(self.world.table.players)]


cdef model_opponents(SeatMemory memory, Policy policy):
    cdef SeatView view
    cdef Choices listed
    cdef Choice choice
    cdef Verdict verdict
    cdef int counts[MAX_SEATS]
    cdef int i, face, seat, players = memory.world.table.players
    cdef int faces = memory.world.table.shape.faces
    cdef Bits rest = first_bits(faces), alike
    cdef float chance
    look(&view, &memory.world.table, &memory.world.known, memory.seat)
    estimate_odds(&view)
    memory.chances = [[0.0] * faces for _ in range(players)]
    listed.count = 0
    while rest:
        face = lowest_bit(rest)
        alike = alike_faces(&view, face)
        rest &= ~alike
        for seat in range(players):
            if seat != memory.seat and (view.unseen[face] or hit_chance(&view, seat, face)):
                listed.choices[listed.count] = Choice(seat, face, alike)
                listed.count += 1
    policy.judge(&view, &listed)

    for seat in range(players):
        counts[seat] = 0
    for i in range(listed.count):
        choice, verdict = listed.choices[i], listed.verdicts[i]
        seat, chance = choice.target, hidden_chance(&view, choice.target, choice.face)
        counts[seat] += 1
        memory.plain[seat] += (sigmoid(verdict.is_plain) - memory.plain[seat]) / counts[seat]
        memory.careless[seat] += (
            sigmoid(verdict.is_careless) - memory.careless[seat]
        ) / counts[seat]
        if is_sure(chance) or is_futile(chance):
            verdict.read = 0
        held = sigmoid(log_odds(chance) + verdict.read)
        if view.known.seats[seat].shown[choice.face]:
            held = 1
        while choice.faces:
            memory.chances[seat][pop_lowest_bit(&choice.faces)] = held
