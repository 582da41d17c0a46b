"""One game in the terminal, through the public API alone."""

from collections.abc import Iterable, Iterator
from itertools import islice

from blindhand.cli.boards.board import YOU, Board, name_of
from blindhand.cli.grid import percent, print_grid
from blindhand.cli.menu import choose_move, say_wrapped
from blindhand.cli.output import say
from blindhand.cli.plans import is_reordering, later_steps
from blindhand.cli.saved_game import SavedGame
from blindhand.client import Client
from blindhand.core.errors import within
from blindhand.engine.records import RECORD_VERSION
from blindhand.v1 import bot_pb2, game_pb2, referee_pb2

_HINTS_SHOWN = 3


class TerminalGame:
    def __init__(
        self,
        client: Client,
        board: Board,
        level: bot_pb2.Level.ValueType,
        file: SavedGame | None,
    ) -> None:
        """Call `begin` or `resume`, and then `play`."""
        self._client, self._board, self._level, self._file = client, board, level, file
        self._table: referee_pb2.NewGameResponse | referee_pb2.ApplyMoveResponse
        self._record: game_pb2.GameRecord
        self._plan: list[game_pb2.Move] = []  # what is left of the last hint's

    def begin(self, dealt: referee_pb2.NewGameResponse) -> None:
        self._table = dealt
        self._record = game_pb2.GameRecord(version=RECORD_VERSION, start=dealt.state, seat=YOU)

    def resume(self, record: game_pb2.GameRecord) -> None:
        self._record, state = record, record.start
        for index, move in enumerate(record.moves):
            with within(f"moves[{index}]"):
                self._table = self._client.apply_move(state=state, move=move, viewer=YOU)
            state = self._table.state

    def play(self) -> None:
        """Until the game ends or the player leaves."""
        _tell(self._table.events)
        while not self._table.over:
            seat = self._table.to_move
            move = self._own_move(self._view(YOU)) if seat == YOU else self._bots_move(seat)
            if move is None:
                break
            self._table = self._client.apply_move(state=self._table.state, move=move, viewer=YOU)
            self._record.moves.add(notation=move.notation)
            is_followed = self._plan and self._plan[0].notation == move.notation
            self._plan = self._plan[1:] if is_followed else []
            if self._file:
                self._file.write(self._record)
            _tell(self._table.events)
        self._say_farewell()

    def _view(self, seat: int) -> game_pb2.GameState:
        return self._client.view(state=self._table.state, seat=seat).state

    def _bots_move(self, seat: int) -> game_pb2.Move:
        seed = len(self._record.moves)
        return self._client.choose_move(state=self._view(seat), level=self._level, seed=seed).move

    def _own_move(self, view: game_pb2.GameState) -> game_pb2.Move | None:
        say()
        for line in self._board.table(view):
            say(line)
        moves = self._client.list_moves(state=view, explain=True).moves
        topics: dict[str, list[game_pb2.Move]] = {}
        for move in moves:
            topics.setdefault(self._board.topic(view, move), []).append(move)
        return choose_move(topics, lambda: self._hint(view))

    def _hint(self, view: game_pb2.GameState) -> game_pb2.Move:
        """Prints the best moves, and returns the first."""
        seed = len(self._record.moves)
        hint = self._client.hint(state=view, seed=seed, following=self._plan)
        different = (each for each in hint.candidates if not is_reordering(each))
        for candidate in islice(different, _HINTS_SHOWN):
            figures = ", ".join(self._figures(candidate)) or "not tried"
            say_wrapped(f"{candidate.move.label}: {figures}", "* ")
            for later in later_steps(candidate.plan):
                say_wrapped(later, "    ")
            say_wrapped(candidate.reason, "    ")
        self._plan = list(hint.candidates[0].plan.moves)
        return hint.candidates[0].move

    def _figures(self, candidate: bot_pb2.Candidate) -> Iterator[str]:
        if candidate.HasField("win_chance"):
            yield f"wins {'about ' * candidate.rough}{percent(candidate.win_chance)}"
        if candidate.HasField("success_chance"):
            yield f"succeeds {percent(candidate.success_chance)}"
        if candidate.HasField("expected_score"):
            points = self._board.points(candidate.expected_score, is_expected=True)
            yield f"ends on about {points:z.1f}"

    def _say_farewell(self) -> None:
        say()
        if self._table.over:
            if sheet := list(self._board.score_sheet(self._view(YOU))):
                seats = dict.fromkeys(map(name_of, range(len(self._table.scores))), False)
                print_grid(
                    {"Points": True, **seats}, ([part, *map(str, row)] for part, row in sheet)
                )
            scores = enumerate(
                map(self._board.points, self._table.exact_scores or self._table.scores)
            )
            say(
                f"Final scores: {', '.join(f'{name_of(seat)} {score:g}' for seat, score in scores)}"
            )
            if self._table.winners:
                say(f"Won by: {', '.join(map(name_of, self._table.winners))}")
        if self._file and self._record.moves:
            say(f"The record is in {self._file.path}. `blindhand review` grades your moves.")


def _tell(events: Iterable[game_pb2.Event]) -> None:
    """With the numbers by which hints and reviews cite them."""
    for event in events:
        say_wrapped(event.text, f"{event.number:>4}  " if event.HasField("number") else "")
