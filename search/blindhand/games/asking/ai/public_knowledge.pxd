# What an attentive spectator remembers, kept up to date through a playout. With it a seat can
# estimate its odds from its own hand alone, and what an ask gives away is part of its value.
#
# A seat's cards are shown (everyone knows which they are), claimed (it has asked for a set, so it
# holds one of some suspects) or free (nothing is known of them, but for what they cannot be).

from libc.stdint cimport uint8_t, uint16_t
from libc.string cimport memset

from blindhand.games.asking.rules.events cimport (
    CATCH,
    DRAWN_FACE,
    HIT,
    HOLDS_SET,
    INFERRED,
    LACKS_FACE,
    LAY,
    MAX_CARDS,
    MAX_SETS,
    MISS,
    NO_MORE,
    UNHEARD,
    Event,
    is_ask,
)
from blindhand.games.asking.rules.table cimport Table
from blindhand.search.bits cimport Bits, bit, has_bit, pop_lowest_bit
from blindhand.search.rules cimport MAX_SEATS


cdef struct Habits:  # counts of a seat's asks, which tell what kind of player it is
    int takes  # asks for a card that the target had shown
    int guesses  # all others
    int lapses  # guesses made when it was known to have a take
    int futile  # guesses that everyone knew would miss
    int lucky  # guesses that hit
    int openings  # guesses for a set that it was not known to hold
    int follows  # guesses for a set that a rival was known to hold


cdef struct Passes:  # the times that a seat guessed at something else, and left a set alone
    uint8_t count
    uint8_t draws  # how many cards it had drawn at the latest


cdef struct Interest:  # what a seat has done about one set
    uint8_t shown  # cards
    uint8_t guesses  # since it last gave up a card of the set
    Passes of_shown  # while a rival showed a card of it
    Passes of_claimed  # while a rival had only claimed it
    # When it last asked for the set, or gave up a card of it.
    uint16_t at_ask
    uint16_t at_guess
    uint16_t at_opening


cdef struct Player:
    int size  # of its hand
    int free
    int draws
    Bits showing, claiming  # sets
    Bits asked_for  # faces
    Habits habits
    uint8_t shown[MAX_CARDS]  # copies, by face
    float slots[MAX_CARDS]  # about how many free cards could be of the face; 0 only if none can
    float suspects[MAX_CARDS]  # in proportion to the chance that the claimed card is this face
    Interest interest[MAX_SETS]


cdef struct PublicKnowledge:
    int players
    int faces  # rounded up to a multiple of four, so that loops over them vectorize
    int faces_a_set
    uint8_t set_of[MAX_CARDS]  # by face
    int asks
    int idle_asks  # since the last draw or lay
    int last_face  # asked for
    bint has_just_missed
    Bits mentioned  # the faces that have been asked for
    uint16_t mentioned_at[MAX_CARDS]  # by which ask, most recently
    uint8_t shown[MAX_CARDS]  # copies, by all seats together
    Player seats[MAX_SEATS]  # last, so that a copy can leave out the empty seats


cdef inline void start_knowledge(
    PublicKnowledge* known, const Table* table, const int* sizes
) noexcept nogil:
    """Of a table about which nothing is known but the size of each hand."""
    cdef int seat, face
    memset(known, 0, sizeof(PublicKnowledge) - (MAX_SEATS - table.players) * sizeof(Player))
    known.players, known.faces = table.players, (table.shape.faces + 3) & ~3
    known.faces_a_set = table.shape.faces // table.shape.sets
    for face in range(table.shape.faces):
        known.set_of[face] = face // known.faces_a_set
    for seat in range(table.players):
        known.seats[seat].size = known.seats[seat].free = sizes[seat]
        for face in range(known.faces):
            known.seats[seat].slots[face] = sizes[seat]


cdef inline Bits known_sets(const Player* player) noexcept nogil:
    return player.showing | player.claiming


