"""Measure the claims of the two articles, and render their page."""

from . import claims_a, claims_b
from .measurement import CLAIMS, ClaimResult, measure_claim

__all__ = ["CLAIMS", "ClaimResult", "claims_a", "claims_b", "measure_claim"]
