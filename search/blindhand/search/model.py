"""All that the search is told of a game."""

import math
from typing import NamedTuple

from blindhand.search.evaluator import Evaluator
from blindhand.search.rules import Rules
from blindhand.search.sampler import Sampler


class SearchSettings(NamedTuple):
    root_width: int = 6
    """How many first moves are candidates: those with the highest priors."""

    root_margin: float = math.inf
    """A first move whose logit is further than this below the best is no candidate."""

    prior_weight: float = 1
    """The total reward that a logit of 1 is worth to a candidate."""

    max_depth: int = 0
    """How many decisions after the first get tree nodes."""

    exploration: float = 1
    """The weight of the prior inside the tree."""


class Model(NamedTuple):
    """One seat's picture of one position."""

    rules: Rules
    sampler: Sampler
    evaluator: Evaluator
    settings: SearchSettings
