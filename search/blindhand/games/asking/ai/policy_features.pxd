# One row of features for an ask: about the table, the target, the set, and the ask itself.

from blindhand.games.asking.ai.common_features cimport (
    Feature,
    InterestFeatures,
    StageFeatures,
    describe_interest,
    describe_stage,
    flag,
    lateness,
    ratio,
    rising,
)
from blindhand.games.asking.ai.public_knowledge cimport Habits, Player, known_sets
from blindhand.games.asking.ai.seat_view cimport (
    SeatView,
    each_copy,
    each_copy_in_deck,
    hidden_chance,
    hit_chance,
    is_futile,
    is_sure,
    on_offer,
)
from blindhand.learning.network cimport to_fixed
from blindhand.search.bits cimport Bits, count_bits, has_bit, pop_lowest_bit
from blindhand.search.functions cimport exp_of, log_of


cdef struct TableFeatures:
    StageFeatures stage
    # Whoever is first to move once the deck is gone tends to sweep the table.
    Feature last_word
    Feature last_word_late
    Feature one_off_late  # it would have the last word if one more card were drawn
    Feature one_over_late
    Feature last_cards  # of its hand
    Feature free
    Feature lead
    Feature sets_held
    Feature sets_known
    Feature sets_contested  # that it and a rival are both known to hold
    Feature sets_to_take  # that it holds and a rival shows
    Feature best_guess  # the chance of its likeliest ask that is not sure
    Feature best_quiet_guess  # the same among sets that it is known to hold
    Feature own_lapses  # what the table makes of it
    Feature own_rigour
    Feature rivals_rigour


cdef struct TargetFeatures:
    Feature last_cards
    Feature size
    Feature free
    Feature sets_known
    Feature is_next
    Feature distance
    Feature last_word_late
    Feature lead
    Feature lapses
    Feature rigour  # has taken what it could, often, and never failed to
    Feature guesses
    Feature futile
    Feature lucky
    Feature openings
    Feature follows


cdef struct SetFeatures:
    Feature held
    Feature holds_none
    Feature holds_one
    Feature needs_one
    Feature needs_two
    Feature shown
    Feature secret  # cards that it holds and has not shown
    Feature is_known
    Feature suspected  # how likely its secret cards look to the table
    Feature on_offer
    Feature rivals_known
    Feature unseen
    Feature in_deck  # expected cards
    Feature hidden_with_rivals
    Feature with_next
    Feature with_last_word
    Feature all_in_hands  # the chance that none is in the deck
    Feature sweep  # the chance of completing it now, by the likeliest asks
    InterestFeatures own


cdef struct AskFeatures:
    Feature chance
    Feature hidden_log_odds
    Feature is_sure
    Feature is_futile
    Feature copies_shown
    Feature slots
    Feature claimed
    Feature with_others
    Feature in_deck
    Feature on_top  # of the deck
    Feature target_asked  # for this face
    Feature asked_before
    Feature own_slots  # what the table would learn that the asker lacks
    Feature own_suspects_left  # 1 if the ask would show which card the asker holds
    Feature is_held
    Feature target_claims
    Feature target_shows
    InterestFeatures target


cdef struct PolicyRow:
    TableFeatures table
    TargetFeatures target
    SetFeatures card_set
    AskFeatures ask


cdef inline float log_odds(float chance) noexcept nogil:
    cdef float one = 1, margin = 0.002
    return log_of((chance + margin) / (one - chance + margin))


cdef inline float sigmoid(float logit) noexcept nogil:
    return 1 / (1 + exp_of(-logit))


cdef inline float rigour(const Habits* habits) noexcept nogil:
    return <float>habits.takes / ((habits.takes + 2) * (habits.lapses + 1))


cdef inline Feature lapse_rate(const Habits* habits) noexcept nogil:
    return ratio(habits.lapses, habits.lapses + habits.takes + 1)


cdef inline Feature lead_of(const SeatView* view, int seat) noexcept nogil:
    cdef int other, best = 0
    for other in range(view.known.players):
        best = max(best, view.books[other] if other != seat else 0)
    return ratio(max(-8, min(8, view.books[seat] - best)), 4)


