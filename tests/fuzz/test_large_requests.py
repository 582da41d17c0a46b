"""Ways in which a request within the size limit once cost far more than its size."""

import tracemalloc

import pytest

from blindhand.client import Client, InvalidArgumentError
from blindhand.core import names


def test_a_huge_name_is_refused_without_being_expanded():
    text = "\ufdfa" * 600_000  # each of these normalizes to 18 letters
    tracemalloc.start()
    try:
        with pytest.raises(InvalidArgumentError), Client() as client:
            client.new_game(game="quartetnary", quartets={"deck_digest": text})
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 20 * len(text)
    with pytest.raises(InvalidArgumentError):
        names.Names("card", ["a"]).find("a" + " " * 1000 + "and more", "card")


@pytest.mark.parametrize(
    ("game", "field", "lay"),
    [("quartetnary", "quartets", {"set": "hadaen"}), ("go-fish", "go_fish", {"rank": "qeen"})],
)
def test_a_lenient_log_of_misspelt_events_is_spell_checked_once(game, field, lay, monkeypatch):
    checks = []
    monkeypatch.setattr(names, "suggest", lambda *asked: checks.append(asked) or "")
    with Client() as client:
        state = client.new_game(game=game, seed="1").state
        for _ in range(100):
            getattr(state, field).log.add(lay={"seat": 0, **lay})
        warnings = client.choose_move(state=state, lenient_log=True, baseline="random").warnings
    assert warnings[0].startswith("81 earlier warnings")
    assert len(checks) == 1
