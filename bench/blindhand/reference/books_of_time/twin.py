"""A whole game, written from the rulings in docs/reference/books-of-time.md."""

import copy
from typing import Self

from blindhand.games.books_of_time.components.component_set import inline_set, stand_in
from blindhand.reference.books_of_time.pieces import (
    Book,
    Effect,
    Page,
    Seat,
    Supply,
    is_fixed_gain,
    printed,
)
from blindhand.reference.books_of_time.turns import Move, Play, Turn
from blindhand.v1 import books_of_time_pb2 as pb
from blindhand.v1 import game_pb2


class BooksOfTimeTwin:
    """It starts from a state with no unfinished steps, since it keeps those as running code."""

    def __init__(self, state: game_pb2.GameState) -> None:
        self._start = start = state.books_of_time
        if start.turn.steps or start.phase == "setup-bonuses":
            raise ValueError("the twin cannot start in the middle of an action or a bonus")
        is_inline = start.HasField("custom_components")
        components = inline_set(start.custom_components) if is_inline else stand_in()
        self._slots, self._binder = components.message.slots, components.message.chronicle
        self._printings = {book.colour: book for book in components.books}
        self._pages = {
            page.id: Page(
                page.id,
                book.colour,
                page.symbol,
                printed(page, "bonus"),
                printed(page, "front"),
                printed(page, "back"),
            )
            for book in components.books
            for page in (*book.starting_pages, *book.pages)
        }
        leaves = {leaf.id: leaf for leaf in self._binder.leaves}
        self.chronicle = [
            leaves[id_] for id_ in (*start.chronicle.turned, *start.chronicle.unturned)
        ]
        self._begin()

    def _begin(self) -> None:
        start = self._start
        self.seats = [self._seat(player) for player in start.players]
        self.supply = Supply(start, self._pages)
        self.leaves_turned = len(start.chronicle.turned)
        self.start_seat = start.start_seat
        self.phase = start.phase
        self.to_move: int | None = None
        self.turns_begun = 0
        self._played: list[Move] = []
        self._game = self._whole_game()
        self._moves = next(self._game, [])

    def _seat(self, player: pb.BooksOfTimePlayer) -> Seat:
        books = {}
        for book in player.books:
            printing = self._printings[book.colour]
            stack = next(each for each in printing.objectives if each.id == book.objectives)
            leaves = [self._pages[page] for page in book.pages]
            tiles = list(stack.tiles[book.objectives_discarded :])
            books[book.colour] = Book(printing, leaves, book.turned, book.track, stack, tiles)
        return Seat(
            player.pens,
            player.paper,
            player.files,
            player.points,
            [self._pages.get(page) for page in player.board],
            books,
            [self._pages[page] for page in player.hand],
            [self._pages[page] for page in player.chosen],
        )

    def copy(self) -> Self:
        """A running generator cannot be copied, so the moves are played again."""
        twin = copy.copy(self)
        twin._begin()
        for move in self._played:
            twin.play(move)
        return twin

    def legal_moves(self) -> list[Move]:
        return self._moves

    def notation(self, move: Move) -> str:
        return " ".join(move)

    def play(self, move: Move) -> None:
        self._played.append(move)
        try:
            self._moves = self._game.send(move)
        except StopIteration:
            self._moves = []

    def scores(self) -> list[int]:
        return [seat.score() for seat in self.seats]

    def winners(self) -> list[int]:
        if self.to_move is not None:
            return []
        standings = [(seat.score(), seat.files) for seat in self.seats]
        return [number for number, each in enumerate(standings) if each == max(standings)]

    def _whole_game(self) -> Play:
        if self.phase == "over":
            return
        first, so_far = self._start.to_move, self._start.turn
        if self.phase == "setup":
            yield from self._set_up(first)
            first = self.start_seat
        self.phase = "play"
        while self.leaves_turned < 15 + self._start.rules.play_last_spread:
            for number in self._rest_of_round(first):
                benefits = {} if so_far.chronicle_used else self._chronicle_spread()
                yield from self._turn_of(number).whole(benefits, has_acted=so_far.action_taken)
                so_far = pb.BooksOfTimeTurn()
            self.leaves_turned += 1
            if self._start.rules.rotate_start_player:
                self.start_seat = (self.start_seat + 1) % len(self.seats)
            first = self.start_seat
        self.phase, self.to_move = "over", None

    def _rest_of_round(self, first: int) -> list[int]:
        order = [(self.start_seat + step) % len(self.seats) for step in range(len(self.seats))]
        return order[order.index(first) :]

    def _turn_of(self, number: int) -> Turn:
        self.to_move = number
        self.turns_begun += 1
        last_spread = self._start.rules.play_last_spread
        return Turn(self.seats[number], self.supply, self._slots, last_spread)

    def _chronicle_spread(self) -> dict[str, Effect | None]:
        turned, unturned = (
            self.chronicle[: self.leaves_turned],
            self.chronicle[self.leaves_turned :],
        )
        left = printed(turned[-1], "back") if turned else printed(self._binder, "cover")
        right = printed(unturned[0], "front") if unturned else printed(self._binder, "back_cover")
        return {"left": left, "right": right}

    def _set_up(self, first: int) -> Play:
        for number in self._rest_of_round(first):
            seat = self._turn_of(number).seat
            while len(seat.chosen) < 3:
                verb = "keep" if seat.chosen else "start"
                move = yield [(verb, page.id) for page in seat.hand if page not in seat.chosen]
                seat.chosen.append(self._pages[move[1]])
        waiting = {}
        for number in self._rest_of_round(self.start_seat):
            seat = self.seats[number]
            written, seat.board[0], seat.board[1] = seat.chosen
            seat.books[written.colour].leaves.insert(0, written)
            self.supply.discards += [page for page in seat.hand if page not in seat.chosen]
            seat.hand, seat.chosen = [], []
            if written.bonus and is_fixed_gain(written.bonus):
                seat.gain(written.bonus)
            else:
                waiting[number] = written.bonus
        self.supply.refill()
        self.phase = "setup-bonuses"
        for number, bonus in waiting.items():
            yield from self._turn_of(number).receive(bonus)
