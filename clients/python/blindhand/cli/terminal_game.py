"""One game in the terminal, through the public API alone."""

import json
from pathlib import Path

from google.protobuf.json_format import MessageToDict

from blindhand.cli import options
from blindhand.cli.boards.board import YOU, Board, name_of
from blindhand.cli.menu import choose_move, say_wrapped
from blindhand.cli.output import say
from blindhand.client import Client
from blindhand.core.documents import read_document
from blindhand.core.errors import InvalidArgumentError, within
from blindhand.engine.records import RECORD_VERSION
from blindhand.v1 import bot_pb2, game_pb2, referee_pb2

_HINTS_SHOWN = 3


class TerminalGame:
    def __init__(
        self,
        client: Client,
        board: Board,
        level: bot_pb2.Level.ValueType,
        dealt: referee_pb2.NewGameResponse,
        file: Path | None,
    ) -> None:
        """If `file` exists, its game takes the place of the one dealt."""
        self._client, self._board, self._level, self._file = client, board, level, file
        self._table: referee_pb2.NewGameResponse | referee_pb2.ApplyMoveResponse = dealt
        self._record = game_pb2.GameRecord(version=RECORD_VERSION, start=dealt.state, seat=YOU)
        if file and file.exists():
            data = options.read_file(str(file))
            with options.naming_file(str(file)):
                self._resume(read_document(data, game_pb2.GameRecord))

    def play(self) -> None:
        """Until the game ends or the player leaves."""
        view = self._view(YOU)
        while not self._table.over:
            seat = self._table.to_move
            move = self._own_move(view) if seat == YOU else self._bots_move(seat)
            if move is None:
                break
            self._table = self._client.apply_move(state=self._table.state, move=move)
            self._record.moves.add(notation=move.notation)
            self._save()
            before, view = view, self._view(YOU)
            for line in self._board.news(before, seat, self._table.move, view):
                say(line)
        self._say_farewell()

    def _resume(self, record: game_pb2.GameRecord) -> None:
        if record.HasField("version") and record.version != RECORD_VERSION:
            raise InvalidArgumentError("version", f"{record.version} is from another blindhand")
        if record.start.WhichOneof("game") != self._table.state.WhichOneof("game"):
            raise InvalidArgumentError("start", "does not hold a game of this kind")
        if not record.moves:
            raise InvalidArgumentError("moves", "there are none to go on from")
        state = record.start
        for index, move in enumerate(record.moves):
            with within(f"moves[{index}]"):
                self._table = self._client.apply_move(state=state, move=move)
            state = self._table.state
        self._record = record

    def _save(self) -> None:
        if self._file:
            draft = self._file.with_name(f"{self._file.name}.part")
            draft.write_text(json.dumps(MessageToDict(self._record)), encoding="utf-8")
            draft.replace(self._file)

    def _view(self, seat: int) -> game_pb2.GameState:
        return self._client.view(state=self._table.state, seat=seat).state

    def _bots_move(self, seat: int) -> game_pb2.Move:
        seed = len(self._record.moves)
        return self._client.choose_move(state=self._view(seat), level=self._level, seed=seed).move

    def _own_move(self, view: game_pb2.GameState) -> game_pb2.Move | None:
        say()
        for line in self._board.table(view):
            say(line)
        moves = self._client.list_moves(state=view).moves
        topics: dict[str, list[game_pb2.Move]] = {}
        for move in moves:
            topics.setdefault(self._board.topic(view, move), []).append(move)
        return choose_move(topics, lambda: self._hint(view))

    def _hint(self, view: game_pb2.GameState) -> game_pb2.Move:
        """Prints the best moves, and returns the first."""
        seed = len(self._record.moves)
        hint = self._client.hint(state=view, max_candidates=_HINTS_SHOWN, seed=seed)
        for candidate in hint.candidates:
            chances = f"wins {candidate.win_chance:.0%}"
            if candidate.HasField("success_chance"):
                chances += f", succeeds {candidate.success_chance:.0%}"
            say_wrapped(f"{candidate.move.label}: {chances}", "* ")
            say_wrapped(candidate.reason, "    ")
            for later in candidate.plan.moves[1:]:
                say_wrapped(later.label, "    then ")
        return hint.candidates[0].move

    def _say_farewell(self) -> None:
        say()
        if self._table.over:
            scores = enumerate(self._table.scores)
            say(f"Final scores: {', '.join(f'{name_of(seat)} {score}' for seat, score in scores)}")
            say(f"Won by: {', '.join(map(name_of, self._table.winners))}")
        if self._file and self._record.moves:
            say(f"The record is in {self._file}. `blindhand review` grades your moves.")
