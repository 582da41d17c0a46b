"""Samples worlds by a Metropolis walk among the scripts that fit a history.

Every world is made by replaying the rules, so each move in it was legal and each rival knows what
it would know. The walk's stationary distribution is exact: each deal and roll has its own chance,
and a secret move is any of the legal ones with its verb.

Given a reading of the play, each of the walk's worlds is then made to lean towards it.
"""

cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from blindhand.cards.belief.history cimport History, Script
from blindhand.cards.belief.proposals cimport cross, lean, nudge, redraw, reshuffle, retract, rotate
from blindhand.cards.belief.reading cimport Reading
from blindhand.cards.runtime.table cimport copy_of
from blindhand.cards.runtime.world cimport Cards, World, first_card, pile_of, without
from blindhand.search.memory cimport allocate
from blindhand.search.rng cimport Rng, random_below, random_fraction, random_word, seeded
from blindhand.search.sampler cimport Sampler

import numpy as np

cdef int TRIAL_LEAPS = 6, TRIAL_DRAWS = 6
cdef int MOST_CROSSINGS = 8  # in a leap
# Now and then a sample takes a small step too, which heeds no deduction in case one is wrong.
cdef int LEAPS_TO_A_STEP = 16
# Where leaps are often refused, a sample takes many small steps as well.
cdef int SMALL_STEPS = 10
cdef int FIRST_SMALL_STEPS = 300
cdef int TRIES_TO_LEAN = 4


cdef struct Chain:
    Script script
    Script trial
    Cards* lacked  # the chain's own copy, since it may retract some
    uint8_t* is_loose  # by variable: whether it seems free to take any value
    bint is_started, is_tight, has_bound_variables
    bint is_in_world  # the last replay was of `script`
    unsigned int samples


