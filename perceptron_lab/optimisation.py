"""The solvers behind the SVM, logistic regression and `geometry`. They import no model.

Throughout, each row of A is a sample times its label, v holds the weights, and m = A @ v.
"""

import math
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

MIN_NEWTON_SIZE = 31  # from this size, Newton's method is faster than the active-set method
STEP_SIZES = [0.5**k for k in range(100)]
EMPTY = np.zeros(0, int)

type LossTerms = tuple[np.ndarray, np.ndarray, np.ndarray]  # the loss, its slope and its curvature
type Loss = Callable[[np.ndarray], LossTerms]


def iter_newton_steps(
    A: np.ndarray, loss: Loss, penalty: np.ndarray, v: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Minimise sum(loss(m)) + sum(penalty * v**2) / 2 from v. Yield v and m after each step.

    Newton's method is gradient descent that allows for curvature, so it needs no learning rate.
    It solves a quadratic problem in one step:

    >>> def compute_squared_loss(m):
    ...     return (m - 6) ** 2 / 2, m - 6, np.ones(len(m))
    >>> steps = iter_newton_steps(np.array([[2.0]]), compute_squared_loss, np.zeros(1), np.zeros(1))
    >>> [array.round(9).tolist() for array in next(steps)]
    [[3.0], [6.0]]
    """

    def evaluate_cost(v: np.ndarray, m: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        losses, slopes, curvatures = loss(m)
        return losses.sum() + penalty @ v**2 / 2, slopes, curvatures

    squared_column_norms = np.einsum("ij,ij->j", A, A)
    m = A @ v
    cost, slopes, curvatures = evaluate_cost(v, m)
    while True:
        # 1. Compute the gradient of the cost, and its Hessian: the derivative of the gradient.
        gradient = slopes @ A + penalty * v
        if not curvatures.any():  # the hinge loss is linear at every sample, so use an estimate
            curvatures = np.abs(slopes)
        damping = 1e-12 * curvatures.max() * squared_column_norms + 1e-300  # so it is invertible
        hessian = compute_weighted_gram(A, curvatures) + np.diag(penalty + damping)
        # 2. Find the step that would make the gradient zero.
        v_step = -np.linalg.solve(hessian, gradient)
        m_step, previous_cost = A @ v_step, cost
        # 3. Line search: halve the step until it lowers the cost. If the gain is tiny, try it once.
        is_gain_tiny = -gradient @ v_step <= 1e-10 * previous_cost
        for step_size in STEP_SIZES[:1] if is_gain_tiny else STEP_SIZES:
            cost, slopes, curvatures = evaluate_cost(v + step_size * v_step, m + step_size * m_step)
            if cost < previous_cost:
                v = v + step_size * v_step
                m = A @ v
                break
        yield v, m
        # 4. Stop when the cost no longer falls.
        if is_gain_tiny or not cost < previous_cost:
            return


def compute_weighted_gram(A: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the sum of weight * outer(row, row) over the rows of A.

    >>> compute_weighted_gram(np.array([[1.0, 2.0], [5.0, 5.0]]), np.array([4.0, 0.0])).tolist()
    [[4.0, 8.0], [8.0, 16.0]]
    """
    gram = np.zeros((A.shape[1], A.shape[1]))
    rows = np.flatnonzero(weights)  # for the SVM, only a few
    for start in range(0, len(rows), 2000):  # small blocks stay in the processor's cache
        block = rows[start : start + 2000]
        weighted_rows = A.take(block, axis=0)
        weighted_rows *= np.sqrt(weights[block])[:, None]
        gram += weighted_rows.T @ weighted_rows
    return gram


def project_onto_row_space(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return coordinates and an orthonormal basis, such that X is coordinates @ basis.T.

    >>> coordinates, basis = project_onto_row_space(np.array([[0.0, 3.0, 4.0]]))
    >>> np.abs(coordinates).tolist(), (coordinates @ basis.T).round(9).tolist()
    ([[5.0]], [[0.0, 3.0, 4.0]])
    """
    order = np.argsort(-np.abs(X).max(axis=0))  # large columns first, or rounding hides the small
    Q, R = np.linalg.qr(X[:, order].T)
    return R.T, Q[np.argsort(order)]


class Candidate(NamedTuple):
    """Unverified evidence: v may have A @ v > 0, or coefficients @ A[rows] may be 0."""

    v: np.ndarray
    rows: np.ndarray = EMPTY
    coefficients: np.ndarray = EMPTY


def find_shortest_solution(A: np.ndarray) -> np.ndarray:
    """Return the v of smallest norm with A @ v >= 1.

    >>> find_shortest_solution(np.array([[2.0, 0.0], [0.0, 4.0]])).round(9).tolist()
    [0.5, 0.25]
    """
    for candidate in iter_candidates(A, minimise_norm=True):
        if (A @ candidate.v).min() > 1 - 1e-6:
            break
    return candidate.v


def iter_candidates(A: np.ndarray, minimise_norm: bool) -> Iterator[Candidate]:
    """Yield candidate answers to whether A @ v > 0 has a solution, the cheapest first."""
    if A.shape[1] > 2 * len(A):  # v is a combination of the rows, so use fewer coordinates
        coordinates, basis = project_onto_row_space(A)
        for candidate in iter_candidates(coordinates, minimise_norm):
            yield candidate._replace(v=basis @ candidate.v)
        return
    if min(A.shape) >= MIN_NEWTON_SIZE:
        yield from _minimise_squared_hinge(A, minimise_norm)
    # This is slower, but more accurate on small margins.
    yield _solve_active_set(A, min_score=1 - 1e-9 if minimise_norm else 0.5)


def _minimise_squared_hinge(A: np.ndarray, minimise_norm: bool) -> Iterator[Candidate]:
    """Minimise the squared hinge loss, with a decreasing penalty on the norm of v.

    With no penalty, the gradient is zero when the rows, weighted by their slacks, sum to zero.
    """

    def compute_squared_hinge(m: np.ndarray) -> LossTerms:
        slack = np.maximum(1 - m, 0)
        return slack**2 / 2, -slack, 1.0 * (slack > 0)

    A, v = np.ascontiguousarray(A), np.zeros(A.shape[1])
    column_scale = np.einsum("ij,ij->", A[:, :-1], A[:, :-1]) / len(v) + 1e-300
    for exponent in range(-2, -13, -1) if minimise_norm else [-4, -6, -99]:
        penalty = np.full(len(v), column_scale * 10.0**exponent)
        for step in islice(iter_newton_steps(A, compute_squared_hinge, penalty, v), 100):
            v, m = step
            if m.min() > 0 and not minimise_norm:
                break
        yield Candidate(v)
    if minimise_norm:
        return
    rows, coefficients = np.arange(len(A)), 1 - m
    for _ in range(10):  # subtract the residual gradient
        is_positive = coefficients > 1e-9
        rows, coefficients = rows[is_positive], coefficients[is_positive]
        B = A[rows]
        damped_gram = B.T @ B + 1e-12 * column_scale * np.eye(len(v))
        coefficients = coefficients - B @ np.linalg.solve(damped_gram, coefficients @ B)
        yield Candidate(v, rows, coefficients)


def _solve_active_set(A: np.ndarray, min_score: float) -> Candidate:
    """Return the shortest v with A @ v >= 1 or, if there is none, a few rows that sum to zero.

    This is the active-set method of Lawson and Hanson, Solving Least Squares Problems (1974).
    """
    n, d = A.shape
    v, rows, coefficients = np.zeros(d), EMPTY, np.zeros(0)
    target = np.append(np.zeros(d), 1)  # the rows sum to zero, and their coefficients to 1
    for _ in range(100 + 10 * min(n, d)):
        # 1. Add the rows with the lowest scores.
        scores = A @ v
        scores[rows] = math.inf
        new_count = max(1, min(len(rows) // 4, d + 1 - len(rows), n - 1))
        new_rows = np.argpartition(scores, new_count - 1)[:new_count]
        new_rows = new_rows[scores[new_rows] < min_score]
        if len(new_rows) == 0:
            break
        rows = np.append(rows, new_rows)
        coefficients = np.append(coefficients, np.zeros(len(new_rows)))
        # 2. Move towards the optimal coefficients. Drop a row when its coefficient reaches 0.
        while True:
            optimum = np.linalg.lstsq(np.vstack([A[rows].T, np.ones(len(rows))]), target)[0]
            if (optimum > 0).all():
                break
            steps_to_zero = coefficients / np.maximum(coefficients - optimum, 1e-300)
            steps_to_zero[optimum > 0] = math.inf
            step_size = steps_to_zero.min()
            coefficients = coefficients + step_size * (optimum - coefficients)
            is_kept = steps_to_zero > step_size
            rows, coefficients = rows[is_kept], coefficients[is_kept]
        # 3. Solve for a score of 1 on each of these rows. If that is impossible, they sum to zero.
        coefficients = optimum
        v = np.linalg.lstsq(A[rows], np.ones(len(rows)))[0]
        if (A[rows] @ v < 0.5).any():
            break
    return Candidate(v, rows, coefficients)
