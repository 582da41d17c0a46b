"""Moves in words that a person can follow at a real table."""

from blindhand.games.books_of_time.components import terms, wording
from blindhand.games.books_of_time.components.component_tables import UNKNOWN
from blindhand.games.books_of_time.rules.world import STEP_OPTIONS, MoveKind, StepKind, split
from blindhand.games.books_of_time.wire.moves import Moves, members, notate
from blindhand.games.parts.advice import counted
from blindhand.v1 import game_pb2

_DECLINED = {
    StepKind.WRITING: "Write no more",
    StepKind.ADVANCING: "Advance no further",
    StepKind.DRAWING: "Draw no more",
    StepKind.ACTING: "Decline the extra action",
    StepKind.CHOOSING: "Decline the benefit",
}


def write_move(moves: Moves, move: int) -> game_pb2.Move:
    message = game_pb2.Move()
    message.notation = notate(moves.structure(move, message.books_of_time))
    message.label = label(moves, move)
    return message


def label(moves: Moves, move: int) -> str:
    """What to do, then what it gives."""
    effect = moves.components.effect_texts[moves.state.effect_of(move)]
    if split(move)[0] == MoveKind.CHOOSE:
        return effect
    deed = _deed(moves, move)
    return f"{deed}: {wording.clause(effect)}" if effect else deed


def _deed(moves: Moves, move: int) -> str:
    kind, argument = split(move)
    books = terms.TITLES
    match kind:
        case MoveKind.CHRONICLE:
            return f"Use the chronicle's {terms.SIDES[argument]} page"
        case MoveKind.ACTIVATE:
            return f"Use the {terms.SIDES[argument % 2]} page of the {books[argument // 2]} book"
        case MoveKind.CLOSE:
            pages = counted(moves.player.books[argument].turned, "page")
            return f"Close the {books[argument]} book, for the bonus of {pages}"
        case MoveKind.DRAW_TOP:
            deck = moves.snapshot.deck
            known = deck and deck[0] != UNKNOWN
            top = f", {moves.components.page_title(deck[0])}" if known else ""
            return f"Draw the top page of the deck{top}"
        case MoveKind.REFRESH:
            pages = wording.join(
                moves.components.page_title(moves.state.offer[i]) for i in members(argument)
            )
            return f"Pay {_paid(moves, move)} to discard {pages} from the offer, before drawing"
        case MoveKind.ADVANCE:
            colour, option = divmod(argument, STEP_OPTIONS)
            return _step(moves, colour, _paid(moves, move), discards_tile=option > 0)
        case MoveKind.TURN:
            turned = wording.join(books[colour] for colour in members(argument))
            return f"Turn a page in {turned}, then take the bonus of each book's right page"
        case MoveKind.DONE:
            step = moves.snapshot.steps[-1]
            unused = f"Leave the other page unused, and turn the {books[step.book]} book's page"
            return _DECLINED.get(StepKind(step.kind), unused)
        case MoveKind.END:
            return "End the turn without using the chronicle"
    page, place = moves.components.page_title(moves.zone(kind)[0][argument]), argument + 1
    match kind:
        case MoveKind.START:
            return f"Write {page}, page {place} of the hand, for free"
        case MoveKind.KEEP:
            return f"Keep {page}, page {place} of the hand, in slot {len(moves.player.chosen)}"
        case MoveKind.WRITE:
            return f"Write {page} from slot {place} for {_paid(moves, move)}"
        case MoveKind.DRAW:
            return f"Draw {page} from place {place} of the offer"
        case MoveKind.DISCARD:
            return f"Discard {page} from slot {place}"
    return f"Take the bonus of {page}"


def _paid(moves: Moves, move: int) -> str:
    return wording.goods(moves.payment(move)) or "free"


def _step(moves: Moves, colour: int, paid: str, *, discards_tile: bool) -> str:
    height, name = moves.player.books[colour].track, terms.TITLES[colour]
    if height == len(moves.components.books[colour].track):
        return f"Take the benefit above the {name} track for {paid}"
    step = f"Advance to space {height + 1} of the {name} track for {paid}"
    return f"{step}, and discard the top {name} objective" if discards_tile else step
