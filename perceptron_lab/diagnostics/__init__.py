"""Why is this model wrong? `diagnose` follows a checklist, and shows its evidence.  [A 5]

1. Is the input invalid?
2. Is this the training set?
3. Has training diverged?
4. Is the data linearly separable?
5. Which fix works, when it is tried on a copy?

It takes any model that has `predict`. When the evidence is not enough, it says "undecided".
"""

from .checklist import diagnose
from .context import Diagnosis

__all__ = ["Diagnosis", "diagnose"]
