"""The split search: list or screen the cuts, then have a learner score them exactly."""

from ported._base.checks import Array
from ported.criteria.shapes import Impurity, Score
from ported.tree.column_choice import Draw
from ported.tree.concave import Concave
from ported.tree.cuts import Cuts, Scored
from ported.tree.frontier import Frontier
from ported.tree.listing import Judge, Spans, each_batch
from ported.tree.quick.screen import Objective, Screen
from ported.tree.sample import Sample
from ported.tree.stretches import Stretches
from ported.tree.weighing import RowWeights


class CutSearch:
    """Searches the nodes of one fit with one score."""

    def __init__(
        self, sample: Sample, score: Score, class_scale: Array | None = None, is_ratio: bool = False
    ) -> None:
        """`class_scale` multiplies each class's mass; the sample then has no weights.

        `is_ratio` says that objectives will have `parents`.
        """
        self.row_weights = RowWeights(sample)
        self._class_scale = class_scale
        form = score.screen_form()
        self.screen = Screen.make(form, sample, self.row_weights, class_scale, is_ratio)
        self._concave = None
        if isinstance(score, Impurity) and score.concave and class_scale is None:
            self._concave = Concave(score, sample.class_count, self.row_weights)

    def stretches(self, nodes: Frontier, draw: Draw | None = None) -> Stretches:
        """Return what the nodes hold of every column, or of those drawn."""
        return nodes.layout.stretches(nodes, self.row_weights.weigh(nodes), draw)

    def run(
        self,
        nodes: Frontier,
        stretches: Stretches,
        objective: Objective,
        judge: Judge,
        per_column: bool = False,
        screened: bool = True,
    ) -> Scored:
        """Show `judge` every cut that could be best, in batches, and return what it kept."""

        def scaled(cuts: Cuts, left: Array, right: Array) -> Scored:
            if self._class_scale is not None:
                left *= self._class_scale
                right *= self._class_scale
            return judge(cuts, left, right)

        if screened and self.screen is not None and self.screen.can_bound(objective):
            cuts = self.screen.contenders(nodes, stretches, objective, per_column).cuts
            return Scored.join(each_batch(stretches, cuts, scaled))
        spans = Spans.of(objective.windows(nodes, stretches))
        if screened and self._concave and objective.is_plain and not per_column:
            spans = self._concave.promising(nodes, stretches, spans)
        return spans.judged(stretches, scaled, nodes.workers)
