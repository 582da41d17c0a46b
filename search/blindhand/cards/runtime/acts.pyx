"""The acts, which move cards and keep track of what each seat knows of them.

With a tape, each card's part in an act is recorded, or is made to go as was recorded. A replay also
works out a weight. Copies are numbered, so there are more tapes for a world in which a named card
could have been any of several copies, and the weight makes up for that.
"""

from libc.stdint cimport UINT64_MAX, int64_t, uint8_t, uint64_t
from libc.string cimport memmove

from blindhand.cards.runtime.lists cimport card_at, extend, list_pile, list_subsets, new_list
from blindhand.cards.runtime.offers cimport offer, offer_each
from blindhand.cards.runtime.world cimport (
    BAD_DIE, DEALT, EXACT, MAX_CARDS, NAMED, NO_SUCH_CARD, NONE, OFF_SCRIPT, RAISED, READ_ONLY,
    ROLLED, SHUFFLED, TAKEN, TOO_FEW_CARDS, TOO_LONG, WORDS, Event, Seats, Tape, common, copy_in,
    count_cards, fail, first_card, holds, known_of, nth_card, order_of, pile_of, pop_card, put,
    remove,
)
from blindhand.search.bits cimport Bits, pop_lowest_bit
from blindhand.search.rng cimport random_below, random_word, scramble

cdef int MOST_SIDES = 255


# Tapes

cdef inline bint is_alike(const Event* one, const Event* other) noexcept nogil:
    return (
        one.act == other.act and one.source == other.source and one.target == other.target
        and one.seen_by == other.seen_by
    )


cdef inline int next_outcome(Tape* tape) noexcept nogil:
    """Gives what chance is asked to bring next, or -1."""
    if tape == NULL or not tape.outcomes_left:
        return -1
    cdef int outcome = tape.outcomes[0]
    tape.outcomes, tape.outcomes_left = tape.outcomes + 1, tape.outcomes_left - 1
    return outcome


cdef inline int on_tape(World* world, const Event* event, int card) noexcept nogil:
    """Records an event, or replays one. Gives its card, which a replay takes from the tape."""
    cdef Tape* tape = world.tape
    if tape == NULL:
        return card
    if tape.at == tape.end:
        return fail(world, TOO_LONG if tape.is_recording else OFF_SCRIPT)
    if tape.is_recording:
        tape.events[tape.at], tape.cards[tape.at] = event[0], card
    elif not is_alike(event, &tape.events[tape.at]):
        return fail(world, OFF_SCRIPT)
    tape.at += 1
    return tape.cards[tape.at - 1]


cdef inline bint is_replayed(const World* world) noexcept nogil:
    return world.tape != NULL and not world.tape.is_recording


cdef int by_lottery(Cards pool, uint64_t noise) noexcept nogil:
    """Each card draws a lot, so pools that differ a little give the same card for the same noise.

    Counting through a pool is quicker, but one card more or less then shifts all the others.
    """
    cdef uint64_t lowest = UINT64_MAX
    cdef int word, card
    for word in range(<int>WORDS):
        while pool.words[word]:
            card = 64 * word + pop_lowest_bit(&pool.words[word])
            lowest = min(lowest, scramble(noise + card) << 8 | card)
    return lowest & 255


cdef inline int by_chance(World* world, const Event* event, const Cards* pool) noexcept nogil:
    cdef int count, card = -1
    if not is_replayed(world):
        card = next_outcome(world.tape)
        card = copy_in(world.deck, pool, card) if 0 <= card < world.deck.size else -1
        if card < 0:
            count = count_cards(pool[0])
            if not count:
                return fail(world, TOO_FEW_CARDS)
            if world.is_coupled:
                card = by_lottery(pool[0], random_word(&world.rng))
            else:
                card = nth_card(pool, random_below(&world.rng, count))
    card = on_tape(world, event, card)
    return card if card < 0 or holds(pool, card) else fail(world, OFF_SCRIPT)


cdef inline int by_place(World* world, const Event* event, int card) noexcept nogil:
    cdef int taped = on_tape(world, event, card)
    return card if taped == card else -1 if taped < 0 else fail(world, OFF_SCRIPT)


