"""Writes a state to the wire in its one canonical form, with the fields that are derived."""

from blindhand.games.books_of_time.components import terms, wording
from blindhand.games.books_of_time.components.component_set import ComponentSet
from blindhand.games.books_of_time.components.component_tables import CHRONICLE_LEAVES, UNKNOWN
from blindhand.games.books_of_time.rules.snapshot import Snapshot, StepSnapshot
from blindhand.games.books_of_time.rules.state import State
from blindhand.games.books_of_time.rules.world import Phase, StepKind
from blindhand.games.parts.advice import counted
from blindhand.v1 import books_of_time_pb2 as pb

SCORE_SOURCES = ("points", "objectives", "tracks", "leftovers")
STEP_NAMES: dict[int, str] = {
    StepKind.ACTIVATING: "activate",
    StepKind.WRITING: "write",
    StepKind.ADVANCING: "advance",
    StepKind.DRAWING: "draw",
    StepKind.ACTING: "action",
    StepKind.CHOOSING: "choose",
    StepKind.DISCARDING: "discard",
    StepKind.PAYING_BONUSES: "bonuses",
    StepKind.AWAITING_CURRENT_BONUSES: "current-bonuses",
}
_BOOKMARK_ROUNDS = 3


def encode(state: State, message: pb.BooksOfTimeState) -> None:
    """Fills in all of `message` but the fields that say which component set it uses."""
    snapshot, components = state.snapshot, state.components
    page_id = components.page_id
    for seat in range(state.seats):
        _encode_player(state, seat, message.players.add())
    message.phase = terms.wire_name(Phase(snapshot.phase))
    if state.to_move is not None:
        message.to_move = state.to_move
    message.start_seat = snapshot.start_seat
    if snapshot.phase != Phase.SETUP:
        message.offer.extend(components.page_ids(snapshot.offer))
    message.deck_size = len(snapshot.deck)
    if snapshot.knows_deck:
        message.deck.extend(components.page_ids(snapshot.deck))
    if snapshot.deck and snapshot.deck[0] != UNKNOWN:
        message.deck_top_front = page_id(components.page_front[snapshot.deck[0]])
    message.discards.extend(components.page_ids(snapshot.discards))
    _encode_chronicle(state, message.chronicle)
    if snapshot.action_taken or snapshot.chronicle_used:
        message.turn.action_taken = snapshot.action_taken
        message.turn.chronicle_used = snapshot.chronicle_used
    for step in snapshot.steps:
        _encode_step(step, components, message.turn.steps.add())
    if snapshot.plays_last_spread or snapshot.rotates_start:
        message.rules.play_last_spread = snapshot.plays_last_spread
        message.rules.rotate_start_player = snapshot.rotates_start
    if snapshot.random_state is not None:
        message.random_state = f"{snapshot.random_state:016x}"

    rounds = CHRONICLE_LEAVES + snapshot.plays_last_spread
    over = snapshot.phase == Phase.OVER
    message.round = snapshot.round + 1 if snapshot.phase == Phase.PLAY else rounds * over
    message.rounds_left = 0 if over else rounds - snapshot.round
    message.bookmark_reached = message.rounds_left <= _BOOKMARK_ROUNDS
    message.prompt = _prompt(snapshot, components)


def progress(state: State, seat: int, colour: int) -> pb.BooksOfTimeProgress | None:
    """How a book stands against its top tile, if it has one left."""
    book = state.snapshot.players[seat].books[colour]
    tiles = state.components.tiles[colour][book.stack]
    if book.tiles_gone == len(tiles):
        return None
    message, missing = pb.BooksOfTimeProgress(), state.pages_missing(seat, colour, book.tiles_gone)
    _write_progress(tiles[book.tiles_gone], missing, message)
    return message


def _write_progress(
    tile: pb.BooksOfTimeTile, missing: int, message: pb.BooksOfTimeProgress
) -> None:
    message.text, message.points = tile.text, tile.points
    message.met, message.pages_missing = not missing, missing


