"""These scans of a whole log are compiled, because every request makes them."""

from libc.stdint cimport uint64_t
from libc.string cimport memset

from blindhand.games.asking.rules.events cimport HIT, LAY, Event, events_of, is_ask, length_of
from blindhand.search.rules cimport MAX_SEATS

cdef enum:  # protobuf's wire types
    VARINT = 0
    DELIMITED = 2


def look_up_events(bytes state, int field, dict known):
    """What `known` has for the wire form of each entry of a field, or b"" where it has nothing.

    Serializing the state once is several times as fast as going through its events in Python.
    None if it has a field of a type that no state has.
    """
    cdef const unsigned char* data = state
    cdef Py_ssize_t at = 0, end = len(state)
    cdef uint64_t tag, size
    found = []
    while at < end:
        tag, size = read_varint(data, &at, end), read_varint(data, &at, end)
        if tag & 7 == DELIMITED and size <= <uint64_t>(end - at):
            if tag >> 3 == <uint64_t>field:
                found.append(known.get((<const char*>data)[at:at + size], b""))
            at += size
        elif tag & 7 != VARINT:
            return None
    return found


cdef inline uint64_t read_varint(
    const unsigned char* data, Py_ssize_t* at, Py_ssize_t end
) noexcept:
    cdef uint64_t value = 0
    cdef int shift = 0
    while at[0] < end and shift < 64:
        value |= <uint64_t>(data[at[0]] & 0x7F) << shift
        at[0] += 1
        shift += 7
        if data[at[0] - 1] < 0x80:
            break
    return value


def net_gains(bytes log, int players, int book_size):
    """How many cards each hand gains over a log, and then the deck."""
    cdef int gains[MAX_SEATS + 1]
    cdef int index
    cdef Event event
    memset(gains, 0, sizeof(gains))
    for index in range(length_of(log)):
        event = events_of(log)[index]
        if event.kind == LAY:
            gains[event.seat] -= book_size
        else:
            gains[event.seat] += event.count
            gains[event.target if event.kind == HIT else players] -= event.count
    return [gains[index] for index in range(players + 1)]


def first_asker(bytes log, int otherwise):
    cdef int index
    for index in range(length_of(log)):
        if is_ask(events_of(log)[index]):
            return events_of(log)[index].seat
    return otherwise
