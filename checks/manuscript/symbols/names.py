"""The symbols in a formula, and the names that stand for a mean or an order of growth."""

import re
from collections.abc import Iterator, Sequence

from ....theory.notation.elaboration.applications import enclosed
from ....theory.notation.faults import NotationError
from ....theory.notation.syntax.nodes import Node, across, scripted
from ....theory.notation.tex.symbols import GREEK
from ..document import Tokens
from .spelling import Written, written
from .trees import tree_of

EXPECTATIONS = frozenset({"E_bb", "E_bf", "E_sf", "Exp", "Ex", "EE"})
PROBABILITIES = frozenset({"P_bb", "Pr", "Pr_bf", "Pr_sf", "Prob"})
VARIANCES = frozenset({"Var", "Var_bf", "Var_sf", "V_bb", "var"})
COVARIANCES = frozenset({"Cov", "Cov_bf", "Cov_sf", "cov"})
MEANS = EXPECTATIONS | PROBABILITIES | VARIANCES | COVARIANCES
MEAN_FUNCTIONS = ("expectation", "probability")
ORDERS = frozenset({"O", "O_cal", "O_bb", "O_scr", "O_tilde", "O_cal_tilde", "O_tilde_cal", "o", "o_cal"})
ORDERS |= {"Omega", "Omega_tilde", "Theta", "Theta_tilde", "poly", "polylog", "poly_sf", "polylog_sf"}
NUMBER_SETS = frozenset({"R_bb", "Z_bb", "N_bb"})

_RANDOM_LETTERS = frozenset([*"XYZ", "xi", "X_bar"])
_LETTER = re.compile(r"[A-Za-z]|\\[A-Za-z]+")


def flat_factors(node: Node) -> list[Node]:
    r"""The factors of a product, through invisible braces and the font in ``\mathbf{Ax}``."""
    found: list[Node] = []
    for part in node.parts if node.kind == "product" else (node,):
        base, inner = part.base, part.base.unbraced
        is_argument = (
            bool(found) and found[-1].base.kind in ("function", "unknown") and inner.kind == "product"
        )
        if found and _is_increment(found[-1], base):
            found.append(scripted(across(found.pop(), base).turned("name", f"Delta_{base.text}"), part.marks))
        elif (
            base.kind == "accent"
            and base.text == "bf"
            and _is_bold_product(content := base.parts[0].unbraced)
        ):
            *first, last = (each.turned("accent", "bf", [each]) for each in content.parts)
            found += [*first, scripted(last, part.marks)]
        elif inner is base or is_argument or inner.kind not in ("product", "group", "scripted"):
            found.append(part)
        elif not part.marks:
            found += flat_factors(inner)
        elif inner.kind == "group" or (inner.kind == "product" and enclosed(inner.parts[-1])):
            *first, last = flat_factors(inner)
            found += [*first, scripted(last, part.marks)]
        else:
            found.append(part)
    return found


def _is_increment(delta: Node, letter: Node) -> bool:
    r"""``\Delta t`` is one symbol."""
    is_delta = delta.kind == "name" and delta.text == "Delta"
    return is_delta and letter.kind in ("word", "name") and letter.text in (*"fstuvwxyz", "theta")


def _is_bold_product(content: Node) -> bool:
    word = "".join(part.base.text for part in content.parts)
    return content.kind == "product" and f"{word}_bf" not in MEANS and len(content.parts) < 4


def held_by(factors: Sequence[Node], i: int) -> Node | None:
    """What the bracket after a factor holds, if one follows."""
    return enclosed(factors[i + 1].base) if i + 1 < len(factors) else None


def symbols_in(node: Node) -> Iterator[tuple[Node, Written, Node | None]]:
    """Each symbol at any depth, with what a bracket after it holds. Of a malformed stretch, each letter."""
    if node.kind == "unread":
        for i in range(node.start, node.end):
            text = node.line.tokens[i].text
            if _LETTER.fullmatch(text) and (len(text) == 1 or text[1:] in GREEK):
                letter = Node("word", text.lstrip("\\"), (), node.line, i, i + 1)
                yield node, Written(letter.text, text), None
        return
    factors = flat_factors(node)
    for i, factor in enumerate(factors):
        if found := written(factor):
            yield factor, found, held_by(factors, i)
        for part in (*found.lower, *found.upper, *found.rest) if found else factor.parts:
            yield from symbols_in(part)


