"""The minimiser of the functional risk, with a bound on its error."""

from .result import Estimate, RiskSolution, RiskToleranceError
from .solve import solve_risk

__all__ = ["Estimate", "RiskSolution", "RiskToleranceError", "solve_risk"]
