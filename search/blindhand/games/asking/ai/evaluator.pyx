"""The networks as the search sees them. Its worlds are those of world.pxd."""

cimport cython
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from blindhand.games.asking.ai.model cimport AskingRules, AskingSampler, observation
from blindhand.games.asking.ai.policy cimport (
    CARELESS,
    MAX_CHOICES,
    NO_MOVE,
    SKILLED,
    Choices,
    Policy,
    Style,
)
from blindhand.games.asking.ai.seat_memory cimport SeatMemory
from blindhand.games.asking.ai.seat_view cimport (
    SeatView,
    estimate_odds,
    hit_chance,
    is_futile,
    look,
)
from blindhand.games.asking.ai.value cimport Forecast, Value
from blindhand.games.asking.ai.world cimport STALLED, World, play_ask, size_in_use
from blindhand.games.asking.belief.deal_sampler cimport DealSampler
from blindhand.games.asking.belief.deal_walk cimport Deal
from blindhand.games.asking.rules.events cimport MAX_CARDS
from blindhand.games.asking.rules.play cimport (
    Journal,
    add_rewards,
    ask_move,
    face_of,
    score_table,
    target_of,
)
from blindhand.games.asking.rules.table cimport stack_deck
from blindhand.search.bits cimport Bits, pop_lowest_bit
from blindhand.search.evaluator cimport Evaluator
from blindhand.search.rng cimport Rng, random_fraction, random_word, scramble
from blindhand.search.rules cimport GAME_OVER, Move, Outcome
from blindhand.search.sampler cimport Sampler

from blindhand.games.asking.ai import styles

cdef float LEAP = 100  # in logits: it forces a move, or forbids one
cdef int SHORT_DECK = 14  # most swaps are then refused, so one world is slower to become another

cdef Style OWN = styles.BEST._asdict()
cdef Style SKILLED_RIVAL = styles.EXPLORING._asdict()
cdef Style PLAIN_RIVALS[2]
PLAIN_RIVALS[0], PLAIN_RIVALS[1] = styles.COUNTER._asdict(), styles.EAGER._asdict()
cdef Style CARELESS_RIVAL = styles.forgetful(4)._asdict()


cdef struct Scratch:
    Choices choices
    Forecast forecast


@cython.final
cdef class GuidedRules(AskingRules):
    """These rules also keep the public knowledge up to date."""

    def __init__(self, view):
        super().__init__(view)
        self.world_size = size_in_use(self.players)

    cdef int64_t play(self, void* world, Move move, int observer, Rng* rng) except -1 nogil:
        cdef Journal journal
        play_ask(<World*>world, move, &journal)
        return observation(&(<World*>world).table, &journal, observer)


@cython.final
cdef class GuidedSampler(AskingSampler):
    """This sampler also draws each rival's style from the opponent model."""

    cdef SeatMemory memory

    def __init__(self, view, SeatMemory memory not None, DealSampler deals not None):
        super().__init__(view, memory.seat, deals)
        self.memory = memory

    cdef int sample(self, void* chain, void* target, Rng* rng) except -1 nogil:
        cdef World* world = <World*>target
        cdef int seat
        cdef float fraction
        memcpy(world, &self.memory.world, size_in_use(self.known.players))
        for _ in range(1 if self.known.deck_size > SHORT_DECK else 4):
            self.deals.mix(<Deal*>chain, rng)
        AskingSampler.sample(self, chain, &world.table, rng)
        stack_deck(&world.table)
        world.noise = random_word(rng)
        for seat in range(self.known.players):
            fraction = random_fraction(rng)
            if seat == self.seat:
                world.styles[seat] = OWN
            elif fraction < self.memory.plain[seat]:
                world.styles[seat] = PLAIN_RIVALS[random_word(rng) & 1]
            elif fraction < self.memory.plain[seat] + self.memory.careless[seat]:
                world.styles[seat] = CARELESS_RIVAL
            else:
                world.styles[seat] = SKILLED_RIVAL


