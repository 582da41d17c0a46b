"""Finds a first script that fits a history, one entry at a time.

An entry that does not fit says what it wishes were otherwise: this card here, none of those there.
The past is changed to suit, or at random, and is replayed until the entry fits. The cards that
later entries name guide those changes, and a search that is stuck starts afresh.
"""

cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from blindhand.cards.belief.history cimport (
    MAX_COUNTS, MOST_EVENTS, UNKNOWN, Entry, History, Script, Secret, Sight
)
from blindhand.cards.belief.proposals cimport (
    cross, exchange_before, nudge, rematch, reshuffle, retract
)
from blindhand.cards.runtime.machine cimport (
    CARD_ARGUMENT, CARDS_ARGUMENT, MAX_ARGUMENTS, START, Argument, Machine, enter
)
from blindhand.cards.runtime.table cimport copy_of
from blindhand.cards.runtime.world cimport (
    DEALT, LACKS, MAX_CARDS, NAMED, ROLLED, SHUFFLED, TAKEN, TURN, VERB_SHIFT, Action, Cards, Deck,
    Event, Pile, Tape, World, common, copy_in, count_cards, either, first_card, holds, no_cards,
    nth_card, numbers_of, pile_of, pop_card, put, remove, without,
)
from blindhand.search.memory cimport allocate, reallocate
from blindhand.search.rng cimport Rng, random_below, random_word, seeded

cpdef enum Flaw:  # what is wrong with an entry
    ILLEGAL
    UNLISTED_CARD  # one came to light in a pile, and the entry does not say which
    ABSENT_CARD  # the entry lists one that did not
    WRONG_COUNT
    UNLISTED_COUNT  # chance decided one, and the entry does not say how
    WRONG_TURN

cdef int BROKEN = 1 << 30  # in place of a number of misses: the earlier entries no longer fit
cdef int ILLEGAL_MISSES = 1 << 10
cdef int TRIES_A_WISH = 8
# Work is counted in entries replayed. The rest is reckoned in those, by the time that it takes.
cdef int WORK_OF_AN_ATTEMPT = 6, WORK_OF_A_NEW_DEAL = 30, EVENTS_RECORDED = 2, EVENTS_SCANNED = 64
cdef int REPLAYS_EARNED = 8  # by each entry that fits, so that a long game gets more work
cdef double FIRST_PATIENCE = 60, PATIENCE_GROWTH = 1.1  # in attempts at one entry, by start


class UnfitError(Exception):
    """No script fits. Its arguments are the entry, its Flaw, and the pile, card or slot."""


cdef struct Attempt:  # at the newest entry
    Script script
    int misses, flaw, detail
    int16_t outcomes[MOST_EVENTS]  # of its chance; a die's face is negative
    int outcome_count
    uint8_t shown[MAX_CARDS]  # cards that came to light where others should have
    uint8_t meant[MAX_CARDS]  # and those others
    int shown_count
    Cards wished  # cards that would better be among the next
    Cards read  # the hidden cards that the rules looked at
    Cards hidden
    Cards unseen  # the cards among `outcomes` that the seat did not see


cdef inline int random_card(Cards cards, Rng* rng) noexcept nogil:
    cdef int count = count_cards(cards)
    return nth_card(&cards, random_below(rng, count)) if count else -1


cdef inline void add_copy(const Deck* deck, Cards* cards, int card) noexcept nogil:
    card = first_card(without(&deck.copies[card], cards))
    if card >= 0:
        put(cards, card)


cdef inline void exchange_members(Cards* cards, int one, int other) noexcept nogil:
    if holds(cards, one) != holds(cards, other):
        cards.words[one >> 6] ^= 1ULL << (one & 63)
        cards.words[other >> 6] ^= 1ULL << (other & 63)


def find_witness(History history not None, int64_t work):
    """Completes the history, and gives the Table of a world that fits. Raises UnfitError if it
    finds none within `work` entries replayed."""
    cdef Finder finder = Finder(history, work)
    cdef double patience = FIRST_PATIENCE
    while history.fitted < history.size:
        if not finder.fit_next(patience):
            finder.start_afresh()
            patience *= PATIENCE_GROWTH
    history.event_room = history.event_count
    history.place_script(&history.witness, allocate(history.script_size()))
    history.copy_script(&history.witness, &finder.best.script)
    history.replay(&history.witness, finder.world, &finder.rng)
    history.entries[history.size - 1].turn = numbers_of(finder.world)[TURN]
    return copy_of(history.machine, finder.world)


