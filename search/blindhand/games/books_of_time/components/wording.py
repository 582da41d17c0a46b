"""Effects, prices and objectives in English."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from blindhand.games.books_of_time.components import terms
from blindhand.games.parts.advice import counted
from blindhand.v1 import books_of_time_pb2 as pb

_SINGULAR = {"pens": "pen", "paper": "paper", "files": "file", "points": "point"}
_ACTION_NAMES = {"turn": "Turn Pages"}


def join(phrases: Iterable[str], last: str = "and") -> str:
    listed = list(phrases)
    return f"{', '.join(listed[:-1])} {last} {listed[-1]}" if listed[1:] else "".join(listed)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def series(phrases: Sequence[str]) -> str:
    """Like `join`, for phrases that may hold an "and" of their own."""
    return ", and ".join([", ".join(phrases[:-1]), phrases[-1]]) if phrases[1:] else phrases[0]


def clause(text: str) -> str:
    return text[:1].lower() + text[1:]


def more(number: int, good: str, word: str = "more") -> str:
    return f"{number} {word} {_SINGULAR[good] if number == 1 else good}"


def goods(amounts: Sequence[int]) -> str:
    """Pens, paper, files and points, as in "1 pen and 2 files". Empty for none."""
    return _goods(*amounts)


@lru_cache(maxsize=1024)
def _goods(*amounts: int) -> str:
    named = zip(terms.GOODS, amounts, strict=False)
    return join(f"{n} {_SINGULAR[good] if n == 1 else good}" for good, n in named if n)


def _goods_of(message: pb.BooksOfTimePrice | pb.BooksOfTimeEffect) -> str:
    return goods([getattr(message, good) for good in terms.GOODS])


def _coloured(colour: str, noun: str) -> str:
    return f"{colour.title()} {noun}" if colour in terms.COLOURS else noun


def pages(colours: Sequence[str]) -> str:
    tally = sorted(Counter(colours).items(), key=lambda entry: entry[0] == terms.ANY)
    other = "other page" if len(tally) > 1 else "page"
    return join(counted(n, other if c == terms.ANY else _coloured(c, "page")) for c, n in tally)


def _count(count: pb.BooksOfTimeCount) -> tuple[str, str]:
    """What is counted, and where."""
    kind = count.WhichOneof("of") or "pages"
    colour = getattr(count, kind)
    every = colour == terms.ANY
    if kind == "board":
        return _coloured(colour, "page"), "on your board"
    if kind == "steps":
        return "step", "on the tracks" if every else f"on the {colour.title()} track"
    noun = "different symbol" if kind == "different_symbols" else f"{count.symbol} page".strip()
    return noun, "in your books" if every else f"in your {colour.title()} book"


def condition(needs: pb.BooksOfTimeCondition) -> str:
    parts = [f"{pages(needs.board)} on your board"] if needs.board else []
    if needs.HasField("count"):
        noun, place = _count(needs.count)
        parts.append(f"{counted(needs.at_least * (needs.count.every or 1), noun)} {place}")
    return join(parts)


def _gain(effect: pb.BooksOfTimeEffect) -> str:
    text = f"gain {_goods_of(effect)}"
    if effect.HasField("per"):
        noun, place = _count(effect.per)
        each = (
            f"every {counted(effect.per.every, noun)}" if effect.per.every > 1 else f"each {noun}"
        )
        text += f" for {each} {place}"
        if effect.per.at_most:
            text += f" (at most {counted(effect.per.at_most, 'time')})"
    return text


def grant_price(grant: pb.BooksOfTimeGrant) -> str:
    if grant.free:
        return "for free"
    discount = _goods_of(grant.discount)
    return f"for {discount} less" if discount else "at full price"


def effect_text(effect: pb.BooksOfTimeEffect) -> str:
    if effect.one_of:
        options = (effect_text(option) for option in effect.one_of)
        return sentence("; or ".join(map(clause, options)))
    gains = [_gain(effect)] if _goods_of(effect) else []
    if effect.draw:
        gains.append(f"draw {counted(effect.draw, 'page')}")
    if effect.HasField("write"):
        written = counted(effect.write.times or 1, _coloured(effect.write.colour, "page"))
        gains.append(f"write {written} {grant_price(effect.write)}")
    if effect.HasField("advance"):
        steps = counted(effect.advance.times or 1, _coloured(effect.advance.colour, "step"))
        gains.append(f"advance {steps} {grant_price(effect.advance)}")
    if set(effect.action) == set(terms.ACTIONS):
        gains.append("take any action")
    elif effect.action:
        names = join((_ACTION_NAMES.get(action, action.title()) for action in effect.action), "or")
        gains.append(f"take the {names} action")
    text = ", then ".join(gains)
    costs = [f"pay {_goods_of(effect.pay)}"] if _goods_of(effect.pay) else []
    if effect.pay.discard:
        costs.append(f"discard {pages(effect.pay.discard)} from your board")
    if costs:
        text = f"{' and '.join(costs)} to {text}"
    if effect.HasField("needs"):
        text = f"with at least {condition(effect.needs)}, {text}"
    return sentence(text)


def tile_text(tile: pb.BooksOfTimeTile) -> str:
    if tile.symbols:
        return f"At least {join(f'{n} {symbol}' for symbol, n in Counter(tile.symbols).items())}"
    if tile.different:
        return counted(tile.different, "different symbol")
    if tile.groups:
        first, *others = tile.groups
        return join([f"{first} of one symbol", *(f"{size} of another" for size in others)])
    between = "other pages may lie between" if tile.gaps else "with no page between"
    return f"In this order: {', '.join(tile.sequence)} ({between})"
