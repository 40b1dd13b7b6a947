"""Terms as plain text, with no more brackets than reading them back needs."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from itertools import pairwise

from ...terms.domains import Domain
from ...terms.kinds import Kind
from ...terms.tree import COMPARISONS, Expr, num
from ..functions import root
from ..numerals import decimal_form, digits
from .kinds import kind_text
from .printer import AND, ATOM, CALL, NOT, OR, POWER, PRODUCT, RELATION, SIGNED, SUM, Printed, Printer
from .structure import is_subscripted, structured


def to_text(expr: Expr | Domain | Kind, variables: Collection[str] = ()) -> str:
    """Plain text that reads back to the same meaning, also where ``variables`` are declared.

    >>> from lemmata.theory.notation import read_formula
    >>> to_text(read_formula("((a*b))/(c) <= (-x)**(2)"))
    'a*b/c <= (-x)^2'
    """
    if isinstance(expr, Expr):
        return Text(expr.variables.union(variables)).whole(expr)
    if isinstance(expr, Kind):
        return kind_text(expr, variables)
    infinity = "∞" if "oo" in variables else "oo"
    lo = f"-{infinity}" if expr.lo is None else to_text(expr.lo, variables)
    hi = infinity if expr.hi is None else to_text(expr.hi, variables)
    return f"{'integers ' * expr.integer}{'[('[expr.lo_open]}{lo}, {hi}{'])'[expr.hi_open]}"


def is_simple_ratio(exponent: Expr) -> bool:
    return 1 < exponent.number.denominator < 10 and abs(exponent.number) < 100


def radical_of(node: Expr) -> tuple[Expr, Fraction] | None:
    """The argument and degree of an odd real root, which the tree holds as two cases."""
    if node.op == "piecewise" and (then := node.args[1]).op == "pow" and then.args[1].number > 0:
        degree = 1 / then.args[1].number
        if node == root(then.args[0], num(degree)):
            return then.args[0], degree
    return None


RELATIONS = ("lt", "le", "gt", "ge", "eq", "ne")
WORDS = ("and", "or", "not", "true", "false")


class Text(Printer):
    relations: Mapping[str, str] = dict(zip(RELATIONS, ("<", "<=", ">", ">=", "==", "!="), strict=True))
    words: Mapping[str, str] = dict(zip(WORDS, (" and ", " or ", "not ", "true", "false"), strict=True))

    def phrase(self, node: Expr) -> Printed:
        return structured(self, node) or (self.formula(node) if node.is_formula else self.value(node))

    def word(self, word: str) -> str:
        """A keyword, spelled so that no variable can take it."""
        return self.words[word] if word not in self.variables else f" {self.built_in(word)} "

    def formula(self, node: Expr) -> Printed:
        op, args = node.op, node.args
        if op in COMPARISONS:
            left, right = ("0" if a.op == "zero" != b.op else self.at(a) for a, b in (args, args[::-1]))
            return f"{left} {self.relations[op]} {right}", RELATION
        if op == "not":
            return self.word(op) + self.at(args[0], ATOM), NOT
        if len(args) < 2:
            return self.of(args[0]) if args else (self.word("true" if op == "and" else "false"), ATOM)
        ordered = any(all(a.op in (*way, "eq") for a in args) for way in (("lt", "le"), ("gt", "ge")))
        if op == "and" and ordered and all(a.args[1] == b.args[0] for a, b in pairwise(args)):
            links = "".join(f" {self.relations[link.op]} {self.at(link.args[1])}" for link in args)
            return self.at(args[0].args[0]) + links, RELATION
        # An "and" inside an "or" needs no brackets to be read back, but a person is glad of them.
        return self.word(op).join(self.at(arg, NOT) for arg in args), AND if op == "and" else OR

    def value(self, node: Expr) -> Printed:
        op, args = node.op, node.args
        if op == "num":
            text, level = self.number(abs(node.number))
            return (text, level) if node.number >= 0 else ("-" + text, SIGNED)
        if op == "neg":
            return "-" + self.at(args[0], PRODUCT), SIGNED
        if op == "sub":
            return f"{self.before(*args)} - {self.at(args[1], PRODUCT)}", SUM
        if op == "add":
            terms = [*(self.before(*pair) for pair in pairwise(args)), self.at(args[-1])]
            return terms[0] + "".join(f" - {t[1:]}" if t[0] == "-" else f" + {t}" for t in terms[1:]), SUM
        if op == "factorial":
            return self.at(args[0], ATOM) + "!", POWER
        return self.other(node)

    def before(self, term: Expr, following: Expr) -> str:
        """A term of a sum, other than the last."""
        return self.at(term)

    def number(self, value: Fraction) -> Printed:
        if form := decimal_form(value):
            if form[1] < 0 and "e" in self.variables:
                return f"{form[0]}*10^({form[1]})", PRODUCT
            return f"{form[0]}e{form[1]}" if form[1] else form[0], ATOM
        return f"{digits(value.numerator)}/{digits(value.denominator)}", PRODUCT

    def other(self, node: Expr) -> Printed:
        op, args = node.op, node.args
        if op == "var":
            return node.name, ATOM
        if op == "pi":
            return self.free("pi", "Pi", "PI"), ATOM
        if op in ("mul", "div"):
            lead = self.at(args[0], SIGNED)
            sign, level = ("*", PRODUCT) if op == "mul" else ("/", POWER)
            return sign.join([lead, *(self.at(a, level) for a in args[1:])]), SIGNED if lead[
                0
            ] == "-" else PRODUCT
        if op == "pow":
            bracketed = is_simple_ratio(args[1]) or args[1].number == 1  # x^1/2 would be refused
            exponent = f"({args[1].number})" if bracketed else self.at(args[1], CALL)
            if exponent == "T" * bool(node.sort.shape) or (
                not is_subscripted(args[1]) and structured(self, args[1])
            ):
                exponent = f"({self.at(args[1])})"
            return f"{self.at(args[0], CALL)}^{exponent}", POWER
        arguments = [self.at(arg) for arg in args]
        if radical := radical_of(node):
            op, arguments = "root", [self.at(radical[0]), str(radical[1])]
        name = "Gamma" if op == "gamma" else op
        return f"{self.free(name, name.title(), name.lower(), name.upper())}({', '.join(arguments)})", CALL
