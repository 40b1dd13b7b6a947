"""The steps that the proofs of Theorems 1 and 2 share, declared once for each."""

from dataclasses import dataclass

import numpy as np

from ....numerics import Enclosure
from ....numerics.distributions import ExplicitNetwork
from ....theory.constant import Constant
from ... import Relation, agree, all_of, at_most, equal
from . import paper
from .approximation_spaces import Family, Trial, worst_error
from .closed_forms import free


def counted(net: ExplicitNetwork) -> int:
    """The entries of the arrays from which a network's layers are assembled."""
    return sum(array.size for array in net.parameters().values())


def largest_coefficient(net: ExplicitNetwork) -> Enclosure:
    """The sup norm of the output vector."""
    return Enclosure.max(*np.abs(net.outer.weights(exact=True)))


def inner_error(trial: Trial) -> Enclosure:
    """The distance from the inner network's integral to the true one."""
    return abs(trial.net.enclose_inner(trial.mu) - trial.net.target.enclose_inner(trial.mu))


def outer_error(trial: Trial) -> Enclosure:
    """The error of the spline of f, at the inner network's integral."""
    S = trial.net.enclose_inner(trial.mu)
    return abs(trial.net.outer.enclose(S) - trial.net.target.f.curve.enclose(S))


def dense_layers_agree(trial: Trial) -> Relation:
    """The dense matrices give the hidden layers that the proof states, and the output of the look-ups."""
    net, mu = trial.net, trial.mu
    dense = net.dense(exact=True)
    integrated, last = dense.hidden(mu)
    S, features = net.enclose_inner(mu), [(net.polynomial(x), w) for x, w in mu]
    first = [sum(w * Enclosure.max(p - knot, 0) for p, w in features) for knot in net.inner.knots(exact=True)]
    second = [Enclosure.max(S - knot, 0) for knot in net.outer.knots(exact=True)]
    stated = [*first, *second, net.enclose(mu)]
    pairs = zip([*integrated, *last, dense.c @ last], stated, strict=True)
    return all_of(*(agree(found, value, digits=20) for found, value in pairs))


def needs_positive(name: str, symbol: str, ref: str, when: str) -> None:
    """Declare that the construction divides by a constant that the statement lets be 0."""
    latex = symbol.replace("xi", r"\xi")
    text = f"The weights' factor $N/{latex}$ exists, and undoes the mesh width"
    paper.claim(
        name, f"(N/{symbol})*({symbol}/N) == 1", over={symbol: "[0, oo)"}, text=f"{text}.", ref=ref
    ).erratum(
        "missing hypothesis",
        repair={"over": free(symbol), "text": f"{text}, if ${latex} > 0$."},
        witness={"N": 1, symbol: 0},
        why=f"${latex} = 0$ when {when}, and the statement does not exclude that.",
        effect="None of substance: the functional is then constant, and needs no approximation.",
    )


def shared_steps(theorem: str) -> list[str]:
    """The ids of the steps that ``Proof.steps`` declares."""
    names = ["layers", "inner-error", "inner-range", "outer-error", "sum", "c-bound", "count-built"]
    return [f"{theorem}/{name}" for name in names]


