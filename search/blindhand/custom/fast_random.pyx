"""The search's random numbers as a random.Random, which takes longer to seed than to play out."""

cimport cython
from libc.stdint cimport uint64_t

from blindhand.search.rng cimport random_below, random_word

import random


@cython.final
cdef class Stream:
    def random(self):
        return (random_word(&self.rng) >> 11) * (1.0 / 9007199254740992.0)

    def getrandbits(self, int count):
        if count < 0:
            raise ValueError("number of bits must be non-negative")
        bits = 0
        for _ in range((count + 63) // 64):
            bits = bits << 64 | random_word(&self.rng)
        return bits >> (64 - count % 64) % 64

    def choice(self, items):
        if not len(items):
            raise IndexError("Cannot choose from an empty sequence")
        return items[random_below(&self.rng, len(items))]

    def shuffle(self, items):
        cdef Py_ssize_t last, other
        for last in range(len(items) - 1, 0, -1):
            other = random_below(&self.rng, last + 1)
            items[last], items[other] = items[other], items[last]

    def getstate(self):
        return self.rng.state

    def setstate(self, uint64_t state):
        self.rng.state = state


class FastRandom(random.Random):
    """Every other method of Random is built on `random` and `getrandbits`."""

    def __init__(self, Stream stream=None):
        stream = stream or Stream()
        self.random, self.getrandbits = stream.random, stream.getrandbits
        self.choice, self.shuffle = stream.choice, stream.shuffle
        self.getstate, self.setstate = stream.getstate, stream.setstate
        self.gauss_next = None

    def seed(self, a=None, version=2):
        self.setstate(random.Random(a).getrandbits(64))
