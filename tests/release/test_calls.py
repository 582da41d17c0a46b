"""The Python names that the release's user docs show can still be called as they show them."""

import inspect
import pkgutil
import subprocess
import sys

import pytest

_CLIENT_CALLS = (
    *("choose_move", "hint", "stream_hint", "review", "stream_review"),
    *("list_games", "new_game", "list_moves", "apply_move", "view"),
)
_ARENA_FLAGS = "players deals seed within sprt ladder options components move_cap out workers"

# A name, the most arguments that the docs give it by place, and those that they give by keyword.
SHOWN = [
    *(
        (f"client:{client}", 1, "token ca_file timeout retries")
        for client in ("Client", "AsyncClient")
    ),
    *(
        (f"client:{client}.{call}", 2, "timeout")
        for client in ("Client", "AsyncClient")
        for call in _CLIENT_CALLS
    ),
    ("client:Engine", 1, ""),
    ("client:Engine.load_components", 3, ""),
    ("custom:read_data", 1, ""),
    ("custom:deal_unseen", 4, ""),
    ("custom:deal_unseen", 3, "cannot_hold"),
    ("arena:play", 3, f"{_ARENA_FLAGS} scheduler mixed games"),
    ("arena:compare", 2, ""),
    ("arena:Entrant", 2, ""),
    ("arena:Entrant", 3, ""),
    ("openspiel:BlindhandBot.__init__", 2, "client level seed"),
    ("openspiel:ismcts", 1, ""),
    ("pettingzoo:env", 1, "players opponents playouts start_seat render_mode rules"),
    ("pettingzoo:PolicyBot", 1, ""),
]
# The methods that the author of a game writes, and how many arguments each is given.
GAME_METHODS = {
    **dict.fromkeys(["to_move", "moves", "scores", "winners", "value"], 1),
    **dict.fromkeys(["copy", "to_json", "from_json"], 1),
    **dict.fromkeys(["deal", "view", "prior", "label", "reasons", "announce"], 2),
    **dict.fromkeys(["sampler", "observation"], 2),
    **dict.fromkeys(["play", "imagine", "playout_move"], 3),
}
SHOWN += [(f"custom:CustomGame.{name}", 1 + count, "") for name, count in GAME_METHODS.items()]


def find(name):
    return pkgutil.resolve_name(f"blindhand.{name}")


@pytest.mark.parametrize(("name", "places", "keywords"), SHOWN)
def test_a_call_that_the_docs_show_still_fits(name, places, keywords):
    inspect.signature(find(name)).bind(*[None] * places, **dict.fromkeys(keywords.split()))


def test_a_game_needs_no_method_that_it_did_not_need():
    needed = {"deal", "to_move", "moves", "play", "scores", "view", "imagine"}
    assert find("custom:CustomGame").__abstractmethods__ <= needed


@pytest.mark.parametrize(
    "name", ["InvalidArgumentError", "FailedPreconditionError", "ServiceError"]
)
def test_every_error_is_a_blindhand_error(name):
    assert issubclass(find(f"client:{name}"), find("client:BlindhandError"))


def test_the_study_of_a_component_set_still_takes_one():
    command = [sys.executable, "-m", "blindhand.bench.balance", "--components", "a.yaml", "--help"]
    subprocess.run(command, capture_output=True, check=True)  # an unknown flag would fail it
