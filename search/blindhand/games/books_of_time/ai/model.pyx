"""Books of Time as the search sees it.

A guided playout finishes the seat's turn by plan, plays a few more of its turns by the policy,
and is then scored by the value. Rivals touch the seat's game only through the offer, so between
those turns they take pages at random, and their own final scores are estimated once.
"""

cimport cython
from libc.math cimport INFINITY, expf, sqrtf
from libc.stdint cimport int64_t, uint32_t, uint64_t

from blindhand.games.books_of_time.ai.planner cimport (
    Line, Planner, blindfold, plan, plan_each, policy_move, standing, start_planner, weigh_moves,
)
from blindhand.games.books_of_time.ai.value cimport ValueNetwork
from blindhand.games.books_of_time.components.component_tables cimport CHRONICLE_LEAVES, GAP, Tables
from blindhand.games.books_of_time.rules cimport legal
from blindhand.games.books_of_time.rules.determinize cimport determinize
from blindhand.games.books_of_time.rules.play cimport (
    pass_turn, play_move, play_within_turn, replace_offer,
)
from blindhand.games.books_of_time.rules.scoring cimport Score, final_score, find_winners
from blindhand.games.books_of_time.rules.state cimport State
from blindhand.games.books_of_time.rules.world cimport (
    MAX_MOVES, MAX_PLAYERS, OFFER_SIZE, OVER, PLAY, SETUP, World,
    copy_world, turns_after_this, turns_to_begin,
)
from blindhand.search.bits cimport count_bits
from blindhand.search.evaluator cimport Evaluator
from blindhand.search.rng cimport Rng, random_below, random_word, seeded
from blindhand.search.rules cimport GAME_OVER, Move, Outcome, Rules
from blindhand.search.sampler cimport Sampler

from blindhand.search.model import SearchSettings

cdef int MOVE_CAP = 5000
# Planning does not watch the clock, so it is held to a number of positions, of about 1 us each.
cdef int PLANNING_ALLOWANCE = 2500
cdef int LAST_TURN_ALLOWANCE = 15000
cdef int REPLANNING_ALLOWANCE = 300  # in a playout, or for the plan that comes with an answer
cdef int LAST_PLAN_ALLOWANCE = 4000  # for that plan in a last turn
cdef int COUNTERS_ALLOWANCE = 4000  # for each first move
cdef float FIRST_SLACK = 1.5
cdef float LAST_TURN_SLACK = 48  # the value is exact at its end, so looking widely always pays
cdef float OUT_OF_THE_RACE = 0.01  # beyond the race's margin
cdef float UNCONSIDERED = 6  # how far below the rest a move is rated that was not worth a look
# How a planner's final score lies about the policy's estimate of it, as measured in self-play.
cdef float GAIN_A_TURN = 1.1
cdef float LAST_TURN_GAIN = 1  # on top of that, where the policy has played the last turn out
cdef float VARIANCE_A_TURN = 4.5
cdef float LAST_TURN_VARIANCE = 5
cdef float MARGIN_A_REWARD = 80  # points


cdef struct Scene:
    bint is_first_turn  # the seat is still in the turn that is being searched
    bint is_estimated  # a rollout has left the world unfit to be scored as it stands
    float estimates[MAX_PLAYERS]  # of the final scores
    int turns_unplayed[MAX_PLAYERS]  # behind each estimate
    World world


