"""States and moves on the wire: bad input, and frontends with rules of their own."""

import random
from pathlib import Path

import pytest

from blindhand.client import Client
from blindhand.core.documents import read_document
from blindhand.core.errors import InvalidArgumentError
from blindhand.games.books_of_time.components.component_set import stand_in
from blindhand.reference.books_of_time.twin import BooksOfTimeTwin
from blindhand.v1 import game_pb2
from tests.books_of_time.tables import (
    GAME,
    Table,
    decode,
    new_game,
    plain_set,
    random_positions,
    state_tree,
)

SAMPLE = Path(__file__).parents[1] / "samples" / "state-v1-books-of-time.yaml"


def seen_by_a_frontend(**fields):
    """No deck order, no later leaves and no random state."""
    tree = state_tree(deck_top_front="s1") | {"chronicle": {"open_front": "leaf1"}} | fields
    return {key: value for key, value in tree.items() if key not in ("deck", "random_state")}


def step(**fields):
    return state_tree(turn={"action_taken": True, "steps": [fields]})


BOOK = "players[0].books[0]"
MISTAKES = {
    "unknown page": (state_tree() | {"offer": ["t66"]}, "offer[0]", "did you mean 't6'"),
    "page twice": (state_tree(first={"board": ["t6"]}), "offer[0]", "also at players[0].board[0]"),
    "page lost": (state_tree() | {"deck": ["s1"]}, "deck", "23 are nowhere else"),
    "starting page moved": (state_tree(first={"board": ["sI"]}), "players[0].board[0]", "starting"),
    "wrong colour": (
        state_tree(first={"science": {"pages": ["i1", "sI", "sII"]}}),
        f"{BOOK}.pages[0]",
        "not a science page",
    ),
    "turned too far": (state_tree(first={"science": {"turned": 2}}), f"{BOOK}.turned", "0 to 1"),
    "past the top": (state_tree(first={"science": {"track": 6}}), f"{BOOK}.track", "0 to 5"),
    "debt": (state_tree(first={"pens": -1}), "players[0].pens", "not -1"),
    "no such seat": (state_tree(to_move=2), "to_move", "0 to 1"),
    "wrong top": (state_tree(deck_top_front="s2"), "deck_top_front", "can be on the deck"),
    "no open leaf": (state_tree(chronicle={}), "chronicle.open_front", "required"),
    "step from nowhere": (
        step(kind="write", effect="page/s1/front"),
        "turn.steps[0].effect",
        "does not lead to a write step",
    ),
    "nothing to decide": (step(kind="write"), "turn", "nothing is left"),
    "illegal move so far": (
        seen_by_a_frontend(moves_so_far=[{"notation": "close trade"}]),
        "moves_so_far[0].notation",
        "not legal now",
    ),
    "page not revealed": (
        seen_by_a_frontend(moves_so_far=[{"notation": "draw t6"}]),
        "moves_so_far[0].revealed",
        "takes 1 page off the deck",
    ),
    "another page revealed": (
        seen_by_a_frontend(moves_so_far=[{"notation": "draw t6", "revealed": ["s2"]}]),
        "moves_so_far[0].revealed[0]",
        "was not on top",
    ),
    "seen page revealed": (
        seen_by_a_frontend(moves_so_far=[{"notation": "refresh t6 t7", "revealed": ["s1", "t9"]}]),
        "moves_so_far[0].revealed",
        "not in the deck",
    ),
    "turn finished": (
        seen_by_a_frontend(moves_so_far=[{"notation": "turn trade"}]),
        "moves_so_far[0]",
        "ends the turn",
    ),
}


@pytest.mark.parametrize(("tree", "field", "cause"), MISTAKES.values(), ids=MISTAKES)
def test_a_bad_state_is_refused_with_its_place_and_cause(tree, field, cause):
    with pytest.raises(InvalidArgumentError) as raised:
        decode(tree)
    assert raised.value.field == field
    assert cause in raised.value.cause


@pytest.mark.parametrize(
    ("notation", "cause"),
    [
        ("fly away", "unknown move 'fly'"),
        ("activate science", "is not of the form 'activate <book> <side>'"),
        ("write s1", "'s1' is not on the board"),
        ("turn trade trade", "twice"),
        ("close science", "'close science' is not legal now; there is activate, draw"),
    ],
)
def test_a_bad_move_is_refused_with_its_cause(notation, cause):
    with pytest.raises(InvalidArgumentError) as raised:
        Table().position.read_move(game_pb2.Move(notation=notation))
    assert cause in raised.value.cause


def test_colours_may_be_given_as_they_look():
    position = Table().position
    move = position.read_move(game_pb2.Move(notation="Turn GOLD red"))
    assert position.write_move(move).notation == "turn science trade"


