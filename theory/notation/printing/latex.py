"""Terms as LaTeX."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from itertools import pairwise

from ...terms.tree import Expr
from ..functions import UNDEFINED, E
from ..names import family, latex_name
from ..numerals import decimal_form, digits
from ..tex.symbols import GREEK
from .printer import ATOM, CALL, FRACTION, OPEN_CALL, OPERATOR, POWER, PRODUCT, SIGNED, SUM, Printed
from .text import RELATIONS, WORDS, Text, is_simple_ratio, radical_of

_FENCES = {"abs": (r"\lvert", r"\rvert"), "floor": (r"\lfloor", r"\rfloor"), "ceil": (r"\lceil", r"\rceil")}
_OF_ANGLES = ("sin", "cos", "tan", "sinh", "cosh", "tanh")


def to_latex(expr: Expr, variables: Collection[str] = ()) -> str:
    r"""LaTeX, without dollar signs, that reads back to the same meaning.

    >>> from lemmata.theory.notation import read_expression
    >>> print(to_latex(read_expression("2*eps*log(n)/sqrt(n)")))
    \frac{2 \varepsilon \log n}{\sqrt{n}}
    """
    return Latex(expr.variables.union(variables)).whole(expr)


class Latex(Text):
    relations: Mapping[str, str] = dict(zip(RELATIONS, ("<", r"\le", ">", r"\ge", "=", r"\ne"), strict=True))
    words: Mapping[str, str] = dict(
        zip(WORDS, (r" \text{ and } ", r" \text{ or } ", r"\lnot ", r"\top", r"\bot"), strict=True)
    )
    latex = True
    commands = frozenset({"sin", "cos", "tan", "sinh", "cosh", "tanh", "log", "exp", "max", "min"})

    def bracket(self, text: str, left: str = "(", right: str = ")") -> str:
        if any(tall in text for tall in (r"\frac", r"\binom", r"\begin", r"\sum", r"\prod", r"\int_")):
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
            if args[0].op in ("var", "apply", "inner") and "^" in base and base[-1] == "}":
                base = f"{{{base}}}"
            return f"{base}^{{{self.raised(args[1])}}}", POWER
        if op == "sqrt":
            return rf"\sqrt{{{self.at(args[0])}}}", CALL
        if op in _FENCES:
            return self.bracket(self.at(args[0]), *_FENCES[op]), ATOM
        if op == "exp" and "e" not in self.variables and r"\frac" not in self.raised(args[0]):
            return ("e", ATOM) if node == E else (f"e^{{{self.raised(args[0])}}}", POWER)
        if radical := radical_of(node):
            return rf"\sqrt[{radical[1]}]{{{self.at(radical[0])}}}", CALL
        return self.cases(node) if op == "piecewise" else self.call(op, args)

    def raised(self, node: Expr) -> str:
        """An exponent, in which a simple fraction stays on one line."""
        if node.op == "num" and (is_simple_ratio(node) or r"\frac" in self.at(node)):
            return f"{digits(node.number.numerator)}/{digits(node.number.denominator)}"
        if node.op == "div" and not any(r"\frac" in self.at(arg) for arg in node.args):
            top, bottom = node.args
            if self.of(self.last_factor(top))[1] not in (OPEN_CALL, OPERATOR):
                return f"{self.at(top, SIGNED)}/{self.at(bottom, POWER)}"
        return self.at(node)

    def product(self, args: tuple[Expr, ...]) -> Printed:
        factors = [self.at(arg, PRODUCT if i else SIGNED) for i, arg in enumerate(args)]
        text = ""
        for (before, arg), (lead, factor) in zip(pairwise(args), pairwise(factors), strict=True):
            last = self.last_factor(before)
            if self.of(last)[1] == OPERATOR and lead == self.of(before)[0]:  # whose body would run on
                lead = self.bracket(lead)
            numeric = factor[0].isdigit() or (factor.startswith(r"\frac") and lead[-1].isdigit())
            # What follows must look like no argument, and like no more of the last one.
            runs_on = self.of(last)[1] == OPEN_CALL and self.of(arg)[1] != OPEN_CALL
            runs_on = runs_on or (last.op in _OF_ANGLES and not factor.startswith((r"\sin", r"\cos")))
            held = arg.args[0] if arg.op in ("pow", "factorial") else arg
            bracketed = factor.startswith(("(", r"\left(")) and held.op not in ("add", "sub")
            text += lead + (r" \cdot " if numeric or runs_on or bracketed else " ")
        return text + factors[-1], SIGNED if text[0] == "-" else PRODUCT

    def last_factor(self, node: Expr) -> Expr:
        while node.op in ("mul", "neg"):
            node = node.args[-1]
        return node

    def before(self, term: Expr, following: Expr) -> str:
        r"""After ``\sum_t f(x_t)``, another value of f could be taken for more of the body."""
        last = term
        while last.op in ("add", "sub", "mul", "neg"):
            last = last.args[-1]
        value = following.args[0] if following.op == "neg" else following
        return (
            self.bracket(self.at(term))
            if self.of(last)[1] == OPERATOR and value.op == "apply" and self.at(value).endswith(")")
            else self.at(term)
        )

    def call(self, op: str, args: tuple[Expr, ...]) -> Printed:
        if op in self.commands:
            name = "\\" + op
        elif op in ("asin", "acos", "atan"):
            name = r"\arc" + op[1:]
        elif op == "gamma" and "Gamma" not in self.variables:
            name = r"\Gamma"
        else:
            name = rf"\operatorname{{{'ar' + op[1:] if op[0] == 'a' else op}}}"
        simple = len(args) == 1 and args[0].op in ("var", "num", "pi") and self.of(args[0])[1] == ATOM
        if simple and op not in ("gamma", "erf", "exp"):
            return f"{name} {self.at(args[0])}", OPEN_CALL
        return name + self.bracket(", ".join(self.at(arg) for arg in args)), CALL

    def cases(self, node: Expr) -> Printed:
        rows: list[str] = []
        while node.op == "piecewise" and not radical_of(node):
            condition, then, node = node.args
            rows.append(rf"{self.at(then)} & \text{{if }} {self.at(condition)}")
        if node != UNDEFINED:
            rows.append(rf"{self.at(node)} & \text{{otherwise}}")
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", SUM
