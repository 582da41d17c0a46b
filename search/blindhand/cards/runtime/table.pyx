"""A world as Python sees it. There, an action is its code plus its set of cards times 2**32."""

cimport cython
from libc.stdint cimport int16_t, uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from blindhand.cards.runtime cimport acts, offers
from blindhand.cards.runtime.machine cimport START, blind_seats, enter, forget_reads
from blindhand.cards.runtime.world cimport (
    EXACT, READ_ALL, TURN, Cards, Event, Offer, Seats, Tape, cards_from_int, cards_to_int,
    known_of, numbers_of, order_of, pile_of, pop_card,
)
from blindhand.search.bits cimport Bits, pop_lowest_bit
from blindhand.search.memory cimport allocate
from blindhand.search.rng cimport Rng, seeded
from blindhand.search.rules cimport Outcome

from collections import namedtuple

cdef enum:
    MOST_EVENTS = 4096  # in one move

Happening = namedtuple("Happening", "act source target card seen_by news")


class ActError(Exception):
    """An act could not be done. Its one argument is the world's fault."""


cdef Table copy_of(Machine machine, const World* world):
    cdef Table table = Table.__new__(Table)
    table.machine, table.owns_world = machine, True
    table.world = <World*>memcpy(allocate(machine.world_size), world, machine.world_size)
    table.world.tape = NULL
    return table


cdef Action action_from_int(action) except *:
    return Action(action & 0xFFFFFFFF, cards_from_int(action >> 32))


cdef object action_to_int(const Action* action):
    return cards_to_int(&action.cards) << 32 | action.code


