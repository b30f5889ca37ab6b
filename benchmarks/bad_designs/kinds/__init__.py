"""One module for each kind of bad design. A new file here is a new kind, named after the file.

It defines `make(case, severe) -> str`, which returns HTML. `case` is a `benchmarks.bad_designs.making.Case`.
A kind that the checks were not fitted to sets `HELD_OUT = True`, and is reported apart.
"""
