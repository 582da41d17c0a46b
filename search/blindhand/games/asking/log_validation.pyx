"""Checks a log for what can be told without guessing at hidden cards: order, turns and counts."""

cimport cython

from blindhand.games.asking.events cimport (
    CATCH,
    DRAW,
    HIT,
    LAY,
    MAX_CARDS,
    MAX_SETS,
    MISS,
    Event,
    Shape,
    events_of,
    is_ask,
    is_draw,
    length_of,
    set_of_face,
    shape_of,
)
from blindhand.search.bits cimport Bits, bit, first_bits, has_bit, lowest_bit
from blindhand.search.rules cimport MAX_SEATS

from blindhand.core.errors import InvalidArgumentError


def validate_log(state, int start):
    """Checks the log from event `start` on.

    Gives the index of the first ask from there, and the hand sizes just before it. The draws and
    lays before that ask tell nothing of the hands now.
    """
    cdef Replay replay = Replay(state, start)
    first_ask, first_sizes = replay.index, [replay.sizes[seat] for seat in range(replay.players)]
    cdef Bits movers = replay.run()
    if (fault := replay.plain_fault or replay.count_fault) is not None:
        raise fault
    if state.to_move is not None and not has_bit(movers, state.to_move):
        mover = f"seat {lowest_bit(movers)}" if movers else "nobody"
        cause = f"the log leaves {mover} to move, not seat {state.to_move}"
        raise InvalidArgumentError("to_move", cause)
    return first_ask, first_sizes


def movers_after(state):
    """The seats that may be to move, going by the log's last ask alone."""
    cdef int start = length_of(state.log) - 1
    while start > 0 and not is_ask(events_of(state.log)[start]):
        start -= 1
    cdef Bits movers = Replay(state, max(start, 0)).run()
    return [seat for seat in range(len(state.hands)) if has_bit(movers, seat)]


