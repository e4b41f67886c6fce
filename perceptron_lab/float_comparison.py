"""The last line of `table`: train again in floating point, and say where that run differs."""

import io
from array import array
from contextlib import redirect_stdout
from copy import copy
from itertools import batched, zip_longest

import numpy as np

from .exact import PaperArithmetic
from .pairs import Weights
lazy from .checker.contract import preserve_state


class FloatComparison:
    """Create this before training on paper, and then record each of that run's updates."""

    def __init__(self, paper: PaperArithmetic) -> None:
        self.paper, self.model = paper, paper.model
        self.updates = array("d")  # the epoch, the row and a checksum of each
        scales = np.append(paper.w_scale, paper.b_scale)
        coefficients = np.sqrt(np.arange(2.0, 2 + len(scales))) / np.where(scales, scales, 1)
        self.w_coefficients, self.b_coefficients = np.split(coefficients, [paper.w_scale.size])
        self.initial_random_state = np.random.get_state()
        with preserve_state(self.model):
            self.initial_state = dict(vars(self.model))

    def compute_checksum(self, weights: Weights) -> float:
        b_part = self.b_coefficients.dot(weights.b).item()
        return float(self.w_coefficients.dot(weights.w.ravel())) + b_part

    def matches_checksum(self, checksum: float, weights: Weights) -> bool:
        return not abs(checksum - self.compute_checksum(weights)) > 1e-7 * (1 + abs(checksum))

    def record_update(self, epoch: int, row: int, weights: Weights) -> None:
        self.updates.extend((epoch, row, self.compute_checksum(weights)))

    def describe_difference(self) -> str:
        """Return "" if floating point makes the same updates, and ends at the same weights."""
        if not self.paper.may_differ:
            return ""
        model, random_state = self.model, np.random.get_state()
        final_checksum = self.compute_checksum(Weights(model.w, model.b))
        try:
            with preserve_state(model), redirect_stdout(io.StringIO()):  # an edit may print
                model.__dict__ = self.initial_state
                np.random.set_state(self.initial_random_state)
                difference = self._compare_updates()
                if not difference and not self.matches_checksum(
                    final_checksum, Weights(model.w, model.b)
                ):
                    difference = "makes the same updates, but keeps other weights"  # in a pocket
        finally:
            np.random.set_state(random_state)
        advice = "as your program may. To list that run, pass exact=False."
        return difference and f"Floating point {difference}, {advice}"

    def _compare_updates(self) -> str:
        model, paper = self.model, self.paper
        before = Weights(model.w.copy(), copy(model.b))
        float_rows = model.learn(paper.X, paper.y, model.max_iter)
        for update, row in zip_longest(batched(self.updates, 3, strict=True), float_rows):
            visits = [] if row is None else [(model.n_iter_ - 1, row)]
            if update:
                visits.append((int(update[0]), int(update[1])))
            after = Weights(model.w.copy(), copy(model.b))
            is_same_visit = len(visits) == 2 and visits[0] == visits[1]
            if not (update and is_same_visit and self.matches_checksum(update[2], after)):
                return f"decides {self._locate_visit(visits, before)} differently"
            before = after
        return ""

    def _locate_visit(self, visits: list[tuple[int, int]], weights: Weights) -> str:
        """Of the two runs' next updates, the earlier one is where they differ."""
        model, paper = self.model, self.paper
        epoch = min(visits)[0]
        rows = sorted(row for visit_epoch, row in visits if visit_epoch == epoch)
        if model.order == "random_mistake" or rows[0] == -1:  # all rows are compared at once
            float_scores = paper.compute_float_scores(paper.X, weights)
            exact_scores = paper.compute_scores(paper.X, weights)
            mistakes = [model.find_mistakes(paper.y, z) for z in (float_scores, exact_scores)]
            rows = np.setxor1d(*mistakes).tolist() or rows
        elif model.order == "shuffle" and len(rows) > 1:
            rows.sort(key=model.permutation_.tolist().index)
        return f"pass {epoch + 1}, row {rows[0]}" if rows[0] >= 0 else f"pass {epoch + 1}"
