"""Reasons and odds for the asks of Go Fish."""

from collections.abc import Iterator

from blindhand.games.advice import Brief, counted, fact
from blindhand.games.asking.adviser import AskingAdviser, Odds, Stakes, Tally, Unseen, unplaced
from blindhand.games.asking.opponent_model import Option, Question
from blindhand.games.asking.reading import Reading
from blindhand.games.asking.state import State
from blindhand.games.go_fish.deduction import Deductions
from blindhand.games.go_fish.ranks import BOOK, RANKS, plural
from blindhand.v1 import bot_pb2

# See asking/opponent_model.py. Fitted by `python -m blindhand.bench.hints habits go-fish`.
HABIT_WEIGHTS = (
    (0.0, 0.0, 0.0, 0.0, 0.0, 0.0),
    (0.0, 0.0, 0.0, 0.0, 0.0, 0.0),
    (0.0, 0.0, 0.0, 0.0, 0.0, 0.0),
    (0.0, 0.0, 0.0, 0.0, 0.0, 0.0),
    (-0.24, 0.38, 0.01, 0.13, -0.31, 0.07),
    (0.21, -0.27, 0.07, -0.03, 0.12, -0.08),
    (0.18, -0.43, 0.03, -0.13, 0.09, -0.06),
    (0.08, -0.16, -0.28, -0.04, 0.37, 0.05),
    (0.22, -0.04, -0.21, -0.18, -0.1, 0.41),
    (0.0, 0.0, 0.0, 0.0, 0.0, 0.0),
    (-0.07, 0.15, -0.01, -0.25, 0.01, -0.04),
)


class GoFishAdviser(AskingAdviser):
    def __init__(
        self, view: State, seat: int, reading: Reading, tally: Tally, brief: Brief
    ) -> None:
        self._seat, self._hand = seat, view.hands[seat] or b""
        self._rivals = [other for other in range(len(view.hands)) if other != seat]
        self._known = known = Deductions(view, seat, reading.numbered())
        self.opponents = known.opponents
        # Nothing tells apart ranks that are held equally often and were never asked for.
        unseen = {
            rank: Unseen(copies, (copies, rank if rank in known.mentioned else None))
            for rank, copies in enumerate(known.unseen)
            if copies
        }
        super().__init__(view.setup, unseen, tally, brief)

    def questions(self) -> Iterator[Question]:
        odds = self._sampled(by_play=True)
        for rank, first in self._first_alike.items():
            for seat in self._rivals:
                if 0 < (chance := odds[first][seat]) < 1:
                    options = [Option(chance, seat), Option(1 - chance, None)]
                    yield Question(RANKS.ids[rank], rank, options)

    def _possible_zones(self, rank: int) -> list[int]:
        return self._known.places(rank)

    def _with_proofs(self, rank: int, chances: list[float]) -> list[float]:
        holders = [seat for seat in self._rivals if (seat, rank) in self._known.holdings]
        places = self._places[rank]
        for zone in holders if places[1:] else holders + places:
            chances[zone] = 1.0
        return chances

    def _corrected(self, odds: Odds) -> Odds:
        for seat in self._rivals:
            factor = self.opponents.reading(seat, HABIT_WEIGHTS)
            for rank, row in odds.items():
                if 0 < row[seat] < 1:
                    ratio = row[seat] / (1 - row[seat]) * factor(rank, row[seat])
                    row[seat] = ratio / (1 + ratio)
        return {rank: _within_bounds(row, self._known.unseen[rank]) for rank, row in odds.items()}

    def _stakes(self, target: int, rank: int) -> Stakes:
        holding = self._known.holdings.get((target, rank))
        gain = self._gain(rank, holding.cards if holding else 1)
        return Stakes(gain, list(self._giveaway(target, rank)), gain.code == "completes_book")

    def _why_held(self, seat: int, rank: int) -> bot_pb2.Fact | None:
        return self._holds(seat, rank) if (seat, rank) in self._known.holdings else None

    def _clues(self, seat: int, rank: int) -> list[bot_pb2.Fact]:
        known = self._known
        if (seat, rank) in known.lacks:
            return [self._lacked(seat, rank)]
        return [unplaced(seat, known.unplaced[seat], sum(known.unplaced))]

    def _holds(self, seat: int, rank: int) -> bot_pb2.Fact:
        cards, event = self._known.holdings[seat, rank]
        args = {"seat": seat, "rank": RANKS.ids[rank], "cards": cards}
        if event is None:
            text = (
                f"The deck is empty, and only seat {seat} can hold {cards} of the {plural(rank)}."
            )
            return fact("only_holder_of_rank", text, **args)
        text = f"Seat {seat} holds at least {cards} of the {plural(rank)}, as of event {event}."
        return fact("holds_rank", text, event=event, **args)

    def _why_lacking(self, seat: int, rank: int) -> bot_pb2.Fact | None:
        if self._known.draws_since(seat, rank) == 0:
            return self._lacked(seat, rank)
        if not self._known.loose(rank):
            text = f"All the {plural(rank)} are accounted for, and none is with seat {seat}."
            return fact("rank_known", text, seat=seat, rank=RANKS.ids[rank])
        return None

    def _lacked(self, seat: int, rank: int) -> bot_pb2.Fact:
        event, draws = self._known.lacks[seat, rank][0], self._known.draws_since(seat, rank) or 0
        text = f"Seat {seat} had no {plural(rank)} after event {event}, and has drawn "
        text += f"{counted(draws, 'unseen card')} since."
        return fact("lacked_rank", text, seat=seat, rank=RANKS.ids[rank], event=event, draws=draws)

    def _gain(self, rank: int, received: int) -> bot_pb2.Fact:
        held, rank_id = self._hand.count(rank) + received, RANKS.ids[rank]
        if held == BOOK:
            return fact("completes_book", f"A hit completes the {plural(rank)}.", rank=rank_id)
        text = f"A hit would give you at least {held} of the 4 {plural(rank)}."
        return fact("builds_book", text, rank=rank_id, held=held)

    def _giveaway(self, target: int, rank: int) -> Iterator[bot_pb2.Fact]:
        rank_id, holdings = RANKS.ids[rank], self._known.holdings
        if shown := holdings.get((self._seat, rank)):
            text = f"Event {shown.event} has already shown that you hold {plural(rank)}."
            yield fact("rank_already_shown", text, rank=rank_id, event=shown.event)
        else:
            text = f"Asking shows everyone that you hold {plural(rank)}."
            yield fact("shows_rank", text, rank=rank_id)
        for seat in self._rivals:
            if seat != target and (seat, rank) in holdings:
                yield self._holds(seat, rank)


def _within_bounds(chances: list[float], copies: int) -> list[float]:
    """A rank is in at least one place, and in no more places than it has cards."""
    certain, total = chances.count(1.0), sum(chances)
    if 1 <= total <= copies or total == certain:
        return chances
    scale = (min(max(total, 1), copies) - certain) / (total - certain)
    return [chance if chance == 1 else chance * scale for chance in chances]
