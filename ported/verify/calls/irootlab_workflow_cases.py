"""Random cases for IRootLab's blocks, for live runs."""

from typing import Any

import numpy as np
from numpy.random import Generator

from ported.verify.call import Args
from ported.verify.calls.random_cases import pick

_LABELS = ["b|T", "a|N", "b|N", "C|T", "a|T"]


def _flag(rng: Generator) -> int:
    return pick(rng, 0, 1)


def _object(name: str, **settings: Any) -> Args:
    return {"block": name, "settings": settings}


def _study(rng: Generator, width: int, is_tidy: bool = True) -> Args:
    """Spectra of a few classes in shuffled groups. Untidy ones have outliers and mixed groups."""
    labels = rng.permutation(_LABELS)[: rng.integers(2, 5)]
    group_count = len(labels) * rng.integers(3, 6) + rng.integers(3)
    groups = rng.permutation(np.arange(group_count).repeat(rng.integers(1, 6, group_count)))
    classes = groups % len(labels)
    X = 2 + rng.normal(0, 0.3, (len(labels), width))[classes] + rng.random((len(groups), width))
    if not is_tidy:
        classes[rng.integers(len(classes), size=3)] = rng.integers(-2, len(labels), 3)
    return {
        "X": X,
        "classes": classes,
        "classlabels": labels,
        "fea_x": np.linspace(1800, 900, width),
        "groupcodes": [f"{'pP'[group % 2]}{group}" for group in groups],
        "obsnames": [f"s{row}" for row in range(len(groups))],
    }


def _preprocessing(rng: Generator, width: int) -> Args:
    ranges = np.sort(rng.uniform(850, 1850, (rng.integers(1, 3), 2)))[:, ::-1]
    porder = pick(rng, 2, 3, 4)
    return pick(
        rng,
        _object("fsel", v=ranges, v_type="rx", flag_complement=_flag(rng)),
        _object("fsel", v=rng.integers(1, width + 1, pick(rng, 2, 5)), flag_complement=_flag(rng)),
        _object("fsel", v=rng.integers(1, width + 1, 2), v_type="ri"),
        _object("fsel", v=rng.uniform(800, 1900, 4), v_type="x"),
        _object("pre_bc_rubber", flag_trim=_flag(rng)),
        _object("pre_diff_sg", order=pick(rng, 1, 2), porder=porder, ncoeff=pick(rng, 5, 7, 9)),
        _object("pre_norm", types="".join(rng.choice(list("anv1cs"), pick(rng, 1, 2), False))),
        _object("pre_norm", types="v", idxs_fea=rng.integers(1, width + 1, 3)),
        _object(pick(rng, "pre_norm_vector", "pre_norm_amide1", "pre_norm_meanc", "pre_norm_std")),
    )


def _learning(rng: Generator) -> Args:
    pca = _object("fcon_pca", no_factors=rng.integers(1, 5))
    return pick(rng, _object("pre_meanc"), _object("pre_std"), pca, pca)


def _generator(rng: Generator, is_tidy: bool = True) -> Args:
    shared = {
        "randomseed": rng.integers(1, 2**32),
        "flag_group": _flag(rng),
        "flag_perclass": _flag(rng),
        "no_reps": rng.integers(2, 4 if is_tidy else 9),
    }
    bites = rng.dirichlet([2] * (2 if is_tidy else rng.integers(2, 5)))[: pick(rng, 2, 2, 3)]
    kind = pick(rng, "simple", "balanced" if shared["flag_perclass"] or not is_tidy else "simple")
    leave_one_out = int(not is_tidy and rng.random() < 0.3)
    return pick(
        rng,
        _object("sgs_crossval", flag_autoreduce=_flag(rng), flag_loo=leave_one_out, **shared),
        _object("sgs_crossval", **shared),
        _object(
            "sgs_randsub", bites=np.maximum(np.floor(20 * bites), 0.2) / 20, type=kind, **shared
        ),
        _object("sgs_randsub", bites_fixed=[2, 1], type="fixed", **shared),
    )