@cython.final
cdef class Finder:
    cdef History history
    cdef Machine machine
    cdef Rng rng
    cdef Attempt* best
    cdef Attempt* trial
    cdef World* world
    cdef World* before  # the newest entry
    cdef World* probe
    cdef Entry* entry
    cdef int lessons  # the LACKS events that come before the entry, or -1 until they are known
    cdef bint needs_crossing
    cdef uint8_t* is_listed  # by sight: whether an event has been matched with it
    cdef Cards movers_later, others_later  # the cards that they name, from the newest entry on
    cdef int64_t work  # that is left
    cdef int most_fitted  # in any start
    cdef object error  # the UnfitError of the entry after those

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

    cdef bint fit_next(self, double patience) except -1:
        cdef History history = self.history
        cdef int tries = 0
        self.make_room()
        self.entry, self.lessons = &history.entries[history.fitted], -1
        self.best.outcome_count = 0
        if self.entry.secret >= 0:
            self.best.script.secrets[self.entry.secret] = Secret(self.entry.action, 1, True)
        self.attempt(self.best)
        if self.best.misses:
            self.look_ahead()
        while self.best.misses:
            self.work -= history.fitted + 1
            if self.work < 0 or tries > patience:
                return False
            self.copy_best()
            tries += 1
            if not ((tries < 3 or random_word(&self.rng) & 1) and self.grant_wishes()):
                self.perturb()
            elif tries == 1:
                self.grant_later_wishes()
            if history.replay(&self.trial.script, self.world, &self.rng):
                self.attempt(self.trial)
                if self.trial.misses <= self.best.misses or not random_below(&self.rng, 32):
                    self.best, self.trial = self.trial, self.best
        self.keep_entry()
        if history.fitted > self.most_fitted:
            self.most_fitted = history.fitted
            self.work += REPLAYS_EARNED * history.fitted
        return True

    cdef int make_room(self) except -1:
        cdef History history = self.history
        if history.event_room >= history.event_count + MOST_EVENTS + self.machine.piles:
            return 0
        history.event_room = 2 * history.event_count + MOST_EVENTS + 1024
        history.events = <Event*>reallocate(history.events, history.event_room * sizeof(Event))
        history.pivots = <int32_t*>reallocate(history.pivots, history.event_room * sizeof(int32_t))
        history.variables = <int32_t*>reallocate(
            history.variables, (history.event_room + history.secrets) * sizeof(int32_t)
        )
        history.place_script(
            &self.best.script, reallocate(self.best.script.secrets, history.script_size())
        )
        history.place_script(
            &self.trial.script, reallocate(self.trial.script.secrets, history.script_size())
        )

    cdef void copy_best(self) noexcept:
        cdef Attempt* best = self.best
        cdef Attempt* trial = self.trial
        self.history.copy_script(&trial.script, &best.script)
        memcpy(trial.outcomes, best.outcomes, best.outcome_count * sizeof(int16_t))
        memcpy(trial.shown, best.shown, best.shown_count)
        trial.outcome_count, trial.read = best.outcome_count, best.read

    cdef int start_afresh(self) except -1:
        """Once the work is spent, it blames the attempt that came nearest."""
        cdef History history = self.history
        cdef Attempt* best = self.best
        if history.fitted == self.most_fitted:
            self.error = UnfitError(history.fitted, max(best.flaw, 0), best.detail)
            if best.flaw < 0:  # the rules themselves failed
                history.replay(&best.script, self.world, &self.rng)
                self.attempt(best, is_explained=True)
        if self.work < 0:
            raise self.error
        history.fitted = history.event_count = history.lacked_count = 0
        history.pivot_count = history.variable_count = self.needs_crossing = 0
        memcpy(self.world, self.machine.blank, self.machine.world_size)

    cdef void look_ahead(self) noexcept:
        cdef const Entry* later
        cdef Cards* named
        self.movers_later = self.others_later = no_cards()
        for i in range(self.history.fitted, self.history.size):
            later = &self.history.entries[i]
            named = &self.movers_later if later.seat == self.entry.seat else &self.others_later
            named[0] = either(named, &later.named)

    cdef int keep_entry(self) except -1:
        """The last attempt fitted, so the events past the end are its own."""
        cdef History history = self.history
        cdef Entry* entry = self.entry
        cdef const Event* event
        cdef int i
        cdef bint has_dice = False, is_hidden
        history.event_count, history.fitted = entry.last_event, history.fitted + 1
        if self.lessons > 0:
            retract(history, &self.best.script, history.lacked, entry.first_event)
        for i in range(entry.first_event, entry.last_event):
            event = &history.events[i]
            is_hidden = not pile_of(self.world, event.source).seen_by & history.me
            if event.act == ROLLED:
                history.variables[history.variable_count], has_dice = i, True
                history.variable_count += 1
            elif is_hidden and event.act != TAKEN:
                if history.fitted > 1 or self.needs_crossing:
                    history.pivots[history.pivot_count] = i
                    history.pivot_count += 1
            if event.act != ROLLED and event.seen_by & history.me:  # it may be lost sight of again
                self.needs_crossing |= not pile_of(self.world, event.target).seen_by & history.me
            elif event.act != ROLLED:
                self.needs_crossing |= history.fitted > 1
        if entry.secret >= 0 and not self.tie_arguments():
            history.variables[history.variable_count] = -1 - entry.secret
            history.variable_count += 1
        if history.fitted == history.size and not self.needs_crossing:
            history.pivot_count = 0
        if has_dice and not entry.is_complete and entry.first_count == entry.last_count:
            for i in range(TURN + 1, self.machine.numbers):
                if numbers_of(self.world)[i] != numbers_of(self.before)[i]:
                    if self.machine.number_seen_by[i] & history.me:
                        raise UnfitError(history.fitted - 1, UNLISTED_COUNT, i)

    cdef bint tie_arguments(self) noexcept:
        """Marks the events that moved a secret move's cards, so that the move follows them.

        Gives whether that settles every argument.
        """
        cdef Action action = self.best.script.secrets[self.entry.secret].action
        cdef const Argument* argument
        cdef Cards untied
        cdef Event* event
        cdef int i, place, card
        cdef bint is_settled = True
        for place in range(<int>MAX_ARGUMENTS):
            argument = &self.machine.verbs[action.code >> VERB_SHIFT].arguments[place]
            untied = action.cards if argument.kind == CARDS_ARGUMENT else no_cards()
            if argument.kind == CARD_ARGUMENT:
                put(&untied, action.code >> argument.shift & argument.mask)
            for i in range(self.entry.first_event, self.entry.last_event):
                event = &self.history.events[i]
                if event.act == NAMED and not event.argument:
                    card = copy_in(&self.machine.deck, &untied, self.best.script.cards[i])
                    if (
                        card >= 0
                        and pile_of(self.world, event.source).seen_by >> self.entry.seat & 1
                    ):
                        remove(&untied, card)
                        event.argument = place + 1
            if argument.kind == CARD_ARGUMENT or argument.kind == CARDS_ARGUMENT:
                is_settled &= first_card(untied) < 0
            else:
                is_settled &= not argument.kind
        return is_settled

    # One attempt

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

    cdef inline int miss(self, Attempt* made, int misses, int flaw, int detail) noexcept:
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

    cdef inline bint has_order(self, const Event* event) noexcept:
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

    # Changes to the trial

    cdef Cards newly_lacked(self) noexcept:
        cdef Cards lacked = no_cards()
        cdef int i
        for i in range(max(self.lessons, 0)):
            lacked = either(&lacked, &self.history.lacked[self.history.lacked_count - 1 - i])
        return lacked

    cdef bint grant_wishes(self) noexcept:
        """Gives whether anything was changed."""
        cdef const Attempt* best = self.best
        cdef Attempt* trial = self.trial
        cdef const Deck* deck = &self.machine.deck
        cdef Cards placed = no_cards(), wished = best.wished, pool, lacked = self.newly_lacked()
        cdef int i, card, other, changes = 0
        for i in range(best.shown_count):
            for _ in range(TRIES_A_WISH):
                card = random_card(without(&deck.copies[best.meant[i]], &placed), &self.rng)
                if card >= 0 and self.exchange(trial.shown[i], card):
                    put(&placed, card)
                    changes += 1
                    break

        other = pop_card(&wished)
        while other >= 0:
            pool = without(&trial.read, &placed)
            card = copy_in(deck, &pool, other)
            for _ in range(TRIES_A_WISH if card < 0 else 0):
                pool = common(&deck.copies[other], &best.hidden)
                card = random_card(without(&pool, &trial.read), &self.rng)
                pool = without(&trial.read, &placed)
                if card >= 0 and self.exchange(self.spare_card(pool, &self.movers_later), card):
                    changes += 1
                    break
            if card >= 0:
                put(&placed, card)
            other = pop_card(&wished)

        wished = common(&trial.read, &lacked)
        card = pop_card(&wished)
        while card >= 0:
            for _ in range(TRIES_A_WISH):
                pool = either(&trial.read, &lacked)
                pool = without(&best.hidden, &pool)
                if self.exchange(card, self.spare_card(pool, &self.others_later)):
                    changes += 1
                    break
            card = pop_card(&wished)
        return changes > 0

    cdef void grant_later_wishes(self) noexcept:
        """Hands the mover the cards that it names later, which spares a replay for each."""
        cdef Attempt* trial = self.trial
        cdef Cards wished = common(&self.movers_later, &self.best.hidden), spare
        wished = without(&wished, &trial.read)
        cdef int card = pop_card(&wished)
        while card >= 0 and not self.machine.deck.has_copies:
            for _ in range(TRIES_A_WISH):
                spare = without(&trial.read, &self.movers_later)
                if self.exchange(random_card(spare, &self.rng), card):
                    break
            card = pop_card(&wished)

    cdef int spare_card(self, Cards cards, const Cards* wanted) noexcept:
        """Draws one of some cards, and seldom one that is wanted where it is."""
        cdef Cards spare = without(&cards, wanted)
        cdef bint is_choosy = first_card(spare) >= 0 and random_below(&self.rng, 8)
        return random_card(spare if is_choosy else cards, &self.rng)

    cdef bint exchange(self, int one, int other) noexcept:
        """Has two cards be in each other's place as the newest entry begins, and all through it."""
        cdef Attempt* trial = self.trial
        cdef History history = self.history
        cdef int i
        if one < 0 or other < 0 or one == other:
            return False
        self.work -= 1 + history.event_count // EVENTS_SCANNED
        if not exchange_before(
            history, &trial.script, history.lacked, history.event_count, one, other
        ):
            return False
        for i in range(trial.outcome_count):
            if trial.outcomes[i] == one or trial.outcomes[i] == other:
                trial.outcomes[i] ^= one ^ other
        for i in range(self.best.shown_count):
            if trial.shown[i] == one or trial.shown[i] == other:
                trial.shown[i] ^= one ^ other
        exchange_members(&trial.read, one, other)
        if self.entry.secret >= 0:
            self.exchange_in(&trial.script.secrets[self.entry.secret].action, one, other)
        return True

    cdef void exchange_in(self, Action* action, int one, int other) noexcept:
        cdef const uint8_t* kind = self.machine.deck.kind
        cdef const Argument* argument
        exchange_members(&action.cards, one, other)
        for place in range(<int>MAX_ARGUMENTS):
            argument = &self.machine.verbs[action.code >> VERB_SHIFT].arguments[place]
            if argument.kind == CARD_ARGUMENT:
                if action.code >> argument.shift & argument.mask in (kind[one], kind[other]):
                    action.code ^= (kind[one] ^ kind[other]) << argument.shift

    cdef void redeal_unseen(self) noexcept:
        """Shuffles the cards that the newest entry dealt out of the seat's sight."""
        cdef Attempt* trial = self.trial
        cdef Cards left = self.best.unseen, faces = left
        cdef uint8_t face[MAX_CARDS]
        cdef int i, card = pop_card(&left)
        while card >= 0:
            face[card] = random_card(faces, &self.rng)
            remove(&faces, face[card])
            card = pop_card(&left)
        for i in range(trial.outcome_count):
            if trial.outcomes[i] >= 0 and holds(&self.best.unseen, trial.outcomes[i]):
                trial.outcomes[i] = face[trial.outcomes[i]]

    cdef void perturb(self) noexcept:
        cdef History history = self.history
        cdef Attempt* trial = self.trial
        cdef const Cards* lacked = history.lacked if random_below(&self.rng, 16) else NULL
        cdef Cards unwanted
        cdef int i, choice = random_below(&self.rng, 8)
        if self.best.flaw in (WRONG_TURN, WRONG_COUNT) and random_word(&self.rng) & 1:
            choice = 3  # neither says which of the hidden cards is amiss
        for i in range(trial.outcome_count):
            if trial.outcomes[i] < 0 and random_word(&self.rng) & 1:
                trial.outcomes[i], choice = -2 * MAX_CARDS, -1  # no die has that face: a new roll
        if choice < 0:
            return
        if choice < 2 and trial.outcome_count:
            i = random_below(&self.rng, trial.outcome_count)
            if trial.outcomes[i] >= 0:
                self.exchange(trial.outcomes[i], random_card(self.best.hidden, &self.rng))
        elif choice == 2 and self.entry.secret >= 0:
            trial.script.secrets[self.entry.secret].is_redrawn = True
        elif choice == 3:
            self.work -= WORK_OF_A_NEW_DEAL
            self.redeal_unseen()
            reshuffle(history, &trial.script, lacked, &self.rng)
            for _ in range(min(history.pivot_count, 8)):
                cross(history, &trial.script, lacked, &self.rng)
        elif choice == 5 and self.best.flaw == ILLEGAL and history.lacked_count:
            self.work -= WORK_OF_A_NEW_DEAL
            unwanted = self.newly_lacked()
            rematch(history, &trial.script, &trial.read, &self.best.wished, &unwanted)
        elif choice == 4:
            self.exchange(
                random_card(trial.read, &self.rng), random_card(self.best.hidden, &self.rng)
            )
        else:
            nudge(history, &trial.script, lacked, &self.rng)
