"""Reasons for the moves of Books of Time, and where its unseen pages may be."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import replace

from blindhand.games.advice import Adviser, Brief, counted, fact, whereabouts
from blindhand.games.books_of_time import sources, terms, wording
from blindhand.games.books_of_time.belief import BooksOfTimeBelief
from blindhand.games.books_of_time.encoding import SCORE_SOURCES
from blindhand.games.books_of_time.moves import split
from blindhand.games.books_of_time.position import BooksOfTimePosition
from blindhand.games.books_of_time.snapshot import PlayerSnapshot
from blindhand.games.books_of_time.table import Table, load_table
from blindhand.games.books_of_time.terms import COLOURS, MoveKind, Phase
from blindhand.v1 import books_of_time_pb2, bot_pb2

_PAGE_MOVES = (MoveKind.START, MoveKind.KEEP, MoveKind.WRITE, MoveKind.DRAW, MoveKind.DISCARD)


class BooksOfTimeAdviser(Adviser):
    def __init__(self, view: BooksOfTimePosition, fast: BooksOfTimeBelief, brief: Brief) -> None:
        assert view.seat is not None
        self._fast_belief = fast
        self._view = view
        self._seat = view.seat
        self._brief = brief
        self._components = view.components
        self._me = view.snapshot.players[view.seat]
        self._rounds_left = sources.rounds_left(view)
        self._sequels: dict[int, BooksOfTimePosition] = {}
        self._page_facts: dict[int, bot_pb2.Fact] = {}

    def listed(self, move: int) -> int:
        """A move with a payment of the player's own is weighed as if paid in the usual way."""
        return next(each for each in self._view.legal_moves() if split(each) == split(move))

    def belief(self) -> list[bot_pb2.CardBelief]:
        """Exact, and the same by play as by the rules: no move tells of a hidden page."""
        snapshot, components = self._view.snapshot, self._components
        seen = {*snapshot.offer, *snapshot.discards}
        for player in snapshot.players:
            seen.update(player.board, player.hand, *(book.leaves for book in player.books))
        unseen = [page for page in components.common_pages if page not in seen]
        hidden = [player.hand.count(terms.UNKNOWN) for player in snapshot.players]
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
            prospects = sources.prospects_of(self._after(move), self._seat, self._rounds_left)
            parts = sources.expected_parts(prospects, expected_score)
            return dict(zip(SCORE_SOURCES, parts, strict=True))
        played_out = self._fast_belief.score_by_source(move, 1, self._brief.seed)
        scale = expected_score / (sum(played_out.values()) or 1)
        return {source: scale * part for source, part in played_out.items()}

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
    def _imagined(self) -> BooksOfTimePosition:
        return self._fast_belief.imagine(self._brief.seed)

    def _after(self, move: int) -> BooksOfTimePosition:
        """Its secrets are made up, so only the seat's own things may be read off it."""
        if move not in self._sequels:
            self._sequels[move] = self._imagined.after(move)
        return self._sequels[move]

    def _page_of(self, move: int) -> int | None:
        kind, place = split(move)
        if kind in _PAGE_MOVES:
            return self._view.moves.zone(kind)[0][place]
        deck = self._view.snapshot.deck
        return deck[0] if kind == MoveKind.DRAW_TOP and deck and deck[0] != terms.UNKNOWN else None

    def _name(self, page: int) -> str:
        return self._components.pages[page].name or self._components.pages[page].id

    def _tiles(self, colour: int) -> list[books_of_time_pb2.BooksOfTimeTile]:
        return list(self._components.books[colour].objectives[self._me.books[colour].stack].tiles)

    def _worth_of(self, page: int) -> bot_pb2.Fact:
        """What a page does for the objectives, if it is written where its book is open now."""
        colour, seat = page // terms.MAX_LEAVES, self._seat
        book, title, name = self._me.books[colour], COLOURS[colour].title(), self._name(page)
        written = self._with_page(page)
        args = {"book": COLOURS[colour], "page": self._components.page_id(page)}
        for index, tile in list(enumerate(self._tiles(colour)))[book.tiles_gone :]:
            missing = written.pages_missing(seat, colour, index)
            change = missing - self._view.table.pages_missing(seat, colour, index)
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

    def _with_page(self, page: int) -> Table:
        snapshot, books = self._view.snapshot, list(self._me.books)
        book = books[page // terms.MAX_LEAVES]
        leaves = [*book.leaves[: book.turned], page, *book.leaves[book.turned :]]
        books[page // terms.MAX_LEAVES] = replace(book, leaves=leaves)
        players = list(snapshot.players)
        players[self._seat] = replace(self._me, books=books)
        return load_table(self._components.kit, replace(snapshot, players=players))

    def _changes(self, move: int) -> Iterator[bot_pb2.Fact]:
        table, then = self._after(move).table, self._after(move).snapshot.players[self._seat]
        for colour in range(len(COLOURS)):
            yield from self._track_changes(table, then, colour)
        if split(move)[0] in (MoveKind.DRAW, MoveKind.DRAW_TOP):
            for page in set(self._me.board) - {*then.board, terms.GAP}:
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
                    self._components.effects[table.ability(self._seat, colour, side)]
                    for side in (0, 1)
                )
                left, right = (effect.text or "nothing" for effect in effects)
                text = f'The {name.title()} book then shows "{left}" and "{right}".'
                yield fact("book_opens", text, book=name, turned=then.books[colour].turned)
        change = sum(table.score(self._seat)) - sum(self._view.table.score(self._seat))
        if abs(change - gains[-1]) > 1:  # more than a token's worth of leftovers
            text = f"If the game ended then, your score would be {abs(change)} "
            yield fact(
                "score_if_ended", text + ("higher." if change >= 0 else "lower."), change=change
            )

    def _track_changes(
        self, table: Table, then: PlayerSnapshot, colour: int
    ) -> Iterator[bot_pb2.Fact]:
        before, after, name = self._me.books[colour], then.books[colour], COLOURS[colour]
        if after.tiles_gone > before.tiles_gone:
            if tiles := self._tiles(colour)[after.tiles_gone :]:
                missing = table.pages_missing(self._seat, colour, after.tiles_gone)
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
