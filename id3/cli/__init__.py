"""The `id3` command: a door to the library, with no logic of trees of its own.

What needs NumPy is imported inside the commands that use it, so the others start quickly.
"""

from id3.cli.program import main

__all__ = ["main"]
