"""Reasons and odds for the asks of Go Fish."""

from collections.abc import Iterator

from blindhand.games.asking.hints.adviser import AskingAdviser, HeldChances, Stakes, Tally, Unseen
from blindhand.games.asking.logs.reading import Reading
from blindhand.games.go_fish.deduction import Deductions
from blindhand.games.parts.advice import AdviceOptions, counted, fact
from blindhand.v1 import bot_pb2


class GoFishAdviser(AskingAdviser):
    def __init__(
        self,
        reading: Reading,
        seat: int,
        tally: Tally,
        modelled: HeldChances,
        options: AdviceOptions,
    ) -> None:
        view, self._plurals = reading.state, reading.state.setup.faces.plurals
        self._seat, self._hand = seat, view.hands[seat] or b""
        self._rivals = [other for other in range(len(view.hands)) if other != seat]
        self._known = known = Deductions(reading, seat)
        # Nothing tells apart ranks that are held equally often and were never asked for.
        unseen = {
            rank: Unseen(copies, (copies, rank if rank in known.mentioned else None))
            for rank, copies in enumerate(known.unseen)
            if copies
        }
        super().__init__(view.setup, unseen, tally, modelled, options)

    def _possible_zones(self, rank: int) -> list[int]:
        return self._known.places(rank)

    def _with_proofs(self, rank: int, chances: list[float]) -> list[float]:
        holders = [seat for seat in self._rivals if (seat, rank) in self._known.holdings]
        places = self._places[rank]
        for zone in holders if places[1:] else holders + places:
            chances[zone] = 1.0
        return chances

    def _consistent(self, rank: int, chances: list[float]) -> list[float]:
        """A rank is in at least one place, and in no more places than it has cards."""
        certain, total, copies = chances.count(1.0), sum(chances), self._known.unseen[rank]
        if 1 <= total <= copies or total == certain:
            return chances
        scale = (min(max(total, 1), copies) - certain) / (total - certain)
        return [chance if chance == 1 else chance * scale for chance in chances]

    def _stakes(self, target: int, rank: int) -> Stakes:
        holding = self._known.holdings.get((target, rank))
        gain = self._gain(rank, holding.cards if holding and not self._setup.rules.give_one else 1)
        return Stakes(gain, list(self._giveaway(target, rank)), gain.code == "completes_book")

    def _why_held(self, seat: int, rank: int) -> bot_pb2.Fact | None:
        return self._holds(seat, rank) if (seat, rank) in self._known.holdings else None

    def _clues(self, seat: int, rank: int) -> list[bot_pb2.Fact]:
        known = self._known
        if (seat, rank) in known.lacks:
            return [self._lacked(seat, rank)]
        return [self._unplaced(seat, known.unplaced[seat], sum(known.unplaced))]

    def _holds(self, seat: int, rank: int) -> bot_pb2.Fact:
        cards, event = self._known.holdings[seat, rank]
        args = {"seat": seat, "rank": self._names.ids[rank], "cards": cards}
        if event is None:
            text = f"The deck is empty, and only {self._name(seat)} can hold {cards} of the "
            text += f"{self._plurals[rank]}."
            return fact("only_holder_of_rank", text, **args)
        text = f"{self._title(seat)} holds at least {cards} of the {self._plurals[rank]}, as of "
        text += f"event {event}."
        return fact("holds_rank", text, event=event, **args)

    def _why_lacking(self, seat: int, rank: int) -> bot_pb2.Fact | None:
        if self._known.draws_since(seat, rank) == 0:
            return self._lacked(seat, rank)
        if not self._known.loose(rank):
            text = f"All the {self._plurals[rank]} are accounted for, and none is with "
            text += f"{self._name(seat)}."
            return fact("rank_known", text, seat=seat, rank=self._names.ids[rank])
        return None

    def _lacked(self, seat: int, rank: int) -> bot_pb2.Fact:
        event, draws = self._known.lacks[seat, rank][0], self._known.draws_since(seat, rank) or 0
        text = f"{self._title(seat)} had no {self._plurals[rank]} after event {event}, and has "
        text += f"drawn {counted(draws, 'unseen card')} since."
        return fact(
            "lacked_rank", text, seat=seat, rank=self._names.ids[rank], event=event, draws=draws
        )

    def _gain(self, rank: int, received: int) -> bot_pb2.Fact:
        held, rank_id = self._hand.count(rank) + received, self._names.ids[rank]
        if held >= self._setup.book_size:
            book = "a pair of" if self._setup.book_size == 2 else "the"
            text = f"A hit completes {book} {self._plurals[rank]}."
            return fact("completes_book", text, rank=rank_id)
        text = f"A hit would give you at least {held} of the {self._setup.copies} "
        text += f"{self._plurals[rank]}."
        return fact("builds_book", text, rank=rank_id, held=held)

    def _giveaway(self, target: int, rank: int) -> Iterator[bot_pb2.Fact]:
        rank_id, holdings = self._names.ids[rank], self._known.holdings
        if shown := holdings.get((self._seat, rank)):
            text = f"Event {shown.event} has already shown that you hold {self._plurals[rank]}."
            yield fact("rank_already_shown", text, rank=rank_id, event=shown.event)
        elif not self._setup.rules.ask_any_set:
            text = f"Asking shows everyone that you hold {self._plurals[rank]}."
            yield fact("shows_rank", text, rank=rank_id)
        for seat in self._rivals:
            if seat != target and (seat, rank) in holdings:
                yield self._holds(seat, rank)
