"""From an author's methods to machine code.

translate.py rewrites them as a Program of plain functions over the flat record. build.py has Numba
compile that in a process of its own, on the types and primitives beside it. cache.py keeps and
loads the result, so that a process which plays the game never imports Numba.
"""
