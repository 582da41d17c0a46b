"""The record of a card game's state, which world.pxd describes. The compiler gets its offsets."""

cdef World world
cdef Pile pile
cdef Workspace* space = <Workspace*>&world  # only for its offsets


cdef object offset(const void* member, const void* start):
    return <const char*>member - <const char*>start


OFFSETS = {
    "acts": offset(&world.acts, &world),
    "workspace": offset(&world.workspace, &world),
    "is_tracked": offset(&world.is_tracked, &world),
    "fuel": offset(&world.fuel, &world),
    "fault": offset(&world.fault, &world),
    "loop": offset(&world.loop, &world),
    "players": offset(&world.players, &world),
    "is_read_only": offset(&world.is_read_only, &world),
    "secrets_read": offset(&world.secrets_read, &world),
    "piles": offset(world.piles, &world),
    "offers_made": offset(&space.offers_made, space),
    "moves": offset(&space.moves, space),
    "first_code": offset(&space.offers[0].first.code, space),
    "first_move": offset(&space.offers[0].move, space),
    "first_bits": offset(&space.offers[0].bits, space),
    "size": offset(&pile.size, &pile),
    "read": offset(&pile.read, &pile),
}
PILE_BYTES = sizeof(Pile)
