# A table together with its public knowledge, and how games are played out on it.

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from blindhand.games.quartets.policy cimport Weights, choose_ask
from blindhand.games.quartets.public_knowledge cimport PublicKnowledge, observe
from blindhand.games.quartets.rules cimport (
    Journal,
    Table,
    ask,
    ask_move,
    askable_cards,
    askable_seats,
    card_of,
    sets_laid,
    target_of,
)
from blindhand.search.bits cimport Bits, count_bits, isolate_nth_bit, lowest_bit
from blindhand.search.rules cimport GAME_OVER, Move, Outcome, share_win
from blindhand.search.rng cimport Rng, random_word, scale_below, scramble

cdef enum:
    MOVE_CAP = 5000  # as in game.py
    TO_THE_END = -1  # in place of a deck size to stop at


cdef struct World:
    Table table
    PublicKnowledge knowledge


cdef struct Policies:  # who plays how
    const Weights* hero
    const Weights* rivals
    int hero_seat
    uint64_t noise  # a random number


cdef inline void observe_all(PublicKnowledge* knowledge, const Journal* journal) noexcept nogil:
    cdef int i
    for i in range(journal.length):
        observe(knowledge, journal.events[i])


cdef inline bint play_ask(World* world, Move move) noexcept nogil:
    cdef Journal journal
    journal.length = 0
    cdef bint hit = ask(&world.table, target_of(move), card_of(move), &journal)
    observe_all(&world.knowledge, &journal)
    return hit


cdef inline Move next_ask(const World* world, const Policies* policies) noexcept nogil:
    """Each seat has noise of its own, or its asks would show how the others break ties."""
    cdef int seat = world.table.to_move
    cdef const Weights* weights = policies.hero if seat == policies.hero_seat else policies.rivals
    return choose_ask(weights, &world.table, &world.knowledge, scramble(policies.noise + seat))


cdef inline bint play_out_by_policy(
    World* world, const Policies* policies, int last_deck_size
) noexcept nogil:
    """Stops early at the first miss that leaves the deck no larger than `last_deck_size`."""
    cdef bint hit
    for _ in range(MOVE_CAP):
        if world.table.to_move == GAME_OVER:
            return True
        hit = play_ask(world, next_ask(world, policies))
        if not hit and 0 < world.table.deck_size <= last_deck_size:
            return True
    return False


cdef inline int pick(uint32_t noise, Bits bits) noexcept nogil:
    return lowest_bit(isolate_nth_bit(bits, scale_below(noise, count_bits(bits))))


cdef inline Move random_ask(const Table* table, uint64_t noise) noexcept nogil:
    """Every legal ask is equally likely."""
    return ask_move(
        pick(<uint32_t>noise, askable_seats(table)),
        pick(noise >> 32, askable_cards(table.hands[table.to_move])),
    )


cdef inline bint play_out_at_random(Table* table, Rng* rng) noexcept nogil:
    """Public knowledge is not kept, since nobody reads it."""
    cdef Move move
    for _ in range(MOVE_CAP):
        if table.to_move == GAME_OVER:
            return True
        move = random_ask(table, random_word(rng))
        ask(table, target_of(move), card_of(move), NULL)
    return False


cdef inline void count_outcome(const Table* table, Outcome* outcome) noexcept nogil:
    cdef int seat
    for seat in range(table.players):
        outcome.scores[seat] = sets_laid(table, seat)
    share_win(outcome, table.players)


cdef inline void add_rewards(Outcome* outcome, int players, int sets) noexcept nogil:
    """Sets won are far less noisy than the win alone, and still count once it is settled."""
    cdef float win_worth = 0.2
    cdef int seat
    for seat in range(players):
        outcome.rewards[seat] = win_worth * outcome.wins[seat]
        outcome.rewards[seat] += (1 - win_worth) * outcome.scores[seat] / sets


cdef inline int unpack(void* target, size_t size, bytes packed) except -1:
    """Fills a struct of floats from what weights.py packed."""
    if <size_t>len(packed) != size:
        raise ValueError(f"expected {size} bytes of weights, not {len(packed)}")
    memcpy(target, <const char*>packed, size)
    return 0
