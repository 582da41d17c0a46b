"""These custom games take their rules from OpenSpiel, and add views and determinizations.

Every engine serves them, as `openspiel-hearts` and so on. custom/loading.py names these modules as
text, and imports one only when its game is asked for.
"""
