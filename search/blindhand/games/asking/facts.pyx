"""Turns a validated log into Facts, which are described in facts.pxd."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from libc.string cimport memset

from blindhand.games.asking.events cimport (
    CATCH,
    DRAW,
    HIT,
    LAY,
    MISS,
    Event,
    cards_of_face,
    cards_of_set,
    events_of,
    is_ask,
    length_of,
    set_of_face,
    shape_of,
)
from blindhand.search.bits cimport bit, count_bits, first_bits, highest_bit


@cython.final
cdef class Facts:
    def __dealloc__(self):
        PyMem_Free(self.items)

    def __len__(self):
        return self.count

    def __getitem__(self, int index):
        """A fact's claim, seat, face or set, and event."""
        if not 0 <= index < self.count:
            raise IndexError(index)
        cdef Fact fact = self.items[index]
        return fact.claim, fact.seat, fact.subject, fact.event

    def first_absurd(self):
        """The index of the first fact that no deal could meet even on its own, or None."""
        cdef int index
        for index in range(self.count):
            if self.items[index].least > self.items[index].most:
                return index
        return None


def gather_facts(state, bytes log, first_sizes):
    """`log` begins with an ask, at which the hands had `first_sizes`, and leads to `state`."""
    cdef Reader reader = Reader(state, log, first_sizes)
    for reader.index in range(length_of(log)):
        reader.read(events_of(log)[reader.index])
    reader.finish(state.hands)
    return reader.facts


