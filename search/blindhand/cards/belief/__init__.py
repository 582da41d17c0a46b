"""The worlds that fit what one seat has seen, found from the rules alone.

A world is a script: the card of each event, and each secret move. The rules replay it, and it fits
if the seat would have seen the same. witness.pyx finds a first script, and sampler.pyx walks on.
"""
