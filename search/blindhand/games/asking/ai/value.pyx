"""The value network estimates who will win a world. value.pxd describes it."""

cimport cython
from libc.math cimport sqrtf
from libc.stdint cimport int16_t
from libc.string cimport memset

from blindhand.games.asking.ai.common_features cimport (
    describe_stage,
    flag,
    freshness,
    lateness,
    names_in,
    ratio,
    rising,
)
from blindhand.games.asking.ai.policy cimport CARELESS, PLAIN
from blindhand.games.asking.ai.public_knowledge cimport Player, known_sets
from blindhand.games.asking.rules.events cimport cards_of_face, cards_of_set
from blindhand.games.asking.rules.play cimport books_of
from blindhand.games.asking.rules.table cimport Table
from blindhand.learning.network cimport to_fixed
from blindhand.search.bits cimport Bits, bit, count_bits, has_bit, pop_lowest_bit
from blindhand.search.functions cimport softmax

from blindhand.learning.architecture import Architecture


cdef struct Draws:  # a set's cards in the deck
    int count
    int first, last  # depths from the top
    int8_t by_distance[MAX_SEATS]  # how many each seat will draw, counted from the mover
    int8_t first_by_distance[MAX_SEATS]


def architectures():
    cdef ValueRow row
    cdef StandingRow standing
    memset(&row, 0, sizeof(row))
    memset(&standing, 0, sizeof(standing))
    fates = ("first", "second", "third", "fourth", "another_seat", "nobody")
    return {
        "sets": Architecture(names_in(row), (64, 32), fates),
        "wins": Architecture(names_in(standing), (16,), ("logit",)),
    }


@cython.final
cdef class Value:
    def __init__(self, Network sets not None, Network wins not None):
        if (sets.inputs * sizeof(Feature), sets.outputs) != (sizeof(ValueRow), FATES):
            raise ValueError("this is not the network for sets")
        if (wins.inputs * sizeof(Feature), wins.outputs) != (sizeof(StandingRow), 1):
            raise ValueError("this is not the network for wins")
        self.sets, self.wins = sets, wins

    cdef void forecast_sets(self, const World* world, Forecast* out) noexcept nogil:
        cdef const Table* table = &world.table
        cdef Draws draws[MAX_SETS]
        cdef ContenderFeatures seats[MAX_SEATS]
        cdef StageFeatures stage
        cdef float logits[MAX_SETS][FATES]
        cdef int i, fate, card_set, distance, cards
        describe_stage(&stage, &table.shape, &table.rules, table.players, table.deck_size)
        foresee_draws(table, draws)
        for distance in range(table.players):
            describe_seat(&seats[distance], world, distance)
        out.count = 0
        for card_set in range(table.shape.sets):
            cards = count_bits(table.unlaid & cards_of_set(&table.shape, card_set))
            if cards:
                out.sets[out.count].card_set = card_set
                out.sets[out.count].books_left = cards // table.shape.book_size
                out.rows[out.count].stage = stage
                describe_set(
                    &out.rows[out.count], &out.sets[out.count], world, &draws[card_set], seats
                )
                out.count += 1
        self.sets.evaluate(<const int16_t*>out.rows, out.count, &logits[0][0])
        for i in range(out.count):
            if table.players <= CONTENDERS:
                for fate in range(table.players, NOBODY):
                    logits[i][fate] = -80
            softmax(logits[i], FATES)
            out.sets[i].fates = logits[i]

    cdef void forecast_wins(self, const World* world, Forecast* forecast) noexcept nogil:
        cdef int i, seat, rival, best, players = world.table.players, books_left = 0
        cdef float books[MAX_SEATS]
        cdef float variances[MAX_SEATS]
        cdef float spread, lead, mean = 0
        cdef StandingRow* row
        for seat in range(players):
            forecast.scores[seat], variances[seat] = books_of(&world.table, seat), 0.02
        for i in range(forecast.count):
            memset(books, 0, sizeof(books))
            add_books(&forecast.sets[i], players, books)
            books_left += forecast.sets[i].books_left
            for seat in range(players):
                forecast.scores[seat] += books[seat]
                variances[seat] += books[seat] * (1 - books[seat] / forecast.sets[i].books_left)
        for seat in range(players):
            mean += forecast.scores[seat] / players
        for seat in range(players):
            best = seat == 0
            for rival in range(players):
                if rival != seat and forecast.scores[rival] > forecast.scores[best]:
                    best = rival
            row, lead = &forecast.standings[seat], forecast.scores[seat] - forecast.scores[best]
            spread = sqrtf(max(<float>0.02, variances[seat] + variances[best]))
            row.lead, row.sure_lead = ratio(lead, 4), within_bounds(lead / spread)
            row.sure_lead_over_mean = within_bounds((forecast.scores[seat] - mean) / spread)
            row.lead_so_far = ratio(world.table.books[seat] - world.table.books[best], 4)
            row.spread, row.books_left = ratio(spread, 2), ratio(books_left, 16)
            row.duel = ratio(2, players)
            row.late = to_fixed(lateness(world.table.deck_size, players))
        self.wins.evaluate(<const int16_t*>forecast.standings, players, forecast.wins)
        softmax(forecast.wins, players)


cdef inline Feature within_bounds(float deviations) noexcept nogil:
    return to_fixed(max(<float>-6, min(<float>6, deviations)))


