"""Quartets as the search sees it."""

cimport cython
from libc.math cimport sqrtf
from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memset

from blindhand.games.asking.deal_sampler cimport DECK, ZONES, Deal, DealSampler
from blindhand.games.asking.events cimport MAX_CARDS, events_of, length_of
from blindhand.games.quartets.policy cimport (
    FORBIDDEN,
    SURE_SET,
    Odds,
    Outlook,
    Weights,
    estimate_odds,
    rate_set,
    sure_cards,
    survey,
)
from blindhand.games.quartets.public_knowledge cimport clear_knowledge, observe
from blindhand.games.quartets.referee cimport set_table
from blindhand.games.quartets.rules cimport (
    MAX_SETS,
    Table,
    askable_seats,
    card_of,
    list_asks,
    set_of,
    target_of,
)
from blindhand.games.quartets.value cimport Network, estimate_outcome, network_size
from blindhand.games.quartets.world cimport (
    TO_THE_END,
    Policies,
    World,
    add_rewards,
    count_outcome,
    play_ask,
    play_out_at_random,
    play_out_by_policy,
    unpack,
)
from blindhand.search.bits cimport (
    Bits,
    bit,
    count_bits,
    first_bits,
    has_bit,
    lowest_bit,
    pop_lowest_bit,
)
from blindhand.search.evaluator cimport Evaluator
from blindhand.search.lanes cimport lane, spread
from blindhand.search.rng cimport Rng, random_fraction, random_word, shuffle
from blindhand.search.rules cimport GAME_OVER, MAX_SEATS, Move, Outcome, Rules
from blindhand.search.sampler cimport Sampler

from blindhand.games.quartets.weights import PLAIN_POLICY
from blindhand.search.model import SearchSettings

# The margin is such that a sure set is taken, and a stall is never tried.
SETTINGS = SearchSettings(root_width=8, root_margin=SURE_SET / 2.0, prior_weight=1.2, max_depth=0)

cdef int TURNS_TO_PLAY_OUT = 10
cdef int SMALLEST_DECK_TO_VALUE = 4  # below this, the end is as near as the estimate
cdef int WORLDS_FOR_THE_PRIOR = 128
cdef float TRUSTED_STANDARD_ERRORS = 3
cdef float TWIN_PENALTY = 0.5


cdef struct Census:
    int counts[MAX_CARDS][MAX_SEATS]  # the worlds with it in each hand
    Bits certain[MAX_SEATS]  # the cards that the seat held in all of them


@cython.final
cdef class QuartetsRules(Rules):
    cdef int sets

    def __init__(self, view):
        self.sets = len(view.setup.sets)
        self.players = len(view.hands)
        self.max_moves = self.players * MAX_CARDS
        self.world_size = sizeof(World)

    cdef int to_move(self, const void* world) except -2 nogil:
        return (<const World*>world).table.to_move

    cdef int list_moves(self, const void* world, Move* moves) except -1 nogil:
        cdef const World* now = <const World*>world
        return list_asks(now.table.hands[now.table.to_move], askable_seats(&now.table), moves)

    cdef int64_t play(self, void* world, Move move, int observer, Rng* rng) except -1 nogil:
        """The observer sees the answer, whether a set is laid, and a card that it draws itself."""
        cdef World* now = <World*>world
        cdef int asker = now.table.to_move
        cdef Bits laid = now.table.laid[asker], hand = now.table.hands[observer]
        cdef uint32_t seen = play_ask(now, move)
        laid ^= now.table.laid[asker]
        hand = now.table.hands[observer] & ~hand
        seen |= (1 + lowest_bit(laid)) << 8 if laid else 0
        return seen | ((1 + lowest_bit(hand)) << 16 if hand else 0)

    cdef int score(self, const void* world, Outcome* outcome) except -1 nogil:
        count_outcome(&(<const World*>world).table, outcome)
        add_rewards(outcome, self.players, self.sets)

    cdef int play_out_randomly(self, void* world, Rng* rng) except -1 nogil:
        return play_out_at_random(&(<World*>world).table, rng)


