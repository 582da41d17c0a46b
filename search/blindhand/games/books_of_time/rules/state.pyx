"""A World as Python sees it. Nothing here checks its input: decoding.py has done so."""

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memset

from blindhand.games.books_of_time.components.component_tables cimport (
    CHRONICLE_LEAVES, COLOURS, GAP, HAND_SIZE, MAX_LEAVES, MAX_PAGES, MAX_SLOTS, UNKNOWN,
    ComponentTables, Goods, Stack, colour_of,
)
from blindhand.games.books_of_time.rules.legal cimport list_moves
from blindhand.games.books_of_time.rules.play cimport (
    begin_setup_bonus, effect_of, insert, pass_turn, play_move, play_within_turn, price_of,
)
from blindhand.games.books_of_time.rules.scoring cimport (
    Score, final_score, find_winners, pages_missing, track_points,
)
from blindhand.games.books_of_time.rules.world cimport (
    ACTIVATING, MAX_MOVES, MAX_PLAYERS, OFFER_SIZE, OVER, SETUP, SETUP_CHOICES, Book, Player, Step,
    ability, add_page, chronicle_benefit, copy_world, has_page, is_gap, mover_of, stack_of,
    turns_after_this,
)
from blindhand.search.rules cimport Move

from blindhand.games.books_of_time.rules.snapshot import (
    BookSnapshot,
    PlayerSnapshot,
    Snapshot,
    StepSnapshot,
)


cdef store(uint8_t* array, int room, items):
    if len(items) > room:
        raise ValueError(f"{len(items)} items do not fit in {room} places")
    memset(array, GAP, room)
    for index, item in enumerate(items):
        array[index] = item


cdef list fetch(const uint8_t* array, int count):
    return [array[index] for index in range(count)]


cdef list fetch_set(const uint32_t* pages):
    cdef int page
    return [page for page in range(MAX_PAGES) if has_page(pages, page)]


cdef load_player(const Tables* tables, Player* player, snapshot):
    cdef Book* book
    player.pens, player.paper, player.files, player.points = snapshot.goods
    store(player.board, MAX_SLOTS, snapshot.board)
    store(player.hand, HAND_SIZE, snapshot.hand)
    store(player.chosen, SETUP_CHOICES, snapshot.chosen)
    player.chosen_count = len(snapshot.chosen)
    for colour, source in enumerate(snapshot.books):
        book = &player.books[colour]
        store(book.leaves, MAX_LEAVES, source.leaves)
        book.size = len(source.leaves)
        book.turned, book.track = source.turned, source.track
        book.stack, book.tiles_gone = source.stack, source.tiles_gone
        for leaf in range(book.size):
            book.symbols[tables.pages[book.leaves[leaf]].symbol] += 1


cdef dump_player(const Tables* tables, const Player* player):
    cdef const Book* book
    books = []
    for colour in range(COLOURS):
        book = &player.books[colour]
        leaves = fetch(book.leaves, book.size)
        books.append(BookSnapshot(leaves, book.stack, book.turned, book.track, book.tiles_gone))
    return PlayerSnapshot(
        [player.pens, player.paper, player.files, player.points],
        books,
        fetch(player.board, tables.slot_count),
        fetch(player.hand, 0 if is_gap(player.hand[0]) else HAND_SIZE),
        fetch(player.chosen, player.chosen_count),
    )


cdef State scripted(State source, pages):
    """A copy in which `pages` come off the deck next."""
    cdef State state = source.copy()
    store(state.world.script, OFFER_SIZE + 1, pages)
    state.world.drawn, state.world.scripted, state.world.script_failed = 0, len(pages), False
    return state


