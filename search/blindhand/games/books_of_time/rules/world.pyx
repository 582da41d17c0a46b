"""The enums of world.pxd, for Python."""
