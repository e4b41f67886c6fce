"""Choose the interpretation that a failing program was written for, from what it does."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .probes import INSEPARABLE, MAIN_PROBES, NEEDS_BIAS, TWO_SAMPLES, find_errors
from .rule import CheckedUpdate
from .trials import Interpretation, Trials


@dataclass
class Evidence:
    """The observations about one interpretation. Each method is a reason to prefer it."""

    trials: Trials
    interpretation: Interpretation

    @property
    def traces(self) -> list[list[CheckedUpdate]]:
        probes = [*MAIN_PROBES[:3], INSEPARABLE]
        return [self.trials.list_updates(probe, self.interpretation) for probe in probes]

    @property
    def updates(self) -> list[CheckedUpdate]:
        return [*trace for trace in self.traces]

    def can_learn(self) -> bool:
        return all(self.trials.can_learn(probe, self.interpretation) for probe in MAIN_PROBES)

    def has_working_step(self) -> bool:
        return bool(self.interpretation.layout.step) and self.can_learn()

    def matches_rule(self) -> bool:
        return self.uses_both_labels() and not any(update.fault for update in self.updates)

    def has_first_update_along_a_sample(self) -> bool:
        return any(self.traces) and all(trace[0].rate for trace in self.traces if trace)

    def has_one_line_for_w(self) -> bool:
        return any(self.traces) and all(len(set(u.update.w_lines)) == 1 for u in self.updates)

    def has_changing_bias(self) -> bool:
        return any(u.update.before[2] != u.update.after[2] for u in self.updates)

    def can_converge(self) -> bool:
        trace = self.trials.list_updates(TWO_SAMPLES, self.interpretation)
        return 0 < len(trace) < 4 and not find_errors(trace[-1].update.after, TWO_SAMPLES)

    def uses_both_labels(self) -> bool:
        return {update.label for update in self.updates} >= {-1, 1}

    def uses_one_rate(self) -> bool:
        return len({f"{abs(update.rate):.4g}" for update in self.updates if update.rate}) == 1

    def matches_predictions(self) -> bool:
        """Compare w and b with `predict` or, without it, with the samples chosen for updates."""
        if not self.trials.matches_predict(self.interpretation):
            return False
        return len(self.updates) >= 20 and all(update.was_mistake for update in self.updates)


PREFERENCES: list[Callable[[Evidence], bool]] = [  # the strongest first
    Evidence.can_learn,
    Evidence.matches_rule,
    Evidence.has_first_update_along_a_sample,
    Evidence.has_one_line_for_w,
    Evidence.has_changing_bias,
    Evidence.can_converge,
    Evidence.uses_both_labels,
    Evidence.uses_one_rate,
    Evidence.matches_predictions,
]


def choose_interpretation(trials: Trials, interpretations: list[Interpretation]) -> Interpretation:
    """Apply each preference in turn. Of those that remain, take the one that ran furthest."""
    candidates = []
    for interpretation in interpretations:
        evidence = Evidence(trials, interpretation)
        is_threshold = interpretation.layout.bias_sign == -1 or interpretation.layout.step
        reasons = evidence.matches_rule, evidence.matches_predictions, evidence.has_working_step
        if not is_threshold or any(holds() for holds in reasons):
            candidates.append(evidence)
    for preference in PREFERENCES:
        if len(candidates) > 1:
            candidates = list(filter(preference, candidates)) or candidates

    def measure_progress(evidence: Evidence) -> float:
        execution = trials.run_probe(NEEDS_BIAS, evidence.interpretation.convention).execution
        return len(execution.line_counts) if execution.exception else np.inf

    return max(candidates, key=measure_progress).interpretation
