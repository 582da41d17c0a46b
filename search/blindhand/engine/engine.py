"""The services as plain methods. The server and the in-process client both call these."""

from collections.abc import Iterator

from blindhand.core.messages import refuse_unknown_fields
from blindhand.engine import hints, moves, referee, review
from blindhand.engine.call import Call
from blindhand.engine.catalog import Catalog, Games
from blindhand.games.parts.components import with_components
from blindhand.v1 import bot_pb2, referee_pb2


class Engine:
    """Keeps nothing between calls but the components it has loaded. Any thread may call it."""

    def __init__(self, games: Games = ()) -> None:
        """`games` adds one or more custom games: classes, instances, or what `--game` takes."""
        self.catalog = Catalog(games)

    def load_components(
        self, game: str, document: bytes, name: str = ""
    ) -> referee_pb2.NamedComponents:
        """Makes a deck or component set, given as a file's contents, known by its name.

        A deck from a spreadsheet holds no name, and takes `name`.
        """
        found = with_components(self.catalog.find(game), "game")
        return found.load_components(found.read_components(document, name))

    def choose_move(
        self, request: bot_pb2.ChooseMoveRequest, call: Call | None = None
    ) -> bot_pb2.ChooseMoveResponse:
        call = call or Call()
        refuse_unknown_fields(request)
        return moves.choose_move(self.catalog, request, call)

    def hint(self, request: bot_pb2.HintRequest, call: Call | None = None) -> bot_pb2.HintResponse:
        call = call or Call()
        refuse_unknown_fields(request)
        return hints.hint(self.catalog, request, call)

    def stream_hint(
        self, request: bot_pb2.HintRequest, call: Call | None = None
    ) -> Iterator[bot_pb2.HintResponse]:
        """Searches only while the next answer is being waited for."""
        call = call or Call()
        refuse_unknown_fields(request)
        yield from hints.stream_hint(self.catalog, request, call)

    def review(
        self, request: bot_pb2.ReviewRequest, call: Call | None = None
    ) -> bot_pb2.ReviewResponse:
        return next(answer for answer in self.stream_review(request, call) if answer.final)

    def stream_review(
        self, request: bot_pb2.ReviewRequest, call: Call | None = None
    ) -> Iterator[bot_pb2.ReviewResponse]:
        """Grades one move for each answer, so that other work can be done in between."""
        call = call or Call()
        refuse_unknown_fields(request)
        yield from review.stream_review(self.catalog, request, call)

    def list_games(self, request: referee_pb2.ListGamesRequest) -> referee_pb2.ListGamesResponse:
        refuse_unknown_fields(request)
        return referee.list_games(self.catalog)

    def new_game(self, request: referee_pb2.NewGameRequest) -> referee_pb2.NewGameResponse:
        refuse_unknown_fields(request)
        return referee.new_game(self.catalog, request)

    def list_moves(self, request: referee_pb2.ListMovesRequest) -> referee_pb2.ListMovesResponse:
        refuse_unknown_fields(request)
        return referee.list_moves(self.catalog, request)

    def apply_move(self, request: referee_pb2.ApplyMoveRequest) -> referee_pb2.ApplyMoveResponse:
        refuse_unknown_fields(request)
        return referee.apply_move(self.catalog, request)

    def view(self, request: referee_pb2.ViewRequest) -> referee_pb2.ViewResponse:
        refuse_unknown_fields(request)
        return referee.view(self.catalog, request)
