"""Compiled rules beside the same rules as Python, what cannot compile, and the cache."""

import os
import re
import resource
import shutil
import subprocess
import sys
import textwrap
from random import Random

import platformdirs
import pytest

from blindhand.cards.compiler import cache
from blindhand.cards.library.served import compile_library, library
from blindhand.cards.position import FullPosition
from blindhand.client import Client, Engine, InvalidArgumentError
from blindhand.custom import read_data
from tests.cards.constructs import Constructs
from tests.cards.tiny_games import adapted

GAME = """\
import itertools, random
from blindhand.cards import NOBODY, CardGame, Number, Zone, french_deck, move

class Mine(CardGame):
    id, player_counts, cards = "mine", (2,), french_deck()
    deck = Zone(seen_by=NOBODY)
    hand = Zone(each_seat=True)
    count = Number()
    passed = Number(of=bool, each_seat=True)

    def start(self): self.deck.deal(3, self.hand[0])
    def moves(self): self.offer(self.go)
    def score(self, seat): return 0

    @move
    def go(self):
        self.end()
{}
"""
LINE = GAME.count("\n")


def test_compiled_and_uncompiled_rules_agree_on_every_construct():
    def course(game, seed):
        options = {"size": 4 + seed % 5, "mood": ["calm", "wild"][seed // 2 % 2]}
        dealt = FullPosition.dealt(game.setup(2 + seed % 2, options), str(seed))
        moves = {dealt.write_move(move).notation: move for move in dealt.legal_moves()}
        end = dealt.after(moves[Random(seed).choice(list(moves))])
        states = [read_data(it.encode()) for it in (dealt, end)]
        return *states, list(moves), end.scores(), end.winners()

    results = []
    for seed in range(60):
        compiled = course(adapted(Constructs), seed)
        assert compiled == course(adapted(Constructs, is_compiled=False), seed)
        results.append(compiled[0]["numbers"]["result"])
    assert all(len({result[part] for result in results}) > 3 for part in results[0])


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("cards = list(self.hand[0])[1:]", "a slice cannot be compiled; write a comprehension"),
        ("text = f'{self.count}'", "rules cannot build text"),
        ("table = {1: self.count}", "put this dict at the top of the file"),
        ("ranks = {card.rank for card in self.deck}", "write Cards(...) for a set of cards"),
        ("try: pass\nfinally: pass", "test with `if` instead of `try`"),
        ("match self.count:\n    case 1: pass", "write `if` and `elif`"),
        ("if n := self.count: pass", "assign on a line of its own"),
        ("self.count = max(*[1, 2])", "name each item"),
        ("yield 1", "call self.offer for each move"),
        ("def inner(): pass", "make this function a method"),
        ("self.count = random.randint(1, 6)", "all chance comes from a zone's deal"),
        ("print(self.count)", "set BLINDHAND_UNCOMPILED=1"),
        ("self.count = len(reversed([1]))", "reversed cannot be compiled"),
        ("pairs = itertools.combinations(self.deck, 2)", "write cards.subsets(count)"),
        ("pairs = enumerate(self.deck, start=1)", "in order, without their names"),
        ("self.count = self.gone", "did you mean 'go'? If not, declare it in the class"),
        ("self.passed = [False, False]", "one at a time, as in self.passed[seat] = ..."),
        ("self.count[0] = 1", "declare it with each_seat=True"),
        ("self.deck.deal(1, self.hand)", "say which, as in self.hand[seat]"),
        ("self.hand.give_all(self.deck, below=True)", "unexpected keyword argument 'below'"),
        ("self.hand[0].remove('AS')", "cards move by give"),
        ("return [self.go]", "self.offer(self.go, ...) to offer a move"),
        ("self.total = 1", "self.total is not declared; add `total = Number()`"),
        ("self.count = self.cuont", "did you mean 'count'"),
        ("self.count = 'harts' in self.deck", "did you mean 'hearts'"),
        ("self.count = self.deck.top.rnak", "did you mean 'rank'"),
        ("self.hand[0] = self.deck", "cards move only by give"),
        ("self.deck.draw(1)", "rules know of no method 'draw'"),
        ("it = 1 if self.count else self.deck.top; self.count = it", "sometimes a card"),
    ],
)
def test_code_that_cannot_compile_gets_its_file_its_line_and_advice(code, advice, tmp_path):
    (file := tmp_path / "mine.py").write_text(GAME.format(textwrap.indent(code, " " * 8)))
    with pytest.raises(InvalidArgumentError, match=re.escape(advice)) as refusal:
        Engine(file)
    assert str(refusal.value).startswith(f"mine.py, line {LINE}:")
    assert str(refusal.value).isprintable()  # a command would spell out a line break
    assert code.splitlines()[0] in str(refusal.value)


