"""The steps of the walk among worlds. proposals.pxd describes them."""

from libc.stdint cimport int16_t, uint8_t
from libc.string cimport memset

from blindhand.cards.belief.reading cimport Unseen, may_take
from blindhand.cards.runtime.world cimport (
    LACKS, MAX_CARDS, NAMED, ROLLED, SHUFFLED, TOLD, Event, either, holds, no_cards, pile_of,
    pop_card, put,
)
from blindhand.search.rng cimport random_below, random_word

# A fit tries half as many. Its players explore, and so hold looser hands than a bot does.
cdef int SWAPS_A_CARD = 8


cdef inline bint moves_card(const Event* event) noexcept nogil:
    return event.act < ROLLED


cdef inline bint is_noticed(
    History history, const Event* event, const Cards* lacked
) noexcept nogil:
    return (event.seen_by & history.me != 0) | (event.argument == TOLD) & (lacked != NULL)


cdef void find_unseen(
    History history, const Script* script, const Cards* lacked, Unseen* unseen
) noexcept nogil:
    cdef uint8_t place[MAX_CARDS]
    cdef uint8_t is_seen[MAX_CARDS]
    cdef const Event* event
    cdef int i, j, card, size = history.machine.deck.size
    memset(is_seen, 0, size)
    for i in range(history.event_count):
        is_seen[script.cards[i]] |= is_noticed(history, &history.events[i], lacked)
    unseen.count, unseen.has_limits = 0, lacked != NULL and history.lacked_count
    for card in range(size):
        unseen.face[card], unseen.cards[unseen.count] = card, card
        unseen.count += not is_seen[card]
    if not unseen.has_limits:
        return
    for j in range(unseen.count):
        place[unseen.cards[j]], unseen.barred[unseen.cards[j]] = 0, no_cards()
    for i in range(history.event_count):
        event = &history.events[i]
        if moves_card(event):
            place[script.cards[i]] = event.target
        elif event.act == LACKS:
            for j in range(unseen.count):
                card = unseen.cards[j]
                if place[card] == event.source:
                    unseen.barred[card] = either(&unseen.barred[card], &lacked[event.detail])


cdef inline void relabel(History history, Script* script, const Unseen* unseen) noexcept nogil:
    cdef uint8_t* cards = script.cards
    cdef const Event* events = history.events
    for i in range(history.event_count):
        if moves_card(&events[i]):
            cards[i] = unseen.face[cards[i]]


cdef void reshuffle(History history, Script* script, const Cards* lacked, Rng* rng) noexcept nogil:
    """This is Fisher and Yates's shuffle, less the swaps that are barred, run either way."""
    cdef Unseen unseen
    cdef int step, last, one, other
    cdef bint is_backward = random_word(rng) & 1
    find_unseen(history, script, lacked, &unseen)
    for _ in range(3 if unseen.has_limits else 1):
        for step in range(1, unseen.count):
            last = unseen.count - step if is_backward else step
            one, other = unseen.cards[last], unseen.cards[random_below(rng, last + 1)]
            if may_take(
                &unseen, one, unseen.face[other]
            ) & may_take(&unseen, other, unseen.face[one]):
                unseen.face[one], unseen.face[other] = unseen.face[other], unseen.face[one]
    relabel(history, script, &unseen)


cdef void rotate(History history, Script* script, const Cards* lacked, Rng* rng) noexcept nogil:
    """Swaps alone cannot reach every world, as when three hands each lack another suit."""
    cdef Unseen unseen
    cdef int i, other, length = 2
    find_unseen(history, script, lacked, &unseen)
    while random_word(rng) & 1:
        length += 1
    if length > unseen.count:
        return
    for i in range(length):
        other = i + random_below(rng, unseen.count - i)
        unseen.cards[i], unseen.cards[other] = unseen.cards[other], unseen.cards[i]
    for i in range(length):
        unseen.face[unseen.cards[i]] = unseen.cards[(i + 1) % length]
        if not may_take(&unseen, unseen.cards[i], unseen.cards[(i + 1) % length]):
            return
    relabel(history, script, &unseen)


