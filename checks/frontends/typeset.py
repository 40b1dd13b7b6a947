"""The facts of :mod:`.describe` with their mathematics and links marked, for reports and Sphinx."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ...theory.errors import InputError
from ...theory.notation import Domain, Expr, to_latex, var
from ..claim import Claim
from ..results import Verdicts
from ..scope import scope_of
from ..verdict import Verdict
from . import describe, tex


@dataclass(frozen=True)
class Math:
    """A formula that is safe to typeset."""

    atoms: tuple[str, ...]
    display: bool = False

    def __str__(self) -> str:
        return " ".join(self.atoms)


@dataclass(frozen=True)
class Code:
    """Text to be shown letter for letter."""

    text: str


@dataclass(frozen=True)
class Mention:
    """Another claim, with its status if it was checked."""

    claim: Claim
    label: str = ""


Span = str | Math | Code | Mention
Line = list[Span]
Facts = list[tuple[str, list[Line]]]
Symbols = Mapping[str, str]
"""The LaTeX for some names, where the paper's differs from the usual."""

_MATHEMATICS = re.compile(
    r"""\\\$
    | \$\$ ([^$]+) \$\$
    | \$ (?![0-9][^$]*\s\$) ([^$]+) \$ (?![0-9])  # not the prices in "$5 or $6"
    | \\\( ((?:(?!\\\().)+?) \\\)""",
    re.VERBOSE,
)
_SHORT = 10**12  # a witness's longer numbers could not break across lines as a formula


def visible(text: str) -> str:
    """The text on one line, with control and direction characters spelled out."""
    text = re.sub(r"\s+", " ", unicodedata.normalize("NFC", text))
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def prose(text: str) -> Line:
    r"""Words with mathematics between dollar signs. What is not plain mathematics is shown as it was typed.

    >>> prose(r"If $n$ is odd, $\input{x}$")
    ['If ', Math(atoms=('n',), display=False), ' is odd, ', Code(text='$\\input{x}$')]
    """
    text = visible(text).strip()
    line: Line = []
    done = 0
    for match in _MATHEMATICS.finditer(text):
        found = formula(match[match.lastindex], match[0]) if match.lastindex else "$"
        line += [text[done : match.start()], found]
        done = match.end()
    return [span for span in [*line, text[done:]] if span]


def formula(latex: str, otherwise: str, *, display: bool = False) -> Math | Code:
    """The LaTeX if it is safe, and else the text that stands in for it."""
    atoms = tex.atoms(latex)
    return Math(atoms, display) if atoms else Code(visible(otherwise))


def latex_of(tree: Expr, symbols: Symbols) -> str:
    """A tree as LaTeX, in the paper's symbols."""
    stand_ins = {name: var(f"symbol_{place}") for place, name in enumerate(tree.variables & symbols.keys())}
    latex = to_latex(tree.substitute(stand_ins))
    for name, stand_in in stand_ins.items():
        latex = latex.replace(to_latex(stand_in), symbols[name])
    return latex


def expression(tree: Expr, symbols: Symbols, *, display: bool = False) -> Math | Code:
    """A tree, typeset."""
    return formula(latex_of(tree, symbols), repr(tree), display=display)


def number_span(text: str) -> Span:
    """A decimal or a fraction as mathematics, with any power of ten written out. Other text stays text."""
    number = re.fullmatch(r"(-?[0-9./]{1,25})(?:e\+?(-?)0*([0-9]+))?", text)
    if number is None:
        return visible(text)
    return formula(number[1] + (rf" \cdot 10^{{{number[2]}{number[3]}}}" if number[3] else ""), text)


def joined(lines: Iterable[Line], separator: str = ", ") -> list[Line]:
    """Short lines as one, or as none if there are none."""
    line = [span for each in lines for span in (separator, *each)]
    return [line[1:]] if line else []


def claim_facts(claim: Claim, verdicts: Verdicts, symbols: Symbols | None = None) -> Facts:
    """All that is said about a claim, in the order and under the labels of ``lemmata show``."""
    symbols = symbols or {}
    outcome, erratum = verdicts.outcomes[claim], claim.declared_erratum

    def mentions(others: Sequence[Claim]) -> list[Line]:
        return joined([Mention(each, verdicts.label(each) if each in verdicts else "")] for each in others)

    marked = {
        **statement(claim, symbols),
        "reading": mentions([claim.reading] if claim.reading else []),
        "repair": mentions([erratum.repair] if erratum else []),
        "uses": mentions(claim.used),
        "survives": mentions(claim.survived),
    }
    if isinstance(outcome, Verdict):
        witness = outcome.witness or {}
        marked["witness"] = _values(witness, symbols)
        marked["there"] = _values({k: v for k, v in outcome.values.items() if k not in witness}, symbols)
        marked["links"] = [[f"{link.status}: ", Code(visible(link.statement))] for link in outcome.links]
        if outcome.example:
            marked["example"] = _values(outcome.example, symbols)
    else:
        marked["error"] = [[Code(visible(outcome.message))]]  # a traceback would name the user's folders
    return [
        (label, marked.get(label) or [prose(line) for line in lines])
        for label, lines in describe.claim_facts(claim, verdicts)
    ]


