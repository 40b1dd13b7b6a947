"""Functions, vectors, matrices, binders and expectations, for both printers."""

from collections.abc import Sequence

from ...terms.binders import OMEGA, PROBABILITY, everything, indicator, over, value_at
from ...terms.functions import is_whole
from ...terms.sorts import DIMENSION, NUMBER, SIGNATURES, TRUTH, Sort
from ...terms.tree import ARITHMETIC, COMPARISONS, CONNECTIVES, INFINITY, Expr, num, var
from ..names import family
from ..shapes import frobenius_norm, generated_by_run, p_norm
from .printer import (
    ATOM,
    CALL,
    FRACTION,
    NOT,
    OPERATOR,
    OR,
    POWER,
    PRODUCT,
    QUANTIFIED,
    RELATION,
    SIGNED,
    Printed,
    Printer,
)

_STRUCTURED = SIGNATURES.keys() - ARITHMETIC - COMPARISONS - CONNECTIVES - {"piecewise"}
_STRUCTURED |= {"zero", "identity", "basis", "dimension", "oo"}
_MAY_BE_SHAPES = frozenset({"pow", "sqrt", "piecewise"})
_OPERATORS = {
    "integral": "sum",
    "product": "prod",
    "maximum": "max",
    "minimum": "min",
    "sup": "sup",
    "inf": "inf",
}
_NAMED = {"det": r"\det", "eigmin": r"\lambda_{\min}", "eigmax": r"\lambda_{\max}"}


def structured(p: Printer, node: Expr) -> Printed | None:
    """None for what is printed as among numbers."""
    op, args = node.op, node.args
    if op not in _STRUCTURED and op not in _MAY_BE_SHAPES:
        return None
    if op != "piecewise" and op in _MAY_BE_SHAPES and args[0].op not in ("integral", "trace"):
        return None
    if norm := _other_norm(p, node):
        return norm
    if op in _MAY_BE_SHAPES:
        is_event = op == "piecewise" and node == indicator(args[0]) and OMEGA.name in node.variables
        return (
            (
                _call(p, "indicator", args[:1])
                if not p.latex
                else (r"\mathbf{1}" + p.bracket(p.at(args[0]), r"\{", r"\}"), CALL)
            )
            if is_event
            else None
        )
    match op:
        case "apply":
            return _application(p, node)
        case "integral" if args[0].op != "counting":
            return _integral(p, node)
        case "integral" | "product" | "maximum" | "minimum" | "sup" | "inf" | "forall" | "exists" | "join":
            return _binder(p, node)
        case "lambda":
            return _function(p, node)
        case "range":
            return _range(p, node), ATOM
        case "inner" if args[1].op == "basis":
            return _subscripted(p, node)
        case "oo":
            return p.pick(p.free("oo", "infinity"), r"\infty"), ATOM
        case "dimension" | "zero" | "identity" | "basis":
            return _constant(p, node)
        case "generated":
            return p.built_in("sigma") + p.bracket(_known(p, node, bare=True)), CALL
        case "independent":
            sides = [_known(p, arg, bare=True) for arg in args]
            sides = [p.bracket(side) if ", " in side else side for side in sides]
            return (
                (r" \perp ".join(sides), RELATION) if p.latex else (f"{p.free(op)}({', '.join(sides)})", CALL)
            )
        case "coarser":
            small, large = (
                _known(p, arg, bare=arg.op == "generated" and len(arg.args) == 1 and i == 0, wrap=True)
                for i, arg in enumerate(args)
            )
            return p.pick(
                f"{small} is {large}-measurable", rf"{small} \text{{ is }} {large}\text{{-measurable}}"
            ), QUANTIFIED
        case "finite" if args[0].op in ("integral", "sup") and args[0].sort == NUMBER:
            return f"{p.at(args[0])} < {p.at(INFINITY)}", RELATION
        case "dominated":
            return p.pick(" <~ ", r" \lesssim ").join(map(p.at, args)), RELATION
        case "eventually_dominated":
            order = p.free("O") if not p.latex else "O" if p.free("O") == "O" else p.built_in("O")
            side = (
                f"{p.at(args[0].args[0])} {p.pick('==', '=')}"
                if args[0].op == "abs"
                else p.at(args[0]) + p.pick(" <=", r" \le")
            )
            return f"{side} {order}{p.bracket(p.at(args[1]))}", RELATION
    return (p.latex and _typeset(p, node)) or _call(p, op, args)


