"""Whole games between two sets of weights, with no search, for fitting."""

from libc.stdint cimport uint64_t
from libc.string cimport memset

from blindhand.games.go_fish.policy cimport Weights, best_ask
from blindhand.games.go_fish.public_knowledge cimport PublicKnowledge, note_move, start_knowledge
from blindhand.games.go_fish.rules cimport (
    CARDS,
    FOUR_OF_EACH,
    MOST_PLAYERS,
    RANKS,
    AskResult,
    Table,
    draw,
    size_of,
)
from blindhand.games.go_fish.world cimport World, is_settled, judge_table, play_move, read_weights
from blindhand.search.bits cimport first_bits
from blindhand.search.rules cimport Move, Outcome
from blindhand.search.rng cimport Rng, random_word, seeded


def play_match(bytes hero, bytes rivals, int players, int hand_size, int games, uint64_t seed):
    """The hero's mean reward and win share, taking each seat in turn."""
    cdef Weights hero_weights, rival_weights
    cdef World world
    cdef Outcome outcome
    cdef Rng rng = seeded(seed)
    cdef double rewards = 0, wins = 0
    cdef int game, seat
    if not (2 <= players <= MOST_PLAYERS and 1 <= hand_size <= 8 and games > 0):
        raise ValueError("no such match")
    read_weights(&hero_weights, hero)
    read_weights(&rival_weights, rivals)
    with nogil:
        for game in range(games):
            seat = game % players
            while not deal(&world, players, hand_size, &rng):
                pass
            play_game(&world, seat, &hero_weights, &rival_weights)
            judge_table(&world.table, &outcome)
            rewards += outcome.rewards[seat]
            wins += outcome.wins[seat]
    return rewards / games, wins / games


cdef bint deal(World* world, int players, int hand_size, Rng* rng) noexcept nogil:
    """Fails on the rare deal with a book in it."""
    cdef Table* table = &world.table
    cdef int seat
    memset(world, 0, sizeof(World))
    table.players, table.deck, table.order = players, first_bits(CARDS), random_word(rng)
    for seat in range(players):
        for _ in range(hand_size):
            draw(table, seat)
        if table.hands[seat] & FOUR_OF_EACH:
            return False
        start_knowledge(&world.knowledge, seat, size_of(table.hands[seat]))
    return True


cdef void play_game(
    World* world, int hero, const Weights* hero_weights, const Weights* rival_weights
) noexcept nogil:
    """The hero keeps knowledge of its own, since its doubt is one of the weights."""
    cdef PublicKnowledge notes = world.knowledge
    cdef AskResult result
    cdef Move move
    cdef int seat
    notes.doubt, world.knowledge.doubt = hero_weights.doubt, rival_weights.doubt
    while not is_settled(&world.table):
        seat = world.table.mover
        if seat == hero:
            move = best_ask(&world.table, &notes, hero_weights)
        else:
            move = best_ask(&world.table, &world.knowledge, rival_weights)
        play_move(world, move, &result)
        note_move(&notes, seat, move // 64, move % 64, &result)