@cython.final
cdef class Table:
    """A Table that a position holds never changes. Uncompiled rules act on a borrowed one."""

    def __init__(self, Machine machine not None, size_t borrowed=0):
        self.machine, self.owns_world, self.world = machine, not borrowed, <World*>borrowed
        if not borrowed:
            self.world = <World*>allocate(machine.world_size)
            memcpy(self.world, machine.blank, machine.world_size)

    def __dealloc__(self):
        if self.owns_world:
            free(self.world)

    cdef Pile* pile(self, int number) except NULL:
        if not 0 <= number < self.machine.piles:
            raise IndexError(number)
        return pile_of(self.world, number)

    cdef int check(self, long long result) except -1:
        if result < 0:
            raise ActError(self.world.fault)

    # For positions

    def after(self, action, uint64_t seed, const int16_t[::1] outcomes=None):
        """Plays a legal action, or deals for None. Chance brings `outcomes` first, where it can.

        Gives the new table, what happened, and the seats that could not have foreseen it.
        """
        cdef Event events[MOST_EVENTS]
        cdef uint8_t cards[MOST_EVENTS]
        cdef Tape tape = Tape(&events[0], &cards[0], 0, MOST_EVENTS, 0, True, NULL, 0, 1)
        cdef Table after = copy_of(self.machine, self.world)
        cdef World* world = after.world
        cdef Action played = action_from_int(action or 0)
        if outcomes is not None and len(outcomes):
            tape.outcomes, tape.outcomes_left = &outcomes[0], len(outcomes)
        enter(world)
        forget_reads(world)
        world.rng = seeded(seed)
        cdef Table before = copy_of(self.machine, world)
        world.tape = &tape
        try:
            if action is None and self.machine.try_start(world):
                acts.shuffle(before.world, pile_of(before.world, 0))
                self.machine.explain(before.world, START, NULL, world)
            if action is not None and self.machine.try_move(world, &played):
                self.machine.explain(before.world, played.code, &played.cards, world)
        finally:
            world.tape = NULL
        happened = [
            Happening(
                events[i].act, events[i].source, events[i].target, cards[i], events[i].seen_by,
                events[i].news,
            )
            for i in range(tape.at)
        ]
        return after, happened, blind_seats(world)

    def actions(self):
        """Maps each legal move's number to its action. Gives None if that took a look at what the
        mover may not see."""
        cdef Table table = copy_of(self.machine, self.world)
        cdef const Offer* offer
        cdef Bits bits
        cdef int added
        forget_reads(table.world)
        self.machine.gather(table.world)
        actions = {}
        for i in range(table.world.workspace.offers_made):
            offer = &table.world.workspace.offers[i]
            bits, first = offer.bits, offer.first.code
            if offer.move != offer.first.code:
                first = action_to_int(&offer.first)
            while bits:
                added = pop_lowest_bit(&bits)
                actions[offer.move + added] = first + added
        return None if blind_seats(table.world) >> self.number(TURN) & 1 else actions

    def outcome(self):
        """Gives the scores, the shares of the win, and the seats that cannot work them out."""
        cdef Table table = copy_of(self.machine, self.world)
        cdef Outcome outcome
        forget_reads(table.world)
        self.machine.score(table.world, &outcome)
        scores = [outcome.scores[seat] for seat in range(self.machine.players)]
        wins = [outcome.wins[seat] for seat in range(self.machine.players)]
        return scores, wins, blind_seats(table.world)

    def random_game(self, uint64_t seed):
        """Deals and plays at random, and gives the scores and the number of moves."""
        cdef Table table = copy_of(self.machine, self.world)
        cdef Rng rng = seeded(seed)
        self.machine.deal(table.world, &rng)
        self.machine.play_out_randomly(table.world, &rng)
        return table.outcome()[0], table.length

    def counts(self):
        """Lists the numbers, and then the size of each pile."""
        numbers = [numbers_of(self.world)[slot] for slot in range(self.machine.numbers)]
        return numbers + [pile_of(self.world, pile).size for pile in range(self.machine.piles)]

    def sure_of(self, int card):
        """Gives the seats that have seen where a card is."""
        return known_of(self.world)[<uint8_t>card] if card < self.machine.deck.size else 0

    def piles_as_seen(self, int seat, list names not None):
        """Lists each pile's cards by their names, with None for any that the seat is not sure of.

        Those come last, unless the pile has an order. A seat of -1 sees everything.
        """
        cdef int number, card
        cdef bint is_open
        if not -1 <= seat <= self.machine.players or len(names) != self.machine.deck.size:
            raise ValueError("these are not this table's")
        piles = []
        for number in range(self.machine.piles):
            is_open, seen = seat < 0 or pile_of(self.world, number).seen_by >> seat & 1, []
            for card in self.listed(number):
                card &= ~EXACT
                if is_open or known_of(self.world)[card] >> seat & 1:
                    seen.append(names[card])
                elif pile_of(self.world, number).order:
                    seen.append(None)
            piles.append(seen + [None] * (pile_of(self.world, number).size - len(seen)))
        return piles

    def knowledge(self, int seat):
        return self.machine.knowledge(self.world, seat) if 0 <= seat <= self.machine.players else 0

    @property
    def length(self):
        return self.world.length

    # For uncompiled rules too

    def number(self, int slot, Seats hidden_from=0):
        if not 0 <= slot < self.machine.numbers:
            raise IndexError(slot)
        self.world.secrets_read |= hidden_from
        return numbers_of(self.world)[slot]

    def size(self, int pile):
        return self.pile(pile).size

    def bits(self, int pile):
        self.pile(pile).read |= READ_ALL
        return cards_to_int(&self.pile(pile).cards)

    def listed(self, int number, int read=0):
        """Lists a pile's cards, bottom first. Those of an ordered pile are exact."""
        cdef Pile* pile = self.pile(number)
        cdef Cards left = pile.cards
        pile.read |= read
        if pile.order:
            return [order_of(self.world, pile)[place] + EXACT for place in range(pile.size)]
        return [card for card in [pop_card(&left) for _ in range(pile.size)] if card >= 0]

    # For uncompiled rules alone

    def set_number(self, int slot, int value):
        self.number(slot)
        numbers_of(self.world)[slot] = value

    @property
    def is_read_only(self):
        return self.world.is_read_only

    def give(self, int source, int target, int card, bint under):
        self.check(acts.give(self.world, self.pile(source), self.pile(target), card, under))

    def give_all(self, int source, int target, bits, bint under):
        """None stands for the whole pile, here and in `show_all`."""
        cdef Cards cards = cards_from_int(bits or 0)
        cdef const Cards* given = &self.pile(source).cards if bits is None else &cards
        self.check(acts.give_all(self.world, self.pile(source), self.pile(target), given, under))

    def deal(self, int source, int target, long long count, bint under):
        self.check(acts.deal(self.world, self.pile(source), self.pile(target), count, under))

    def swap(self, int one, int other):
        self.check(acts.swap(self.world, self.pile(one), self.pile(other)))

    def shuffle(self, int pile):
        self.check(acts.shuffle(self.world, self.pile(pile)))

    def show(self, int pile, int card, long long seat):
        self.check(acts.show(self.world, self.pile(pile), card, seat))

    def show_all(self, int pile, bits, long long seat):
        cdef Cards cards = cards_from_int(bits or 0)
        cdef const Cards* shown = &self.pile(pile).cards if bits is None else &cards
        self.check(acts.show_all(self.world, self.pile(pile), shown, seat))

    def roll(self, long long sides):
        face = acts.roll(self.world, sides)
        self.check(face)
        return face

    def offer(self, int code, bits):
        cdef Cards cards = cards_from_int(bits or 0)
        self.check(offers.offer(self.world, code, NULL if bits is None else &cards))


def read_cards(size_t address):
    return cards_to_int(<const Cards*>address)


def write_result(size_t address, int seat, double result):
    (<double*>address)[seat] = result
