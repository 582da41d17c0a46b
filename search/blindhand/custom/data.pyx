"""Copying and hashing JSON data, as the search does at every playout."""

from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.stdint cimport uint8_t, uint64_t

from blindhand.search.rng cimport scramble

import copy

cdef int DEEPEST = 100  # data that holds itself would overflow the C stack


cdef inline bint is_scalar(object data) noexcept:
    return type(data) is str or type(data) is int or data is None or type(data) is bool


cpdef object copy_data(object data, int depth=0):
    """A deep copy in which no two parts are the same object, as after a trip through JSON."""
    cdef list items
    cdef dict fields
    cdef Py_ssize_t index
    if depth > DEEPEST:
        raise RecursionError("the state is nested too deeply, or holds itself")
    if type(data) is list:
        items = (<list>data)[:]
        for index in range(len(items)):
            if not is_scalar(items[index]):
                items[index] = copy_data(items[index], depth + 1)
        return items
    if type(data) is dict:
        fields = (<dict>data).copy()
        for key, item in (<dict>data).items():
            if not is_scalar(item):
                fields[key] = copy_data(item, depth + 1)
        return fields
    if type(data) is tuple:
        return tuple([copy_data(item, depth + 1) for item in <tuple>data])
    return data if is_scalar(data) or type(data) is float else copy.deepcopy(data)


cpdef object copy_as_sent(object data, int depth=0):
    """A quick copy of sound JSON data, in the form that json_data.as_json gives."""
    if is_scalar(data):
        return data
    if depth > DEEPEST:
        raise RecursionError("the view is nested too deeply, or holds itself")
    if isinstance(data, (list, tuple)):
        return [copy_as_sent(item, depth + 1) for item in data]
    if isinstance(data, dict):
        return {key: copy_as_sent(data[key], depth + 1) for key in sorted(data)}
    return int(data) if isinstance(data, float) and data.is_integer() else data


cdef uint64_t hash_text(object text) except? 0:
    """FNV-1a. Python's own hash of a string differs between processes."""
    cdef Py_ssize_t index, size
    cdef const uint8_t* letters = <const uint8_t*>PyUnicode_AsUTF8AndSize(text, &size)
    cdef uint64_t hashed = 0xCBF29CE484222325ULL
    for index in range(size):
        hashed = (hashed ^ letters[index]) * 0x100000001B3ULL
    return hashed


cpdef uint64_t hash_data(object data, int depth=0) except? 0:
    """The same in every process, and in whatever order a dict was filled."""
    cdef uint64_t hashed = 1
    if isinstance(data, str):
        return hash_text(data)
    if data is None:
        return 0x6E756C6C
    if depth > DEEPEST:
        raise RecursionError("the view is nested too deeply, or holds itself")
    if isinstance(data, (list, tuple)):
        for item in data:
            hashed = scramble(hashed + hash_data(item, depth + 1))
        return hashed
    if isinstance(data, dict):
        for key, item in (<dict>data).items():
            hashed += scramble(hash_data(key, depth + 1) + 3 * hash_data(item, depth + 1))
        return hashed
    if isinstance(data, int):  # Python hashes -1 as it does -2
        return <uint64_t>hash(data) + 7 * <uint64_t><bint>(data == -1)
    return <uint64_t>hash(data)
