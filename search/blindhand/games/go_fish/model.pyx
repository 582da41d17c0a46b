"""Go Fish as the search sees it."""

cimport cython
from libc.math cimport logf
from libc.stdint cimport uint32_t, uint64_t

from blindhand.games.go_fish.policy cimport (
    SURE_BOOK,
    Outlook,
    Prospect,
    Weights,
    best_ask,
    prospect_of,
    rate_ask,
    survey,
)
from blindhand.games.go_fish.random_play cimport play_plainly, play_randomly
from blindhand.games.go_fish.record cimport Record, note_ask, note_draw, note_lay, start_record
from blindhand.games.go_fish.rules cimport (
    MOVE_CAP,
    NO_RANK,
    RANKS,
    Sequel,
    Table,
    count_of,
    list_asks,
    one_card,
)
from blindhand.games.go_fish.walk cimport Shuffle, Walk
from blindhand.games.go_fish.world cimport World, is_settled, judge_table, play_move, read_weights
from blindhand.search.model cimport GAME_OVER, Model, Move, Outcome
from blindhand.search.rng cimport Rng, random_fraction, random_word, scramble, seeded

from blindhand.games.go_fish.events import Ask, Draw


@cython.final
cdef class GoFishModel(Model):
    cdef Walk walk
    cdef World known  # without the unseen cards
    cdef Weights weights
    cdef public float whim  # noise in the ratings of first guesses

    def __init__(self, view, reading, Walk walk not None, bytes weights):
        """`reading` is of the view's log, and `walk` is over the shuffles that fit it."""
        cdef int seat, rank
        if not walk.is_possible:
            raise ValueError("no shuffle fits the evidence")
        read_weights(&self.weights, weights)
        self.walk, self.players, self.seat = walk, walk.players, view.viewer
        self.move_codes = self.players * RANKS
        self.max_moves = (self.players - 1) * RANKS
        self.world_size, self.sampler_size = sizeof(World), sizeof(Shuffle)
        self.race_width = 10
        self.race_margin = SURE_BOOK // 2  # so a sure book needs no search
        self.head_start = 0.7

        self.known.table.players = self.players
        self.known.table.mover = GAME_OVER if view.mover is None else view.mover
        self.known.record.doubt = self.weights.doubt
        for seat in range(self.players):
            self.known.table.books[seat] = len(view.laid[seat])
            for rank, count in enumerate(reading.evidence.shown[seat]):
                self.known.table.hands[seat] += <int>count * one_card(rank)
            start_record(&self.known.record, seat, reading.course.sizes[seat])
        recall(&self.known.record, view.log[reading.course.first_ask:])

    cdef void start_sampling(self, void* sampler, Rng* rng) noexcept nogil:
        self.walk.start(<Shuffle*>sampler, rng)

    cdef void sample(self, void* sampler, void* world, Rng* rng) noexcept nogil:
        (<World*>world)[0] = self.known
        self.walk.deal(<Shuffle*>sampler, <Table*>world, rng)

    cdef int to_move(self, const void* world) noexcept nogil:
        return (<Table*>world).mover

    cdef int list_moves(self, const void* world, Move* moves) noexcept nogil:
        return 0 if (<Table*>world).mover == GAME_OVER else list_asks(<Table*>world, moves)

    cdef uint32_t play(self, void* world, Move move, Rng* rng) noexcept nogil:
        """The seat sees the answer, a catch, a book, and the cards that it draws itself."""
        cdef Table* table = <Table*>world
        cdef uint64_t before = table.hands[self.seat]
        cdef Sequel sequel
        play_move(<World*>world, move, &sequel)
        cdef uint32_t own = <uint32_t>scramble(table.hands[self.seat] - before)
        return own << 7 | (sequel.laid + 1) << 3 | sequel.caught << 2 | sequel.received

    cdef void judge(self, const void* world, Outcome* outcome) noexcept nogil:
        judge_table(<Table*>world, outcome)

    cdef void rate_moves(
        self, const void* world, const Move* moves, int count, float* ratings
    ) noexcept nogil:
        cdef const Table* table = &(<World*>world).table
        cdef const Record* record = &(<World*>world).record
        cdef Outlook outlook
        cdef Prospect prospect
        cdef int i, target, rank
        survey(table, record, &self.weights, &outlook)
        for i in range(count):
            target, rank = moves[i] // RANKS, moves[i] % RANKS
            prospect = prospect_of(table, record, &self.weights, &outlook, rank)
            ratings[i] = rate_ask(record, &outlook, &prospect, target, rank)

    cdef void rate_first_moves(
        self, void* sampler, void* world, const Move* moves, int count, float* ratings, Rng* rng
    ) noexcept nogil:
        cdef int i
        self.sample(sampler, world, rng)
        self.rate_moves(world, moves, count, ratings)
        for i in range(count):
            if not count_of(self.known.record.shown[moves[i] // RANKS], moves[i] % RANKS):
                ratings[i] += self.whim * logf(1 - random_fraction(rng))

    cdef bint play_out(self, void* world, Rng* rng) noexcept nogil:
        cdef World* now = <World*>world
        cdef Sequel sequel
        for _ in range(MOVE_CAP):
            if is_settled(&now.table):
                return True
            play_move(now, best_ask(&now.table, &now.record, &self.weights), &sequel)
        return False

    cdef bint play_out_randomly(self, void* world, Rng* rng) noexcept nogil:
        return play_randomly(<Table*>world, random_word(rng))

    def random_books(self, uint64_t seed, bint plainly):
        """Each seat's books after one random playout, by the fast loops or the plain rules."""
        cdef Shuffle shuffle = self.walk.first
        cdef World world
        cdef Rng rng = seeded(seed)
        self.sample(&shuffle, &world, &rng)
        if plainly:
            play_plainly(&world.table, random_word(&rng))
        else:
            self.play_out_randomly(&world, &rng)
        return [world.table.books[seat] for seat in range(self.players)]


cdef recall(Record* record, events):
    cdef int missed = NO_RANK
    for event in events:
        if isinstance(event, Ask):
            note_ask(record, event.seat, event.target, event.rank, event.received)
            missed = NO_RANK if event.received else event.rank
        elif isinstance(event, Draw):
            note_draw(record, event.seat, missed, event.caught)
            missed = NO_RANK
        else:
            note_lay(record, event.seat, event.rank)