cdef int by_name(World* world, const Event* event, const Cards* pool, int card) noexcept nogil:
    """Gives the copy of a card that leaves a pile with no order, or is shown from one.

    The rules go through a hand in the order of its faces, which is not the same in every world. So
    in a replay, a run of alike events may come in any order, unless they build an ordered pile.
    """
    card = copy_in(world.deck, pool, card)
    if card < 0:
        return fail(world, NO_SUCH_CARD)
    if not is_replayed(world):
        return on_tape(world, event, card)

    cdef Tape* tape = world.tape
    cdef const Cards* copies = &world.deck.copies[card]
    cdef bint is_free = not pile_of(world, event.target).order
    cdef int at = tape.at, earlier = 1
    while at < tape.end and is_alike(event, &tape.events[at]):
        if holds(copies, tape.cards[at]) or not is_free:
            tape.cards[at], tape.cards[tape.at] = tape.cards[tape.at], tape.cards[at]
            break
        at += 1
    if world.deck.has_copies:
        at = tape.at - 1
        while is_free and at >= tape.move_start and is_alike(event, &tape.events[at]):
            earlier += holds(copies, tape.cards[at])
            at -= 1
        tape.weight *= earlier / <double>count_cards(common(pool, copies))
    card = on_tape(world, event, card)
    if card >= 0 and not (holds(copies, card) and holds(pool, card)):
        return fail(world, OFF_SCRIPT)
    return card


# What the seats know

cdef inline void note_sight(World* world, Seats seen_by, int card, int pile) noexcept nogil:
    """The hashes are sums, so that the order of a deal does not tell two hands apart."""
    cdef uint64_t hashed = scramble(world.deck.kind[card] | pile << 8 | world.length << 16)
    cdef Bits seats = seen_by
    if seen_by == world.everyone:
        world.all_saw += hashed
        return
    while seats:
        world.seat_saw[pop_lowest_bit(&seats)] += hashed


cdef inline void forget(World* world, Cards cards, Seats seats) noexcept nogil:
    cdef Seats* known = known_of(world)
    cdef int card = pop_card(&cards)
    while card >= 0:
        known[card] &= ~seats
        card = pop_card(&cards)


cdef inline void mistake_for_copy(World* world, Cards others, int card, Seats seats) noexcept nogil:
    """A seat that sees a card, and knew of a copy there, must take it to be that copy."""
    cdef Seats* known = known_of(world)
    cdef Seats mistaken
    others = common(&others, &world.deck.copies[card])
    remove(&others, card)
    seats &= ~known[card]
    cdef int other = pop_card(&others)
    while other >= 0:
        mistaken = known[other] & seats
        known[other], seats = known[other] ^ mistaken, seats ^ mistaken
        other = pop_card(&others)


cdef inline void note_no_news(World* world, Seats seats) noexcept nogil:
    if world.tape != NULL and world.tape.is_recording:
        world.tape.events[world.tape.at - 1].news &= ~seats


cdef inline void track(
    World* world, Pile* source, const Event* event, int card, bint is_traced, bint is_shown
) noexcept nogil:
    """`is_traced` says that a seat which knew where this card lay can follow it unseen.

    `is_shown` says that it is about to be turned up, so that all will know which card left.
    """
    cdef Seats watchers = world.everyone if is_shown else event.seen_by
    cdef Seats lost = 0 if is_traced else world.everyone & ~source.seen_by
    if is_traced:
        note_no_news(world, known_of(world)[card])
    if not source.order:
        lost &= ~watchers
    if world.deck.has_copies and not is_traced:
        mistake_for_copy(world, source.cards, card, watchers & ~source.seen_by)
    if lost & source.known_by:
        forget(world, source.cards, lost)
        source.known_by &= ~lost
    world.surprised |= event.news & ~(known_of(world)[card] if is_traced else 0)
    known_of(world)[card] |= event.seen_by
    pile_of(world, event.target).known_by |= known_of(world)[card]
    if event.seen_by:
        note_sight(world, event.seen_by, card, event.target)


# Moving cards

cdef inline Event event_of(
    const World* world, int act, const Pile* source, const Pile* target
) noexcept nogil:
    cdef const Pile* first = pile_of(world, 0)
    cdef Seats seen_by = source.seen_by | target.seen_by
    cdef Seats news = seen_by if act == DEALT or act == SHUFFLED else seen_by & ~source.seen_by
    return Event(act, source - first, target - first, 0, seen_by, news, 0)


cdef inline int place_of(const World* world, const Pile* pile, int card) noexcept nogil:
    """Gives where an ordered pile has an exact card, or its topmost copy of any other, or -1."""
    cdef const uint8_t* order = order_of(world, pile)
    cdef int place = pile.size - 1
    if card & EXACT and holds(&pile.cards, card - EXACT):
        while place >= 0 and order[place] != card - EXACT:
            place -= 1
    else:
        while place >= 0 and not holds(&world.deck.copies[card & ~EXACT], order[place]):
            place -= 1
    return place


