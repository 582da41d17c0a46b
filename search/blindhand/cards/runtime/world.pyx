"""The record of a card game's state, which world.pxd describes. The compiler gets its offsets."""

cdef World world
cdef Pile pile


cdef object offset(const void* member, const void* start):
    return <const char*>member - <const char*>start


OFFSETS = {
    "acts": offset(&world.acts, &world),
    "fuel": offset(&world.fuel, &world),
    "fault": offset(&world.fault, &world),
    "loop": offset(&world.loop, &world),
    "players": offset(&world.players, &world),
    "is_read_only": offset(&world.is_read_only, &world),
    "secrets_read": offset(&world.secrets_read, &world),
    "piles": offset(world.piles, &world),
    "size": offset(&pile.size, &pile),
    "shows_top": offset(&pile.shows_top, &pile),
    "read": offset(&pile.read, &pile),
}
PILE_BYTES = sizeof(Pile)
