"""Turns an audited log into Clues, which are described in clues.pxd."""

cimport cython
from libc.math cimport powf

from blindhand.games.quartets.rules cimport (
    DRAW,
    HIT,
    LAY,
    Event,
    cards_of,
    set_of,
    sets_touched,
)
from blindhand.search.bits cimport (
    bit,
    count_bits,
    first_bits,
    has_bit,
    highest_bit,
    pop_lowest_bit,
)

# Before any evidence, a player is taken to pass up a sure card this often, in this many turns.
cdef float PRIOR_LAPSES = 0.3
cdef float PRIOR_TURNS = 2
cdef float CLAIM_PASS_STRENGTH = 0.5  # as a power of a sure card's weight


@cython.final
cdef class Clues:
    pass


def gather_clues(state, int start, first_sizes, int trusted_until, bint reads_players):
    """`first_sizes` is from the audit of the log from event `start` on.

    Events from `trusted_until` on still move cards, but what they tell is ignored: that is how
    the first impossible event is found. With `reads_players`, hunches are added to the rules.
    """
    cdef bytes log = state.log
    cdef const Event* events = <const Event*><const char*>log
    cdef int index, end = len(log) // sizeof(Event)
    cdef Reader reader = Reader(state, first_sizes)
    for index in range(start, end):
        if events[index].kind == LAY:
            reader.clues.cards |= cards_of(events[index].subject)
    reader.begin()
    for index in range(start, end):
        reader.is_trusted = index < trusted_until
        reader.read(events[index])
    reader.is_trusted = end <= trusted_until
    reader.finish(state.hands, reads_players)
    return reader.clues