cdef inline void lift(World* world, Pile* source, int card, int place) noexcept nogil:
    cdef uint8_t* order = order_of(world, source)
    remove(&source.cards, card)
    source.size -= 1
    if source.order and place < source.size:
        memmove(order + place, order + place + 1, source.size - place)


cdef inline void lay(World* world, Pile* target, int card, bint under) noexcept nogil:
    cdef uint8_t* order = order_of(world, target)
    if target.order:
        if under:
            memmove(order + 1, order, target.size)
        order[0 if under else target.size] = card
    put(&target.cards, card)
    target.size += 1


cdef int take(
    World* world, Pile* source, Pile* target, int card, bint is_whole, bint is_shown
) noexcept nogil:
    """Lifts a card out on its way to `target`, and gives which. For -1 it is the next to deal."""
    cdef int place = source.size - 1
    cdef bint is_traced, is_placed = (
        source.order and (card < 0 or card & EXACT and holds(&source.cards, card - EXACT))
    )
    cdef Event event = event_of(
        world, TAKEN if is_placed else DEALT if card < 0 else NAMED, source, target
    )
    if place < 0:
        return fail(world, TOO_FEW_CARDS if card < 0 else NO_SUCH_CARD)
    if source.order:
        place = place if card < 0 else place_of(world, source, card)
        if place < 0:
            return fail(world, NO_SUCH_CARD)
        card = by_place(world, &event, order_of(world, source)[place])
    elif card < 0:
        card = by_chance(world, &event, &source.cards)
    else:
        card = by_name(world, &event, &source.cards, card & ~EXACT)
    if card >= 0:
        if world.is_tracked:
            is_traced = is_placed or is_whole or source.size == 1
            track(world, source, &event, card, is_traced, is_shown)
        lift(world, source, card, place)
    return card


cdef inline int64_t move(
    World* world, Pile* source, Pile* target, int card, bint under, bint is_whole, bint is_shown
) noexcept nogil:
    card = take(world, source, target, card, is_whole, is_shown)
    if card < 0:
        return -1
    lay(world, target, card, under)
    return 0


cdef inline int64_t turn_up(World* world, Pile* pile) noexcept nogil:
    """Shows all the top of a pile that lies face up."""
    if not (pile.shows_top and pile.size and world.is_tracked):
        return 0
    return show(world, pile, order_of(world, pile)[pile.size - 1] + EXACT, NONE)


cdef int64_t give(
    World* world, Pile* source, Pile* target, int64_t card, int64_t under
) noexcept nogil:
    if world.is_read_only or card < 0:
        return fail(world, READ_ONLY if world.is_read_only else NO_SUCH_CARD)
    return (
        move(world, source, target, card, under, False, target.shows_top and not under)
        or turn_up(world, source) or turn_up(world, target)
    )


cdef int64_t give_all(
    World* world, Pile* source, Pile* target, const Cards* cards, int64_t under
) noexcept nogil:
    """`cards` may be the source's own set. A whole ordered pile keeps its order."""
    cdef Cards left = cards[0]
    cdef int i, card, count
    cdef bint is_whole
    if world.is_read_only:
        return fail(world, READ_ONLY)
    count = count_cards(left)
    for i in range(count):
        card = pop_card(&left)
        if source.order and cards == &source.cards and source.size:
            card = order_of(world, source)[source.size - 1 if under else 0] + EXACT
        is_whole = source.size == count - i and not target.order
        if move(world, source, target, card, under, is_whole, False):
            return -1
    return turn_up(world, source) or turn_up(world, target) if count else 0


cdef int64_t deal(
    World* world, Pile* source, Pile* target, int64_t count, int64_t under
) noexcept nogil:
    if world.is_read_only or not 0 <= count <= source.size:
        return fail(world, READ_ONLY if world.is_read_only else TOO_FEW_CARDS)
    for _ in range(count):
        if move(world, source, target, -1, under, False, False):
            return -1
    return turn_up(world, source) or turn_up(world, target) if count else 0


