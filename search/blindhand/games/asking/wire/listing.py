"""What a state on the wire lists, and the State that this makes under some house rules.

Whatever the compiled code relies on is checked here.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from blindhand.core.errors import InvalidArgumentError, quote, within
from blindhand.games.asking.logs.log import Event, after_last_gap, event_at, log_codec
from blindhand.games.asking.logs.log_scan import net_gains
from blindhand.games.asking.logs.log_validation import movers_after
from blindhand.games.asking.logs.rule_finding import Changes, changed, is_true
from blindhand.games.asking.logs.zone_sizes import (
    estimate_sizes,
    sizes_by_log,
    sizes_near,
    with_one_hand_at_most,
)
from blindhand.games.asking.rules.events import EVENT_SIZE, MOST_CARDS, Kind
from blindhand.games.asking.rules.referee import is_over, is_standoff
from blindhand.games.asking.rules.state import Setup, State, StateMessage
from blindhand.games.state_fields import check_seat, complete_sizes, read_size

_MOST_LAYS = 2 * MOST_CARDS  # far more than any game has
_WORK_ON_SIZES, _WORK_A_TRIAL = 100_000, 300  # in events replayed


class Listing:
    """A Listing is a state with its names looked up. A zone is a hand or, last of all, the deck."""

    def __init__(self, message: StateMessage, setup: Setup, *, lenient_log: bool) -> None:
        self.setup, self._is_lenient = setup, lenient_log
        self._players = players = len(message.players)
        self.log, self.faults = log_codec(setup, players).read(message, lenient=lenient_log)
        self._sizes: list[int | None] = []
        self._zones: list[list[int]] = []
        self._laid: list[list[int]] = []
        for seat in range(players):
            player = message.players[seat]
            with within(f"players[{seat}]"):
                self._sizes.append(read_size(player, "hand", setup.cards))
                self._zones.append(setup.faces.find_all(player.hand, "hand"))
                self._laid.append(setup.sets.find_all(player.laid, "laid"))
        self._sizes.append(read_size(message, "deck", setup.cards))
        self._zones.append(setup.faces.find_all(message.deck, "deck"))
        self.to_move: int | None = None
        if message.HasField("to_move"):
            self.to_move = check_seat(message.to_move, players, "to_move")

    @property
    def lacks_sizes(self) -> bool:
        """Says whether it leaves out more than can be worked out without its log."""
        return self._sizes.count(None) > 1

    @property
    def may_be_for_pairs(self) -> bool:
        """Says whether it may be laying pairs undeclared: no hand then holds two of a rank."""
        is_possible = self.setup.copies > 1 and self.setup.book_size > 2
        return is_possible and all(len(set(hand)) == len(hand) for hand in self._zones[:-1])

    @property
    def repeats_a_lay(self) -> bool:
        """Says whether a set that it lists as laid is also laid again, or in a hand."""
        laid = [card_set for sets in self._laid for card_set in sets]
        held = {self.setup.set_of(face) for zone in self._zones for face in zone}
        return len(set(laid) - held) < len(laid)

    @property
    def work(self) -> int:
        """This is what `under` costs, in events replayed by compiled code."""
        return 100 + len(self.log) // EVENT_SIZE

    def under(self, changes: Changes) -> State:
        return self.settled(self.counted(changed(self.setup, changes)))

    def counted(self, setup: Setup) -> State:
        """Returns the State, complete but for whose turn it is."""
        log, laid = self._log_and_laid(setup)

        def by_log() -> list[int]:
            if Kind.GAP in log[::EVENT_SIZE]:
                return [-1]
            return sizes_by_log(log, setup, self._players, self.to_move or 0)

        in_play = setup.cards - setup.book_size * sum(map(len, laid))
        return self._state(setup, log, laid, complete_sizes(self._sizes, in_play, by_log))

    def settled(self, counted: State) -> State:
        """Checks that the rules can leave the table so, and says whose turn it is."""
        sizes, rules = counted.hand_sizes, counted.setup.rules
        holders = [seat for seat, size in enumerate(sizes) if size]
        if len(holders) == 1 and not counted.deck_size:
            cause = "this seat holds every card that is left, so it would have laid them"
            raise InvalidArgumentError(f"players[{holders[0]}]", cause)
        if is_over(counted):
            return counted
        if rules.refill_at_once and rules.refill_size and counted.deck_size and 0 in sizes:
            cause = "an empty hand draws at once, so it cannot stay empty while the deck has cards"
            raise InvalidArgumentError(f"players[{sizes.index(0)}].hand_size", cause)
        movers = movers_after(counted) if self.to_move is None else [self.to_move]
        if self.to_move is None and any(is_standoff(counted, s) for s in movers if s in holders):
            return counted
        if len(movers) != 1:
            raise InvalidArgumentError("to_move", "required, since the log does not show it")
        if movers[0] not in holders:
            raise InvalidArgumentError("to_move", f"seat {movers[0]} holds no cards")
        if len(holders) == 1 and not rules.ask_empty_hands:
            raise InvalidArgumentError("to_move", f"seat {movers[0]} has nobody to ask")
        return counted._replace(to_move=movers[0])

    def estimated(self, setup: Setup) -> State:
        """Does as `counted` does, but estimates the sizes where they do not add up."""
        log, laid = self._log_and_laid(setup)
        listed = self._state(setup, log, laid, [len(zone) or 1 for zone in self._zones])
        sizes = estimate_sizes(listed, self._sizes, self.to_move)
        if start := after_last_gap(log):
            # The events since are true, and their turns and draws show who is out of cards.
            unknown = [zone for zone, size in enumerate(self._sizes) if size is None]
            trials = _WORK_ON_SIZES // (_WORK_A_TRIAL + len(log) // EVENT_SIZE - start)
            for near in islice(sizes_near(sizes, unknown), trials):
                if self._is_possible(state := self._state(setup, log, laid, near)):
                    return state
        return self._state(setup, log, laid, sizes)

    def _is_possible(self, counted: State) -> bool:
        try:
            return is_true(with_one_hand_at_most(self.settled(counted)))
        except InvalidArgumentError:
            return False

    def deals(self) -> Iterator[tuple[str, int]]:
        """Yields the other deals under which the sizes that it gives might follow from its log."""
        yield "deal_all", not self.setup.rules.deal_all
        if self.may_be_for_pairs:
            yield "book_size", 2
        for book_size in (
            (self.setup.book_size, 2) if self.setup.copies > 1 else (self.setup.book_size,)
        ):
            gains = net_gains(self.log, self._players, book_size)
            for size, gain in zip(self._sizes[:-1], gains, strict=False):
                if size is not None and size > gain:
                    yield "hand_size", size - gain

    def _log_and_laid(self, setup: Setup) -> tuple[bytes, list[list[int]]]:
        log, laid, stock = self.log, self._laid, _Stock(setup)
        if setup.book_size != self.setup.book_size:
            log = _with_books_of(log, setup.book_size)
        for seat, sets in enumerate(laid):
            for index, card_set in enumerate(sets):
                stock.lay(card_set, (f"players[{seat}].laid", index))
        is_read_from_log = not any(laid) and sum(size or 0 for size in self._sizes) < setup.cards
        if is_read_from_log and not self._is_lenient:
            laid = self._laid_in(log, stock)
        for zone, faces in enumerate(self._zones):
            field = f"players[{zone}].hand" if zone < self._players else "deck"
            for index, face in enumerate(faces):
                stock.take(face, 1, (field, index))
        return log, self._laid_in(log, stock) if is_read_from_log and self._is_lenient else laid

    def _laid_in(self, log: bytes, stock: "_Stock") -> list[list[int]]:
        laid: list[list[int]] = [[] for _ in range(self._players)]
        for index in islice(_lays_in(log), _MOST_LAYS):
            event = event_at(log, index)
            if not self._is_lenient or stock.has(event.subject):
                stock.lay(event.subject, ("log", index))
                laid[event.seat].append(event.subject)
        return laid

    def _state(
        self, setup: Setup, log: bytes, laid: list[list[int]], sizes: Sequence[int]
    ) -> State:
        *hands, deck = (
            zone if len(zone) == size else None
            for zone, size in zip(self._zones, sizes, strict=True)
        )
        return State(
            setup=setup,
            hands=tuple(None if hand is None else bytes(sorted(hand)) for hand in hands),
            hand_sizes=tuple(sizes[:-1]),
            laid=tuple(bytes(sorted(sets)) for sets in laid),
            deck=None if deck is None else bytes(deck),
            deck_size=sizes[-1],
            to_move=None,
            log=log,
        )


def _with_books_of(log: bytes, cards: int) -> bytes:
    relaid = bytearray(log)
    for index in _lays_in(log):
        relaid[index * EVENT_SIZE + Event._fields.index("cards")] = cards
    return bytes(relaid)


def _lays_in(log: bytes) -> Iterator[int]:
    kinds, index = log[::EVENT_SIZE], -1
    while (index := kinds.find(Kind.LAY, index + 1)) >= 0:
        yield index


class _Stock:
    """Sees to it that no card is in two places."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._in_a_book = setup.book_size * setup.copies // setup.set_size  # of each face
        self._left = [setup.copies] * len(setup.faces)
        self._last_seen: dict[int, tuple[str, int]] = {}

    def has(self, card_set: int) -> bool:
        return all(self._left[face] >= self._in_a_book for face in self._setup.faces_of(card_set))

    def lay(self, card_set: int, entry: tuple[str, int]) -> None:
        for face in self._setup.faces_of(card_set):
            self.take(face, self._in_a_book, entry)

    def take(self, face: int, cards: int, entry: tuple[str, int]) -> None:
        if self._left[face] < cards:
            name, copies = quote(self._setup.faces.ids[face]), self._setup.copies
            excess = "is in two places" if copies == 1 else f"is listed more than {copies} times"
            cause = "{} {}: it is also in {}[{}]".format(name, excess, *self._last_seen[face])
            raise InvalidArgumentError("{}[{}]".format(*entry), cause)
        self._left[face] -= cards
        self._last_seen[face] = entry