def erratum_facts(claim: Claim, verdicts: Verdicts, symbols: Symbols | None = None) -> Facts:
    """The same, with any repair written out under its name."""
    facts = claim_facts(claim, verdicts, symbols)
    if (erratum := claim.declared_erratum) is not None:
        repair = dict(claim_facts(erratum.repair, verdicts, symbols))
        lines = dict(facts)["repair"]
        lines += [*repair.get("claim", []), *repair.get("statement", [])]
        lines += [["for ", *line] for line in repair.get("for", [])]
    return facts


def statement(claim: Claim, symbols: Symbols) -> dict[str, list[Line]]:
    """The "statement" and "for" of a claim, or of the reading that it reports."""
    if claim.reading is not None:
        return statement(claim.reading, symbols)
    with suppress(InputError):  # then the claim has no verdict, and its error says why
        if claim.machine_checked and (scope := scope_of(claim)):
            hypotheses: list[Line] = [
                *([_name(name, symbols), " in ", *prose(str(space))] for name, space in scope.spaces.items()),
                *([_membership(name, domain, symbols)] for name, domain in scope.domains.items()),
                *([expression(given, symbols)] for given in scope.given),
                *([expression(Expr("eq", var(n), f), symbols)] for n, f in scope.definitions.items()),
            ]
            shown = [] if scope.statement is None else _conjuncts(scope.statement)
            return {
                "statement": [[expression(part, symbols, display=True)] for part in shown],
                "for": joined(hypotheses, "; "),
            }
    return {}


def _conjuncts(tree: Expr) -> list[Expr]:
    """The parts of a conjunction, a line each. The links of a chain stay together."""
    if tree.op != "and" or not tree.args:
        return [tree]
    chains: list[list[Expr]] = []
    for link in tree.args:
        if chains and chains[-1][-1].args[1:] == link.args[:1]:
            chains[-1].append(link)
        else:
            chains.append([link])
    return [Expr("and", *chain) for chain in chains]


def _name(name: str, symbols: Symbols) -> Span:
    words = name in ("left", "right") or not (name.isascii() and name.isidentifier())
    return visible(name) if words else expression(var(name), symbols)


def _membership(name: str, domain: Domain, symbols: Symbols) -> Span:
    lo = r"-\infty" if domain.lo is None else latex_of(domain.lo, symbols)
    hi = r"\infty" if domain.hi is None else latex_of(domain.hi, symbols)
    where = rf"{'[('[domain.lo_open]}{lo}, {hi}{'])'[domain.hi_open]}"
    if domain.lo is None and domain.hi is None:
        where = r"\mathbb Z" if domain.integer else r"\mathbb R"
    elif domain.integer:
        where = rf"\mathbb Z \cap {where}"
    return formula(rf"{latex_of(var(name), symbols)} \in {where}", f"{name} in {domain}")


def _values(values: Mapping[str, Any], symbols: Symbols) -> list[Line]:
    def shown(name: Span, value: Any) -> Line:
        short = isinstance(value, int | Fraction) and max(abs(value.numerator), value.denominator) < _SHORT
        number = number_span(str(value)) if short or isinstance(value, str) else None
        if isinstance(name, Math) and isinstance(number, Math):
            return [Math((*name.atoms, "=", *number.atoms))]
        return [name, " = ", number if isinstance(number, Math) else Code(visible(str(value)))]

    return joined(shown(_name(name, symbols), value) for name, value in values.items())


def group_of(claim: Claim) -> str:
    """The numbered result or section under which a claim stands."""
    return claim.name.partition("/")[0]


def title_of(group: str) -> str:
    """A numbered result's id as a heading.

    >>> title_of("theorem-5"), title_of("appendix-b"), title_of("am-gm")
    ('Theorem 5', 'Appendix B', 'am-gm')
    """
    numbered = re.fullmatch(r"([a-z]+)-([0-9][0-9.]*|[a-z][0-9.]*)", group)
    return f"{numbered[1].title()} {numbered[2].upper()}" if numbered else visible(group)
