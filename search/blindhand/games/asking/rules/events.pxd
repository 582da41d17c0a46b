# What the whole table sees in a game of asking for cards, and the shape of its deck.
#
# A face is what an ask names: a card in Quartets, a rank in Go Fish. A set is what gets laid.
# Cards are numbered face by face, and faces set by set.

from libc.stdint cimport uint8_t

from blindhand.search.bits cimport Bits, first_bits

cdef enum:
    MAX_CARDS = 64
    MAX_SETS = 32

cpdef enum Kind:
    HIT
    MISS
    DRAW
    CATCH  # a draw that is shown to be of the face just asked for
    LAY
    GAP  # some events are missing here

cpdef enum Waiver:  # what an event would show, but is not taken to
    HOLDS_SET = 1  # that the asker holds a card of the set
    LACKS_FACE = 2  # that it lacks the very card
    NO_MORE = 4  # that the target has no more than it hands over
    DRAWN_FACE = 8  # that a draw is, or is not, what the events beside it suggest
    UNHEARD = 16  # the face asked for; `subject` is the first of its set, if that is known
    INFERRED = 32  # that anyone chose or saw it: a repair has put it in


cdef struct Event:
    uint8_t kind
    uint8_t seat
    uint8_t target  # of an ask
    uint8_t subject  # the face asked for, or the set laid
    uint8_t count  # how many cards it moves
    uint8_t waived  # Waivers


cdef struct Shape:
    int faces
    int sets
    int copies  # of each face: 1 or 4
    int set_size  # in cards
    int book_size  # how many cards of a set are laid at once


cdef inline Shape shape_of(setup) except *:
    if setup.cards > MAX_CARDS or len(setup.sets) > MAX_SETS:
        raise ValueError("the deck has not been checked")
    return Shape(len(setup.faces), len(setup.sets), setup.copies, setup.set_size, setup.book_size)


cdef inline int set_of_face(const Shape* shape, int face) noexcept nogil:
    return face * shape.copies // shape.set_size


cdef inline Bits cards_of_face(const Shape* shape, int face) noexcept nogil:
    return first_bits(shape.copies) << face * shape.copies


cdef inline Bits cards_of_set(const Shape* shape, int card_set) noexcept nogil:
    return first_bits(shape.set_size) << card_set * shape.set_size


cdef inline bint is_ask(Event event) noexcept nogil:
    return event.kind == HIT or event.kind == MISS


cdef inline bint is_draw(Event event) noexcept nogil:
    return event.kind == DRAW or event.kind == CATCH


cdef inline const Event* events_of(bytes log) noexcept:
    return <const Event*><const char*>log


cdef inline int length_of(bytes log) noexcept:
    return len(log) // sizeof(Event)
