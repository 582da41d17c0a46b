"""Leans a world towards a reading of the play. reading.pxd describes it."""

cimport cython
from libc.stdint cimport uint64_t
from libc.stdlib cimport free

from blindhand.cards.runtime.kinship cimport Melds, melds_with
from blindhand.cards.runtime.world cimport no_cards, put, remove
from blindhand.search.functions cimport log_of
from blindhand.search.memory cimport allocate_zeros
from blindhand.search.rng cimport random_word, scale_below

cdef enum:
    ONE = 256  # in Units
    FEWEST_SWAPS = 80

cdef float LARGEST = 7.9  # so that no worth overflows


cdef Units to_units(const float* numbers) noexcept nogil:
    cdef Units units
    cdef float number
    for unit in range(<int>HAND_UNITS):
        number = max(-LARGEST, min(numbers[unit], LARGEST)) * ONE
        units.of[unit] = <int>(number + (<float>0.5 if number > 0 else <float>-0.5))
    return units


cdef inline int32_t worth_of(const Units* sums, const Units* weights) noexcept nogil:
    cdef int32_t worth = 0
    cdef int16_t active
    for unit in range(<int>HAND_UNITS):
        active = max(sums.of[unit], <int16_t>0)
        worth += <int32_t>active * weights.of[unit]
    return worth


@cython.final
cdef class Reading:
    def __init__(self, Kinship kinship not None, float trust=1):
        """At first it favours nothing."""
        self.kinship, self.trust = kinship, trust
        self.tilts = <float*>allocate_zeros(
            kinship.machine.piles * kinship.machine.deck.size * sizeof(float)
        )

    def __dealloc__(self):
        free(self.tilts)

    cdef void lean(self, Unseen* unseen, const uint8_t* place, int swaps, Rng* rng) noexcept nogil:
        """Each swap is a Metropolis step."""
        cdef Hand hands[MAX_PILES]
        cdef Hand ours, theirs
        cdef int card, pile, one, other, here, there, first, second
        cdef int size = self.kinship.machine.deck.size
        cdef uint64_t noise
        cdef float gain
        for pile in range(self.kinship.machine.piles):
            hands[pile].sums, hands[pile].cards = self.of_pile[pile], no_cards()
        for card in range(size):
            self._add(&hands[place[card]], unseen.face[card])
        for pile in range(self.kinship.machine.piles):
            hands[pile].worth = worth_of(&hands[pile].sums, &self.weights[pile])

        for _ in range(max(swaps * unseen.count, <int>FEWEST_SWAPS) if unseen.count > 1 else 0):
            noise = random_word(rng)
            one = unseen.cards[scale_below(noise, unseen.count)]
            other = unseen.cards[scale_below(noise >> 16, unseen.count)]
            here, there = place[one], place[other]
            first, second = unseen.face[one], unseen.face[other]
            if not (here != there) & may_take(unseen, one, second) & may_take(unseen, other, first):
                continue
            ours = self._exchanged(&hands[here], here, first, second)
            theirs = self._exchanged(&hands[there], there, second, first)
            gain = <float>ours.worth - hands[here].worth + theirs.worth - hands[there].worth
            gain *= <float>1 / (ONE * ONE)
            gain += self.tilts[here * size + second] - self.tilts[here * size + first]
            gain += self.tilts[there * size + first] - self.tilts[there * size + second]
            if log_of((<int>(noise >> 48) + <float>0.5) / (1 << 16)) < self.trust * gain:
                unseen.face[one], unseen.face[other] = second, first
                hands[here], hands[there] = ours, theirs

    cdef inline void _add(self, Hand* hand, int card) noexcept nogil:
        cdef Melds melds = melds_with(self.kinship, &hand.cards, card)
        cdef int16_t pairs = melds.pairs, threes = melds.threes
        put(&hand.cards, card)
        for unit in range(<int>HAND_UNITS):
            hand.sums.of[unit] += (
                self.of_card[card].of[unit]
                + pairs * self.of_pair.of[unit] + threes * self.of_three.of[unit]
            )

    cdef inline Hand _exchanged(
        self, const Hand* hand, int pile, int gone, int come
    ) noexcept nogil:
        cdef Hand after
        after.cards = hand.cards
        remove(&after.cards, gone)
        cdef Melds lost = melds_with(self.kinship, &after.cards, gone)
        cdef Melds made = melds_with(self.kinship, &after.cards, come)
        cdef int16_t pairs = made.pairs - lost.pairs, threes = made.threes - lost.threes
        put(&after.cards, come)
        for unit in range(<int>HAND_UNITS):
            after.sums.of[unit] = (
                hand.sums.of[unit] - self.of_card[gone].of[unit] + self.of_card[come].of[unit]
                + pairs * self.of_pair.of[unit] + threes * self.of_three.of[unit]
            )
        after.worth = worth_of(&after.sums, &self.weights[pile])
        return after
