"""Whole games between styles, with no search, and the gradients that they give.

The policy learns by actor-critic, with generalized advantage estimation (Schulman and others,
2016). The value is its critic, and learns from the same lambda-returns, set by set.
"""

cimport cython
from libc.stdint cimport int16_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from blindhand.games.asking.ai.policy cimport (
    CARELESS,
    MAX_CHOICES,
    PLAIN,
    SKILLED,
    Choice,
    Choices,
    Policy,
    Verdict,
)
from blindhand.games.asking.ai.policy_features cimport PolicyRow, log_odds, sigmoid
from blindhand.games.asking.ai.public_knowledge cimport start_knowledge
from blindhand.games.asking.ai.seat_view cimport SeatView, hidden_chance, is_futile, is_sure, look
from blindhand.games.asking.ai.value cimport (
    ANOTHER_SEAT,
    CONTENDERS,
    FATES,
    NOBODY,
    Forecast,
    OpenSet,
    Value,
    add_books,
)
from blindhand.games.asking.ai.world cimport STALLED, World, play_ask
from blindhand.games.asking.rules.events cimport MAX_SETS, cards_of_face, cards_of_set
from blindhand.games.asking.rules.play cimport Journal, deal, score_table
from blindhand.games.asking.rules.referee cimport new_table
from blindhand.games.asking.rules.table cimport Table, stack_deck
from blindhand.learning.gradient cimport Gradient
from blindhand.search.bits cimport bit, count_bits
from blindhand.search.functions cimport exp_of, log_softmax
from blindhand.search.memory cimport allocate
from blindhand.search.rng cimport Rng, random_below, random_fraction, random_word, seeded
from blindhand.search.rules cimport GAME_OVER, MAX_SEATS, Move, Outcome

cdef enum:  # a game that needs more is cut short
    MAX_STEPS = 512
    MAX_ROWS = 32768

cdef float LAMBDA = 0.8
cdef float NEGLIGIBLE_SLOPE = 0.03  # a row with less is learned from only now and then, magnified
# Neighbouring positions teach much the same, so only these shares of their rows are learned from.
cdef float READ_SHARE = 0.1
cdef float SETS_SHARE = 0.2
cdef float WINS_SHARE = 0.1
cdef float READ_WEIGHT = 0.4  # beside the policy's loss, with which it shares the hidden layers
cdef float TYPE_WEIGHT = 0.05


cdef struct Step:  # a decision, as the critic saw it
    int seat
    int first_row, rows, picked  # of the policy; no rows unless the seat is learning
    bint has_wins
    Table table
    Forecast forecast


cdef struct Returns:  # the books of each set that each seat ends with
    float books[MAX_SETS][MAX_SEATS]


