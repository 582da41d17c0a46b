"""Go Fish as the search sees it."""

cimport cython
from libc.math cimport logf
from libc.stdint cimport int64_t, uint32_t, uint64_t

from blindhand.games.asking.deal_sampler cimport DECK, ZONES, Deal, DealSampler
from blindhand.games.asking.events cimport CATCH, LAY, Event, events_of, is_ask, length_of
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
from blindhand.games.go_fish.public_knowledge cimport (
    PublicKnowledge,
    note_ask,
    note_draw,
    note_lay,
    start_knowledge,
)
from blindhand.games.go_fish.rules cimport (
    MOVE_CAP,
    NO_RANK,
    ONE_OF_EACH,
    RANKS,
    AskResult,
    Hand,
    Table,
    count_of,
    list_asks,
)
from blindhand.games.go_fish.world cimport World, is_settled, judge_table, play_move, read_weights
from blindhand.search.bits cimport Bits
from blindhand.search.evaluator cimport Evaluator
from blindhand.search.rng cimport Rng, random_fraction, random_word, scramble, seeded
from blindhand.search.rules cimport GAME_OVER, MAX_SEATS, Move, Outcome, Rules
from blindhand.search.sampler cimport Sampler

from blindhand.search.model import SearchSettings

# The margin is such that a sure book needs no search.
SETTINGS = SearchSettings(root_width=10, root_margin=SURE_BOOK // 2, prior_weight=0.7, max_depth=0)


@cython.final
cdef class GoFishRules(Rules):
    def __init__(self, int players):
        self.players = players
        self.max_moves = (players - 1) * RANKS
        self.world_size = sizeof(World)

    cdef int to_move(self, const void* world) except -2 nogil:
        return (<Table*>world).mover

    cdef int list_moves(self, const void* world, Move* moves) except -1 nogil:
        return 0 if (<Table*>world).mover == GAME_OVER else list_asks(<Table*>world, moves)

    cdef int64_t play(self, void* world, Move move, int observer, Rng* rng) except -1 nogil:
        """The observer sees the answer, a catch, a book, and the cards that it draws itself."""
        cdef Table* table = <Table*>world
        cdef uint64_t before = table.hands[observer]
        cdef AskResult result
        play_move(<World*>world, move, &result)
        cdef uint32_t own = <uint32_t>scramble(table.hands[observer] - before)
        return <uint32_t>(own << 7 | (result.laid + 1) << 3 | result.caught << 2 | result.received)

    cdef int score(self, const void* world, Outcome* outcome) except -1 nogil:
        judge_table(<Table*>world, outcome)

    cdef int play_out_randomly(self, void* world, Rng* rng) except -1 nogil:
        return play_randomly(<Table*>world, random_word(rng))


@cython.final
cdef class GoFishSampler(Sampler):
    cdef DealSampler deals
    cdef World known  # all but the hands and the deck

    def __init__(self, view, int seat, reading, DealSampler deals not None, float doubt):
        """`reading` is of the view's log, and `deals` fit it."""
        self.deals, self.seat, self.chain_size = deals, seat, sizeof(Deal)
        self.known.table.players = len(view.hands)
        self.known.table.mover = GAME_OVER if view.to_move is None else view.to_move
        self.known.knowledge.doubt = doubt
        for seat in range(len(view.hands)):
            self.known.table.books[seat] = len(view.laid[seat])
            start_knowledge(&self.known.knowledge, seat, reading.first_sizes[seat])
        recall(&self.known.knowledge, reading.log)

    cdef int start(self, void* chain, Rng* rng) except -1 nogil:
        self.deals.start(<Deal*>chain, rng)

    cdef int sample(self, void* chain, void* world, Rng* rng) except -1 nogil:
        cdef Table* table = &(<World*>world).table
        cdef Bits zones[ZONES]
        cdef int seat
        (<World*>world)[0] = self.known
        self.deals.sample(<Deal*>chain, zones, rng)
        for seat in range(MAX_SEATS):
            table.hands[seat] = count_by_rank(zones[seat])
        table.deck, table.order = zones[DECK], random_word(rng)

    def random_books(self, uint64_t seed, bint plainly):
        """Each seat's books after one random playout, by the fast loops or the plain rules."""
        cdef Deal deal = self.deals.first
        cdef World world
        cdef Rng rng = seeded(seed)
        self.sample(&deal, &world, &rng)
        if plainly:
            play_plainly(&world.table, random_word(&rng))
        else:
            play_randomly(&world.table, random_word(&rng))
        return [world.table.books[seat] for seat in range(world.table.players)]


@cython.final
cdef class GoFishEvaluator(Evaluator):
    cdef Weights weights
    cdef float noise  # in the logits of first guesses

    def __init__(self, bytes weights, float noise):
        read_weights(&self.weights, weights)
        self.noise = noise

    cdef int prior(
        self, void* scratch, const void* world, const Move* moves, int count, float* logits
    ) except -1 nogil:
        cdef const Table* table = &(<World*>world).table
        cdef const PublicKnowledge* knowledge = &(<World*>world).knowledge
        cdef Outlook outlook
        cdef Prospect prospect
        cdef int i, target, rank
        survey(table, knowledge, &self.weights, &outlook)
        for i in range(count):
            target, rank = moves[i] // 64, moves[i] % 64
            prospect = prospect_of(table, knowledge, &self.weights, &outlook, rank)
            logits[i] = rate_ask(knowledge, &outlook, &prospect, target, rank)

    cdef int root_prior(
        self, void* scratch, Sampler sampler, void* chain, void* world, const Move* moves,
        int count, float* logits, Rng* rng,
    ) except -1 nogil:
        cdef int i
        sampler.sample(chain, world, rng)
        self.prior(scratch, world, moves, count, logits)
        for i in range(count):
            if not count_of((<World*>world).knowledge.shown[moves[i] // 64], moves[i] % 64):
                logits[i] += self.noise * logf(1 - random_fraction(rng))

    cdef int evaluate(self, void* scratch, void* world, Outcome* outcome, Rng* rng) except -1 nogil:
        cdef World* now = <World*>world
        cdef AskResult result
        cdef int moves = 0
        while moves < MOVE_CAP and not is_settled(&now.table):
            play_move(now, best_ask(&now.table, &now.knowledge, &self.weights), &result)
            moves += 1
        judge_table(&now.table, outcome)
        return moves < MOVE_CAP


cdef inline Hand count_by_rank(Bits cards) noexcept nogil:
    cards -= cards >> 1 & 5 * ONE_OF_EACH
    return (cards & 3 * ONE_OF_EACH) + (cards >> 2 & 3 * ONE_OF_EACH)


cdef void recall(PublicKnowledge* knowledge, bytes log) noexcept:
    cdef int index, missed = NO_RANK
    cdef Event event
    for index in range(length_of(log)):
        event = events_of(log)[index]
        if is_ask(event):
            note_ask(knowledge, event.seat, event.target, event.subject, event.count)
            missed = NO_RANK if event.count else event.subject
        elif event.kind == LAY:
            note_lay(knowledge, event.seat, event.subject)
        else:
            note_draw(knowledge, event.seat, missed, event.kind == CATCH)
            missed = NO_RANK
