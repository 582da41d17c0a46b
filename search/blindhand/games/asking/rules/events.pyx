"""The constants of events.pxd, for Python."""

EVENT_SIZE = sizeof(Event)
MOST_CARDS = MAX_CARDS