@cython.final
cdef class AskingEvaluator(Evaluator):
    """This evaluator rolls out `horizon` turns by the policy, and then asks the value network."""

    cdef Policy policy
    cdef Value value
    cdef SeatMemory memory
    cdef Style style  # of the root's prior
    cdef int horizon
    cdef bint is_for_figures

    def __init__(
        self, Policy policy not None, Value value not None, SeatMemory memory not None, style,
        int horizon, bint is_for_figures=False,
    ):
        self.policy, self.value, self.memory = policy, value, memory
        self.style, self.horizon, self.scratch_size = style._asdict(), horizon, sizeof(Scratch)
        self.is_for_figures = is_for_figures

    def for_figures(self):
        """The rewards count on rivals' mistakes, but the chances that a hint states do not."""
        style = styles.Style(**self.style)
        return AskingEvaluator(self.policy, self.value, self.memory, style, self.horizon, True)

    cdef int prior(
        self, void* scratch, const void* world, const Move* moves, int count, float* logits
    ) except -1 nogil:
        self.rate(<const World*>world, &OWN, <Choices*>scratch, moves, count, logits, 0, False)

    cdef int root_prior(
        self, void* scratch, Sampler sampler, void* chain, void* world, const Move* moves,
        int count, float* logits, Rng* rng,
    ) except -1 nogil:
        self.rate(
            &self.memory.world, &self.style, <Choices*>scratch, moves, count, logits,
            random_word(rng), True,
        )

    def logits(self, moves, uint64_t seed):
        """Returns the root's prior, which needs no sampled world. Alike moves get equal logits."""
        cdef Choices choices
        cdef Move listed[MAX_CHOICES]
        cdef float logits[MAX_CHOICES]
        cdef int i, count = len(moves)
        if not (0 < count <= MAX_CHOICES and 0 <= min(moves) <= max(moves) < MAX_CHOICES):
            raise ValueError("these are not the seat's moves")
        for i in range(MAX_CHOICES):
            listed[i] = moves[i] if i < count else 0
        self.rate(
            &self.memory.world, &self.style, &choices, listed, count, logits, scramble(seed), True
        )
        return [logits[i] for i in range(count)]

    cdef void rate(
        self, const World* world, const Style* style, Choices* rated, const Move* moves, int count,
        float* logits, uint64_t seed, bint is_root,
    ) noexcept nogil:
        """In the tree, one move stands for each choice, and a sure book needs no network."""
        cdef SeatView view
        cdef float by_move[MAX_CHOICES]
        cdef float futile[MAX_CARDS]
        cdef float logit, top = -1e30
        cdef int i, face
        cdef Bits faces
        look(&view, &world.table, &world.known, self.memory.seat)
        estimate_odds(&view)
        cdef Move sure = NO_MOVE if style.player_type == CARELESS else self.policy.sure_book(&view)
        for i in range(count):
            by_move[moves[i]] = futile[face_of(moves[i])] = -2 * LEAP
        rated.count = 0
        if is_root or sure == NO_MOVE:
            self.policy.rate(&view, style, rated)
        for i in range(rated.count):
            top = max(top, rated.verdicts[i].logit)
        for i in range(rated.count):
            choice, logit = &rated.choices[i], max(rated.verdicts[i].logit - top, -LEAP)
            if is_root:
                logit += self.policy.noise(&view, style, choice, seed)
            faces = choice.faces if is_root else choice.faces & -choice.faces
            while faces:
                face = pop_lowest_bit(&faces)
                by_move[ask_move(choice.target, face)] = logit
                if is_root and is_futile(hit_chance(&view, choice.target, face)):
                    futile[face] = logit
        for i in range(count):
            logits[i] = by_move[moves[i]]
            if logits[i] == -2 * LEAP:  # a sure miss, like the one that was listed
                logits[i] = futile[face_of(moves[i])]
            if moves[i] == sure:
                logits[i] = LEAP

    cdef int64_t play_rivals(self, void* scratch, void* target, Rng* rng) except -1 nogil:
        cdef World* world = <World*>target
        cdef Journal journal
        cdef uint64_t seen = 0
        cdef Move move
        while self.goes_on(world):
            if world.table.to_move == self.memory.seat:
                return seen >> 1 | 1
            move = self.choose(world, <Choices*>scratch)
            play_ask(world, move, &journal)
            seen = scramble(seen + target_of(move))
            seen += observation(&world.table, &journal, self.memory.seat)
        return 0

    cdef int evaluate(
        self, void* scratch, void* target, Outcome* outcome, Rng* rng
    ) except -1 nogil:
        cdef World* world = <World*>target
        cdef Forecast* forecast = &(<Scratch*>scratch).forecast
        cdef Journal journal
        while self.goes_on(world):
            play_ask(world, self.choose(world, <Choices*>scratch), &journal)
        self.take_sure_books(world)
        if world.table.to_move == GAME_OVER:
            score_table(&world.table, outcome)
            return True
        self.foretell(world, forecast, outcome)
        add_rewards(&world.table, outcome)
        if self.is_for_figures and make_all_skilled(world):
            self.foretell(world, forecast, outcome)
        return True

    cdef void foretell(
        self, const World* world, Forecast* forecast, Outcome* outcome
    ) noexcept nogil:
        cdef int seat
        self.value.forecast_sets(world, forecast)
        self.value.forecast_wins(world, forecast)
        for seat in range(world.table.players):
            outcome.scores[seat], outcome.wins[seat] = forecast.scores[seat], forecast.wins[seat]

    cdef inline bint goes_on(self, const World* world) noexcept nogil:
        return (
            world.table.to_move != GAME_OVER
            and world.turns < self.horizon
            and world.known.idle_asks < self.memory.world.known.idle_asks + STALLED
        )

    cdef Move choose(self, const World* world, Choices* scratch) noexcept nogil:
        """The noise is the same for every candidate that comes to this seat with this deck."""
        cdef SeatView view
        cdef int picked, seat = world.table.to_move
        cdef uint64_t moment = world.table.deck_size or MAX_CARDS + world.known.idle_asks
        look(&view, &world.table, &world.known, seat)
        return self.policy.choose(
            &view, &world.styles[seat], scratch, scramble(world.noise + (moment << 8) + seat),
            &picked,
        )

    cdef void take_sure_books(self, World* world) noexcept nogil:
        """Plays out sure books, which the value network never saw. This solves most endgames."""
        cdef Journal journal
        cdef SeatView view
        cdef Move move
        for _ in range(MAX_CARDS):
            if world.table.to_move == GAME_OVER:
                return
            if world.styles[world.table.to_move].player_type == CARELESS:
                return
            look(&view, &world.table, &world.known, world.table.to_move)
            estimate_odds(&view)
            move = self.policy.sure_book(&view)
            if move == NO_MOVE:
                return
            play_ask(world, move, &journal)


cdef inline bint make_all_skilled(World* world) noexcept nogil:
    """Returns whether any seat was not."""
    cdef int seat
    cdef bint has_changed = False
    for seat in range(world.table.players):
        has_changed |= world.styles[seat].player_type != SKILLED
        world.styles[seat].player_type = SKILLED
    return has_changed
