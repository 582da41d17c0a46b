"""The search's Rules over a card game, whose own code is reached through one entry point."""

cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from blindhand.cards.runtime.acts cimport act_table, shuffle
from blindhand.cards.runtime.world cimport (
    BAD_TURN, LARGEST_WORLD, MAX_MOVES, NO_FAULT, NO_MOVES, NONE, RAISED, READ_ALL, READ_TOP,
    Habits, habits_of, TURN, VERB_SHIFT, WORDS, Cards, Offer, Pile, Workspace, are_same,
    first_copies, numbers_of, order_of, pile_of, put,
)
from blindhand.search.bits cimport (
    Bits, count_bits, has_bit, isolate_nth_bit, lowest_bit, pop_lowest_bit
)
from blindhand.search.memory cimport allocate_zeros
from blindhand.search.rng cimport random_below, random_word, scramble
from blindhand.search.rules cimport GAME_OVER, MAX_SEATS, Outcome

cdef extern from *:
    """
    /* It is large, so a thread gets one only when it first needs it. */
    static pthread_key_t bh_workspace_key;
    static __thread void *bh_workspace;
    static inline void *bh_own_workspace(size_t size) {
        if (__builtin_expect(!bh_workspace, 0)) {
            if (!(bh_workspace = malloc(size))) abort();
            pthread_setspecific(bh_workspace_key, bh_workspace);
        }
        return bh_workspace;
    }
    static int bh_start_workspaces(void) { return pthread_key_create(&bh_workspace_key, free); }
    """
    void* own_workspace "bh_own_workspace" (size_t size) noexcept nogil
    int start_workspaces "bh_start_workspaces" ()

cdef extern from "<pthread.h>":
    pass

start_workspaces()

cdef Move HASHED = 1 << 30  # a Move is a code, or this plus a hash if it takes several cards
cdef int64_t FUEL = 20_000_000  # turns of loops in one call


cdef void enter(World* world) noexcept nogil:
    world.workspace = <Workspace*>own_workspace(sizeof(Workspace))


cdef inline void choose_at_random(World* world, Action* action) noexcept nogil:
    cdef const Offer* offer = world.workspace.offers
    cdef int n = random_below(&world.rng, world.workspace.moves)
    while n >= count_bits(offer.bits):
        n -= count_bits(offer.bits)
        offer += 1
    if offer.move >= HASHED:
        action.cards = offer.first.cards
    action.code = offer.first.code + lowest_bit(isolate_nth_bit(offer.bits, n))


cdef void forget_reads(World* world) noexcept nogil:
    cdef int number
    world.secrets_read = world.surprised = 0
    for number in range(world.pile_count):
        pile_of(world, number).read = 0


cdef Seats blind_seats(const World* world) noexcept nogil:
    cdef Seats seats = world.secrets_read
    cdef const Pile* pile
    cdef int number
    for number in range(world.pile_count):
        pile = pile_of(world, number)
        if pile.read & (READ_ALL if pile.shows_top else READ_ALL | READ_TOP):
            seats |= ~pile.seen_by
    return seats & world.everyone


cdef inline void prepare(World* world, int64_t code) noexcept nogil:
    world.fault, world.fuel, world.workspace.list_bytes = NO_FAULT, FUEL, 0
    world.is_read_only = code < 0 and code != START
    if code == LIST_MOVES:
        world.workspace.offers_made = world.workspace.moves = 0


cdef inline int conclude(World* world, bint has_failed) noexcept nogil:
    """Gives the fault of the call that has just ended."""
    cdef int turn = numbers_of(world)[TURN]
    if has_failed:
        world.fault = world.fault or RAISED
    elif <unsigned int>turn >= <unsigned int>world.players and turn != NONE:
        world.fault = BAD_TURN
    return world.fault


