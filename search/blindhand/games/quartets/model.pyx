"""Quartets as the search sees it."""

cimport cython
from libc.math cimport sqrtf
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from blindhand.games.quartets.policy cimport (
    Appeal,
    Outlook,
    Weights,
    appraise,
    estimate_chance,
    rate,
    survey,
)
from blindhand.games.quartets.record cimport clear_record, observe
from blindhand.games.quartets.referee cimport read_table, set_table
from blindhand.games.quartets.rules cimport (
    MAX_CARDS,
    MAX_SETS,
    Event,
    askable_seats,
    card_of,
    list_asks,
    set_of,
    target_of,
)
from blindhand.games.quartets.walk cimport Deal, Walk
from blindhand.games.quartets.world cimport (
    World,
    judge_table,
    play_ask,
    play_out_at_random,
    play_out_by_policy,
    read_weights,
)
from blindhand.search.bits cimport Bits, has_bit, lowest_bit, pop_lowest_bit
from blindhand.search.model cimport MAX_SEATS, Model, Move, Outcome
from blindhand.search.rng cimport Rng, seeded

cdef int WORLDS_FOR_THE_PRIOR = 256
cdef float TRUSTED_STANDARD_ERRORS = 2
cdef float TWIN_PENALTY = 0.5


cdef struct Census:  # in how many worlds each card was in each hand, or in the deck (last)
    int counts[MAX_CARDS][MAX_SEATS + 1]


