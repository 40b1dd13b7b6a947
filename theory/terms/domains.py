"""Where a number ranges."""

from collections.abc import Collection
from dataclasses import dataclass

from .tree import Expr, printed, var


@dataclass(frozen=True)
class Domain:
    """An interval of reals or of integers. An end of ``None`` is infinite, and then open."""

    lo: Expr | None = None
    hi: Expr | None = None
    lo_open: bool = False
    hi_open: bool = False
    integer: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "lo_open", self.lo_open or self.lo is None)
        object.__setattr__(self, "hi_open", self.hi_open or self.hi is None)

    def conditions(self, value: str | Expr) -> tuple[Expr, ...]:
        """The finite ends, as formulas about a variable or a term."""
        x = var(value) if isinstance(value, str) else value
        lower = [] if self.lo is None else [Expr("gt" if self.lo_open else "ge", x, self.lo)]
        upper = [] if self.hi is None else [Expr("lt" if self.hi_open else "le", x, self.hi)]
        return (*lower, *upper)

    def text(self, variables: Collection[str] = ()) -> str:
        """Text that reads back the same among these variables, even if one of them is called ``pi``."""
        return printed(self, variables)

    __str__ = text
