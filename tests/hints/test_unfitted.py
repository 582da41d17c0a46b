"""What is said of a game that has not been fitted: its chances, their order and its end."""

import pytest

from blindhand.cards import NOBODY, CardGame, Deck, Number, Zone, move
from blindhand.client import Client, Engine
from blindhand.engine.move_ranking import Trial, overruling, rank_measured
from blindhand.search.search import Estimate
from tests.custom.games import Open


class Stairs(Open):
    """Each move must name the next step, which a search sees at once and a playout does not."""

    id, player_counts, playouts, steps = "stairs", (1, 2), 300, 20

    def deal(self, players, rng):
        return {"moves": [], "players": players}

    def to_move(self, state):
        return len(state["moves"]) % state["players"] if len(state["moves"]) < self.steps else None

    def moves(self, state):
        return ["0", "1", "2"]

    def scores(self, state):
        right = sum(int(it) == place % 3 for place, it in enumerate(state["moves"]))
        return [right] * state["players"]


class StairsToWin(Stairs):
    def winners(self, state):
        return list(range(state["players"])) if self.scores(state)[0] >= 11 else []


class Count(CardGame):
    id, player_counts, cards = "count", (1, 2), Deck([{"name": "ace"}])
    deck, total = Zone(seen_by=NOBODY), Number()

    def start(self):
        self.total = 5

    def moves(self):
        self.offer(self.add, [0, 1, 2])

    @move(bare=True)
    def add(self, amount: int):
        self.total += amount
        self.end()

    def score(self, seat):
        return self.total


def played(game, players, moves):
    client = Client(Engine(game))
    table = client.new_game(game=game.id, players=players)
    for each in moves:
        table = client.apply_move(state=table.state, move={"notation": str(each)}, viewer=0)
    return client, table


@pytest.mark.parametrize("players", [1, 2])
def test_with_no_rival_a_chance_is_stated_only_near_the_end(players):
    client, table = played(StairsToWin, players, [])
    early = client.hint(state=table.state, seed=1).candidates
    assert all(it.HasField("expected_score") and not it.HasField("win_chance") for it in early)
    client, table = played(StairsToWin, players, [0, 1, 2] * 3 + [1, 2, 0] * 3)
    late = client.hint(state=table.state, seed=1).candidates[0]
    assert (late.move.notation, late.win_chance) == ("0", pytest.approx(1, abs=0.1))


@pytest.mark.parametrize(
    ("game", "players", "moves", "ending"),
    [
        (Stairs, 1, [0] * 20, "the score was 7"),
        (Stairs, 2, [0] * 20, "the score was 7"),
        (Count, 1, [2], "the score was 7"),
        (Count, 2, [2], "the score was 7"),
        (StairsToWin, 1, [0] * 20, "you lost"),
        (StairsToWin, 2, [0] * 20, "nobody won"),
    ],
)
def test_a_game_that_has_no_winner_says_how_it_ended(game, players, moves, ending, monkeypatch):
    monkeypatch.setenv("BLINDHAND_UNCOMPILED", "1")
    _, table = played(game, players, moves)
    assert (table.winners, table.events[-1].text) == ([], f"The game ended, and {ending}.")


def trials(chances, error, best):
    def trial(chance):
        gap = Estimate(chance - chances[best], error, 1000)
        return Trial(Estimate(chance, error, 1000), Estimate(0, 0, 1000), gap, gap)

    return dict(enumerate(map(trial, chances)))


@pytest.mark.parametrize(("error", "first"), [(0.015, 1), (0.04, 0), (0.1, 0)])
def test_no_move_is_listed_above_one_with_a_higher_chance(error, first):
    chances = 0.77, 0.91, 0.5
    assert overruling(trials(chances, error, 0), 0) == first
    ranking = rank_measured(trials(chances, error, first), first)
    stated = [it.win_chance for it in ranking]
    assert stated == sorted(stated, reverse=True)
    assert all(it.low <= it.win_chance <= it.high and not it.is_rough for it in ranking)
