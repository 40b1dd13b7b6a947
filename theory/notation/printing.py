"""Trees as plain text and as LaTeX, with no more brackets than reading them back needs."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from itertools import pairwise

from ..caching import cached_property
from ..terms.domains import Domain
from ..terms.tree import COMPARISONS, Expr, num
from .functions import UNDEFINED, E, root
from .names import GREEK, families, family, latex_name
from .numerals import decimal_form, digits

# How tightly a printed phrase holds together.
OR, AND, NOT, RELATION, SUM, SIGNED, PRODUCT, OPEN_CALL, FRACTION, POWER, CALL, ATOM = range(12)
Printed = tuple[str, int]


def to_text(expr: Expr | Domain, variables: Collection[str] = ()) -> str:
    """Plain text that reads back to the same meaning, also where ``variables`` are declared.

    >>> from lemmata.theory.notation import read_formula
    >>> to_text(read_formula("((a*b))/(c) <= (-x)**(2)"))
    'a*b/c <= (-x)^2'
    """
    if isinstance(expr, Expr):
        return _Text(expr.variables.union(variables)).print(expr)
    infinity = "∞" if "oo" in variables else "oo"
    lo = f"-{infinity}" if expr.lo is None else to_text(expr.lo, variables)
    hi = infinity if expr.hi is None else to_text(expr.hi, variables)
    return f"{'integers ' * expr.integer}{'[('[expr.lo_open]}{lo}, {hi}{'])'[expr.hi_open]}"


def to_latex(expr: Expr, variables: Collection[str] = ()) -> str:
    r"""LaTeX, without dollar signs, that reads back to the same meaning.

    >>> from lemmata.theory.notation import read_expression
    >>> print(to_latex(read_expression("2*eps*log(n)/sqrt(n)")))
    \frac{2 \varepsilon \log n}{\sqrt{n}}
    """
    return _Latex(expr.variables.union(variables)).print(expr)


def _is_simple_ratio(exponent: Expr) -> bool:
    return 1 < exponent.number.denominator < 10 and abs(exponent.number) < 100


def _radical(node: Expr) -> tuple[Expr, Fraction] | None:
    """The argument and degree of an odd real root, which the tree holds as two cases."""
    if node.op == "piecewise" and (then := node.args[1]).op == "pow" and then.args[1].number > 0:
        degree = 1 / then.args[1].number
        if node == root(then.args[0], num(degree)):
            return then.args[0], degree
    return None


_RELATIONS = ("lt", "le", "gt", "ge", "eq", "ne")
_WORDS = ("and", "or", "not", "true", "false")
_FENCES = {"abs": (r"\lvert", r"\rvert"), "floor": (r"\lfloor", r"\rfloor"), "ceil": (r"\lceil", r"\rceil")}


class _Text:
    relations: Mapping[str, str] = dict(zip(_RELATIONS, ("<", "<=", ">", ">=", "==", "!="), strict=True))
    words: Mapping[str, str] = dict(zip(_WORDS, (" and ", " or ", "not ", "true", "false"), strict=True))

    def __init__(self, variables: frozenset[str]) -> None:
        self.variables = variables
        self.printed: dict[Expr, Printed] = {}

    @cached_property
    def families(self) -> dict[str, list[str]]:
        return families(self.variables)

    def print(self, expr: Expr) -> str:
        for node in expr.nodes():
            self.printed[node] = self.formula(node) if node.is_formula else self.value(node)
        return self.printed[expr][0]

    def at(self, node: Expr, level: int = OR) -> str:
        """A subtree, in brackets if it holds together less tightly than ``level``."""
        text, own = self.printed[node]
        return text if own >= level else self.bracket(text)

    def bracket(self, text: str) -> str:
        return f"({text})"

    def formula(self, node: Expr) -> Printed:
        op, args = node.op, node.args
        if op in COMPARISONS:
            return f"{self.at(args[0])} {self.relations[op]} {self.at(args[1])}", RELATION
        if op == "not":
            return self.words[op] + self.at(args[0], ATOM), NOT
        if len(args) < 2:
            return self.printed[args[0]] if args else (self.words["true" if op == "and" else "false"], ATOM)
        ordered = any(all(a.op in (*way, "eq") for a in args) for way in (("lt", "le"), ("gt", "ge")))
        if op == "and" and ordered and all(a.args[1] == b.args[0] for a, b in pairwise(args)):
            links = "".join(f" {self.relations[link.op]} {self.at(link.args[1])}" for link in args)
            return self.at(args[0].args[0]) + links, RELATION
        # An "and" inside an "or" needs no brackets to be read back, but a person is glad of them.
        return self.words[op].join(self.at(arg, NOT) for arg in args), AND if op == "and" else OR

    def value(self, node: Expr) -> Printed:
        op, args = node.op, node.args
        if op == "num":
            text, level = self.number(abs(node.number))
            return (text, level) if node.number >= 0 else ("-" + text, SIGNED)
        if op == "neg":
            return "-" + self.at(args[0], PRODUCT), SIGNED
        if op == "sub":
            return f"{self.at(args[0])} - {self.at(args[1], PRODUCT)}", SUM
        if op == "add":
            terms = [self.at(arg) for arg in args]
            return terms[0] + "".join(f" - {t[1:]}" if t[0] == "-" else f" + {t}" for t in terms[1:]), SUM
        if op == "factorial":
            return self.at(args[0], ATOM) + "!", POWER
        return self.other(node)

    def number(self, value: Fraction) -> Printed:
        if form := decimal_form(value):
            if form[1] < 0 and "e" in self.variables:
                return f"{form[0]}*10^({form[1]})", PRODUCT
            return f"{form[0]}e{form[1]}" if form[1] else form[0], ATOM
        return f"{digits(value.numerator)}/{digits(value.denominator)}", PRODUCT

    def free(self, *spellings: str) -> str:
        """The first spelling of a built-in name that no variable has taken."""
        return next(
            (name for name in spellings if family(name) not in self.families), f"math.{spellings[0].lower()}"
        )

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
            bracketed = _is_simple_ratio(args[1]) or args[1].number == 1  # x^1/2 would be refused
            exponent = f"({args[1].number})" if bracketed else self.at(args[1], CALL)
            return f"{self.at(args[0], CALL)}^{exponent}", POWER
        arguments = [self.at(arg) for arg in args]
        if radical := _radical(node):
            op, arguments = "root", [self.at(radical[0]), str(radical[1])]
        name = "Gamma" if op == "gamma" else op
        return f"{self.free(name, name.title(), name.lower(), name.upper())}({', '.join(arguments)})", CALL


class _Latex(_Text):
    relations: Mapping[str, str] = dict(zip(_RELATIONS, ("<", r"\le", ">", r"\ge", "=", r"\ne"), strict=True))
    words: Mapping[str, str] = dict(
        zip(_WORDS, (r" \text{ and } ", r" \text{ or } ", r"\lnot ", r"\top", r"\bot"), strict=True)
    )
    commands = frozenset({"sin", "cos", "tan", "sinh", "cosh", "tanh", "log", "exp", "max", "min"})

    def bracket(self, text: str, left: str = "(", right: str = ")") -> str:
        if any(tall in text for tall in (r"\frac", r"\binom", r"\begin")):
            left, right = r"\left" + left, r"\right" + right
        space = " " * left[-1].isalpha()
        return left + space + text + space + right

    def number(self, value: Fraction) -> Printed:
        form = decimal_form(value)
        if form is None:
            return rf"\frac{{{digits(value.numerator)}}}{{{digits(value.denominator)}}}", FRACTION
        if form[1] == 0:
            return form[0], ATOM
        return (
            (f"10^{{{form[1]}}}", POWER)
            if form[0] == "1"
            else (rf"{form[0]} \cdot 10^{{{form[1]}}}", PRODUCT)
        )

    def other(self, node: Expr) -> Printed:
        op, args = node.op, node.args
        if op == "var":
            twins = len(self.families[family(node.name)]) > 1  # eps and epsilon, x1 and x_1
            spelled_out = twins and node.name.isalnum() and node.name not in GREEK
            return rf"\mathit{{{node.name}}}" if spelled_out else latex_name(node.name), ATOM
        if op == "pi":
            return r"\operatorname{pi}" if "pi" in self.families else r"\pi", ATOM
        if op == "mul":
            return self.product(args)
        if op in ("div", "binomial"):
            command, level = (r"\frac", FRACTION) if op == "div" else (r"\binom", CALL)
            return f"{command}{{{self.at(args[0])}}}{{{self.at(args[1])}}}", level
        if op == "pow":
            base = self.at(args[0], ATOM)
            if args[0].op == "var" and "^" in base:
                base = f"{{{base}}}"
            return f"{base}^{{{self.raised(args[1])}}}", POWER
        if op == "sqrt":
            return rf"\sqrt{{{self.at(args[0])}}}", CALL
        if op in _FENCES:
            return self.bracket(self.at(args[0]), *_FENCES[op]), ATOM
        if op == "exp" and "e" not in self.variables and r"\frac" not in self.raised(args[0]):
            return ("e", ATOM) if node == E else (f"e^{{{self.raised(args[0])}}}", POWER)
        if radical := _radical(node):
            return rf"\sqrt[{radical[1]}]{{{self.at(radical[0])}}}", CALL
        return self.cases(node) if op == "piecewise" else self.call(op, args)

    def raised(self, node: Expr) -> str:
        """An exponent, in which a simple fraction stays on one line."""
        if node.op == "num" and (_is_simple_ratio(node) or r"\frac" in self.at(node)):
            return f"{digits(node.number.numerator)}/{digits(node.number.denominator)}"
        if node.op == "div" and not any(r"\frac" in self.at(arg) for arg in node.args):
            top, bottom = node.args
            if not self.ends_open(top):
                return f"{self.at(top, SIGNED)}/{self.at(bottom, POWER)}"
        return self.at(node)

    def product(self, args: tuple[Expr, ...]) -> Printed:
        text = self.at(args[0], SIGNED)
        for before, arg in pairwise(args):
            factor = self.at(arg, PRODUCT)
            numeric = factor[0].isdigit() or (factor.startswith(r"\frac") and text[-1].isdigit())
            # What follows \log n must not look like more of its argument.
            runs_on = self.ends_open(before) and self.printed[arg][1] != OPEN_CALL
            # Nor may a bracket look like an argument, or a factor like more of an angle.
            bracketed = factor.startswith(("(", r"\left(")) and (
                arg.args[0] if arg.op in ("pow", "factorial") else arg
            ).op not in ("add", "sub")
            angle = self.last_factor(before).op in (
                "sin",
                "cos",
                "tan",
                "sinh",
                "cosh",
                "tanh",
            ) and not factor.startswith((r"\sin", r"\cos"))
            text += (r" \cdot " if numeric or runs_on or bracketed or angle else " ") + factor
        return text, SIGNED if text[0] == "-" else PRODUCT

    def last_factor(self, node: Expr) -> Expr:
        while node.op in ("mul", "neg"):
            node = node.args[-1]
        return node

    def ends_open(self, node: Expr) -> bool:
        return self.printed[self.last_factor(node)][1] == OPEN_CALL

    def call(self, op: str, args: tuple[Expr, ...]) -> Printed:
        if op in self.commands:
            name = "\\" + op
        elif op in ("asin", "acos", "atan"):
            name = r"\arc" + op[1:]
        elif op == "gamma" and "Gamma" not in self.variables:
            name = r"\Gamma"
        else:
            name = rf"\operatorname{{{'ar' + op[1:] if op[0] == 'a' else op}}}"
        simple = len(args) == 1 and not args[0].args and self.printed[args[0]][1] == ATOM
        if simple and op not in ("gamma", "erf", "exp"):
            return f"{name} {self.at(args[0])}", OPEN_CALL
        return name + self.bracket(", ".join(self.at(arg) for arg in args)), CALL

    def cases(self, node: Expr) -> Printed:
        rows: list[str] = []
        while node.op == "piecewise" and not _radical(node):
            condition, then, node = node.args
            rows.append(rf"{self.at(then)} & \text{{if }} {self.at(condition)}")
        if node != UNDEFINED:
            rows.append(rf"{self.at(node)} & \text{{otherwise}}")
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", SUM