@cython.final
cdef class Reader:
    cdef Facts facts
    cdef Shape shape
    cdef int capacity
    cdef int last_of[MAX_SETS]
    cdef bint shows_catches

    cdef int index  # of the event in hand
    cdef int next_place
    cdef Event previous
    cdef int set_gains[MAX_SEATS][MAX_SETS]
    cdef int gained_at[MAX_SEATS][MAX_SETS]  # the last event in which it was seen to; -1 for none

    def __init__(self, state, bytes log, first_sizes):
        cdef Facts facts = Facts.__new__(Facts)
        cdef int index, seat, size, card_set
        cdef int left[MAX_SETS]
        self.facts, self.shape = facts, shape_of(state.setup)
        self.shows_catches = state.setup.rules.catch_keeps_turn
        facts.log, facts.shape, facts.players = log, self.shape, len(first_sizes)
        memset(facts.first_of, 0xFF, sizeof(facts.first_of))
        memset(self.gained_at, 0xFF, sizeof(self.gained_at))

        for card_set in range(self.shape.sets):
            left[card_set] = self.shape.set_size
        for card_set in b"".join(state.laid):
            left[card_set] -= self.shape.book_size
        for index in range(length_of(log)):
            if events_of(log)[index].kind == LAY:
                left[events_of(log)[index].subject] += self.shape.book_size
        for card_set in range(self.shape.sets):
            facts.cards |= first_bits(left[card_set]) << card_set * self.shape.set_size
        facts.place_count = count_bits(facts.cards)
        for seat, size in enumerate(first_sizes):
            facts.places_of[seat] = first_bits(self.next_place + size) ^ first_bits(self.next_place)
            self.next_place += size
        facts.dealt_count = self.next_place

    cdef int read(self, Event event) except -1:
        if is_ask(event):
            self.read_ask(event)
        elif event.kind == LAY:
            self.read_lay(event)
        else:
            self.read_draw(event)
        self.previous = event
        return 0

    cdef int read_ask(self, Event ask) except -1:
        cdef int face = ask.subject, card_set = set_of_face(&self.shape, face)
        self.holds_of_set(HOLDS_SET, ask.seat, card_set, 1, MAX_CARDS, self.index)
        if self.shape.copies == 1:
            self.holds(LACKS_FACE, ask.seat, face, 0, 0)
        if ask.kind == HIT:
            self.has_no_book(ask.seat, card_set)
            self.has_no_book(ask.target, card_set)
        self.holds(ANSWERS, ask.target, face, ask.count, ask.count)
        if ask.kind == HIT:
            self.gain(ask.target, face, -ask.count)
            self.gain(ask.seat, face, ask.count)
            self.gained_at[ask.seat][card_set] = self.index
        return 0

    cdef int read_draw(self, Event draw) except -1:
        cdef Bits place = bit(self.next_place)
        cdef int face = self.previous.subject, caught = draw.kind == CATCH
        self.facts.places_of[draw.seat] |= place
        self.next_place += 1
        if self.shows_catches and self.previous.kind == MISS and self.previous.seat == draw.seat:
            self.add(
                CATCHES if caught else CATCHES_NOTHING, draw.seat, face, self.index,
                cards_of_face(&self.shape, face), place, caught, caught,
            )
        return 0

    cdef int read_lay(self, Event lay) except -1:
        cdef int face, faces = self.shape.faces // self.shape.sets
        if self.previous.kind == DRAW and self.previous.seat == lay.seat:
            self.add(
                COMPLETES, lay.seat, lay.subject, self.index,
                cards_of_set(&self.shape, lay.subject), bit(self.next_place - 1), 1, 1,
            )
        for face in range(faces * lay.subject, faces * (lay.subject + 1)):
            self.holds(LAYS, lay.seat, face, lay.count // faces, lay.count // faces)
            self.gain(lay.seat, face, -(lay.count // faces))
        return 0

    cdef int finish(self, hands) except -1:
        cdef int seat, face, card_set
        cdef int held[MAX_CARDS]
        self.index = -1
        for seat, hand in enumerate(hands):
            if hand is not None:
                self.facts.open_seats |= bit(seat)
                memset(held, 0, sizeof(held))
                for face in <bytes>hand:
                    held[face] += 1
                for face in range(self.shape.faces if hand else 0):
                    self.holds(HOLDS_NOW, seat, face, held[face], held[face])
            else:
                for card_set in range(self.shape.sets):
                    self.has_no_book(seat, card_set)
        return 0

    cdef void gain(self, int seat, int face, int cards) noexcept:
        self.facts.gains[seat][face] += cards
        self.set_gains[seat][set_of_face(&self.shape, face)] += cards

    cdef int has_no_book(self, int seat, int card_set) except -1:
        """Between the times that a set changes hands, a seat's share of it can only grow."""
        cdef int event = self.gained_at[seat][card_set]
        return self.holds_of_set(
            HAS_NO_BOOK, seat, card_set, -MAX_CARDS, self.shape.book_size - 1,
            self.index if event < 0 else event,
        )

    cdef int holds(self, Claim claim, int seat, int face, int least, int most) except -1:
        cdef int gains = self.facts.gains[seat][face]
        return self.add(
            claim, seat, face, self.index, cards_of_face(&self.shape, face),
            self.facts.places_of[seat], least - gains, most - gains,
        )

    cdef int holds_of_set(
        self, Claim claim, int seat, int card_set, int least, int most, int event
    ) except -1:
        cdef int gains = self.set_gains[seat][card_set]
        return self.add(
            claim, seat, card_set, event, cards_of_set(&self.shape, card_set),
            self.facts.places_of[seat], least - gains, most - gains,
        )

    cdef int add(
        self, Claim claim, int seat, int subject, int event, Bits cards, Bits places, int least,
        int most,
    ) except -1:
        cdef Facts facts = self.facts
        cdef int card_set = highest_bit(cards) // self.shape.set_size
        cdef int size = count_bits(cards & facts.cards)
        if least <= 0 and most >= min(size, count_bits(places)):  # it holds of any deal
            return 0
        if facts.count == self.capacity:
            self.grow()
        facts.items[facts.count] = Fact(
            cards & facts.cards, places, min(max(least, 0), size + 1), max(min(most, size), -1),
            claim, seat, subject, event, -1,
        )
        if facts.first_of[card_set] < 0:
            facts.first_of[card_set] = facts.count
        else:
            facts.items[self.last_of[card_set]].next = facts.count
        self.last_of[card_set] = facts.count
        facts.count += 1
        return 0

    cdef int grow(self) except -1:
        self.capacity = 2 * self.capacity + 512
        cdef void* items = PyMem_Realloc(self.facts.items, self.capacity * sizeof(Fact))
        if items == NULL:
            raise MemoryError
        self.facts.items = <Fact*>items
        return 0