def test_a_label_says_what_to_do_what_it_costs_and_what_it_gives():
    position = Table(None, {"board": ["", "s2"], "pens": 1, "files": 1}).position
    label = position.write_move(position.read_move(game_pb2.Move(notation="write s2"))).label
    assert label == "Write s2 (Science, b) from slot 2 for 1 pen and 1 file: gain 1 point"


def test_moves_so_far_lead_to_the_state_that_the_referee_would_give():
    components = plain_set(chronicle=({"pens": 2}, {}))
    refereed = Table(components).play("chronicle left", "refresh t6 t8", "draw-top").position
    moves = [
        {"notation": "chronicle left"},
        {"notation": "refresh t6 t8", "revealed": ["s1", "s2"], "deck_top_front": "s3"},
        {"move": {"kind": "draw-top"}, "revealed": ["s3"], "deck_top_front": "s4"},
    ]
    replayed = decode(seen_by_a_frontend(custom_components=components, moves_so_far=moves))
    assert replayed.view(0).encode() == refereed.view(0).encode()
    unrevealed = [{"notation": n} for n in ("chronicle left", "refresh t6 t8", "draw-top")]
    assert decode(state_tree(components, moves_so_far=unrevealed)).encode() == refereed.encode()


def ids(pages):
    return [page.id if page else "" for page in pages]


def top_front(twin):
    return twin.supply.deck[0].id if twin.supply.deck else ""


def start_of_turn(twin):
    """What a frontend with the twin for an engine would send, from the twin's own pieces."""
    players = []
    for number, seat in enumerate(twin.seats):
        books = [
            {
                "colour": colour,
                "pages": ids(book.leaves),
                "turned": book.turned,
                "track": book.track,
                "objectives": book.stack.id,
                "objectives_discarded": len(book.stack.tiles) - len(book.tiles),
            }
            for colour, book in seat.books.items()
        ]
        goods = {good: getattr(seat, good) for good in ("pens", "paper", "files", "points")}
        hand = ids(seat.hand) if number == twin.to_move else []
        players.append({**goods, "board": ids(seat.board), "books": books, "hand": hand})
    leaves, turned = ids(twin.chronicle), twin.leaves_turned
    return {
        "players": players,
        "phase": twin.phase,
        "to_move": twin.to_move,
        "start_seat": twin.start_seat,
        "offer": [] if twin.phase == "setup" else ids(twin.supply.offer),
        "discards": ids(twin.supply.discards),
        "deck_top_front": top_front(twin),
        "chronicle": {"turned": leaves[:turned], "open_front": leaves[turned]},
        "moves_so_far": [],
    }


def test_a_frontend_with_its_own_engine_plays_a_whole_game_by_the_moves_so_far(server):
    twin = BooksOfTimeTwin(new_game(3, 4).encode())
    turn, sent, phases, turned_up = None, None, set(), twin.supply.turned_up
    with Client(server.grpc) as client:
        while twin.to_move is not None:
            if turn != twin.turns_begun:
                turn, sent = twin.turns_begun, start_of_turn(twin)
            state = {"books_of_time": sent}
            listed = {move.notation for move in client.list_moves(state=state).moves}
            assert listed == set(map(twin.notation, twin.legal_moves()))
            notation = client.choose_move(state=state, level="hard").move.notation
            already = len(turned_up)
            twin.play(tuple(notation.split()))
            played = {"notation": notation, "revealed": ids(turned_up[already:])}
            sent["moves_so_far"].append(played | {"deck_top_front": top_front(twin)})
            phases.add(sent["phase"])
    assert phases == {"setup", "setup-bonuses", "play"}
    assert min(twin.scores()) > 60
    assert len(turned_up) > len(stand_in().common_pages) - 4 * 6, "the deck was reshuffled"


def test_a_plan_is_legal_and_runs_to_the_end_of_the_turn_or_to_a_hidden_page():
    client, endings = Client(), set()
    positions = list(random_positions(new_game(5), 5))
    for position in random.Random(0).sample(positions, 60):
        answer = client.choose_move(state=position.encode(), limits={"playouts": 4}, seed=1)
        assert answer.plan.moves[0] == answer.move
        seat, table = position.to_move, position.state
        for move in answer.plan.moves:
            assert table.to_move == seat
            code = position.with_state(table).read_move(move)
            table, goes_on, drawn, _ = table.after_revealing(code, [])
            assert move == answer.plan.moves[-1] or (goes_on and not drawn)
        assert answer.plan.ends_turn == (not goes_on and not drawn)
        assert drawn or not goes_on
        endings.add(answer.plan.ends_turn)
    assert endings == {True, False}


def test_a_state_stored_in_the_middle_of_a_turn_by_version_1_resumes():
    position = GAME.decode(read_document(SAMPLE.read_bytes(), game_pb2.GameState))
    assert [step.kind for step in position.encode().books_of_time.turn.steps] == [
        "activate",
        "draw",
    ]
    *_, last = random_positions(position, 0)
    assert last.encode().books_of_time.round == 15