cdef int64_t swap(World* world, Pile* one, Pile* other) noexcept nogil:
    cdef uint8_t held[MAX_CARDS]
    cdef int i, card, count = one.size, first = 0 if world.tape == NULL else world.tape.at
    if world.is_read_only:
        return fail(world, READ_ONLY)
    if one == other:
        return 0
    for i in range(count):
        card = order_of(world, one)[0] + EXACT if one.order else first_card(one.cards)
        card = take(world, one, other, card, not other.order, False)
        if card < 0:
            return -1
        held[i] = card
    if give_all(world, other, one, &other.cards, False):
        return -1
    for i in range(count):
        lay(world, other, held[i], False)
    if world.tape != NULL and world.tape.is_recording:  # the two piles' cards never met
        for i in range(first + 1, world.tape.at):
            world.tape.events[i].detail = i - first
    return turn_up(world, other)


cdef int64_t shuffle(World* world, Pile* pile) noexcept nogil:
    cdef Event event = event_of(world, SHUFFLED, pile, pile)
    cdef Cards pool = pile.cards
    cdef int place, card
    if world.is_read_only:
        return fail(world, READ_ONLY)
    if not pile.order:
        return 0
    if world.is_tracked:
        forget(world, pile.cards, ~pile.seen_by)
        world.surprised |= pile.seen_by
    for place in range(pile.size):
        event.detail = place
        card = by_chance(world, &event, &pool)
        if card < 0:
            return -1
        remove(&pool, card)
        order_of(world, pile)[place] = card
        if world.is_tracked and pile.seen_by:
            note_sight(world, pile.seen_by, card, place)
    return turn_up(world, pile)


cdef int show_one(World* world, Pile* pile, Cards* unshown, int card, int64_t seat) noexcept nogil:
    cdef bint is_placed = pile.order and card & EXACT and holds(unshown, card - EXACT)
    cdef Event event = event_of(world, TAKEN if is_placed else NAMED, pile, pile)
    if world.is_read_only:
        return fail(world, READ_ONLY)
    if seat != NONE and not 0 <= seat < world.players:
        return fail(world, RAISED)
    event.seen_by |= world.everyone if seat == NONE else 1 << seat
    event.news = event.seen_by & ~pile.seen_by
    if is_placed:
        card = by_place(world, &event, card - EXACT)
    else:
        card = by_name(world, &event, unshown, card & ~EXACT)
    if card < 0:
        return -1
    remove(unshown, card)
    if world.is_tracked:
        world.surprised |= event.news & ~(known_of(world)[card] if is_placed else 0)
        if is_placed:
            note_no_news(world, known_of(world)[card])
        else:
            mistake_for_copy(world, unshown[0], card, event.seen_by & ~pile.seen_by)
        if is_placed or not pile.order:  # a view would give away its place in the pile
            known_of(world)[card] |= event.seen_by
            pile.known_by |= event.seen_by
        note_sight(world, event.seen_by, card, event.target)
    return 0


cdef int64_t show(World* world, Pile* pile, int64_t card, int64_t seat) noexcept nogil:
    cdef Cards unshown = pile.cards
    return fail(world, NO_SUCH_CARD) if card < 0 else show_one(world, pile, &unshown, card, seat)


cdef int64_t show_all(World* world, Pile* pile, const Cards* cards, int64_t seat) noexcept nogil:
    cdef Cards left = cards[0], unshown = pile.cards
    cdef int card, place
    for place in range(count_cards(left)):
        card = pop_card(&left)
        if pile.order and cards == &pile.cards and place < pile.size:
            card = order_of(world, pile)[place] + EXACT
        if show_one(world, pile, &unshown, card, seat):
            return -1
    return 0


cdef int64_t roll(World* world, int64_t sides) noexcept nogil:
    if world.is_read_only or not 0 < sides <= MOST_SIDES:
        return fail(world, READ_ONLY if world.is_read_only else BAD_DIE)
    cdef Event event = Event(ROLLED, sides, 0, 0, 0, 0, 0)
    cdef int face = 0
    if not is_replayed(world):
        face = next_outcome(world.tape)
        face = face if 0 < face <= sides else 1 + random_below(&world.rng, sides)
    world.secrets_read = world.everyone
    return on_tape(world, &event, face)


# Compiled rules call these by their places in the table.
ACTS = (
    "give", "give_all", "deal", "swap", "shuffle", "show", "show_all", "roll", "offer",
    "offer_each", "new_list", "extend", "list_pile", "card_at", "list_subsets",
)
cdef void* table[15]
table[:] = [
    <void*>give, <void*>give_all, <void*>deal, <void*>swap, <void*>shuffle, <void*>show,
    <void*>show_all, <void*>roll, <void*>offer, <void*>offer_each, <void*>new_list, <void*>extend,
    <void*>list_pile, <void*>card_at, <void*>list_subsets,
]


cdef const void* const* act_table() noexcept nogil:
    return <const void* const*>table