@cython.final
cdef class BooksOfTimeRules(Rules):
    cdef State view  # keeps the tables alive
    cdef const Tables* tables

    def __init__(self, State view not None):
        self.view, self.tables = view, view.tables
        self.players = view.world.seats
        self.max_moves = MAX_MOVES
        self.world_size = sizeof(Scene)

    cdef int to_move(self, const void* world) except -2 nogil:
        cdef const World* now = &(<const Scene*>world).world
        return GAME_OVER if now.phase == OVER else <int>now.mover  # or -1 would become a byte

    cdef int list_moves(self, const void* world, Move* moves) except -1 nogil:
        return legal.list_moves(self.tables, &(<const Scene*>world).world, moves)

    cdef int64_t play(self, void* world, Move move, int observer, Rng* rng) except -1 nogil:
        cdef Move moves[MAX_MOVES]
        advance(self.tables, <Scene*>world, move, moves)
        return what_shows(self.tables, &(<Scene*>world).world)

    cdef int score(self, const void* world, Outcome* outcome) except -1 nogil:
        judge(self.tables, <const Scene*>world, outcome)

    cdef int play_out_randomly(self, void* world, Rng* rng) except -1 nogil:
        cdef World* now = &(<Scene*>world).world
        cdef Move moves[MAX_MOVES]
        cdef int count = legal.list_moves(self.tables, now, moves)
        for _ in range(MOVE_CAP):
            if count == 0:
                return True
            count = play_move(self.tables, now, moves[random_below(rng, count)], moves)
        return count == 0


@cython.final
cdef class BooksOfTimeSampler(Sampler):
    cdef State view

    def __init__(self, State view not None, int seat):
        self.view, self.seat = view, seat

    cdef int sample(self, void* chain, void* world, Rng* rng) except -1 nogil:
        cdef Scene* scene = <Scene*>world
        scene.is_first_turn = self.view.world.mover == self.seat
        scene.is_estimated = False
        copy_world(&scene.world, &self.view.world)
        determinize(self.view.tables, &scene.world, rng)

    def imagine(self, uint64_t seed):
        """The view with every secret filled in."""
        cdef Rng rng = seeded(seed)
        cdef Scene scene
        self.sample(NULL, &scene, &rng)
        return self.view.revealing(&scene.world)


