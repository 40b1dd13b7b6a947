"""What a variable that is not a number ranges over, and the hypotheses that this comes to.

An adjective of a function is a formula about the function and the set on which it is declared:

* ``increasing`` and ``decreasing`` are weak. ``bounded`` is from both sides.
* ``convex(f, set, mu)``: f - mu |x|^2 / 2 is convex, so that mu is 0 for plain convexity.
* ``lipschitz(f, set, L)``: |f(x) - f(y)| <= L |x - y|.
* ``differentiable(f, set)``: ``gradient(f)``, which for a function of a number is its derivative, exists
  there.
* ``smooth(f, set, L)``: it is differentiable, and the gradient is L-Lipschitz.

A ``definite`` or ``semidefinite`` matrix is symmetric, and positive. ``coarser(F, G)`` says that the
sigma-algebra F is part of G, and ``independent(F, G)`` that they are independent. ``mutually_independent`` is
of a sequence of random variables, and ``same_law`` of two. A hypothesis about random variables holds at every
outcome.
"""

from dataclasses import dataclass

from .binders import OMEGA, as_set, contains, everything, fresh, indicator, over, value_at
from .domains import Domain
from .sorts import DIMENSION, NUMBER, OUTCOME, TRUTH, Sort, SortError, dimensions
from .tree import Expr, call, joined, num, printed, var

_OF_FUNCTIONS = {
    **{word: word for word in ("continuous", "differentiable", "concave", "increasing", "decreasing")},
    **{"bounded": "bounded", "convex": "convex", "strongly convex": "convex"},
    **{"Lipschitz": "lipschitz", "smooth": "smooth"},
}


@dataclass(frozen=True)
class Kind:
    """The sort of a variable, and what is assumed of it. A sequence has a term at every integer."""

    sort: Sort
    adjectives: tuple[tuple[str, Expr | None], ...] = ()
    """Each word with its constant, as in ("smooth", L). In a sequence, of each term if it can be."""
    values: Domain | None = None
    """Where its numbers lie: a function's values, a sequence's terms, coordinates, a set's members."""
    on: Domain | None = None
    """The interval on which a function is defined, or on which a measure lies."""

    def conditions(self, name: str) -> tuple[Expr, ...]:
        """The hypotheses on a variable of this kind."""
        subject = var(name, self.sort)
        named = [label for label in dict.fromkeys(dimensions(self.sort)) if label != DIMENSION]
        facts = [call("eq", var(label), Expr("dimension", name=label)) for label in named]
        facts += [self._described(subject, word, constant) for word, constant in self.adjectives]
        if self.values is not None:
            facts.append(self._valued(subject, self.values))
        if self.on is not None and self.sort.name == "measure":
            x = self._new(subject, NUMBER)
            outside = indicator(call("not", contains(as_set(self.on), x)))
            facts.append(call("eq", over("integral", x, subject, outside), 0))
        return tuple(facts)

    def __str__(self) -> str:
        return printed(self)

    def _new(self, subject: Expr, sort: Sort) -> Expr:
        ends = [end for each in (self.values, self.on) if each for end in (each.lo, each.hi)]
        terms = [subject, *ends, *(constant for _, constant in self.adjectives)]
        taken = frozenset().union(*(term.variables for term in terms if term is not None))
        return (
            OMEGA if sort == OUTCOME else fresh("k" if subject.sort.name == "sequence" else "x", taken, sort)
        )

    def domain_of(self, function: Expr) -> Expr:
        """The set on which a function of this kind is defined."""
        if function.sort.name == "sequence":
            return as_set(Domain(integer=True))
        argument = function.sort.parts[0]
        return as_set(self.on) if self.on is not None and argument == NUMBER else everything(argument)

    def _valued(self, subject: Expr, values: Domain) -> Expr:
        if subject.sort == NUMBER:
            return contains(as_set(values), subject)
        if subject.sort.name == "vector":
            i, size = self._new(subject, NUMBER), Expr("dimension", name=subject.sort.shape[0])
            coordinate = call("inner", subject, Expr("basis", i, sort=subject.sort))
            return over("forall", i, call("range", 1, size), self._valued(coordinate, values))
        x = self._new(subject, subject.sort.parts[0])
        if subject.sort.parts[1] == TRUTH:
            return over("forall", x, subject, self._valued(x, values))
        return over("forall", x, self.domain_of(subject), self._valued(value_at(subject, x), values))

    def _described(self, subject: Expr, word: str, constant: Expr | None) -> Expr:
        sort = subject.sort
        if sort.name == "sequence":
            k = self._new(subject, NUMBER)
            term, following = value_at(subject, k), value_at(subject, k + 1)
            if word == "independent":
                return call("mutually_independent", subject)
            if word == "identically distributed":
                each = call("same_law", term, value_at(subject, 1))
            elif word == "filtration":
                each = call("coarser", term, following)
            elif term.sort == NUMBER or term.sort.name == "vector":
                return call(_OF_FUNCTIONS[word], subject, self.domain_of(subject))
            else:
                each = self._described(term, word, constant)
            return over("forall", k, self.domain_of(subject), each)
        match sort.name, word:
            case "matrix", "symmetric":
                return call("eq", call("transpose", subject), subject)
            case "matrix", "positive definite" | "positive semidefinite":
                return call(word.removeprefix("positive "), subject)
            case "measure", "probability" | "finite":
                mass = over("integral", self._new(subject, sort.parts[0]), subject, num(1))
                return call("eq", mass, 1) if word == "probability" else call("finite", mass)
            case "function", "finite":  # a set
                x = self._new(subject, sort.parts[0])
                return call("finite", over("integral", x, call("counting", subject), num(1)))
            case "function", "nonempty":
                return over("exists", self._new(subject, sort.parts[0]), subject, joined("and", []))
            case "function", _ if word in _OF_FUNCTIONS:
                constants = [num(0)] if word == "convex" else [] if constant is None else [constant]
                return call(_OF_FUNCTIONS[word], subject, self.domain_of(subject), *constants)
        raise SortError(f"a {sort} cannot be {word}")