cdef inline void observe(PublicKnowledge* known, const Table* table, Event event) noexcept nogil:
    """Of the table, only the rules and the deck's shape are read."""
    cdef Player* player = &known.seats[event.seat]
    if is_ask(event):
        if not event.waived & (INFERRED | UNHEARD):
            note_choice(known, event)
        observe_ask(known, table, event)
    elif event.kind == LAY:
        observe_lay(known, table, player, event.subject)
    elif event.kind == CATCH and not event.waived & DRAWN_FACE:
        player.size += 1
        add_shown(known, player, known.last_face, 1)
    else:
        observe_draw(known, table, player, event.waived & DRAWN_FACE)
    known.idle_asks = known.idle_asks + 1 if is_ask(event) else 0
    known.has_just_missed = event.kind == MISS


cdef inline void observe_ask(
    PublicKnowledge* known, const Table* table, Event event
) noexcept nogil:
    cdef Player* asker = &known.seats[event.seat]
    cdef Player* target = &known.seats[event.target]
    cdef int face = event.subject, card_set = known.set_of[face]
    known.asks += 1
    known.last_face, known.mentioned_at[face] = face, known.asks
    known.mentioned |= bit(face)
    asker.asked_for |= bit(face)
    if not (table.rules.ask_held_cards or event.waived & LACKS_FACE):
        note_lack(known, table, asker, face)
    if not (table.rules.ask_any_set or event.waived & HOLDS_SET):
        if not has_bit(known_sets(asker), card_set):
            claim(known, table, asker, card_set)
    if event.kind == HIT:
        while target.shown[face] < event.count:
            reveal(known, table, target, face)
        target.size -= event.count
        asker.size += event.count
        add_shown(known, target, face, -event.count)
        add_shown(known, asker, face, event.count)
        target.interest[card_set].guesses = 0
        touch(known, target, card_set)
    if not (event.waived & NO_MORE or event.kind == HIT and table.rules.give_one):
        note_lack(known, table, target, face)
    touch(known, asker, card_set)


cdef inline void observe_draw(
    PublicKnowledge* known, const Table* table, Player* player, bint may_be_anything
) noexcept nogil:
    cdef int face
    cdef float one = 1, before = player.slots[known.last_face]
    player.size += 1
    player.free += 1
    player.draws += 1
    for face in range(known.faces):
        player.slots[face] += one
    if known.has_just_missed and table.rules.catch_keeps_turn and not may_be_anything:
        player.slots[known.last_face] = before


cdef inline void observe_lay(
    PublicKnowledge* known, const Table* table, Player* player, int card_set
) noexcept nogil:
    cdef int face, copies = table.shape.book_size // known.faces_a_set
    for face in range(card_set * known.faces_a_set, (card_set + 1) * known.faces_a_set):
        while player.shown[face] < copies:
            reveal(known, table, player, face)
        add_shown(known, player, face, -copies)
        player.slots[face] = 0
    player.size -= table.shape.book_size


cdef inline void add_shown(
    PublicKnowledge* known, Player* player, int face, int copies
) noexcept nogil:
    cdef int card_set = known.set_of[face]
    known.shown[face] += copies
    player.shown[face] += copies
    player.interest[card_set].shown += copies
    player.showing &= ~bit(card_set)
    player.showing |= bit(card_set) if player.interest[card_set].shown else 0


cdef inline void spend_free_card(
    const PublicKnowledge* known, Player* player, float among
) noexcept nogil:
    """One of the latest `among` free cards turns out to be something, so it is nothing else."""
    cdef int face
    cdef float slots, one = 1, least_kept = 0.125, free = max(player.free - 1, 0)
    among = max(among, one)
    for face in range(known.faces):
        slots = player.slots[face]
        player.slots[face] = min(slots * max(one - one / max(slots, among), least_kept), free)
    player.free = <int>free


