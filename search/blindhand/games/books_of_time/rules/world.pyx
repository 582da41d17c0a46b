"""The enums and move codes of world.pxd, for Python."""


cdef list KINDS = [<MoveKind>kind for kind in range(MOVE_KINDS)]


def split(Move move):
    """A move's kind and argument."""
    return KINDS[kind_of(move)], argument_of(move)


def pack(int kind, int argument):
    return make_move(kind, argument)
