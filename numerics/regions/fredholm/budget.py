"""A limit on work, counted in multiplications so that a result is the same on every machine."""

from dataclasses import dataclass

from ...deadline import checkpoint


class Uncertified(ArithmeticError):
    """Refinement cannot go on. The message says why."""


@dataclass
class Budget:
    left: float

    def spend(self, work: float) -> None:
        checkpoint()
        self.left -= work
        if self.left < 0:
            raise Uncertified("the limit on work was reached")
