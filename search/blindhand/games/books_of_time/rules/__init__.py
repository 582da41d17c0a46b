"""The rules, compiled. Start at world.pxd; state.pyx is the way in from Python."""
