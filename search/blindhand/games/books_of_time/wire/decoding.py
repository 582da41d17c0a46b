"""Reads a state off the wire, and lets through only what compiled code can safely be given."""

import re
from collections.abc import Sequence

from blindhand.core.errors import InvalidArgumentError, quote, within
from blindhand.games.books_of_time.components import terms
from blindhand.games.books_of_time.components.component_set import ComponentSet
from blindhand.games.books_of_time.components.component_tables import (
    CHRONICLE_LEAVES,
    GAP,
    HAND_SIZE,
    MAX_LEAVES,
    UNKNOWN,
)
from blindhand.games.books_of_time.components.terms import check_range, check_size
from blindhand.games.books_of_time.rules.snapshot import (
    BookSnapshot,
    PlayerSnapshot,
    Snapshot,
    StepSnapshot,
)
from blindhand.games.books_of_time.rules.state import State
from blindhand.games.books_of_time.rules.world import (
    MAX_PLAYERS,
    OFFER_SIZE,
    PAGES_A_DRAW,
    SETUP_CHOICES,
    Phase,
    StepKind,
)
from blindhand.games.books_of_time.wire.encoding import STEP_NAMES
from blindhand.v1 import books_of_time_pb2 as pb

MAX_GOODS = 1_000_000
MAX_STEPS = 32
_PHASES = [terms.wire_name(phase) for phase in Phase]
_STEP_KINDS = [STEP_NAMES[kind] for kind in StepKind]


def decode(message: pb.BooksOfTimeState, components: ComponentSet) -> State:
    """All but `moves_so_far`."""
    snapshot = _Reader(message, components).read()
    state = State(components, snapshot)
    if snapshot.phase == Phase.SETUP_BONUSES and not snapshot.steps:
        state = state.with_setup_bonus()
    if state.to_move is not None and not state.legal_moves():
        raise InvalidArgumentError("turn", f"nothing is left for seat {state.to_move} to decide")
    return state


def check_top_front(components: ComponentSet, top: int, unseen: Sequence[int], field: str) -> int:
    """The page that stands for the front of `top`, which one of the unseen pages must have."""
    front = components.page_front.get(top)
    if front not in map(components.page_front.get, unseen):
        cause = f"no page with the front of {quote(components.page_id(top))} can be on the deck"
        raise InvalidArgumentError(field, cause)
    return components.page_front[top]


def check_open_front(components: ComponentSet, text: str, known: list[int], turned: int) -> int:
    """The leaf that stands for the open front. `known` is the leaves turned, or all of them."""
    fronts = components.leaf_front
    front = fronts[components.leaf_names.find(text, "open_front")]
    possible = known[turned:][:1] if len(known) == CHRONICLE_LEAVES else fronts.keys() - known
    if front not in map(fronts.get, possible):
        cause = f"no leaf with the front of {quote(text)} can be open"
        raise InvalidArgumentError("open_front", cause)
    return front