@cython.final
cdef class QuartetsModel(Model):
    cdef object view
    cdef Walk walk
    cdef World known  # all but the hands and the deck
    cdef Weights weights

    def __init__(self, view, int seat, int start, Walk walk not None, weights):
        """`walk` is over the deals that fit the view's log from event `start` on."""
        cdef bytes log = view.log
        cdef int index
        self.view = view
        self.walk = walk
        read_weights(&self.weights, weights)
        set_table(&self.known.table, view)
        clear_record(&self.known.record)
        for index in range(start, len(log) // sizeof(Event)):
            observe(&self.known.record, (<const Event*><const char*>log)[index])

        self.players = self.known.table.players
        self.seat = seat
        self.max_moves = self.move_codes = self.players * MAX_CARDS
        self.world_size = sizeof(World)
        self.sampler_size = sizeof(Deal)
        self.race_width = 6
        self.head_start = 4
        self.tree_depth = 0

    cdef void start_sampling(self, void* sampler, Rng* rng) noexcept nogil:
        self.walk.start(<Deal*>sampler, rng)

    cdef void sample(self, void* sampler, void* world, Rng* rng) noexcept nogil:
        (<World*>world)[0] = self.known
        self.walk.sweep(<Deal*>sampler, rng)
        self.walk.lay_out(<Deal*>sampler, &(<World*>world).table, rng)

    cdef int to_move(self, const void* world) noexcept nogil:
        return (<const World*>world).table.to_move

    cdef int list_moves(self, const void* world, Move* moves) noexcept nogil:
        cdef const World* now = <const World*>world
        return list_asks(now.table.hands[now.table.to_move], askable_seats(&now.table), moves)

    cdef uint32_t play(self, void* world, Move move, Rng* rng) noexcept nogil:
        """The seat sees the answer, whether a set is laid, and a card that it draws itself."""
        cdef World* now = <World*>world
        cdef int asker = now.table.to_move
        cdef Bits laid = now.table.laid[asker], hand = now.table.hands[self.seat]
        cdef uint32_t seen = play_ask(now, move)
        laid ^= now.table.laid[asker]
        hand = now.table.hands[self.seat] & ~hand
        seen |= (1 + lowest_bit(laid)) << 8 if laid else 0
        return seen | ((1 + lowest_bit(hand)) << 16 if hand else 0)

    cdef void judge(self, const void* world, Outcome* outcome) noexcept nogil:
        judge_table(&(<const World*>world).table, outcome)

    cdef bint play_out(self, void* world, Rng* rng) noexcept nogil:
        return play_out_by_policy(<World*>world, &self.weights)

    cdef bint play_out_randomly(self, void* world, Rng* rng) noexcept nogil:
        return play_out_at_random(&(<World*>world).table, rng)

    cdef void rate_moves(
        self, const void* world, const Move* moves, int count, float* ratings
    ) noexcept nogil:
        self.rate_asks(<const World*>world, moves, count, ratings, NULL)

    cdef void rate_first_moves(
        self, void* sampler, void* world, const Move* moves, int count, float* ratings, Rng* rng
    ) noexcept nogil:
        cdef Census census
        self.take_census(<Deal*>sampler, WORLDS_FOR_THE_PRIOR, &census, rng)
        self.sample(sampler, world, rng)
        self.rate_asks(<const World*>world, moves, count, ratings, &census)
        demote_twins(moves, count, ratings)

    cdef void rate_asks(
        self, const World* world, const Move* moves, int count, float* ratings,
        const Census* census,
    ) noexcept nogil:
        cdef Outlook outlook
        cdef Appeal appeal
        cdef int i, target, card
        cdef float chance
        survey(&world.table, &world.record, &outlook)
        for i in range(count):
            target, card = target_of(moves[i]), card_of(moves[i])
            appraise(&self.weights, &world.record, &outlook, set_of(card), &appeal)
            chance = estimate_chance(&world.record, &outlook, &appeal, target, card)
            if census != NULL:
                chance = reconcile(chance, census.counts[card][target])
            ratings[i] = rate(&outlook, &appeal, chance, has_bit(world.record.shown[target], card))

    cdef void take_census(self, Deal* deal, int worlds, Census* census, Rng* rng) noexcept nogil:
        cdef Bits cards
        cdef int seat, card
        memset(census, 0, sizeof(Census))
        for seat in range(self.players):
            cards = self.walk.clues.shown[seat]
            while cards:
                census.counts[pop_lowest_bit(&cards)][seat] = worlds
        for _ in range(worlds):
            self.walk.sweep(deal, rng)
            cards = self.walk.clues.unshown
            while cards:
                card = pop_lowest_bit(&cards)
                census.counts[card][self.walk.holder(deal, card)] += 1

    def whereabouts(self, int worlds, uint64_t seed):
        """For each card, the share of sampled worlds with it in each hand, then in the deck."""
        cdef Rng rng = seeded(seed)
        cdef Deal deal
        cdef Census census
        with nogil:
            self.walk.start(&deal, &rng)
            self.take_census(&deal, worlds, &census, &rng)
        zones = [*range(self.players), MAX_SEATS]
        return [
            [census.counts[card][zone] / <double>worlds for zone in zones]
            for card in range(self.view.cards)
        ]

    def imagine(self, uint64_t seed):
        """The view's state, with every secret filled in from one sampled world."""
        cdef Rng rng = seeded(seed)
        cdef Deal deal
        cdef World world
        self.start_sampling(&deal, &rng)
        self.sample(&deal, &world, &rng)
        return read_table(&world.table, self.view, b"")


cdef inline float reconcile(float estimate, int count) noexcept nogil:
    """The quick estimate has no noise and the sample no bias: keep the one within the other."""
    cdef float share = count / <float>WORLDS_FOR_THE_PRIOR
    cdef float slack = TRUSTED_STANDARD_ERRORS * sqrtf(share * (1 - share) / WORLDS_FOR_THE_PRIOR)
    return min(max(estimate, share - slack, share / 2), share + slack)


cdef void demote_twins(const Move* moves, int count, float* ratings) noexcept nogil:
    """Asks of one seat for one set differ little, so the race is better spent on other sets."""
    cdef int best[MAX_SEATS * MAX_SETS]
    cdef int i, group
    memset(best, 0xFF, sizeof(best))
    for i in range(count):
        group = target_of(moves[i]) * MAX_SETS + set_of(card_of(moves[i]))
        if best[group] < 0 or ratings[i] > ratings[best[group]]:
            best[group] = i
    for i in range(count):
        if best[target_of(moves[i]) * MAX_SETS + set_of(card_of(moves[i]))] != i:
            ratings[i] -= TWIN_PENALTY
