"""Each claim's measurement gives the verdict and the numbers that its page states."""

import numpy as np
import pytest

from perceptron_lab.claims import CLAIMS, measure_claim

HOLDS, FAILS = "holds", "does not reproduce"
SMALL, ROUGHLY = "holds, but the effect is small", "holds roughly for the direction, not the size"
# The verdict, the seed count, and each measured value: exact, or as a range.
EXPECTED = {
    "large_rate": (FAILS, 20, [0, (2, 3), 5]),
    "sigmoid_slope": (FAILS, 1, [0, 0.25]),
    "start_scale": (FAILS, 60, [(1.6, 2), (1.6, 2), (1.6, 2), (3, 6), 0]),
    "pixel_scale": (FAILS, 1, [(7e3, 85e2), (7e3, 85e2), (7e3, 85e2), (1, 2)]),
    "final_weights": (ROUGHLY, 50, [(0.01, 0.03), (0.01, 0.03), (0, 0.02), (0.02, 0.05), (10, 30)]),
    "bad_start": (FAILS, 1, [2, 7]),
    "converged_but_wrong": (FAILS, 20, [0, 0]),
    "shuffling": (SMALL, 500, [(1.2, 1.3), (1.25, 1.35), (1.8, 1.9), (0.02, 0.04)]),
    "zero_start": (FAILS, 20, [0, (2, 2.2)]),
    "nan": ("holds in 1 of these 2 cases", 1, [1, 2]),
    "three_features": (FAILS, 1, [-0.068, 0.01]),
    "iris_epochs": (FAILS, 50, [(5.5, 6.2)]),
    "zero_one_output": (FAILS, 1, [(50, 100)]),
    "convergence": (HOLDS, 20, [(0.02, 0.12), (0.1, 0.5)]),
    "standardising": (HOLDS, 5, [(4, 7), (1.5, 3), (600, 800), (2, 6)]),
    "gaussian_start": (FAILS, 1000, [(5.8, 6), (5.8, 6), (0.02, 0.04)]),
    "batch": (HOLDS, 20, [0, (7, 8.5)]),
    "iris_accuracy": (HOLDS, 50, [(0.99, 1)]),
    "outliers": (FAILS, 20, [(0.88, 0.98), (0.88, 0.98), (0.98, 1), (0.99, 1), (0.995, 1)]),
    "xor_kernels": (HOLDS, 1, [9, 2]),
    "correlation": (HOLDS, 20, [(5, 9), (5, 9), (2, 3)]),
    "small_network": (HOLDS, 20, [(0.6, 0.95), (0.95, 1), 1]),
    "widest_margin": (HOLDS, 1, [0.134, 0.259, 0.55]),
    "decay": (HOLDS, 40, [(0.86, 0.93), (0.91, 0.96), (0.94, 0.98)]),
}


@pytest.mark.parametrize("name", [name for name in CLAIMS if name != "reviews"])
def test_a_claim_has_the_expected_verdict_and_values(name):
    verdict, seed_count, expected_values = EXPECTED[name]
    result = measure_claim(name, seed_count)
    assert result.verdict == verdict
    for (key, value), expected in zip(result.finding.values.items(), expected_values, strict=True):
        assert np.min(expected) <= round(value, 3) <= np.max(expected), key


def test_the_review_accuracy_is_measured_on_the_file(write_file):
    assert measure_claim("reviews").verdict == "not measured"
    lines = [f"{('bad', 'good')[k % 2]} item{k}\t{k % 2}" for k in range(60)]
    result = measure_claim("reviews", 2, write_file("\n".join(lines)))
    assert (result.finding.values["tuned"], result.verdict) == (1, "not comparable")


def test_duplicate_reviews_do_not_leak_into_the_test_set(write_file):
    labels = np.random.RandomState(0).randint(0, 2, 60)
    lines = [f"item{k}\t{label}" for k, label in enumerate(labels)] * 4
    assert measure_claim("reviews", 2, write_file("\n".join(lines))).finding.values["tuned"] < 0.75