@dataclass(frozen=True)
class Proof:
    """What differs between the two proofs, from the inner network on."""

    theorem: str
    family: Family
    B_G: Constant
    inner_bound: Constant
    sharper_inner_bound: Constant
    outer_bound: Constant
    error_bound: Constant
    inner_latex: str
    layers_ref: str
    sum_ref: str

    def steps(self) -> None:
        """Declare the shared steps."""
        name, trials, networks = self.theorem, self.family.on_trials(), self.family.on_networks()

        @paper.claim(
            f"{name}/layers",
            text="The dense matrices of the proof give the hidden layers that it states, and the same output "
            "as the spline look-ups: to 20 digits, in exact or ball arithmetic.",
            ref=self.layers_ref,
            **trials | {"examples": trials["examples"][:2], "search": 2},
        )
        def layers(trial: Trial) -> Relation:
            return dense_layers_agree(trial)

        @paper.claim(
            f"{name}/inner-error",
            text=rf"The inner integral $\widetilde S$ is within ${self.inner_latex}$ of $L_G$.",
            ref=self.inner_bound.ref,
            uses=["lemma-2"],
            **trials,
        )
        def inner(trial: Trial) -> Relation:
            return at_most(inner_error(trial), trial.net.value(self.inner_bound))

        inner_range = paper.claim(
            f"{name}/inner-range",
            f"abs(T) + abs(e) <= {self.B_G.name}",
            over={**free("B_Q"), "T": "[-B_g, B_g]", "e": "reals"},
            given=f"abs(e) <= {self.inner_bound.name}",
            text=r"Hence $|\widetilde S| \le B_G$, so the spline of $f$ is used on its own interval only.",
            ref=self.B_G.ref,
        )

        @paper.claim(
            f"{name}/outer-error",
            text=r"The output is within $2B_G^\beta |f|_\beta / N^\beta$ of $f(\widetilde S)$.",
            ref=self.outer_bound.ref,
            uses=["lemma-2", inner_range],
            **trials,
        )
        def outer(trial: Trial) -> Relation:
            return at_most(outer_error(trial), trial.net.value(self.outer_bound))

        paper.claim(
            f"{name}/sum",
            f"{self.outer_bound.name} + f_seminorm*{self.inner_bound.name}^beta == {self.error_bound.name}",
            over=free("B_Q", self.B_G.name),
            text=r"The outer error, plus $|f|_\beta$ times the inner error's power $\beta$, is the bound.",
            ref=self.sum_ref,
        )

        @paper.claim(
            f"{name}/c-bound",
            text=r"The output vector has $\|c\|_\infty \le 4\|f\|_\infty N / B_G$.",
            ref=self.error_bound.ref,
            uses=["lemma-2/coefficients"],
            **networks,
        )
        def coefficients(net: ExplicitNetwork) -> Relation:
            return at_most(largest_coefficient(net), net.c_bound)

        @paper.claim(
            f"{name}/count-built",
            text="The arrays that the built network is assembled from hold the paper's count of entries.",
            ref=name.replace("theorem-", "Theorem "),
            **networks,
        )
        def count(net: ExplicitNetwork) -> Relation:
            return equal(counted(net), net.free_parameters)

    def sharper(self, inner_text: str, attained_text: str) -> None:
        """Declare the sharper bounds, and that the extremal instance attains them."""

        @paper.claim(
            f"{self.theorem}/sharper-inner-error",
            text=f"The inner error is at most {inner_text}.",
            ref=self.sharper_inner_bound.ref,
            uses=["lemma-2/sharp"],
            **self.family.on_trials(self.family.extremal),
        )
        def inner(trial: Trial) -> Relation:
            return at_most(inner_error(trial), trial.net.value(self.sharper_inner_bound))

        @paper.claim(
            f"{self.theorem}/sharper",
            text=r"With $e$ that sharper bound on the inner error, the error over all measures is at most "
            r"$|f|_\beta \Phi(B_G/N, e)^\beta$.",
            ref=f"sharpens {self.error_bound.ref}",
            uses=[inner, "lemma-2/mean-distance"],
            **self.family.on_networks(),
        )
        def sharper(net: ExplicitNetwork) -> Relation:
            return at_most(worst_error(net), net.sharper_error_bound)

        @paper.claim(
            f"{self.theorem}/sharper-attained",
            text=f"The sharper bound is attained: {attained_text}.",
            ref=f"sharpens {self.error_bound.ref}",
        )
        def attained() -> Relation:
            net = self.family.read(self.family.extremal)
            return equal(net.error(self.family.extremal["mu"]), net.sharper_error_bound)
