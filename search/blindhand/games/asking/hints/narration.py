"""This module tells the events of a log in words."""

from collections.abc import Callable, Iterator

from blindhand.games.asking.logs.log import Event, events_in
from blindhand.games.asking.rules.events import EVENT_SIZE, Kind
from blindhand.games.asking.rules.state import State
from blindhand.games.parts.advice import event
from blindhand.games.seat_names import SeatNames
from blindhand.v1 import game_pb2


def last_move(log: bytes) -> int:
    """Returns the index of the last ask, with which the events of a move begin."""
    starts = range(len(log) - EVENT_SIZE, -1, -EVENT_SIZE)
    return next(at for at in starts if Event(*log[at : at + EVENT_SIZE]).is_ask) // EVENT_SIZE


def tell(
    state: State, first: int, deck: bytes, seats: SeatNames, describe: Callable[[int], str]
) -> Iterator[game_pb2.Event]:
    """Tells the events from `first` on. `deck` is as it was then, and `describe` names a face."""
    setup, draws = state.setup, iter(deck)
    faces, sets = setup.faces, setup.sets
    for number, each in enumerate(events_in(state.log[first * EVENT_SIZE :]), first):
        who, args = seats.title(each.seat), dict[str, object]()
        if each.is_ask:
            asked, code = each.subject, "ask"
            got = f"got {each.cards if setup.copies > 1 else 'it'}" if each.cards else "missed"
            text = f"{who} asked {seats.name(each.target)} for {describe(asked)}, and {got}."
            args = {"target": each.target, faces.kind: faces.ids[asked], "cards": each.cards}
        elif each.kind == Kind.LAY:
            name = describe(each.subject) if setup.copies > 1 else sets.names[each.subject]
            text = f"{who} laid {'a pair of ' * (setup.book_size < setup.set_size)}{name}."
            code, args = "lay", {sets.kind: sets.ids[each.subject]}
        else:
            face, code = next(draws, None), "draw"
            text = f"{who} drew a card."
            if face is not None and (each.kind == Kind.CATCH or each.seat == seats.you):
                name = f"one of the {describe(face)}" if setup.copies > 1 else describe(face)
                text, args = f"{who} drew {name}.", {faces.kind: faces.ids[face]}
            if each.kind == Kind.CATCH:
                text, code = f"{text[:-1]}, just as asked.", "catch"
        told = event(code, text, each.seat, **args)
        told.number = number
        yield told