cdef void foresee_draws(const Table* table, Draws* draws) noexcept nogil:
    cdef int depth, distance = 0
    cdef Draws* of_set
    memset(draws, 0, table.shape.sets * sizeof(Draws))
    for depth in range(table.deck_size):
        of_set = &draws[table.stack[table.deck_size - 1 - depth] // table.shape.set_size]
        if not of_set.count:
            of_set.first = depth
        if not of_set.by_distance[distance]:
            of_set.first_by_distance[distance] = depth
        of_set.count += 1
        of_set.last = depth
        of_set.by_distance[distance] += 1
        distance = distance + 1 if distance + 1 < table.players else 0


cdef inline int seat_at(const Table* table, int distance) noexcept nogil:
    cdef int seat = table.to_move + distance
    return seat if seat < table.players else seat - table.players


cdef void describe_seat(ContenderFeatures* row, const World* world, int distance) noexcept nogil:
    """Writes a seat's features that are the same for every set."""
    cdef const Table* table = &world.table
    cdef int other, takes = 0, seat = seat_at(table, distance)
    cdef Bits shown = 0
    for other in range(table.players):
        shown |= world.known.seats[other].showing if other != seat else 0
    while shown:
        takes += table.hands[seat] & cards_of_set(&table.shape, pop_lowest_bit(&shown)) != 0
    row.is_present = flag(True)
    row.distance = ratio(distance, table.players)
    row.last_word_late = to_fixed(
        lateness(table.deck_size, table.players) * (table.deck_size % table.players == distance)
    )
    row.last_cards = ratio(4, count_bits(table.hands[seat]) + 2)
    row.is_plain = flag(world.styles[seat].player_type == PLAIN)
    row.is_careless = flag(world.styles[seat].player_type == CARELESS)
    row.has_other_takes = rising(takes, 1)


cdef void describe_set(
    ValueRow* row, OpenSet* open_set, const World* world, const Draws* draws,
    const ContenderFeatures* seats,
) noexcept nogil:
    cdef const Table* table = &world.table
    cdef Bits cards = cards_of_set(&table.shape, open_set.card_set)
    cdef Bits chosen = contenders(table, cards, draws)
    cdef ContenderFeatures* contender = &row.first
    cdef int i, distance, players = table.players, elsewhere = 0
    for distance in range(players):
        if not has_bit(chosen, distance):
            elsewhere += count_bits(table.hands[seat_at(table, distance)] & cards)
    row.books_left = ratio(open_set.books_left - 1, 1)
    row.in_deck, row.all_in_hands = ratio(draws.count, table.shape.set_size), flag(not draws.count)
    row.first_wait = rising(draws.first, 2 * players)
    row.last_wait = rising(draws.last, 3 * players)
    row.last_depth = ratio(draws.last, table.deck_size + 1)
    row.slack = rising(table.deck_size - draws.last, 2 * players)
    row.with_other_seats = ratio(elsewhere, table.shape.set_size)
    for i in range(CONTENDERS):
        if chosen:
            distance = pop_lowest_bit(&chosen)
            open_set.seats[i], contender[i] = seat_at(table, distance), seats[distance]
            describe_contender(&contender[i], world, open_set.card_set, draws, distance)
        else:
            open_set.seats[i] = -1
            memset(&contender[i], 0, sizeof(ContenderFeatures))


cdef inline Bits contenders(const Table* table, Bits cards, const Draws* draws) noexcept nogil:
    """Returns the seats that contend for a set, as bits numbered by distance from the mover."""
    cdef Bits chosen = bit(table.players) - 1
    cdef int distance, stake, least, weakest = 0
    for _ in range(table.players - CONTENDERS):
        least = 1000
        for distance in range(table.players):
            stake = 2 * count_bits(table.hands[seat_at(table, distance)] & cards)
            stake += draws.by_distance[distance]
            if has_bit(chosen, distance) and stake <= least:
                least, weakest = stake, distance
        chosen &= ~bit(weakest)
    return chosen


cdef inline void describe_contender(
    ContenderFeatures* row, const World* world, int card_set, const Draws* draws, int distance
) noexcept nogil:
    cdef const Table* table = &world.table
    cdef int face, seat = seat_at(table, distance), size = table.shape.set_size
    cdef const Player* player = &world.known.seats[seat]
    cdef Bits cards = cards_of_set(&table.shape, card_set), own = table.hands[seat] & cards
    cdef int held = count_bits(own), will_draw = draws.by_distance[distance]
    cdef int first = card_set * world.known.faces_a_set
    cdef float suspected = 0
    for face in range(first, first + world.known.faces_a_set):
        if count_bits(own & cards_of_face(&table.shape, face)) > player.shown[face]:
            suspected = max(suspected, player.slots[face] + player.suspects[face])
    row.held, row.holds_any = ratio(2 * held, size), flag(held)
    row.needs_one = flag(held == table.shape.book_size - 1)
    row.shown = ratio(2 * player.interest[card_set].shown, size)
    row.is_known = flag(has_bit(known_sets(player), card_set))
    row.suspected = rising(suspected, 4)
    row.guesses = rising(player.interest[card_set].guesses, 2)
    row.passes = freshness(player, player.interest[card_set].of_shown)
    row.will_draw = ratio(2 * will_draw, size)
    row.draws_soon = 0
    if will_draw:
        row.draws_soon = ratio(
            2 * table.players, 2 * table.players + draws.first_by_distance[distance]
        )
    row.draws_last = flag(will_draw and draws.last % table.players == distance)