@cython.final
cdef class BooksOfTimeEvaluator(Evaluator):
    cdef State view
    cdef ValueNetwork network
    cdef const Tables* tables
    cdef int seat
    cdef int players
    cdef int foresight
    cdef float slack
    cdef int turns_played_out
    cdef float root_margin
    cdef readonly object settings

    def __init__(
        self, State view not None, int seat, ValueNetwork network not None, int foresight,
        float slack, int turns_played_out,
    ):
        """`slack` is as in planner.pxd; below 0, turns are not planned."""
        if network.net.tables != view.tables or not 0 <= seat < view.world.seats:
            raise ValueError("the network and the seat must be of this game")
        self.view, self.network, self.tables = view, network, view.tables
        self.foresight, self.slack, self.turns_played_out = foresight, slack, turns_played_out
        self.players = view.world.seats
        self.seat = seat
        self.scratch_size = sizeof(Planner)
        self.root_margin = 2
        # The plan for a last turn is scored exactly, which leaves playouts nothing to add.
        width = 4 if turns_played_out and turns_after_this(&view.world) else 1
        self.settings = SearchSettings(width, self.root_margin, prior_weight=0.3, max_depth=0)

    cdef int start(self, void* scratch) except -1 nogil:
        start_planner(<Planner*>scratch, &self.network.net, self.foresight)

    cdef int prior(
        self, void* scratch, const void* world, const Move* moves, int count, float* logits
    ) except -1 nogil:
        weigh_moves(<Planner*>scratch, &(<const Scene*>world).world, moves, count, logits)
        make_finite(logits, count)

    cdef int root_prior(
        self, void* scratch, Sampler sampler, void* chain, void* world, const Move* moves,
        int count, float* ratings, Rng* rng,
    ) except -1 nogil:
        cdef Planner* planner = <Planner*>scratch
        cdef Line lines[MAX_MOVES]
        cdef Scene* scene = <Scene*>world
        cdef int i, other
        sampler.sample(chain, world, rng)
        if self.slack < 0:
            return self.prior(scratch, world, moves, count, ratings)
        cdef bint is_last = turns_after_this(&scene.world) == 0
        planner.allowance = LAST_TURN_ALLOWANCE if is_last else PLANNING_ALLOWANCE
        self.plan_lines(planner, &scene.world, moves, count, lines)
        for i in range(count):
            ratings[i] = lines[i].value
            # The same turn in another order is not raced again. The one listed last is kept, as
            # declining is: better to end the turn than to take a benefit and leave it unused.
            for other in range(i + 1, count):
                if lines[i].ending and lines[i].ending == lines[other].ending:
                    ratings[i] = lines[i].value - self.root_margin - OUT_OF_THE_RACE
        make_finite(ratings, count)

    cdef void plan_lines(
        self, Planner* planner, const World* world, const Move* moves, int count, Line* lines
    ) noexcept nogil:
        """Plans with more and more slack, so that a huge turn cannot use up all on one line."""
        cdef Line wider[MAX_MOVES]
        cdef bint is_last = turns_after_this(world) == 0
        cdef float slack = FIRST_SLACK, best = -INFINITY
        cdef int i
        plan_each(planner, world, moves, count, slack, lines)
        while slack < (LAST_TURN_SLACK if is_last else self.slack) and planner.allowance > 0:
            slack *= 2
            plan_each(planner, world, moves, count, slack, wider)
            for i in range(count):
                if wider[i].ending and (not lines[i].ending or wider[i].value > lines[i].value):
                    lines[i] = wider[i]
        for i in range(count):
            if lines[i].ending:
                best = max(best, lines[i].value)
        for i in range(count):
            if not lines[i].ending:  # a first impression does not outrank a plan
                lines[i].value = min(lines[i].value, best - self.root_margin - OUT_OF_THE_RACE)

    cdef Move planned_move(
        self, Planner* planner, const World* world, const Move* moves, int count
    ) noexcept nogil:
        if count == 1 or self.slack < 0 or world.phase == SETUP:
            return policy_move(planner, world, moves, count)
        planner.allowance = REPLANNING_ALLOWANCE
        return plan(planner, world, moves, count, FIRST_SLACK)

    cdef int evaluate(self, void* scratch, void* world, Outcome* outcome, Rng* rng) except -1 nogil:
        cdef bint is_finished = self.play_out(<Planner*>scratch, <Scene*>world, rng)
        judge(self.tables, <Scene*>world, outcome)
        return is_finished

    cdef bint play_out(self, Planner* planner, Scene* scene, Rng* rng) noexcept nogil:
        cdef World* now = &scene.world
        cdef Move moves[MAX_MOVES]
        cdef int seat, count = legal.list_moves(self.tables, now, moves)
        cdef int unplanned[MAX_PLAYERS]  # turns
        cdef bint is_near_the_end = turns_after_this(&self.view.world) <= 1
        for _ in range(MOVE_CAP):
            if now.phase == OVER or not scene.is_first_turn:
                break
            count = advance(
                self.tables, scene, self.planned_move(planner, now, moves, count), moves
            )
        for seat in range(self.players):
            unplanned[seat] = turns_to_begin(now, seat)
        for _ in range(MOVE_CAP):
            if now.phase == OVER or (now.phase == PLAY and not is_near_the_end):
                break
            count = advance(self.tables, scene, policy_move(planner, now, moves, count), moves)
        if now.phase != OVER and (is_near_the_end or not self.play_on_alone(planner, scene, rng)):
            return False
        if self.slack >= 0:
            self.allow_for_planning(scene, unplanned)
        return True

    cdef void allow_for_planning(self, Scene* scene, const int* unplanned) noexcept nogil:
        """Or the seat, whose turn alone was planned, would seem to be ahead of its equals."""
        cdef int seat
        cdef int totals[MAX_PLAYERS]
        if not scene.is_estimated:
            find_winners(self.tables, &scene.world, totals)
            for seat in range(self.players):
                scene.estimates[seat] = totals[seat] + LAST_TURN_GAIN * (unplanned[seat] > 0)
                scene.turns_unplayed[seat] = unplanned[seat]
                scene.is_estimated |= unplanned[seat] > 0
        for seat in range(self.players):
            scene.estimates[seat] += GAIN_A_TURN * unplanned[seat]

    cdef bint play_on_alone(self, Planner* planner, Scene* scene, Rng* rng) noexcept nogil:
        cdef World* now = &scene.world
        cdef Move moves[MAX_MOVES]
        cdef Move move
        cdef int seat, turns = self.turns_played_out
        cdef int count = legal.list_moves(self.tables, now, moves)
        scene.is_estimated = True
        for seat in range(self.players):
            self.estimate(planner, scene, seat)
        for _ in range(MOVE_CAP):
            if turns == 0 or now.phase == OVER:
                return True
            if now.mover == self.seat:
                move = policy_move(planner, now, moves, count)
                count = play_within_turn(self.tables, now, move, moves)
                if count:
                    continue
                turns -= 1
                self.estimate(planner, scene, self.seat)
            else:
                take_pages_at_random(self.tables, now, rng)
            count = pass_turn(self.tables, now, moves)
        return False

    cdef void estimate(self, Planner* planner, Scene* scene, int seat) noexcept nogil:
        scene.estimates[seat] = standing(planner, &scene.world, seat)
        scene.turns_unplayed[seat] = turns_to_begin(&scene.world, seat)

    def weigh(self, moves):
        """The policy's value of each of some legal moves."""
        cdef Scratch scratch = Scratch(self, moves)
        cdef float values[MAX_MOVES]
        weigh_moves(&scratch.planner, &self.view.world, scratch.moves, scratch.count, values)
        return [values[i] for i in range(scratch.count)]

    def immediate_gains(self, moves, uint64_t seed):
        """The best that each of some legal moves can make of the score within this turn."""
        cdef Scratch scratch = Scratch(self, moves)
        cdef Line lines[MAX_MOVES]
        cdef int i
        scratch.planner.is_counter, scratch.planner.seed = True, seed
        with nogil:
            for i in range(scratch.count):
                scratch.planner.allowance = COUNTERS_ALLOWANCE
                plan_each(&scratch.planner, &self.view.world, &scratch.moves[i], 1, 1e6, &lines[i])
        return [lines[i].value for i in range(scratch.count)]

    def rest_of_turn(self, Move first, int most):
        """A legal move and the plan after it, and whether that ends the turn.

        The plan stops at a move that turns up a hidden page.
        """
        cdef Scratch scratch = Scratch(self, [first])
        cdef World world
        cdef Move move = first
        cdef Line lines[MAX_MOVES]
        cdef bint looks_widely = self.slack >= 0 and turns_after_this(&self.view.world) == 0
        blindfold(self.tables, &self.view.world, &world)
        world.drawn = 0
        line = []
        while True:
            line.append(move)
            scratch.count = play_within_turn(self.tables, &world, move, scratch.moves)
            if scratch.count == 0 or world.drawn or len(line) == most:
                return line, scratch.count == 0 and not world.drawn
            with nogil:
                if looks_widely:
                    scratch.planner.allowance = LAST_PLAN_ALLOWANCE  # its findings are remembered
                    self.plan_lines(&scratch.planner, &world, scratch.moves, scratch.count, lines)
                    looks_widely = False
                move = self.planned_move(&scratch.planner, &world, scratch.moves, scratch.count)

    def forecast(self, Move first, int games, uint64_t seed):
        """The seat's mean points, objectives, tracks and leftovers after a legal move.

        Each game is played to its end, with every seat following the policy.
        """
        cdef Scratch scratch = Scratch(self, [first])
        cdef Rng rng = seeded(seed)
        cdef World world
        cdef Score score
        cdef Move move
        cdef double points = 0, objectives = 0, tracks = 0, leftovers = 0
        with nogil:
            for _ in range(games):
                copy_world(&world, &self.view.world)
                determinize(self.tables, &world, &rng)
                move = first
                for _ in range(MOVE_CAP):
                    scratch.count = play_move(self.tables, &world, move, scratch.moves)
                    if scratch.count == 0:
                        break
                    move = policy_move(&scratch.planner, &world, scratch.moves, scratch.count)
                score = final_score(self.tables, &world.players[self.seat])
                points += score.points
                objectives += score.objectives
                tracks += score.tracks
                leftovers += score.leftovers
        return [total / max(games, 1) for total in (points, objectives, tracks, leftovers)]