@cython.final
cdef class Replay:
    """Reads events as the rules would write them. It notes a fault, and carries on."""

    cdef bytes log
    cdef const Event* events
    cdef int index, end  # of the next event, and after the last
    cdef int players
    cdef Shape shape
    cdef bint turn_to_asked, catch_keeps_turn, refill_at_once

    cdef int sizes[MAX_SEATS]
    cdef int deck_size
    cdef int laid[MAX_SETS]  # how many cards of each set
    cdef int shown[MAX_SEATS][MAX_CARDS]  # how many of each face a seat was seen to take, and holds
    cdef int shown_at[MAX_SEATS][MAX_CARDS]  # the last event in which it took one

    # One wrong event shifts the counts all the way back, and so can make a sound event look
    # wrong. A fault in the counts is therefore reported only if there is no plainer one.
    cdef object plain_fault, count_fault

    def __init__(self, state, int start):
        rules = state.setup.rules
        self.log, self.players, self.shape = state.log, len(state.hands), shape_of(state.setup)
        self.events, self.end = events_of(self.log), length_of(self.log)
        self.turn_to_asked, self.catch_keeps_turn = rules.turn_to_asked, rules.catch_keeps_turn
        self.refill_at_once = rules.refill_at_once
        self.rewind(state, start)
        self.index = start
        while self.index < self.end and not is_ask(self.events[self.index]):
            self.advance()

    cdef int rewind(self, state, int start) except -1:
        """Works back from the state to the counts before the first event."""
        cdef Event event
        cdef int seat, index, card_set
        cdef int books[MAX_SEATS][MAX_SETS]
        for seat in range(self.players):
            self.sizes[seat] = state.hand_sizes[seat]
            for card_set in range(self.shape.sets):
                books[seat][card_set] = 0
            for card_set in state.laid[seat]:
                books[seat][card_set] += 1
                self.laid[card_set] += self.shape.book_size
        self.deck_size = state.deck_size
        for index in range(self.end - 1, start - 1, -1):
            event = self.events[index]
            self.count(event, -1)
            if event.kind == LAY:
                books[event.seat][event.subject] -= 1
                if books[event.seat][event.subject] < 0:
                    self.fail(index, f"players[{event.seat}].laid does not list that set")
            elif self.sizes[event.seat] < 0:
                self.miscount(index, f"seat {event.seat} gains more cards from here than it holds")
        return 0

    cdef Bits run(self) except? 0:
        """Gives the seats that may be to move at the end."""
        cdef Bits movers = first_bits(self.players)
        while self.index < self.end:
            if is_ask(self.events[self.index]):
                self.check_ask(self.events[self.index], movers)
                movers = self.follow_ask(self.events[self.index])
            else:
                self.refuse_extra(self.events[self.index])
                self.advance()
        return movers

    cdef int check_ask(self, Event ask, Bits movers) except -1:
        cdef int seat, face = ask.subject
        if not movers:
            self.miscount(self.index, "the game was already over")
        elif not has_bit(movers, ask.seat):
            cause = f"seat {ask.seat} asks, but it is seat {lowest_bit(movers)}'s turn"
            self.fail(self.index, cause) if self.deck_size else self.miscount(self.index, cause)
        if self.laid[set_of_face(&self.shape, face)] >= self.shape.set_size:
            self.fail(self.index, "what it asks for is already laid")
        cdef int elsewhere = 0, holder = ask.target
        for seat in range(self.players):
            if seat != ask.target and self.shown[seat][face]:
                elsewhere, holder = elsewhere + self.shown[seat][face], seat
        if ask.count < self.shown[ask.target][face]:
            self.fail_holder(ask.target, face)
        elif ask.count + elsewhere > self.shape.copies:
            self.fail_holder(holder, face)
        for seat in (ask.seat, ask.target):
            if self.sizes[seat] <= 0:
                self.miscount(self.index, f"seat {seat} holds no cards")
        if self.sizes[ask.target] < ask.count:
            self.miscount(self.index, f"seat {ask.target} has too few cards to give {ask.count}")
        return 0

    cdef Bits follow_ask(self, Event ask) except? 0:
        """Reads an ask and all that follows from it. Gives the seats that may ask next."""
        cdef bint keeps_turn = ask.kind == HIT, has_gained = ask.kind == HIT
        self.advance()
        if ask.kind == MISS and self.deck_size > 0:
            has_gained = self.is_next(DRAW, ask.seat) or self.is_next(CATCH, ask.seat)
            keeps_turn = self.read_fishing(ask.seat)
        elif self.refill_at_once and self.is_next(DRAW, ask.target):  # accepted before the lay too
            self.refill(ask.target)
        if has_gained and self.is_next(LAY, ask.seat):
            self.read_lay(set_of_face(&self.shape, ask.subject) if keeps_turn else -1)
        if self.refill_at_once:
            self.refill(ask.target)
            self.refill(ask.seat)
        if keeps_turn:
            return self.give_turn(ask.seat)
        return self.give_turn(ask.target if self.turn_to_asked else ask.seat + 1)

    cdef int read_fishing(self, int seat) except -1:
        """The draw after a miss. Gives whether it is a catch."""
        if self.index == self.end or not is_draw(self.events[self.index]):
            self.fail(self.index, f"a draw is missing: seat {seat} missed, and the deck had cards")
            return False
        cdef Event draw = self.events[self.index]
        if draw.seat != seat:
            self.fail(self.index, f"seat {draw.seat} draws, but it is seat {seat} that missed")
        self.advance()
        return draw.kind == CATCH

    cdef int read_lay(self, int gained_set) except -1:
        """`gained_set` is -1 after a secret draw."""
        cdef Event lay = self.events[self.index]
        if gained_set not in (-1, lay.subject):
            self.refuse_extra(lay)
        if self.sizes[lay.seat] < lay.count:
            self.miscount(self.index, f"seat {lay.seat} holds fewer than {lay.count} cards")
        self.advance()
        return 0

    cdef int refill(self, int seat) except -1:
        if self.sizes[seat] == 0 and self.deck_size > 0:
            if self.is_next(DRAW, seat):
                self.advance()
            else:
                self.miscount(self.index, f"a draw is missing: seat {seat} has an empty hand")
        return 0

    cdef Bits give_turn(self, int first) except? 0:
        """A seat that cannot ask, for want of cards or of a rival with cards, is passed over."""
        cdef int turn, seat, other
        for turn in range(first, first + 2 * self.players):
            seat = turn % self.players
            if not self.refill_at_once:
                self.refill(seat)
            for other in range(self.players if self.sizes[seat] > 0 else 0):
                if other != seat and self.sizes[other] > 0:
                    return bit(seat)
        return 0

    cdef int refuse_extra(self, Event event) except -1:
        """A draw or a lay that nothing called for."""
        seat = f"seat {event.seat}"
        if event.kind == LAY:
            cause = f"{seat} did not just gain a card of that set; sets are laid at once"
            return self.fail(self.index, cause)
        if event.kind == CATCH:
            return self.fail(self.index, f"{seat} catches a card, though it did not just miss")
        return self.miscount(self.index, f"{seat} draws, though it has cards and did not just miss")

    cdef bint is_next(self, int kind, int seat) noexcept:
        return (
            self.index < self.end
            and self.events[self.index].kind == kind
            and self.events[self.index].seat == seat
        )

    cdef void advance(self) noexcept:
        cdef Event event = self.events[self.index]
        cdef int face, faces = self.shape.faces // self.shape.sets
        self.count(event, 1)
        if event.kind == HIT:
            self.shown[event.target][event.subject] = 0
            self.shown[event.seat][event.subject] += event.count
            self.shown_at[event.seat][event.subject] = self.index
        elif event.kind == LAY:
            for face in range(faces * event.subject, faces * (event.subject + 1)):
                self.shown[event.seat][face] = 0
        self.index += 1

    cdef void count(self, Event event, int direction) noexcept:
        cdef int cards = direction * event.count
        self.sizes[event.seat] += -cards if event.kind == LAY else cards
        if event.kind == LAY:
            self.laid[event.subject] += cards
        elif is_draw(event):
            self.deck_size -= cards
        else:
            self.sizes[event.target] -= cards

    cdef int fail_holder(self, int seat, int face) except -1:
        cards = "that card" if self.shape.copies == 1 else f"{self.shown[seat][face]} of them"
        cause = f"seat {seat} holds {cards}, since log[{self.shown_at[seat][face]}]"
        return self.fail(self.index, cause)

    cdef int fail(self, int index, str cause) except -1:
        if self.plain_fault is None:
            self.plain_fault = InvalidArgumentError(f"log[{min(index, self.end - 1)}]", cause)
        return 0

    cdef int miscount(self, int index, str cause) except -1:
        if self.count_fault is None:
            self.count_fault = InvalidArgumentError(f"log[{min(index, self.end - 1)}]", cause)
        return 0
