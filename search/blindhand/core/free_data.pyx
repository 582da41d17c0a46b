"""JSON data to and from the binary form of protobuf's Value.

Going through a Value's messages in Python takes thirty times as long.
"""

cimport cython
from libc.math cimport fabs, floor, isfinite
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from blindhand.core.errors import InvalidArgumentError

cdef enum:  # tags, each a field's number and its wire type
    NULL_VALUE = 0x08
    NUMBER = 0x11
    TEXT = 0x1A
    TRUTH = 0x20
    OBJECT = 0x2A
    LIST = 0x32
    MEMBER = 0x0A  # an item of a list, an entry of an object, or that entry's key
    ENTRYS_VALUE = 0x12

cdef enum:  # wire types
    VARINT = 0
    DOUBLE = 1
    SIZED = 2

cdef double LARGEST_WHOLE = 2.0 ** 53


def decode(bytes wire, int depth, bint is_struct=False):
    """Gives the data, with sorted keys and whole numbers as int, and whether it is all JSON.

    It is not if a number is not finite, or if it is nested more than `depth` deep.
    """
    cdef Reader reader = Reader()
    reader.at, reader.is_json = wire, True
    cdef const char* end = reader.at + len(wire)
    data = reader.read_object(end, depth) if is_struct else reader.read_value(end, depth)
    return data, reader.is_json


def encode(data, int depth, plain):
    """`plain` turns all that is not plainly JSON into what is, or refuses it."""
    cdef Writer writer = Writer()
    writer.space, writer.plain = bytearray(1024), plain
    writer.write_value(data, depth)
    return bytes(writer.space[len(writer.space) - writer.size:])


@cython.final
cdef class Reader:
    cdef const char* at
    cdef uint64_t number  # of the last field, if it was a varint
    cdef bint is_json

    cdef inline uint64_t read_varint(self, const char* end) noexcept:
        cdef uint64_t value = 0
        cdef int shift = 0
        while self.at < end and shift < 64:
            value |= <uint64_t>(self.at[0] & 0x7F) << shift
            self.at, shift = self.at + 1, shift + 7
            if not self.at[-1] & 0x80:
                break
        return value

    cdef inline const char* open_field(self, const char* end, uint64_t* tag) noexcept:
        """Moves on to a field's content, and gives where that ends."""
        cdef uint64_t size = 0
        tag[0] = self.read_varint(end)
        if tag[0] & 7 == VARINT:
            self.number = self.read_varint(end)
        elif tag[0] & 7 == SIZED:
            size = self.read_varint(end)
        else:
            size = 8 if tag[0] & 7 == DOUBLE else 4
        if size > <uint64_t>(end - self.at):
            tag[0], size = 0, end - self.at
        return self.at + size

    cdef object read_value(self, const char* end, int depth):
        cdef const char* stop
        cdef uint64_t tag
        cdef double number
        data = None
        while self.at < end:
            stop = self.open_field(end, &tag)
            self.is_json &= depth >= 0
            if tag == TEXT:
                data = self.at[:stop - self.at].decode("utf-8")
            elif tag == NUMBER:
                memcpy(&number, self.at, 8)
                self.is_json &= isfinite(number) != 0
                data = number
                if fabs(number) <= LARGEST_WHOLE and number == floor(number):
                    data = <int64_t>number
            elif tag == TRUTH:
                data = self.number != 0
            elif tag == OBJECT:
                data = self.read_object(stop, depth) if depth >= 0 else {}
            elif tag == LIST:
                data = self.read_list(stop, depth) if depth >= 0 else []
            self.at = stop
        return data

    cdef list read_list(self, const char* end, int depth):
        cdef const char* stop
        cdef uint64_t tag
        items = []
        while self.at < end:
            stop = self.open_field(end, &tag)
            if tag == MEMBER:
                items.append(self.read_value(stop, depth - 1))
            self.at = stop
        return items

    cdef dict read_object(self, const char* end, int depth):
        cdef const char* entrys_end
        cdef const char* stop
        cdef uint64_t tag
        entries = {}
        while self.at < end:
            entrys_end, key, item = self.open_field(end, &tag), "", None
            if tag == MEMBER:
                while self.at < entrys_end:
                    stop = self.open_field(entrys_end, &tag)
                    if tag == MEMBER:
                        key = self.at[:stop - self.at].decode("utf-8")
                    elif tag == ENTRYS_VALUE:
                        item = self.read_value(stop, depth - 1)
                    self.at = stop
                entries[key] = item
            self.at = entrys_end
        return {key: entries[key] for key in sorted(entries)}


@cython.final
cdef class Writer:
    """It writes from the end, so that a part's size is known when its head is due."""

    cdef bytearray space
    cdef Py_ssize_t size
    cdef object plain

    cdef int put(self, const void* content, Py_ssize_t size) except -1:
        if self.size + size > len(self.space):
            self.space = bytearray(self.size + size) + self.space
        self.size += size
        memcpy(<char*>self.space + len(self.space) - self.size, content, size)

    cdef int put_head(self, unsigned char tag, uint64_t number) except -1:
        cdef unsigned char head[11]
        cdef int size = 1
        head[0] = tag
        while number >= 0x80:
            head[size], number, size = number & 0x7F | 0x80, number >> 7, size + 1
        head[size] = number
        self.put(head, size + 1)

    cdef int put_text(self, unsigned char tag, str text) except -1:
        cdef bytes encoded = text.encode()
        self.put(<const char*>encoded, len(encoded))
        self.put_head(tag, len(encoded))

    cdef int write_value(self, data, int depth) except -1:
        cdef Py_ssize_t start = self.size, mark
        cdef unsigned char tag = NUMBER
        cdef double number
        if not is_plain(data):
            data = self.plain(data)
        if type(data) is str:
            self.put_text(TEXT, data)
        elif data is None or type(data) is bool:
            self.put_head(NULL_VALUE if data is None else TRUTH, data is True)
        elif type(data) is not list and type(data) is not dict:
            number = data
            self.put(&number, 8)
            self.put(&tag, 1)
        elif depth == 0:
            raise InvalidArgumentError("", "nested too deeply")
        elif type(data) is list:
            for item in reversed(<list>data):
                mark = self.size
                self.write_value(item, depth - 1)
                self.put_head(MEMBER, self.size - mark)
            self.put_head(LIST, self.size - start)
        else:
            for key, item in (<dict>data).items():
                mark = self.size
                self.write_value(item, depth - 1)
                self.put_head(ENTRYS_VALUE, self.size - mark)
                self.put_text(MEMBER, key)
                self.put_head(MEMBER, self.size - mark)
            self.put_head(OBJECT, self.size - start)


cdef bint is_plain(data) except -1:
    if type(data) is str:
        return data.isascii()
    if type(data) is int:
        return -LARGEST_WHOLE <= data <= LARGEST_WHOLE
    if type(data) is dict:
        for key in <dict>data:
            if type(key) is not str or not key.isascii():
                return False
        return True
    return data is None or type(data) is bool or type(data) is list
