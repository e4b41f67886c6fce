"""Compare each traced update with the perceptron's rule."""

from typing import NamedTuple

import numpy as np

from .probes import Probe
from .result_parsing import Layout
from .source import Location
from .tracing import Update

DIRECTION_CAUSES = ("the wrong sign", "some rows stay wrong")  # w does not move along y * x


class Fault(NamedTuple):
    cause: str
    observation: str
    location: Location | None = None  # only if that line broke the rule
    ok: bool | None = False


class CheckedUpdate(NamedTuple):
    """`row` is -1 for a batch update. `label` and `rate` are 0 if the update fits no sample."""

    update: Update
    row: int = -1
    label: float = 0
    rate: float = 0  # the change of w is this times y * x
    was_mistake: bool = True
    fault: Fault | None = None
    bias_rate: float = 0  # the learning rate of b, divided by that of w


@np.errstate(all="ignore")  # faulty weights may overflow
def check_updates(
    updates: list[Update], probe: Probe, layout: Layout, allows_batches: bool = True
) -> list[CheckedUpdate]:
    """Find the sample of each update, and the first part of the rule that the update breaks."""
    y = np.array(probe)[:, -1]
    signed_samples = np.array([[label * x1, label * x2, label] for x1, x2, label in probe])
    tie_labels = np.array([0, 1, -1] if allows_batches else [])[:, None]  # which ties are correct
    results: list[CheckedUpdate] = []
    bias_rate = 0.0
    for number, update in enumerate(updates, start=1):
        change, margins = update.after - update.before, signed_samples @ update.before
        is_mistake = margins <= 1e-9 * np.abs(update.before).max()
        batches = is_mistake & ((margins < 0) | (y != tie_labels))
        directions = np.vstack([signed_samples, batches @ signed_samples])
        matches = _find_parallel_rows(directions, change)
        result, location = CheckedUpdate(update), update.w_lines[0] if update.w_lines else None
        cause = text = ""
        if not matches and any(other.row < 0 and other.rate for other in results):
            return check_updates(updates, probe, layout, False)  # that batch was a coincidence
        is_forward = bool(matches) and change[:2] @ directions[matches[0], :2] > 0
        is_reset = not update.after[:2].any() and not is_forward
        if is_reset or (not matches and _find_parallel_rows(directions, update.after)):
            cause, text = "the weights are overwritten", "The new w does not include the old w."
        elif not matches:
            cause, text = "some rows stay wrong", "The change of w is not a multiple of any sample."
            omits_x = np.isclose(change[0], change[1]) and len(set(update.w_lines)) == 1
            location = location if omits_x else None  # otherwise the fault may be anywhere
        else:
            x, row = directions[matches[0]], matches[0] if matches[0] < len(y) else -1
            rate = change[:2] @ x[:2] / (x[:2] @ x[:2])
            if row >= 0:
                text = f"It used row {row}, which is {'positive' if y[row] > 0 else 'negative'}. "
            if x[2] and not bias_rate:
                bias_rate = abs(change[2] / (rate * x[2]))  # b may have its own rate, but only one
            was_mistake = row < 0 or is_mistake[row]
            result = CheckedUpdate(update, row, y[row], rate, was_mistake, bias_rate=bias_rate)
            expected_change = (bias_rate or 1) * rate * x[2]
            if rate < 0:
                cause, text = "the wrong sign", f"{text}But w moved against y * x."
            elif not abs(change[2] - expected_change) <= 1e-4 * (rate + abs(expected_change)):
                cause, location = "no working bias", update.b_line
                text += _describe_bias_change(update, expected_change, layout.bias_sign)
            elif not result.was_mistake:
                cause, location = "updates on correct rows", None
                score = y[row] * margins[row] + layout.step
                text += f"But that row was correct: its score was {score:.6g}"
                text += f", and the step is at {layout.step:g}." if layout.step else "."
        if cause:
            before, after = (_format_weights(v, layout) for v in (update.before, update.after))
            text = f"Update {number} went from {before} to {after}. {text}"
            result = result._replace(fault=Fault(cause, text, location))
        results.append(result)
    return results


def _describe_bias_change(update: Update, expected_change: float, bias_sign: int) -> str:
    name = "b" if bias_sign == 1 else "the threshold"
    expected = bias_sign * expected_change + 0  # adding 0 removes the sign of -0.0
    actual = bias_sign * (update.after[2] - update.before[2]) + 0
    text = f"So {name} should change by {expected:.6g}, not by {actual:.6g}."
    if update.b_change_count > 1:
        return f"That includes {update.b_change_count} changes of {name}. {text}"
    return text


def fits_all_updates(fault: Fault, updates: list[CheckedUpdate]) -> bool:
    """Return whether one cause explains all `updates`, and not only the first faulty one."""
    causes = {update.fault.cause if update.fault else "" for update in updates}
    if fault.cause == "the wrong sign":
        return causes == {fault.cause}
    if fault.cause == "some rows stay wrong":
        return all(update.row < 0 for update in updates)
    if fault.cause == "the weights are overwritten":
        return "some rows stay wrong" not in causes
    return causes.isdisjoint(DIRECTION_CAUSES)


def get_own_weights(weights: np.ndarray, layout: Layout) -> tuple[list[float], float]:
    """Return w, and the bias or threshold as the student's code holds it."""
    *w, b = np.append(weights[:2], layout.bias_sign * (weights[2] + layout.step)).tolist()
    return [round(value, 12) + 0 for value in w], round(b, 12) + 0  # never 1e-17, or -0.0


def _format_weights(weights: np.ndarray, layout: Layout) -> str:
    (w1, w2), bias = get_own_weights(weights, layout)
    return f"w = ({w1:.6g}, {w2:.6g}), {'b' if layout.bias_sign == 1 else 'threshold'} = {bias:.6g}"


def _find_parallel_rows(U: np.ndarray, v: np.ndarray) -> list[int]:
    """Return the rows of U that are parallel to v in the two features."""
    areas = np.abs(U[:, 0] * v[1] - U[:, 1] * v[0])
    return np.flatnonzero(areas < 1e-5 * np.hypot(U[:, 0], U[:, 1]) * np.hypot(*v[:2])).tolist()