@cython.final
cdef class QuartetsSampler(Sampler):
    cdef int players
    cdef DealSampler deals
    # All but the hands and the deck. In the first, the rivals play as we do. In the second they
    # ask for the likeliest card and read nothing into our passes, so that no bluff is relied on.
    cdef World known[2]

    def __init__(self, view, int seat, bytes log, DealSampler deals not None):
        """`deals` fit `log`, which is the part of the view's that is read."""
        self.players, self.deals = len(view.hands), deals
        self.seat, self.chain_size = seat, sizeof(Deal)
        recall(&self.known[0], view, log, 0)
        recall(&self.known[1], view, log, bit(seat))

    cdef int start(self, void* chain, Rng* rng) except -1 nogil:
        self.deals.start(<Deal*>chain, rng)

    cdef int sample(self, void* chain, void* world, Rng* rng) except -1 nogil:
        cdef Table* table = &(<World*>world).table
        cdef Bits zones[ZONES]
        cdef int i
        (<World*>world)[0] = self.known[random_word(rng) & 1]
        self.deals.sample(<Deal*>chain, zones, rng)
        for i in range(MAX_SEATS):
            table.hands[i] = zones[i]
        for i in range(table.deck_size):
            table.deck[i] = pop_lowest_bit(&zones[DECK])
        shuffle(rng, table.deck, table.deck_size)

    cdef void take_census(self, Deal* deal, int worlds, Census* census, Rng* rng) noexcept nogil:
        cdef Bits zones[ZONES]
        cdef int seat, card
        memset(census, 0, sizeof(Census))
        for _ in range(worlds):
            self.deals.sample(deal, zones, rng)
            for seat in range(self.players):
                while zones[seat]:
                    census.counts[pop_lowest_bit(&zones[seat])][seat] += 1
        for seat in range(self.players):
            for card in range(MAX_CARDS):
                census.certain[seat] |= <Bits>(census.counts[card][seat] == worlds) << card


