"""The quick, seeded share of fuzzing. `make fuzz` is the long one."""

import copy
import json
import os
import random

import pytest
from google.protobuf.json_format import MessageToDict
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from blindhand.core.documents import read_document, read_json
from tests.fuzz import targets
from tests.fuzz.mutations import mutate

DEPTH = int(os.environ.get("BLINDHAND_DEPTH", "1"))

pytestmark = pytest.mark.parametrize("game", targets.GAMES)


def seeded(examples):
    return settings(
        max_examples=examples * DEPTH,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
    )


def some_seed(data, game):
    seeds = targets.seeds(game)
    method, request = seeds[data.draw(st.integers(0, len(seeds) - 1))]
    return method, copy.deepcopy(request)


def test_the_requests_that_fuzzing_starts_from_are_all_accepted(game):
    for method, request in targets.seeds(game):
        assert targets.exercise(game, method, copy.deepcopy(request)), method


def test_a_mutated_request_is_answered_or_clearly_refused(game):
    outcomes = set()

    @seeded(120)
    @given(st.data(), st.lists(st.integers(0, 2**32), min_size=1, max_size=3))
    def check(data, changes):
        method, request = some_seed(data, game)
        for change in changes:
            mutate(request, random.Random(change), targets.words(game))
        outcomes.add(targets.exercise(game, method, request))

    check()
    assert outcomes == {True, False}


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=5), inner, max_size=2)
    ),
    max_leaves=3,
)


@seeded(40)
@given(data=st.data(), value=ANY_JSON)
def test_any_json_value_in_any_place_is_answered_or_clearly_refused(game, data, value):
    method, request = some_seed(data, game)
    tree = parent = MessageToDict(request)
    while True:
        key = data.draw(
            st.sampled_from(list(parent) if type(parent) is dict else range(len(parent)))
        )
        if (
            not parent[key]
            or type(parent[key]) not in (dict, list)
            or not data.draw(st.integers(0, 4))
        ):
            break
        parent = parent[key]
    parent[key] = value
    try:
        targets.exercise(game, method, read_json(json.dumps(tree).encode(), type(request)))
    except targets.REFUSALS as error:
        targets.check_refusal(error)


@seeded(25)
@given(data=st.data(), patch=st.binary(max_size=4))
def test_damaged_bytes_are_answered_or_clearly_refused(game, data, patch):
    method, request = some_seed(data, game)
    damaged = bytearray(request.SerializeToString())
    at = data.draw(st.integers(0, len(damaged)))
    damaged[at : at + data.draw(st.integers(0, 4))] = patch
    try:
        targets.exercise(game, method, read_document(bytes(damaged), type(request)))
    except targets.REFUSALS as error:
        targets.check_refusal(error)
