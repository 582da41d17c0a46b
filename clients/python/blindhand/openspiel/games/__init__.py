"""These custom games take their rules from OpenSpiel, and add views and determinizations.

They play the variants that the library has no rules for. Every engine serves them, as
`openspiel-hearts` and so on. engine/loading.py imports one only when its game is asked for.
"""