cdef struct Pair:
    int cards[2]
    int places[2]


cdef inline void locate(
    History history, const Script* script, int end, uint8_t* place
) noexcept nogil:
    cdef const Event* events = history.events
    memset(place, 0, history.machine.deck.size)
    for i in range(end):
        if moves_card(&events[i]):
            place[script.cards[i]] = events[i].target


cdef void rematch(
    History history, Script* script, const Cards* held, const Cards* wished, const Cards* unwanted
) noexcept nogil:
    cdef Unseen unseen
    cdef int16_t paths[MAX_CARDS]  # by face, or -1 while it has none
    cdef Cards tried, faceless = no_cards()
    cdef int i, path
    find_unseen(history, script, history.lacked, &unseen)
    if not unseen.has_limits:
        return
    for i in range(unseen.count):
        path = paths[unseen.cards[i]] = unseen.cards[i]
        unseen.barred[path] = either(
            &unseen.barred[path], unwanted if holds(held, path) else wished
        )
        if not may_take(&unseen, path, path):
            paths[path] = -1
            put(&faceless, path)
    path = pop_card(&faceless)
    while path >= 0:
        tried = no_cards()
        if not find_face(&unseen, paths, &tried, path):
            return
        path = pop_card(&faceless)
    relabel(history, script, &unseen)


cdef bint find_face(Unseen* unseen, int16_t* paths, Cards* tried, int path) noexcept nogil:
    """Takes a free face, or else one whose holder can find another (Kuhn's matching)."""
    cdef int i, face, may_displace
    for may_displace in range(2):
        for i in range(unseen.count):
            face = unseen.cards[i]
            if (paths[face] >= 0) != may_displace or holds(tried, face):
                continue
            if may_take(unseen, path, face):
                put(tried, face)
                if not may_displace or find_face(unseen, paths, tried, paths[face]):
                    paths[face], unseen.face[path] = path, face
                    return True
    return False


cdef void lean(
    History history, Script* script, const Cards* lacked, Reading reading, Rng* rng
) noexcept nogil:
    cdef Unseen unseen
    cdef uint8_t place[MAX_CARDS]
    find_unseen(history, script, lacked, &unseen)
    locate(history, script, history.event_count, place)
    reading.lean(&unseen, place, SWAPS_A_CARD, rng)
    relabel(history, script, &unseen)


cdef inline bint can_change_parts(
    History history, const Pair* pair, int at, int card
) noexcept nogil:
    """They can before an event if they lie together, and their places there do not matter."""
    cdef const Event* event = &history.events[at]
    if pair.places[0] != pair.places[1] or not moves_card(event) or event.detail:
        return False
    if not pile_of(history.machine.blank, pair.places[0]).order:
        return True
    if event.source != pair.places[0]:
        return False
    return (
        event.act == SHUFFLED or event.act == NAMED
        and (card == pair.cards[0] or card == pair.cards[1])
    )


cdef inline bint pass_event(
    History history, const Cards* lacked, Pair* pair, int at, int card, bint is_backward
) noexcept nogil:
    """Follows the pair over an event. Gives whether the seat could miss their changing parts."""
    cdef const Event* event = &history.events[at]
    cdef const uint8_t* kind = history.machine.deck.kind
    cdef int i
    for i in range(2):
        if moves_card(event) and card == pair.cards[i]:
            pair.places[i] = event.source if is_backward else event.target
            return (
                not is_noticed(history, event, lacked) or kind[pair.cards[0]] == kind[pair.cards[1]]
            )
        if event.act == LACKS and lacked != NULL and pair.places[i] == event.source:
            if holds(&lacked[event.detail], pair.cards[1 - i]):
                return False
    return True


