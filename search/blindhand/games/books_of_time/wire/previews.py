"""What a move would cost and give, found by playing it on the mover's view."""

from collections import Counter
from collections.abc import Iterator, Sequence

from blindhand.games.books_of_time.components import terms, wording
from blindhand.games.books_of_time.components.component_set import ComponentSet
from blindhand.games.books_of_time.components.component_tables import GAP, UNKNOWN
from blindhand.games.books_of_time.rules.snapshot import Snapshot, StepSnapshot
from blindhand.games.books_of_time.rules.state import State
from blindhand.games.books_of_time.rules.world import (
    STEP_OPTIONS,
    MoveKind,
    Phase,
    StepKind,
    pack,
    split,
)
from blindhand.games.books_of_time.wire.encoding import progress
from blindhand.games.books_of_time.wire.moves import Moves, notate
from blindhand.games.books_of_time.wire.obstacles import obstacle, wrong_moment
from blindhand.games.parts.advice import counted
from blindhand.v1 import referee_pb2
from blindhand.v1.game_pb2 import Note, Preview

_OPENED = {
    StepKind.DRAWING: "draws",
    StepKind.WRITING: "writes",
    StepKind.ADVANCING: "steps",
    StepKind.ACTING: "actions",
    StepKind.CHOOSING: "choices",
    StepKind.DISCARDING: "discards",
}
_TO_COME = {
    "discards": ("page", " to discard"),
    "draws": ("page", " to draw"),
    "writes": ("page", " to write"),
    "steps": ("step", " to climb"),
    "actions": ("extra action", ""),
    "choices": ("choice", ""),
}
_BENEFITS = (MoveKind.CHRONICLE, MoveKind.ACTIVATE, MoveKind.CHOOSE)


def amounts(goods: Sequence[int]) -> dict[str, int]:
    return {good: number for good, number in zip(terms.GOODS, goods, strict=True) if number}


def gained(before: Sequence[int], paid: Sequence[int], after: Sequence[int]) -> list[int]:
    return [now - was + cost for was, cost, now in zip(before, paid, after, strict=True)]


def preview(view: State, move: int) -> Preview:
    before, seat, kind = view.snapshot, view.snapshot.mover, split(move)[0]
    then, goes_on, drawn, _ = view.after_revealing(move, [])
    cost = Moves(view).payment(move)
    gain = gained(before.players[seat].goods, cost, then.snapshot.players[seat].goods)
    steps = _new_steps(before, then.snapshot)
    due, components = _bonuses_due(then, seat, steps), view.components
    opens = _opened(components, steps) + Counter(bonuses=len(due))
    cautions = list(_losses(view, then, kind))
    if kind in _BENEFITS and not any(gain) and not opens:
        cautions.append(Note(code="gives_nothing", text="It can give you nothing now."))

    to_come = [
        counted(opens[name], noun) + end + " at a price" * (f"paid_{name}" in opens)
        for name, (noun, end) in _TO_COME.items()
        if name in opens
    ]
    to_come += [f'the bonus "{wording.clause(components.pages[it].bonus.text)}"' for it in due]
    parts = {"Costs": wording.goods(cost), "Gives": wording.goods(gain)}
    parts["Then"] = wording.join(to_come)
    is_last_seat = (seat + 1) % view.seats == before.start_seat
    ends_round = not goes_on and is_last_seat and before.phase != Phase.SETUP_BONUSES
    is_blind = kind == MoveKind.DRAW_TOP and before.deck[:1] in ([], [UNKNOWN])
    return Preview(
        cost=amounts(cost),
        gain=amounts(gain),
        opens=opens,
        bonus_pages=components.page_ids(due),
        score_change=sum(then.score(seat)) - sum(view.score(seat)),
        text=" ".join(f"{verb} {what}." for verb, what in parts.items() if what),
        cautions=cautions,
        reveals=bool(drawn) or ends_round,
        ends_turn=None if is_blind else not goes_on,
    )


def _new_steps(before: Snapshot, after: Snapshot) -> list[StepSnapshot]:
    """Steps that were there before have at most counted down."""
    old = 0
    for was, now in zip(before.steps, after.steps, strict=False):
        if (was.kind, was.effect, was.book) != (now.kind, now.effect, now.book):
            break
        old += 1
    return after.steps[old:]