def _call(p: Printer, name: str, args: Sequence[Expr], *more: str) -> Printed:
    return p.built_in(name) + p.bracket(", ".join([*map(p.at, args), *more])), CALL


def _typeset(p: Printer, node: Expr) -> Printed | None:
    """The operations on vectors and matrices that LaTeX does not write as calls."""
    op, args = node.op, node.args
    if op == "norm":
        return p.bracket(p.at(args[0]), r"\lVert", r"\rVert"), ATOM
    if op == "inner":
        return p.bracket(", ".join(map(p.at, args)), r"\langle", r"\rangle"), ATOM
    if op in ("transpose", "outer"):
        base = p.at(args[-1], ATOM)
        transposed = f"{{{base}}}^{{\\top}}" if "^" in base and base[-1] == "}" else f"{base}^{{\\top}}"
        return (
            (transposed, POWER)
            if op == "transpose"
            else (
                rf"{p.at(args[0], FRACTION)} \cdot {transposed}"
                if base[0] in "(" or base.startswith(r"\left(")
                else f"{p.at(args[0], FRACTION)} {transposed}",
                SIGNED,
            )
        )
    if op in ("semidefinite", "definite"):
        sides = args[0].args if args[0].op == "sub" and args[0].args[1].op != "zero" else (args[0], num(0))
        return (r" \succeq " if op == "semidefinite" else r" \succ ").join(map(p.at, sides)), RELATION
    if op == "trace":
        return p.built_in("tr", "trace") + p.bracket(p.at(args[0])), CALL
    if op in _NAMED and (op == "det" or not any(name.startswith("lambda_") for name in p.variables)):
        return _NAMED[op] + p.bracket(p.at(args[0])), CALL
    if op == "gradient":
        return r"\nabla " + p.at(args[0], ATOM), CALL
    return None


def _constant(p: Printer, node: Expr) -> Printed:
    labels = (
        [node.name] if node.op == "dimension" else node.sort.shape[: 1 if node.op == "identity" else None]
    )
    unnamed = p.pick("math.dim" if set("dim") <= p.variables else "dim", r"\dim")
    sizes = [p.pick("dim", r"\dim") if label == DIMENSION else p.at(var(label)) for label in labels]
    if node.op == "dimension":
        return (unnamed, ATOM) if node.name == DIMENSION else (unnamed + p.bracket(sizes[0]), CALL)
    if node.op == "identity" and labels == (DIMENSION,) and p.free("I") == "I":
        return "I", ATOM
    return _call(p, node.op, node.args, *([] if node.op == "basis" and labels == (DIMENSION,) else sizes))


def _other_norm(p: Printer, node: Expr) -> Printed | None:
    """A p-norm or Frobenius's, which the term holds written out."""
    binder = node.args[0] if node.op == "pow" else node
    if node.op == "sqrt" and node.args[0].op == "trace" and (product := node.args[0].args[0]).op == "mul":
        x, which = product.args[-1], "F"
        if x.sort.name != "matrix" or node != frobenius_norm(x):
            return None
    elif binder.op in ("integral", "maximum") and binder.args[1].op == "lambda":
        body = binder.args[1].args[1]
        size, exponent = body.args if body.op == "pow" else (body, None if binder.op == "maximum" else num(1))
        x = size.args[0].args[0] if size.op == "abs" and size.args[0].op == "inner" else None
        if (
            x is None
            or x.loose
            or (exponent and (exponent.loose or exponent == num(2)))
            or node != p_norm(x, exponent)
        ):
            return None
        which = p.at(INFINITY) if exponent is None else p.at(exponent)
        if which in ("F", "op", "0"):
            return None
    else:
        return None
    return (
        (p.bracket(p.at(x), r"\lVert", r"\rVert") + f"_{{{which}}}", ATOM)
        if p.latex
        else _call(p, "norm", [x], which)
    )


