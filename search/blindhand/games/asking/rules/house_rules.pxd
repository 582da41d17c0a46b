# The HouseRules of house_rules.py, for compiled code.


cdef struct HouseRules:
    int hand_size
    int book_size
    int refill_size
    bint deal_all
    bint turn_to_asked
    bint catch_keeps_turn
    bint one_ask_per_turn
    bint refill_at_once
    bint refill_ends_turn
    bint replace_dealt_books
    bint ask_empty_hands
    bint ask_held_cards
    bint ask_any_set
    bint host_passes_turn
    bint give_one
    bint ends_with_deck
    bint ends_with_hand


cdef inline HouseRules rules_of(setup) except *:
    given = setup.rules
    cdef HouseRules rules
    rules.hand_size, rules.book_size = given.hand_size, given.book_size
    rules.refill_size, rules.refill_at_once = given.refill_size, given.refill_at_once
    rules.refill_ends_turn = given.refill_ends_turn
    rules.deal_all, rules.replace_dealt_books = given.deal_all, given.replace_dealt_books
    rules.turn_to_asked, rules.host_passes_turn = given.turn_to_asked, given.host_passes_turn
    rules.catch_keeps_turn, rules.one_ask_per_turn = given.catch_keeps_turn, given.one_ask_per_turn
    rules.ask_empty_hands, rules.ask_any_set = given.ask_empty_hands, given.ask_any_set
    rules.ask_held_cards, rules.give_one = given.ask_held_cards, given.give_one
    rules.ends_with_deck, rules.ends_with_hand = given.ends_with_deck, given.ends_with_hand
    return rules
