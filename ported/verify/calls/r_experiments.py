"""The calls of R's random numbers, and of caret's folds and scores."""

from ported.verify.call import FixtureCall

CALLS: list[FixtureCall] = []
