"""The house rules in English, as ListGames gives them to a frontend that draws a form."""

from collections.abc import Callable

from google.protobuf.descriptor import Descriptor
from google.protobuf.json_format import ParseDict

from blindhand.games.asking.rules.house_rules import BOOK_SIZES, PLAYER_COUNTS, RANGES, HouseRules
from blindhand.v1.house_rules_pb2 import EndsWhen, HouseRule

# In the order of a game: the deal, asking, the turn, empty hands, the end.
_WORDS = {
    "book_size": ("A book is", "How many cards of a rank are laid together."),
    "hand_size": ("Cards in a hand", "How many cards each seat is dealt."),
    "deal_all": ("Deal every card", "All cards are dealt, and there is no deck."),
    "replace_dealt_books": (
        "Replace dealt {set}s",
        "A {set} that is laid straight from the deal is replaced from the deck.",
    ),
    "ask_any_set": ("Ask for any {group}", "You need not hold the {group} that you ask for."),
    "ask_held_cards": ("Bluffs are allowed", "You may ask for a card that you hold."),
    "ask_empty_hands": (
        "Empty hands may be asked",
        "You may ask a seat that has no cards, which is a miss.",
    ),
    "give_one": ("Hand over one card", "A hit hands over one card, not all of the rank."),
    "one_ask_per_turn": ("One ask a turn", "A hit ends your turn too, with no draw."),
    "catch_keeps_turn": (
        "A lucky draw keeps the turn",
        "If you miss and draw the {face} that you asked for, you show it and ask again.",
    ),
    "turn_to_asked": (
        "The turn goes to the seat that was asked",
        "When your turn ends, the seat that you asked is next, not the one on your left.",
    ),
    "host_passes_turn": (
        "The host passes the turn",
        "When the turn would go to a seat that is out, the host picks who is next.",
    ),
    "refill_size": (
        "Cards for an empty hand",
        "How many cards an empty hand draws. With 0, that seat is out.",
    ),
    "refill_at_once": (
        "Empty hands draw at once",
        "An empty hand draws at once, not when the turn reaches it.",
    ),
    "refill_ends_turn": (
        "Drawing for an empty hand ends the turn",
        "A seat that draws when the turn reaches its empty hand does not ask. "
        "This has no effect where empty hands draw at once.",
    ),
    "ends_when": (
        "The game ends when",
        "The most {set}s laid by then wins. It also ends when fewer than two seats can play.",
    ),
}
_CHOICES: dict[str, dict[int | str, str]] = {
    "book_size": dict(zip(BOOK_SIZES, ("Four of a rank", "A pair"), strict=True)),
    "ends_when": {
        "ENDS_WHEN_ALL_LAID": "Every card is laid",
        "ENDS_WHEN_DECK_EMPTY": "The deck is empty",
        "ENDS_WHEN_HAND_EMPTY": "A hand is empty",
        "ENDS_WHEN_DECK_OR_HAND_EMPTY": "The deck or a hand is empty",
    },
}
_EXCLUDES = {"hand_size": ["dealAll"], "deal_all": ["handSize"]}


def list_rules(
    message: Descriptor, defaults_for: Callable[[int], HouseRules], **nouns: str
) -> list[HouseRule]:
    """`nouns` are the game's words for a `face`, a laid `set`, and the `group` that one holds."""
    defaults = {players: defaults_for(players)._asdict() for players in PLAYER_COUNTS}
    rules = []
    for name, (label, meaning) in _WORDS.items():
        if name not in message.fields_by_name:
            continue
        usual = defaults[PLAYER_COUNTS[-1]][name]
        entry = {
            "name": message.fields_by_name[name].json_name,
            "label": label.format(**nouns),
            "meaning": meaning.format(**nouns),
            "default_value": EndsWhen.Name(usual) if name == "ends_when" else usual,
            "default_by_players": {
                str(players): each[name]
                for players, each in defaults.items()
                if each[name] != usual
            },
            "choices": [{"value": v, "label": text} for v, text in _CHOICES.get(name, {}).items()],
            "excludes": _EXCLUDES.get(name, []),
        }
        if name in RANGES:
            entry |= {"min": RANGES[name][0], "max": RANGES[name][-1]}
        rules.append(ParseDict(entry, HouseRule()))
    return rules
