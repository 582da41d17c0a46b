"""One seat's history in compiled form. history.pxd describes it."""

cimport cython
from libc.stdlib cimport free
from libc.string cimport memcpy

from blindhand.cards.runtime.machine cimport CARDS_ARGUMENT, Argument, enter
from blindhand.cards.runtime.table cimport action_from_int, action_to_int
from blindhand.cards.runtime.world cimport (
    DEALT, ROLLED, SHUFFLED, TURN, VERB_SHIFT, Offer, Tape, are_same, cards_from_int, first_copies,
    no_cards, numbers_of, pile_of, put,
)
from blindhand.search.bits cimport Bits, pop_lowest_bit
from blindhand.search.memory cimport allocate_zeros
from blindhand.search.rng cimport random_below


@cython.final
cdef class History:
    def __init__(self, Machine machine not None, int seat, entries, int last_turn):
        """Each entry has been checked against the game's layout."""
        cdef Entry* entry
        cdef int index, sights = 0, counts = 0
        self.machine, self.seat, self.me, self.size = machine, seat, 1 << seat, len(entries)
        self.entries = <Entry*>allocate_zeros(self.size * sizeof(Entry))
        self.sights = <Sight*>allocate_zeros(
            sum([len(it.sights) for it in entries]) * sizeof(Sight)
        )
        self.counts = <Count*>allocate_zeros(
            sum([len(it.counts) for it in entries]) * sizeof(Count)
        )
        for index, given in enumerate(entries):
            entry = &self.entries[index]
            mover, action, entry.verbs, is_secret, named, seen, counted, entry.is_complete = given
            if index:
                entry.seat = self.entries[index - 1].turn = mover
                entry.action, entry.named = action_from_int(action), cards_from_int(named)
            entry.turn, entry.secret = last_turn, self.secrets if is_secret else -1
            self.secrets += is_secret
            entry.first_sight, entry.first_count = sights, counts
            for first_pile, last_pile, card in seen:
                self.sights[sights] = Sight(first_pile, last_pile, card)
                sights += 1
            for slot, value in counted:
                self.counts[counts] = Count(slot, value)
                counts += 1
            entry.last_sight, entry.last_count = sights, counts

    def __dealloc__(self):
        free(self.entries)
        free(self.sights)
        free(self.counts)
        free(self.events)
        free(self.lacked)
        free(self.pivots)
        free(self.variables)
        free(self.witness.secrets)

    cdef size_t script_size(self) noexcept nogil:
        return self.secrets * sizeof(Secret) + ((self.event_room + 7) & ~7)

    cdef void place_script(self, Script* script, void* memory) noexcept nogil:
        script.secrets, script.cards = <Secret*>memory, <uint8_t*>(<Secret*>memory + self.secrets)

    cdef void copy_script(self, Script* target, const Script* source) noexcept nogil:
        memcpy(target.secrets, source.secrets, self.secrets * sizeof(Secret) + self.event_count)
        target.weight = source.weight

    cdef bint have_same_value(
        self, const Script* one, const Script* other, int variable
    ) noexcept nogil:
        cdef int which = self.variables[variable]
        if which >= 0:
            return one.cards[which] == other.cards[which]
        cdef const Action* first = &one.secrets[-1 - which].action
        cdef const Action* second = &other.secrets[-1 - which].action
        return first.code == second.code and are_same(&first.cards, &second.cards)

    cdef double replay(self, Script* script, World* world, Rng* rng) except -1 nogil:
        cdef Tape tape = Tape(self.events, script.cards, 0, 0, 0, False, NULL, 0, 1)
        cdef int32_t before[MAX_COUNTS]
        cdef const Entry* entry
        cdef Secret* secret
        cdef Action action
        cdef double factor = 1
        cdef int index, slot, choices, verb_moves
        cdef bint fits = True
        memcpy(world, self.machine.blank, self.machine.world_size)
        enter(world)
        world.tape = &tape
        for index in range(self.fitted):
            entry, fits = &self.entries[index], False
            tape.at = tape.move_start = entry.first_event
            tape.end = entry.last_event
            if entry.is_complete:
                self.read_counts(world, before)
            if index == 0:
                if self.machine.try_start(world):
                    break
            else:
                if self.machine.try_listing(world):
                    break
                action = entry.action
                if entry.secret >= 0:
                    secret = &script.secrets[entry.secret]
                    choices = secret.choices
                    verb_moves = self.choose_secret(entry, script, world, rng)
                    if not verb_moves:
                        break
                    if secret.is_redrawn:
                        factor *= secret.choices / <double>choices
                    action, secret.is_redrawn = secret.action, False
                    tape.weight /= verb_moves
                if not self.machine.find(world, &action) or self.machine.try_move(world, &action):
                    break
            if (
                tape.at != tape.end or entry.turn != UNKNOWN
                and entry.turn != numbers_of(world)[TURN]
            ):
                break
            if entry.is_complete or entry.first_count != entry.last_count:
                if self.wrong_counts(entry, before, world, &slot):
                    break
            fits = True
        world.tape, script.weight = NULL, tape.weight
        return factor if fits else 0

    cdef int choose_secret(
        self, const Entry* entry, Script* script, World* world, Rng* rng
    ) noexcept nogil:
        """Brings a secret move up to date with its script. Gives how many legal moves share its
        verb, or 0 if none of them fits."""
        cdef Secret* secret = &script.secrets[entry.secret]
        cdef int i, card, verb = entry.action.code >> VERB_SHIFT, verb_moves = 0, tied = 0
        cdef const Argument* argument
        cdef Cards cards = no_cards(), offered
        cdef bint are_cards_tied = False, takes_cards = self.machine.verbs[verb].takes_cards
        for i in range(entry.first_event, entry.last_event):
            if self.events[i].argument:
                argument = &self.machine.verbs[verb].arguments[self.events[i].argument - 1]
                card = script.cards[i]
                if argument.kind == CARDS_ARGUMENT:
                    put(&cards, card)
                    are_cards_tied = True
                else:
                    tied |= argument.mask << argument.shift
                    secret.action.code &= ~(argument.mask << argument.shift)
                    secret.action.code |= world.deck.kind[card] << argument.shift
        if are_cards_tied:
            secret.action.cards = cards = first_copies(world.deck, cards)

        cdef const Offer* offer
        cdef Bits bits
        cdef int code, wanted = secret.action.code
        secret.choices = 0
        for i in range(world.workspace.offers_made):
            offer = &world.workspace.offers[i]
            bits = offer.bits if offer.first.code >> VERB_SHIFT == verb else 0
            if are_cards_tied and bits:
                offered = first_copies(world.deck, offer.first.cards)
            while bits:
                code, verb_moves = offer.first.code + pop_lowest_bit(&bits), verb_moves + 1
                if (code ^ wanted) & tied or are_cards_tied and not are_same(&cards, &offered):
                    continue
                secret.choices += 1
                if secret.is_redrawn and not random_below(rng, secret.choices):
                    secret.action = Action(code, offer.first.cards if takes_cards else cards)
        return verb_moves if secret.choices else 0

    def witness_game(self):
        if self.witness.secrets == NULL:
            raise ValueError("no world is known to fit this history")
        return self.game_of(&self.witness)

    cdef list game_of(self, const Script* script):
        """Lists each entry's action, which is None for the deal, and the outcomes of its chance."""
        cdef const Entry* entry
        cdef Action action
        game = []
        for index in range(self.size):
            entry = &self.entries[index]
            action = script.secrets[entry.secret].action if entry.secret >= 0 else entry.action
            outcomes = [
                script.cards[i]
                for i in range(entry.first_event, entry.last_event)
                if self.events[i].act in (DEALT, SHUFFLED, ROLLED)
            ]
            game.append((action_to_int(&action) if index else None, outcomes))
        return game

    cdef void read_counts(self, const World* world, int32_t* counts) noexcept nogil:
        cdef int pile
        memcpy(counts, numbers_of(world), self.machine.numbers * sizeof(int32_t))
        for pile in range(self.machine.piles):
            counts[self.machine.numbers + pile] = pile_of(world, pile).size

    cdef int wrong_counts(
        self, const Entry* entry, const int32_t* before, const World* world, int* slot
    ) noexcept nogil:
        """Counts the numbers and sizes that are not as an entry says, and names one of them."""
        cdef int32_t now[MAX_COUNTS]
        cdef const Count* count
        cdef int i, wrong = 0, numbers = self.machine.numbers
        self.read_counts(world, now)
        for i in range(entry.first_count, entry.last_count):
            count = &self.counts[i]
            if now[count.slot] != count.value:
                wrong, slot[0] = wrong + 1, count.slot
            if entry.is_complete:
                now[count.slot] = before[count.slot]
        for i in range(TURN + 1, numbers + self.machine.piles if entry.is_complete else 0):
            if now[i] != before[i] and (i >= numbers or self.machine.number_seen_by[i] & self.me):
                wrong, slot[0] = wrong + 1, i
        return wrong
