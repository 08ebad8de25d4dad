"""The solver's one source, in Cython's pure-Python mode. Start reading at `simulation.py`.

These files run as they are. setup.py also joins them into the extension `physics._compiled`, so
their top-level names must all differ, and `sqrt` is all that they may take from `math`.
"""
