"""The built-in criteria. They use only `ported.plugin`, and load as any plugin's do."""


def ported_criteria() -> list[object]:
    from ported_criteria import entropies, fisher, infgain, maxentr, scores

    return [*entropies.CRITERIA, *scores.CRITERIA, maxentr.TEST, infgain.TEST, fisher.TEST]
