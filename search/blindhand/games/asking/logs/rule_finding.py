"""Finds the house rules under which a log that was refused would be true."""

import heapq
import itertools
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from google.protobuf.json_format import MessageToDict

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.asking.logs.log import after_last_gap
from blindhand.games.asking.logs.log_validation import Replay
from blindhand.games.asking.logs.reading import read_if_true
from blindhand.games.asking.rules.events import EVENT_SIZE
from blindhand.games.asking.rules.state import Setup, State
from blindhand.v1 import house_rules_pb2

Changes = dict[str, int]
"""Changes are new values for some house rules."""

# Where two would do, the likelier comes first.
SWITCHES = (
    *("ask_empty_hands", "host_passes_turn", "catch_keeps_turn", "turn_to_asked"),
    *("one_ask_per_turn", "refill_at_once", "give_one", "refill_ends_turn"),
)
REFILL_SIZES = range(9)
# With these values, a log says less of the hands.
_LOOSER = {"catch_keeps_turn": False, "give_one": True, "ask_held_cards": True, "ask_any_set": True}

SEARCH_WORK = 400_000  # in events replayed
_WORK_A_TRIAL = 1500
_MOST_READINGS = 12
_MOST_WAYS = 3


def changed(setup: Setup, changes: Changes) -> Setup:
    return replace(setup, rules=setup.rules._replace(**changes))  # type: ignore[arg-type]


def rules_with(setup: Setup, changes: Changes) -> dict[str, Any]:
    """Returns the `rules` that a state declares, with these changes, as JSON data."""
    given: dict[str, Any] = {field.name: value for field, value in setup.fields.rules.ListFields()}
    given |= changes
    if given.get("deal_all"):
        given.pop("hand_size", None)
    return MessageToDict(type(setup.fields.rules)(**given))


def as_json(setup: Setup, changes: Changes) -> str:
    return json.dumps(rules_with(setup, changes))


def taught(error: InvalidArgumentError, setup: Setup, ways: Iterable[Changes]) -> Exception:
    """Adds to an error the house rules under which the state would be accepted."""
    first, *others = [as_json(setup, each) for each in itertools.islice(ways, _MOST_WAYS)] or [""]
    if not first:
        return error
    cause = f'{error.cause}; all this would be true with "rules": {first}'
    return InvalidArgumentError(error.field, ", or with ".join([cause, *others]))


def spectators_faults(state: State) -> list[tuple[Any, ...]]:
    """Lists the faults that a spectator would find since the last gap, as fields of `Fault`."""
    replay = Replay(state, after_last_gap(state.log))
    found = [*replay.order_faults, *replay.count_faults, replay.mover_fault]
    return [each for each in found if each]


def is_true(state: State) -> bool:
    """Says whether the log can have happened. A missed event may explain anything before it."""
    start = after_last_gap(state.log, or_unheard_hit=True)
    return not (start and spectators_faults(state)) and read_if_true(state, start) is not None


def rules_for_state(state: State) -> "RuleSearch":
    def under(changes: Changes) -> State:
        return state._replace(setup=changed(state.setup, changes))

    return RuleSearch(
        state.setup,
        faults=lambda changes: len(spectators_faults(under(changes))),
        fits=lambda changes: is_true(under(changes)),
        events=len(state.log) // EVENT_SIZE,
    )


class RuleSearch:
    """Changes one rule at a time, going on from whatever leaves the fewest faults of order."""

    def __init__(
        self,
        setup: Setup,
        faults: Callable[[Changes], int],
        fits: Callable[[Changes], bool],
        events: int,
        more_choices: Iterable[tuple[str, int]] = (),
        work: int = SEARCH_WORK,
    ) -> None:
        """`fits` is slow, and is called only where `faults` is 0. Each reads `events` events."""
        self._faults, self._fits = faults, fits
        self._trials_left = work // (events + _WORK_A_TRIAL)
        self._readings_left = _MOST_READINGS
        rules, fields = setup.rules, setup.fields.rules.DESCRIPTOR.fields_by_name

        def on_offer(choices: Iterable[tuple[str, int]]) -> list[tuple[str, int]]:
            return [
                each for each in choices if each[0] in fields and getattr(rules, each[0]) != each[1]
            ]

        self._looser = dict(on_offer(_LOOSER.items()))
        self._choices = on_offer(
            [
                *((name, not getattr(rules, name)) for name in SWITCHES),
                *more_choices,
                *(("ends_when", value) for value in house_rules_pb2.EndsWhen.values()),
                *(("refill_size", size) for size in (*REFILL_SIZES, rules.hand_size)),
            ]
        )

    def run(self, *, is_thorough: bool) -> Changes | None:
        """Returns changes that fit, or None. Unless `is_thorough`, each must mend something."""
        return next(self.ways(is_thorough=is_thorough), None)

    def ways(self, *, is_thorough: bool = True) -> Iterator[Changes]:
        """Yields the first changes that fit, and then any others that are as few."""
        found: list[Changes] = []
        for changes in self._orderly(is_thorough, found):
            looser = {
                name: value
                for name, value in self._looser.items()
                if not self._faults({name: value} | changes)
            }
            for trial in [changes, looser | changes] if looser and not found else [changes]:
                if self._readings_left > 0 and self._holds(trial):
                    fewest = self._fewest(trial)
                    if not found or (len(fewest) == len(found[0]) and fewest not in found):
                        found.append(fewest)
                        yield fewest
                    break

    def _orderly(self, is_thorough: bool, found: Sequence[Changes]) -> Iterator[Changes]:
        ticket = itertools.count()
        frontier: list[tuple[int, int, int, Changes]] = [(self._faults({}), 0, next(ticket), {})]
        tried: set[frozenset[tuple[str, int]]] = set()
        while frontier and self._readings_left > 0 and not (found and frontier[0][0]):
            faults, _, _, changes = heapq.heappop(frontier)
            if not faults:
                yield changes
                continue
            for name, value in self._choices:
                trial = changes | {name: value}
                key = frozenset(trial.items())
                if name not in changes and key not in tried and self._trials_left > 0:
                    tried.add(key)
                    self._trials_left -= 1
                    if (left := self._faults(trial)) < faults or is_thorough:
                        heapq.heappush(frontier, (left, len(trial), next(ticket), trial))

    def _holds(self, changes: Changes) -> bool:
        if self._faults(changes):
            return False
        self._readings_left -= 1
        return self._fits(changes)

    def _fewest(self, changes: Changes) -> Changes:
        """Drops needless changes, starting with those that would weaken the belief most."""
        for name in sorted(changes, key=lambda each: each not in ("ask_any_set", "ask_held_cards")):
            fewer = {each: value for each, value in changes.items() if each != name}
            if self._holds(fewer):
                changes = fewer
        return changes
