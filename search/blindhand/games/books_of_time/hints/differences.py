"""How two turns end differently, and what each difference is worth."""

from blindhand.games.books_of_time.ai.policy import Policy
from blindhand.games.books_of_time.components import terms, wording
from blindhand.games.books_of_time.components.component_tables import GAP
from blindhand.games.books_of_time.hints.attribution import shares
from blindhand.games.books_of_time.hints.facts import objective, spread, standing
from blindhand.games.books_of_time.rules.state import State
from blindhand.games.parts.advice import counted
from blindhand.v1.bot_pb2 import Difference

_NEGLIGIBLE, _SLIGHT = 1e-3, 0.5  # points
_MOST_GROWTH = 4  # of parts that are slight
_Part = tuple[str, float, str]
_OFFER = "the offer that it leaves"


def differences(policy: Policy, one: State, other: State, points: float) -> list[Difference]:
    """They add up to `points`, which may rest on more than the value, and the largest is first."""
    *books, tracks, tokens, pages, _ = shares(policy, one, other)
    banked = one.mover.goods[-1] - other.mover.goods[-1]
    found = [
        ("points", banked, _amounts([0, 0, 0, banked]) + " at once" * bool(banked)),
        *(_book(one, other, colour, worth) for colour, worth in enumerate(books)),
        ("tracks", tracks, _tracks(one, other)),
        ("tokens", tokens, _tokens(one, other)),
        ("pages", pages, _board(one, other, pages)),
    ]
    found = [(source, worth, text) for source, worth, text in found if text]
    estimates = sorted((it for it in found if it[0] != "points"), key=lambda it: -abs(it[1]))
    found = _scaled(found, points)
    if abs(rest := points - sum(worth for _, worth, _ in found)) > _NEGLIGIBLE:
        cause = estimates[0][2] if estimates else "this turn"
        found.append(("outlook", rest, f"what later turns make of {cause}"))
    found.sort(key=lambda each: -abs(each[1]))
    return [Difference(source=source, points=worth, text=text) for source, worth, text in found]


def _scaled(parts: list[_Part], points: float) -> list[_Part]:
    """Fits the estimated parts to a gap that playouts measured. No part changes its sign.

    Those that lean the way of what is left over grow. If there are none, the others shrink.
    """
    rest = points - sum(worth for _, worth, _ in parts)
    estimated = [part for part in parts if part[0] != "points" and abs(part[1]) > _NEGLIGIBLE]
    growing = [part for part in estimated if part[1] * rest > 0]
    is_enough = abs(sum(worth for _, worth, _ in growing)) >= min(abs(rest) / _MOST_GROWTH, _SLIGHT)
    chosen = growing if growing and is_enough else [it for it in estimated if it not in growing]
    if not (chosen and rest):  # with nothing left over, the parts may cancel out
        return parts
    factor = max(0.0, 1 + rest / sum(worth for _, worth, _ in chosen))
    return [(it[0], it[1] * factor, it[2]) if it in chosen else it for it in parts]


def _amounts(changes: list[int]) -> str:
    return wording.join(
        wording.more(abs(n), good, "more" if n > 0 else "less" if good == "paper" else "fewer")
        for good, n in sorted(zip(terms.GOODS, changes, strict=False), key=lambda each: each[1] < 0)
        if n
    )


def _tokens(one: State, other: State) -> str:
    pairs = zip(one.mover.goods[:-1], other.mover.goods[:-1], strict=True)
    return _amounts([mine - theirs for mine, theirs in pairs])


def _tracks(one: State, other: State) -> str:
    phrases = []
    for colour, (mine, theirs) in enumerate(zip(one.mover.books, other.mover.books, strict=True)):
        title, ahead = terms.TITLES[colour], mine.track - theirs.track
        if ahead > 0 and mine.track == len(one.components.books[colour].track):
            phrases.append(f"the top of the {title} track")
        elif ahead:
            where = "up" if ahead > 0 else "lower on"
            phrases.append(f"{counted(abs(ahead), 'step')} {where} the {title} track")
    return wording.join(sorted(phrases, key=lambda phrase: not phrase.startswith("the top")))


def _pages(state: State, mine: list[int], theirs: list[int], place: str) -> str:
    """Nothing if the same pages are in both."""
    name = state.components.page_name
    extra = wording.join(name(page) for page in mine if page not in {*theirs, GAP})
    lacking = wording.join(name(page) for page in theirs if page not in {*mine, GAP})
    if extra and extra == lacking:
        return f"the other copy of {extra} {place}"
    if extra:
        return f"{extra} {place}" + f" instead of {lacking}" * bool(lacking)
    return lacking and f"not having {lacking} {place}"


def _board(one: State, other: State, worth: float) -> str:
    mine, theirs = one.mover.board, other.mover.board
    gained, lost = ({*a} - {*b, GAP} for a, b in ((mine, theirs), (theirs, mine)))
    # More pages are no loss, and fewer no gain.
    if one.offer != other.offer and abs(worth) > _SLIGHT and not (lost if worth < 0 else gained):
        return _OFFER
    if text := _pages(one, mine, theirs, "on your board"):
        return text
    return "your pages in other slots" if mine != theirs else _OFFER * (one.offer != other.offer)


def _book(one: State, other: State, colour: int, worth: float) -> tuple[str, float, str]:
    mine, theirs, title = one.mover.books[colour], other.mover.books[colour], terms.TITLES[colour]
    is_rewritten = mine.leaves != theirs.leaves
    if (is_rewritten or mine.tiles_gone != theirs.tiles_gone) and (
        text := _aim(one, other, colour, worth)
    ):
        return "objectives", worth, text
    text = _pages(one, mine.leaves, theirs.leaves, f"in {title}") if is_rewritten else ""
    if text or not (is_rewritten or mine.turned != theirs.turned):
        return "books", worth, text
    if mine.turned > theirs.turned + 1:
        text = f"{title} still to close, with {counted(mine.turned, 'page')} turned"
    elif mine.turned < theirs.turned - 1:
        text = f"{title} having closed"
    else:
        text = f"{title} open at {spread(one, colour)}"
    return "books", worth, text


def _aim(one: State, other: State, colour: int, worth: float) -> str:
    """The first objective that stands better if the book is worth more, or worse if less."""
    seat, mine, theirs = one.to_move or 0, one.mover.books[colour], other.mover.books[colour]
    tiles = one.components.tiles[colour][mine.stack]

    def tile(state: State, index: int) -> str:
        if index == len(tiles):
            return f"no {terms.TITLES[colour]} objective"
        missing = state.pages_missing(seat, colour, index)
        return f"the {objective(colour, tiles[index].points)} ({standing(missing)})"

    if mine.tiles_gone != theirs.tiles_gone:
        return f"{tile(one, mine.tiles_gone)} instead of {tile(other, theirs.tiles_gone)}"
    for index in range(mine.tiles_gone, len(tiles) if one.turns_left else mine.tiles_gone + 1):
        if index == len(tiles):
            break
        here, there = (state.pages_missing(seat, colour, index) for state in (one, other))
        if here != there and (here < there) == (worth > 0):
            aim = objective(colour, tiles[index].points)
            return f"the {aim} {standing(here)} rather than {standing(there)}"
    return ""
