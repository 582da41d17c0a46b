# Changes to a script that leave alone all that the seat saw. Each is as likely as its own undoing.
# They keep to the deductions: the TOLD cards, and the LACKS events, whose sets are in `lacked`. If
# that is NULL, they ignore both.

from blindhand.cards.belief.history cimport History, Script
from blindhand.cards.belief.reading cimport Reading
from blindhand.cards.runtime.world cimport Cards
from blindhand.search.rng cimport Rng

# Shuffles the faces of the cards that the seat has never seen, or passes a few of them round.
cdef void reshuffle(History history, Script* script, const Cards* lacked, Rng* rng) noexcept nogil
cdef void rotate(History history, Script* script, const Cards* lacked, Rng* rng) noexcept nogil

# Swaps those faces by a reading of the play. Unlike the other changes, it leads away from what the
# rules alone make likely.
cdef void lean(
    History history, Script* script, const Cards* lacked, Reading reading, Rng* rng
) noexcept nogil

# Two cards that lay together change parts, until they next do or since they last did.
cdef void cross(History history, Script* script, const Cards* lacked, Rng* rng) noexcept nogil
cdef bint exchange_before(
    History history, Script* script, const Cards* lacked, int event, int one, int other
) noexcept nogil

# Rolls a die again, or has the next replay draw a secret move again.
cdef void redraw(History history, Script* script, int variable, Rng* rng) noexcept nogil

# One of the smaller changes, at random.
cdef void nudge(History history, Script* script, const Cards* lacked, Rng* rng) noexcept nogil

# Empties each set that a script which fits has shown to be a wrong deduction.
cdef void retract(History history, const Script* script, Cards* lacked, int end) noexcept nogil

# Renames unseen cards so that some which are `held` include the `wished` and none of the
# `unwanted`, with every void kept. It finds chains of changes that no single swap begins. It
# serves only to find a first world, since it is not as likely as its undoing.
cdef void rematch(
    History history, Script* script, const Cards* held, const Cards* wished, const Cards* unwanted
) noexcept nogil
