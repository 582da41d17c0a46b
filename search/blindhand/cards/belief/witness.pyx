"""Finds a first script that fits a history, one entry at a time.

An entry that does not fit says what it wishes were otherwise: this card here, none of those there.
The past is changed to suit, or at random, and is replayed until the entry fits. The cards that
later entries name guide those changes, and a search that is stuck starts afresh.
"""

cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t
from libc.string cimport memcpy

from blindhand.cards.belief.attempts cimport (
    EVENTS_SCANNED, ILLEGAL, UNLISTED_COUNT, WRONG_COUNT, WRONG_TURN, Attempt, Judge
)
from blindhand.cards.belief.history cimport MOST_EVENTS, Entry, History, Secret
from blindhand.cards.belief.proposals cimport (
    cross, exchange_before, nudge, rematch, reshuffle, retract
)
from blindhand.cards.runtime.machine cimport CARD_ARGUMENT, CARDS_ARGUMENT, MAX_ARGUMENTS, Argument
from blindhand.cards.runtime.table cimport copy_of
from blindhand.cards.runtime.world cimport (
    MAX_CARDS, NAMED, ROLLED, TAKEN, TOLD, TURN, VERB_SHIFT, Action, Cards, Deck, Event, common,
    copy_in, count_cards, either, first_card, holds, last_card, no_cards, nth_card, numbers_of,
    pile_of, pop_card, put, remove, without,
)
from blindhand.search.memory cimport allocate, reallocate
from blindhand.search.rng cimport Rng, random_below, random_word

cdef int TRIES_A_WISH = 8
cdef int WORK_OF_A_NEW_DEAL = 30
cdef int REPLAYS_EARNED = 8  # by each entry that fits, so that a long game gets more work
cdef double FIRST_PATIENCE = 60, PATIENCE_GROWTH = 1.1  # in attempts at one entry, by start


class UnfitError(Exception):
    """No script fits. Its arguments are the entry, its Flaw, and the pile, card or slot. For an
    illegal move, the last is instead a Table that fits the entries before it."""


cdef inline int random_card(Cards cards, Rng* rng) noexcept nogil:
    cdef int count = count_cards(cards)
    return nth_card(&cards, random_below(rng, count)) if count else -1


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
cdef class Finder(Judge):
    cdef bint needs_crossing
    cdef Cards movers_later, others_later  # the cards that they name, from the newest entry on
    cdef int most_fitted  # in any start
    cdef object error  # the UnfitError of the entry after those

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
            self.error = UnfitError(history.fitted, best.flaw, best.detail)
            if best.flaw <= ILLEGAL:
                history.replay(&best.script, self.world, &self.rng)
                self.error = UnfitError(history.fitted, ILLEGAL, copy_of(self.machine, self.world))
            if best.flaw < 0:  # the rules themselves failed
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
        if entry.secret < 0:
            self.mark_told()
        elif not self.tie_arguments():
            history.variables[history.variable_count] = -1 - entry.secret
            history.variable_count += 1
        if history.fitted == history.size and not self.needs_crossing:
            history.pivot_count = 0
        if has_dice and not entry.is_complete and entry.first_count == entry.last_count:
            for i in range(TURN + 1, self.machine.numbers):
                if numbers_of(self.world)[i] != numbers_of(self.before)[i]:
                    if self.machine.number_seen_by[i] & history.me:
                        raise UnfitError(history.fitted - 1, UNLISTED_COUNT, i)

    cdef int mark_told(self) except -1:
        """A card that passes between two other hands is as good as seen, if the move names it."""
        cdef Cards named = self.entry.named
        cdef Event* event
        cdef int i, card, copy
        for i in range(self.entry.first_event, self.entry.last_event):
            event, card = &self.history.events[i], self.best.script.cards[i]
            copy = copy_in(&self.machine.deck, &named, card) if event.act == NAMED else -1
            if copy >= 0:
                remove(&named, copy)
                if not event.seen_by & self.history.me and not self.goes_anyway(card, event.target):
                    event.argument, self.history.has_told_cards = TOLD, True

    cdef bint goes_anyway(self, int card, int target) except -1:
        """Gives whether a card would have gone to a pile had the move named other cards."""
        cdef const Deck* deck = &self.machine.deck
        cdef Action action = Action(self.entry.action.code, no_cards())
        cdef const Argument* argument
        cdef int other = deck.kind[(last_card(deck.copies[card]) + 1) % deck.size]
        for place in range(<int>MAX_ARGUMENTS):
            argument = &self.machine.verbs[action.code >> VERB_SHIFT].arguments[place]
            if argument.kind == CARD_ARGUMENT:
                action.code &= ~(argument.mask << argument.shift)
                action.code |= other << argument.shift
        memcpy(self.probe, self.before, self.machine.world_size)
        if self.machine.try_move(self.probe, &action):
            return False
        return holds(&pile_of(self.probe, target).cards, card)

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
