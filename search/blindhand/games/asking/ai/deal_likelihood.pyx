"""This network says how much likelier the rivals' play makes a deal than the rules alone do.

A search that takes every deal that fits as equally likely sees gains that are not there, and plays
worse than its policy. Odds for single cards do not mend that: what a player asks for, and leaves
alone, turns on how many cards of the set it holds. So the logarithm of a deal's weight is a sum of
a term for each card that a rival hides, and terms for its first, second and third of a set.

The network learns them by picking out the true deal from among others that fit the same log.
"""

cimport cython
from libc.stdint cimport int16_t, uint64_t
from libc.string cimport memset

from blindhand.games.asking.ai.common_features cimport names_in
from blindhand.games.asking.ai.policy cimport MAX_CHOICES, Choice, Choices, Policy
from blindhand.games.asking.ai.policy_features cimport PolicyRow
from blindhand.games.asking.ai.seat_memory cimport SeatMemory
from blindhand.games.asking.ai.seat_view cimport SeatView, alike_faces, estimate_odds, look
from blindhand.games.asking.belief.deal_sampler cimport DealSampler
from blindhand.games.asking.belief.deal_walk cimport ZONES, Deal
from blindhand.games.asking.rules.events cimport Shape, cards_of_face, cards_of_set
from blindhand.games.asking.rules.referee cimport set_table
from blindhand.games.asking.rules.table cimport Table
from blindhand.learning.gradient cimport Gradient
from blindhand.learning.network cimport Network
from blindhand.search.bits cimport (
    Bits,
    bit,
    count_bits,
    first_bits,
    has_bit,
    lowest_bit,
    pop_lowest_bit,
)
from blindhand.search.functions cimport exp_of, log_of, softmax
from blindhand.search.rng cimport Rng, seeded
from blindhand.search.rules cimport MAX_SEATS

from blindhand.learning.architecture import Architecture

cdef enum:
    COUNTED = 3  # hidden cards of a set that have a term of their own
    TERMS = 1 + COUNTED
    DEALS = 48  # in one lesson, the true one among them


cdef struct Subject:  # what one row is about
    int seat
    int card_set
    int shown  # of the set, by that seat
    Bits cards  # of the row's faces
    Bits counted  # those of the set, in the first row about that seat and set, and otherwise none


def architecture():
    cdef PolicyRow row
    memset(&row, 0, sizeof(row))
    return Architecture(names_in(row), (64, 32), ("each card", "first", "second", "third"))


@cython.final
cdef class DealLikelihood:
    cdef Shape shape
    cdef int players
    cdef Choices listed
    cdef Subject subjects[MAX_CHOICES]
    cdef float terms[MAX_CHOICES][TERMS]

    def __init__(
        self, SeatMemory memory not None, Policy policy not None, Network network not None
    ):
        cdef SeatView view
        if (network.inputs, network.outputs) != (policy.network.inputs, TERMS):
            raise ValueError("this is not the network for deals")
        self.shape, self.players = memory.world.table.shape, memory.world.table.players
        look(&view, &memory.world.table, &memory.world.known, memory.seat)
        estimate_odds(&view)
        self.list_subjects(&view)
        policy.describe(&view, &self.listed)
        network.evaluate(<const int16_t*>self.listed.rows, self.listed.count, &self.terms[0][0])

    cdef void list_subjects(self, const SeatView* view) noexcept:
        cdef Bits alike, faces, cards, rest = first_bits(self.shape.faces)
        cdef Bits sets_met[MAX_SEATS]
        cdef int face, seat, card_set
        memset(sets_met, 0, sizeof(sets_met))
        while rest:
            face, cards = lowest_bit(rest), 0
            faces = alike = alike_faces(view, face)
            rest &= ~alike
            card_set = view.known.set_of[face]
            while faces:
                cards |= cards_of_face(&self.shape, pop_lowest_bit(&faces))
            for seat in range(self.players if view.unseen[face] else 0):
                if seat != view.seat and view.known.seats[seat].size:
                    self.listed.choices[self.listed.count] = Choice(seat, face, alike)
                    self.subjects[self.listed.count] = Subject(
                        seat, card_set, view.known.seats[seat].interest[card_set].shown, cards,
                        0 if has_bit(sets_met[seat], card_set)
                        else cards_of_set(&self.shape, card_set),
                    )
                    sets_met[seat] |= bit(card_set)
                    self.listed.count += 1

    def tilt(self, DealSampler by_rules not None):
        """Returns a sampler that draws each deal in proportion to this likelihood."""
        cdef int i, term
        cdef Bits faces
        cdef Subject subject
        by_face = [[1.0] * self.shape.faces for _ in range(self.players)]
        by_count = {}
        for i in range(self.listed.count):
            subject, faces = self.subjects[i], self.listed.choices[i].faces
            factor = exp_of(self.terms[i][0])
            while faces:
                by_face[subject.seat][pop_lowest_bit(&faces)] = factor
            if subject.counted:
                steps = by_count[subject.seat, subject.card_set] = [1.0] * subject.shown
                for term in range(1, TERMS):
                    steps.append(exp_of(self.terms[i][term]))
        return by_rules.tilted(by_face, by_count)

    def learn(
        self, DealSampler by_rules not None, truth, uint64_t seed, Gradient gradient not None
    ):
        """Returns how much the weights told of `truth`, the full state, in nats."""
        cdef Bits hands[DEALS][ZONES]
        cdef float chances[DEALS]
        cdef float counts[TERMS]
        cdef float slopes[TERMS]
        cdef Rng rng = seeded(seed)
        cdef Table table
        cdef Deal deal
        cdef int i, number, term
        set_table(&table, truth)
        for i in range(self.players):
            hands[0][i] = table.hands[i]
        by_rules.start(&deal, &rng)
        for number in range(DEALS):
            if number:
                by_rules.mix(&deal, &rng)
                by_rules.sample(&deal, hands[number], &rng)
            chances[number] = 0
            for i in range(self.listed.count):
                count_terms(&self.subjects[i], hands[number], counts)
                for term in range(TERMS):
                    chances[number] += counts[term] * self.terms[i][term]
        softmax(chances, DEALS)
        cdef float told = log_of(max(chances[0], <float>1e-20) * DEALS)

        chances[0] -= 1  # the slope of the cross-entropy
        for i in range(self.listed.count):
            memset(slopes, 0, sizeof(slopes))
            for number in range(DEALS):
                count_terms(&self.subjects[i], hands[number], counts)
                for term in range(TERMS):
                    slopes[term] += counts[term] * chances[number]
            gradient.add(<const int16_t*>&self.listed.rows[i], slopes)
        return told


cdef inline void count_terms(const Subject* subject, const Bits* hands, float* counts) noexcept:
    """Counts how often each of a row's terms is in a deal's sum."""
    cdef int term, hidden = count_bits(hands[subject.seat] & subject.counted) - subject.shown
    counts[0] = count_bits(hands[subject.seat] & subject.cards)
    for term in range(1, TERMS):
        counts[term] = hidden >= term
