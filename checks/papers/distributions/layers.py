"""A member of (2.21) in the notation, and the bounds that pass from each of its layers to the next."""

from dataclasses import dataclass
from typing import Any

from ... import Claim
from . import paper
from .closed_forms import BIAS, ROW, WEIGHT, free

WIDTH = "2*N + 3"
PARAMETERS = {
    **free("n_q"),
    "R": "(0, oo)",
    **dict.fromkeys(["F1", "F2", "F3"], "function of two variables"),
    **dict.fromkeys(["b1", "b2", "b3", "c"], "function"),
}


def each(index: str, count: str, formula: str) -> str:
    """The formula holds at each index from 1 to the count."""
    return f"for all {index} in integers [1, {count}]: {formula}"


@dataclass(frozen=True)
class Layer:
    """A layer by its number, with so many inputs and neurons."""

    number: int
    inputs: str
    neurons: str

    @property
    def index(self) -> str:
        """That of its sums, which those of the other layers must not capture."""
        return "krs"[self.number - 1]

    def neuron(self, i: str, value: str) -> str:
        """Its neuron i, from the value of the input at its own index."""
        F, b, k = f"F{self.number}", f"b{self.number}", self.index
        return f"max(sum({F}({i}, {k})*{value}, {k}, 1, {self.inputs}) - {b}({i}), 0)"

    @property
    def limits(self) -> list[str]:
        """What (2.21) asks of its matrix and its bias."""
        row = f"sum(abs(F{self.number}(j, k)), k, 1, {self.inputs}) <= {ROW}"
        return [each("j", self.neurons, limit) for limit in (row, f"abs(b{self.number}(j)) <= {BIAS}")]

    def use(self, lemma: Claim, inputs: dict[str, str], **values: Any) -> Any:
        """A lemma about any layer, at this one and these inputs."""
        functions = {name: f"{self.index} -> {value}" for name, value in inputs.items()}
        own = {"F": f"j, k -> F{self.number}(j, k)", "b": f"j -> b{self.number}(j)"}
        return lemma.at(K=self.inputs, J=self.neurons, row=ROW, **own, **functions, **values)


FIRST = Layer(1, "d", f"n_q*({WIDTH})")
SECOND = Layer(2, FIRST.neurons, WIDTH)
THIRD = Layer(3, WIDTH, WIDTH)
INNER_LIMITS = [*FIRST.limits, *SECOND.limits]
LIMITS = [*INNER_LIMITS, *THIRD.limits, each("i", WIDTH, f"abs(c(i)) <= {WEIGHT}")]


def first(x: str, i: str = "r") -> str:
    """A neuron of the first layer, at a point."""
    return FIRST.neuron(i, f"{x}_k")


def second(x: str, i: str = "s") -> str:
    """A neuron of the second layer, before it is integrated."""
    return SECOND.neuron(i, first(x))


def third(X: str) -> str:
    """The neuron j of the third layer, at the law of a random vector."""
    return THIRD.neuron("j", f"E[{second(X)}]")


def member(X: str) -> str:
    """The output (4.17)."""
    return f"sum(c(j)*{third(X)}, j, 1, {WIDTH})"


_ANY = {
    **dict.fromkeys("JK", "integers [1, oo)"),
    **dict.fromkeys("abwz", "function"),
    **dict.fromkeys(["row", "size", "bias", "bound"], "[0, oo)"),
    "F": "function of two variables",
    "j": "integers [1, J]",
}
_ROWS = each("j", "J", "sum(abs(F(j, k)), k, 1, K) <= row")
_WEIGHTS = "sum(abs(w(k)), k, 1, K) <= row"
_SMALL, _NEAR = each("k", "K", "abs(a(k)) <= size"), each("k", "K", "abs(a(k) - z(k)) <= size")
_NEURON = "max(sum(F(j, k)*{}(k), k, 1, K) - b(j), 0)".format


def _step(name: str, statement: str, **fields: Any) -> Claim:
    return paper.claim(f"theorem-3/{name}", statement, over=_ANY, ref="Section 4.3", **fields)


weighted_sum = _step(
    "weighted-sum",
    "abs(sum(w(k)*a(k), k, 1, K)) <= size*sum(abs(w(k)), k, 1, K)",
    given=_SMALL,
    text="A weighted sum is at most the norm of its weights times the largest input.",
)
row_size = _step(
    "row-size",
    "abs(sum(w(k)*a(k), k, 1, K)) <= bound",
    given=[_WEIGHTS, _SMALL, "row*size <= bound"],
    by=[weighted_sum.at()],
    text="A bound on that norm may take its place.",
)
row_move = _step(
    "row-move",
    "abs(sum(w(k)*a(k), k, 1, K) - sum(w(k)*z(k), k, 1, K)) <= bound",
    given=[_WEIGHTS, _NEAR, "row*size <= bound"],
    by=[row_size.at(a="k -> a(k) - z(k)")],
    text="So it moves by at most that norm times the largest move of an input.",
)
layer_size = _step(
    "layer-size",
    f"abs({_NEURON('a')}) <= bound",
    given=[_ROWS, each("j", "J", "abs(b(j)) <= bias"), _SMALL, "row*size + bias <= bound"],
    by=[row_size.at(w="k -> F(j, k)", bound="row*size")],
    text="A neuron adds at most its bias to that size.",
)
layer_move = _step(
    "layer-move",
    f"abs({_NEURON('a')} - {_NEURON('z')}) <= row*size",
    given=[_ROWS, _NEAR],
    by=[row_move.at(w="k -> F(j, k)", bound="row*size")],
    text="It adds nothing to that move, since ReLU moves no two numbers apart.",
)