@cython.final
cdef class Machine(Rules):
    def __init__(self, plan, size_t entry_point, interpreter):
        """`plan` is a TablePlan. `interpreter` runs the rules uncompiled, and words faults."""
        cdef int i, card
        self.entry_point, self.interpreter = <EntryPoint>entry_point, interpreter
        self.players, self.max_moves, self.holds_gil = plan.players, MAX_MOVES, not entry_point
        self.piles, self.numbers = len(plan.piles), len(plan.numbers)
        self.move_cap, self.has_own_wins = plan.move_cap, plan.has_own_wins

        self.deck.size, self.deck.words = len(plan.kinds), (len(plan.kinds) + 63) // 64
        for card, kind in enumerate(plan.kinds):
            self.deck.kind[card] = kind
            self.deck.has_copies |= kind != card
            put(&self.deck.copies[kind], card)
        for card in range(self.deck.size):
            self.deck.copies[card] = self.deck.copies[self.deck.kind[card]]
        for card, suit in enumerate(plan.suits):
            self.deck.suit[card] = suit
        self.suits, self.roles = len(plan.suit_words), len(plan.role_slots)
        for i, word in enumerate(plan.suit_words):
            self.suit_words[i] = word
        for i, slot in enumerate(plan.role_slots):
            self.role_slots[i] = slot
        for i, (is_secret, arguments) in enumerate(plan.verbs):
            self.verbs[i].is_secret = is_secret
            for place, (kind, shift, bits) in enumerate(arguments):
                self.verbs[i].arguments[place] = Argument(kind, shift, (1 << bits) - 1)
                self.verbs[i].takes_cards |= kind == CARDS_ARGUMENT
            self.has_sets |= self.verbs[i].takes_cards

        cdef World* world = <World*>allocate_zeros(LARGEST_WORLD)
        cdef Pile* pile
        self.blank, world.deck, world.acts = world, &self.deck, act_table()
        world.players, world.everyone = self.players, (2 << self.players) - 1
        world.is_tracked = True
        world.numbers_at = <char*>pile_of(world, self.piles) - <char*>world
        world.pile_count = self.piles
        world.known_at = world.numbers_at + self.numbers * sizeof(int32_t)
        self.world_size = world.known_at + self.deck.size * sizeof(Seats)
        for i, (seen_by, is_ordered, shows_top) in enumerate(plan.piles):
            pile = pile_of(world, i)
            pile.seen_by, pile.shows_top = seen_by, shows_top
            if is_ordered:
                pile.order, self.world_size = self.world_size, self.world_size + self.deck.size
        world.habits_at = (self.world_size + 7) & ~7
        self.world_size = world.habits_at + self.players * sizeof(Habits)
        for i, (seen_by, value) in enumerate(plan.numbers):
            self.number_seen_by[i], numbers_of(world)[i] = seen_by, value
        pile = pile_of(world, 0)
        for card in range(self.deck.size):
            put(&pile.cards, card)
            if pile.order:
                order_of(world, pile)[card] = card
        pile.size = self.deck.size

    def __dealloc__(self):
        free(self.blank)

    # Calls that may fail

    cdef inline int call(self, World* world, int64_t code, void* data) except -1 nogil:
        cdef EntryPoint entry_point = self.entry_point
        prepare(world, code)
        if entry_point == NULL:
            return conclude(world, self.interpret(world, code, data))
        return conclude(world, entry_point(world, code, data))

    cdef int interpret(self, World* world, int64_t code, void* data) except -1 nogil:
        with gil:
            return self.interpreter.fails(<size_t>world, code, <size_t>data)

    cdef int try_start(self, World* world) except -1 nogil:
        world.is_read_only = False
        return world.fault if shuffle(world, pile_of(world, 0)) else self.call(world, START, NULL)

    cdef inline int try_listing(self, World* world) except -1 nogil:
        if not self.call(world, LIST_MOVES, NULL):
            if not world.workspace.moves:
                world.fault = NO_MOVES
            elif self.has_sets:
                self.number_sets(world)
        return world.fault

    cdef inline int try_move(self, World* world, const Action* action) except -1 nogil:
        cdef int mover = numbers_of(world)[TURN]
        cdef uint64_t seen
        cdef Cards cards
        world.length += 1
        if world.is_tracked:
            seen = <uint64_t>world.length << 32 | action.code
            if self.verbs[action.code >> VERB_SHIFT].takes_cards:
                cards = first_copies(&self.deck, action.cards)
                seen = hash_cards(seen, &cards)
            if self.verbs[action.code >> VERB_SHIFT].is_secret:
                world.seat_saw[mover] += scramble(seen)
                seen = <uint64_t>world.length << 32 | action.code >> VERB_SHIFT
            world.all_saw += scramble(seen + 1)
            self.note_habits(world, action)
        return self.call(world, action.code, <void*>&action.cards)

    cdef void note_habits(self, World* world, const Action* action) noexcept nogil:
        cdef Habits* habits = habits_of(world, numbers_of(world)[TURN])
        cdef const Verb* verb = &self.verbs[action.code >> VERB_SHIFT]
        cdef int i, role, suit, card = -1
        habits.last_verb = 1 + (action.code >> VERB_SHIFT)
        for i in range(<int>MAX_ARGUMENTS - 1, -1, -1):
            if verb.arguments[i].kind == CARD_ARGUMENT:
                card = action.code >> verb.arguments[i].shift & verb.arguments[i].mask
        if card < 0 or verb.is_secret:
            return
        habits.last_card = 1 + card
        put(&habits.played, card)
        for role in range(self.roles):
            for suit in range(self.suits):
                if numbers_of(world)[self.role_slots[role]] == self.suit_words[suit]:
                    habits.strayed[role] |= (suit != self.deck.suit[card]) << suit

    cdef void number_sets(self, World* world) noexcept nogil:
        """Gives each move of several cards a number of its own, and drops any offered twice."""
        cdef Workspace* space = world.workspace
        cdef int16_t table[2 * MAX_MOVES]  # of offers, by their numbers
        cdef int i, slot, size = 16
        cdef Offer* offer
        cdef const Offer* other
        cdef Cards cards, others
        while size < 2 * space.offers_made:
            size *= 2
        memset(table, -1, size * sizeof(int16_t))
        for i in range(space.offers_made):
            offer = &space.offers[i]
            if not self.verbs[offer.first.code >> VERB_SHIFT].takes_cards:
                continue
            cards = first_copies(&self.deck, offer.first.cards)
            offer.move = HASHED | hash_cards(offer.first.code, &cards) & (HASHED - 1)
            slot = offer.move & (size - 1)
            while offer.bits and table[slot] >= 0:
                other = &space.offers[table[slot]]
                others = first_copies(&self.deck, other.first.cards)
                if other.first.code == offer.first.code and are_same(&cards, &others):
                    offer.bits, space.moves = 0, space.moves - 1
                elif other.move == offer.move:
                    offer.move = HASHED | (offer.move + 1) & (HASHED - 1)
                slot = (slot + 1) & (size - 1)
            if offer.bits:
                table[slot] = i

    cdef bint find(self, const World* world, Action* action) noexcept nogil:
        cdef const Offer* offer
        cdef Cards wanted, offered
        cdef int i
        cdef bint takes_cards = self.verbs[action.code >> VERB_SHIFT].takes_cards
        if takes_cards:
            wanted = first_copies(&self.deck, action.cards)
        for i in range(world.workspace.offers_made):
            offer = &world.workspace.offers[i]
            if not takes_cards:
                if offer.first.code == action.code & ~63:
                    return has_bit(offer.bits, action.code & 63)
            elif offer.first.code == action.code:
                offered = first_copies(&self.deck, offer.first.cards)
                if are_same(&wanted, &offered):
                    action.cards = offer.first.cards
                    return True
        return False

    # Calls that raise

    cdef int explain(self, World* before, int64_t code, void* data, World* failed) except -1 nogil:
        """Makes the same call again uncompiled, which shows the author's line."""
        cdef int fault = failed.fault, loop = failed.loop
        before.fault, before.is_read_only = NO_FAULT, code < 0 and code != START
        before.tape, before.workspace.offers_made, before.workspace.moves = NULL, 0, 0
        with gil:
            self.interpreter.explain(<size_t>before, code, <size_t>data, fault, loop)

    cdef int deal(self, World* world, Rng* rng) except -1 nogil:
        memcpy(world, self.blank, self.world_size)
        enter(world)
        world.rng.state = random_word(rng)
        cdef World* before = <World*>memcpy(world.workspace.spare, world, self.world_size)
        if self.try_start(world):
            shuffle(before, pile_of(before, 0))
            self.explain(before, START, NULL, world)

    cdef inline int gather(self, World* world) except -1 nogil:
        enter(world)
        if self.try_listing(world):
            self.explain(world, LIST_MOVES, NULL, world)

    cdef inline int apply(self, World* world, const Action* action, Rng* rng) except -1 nogil:
        enter(world)
        world.rng.state = random_word(rng)
        memcpy(world.workspace.spare, world, self.world_size)
        if self.try_move(world, action):
            self.explain(<World*>world.workspace.spare, action.code, <void*>&action.cards, world)

    cdef inline int action_of(self, World* world, Move move, Action* action) except -1 nogil:
        if move >= HASHED:
            self.gather(world)
        return self.offered_action(world, move, action)

    cdef inline int offered_action(
        self, const World* world, Move move, Action* action
    ) except -1 nogil:
        cdef int i
        action.code = move
        if move < HASHED:
            return 0
        for i in range(world.workspace.offers_made):
            if world.workspace.offers[i].move == move and world.workspace.offers[i].bits:
                action[0] = world.workspace.offers[i].first
                return 0
        with gil:
            self.interpreter.blame_hidden_cards()

    # Rules

    cdef int to_move(self, const void* world) except -2 nogil:
        cdef int turn = numbers_of(<const World*>world)[TURN]
        return GAME_OVER if turn == NONE else turn

    cdef int list_moves(self, const void* world, Move* moves) except -1 nogil:
        cdef int i, count = 0
        cdef Bits bits
        self.gather(<World*>world)
        cdef const Workspace* space = (<const World*>world).workspace
        for i in range(space.offers_made):
            bits = space.offers[i].bits
            while bits:
                moves[count] = space.offers[i].move + pop_lowest_bit(&bits)
                count += 1
        return count

    cdef int advance(self, void* world, Move move, Rng* rng) except -1 nogil:
        cdef Action action
        self.action_of(<World*>world, move, &action)
        self.apply(<World*>world, &action, rng)

    cdef int64_t play(self, void* world, Move move, int observer, Rng* rng) except -1 nogil:
        self.advance(world, move, rng)
        return self.knowledge(world, observer)

    cdef int64_t knowledge(self, const void* world, int seat) except -1 nogil:
        cdef const World* game = <const World*>world
        cdef uint64_t seen = game.all_saw + game.seat_saw[seat]
        cdef int slot
        for slot in range(self.numbers):
            if self.number_seen_by[slot] >> seat & 1:
                seen = seen * 0x9E3779B97F4A7C15ULL + <uint64_t>numbers_of(game)[slot]
        return scramble(seen) >> 1 | 1

    cdef int play_out_randomly(self, void* world, Rng* rng) except -1 nogil:
        cdef World* game = <World*>world
        cdef World* start
        cdef Action action
        enter(game)
        game.rng.state, game.is_tracked = random_word(rng), False
        start = <World*>memcpy(game.workspace.spare, game, self.world_size)
        if not self.play_to_the_end(game, &action):
            return numbers_of(game)[TURN] == NONE
        while start.length < game.length - 1 or start.length < game.length and game.is_read_only:
            self.try_listing(start)  # the same moves again, up to the call that failed
            choose_at_random(start, &action)
            self.try_move(start, &action)
        if game.is_read_only:
            self.explain(start, LIST_MOVES, NULL, game)
        self.try_listing(start)
        choose_at_random(start, &action)
        self.explain(start, action.code, &action.cards, game)

    cdef inline int play_to_the_end(self, World* world, Action* action) except -1 nogil:
        """Compiled rules go round the first loop, which is the second with nothing to spare."""
        cdef EntryPoint entry_point = self.entry_point
        cdef const int32_t* turn = numbers_of(world) + TURN
        cdef int cap = self.move_cap if entry_point != NULL and not self.has_sets else 0
        while turn[0] != NONE and world.length < cap:
            prepare(world, LIST_MOVES)
            if entry_point(world, LIST_MOVES, NULL) or not world.workspace.moves:
                break
            choose_at_random(world, action)
            world.length, world.is_read_only = world.length + 1, False
            if conclude(world, entry_point(world, action.code, NULL)):
                return world.fault
        while turn[0] != NONE and world.length < self.move_cap:
            if self.try_listing(world):
                return world.fault
            choose_at_random(world, action)
            if self.try_move(world, action):
                return world.fault
        return NO_FAULT

    cdef int score(self, const void* world, Outcome* outcome) except -1 nogil:
        cdef World* game = <World*>world
        cdef double results[MAX_SEATS]
        cdef int seat, leaders = 0
        enter(game)
        if self.call(game, SCORE, results):
            self.explain(game, SCORE, results, game)
        cdef double best = results[0]
        for seat in range(self.players):
            outcome.scores[seat], best = results[seat], max(best, results[seat])
        for seat in range(self.players):
            outcome.wins[seat] = results[seat] == best
            leaders += results[seat] == best
        if self.has_own_wins and numbers_of(game)[TURN] == NONE:
            if self.call(game, WINS, results):
                self.explain(game, WINS, results, game)
            for seat in range(self.players):
                outcome.wins[seat] = results[seat] != 0
        elif leaders == self.players:
            for seat in range(self.players):
                outcome.wins[seat] = 0.5


cdef inline uint64_t hash_cards(uint64_t seed, const Cards* cards) noexcept nogil:
    for word in range(<int>WORDS):
        seed = scramble(seed + 1) ^ cards.words[word]
    return scramble(seed)
