"""With no option set, no command loses a file, blends two runs or gives the cards away."""

import json
import subprocess
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from blindhand.arena import play
from blindhand.cli.main import app
from blindhand.client import Client, Engine, InvalidArgumentError
from blindhand.games.books_of_time.game import BooksOfTime
from blindhand.games.quartets.game import Quartets
from blindhand.v1 import game_pb2
from tests.arena.helpers import BLINDHAND, SMALL_DECK, deals_in, run, run_json
from tests.learning.lessons import Sums

SAMPLES = Path(__file__).parents[1] / "samples"
RESULTS = SAMPLES / "arena-results-v2.jsonl"
ONE_WORKER = ("--workers", 1)
QUICK = ("--deals", 1, "--move-cap", 4, *ONE_WORKER)
BOT = "from helper import PLACE\ndef choose(request):\n    return request.legal_moves[PLACE]\n"


@pytest.fixture(autouse=True)
def in_a_folder_with_cheap_fits(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Quartets, "self_play", Sums)
    monkeypatch.setattr(BooksOfTime, "self_play", Sums)
    monkeypatch.setattr(Quartets, "tables_fitted_together", ((2,), (3, 4)))


def fits():
    return {tuple(it["players"]): it for it in json.loads(Path("weights.json").read_text())["fits"]}


def test_tune_keeps_the_fits_that_it_does_not_remake():
    run_json("tune", "quartetnary", *ONE_WORKER)
    before = fits()
    run_json("tune", "quartetnary", "--players", 2, "--seed", 1, *ONE_WORKER)
    assert fits()[3, 4] == before[3, 4]
    assert fits()[2,] != before[2,]


def test_a_killed_tune_keeps_the_fits_that_it_did_not_reach(monkeypatch):
    class Killed(Sums):
        def play(self, networks, progress, seed):
            if 3 in self.players:
                raise KeyboardInterrupt
            return super().play(networks, progress, seed)

    run_json("tune", "quartetnary", *ONE_WORKER)
    before = fits()
    monkeypatch.setattr(Quartets, "self_play", Killed)
    assert run("tune", "quartetnary", "--seed", 1, *ONE_WORKER).exit_code != 0
    assert fits()[3, 4] == before[3, 4]


def test_tune_leaves_an_earlier_fitted_set_alone():
    Path("mine.yaml").write_bytes((SAMPLES / "components-v1-books-of-time.yaml").read_bytes())
    (fitted := Path("mine.fitted.json")).write_text("earlier")
    tune = ("tune", "books-of-time", "--components", "mine.yaml", *ONE_WORKER)
    written = run_json(*tune, "--out", "second.json")["components"]
    assert (fitted.read_text(), written) == ("earlier", "second.fitted.json")
    assert "mine.fitted.json exists" in run(*tune).stderr
    assert fitted.read_text() == "earlier"
    run_json(*tune, "--replace")
    assert "weights" in json.loads(fitted.read_text())


@pytest.mark.parametrize(
    "words",
    [
        ("results", RESULTS, "--report", "mine.html"),
        ("results", RESULTS, "--plot", "mine.svg"),
        ("arena", "go-fish", "random", "random", *QUICK, "--report", "mine.html"),
        ("tune", "quartetnary", *ONE_WORKER, "--plot", "mine.svg"),
    ],
    ids=lambda words: f"{words[0]} {words[-2]}",
)
def test_a_report_or_plot_replaces_a_file_only_when_asked(words):
    (file := Path(words[-1])).write_text("mine")
    refusal = run(*words)
    assert (file.read_text(), refusal.exit_code) == ("mine", 1)
    assert "add --replace" in refusal.stderr


def test_a_report_replaces_a_file_when_asked():
    (file := Path("mine.html")).write_text("mine")
    assert run("results", RESULTS, "--report", file, "--replace").exit_code == 0
    assert "<html" in file.read_text()


def play_saved(file, *flags, moves=1):
    words = ["play", "go-fish", "--level", "beginner", "--save", str(file), *map(str, flags)]
    return CliRunner().invoke(app, words, input="1\n" * moves, catch_exceptions=False)


def test_two_games_cannot_be_saved_in_one_file_at_once():
    play_saved(file := Path("game.json"), "--seed", "a")
    saved, words = file.read_text(), [*BLINDHAND, "play", "go-fish", "--save", file]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as first:
        first.stdout.read(1)  # it has opened the file
        second = play_saved(file)
    assert (file.read_text(), second.exit_code) == (saved, 1)
    assert "another run" in second.output
    assert play_saved(file).exit_code == 0
    assert [each.name for each in Path().iterdir()] == ["game.json"]


FLAGS = ("--players", 3, "--seed", "a", "--option", "hand_size=6", "--option", "ranks=a,b,c,d,e,f")


