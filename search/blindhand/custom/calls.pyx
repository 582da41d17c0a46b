"""Every call into an author's code. What it raises, or gives in error, names the method."""

cimport cython
from libc.math cimport fabs
from libc.stdint cimport uint64_t

from blindhand.custom.data cimport copy_data
from blindhand.search.rules cimport GAME_OVER, MAX_SEATS

import numbers

from blindhand.core import heartbeat
from blindhand.custom.custom_game import METHODS, has_own
from blindhand.custom.faults import raised, returned

cdef double LARGEST = 1e15  # its square must fit the search's floats

cdef object published = None
cdef uint64_t[::1] marks


cdef inline int mark(uint64_t label) except -1:
    """What heartbeat.enter does, without the cost of a call."""
    global published, marks
    if label and heartbeat.marks is not published:
        marks = published = heartbeat.marks
    marks[0] = label
    marks[1] += 1


@cython.final
cdef class Method:
    def __init__(self, function, str game, str name):
        self.function, self.game, self.name = function, game, name
        self.label = heartbeat.register(f"{game}.{name}")

    def __call__(self, *arguments, **options):
        mark(self.label)
        try:
            return self.function(*arguments, **options)
        except BaseException as error:
            raise raised(self.game, self.name, error)
        finally:
            mark(0)

    cdef object of1(self, a):
        mark(self.label)
        try:
            return self.function(a)
        except BaseException as error:
            raise raised(self.game, self.name, error)
        finally:
            mark(0)

    cdef object of2(self, a, b):
        mark(self.label)
        try:
            return self.function(a, b)
        except BaseException as error:
            raise raised(self.game, self.name, error)
        finally:
            mark(0)

    cdef object of3(self, a, b, c):
        mark(self.label)
        try:
            return self.function(a, b, c)
        except BaseException as error:
            raise raised(self.game, self.name, error)
        finally:
            mark(0)

    cdef object nonsense(self, result, str wanted):
        return returned(self.game, self.name, result, wanted)


@cython.final
cdef class Calls:
    """Where `players` is 0, it is not known yet."""

    def __init__(self, game):
        self.game = game
        self.methods = {
            name: Method(getattr(game, name), game.id, name)
            for name in METHODS if has_own(game, name)
        }
        own = self.methods.get
        self._to_move, self._moves, self._play = own("to_move"), own("moves"), own("play")
        self._scores, self._copy, self._winners = own("scores"), own("copy"), own("winners")
        self._prior, self._playout_move = own("prior"), own("playout_move")
        self._value, self._observation = own("value"), own("observation")

    def __contains__(self, name):
        return name in self.methods

    def __getitem__(self, name):
        """The method, guarded. What it returns is for the caller to check."""
        return self.methods[name]

    cpdef int to_move(self, state, int players) except -2:
        seat = self._to_move.of1(state)
        if seat is None:
            return GAME_OVER
        players = players or MAX_SEATS
        if not is_seat(seat, players):
            wanted = f"a seat from 0 to {players - 1}, or None at the end"
            raise self._to_move.nonsense(seat, wanted)
        return seat

    cpdef list moves(self, state):
        """It may be a list in the state, which the next move changes."""
        result = self._moves.of1(state)
        cdef list moves = result if type(result) is list else as_list(self._moves, result)
        if moves is None or not 0 < len(moves) <= MAX_MOVES:
            wanted = f"a list of 1 to {<int>MAX_MOVES:,} moves, while a seat is to move"
            raise self._moves.nonsense(result, wanted)
        for move in moves:
            if not isinstance(move, str):
                raise self._moves.nonsense(result, "moves that are strings")
        return moves

    cpdef int play(self, state, move, rng) except -1:
        result = self._play.of3(state, move, rng)
        if result is not None and result is not state and type(result) is type(state):
            raise self._play.nonsense(result, "nothing: it must change the state in place")

    cpdef list scores(self, state, int players):
        return a_number_a_seat(self._scores, self._scores.of1(state), players)

    cpdef list scores_so_far(self, state, int players):
        """None from a game that can only score its end, whether it says so or fails."""
        mark(self._scores.label)
        try:
            result = self._scores.function(state)
        except (LookupError, TypeError, ValueError, AssertionError):
            return None
        except BaseException as error:
            raise raised(self._scores.game, "scores", error)
        finally:
            mark(0)
        return None if result is None else a_number_a_seat(self._scores, result, players)

    cpdef object copy(self, state):
        if self._copy is None:
            try:
                return copy_data(state)
            except Exception as error:
                raise raised(self.game.id, "copy", error)
        result = self._copy.of1(state)
        if result is state or type(result) is not type(state):
            raise self._copy.nonsense(result, "a new state")
        return result

    cpdef list winners(self, state, int players):
        result = self._winners.of1(state)
        seats = as_list(self._winners, result)
        if seats is None or not all([is_seat(seat, players) for seat in seats]):
            raise self._winners.nonsense(result, "a list of seats")
        return sorted({int(seat) for seat in seats})

    cpdef list prior(self, state, list moves):
        result = self._prior.of2(state, moves)
        weights = as_numbers(self._prior, result)
        if weights is None or len(weights) != len(moves) or min(weights) < 0:
            raise self._prior.nonsense(result, f"{len(moves)} weights, none below 0")
        return weights

    cpdef object playout_move(self, state, list moves, rng):
        move = self._playout_move.of3(state, moves, rng)
        if not isinstance(move, str) or move not in moves:
            raise self._playout_move.nonsense(move, "one of the moves that it was given")
        return move

    cpdef list value(self, state, int players):
        return a_number_a_seat(self._value, self._value.of1(state), players)


cdef inline bint is_seat(seat, int players) except -1:
    if type(seat) is not int and (type(seat) is bool or not isinstance(seat, numbers.Integral)):
        return False
    return 0 <= seat < players


cdef list as_list(Method method, result):
    """None unless it is a collection. A generator's own code runs only now."""
    if isinstance(result, (list, tuple)):
        return list(result)
    if isinstance(result, (str, bytes, dict)) or not hasattr(result, "__iter__"):
        return None
    return Method(drain, method.game, method.name).of1(result)


def drain(result):
    if isinstance(result, (set, frozenset)):  # whose order differs between processes
        return sorted(result, key=repr)
    return [item for item, _ in zip(result, range(MAX_MOVES + 1))]


cdef list as_numbers(Method method, result):
    cdef list items = result if type(result) is list else as_list(method, result)
    if items is None:
        return None
    for item in items:
        if type(item) is not int and type(item) is not float and not isinstance(item, numbers.Real):
            return None
        if not (-LARGEST < item < LARGEST if type(item) is int else fabs(item) < LARGEST):
            return None
    return items


cdef list a_number_a_seat(Method method, result, int players):
    cdef list items = as_numbers(method, result)
    if items is None or not (len(items) == players or not players and items):
        raise method.nonsense(result, f"a list of {players or 'finite'} numbers, one a seat")
    return items