@cython.final
cdef class QuartetsEvaluator(Evaluator):
    cdef QuartetsSampler sampler
    cdef int sets
    cdef Weights weights, plain_weights
    cdef Network network
    cdef int last_deck_size  # at which a rollout stops, and the value takes over

    def __init__(self, view, QuartetsSampler sampler not None, fit):
        self.sampler, self.sets = sampler, len(view.setup.sets)
        unpack(&self.weights, sizeof(Weights), fit.policy)
        unpack(&self.plain_weights, sizeof(Weights), PLAIN_POLICY)
        unpack(&self.network, network_size(sampler.players), fit.value)
        self.last_deck_size = view.deck_size - TURNS_TO_PLAY_OUT
        # The value was fitted with turns that go round the table.
        goes_round = sampler.players == 2 or not view.setup.rules.turn_to_asked
        if self.last_deck_size < SMALLEST_DECK_TO_VALUE or not goes_round:
            self.last_deck_size = TO_THE_END

    cdef int prior(
        self, void* scratch, const void* world, const Move* moves, int count, float* logits
    ) except -1 nogil:
        cdef const World* now = <const World*>world
        self.rate_asks(now, moves, count, logits, NULL)
        favour_sure_sets(&now.table, now.knowledge.shown, moves, count, logits)

    cdef int root_prior(
        self, void* scratch, Sampler sampler, void* chain, void* world, const Move* moves,
        int count, float* logits, Rng* rng,
    ) except -1 nogil:
        cdef Census census
        self.sampler.take_census(<Deal*>chain, WORLDS_FOR_THE_PRIOR, &census, rng)
        sampler.sample(chain, world, rng)
        self.rate_asks(<const World*>world, moves, count, logits, &census)
        favour_sure_sets(&(<const World*>world).table, census.certain, moves, count, logits)
        demote_twins(moves, count, logits, rng)

    cdef int evaluate(self, void* scratch, void* world, Outcome* outcome, Rng* rng) except -1 nogil:
        cdef World* now = <World*>world
        cdef Policies policies = Policies(
            &self.weights, &self.weights, self.sampler.seat, random_word(rng)
        )
        if now.knowledge.unread:
            policies.rivals = &self.plain_weights
        cdef bint is_finished = play_out_by_policy(now, &policies, self.last_deck_size)
        if now.table.to_move != GAME_OVER and now.table.deck_size:
            estimate_outcome(&self.network, &now.table, &now.knowledge, outcome)
        else:
            count_outcome(&now.table, outcome)
        add_rewards(outcome, now.table.players, self.sets)
        return is_finished

    cdef void rate_asks(
        self, const World* world, const Move* moves, int count, float* ratings,
        const Census* census,
    ) noexcept nogil:
        cdef Outlook outlook
        cdef Odds odds
        cdef int i, target, card, rival
        cdef float chance
        survey(&world.table, &world.knowledge, &outlook)
        for i in range(count):
            target, card = target_of(moves[i]), card_of(moves[i])
            rival = count_bits(askable_seats(&world.table) & first_bits(target))
            estimate_odds(&world.knowledge, &outlook, card & ~3, &odds)
            chance = lane(odds.slots[rival] / odds.all_slots, card & 3)
            if census != NULL:
                chance = reconcile(chance, census.counts[card][target])
            ratings[i] = lane(
                rate_set(&self.weights, &outlook, &world.knowledge, card & ~3, spread(chance)),
                card & 3,
            )
            if has_bit(outlook.on_offer & ~world.knowledge.shown[target], card):
                ratings[i] = FORBIDDEN  # everyone has seen that another seat has it


cdef int recall(World* world, view, bytes log, Bits unread) except -1:
    cdef int index
    set_table(&world.table, view)
    clear_knowledge(&world.knowledge, unread)
    for index in range(length_of(log)):
        observe(&world.knowledge, events_of(log)[index])
    return 0


cdef inline float reconcile(float estimate, int count) noexcept nogil:
    """The quick estimate has no noise and the sample no bias: keep the one within the other."""
    cdef float share = count / <float>WORLDS_FOR_THE_PRIOR
    cdef float slack = TRUSTED_STANDARD_ERRORS * sqrtf(share * (1 - share) / WORLDS_FOR_THE_PRIOR)
    return min(max(estimate, share - slack, share / 2), share + slack)


cdef void favour_sure_sets(
    const Table* table, const Bits* certain, const Move* moves, int count, float* ratings
) noexcept nogil:
    """Playouts' rivals err, so the search alone might gamble with such a set first."""
    cdef Bits located = 0
    cdef int i
    for i in range(table.players):
        located |= certain[i]
    cdef Bits sure = sure_cards(table.hands[table.to_move], located)
    for i in range(count):
        ratings[i] += SURE_SET * has_bit(sure & certain[target_of(moves[i])], card_of(moves[i]))


cdef void demote_twins(const Move* moves, int count, float* ratings, Rng* rng) noexcept nogil:
    """Asks of one seat for one set differ little, so the race is better spent on other sets.

    Chance picks among equals, or asking for a set's second card would give away its first.
    """
    cdef int best[MAX_SEATS * MAX_SETS]
    cdef int i, group
    memset(best, 0xFF, sizeof(best))
    for i in range(count):
        ratings[i] += <float>1e-4 * random_fraction(rng)
        group = target_of(moves[i]) * MAX_SETS + set_of(card_of(moves[i]))
        if best[group] < 0 or ratings[i] > ratings[best[group]]:
            best[group] = i
    for i in range(count):
        if best[target_of(moves[i]) * MAX_SETS + set_of(card_of(moves[i]))] != i:
            ratings[i] -= TWIN_PENALTY
