"""The policy chooses a seat's ask from its view. policy.pxd describes the methods."""

cimport cython
from libc.stdint cimport int16_t
from libc.string cimport memset

from blindhand.games.asking.ai.common_features cimport Feature, names_in
from blindhand.games.asking.ai.policy_features cimport (
    TargetFeatures,
    describe_ask,
    describe_set,
    describe_table,
    describe_target,
)
from blindhand.games.asking.ai.public_knowledge cimport Player
from blindhand.games.asking.ai.seat_view cimport (
    alike_faces,
    each_copy,
    estimate_odds,
    hit_chance,
    is_futile,
    is_sure,
    on_offer,
)
from blindhand.games.asking.rules.play cimport ask_move
from blindhand.search.bits cimport (
    bit,
    count_bits,
    first_bits,
    has_bit,
    isolate_nth_bit,
    lowest_bit,
    pop_lowest_bit,
)
from blindhand.search.functions cimport log_of
from blindhand.search.rng cimport scale_below, scramble

from blindhand.learning.architecture import Architecture

cdef enum:
    NOISE_BITS = 12
    PATIENCE = 24  # asks with no draw or lay, after which play grows erratic so that it ends

cdef float GUMBEL[1 << NOISE_BITS]
cdef int quantile
for quantile in range(1 << NOISE_BITS):
    GUMBEL[quantile] = -log_of(-log_of((quantile + 0.5) / (1 << NOISE_BITS)))


def architecture():
    cdef PolicyRow row
    cdef Verdict verdict
    memset(&row, 0, sizeof(row))
    memset(&verdict, 0, sizeof(verdict))
    return Architecture(names_in(row), (64, 32), names_in(verdict))


@cython.final
cdef class Policy:
    def __init__(self, Network network not None):
        if network.inputs * sizeof(Feature) != sizeof(PolicyRow) or not network.runs_in_fixed_point:
            raise ValueError("this is not the policy's network")
        self.network = network

    cdef Move sure_book(self, const SeatView* view) noexcept nogil:
        """A sure book costs nothing, unless it ends the turn or game, or puts the seat out."""
        known = view.known
        cdef Bits sets = view.sets, targets
        cdef int card_set, face, seat, cards
        cdef Move move
        if view.rules.one_ask_per_turn or view.rules.ends_with_hand:
            return NO_MOVE
        if view.deck_size and not view.rules.refill_size and count_bits(view.sets_held) == 1:
            return NO_MOVE
        while sets:
            card_set = pop_lowest_bit(&sets)
            cards, move = view.held_of_set[card_set], NO_MOVE
            for face in range(card_set * known.faces_a_set, (card_set + 1) * known.faces_a_set):
                cards += on_offer(view, face)
                targets = view.targets if has_bit(view.faces, face) else 0
                while targets:
                    seat = pop_lowest_bit(&targets)
                    if is_sure(each_copy(view, seat, face)):
                        cards, move = cards + <int>view.unseen[face], ask_move(seat, face)
                    elif known.seats[seat].shown[face]:
                        move = ask_move(seat, face)
            if cards >= view.shape.book_size and move != NO_MOVE:
                return move
        return NO_MOVE

    cdef void rate(self, const SeatView* view, const Style* style, Choices* out) noexcept nogil:
        cdef int i
        list_choices(view, out, style.player_type == CARELESS and view.deck_size > 0)
        if style.player_type == SKILLED:
            self.judge(view, out)
        else:
            for i in range(out.count):
                out.verdicts[i].logit = plain_rating(view, style, &out.choices[i])

    cdef void judge(self, const SeatView* view, Choices* listed) noexcept nogil:
        self.describe(view, listed)
        self.network.evaluate(<const int16_t*>listed.rows, listed.count, <float*>listed.verdicts)

    cdef void describe(self, const SeatView* view, Choices* listed) noexcept nogil:
        cdef TargetFeatures targets[MAX_SEATS]
        cdef PolicyRow* row
        cdef Choice choice
        cdef int i, described = -1
        cdef Bits met = 0
        describe_table(&listed.rows[0].table, view)
        for i in range(listed.count):
            choice, row = listed.choices[i], &listed.rows[i]
            if i:
                row[0] = listed.rows[i - 1]
            if not has_bit(met, choice.target):
                met |= bit(choice.target)
                describe_target(&targets[choice.target], view, choice.target)
            row.target = targets[choice.target]
            if described != view.known.set_of[choice.face]:
                described = view.known.set_of[choice.face]
                describe_set(&row.card_set, view, described)
            describe_ask(&row.ask, view, choice.target, choice.face)

    cdef float noise(
        self, const SeatView* view, const Style* style, const Choice* choice, uint64_t seed
    ) noexcept nogil:
        cdef float temperature = style.temperature
        temperature += max(0, view.known.idle_asks - PATIENCE) * <float>0.25
        seed = scramble(seed + ask_move(choice.target, choice.face))
        return temperature * GUMBEL[seed >> (64 - NOISE_BITS)]

    cdef int pick(
        self, const SeatView* view, const Style* style, const Choices* rated, uint64_t seed,
        Move* move,
    ) noexcept nogil:
        """Chance picks among alike faces too, or asking for one would give away another."""
        cdef int i, best = 0
        cdef float value, best_value = -1e30
        for i in range(rated.count):
            value = rated.verdicts[i].logit + self.noise(view, style, &rated.choices[i], seed)
            if value > best_value:
                best, best_value = i, value
        cdef Bits faces = rated.choices[best].faces
        faces = isolate_nth_bit(faces, scale_below(seed >> 32, count_bits(faces)))
        move[0] = ask_move(rated.choices[best].target, lowest_bit(faces))
        return best

    cdef Move choose(
        self, SeatView* view, const Style* style, Choices* scratch, uint64_t seed, int* picked
    ) noexcept nogil:
        estimate_odds(view)
        cdef Move move = NO_MOVE if style.player_type == CARELESS else self.sure_book(view)
        scratch.count = 0
        if move == NO_MOVE:
            self.rate(view, style, scratch)
            picked[0] = self.pick(view, style, scratch, seed, &move)
        return move


