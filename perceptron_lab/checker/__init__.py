"""Test a perceptron that you wrote yourself. docs/checker.md is the manual.  [A 5]

Many hyperplanes are correct, so your weights are not compared with a reference. One property is
tested: on linearly separable data, training must end with every sample classified correctly.
Also, w and b are traced, and each update is compared with the rule:

1. w changes by a multiple of one sample, in the direction of that sample's label.
2. b changes in the same direction.
3. That sample was a mistake.
"""

from .report import Report, check

__all__ = ["Report", "check"]
