"""Fixtures recorded from the originals, and the drivers that record them."""
