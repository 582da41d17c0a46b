# Features that the policy and the value both have.
#
# A row of features is a struct of nothing but Feature fields. Their names go into the hash that
# weights carry, so rename a field when its meaning changes.

from libc.stdint cimport int16_t

from blindhand.games.asking.ai.public_knowledge cimport Interest, Passes, Player
from blindhand.games.asking.rules.events cimport Shape
from blindhand.games.asking.rules.house_rules cimport HouseRules
from blindhand.learning.network cimport to_fixed

ctypedef int16_t Feature


cdef struct StageFeatures:
    Feature deck
    Feature late  # rises to 1 over the deck's last few rounds
    Feature last_rounds
    Feature no_deck
    Feature duel  # 1 with two players, and less with more
    Feature set_size
    Feature pairs
    Feature turn_to_asked
    Feature catch_keeps_turn
    Feature one_ask_per_turn
    Feature refill_size
    Feature no_refill
    Feature refill_at_once
    Feature ask_any_set
    Feature ask_held_cards
    Feature ends_with_deck
    Feature ends_with_hand
    Feature give_one


cdef struct InterestFeatures:  # what a seat's play suggests about one set
    Feature guesses
    Feature silence  # guesses at other sets since
    Feature openings  # of other sets since
    Feature shown_passes
    Feature shown_pass_freshness  # falls as it draws more cards
    Feature claimed_passes
    Feature claimed_pass_freshness


cdef inline Feature flag(bint is_true) noexcept nogil:
    return to_fixed(1) if is_true else 0


cdef inline Feature ratio(float part, float whole) noexcept nogil:
    return to_fixed(part / whole)


cdef inline Feature rising(float count, float half) noexcept nogil:
    """From 0 towards 1, and halfway at `half`."""
    return to_fixed(count / (count + half))


cdef inline float lateness(int deck_size, int players) noexcept nogil:
    return <float>(3 * players) / (3 * players + deck_size)


cdef inline void describe_stage(
    StageFeatures* stage, const Shape* shape, const HouseRules* rules, int players, int deck_size
) noexcept nogil:
    cdef bint has_copies = shape.copies > 1  # which decides what is usual, and so reads as 0
    stage.deck = ratio(deck_size, 32)
    stage.late = to_fixed(lateness(deck_size, players))
    stage.last_rounds = ratio(max(0, 2 * players - deck_size), 2 * players)
    stage.no_deck = flag(deck_size == 0)
    stage.duel = ratio(2, players)
    stage.set_size = ratio(shape.set_size - 4, 4)
    stage.pairs = flag(shape.book_size == 2)
    stage.turn_to_asked = flag(rules.turn_to_asked and players > 2)
    stage.catch_keeps_turn = flag(rules.catch_keeps_turn != has_copies)
    stage.one_ask_per_turn = flag(rules.one_ask_per_turn)
    stage.refill_size = ratio(min(rules.refill_size, 5) - 1, 4)
    stage.no_refill = flag(rules.refill_size == 0)
    stage.refill_at_once = flag(rules.refill_at_once == has_copies)
    stage.ask_any_set = flag(rules.ask_any_set)
    stage.ask_held_cards = flag(rules.ask_held_cards != has_copies)
    stage.ends_with_deck = flag(rules.ends_with_deck)
    stage.ends_with_hand = flag(rules.ends_with_hand)
    stage.give_one = flag(rules.give_one and has_copies)


cdef inline Feature freshness(const Player* player, Passes passes) noexcept nogil:
    return ratio(2, 2 + player.draws - passes.draws) if passes.count else 0


cdef inline void describe_interest(
    InterestFeatures* features, const Player* player, int card_set
) noexcept nogil:
    cdef const Interest* interest = &player.interest[card_set]
    features.guesses = rising(interest.guesses, 2)
    features.silence = rising(player.habits.guesses - interest.at_guess, 4)
    features.openings = rising(player.habits.openings - interest.at_opening, 3)
    features.shown_passes = rising(interest.of_shown.count, 2)
    features.shown_pass_freshness = freshness(player, interest.of_shown)
    features.claimed_passes = rising(interest.of_claimed.count, 2)
    features.claimed_pass_freshness = freshness(player, interest.of_claimed)


cdef inline tuple names_in(dict row):
    """From a struct of features, which Cython gives as nested dicts."""
    names = []
    for name, value in row.items():
        for inner in names_in(value) if isinstance(value, dict) else [""]:
            names.append(f"{name}.{inner}" if inner else name)
    return tuple(names)
