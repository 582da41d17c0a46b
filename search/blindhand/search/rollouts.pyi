from blindhand.search.model import Model, SearchSettings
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
    settings: SearchSettings,
    heuristics: Heuristics | None = None,
    *,
    horizon: int,
    win_weight: float,
    learning_rate: float,
) -> Model: ...
