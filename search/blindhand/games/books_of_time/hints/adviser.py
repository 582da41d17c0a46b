"""Reasons for the moves of Books of Time, and where its unseen pages may be."""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from blindhand.games.advice import Adviser, Brief, counted, fact, whereabouts
from blindhand.games.books_of_time.ai.model import BooksOfTimeSampler
from blindhand.games.books_of_time.components import terms, wording
from blindhand.games.books_of_time.components.component_tables import GAP, MAX_LEAVES, UNKNOWN
from blindhand.games.books_of_time.components.terms import COLOURS
from blindhand.games.books_of_time.hints import score_breakdown
from blindhand.games.books_of_time.rules.snapshot import PlayerSnapshot
from blindhand.games.books_of_time.rules.state import State
from blindhand.games.books_of_time.rules.world import MoveKind, Phase, split
from blindhand.games.books_of_time.wire.encoding import SCORE_SOURCES
from blindhand.games.books_of_time.wire.moves import Moves
from blindhand.v1 import books_of_time_pb2, bot_pb2

_PAGE_MOVES = (MoveKind.START, MoveKind.KEEP, MoveKind.WRITE, MoveKind.DRAW, MoveKind.DISCARD)


class BooksOfTimeAdviser(Adviser):
    def __init__(
        self,
        view: State,
        seat: int,
        sampler: BooksOfTimeSampler,
        whole_turn: Callable[[Sequence[int]], list[int]],
        brief: Brief,
    ) -> None:
        self._sampler = sampler
        self._whole_turn = whole_turn
        self._view = view
        self._seat = seat
        self._brief = brief
        self._components = view.components
        self._me = view.snapshot.players[seat]
        self._rounds_left = score_breakdown.rounds_left(view)
        self._after_move: dict[int, State] = {}
        self._page_facts: dict[int, bot_pb2.Fact] = {}

    def listed(self, move: int) -> int:
        """A move with a payment of the player's own is weighed as if paid in the usual way."""
        return next(each for each in self._view.legal_moves() if split(each) == split(move))

    def belief(self) -> list[bot_pb2.CardBelief]:
        """Exact, and the same by play as by the rules: no move tells of a hidden page."""
        snapshot, components = self._view.snapshot, self._components
        unseen = snapshot.unseen(components.common_pages)
        hidden = [player.hand.count(UNKNOWN) for player in snapshot.players]
        maybe_top = [page for page in unseen if [components.page_front[page]] == snapshot.deck[:1]]

        def chances(on_top: float) -> bot_pb2.Whereabouts:
            a_place = (1 - on_top) / max(1, len(unseen) - bool(maybe_top))
            in_hands = [a_place * size for size in hidden]
            return whereabouts([*in_hands, 1 - sum(in_hands)])

        by_front = {False: chances(0), True: chances(1 / max(1, len(maybe_top)))}
        return [
            bot_pb2.CardBelief(
                card=components.page_id(page),
                name=self._name(page),
                copies=1,
                by_rules=by_front[page in maybe_top],
                by_play=by_front[page in maybe_top],
            )
            for page in unseen
        ]

    def score_by_source(self, move: int, expected_score: float) -> Mapping[str, float]:
        if self._rounds_left > 1:
            prospects = score_breakdown.prospects_of(
                self._after(move), self._seat, self._rounds_left
            )
            parts = score_breakdown.expected_parts(prospects, expected_score)
            return dict(zip(SCORE_SOURCES, parts, strict=True))
        end = self._imagined
        for step in self._whole_turn([move]):
            if end.to_move == self._seat and step in end.legal_moves():
                end = end.after(step)
        played_out = end.score(self._seat)
        scale = expected_score / (sum(played_out) or 1)
        return {name: scale * part for name, part in zip(SCORE_SOURCES, played_out, strict=True)}

    def facts(self, move: int) -> list[bot_pb2.Fact]:
        facts = []
        if (page := self._page_of(move)) is not None:
            if page not in self._page_facts:
                self._page_facts[page] = self._worth_of(page)
            facts.append(self._page_facts[page])
        if self._view.snapshot.phase != Phase.SETUP:
            facts += self._changes(move)
        if not facts or self._rounds_left == 1:
            text = f"{counted(self._rounds_left, 'round')} left, this one included."
            facts.append(fact("rounds_left", text, rounds=self._rounds_left))
        return facts

    @functools.cached_property
    def _imagined(self) -> State:
        return self._sampler.imagine(self._brief.seed % 2**64)

    def _after(self, move: int) -> State:
        """Its secrets are made up, so only the seat's own things may be read off it."""
        if move not in self._after_move:
            self._after_move[move] = self._imagined.after(move)
        return self._after_move[move]

    def _page_of(self, move: int) -> int | None:
        kind, place = split(move)
        if kind in _PAGE_MOVES:
            return Moves(self._view).zone(kind)[0][place]
        deck = self._view.snapshot.deck
        return deck[0] if kind == MoveKind.DRAW_TOP and deck and deck[0] != UNKNOWN else None

    def _name(self, page: int) -> str:
        return self._components.pages[page].name or self._components.pages[page].id

    def _tiles(self, colour: int) -> list[books_of_time_pb2.BooksOfTimeTile]:
        return list(self._components.books[colour].objectives[self._me.books[colour].stack].tiles)

    def _worth_of(self, page: int) -> bot_pb2.Fact:
        """What a page does for the objectives, if it is written where its book is open now."""
        colour, seat = page // MAX_LEAVES, self._seat
        book, title, name = self._me.books[colour], COLOURS[colour].title(), self._name(page)
        written = self._with_page(page)
        args = {"book": COLOURS[colour], "page": self._components.page_id(page)}
        for index, tile in list(enumerate(self._tiles(colour)))[book.tiles_gone :]:
            missing = written.pages_missing(seat, colour, index)
            change = missing - self._view.pages_missing(seat, colour, index)
            is_top = index == book.tiles_gone
            if change < 0 or (change > 0 and is_top):
                code = "page_advances" if change < 0 else "page_sets_back"
                verb = "sets back" if change > 0 else "advances" if missing else "fulfils"
                text = f"Written now, {name} {verb} {'your' if is_top else 'a later'} {title} "
                text += f"objective ({_describe(tile)})"
                text += f", leaving {counted(missing, 'page')} to go." if missing else "."
                depth = index - book.tiles_gone
                return fact(code, text, depth=depth, points=tile.points, missing=missing, **args)
        return fact("page_is_spare", f"Written now, {name} advances no {title} objective.", **args)

    def _with_page(self, page: int) -> State:
        snapshot, books = self._view.snapshot, list(self._me.books)
        book = books[page // MAX_LEAVES]
        leaves = [*book.leaves[: book.turned], page, *book.leaves[book.turned :]]
        books[page // MAX_LEAVES] = replace(book, leaves=leaves)
        players = list(snapshot.players)
        players[self._seat] = replace(self._me, books=books)
        return State(self._components, replace(snapshot, players=players))

    def _changes(self, move: int) -> Iterator[bot_pb2.Fact]:
        state, then = self._after(move), self._after(move).snapshot.players[self._seat]
        for colour in range(len(COLOURS)):
            yield from self._track_changes(state, then, colour)
        if split(move)[0] in (MoveKind.DRAW, MoveKind.DRAW_TOP):
            for page in set(self._me.board) - {*then.board, GAP}:
                text = f"{self._name(page)} is pushed off your board."
                yield fact("loses_page", text, page=self._components.page_id(page))
        gains = [after - before for before, after in zip(self._me.goods, then.goods, strict=True)]
        if any(gains):
            gained = wording.goods([max(0, gain) for gain in gains])
            spent = wording.goods([max(0, -gain) for gain in gains])
            phrases = [f"gain {gained}"] * bool(gained) + [f"spend {spent}"] * bool(spent)
            text = f"In all you {', and '.join(phrases)}."
            yield fact("goods", text, **dict(zip(terms.GOODS, gains, strict=True)))
        for colour, name in enumerate(COLOURS):
            if then.books[colour].turned != self._me.books[colour].turned:
                effects = (
                    self._components.effects[state.ability(self._seat, colour, side)]
                    for side in (0, 1)
                )
                left, right = (effect.text or "nothing" for effect in effects)
                text = f'The {name.title()} book then shows "{left}" and "{right}".'
                yield fact("book_opens", text, book=name, turned=then.books[colour].turned)
        change = sum(state.score(self._seat)) - sum(self._view.score(self._seat))
        if abs(change - gains[-1]) > 1:  # more than a token's worth of leftovers
            text = f"If the game ended then, your score would be {abs(change)} "
            yield fact(
                "score_if_ended", text + ("higher." if change >= 0 else "lower."), change=change
            )

    def _track_changes(
        self, state: State, then: PlayerSnapshot, colour: int
    ) -> Iterator[bot_pb2.Fact]:
        before, after, name = self._me.books[colour], then.books[colour], COLOURS[colour]
        if after.tiles_gone > before.tiles_gone:
            if tiles := self._tiles(colour)[after.tiles_gone :]:
                missing = state.pages_missing(self._seat, colour, after.tiles_gone)
                text = f"Your next {name.title()} objective ({_describe(tiles[0])}) "
                text += f"has {counted(missing, 'page')} to go." if missing else "is fulfilled."
                yield fact(
                    "next_objective", text, book=name, points=tiles[0].points, missing=missing
                )
            else:
                yield fact("no_objective_left", f"No {name.title()} objective is left.", book=name)
        if after.track > before.track:
            steps = len(self._components.books[colour].track) - after.track
            where = f"{counted(steps, 'step')} from" if steps else "at"
            text = f"You are then {where} the top of the {name.title()} track, which scores for "
            text += f"each of that book's {counted(len(after.leaves), 'page')}."
            yield fact("climbs_track", text, book=name, steps=steps, pages=len(after.leaves))


def _describe(tile: books_of_time_pb2.BooksOfTimeTile) -> str:
    return f"{counted(tile.points, 'point')}: {tile.text[:1].lower()}{tile.text[1:]}"
