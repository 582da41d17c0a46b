"""Checks a log for what can be told without guessing at hidden cards: order, turns and counts."""

cimport cython
from libc.string cimport memset

from blindhand.games.quartets.referee cimport set_table
from blindhand.games.quartets.rules cimport (
    DRAW,
    HIT,
    LAY,
    MAX_CARDS,
    MISS,
    Event,
    Table,
    cards_of,
    first_in_play,
    set_of,
)
from blindhand.search.bits cimport Bits, bit, has_bit, pop_lowest_bit
from blindhand.search.rules cimport MAX_SEATS

from blindhand.core.errors import InvalidArgumentError

cdef int NOBODY = -1


def audit(state, int start):
    """Checks the log from event `start` on. Gives the hand sizes at that point."""
    return Audit(state, start).run()


@cython.final
cdef class Audit:
    cdef object state
    cdef bytes log
    cdef const Event* events
    cdef int start, end
    cdef Table final  # the state that the log must lead to

    cdef int index  # of the event in hand
    cdef int sizes[MAX_SEATS]
    cdef int deck_size
    cdef Bits shown[MAX_SEATS]  # the cards that each seat was seen to take, and still holds
    cdef int shown_at[MAX_CARDS]  # the event in which it took each
    cdef Bits laid
    cdef int last_ask  # its index
    cdef int turn_from  # the first seat in play from this one asks next
    cdef int owes_draw
    cdef int owes_lay
    cdef bint has_drawn

    # One wrong event shifts the counts all the way back, and so can make a sound event look
    # wrong. A fault in the counts is therefore reported only if there is no plainer one.
    cdef object count_fault

    def __init__(self, state, int start):
        self.state = state
        self.log = state.log
        self.events = <const Event*><const char*>self.log
        self.start, self.end = start, len(self.log) // sizeof(Event)
        set_table(&self.final, state)
        memset(self.shown, 0, sizeof(self.shown))
        self.last_ask = self.turn_from = self.owes_draw = self.owes_lay = NOBODY

    cdef list run(self):
        self.rewind()
        first_sizes = [self.sizes[seat] for seat in range(self.final.players)]
        cdef Event event
        for self.index in range(self.start, self.end):
            event = self.events[self.index]
            if event.kind == DRAW:
                self.check_draw(event.seat)
            elif event.kind == LAY:
                self.check_lay(event.seat, event.subject)
            else:
                self.check_ask(event.seat, event.target, event.subject, event.kind == HIT)
            self.count(event, 1)
        self.check_end()
        if self.count_fault is not None:
            raise self.count_fault
        return first_sizes

    cdef int fail(self, str cause) except -1:
        raise InvalidArgumentError(f"log[{self.index}]", cause)

    cdef int fail_count(self, str cause) except -1:
        if self.count_fault is None:
            self.count_fault = InvalidArgumentError(f"log[{self.index}]", cause)
        return 0

    cdef void count(self, Event event, int direction) noexcept:
        if event.kind == HIT:
            self.sizes[event.seat] += direction
            self.sizes[event.target] -= direction
        elif event.kind == DRAW:
            self.sizes[event.seat] += direction
            self.deck_size -= direction
        elif event.kind == LAY:
            self.sizes[event.seat] -= 4 * direction

    cdef int rewind(self) except -1:
        """Works back from the state to the counts before the first event."""
        cdef Event event
        cdef int seat
        for seat in range(self.final.players):
            self.sizes[seat] = self.state.hand_sizes[seat]
            self.laid |= self.final.laid[seat]
        self.deck_size = self.final.deck_size
        for self.index in range(self.end - 1, self.start - 1, -1):
            event = self.events[self.index]
            self.count(event, -1)
            if event.kind == LAY:
                self.laid &= ~cards_of(event.subject)
            elif self.sizes[event.seat] < 0:
                self.fail_count(f"seat {event.seat} gains more cards from here on than it holds")
        return 0

    cdef int check_ask(self, int seat, int target, int card, bint hit) except -1:
        self.check_settled()
        cdef int holder = self.holder(bit(card)), mover = self.mover()
        if mover != NOBODY and seat != mover:
            cause = f"seat {seat} asks, but it is seat {mover}'s turn"
            self.fail(cause) if self.deck_size else self.fail_count(cause)
        if has_bit(self.laid, card):
            self.fail("the card asked for is in a set that is already laid")
        if holder == seat or (holder != NOBODY and hit != (holder == target)):
            self.fail(f"seat {holder} holds that card, since log[{self.shown_at[card]}]")
        if self.sizes[seat] <= 0 or self.sizes[target] <= 0:
            self.fail_count(f"seat {target if self.sizes[seat] > 0 else seat} holds no cards")

        self.last_ask = self.index
        if hit:
            self.shown[target] &= ~bit(card)
            self.shown[seat] |= bit(card)
            self.shown_at[card] = self.index
            self.turn_from = seat
            if self.shown[seat] & cards_of(set_of(card)) == cards_of(set_of(card)):
                self.owes_lay = seat
        else:
            self.turn_from = target if self.final.turn_to_asked else seat + 1
            self.owes_draw = seat if self.deck_size else NOBODY
        return 0

    cdef int check_draw(self, int seat) except -1:
        cdef Event ask
        self.has_drawn = True
        if self.owes_draw != NOBODY:
            if seat != self.owes_draw:
                self.fail(f"seat {seat} draws, but it is seat {self.owes_draw} that missed")
            self.owes_draw = NOBODY
        elif self.sizes[seat] != 0:
            if self.index != self.start:
                self.fail_count(f"seat {seat} draws, though it has cards and did not just miss")
            elif not self.final.turn_to_asked:  # the log begins just after its miss
                self.turn_from = seat + 1
        elif self.last_ask != NOBODY:
            ask = self.events[self.last_ask]
            if seat == ask.seat and self.sizes[ask.target] == 0:
                self.fail_count(f"seat {ask.target} was asked, so its empty hand draws first")
        return 0

    cdef int check_lay(self, int seat, int card_set) except -1:
        cdef Bits cards = cards_of(card_set)
        if self.laid & cards:
            self.fail("that set is already laid")
        if not self.final.laid[seat] & cards:
            self.fail(f"players[{seat}].laid does not list that set")
        if self.owes_draw != NOBODY or not self.could_complete(seat, card_set):
            self.fail(f"seat {seat} did not just gain a card of that set; sets are laid at once")
        self.shown[seat] &= ~cards
        if self.holder(cards) != NOBODY:
            self.fail(f"seat {self.holder(cards)} holds a card of that set")
        if self.sizes[seat] < 4:
            self.fail_count(f"seat {seat} holds fewer than four cards")
        self.laid |= cards
        self.owes_lay = NOBODY
        return 0

    cdef bint could_complete(self, int seat, int card_set) noexcept:
        if self.last_ask == NOBODY:  # after the deal, or in a turn that began before the log
            return not self.has_drawn or self.index == self.start + 1
        cdef Event ask = self.events[self.last_ask]
        if ask.seat != seat:
            return False
        if ask.kind == MISS:
            return self.index == self.last_ask + 2 and self.events[self.index - 1].kind == DRAW
        return set_of(ask.subject) == card_set and (
            self.index == self.last_ask + 1 or self.events[self.index - 1].seat == ask.target
        )

    cdef int check_settled(self) except -1:
        """Nothing that the last ask brought about is still missing."""
        cdef int seat
        if self.owes_draw != NOBODY:
            self.fail(f"a draw is missing: seat {self.owes_draw} missed, and the deck had cards")
        if self.owes_lay != NOBODY:
            self.fail(f"a lay is missing: seat {self.owes_lay} took all four of a set")
        for seat in range(self.final.players if self.deck_size else 0):
            if self.sizes[seat] == 0:
                self.fail_count(f"a draw is missing: seat {seat} has an empty hand")
        return 0

    cdef int check_end(self) except -1:
        cdef int seat, card, mover = self.mover()
        cdef Bits astray
        self.index = self.end - 1
        self.check_settled()
        for seat, hand in enumerate(self.state.hands):
            astray = 0 if hand is None else self.final.hands[seat] & self.shown_elsewhere(seat)
            astray |= 0 if hand is None else self.shown[seat] & ~self.final.hands[seat]
            if astray:
                card = pop_lowest_bit(&astray)
                self.index = self.shown_at[card]
                self.fail(
                    f"seat {self.holder(bit(card))} takes this card and never loses it, "
                    f"but players[{seat}].hand says otherwise"
                )
        if self.count_fault is None and mover != NOBODY and mover != self.final.to_move:
            cause = f"the log leaves seat {mover} to move, not seat {self.final.to_move}"
            raise InvalidArgumentError("to_move", cause)
        return 0

    cdef int mover(self) noexcept:
        cdef int seat
        cdef Bits in_play = 0
        if self.turn_from == NOBODY:
            return NOBODY
        for seat in range(self.final.players):
            if self.deck_size or self.sizes[seat] > 0:
                in_play |= bit(seat)
        return first_in_play(in_play, self.turn_from)

    cdef int holder(self, Bits cards) noexcept:
        """A seat that was seen to take one of these."""
        cdef int seat
        for seat in range(self.final.players):
            if self.shown[seat] & cards:
                return seat
        return NOBODY

    cdef Bits shown_elsewhere(self, int seat) noexcept:
        cdef int other
        cdef Bits cards = 0
        for other in range(self.final.players):
            cards |= self.shown[other]
        return cards & ~self.shown[seat]
