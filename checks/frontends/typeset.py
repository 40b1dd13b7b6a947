"""The facts of :mod:`.describe` with their mathematics and links marked, for reports and Sphinx."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from typing import Any

from ...theory.errors import InputError
from ...theory.notation import Domain, Expr, to_latex, var
from ...theory.notation.tex.tokens import Token, tokenise
from ..claims.claim import Claim
from ..claims.results import Verdicts
from ..claims.scope import Scope, scope_of
from ..manuscript.paper import StepClaim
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

_DELIMITERS = {"$$": "$$", "$": "$", r"\(": r"\)"}
_PLACE = re.compile(r"\(((?:[^()$]|\([^()$]*\)){1,300}:[0-9]+)\)$")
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
    tokens = tokenise(text)
    depths = accumulate((token.text == "{") - (token.text == "}") for token in tokens)
    marks = [each for each in zip(tokens, depths, strict=True) if each[0].text in ("$", r"\$", r"\(", r"\)")]
    line: Line = []
    done = 0
    for i, (mark, depth) in enumerate(marks):
        later = [other for other, its_depth in marks[i + 1 : i + 50] if its_depth <= depth]  # not in a \text
        if mark.offset >= done and (found := _mathematics(text, mark, later)):
            line += [text[done : mark.offset], found[0]]
            done = found[1]
    return [span for span in [*line, text[done:]] if span]


def _mathematics(text: str, mark: Token, later: list[Token]) -> tuple[Span, int] | None:
    """What a delimiter opens, if it is closed, and where that ends."""
    if mark.text == r"\$":
        return "$", mark.end
    opening = "$$" if text.startswith("$$", mark.offset) else mark.text
    start, closing = mark.offset + len(opening), _DELIMITERS.get(opening, "")
    stop = next(
        (
            each.offset
            for each in later
            if each.offset >= start and each.text[:1] == closing[:1] and each.text != r"\$"
        ),
        start,
    )
    inside, end = text[start:stop], stop + len(closing)
    is_price = opening == "$" and (
        (inside[:1].isdigit() and inside[-1] == " ") or text[end : end + 1].isdigit()
    )
    return (
        (formula(inside, text[mark.offset : end]), end)
        if inside and text.startswith(closing, stop) and not is_price
        else None
    )


def formula(latex: str, otherwise: str, *, display: bool = False) -> Math | Code:
    """The LaTeX if it is safe, and else the text that stands in for it."""
    atoms = tex.atoms(latex)
    return Math(atoms, display) if atoms else Code(visible(otherwise))


def latex_of(tree: Expr, symbols: Symbols) -> str:
    """A tree as LaTeX, in the paper's symbols."""
    named = [node for node in tree.nodes(under_binders=True) if node.op == "var" and node.name in symbols]
    stand_ins = {x: var(f"symbol_{place}", x.sort) for place, x in enumerate(named)}
    latex = to_latex(tree.replace(stand_ins) if named else tree)
    for x, stand_in in stand_ins.items():
        latex = latex.replace(to_latex(stand_in), symbols[x.name])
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
    symbols = {**_symbols_of_constants(claim), **(symbols or {})}
    outcome = verdicts.outcomes[claim]

    def mentions(others: Sequence[Claim]) -> list[Line]:
        return joined([Mention(each, verdicts.label(each) if each in verdicts else "")] for each in others)

    facts = describe.claim_facts(claim, verdicts)
    marked = {
        **statement(claim, symbols),
        "reading": mentions([claim.reading] if claim.reading else []),
        "repair": mentions([claim.repair] if claim.repair else []),
        "uses": mentions(claim.used),
        "survives": mentions(claim.survived),
    }
    if isinstance(outcome, Verdict):
        marked |= _of_a_step(dict(facts)) if isinstance(claim, StepClaim) else evidence(outcome, symbols)
    else:
        marked["error"] = [[Code(visible(outcome.message))]]  # a traceback would name the user's folders
    return [(label, marked.get(label) or [prose(line) for line in lines]) for label, lines in facts]