def is_subscripted(node: Expr) -> bool:
    """Whether a term is a random variable, or a term of a sequence, which need no brackets anywhere."""
    while node.op == "apply" and (node.args[1] == OMEGA or node.args[0].sort.name == "sequence"):
        node = node.args[0]
    return node.op == "var"


def _application(p: Printer, node: Expr) -> Printed:
    head, argument = node.args
    if argument == OMEGA:
        return p.of(value_at(head, OMEGA) if head.op == "lambda" else head)
    if head.sort.name == "sequence":
        return _subscripted(p, node)
    arguments = [argument]
    while head.op == "apply" and head.args[0].sort.name != "sequence":
        head, arguments = head.args[0], [head.args[1], *arguments]
    primes, f = "", head
    while f.op == "gradient" and f.sort.parts == (NUMBER, NUMBER):
        primes, f = primes + "'", f.args[0]
    if primes and is_subscripted(f) and not any(name.endswith("'") for name in p.variables):
        lead = p.at(f) + primes
    elif head.op == "gradient" and is_subscripted(head.args[0]):
        lead = p.pick(f"{p.free('grad', 'gradient')}({p.at(head.args[0])})", rf"\nabla {p.at(head.args[0])}")
    else:
        lead = p.at(head, CALL)
    return lead + p.bracket(
        ", ".join(map(p.at, arguments))
    ), CALL if not p.latex or head.op == "gradient" else ATOM


def _subscripted(p: Printer, node: Expr) -> Printed:
    """A term of a sequence, a coordinate or an entry."""
    indices: list[Expr] = []
    if node.op == "inner":
        node, indices = node.args[0], [node.args[1].args[0]]
        if (
            node.op == "mul"
            and len(node.args) == 2
            and node.args[0].sort.name == "matrix"
            and node.args[1].op == "basis"
        ):
            node, indices = node.args[0], [*indices, node.args[1].args[0]]
        coordinates = len(indices)
    else:
        coordinates = 0
    whole = node
    node = node.args[0] if node.op == "apply" and node.args[1] == OMEGA else node
    while node.op == "apply" and node.args[0].sort.name == "sequence":
        node, indices = node.args[0], [node.args[1], *indices]
    stem = family(node.name.rstrip("'"))
    clashes = any(
        other != node.name
        and family(other).startswith(stem)
        and not family(other)[len(stem) :][:1].isalpha()
        and family(other) != stem
        for other in p.variables
    )
    if node.op == "var" and not (clashes and any(_may_be_named(p, index) for index in indices[:1])):
        base = p.at(node)
        base = f"{{{base}}}" if p.latex and base.endswith("}") and "_" in base else base
    elif coordinates:
        base, indices = p.bracket(p.at(whole)), indices[-coordinates:]
    else:
        return p.at(node, CALL) + p.bracket(", ".join(map(p.at, indices))), CALL
    script = ", ".join(p.at(index) for index in indices)
    if p.latex and len(indices) == 1 and indices[0].op == "mul":
        script = r" \cdot ".join(
            p.at(factor, PRODUCT) for factor in indices[0].args
        )  # or it could be two indices
    return (f"{base}_{script}" if len(script) == 1 and not p.latex else f"{base}_{{{script}}}"), ATOM


def _may_be_named(p: Printer, index: Expr) -> bool:
    """Whether some variable's name ends in what this subscript would spell."""
    letters = "".join(filter(str.isalnum, Printer.at(p, index)))
    return any(letters[:1] in name[1:] for name in p.variables)