cdef inline void exchange(
    History history, Script* script, const Pair* pair, int start, int end
) noexcept nogil:
    cdef int both = pair.cards[0] ^ pair.cards[1]
    cdef uint8_t* cards = script.cards
    for i in range(start, end):
        if (
            (cards[i] == pair.cards[0] or cards[i] == pair.cards[1])
            and moves_card(&history.events[i])
        ):
            cards[i] ^= both


cdef bint go_back(
    History history, Script* script, const Cards* lacked, Pair* pair, int end
) noexcept nogil:
    cdef int card, at = end
    cdef bint has_moved = False
    while at:
        at -= 1
        card = script.cards[at]
        if not pass_event(history, lacked, pair, at, card, True):
            return False
        has_moved |= (
            moves_card(&history.events[at]) and (card == pair.cards[0] or card == pair.cards[1])
        )
        if has_moved and can_change_parts(history, pair, at, card):
            break
    exchange(history, script, pair, at, end)
    return True


cdef bint exchange_before(
    History history, Script* script, const Cards* lacked, int event, int one, int other
) noexcept nogil:
    cdef uint8_t place[MAX_CARDS]
    cdef Pair pair
    locate(history, script, event, place)
    pair.cards[0], pair.cards[1] = one, other
    pair.places[0], pair.places[1] = place[one], place[other]
    if place[one] == place[other] and not pile_of(history.machine.blank, place[one]).order:
        return True
    return go_back(history, script, lacked, &pair, event)


cdef void cross(History history, Script* script, const Cards* lacked, Rng* rng) noexcept nogil:
    cdef uint8_t place[MAX_CARDS]
    cdef uint8_t others[MAX_CARDS]
    cdef Pair pair
    if not history.pivot_count:
        return
    cdef int pivot = history.pivots[random_below(rng, history.pivot_count)]
    cdef const Event* event = &history.events[pivot]
    cdef int card, count = 0, start = pivot - event.detail, at = start  # of a shuffle or a swap
    locate(history, script, start, place)
    for card in range(history.machine.deck.size):
        others[count] = card
        count += (place[card] == event.source) & (card != script.cards[pivot])
    if not count:
        return
    pair.cards[0], pair.cards[1] = script.cards[pivot], others[random_below(rng, count)]
    pair.places[0] = pair.places[1] = event.source
    if random_word(rng) & 1:
        go_back(history, script, lacked, &pair, start)
        return
    while at < history.event_count:
        if at > pivot and can_change_parts(history, &pair, at, script.cards[at]):
            break
        if not pass_event(history, lacked, &pair, at, script.cards[at], False):
            return
        at += 1
    exchange(history, script, &pair, start, at)


cdef void redraw(History history, Script* script, int variable, Rng* rng) noexcept nogil:
    cdef int which = history.variables[variable]
    if which < 0:
        script.secrets[-1 - which].is_redrawn = True
    else:
        script.cards[which] = 1 + random_below(rng, history.events[which].source)


cdef void nudge(History history, Script* script, const Cards* lacked, Rng* rng) noexcept nogil:
    """Recent variables are chosen most, since the older ones have mostly come to light."""
    cdef int count = history.variable_count, choice = random_below(rng, 3)
    if count and choice == 0:
        count = min(count, 4 << random_below(rng, 8))
        for _ in range(1 + random_below(rng, 2)):
            redraw(history, script, history.variable_count - 1 - random_below(rng, count), rng)
    elif history.pivot_count and choice == 1:
        cross(history, script, lacked, rng)
    else:
        rotate(history, script, lacked, rng)


cdef void retract(History history, const Script* script, Cards* lacked, int end) noexcept nogil:
    cdef uint8_t place[MAX_CARDS]
    cdef const Event* event
    cdef int i, card
    memset(place, 0, history.machine.deck.size)
    for i in range(end):
        event = &history.events[i]
        if moves_card(event):
            place[script.cards[i]] = event.target
        elif event.act == LACKS:
            for card in range(history.machine.deck.size):
                if place[card] == event.source and holds(&lacked[event.detail], card):
                    lacked[event.detail] = no_cards()
