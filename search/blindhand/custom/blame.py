"""Whose mistake is it when a game's method fails on a caller's data?

A game declares no schema. So it is tried on games that it deals itself: if those go well, the
caller's data is compared with theirs.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import Any

from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.core.names import suggest
from blindhand.core.status import GameError
from blindhand.custom.json_data import difference, kind_of, step_to
from blindhand.custom.rulebook import Rulebook

_SECONDS = 0.25
_GAMES = 6
_MOVES = 200
_MOVES_A_SAMPLE = 4

# What code raises when its data is not as it expects.
_DATA_ERRORS = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, StopIteration)
_READERS = ("imagine", "sampler", "from_json")


@contextmanager
def blaming(rules: Rulebook, data: Any, field: str, *, is_deep: bool = False) -> Iterator[None]:
    """Turns a GameError that `data`, a "view" or a "state", brought about into the caller's.

    `is_deep` is for play that goes on from the data, where a rare bug is as likely a cause.
    """
    try:
        yield
    except GameError as error:
        cause = error.__cause__
        is_hung_or_exit = cause is not None and not isinstance(cause, Exception)
        is_reader = error.method in _READERS
        is_about_data = cause is None or is_reader or isinstance(cause, _DATA_ERRORS)
        if is_hung_or_exit or not is_about_data or (samples := _own_samples(rules)) is None:
            raise
        words = {word for each in samples.values() for word in _words(each)}
        if misfit := _misfit(data, samples[field], words, field):
            mistake = InvalidArgumentError(misfit[0], f"{misfit[1]} (so {error})")
        elif not is_deep and (is_reader or cause is not None or error.method == "to_move"):
            mistake = InvalidArgumentError(
                field, f"the game can read a {field} of its own, but not this one: {error}"
            )
        else:
            raise
        mistake.__dict__["trace"] = error.trace  # for the server's log
        raise mistake from cause


def _own_samples(rules: Rulebook) -> dict[str, list[Any]] | None:
    """States and views from random games, or None if the game fails on those too."""
    samples: dict[str, list[Any]] = {"state": [], "view": []}
    rng, deadline = Random(0), time.monotonic() + _SECONDS
    try:
        for number in range(_GAMES):
            players = rules.player_counts[number % len(rules.player_counts)]
            state = rules.deal(players, rng)
            for length in range(_MOVES):
                seat = rules.to_move(state, players)
                if seat is None or length % _MOVES_A_SAMPLE == 0:
                    samples["state"].append(rules.dump(state, "play"))
                    rules.scores(state, players)
                    state = rules.load(samples["state"][-1])
                if seat is None or (length and time.monotonic() > deadline):
                    break
                if length % _MOVES_A_SAMPLE == 0:
                    view = rules.view(state, seat)
                    samples["view"].append(view)
                    if difference(view, rules.view(rules.sampler(view, seat)(rng), seat), ""):
                        return None
                state = rules.after(state, rng.choice(rules.moves(state)), rng)
            if time.monotonic() > deadline:
                break
    except GameError:
        return None
    return samples


def _words(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, list | dict):
        for item in (*data, *data.values()) if isinstance(data, dict) else data:
            yield from _words(item)


def _misfit(
    data: Any, samples: Sequence[Any], words: set[str], path: str
) -> tuple[str, str] | None:
    """The first place where `data` is like none of the samples, and how."""
    alike = [sample for sample in samples if kind_of(sample) == kind_of(data)]
    if not alike:
        kinds = " or ".join(sorted(set(map(kind_of, samples))))
        return (path, f"expected {kinds}, not {kind_of(data)}") if samples else None
    if isinstance(data, str) and data not in words:
        return path, f"unknown value {quote(data)}{suggest(data, sorted(words))}"
    parts: list[tuple[Any, Sequence[Any], str | int]] = []
    if isinstance(data, list):
        items = [item for sample in alike for item in sample]
        items = list({repr(item): item for item in items}.values())
        parts = [(item, items, index) for index, item in enumerate(data[:_MOVES])]
    elif isinstance(data, dict):
        always = sorted(set.intersection(*map(set, alike)))
        if all(len(sample) == len(always) for sample in alike) and always:
            for key in sorted(data.keys() - always):
                hint = suggest(key, always) or f"; the keys are {', '.join(always[:20])}"
                return path, f"unknown key {quote(key)}{hint}"
        for key in always:
            if key not in data:
                return step_to(path, key), "is missing"
        parts = [(data[key], [it[key] for it in alike if key in it], key) for key in always]
    found = (_misfit(part, others, words, step_to(path, key)) for part, others, key in parts)
    return next(filter(None, found), None)