def _encode_player(state: State, seat: int, message: pb.BooksOfTimePlayer) -> None:
    player, components = state.snapshot.players[seat], state.components
    page_id = components.page_id
    message.pens, message.paper, message.files, message.points = player.goods
    message.board.extend(components.page_ids(player.board))
    for colour, book in enumerate(player.books):
        written = message.books.add()
        written.colour = terms.COLOURS[colour]
        written.pages.extend(components.page_ids(book.leaves))
        written.turned, written.track = book.turned, book.track
        written.objectives = components.stack_names[colour].ids[book.stack]
        written.objectives_discarded = book.tiles_gone
        written.left_text = components.effect_texts[state.ability(seat, colour, 0)]
        written.right_text = components.effect_texts[state.ability(seat, colour, 1)]
        written.track_points = state.track_points(seat, colour)
        tiles = components.tiles[colour][book.stack]
        places = (written.objective, written.next_objective)
        for index, place in zip(range(book.tiles_gone, len(tiles)), places, strict=False):
            _write_progress(tiles[index], state.pages_missing(seat, colour, index), place)
    if state.knows_hand(seat):
        message.hand.extend(components.page_ids(player.hand))
        message.chosen.extend(page_id(player.hand[place]) for place in player.chosen)
    message.hand_size = len(player.hand)
    score, sources = message.score, state.score(seat)
    score.points, score.objectives, score.tracks, score.leftovers = sources
    score.total = sum(sources)


def _encode_chronicle(state: State, message: pb.BooksOfTimeChronicleState) -> None:
    snapshot, components = state.snapshot, state.components
    ids = components.leaf_names.ids
    turned, unturned = snapshot.chronicle[: snapshot.round], snapshot.chronicle[snapshot.round :]
    message.turned.extend(ids[leaf] for leaf in turned)
    if unturned:
        message.open_front = ids[components.leaf_front[unturned[0]]]
    if snapshot.knows_chronicle:
        message.unturned.extend(ids[leaf] for leaf in unturned)
    message.left_text = components.effect_texts[state.chronicle_benefit(0)]
    message.right_text = components.effect_texts[state.chronicle_benefit(1)]


def _encode_step(step: StepSnapshot, components: ComponentSet, message: pb.BooksOfTimeStep) -> None:
    message.kind = STEP_NAMES[step.kind]
    message.effect = components.places.ids[step.effect]
    message.pages.extend(map(components.page_id, step.pages))
    if step.kind == StepKind.ACTIVATING:
        message.book = terms.COLOURS[step.book]
        message.sides.extend(s for bit, s in enumerate(terms.SIDES) if step.remaining >> bit & 1)
    elif step.remaining:
        message.remaining = step.remaining


def _prompt(snapshot: Snapshot, components: ComponentSet) -> str:
    if snapshot.phase == Phase.OVER:
        return "The game is over."
    if snapshot.phase == Phase.SETUP:
        chosen = len(snapshot.players[snapshot.mover].chosen)
        return f"Keep a page for slot {chosen}." if chosen else "Choose a page to write for free."
    if snapshot.steps:
        return _step_prompt(snapshot.steps[-1], components)
    if snapshot.action_taken:
        return "Take a benefit from the chronicle, or end your turn."
    if snapshot.chronicle_used:
        return "Choose an action."
    return "Choose an action, or first take a benefit from the chronicle."


def _step_prompt(step: StepSnapshot, components: ComponentSet) -> str:
    effect = components.effects[step.effect]
    pages = counted(step.remaining, "page")
    match step.kind:
        case StepKind.ACTIVATING:
            return f"Use the other page of your {terms.COLOURS[step.book].title()} book, or not."
        case StepKind.WRITING if step.effect:
            return f"You may write {pages} {wording.grant_price(effect.write)}."
        case StepKind.WRITING:
            return "Write another page, or stop."
        case StepKind.ADVANCING if step.effect:
            steps = counted(step.remaining, "step")
            return f"You may advance {steps} {wording.grant_price(effect.advance)}."
        case StepKind.ADVANCING:
            return "Advance another step, or stop."
        case StepKind.DRAWING:
            return (
                f"{'You may draw' if step.effect else 'Draw'} {pages} from the offer or the deck."
            )
        case StepKind.ACTING:
            return "You may take an extra action."
        case StepKind.CHOOSING:
            return f"You may {wording.clause(effect.text)}."
        case StepKind.DISCARDING:
            return f"Discard {pages} from your board."
        case _:
            return "Choose which bonus to take next."
