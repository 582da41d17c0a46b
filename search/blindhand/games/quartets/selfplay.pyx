"""Whole games of the policy against itself, to fit it and the value by."""

from libc.stdint cimport uint64_t
from libc.string cimport memset

from blindhand.games.asking.events cimport MAX_CARDS
from blindhand.games.quartets.policy cimport Weights
from blindhand.games.quartets.public_knowledge cimport clear_knowledge
from blindhand.games.quartets.rules cimport (
    MAX_SETS,
    Journal,
    Table,
    cards_of,
    draw,
    open_play,
    set_of,
)
from blindhand.games.quartets.value cimport (
    LAST_DRAW_ROW,
    OUTPUT_ROW,
    SECRETS_ROW,
    WIDTH,
    Forecast,
    Layer,
    Network,
    Scene,
    add_row,
    estimate_outcome,
    forecast_set,
    network_size,
    set_scene,
)
from blindhand.games.quartets.world cimport (
    MOVE_CAP,
    TO_THE_END,
    Policies,
    World,
    add_rewards,
    count_outcome,
    next_ask,
    observe_all,
    play_ask,
    play_out_by_policy,
    random_ask,
    unpack,
)
from blindhand.search.bits cimport Bits, bit, pop_lowest_bit
from blindhand.search.rules cimport GAME_OVER, MAX_SEATS, Move, Outcome
from blindhand.search.rng cimport Rng, random_below, random_fraction, random_word, seeded, shuffle

cdef int STANDARD_SETS = 15
cdef int STANDARD_HAND = 7
cdef int GAMES_A_VARIANT = 8  # one game in this many has another deck and hand size
cdef int ASKS_A_WHIM = 40  # one ask in this many is random, so that the value knows odd play too
cdef int TURNS_A_LESSON = 5  # neighbouring turns teach much the same


def match(int players, bytes hero, bytes rivals, bint hero_is_read, int games, uint64_t seed):
    """The hero's mean reward, sitting in each seat by turns. The seed fixes the deals."""
    cdef Weights by_role[2]
    cdef Policies policies
    cdef World world
    cdef Outcome outcome
    cdef Rng rng = seeded(seed)
    cdef int game, sets
    cdef double total = 0
    check_players(players)
    unpack(&by_role[0], sizeof(Weights), hero)
    unpack(&by_role[1], sizeof(Weights), rivals)
    with nogil:
        for game in range(games):
            policies = Policies(&by_role[0], &by_role[1], game % players, random_word(&rng))
            sets = deal(&world, players, 0 if hero_is_read else bit(policies.hero_seat), &rng)
            play_out_by_policy(&world, &policies, TO_THE_END)
            count_outcome(&world.table, &outcome)
            add_rewards(&outcome, players, sets)
            total += outcome.rewards[policies.hero_seat]
    return total / games


def fit_value(int players, bytes policy, bytes value, int games, float rate, uint64_t seed):
    """Gradient descent on who laid each set. Gives the new value, and its squared error a set."""
    cdef Weights weights
    cdef Network network
    cdef World turns[MAX_CARDS + 1]  # some of one game's, and its end
    cdef Rng rng = seeded(seed)
    cdef int turn, count
    cdef double error = 0, lessons = 0
    check_players(players)
    unpack(&weights, sizeof(Weights), policy)
    unpack(&network, network_size(players), value)
    with nogil:
        for _ in range(games):
            count = play_game(&weights, players, turns, &rng)
            for turn in range(count):
                error += learn_sets(&network, &turns[turn], &turns[count].table, rate)
                learn_certainty(&network, &turns[turn], &turns[count].table, rate)
            lessons += count
    return (<const char*>&network)[:network_size(players)], error / max(lessons, 1)


cdef int check_players(int players) except -1:
    if not 2 <= players <= MAX_SEATS:
        raise ValueError(f"cannot seat {players} players")
    return 0