@pytest.mark.parametrize("flags", [("--players", 4), ("--seed", "b"), ("--option", "hand_size=5")])
def test_a_saved_game_is_not_resumed_with_flags_that_disagree(flags):
    play_saved(file := Path("game.json"), *FLAGS, moves=2)
    saved, refusal = file.read_text(), play_saved(file, *flags, moves=2)
    assert (file.read_text(), refusal.exit_code) == (saved, 1)
    assert f"game.json: {flags[0]}" in refusal.output
    for agreeing in FLAGS, FLAGS[2:4], ():
        assert play_saved(file, *agreeing, moves=0).exit_code == 0


@pytest.mark.parametrize("form", ["yaml", "binary"])
def test_a_saved_game_keeps_its_format(form):
    play_saved(file := Path("game"), "--seed", "a")
    tree = json.loads(file.read_text())
    if form == "yaml":
        file.write_text("# Against Ann\n" + yaml.safe_dump(tree))
        play_saved(file)
        assert file.read_text().startswith("# Against Ann\nversion: 1\n")
        moves = yaml.safe_load(file.read_text())["moves"]
    else:
        start = Client().new_game(game="go-fish", seed="a").state
        file.write_bytes(game_pb2.GameRecord(start=start, moves=tree["moves"]).SerializeToString())
        play_saved(file)
        moves = game_pb2.GameRecord.FromString(file.read_bytes()).moves
    assert len(moves) > len(tree["moves"])


@pytest.mark.parametrize("edited", ["game.py", "bot.py", "helper.py"])
def test_an_arena_is_not_resumed_after_an_edit(edited):
    Path("game.py").write_text("from tests.custom.games import Duel\nclass Mine(Duel): pass\n")
    Path("bot.py").write_text(BOT)
    Path("helper.py").write_text("PLACE = 0\n")
    words = ("arena", "duel", "py:bot.py:choose", "random", "--game", "game.py", "--out", "out")
    run_json(*words, *QUICK)
    Path(edited).write_text(Path(edited).read_text() + "# a comment changes nothing\n")
    run_json(*words, *QUICK)
    Path(edited).write_text(Path(edited).read_text() + "PLACE = -1\n")
    refusal = run(*words, *QUICK, "--deals", 2)
    assert (len(deals_in(Path("out"))), refusal.exit_code) == (1, 1)
    assert "has changed" in refusal.stderr


def test_the_arenas_deals_cannot_be_known_beforehand():
    words = ("arena", "go-fish", "random", "random", *QUICK, "--out")
    seed = run_json(*words, "a")["seed"]
    run_json(*words, "b")
    for name in "cd":
        play("go-fish", "random", "random", deals=1, move_cap=4, workers=1, out=name)
    assert len({json.dumps(deals_in(Path(name))[0]["start"]) for name in "abcd"}) == 4
    assert len(seed) >= 24
    assert f"seed {seed}" in run(*words, "a", "--deals", 2).stdout
    run_json(*words, "again", "--seed", seed, "--deals", 2)
    assert deals_in(Path("again")) == deals_in(Path("a"))


@pytest.mark.parametrize(
    ("game", "field"), [("books-of-time", "components_name"), ("quartetnary", "deck_name")]
)
def test_a_state_that_fits_two_sets_must_name_one(game, field):
    client = Client(engine := Engine())
    state, [shipped] = client.new_game(game=game, seed="a").state, _components(client, game)
    own = getattr(state, kind := state.WhichOneof("game"))
    own.ClearField(field)
    twin = getattr(shipped, kind)
    twin.name = "mine"
    engine.load_components(game, twin.SerializeToString())
    move = Client().list_moves(state=state).moves[0]
    for call in (
        lambda: client.list_moves(state=state),
        lambda: client.hint(state=state),
        lambda: client.review(state=state, move=move),
        lambda: client.new_game(game=game),
    ):
        with pytest.raises(InvalidArgumentError, match=f"{field}.*'{shipped.name}' or 'mine'"):
            call()
    setattr(own, field, "mine")
    assert client.list_moves(state=state).moves


def test_a_state_that_fits_one_deck_is_read_by_it():
    client = Client(engine := Engine())
    stored = client.new_game(game="quartetnary", seed="a").state
    engine.load_components("quartetnary", json.dumps(SMALL_DECK).encode())
    assert client.list_moves(state=stored) == Client().list_moves(state=stored)
    state = client.new_game(game="quartetnary", quartets={"deck_name": "small"}, seed="a").state
    state.quartets.ClearField("deck_name")
    assert client.view(state=state, seat=0).state.quartets.deck_name == "small"


def _components(client, game):
    return next(each for each in client.list_games().games if each.id == game).components
