"""What a move did, as events, read off the states before and after it."""

from collections.abc import Iterator, Sequence

from blindhand.games.books_of_time.components import terms, wording
from blindhand.games.books_of_time.components.component_tables import CHRONICLE_LEAVES
from blindhand.games.books_of_time.rules.state import State
from blindhand.games.books_of_time.rules.world import STEP_OPTIONS, MoveKind, Phase, StepKind, split
from blindhand.games.books_of_time.wire.encoding import progress
from blindhand.games.books_of_time.wire.moves import Moves, members
from blindhand.games.books_of_time.wire.previews import amounts, gained, pushed_off
from blindhand.games.game import Narration
from blindhand.games.parts.advice import counted, event
from blindhand.games.seat_names import SeatNames
from blindhand.v1.game_pb2 import Event

_NOTHING = (0, 0, 0, 0)
_DECLINED: dict[int, str] = {
    StepKind.ACTIVATING: "left the other page unused",
    StepKind.WRITING: "wrote no more",
    StepKind.ADVANCING: "advanced no further",
    StepKind.DRAWING: "drew no more",
    StepKind.ACTING: "declined the extra action",
    StepKind.CHOOSING: "declined the benefit",
}


def narrate(before: State, move: int, after: State, seats: SeatNames) -> Narration:
    was, now = before.snapshot, after.snapshot
    teller = _Teller(before, after, seats)
    if was.phase == Phase.SETUP:
        events, drawn = [teller.choice(move), *teller.laying_out()], False
    else:
        events = [teller.deed(move), *teller.consequences(split(move)[0]), *teller.bonuses()]
        drawn = before.after_revealing(move, [])[2] > 0
    if now.phase == Phase.PLAY and (was.phase, was.round) != (now.phase, now.round):
        is_last = now.round + 1 == CHRONICLE_LEAVES + now.plays_last_spread
        text = f"Round {now.round + 1}{', the last,' * is_last} began."
        events.append(event("round", text, round=now.round + 1))
    return Narration(
        events,
        reveals=drawn
        or was.round != now.round
        or was.phase == Phase.SETUP != now.phase
        or now.phase == Phase.OVER,
        ends_turn=(was.phase, was.round, was.mover) != (now.phase, now.round, now.mover),
    )