@cython.final
cdef class Episodes:
    cdef Policy policy
    cdef Value value
    cdef Gradient of_policy, of_sets, of_wins
    cdef float entropy_bonus
    cdef Rng rng
    cdef World world
    cdef Choices choices
    cdef Step* steps
    cdef PolicyRow* rows
    cdef float* logits
    cdef int step_count, row_count
    cdef Move moves[MAX_STEPS]
    cdef int move_count
    cdef readonly double decisions, entropy, reads, read_gain, surprise

    def __init__(
        self, Policy policy not None, Value value not None, uint64_t seed, float entropy_bonus=0
    ):
        self.policy, self.value = policy, value
        self.rng, self.entropy_bonus = seeded(seed), entropy_bonus
        self.of_policy = Gradient(policy.network)
        self.of_sets, self.of_wins = Gradient(value.sets), Gradient(value.wins)
        self.steps = <Step*>allocate(MAX_STEPS * sizeof(Step))
        self.rows = <PolicyRow*>allocate(MAX_ROWS * sizeof(PolicyRow))
        self.logits = <float*>allocate(MAX_ROWS * sizeof(float))

    def __dealloc__(self):
        free(self.steps)
        free(self.rows)
        free(self.logits)

    def gradients(self):
        return {
            "policy": self.of_policy.total(),
            "sets": self.of_sets.total(),
            "wins": self.of_wins.total(),
        }

    def play(self, setup, styles, uint64_t deal_seed, bint learns):
        """Gives each seat's share of the win, and its books."""
        cdef Outcome outcome
        cdef int seat, players = len(styles)
        setup.rules.check_deal(setup.cards, players)
        new_table(&self.world.table, setup, players)
        for seat in range(players):
            self.world.styles[seat] = styles[seat]._asdict()
        with nogil:
            self.start(deal_seed)
            self.play_out(learns)
            score_table(&self.world.table, &outcome)
            self.learn(&outcome)
        return [(outcome.wins[seat], outcome.scores[seat]) for seat in range(players)]

    def last_game(self):
        """Returns the last game's deck, as faces from the top, and its moves. Seat 0 began."""
        cdef const Table* table = &self.world.table
        cdef int i, cards = table.shape.faces * table.shape.copies
        deck = bytes([table.stack[cards - 1 - i] // table.shape.copies for i in range(cards)])
        return deck, [self.moves[i] for i in range(self.move_count)]

    cdef void start(self, uint64_t seed) noexcept nogil:
        cdef Table* table = &self.world.table
        cdef int sizes[MAX_SEATS]
        cdef int seat
        table.order = seeded(seed).state
        stack_deck(table)
        deal(table, 0, NULL)
        for seat in range(table.players):
            sizes[seat] = count_bits(table.hands[seat])
        start_knowledge(&self.world.known, table, sizes)
        self.world.turns = self.step_count = self.row_count = self.move_count = 0

    cdef void play_out(self, bint learns) noexcept nogil:
        cdef World* world = &self.world
        cdef Journal journal
        cdef SeatView view
        cdef Move move
        cdef int seat, picked = 0
        while world.table.to_move != GAME_OVER and world.known.idle_asks < 4 * STALLED:
            seat = world.table.to_move
            look(&view, &world.table, &world.known, seat)
            move = self.policy.choose(
                &view, &world.styles[seat], &self.choices, random_word(&self.rng), &picked
            )
            if learns and self.choices.count:
                if self.step_count == MAX_STEPS or self.row_count + MAX_CHOICES > MAX_ROWS:
                    return
                self.record(&view, picked, world.styles[seat].player_type == SKILLED)
            if self.move_count < MAX_STEPS:
                self.moves[self.move_count] = move
                self.move_count += 1
            play_ask(world, move, &journal)

    cdef void record(self, const SeatView* view, int picked, bint is_learning) noexcept nogil:
        cdef Step* step = &self.steps[self.step_count]
        cdef int i
        self.step_count += 1
        step.seat, step.table, step.picked = view.seat, self.world.table, picked
        step.first_row, step.rows = self.row_count, self.choices.count if is_learning else 0
        self.value.forecast_sets(&self.world, &step.forecast)
        step.has_wins = random_fraction(&self.rng) < WINS_SHARE
        if step.has_wins:
            self.value.forecast_wins(&self.world, &step.forecast)
        memcpy(&self.rows[self.row_count], self.choices.rows, step.rows * sizeof(PolicyRow))
        for i in range(step.rows):
            self.logits[self.row_count + i] = self.choices.verdicts[i].logit
            if random_fraction(&self.rng) < READ_SHARE:
                self.learn_to_read(view, i)
        self.row_count += step.rows
        if is_learning and random_fraction(&self.rng) < 3 * READ_SHARE:
            self.read_any_face(view)

    cdef void read_any_face(self, const SeatView* view) noexcept nogil:
        """Trains the opponent model on faces that the seat cannot ask for, as hints need."""
        cdef int players = self.world.table.players
        cdef int face = random_below(&self.rng, view.shape.faces)
        cdef int target = (view.seat + 1 + random_below(&self.rng, players - 1)) % players
        if view.unseen[face]:
            self.choices.count, self.choices.choices[0] = 1, Choice(target, face, bit(face))
            self.policy.judge(view, &self.choices)
            self.learn_to_read(view, 0)

    cdef void learn_to_read(self, const SeatView* view, int index) noexcept nogil:
        cdef Choice choice = self.choices.choices[index]
        cdef Verdict verdict = self.choices.verdicts[index], slopes = Verdict(0, 0, 0, 0)
        cdef int kind = self.world.styles[choice.target].player_type
        cdef float read, chance = hidden_chance(view, choice.target, choice.face)
        cdef int held = count_bits(
            self.world.table.hands[choice.target] & cards_of_face(view.shape, choice.face)
        )
        cdef float truth = held > view.known.seats[choice.target].shown[choice.face]
        if not (is_sure(chance) or is_futile(chance)):
            read = sigmoid(log_odds(chance) + verdict.read)
            slopes.read = READ_WEIGHT * (read - truth)
            self.reads += (chance - truth) * (chance - truth)
            self.read_gain += (chance - truth) * (chance - truth) - (read - truth) * (read - truth)
        slopes.is_plain = TYPE_WEIGHT * (sigmoid(verdict.is_plain) - (kind == PLAIN))
        slopes.is_careless = TYPE_WEIGHT * (sigmoid(verdict.is_careless) - (kind == CARELESS))
        self.of_policy.add(<const int16_t*>&self.choices.rows[index], <const float*>&slopes)

    cdef void learn(self, const Outcome* outcome) noexcept nogil:
        """Goes back through the game, with the lambda-return of the steps after each."""
        cdef int index, i, card_set, seat, players = self.world.table.players
        cdef Returns returns, expected
        cdef float gains[MAX_SEATS]
        cdef float gain, total
        cdef const Step* step
        count_books(&self.world.table, &returns)
        for index in range(self.step_count - 1, -1, -1):
            step = &self.steps[index]
            count_books(&step.table, &expected)
            memset(gains, 0, sizeof(gains))
            for i in range(step.forecast.count):
                card_set = step.forecast.sets[i].card_set
                if random_fraction(&self.rng) < SETS_SHARE:
                    self.learn_set(step, i, expected.books[card_set], returns.books[card_set])
                add_books(&step.forecast.sets[i], players, expected.books[card_set])
                for seat in range(players):
                    gain = returns.books[card_set][seat] - expected.books[card_set][seat]
                    gains[seat] += gain
                    returns.books[card_set][seat] -= (1 - LAMBDA) * gain
            if step.rows > 1:
                total = 0
                for seat in range(players):
                    total += gains[seat]
                self.learn_choice(step, gains[step.seat] - total / players)
            for seat in range(players if step.has_wins else 0):
                gain = step.forecast.wins[seat] - outcome.wins[seat]
                self.of_wins.add(<const int16_t*>&step.forecast.standings[seat], &gain)

    cdef void learn_set(
        self, const Step* step, int index, const float* laid, const float* returned
    ) noexcept nogil:
        """The loss is the cross-entropy against the return's split of the remaining books."""
        cdef const OpenSet* open_set = &step.forecast.sets[index]
        cdef float slopes[FATES]
        cdef int i, seat
        cdef float share, taken = 0, by_contenders = 0
        memcpy(slopes, open_set.fates, sizeof(slopes))
        for seat in range(step.table.players):
            taken += (returned[seat] - laid[seat]) / open_set.books_left
        for i in range(min(step.table.players, <int>CONTENDERS)):
            share = (returned[open_set.seats[i]] - laid[open_set.seats[i]]) / open_set.books_left
            slopes[i] -= share
            by_contenders += share
        slopes[<int>ANOTHER_SEAT] -= taken - by_contenders
        slopes[<int>NOBODY] -= 1 - taken
        self.of_sets.add(<const int16_t*>&step.forecast.rows[index], slopes)

    cdef void learn_choice(self, const Step* step, float advantage) noexcept nogil:
        cdef float* logits = &self.logits[step.first_row]
        cdef Verdict slopes = Verdict(0, 0, 0, 0)
        cdef float chance, slope, entropy = 0
        cdef int i
        log_softmax(logits, step.rows)
        for i in range(step.rows):
            entropy -= exp_of(logits[i]) * logits[i]
        self.decisions += 1
        self.entropy += entropy
        self.surprise += advantage * advantage
        for i in range(step.rows):
            chance = exp_of(logits[i])
            slope = advantage * (chance - (i == step.picked))
            slope += self.entropy_bonus * chance * (logits[i] + entropy)
            if abs(slope) < NEGLIGIBLE_SLOPE:
                if random_fraction(&self.rng) * NEGLIGIBLE_SLOPE >= abs(slope):
                    continue
                slope = NEGLIGIBLE_SLOPE if slope > 0 else -NEGLIGIBLE_SLOPE
            slopes.logit = slope
            self.of_policy.add(<const int16_t*>&self.rows[step.first_row + i], <float*>&slopes)


cdef void count_books(const Table* table, Returns* laid) noexcept nogil:
    cdef int card_set, seat
    for card_set in range(table.shape.sets):
        for seat in range(table.players):
            laid.books[card_set][seat] = <float>count_bits(
                table.laid[seat] & cards_of_set(&table.shape, card_set)
            ) / table.shape.book_size