def _of_a_step(facts: Mapping[str, Sequence[str]]) -> dict[str, list[Line]]:
    """Places, and the prover's own notation, are set apart from the manuscript's words."""

    def line(text: str) -> Line:
        reason, piece = describe.pointed_at(text)
        if piece:
            return [visible(f"{reason}, at "), Code(visible(piece))]
        if quoted := _PLACE.search(text):
            words = text[: quoted.start()]
            words = words if r"\begin" in words else words.replace("\\\\", " ")  # the rows of a display
            return [*prose(words), " ", Code(visible(re.sub(r"^([0-9][^ ]*),", r"(\1),", quoted[1])))]
        return [Code(visible(text))] if "$" not in text and re.search(r"[*^=]", text) else prose(text)

    points = {label: joined(map(prose, facts.get(label, [])), "; ") for label in ("fails at", "with")}
    lists = {
        label: list(map(line, facts.get(label, [])))
        for label in ("assumes", "evidence", "facts", "not modelled")
    }
    sides = (each.partition(" = ") for each in facts.get("there", []))
    return points | lists | {"there": joined([side, sign, number_span(x)] for side, sign, x in sides)}


def evidence(verdict: Verdict, symbols: Symbols) -> dict[str, list[Line]]:
    """Those of a verdict's facts that hold values or formulas."""
    witness = verdict.witness or {}
    return {
        "witness": _values(witness, symbols),
        "there": _values({k: v for k, v in verdict.values.items() if k not in witness}, symbols),
        "links": [[f"{link.status}: ", Code(visible(link.statement))] for link in verdict.links],
        "example": _values(verdict.example or {}, symbols),
    }


def _symbols_of_constants(claim: Claim) -> Symbols:
    """The LaTeX of its paper's constants, but for those that it would not tell apart."""
    constants = claim.paper.constants if claim.paper is not None else {}
    uses = Counter(constant.latex for constant in constants.values())
    return {name: each.latex for name, each in constants.items() if each.latex and uses[each.latex] == 1}


def erratum_facts(claim: Claim, verdicts: Verdicts, symbols: Symbols | None = None) -> Facts:
    """The same, with any repair written out under its name."""
    facts = claim_facts(claim, verdicts, symbols)
    if claim.repair is not None:
        repair = dict(claim_facts(claim.repair, verdicts, symbols))
        lines = dict(facts)["repair"]
        lines += [*repair.get("claim", []), *repair.get("statement", [])]
        lines += [["for ", *line] for line in repair.get("for", [])]
    return facts


def statement(claim: Claim, symbols: Symbols) -> dict[str, list[Line]]:
    """The "statement" and "for" of a claim, or of the reading that it reports."""
    if claim.reading is not None:
        return statement(claim.reading, symbols)
    if isinstance(claim, StepClaim):
        return {"claim": [[formula(claim.text[1:-1], claim.text, display=True)]]}
    with suppress(InputError):  # then the claim has no verdict, and its error says why
        if claim.machine_checked:
            return as_read(scope_of(claim), symbols)
    return {}


def as_read(scope: Scope, symbols: Symbols) -> dict[str, list[Line]]:
    """A statement, and under "for" its variables, hypotheses and definitions."""
    hypotheses: list[Line] = [
        *([_name(name, symbols), " in ", *prose(str(space))] for name, space in scope.spaces.items()),
        *([_membership(name, domain, symbols)] for name, domain in scope.domains.items()),
        *([_name(name, symbols), f": {kind}"] for name, kind in scope.kinds.items()),
        *([expression(given, symbols)] for given in scope.given),
        *(
            [
                formula(
                    " = ".join(latex_of(side, symbols) for side in sides),
                    " = ".join(map(repr, sides)),
                )
            ]
            for sides in scope.equations
        ),
    ]
    shown = [] if scope.statement is None else _conjuncts(scope.statement)
    return {
        "statement": [[expression(part, symbols, display=True)] for part in shown],
        "for": joined(hypotheses, "; "),
    }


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
        if line := getattr(value, "line", None):
            return [Code(visible(line))]
        short = isinstance(value, int | Fraction) and max(abs(value.numerator), value.denominator) < _SHORT
        number = number_span(str(value)) if short or isinstance(value, str) else None
        if isinstance(name, Math) and isinstance(number, Math):
            return [Math((*name.atoms, "=", *number.atoms))]
        return [name, " = ", number if isinstance(number, Math) else Code(visible(str(value)))]

    return joined(
        shown(_name(name, symbols), value)
        for name, value in values.items()
        if getattr(value, "line", None) != ""
    )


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