def stems_in(node: Node) -> set[str]:
    """With them, the whole name of each symbol that has indices, since that may be bound."""
    return {name for _, found, _ in symbols_in(node) for name in (found.stem, found.name)}


def subject_of(node: Node) -> Node:
    r"""The ``x_t`` of ``(x_t)_{t \ge 1}``, of ``\{x_t\}`` and of ``x_t : A \to B``."""
    while True:
        if node.kind == "given" or (node.base.text in ("()", "\\{\\}", "{}") and not written(node)):
            node = node.base.parts[0]
        else:
            return node


def name_of(tokens: Tokens) -> str | None:
    r"""The stem of a formula that is one symbol: x for ``x_t``, ``x^{(k)}``, ``x(t)`` and ``(x_t)_t``."""
    try:
        factors = flat_factors(subject_of(tree_of(tuple(tokens))))
    except NotationError:
        return None
    found = written(factors[0])
    is_whole = len(factors) == 1 or (len(factors) == 2 and held_by(factors, 0) and not factors[1].marks)
    return found.stem if found and is_whole and not found.rest else None


def names_in(tokens: Tokens) -> frozenset[str]:
    """The stems of all the symbols in a formula."""
    try:
        return (
            frozenset(found.stem for _, found, _ in symbols_in(tree_of(tuple(tokens)))) - MEANS - NUMBER_SETS
        )
    except NotationError:
        return frozenset(text.lstrip("\\") for text, *_ in tokens if len(text) == 1 or text[1:] in GREEK)


def mean_of(factors: Sequence[Node], i: int) -> str | None:
    """Which of expectation, probability, variance and covariance a factor is."""
    base, found = factors[i].base, written(factors[i])
    if base.kind == "function":
        return base.text if base.text in MEAN_FUNCTIONS else None
    if found is None or i + 1 == len(factors) or "_hat" in found.stem or "_tilde" in found.stem:
        return None
    following, held = factors[i + 1], held_by(factors, i)
    stem = "_".join(found.stem.split("_")[:2])
    stem = stem if stem in MEANS else found.stem
    if stem in EXPECTATIONS or stem == "E":
        return "expectation" if _is_expectation(base, found, following, held) else None
    if held and (
        stem in (*PROBABILITIES, "P_sf") or (stem in ("P", "P_bf") and _is_probability(found, held))
    ):
        return "probability"
    return "variance" if stem in VARIANCES else "covariance" if stem in COVARIANCES and held else None


def _is_expectation(sign: Node, found: Written, following: Node, held: Node | None) -> bool:
    """A bold E may be a matrix, and an italic one a number, an energy or a set of edges."""
    operand = written(following)
    if found.stem == "E_bf" and not found.lower and operand and operand.stem != "e":
        return not (operand.letter.islower() or "_bf" in operand.stem)
    if found.letter != "E" or found.stem.startswith(("E_bb", "E_bf", "E_sf")) or sign.unbraced.kind != "word":
        return True
    if following.kind == "times" or found.rest or (held and held.kind == "list"):
        return False
    return following.base.text == "[]" or not _RANDOM_LETTERS.isdisjoint(stems_in(following))


def _is_probability(found: Written, held: Node) -> bool:
    """Whether a plain P is of a statement, or of what is named as events are."""
    if any(each.kind in ("chain", "sets", "quantified") for each in (held, *held.parts[:1])):
        return True
    names = [written(each) for each in (held.parts[::2] if held.kind == "given" else [held])]
    if found.stem == "P_bf":
        return all(each and each.letter[0].isupper() and "_bf" not in each.stem for each in names)
    return found.is_plain and all(each and each.letter in ("A", "B", "E") for each in names)


def is_probabilistic(tokens: Tokens) -> bool:
    """Whether a formula has an expectation, a probability or a variance."""
    try:
        products = [flat_factors(node) for node in tree_of(tuple(tokens)).walk() if node.kind == "product"]
    except NotationError:
        return False
    return any(mean_of(factors, i) for factors in products for i in range(len(factors)))
