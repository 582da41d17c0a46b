"""Fills the tables of component_tables.pxd from a component set that has been checked."""

from blindhand.games.books_of_time.components import terms

cdef enum:
    UNLIMITED = 255

COUNT_KINDS = {
    "pages": COUNT_PAGES,
    "different_symbols": COUNT_DIFFERENT_SYMBOLS,
    "board": COUNT_BOARD,
    "steps": COUNT_STEPS,
}


cdef int colour_set(str word):
    return sum([1 << colour for colour in terms.colours_of(word)])


cdef Goods read_goods(message):
    cdef Goods goods
    goods.pens, goods.paper = message.pens, message.paper
    goods.files, goods.points = message.files, message.points
    return goods


cdef Count read_count(message, symbols):
    counted = message.WhichOneof("of")
    if counted is None:
        return Count(COUNT_NOTHING, 0, 0, 1, 0)
    colour = getattr(message, counted)
    cap = message.at_most or UNLIMITED
    cdef Count count = Count(COUNT_KINDS[counted], colour_set(colour), 0, message.every or 1, cap)
    if message.symbol:
        count.kind = COUNT_SYMBOL
        count.symbol = symbols[terms.COLOURS.index(colour)].exact[message.symbol]
    return count


cdef Grant read_grant(message, bint granted):
    cdef Grant grant
    grant.times = (message.times or 1) if granted else 0
    grant.colours = colour_set(message.colour)
    grant.discount = read_goods(message.discount)
    if message.free:
        grant.discount = Goods(UNLIMITED, UNLIMITED, UNLIMITED, UNLIMITED)
    return grant


cdef fill_effect(Effect* effect, message, symbols):
    effect.options = len(message.one_of)
    effect.price = read_goods(message.pay)
    effect.gain = read_goods(message)
    effect.per = read_count(message.per, symbols)
    effect.counted = read_count(message.needs.count, symbols)
    effect.at_least = message.needs.at_least
    needed, discarded = list(message.needs.board), list(message.pay.discard)
    for colour, word in enumerate(terms.COLOURS):
        effect.board_needs[colour] = max(needed.count(word), discarded.count(word))
    effect.board_needs[<int>COLOURS] = max(len(needed), len(discarded))
    # Named colours are paid first, so that "any" cannot take the last page of one.
    discarded.sort(key=terms.ANY.__eq__)
    effect.discard_count = len(discarded)
    for index, word in enumerate(reversed(discarded)):
        effect.discards[index] = colour_set(word)
    effect.draw = message.draw
    effect.write = read_grant(message.write, message.HasField("write"))
    effect.advance = read_grant(message.advance, message.HasField("advance"))
    effect.actions = sum({1 << terms.ACTIONS.index(action) for action in message.action})

    cdef bint has_price = message.pay.ByteSize() > 0
    effect.is_free = not (has_price or message.HasField("needs") or effect.options)
    effect.is_instant = not (
        has_price or effect.options or effect.draw or effect.actions
        or effect.write.times or effect.advance.times
    )
    effect.least_purse = least_purse(effect.price)
    effect.is_conditional = effect.options + effect.discard_count + message.HasField("needs") > 0
    effect.is_plain = effect.is_free and effect.is_instant and effect.per.kind == COUNT_NOTHING


cdef fill_tile(Tile* tile, message, symbols):
    tile.points = message.points
    groups = sorted(message.groups, reverse=True) or [1] * message.different
    tile.size = sum(groups) + len(message.symbols) + len(message.sequence)
    if groups:
        tile.kind = GROUPS
    elif message.sequence:
        tile.kind = SEQUENCE_WITH_GAPS if message.gaps else UNBROKEN_SEQUENCE
    for index, size in enumerate(groups):
        tile.amounts[index] = size
    for symbol in [*message.symbols, *message.sequence]:
        tile.amounts[symbols.exact[symbol]] += 1
    for place, symbol in enumerate(message.sequence):
        tile.places[symbols.exact[symbol]] |= 1 << place


cdef fill_colour(Colour* colour, book, symbols, dict effect_at):
    cdef Stack* stack
    colour.cover = effect_at.get(f"{book.colour}/cover", NO_EFFECT)
    colour.back_cover = effect_at.get(f"{book.colour}/back_cover", NO_EFFECT)
    colour.starting_count = len(book.starting_pages)
    colour.symbol_count = len(symbols)
    colour.top = len(book.track)
    for step, space in enumerate(book.track):
        colour.prices[step] = read_goods(space.price)
        colour.benefits[step] = effect_at.get(f"{book.colour}/track/{step + 1}/benefit", NO_EFFECT)
    colour.prices[colour.top] = colour.prices[colour.top - 1]
    for step in range(colour.top + 1):
        colour.least_purses[step] = least_purse(colour.prices[step])
    colour.benefits[colour.top] = effect_at.get(f"{book.colour}/above_track", NO_EFFECT)
    for number, objectives in enumerate(book.objectives):
        stack = &colour.stacks[number]
        stack.tile_count = len(objectives.tiles)
        stack.benefit_count = len(objectives.benefits)
        for index in range(stack.benefit_count):
            place = f"{book.colour}/objectives/{objectives.id}/benefit/{index + 1}"
            stack.benefits[index] = effect_at[place]
        for index, tile in enumerate(objectives.tiles):
            fill_tile(&stack.tiles[index], tile, symbols)


cdef fill_page(Page* page, str place, dict effect_at):
    page.bonus = effect_at.get(f"{place}/bonus", NO_EFFECT)
    page.front = effect_at.get(f"{place}/front", NO_EFFECT)
    page.back = effect_at.get(f"{place}/back", NO_EFFECT)


cdef class ComponentTables:
    def __init__(self, components):
        cdef Tables* tables = &self.tables
        effect_at = components.effect_at
        tables.effect_count = len(components.effects)
        for number, effect in enumerate(components.effects):
            fill_effect(&tables.effects[number], effect, components.symbols)

        tables.slot_count = len(components.message.slots)
        for slot, price in enumerate(components.message.slots):
            tables.slots[slot] = read_goods(price)
            tables.least_purses[slot] = least_purse(tables.slots[slot])
        for colour, book in enumerate(components.books):
            fill_colour(&tables.colours[colour], book, components.symbols[colour], effect_at)

        for number in range(GAP + 1):
            tables.pages[number].symbol = NO_SYMBOL
            tables.pages[number].same_front = components.page_front.get(number, number)
        for number, page in components.pages.items():
            fill_page(&tables.pages[number], f"page/{page.id}", effect_at)
            symbols = components.symbols[colour_of(number)]
            tables.pages[number].symbol = symbols.exact.get(page.symbol, NO_SYMBOL)
        tables.common_count = len(components.common_pages)
        for index, number in enumerate(components.common_pages):
            tables.common[index] = number

        tables.chronicle_cover = effect_at.get("chronicle/cover", NO_EFFECT)
        tables.chronicle_back_cover = effect_at.get("chronicle/back_cover", NO_EFFECT)
        tables.leaf_count = len(components.leaves)
        tables.leaves[<int>UNKNOWN].same_front = UNKNOWN
        for number, leaf in enumerate(components.leaves):
            fill_page(&tables.leaves[number], f"chronicle/{leaf.id}", effect_at)
            tables.leaves[number].same_front = components.leaf_front[number]