def _classifier(rng: Generator) -> Args:
    criterion = _object(pick(rng, "fsgt_infgain", "fsgt_fisher"))
    tree = _object("clssr_tree", fsgt=criterion, no_levels_max=rng.integers(2, 5))
    sample = _object("sgs_randsub", bites=0.6, no_reps=3, randomseed=rng.integers(1, 10**6))
    weights = pick(rng, None, rng.integers(1, 5, 3))
    esag = _object("esag_linear1", weights=weights, threshold=pick(rng, 0, 0.71))
    return pick(
        rng,
        tree,
        _object("block_cascade", blocks=[_learning(rng), tree]),
        _object("aggr_bag", block_mold=tree, sgs=sample, esag=esag),
    )


def _per_group(rng: Generator) -> Args:
    vote = _object("grag_classes_vote", decisionthreshold=pick(rng, 0, 0.6))
    votes = _object("block_cascade", blocks=[_object("decider"), vote])
    return pick(rng, _object("cascade_gragdecider"), votes)


def blocks(rng: Generator) -> Args:
    width = int(rng.integers(12, 30))
    use = _study(rng, width, is_tidy=rng.random() < 0.6)
    rows = len(use["X"])
    if rng.random() < 0.6:
        step = pick(
            rng,
            *(_preprocessing(rng, width) for _ in range(8)),
            _object(
                "map_rows", idxs=pick(rng, rng.integers(1, rows + 1, 4), rng.random(rows) < 0.5)
            ),
            _object("select_features", idxs=rng.integers(1, width + 1, 3)),
            _object("data_select_hierarchy", hierarchy=pick(rng, 0, 1, 2, 3, [2, 1])),
            _object(pick(rng, "grag_mean", "grag_classes_first", "grag_classes_vote")),
        )
        return {"blocks": [step], "use": use}
    classifier = _classifier(rng)
    steps = pick(rng, [_learning(rng)], [classifier], [classifier, _per_group(rng)])
    return {"blocks": steps, "use": use, "train": _study(rng, width)}


def sgs(rng: Generator) -> Args:
    data = _study(rng, 1, is_tidy=rng.random() < 0.7)
    return {"sgs": _generator(rng, is_tidy=False), "data": data, "parts": rng.random() < 0.3}


def estlog(rng: Generator) -> Args:
    def decided(rows: int, lowest: int) -> Args:
        labels = rng.permutation(_LABELS[:4])[: rng.integers(2, 5)]
        classes = rng.integers(lowest, len(labels), rows)
        return {"X": np.ones((rows, 1)), "classes": classes, "classlabels": labels}

    listed, sizes = _LABELS[: rng.integers(2, 5)], rng.integers(2, 20, rng.integers(1, 5))
    settings = pick(rng, {}, {}, {"flag_inc_t": 0}, {"ratemode": 1, "idx_rate": 2})
    estlabels = pick(rng, listed, listed, listed, rng.permutation(listed))
    return {
        "log": _object("estlog_classxclass", testlabels=listed, estlabels=estlabels, **settings),
        "est": [decided(rows, pick(rng, 0, -1, -2)) for rows in sizes],
        "ds_test": [decided(rows, pick(rng, 0, 0, -1)) for rows in sizes],
    }


def rater(rng: Generator) -> Args:
    width = int(rng.integers(12, 20))
    settings = pick(
        rng,
        {},
        {"postpr_est": _object("decider", decisionthreshold=0.71)},
        {"postpr_est": _per_group(rng), "postpr_test": _object("grag_classes_first")},
    )
    args: Args = {"data": _study(rng, width)}
    if rng.random() < 0.2:
        args["test"] = _study(rng, width)
    else:
        settings["sgs"], args["prepare"] = _generator(rng), [_preprocessing(rng, width)]
    return {"rater": _object("rater", clssr=_classifier(rng), **settings)} | args
