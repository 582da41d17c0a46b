"""Keeping the process small, whatever it is sent."""

import ctypes
import platform

from google.protobuf.message import Message

from blindhand.core.errors import InvalidArgumentError

BYTES_A_PART = 12
"""A request may have one message, list or text for this many bytes of the size limit."""

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_VARINT, _SIZED = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}  # by wire type


def return_large_blocks() -> None:
    """Left alone, glibc keeps for each thread the most that it has ever needed."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 2**20)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**22)
        libc.mallopt(_M_ARENA_MAX, 1)  # searches allocate nothing, so threads lose little by it


def check_parts(body: bytes, kind: type[Message], is_json: bool, most: int) -> None:
    """Two bytes can stand for a message that takes 130 once parsed, so count before parsing."""
    if len(body) <= most:
        return
    count = body.count(b"{") + body.count(b"[") if is_json else _count(body, kind, most)
    if count > most:
        raise InvalidArgumentError("", f"the request has more than {most:,} parts")


def _count(body: bytes, kind: type[Message], most: int) -> int:
    """The messages and texts in protobuf's binary form, until there are more than `most`."""
    count, unread = 0, [(kind.DESCRIPTOR, 0, len(body))]
    try:
        while unread:
            descriptor, at, end = unread.pop()
            while at < end and count <= most:
                tag, at = _varint(body, at)
                if tag & 7 == _VARINT:
                    _, at = _varint(body, at)
                elif tag & 7 == _SIZED:
                    size, start = _varint(body, at)
                    count, at = count + 1, start + size
                    field = descriptor.fields_by_number.get(tag >> 3)
                    if size and field and field.message_type:
                        unread.append((field.message_type, start, at))
                else:
                    at += _FIXED_SIZES[tag & 7]
            if at > end:
                raise IndexError(at)
    except (LookupError, OverflowError):
        raise InvalidArgumentError("", "not in protobuf's binary form") from None
    return count


def _varint(body: bytes, at: int) -> tuple[int, int]:
    """Its value, and where it ends."""
    if body[at] < 128:
        return body[at], at + 1
    value = 0
    for index, byte in enumerate(body[at : at + 10]):
        value |= (byte & 127) << 7 * index
        if byte < 128:
            return value, at + index + 1
    raise IndexError(at)