@cython.final
cdef class Scratch:
    """A planner and a list of moves, for one call from Python."""

    cdef Planner planner
    cdef Move moves[MAX_MOVES]
    cdef int count

    def __init__(self, BooksOfTimeEvaluator model, moves):
        if not 0 < len(moves) <= MAX_MOVES:
            raise ValueError(f"cannot weigh {len(moves)} moves")
        start_planner(&self.planner, &model.network.net, model.foresight)
        self.count = len(moves)
        for i in range(self.count):
            self.moves[i] = moves[i]


cdef inline int advance(const Tables* tables, Scene* scene, Move move, Move* moves) noexcept nogil:
    cdef int count = play_within_turn(tables, &scene.world, move, moves)
    if count:
        return count
    scene.is_first_turn = False
    return pass_turn(tables, &scene.world, moves)


cdef void judge(const Tables* tables, const Scene* scene, Outcome* outcome) noexcept nogil:
    cdef int seat, other, winners
    cdef int totals[MAX_PLAYERS]
    cdef float rival
    if scene.is_estimated:
        estimate_wins(scene, scene.world.seats, outcome)
    else:
        winners = find_winners(tables, &scene.world, totals)
        for seat in range(scene.world.seats):
            outcome.scores[seat] = totals[seat]
            outcome.wins[seat] = ((winners >> seat) & 1) / <float>count_bits(winners)
    for seat in range(scene.world.seats):
        rival = -INFINITY
        for other in range(scene.world.seats):
            if other != seat:
                rival = max(rival, outcome.scores[other])
        outcome.rewards[seat] = (
            0.25 + outcome.wins[seat] / 2 + (outcome.scores[seat] - rival) / MARGIN_A_REWARD
        )


