from collections.abc import Sequence

from blindhand.games.quartets.state import State

class Clues: ...

def gather_clues(
    state: State, start: int, first_sizes: Sequence[int], trusted_until: int, reads_players: bool
) -> Clues: ...
