"""Why a move is not legal. It explains legal.pyx, which alone decides."""

from blindhand.games.books_of_time.components import terms, wording
from blindhand.games.books_of_time.components.component_tables import MAX_LEAVES
from blindhand.games.books_of_time.rules.state import State
from blindhand.games.books_of_time.rules.world import STEP_OPTIONS, MoveKind, Phase, StepKind, split
from blindhand.v1 import books_of_time_pb2 as pb
from blindhand.v1.game_pb2 import Note

_ACTIONS = {
    MoveKind.ACTIVATE: "activate",
    MoveKind.WRITE: "write",
    MoveKind.CLOSE: "close",
    MoveKind.DRAW: "draw",
    MoveKind.DRAW_TOP: "draw",
    MoveKind.REFRESH: "draw",
    MoveKind.ADVANCE: "advance",
    MoveKind.TURN: "turn",
}
_ANSWERS: dict[int, tuple[MoveKind, ...]] = {
    StepKind.ACTIVATING: (MoveKind.ACTIVATE,),
    StepKind.WRITING: (MoveKind.WRITE,),
    StepKind.ADVANCING: (MoveKind.ADVANCE,),
    StepKind.DRAWING: (MoveKind.DRAW, MoveKind.DRAW_TOP),
}
_UNFINISHED = Note(code="unfinished", text="Finish the step under way first.")


def is_on_the_table(kind: MoveKind) -> bool:
    """Whether it has a place there all game, unlike the answer to one step."""
    return kind in _ACTIONS or kind == MoveKind.CHRONICLE


def wrong_moment(state: State, move: int) -> Note | None:
    """What rules out the move, whatever the seat has."""
    (kind, argument), snapshot = split(move), state.snapshot
    if snapshot.phase == Phase.SETUP:
        return Note(code="setting_up", text="Choose your first pages first.")
    if not snapshot.steps:
        if kind == MoveKind.CHRONICLE and snapshot.chronicle_used:
            return Note(code="chronicle_used", text="The chronicle has been used this turn.")
        if kind != MoveKind.CHRONICLE and snapshot.action_taken:
            return Note(code="action_taken", text="This turn's action has been taken.")
        return None
    step = snapshot.steps[-1]
    if step.kind == StepKind.ACTING:
        granted = state.components.effects[step.effect].action
        return None if _ACTIONS.get(kind) in granted else _UNFINISHED
    if kind not in _ANSWERS.get(step.kind, ()):
        return _UNFINISHED
    if kind == MoveKind.ACTIVATE and argument // 2 != step.book:
        return _UNFINISHED
    if kind == MoveKind.ACTIVATE and not step.remaining >> argument % 2 & 1:
        return Note(code="page_used", text="This page has just been used.")
    return None


def obstacle(state: State, move: int) -> Note:
    """For a move that is on the table, and not legal."""
    return wrong_moment(state, move) or _wrong_book(state, move) or _lack(state, move)


def _wrong_book(state: State, move: int) -> Note | None:
    (kind, argument), snapshot = split(move), state.snapshot
    step = snapshot.steps[-1] if snapshot.steps else None
    is_answer = step is not None and step.kind != StepKind.ACTING
    grantor = state.components.effects[step.effect if step and is_answer else 0]
    granted = ""
    match kind:
        case MoveKind.ACTIVATE if not is_answer:
            colours = [argument // 2]
        case MoveKind.CLOSE:
            colours = [argument]
        case MoveKind.TURN:
            colours = [colour for colour in terms.colours_of(terms.ANY) if argument >> colour & 1]
        case MoveKind.WRITE:
            colours = [snapshot.players[snapshot.mover].board[argument] // MAX_LEAVES]
            granted = grantor.write.colour
        case MoveKind.ADVANCE:
            colours, granted = [argument // STEP_OPTIONS], grantor.advance.colour
        case _:
            return None
    if colours[0] not in terms.colours_of(granted):
        return Note(code="wrong_colour", text=f"This grant is for {granted.title()} only.")
    in_use = {each.book for each in snapshot.steps if each.kind == StepKind.ACTIVATING}
    if kind != MoveKind.ADVANCE and (busy := in_use.intersection(colours)):
        return Note(code="book_in_use", text=f"The {terms.TITLES[min(busy)]} book is in use.")
    return None


def _lack(state: State, move: int) -> Note:
    (kind, argument), snapshot = split(move), state.snapshot
    player = snapshot.players[snapshot.mover]
    if short := _shortfall(state.price_of(move), player.goods):
        return Note(code="cannot_pay", text=f"Needs {short}.")
    match kind:
        case MoveKind.CLOSE:
            return Note(code="nothing_turned", text="No page of this book has been turned.")
        case MoveKind.DRAW | MoveKind.DRAW_TOP | MoveKind.REFRESH:
            return Note(code="no_page", text="There is no page to take.")
        case MoveKind.ADVANCE:
            colour = argument // STEP_OPTIONS
            if player.books[colour].track + 1 >= len(state.components.books[colour].track):
                return Note(code="top_step", text="The top step cannot discard an objective.")
            return Note(code="no_objective", text="No objective offers that benefit.")
    if not (effect := state.effect_of(move)):
        return Note(code="blank_page", text="This page is blank.")
    return Note(code="condition", text=_unmet(state.components.effects[effect]))


def _shortfall(price: tuple[int, int, int, int], held: list[int]) -> str:
    pens, paper, files, points = (cost - have for cost, have in zip(price, held, strict=True))
    pens, paper = max(pens, 0), max(paper, 0)
    spare_files = max(-files, 0)
    if spare_files and pens and paper:  # the files can stand in for either
        lacking = pens + paper - spare_files
        tokens = [wording.more(lacking, "pens") + " or paper"] * (lacking > 0)
    else:
        needed = {"pens": pens - spare_files, "paper": paper - spare_files, "files": files}
        tokens = [wording.more(number, good) for good, number in needed.items() if number > 0]
    return wording.join(tokens + [wording.more(points, "points")] * (points > 0))


def _unmet(effect: pb.BooksOfTimeEffect) -> str:
    if effect.one_of:
        return "None of its choices is open."
    needs = [wording.condition(effect.needs)] if effect.HasField("needs") else []
    if effect.pay.discard:
        needs.append(f"{wording.pages(effect.pay.discard)} on your board to discard")
    return f"Needs {wording.join(needs)}."
