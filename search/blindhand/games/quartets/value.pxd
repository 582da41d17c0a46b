# The value: who will lay each set, estimated at the start of a turn so that a playout can stop.
#
# Sets hardly affect each other, so one small network looks at each in turn. Its hidden layer is
# a sum of rows: a few for the table, and one for what each seat holds of the set and has given
# away about it. It sees the whole sampled world, as the end of a playout would; no seat's choice
# in a playout depends on it. Seats are counted from the one to move.

from libc.math cimport sqrtf

from blindhand.games.quartets.public_knowledge cimport ONE_SLOT, PublicKnowledge
from blindhand.games.quartets.rules cimport Table, cards_of, set_of, sets_laid, sets_touched
from blindhand.search.bits cimport Bits, count_bits, lowest_bit, pop_lowest_bit
from blindhand.search.rules cimport MAX_SEATS, Outcome
from blindhand.search.functions cimport softmax

cdef enum:
    WIDTH = 16  # of the hidden layer
    DECK_BANDS = 16  # of four cards each
    HOLDINGS = 34
    # A seat's rows: one for each holding, then these.
    SECRETS_ROW = HOLDINGS  # times how many unshown cards it has
    LAST_DRAW_ROW = HOLDINGS + 1  # if it is due to draw the last card
    OUTPUT_ROW = HOLDINGS + 2
    ROWS_A_SEAT = HOLDINGS + 3


cdef struct Layer:
    float units[WIDTH]


cdef struct Network:
    float certainty  # how steeply a lead in expected sets becomes a win
    Layer by_deck[DECK_BANDS]
    Layer by_seat[MAX_SEATS][ROWS_A_SEAT]


cdef struct Scene:  # what is the same for every set
    int players
    int seats[MAX_SEATS]
    Bits in_deck
    Bits open_sets
    int deck_band
    int last_drawer
    float secrets[MAX_SEATS]
    Layer sum


cdef struct Forecast:  # for one set
    int holdings[MAX_SEATS]
    Layer hidden
    float chances[MAX_SEATS]


cdef inline void add_row(Layer* sum, const Layer* row, float times) noexcept nogil:
    cdef int i
    for i in range(WIDTH):
        sum.units[i] += times * row.units[i]


cdef inline float dot(const Layer* a, const Layer* b) noexcept nogil:
    """In four lanes, since the compiler may not reorder a sum of floats by itself."""
    cdef float lanes[4]
    cdef int i, lane
    for lane in range(4):
        lanes[lane] = 0
        for i in range(0, WIDTH, 4):
            lanes[lane] += a.units[i + lane] * b.units[i + lane]
    return (lanes[0] + lanes[2]) + (lanes[1] + lanes[3])


cdef inline void set_scene(
    const Network* network, const Table* table, const PublicKnowledge* knowledge, Scene* scene
) noexcept nogil:
    """The deck must have cards."""
    cdef int i, seat = table.to_move
    cdef Bits held = 0
    scene.players = table.players
    scene.deck_band = table.deck_size // 4
    scene.last_drawer = (table.deck_size - 1) % table.players
    scene.sum = network.by_deck[scene.deck_band]
    add_row(&scene.sum, &network.by_seat[scene.last_drawer][<int>LAST_DRAW_ROW], 1)
    for i in range(table.players):
        scene.seats[i] = seat
        scene.secrets[i] = count_bits(table.hands[seat] & ~knowledge.all_shown) / <float>8
        add_row(&scene.sum, &network.by_seat[i][<int>SECRETS_ROW], scene.secrets[i])
        held |= table.hands[seat]
        seat = seat + 1 if seat + 1 < table.players else 0
    scene.in_deck = 0
    for i in range(table.deck_size):
        scene.in_deck |= (<Bits>1) << table.deck[i]
    scene.open_sets = sets_touched(held | scene.in_deck)


cdef inline int holding(
    const Table* table, const PublicKnowledge* knowledge, Bits in_deck, int seat, Bits cards
) noexcept nogil:
    """Numbers how many cards are shown and secret, and how easy the secret is to guess."""
    cdef Bits secret = table.hands[seat] & cards & ~knowledge.all_shown
    cdef int cover, shown = count_bits(knowledge.shown[seat] & cards), secrets = count_bits(secret)
    if not secret:
        return shown
    if knowledge.suspects[seat] & cards:
        cover = min(count_bits(knowledge.suspects[seat] & cards & in_deck), 2)
    else:
        cover = 3 + (knowledge.slots[seat][lowest_bit(secret)] <= 3 * ONE_SLOT)
    cdef int held = shown + secrets
    return 4 + 5 * (held * (held - 1) // 2 + shown) + cover


cdef inline void forecast_set(
    const Network* network, const Table* table, const PublicKnowledge* knowledge,
    const Scene* scene,
    int card_set, Forecast* forecast,
) noexcept nogil:
    cdef int i
    cdef Layer hidden = scene.sum
    for i in range(scene.players):
        forecast.holdings[i] = holding(
            table, knowledge, scene.in_deck, scene.seats[i], cards_of(card_set)
        )
        add_row(&hidden, &network.by_seat[i][forecast.holdings[i]], 1)
    for i in range(WIDTH):
        forecast.hidden.units[i] = max(hidden.units[i], <float>0)
    for i in range(scene.players):
        forecast.chances[i] = dot(&forecast.hidden, &network.by_seat[i][<int>OUTPUT_ROW])
    softmax(forecast.chances, scene.players)


cdef inline float estimate_outcome(
    const Network* network, const Table* table, const PublicKnowledge* knowledge, Outcome* outcome
) noexcept nogil:
    """Fills in the expected scores and wins. Gives the spread, in sets, that is still to come."""
    cdef Scene scene
    cdef Forecast forecast
    cdef float variance = 0.01
    cdef int i
    set_scene(network, table, knowledge, &scene)
    for i in range(table.players):
        outcome.scores[i] = sets_laid(table, i)
    while scene.open_sets:
        forecast_set(
            network, table, knowledge, &scene, set_of(pop_lowest_bit(&scene.open_sets)), &forecast
        )
        for i in range(table.players):
            outcome.scores[scene.seats[i]] += forecast.chances[i]
            variance += forecast.chances[i] * (1 - forecast.chances[i])
    cdef float spread = sqrtf(variance)
    for i in range(table.players):
        outcome.wins[i] = outcome.scores[i] * network.certainty / spread
    softmax(outcome.wins, table.players)
    return spread


cdef inline size_t network_size(int players) noexcept nogil:
    """In bytes, without the rows of seats that are not there."""
    return sizeof(float) + sizeof(Layer) * (DECK_BANDS + players * ROWS_A_SEAT)
