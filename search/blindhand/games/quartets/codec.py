"""Between QuartetsState and State. Whatever the compiled code relies on is checked here."""

from collections.abc import Sequence
from dataclasses import dataclass

from blindhand.core.errors import InvalidArgumentError, quote, within
from blindhand.games.component_library import ComponentLibrary
from blindhand.games.quartets.deck import Deck, custom_deck
from blindhand.games.quartets.log import Kind, events_in, log_codec
from blindhand.games.quartets.state import (
    CARDS_A_SET,
    DEFAULT_HAND_SIZE,
    State,
    cards_in,
    cards_of,
    full_sets_in,
)
from blindhand.games.state_fields import check_seat, complete_sizes, read_size
from blindhand.v1 import quartets_pb2

PLAYER_COUNTS = range(2, 9)


@dataclass(frozen=True)
class Setup:
    """What stays the same all game: the deck, and the fields that chose it and the rules."""

    deck: Deck
    fields: quartets_pb2.QuartetsState

    def dealt_sizes(self, players: int, starter: int) -> list[int]:
        """The size of each hand after the deal."""
        rules, cards = self.fields.rules, len(self.deck.cards)
        if rules.deal_all:
            return [
                len(range((seat - starter) % players, cards, players)) for seat in range(players)
            ]
        return [rules.hand_size or DEFAULT_HAND_SIZE] * players


def read_setup(
    message: quartets_pb2.QuartetsState | quartets_pb2.QuartetsSetup, decks: ComponentLibrary[Deck]
) -> Setup:
    fields = quartets_pb2.QuartetsState(
        deck_name=message.deck_name, deck_digest=message.deck_digest
    )
    if message.HasField("custom_deck"):
        if message.deck_name:
            raise InvalidArgumentError("deck_name", "give deck_name or custom_deck, not both")
        with within("custom_deck"):
            deck = custom_deck(message.custom_deck)
        fields.custom_deck.CopyFrom(message.custom_deck)
    else:
        deck = decks.find(message.deck_name, "deck_name")
    decks.check_digest(deck, message.deck_digest, "deck_digest")

    if message.rules.HasField("hand_size"):
        if message.rules.deal_all:
            raise InvalidArgumentError("rules.hand_size", "give hand_size or deal_all, not both")
        if message.rules.hand_size < 1:
            raise InvalidArgumentError("rules.hand_size", "must be at least 1")
    if message.rules.ListFields():
        fields.rules.CopyFrom(message.rules)
    return Setup(deck, fields)


def write_state(state: State, setup: Setup, message: quartets_pb2.QuartetsState) -> None:
    card_ids, set_ids = setup.deck.cards.ids, setup.deck.sets.ids
    message.CopyFrom(setup.fields)
    for hand, size, laid in zip(state.hands, state.hand_sizes, state.laid, strict=True):
        message.players.add(
            hand=[card_ids[card] for card in cards_in(hand or 0)],
            hand_size=size,
            laid=[set_ids[card_set] for card_set in full_sets_in(laid)],
        )
    if state.to_move is not None:
        message.to_move = state.to_move
    message.deck_size = state.deck_size
    message.deck.extend(card_ids[card] for card in state.deck or b"")
    log_codec(setup.deck, len(state.hands)).write(state.log, message)


