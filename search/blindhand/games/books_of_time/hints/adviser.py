"""The adviser for Books of Time says where the unseen pages may be."""

from blindhand.games.books_of_time.components.component_tables import UNKNOWN
from blindhand.games.books_of_time.rules.state import State
from blindhand.games.books_of_time.rules.world import pack, split
from blindhand.games.parts.advice import Adviser, whereabouts
from blindhand.v1 import bot_pb2


class BooksOfTimeAdviser(Adviser):
    def __init__(self, view: State) -> None:
        self._view = view

    def listed(self, move: int) -> int:
        """A move with a payment of the player's own is weighed as if paid in the usual way."""
        return pack(*split(move))

    def belief(self) -> list[bot_pb2.CardBelief]:
        """The odds are exact, and the same by play as by the rules: no move tells of a page."""
        snapshot, components = self._view.snapshot, self._view.components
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
                name=components.page_name(page),
                copies=1,
                by_rules=by_front[page in maybe_top],
                by_play=by_front[page in maybe_top],
            )
            for page in unseen
        ]
