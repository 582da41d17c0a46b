"""Between a state on the wire and a State. Whatever the compiled code relies on is checked here."""

from collections.abc import Sequence

from blindhand.core.errors import InvalidArgumentError, quote, within
from blindhand.games.asking.events import Kind
from blindhand.games.asking.log import events_in, log_codec
from blindhand.games.asking.log_validation import movers_after
from blindhand.games.asking.state import Setup, State, StateMessage
from blindhand.games.state_fields import check_seat, complete_sizes, read_size


def check_players(message: StateMessage, counts: range) -> int:
    if (players := len(message.players)) not in counts:
        cause = f"the game is for {counts[0]} to {counts[-1]} players, not {players}"
        raise InvalidArgumentError("players", cause)
    return players


def write_state(state: State, message: StateMessage) -> None:
    faces, sets = state.setup.faces.ids, state.setup.sets.ids
    message.MergeFromString(state.setup.fields.SerializeToString())
    for hand, size, laid in zip(state.hands, state.hand_sizes, state.laid, strict=True):
        message.players.add(
            hand=[faces[face] for face in hand or b""],
            hand_size=size,
            laid=[sets[card_set] for card_set in laid],
        )
    if state.to_move is not None:
        message.to_move = state.to_move
    message.deck_size = state.deck_size
    message.deck.extend(faces[face] for face in state.deck or b"")
    log_codec(state.setup, len(state.hands)).write(state.log, message)


def read_state(
    message: StateMessage, setup: Setup, *, lenient_log: bool
) -> tuple[State, tuple[str, ...]]:
    """The state, and warnings about what a lenient log lost. Its seats have been counted."""
    players = len(message.players)
    log, warnings = log_codec(setup, players).read(message, lenient=lenient_log)

    given_sizes = []
    for seat, player in enumerate(message.players):
        with within(f"players[{seat}]"):
            given_sizes.append(read_size(player, "hand", setup.cards))
    given_sizes.append(read_size(message, "deck", setup.cards))

    stock = _Stock(setup)
    laid = [
        stock.lay(each.laid, f"players[{seat}].laid") for seat, each in enumerate(message.players)
    ]
    if not any(laid) and sum(size or 0 for size in given_sizes) < setup.cards:
        laid = _laid_in_log(log, players, stock)
    hands = [
        stock.take(each.hand, f"players[{seat}].hand") for seat, each in enumerate(message.players)
    ]
    deck = stock.take(message.deck, "deck")

    in_play = setup.cards - setup.book_size * sum(map(len, laid))
    *sizes, deck_size = complete_sizes(
        given_sizes, in_play, lambda: _sizes_after(log, setup, players)
    )
    if setup.rules.refill_at_once and deck_size and 0 in sizes:
        cause = "an empty hand draws at once, so it cannot stay empty while the deck has cards"
        raise InvalidArgumentError(f"players[{sizes.index(0)}].hand_size", cause)

    state = State(
        setup=setup,
        hands=tuple(
            bytes(sorted(hand)) if len(hand) == size else None
            for hand, size in zip(hands, sizes, strict=True)
        ),
        hand_sizes=tuple(sizes),
        laid=tuple(bytes(sorted(sets)) for sets in laid),
        deck=bytes(deck) if len(deck) == deck_size else None,
        deck_size=deck_size,
        to_move=None,
        log=log,
    )
    return state._replace(to_move=_read_mover(message, state)), tuple(warnings)


class _Stock:
    """Sees to it that no card is in two places."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._left = [setup.copies] * len(setup.faces)
        self._last_seen: dict[int, tuple[str, int]] = {}

    def take(self, names: Sequence[str], field: str) -> list[int]:
        faces = self._setup.faces.find_all(names, field)
        for index, face in enumerate(faces):
            self._claim(face, 1, field, index)
        return faces

    def lay(self, names: Sequence[str], field: str) -> list[int]:
        sets = self._setup.sets.find_all(names, field)
        return [self.lay_set(card_set, field, index) for index, card_set in enumerate(sets)]

    def lay_set(self, card_set: int, field: str, index: int) -> int:
        faces = self._setup.faces_of(card_set)
        cards = self._setup.book_size // len(faces)
        for face in faces:
            self._claim(face, cards, field, index)
        return card_set

    def _claim(self, face: int, cards: int, field: str, index: int) -> None:
        if self._left[face] < cards:
            name, copies = quote(self._setup.faces.ids[face]), self._setup.copies
            excess = "is in two places" if copies == 1 else f"is listed more than {copies} times"
            cause = "{} {}: it is also in {}[{}]".format(name, excess, *self._last_seen[face])
            raise InvalidArgumentError(f"{field}[{index}]", cause)
        self._left[face] -= cards
        self._last_seen[face] = field, index


def _laid_in_log(log: bytes, players: int, stock: _Stock) -> list[list[int]]:
    laid: list[list[int]] = [[] for _ in range(players)]
    for index, event in enumerate(events_in(log)):
        if event.kind == Kind.LAY:
            laid[event.seat].append(stock.lay_set(event.subject, "log", index))
    return laid


def _sizes_after(log: bytes, setup: Setup, players: int) -> list[int]:
    """The size of each hand and then of the deck, if the log is whole."""
    sizes = setup.dealt_sizes(players, next((ask.seat for ask in events_in(log) if ask.is_ask), 0))
    sizes.append(setup.cards - sum(sizes))
    for event in events_in(log):
        if event.kind == Kind.LAY:
            sizes[event.seat] -= event.cards
        else:
            sizes[event.seat] += event.cards
            sizes[event.target if event.is_ask else -1] -= event.cards
    return sizes


def _read_mover(message: StateMessage, state: State) -> int | None:
    holders = [seat for seat, size in enumerate(state.hand_sizes) if size]
    if not holders and not state.deck_size:
        return None
    if len(holders) == 1 and not state.deck_size:
        cause = "this seat holds every card that is left, so it would have laid them"
        raise InvalidArgumentError(f"players[{holders[0]}]", cause)
    if message.HasField("to_move"):
        mover = check_seat(message.to_move, len(state.hands), "to_move")
    elif len(movers := movers_after(state)) == 1:
        mover = movers[0]
    else:
        raise InvalidArgumentError("to_move", "required, since the log does not show it")
    if mover not in holders:
        raise InvalidArgumentError("to_move", f"seat {mover} holds no cards")
    if len(holders) == 1:
        raise InvalidArgumentError("to_move", f"seat {mover} has nobody to ask")
    return mover
