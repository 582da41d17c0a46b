"""Games so small that the worth of every move can be worked out by enumeration."""

import functools
import itertools
from statistics import fmean

from blindhand.custom import CustomGame

SIDES = 20


class Tiny(CustomGame):
    """Each seat draws a secret card, nobody sees the die, and the state is the moves so far."""

    player_counts = (2,)
    ranks = (1, 1)
    """Each seat's card is one of so many."""

    hides_first_move = False
    our_card = 0
    longest = 8
    """The enumeration takes a game of more moves for a lost one."""

    def next_turn(self, cards, moves):
        """Gives the seat to move and its moves, or else the winners."""
        raise NotImplementedError

    def deal(self, players, rng):
        return {"cards": [rng.randrange(count) for count in (*self.ranks, SIDES)], "moves": []}

    def to_move(self, state):
        turn = self.next_turn(state["cards"], state["moves"])
        return turn[0] if isinstance(turn, tuple) else None

    def moves(self, state):
        return self.next_turn(state["cards"], state["moves"])[1]

    def play(self, state, move, rng):
        state["moves"].append(move)

    def winners(self, state):
        return self.next_turn(state["cards"], state["moves"])

    def scores(self, state):
        winners = self.winners(state)
        return [int(winners == [seat] or winners == [0, 1]) for seat in range(len(self.ranks))]

    def view(self, state, seat):
        moves = state["moves"]
        if self.hides_first_move and moves and seat != 0:
            moves = ["?", *moves[1:]]
        return {"card": None if seat is None else state["cards"][seat], "moves": moves}

    def imagine(self, view, seat, rng):
        state = self.deal(len(self.ranks), rng)
        state["cards"][seat] = view["card"]
        state["moves"] = [rng.choice(self._meanings(state, it)) for it in view["moves"]]
        return state

    def states(self, view, seat):
        """Lists all that `imagine` may give."""
        ranges = [range(count) for count in (*self.ranks, SIDES)]
        ranges[seat] = [view["card"]]
        for cards in itertools.product(*ranges):
            meanings = [self._meanings({"cards": cards}, it) for it in view["moves"]]
            for moves in itertools.product(*meanings):
                yield {"cards": cards, "moves": list(moves)}

    def _meanings(self, state, move):
        return self.next_turn(state["cards"], [])[1] if move == "?" else [move]

    @property
    def opening(self):
        return {"card": self.our_card, "moves": []}


def luck(cards, percent, winners=(0,), otherwise=(1,)):
    return list(winners if cards[-1] < percent * SIDES / 100 else otherwise)


def solve(game):
    """Gives each opening move's win chance, and the best moves: of those, the quickest.

    Every seat makes the moves that are best on average over the states that fit its view, each of
    them equally often.
    """

    @functools.cache
    def worth(seat, card, moves, left):
        states = list(game.states({"card": card, "moves": list(moves)}, seat))
        results = {
            move: [outcome(after(state, move), seat, left - 1) for state in states]
            for move in game.moves(states[0])
        }
        return {
            move: (round(fmean(win for win, _ in ends), 9), -fmean(length for _, length in ends))
            for move, ends in results.items()
        }

    def after(state, move):
        state = {**state, "moves": state["moves"][:]}
        game.play(state, move, None)
        return state

    def best(worths):
        top = max(worths.values())
        return [move for move in worths if worths[move] == top]

    def outcome(state, seat, left):
        mover = game.to_move(state)
        if mover is None or not left:
            return mover is None and seat in game.winners(state), 0
        moves, view = game.moves(state), game.view(state, mover)
        if len(moves) > 1:
            moves = best(worth(mover, view["card"], tuple(view["moves"]), left))
        ends = [outcome(after(state, move), seat, left - 1) for move in moves]
        return fmean(win for win, _ in ends), 1 + fmean(length for _, length in ends)

    worths = worth(0, game.our_card, (), game.longest)
    return {move: win for move, (win, _) in worths.items()}, best(worths)


class Bluff(Tiny):
    """We hold the worst card. The rival beats one card in five or four, and may fold for a toss."""

    id, ranks = "bluff", (5, 2)

    def next_turn(self, cards, moves):
        match moves:
            case []:
                return 0, ["give up", "bet"]
            case ["give up"]:
                return luck(cards, 10)
            case ["bet"]:
                return 1, ["call", "fold"]
            case ["bet", "fold"]:
                return luck(cards, 50)
        return [0] if cards[0] > 3 * cards[1] else [1]


