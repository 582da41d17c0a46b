"""This bridge lets blindhand play in OpenSpiel, and serves its games. It needs that extra."""

try:
    from blindhand.openspiel.bot import BlindhandBot
    from blindhand.openspiel.native_opponent import simple_gin_rummy
    from blindhand.openspiel.opponent import ismcts
except ModuleNotFoundError as error:
    if error.name != "pyspiel":
        raise
    raise ModuleNotFoundError(
        "OpenSpiel is not installed: install blindhand with its [openspiel] extra", name="pyspiel"
    ) from None

__all__ = ["BlindhandBot", "ismcts", "simple_gin_rummy"]
