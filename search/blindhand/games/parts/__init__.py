"""These parts add to the core in game.py, and a game takes only those that it needs.

A part is a subclass of Game, Position or Belief. A game inherits from it in place of the core
class, and callers find it with `isinstance`.

    advice       hints give reasons and odds, and listed moves have previews
    components   the game is played with decks or component sets that are loaded from files
    fitting      the game has networks to fit, and features for other learners
    logs         a state has a public log, which may be faulty or follow house rules
    real_table   a view can be played on, since the caller says which cards came to light
    turns        one turn is several decisions, which are planned and reviewed together
"""
