"""What a turn nets and what it sets up, read off the states before and after it."""

from collections.abc import Iterator, Mapping, Sequence

from blindhand.games.books_of_time.components import terms, wording
from blindhand.games.books_of_time.components.component_tables import MAX_LEAVES, UNKNOWN
from blindhand.games.books_of_time.rules.scoring import POINTS_A_LEAF
from blindhand.games.books_of_time.rules.state import State
from blindhand.games.books_of_time.rules.world import MoveKind, Phase, split
from blindhand.games.parts.advice import counted, fact
from blindhand.v1.bot_pb2 import Fact

_MOST_AIMS = 2
_FURTHEST_AIM = 4
_COUNTED = {
    MoveKind.START: "written",
    MoveKind.WRITE: "written",
    MoveKind.DRAW: "drawn",
    MoveKind.DRAW_TOP: "drawn",
    MoveKind.ADVANCE: "steps",
}


def net_of(start: State, end: State, moves: Sequence[int]) -> dict[str, int]:
    changes = zip(terms.GOODS, start.mover.goods, end.mover.goods, strict=True)
    net = {good: now - was for good, was, now in changes if now != was}
    for move in moves:
        if name := _COUNTED.get(split(move)[0]):
            net[name] = net.get(name, 0) + 1
    return net


def turn_facts(start: State, end: State, net: Mapping[str, int], *, is_certain: bool) -> list[Fact]:
    """`is_certain` is false if a page turns up, which may change what follows."""
    aims = [each for colour in range(len(terms.COLOURS)) for each in _book(start, end, colour)]
    if end.turns_left:
        aims += _new_pages(start, end)
    losses = [each for each in aims if each.code == "objective_given_up"]
    aims = [each for each in aims if each not in losses and _is_near(each)]
    aims = losses + sorted(aims, key=_remoteness)[:_MOST_AIMS]
    if end.turns_left:
        aims = aims or list(_spreads(start, end))[:_MOST_AIMS]
        aims += _lost_pages(start, end) if "drawn" in net else ()
    else:
        was, now = (sum(state.score(state.to_move or 0)) for state in (start, end))
        finish = f"{'You finish' if is_certain else 'You would finish'} on {counted(now, 'point')}."
        aims.append(fact("score_if_ended", finish, change=now - was))
    if aims and net.keys().isdisjoint(terms.GOODS):
        return aims
    return [_goods(start, net, is_certain=is_certain), *aims]


def _remoteness(aim: Fact) -> int:
    """Roughly, the pages and steps that are still between the seat and those points."""
    if aim.code in ("next_objective", "no_objective_left", "objective_set_back"):
        return -1  # not to be missed
    to_go = sum(int(aim.args.get(name, 0)) for name in ("missing", "depth", "steps"))
    return to_go + (aim.code == "page_advances")


def _is_near(aim: Fact) -> bool:
    return _remoteness(aim) <= _FURTHEST_AIM


def _goods(start: State, net: Mapping[str, int], *, is_certain: bool) -> Fact:
    changes = {good: net.get(good, 0) for good in terms.GOODS}
    gained = wording.goods([max(0, change) for change in changes.values()])
    spent = wording.goods([max(0, -change) for change in changes.values()])
    if gained and spent:
        sums = f"trades {spent} for {gained}"
    else:
        sums = f"gains {gained}" if gained else f"costs {spent or 'nothing'}"
    subject = "this choice" if start.phase == Phase.SETUP else "this turn"
    if start.is_under_way:
        subject = "the rest of the turn"
    text = f"{'In all' if is_certain else 'As things stand'}, {subject} {sums}."
    return fact("goods", text, **changes)