class _Teller:
    def __init__(self, before: State, after: State, seats: SeatNames) -> None:
        self._before, self._after, self._seats = before, after, seats
        self._components = before.components
        self._seat = before.snapshot.mover
        self._was = before.snapshot.players[self._seat]
        self._now = after.snapshot.players[self._seat]

    def choice(self, move: int) -> Event:
        seat, (kind, place) = self._seat, split(move)
        who = self._seats.title(seat)
        if seat != self._seats.you or kind == MoveKind.DONE:
            return event("secret_choice", f"{who} chose in secret.", seat)
        page = self._was.hand[place]
        purpose = "to write" if kind == MoveKind.START else f"for slot {len(self._was.chosen)}"
        text = f"{who} chose {self._components.page_name(page)} {purpose}."
        return event(terms.wire_name(kind), text, seat, page=self._components.page_id(page))

    def laying_out(self) -> Iterator[Event]:
        if self._after.snapshot.phase == Phase.SETUP:
            return
        components = self._components
        for seat, player in enumerate(self._after.snapshot.players):
            (page,) = (b.leaves[0] for b in player.books if b.leaves[0] in components.page_front)
            kept = wording.join(map(components.page_name, player.board[:2]))
            deed = f"wrote {components.page_title(page)}, kept {kept}"
            yield self._with_amounts("laid_out", seat, deed, page=components.page_id(page))

    def bonuses(self) -> Iterator[Event]:
        """Those of set-up that left the next seats nothing to decide."""
        for seat, player in enumerate(self._after.snapshot.players):
            if seat != self._seat and player.goods != self._before.snapshot.players[seat].goods:
                yield self._with_amounts("bonus", seat, "took the first page's bonus")

    def deed(self, move: int) -> Event:
        moves = Moves(self._before)
        written = moves.structure(move)
        args = {field.name: value for field, value in written.ListFields()}
        args |= {name: " ".join(args[name]) for name in ("pages", "books") if name in args}
        args.pop("payment", None)
        if split(move)[0] == MoveKind.DRAW_TOP:
            args["page"] = self._components.page_id(self._now.board[0])
        kind, paid = args.pop("kind"), moves.payment(move)
        return self._with_amounts(kind, self._seat, self._deed(moves, move), paid, **args)

    def _with_amounts(
        self, code: str, seat: int, deed: str, paid: Sequence[int] = _NOTHING, **args: object
    ) -> Event:
        was, now = (state.snapshot.players[seat].goods for state in (self._before, self._after))
        gain = gained(was, paid, now)
        phrases = [deed, *[f"paid {wording.goods(paid)}"] * any(paid)]
        phrases += [f"gained {wording.goods(gain)}"] * any(gain)
        told = event(code, f"{self._seats.title(seat)} {wording.series(phrases)}.", seat, **args)
        told.cost.update(amounts(paid))
        told.gain.update(amounts(gain))
        return told

    def _deed(self, moves: Moves, move: int) -> str:
        (kind, argument), components = split(move), self._components
        match kind:
            case MoveKind.CHRONICLE:
                return f"used the chronicle's {terms.SIDES[argument]} page"
            case MoveKind.ACTIVATE:
                colour, side = divmod(argument, 2)
                return f"used the {terms.SIDES[side]} page of {terms.TITLES[colour]}"
            case MoveKind.CLOSE:
                return f"closed the {terms.TITLES[argument]} book"
            case MoveKind.DRAW_TOP:
                return f"drew {components.page_title(self._now.board[0])} from the deck"
            case MoveKind.REFRESH:
                pages = (moves.snapshot.offer[place] for place in members(argument))
                return f"cleared {wording.join(map(components.page_name, pages))} from the offer"
            case MoveKind.ADVANCE:
                return self._step(argument // STEP_OPTIONS)
            case MoveKind.TURN:
                return (
                    f"turned a page in {wording.join(terms.TITLES[c] for c in members(argument))}"
                )
            case MoveKind.CHOOSE:
                return "chose a benefit"
            case MoveKind.DONE:
                return _DECLINED[moves.snapshot.steps[-1].kind]
            case MoveKind.END:
                return "ended the turn without the chronicle"
        verbs = {MoveKind.WRITE: "wrote", MoveKind.DRAW: "drew", MoveKind.DISCARD: "discarded"}
        page = components.page_title(moves.zone(kind)[0][argument])
        return f"{verbs.get(kind, 'took the bonus of')} {page}"

    def _step(self, colour: int) -> str:
        was, now, title = self._was.books[colour], self._now.books[colour], terms.TITLES[colour]
        if was.track == now.track:
            return f"took the benefit above the {title} track"
        is_top = now.track == len(self._components.books[colour].track)
        return f"climbed to {'the top' if is_top else f'space {now.track}'} of the {title} track"

    def consequences(self, kind: MoveKind) -> Iterator[Event]:
        seat, components = self._seat, self._components
        who, whose = self._seats.title(seat), self._seats.whose(seat)
        if kind in (MoveKind.DRAW, MoveKind.DRAW_TOP):
            for page in pushed_off(self._before, self._after, seat):
                text = f"{who} lost {components.page_name(page)} off the end of the board."
                yield event("page_lost", text, seat, page=components.page_id(page))
        for colour, (was, now) in enumerate(zip(self._was.books, self._now.books, strict=True)):
            if was == now:
                continue
            title, book = terms.TITLES[colour], terms.COLOURS[colour]
            if now.turned < was.turned and kind != MoveKind.CLOSE:
                yield event("book_closed", f"{whose} {title} book closed.", seat, book=book)
            old, new = (progress(state, seat, colour) for state in (self._before, self._after))
            is_discarded = now.tiles_gone > was.tiles_gone
            if old and (is_discarded or (old.met and not (new and new.met))):
                verb = "discarded" if is_discarded else "broke"
                text = f"{who} {verb} the {title} objective worth {counted(old.points, 'point')}."
                code = "objective_discarded" if is_discarded else "objective_broken"
                yield event(code, text, seat, book=book, points=old.points)
            if old and new and new.met and (is_discarded or not old.met):
                text = f"{who} met the {title} objective worth {counted(new.points, 'point')}."
                yield event("objective_met", text, seat, book=book, points=new.points)
