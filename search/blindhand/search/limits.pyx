"""What ends a search."""

cimport cython


class OutOfTimeError(Exception):
    """Slow rules raise this to give up a playout at the deadline."""


@cython.final
cdef class StopFlag:
    """Set from any thread, it stops a search within one playout."""

    def set(self):
        raise_flag(&self.flag)

    def is_set(self):
        return read_flag(&self.flag)
