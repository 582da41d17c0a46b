"""The deck of Go Fish: the standard ranks, or a host's own."""

import functools

from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.core.names import MAX_NAME_LENGTH, Names, fold
from blindhand.games.asking.rules.events import MOST_CARDS

COPIES = 4
RANK_COUNTS = range(2, MOST_CARDS // COPIES + 1)
_STANDARD = {
    "A": "Ace",
    "2": "Two",
    "3": "Three",
    "4": "Four",
    "5": "Five",
    "6": "Six",
    "7": "Seven",
    "8": "Eight",
    "9": "Nine",
    "10": "Ten",
    "J": "Jack",
    "Q": "Queen",
    "K": "King",
}


@functools.lru_cache(maxsize=16)  # they arrive again with every request of a game
def read_ranks(ids: tuple[str, ...]) -> Names:
    """No ids mean the standard ranks. Some of those, in any order, keep their English names."""
    ids = ids or tuple(_STANDARD)
    _check(ids)
    if not _STANDARD.keys() >= set(ids):
        return Names("rank", ids)
    names = [_STANDARD[id_] for id_ in ids]
    plurals = [name + ("es" if name.endswith("x") else "s") for name in names]
    return Names("rank", ids, names, plurals, [("1", ids.index("A"))] if "A" in ids else [])


def _check(ids: tuple[str, ...]) -> None:
    if len(ids) not in RANK_COUNTS:
        cause = f"a deck has {RANK_COUNTS[0]} to {RANK_COUNTS[-1]} ranks, not {len(ids)}"
        raise InvalidArgumentError("ranks", f"{cause}; list each rank once")
    folded = list(map(fold, ids))
    for index, id_ in enumerate(ids):
        if not folded[index] or len(id_) > MAX_NAME_LENGTH:
            cause = f"a rank needs a name of 1 to {MAX_NAME_LENGTH} characters"
            raise InvalidArgumentError(f"ranks[{index}]", cause)
        if folded[index] in folded[:index]:
            cause = f"{quote(id_)} is used twice (letter case and accents do not count)"
            raise InvalidArgumentError(f"ranks[{index}]", cause)


RANKS = read_ranks(())
CARDS = COPIES * len(RANKS)
