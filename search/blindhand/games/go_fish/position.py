"""A game of Go Fish as the engine sees it."""

from typing import Self

from blindhand.games.asking.log import ask_event, draw_event, lay_event, packed
from blindhand.games.asking.position import AskingPosition
from blindhand.games.game import Level
from blindhand.games.go_fish import rules
from blindhand.games.go_fish.belief import GoFishBelief
from blindhand.games.go_fish.ranks import BOOK, plural


class GoFishPosition(AskingPosition):
    def legal_moves(self) -> list[int]:
        if (mover := self.to_move) is None:
            return []
        ranks, sizes = sorted(set(self.hand(mover))), self.state.hand_sizes
        targets = [seat for seat, size in enumerate(sizes) if size and seat != mover]
        return [self.state.setup.ask_move(target, rank) for target in targets for rank in ranks]

    def after(self, move: int) -> Self:
        state, seat, deck = self.state, self.to_move, self.state.deck or b""
        assert seat is not None
        target, rank = state.setup.split_move(move)
        hands, mover, (received, fished, caught, book, refilled) = rules.play(
            [hand or b"" for hand in state.hands], deck, seat, target, rank
        )
        events, laid = [ask_event(seat, target, rank, received)], list(state.laid)
        if fished:
            events.append(draw_event(seat, caught))
        if book is not None:
            events.append(lay_event(seat, book, BOOK))
            laid[seat] = bytes(sorted((*laid[seat], book)))
        events += map(draw_event, refilled)
        deck = deck[fished + len(refilled) :]
        return type(self)(
            state._replace(
                hands=tuple(hands),
                hand_sizes=tuple(map(len, hands)),
                laid=tuple(laid),
                deck=deck,
                deck_size=len(deck),
                to_move=mover,
                log=state.log + packed(events),
            )
        )

    def describe_face(self, face: int) -> str:
        return plural(face)

    def objection(self, seat: int, face: int) -> str:
        if face not in self.hand(seat):
            return f"seat {seat} holds no {plural(face)}, so cannot ask for them"
        return ""

    def believe(self, level: Level = Level.EXPERT, *, lenient_log: bool = False) -> GoFishBelief:
        return GoFishBelief(self, level, lenient_log)
