"""Reasons and odds for the asks of Go Fish."""

import functools
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from blindhand.games import asks
from blindhand.games.advice import Brief, counted, fact, whereabouts
from blindhand.games.go_fish.belief import GoFishBelief
from blindhand.games.go_fish.events import (
    BOOK,
    RANKS,
    Ask,
    Draw,
    Event,
    list_ranks,
    plural,
    split_move,
)
from blindhand.games.go_fish.position import GoFishPosition
from blindhand.games.habits import HabitReader, Habits, Option, Question
from blindhand.v1 import bot_pb2

# See games/habits.py. Fitted by `python -m blindhand.bench.hints habits go-fish`.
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


class _Holding(NamedTuple):
    """A seat has at least so many of a rank. With no event, they can be nowhere else."""

    cards: int
    event: int | None


class _Deductions:
    """What a careful player can prove from the log. Keys are a seat and a rank."""

    def __init__(
        self, view: GoFishPosition, seat: int, events: Iterable[tuple[int, Event]]
    ) -> None:
        self.holdings: dict[tuple[int, int], _Holding] = {}
        self.lacks: dict[tuple[int, int], tuple[int, int]] = {}  # the event, and draws until then
        self.mentioned: set[int] = set()
        self._draws = [0] * view.players  # of cards that stayed secret
        self._asked = 0
        self.habits = Habits(view.players, set(list_ranks(view.hand(seat))))
        for index, event in events:
            self._note(index, event)

        laid = {rank for ranks in view.laid for rank in ranks}
        self.unseen = [BOOK * (rank not in laid) - own for rank, own in enumerate(view.hand(seat))]
        self._loose = list(self.unseen)
        self.unplaced = [0 if zone == seat else size for zone, size in enumerate(view.sizes)]
        """How many cards of each rival, and then of the deck, are not among `holdings`."""

        for (holder, rank), holding in self.holdings.items():
            if holder != seat and rank not in laid:
                self._loose[rank] -= holding.cards
                self.unplaced[holder] -= holding.cards
        while not view.sizes[-1] and any(map(self._place_by_elimination, range(len(RANKS)))):
            pass

    def draws_since(self, seat: int, rank: int) -> int | None:
        """How many unseen cards a seat has drawn since it last had none of a rank, if ever."""
        lack = self.lacks.get((seat, rank))
        return None if lack is None else self._draws[seat] - lack[1]

    def loose(self, rank: int) -> int:
        """How many cards of a rank are in no known place."""
        return self._loose[rank]

    def places(self, rank: int) -> list[int]:
        """Where those may be. The deck comes after the last seat."""
        zones = enumerate(self.unplaced) if self._loose[rank] else ()
        return [zone for zone, room in zones if room and self.draws_since(zone, rank) != 0]

    def _note(self, index: int, event: Event) -> None:
        if isinstance(event, Ask):
            seat, target, self._asked, received = event
            self.mentioned.add(event.rank)
            is_sure = (target, event.rank) in self.holdings
            is_futile = self.draws_since(target, event.rank) == 0
            self.habits.note_ask(seat, event.rank, is_sure=is_sure, is_futile=is_futile)
            self.habits.note_loss(target, event.rank)
            self.holdings.setdefault((seat, event.rank), _Holding(1, index))
            if received:
                self._gain(seat, event.rank, received, index)
            self.holdings.pop((target, event.rank), None)
            self.lacks[target, event.rank] = index, self._draws[target]
            self.lacks.pop((seat, event.rank), None)
        elif isinstance(event, Draw) and event.caught:
            self._gain(event.seat, self._asked, 1, index)
        elif isinstance(event, Draw):
            self._draws[event.seat] += 1
        else:
            self.habits.note_loss(event.seat, event.rank)

    def _gain(self, seat: int, rank: int, cards: int, event: int | None) -> None:
        before = self.holdings.get((seat, rank), _Holding(0, None))
        self.holdings[seat, rank] = _Holding(before.cards + cards, event)

    def _place_by_elimination(self, rank: int) -> bool:
        if len(places := self.places(rank)) != 1:
            return False
        self._gain(places[0], rank, self._loose[rank], None)
        self.unplaced[places[0]] -= self._loose[rank]
        self._loose[rank] = 0
        return True