cdef inline void describe_table(TableFeatures* row, const SeatView* view) noexcept nogil:
    cdef const Player* own = &view.known.seats[view.seat]
    cdef int seat, face, players = view.known.players, phase = view.deck_size % players
    cdef Feature late = to_fixed(lateness(view.deck_size, players))
    cdef Bits rivals_sets = 0, shown = 0, faces
    cdef float chance, best = 0, best_quiet = 0, rivals_rigour = 0
    for seat in range(players):
        if seat != view.seat:
            rivals_sets |= known_sets(&view.known.seats[seat])
            shown |= view.known.seats[seat].showing
            rivals_rigour += rigour(&view.known.seats[seat].habits)
            faces = view.faces
            while faces:
                face = pop_lowest_bit(&faces)
                chance = hit_chance(view, seat, face)
                chance *= <int>(not is_sure(chance))
                best = max(best, chance)
                chance *= <int>has_bit(known_sets(own), view.known.set_of[face])
                best_quiet = max(best_quiet, chance)
    describe_stage(&row.stage, view.shape, view.rules, players, view.deck_size)
    row.last_word = flag(phase == 0)
    row.last_word_late = late * (phase == 0)
    row.one_off_late = late * (phase == 1)
    row.one_over_late = late * (phase == players - 1)
    row.last_cards = ratio(2, own.size + 1)
    row.free = rising(own.free, 6)
    row.lead = lead_of(view, view.seat)
    row.sets_held = ratio(count_bits(view.sets_held), 8)
    row.sets_known = ratio(count_bits(known_sets(own)), 4)
    row.sets_contested = rising(count_bits(known_sets(own) & rivals_sets), 1)
    row.sets_to_take = rising(count_bits(view.sets_held & shown), 1)
    row.best_guess, row.best_quiet_guess = to_fixed(best), to_fixed(best_quiet)
    row.own_lapses, row.own_rigour = lapse_rate(&own.habits), to_fixed(rigour(&own.habits))
    row.rivals_rigour = ratio(rivals_rigour, players - 1)


cdef inline void describe_target(
    TargetFeatures* row, const SeatView* view, int seat
) noexcept nogil:
    cdef const Player* target = &view.known.seats[seat]
    cdef const Habits* habits = &target.habits
    cdef int players = view.known.players, distance = (seat - view.seat + players) % players
    row.last_cards = ratio(2, target.size + 1)
    row.size = ratio(target.size, 12)
    row.free = rising(target.free, 6)
    row.sets_known = ratio(count_bits(known_sets(target)), 4)
    row.is_next = flag(distance == 1)
    row.distance = ratio(distance, players)
    row.last_word_late = to_fixed(
        lateness(view.deck_size, players) * (view.deck_size % players == distance)
    )
    row.lead = lead_of(view, seat)
    row.lapses, row.rigour = lapse_rate(habits), to_fixed(rigour(habits))
    row.guesses = rising(habits.guesses, 8)
    row.futile = ratio(2 * habits.futile, habits.guesses + 2)
    row.lucky = ratio(habits.lucky + 1, habits.guesses + 3)
    row.openings = ratio(habits.openings + 1, habits.guesses + 2)
    row.follows = ratio(2 * habits.follows, habits.guesses + 2)


