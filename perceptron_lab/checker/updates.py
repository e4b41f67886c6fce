"""Describe a student's traced updates, for the report."""

import numpy as np

from ..messages import format_columns, format_values
from .probes import Probe
from .result_parsing import Layout
from .rule import CheckedUpdate, get_own_weights
from .trials import Interpretation

MAX_LISTED_UPDATES = 6
FOLLOWS_RULE = "Its traced updates follow the rule."
NOT_TRACED = "No update of w was traced"


def format_updates(
    updates: list[CheckedUpdate], probe: Probe, interpretation: Interpretation
) -> str:
    """Return a table of the first updates, or of those that lead to the first faulty one."""
    if not updates:
        return f"{NOT_TRACED}."
    convention, layout = interpretation
    fault_index = next((index for index, each in enumerate(updates) if each.fault), -1)
    stop = max(MAX_LISTED_UPDATES, fault_index + 1)
    start = stop - MAX_LISTED_UPDATES
    bias_name = "b" if layout.bias_sign == 1 else "threshold"
    rows: list[list[object]] = [["update", "row", "x", "y", "score", "w", bias_name, ""]]
    weights = get_own_weights(updates[start].update.before, layout)
    rows.append([start or "start", "", "", "", "", *map(format_values, weights), ""])
    for index, each in list(enumerate(updates))[start:stop]:
        cells = ["batch" if each.rate else "?", "", "", ""]
        if each.row >= 0:
            *x, label = probe[each.row]
            z = each.update.before @ [*x, 1] + layout.step
            y = 1 if label > 0 else convention.negative_label
            cells = [str(each.row), format_values(x), str(y), format_values(round(float(z), 12))]
        weights = get_own_weights(each.update.after, layout)
        mark = "<- breaks the rule" if index == fault_index else ""
        rows.append([index + 1, *cells, *map(format_values, weights), mark])
    return format_columns(rows)


def describe_rule(updates: list[CheckedUpdate], layout: Layout) -> str:
    """Return one statement of how the updates of passing code compare with the rule."""
    if not updates:
        return f"{NOT_TRACED}, so only the result was tested."
    if fault := next((each.fault for each in updates if each.fault), None):
        return f"Its traced updates differ from the rule, perhaps on purpose. {fault.observation}"
    differences = []
    bias_rate = max(each.bias_rate for each in updates)
    change_count = max(each.update.b_change_count for each in updates)
    if bias_rate and abs(bias_rate - 1) > 1e-3:
        differences.append(f"b changes by {bias_rate:.4g} times the rule's amount")
        if change_count == 2:
            differences[-1] += ", in 2 steps: once per feature"
    if layout.step:
        differences.append(f"the step function changes at a score of {layout.step:g}")
    if any(each.row < 0 for each in updates):
        differences.append("an update sums several mistakes")
    if np.ptp([each.rate for each in updates]) > 1e-3 * updates[0].rate:
        differences.append("the learning rate varies")
    if differences:
        return f"Its traced updates differ from the plain rule: {'; '.join(differences)}."
    return FOLLOWS_RULE