def _range(p: Printer, where: Expr) -> str:
    lo, hi = where.args
    if p.latex and lo.op == "num":
        return (
            rf"\mathbb{{Z}}_{{\ge {p.at(lo)}}}" if hi == INFINITY else rf"\{{{p.at(lo)}, \dots, {p.at(hi)}\}}"
        )
    interval = p.bracket(
        f"{p.at(lo)}, {p.at(hi)}", "(" if lo == -INFINITY else "[", ")" if hi == INFINITY else "]"
    )
    integers = p.pick("integers", r"\mathbb{Z}")
    return integers if where.args == (-INFINITY, INFINITY) else integers + p.pick(" ", r" \cap ") + interval


def _everything(p: Printer, sort: Sort) -> str | None:
    reals = p.pick("reals", r"\mathbb{R}")
    sizes = [p.pick("dim", r"\dim") if label == DIMENSION else p.at(var(label)) for label in sort.shape]
    if not sizes:
        return reals if sort == NUMBER else None
    if p.latex:
        return reals + "^{" + r" \times ".join(sizes) + "}"
    return "vectors" if sizes == ["dim"] else f"reals^({'*'.join(sizes)})"


def _membership(p: Printer, x: Expr, where: Expr) -> str:
    """A variable with its set and any conditions. The printer knows the variable."""
    facts: list[Expr] = []
    if where.op == "lambda":
        body = value_at(where, x)
        facts = list(body.args) if body.op == "and" else [body]
        whole = x.sort == NUMBER and facts[:1] == [is_whole(x)]
        ends = {}
        for way in "gl":
            fact = facts[whole] if len(facts) > whole else None
            if (
                fact
                and fact.op in (way + "e", way + "t")
                and fact.args[0] == x
                and x.name not in fact.args[1].variables
            ):
                ends[way] = facts.pop(whole)
        facts = facts[whole:]
        lo, hi = (
            p.at(ends[way].args[1]) if way in ends else p.at(end)
            for way, end in (("g", -INFINITY), ("l", INFINITY))
        )
        closed = [way in ends and ends[way].op[1] == "e" for way in "gl"]
        names = [p.pick("integers", r"\mathbb{Z}")] * whole + [
            p.bracket(f"{lo}, {hi}", "(["[closed[0]], ")]"[closed[1]])
        ] * bool(ends)
        name = p.pick(" ", r" \cap ").join(names) or _everything(p, x.sort)
    else:
        name = p.at(where, ATOM)
    text = p.at(x) + (p.pick(f" {p.free('in')} ", r" \in ") + name if name else "")
    return text + (
        p.pick(" such that ", r" \text{ such that } ") + ", ".join(p.deep(fact, NOT) for fact in facts)
        if facts
        else ""
    )


def _binder(p: Printer, node: Expr) -> Printed:
    op, (where, function) = node.op, node.args
    where = where.args[0] if op == "integral" else where
    inner, x = p.opened(function)
    body = value_at(function, x)
    if op == "integral" and body == num(1) and where.op == "var":
        return (p.bracket(p.at(where), r"\lvert", r"\rvert"), ATOM) if p.latex else _call(p, "card", [where])
    if op in ("forall", "exists"):
        lead = p.pick("for all" if op == "forall" else "there exists", f"\\{op}")
        return (
            f"{lead} {_membership(inner, x, where)}{p.pick(':', ' :')} {inner.deep(body, QUANTIFIED)}",
            QUANTIFIED,
        )
    name, has_limits = _OPERATORS.get(op, op), where.op == "range" and op in ("integral", "product", "join")
    if not p.latex or op == "join":
        where_text = (
            ", ".join(map(inner.at, (x, *where.args))) if has_limits else _membership(inner, x, where)
        )
        return p.built_in(name) + p.bracket(f"{inner.deep(body, NOT)}, {where_text}"), CALL
    if has_limits:
        scripts = f"_{{{inner.at(x)} = {p.at(where.args[0])}}}^{{{p.at(where.args[1])}}}"
    else:
        scripts = f"_{{{_membership(inner, x, where)}}}".replace(r" \text{ such that } ", " : ")
    return f"\\{name}{scripts} {inner.deep(body, PRODUCT if op == 'integral' else OPERATOR)}", OPERATOR