@cython.final
cdef class CardSampler(Sampler):
    cdef History history
    cdef Reading reading
    cdef bint is_coupled

    def __init__(self, History history not None, Reading reading=None, bint is_coupled=False):
        """`find_witness` has completed the history.

        Coupled playouts of one world are dealt more nearly the same cards, but more slowly.
        """
        self.reading, self.is_coupled = reading, is_coupled
        if reading is not None and reading.kinship.machine is not history.machine:
            raise ValueError("the reading is not for this table")
        if history.witness.secrets == NULL:
            raise ValueError("no world is known to fit this history")
        self.history, self.seat = history, history.seat
        self.chain_size = sizeof(Chain) + 2 * history.script_size()
        self.chain_size += history.lacked_count * sizeof(Cards) + history.variable_count

    cdef int start(self, void* memory, Rng* rng) except -1 nogil:
        cdef Chain* chain = <Chain*>memory
        chain.lacked = <Cards*>(chain + 1)
        self.history.place_script(&chain.script, chain.lacked + self.history.lacked_count)
        self.history.place_script(
            &chain.trial, <char*>chain.script.secrets + self.history.script_size()
        )
        chain.is_loose = <uint8_t*>chain.trial.secrets + self.history.script_size()
        if self.history.lacked_count:
            memcpy(chain.lacked, self.history.lacked, self.history.lacked_count * sizeof(Cards))
        self.history.copy_script(&chain.script, &self.history.witness)
        chain.is_started = chain.is_tight = chain.has_bound_variables = chain.samples = 0

    cdef int sample(self, void* memory, void* world, Rng* rng) except -1 nogil:
        cdef Chain* chain = <Chain*>memory
        if not chain.is_started:
            self.burn_in(chain, <World*>world, rng)
        chain.samples, chain.is_in_world = chain.samples + 1, False
        if self.history.lacked_count or self.history.has_told_cards or chain.has_bound_variables:
            if chain.samples % LEAPS_TO_A_STEP == 0:
                self.step(chain, <World*>world, rng, False)
        for _ in range(SMALL_STEPS if chain.is_tight else 0):
            self.step(chain, <World*>world, rng, True)
        self.leap(chain, <World*>world, rng, MOST_CROSSINGS)
        for _ in range(TRIES_TO_LEAN if self.reading is not None else 0):
            if self.try_leaning(chain, <World*>world, rng):
                break
        else:
            if not chain.is_in_world:
                self.history.replay(&chain.script, <World*>world, rng)
        (<World*>world).is_coupled = self.is_coupled

    cdef bint try_leaning(self, Chain* chain, World* world, Rng* rng) except -1 nogil:
        """It leaves the walk where it was."""
        chain.is_in_world = False
        self.history.copy_script(&chain.trial, &chain.script)
        lean(self.history, &chain.trial, chain.lacked, self.reading, rng)
        cdef double factor = self.history.replay(&chain.trial, world, rng)
        return random_fraction(rng) * chain.script.weight < factor * chain.trial.weight

    cdef int burn_in(self, Chain* chain, World* world, Rng* rng) except -1 nogil:
        """Leaves the witness behind, and finds out which steps this history allows."""
        cdef int variable
        chain.is_started = True
        for variable in range(self.history.variable_count):
            self.try_variable(chain, world, rng, variable)
        for _ in range(TRIAL_LEAPS):
            chain.is_tight |= not self.leap(chain, world, rng, 2 * MOST_CROSSINGS)
        for _ in range(FIRST_SMALL_STEPS if chain.is_tight else 0):
            self.step(chain, world, rng, True)

    cdef int try_variable(self, Chain* chain, World* world, Rng* rng, int variable) except -1 nogil:
        """A die or a secret move is loose, or is fixed by what came to light, or is in between."""
        cdef int fits = 0, changes = 0
        for _ in range(TRIAL_DRAWS):
            self.history.copy_script(&chain.trial, &chain.script)
            redraw(self.history, &chain.trial, variable, rng)
            if self.settle(chain, world, rng):
                fits += 1
                changes += not self.history.have_same_value(&chain.script, &chain.trial, variable)
        chain.is_loose[variable] = fits == TRIAL_DRAWS
        chain.has_bound_variables |= fits < TRIAL_DRAWS
        chain.is_tight |= fits < TRIAL_DRAWS and changes > 0

    cdef bint leap(self, Chain* chain, World* world, Rng* rng, int crossings) except -1 nogil:
        """Proposes a wholly new world. Its parts come in either order, so it can be undone."""
        cdef Script* trial = &chain.trial
        cdef int part, variable, _
        cdef bint is_backward = random_word(rng) & 1
        self.history.copy_script(trial, &chain.script)
        for part in range(3):
            if part == 1:
                # Two crossings may undo each other, so their number must not always be even.
                crossings = min(crossings, 2 * self.history.pivot_count) - random_below(rng, 2)
                for _ in range(crossings):
                    cross(self.history, trial, chain.lacked, rng)
            elif (part == 0) == is_backward:
                reshuffle(self.history, trial, chain.lacked, rng)
            elif self.history.lacked_count > 1:
                rotate(self.history, trial, chain.lacked, rng)
        for variable in range(self.history.variable_count):
            if chain.is_loose[variable]:
                redraw(self.history, trial, variable, rng)
        return self.settle(chain, world, rng)

    cdef int step(self, Chain* chain, World* world, Rng* rng, bint is_guided) except -1 nogil:
        cdef int variable
        self.history.copy_script(&chain.trial, &chain.script)
        nudge(self.history, &chain.trial, chain.lacked if is_guided else NULL, rng)
        if self.settle(chain, world, rng) and not is_guided:
            retract(self.history, &chain.script, chain.lacked, self.history.event_count)
            for variable in range(self.history.variable_count):  # one may only have seemed fixed
                chain.is_tight |= not (
                    chain.is_loose[variable]
                    or self.history.have_same_value(&chain.script, &chain.trial, variable)
                )

    cdef bint settle(self, Chain* chain, World* world, Rng* rng) except -1 nogil:
        """Accepts or refuses the trial. Gives whether it fitted, even if its weight lost."""
        cdef double factor = self.history.replay(&chain.trial, world, rng)
        cdef double chance = factor * chain.trial.weight / chain.script.weight
        chain.is_in_world = factor and (chance >= 1 or random_fraction(rng) < chance)
        if chain.is_in_world:
            chain.script, chain.trial = chain.trial, chain.script
        return factor > 0


@cython.final
cdef class Walk:
    """A Walk draws a sampler's worlds for Python."""

    cdef CardSampler sampler
    cdef History history
    cdef Chain* chain
    cdef World* world
    cdef Rng rng

    def __init__(self, CardSampler sampler not None, uint64_t seed):
        self.sampler, self.history, self.rng = sampler, sampler.history, seeded(seed)
        self.chain = <Chain*>allocate(self.sampler.chain_size)
        self.world = <World*>allocate(self.history.machine.world_size)
        self.sampler.start(self.chain, &self.rng)

    def __dealloc__(self):
        free(self.chain)
        free(self.world)

    def table(self):
        self.sampler.sample(self.chain, self.world, &self.rng)
        return copy_of(self.history.machine, self.world)

    def game(self):
        if self.sampler.reading is not None:
            raise TypeError("a sampler that reads keeps no script of its worlds")
        self.sampler.sample(self.chain, self.world, &self.rng)
        return self.history.game_of(&self.chain.script)

    def holdings(self, int samples):
        """Counts, by pile and by a kind's first card, the worlds in which the pile has one."""
        cdef Cards left
        cdef int number, card
        counts = np.zeros((self.history.machine.piles, self.history.machine.deck.size), np.int32)
        cdef int[:, ::1] view = counts
        for _ in range(samples):
            self.sampler.sample(self.chain, self.world, &self.rng)
            for number in range(self.history.machine.piles):
                left = pile_of(self.world, number).cards
                card = first_card(left)
                while card >= 0:
                    view[number, self.world.deck.kind[card]] += 1
                    left = without(&left, &self.world.deck.copies[card])
                    card = first_card(left)
        return counts