cdef class State:
    """It never changes once it is made."""

    def __init__(self, components, snapshot):
        cdef World* world = &self.world
        cdef Step* step
        cdef ComponentTables compiled = components.compiled
        self.components, self.tables = components, &compiled.tables
        self.knows_deck, self.knows_chronicle = snapshot.knows_deck, snapshot.knows_chronicle
        self.knows_shuffles = snapshot.random_state is not None
        world.shuffler.state = snapshot.random_state or 0
        world.seats = len(snapshot.players)
        for seat, player in enumerate(snapshot.players):
            load_player(self.tables, &world.players[seat], player)
        world.plays_last_spread = snapshot.plays_last_spread
        world.rotates_start = snapshot.rotates_start
        world.phase, world.round = snapshot.phase, snapshot.round
        world.mover, world.start_seat = snapshot.mover, snapshot.start_seat
        store(world.chronicle, CHRONICLE_LEAVES, snapshot.chronicle)
        store(world.offer, OFFER_SIZE, snapshot.offer)
        store(world.deck, MAX_PAGES, list(reversed(snapshot.deck)))
        world.deck_size = len(snapshot.deck)
        for page in snapshot.discards:
            add_page(world.discards, page)
        world.action_taken, world.chronicle_used = snapshot.action_taken, snapshot.chronicle_used
        world.depth = len(snapshot.steps)
        for index, source in enumerate(snapshot.steps):
            step = &world.steps[index]
            step.kind, step.effect = source.kind, source.effect
            step.remaining, step.book = source.remaining, source.book
            for page in source.pages:
                add_page(step.pages, page)
            if step.kind == ACTIVATING:
                world.busy |= 1 << step.book

    cdef State copy(self):
        cdef State state = State.__new__(State)
        state.components, state.tables = self.components, self.tables
        state.knows_deck, state.knows_chronicle = self.knows_deck, self.knows_chronicle
        state.knows_shuffles = self.knows_shuffles
        copy_world(&state.world, &self.world)
        return state

    cdef State revealing(self, const World* world):
        """A state with the same components, on which all of `world` is known."""
        cdef State state = self.copy()
        copy_world(&state.world, world)
        state.knows_deck = state.knows_chronicle = state.knows_shuffles = True
        return state

    @property
    def snapshot(self):
        """Shared, so not to be changed; `dump` gives one that may be."""
        if self.cached_snapshot is None:
            self.cached_snapshot = self.dump()
        return self.cached_snapshot

    def dump(self):
        cdef const World* world = &self.world
        cdef const Step* step
        steps = []
        for index in range(world.depth):
            step = &world.steps[index]
            pages = fetch_set(step.pages)
            steps.append(StepSnapshot(step.kind, step.effect, step.remaining, step.book, pages))
        return Snapshot(
            players=[dump_player(self.tables, &world.players[seat]) for seat in range(world.seats)],
            phase=world.phase,
            mover=world.mover,
            start_seat=world.start_seat,
            plays_last_spread=<bint>world.plays_last_spread,
            rotates_start=<bint>world.rotates_start,
            round=world.round,
            chronicle=fetch(world.chronicle, CHRONICLE_LEAVES),
            offer=fetch(world.offer, OFFER_SIZE),
            deck=list(reversed(fetch(world.deck, world.deck_size))),
            discards=fetch_set(world.discards),
            action_taken=<bint>world.action_taken,
            chronicle_used=<bint>world.chronicle_used,
            steps=steps,
            knows_deck=self.knows_deck,
            knows_chronicle=self.knows_chronicle,
            random_state=world.shuffler.state if self.knows_shuffles else None,
        )

    @property
    def seats(self):
        return self.world.seats

    @property
    def to_move(self):
        return None if self.world.phase == OVER else self.world.mover

    @property
    def mover(self):
        """One part of `snapshot`, which costs less."""
        if self.cached_mover is None:
            self.cached_mover = dump_player(self.tables, mover_of(&self.world))
        return self.cached_mover

    @property
    def offer(self):
        return fetch(self.world.offer, OFFER_SIZE)

    @property
    def phase(self):
        return self.world.phase

    @property
    def turns_left(self):
        """For the seat to move, after this one."""
        return turns_after_this(&self.world)

    @property
    def is_under_way(self):
        """Whether a move of this turn has been made."""
        cdef const World* world = &self.world
        return world.action_taken + world.chronicle_used + mover_of(world).chosen_count > 0

    def knows_hand(self, int seat):
        return self.world.players[seat].hand[0] != UNKNOWN

    def legal_moves(self):
        cdef Move moves[MAX_MOVES]
        return [moves[index] for index in range(list_moves(self.tables, &self.world, moves))]

    def after(self, Move move):
        cdef Move moves[MAX_MOVES]
        cdef State state = self.copy()
        play_move(self.tables, &state.world, move, moves)
        return state

    def with_setup_bonus(self):
        """For a frontend that sends the moment at which the mover's set-up bonus falls due."""
        cdef Move moves[MAX_MOVES]
        cdef State state = self.copy()
        begin_setup_bonus(self.tables, &state.world, moves)
        return state

    def after_revealing(self, Move move, pages):
        """Plays a move within the turn, with `pages` coming off the deck first.

        Answers the state, whether the turn goes on, how many pages the move took off the deck,
        and whether those given were there to take.
        """
        cdef Move moves[MAX_MOVES]
        cdef State state = scripted(self, pages)
        cdef World* world = &state.world
        goes_on = play_within_turn(self.tables, world, move, moves) > 0
        world.scripted = 0
        return state, goes_on, world.drawn, not world.script_failed

    def after_passing(self, pages):
        """Goes on to the next seat from a turn that has ended. Set-up's end takes `pages`."""
        cdef Move moves[MAX_MOVES]
        cdef State state = scripted(self, pages)
        pass_turn(self.tables, &state.world, moves)
        state.world.scripted = 0
        return state, state.world.drawn, not state.world.script_failed

    def view(self, seat):
        cdef State state = self.copy()
        cdef World* world = &state.world
        cdef Player* player
        cdef int top = world.deck_size - 1
        state.knows_deck = state.knows_chronicle = state.knows_shuffles = False
        world.shuffler.state = 0
        memset(world.deck, UNKNOWN, MAX_PAGES)
        if top >= 0:
            world.deck[top] = self.tables.pages[self.world.deck[top]].same_front
        for leaf in range(world.round, CHRONICLE_LEAVES):
            world.chronicle[leaf] = UNKNOWN
        if world.round < CHRONICLE_LEAVES:
            leaf = world.round
            world.chronicle[leaf] = self.tables.leaves[self.world.chronicle[leaf]].same_front
        for other in range(world.seats if world.phase == SETUP else 0):
            player = &world.players[other]
            if other != seat:
                memset(player.hand, UNKNOWN, HAND_SIZE)
                store(player.chosen, SETUP_CHOICES, range(SETUP_CHOICES))
                if player.chosen_count < SETUP_CHOICES:
                    player.chosen_count = 0
        return state

    def price_of(self, Move move):
        cdef Goods price = price_of(self.tables, &self.world, move)
        return price.pens, price.paper, price.files, price.points

    def effect_of(self, Move move):
        return effect_of(self.tables, &self.world, move)

    def ability(self, int seat, int colour, int side):
        return ability(self.tables, &self.world.players[seat], colour, side)

    def chronicle_benefit(self, int side):
        return chronicle_benefit(self.tables, &self.world, side)

    def pages_missing(self, int seat, int colour, int tile, int page=GAP):
        """With `page` written where the book is open, if one is given."""
        cdef Player player = self.world.players[seat]
        cdef const Stack* stack = stack_of(self.tables, &player, colour)
        if page != GAP:
            insert(self.tables, &player, page)
        return pages_missing(self.tables, &player.books[colour], &stack.tiles[tile])

    def score(self, int seat):
        """Points, objectives, tracks and leftovers, if the game ended now."""
        cdef Score score = final_score(self.tables, &self.world.players[seat])
        return score.points, score.objectives, score.tracks, score.leftovers

    def track_points(self, int seat, int colour):
        return track_points(self.tables, &self.world.players[seat].books[colour], colour)

    def steps_to_top(self, int seat, int colour):
        return self.tables.colours[colour].top - self.world.players[seat].books[colour].track

    def unwritten(self, int colour):
        """How many pages of a colour are in no book."""
        cdef int i, count = 0, starting = self.tables.colours[colour].starting_count
        for i in range(self.tables.common_count):
            count += colour_of(self.tables.common[i]) == colour
        for i in range(self.world.seats):
            count -= self.world.players[i].books[colour].size - starting
        return count

    def leaders(self):
        cdef int totals[MAX_PLAYERS]
        cdef int winners = find_winners(self.tables, &self.world, totals)
        return [seat for seat in range(self.world.seats) if (winners >> seat) & 1]