class GoFishAdviser(HabitReader):
    def __init__(self, view: GoFishPosition, belief: GoFishBelief, brief: Brief) -> None:
        self._belief = belief
        self._seat = belief.model.seat
        self._hand = view.hand(self._seat)
        self._rivals = [seat for seat in range(view.players) if seat != self._seat]
        self._brief = brief
        tail = view.log[belief.reading.course.first_ask :]
        self._known = _Deductions(view, self._seat, enumerate(tail, brief.logged - len(tail)))
        self.habits = self._known.habits
        # Nothing tells apart ranks that are held equally often and were never asked for.
        self._kinds = [
            (unseen, rank if rank in self._known.mentioned else None)
            for rank, unseen in enumerate(self._known.unseen)
        ]
        self._alike: dict[Hashable, list[int]] = {}
        for rank, kind in enumerate(self._kinds):
            self._alike.setdefault(kind, []).append(rank)

    def belief(self) -> list[bot_pb2.CardBelief]:
        by_rules = self._chances(by_play=False)
        return [
            bot_pb2.CardBelief(
                card=RANKS.ids[rank],
                name=RANKS.names[rank],
                copies=copies,
                by_rules=whereabouts(by_rules[rank]),
                by_play=whereabouts(self._by_play[rank]),
            )
            for rank, copies in enumerate(self._known.unseen)
            if copies
        ]

    def success_chance(self, move: int) -> float:
        target, rank = split_move(move)
        return self._by_play[rank][target]

    def likeness(self, move: int) -> Hashable:
        target, rank = split_move(move)
        return target, self._kinds[rank]

    def facts(self, move: int) -> list[bot_pb2.Fact]:
        target, rank = split_move(move)
        known, giveaway = self._known, self._giveaway(target, rank)
        if holding := known.holdings.get((target, rank)):
            gain = self._gain(rank, holding.cards)
            if self._hand[rank] + holding.cards == BOOK:
                giveaway = iter(())
            return [asks.sure_hit(), self._holds(target, rank), gain, *giveaway]
        if target not in known.places(rank):
            return [asks.sure_miss(), self._why_lacking(target, rank), *giveaway]
        if (target, rank) in known.lacks:
            clue = self._lacked(target, rank)
        else:
            clue = asks.unplaced(target, known.unplaced[target], sum(known.unplaced))
        return [clue, self._gain(rank, 1), *giveaway]

    def questions(self) -> Iterator[Question]:
        for rank, chances in enumerate(self._chances(by_play=True)):
            for seat in self._rivals:
                if 0 < chances[seat] < 1:
                    options = [Option(chances[seat], seat), Option(1 - chances[seat], None)]
                    yield Question(RANKS.ids[rank], rank, options)

    @functools.cached_property
    def _by_play(self) -> list[list[float]]:
        chances = self._chances(by_play=True)
        for seat in self._rivals:
            factor = self.habits.reading(seat, HABIT_WEIGHTS)
            for rank, row in enumerate(chances):
                if 0 < row[seat] < 1:
                    odds = row[seat] / (1 - row[seat]) * factor(rank, row[seat])
                    row[seat] = odds / (1 + odds)
        return list(map(_within_bounds, chances, self._known.unseen))

    def _chances(self, *, by_play: bool) -> list[list[float]]:
        """For each rank, the chance that each hand and then the deck has an unseen card of it."""
        seed, samples, _ = self._brief
        by_zone = self._belief.holding_chances(samples, seed, by_play)
        by_rank = list(zip(*by_zone, strict=True))
        by_kind = {kind: asks.pooled(by_rank, ranks) for kind, ranks in self._alike.items()}
        chances = [[0.0] * len(by_zone) for _ in by_rank]
        for rank, row in enumerate(chances):
            places = self._known.places(rank)
            for zone in places:
                share = by_kind[self._kinds[rank]][zone]
                row[zone] = asks.unproven(share, samples) if places[1:] else 1.0
            for seat in self._rivals:
                if (seat, rank) in self._known.holdings:
                    row[seat] = 1.0
        return chances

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

    def _why_lacking(self, seat: int, rank: int) -> bot_pb2.Fact:
        if self._known.draws_since(seat, rank) == 0:
            return self._lacked(seat, rank)
        if not self._known.loose(rank):
            text = f"All the {plural(rank)} are accounted for, and none is with seat {seat}."
            return fact("rank_known", text, seat=seat, rank=RANKS.ids[rank])
        return asks.hand_known(seat)

    def _lacked(self, seat: int, rank: int) -> bot_pb2.Fact:
        event, draws = self._known.lacks[seat, rank][0], self._known.draws_since(seat, rank) or 0
        text = f"Seat {seat} had no {plural(rank)} after event {event}, and has drawn "
        text += f"{counted(draws, 'unseen card')} since."
        return fact("lacked_rank", text, seat=seat, rank=RANKS.ids[rank], event=event, draws=draws)

    def _gain(self, rank: int, received: int) -> bot_pb2.Fact:
        held, rank_id = self._hand[rank] + received, RANKS.ids[rank]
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