class Guess(Tiny):
    """We may challenge the rival to guess our card, which is one of five."""

    id, ranks, our_card = "guess", (5, 1), 2

    def next_turn(self, cards, moves):
        match moves:
            case []:
                return 0, ["roll", "challenge"]
            case ["roll"]:
                return luck(cards, 60)
            case ["challenge"]:
                return 1, list("01234")
        return [1] if int(moves[1]) == cards[0] else [0]


class BlindPartner(Tiny):
    """Only we know which of three doors is right, and only our partner can open one."""

    id, ranks, teams, our_card = "blind-partner", (3, 1), ([0, 1],), 1
    knower = 0

    def next_turn(self, cards, moves):
        match moves:
            case []:
                return 0, ["climb", "ask"]
            case ["climb"]:
                return luck(cards, 70, [0, 1], [])
            case ["ask"]:
                return 1, list("012")
        return [0, 1] if int(moves[1]) == cards[self.knower] else []


class Cooperative(BlindPartner):
    """Here it is the partner who knows."""

    id, ranks, our_card, knower = "cooperative", (1, 3), 0, 1


class ThreeSeats(Tiny):
    """Either rival wins by naming the left one's card. The right one must guess it."""

    id, player_counts, ranks = "three-seats", (3,), (2, 4, 2)

    def next_turn(self, cards, moves):
        match moves:
            case []:
                return 0, ["left", "right", "roll"]
            case ["roll"]:
                return luck(cards, 55)
            case [side]:
                return (1 if side == "left" else 2), list("0123")
        return [1 if moves[0] == "left" else 2] if int(moves[1]) == cards[1] else [0]


class Simultaneous(Tiny):
    """We hide or run while the rival picks a place to search. It never pays to search the roof."""

    id, hides_first_move = "simultaneous", True

    def next_turn(self, cards, moves):
        places = ["attic", "barn", "cellar", "shed"]
        match moves:
            case []:
                return 0, [*places, "run"]
            case [_]:
                return 1, [*places, "roof"]
            case ["run", _]:
                return luck(cards, 15)
        return [1] if moves[0] == moves[1] else [0]


class Solo(Tiny):
    """One way of eight through the lock mostly opens it, and forcing it works less often."""

    id, player_counts, ranks = "solo", (1,), (1,)

    def next_turn(self, cards, moves):
        if not moves:
            return 0, ["force", "pick"]
        if moves == ["force"]:
            return luck(cards, 70, otherwise=[])
        if len(moves) < 4:
            return 0, ["up", "down"]
        return luck(cards, 90 * (moves[1:] == ["down", "up", "down"]), otherwise=[])


class Wide(Tiny):
    """One move of 600 wins, and each other one wins half of the time."""

    id, all_moves = "wide", tuple(map(str, range(600)))

    def next_turn(self, cards, moves):
        return luck(cards, 100 if moves == ["417"] else 50) if moves else (0, self.all_moves)


class Long(Tiny):
    """A hundred moves after `sprint`, the rival has one reply of three that wins."""

    id, longest = "long", 101

    def next_turn(self, cards, moves):
        if len(moves) < 100:
            return (len(moves) % 2, ["step"]) if moves else (0, ["sprint", "pace"])
        if moves[0] == "pace":
            return luck(cards, 20)
        return (1, list("abc")) if len(moves) == 100 else [int(moves[-1] == "b")]

    def imagine(self, view, seat, rng):
        return self.deal(2, rng) | {"moves": view["moves"]}


class Looping(Tiny):
    """We may turn a card over and back for ever before the showdown."""

    id, chance = "looping", 80

    def next_turn(self, cards, moves):
        return luck(cards, self.chance) if "show" in moves else (0, ["turn", "show"])

    def play(self, state, move, rng):
        moves = state["moves"]
        state["moves"] = [] if [*moves, move] == ["turn", "turn"] else [*moves, move]


class Greed(Tiny):
    """At our second move we can stop and win, or risk the win for many more points."""

    id = "greed"

    def next_turn(self, cards, moves):
        match moves:
            case []:
                return 0, ["risk", "wait"]
            case ["wait"]:
                return 0, ["risk", "stop"]
        return luck(cards, 100 if moves[-1] == "stop" else 85)

    def scores(self, state):
        won = self.winners(state) == [0]
        return [(50 if "risk" in state["moves"] else 11) if won else 9, 10]


GAMES = [
    *(Bluff(), Guess(), BlindPartner(), Cooperative(), ThreeSeats(), Simultaneous()),
    *(Solo(), Wide(), Long(), Looping(), Greed()),
]