class _Reader:
    def __init__(self, message: pb.BooksOfTimeState, components: ComponentSet) -> None:
        self.message = message
        self.components = components
        self.located: set[int] = set()  # common pages
        self.lists: list[tuple[str, list[int]]] = []  # that hold them, each with its field
        self.phase = Phase(terms.find_word(message.phase or "play", _PHASES, "phase", "phase"))
        self.is_setup = self.phase == Phase.SETUP
        self.plays_last_spread = message.rules.play_last_spread
        check_size(message.players, terms.MIN_PLAYERS, MAX_PLAYERS, "players")
        self.seats = len(message.players)
        self.start_seat = check_range(message.start_seat, 0, self.seats - 1, "start_seat")
        if self.phase == Phase.OVER:
            if message.HasField("to_move"):
                raise InvalidArgumentError("to_move", "nobody moves once the game is over")
            self.mover = self.start_seat
        elif message.HasField("to_move"):
            self.mover = check_range(message.to_move, 0, self.seats - 1, "to_move")
        else:
            raise InvalidArgumentError("to_move", "is required until the game is over")

    def read(self) -> Snapshot:
        message = self.message
        snapshot = Snapshot(
            [self._player(seat) for seat in range(self.seats)],
            self.phase,
            self.mover,
            self.start_seat,
            self.plays_last_spread,
            message.rules.rotate_start_player,
        )
        self._check_stacks(snapshot.players)
        offered = 0 if self.is_setup else OFFER_SIZE
        check_size(message.offer, 0, offered, "offer")
        snapshot.offer = self._pages(message.offer, "offer", has_gaps=True)
        snapshot.discards = self._pages(message.discards, "discards")
        self._deck(snapshot)
        with within("chronicle"):
            self._chronicle(snapshot)
        self._check_round(snapshot)
        with within("turn"):
            self._turn(snapshot)
        if message.random_state:
            if not re.fullmatch("[0-9a-fA-F]{16}", message.random_state):
                raise InvalidArgumentError("random_state", "must be 16 hexadecimal digits")
            snapshot.random_state = int(message.random_state, 16)
        return snapshot

    def _pages(self, ids: Sequence[str], field: str, *, has_gaps: bool = False) -> list[int]:
        """Common pages, each of which is in only one place."""
        by_id = self.components.common_by_id
        pages = [
            by_id[text]
            if text in by_id
            else (
                GAP if has_gaps and not text.strip() else self._common_page(text, f"{field}[{i}]")
            )
            for i, text in enumerate(ids[:])
        ]
        self._locate(pages, field, others=pages.count(GAP))
        return pages

    def _common_page(self, text: str, field: str) -> int:
        if (page := self.components.find_page(text, field)) not in self.components.page_front:
            cause = f"{quote(self.components.page_id(page))} is a starting page"
            raise InvalidArgumentError(field, f"{cause}, so it stays in its book")
        return page

    def _locate(self, pages: list[int], field: str, others: int) -> None:
        """`others` is how many of the pages are gaps or starting pages."""
        expected = len(self.located) + len(pages) - others
        self.lists.append((field, pages))
        self.located.update(self.components.page_front.keys() & pages)
        if len(self.located) != expected:
            self._refuse_repeat()

    def _refuse_repeat(self) -> None:
        first: dict[int, str] = {}
        for field, pages in self.lists:
            for index, page in enumerate(pages):
                if page in first and page in self.located:
                    cause = f"{quote(self.components.page_id(page))} is also at {first[page]}"
                    raise InvalidArgumentError(f"{field}[{index}]", cause)
                first[page] = f"{field}[{index}]"

    def _player(self, seat: int) -> PlayerSnapshot:
        source, path = self.message.players[seat], f"players[{seat}]"
        if not source.HasField("points"):
            raise InvalidArgumentError(f"{path}.points", "is required")
        goods = [check_range(getattr(source, g), 0, MAX_GOODS, f"{path}.{g}") for g in terms.GOODS]
        check_size(source.books, len(terms.COLOURS), len(terms.COLOURS), f"{path}.books")
        books: dict[int, BookSnapshot] = {}
        for index, book in enumerate(source.books):
            field = f"{path}.books[{index}]"
            colour = terms.find_colour(book.colour, f"{field}.colour")
            if colour in books:
                cause = f"there are two {terms.COLOURS[colour]} books"
                raise InvalidArgumentError(f"{field}.colour", cause)
            books[colour] = self._book(book, colour, field)
        check_size(source.board, 0, len(self.components.message.slots), f"{path}.board")
        board = self._pages(source.board, f"{path}.board", has_gaps=True)
        player = PlayerSnapshot(goods, [books[colour] for colour in sorted(books)], board)
        if self.is_setup:
            if any(map(str.strip, source.board)):
                raise InvalidArgumentError(f"{path}.board", "is empty until all have chosen")
            self._hand(seat, player, path)
        elif source.hand or source.chosen:
            field = f"{path}.{'hand' if source.hand else 'chosen'}"
            raise InvalidArgumentError(field, 'there are hands only in the "setup" phase')
        return player

    def _book(self, source: pb.BooksOfTimeBookState, colour: int, path: str) -> BookSnapshot:
        components = self.components
        starting, texts, field = components.starting_pages[colour], source.pages[:], f"{path}.pages"
        check_size(texts, len(starting), MAX_LEAVES, field)
        leaves = components.find_pages(texts, field)
        for index, page in enumerate(leaves):
            if page // MAX_LEAVES != colour:
                cause = f"{quote(texts[index])} is not a {terms.COLOURS[colour]} page"
                raise InvalidArgumentError(f"{field}[{index}]", cause)
            if self.is_setup and page not in starting:
                cause = "no page is written until all have chosen"
                raise InvalidArgumentError(f"{field}[{index}]", cause)
        printed = [page for page in leaves if page in starting]
        self._locate(leaves, field, others=len(printed))
        if printed != starting:
            ids = ", ".join(quote(components.page_id(page)) for page in starting)
            raise InvalidArgumentError(field, f"must hold {ids} once each, in that order")
        stack = components.stack_names[colour].find(source.objectives, f"{path}.objectives")
        most_turned = len(leaves) - (not self.plays_last_spread)
        turned = check_range(source.turned, 0, most_turned, f"{path}.turned")
        track = check_range(source.track, 0, len(components.books[colour].track), f"{path}.track")
        tiles = len(components.tiles[colour][stack])
        gone = check_range(source.objectives_discarded, 0, tiles, f"{path}.objectives_discarded")
        return BookSnapshot(leaves, stack, turned, track, gone)

    def _check_stacks(self, players: Sequence[PlayerSnapshot]) -> None:
        for colour, name in enumerate(terms.COLOURS):
            stacks = [player.books[colour].stack for player in players]
            for seat, stack in enumerate(stacks):
                if (first := stacks.index(stack)) != seat:
                    cause = f"seat {first} has the same stack of {name} objectives"
                    raise InvalidArgumentError(f"players[{seat}].books", cause)

    def _hand(self, seat: int, player: PlayerSnapshot, path: str) -> None:
        source = self.message.players[seat]
        has_chosen = (seat - self.start_seat) % self.seats < (
            self.mover - self.start_seat
        ) % self.seats
        if not source.hand and not source.chosen:
            player.hand = [UNKNOWN] * HAND_SIZE
            player.chosen = list(range(SETUP_CHOICES * has_chosen))
            return
        check_size(source.hand, HAND_SIZE, HAND_SIZE, f"{path}.hand")
        player.hand = self._pages(source.hand, f"{path}.hand")
        fewest = SETUP_CHOICES * has_chosen
        most = SETUP_CHOICES - 1 if seat == self.mover else fewest
        check_size(source.chosen, fewest, most, f"{path}.chosen")
        for index, text in enumerate(source.chosen):
            page = self.components.find_page(text, field := f"{path}.chosen[{index}]")
            if page not in player.hand:
                raise InvalidArgumentError(field, f"{quote(text)} is not in the hand")
            if player.hand.index(page) in player.chosen:
                raise InvalidArgumentError(field, f"{quote(text)} is chosen twice")
            player.chosen.append(player.hand.index(page))

    def _deck(self, snapshot: Snapshot) -> None:
        message, components = self.message, self.components
        unseen = [page for page in components.common_pages if page not in self.located]
        size = len(unseen) - sum(player.hand.count(UNKNOWN) for player in snapshot.players)
        if size < 0:
            raise InvalidArgumentError("players", "there are too few pages left for their hands")
        if message.HasField("deck_size") and message.deck_size != size:
            cause = f"is {message.deck_size}, but {size} pages are nowhere else"
            raise InvalidArgumentError("deck_size", cause)
        snapshot.deck = [UNKNOWN] * size
        if message.deck:
            snapshot.deck, snapshot.knows_deck = self._pages(message.deck, "deck"), True
            if len(message.deck) != size:
                cause = f"lists {len(message.deck)} pages, but {size} are nowhere else"
                raise InvalidArgumentError("deck", cause)
        if message.deck_top_front:
            top = components.find_page(message.deck_top_front, "deck_top_front")
            possible = snapshot.deck[:1] if message.deck or not size else unseen
            front = check_top_front(components, top, possible, "deck_top_front")
            if not message.deck:
                snapshot.deck[0] = front
        snapshot.knows_deck |= not size

    def _chronicle(self, snapshot: Snapshot) -> None:
        source, components = self.message.chronicle, self.components
        total = CHRONICLE_LEAVES
        fewest, most = {
            Phase.PLAY: (0, total - (not snapshot.plays_last_spread)),
            Phase.OVER: (total, total),
        }.get(self.phase, (0, 0))
        check_size(source.turned, fewest, most, "turned")
        snapshot.round = len(source.turned)
        left = total - snapshot.round
        if source.unturned:
            check_size(source.unturned, left, left, "unturned")
        leaves = snapshot.chronicle
        for name, ids in (("turned", source.turned), ("unturned", source.unturned)):
            for index, leaf in enumerate(components.leaf_names.find_all(ids[:], name)):
                if leaf in leaves:
                    cause = f"{quote(ids[index])} is there twice"
                    raise InvalidArgumentError(f"{name}[{index}]", cause)
                leaves.append(leaf)
        snapshot.knows_chronicle = len(leaves) == total
        if source.open_front or not snapshot.knows_chronicle:
            front = check_open_front(components, source.open_front, leaves, snapshot.round)
            if not snapshot.knows_chronicle:
                leaves += [front] + [UNKNOWN] * (left - 1)

    def _check_round(self, snapshot: Snapshot) -> None:
        """The chronicle counts the rounds. A `round` left from an earlier answer is no harm."""
        message, turned = self.message, snapshot.round
        claims = {"round": message.round - 1}
        if message.rounds_left:
            claims["rounds_left"] = CHRONICLE_LEAVES - message.rounds_left
        for field, claimed in claims.items():
            if claimed > turned:
                cause = f"is {getattr(message, field)}, but the rounds are counted by "
                cause += f"chronicle.turned, which lists {turned} leaves, not {claimed}"
                raise InvalidArgumentError(field, cause)

    def _turn(self, snapshot: Snapshot) -> None:
        turn = self.message.turn
        if self.phase != Phase.PLAY and (turn.action_taken or turn.chronicle_used):
            raise InvalidArgumentError("", 'there are turns only in the "play" phase')
        under_way = turn.action_taken or turn.chronicle_used or self.phase == Phase.SETUP_BONUSES
        if turn.steps and not under_way:
            raise InvalidArgumentError("steps", "nothing has been begun in this turn")
        check_size(turn.steps, 0, MAX_STEPS, "steps")
        snapshot.action_taken, snapshot.chronicle_used = turn.action_taken, turn.chronicle_used
        for index, source in enumerate(turn.steps):
            with within(f"steps[{index}]"):
                snapshot.steps.append(self._step(source, snapshot))

    def _step(self, source: pb.BooksOfTimeStep, snapshot: Snapshot) -> StepSnapshot:
        kind = StepKind(terms.find_word(source.kind, _STEP_KINDS, "step", "kind"))
        fields = {
            StepKind.ACTIVATING: {"book", "sides"},
            StepKind.PAYING_BONUSES: {"pages"},
            StepKind.AWAITING_CURRENT_BONUSES: set(),
        }.get(kind, {"effect", "remaining"})
        if extra := {field.name for field, _ in source.ListFields()} - fields - {"kind"}:
            raise InvalidArgumentError(min(extra), f"does not go with a {source.kind} step")
        step = StepSnapshot(kind)
        if kind == StepKind.ACTIVATING:
            step.book = terms.find_colour(source.book, "book")
            if any(s.kind == kind and s.book == step.book for s in snapshot.steps):
                raise InvalidArgumentError("book", "is being activated already")
            check_size(source.sides, 0, 1, "sides")
            for side in source.sides:
                step.remaining = 1 << terms.find_word(side, terms.SIDES, "side", "sides[0]")
        elif kind == StepKind.PAYING_BONUSES:
            books = snapshot.players[self.mover].books
            for index, text in enumerate(source.pages):
                page = self.components.find_page(text, f"pages[{index}]")
                if page not in books[page // MAX_LEAVES].leaves:
                    cause = f"{quote(text)} is in no book of the seat to move"
                    raise InvalidArgumentError(f"pages[{index}]", cause)
                step.pages.append(page)
        elif kind != StepKind.AWAITING_CURRENT_BONUSES:
            self._granted_step(source, step)
        return step

    def _granted_step(self, source: pb.BooksOfTimeStep, step: StepSnapshot) -> None:
        step.effect = self.components.places.find(source.effect.strip(), "effect")
        effect = self.components.effects[step.effect]
        # How often each step that this can lead to may repeat, with 0 for those that don't count.
        repeats = {StepKind.WRITING: 0, StepKind.ADVANCING: 0, StepKind.DRAWING: PAGES_A_DRAW}
        if step.effect:
            granted = {
                StepKind.WRITING: effect.HasField("write") and (effect.write.times or 1),
                StepKind.ADVANCING: effect.HasField("advance") and (effect.advance.times or 1),
                StepKind.DRAWING: effect.draw,
                StepKind.DISCARDING: len(effect.pay.discard),
            }
            repeats = {kind: times for kind, times in granted.items() if times}
            if effect.action:
                repeats[StepKind.ACTING] = 0
            if effect.one_of or effect.HasField("pay"):
                repeats[StepKind.CHOOSING] = 0
        most = repeats.get(StepKind(step.kind))
        if most is None:
            cause = f"{quote(source.effect)} does not lead to a {source.kind} step"
            raise InvalidArgumentError("effect", cause)
        step.remaining = check_range(source.remaining, min(most, 1), most, "remaining")