def _opened(components: ComponentSet, steps: Sequence[StepSnapshot]) -> Counter[str]:
    opens: Counter[str] = Counter()
    for step in steps:
        if name := _OPENED.get(StepKind(step.kind)):
            number = 1 if name in ("actions", "choices") else step.remaining
            effect = components.effects[step.effect]
            grant = {"writes": effect.write, "steps": effect.advance}.get(name)
            opens[name] += number
            opens[f"paid_{name}"] += number * (grant is not None and not grant.free)
    return +opens


def _bonuses_due(state: State, seat: int, steps: Sequence[StepSnapshot]) -> list[int]:
    """Lists the pages whose bonuses are still to be paid, with the books as they lie now."""
    books, pages = state.snapshot.players[seat].books, []
    for step in reversed(steps):
        if step.kind == StepKind.PAYING_BONUSES:
            pages += step.pages
        elif step.kind == StepKind.AWAITING_CURRENT_BONUSES:
            pages += [page for book in books for page in book.leaves[book.turned :][:1]]
    return [page for page in pages if state.components.pages[page].HasField("bonus")]


def pushed_off(before: State, after: State, seat: int) -> list[int]:
    """The pages that a draw has cost the seat."""
    kept = {*after.snapshot.players[seat].board, GAP}
    return [page for page in before.snapshot.players[seat].board if page not in kept]


def _losses(view: State, then: State, kind: MoveKind) -> Iterator[Note]:
    seat = view.snapshot.mover
    if kind in (MoveKind.DRAW, MoveKind.DRAW_TOP):
        for page in pushed_off(view, then, seat):
            text = f"It pushes {view.components.page_name(page)} off your board."
            yield Note(code="loses_page", text=text)
    for colour, title in enumerate(terms.TITLES):
        was, now = progress(view, seat, colour), progress(then, seat, colour)
        if was is None or was == now:
            continue
        objective = f"{title} objective, worth {counted(was.points, 'point')}"
        if was.met and not (now and now.met):
            verb = "breaks" if kind == MoveKind.WRITE else "discards"
            text = f"It {verb} your {objective}, which is met."
            yield Note(code=f"{verb}_met_objective", text=text)
        elif now is None:
            yield Note(code="discards_last_objective", text=f"It discards your last {objective}.")


def closed_moves(view: State) -> list[referee_pb2.ClosedMove]:
    legal, moves, closed = set(view.legal_moves()), Moves(view), []
    for move in _on_the_table(view.snapshot):
        if move not in legal:
            structured = moves.structure(move)
            entry = referee_pb2.ClosedMove(reason=obstacle(view, move))
            entry.move.notation = notate(structured)
            entry.move.books_of_time.CopyFrom(structured)
            if wrong_moment(view, move) is None:  # or another step's discount might be applied
                entry.move.preview.cost.update(amounts(view.price_of(move)))
            closed.append(entry)
    return closed


def _on_the_table(snapshot: Snapshot) -> Iterator[int]:
    """Of the moves that name several things, only the simplest: one book, or the whole offer."""
    board = snapshot.players[snapshot.mover].board
    places = [place for place, page in enumerate(snapshot.offer) if page != GAP]
    yield from (pack(MoveKind.CHRONICLE, side) for side in range(len(terms.SIDES)))
    for colour in range(len(terms.COLOURS)):
        yield from (pack(MoveKind.ACTIVATE, 2 * colour + side) for side in (0, 1))
        yield pack(MoveKind.CLOSE, colour)
        yield pack(MoveKind.TURN, 1 << colour)
        yield from (pack(MoveKind.ADVANCE, STEP_OPTIONS * colour + option) for option in (0, 1))
    yield from (pack(MoveKind.WRITE, slot) for slot, page in enumerate(board) if page != GAP)
    yield from (pack(MoveKind.DRAW, place) for place in places)
    yield pack(MoveKind.DRAW_TOP, 0)
    if places:
        yield pack(MoveKind.REFRESH, sum(1 << place for place in places))