def play_in_a_process(folder, **variables):
    """Gives the heavy modules that it imported."""
    (folder / "mine.py").write_text(GAME.format(""))
    program = (
        "import sys; from blindhand.client import Client, Engine\n"
        "bot = Client(Engine('mine.py'))\n"
        "assert bot.choose_move(state=bot.new_game(game='mine').state).move.notation == 'go'\n"
        "print(*{'numba', 'llvmlite'} & sys.modules.keys())"
    )
    kept = {k: v for k, v in os.environ.items() if k not in ("BLINDHAND_CACHE", "XDG_CACHE_HOME")}
    command = [sys.executable, "-c", program]
    return subprocess.check_output(command, cwd=folder, env=kept | variables, text=True).split()


def test_a_game_plays_with_a_home_that_cannot_be_written_and_never_imports_numba(tmp_path):
    (home := tmp_path / "home").touch()  # not even root can make a folder in a file
    assert play_in_a_process(tmp_path, HOME=str(home)) == ["llvmlite"]


def test_uncompiled_rules_need_no_compiler_and_no_cache(tmp_path):
    assert play_in_a_process(tmp_path, HOME=str(tmp_path), BLINDHAND_UNCOMPILED="1") == []
    assert list(tmp_path.rglob("*.rules")) == []


def test_a_server_has_compiled_the_library_before_it_listens(start_server, tmp_path):
    compile_library()
    usual = os.environ.get("BLINDHAND_CACHE") or platformdirs.user_cache_dir("blindhand")
    kept = shutil.copytree(usual, tmp_path / "cache")  # so that the server need only load them
    server = start_server("--workers", 1, env={"BLINDHAND_CACHE": str(kept)})
    shutil.rmtree(kept)
    with Client(server.grpc) as client:
        for game in library():
            client.choose_move(state=client.new_game(game=game).state, limits={"playouts": 2})
    assert not kept.exists()


@pytest.mark.parametrize("obstacle", ["a folder in its place", "a full disk"])
def test_rules_that_cannot_be_kept_are_compiled_all_the_same(obstacle, tmp_path, monkeypatch):
    """Unlike a folder's permissions, these also stop root."""
    monkeypatch.setenv("BLINDHAND_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "_compile", lambda program: b"code")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    if obstacle == "a full disk":
        resource.setrlimit(resource.RLIMIT_FSIZE, (34, limits[1]))
    else:
        (tmp_path / "key.rules").mkdir()
    try:
        compiled = [cache._object_file("rules", "key") for _ in range(2)]
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert compiled == [b"code"] * 2


def test_the_cache_is_used_again_and_a_damaged_file_is_replaced(tmp_path, monkeypatch):
    compiled = []
    monkeypatch.setenv("BLINDHAND_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "_compile", lambda program: compiled.append(program) or b"code")
    assert [cache._object_file("rules", "key") for _ in range(2)] == [b"code"] * 2
    assert len(compiled) == 1
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:-1])
    assert [cache._object_file("rules", "key") for _ in range(2)] == [b"code"] * 2
    assert len(compiled) == 2
