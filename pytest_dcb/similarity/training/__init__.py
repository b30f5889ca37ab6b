"""Trains and validates an encoder's map, on pages that are edited in the browser.

A nuisance edit, such as new wording or colours, leaves the design the same. A structural edit changes it.
"""
