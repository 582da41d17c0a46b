"""All that the search is told of a game."""

import math
from typing import NamedTuple

from blindhand.search.evaluator import Evaluator
from blindhand.search.rules import Rules
from blindhand.search.sampler import Sampler


class SearchSettings(NamedTuple):
    root_width: int = 6
    """How many candidates are raced: those with the highest priors."""

    root_margin: float = math.inf
    """What is further than this below the best logit is no candidate."""

    prior_weight: float = 1
    """The total reward that a logit of 1 is worth to a move."""

    prior_floor: float = 0
    """What it is also worth in each round of the race. Playouts share the errors of the belief, so
    no number of them should leave the prior with no say."""

    playout_cost: float = 1e-6
    """A search that may settle makes only the playouts that should gain this much reward each."""

    max_depth: int = 64
    """How many decisions after the candidate's get tree nodes. With 0 it is flat Monte Carlo."""

    exploration: float = 1
    """PUCT's constant, in rewards."""

    tree_margin: float = 20
    """A move in the tree is never tried if its logit is further than this below the best."""

    reading: float = 1
    """How far a fitted card game trusts what the play says of the unseen cards, from 0 to 1."""


class Learning(NamedTuple):
    """These are the settings of a game whose seats learn to play it during the search."""

    win_weight: float = 1
    """At 1 the game is played to come first, and points only break near ties. At 0 it is played
    for points alone, and in between for a blend."""

    horizon: int = 2000
    """A playout stops after this many moves."""

    practice: float = 24
    """The other seats practise for about this many moves before each playout."""


class Model(NamedTuple):
    """One seat's picture of one position."""

    rules: Rules
    sampler: Sampler
    evaluator: Evaluator
    settings: SearchSettings
    learning: Learning | None = None