cdef void list_choices(const SeatView* view, Choices* out, bint all_futile) noexcept nogil:
    """A sure miss is a way to draw a card, so it is listed once for each face. With no deck it
    could stall the game, and is listed only if there is nothing else."""
    known = view.known
    cdef Bits sets = view.sets, faces, alike, targets
    cdef int first, face, target
    cdef bint is_listed, may_miss
    out.count = 0
    while sets:
        first = pop_lowest_bit(&sets) * known.faces_a_set
        faces = view.faces & first_bits(known.faces_a_set) << first
        while faces:
            face = lowest_bit(faces)
            alike = alike_faces(view, face)
            faces &= ~alike
            targets, may_miss = view.targets, view.deck_size > 0 or all_futile
            while targets:
                target = pop_lowest_bit(&targets)
                is_listed = True
                if is_futile(hit_chance(view, target, face)):
                    is_listed = may_miss
                    may_miss &= all_futile or view.rules.turn_to_asked
                if is_listed:
                    out.choices[out.count] = Choice(target, face, alike)
                    out.count += 1
    if not out.count and not all_futile:
        list_choices(view, out, True)


cdef inline float plain_rating(
    const SeatView* view, const Style* style, const Choice* choice
) noexcept nogil:
    """A plain player rates an ask by its remembered chance of a hit, and by how full the set is."""
    known = view.known
    cdef int seat, face = choice.face, card_set = known.set_of[face], others = view.deck_size
    cdef const Player* target = &known.seats[choice.target]
    cdef float chance = hit_chance(view, choice.target, face)
    cdef int age = known.asks - max(known.mentioned_at[face], target.interest[card_set].at_ask)
    if style.player_type == CARELESS and age >= style.memory * known.players:
        for seat in range(known.players):
            others += known.seats[seat].size if seat != view.seat else 0
        chance = <float>target.size / max(others, 1)
        if view.shape.copies > 1:
            chance = min(<float>0.9, chance * (view.unlaid[face] - view.held[face]))
    return chance + style.eagerness * view.held_of_set[card_set] / view.shape.book_size
