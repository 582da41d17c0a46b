"""See policy.pxd."""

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
from blindhand.games.asking.ai.sight cimport (
    alike_faces,
    each_copy,
    estimate_odds,
    hit_chance,
    is_futile,
    is_sure,
    on_offer,
)
from blindhand.games.asking.rules cimport ask_move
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

    cdef Move sure_book(self, const Sight* sight) noexcept nogil:
        """Taking it costs nothing, unless it ends the turn or the game, or puts the seat out."""
        known = sight.known
        cdef Bits sets = sight.sets, targets
        cdef int card_set, face, seat, cards
        cdef Move move
        if sight.rules.one_ask_per_turn or sight.rules.ends_with_hand:
            return NO_MOVE
        if sight.deck_size and not sight.rules.refill_size and count_bits(sight.sets_held) == 1:
            return NO_MOVE
        while sets:
            card_set = pop_lowest_bit(&sets)
            cards, move = sight.held_of_set[card_set], NO_MOVE
            for face in range(card_set * known.faces_a_set, (card_set + 1) * known.faces_a_set):
                cards += on_offer(sight, face)
                targets = sight.targets if has_bit(sight.faces, face) else 0
                while targets:
                    seat = pop_lowest_bit(&targets)
                    if is_sure(each_copy(sight, seat, face)):
                        cards, move = cards + <int>sight.unseen[face], ask_move(seat, face)
                    elif known.seats[seat].shown[face]:
                        move = ask_move(seat, face)
            if cards >= sight.shape.book_size and move != NO_MOVE:
                return move
        return NO_MOVE

    cdef void rate(self, const Sight* sight, const Style* style, Choices* out) noexcept nogil:
        cdef int i
        list_choices(sight, out, style.manner == CARELESS and sight.deck_size > 0)
        if style.manner == SKILLED:
            self.judge(sight, out)
        else:
            for i in range(out.count):
                out.verdicts[i].logit = plain_rating(sight, style, &out.choices[i])

    cdef void judge(self, const Sight* sight, Choices* listed) noexcept nogil:
        self.describe(sight, listed)
        self.network.evaluate(<const int16_t*>listed.rows, listed.count, <float*>listed.verdicts)

    cdef void describe(self, const Sight* sight, Choices* listed) noexcept nogil:
        cdef TargetFeatures targets[MAX_SEATS]
        cdef PolicyRow* row
        cdef Choice choice
        cdef int i, described = -1
        cdef Bits met = 0
        describe_table(&listed.rows[0].table, sight)
        for i in range(listed.count):
            choice, row = listed.choices[i], &listed.rows[i]
            if i:
                row[0] = listed.rows[i - 1]
            if not has_bit(met, choice.target):
                met |= bit(choice.target)
                describe_target(&targets[choice.target], sight, choice.target)
            row.target = targets[choice.target]
            if described != sight.known.set_of[choice.face]:
                described = sight.known.set_of[choice.face]
                describe_set(&row.card_set, sight, described)
            describe_ask(&row.ask, sight, choice.target, choice.face)

    cdef float noise(
        self, const Sight* sight, const Style* style, const Choice* choice, uint64_t seed
    ) noexcept nogil:
        cdef float temperature = style.temperature
        temperature += max(0, sight.known.idle_asks - PATIENCE) * <float>0.25
        seed = scramble(seed + ask_move(choice.target, choice.face))
        return temperature * GUMBEL[seed >> (64 - NOISE_BITS)]

    cdef int pick(
        self, const Sight* sight, const Style* style, const Choices* rated, uint64_t seed,
        Move* move,
    ) noexcept nogil:
        """Chance picks among alike faces too, or asking for one would give away another."""
        cdef int i, best = 0
        cdef float value, best_value = -1e30
        for i in range(rated.count):
            value = rated.verdicts[i].logit + self.noise(sight, style, &rated.choices[i], seed)
            if value > best_value:
                best, best_value = i, value
        cdef Bits faces = rated.choices[best].faces
        faces = isolate_nth_bit(faces, scale_below(seed >> 32, count_bits(faces)))
        move[0] = ask_move(rated.choices[best].target, lowest_bit(faces))
        return best

    cdef Move choose(
        self, Sight* sight, const Style* style, Choices* scratch, uint64_t seed, int* picked
    ) noexcept nogil:
        estimate_odds(sight)
        cdef Move move = NO_MOVE if style.manner == CARELESS else self.sure_book(sight)
        scratch.count = 0
        if move == NO_MOVE:
            self.rate(sight, style, scratch)
            picked[0] = self.pick(sight, style, scratch, seed, &move)
        return move


cdef void list_choices(const Sight* sight, Choices* out, bint all_futile) noexcept nogil:
    """A sure miss is a way to draw a card, so it is listed once for each face. With no deck it
    could stall the game, and is listed only if there is nothing else."""
    known = sight.known
    cdef Bits sets = sight.sets, faces, alike, targets
    cdef int first, face, target
    cdef bint is_listed, may_miss
    out.count = 0
    while sets:
        first = pop_lowest_bit(&sets) * known.faces_a_set
        faces = sight.faces & first_bits(known.faces_a_set) << first
        while faces:
            face = lowest_bit(faces)
            alike = alike_faces(sight, face)
            faces &= ~alike
            targets, may_miss = sight.targets, sight.deck_size > 0 or all_futile
            while targets:
                target = pop_lowest_bit(&targets)
                is_listed = True
                if is_futile(hit_chance(sight, target, face)):
                    is_listed = may_miss
                    may_miss &= all_futile or sight.rules.turn_to_asked
                if is_listed:
                    out.choices[out.count] = Choice(target, face, alike)
                    out.count += 1
    if not out.count and not all_futile:
        list_choices(sight, out, True)


cdef inline float plain_rating(
    const Sight* sight, const Style* style, const Choice* choice
) noexcept nogil:
    """The chance of a hit, as far as the seat remembers, and a liking for sets nearly complete."""
    known = sight.known
    cdef int seat, face = choice.face, card_set = known.set_of[face], others = sight.deck_size
    cdef const Player* target = &known.seats[choice.target]
    cdef float chance = hit_chance(sight, choice.target, face)
    cdef int age = known.asks - max(known.mentioned_at[face], target.interest[card_set].at_ask)
    if style.manner == CARELESS and age >= style.memory * known.players:
        for seat in range(known.players):
            others += known.seats[seat].size if seat != sight.seat else 0
        chance = <float>target.size / max(others, 1)
        if sight.shape.copies > 1:
            chance = min(<float>0.9, chance * (sight.unlaid[face] - sight.held[face]))
    return chance + style.eagerness * sight.held_of_set[card_set] / sight.shape.book_size
