"""Reading and printing notation, beside SymPy's parsers and printers."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

import sympy
from lemmata.theory import notation
from sympy.parsing.latex import parse_latex
from sympy.parsing.sympy_parser import auto_number, auto_symbol, convert_xor, parse_expr, rationalize

from .harness import Row, seconds

NAMES = ("x", "y")
# Like ours, the peer keeps decimals exact and leaves the expression as written.
parse_text = partial(
    parse_expr, transformations=(auto_symbol, auto_number, convert_xor, rationalize), evaluate=False
)


def _first_parse(statements: str) -> float:
    program = f"import time; start = time.process_time(); {statements}; print(time.process_time() - start)"
    return min(float(subprocess.check_output([sys.executable, "-c", program])) for _ in range(3))


def _expression_rows(terms: int) -> Iterator[Row]:
    text = " + ".join(f"{k}*x^2*log(1 + y/{k})/sqrt(x + {k})" for k in range(2, terms + 2))
    latex = " + ".join(rf"\frac{{{k} \cdot \log(1 + y)}}{{\sqrt{{x + {k}}}}}" for k in range(2, terms + 2))
    tree, theirs = notation.read_expression(text, NAMES), parse_text(text)

    def uncached_sympify() -> object:
        sympy.core.cache.clear_cache()
        return sympy.sympify(text)

    def uncached_conversion() -> object:
        sympy.core.cache.clear_cache()
        return notation.to_sympy(notation.read_expression(text, NAMES))

    jobs = [
        (
            "read plain text",
            lambda: notation.read_expression(text, NAMES),
            "parse_expr",
            lambda: parse_text(text),
        ),
        (
            "read a claim",
            lambda: notation.read_formula(f"{text} >= x", NAMES),
            "parse_expr",
            lambda: parse_text(f"{text} >= x"),
        ),
        (
            "read LaTeX",
            lambda: notation.read_expression(latex, NAMES),
            "parse_latex (lark)",
            lambda: parse_latex(latex, backend="lark"),
        ),
        ("print text", lambda: notation.to_text(tree), "sstr", lambda: sympy.sstr(theirs)),
        ("print LaTeX", lambda: notation.to_latex(tree), "latex", lambda: sympy.latex(theirs)),
        ("text to SymPy", uncached_conversion, "sympify", uncached_sympify),
    ]
    size = f"{terms} term{'s' * (terms > 1)} of 30 characters"
    for job, ours, peer, peer_job in jobs:
        yield Row(job, size, seconds(ours), f"SymPy {peer}", seconds(peer_job))
    yield Row("read a SymPy object", size, seconds(lambda: notation.read_expression(theirs, NAMES)))


def _domain_rows(count: int) -> Iterator[Row]:
    line = ", ".join(f"x_{k} in (-{k}/3, 2*pi]" for k in range(count))
    over = notation.read_declaration(line)
    total = sympy.Add(*sympy.symbols(list(over), real=True))
    size = f"{count} variables"
    yield Row("read a declaration", size, seconds(lambda: notation.read_declaration(line)))
    yield Row("read domains", size, seconds(lambda: notation.read_over(over)))
    yield Row("check assumptions", size, seconds(lambda: notation.check_assumptions(total, over)))


def rows() -> Iterator[Row]:
    yield Row(
        "import and first parse",
        "x + 1",
        _first_parse("from lemmata.theory.notation import read_expression; read_expression('x + 1')"),
        "SymPy parse_expr",
        _first_parse("from sympy import parse_expr; parse_expr('x + 1')"),
    )
    for terms in (1, 10):
        yield from _expression_rows(terms)
    for count in (3, 30):
        yield from _domain_rows(count)
