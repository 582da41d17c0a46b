"""Checks a log for what can be told without guessing at hidden cards: order, turns and counts."""

cimport cython
from libc.string cimport memset

from blindhand.games.asking.rules.events cimport (
    CATCH,
    DRAW,
    HIT,
    HOLDS_SET,
    LAY,
    MAX_SETS,
    Event,
    Shape,
    events_of,
    is_ask,
    is_draw,
    length_of,
    set_of_face,
    shape_of,
)
from blindhand.games.asking.rules.house_rules cimport HouseRules, rules_of
from blindhand.games.asking.rules.turns cimport NOBODY, Turn, after_ask, everyone, next_draw
from blindhand.search.bits cimport Bits, bit, has_bit, lowest_bit
from blindhand.search.rules cimport GAME_OVER, MAX_SEATS

cdef int ANY_SET = -1


def movers_after(state):
    """The seats that may be to move, going by the log's last ask alone."""
    cdef int start = length_of(state.log) - 1
    cdef const Event* events = events_of(state.log)
    while start >= 0 and (is_draw(events[start]) or events[start].kind == LAY):
        start -= 1
    return Replay(state, start + (start < 0 or not is_ask(events[start]))).movers


@cython.final
cdef class Replay:
    """Reads events as the rules would write them. It notes a fault, and carries on.

    The events from `start` on must have no gap. Those before the first ask may be the end of the
    deal or of a turn, so only their counts are checked. A fault is the fields of a Fault.
    """

    cdef readonly int start, first_ask
    cdef readonly list start_sizes, first_sizes  # of the hands before those two events
    cdef readonly bint has_sound_sizes  # none of those is below 0
    cdef readonly list order_faults
    cdef readonly list count_faults  # those that rest on the sizes, which are worked out backwards
    cdef readonly tuple mover_fault  # empty if there is none
    cdef readonly list movers  # the seats that may be to move at the end

    cdef const Event* events
    cdef int index, end  # of the next event, and after the last
    cdef int lay_read_early  # its index
    cdef int players
    cdef Shape shape
    cdef HouseRules rules
    cdef int sizes[MAX_SEATS]
    cdef int deck_size
    cdef int laid[MAX_SETS]  # how many cards of each set

    def __init__(self, state, int start):
        cdef bytes log = state.log
        self.events, self.end, self.players = events_of(log), length_of(log), len(state.hands)
        self.shape, self.rules = shape_of(state.setup), rules_of(state.setup)
        self.order_faults, self.count_faults, self.mover_fault = [], [], ()
        self.lay_read_early = -1
        self.index = self.start = min(max(start, 0), self.end)
        self.rewind(state)
        self.start_sizes = self.hand_sizes()
        while self.index < self.end and not is_ask(self.events[self.index]):
            self.advance()
        self.first_ask, self.first_sizes = self.index, self.hand_sizes()
        self.has_sound_sizes = min(self.start_sizes + self.first_sizes) >= 0
        if not (self.has_sound_sizes or self.count_faults):
            self.miscount("hand_size", self.events[self.start].seat)

        cdef Bits movers = self.run()
        self.movers = [seat for seat in range(self.players) if has_bit(movers, seat)]
        if state.to_move is not None and state.to_move not in self.movers:
            self.mover_fault = "wrong_mover", None, state.to_move, min(self.movers, default=None)

    cdef list hand_sizes(self):
        return [self.sizes[seat] for seat in range(self.players)]

    cdef int rewind(self, state) except -1:
        """Works back from the state to the counts before the first event."""
        cdef Event event
        cdef int seat, index, card_set
        cdef int books[MAX_SEATS][MAX_SETS]
        cdef Bits overdrawn = 0
        memset(books, 0, sizeof(books))
        for seat in range(self.players):
            self.sizes[seat] = state.hand_sizes[seat]
            for card_set in <bytes>state.laid[seat]:
                books[seat][card_set] += 1
                self.laid[card_set] += self.shape.book_size
        self.deck_size = state.deck_size
        for index in range(self.end - 1, self.start - 1, -1):
            event = self.events[index]
            self.count(event, -1)
            if event.kind == LAY:
                books[event.seat][event.subject] -= 1
                if books[event.seat][event.subject] < 0:
                    self.order_faults.append(
                        ("unlisted_lay", index, event.seat, None, None, event.subject)
                    )
            elif self.sizes[event.seat] < 0 and not has_bit(overdrawn, event.seat):
                overdrawn |= bit(event.seat)
                self.count_faults.append(("hand_size", index, event.seat))
        return 0

    cdef Bits run(self) except? 0:
        """Gives the seats that may be to move at the end."""
        cdef Bits movers = everyone(self.players)
        cdef Event event
        while self.index < self.end:
            event = self.events[self.index]
            if is_ask(event):
                self.check_ask(event, movers)
                movers = self.follow_ask(event)
                continue
            if event.kind == LAY:
                self.refuse_lay(event)
            else:
                self.miscount("extra_draw", event.seat)
            self.advance()
            movers |= self.holding() if not movers & self.holding() else 0
        return movers

    cdef int check_ask(self, Event ask, Bits movers) except -1:
        if not movers:
            self.miscount("after_the_end", ask.seat)
        elif not has_bit(movers, ask.seat):
            is_plain = self.holding() == everyone(self.players)
            (self.order_faults if is_plain else self.count_faults).append(
                ("out_of_turn", self.index, ask.seat, lowest_bit(movers))
            )
        if self.laid[set_of_face(&self.shape, ask.subject)] >= self.shape.set_size:
            if not ask.waived & HOLDS_SET:
                self.order_faults.append(("already_laid", self.index, ask.seat, None, ask.subject))
        if ask.count > 1 and self.rules.give_one:
            self.order_faults.append(("gave_several", self.index, ask.target))
        if self.sizes[ask.seat] <= 0:
            self.miscount("empty_hand", ask.seat)
        if self.sizes[ask.target] < ask.count:
            self.miscount("hand_size", ask.target)
        elif self.sizes[ask.target] == 0 and not self.rules.ask_empty_hands:
            self.miscount("empty_hand", ask.target)
        return 0

    cdef Bits follow_ask(self, Event ask) except? 0:
        """Reads an ask and all that follows from it. Gives the seats that may ask next."""
        cdef bint caught = False
        cdef int seat, card_set = ANY_SET
        if not ask.waived & HOLDS_SET:
            card_set = set_of_face(&self.shape, ask.subject)
        self.advance()
        if ask.kind == HIT:
            self.read_lay_after_hit(ask, card_set)
        elif self.deck_size > 0:
            caught = self.is_next(CATCH, ask.seat)
            if caught or self.is_next(DRAW, ask.seat):
                self.advance()
                self.read_lay(ask.seat, card_set if caught else ANY_SET)
            else:
                self.order_faults.append(("missing_draw", min(self.index, self.end - 1), ask.seat))

        cdef Turn turn = after_ask(
            &self.rules, self.players, ask.seat, ask.target, ask.kind == HIT, caught
        )
        while (seat := self.next_refill(&turn)) != NOBODY:
            if not self.is_next(DRAW, seat):
                self.miscount("missing_draw", seat)
                return everyone(self.players)
            self.advance()
            self.read_lay(seat, ANY_SET)
        if turn.seat == GAME_OVER:
            return 0
        return self.holding() if turn.is_open and self.rules.host_passes_turn else bit(turn.seat)

    cdef int next_refill(self, Turn* turn) noexcept:
        """Hands that refill at once may do so in any order, so the log's own is followed."""
        if self.index < self.end and self.events[self.index].kind == DRAW:
            turn.first = self.events[self.index].seat
        return next_draw(turn, &self.rules, self.holding(), self.deck_size)

    cdef int read_lay_after_hit(self, Event ask, int card_set) except -1:
        """The refill of the target's empty hand is accepted before the lay too."""
        cdef int next = self.index
        while self.index < self.end and self.rules.refill_at_once and (
            self.is_next(DRAW, ask.target) or self.is_next(LAY, ask.target)
        ):
            self.index += 1
        cdef int lay = self.index
        self.read_lay(ask.seat, card_set)
        if lay != next:
            self.index, self.lay_read_early = next, lay if self.index > lay else -1
        return 0

    cdef int read_lay(self, int seat, int gained_set) except -1:
        if self.is_next(LAY, seat):
            if gained_set not in (ANY_SET, self.events[self.index].subject):
                self.refuse_lay(self.events[self.index])
            if self.sizes[seat] < self.shape.book_size:
                self.miscount("hand_size", seat)
            self.advance()
        return 0

    cdef int refuse_lay(self, Event lay) except -1:
        self.order_faults.append(("late_lay", self.index, lay.seat, None, None, lay.subject))
        return 0

    cdef int miscount(self, str code, int seat) except -1:
        self.count_faults.append((code, min(self.index, self.end - 1), seat))
        return 0

    cdef bint is_next(self, int kind, int seat) noexcept:
        return (
            self.index < self.end
            and self.events[self.index].kind == kind
            and self.events[self.index].seat == seat
        )

    cdef void advance(self) noexcept:
        self.count(self.events[self.index], 1)
        self.index += 1 + (self.index + 1 == self.lay_read_early)

    cdef void count(self, Event event, int direction) noexcept:
        cdef int cards = direction * event.count
        self.sizes[event.seat] += -cards if event.kind == LAY else cards
        if event.kind == LAY:
            self.laid[event.subject] += cards
        elif is_draw(event):
            self.deck_size -= cards
        else:
            self.sizes[event.target] -= cards

    cdef Bits holding(self) noexcept:
        cdef Bits seats = 0
        cdef int seat
        for seat in range(self.players):
            seats |= <Bits>(self.sizes[seat] > 0) << seat
        return seats
