from blindhand.search.model import Model
from blindhand.search.rules import Rules
from blindhand.search.sampler import Sampler

class Heuristics:
    @property
    def has_prior(self) -> bool: ...
    @property
    def has_choice(self) -> bool: ...
    @property
    def has_value(self) -> bool: ...

def learning_model(
    rules: Rules,
    sampler: Sampler,
    table_sampler: Sampler,
    heuristics: Heuristics | None = None,
    *,
    win_weight: float = ...,
    horizon: int = ...,
    practice: float = ...,
) -> Model: ...
