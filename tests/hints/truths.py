"""What each fact about an ask claims, checked on the referee's own states."""

from tests.hints.games import inner


class Truth:
    """The last of `states`, with the hands at each earlier event. Methods are named by code."""

    def __init__(self, states, candidate):
        self.chance = candidate.success_chance
        self.history = [inner(state) for state in states]
        self.now = self.history[-1]
        self.me = self.now.to_move
        self.ask = inner(candidate.move)
        self.wanted = getattr(self.ask, "card", None) or self.ask.rank

    def check(self, fact):
        numbers = {"seat", "event", "draws", "cards", "held", "total", "missing", "percent"}
        args = {key: int(text) if key in numbers else text for key, text in fact.args.items()}
        return getattr(self, fact.code)(**args)

    def hand(self, seat):
        return list(self.now.players[seat].hand)

    def hand_before(self, event, seat):
        return list([s for s in self.history if len(s.log) <= event][-1].players[seat].hand)

    def draws_after(self, event, seat):
        draws = [each.draw for each in self.now.log[event:] if each.HasField("draw")]
        return sum(draw.seat == seat and not getattr(draw, "caught", False) for draw in draws)

    def asked(self, event):
        assert self.now.log[event].HasField("ask")
        return self.now.log[event].ask

    def hits(self):
        return self.wanted in self.hand(self.ask.target)

    def sure_hit(self):
        return self.hits()

    def sure_miss(self):
        return not self.hits()

    def hand_known(self, seat):
        return seat == self.ask.target and not self.hits()

    def unplaced(self, seat, held, total):
        hidden = self.now.deck_size + sum(p.hand_size for p in self.now.players)
        elsewhere = total - held >= self.now.deck_size
        return 0 < held <= len(self.hand(seat)) and elsewhere and total < hidden

    def likelier(self, percent):
        return 100 * self.chance > percent + 3

    def less_likely(self, percent):
        return 100 * self.chance < percent - 3


def of_set(cards, card_set):
    return [card for card in cards if card.split("/")[0] == card_set]


class QuartetsTruth(Truth):
    def took_card(self, seat, card, event):
        ask = self.asked(event)
        return (ask.seat, ask.card, ask.hit) == (seat, card, True) and card in self.hand(seat)

    def only_card(self, seat, card, event):
        then = of_set(self.hand_before(event, seat), card.split("/")[0])
        return self.shows_holding(seat, card.split("/")[0], event) and then == [card]

    def only_holder(self, seat, card):
        return self.now.deck_size == 0 and card in self.hand(seat)

    def lacked_card(self, seat, card, event, draws):
        lacked = self.asked(event).card == card and card not in self.hand_before(event, seat)
        return lacked and draws == self.draws_after(event, seat)

    def asked_for_set(self, seat, set, event, cards):
        return self.shows_holding(seat, set, event) and 2 <= cards <= 3

    def completes_set(self, set):
        return len(of_set([*self.hand(self.me), self.wanted], set)) == 4

    def set_in_reach(self, set, missing):
        with_rivals = [card for seat in range(len(self.now.players)) for card in self.hand(seat)]
        mine = len(of_set(self.hand(self.me), set))
        return len(of_set(with_rivals, set)) == 4 and mine + missing == 4

    def builds_set(self, set, held):
        return len(of_set([*self.hand(self.me), self.wanted], set)) == held

    def set_already_shown(self, set, event):
        return self.shows_holding(self.me, set, event)

    def shows_set(self, set):
        return self.wanted.startswith(set) and of_set(self.hand(self.me), set)

    def rival_collects(self, seat, set, event):
        return seat != self.me and self.shows_holding(seat, set, event)

    def shows_holding(self, seat, set, event):
        ask = self.asked(event)
        return ask.seat == seat and ask.card.startswith(set) and of_set(self.hand(seat), set)


class GoFishTruth(Truth):
    def holds_rank(self, seat, rank, cards, event):
        cited = self.now.log[event]
        if cited.HasField("draw"):
            assert cited.draw.caught
            event -= 1
        asked = self.asked(event).seat, self.asked(event).rank
        return asked == (seat, rank) and self.hand(seat).count(rank) >= cards > 0

    def only_holder_of_rank(self, seat, rank, cards):
        return self.now.deck_size == 0 and self.hand(seat).count(rank) == cards

    def rank_known(self, seat, rank):
        return rank not in self.hand(seat) and rank not in self.now.deck

    def lacked_rank(self, seat, rank, event, draws):
        ask = self.asked(event)
        gave_all = self.hand_before(event, seat).count(rank) == ask.received
        asked = (ask.target, ask.rank) == (seat, rank)
        return asked and gave_all and draws == self.draws_after(event, seat)

    def after_a_hit(self, rank):
        return self.hand(self.me).count(rank) + max(1, self.hand(self.ask.target).count(rank))

    def completes_book(self, rank):
        return self.after_a_hit(rank) == 4

    def builds_book(self, rank, held):
        return self.after_a_hit(rank) >= held

    def rank_already_shown(self, rank, event):
        return self.holds_rank(self.me, rank, 1, event)

    def shows_rank(self, rank):
        return rank == self.wanted and rank in self.hand(self.me)


TRUTHS = {"quartetnary": QuartetsTruth, "go-fish": GoFishTruth}
