"""The state of one reading, the tables of rules, and the two places where a subclass can step in."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from ...terms.binders import OMEGA, over
from ...terms.sorts import NUMBER, OUTCOME, TRUTH, Sort, SortError, function
from ...terms.tree import INFINITY, Expr, num, var
from ..faults import MAX_DEPTH, MAX_SIZE, NO_CLOSED_FORM, TOO_DEEP, TOO_LARGE, NotationError, within_limits
from ..guesses import MOST_WORK
from ..printing.kinds import described
from ..scope import Scope
from ..series import write_out
from ..syntax.nodes import Node

Rule = Callable[["Reader", Node], Expr]
R = TypeVar("R", bound=Rule)
RULES: dict[str, Rule] = {}
"""By the kind of a node, or as "call sum" by its kind and its text."""
GROWTH = ("dominated", "eventually_dominated")
_ZERO = num(0)


def rule(*keys: str) -> Callable[[R], R]:
    """Enter a function in the table of rules."""

    def enter(read: R) -> R:
        RULES.update(dict.fromkeys(keys, read))
        return read

    return enter


@dataclass
class Bound:
    """A variable under its binder, and what the body has shown of it."""

    variable: Expr
    key: Hashable = None
    """Under which its sort is guessed, unless that is known."""
    numeric: bool = False
    """Whether it runs between numerals."""
    whole: bool = False
    """Whether it is an integer."""
    member: bool = False
    """Whether its set is written."""
    dimension: str = ""
    """Of the vector whose coordinates it numbers."""


class Reader:
    """Reads syntax trees against a scope. Override :meth:`refused` and :meth:`undeclared` to read on.

    A reading starts again whenever a sort is revised, so both may be called more than once for a node.
    """

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.bound: dict[str, Bound] = {}
        self.argument: Expr | None = None  # of the functions that an integral writes without one
        self.habits: dict[str, str] = {}  # of the text: how it spells each variable, for one
        self.root: Node | None = None
        self.has_series = self.has_growth = False

    def refused(self, node: Node, error: NotationError) -> Expr:
        """A term in place of a node that cannot be read. Raising hands the error to the node around it.

        A product is refused whole if one of its factors may be an operator, as an unknown command may.
        """
        raise error

    def undeclared(self, name: str, node: Node, sort: Sort) -> Expr:
        """The variable for a name that the scope lacks. ``sort`` is what its look suggests.

        Here it is noted and read on with, so that the error can list all such names, with their sorts by use.
        """
        self.scope.missing.setdefault(name, node.error(""))
        self.scope.guesses.sorts.setdefault(name, sort)
        return var(name, self.scope.sort(name))

    def read(self, tree: Node, *, formula: bool | None = None) -> Expr:
        """A statement, a value, or with ``formula=None`` either. A random statement is of every outcome."""

        def attempt() -> Expr:
            self.root, self.habits = tree, {}
            term = self.formula(tree) if formula else self.term(tree) if formula is None else self.value(tree)
            if self.has_series:
                term = within_limits(write_out(term, self._named, closed_form=self.scope.closed_form))
            if self.has_growth:
                _check_growth(term)
            if not formula or OMEGA.name not in term.variables:
                return term
            _check_choices(term)
            return over("forall", OMEGA, None, term)

        try:
            return self.scope.settle(attempt)
        except NotationError as error:
            raise _placed(error, tree) from None
        except RecursionError:
            raise tree.error(TOO_DEEP) from None

    def _named(self, name: str) -> str:
        found = [name] if self.scope.open else self.scope.matches(name)
        if len(found) != 1 or self.scope.sort(found[0]) != NUMBER:
            raise self.scope.undeclared(name)
        return found[0]

    def term(self, node: Node) -> Expr:
        """The term of a node, of whatever sort."""
        guesses = self.scope.guesses
        guesses.work += 1
        try:
            term = RULES[node.kind](self, node)
            if term.depth <= MAX_DEPTH and term.size <= MAX_SIZE and guesses.work <= MOST_WORK:
                return term
            error = node.error(TOO_DEEP if term.depth > MAX_DEPTH else TOO_LARGE)
        except NotationError as refusal:
            error = _placed(refusal, node)
        except SortError as mismatch:
            error = node.error(f"the sorts do not fit here: {mismatch}")
        return self.refused(node, error)

    def number(self, node: Node) -> Expr:
        term = self.term(node)
        return term if term.sort is NUMBER else self.expect(node, term, NUMBER)

    def formula(self, node: Node) -> Expr:
        return self.expect(node, self.term(node), TRUTH)

    def value(self, node: Node) -> Expr:
        """A number, a vector or a matrix."""
        term = self.term(node)
        return term if term.sort is NUMBER or term.sort.shape else self.expect(node, term, NUMBER)

    def end(self, node: Node) -> Expr:
        """A number, or an infinity with its sign."""
        sign, inner = (
            ("+", node.unbraced)
            if node.unbraced.kind != "signed"
            else (node.unbraced.parts[0].text, node.unbraced.parts[1])
        )
        if (inner.unbraced.kind, inner.unbraced.text) == ("constant", "oo") and sign in "+-":
            return INFINITY if sign == "+" else -INFINITY
        return self.number(node)

    def expect(self, node: Node, term: Expr, sort: Sort) -> Expr:
        """The term, which must be of this sort. A 0 can be a vector, and a guess can be revised."""
        if term.sort == sort:
            return term
        if sort.shape and term == _ZERO:
            return Expr("zero", sort=sort)
        self.revise(term, sort)
        needed = "a comparison such as a <= b" if sort == TRUTH else described(sort)
        raise node.error(f"{needed} is needed here, and this is {described(term.sort)}")

    def alike(self, nodes: Sequence[Node], terms: list[Expr]) -> list[Expr]:
        """Values that are added or equated, so that all are of one sort."""
        sort = next((term.sort for term in terms if term.sort is not NUMBER), NUMBER)
        if sort is NUMBER:
            return terms
        return [self.expect(node, term, sort) for node, term in zip(nodes, terms, strict=True)]

    def revise(self, term: Expr, sort: Sort) -> None:
        """Start again if a guess is why a term is not of this sort."""
        op, args = term.op, term.args
        if op == "var":
            bound = self.bound.get(term.name)
            if bound is None or bound.variable != term:
                self.scope.revise(term.name, sort)
            elif bound.key:
                self.scope.guesses.revise(bound.key, sort)
        elif op == "gradient" and sort.is_function:
            self.revise(args[0], function(sort.parts[0], NUMBER))
        elif op == "apply" and args[0].op == "gradient":
            self.revise(args[1], sort)
        elif op == "apply":
            self.revise(args[0], args[0].sort._replace(parts=(args[1].sort, sort)))
        elif op in ("add", "sub", "neg", "mul", "div") and sort.shape:
            for arg in args[:1] if op == "div" else reversed(args):
                if arg.sort.name == term.sort.name:
                    self.revise(arg, sort)

    def beyond_closed_form(self, node: Node, what: str) -> None:
        """Refuse a construct if the scope asks for a closed form."""
        if self.scope.closed_form:
            raise node.error(f"{what} {NO_CLOSED_FORM}")

    def keep_habit(self, subject: str, habit: str, node: Node, reason: str) -> None:
        """Refuse a text that writes one thing in two ways. The reason has a blank for each way."""
        if (earlier := self.habits.setdefault(subject, habit)) != habit:
            raise node.error(reason.format(earlier, habit))

    @contextmanager
    def binding(self, variables: Iterable[Bound]) -> Iterator[None]:
        outer = self.bound
        self.bound = outer | {each.variable.name: each for each in variables}
        try:
            yield
        finally:
            self.bound = outer


def at_outcome(term: Expr) -> Expr:
    """A random variable or an event stands for its value."""
    return Expr("apply", term, OMEGA) if term.sort.is_function and term.sort.parts[0] == OUTCOME else term


def _placed(error: NotationError, node: Node) -> NotationError:
    return error if error.text else node.error(error.reason, *error.readings)


def _check_choices(statement: Expr) -> None:
    """In ``X <= C for some C`` the number is hardly meant to depend on the outcome, as an index may."""
    if statement.op in ("and", "forall", "lambda"):
        for part in statement.args:
            _check_choices(part)
    elif statement.op == "exists" and statement.args[0].op != "range" and OMEGA.name in statement.variables:
        raise NotationError(
            "what is said to exist may or may not depend on the outcome; declare it if it does not, "
            "and else write P(there exists ...) = 1"
        )


def _check_growth(claim: Expr) -> None:
    parts = claim.args if claim.op == "and" else [claim]
    inner = [node for part in parts for arg in part.args for node in arg.nodes(under_binders=True)]
    if (
        OMEGA.name in claim.variables
        or any(p.op not in GROWTH for p in parts)
        or any(n.op in GROWTH for n in inner)
    ):
        raise NotationError(
            "an order of growth has one constant for the whole domain, so it can only be a whole claim, "
            "about numbers that are not random"
        )