def _book(start: State, end: State, colour: int) -> Iterator[Fact]:
    was, now = start.mover.books[colour], end.mover.books[colour]
    book, title, seat = terms.COLOURS[colour], terms.TITLES[colour], start.to_move or 0
    tiles = start.components.tiles[colour][now.stack]
    for index in range(was.tiles_gone, now.tiles_gone):
        if not start.pages_missing(seat, colour, index):
            text = f"It gives up {_yours(colour, tiles[index].points, 0)}, which is met."
            yield fact("objective_given_up", text, book=book, points=tiles[index].points)
    if now.tiles_gone == len(tiles) > was.tiles_gone:
        yield fact("no_objective_left", f"No {title} objective is left.", book=book)
    elif now.tiles_gone > was.tiles_gone:
        points, missing = (
            tiles[now.tiles_gone].points,
            end.pages_missing(seat, colour, now.tiles_gone),
        )
        text = f"It uncovers the {objective(colour, points)}, {standing(missing)}."
        yield fact("next_objective", text, book=book, points=points, missing=missing)
    elif now.leaves != was.leaves:
        for depth, index in enumerate(range(now.tiles_gone, len(tiles))):
            before, missing = (state.pages_missing(seat, colour, index) for state in (start, end))
            if missing != before and (missing < before or not depth):
                points, verb = tiles[index].points, "brings" if missing < before else "sets back"
                text = f"It {verb if missing else 'meets'} {_yours(colour, points, depth)}"
                text += f" to {standing(missing)}." if missing else "."
                code = "objective_nearer" if missing < before else "objective_set_back"
                yield fact(code, text, book=book, depth=depth, points=points, missing=missing)
                break
    steps, pages = end.steps_to_top(seat, colour), len(now.leaves)
    if now.track > was.track and (end.turns_left or not steps):
        text = f"It leaves you {counted(steps, 'step')} from" if steps else "It reaches"
        text += f" the top of the {title} track, worth {POINTS_A_LEAF * pages} points for your "
        text += f"{counted(pages, 'page')} there."
        yield fact("climbs_track", text, book=book, steps=steps, pages=pages)


def _new_pages(start: State, end: State) -> Iterator[Fact]:
    components, seat, me = start.components, start.to_move or 0, end.mover
    for page in me.board:
        if page >= UNKNOWN or page in start.mover.board:
            continue
        colour = page // MAX_LEAVES
        book = me.books[colour]
        tiles = components.tiles[colour][book.stack]
        for depth, index in enumerate(range(book.tiles_gone, len(tiles))):
            missing, points = end.pages_missing(seat, colour, index, page), tiles[index].points
            if missing < end.pages_missing(seat, colour, index):
                text = f"Once written, {components.page_name(page)} "
                text += f"{'brings' if missing else 'meets'} {_yours(colour, points, depth)}"
                text += f" to {standing(missing)}." if missing else "."
                args = {"book": terms.COLOURS[colour], "page": components.page_id(page)}
                yield fact(
                    "page_advances", text, depth=depth, points=points, missing=missing, **args
                )
                break


def _lost_pages(start: State, end: State) -> Iterator[Fact]:
    components, me = start.components, end.mover
    kept = {*me.board, *(page for book in me.books for page in book.leaves)}
    for page in start.mover.board:
        if page < UNKNOWN and page not in kept:
            text = f"You give up {components.page_name(page)}."
            yield fact("loses_page", text, page=components.page_id(page))


def _spreads(start: State, end: State) -> Iterator[Fact]:
    for colour, (was, now) in enumerate(zip(start.mover.books, end.mover.books, strict=True)):
        if was.turned != now.turned:
            text = f"{terms.TITLES[colour]} then offers {spread(end, colour)}."
            yield fact("book_opens", text, book=terms.COLOURS[colour], turned=now.turned)


def spread(state: State, colour: int) -> str:
    effects = (state.ability(state.to_move or 0, colour, side) for side in (0, 1))
    texts = [state.components.effects[effect].text for effect in effects if effect]
    return wording.join(f'"{wording.clause(text)}"' for text in texts) or "nothing"


def objective(colour: int, points: int) -> str:
    return f"{points}-point {terms.TITLES[colour]} objective"


def standing(missing: int) -> str:
    return f"{counted(missing, 'page')} short" if missing else "met"


def _yours(colour: int, points: int, depth: int) -> str:
    return f"{'the covered' if depth else 'your'} {objective(colour, points)}"
