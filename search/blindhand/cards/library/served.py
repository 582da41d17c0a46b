"""The library as every engine serves it."""

import functools

from blindhand.cards.game import AdaptedCardGame
from blindhand.cards.library.courtiers import Courtiers
from blindhand.cards.library.euchre import Euchre
from blindhand.cards.library.expeditions import Expeditions
from blindhand.cards.library.gin_rummy import GinRummy
from blindhand.cards.library.hearts import Hearts
from blindhand.cards.library.oh_hell import OhHell
from blindhand.cards.library.scopa import Scopa
from blindhand.cards.library.spades import Spades
from blindhand.cards.library.stored_hearts import upgrade


@functools.cache
def library() -> dict[str, AdaptedCardGame]:
    """A game is compiled, or loaded from the cache, when it is first played."""
    others = map(AdaptedCardGame, (Spades, OhHell, Euchre, GinRummy, Scopa, Expeditions, Courtiers))
    return {game.id: game for game in (AdaptedCardGame(Hearts, upgrade), *others)}