@cython.final
cdef class Reader:
    cdef Clues clues
    cdef bint is_trusted
    cdef int next_place
    cdef Event previous
    cdef Bits claimed[MAX_SEATS]  # the sets of which each seat is known to hold an unshown card

    # A player who ends a turn without taking a card that everyone has seen probably holds none
    # of its set, and so, less probably, does one who asks blindly while a rival has claimed the
    # set. How probably depends on how often it has been caught passing up a sure card.
    cdef Clause passes[MAX_SEATS][MAX_SETS]
    cdef float pass_strengths[MAX_SEATS][MAX_SETS]
    cdef int lapses[MAX_SEATS]
    cdef int sure_takes[MAX_SEATS]

    def __init__(self, state, first_sizes):
        self.clues = Clues.__new__(Clues)
        self.clues.players = len(first_sizes)
        self.clues.cards = first_bits(state.cards) & ~<Bits>sum(state.laid)
        for seat, size in enumerate(first_sizes):
            self.clues.places_of[seat] = first_bits(self.next_place + size)
            self.clues.places_of[seat] &= ~first_bits(self.next_place)
            self.next_place += size

    cdef void begin(self) noexcept:
        cdef Bits cards = self.clues.cards
        self.clues.unshown = cards
        self.clues.place_count = count_bits(cards)
        while cards:
            self.clues.allowed[pop_lowest_bit(&cards)] = first_bits(self.clues.place_count)

    cdef int read(self, Event event) except -1:
        if event.kind == DRAW:
            self.clues.places_of[event.seat] |= bit(self.next_place)
            self.next_place += 1
        elif event.kind == LAY:
            self.read_lay(event.seat, event.subject)
        else:
            self.read_ask(event.seat, event.target, event.subject, event.kind == HIT)
        self.previous = event
        return 0

    cdef int read_ask(self, int seat, int target, int card, bint hit) except -1:
        cdef Clues clues = self.clues
        cdef int card_set = set_of(card)
        self.confine(bit(card), ~clues.places_of[seat])
        if not clues.shown[seat] & cards_of(card_set):
            self.require_one(card_set, clues.places_of[seat])
            self.claimed[seat] |= cards_of(card_set)
        if hit:
            self.forbid_four(card_set)
            self.confine(bit(card), clues.places_of[target])
            if has_bit(clues.unshown, card):
                self.claimed[target] &= ~cards_of(card_set)
            else:
                self.sure_takes[seat] += 1
            clues.unshown &= ~bit(card)
            clues.shown[target] &= ~bit(card)
            clues.shown[seat] |= bit(card)
        else:
            self.confine(bit(card), ~clues.places_of[target])
            self.note_passes(seat, card_set)
        return 0

    cdef int read_lay(self, int seat, int card_set) except -1:
        cdef Clues clues = self.clues
        if self.previous.kind == DRAW and self.previous.seat == seat:
            self.require_one(card_set, bit(highest_bit(clues.places_of[seat])))
        self.confine(cards_of(card_set), clues.places_of[seat])
        clues.unshown &= ~cards_of(card_set)
        clues.shown[seat] &= ~cards_of(card_set)
        return 0

    cdef void note_passes(self, int seat, int asked_set) noexcept:
        cdef Bits on_offer = 0, claims = 0
        cdef Bits held = sets_touched(self.claimed[seat] | self.clues.shown[seat])
        cdef int other
        for other in range(self.clues.players):
            if other != seat:
                on_offer |= self.clues.shown[other]
                claims |= self.claimed[other]
        self.lapses[seat] += sets_touched(on_offer) & held != 0
        if not claims & cards_of(asked_set):
            self.suspect_none(seat, sets_touched(claims) & ~held, CLAIM_PASS_STRENGTH)
        self.suspect_none(seat, sets_touched(on_offer) & ~held, 1)

    cdef void suspect_none(self, int seat, Bits sets, float strength) noexcept:
        cdef int card_set
        while sets:
            card_set = set_of(pop_lowest_bit(&sets))
            self.passes[seat][card_set] = self.any_unshown(card_set, self.clues.places_of[seat])
            self.pass_strengths[seat][card_set] = strength

    cdef int finish(self, hands, bint reads_players) except -1:
        cdef Clues clues = self.clues
        cdef Bits sets = sets_touched(clues.unshown)
        cdef int seat, card_set
        while sets:
            self.forbid_four(set_of(pop_lowest_bit(&sets)))
        self.is_trusted = True
        for seat, hand in enumerate(hands):
            if hand:
                self.confine(hand, clues.places_of[seat])
                self.confine(~<Bits>hand, ~clues.places_of[seat])
                clues.open_places |= clues.places_of[seat]
            elif reads_players:
                self.add_hunches(seat)
        for card_set in range(MAX_SETS):
            drop_settled(&clues.clauses[card_set], &clues.allowed[4 * card_set])
        return 0

    cdef int add_hunches(self, int seat) except -1:
        cdef int card_set, turns = self.lapses[seat] + self.sure_takes[seat]
        cdef float lapse_rate = (self.lapses[seat] + PRIOR_LAPSES) / (turns + PRIOR_TURNS)
        cdef Clause hunch
        for card_set in range(MAX_SETS):
            hunch = self.passes[seat][card_set]
            if is_met(&hunch, &self.clues.allowed[4 * card_set]):
                hunch.if_met = powf(lapse_rate, self.pass_strengths[seat][card_set])
                hunch.if_unmet = 1
                append(&self.clues.clauses[card_set], hunch)
        return 0

    cdef void confine(self, Bits cards, Bits places) noexcept:
        """Those of `cards` that are still unshown came from one of `places`."""
        cards &= self.clues.unshown
        while self.is_trusted and cards:
            self.clues.allowed[pop_lowest_bit(&cards)] &= places

    cdef int forbid_four(self, int card_set) except -1:
        """No hand has held the whole set since it last changed hands, or it would be laid."""
        cdef Bits cards = cards_of(card_set)
        cdef int seat
        for seat in range(self.clues.players):
            if (self.clues.shown[seat] | self.clues.unshown) & cards == cards:
                self.require_one(card_set, ~self.clues.places_of[seat])
        return 0

    cdef int require_one(self, int card_set, Bits places) except -1:
        if self.is_trusted:
            add_rule(&self.clues.clauses[card_set], self.any_unshown(card_set, places))
        return 0

    cdef Clause any_unshown(self, int card_set, Bits places) noexcept:
        cdef Clause clause
        cdef int k
        for k in range(4):
            clause.places[k] = places if has_bit(self.clues.unshown, 4 * card_set + k) else 0
        clause.if_met, clause.if_unmet = 1, 0
        return clause


cdef bint implies(const Clause* strong, const Clause* weak) noexcept:
    cdef int k
    for k in range(4):
        if strong.places[k] & ~weak.places[k]:
            return False
    return True


cdef int add_rule(Clauses* clauses, Clause rule) except -1:
    """Keeps only rules that no other implies, which bounds their number however long the log."""
    cdef int i, kept = 0
    for i in range(clauses.count):
        if implies(&clauses.items[i], &rule):
            return 0
    for i in range(clauses.count):
        if not implies(&rule, &clauses.items[i]):
            clauses.items[kept] = clauses.items[i]
            kept += 1
    clauses.count = kept
    return append(clauses, rule)


cdef int append(Clauses* clauses, Clause clause) except -1:
    if clauses.count == MAX_CLAUSES:
        raise AssertionError("more clauses than a log can give")
    clauses.items[clauses.count] = clause
    clauses.count += 1
    return 0


cdef void drop_settled(Clauses* clauses, const Bits* allowed) noexcept:
    """Drops the clauses that every deal meets, since some card has nowhere else to be."""
    cdef int i, k, kept = 0
    for i in range(clauses.count):
        for k in range(4):
            if allowed[k] and not allowed[k] & ~clauses.items[i].places[k]:
                break
        else:
            clauses.items[kept] = clauses.items[i]
            kept += 1
    clauses.count = kept
