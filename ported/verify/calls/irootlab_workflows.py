"""The calls of IRootLab's blocks around the tree."""

from ported.verify.call import FixtureCall

CALLS: list[FixtureCall] = []
