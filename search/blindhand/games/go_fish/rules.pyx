"""The referee's way into the rules, which are in rules.pxd."""


cdef Hand pack(ranks) except? 0:
    return sum([one_card(rank) for rank in ranks])


cdef bytes unpack(Hand hand):
    return bytes([rank for rank in range(RANKS) for _ in range(count_of(hand, rank))])


def play(hands, deck, int mover, int target, int rank):
    """Plays a legal ask in a checked game. Hands and the deck, top first, are lists of ranks.

    Returns the new hands, the seat to move or None, and the ask's result.
    """
    cdef Table table
    cdef AskResult result
    cdef uint8_t cards[CARDS]
    cdef int index, card, seat
    if not (len(hands) <= MOST_PLAYERS and len(deck) <= CARDS):
        raise ValueError("too many seats or cards")
    if not (0 <= mover < len(hands) and 0 <= target < len(hands) and 0 <= rank < RANKS):
        raise ValueError("no such ask")
    table.players, table.mover = len(hands), mover
    table.deck, table.order, table.stacked = 0, 0, cards
    for seat in range(table.players):
        table.hands[seat], table.books[seat] = pack(hands[seat]), 0
    for index, card in enumerate(deck):
        cards[index] = 4 * card + count_bits(count_of(table.deck, card))
        table.deck |= bit(cards[index])
    ask(&table, target, rank, &result)
    return (
        [unpack(table.hands[seat]) for seat in range(table.players)],
        None if table.mover == GAME_OVER else table.mover,
        (
            result.received,
            result.fished,
            result.caught,
            None if result.laid == NO_RANK else result.laid,
            [result.refilled[index] for index in range(result.refills)],
        ),
    )