cdef inline void reveal(
    PublicKnowledge* known, const Table* table, Player* player, int face
) noexcept nogil:
    """One of a seat's unshown cards turns out to be of this face."""
    cdef int other, card_set = known.set_of[face], first = card_set * known.faces_a_set
    cdef float half = 0.5
    if player.suspects[face]:
        player.claiming &= ~bit(card_set)
        for other in range(first, first + known.faces_a_set):
            player.slots[other] += half * player.suspects[other]
            player.slots[other] = min(player.slots[other], <float>player.free)
            player.suspects[other] = 0
    else:
        spend_free_card(known, player, player.slots[face])
    add_shown(known, player, face, 1)
    for other in range(known.players if table.shape.copies == 1 else 0):
        if &known.seats[other] != player:
            note_lack(known, table, &known.seats[other], face)


cdef inline void claim(
    PublicKnowledge* known, const Table* table, Player* player, int card_set
) noexcept nogil:
    """A hand that is known to have one of a set is about half as likely to have another as it
    would be after one had been dealt to it face up."""
    cdef int face, first = card_set * known.faces_a_set
    cdef float among = 0, half = 0.5
    for face in range(first, first + known.faces_a_set):
        player.suspects[face] = player.slots[face] * (known.shown[face] < table.shape.copies)
        among = max(among, player.suspects[face])
        player.slots[face] *= half
    if among:  # or the log has been mended, and this is a fact that it gave up
        player.claiming |= bit(card_set)
        spend_free_card(known, player, among)
        settle_claim(known, table, player, card_set)


cdef inline void settle_claim(
    PublicKnowledge* known, const Table* table, Player* player, int card_set
) noexcept nogil:
    """A claim with only one suspect left shows that card."""
    cdef int face, suspects = 0, suspect = 0
    for face in range(card_set * known.faces_a_set, (card_set + 1) * known.faces_a_set):
        if player.suspects[face]:
            suspects, suspect = suspects + 1, face
    if suspects == 1:
        player.suspects[suspect] = min(player.suspects[suspect], <float>1e-6)
        reveal(known, table, player, suspect)
    elif suspects == 0:
        player.claiming &= ~bit(card_set)
        player.free += 1


cdef inline void note_lack(
    PublicKnowledge* known, const Table* table, Player* player, int face
) noexcept nogil:
    player.slots[face] = 0
    if player.shown[face]:  # as only a mended log has it
        player.free += player.shown[face]
        add_shown(known, player, face, -player.shown[face])
    if player.suspects[face]:
        player.suspects[face] = 0
        settle_claim(known, table, player, known.set_of[face])


cdef inline void touch(const PublicKnowledge* known, Player* player, int card_set) noexcept nogil:
    cdef Interest* interest = &player.interest[card_set]
    interest.of_shown = interest.of_claimed = Passes(0, 0)
    interest.at_ask = known.asks
    interest.at_guess, interest.at_opening = player.habits.guesses, player.habits.openings


cdef inline void note_choice(PublicKnowledge* known, Event ask) noexcept nogil:
    """What an ask says of the asker, given what else it could have asked."""
    cdef Player* asker = &known.seats[ask.seat]
    cdef const Player* target = &known.seats[ask.target]
    cdef int seat, face = ask.subject, card_set = known.set_of[face]
    cdef Bits shown = 0, claimed = 0
    if target.shown[face]:
        asker.habits.takes += 1
        return
    for seat in range(known.players):
        if seat != ask.seat:
            shown |= known.seats[seat].showing
            claimed |= known.seats[seat].claiming
    asker.habits.guesses += 1
    asker.habits.lapses += shown & known_sets(asker) != 0
    asker.habits.futile += target.slots[face] + target.suspects[face] == 0
    asker.habits.lucky += ask.kind == HIT
    asker.habits.openings += not has_bit(known_sets(asker), card_set)
    asker.habits.follows += has_bit(shown | claimed, card_set)
    asker.interest[card_set].guesses += asker.interest[card_set].guesses < 255
    claimed &= ~shown
    while shown:
        note_pass(&asker.interest[pop_lowest_bit(&shown)].of_shown, asker.draws)
    while claimed:
        note_pass(&asker.interest[pop_lowest_bit(&claimed)].of_claimed, asker.draws)


cdef inline void note_pass(Passes* passes, int draws) noexcept nogil:
    passes.count += passes.count < 255
    passes.draws = draws
