"""The library as every engine serves it."""

import functools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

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

_SECONDS_TO_LOAD = 1  # at most, where nothing has to be compiled


@functools.cache
def library() -> dict[str, AdaptedCardGame]:
    """A game is compiled, or loaded from the cache, when it is first played."""
    others = map(AdaptedCardGame, (Spades, OhHell, Euchre, GinRummy, Scopa, Expeditions, Courtiers))
    return {game.id: game for game in (AdaptedCardGame(Hearts, upgrade), *others)}


def compile_library(cores: int = 1, on_delay: Callable[[], None] = lambda: None) -> None:
    """Compiles each game that the cache lacks, so that no call has to wait for it."""
    with ThreadPoolExecutor(cores) as compilers:
        jobs = [compilers.submit(getattr, it.rules, "entry_point") for it in library().values()]
        if wait(jobs, _SECONDS_TO_LOAD).not_done:
            on_delay()
        for job in jobs:
            job.result()