cdef inline void describe_set(SetFeatures* row, const SeatView* view, int card_set) noexcept nogil:
    known = view.known
    cdef const Player* own = &known.seats[view.seat]
    cdef int seat, face, offered = 0, rivals_known = 0, first = card_set * known.faces_a_set
    cdef int held = view.held_of_set[card_set], shown = own.interest[card_set].shown
    cdef int following = (view.seat + 1) % known.players
    cdef int last_word = (view.seat + view.deck_size) % known.players
    cdef float one = 1, each, best, cards, unseen = 0, in_deck = 0, suspected = 0
    cdef float with_next = 0, with_last_word = 0, all_in_hands = 1, sweep = 1
    for face in range(first, first + known.faces_a_set):
        best = 0
        for seat in range(known.players):
            if seat != view.seat:
                each = each_copy(view, seat, face)
                cards = known.seats[seat].shown[face] + each * view.unseen[face]
                best = max(best, each)
                with_next += cards * (seat == following)
                with_last_word += cards * (seat == last_word)
        each = each_copy_in_deck(view, face)
        for _ in range(<int>view.unseen[face]):
            all_in_hands *= one - each
            sweep *= best
        in_deck += each * view.unseen[face]
        unseen += view.unseen[face]
        offered += on_offer(view, face)
        if view.held[face] > own.shown[face]:
            each = own.slots[face] + own.suspects[face]
            suspected = max(suspected, each / (each + <float>4))
    for seat in range(known.players):
        rivals_known += seat != view.seat and has_bit(known_sets(&known.seats[seat]), card_set)
    cdef float size = view.shape.set_size
    row.held = ratio(held, view.shape.book_size)
    row.holds_none, row.holds_one = flag(held == 0), flag(held == 1)
    row.needs_one = flag(held == view.shape.book_size - 1)
    row.needs_two = flag(held == view.shape.book_size - 2)
    row.shown, row.secret = ratio(2 * shown, size), ratio(2 * (held - shown), size)
    row.is_known = flag(has_bit(known_sets(own), card_set))
    row.suspected = to_fixed(suspected)
    row.on_offer, row.rivals_known = ratio(2 * offered, size), ratio(rivals_known, 1)
    row.unseen, row.in_deck = ratio(unseen, size), ratio(in_deck + in_deck, size)
    row.hidden_with_rivals = ratio((unseen - in_deck) * <float>2, size)
    row.with_next, row.with_last_word = ratio(with_next, 2), ratio(with_last_word, 2)
    row.all_in_hands, row.sweep = to_fixed(all_in_hands), to_fixed(sweep)
    describe_interest(&row.own, own, card_set)


cdef inline void describe_ask(
    AskFeatures* row, const SeatView* view, int seat, int face
) noexcept nogil:
    known = view.known
    cdef const Player* own = &known.seats[view.seat]
    cdef const Player* target = &known.seats[seat]
    cdef int other, suspects = 0, card_set = known.set_of[face]
    cdef float hidden = hidden_chance(view, seat, face)
    cdef float chance = hit_chance(view, seat, face)
    cdef float in_deck = each_copy_in_deck(view, face) * view.unseen[face]
    cdef float with_others = on_offer(view, face) - target.shown[face] - in_deck
    with_others += view.unseen[face] - view.unseen[face] * each_copy(view, seat, face)
    cdef bint is_claiming = has_bit(own.claiming, card_set)
    if is_claiming or not has_bit(own.showing, card_set):
        for other in range(card_set * known.faces_a_set, (card_set + 1) * known.faces_a_set):
            suspects += other != face and (
                own.suspects[other] if is_claiming else own.slots[other]
            ) > 0
    row.chance = to_fixed(chance)
    row.hidden_log_odds = ratio(log_odds(hidden), 4)
    row.is_sure, row.is_futile = flag(is_sure(chance)), flag(is_futile(chance))
    row.copies_shown = ratio(target.shown[face], 2)
    row.slots = ratio(target.slots[face], target.free + <float>0.01)
    row.claimed = to_fixed(view.claimed[seat][face])
    row.with_others, row.in_deck = ratio(with_others, 2), ratio(in_deck, 2)
    row.on_top = ratio(in_deck + in_deck, view.deck_size + 1)
    row.target_asked = flag(has_bit(target.asked_for, face))
    row.asked_before = flag(has_bit(own.asked_for, face))
    row.own_slots = rising(own.slots[face] + own.suspects[face], 4)
    row.own_suspects_left = ratio(1, suspects) if suspects else 0
    row.is_held = flag(view.held[face] == view.shape.copies)
    row.target_claims = flag(has_bit(target.claiming, card_set))
    row.target_shows = ratio(2 * target.interest[card_set].shown, view.shape.set_size)
    describe_interest(&row.target, target, card_set)