def _function(p: Printer, node: Expr) -> Printed:
    inner, x = p.opened(node)
    if node.sort.parts[1] == TRUTH:
        text = _membership(inner, x, node)
        text += "" if "such that" in text else p.pick(" : true", r" : \top")
        return p.bracket(text, *(("\\{", "\\}") if p.latex else "{}")), ATOM
    lead = inner.at(x) if x.sort == NUMBER else _membership(inner, x, everything(x.sort))
    return p.bracket(lead + p.pick(" -> ", r" \mapsto ") + inner.deep(value_at(node, x), NOT)), ATOM


def _integral(p: Printer, node: Expr) -> Printed:
    measure, function = node.args
    if (
        measure == PROBABILITY or (measure.op == "conditional" and measure.args[1] == OMEGA)
    ) and OMEGA.name not in function.variables:
        return _expectation(p, measure, value_at(function, OMEGA))
    inner, x = p.opened(function)
    body, ends = (
        value_at(function, x),
        [p.at(end) for end in measure.args] if measure.op == "lebesgue" else [],
    )
    if not p.latex:
        where = ", ".join([inner.at(x), *ends]) if ends else f"{inner.at(x)} ~ {p.at(measure)}"
        return f"{p.free('integral', 'integrate')}({inner.deep(body, NOT)}, {where})", CALL
    text = inner.deep(body, PRODUCT)
    if ends:
        return rf"\int_{{{ends[0]}}}^{{{ends[1]}}} {text} \, \mathrm{{d}} {inner.at(x)}", OPERATOR
    return rf"\int {text} \, \mathrm{{d}} {p.at(measure, ATOM)}({inner.at(x)})", OPERATOR


def _expectation(p: Printer, measure: Expr, body: Expr) -> Printed:
    name, parts = "E", [body]
    factors = (
        body.args[:1]
        if body.op == "pow" and body.args[1] == num(2)
        else body.args
        if body.op == "mul" and len(body.args) == 2
        else ()
    )
    if body.op == "piecewise" and body == indicator(body.args[0]):
        name, parts = "P", [body.args[0]]
    elif factors and all(
        f.op == "sub" and f.sort == NUMBER and f.args[1] == over("integral", OMEGA, measure, f.args[0])
        for f in factors
    ):
        name, parts = "Var" if len(factors) == 1 else "Cov", [factor.args[0] for factor in factors]
    text = ", ".join(p.deep(part, OR if measure.op == "conditional" else QUANTIFIED) for part in parts)
    if measure.op == "conditional":
        text += p.pick(" | ", r" \mid ") + _known(p, measure.args[0])
    lead = rf"\mathbb{{{name}}}" if p.latex and len(name) == 1 else p.built_in(name)
    return lead + p.bracket(text, *("[]" if name == "E" else "()")), POWER


def _known(p: Printer, algebra: Expr, *, bare: bool = False, wrap: bool = False) -> str:
    """A sigma-algebra, by the variables that generate it. ``bare`` events would not mislead."""
    if (
        algebra.op == "generated"
        and (bare or not wrap)
        and (bare or all(x.sort.parts[1] != TRUTH for x in algebra.args))
    ):
        return ", ".join(
            p.deep(value_at(x, OMEGA), SIGNED if x.sort.parts[1] == TRUTH else NOT) for x in algebra.args
        )
    if algebra.op == "join" and not wrap and algebra.args[0].op == "range" and algebra.args[1].op == "lambda":
        body, ends = algebra.args[1].args[1], algebra.args[0].args
        terms = (
            body.args[0].args[0]
            if body.op == "generated" and body.args and body.args[0].op == "apply"
            else None
        )
        if (
            terms
            and terms.op == "var"
            and not {INFINITY, -INFINITY} & set(ends)
            and algebra == generated_by_run(terms, *ends)
        ):
            return p.pick(", ..., ", r", \dots, ").join(p.at(value_at(terms, end)) for end in ends)
    return p.at(algebra, CALL)
