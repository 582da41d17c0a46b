"""Turns a validated log into Facts, which are described in facts.pxd."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from libc.string cimport memset

from blindhand.games.asking.rules.events cimport (
    CATCH,
    DRAW,
    DRAWN_FACE,
    HIT,
    HOLDS_SET,
    INFERRED,
    LACKS_FACE,
    LAY,
    MISS,
    NO_MORE,
    UNHEARD,
    Event,
    cards_of_face,
    cards_of_set,
    events_of,
    is_ask,
    is_draw,
    length_of,
    set_of_face,
    shape_of,
)
from blindhand.search.bits cimport bit, count_bits, first_bits


@cython.final
cdef class Facts:
    def __dealloc__(self):
        PyMem_Free(self.items)

    def __len__(self):
        return self.count

    def __getitem__(self, int index):
        """A fact's claim, seat, face and event."""
        if not 0 <= index < self.count:
            raise IndexError(index)
        cdef Fact fact = self.items[index]
        return fact.claim, fact.seat, fact.face, fact.event

    def claims(self):
        return bytes([self.items[index].claim for index in range(self.count)])

    def absurd(self):
        """The indexes of the facts that no deal could meet even on their own."""
        cdef int index
        return [
            index for index in range(self.count) if self.items[index].least > self.items[index].most
        ]


def gather_facts(state, bytes log, first_sizes):
    """`log` leads from hands of `first_sizes` to `state`. It has no gap and no unheard hit."""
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
    cdef bint shows_catches, gives_one
    cdef int waived_by_rules

    cdef int index  # of the event in hand
    cdef int next_place
    cdef Event previous
    cdef bint is_in_play  # a deal may leave several books in a hand, which are laid one by one
    cdef int set_gains[MAX_SEATS][MAX_SETS]
    cdef int gained_at[MAX_SEATS][MAX_SETS]  # the last event in which it was seen to; -1 for none

    def __init__(self, state, bytes log, first_sizes):
        cdef Facts facts = Facts.__new__(Facts)
        cdef int index, seat, size, card_set
        cdef int left[MAX_SETS]
        self.facts, self.shape = facts, shape_of(state.setup)
        rules = state.setup.rules
        self.shows_catches, self.gives_one = rules.catch_keeps_turn, rules.give_one
        self.waived_by_rules = HOLDS_SET if rules.ask_any_set else 0
        self.waived_by_rules |= LACKS_FACE if rules.ask_held_cards or self.shape.copies > 1 else 0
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
        elif is_draw(event):
            self.read_draw(event)
        self.previous = event
        return 0

    cdef int read_ask(self, Event ask) except -1:
        cdef int face = ask.subject, card_set = set_of_face(&self.shape, face)
        cdef int waived = ask.waived | self.waived_by_rules
        self.is_in_play = True
        if not waived & HOLDS_SET:
            self.holds_of_set(MAY_ASK_FOR_SET, ask.seat, card_set, 1, MAX_CARDS, self.index)
        if not waived & LACKS_FACE:
            self.holds(MAY_ASK_FOR_FACE, ask.seat, face, 0, 0)
        if ask.kind == HIT:
            if not waived & INFERRED:
                self.has_no_book(HAD_NO_BOOK, ask.seat, card_set)
                self.has_no_book(HAD_NO_BOOK, ask.target, card_set)
            self.holds(SHOWS, ask.target, face, ask.count, MAX_CARDS)
            waived |= NO_MORE if self.gives_one or self.shape.copies == 1 else 0
        if not waived & NO_MORE:
            self.holds(ANSWERS, ask.target, face, ask.count, ask.count)
        if ask.kind == HIT:
            self.gain(ask.target, face, -ask.count)
            self.gain(ask.seat, face, ask.count)
            self.gained_at[ask.seat][card_set] = self.index
        return 0

    cdef int read_draw(self, Event draw) except -1:
        cdef Bits place = bit(self.next_place)
        cdef int face = self.previous.subject
        cdef Bits cards = cards_of_face(&self.shape, face) if self.previous.kind == MISS else 0
        self.facts.places_of[draw.seat] |= place
        self.next_place += 1
        if not cards or self.previous.seat != draw.seat or self.previous.waived & UNHEARD:
            return 0
        if draw.kind == CATCH:
            self.add(SHOWS, draw.seat, face, self.index, cards, place, 1, 1)
        elif self.shows_catches and not draw.waived & DRAWN_FACE:
            self.add(CATCHES_NOTHING, draw.seat, face, self.index, cards, place, 0, 0)
        return 0

    cdef int read_lay(self, Event lay) except -1:
        cdef int face, faces = self.shape.faces // self.shape.sets, cards = lay.count // faces
        cdef bint is_prompt = self.is_in_play and not lay.waived & INFERRED
        cdef Event draw = self.previous
        if is_prompt and draw.kind == DRAW and draw.seat == lay.seat and not draw.waived:
            self.add(
                COMPLETES, lay.seat, faces * lay.subject, self.index - 1,
                cards_of_set(&self.shape, lay.subject), bit(self.next_place - 1), 1, 1,
            )
        for face in range(faces * lay.subject, faces * (lay.subject + 1)):
            if cards == self.shape.copies:
                self.holds(SHOWS, lay.seat, face, cards, cards)
            else:
                self.holds(SHOWS, lay.seat, face, cards, MAX_CARDS)
                if is_prompt:
                    self.holds(HAD_NO_BOOK, lay.seat, face, cards, cards)
            self.gain(lay.seat, face, -cards)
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
                    self.has_no_book(HAS_NO_BOOK, seat, card_set)
        return 0

    cdef void gain(self, int seat, int face, int cards) noexcept:
        self.facts.gains[seat][face] += cards
        self.set_gains[seat][set_of_face(&self.shape, face)] += cards

    cdef int has_no_book(self, Claim claim, int seat, int card_set) except -1:
        """Between the times that a set changes hands, a seat's share of it can only grow."""
        cdef int event = self.gained_at[seat][card_set]
        return self.holds_of_set(
            claim, seat, card_set, -MAX_CARDS, self.shape.book_size - 1,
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
            claim, seat, card_set * self.shape.faces // self.shape.sets, event,
            cards_of_set(&self.shape, card_set), self.facts.places_of[seat],
            least - gains, most - gains,
        )

    cdef int add(
        self, Claim claim, int seat, int face, int event, Bits cards, Bits places, int least,
        int most,
    ) except -1:
        cdef Facts facts = self.facts
        cdef int card_set = set_of_face(&self.shape, face)
        cdef int size = count_bits(cards & facts.cards)
        if least <= 0 and most >= min(size, count_bits(places)):  # it holds of any deal
            return 0
        if facts.count == self.capacity:
            self.grow()
        facts.items[facts.count] = Fact(
            cards & facts.cards, places, min(max(least, 0), size + 1), max(min(most, size), -1),
            claim, seat, face, event, -1,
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