cdef int deal(World* world, int players, Bits unread, Rng* rng) noexcept nogil:
    """Gives the number of sets."""
    cdef Table* table = &world.table
    cdef Journal journal
    cdef int i, sets = STANDARD_SETS, hand_size = STANDARD_HAND
    if random_below(rng, GAMES_A_VARIANT) == 0:
        sets = MAX_SETS - random_below(rng, MAX_SETS // 2)
        hand_size = min(3 + random_below(rng, 8), 4 * sets // players)
    memset(table, 0, sizeof(Table))
    table.players, table.deck_size = players, 4 * sets
    for i in range(table.deck_size):
        table.deck[i] = i
    shuffle(rng, table.deck, table.deck_size)
    for i in range(players * hand_size):
        draw(table, i % players, NULL)
    journal.length = 0
    open_play(table, 0, &journal)
    clear_knowledge(&world.knowledge, unread)
    observe_all(&world.knowledge, &journal)
    return sets


cdef int play_game(const Weights* weights, int players, World* turns, Rng* rng) noexcept nogil:
    """Keeps the starts of some turns, and gives their number. The game's end follows them."""
    cdef World world
    cdef Move move
    cdef int count = 0
    cdef Policies policies = Policies(weights, weights, 0, random_word(rng))
    deal(&world, players, 0, rng)
    for _ in range(MOVE_CAP):
        if world.table.to_move == GAME_OVER:
            break
        move = next_ask(&world, &policies)
        if world.table.deck_size and random_below(rng, ASKS_A_WHIM) == 0:
            move = random_ask(&world.table, random_word(rng))
        if not play_ask(&world, move) and world.table.deck_size:
            if random_fraction(rng) * TURNS_A_LESSON < 1:
                turns[count] = world
                count += 1
    turns[count] = world
    return count


cdef float learn_sets(
    Network* network, const World* world, const Table* end, float rate
) noexcept nogil:
    cdef Scene scene
    cdef Forecast forecast
    cdef Layer blame, shared_blame
    cdef Layer* output
    cdef int i, card_set, sets = 0
    cdef float miss, error = 0
    set_scene(network, &world.table, &world.knowledge, &scene)
    memset(&shared_blame, 0, sizeof(Layer))
    while scene.open_sets:
        card_set = set_of(pop_lowest_bit(&scene.open_sets))
        forecast_set(network, &world.table, &world.knowledge, &scene, card_set, &forecast)
        memset(&blame, 0, sizeof(Layer))
        for i in range(scene.players):
            miss = forecast.chances[i] - (end.laid[scene.seats[i]] & cards_of(card_set) != 0)
            output = &network.by_seat[i][<int>OUTPUT_ROW]
            add_row(&blame, output, miss)
            add_row(output, &forecast.hidden, -rate * miss)
            error += miss * miss
        for i in range(WIDTH):
            blame.units[i] *= forecast.hidden.units[i] > 0
        for i in range(scene.players):
            add_row(&network.by_seat[i][forecast.holdings[i]], &blame, -rate)
        add_row(&shared_blame, &blame, 1)
        sets += 1

    add_row(&network.by_deck[scene.deck_band], &shared_blame, -rate)
    add_row(&network.by_seat[scene.last_drawer][<int>LAST_DRAW_ROW], &shared_blame, -rate)
    for i in range(scene.players):
        add_row(&network.by_seat[i][<int>SECRETS_ROW], &shared_blame, -rate * scene.secrets[i])
    return error / sets


cdef void learn_certainty(
    Network* network, const World* world, const Table* end, float rate
) noexcept nogil:
    cdef Outcome estimate, result
    cdef float spread = estimate_outcome(network, &world.table, &world.knowledge, &estimate)
    cdef int seat
    count_outcome(end, &result)
    for seat in range(end.players):
        network.certainty -= (
            rate * (estimate.wins[seat] - result.wins[seat]) * estimate.scores[seat] / spread
        )
