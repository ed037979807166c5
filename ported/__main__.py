"""`python -m ported`."""

from ported.cli import run

run()