def read_state(
    message: quartets_pb2.QuartetsState, setup: Setup, *, lenient_log: bool
) -> tuple[State, list[str]]:
    """The state, and warnings about what a lenient log lost."""
    players, cards = len(message.players), len(setup.deck.cards)
    if players not in PLAYER_COUNTS:
        raise InvalidArgumentError("players", f"the game is for 2 to 8 players, not {players}")
    log, warnings = log_codec(setup.deck, players).read(message.log, lenient=lenient_log)

    given_sizes = []
    for seat, player in enumerate(message.players):
        with within(f"players[{seat}]"):
            given_sizes.append(read_size(player, "hand", cards))
    given_sizes.append(read_size(message, "deck", cards))

    places = _Places(setup.deck)
    laid = [
        places.lay(each.laid, f"players[{seat}].laid") for seat, each in enumerate(message.players)
    ]
    if not any(laid) and sum(size or 0 for size in given_sizes) < cards:
        laid = _laid_in_log(log, players, places)
    hands = [
        places.put(each.hand, f"players[{seat}].hand") for seat, each in enumerate(message.players)
    ]
    deck = places.put(message.deck, "deck")

    in_play = cards - sum(laid).bit_count()
    *sizes, deck_size = complete_sizes(
        given_sizes, in_play, lambda: _sizes_after(log, setup, players)
    )
    if deck_size and 0 in sizes:
        cause = "an empty hand draws at once, so it cannot stay empty while the deck has cards"
        raise InvalidArgumentError(f"players[{sizes.index(0)}].hand_size", cause)

    state = State(
        hands=tuple(
            sum(1 << card for card in hand) if len(hand) == size else None
            for hand, size in zip(hands, sizes, strict=True)
        ),
        hand_sizes=tuple(sizes),
        laid=tuple(laid),
        deck=bytes(deck) if len(deck) == deck_size else None,
        deck_size=deck_size,
        to_move=_read_mover(message, sizes, log),
        log=log,
        cards=cards,
        turn_to_asked=message.rules.turn_to_asked,
    )
    return state, warnings


class _Places:
    """Sees to it that no card is in two places."""

    def __init__(self, deck: Deck) -> None:
        self._deck = deck
        self._taken = 0
        self._claims: list[tuple[int, str, int]] = []  # some cards, and the entry that has them

    def put(self, names: Sequence[str], field: str) -> list[int]:
        cards = self._deck.cards.find_all(names, field)
        for index, card in enumerate(cards):
            self.claim(1 << card, field, index)
        return cards

    def lay(self, names: Sequence[str], field: str) -> int:
        sets = self._deck.sets.find_all(names, field)
        return sum(self.claim(cards_of(each), field, index) for index, each in enumerate(sets))

    def claim(self, cards: int, field: str, index: int) -> int:
        if twice := cards & self._taken:
            card = next(cards_in(twice))
            other = next(f"{path}[{at}]" for held, path, at in self._claims if held >> card & 1)
            cause = f"{quote(self._deck.cards.ids[card])} is in two places: it is also in {other}"
            raise InvalidArgumentError(f"{field}[{index}]", cause)
        self._taken |= cards
        self._claims.append((cards, field, index))
        return cards


def _laid_in_log(log: bytes, players: int, places: _Places) -> list[int]:
    laid = [0] * players
    for index, event in enumerate(events_in(log)):
        if event.kind == Kind.LAY:
            laid[event.seat] |= places.claim(cards_of(event.subject), "log", index)
    return laid


def _sizes_after(log: bytes, setup: Setup, players: int) -> list[int]:
    """The size of each hand and then of the deck, if the log is whole."""
    asks = (event for event in events_in(log) if event.kind in (Kind.HIT, Kind.MISS))
    sizes = setup.dealt_sizes(players, starter=next((ask.seat for ask in asks), 0))
    sizes.append(len(setup.deck.cards) - sum(sizes))
    for event in events_in(log):
        if event.kind == Kind.LAY:
            sizes[event.seat] -= CARDS_A_SET
        elif event.kind != Kind.MISS:
            sizes[event.seat] += 1
            sizes[event.target if event.kind == Kind.HIT else -1] -= 1
    return sizes


def _read_mover(message: quartets_pb2.QuartetsState, sizes: list[int], log: bytes) -> int | None:
    in_play = [seat for seat, size in enumerate(sizes) if size]
    if not in_play:
        return None
    if len(in_play) == 1:
        cause = "this seat holds every card that is left, so it would have laid them"
        raise InvalidArgumentError(f"players[{in_play[0]}]", cause)
    if message.HasField("to_move"):
        if check_seat(message.to_move, len(sizes), "to_move") not in in_play:
            raise InvalidArgumentError("to_move", f"seat {message.to_move} holds no cards")
        return message.to_move
    asks = [event for event in events_in(log) if event.kind in (Kind.HIT, Kind.MISS)]
    if not asks:
        raise InvalidArgumentError("to_move", "required, even if it is 0")
    seat = asks[-1].seat
    if asks[-1].kind == Kind.MISS:
        seat = asks[-1].target if message.rules.turn_to_asked else seat + 1
    return next((other for other in in_play if other >= seat), in_play[0])