cdef uint32_t what_shows(const Tables* tables, const World* world) noexcept nogil:
    """A hash of the places where a hidden page or leaf can come to light."""
    cdef int i, top = world.deck[world.deck_size - 1] if world.deck_size else GAP
    cdef uint32_t seen = tables.pages[top].same_front
    for i in range(OFFER_SIZE):
        seen = seen * 1000003u + world.offer[i]
    for i in range(world.seats):
        seen = seen * 1000003u + world.players[i].board[0]
    if world.round:
        seen = seen * 1000003u + world.chronicle[world.round - 1]
    if world.round < CHRONICLE_LEAVES:
        seen = seen * 1000003u + tables.leaves[world.chronicle[world.round]].same_front
    return seen


cdef void take_pages_at_random(const Tables* tables, World* world, Rng* rng) noexcept nogil:
    """In place of a rival's turn, in which it draws nearly one page on average."""
    cdef uint64_t noise = random_word(rng)
    cdef int places = 0
    if noise & 3:
        places = 1 << ((noise >> 2) & 3) | (noise & 3 == 3) << ((noise >> 4) & 3)
    replace_offer(world, places)


cdef void make_finite(float* ratings, int count) noexcept nogil:
    cdef int i
    cdef float lowest = INFINITY
    for i in range(count):
        if ratings[i] > -INFINITY:
            lowest = min(lowest, ratings[i])
    for i in range(count):
        if not ratings[i] > -INFINITY:
            ratings[i] = lowest - UNCONSIDERED if lowest < INFINITY else 0


cdef void estimate_wins(const Scene* scene, int players, Outcome* outcome) noexcept nogil:
    """A logistic curve, which is close to the normal one for the gap between two scores."""
    cdef int seat, turns
    cdef float variance = 1, total = 0, best = -INFINITY
    for seat in range(players):
        outcome.scores[seat] = scene.estimates[seat]
        turns = scene.turns_unplayed[seat]
        variance += (VARIANCE_A_TURN * turns + LAST_TURN_VARIANCE * (turns > 0)) * 2 / players
        best = max(best, scene.estimates[seat])
    for seat in range(players):
        outcome.wins[seat] = expf(1.7 * (scene.estimates[seat] - best) / sqrtf(variance))
        total += outcome.wins[seat]
    for seat in range(players):
        outcome.wins[seat] /= total
