"""Judges one entry of a history. attempts.pxd describes it."""

from libc.stdint cimport int32_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from blindhand.cards.belief.history cimport MAX_COUNTS, UNKNOWN, Secret
from blindhand.cards.runtime.machine cimport START, enter
from blindhand.cards.runtime.world cimport (
    DEALT, LACKS, ROLLED, SHUFFLED, TURN, VERB_SHIFT, Deck, Pile, Tape, common, copy_in,
    count_cards, either, first_card, no_cards, numbers_of, pile_of, pop_card, put, remove, without,
)
from blindhand.search.memory cimport allocate, reallocate
from blindhand.search.rng cimport random_word, seeded

cdef int ILLEGAL_MISSES = 1 << 10


cdef inline void add_copy(const Deck* deck, Cards* cards, int card) noexcept nogil:
    card = first_card(without(&deck.copies[card], cards))
    if card >= 0:
        put(cards, card)


cdef class Judge:
    def __init__(self, History history, int64_t work):
        self.work = work
        self.history, self.machine, self.rng = history, history.machine, seeded(0)
        self.best = <Attempt*>allocate(sizeof(Attempt))
        self.best.script.secrets = NULL
        self.trial = <Attempt*>allocate(sizeof(Attempt))
        self.trial.script.secrets = NULL
        self.world = <World*>allocate(self.machine.world_size)
        self.before = <World*>allocate(self.machine.world_size)
        self.probe = <World*>allocate(self.machine.world_size)
        self.is_listed = <uint8_t*>allocate(history.entries[history.size - 1].last_sight)
        memcpy(self.world, self.machine.blank, self.machine.world_size)

    def __dealloc__(self):
        if self.trial != NULL:
            free(self.best.script.secrets)
            free(self.trial.script.secrets)
        free(self.best)
        free(self.trial)
        free(self.world)
        free(self.before)
        free(self.probe)
        free(self.is_listed)

    cdef int attempt(self, Attempt* made, bint is_explained=False) except -1:
        """Tries the newest entry on `world`, to which the earlier ones have led."""
        cdef History history = self.history
        cdef World* world = self.world
        cdef Entry* entry = self.entry
        cdef int32_t counts[MAX_COUNTS]
        cdef int16_t outcomes[MOST_EVENTS]
        cdef Action action
        cdef int i, slot, wrong
        made.misses, made.shown_count, made.wished, made.unseen = 0, 0, no_cards(), no_cards()
        self.work -= WORK_OF_AN_ATTEMPT + entry.last_count // EVENTS_SCANNED
        self.work -= (made.outcome_count + entry.last_sight - entry.first_sight) // EVENTS_RECORDED
        enter(world)
        self.forget_reads(made)
        if history.fitted and not self.find_move(made, &action, is_explained):
            return 0

        entry.first_event = entry.last_event = history.event_count + max(self.lessons, 0)
        for i in range(made.outcome_count):
            outcomes[i] = abs(made.outcomes[i])
        cdef Tape tape = Tape(
            history.events, made.script.cards, entry.first_event, entry.first_event + MOST_EVENTS,
            entry.first_event, True, &outcomes[0], made.outcome_count, 1,
        )
        history.read_counts(world, counts)
        world.rng.state = random_word(&self.rng)
        self.forget_reads(made)
        memcpy(self.before, world, self.machine.world_size)
        world.tape = &tape
        wrong = (
            self.machine.try_move(world, &action) if history.fitted
            else self.machine.try_start(world)
        )
        world.tape, entry.last_event = NULL, tape.at
        self.note_reads(made, self.before, world)
        if wrong:
            if is_explained:
                self.machine.explain(
                    self.before, action.code if history.fitted else START, &action.cards, world
                )
            return self.miss(made, ILLEGAL_MISSES, -1, 0)

        made.outcome_count, made.unseen = 0, no_cards()
        for i in range(entry.first_event, entry.last_event):
            if history.events[i].seen_by & history.me:
                remove(&made.unseen, made.script.cards[i])
            elif history.events[i].act in (DEALT, SHUFFLED):
                put(&made.unseen, made.script.cards[i])
            if history.events[i].act in (DEALT, SHUFFLED, ROLLED):
                slot = made.script.cards[i]
                made.outcomes[made.outcome_count] = (
                    -slot if history.events[i].act == ROLLED else slot
                )
                made.outcome_count += 1
        if entry.turn != UNKNOWN and entry.turn != numbers_of(world)[TURN]:
            self.miss(made, 1, WRONG_TURN, numbers_of(world)[TURN])
        wrong = history.wrong_counts(entry, counts, world, &slot)
        if wrong:
            self.miss(made, wrong, WRONG_COUNT, slot)
        return self.match_sights(made)

    cdef int miss(self, Attempt* made, int misses, int flaw, int detail) noexcept:
        made.misses, made.flaw, made.detail = made.misses + misses, flaw, detail
        return 0

    cdef void forget_reads(self, Attempt* made) noexcept:
        cdef Pile* pile
        made.read = made.hidden = no_cards()
        for number in range(self.machine.piles):
            pile = pile_of(self.world, number)
            pile.read = 0
            if not pile.seen_by & self.history.me:
                made.hidden = either(&made.hidden, &pile.cards)

    cdef void note_reads(self, Attempt* made, const World* before, const World* after) noexcept:
        for number in range(self.machine.piles):
            if pile_of(after, number).read and not pile_of(after, number).seen_by & self.history.me:
                made.read = either(&made.read, &pile_of(before, number).cards)

    cdef bint find_move(self, Attempt* made, Action* action, bint is_explained) except -1:
        cdef Entry* entry = self.entry
        cdef Secret* secret
        cdef int i, verb
        cdef bint is_legal = False
        if is_explained:
            self.machine.gather(self.world)
        if self.machine.try_listing(self.world):
            return self.miss(made, 2 * ILLEGAL_MISSES, -1, 0)
        self.note_reads(made, self.world, self.world)
        if entry.secret >= 0:
            secret = &made.script.secrets[entry.secret]
            action[0], entry.last_event = secret.action, entry.first_event
            secret.is_redrawn |= not self.machine.find(self.world, action)
            is_legal = self.history.choose_secret(entry, &made.script, self.world, &self.rng)
            action[0], secret.is_redrawn = secret.action, False
            is_legal = is_legal and self.machine.find(self.world, action)
        else:
            for verb in range(32):
                if entry.verbs >> verb & 1 and not is_legal:
                    entry.action.code = entry.action.code & (
                        1 << VERB_SHIFT
                    ) - 1 | verb << VERB_SHIFT
                    action[0] = entry.action
                    is_legal = self.machine.find(self.world, action)
            if self.lessons < 0 and first_card(made.read) >= 0:
                self.learn_lacks(made)
        if is_legal:
            return True
        made.wished = entry.named
        if random_word(&self.rng) & 1:  # a move may be legal only with the cards that it shows
            for i in range(entry.first_sight, entry.last_sight):
                add_copy(&self.machine.deck, &made.wished, self.history.sights[i].card)
        return self.miss(made, ILLEGAL_MISSES, ILLEGAL, 0)

    cdef int learn_lacks(self, const Attempt* made) except -1:
        """Finds the cards with which the move would have been illegal, as when it follows no suit.

        The mover's hidden piles are stripped to the cards that the move names, and each other card
        is tried beside them. This only guides: the replay decides, and `retract` drops an error.
        """
        cdef History history = self.history
        cdef const Deck* deck = &self.machine.deck
        cdef Cards named = self.entry.named, kept = no_cards(), untried, lacked
        cdef Pile* pile
        cdef int number, card = pop_card(&named)
        while card >= 0:
            untried = without(&made.read, &kept)
            card = copy_in(deck, &untried, card)
            if card >= 0:
                put(&kept, card)
            card = pop_card(&named)
        memcpy(self.probe, self.world, self.machine.world_size)
        for number in range(self.machine.piles):
            pile = pile_of(self.probe, number)
            if pile.read and not pile.seen_by & history.me:
                if pile.order:
                    return 0
                pile.cards = common(&pile.cards, &kept)
        if not self.is_legal_in_probe():
            return 0

        self.lessons = 0
        for number in range(self.machine.piles):
            pile = pile_of(self.probe, number)
            if not pile_of(self.world, number).read or pile.seen_by & history.me:
                continue
            untried, lacked = without(&made.hidden, &kept), no_cards()
            card = first_card(untried) if count_cards(pile.cards) < pile.size else -1
            while card >= 0:
                put(&pile.cards, card)
                if not self.is_legal_in_probe() and self.probe.workspace.moves:
                    lacked = either(&lacked, &deck.copies[card])
                remove(&pile.cards, card)
                untried = without(&untried, &deck.copies[card])
                card = first_card(untried)
            if first_card(lacked) >= 0:
                history.lacked = <Cards*>reallocate(
                    history.lacked, (history.lacked_count + 1) * sizeof(Cards)
                )
                history.lacked[history.lacked_count] = lacked
                history.events[history.event_count + self.lessons] = Event(
                    LACKS, number, number, 0, 0, 0, history.lacked_count
                )
                self.best.script.cards[history.event_count + self.lessons] = 0
                self.trial.script.cards[history.event_count + self.lessons] = 0
                history.lacked_count, self.lessons = history.lacked_count + 1, self.lessons + 1

    cdef bint is_legal_in_probe(self) except -1:
        cdef Action action = self.entry.action
        self.work -= 1
        return not self.machine.try_listing(self.probe) and self.machine.find(self.probe, &action)

    cdef int match_sights(self, Attempt* made) except -1:
        """Compares the cards that came to light with those that the entry lists."""
        cdef History history = self.history
        cdef const Entry* entry = self.entry
        cdef const Deck* deck = &self.machine.deck
        cdef const Event* event
        cdef const Pile* source
        cdef Cards named = entry.named
        cdef int32_t unmatched[MOST_EVENTS]
        cdef int i, card, sight, count = 0
        for i in range(entry.first_sight, entry.last_sight):
            self.is_listed[i] = False
        for i in range(entry.first_event, entry.last_event):
            event = &history.events[i]
            if not event.seen_by & history.me:
                continue
            card = copy_in(deck, &named, made.script.cards[i])
            source = pile_of(self.world, event.source)
            if (
                card >= 0 and event.act != DEALT
                and (source.seen_by >> entry.seat & 1 or source.shows_top)
            ):
                remove(&named, card)
                continue
            if not entry.is_complete and not event.news & history.me:
                continue
            sight = self.next_sight(event, made.script.cards[i])
            if sight >= 0:
                self.is_listed[sight] = True
            elif event.news & history.me:
                sight = self.next_sight(event, -1) if self.has_order(event) else -1
                unmatched[count], count = i, count + (sight < 0)
                if sight >= 0:
                    self.wish_instead(made, i, sight)

        for i in range(count):
            sight = self.next_sight(&history.events[unmatched[i]], -1)
            if sight >= 0:
                self.wish_instead(made, unmatched[i], sight)
            else:
                self.miss(made, 1, UNLISTED_CARD, history.events[unmatched[i]].target)
        for sight in range(entry.first_sight, entry.last_sight):
            if not self.is_listed[sight] and not self.is_in_sight(&history.sights[sight], made):
                add_copy(deck, &made.wished, history.sights[sight].card)
                self.miss(made, 1, ABSENT_CARD, history.sights[sight].card)

    cdef void wish_instead(self, Attempt* made, int event, int sight) noexcept:
        self.is_listed[sight] = True
        self.miss(made, 1, ABSENT_CARD, self.history.sights[sight].card)
        if made.shown_count < MAX_CARDS:
            made.shown[made.shown_count] = made.script.cards[event]
            made.meant[made.shown_count] = self.history.sights[sight].card
            made.shown_count += 1

    cdef bint has_order(self, const Event* event) noexcept:
        return pile_of(self.world, event.target).order != 0

    cdef int next_sight(self, const Event* event, int card) noexcept:
        """Finds a listed card for an event's pile: this card, or any for -1. Order may matter."""
        cdef const Sight* sight
        for i in range(self.entry.first_sight, self.entry.last_sight):
            sight = &self.history.sights[i]
            if not self.is_listed[i] and sight.first_pile <= event.target <= sight.last_pile:
                if card < 0 or sight.card == self.machine.deck.kind[card]:
                    return i
                if self.has_order(event):
                    break
        return -1

    cdef bint is_in_sight(self, const Sight* sight, const Attempt* made) noexcept:
        """A host may also list a card that was no news, such as the one just played."""
        cdef const Pile* pile
        cdef const Event* event
        for number in range(sight.first_pile, sight.last_pile + 1):
            pile = pile_of(self.world, number)
            if pile.seen_by & self.history.me or pile.shows_top:
                if copy_in(&self.machine.deck, &pile.cards, sight.card) >= 0:
                    return True
        for i in range(self.entry.first_event, self.entry.last_event):
            event = &self.history.events[i]
            if event.seen_by & ~event.news & self.history.me:
                if self.machine.deck.kind[made.script.cards[i]] == sight.card:
                    return True
        return False
